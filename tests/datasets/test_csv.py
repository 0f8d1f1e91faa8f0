import pytest

from simmock.mockserver.datasets import to_data

HEADER = "name,goal,max_turns,user_data.order_number,script.1"
ROW = 'a,"Get help, now.",3,01234,It is {order_number}.'
SCENARIO = {
    "name": "a",
    "goal": "Get help, now.",
    "max_turns": 3,
    "user_data": {"order_number": "01234"},
    "script": ["It is {order_number}."],
}


def separated(separator):
    cells = ["a", '"Get help, now."', "3", "01234", "It is {order_number}."]
    return f"{HEADER.replace(',', separator)}\n{separator.join(cells)}"


@pytest.mark.parametrize(
    "text",
    [
        *map(separated, [",", ";", "\t", "|", ", "]),
        f"\ufeff{HEADER}\r\n{ROW}\r\n",
        f"{HEADER}\r{ROW}\r",
        "sep=;\n" + separated(";"),
        f"Scenario,,,,\nExported,today\n\n{HEADER}\n,,,,\n{ROW}\n\n",
        f"{HEADER},,\n{ROW},,",
        f"{HEADER}\n{ROW}\n{HEADER}",
        f"{HEADER},X-Notes\n{ROW},ask Ada",
        f"{HEADER.upper()}\n{ROW}",
        f" Name ,Goal,Max Turns,User Data.Order Number,Script.1\n{ROW}",
        f"scenarioName,scenario,maxTurns,user_data.order_number,script.1\n{ROW}",
    ],
)
def test_the_ways_that_spreadsheets_save(load, text):
    assert to_data(load(text, "Refunds.csv")) == {"name": "Refunds", "scenarios": [SCENARIO]}


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("script.10,script.2,script.3", " c ,{},", {"script": ["{}", " c "]}),
        ("script.1", '"two\r\nlines"', {"script": ["two\nlines"]}),
        ("script.1", '"{""id"": 1}"', {"script": ['{"id": 1}']}),
        (
            "script.1,script.2.end,script.2",
            "Hi,abandoned,Bye",
            {"script": ["Hi", {"say": "Bye", "end": "abandoned"}]},
        ),
        (
            "script.1,script.2",
            'Hi,"{""end"": ""abandoned""}"',
            {"script": ["Hi", {"end": "abandoned"}]},
        ),
        ("rules.1.when,rules.1.say", "credit,No.", {"rules": [{"when": ["credit"], "say": "No."}]}),
        ("user_data", "My order is 5.", {"user_data": "My order is 5."}),
        ("user_data.orderID", "[5]", {"user_data": {"orderID": "[5]"}}),
        ("facts.b,facts", '2,"{""a"": 1.10}"', {"facts": {"a": "1.10", "b": "2"}}),
        ("success.agent_says", '"yes, done"', {"success": {"agent_says": ["yes, done"]}}),
        ("success.agent_says", '"[""a"", ""b""]"', {"success": {"agent_says": ["a", "b"]}}),
        ("success.agent_says.regex", "[ab]", {"success": {"agent_says": [{"regex": "[ab]"}]}}),
        ("tags", '"a, b c"', {"tags": ["a", "b c"]}),
        ("providerConfig.provider_id", "p", {"provider": "p"}),
        (
            "persona,persona.patience",
            "friendly,2",
            {"persona": {"base": "friendly", "patience": 2}},
        ),
    ],
)
def test_columns(load, header, row, expected):
    [scenario] = to_data(load(f"name,goal,{header}\na,g,{row}", "d.csv"))["scenarios"]
    assert scenario == {"name": "a", "goal": "g", **expected}


def test_columns_for_the_dataset(load):
    text = "dataset,dataset.id,Long Conversations,goal,max_turns\nMine,7,TRUE,g,20\nMine,,,h,30"
    dataset = load(text, "d.csv")
    assert (dataset.name, dataset.id) == ("Mine", "7")
    assert [scenario.max_turns for scenario in dataset.scenarios] == [20, 30]


def test_a_cell_may_be_long(load):
    assert len(load("goal\n" + "g" * 300_000, "d.tsv").scenarios[0].goal) == 300_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n1,2", "d.csv:1: no header found"),
        ("name,gaol\na,g", "d.csv:1: unknown column 'gaol'. Did you mean 'goal'?"),
        ("name\na", "d.csv:1: there is no 'goal' column"),
        ("goal,success.agent_say\ng,", "Did you mean 'agent_says'?"),
        ("goal,Goal\ng,h", "d.csv:1: the column 'Goal' is repeated"),
        ("name,goal\na,Hello, world", "d.csv:2: cell 3, ' world', has no header"),
        ("a,g\nname,goal\nb,h", "d.csv:1: this row is above the header"),
        ('goal\n"two\nlines"\n"open\nnext', "d.csv:4: not valid CSV"),
        ('goal,max_turns\n"two\nlines",3\n\ng,many', "d.csv:5: scenarios.2.max_turns: must be"),
        ("goal,facts\ng,{'a': 1}", "d.csv:2: under 'facts', not valid JSON"),
        ('goal,facts\ng,"{""a"": 1, ""a"": 2}"', "d.csv:2: under 'facts', the key 'a' is repeated"),
        ("goal,user_data,user_data.a\ng,text,1", "d.csv:2: under 'user_data.a', the cell clashes"),
        ("dataset,goal\nA,g\nB,g", "d.csv:3: under 'dataset', line 2 has 'A'"),
        ("goal,long_conversations\ng,\nh,maybe", "d.csv:3: long_conversations: must be true or"),
        ("name,goal\na,", "d.csv:2: scenarios.1: 'goal' is missing"),
    ],
)
def test_mistakes(problems, text, expected):
    assert expected in problems(text, "d.csv")[0]
