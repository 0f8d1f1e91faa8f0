"""Each mistake is named with its file, its line and a way to mend it."""

import gc
import json

import pytest

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.errors import InputError


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("max_turn: 3", "unknown key 'max_turn'. Did you mean 'max_turns'?"),
        ("success: {agent_say: x}", "Did you mean 'agent_says'?"),
        ("success: {agent_says: [{regx: x}]}", "Did you mean 'regex'?"),
        ("colour:", "unknown key 'colour'"),
        ("evaluators: []", "It belongs to the dataset"),
        ("goal: again", "the key 'goal' is repeated (first on line 3)"),
        ("situation: again", "means the same as 'goal'"),
        ("providerConfig: {provider: x}", "Did you mean 'provider_id'?"),
        ("providerConfig: x", "must be a mapping"),
        ("max_turns: 0", "must be from 1 to 10, not 0"),
        ("max_turns: 11", "long_conversations: true"),
        ("maxTurns: 2.5", "maxTurns: must be a whole number, not '2.5'"),
        ("max_turns: true", "must be a whole number"),
        ("persona: [friendly, confused]", "friendly"),
        ("persona: frendly", "'friendly'"),
        ("persona: {base: friendly, patiense: 2}", "'patience'"),
        ("name: ' '", "must not be blank"),
        ("user_data: [a]", "must be a mapping or text, not a list"),
        ("user_data: {a: {b: 1}, a.b: 2}", "the field 'a.b' is given twice"),
        (f"user_data: {{{'k' * 201}: v}}", "1 to 200 characters"),
        ("facts: {time: null}", "facts.time: has no value"),
        ("facts: {time: ''}", "must not be blank"),
        ("guidelines: {never_say: ['']}", "must not be blank"),
        ("script: Hello", "must be a list"),
        ("script: [{say: Bye, end: abandoned}]", "the opening line cannot end"),
        ("script: [Hi, '']", "script.2: says nothing"),
        ("script: [Hi, {say: Bye, end: done}]", "must be 'goal_achieved' or 'abandoned'"),
        ("script: [Note: hello]", "quote the text"),
        ("user_data: {price: $1,200}", "'200' is a key with no value. Quote text"),
        (f"script: [{'a,' * 1001}]", "script: has more than 1,000 lines"),
        ("<<: {user_data: {a: ''}, script: ['{a}']}", "says nothing"),
        ("user_data: {[a]: b}", "a key must be text"),
        ('script: ["a\\0b"]', "holds a NUL character"),
        ("script: ['{id}']", "{id} is not in user_data"),
        ("rules: [{say: x}]", "'when' is missing"),
        ("rules: [{when: [], say: x}]", "needs at least one phrase"),
        ("rules: [{when: {any: [{any: [a]}]}, say: x}]", "any.1: must be text or a regex"),
        ("rules: [{when: {any_of: [a]}, say: x}]", "Did you mean 'any'?"),
        ("reference_fact: a", "Did you mean 'reference_facts'?"),
        ("rules: [{when: {regex: '(a'}, say: x}]", "not a valid regex"),
        ("rules: [{when: {regex: 'a(?!b)'}, say: x}]", "RE2 has no lookahead"),
        ("rules: [{when: {regex: '(?<=a)b'}, say: x}]", "no lookahead, lookbehind"),
        (r"rules: [{when: {regex: '(a)\1'}, say: x}]", "or backreferences"),
        (r"rules: [{when: {regex: '\pL{400}'}, say: x}]", "too large to compile"),
        ("tags: !include other.yaml", "the tag '!include' is not supported"),
        ("<<: text", "'<<' takes a mapping"),
        ("tags: *nowhere", "must come after the end of its anchor"),
        ("tags: &loop [*loop]", "must come after the end of its anchor"),
        ("name: a: b", "not valid YAML"),
        ("name: \x1b", "not valid YAML"),
    ],
)
def test_one_mistake_gives_one_line(problems, capfd, fields, expected):
    [problem] = problems(f"name: d\nscenarios:\n  - goal: g\n    {fields}\n")
    assert problem.startswith("d.yaml:4: ")
    assert expected in problem
    assert capfd.readouterr().err == ""


BROKEN = """\
name: d
evaluators: [{use: factual_accuracy, threshold: 2}]
x-shared: &shared
  max_turn: 3
scenarios:
  - gaol: g
    user_data: {order_number: 1}
    script:
      - {say: Hi, ned: abandoned}
      - "{order_numbr}"
    persona:
      base: friendly
      patiense: 2
  - <<: *shared
    name: twin
    goal: g
  - name: twin
    goal: ""
"""


def test_all_mistakes_come_in_one_pass_in_order(problems):
    lines = [int(problem.split(":")[1]) for problem in problems(BROKEN)]
    assert lines == [2, 4, 6, 9, 10, 13, 17, 18]


def test_json_mistakes_have_lines(problems):
    text = """{"name": "d", "description": "a \\" {[ : ,",
      "scenarios": [
        {"goal": "g", "tags": []},
        {"goal": "g",
         "go\\u0061l" : "h",
         "script": ["Hi",
                    "\\ud83d"],
         "maxTurns": 99}]}"""
    repeat, surrogate, turns = problems(text, "d.json")
    assert repeat.startswith("d.json:5: the key 'goal' is repeated (first on line 4)")
    assert surrogate.startswith("d.json:7: scenarios.2.script.2: holds half of a surrogate pair")
    assert turns.startswith("d.json:8: scenarios.2.maxTurns: must be from 1 to 10")


@pytest.mark.parametrize(
    "text", ["\\ud83d\\ude80", "\x7f\x85\u2028\ufffe", "\\/ #1 \\\\ud", "*a: &b"]
)
def test_no_text_in_json_moves_the_line_of_a_mistake(problems, text):
    content = '\t[{"goal":"TEXT",\t"facts": {"TEXT": 1},\n"maxTurns":\n99}]'.replace("TEXT", text)
    assert problems(content, "d.json")[0].startswith("d.json:2: 1.maxTurns: must be from 1")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("d.yaml", "", "d.yaml: is empty"),
        ("d.yaml", "# nothing", "must be a mapping with 'name' and 'scenarios'"),
        ("d.yaml", "name: d", "d.yaml:1: 'scenarios' is missing"),
        ("d.yaml", "name: d\nscenarios: []\n---\nname: e", "d.yaml:4: a second document"),
        ("d.yaml", "name: d\nscenarios:\n- just a goal", "must be a mapping with a 'goal'"),
        ("d.yaml", "name: d\nid: é".encode("latin-1"), "d.yaml:2: not UTF-8"),
        ("d.json", '{"name": "d",\n}', "not valid JSON"),
    ],
)
def test_files_that_are_no_dataset(problems, name, content, expected):
    [problem] = problems(content, name)
    assert expected in problem


def test_long_conversations_raise_the_limit(load, problems):
    text = "name: d\nlong_conversations: true\nscenarios: [{goal: g, max_turns: %d}]"
    assert load(text % 50).scenarios[0].max_turns == 50
    assert "must be from 1 to 50, not 51" in problems(text % 51)[0]


def test_an_evaluators_variable_must_name_an_entry_that_some_scenario_has(load, problems):
    text = """
        name: d
        evaluators: [{use: factual_accuracy, variables: {facts: user_data.%s}}]
        scenarios: [{goal: g}, {goal: g, user_data: {plan: gold}}]
    """
    assert load(text % "plan").evaluators
    [problem] = problems(text % "pln")
    assert problem.startswith("d.yaml:3: ")
    assert "Did you mean 'user_data.plan'?" in problem


def test_a_mistake_on_every_row_hides_no_other(problems):
    found = problems("name: d\nscenarios:\n" + "- {goal: g, tag: a}\n" * 200 + "- {goal: ''}")
    assert len(found) == 51
    assert found[-2:] == [
        "d.yaml:203: scenarios.201.goal: must not be blank",
        "d.yaml: and 151 more",
    ]


def test_checking_stops_when_everything_is_wrong(problems):
    found = problems("name: d\nscenarios:\n" + "- a\n" * 5000)
    assert found[-1] == "d.yaml: stopped after 1,000 problems"


def test_users_text_cannot_drive_the_terminal_or_forge_a_line(problems):
    [problem] = problems('name: d\nscenarios: []\n"a\\e[2J\\nb": 1')
    assert problem.isprintable()


ALIAS_BOMB = "x-0: &a0 [a]\n" + "".join(
    f"x-{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)
ALIAS_TOWER = "x-0: &a0 []\n" + "".join(f"x-{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 100))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("bomb.yaml", ALIAS_BOMB, "aliases expand this file"),
        ("text.yaml", f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]", "aliases expand this file"),
        ("tower.yaml", ALIAS_TOWER, "nested more than 32"),
        ("flow.yaml", "[" * 200_000, "nested more than 32"),
        ("block.yaml", "- " * 200_000, "nested more than 32"),
        ("deep.json", "[" * 200_000, "nested more than 32"),
        ("closed.json", "[" * 100 + "]" * 100, "nested more than 32"),
        ("deep.csv", "goal,facts\ng," + "[" * 200_000, "nested more than 32"),
        ("many.json", json.dumps([{}] * 100_001), "more than 100,000 scenarios"),
        (
            "fill.json",
            json.dumps([{"goal": "g", "user_data": {"a": "x" * 2000}, "script": ["{a}" * 2000]}]),
            "placeholders add more than",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_limits(problems, name, content, expected):
    assert expected in problems(content, name)[0]


def test_python_data_that_cannot_be_used():
    loop = []
    loop.append(loop)
    for value, expected in [
        (loop, "nested more than 32"),
        (object(), "not object"),
        (10**5000, "too long a number"),
        ({1: "a", "1": "b"}, "the key '1' is repeated"),
    ]:
        with pytest.raises(InputError, match=expected):
            parse_dataset({"name": "d", "scenarios": [{"goal": "g", "facts": {"a": value}}]})
    assert gc.isenabled()
