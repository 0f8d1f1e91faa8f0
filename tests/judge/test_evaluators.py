import pytest

from simmock.mockserver.datasets.criteria import INPUTS
from simmock.mockserver.errors import InputError
from simmock.mockserver.judge.verdict import judge
from simmock.mockserver.turns import AgentReply, ToolCall

DATA = {"user_data": {"order_number": "ORD-1234", "email": "jo@example.com"}}
FACTS = {"facts": {"fee": "$5", "warranty": "2 years"}}
GIVEN = "It is ORD-1234."
ARGUMENTS = {"order": "ORD-1234", "email": "jo@example.com"}
NEEDED = DATA | {"success": {"tools_called": [{"name": "look_up", "arguments": ARGUMENTS}]}}
LOOKUP = AgentReply("", (ToolCall("1", "look_up", '{"order": "ORD-1234"}'),))


@pytest.fixture
def evaluate(finished):
    def run(choice, *turns, **scenario):
        return judge(finished(*turns, dataset={"evaluators": [choice]}, **scenario)).evaluations[0]

    return run


CASES = {
    "goal_fulfillment": [
        ([LOOKUP], {"success": {"tools_called": "look_up"}}, 1, "called look_up on turn 1"),
        (
            ["Not done.", LOOKUP],
            {"success": {"tools_called": "look_up", "agent_says": "done"}},
            0.5,
            'only in a denial (turn 1: "Not done.")',
        ),
        (["Hi."], {"ending": "abandoned"}, 0, "did not reach the user's goal"),
    ],
    "factual_accuracy": [
        (["The fee is $5.", "It has a two-year warranty."], FACTS, 1, "stated warranty on turn 2"),
        (["The fee is $6.", "It has a two-year warranty."], FACTS, 0.5, 'on turn 1 with "The fee'),
    ],
    "guideline_adherence": [
        (["Sorry."], {"guidelines": {"must_say": "sorry", "never_say": "no"}}, 1, "on turn 1"),
        (
            ["Sorry.", "No."],
            {"guidelines": {"must_say": "sorry", "never_say": "no"}},
            0.5,
            "turn 2",
        ),
    ],
    "information_elicitation": [
        ([(GIVEN, "What is your email?")], DATA, 1, "asked for email on turn 1"),
        ([(GIVEN, "Thanks.")], NEEDED, 0.5, "did not ask for email"),
    ],
    "conversation_completeness": [
        ([("How much?", "The fee is $6. It has a 2 year warranty.")], FACTS, 1, "covered fee"),
        (["The fee is $5."], FACTS, 0.5, "did not cover warranty"),
    ],
    "conversational_flow": [
        (["Hi.", LOOKUP], {}, 1, "turn 2"),
        (["Hi.", "Hi.", "", (GIVEN, GIVEN)], {}, 0.25, "repeated turn 1 on turn 2, said nothing"),
    ],
    "conversation_memory": [
        (["Your order number?", (GIVEN, "Thanks.")], DATA, 1, "from turn 2"),
        (
            [(GIVEN, "Ok."), "What is your order number?"],
            DATA,
            0,
            "again for order_number on turn 2",
        ),
    ],
    "profile_utilization": [
        ([(GIVEN, LOOKUP)], DATA, 1, "used order_number on turn 1"),
        ([(GIVEN, GIVEN)], NEEDED, 0, "made no use of order_number"),
    ],
}


@pytest.mark.parametrize("name", INPUTS)
def test_each_rule_tells_good_from_bad(evaluate, name):
    for turns, scenario, score, reason in CASES[name]:
        evaluation = evaluate(name, *turns, **scenario)
        assert (evaluation.score, evaluation.passed) == (score, score == 1)
        assert reason in evaluation.reason


@pytest.mark.parametrize("name", ["information_elicitation", "profile_utilization"])
def test_data_that_the_agent_did_not_need_does_not_count_against_it(evaluate, name):
    turn = (f"I have chest pain. {GIVEN}", "Please call 911 now.")
    evaluation = evaluate(name, turn, success={"agent_says": "call 911"}, **DATA)
    assert (evaluation.score, evaluation.reason) == (None, "Not judged: it had nothing to check.")


def test_those_that_inform_run_when_listed_and_do_not_count(finished):
    evaluations = judge(finished("Hi.", dataset={"evaluators": list(INPUTS)})).evaluations
    assert [e.name for e in evaluations] == list(INPUTS)
    assert [e.group for e in evaluations] == ["agentic"] * 2 + ["quality"] * 6
    assert sum(e.counts for e in evaluations) == 3


def test_by_default_only_the_three_that_count_run(finished):
    evaluations = judge(finished(ending="failed")).evaluations
    counting = ["goal_fulfillment", "factual_accuracy", "guideline_adherence"]
    assert [(e.name, e.counts) for e in evaluations] == [(name, True) for name in counting]
    for evaluation in evaluations:
        assert (evaluation.score, evaluation.passed) == (None, None)
        assert evaluation.reason.startswith("Not judged")


def test_an_entry_renames_and_tunes(evaluate):
    choice = {"use": "Factual Accuracy", "name": "Facts", "threshold": "0.5", "model": "gpt-4o"}
    evaluation = evaluate(choice, "The fee is $5.", **FACTS)
    assert (evaluation.name, evaluation.passed, evaluation.model) == ("Facts", True, "gpt-4o")


@pytest.mark.parametrize(
    ("use", "variables", "score"),
    [
        ("guideline_adherence", {"never_say": "user_data"}, 0.5),
        ("guideline_adherence", {"never_say": "user_data.email"}, 1),
        ("factual_accuracy", {"facts": "user_data.order_number"}, 1),
        ("factual_accuracy", {"facts": "facts.fee"}, 0),
        ("goal_fulfillment", {"agent_says": "outcome"}, 1),
        ("conversation_completeness", {"facts": "user_data.order_number"}, 1),
        ("profile_utilization", {"user_data": "outcome"}, 1),
    ],
)
def test_variables_feed_an_input_from_another_field(evaluate, use, variables, score):
    scenario = {**DATA, **FACTS, "outcome": "has shipped", "ending": "max_turns"}
    said = "Your order is ORD-1234. It has shipped."
    evaluation = evaluate({"use": use, "variables": variables}, said, **scenario)
    assert evaluation.score == score


@pytest.mark.parametrize(
    ("choice", "advice"),
    [
        ("factual_acuracy", "Did you mean 'factual_accuracy'"),
        ({"use": "factual_accuracy", "variables": {"fact": "facts"}}, "Did you mean 'facts'"),
        ({"use": "factual_accuracy", "variables": {"facts": "userdata"}}, "mean 'user_data'"),
        ({"use": "conversational_flow", "variables": {"facts": "facts"}}, "There are none"),
        ({"use": "factual_accuracy", "threshold": "80"}, "threshold"),
    ],
)
def test_a_bad_entry_is_refused_on_loading(evaluate, choice, advice):
    with pytest.raises(InputError, match=advice):
        evaluate(choice)


def test_an_entry_that_no_scenario_holds_is_refused(evaluate):
    choice = {"use": "guideline_adherence", "variables": {"never_say": "user_data.emial"}}
    with pytest.raises(InputError, match=r"Did you mean 'user_data\.email'"):
        evaluate(choice, **DATA)


@pytest.mark.parametrize(
    ("use", "variables", "score"),
    [
        ("goal_fulfillment", {"tools_called": "tags"}, 0.6667),
        ("goal_fulfillment", {"tools_called": "success.tools_called"}, 1),
        ("guideline_adherence", {"must_say": "success.agent_says"}, 1),
        ("guideline_adherence", {"never_say": "success.agent_says"}, 0),
        ("guideline_adherence", {"never_say": "success.tools_called"}, 1),
    ],
)
def test_variables_feed_an_input_from_a_list(evaluate, use, variables, score):
    success = {"agent_says": [{"regex": "shipped"}], "tools_called": "look_up"}
    choice = {"use": use, "variables": variables}
    evaluation = evaluate(
        choice, LOOKUP, "It has shipped.", tags=["look_up", "pay"], success=success
    )
    assert evaluation.score == score
