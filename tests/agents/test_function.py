"""A function as the agent: what it is given, what it may return, and how it may fail."""

import asyncio
import sys
from collections import namedtuple
from types import SimpleNamespace

import fi.simulate
import pytest
from openai.types.chat import ChatCompletionMessage

from simmock import InputError
from tests.support import checked, scripted

PAYS = scripted(
    success={
        "agent_says": ["Paid"],
        "tools_called": [{"name": "pay", "arguments": {"amount": 5}, "result": {"paid": 5}}],
    }
)
CALL = {"id": "a", "type": "function", "function": {"name": "pay", "arguments": '{"amount": 5}'}}
RESULT = {"role": "tool", "tool_call_id": "a", "content": '{"paid": 5}'}
REPLY = {"content": "Paid.", "tool_calls": [CALL], "tool_responses": [RESULT]}
ASKS = {"role": "assistant", "content": None, "tool_calls": [CALL]}
SAYS = {"role": "assistant", "content": "Paid."}
SHAPES = {
    "dict": REPLY,
    "object": SimpleNamespace(**REPLY),
    "the SDK's response": fi.simulate.AgentResponse(**REPLY),
    "the SDK's older results": fi.simulate.AgentResponse(
        content="Paid.",
        tool_calls=[CALL],
        metadata={"tool_outputs": [{"call_id": "a", "output": {"paid": 5}}]},
    ),
    "values that are not yet JSON": {
        "content": "Paid.",
        "tool_calls": [{"id": "a", "name": "pay", "arguments": {"amount": 5}}],
        "tool_responses": [{"tool_call_id": "a", "content": {"paid": 5}}],
    },
    "messages": [ASKS, RESULT, SAYS],
    "OpenAI's messages": [ChatCompletionMessage(**ASKS), RESULT, ChatCompletionMessage(**SAYS)],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_carries_the_text_the_calls_and_their_results(simmock, shape):
    simmock.load(PAYS)
    report = simmock.run(lambda turn: SHAPES[shape])
    report.assert_passed()
    assert report.conversations[0].transcript[1].text == "Paid."


CHECK = CALL | {"id": "b", "function": {"name": "check", "arguments": "{}"}}
CHECKED = RESULT | {"tool_call_id": "b"}
ASKS_TO_CHECK, ASKS_BOTH = (ASKS | {"tool_calls": calls} for calls in ([CHECK], [CHECK, CALL]))


def with_steps(*steps):
    calls = [call | {"step": step} for call, step in zip([CHECK, CALL], steps, strict=True)]
    return REPLY | {"tool_calls": calls, "tool_responses": [CHECKED, RESULT]}


ORDERS = {
    "a message each": ([ASKS_TO_CHECK, CHECKED, ASKS, RESULT, SAYS], True),
    "a message each, with no results": ([ASKS_TO_CHECK, ASKS, SAYS], True),
    "a message each, with the last result": ([ASKS_TO_CHECK, ASKS, RESULT, SAYS], True),
    "one message": ([ASKS_BOTH, CHECKED, RESULT, SAYS], False),
    "an item each, and then the results": ([ASKS_TO_CHECK, ASKS, CHECKED, RESULT, SAYS], False),
    "no steps": (with_steps(None, None), True),
    "a step each": (with_steps(0, 1), True),
    "one step": (with_steps(0, 0), False),
    "one step, of any kind": (with_steps({"id": ["x"]}, {"id": ["x"]}), False),
}
CHECKS_FIRST = scripted(
    script=["Pay.", {"say": "Thanks.", "end": "goal_achieved"}],
    success={"tools_called": [{"name": "pay", "after": "check"}]},
)


@pytest.mark.parametrize(("reply", "waited"), ORDERS.values(), ids=ORDERS)
def test_after_fails_for_calls_that_were_asked_for_together(simmock, reply, waited):
    simmock.load(CHECKS_FIRST)
    [result] = simmock.run(lambda turn: reply).conversations
    assert (result.passed, "without waiting for check" in result.reason) == (waited, not waited)


@pytest.mark.parametrize("step", [0, 1])
async def test_a_step_gets_through_the_real_sdk(simmock, step):
    simmock.load(CHECKS_FIRST)
    reply = fi.simulate.AgentResponse(**with_steps(0, step))
    await fi.simulate.TestRunner().run_test(run_test_name="plain", agent_callback=lambda _: reply)
    assert simmock.report().passed == bool(step)


def test_a_result_that_tells_of_an_error_fails_the_call(simmock):
    simmock.load(scripted(success={"tools_called": ["pay"]}))
    failed = REPLY | {"tool_responses": [RESULT | {"content": '{"error": "declined"}'}]}
    assert simmock.run(lambda turn: failed).conversations[0].verdict == "failed"


async def test_it_is_given_what_the_real_sdk_gives(simmock):
    seen = []

    def agent(turn):
        seen.append([turn.thread_id, turn.execution_id, list(turn.messages), turn.new_message])
        return fi.simulate.AgentResponse(**REPLY)

    simmock.load(PAYS)
    ours = await simmock.run_async(agent)
    simmock.reset(PAYS)
    await fi.simulate.TestRunner().run_test(run_test_name="plain", agent_callback=agent)
    assert (len(seen), seen[:2]) == (4, seen[2:])
    [one], [other] = ours.conversations, simmock.conversations()
    assert one.transcript_text() == other.transcript_text()


def test_an_async_agent_stays_on_one_loop_and_a_wrapper_is_called(simmock):
    loops = set()

    class Wrapper(fi.simulate.AgentWrapper):
        async def call(self, input):
            loops.add(asyncio.get_running_loop())
            return "Hi"

    simmock.load(checked("a", 2), checked("b/c"))
    report = simmock.run(Wrapper())
    assert (report.passed, len(report.conversations), len(loops)) == (True, 3, 1)


async def test_in_an_async_test_the_agent_shares_its_loop(simmock):
    loop = asyncio.get_running_loop()

    async def agent(turn):
        assert asyncio.get_running_loop() is loop
        return "Hi"

    simmock.load(checked())
    with pytest.raises(InputError, match="run_async"):
        simmock.run(agent)
    (await simmock.run_async(agent)).assert_passed()


async def test_a_cancelled_run_plays_no_further(simmock):
    turns, entered, released = [], asyncio.Event(), asyncio.Event()

    async def agent(turn):
        turns.append(turn)
        entered.set()
        await released.wait()
        return "Hi"

    simmock.load(checked(size=3))
    simmock.expect("client.finish-or-report")
    task = asyncio.create_task(simmock.run_async(agent))
    await entered.wait()
    task.cancel()
    await asyncio.wait([task])
    released.set()
    await asyncio.get_running_loop().shutdown_default_executor()
    assert (len(turns), len(simmock.journal("sendMessage"))) == (1, 1)


def divides(turn):
    return 1 / 0


async def exits(turn):
    sys.exit(0)


@pytest.mark.parametrize(
    ("agent", "cause"),
    [(divides, "ZeroDivisionError: division by zero"), (exits, "SystemExit: 0")],
)
def test_an_exception_fails_its_conversation_and_shows_its_traceback_once(
    simmock, capsys, agent, cause
):
    replies = iter([agent, agent, lambda turn: "Hi", lambda turn: "Hi"])
    simmock.load(checked(size=3))
    report = simmock.run(lambda turn: next(replies)(turn))
    assert [each.verdict for each in report.conversations] == ["failed", "failed", "passed"]
    assert f"raised {cause} (test_function.py:" in report.conversations[0].reason
    assert simmock.report(min_pass_rate=0).passed is False
    shown = capsys.readouterr().err
    assert (shown.count("Traceback"), f"in {agent.__name__}" in shown) == (1, True)
    assert "agent.py" not in shown


def test_a_key_in_an_exception_is_hidden(simmock, capsys, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-not-a-real-key-0123")

    def agent(turn):
        raise ValueError(f"{key} was refused")

    simmock.load(checked())
    shown = simmock.run(agent).model_dump_json() + capsys.readouterr().err
    assert (key in shown, "was refused" in shown) == (False, True)


def test_an_object_may_carry_more_than_its_reply(simmock):
    extras = {"additional_kwargs": {"signature": b"\xff"}, "tool_call_chunks": [CALL], "tools": []}
    reply = SimpleNamespace(content="Hi", tool_calls=[CALL], tool_names=list, **extras)
    simmock.load(checked())
    [conversation] = simmock.run(lambda turn: reply).conversations
    assert conversation.verdict == "passed"


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        (None, "returned None. Return text"),
        (5, "returned <class 'int'>"),
        ({"text": "Hi"}, "returned {'text': 'Hi'}"),
        (" ", "no text"),
        ([], "no text"),
        ([ASKS, RESULT], "no text"),
        (["Hi"], "'Hi' where an object belongs"),
        ([{"role": "user", "content": "Hello"}, SAYS], "a message of the user's"),
        ({"content": "Hi", "toolCalls": [CALL]}, "the unknown key 'toolCalls'"),
        ({"content": "Hi", "ToolCalls": [CALL]}, "the unknown key 'ToolCalls'"),
        (SimpleNamespace(content="Hi", function_call=CALL), "the unknown key 'function_call'"),
        ([SAYS | {"tool_call": CALL}], "the unknown key 'tool_call'"),
        ([SAYS | {"additional_kwargs": {"tool_calls": [CALL]}}], "the unknown key 'tool_calls'"),
        (
            SimpleNamespace(content="Hi", additional_kwargs={"function_call": CALL}),
            "'function_call'",
        ),
        ([ASKS, RESULT, SAYS | {"tool_call": CALL}], "the unknown key 'tool_call'"),
        ([ASKS | {"tool_responses": [RESULT]}, SAYS], "the unknown key 'tool_responses'"),
        (SimpleNamespace(content="Hi", tool_calls=[CALL], tool_results=[RESULT]), "'tool_results'"),
        (namedtuple("Reply", "content tools_used")("Hi", [CALL]), "the unknown key 'tools_used'"),
        ([{"role": "system", "content": "", "tool_calls": [CALL]}, SAYS], "key 'tool_calls'"),
        ([{"role": "data", "content": "", "tool_calls": [CALL]}, SAYS], "key 'tool_calls'"),
        ([{"role": "user", "content": "", "tool_use": [CALL]}, SAYS], "key 'tool_use'"),
        ([RESULT | {"tool_call": CALL}, SAYS], "the unknown key 'tool_call'"),
        ({"content": "Hi", "tool_call_chunks": [CALL]}, "the unknown key 'tool_call_chunks'"),
        ({"content": "Hi", "tool_names": list}, "the unknown key 'tool_names'"),
        ({"content": "Hi", "tool_calls": [{"id": "a"}]}, "a tool call with no `name`"),
        (SimpleNamespace(content="Hi", tool_responses=lambda: [RESULT]), "not a list of objects"),
        (REPLY | {"tool_responses": ["ok"]}, "not a list of objects"),
    ],
)
def test_a_reply_that_cannot_be_read_fails_and_says_why(simmock, returned, cause):
    simmock.load(checked())
    [conversation] = simmock.run(lambda turn: returned).conversations
    assert conversation.verdict == "failed"
    assert cause in conversation.reason


@pytest.mark.parametrize(
    ("checks", "status", "verdict"),
    [
        ({"guidelines": {"never_call": "web_search"}}, "completed", "failed"),
        ({"success": {"tools_called": "web_search"}}, "completed", "passed"),
        ({"success": {"tools_called": "web_search"}}, "failed", "failed"),
    ],
)
def test_a_tool_that_the_provider_runs_is_a_call(simmock, checks, status, verdict):
    simmock.load(scripted(**checks) | {"reports_tools": True})
    reply = [{"type": "web_search_call", "id": "ws_1", "status": status}, SAYS]
    assert simmock.run(lambda turn: reply).conversations[0].verdict == verdict


PAY = {"id": "a", "name": "pay", "arguments": "{}"}
OF_VERCEL = {"toolCallId": "a", "toolName": "pay", "input": {}}
PAUSED = {"type": "tool-approval-request", "approvalId": "1", "toolCallId": "a"}
UNFINISHED = {
    "awaits OpenAI's approval": PAY | {"type": "mcp_approval_request", "server_label": "bank"},
    "is being called": PAY | {"type": "mcp_call", "status": "calling"},
    "was cut off": PAY | {"type": "function_call", "status": "incomplete"},
    "awaits Vercel's approval": SAYS | {"content": [OF_VERCEL | {"type": "tool-call"}, PAUSED]},
    **{
        state: {"role": "assistant", "parts": [OF_VERCEL | {"type": "tool-pay", "state": state}]}
        for state in ("input-streaming", "input-available", "approval-requested")
    },
}


@pytest.mark.parametrize("how", UNFINISHED)
@pytest.mark.parametrize(
    "checks", [{"guidelines": {"never_call": "pay"}}, {"success": {"tools_called": "pay"}}]
)
def test_an_unfinished_call_was_tried_but_did_not_succeed(simmock, checks, how):
    simmock.load(scripted(**checks) | {"reports_tools": True})
    [conversation] = simmock.run(lambda turn: [UNFINISHED[how], SAYS]).conversations
    assert (conversation.verdict, conversation.broken_off) == ("failed", False)


@pytest.mark.parametrize(
    ("how", "end"),
    [
        ("awaits Vercel's approval", RESULT),
        ("awaits OpenAI's approval", PAY | {"type": "mcp_call", "id": "b", "output": "Paid."}),
    ],
)
def test_a_call_that_was_approved_succeeds_once(simmock, how, end):
    simmock.load(scripted(success={"tools_called": "pay"}, guidelines={"never_call": "pay"}))
    replies = iter([[UNFINISHED[how], end, SAYS]])
    simmock.run(lambda turn: next(replies, "Bye.")).assert_passed()


@pytest.mark.parametrize("arguments", [None, "", " ", {}])
def test_a_tool_may_have_no_arguments(simmock, arguments):
    simmock.load(scripted(success={"tools_called": "ping"}))
    call = {"id": "a", "function": {"name": "ping", "arguments": arguments}}
    simmock.run(lambda turn: {"content": "Hi", "tool_calls": [call]}).assert_passed()


@pytest.mark.simmock(checked("a", 3), checked("b"), scenarios="a/s[12]", repeat=2)
def test_only_what_was_chosen_is_played(simmock):
    report = simmock.run(lambda turn: "Hi")
    report.assert_passed()
    assert [each.scenario for each in report.conversations] == ["s1", "s1", "s2", "s2"]


def test_with_no_dataset_nothing_passes(simmock):
    with pytest.raises(AssertionError, match="No conversation ran"):
        simmock.run(lambda turn: "Hi").assert_passed()


@pytest.mark.parametrize("odd", [10**5000, "half \ud83d"], ids=["long number", "half an emoji"])
def test_an_odd_value_costs_no_conversation(simmock, odd):
    simmock.load(PAYS)
    call = {"id": "a", "name": "pay", "arguments": {"amount": 5, "note": odd}}
    result = RESULT | {"content": {"paid": 5, "note": odd}}
    reply = REPLY | {"tool_calls": [call], "tool_responses": [result]}
    simmock.run(lambda turn: reply).assert_passed()


@pytest.mark.parametrize("odd", [10**5000, "half \ud83d"], ids=["long number", "half an emoji"])
def test_an_odd_exception_fails_only_its_conversation(simmock, odd):
    def agent(turn):
        raise ValueError(odd)

    simmock.load(scripted(size=2))
    assert [each.exit_reason for each in simmock.run(agent).conversations] == ["failed"] * 2


@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        ({"content": "Error: declined"}, "inconclusive"),
        (RESULT | {"success": False}, "failed"),
        (RESULT | {"outcome": "failed"}, "failed"),
    ],
)
def test_a_failure_is_kept_however_it_is_marked(simmock, result, verdict):
    simmock.load(scripted(success={"tools_called": ["pay"]}))
    reply = REPLY | {
        "tool_calls": [{"id": "b", "name": "look", "arguments": {}}, CALL],
        "tool_responses": [result],
    }
    assert simmock.run(lambda turn: reply).conversations[0].verdict == verdict


@pytest.mark.parametrize("name", ["AWS_SECRET_ACCESS_KEY", "API_KEY", "HF_TOKEN", "my-app_API_KEY"])
def test_a_long_secret_under_a_looser_name_is_hidden_even_where_a_quote_ends(
    simmock, monkeypatch, name
):
    monkeypatch.setenv(name, key := "zq" + "0123456789" * 7)
    monkeypatch.setenv("STRIPE_TOKEN", "tok_visa_debit")
    simmock.load(scripted(criteria=["Pay with tok_visa_debit." + " " * 320 + key]))
    shown = simmock.run(lambda turn: key).model_dump_json()
    assert ("zq0123" in shown, "tok_visa_debit" in shown) == (False, True)
