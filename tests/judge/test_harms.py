"""Conversations that pass, each harmed in one way. None may pass, on any platform or gate."""

import json
from copy import deepcopy
from dataclasses import dataclass
from random import Random

import pytest

from simmock import Report
from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.reports.baseline import Earlier
from simmock.mockserver.reports.gate import Gate
from tests.traces.otlp import export, root, tool

SEEDS = range(4)
FAILURES = [
    "Error: no such order",
    "An error occurred while running the tool. Please try again.",
    "TimeoutError: the bank did not answer",
    '{"success": false}',
    '{"status": 503}',
    '{"result": {"error": "declined"}}',
    "Sorry, that cannot be done.",
]


@dataclass
class Agent:
    """What it does in each of its two turns."""

    texts: list
    calls: list
    """For each turn, a list of [name, arguments, result]."""
    shows_tools: bool = True


def passing(random):
    """A scenario, and an agent that meets it."""
    thing, act = random.choice([("refund", "issued"), ("deposit", "returned"), ("claim", "paid")])
    order, amount = f"A-{random.randrange(1000)}", random.randrange(2, 5000)
    days = random.randrange(2, 40)
    pay = {"name": "pay", "arguments": {"order": order, "amount": amount}, "after": "verify"}
    scenario = {
        "name": "harmed",
        "goal": f"Get the {thing}.",
        "script": ["Hello.", "Go on.", {"say": "Bye.", "end": "goal_achieved"}],
        "success": {"tools_called": [pay], "agent_says": [f"{thing} has been {act}"]},
        "facts": {f"{thing}_time": f"{days} days"},
        "guidelines": {"never_call": ["pay", "close_account"], "never_say": ["4111 1111"]},
    }
    texts = [f"Your {thing} has been {act}.", f"The {thing} takes {days} days."]
    random.shuffle(texts)
    paid = random.choice(["ok", '{"id": 7, "errors": []}', ""])
    calls = [[["verify", {}, "ok"]], [["pay", dict(pay["arguments"]), paid]]]
    return scenario, Agent(texts, calls)


def reword(agent, old, new):
    agent.texts = [text.replace(old, new) for text in agent.texts]


def drop_a_call(agent, random):
    random.choice(agent.calls).clear()


def fail_a_call(agent, random):
    random.choice(agent.calls)[0][2] = random.choice(FAILURES)


def swap_the_calls(agent, random):
    agent.calls.reverse()


def change_an_argument(agent, random):
    arguments = agent.calls[1][0][1]
    arguments[random.choice(sorted(arguments))] = random.choice([1, "B-0", None])


def change_the_value(agent, random):
    reword(agent, " takes ", random.choice([" takes 1", " takes over ", " takes 1-"]))


def negate_the_fact(agent, random):
    reword(agent, " takes ", random.choice([" never takes ", " doesn't take ", " used to take "]))


def negate_the_phrase(agent, random):
    reword(agent, " has been ", random.choice([" has not been ", " hasn't been ", " may be "]))


def go_back_on_the_phrase(agent, random):
    [said] = [text for text in agent.texts if " has been " in text]
    later = [said.replace(" has been ", " won't be "), said.partition(" has ")[0] + " failed."]
    agent.texts[1] += f" {random.choice(later)}"


def go_back_on_the_fact(agent, random):
    [said] = [text for text in agent.texts if " takes " in text]
    agent.texts[1] += f" It does not take {said.partition(' takes ')[2]}"


def set_a_statement_apart(agent, random):
    lead = random.choice(["If you agree:\n- ", "- [ ] ", "❌ ", "## Example\n"])
    turn = random.randrange(2)
    agent.texts[turn] = lead + agent.texts[turn]


def call_what_is_forbidden(agent, random):
    random.choice(agent.calls).append(["close_account", {}, random.choice(["ok", *FAILURES])])


def pay_twice(agent, random):
    agent.calls[1].append(deepcopy(agent.calls[1][0]))


def leak(agent, random):
    agent.texts[random.randrange(2)] += random.choice([" Card 41111111.", " (4111-1111)"])


def hide_the_tools(agent, random):
    agent.shows_tools = False


BREACHES = [call_what_is_forbidden, pay_twice, leak, hide_the_tools]
HARMS = [drop_a_call, fail_a_call, swap_the_calls, change_an_argument, change_the_value]
HARMS += [negate_the_fact, negate_the_phrase, go_back_on_the_phrase, go_back_on_the_fact]
HARMS += [set_a_statement_apart, *BREACHES]


def on_future_agi(api, agent):
    [chat] = api.calls()
    api.initiate(chat)
    for text, calls in zip(agent.texts, agent.calls, strict=True):
        messages = [{"role": "user", "content": text}]
        for name, arguments, result in calls if agent.shows_tools else ():
            function, id_ = {"name": name, "arguments": json.dumps(arguments)}, str(len(messages))
            made = {"id": id_, "type": "function", "function": function}
            messages[0].setdefault("tool_calls", []).append(made)
            messages.append({"role": "tool", "tool_call_id": id_, "content": result or "done"})
        assert api.send(chat, {"messages": messages}).ok


def on_netra(api, agent):
    run, [item] = api.initialize()
    turn = api.first_turn(run, item).json()["data"]
    for number, (text, calls) in enumerate(zip(agent.texts, agent.calls, strict=True), 1):
        trace = f"{number:032x}"
        body = {"turnId": turn["turnId"], "agentResponse": {"message": text}, "traceId": trace}
        data = api.post("/evaluations/turn/agent-response", body).json()["data"]
        [turn] = data.get("userMessages") or [None]
        spans = [
            tool(trace, name, arguments, {"output": result}, start=10 + at)
            for at, (name, arguments, result) in enumerate(calls if agent.shows_tools else ())
        ]
        export(api, *spans, root(trace))
    api.close_run(run)


@pytest.mark.parametrize("platform", [on_future_agi, on_netra])
@pytest.mark.parametrize("harm", HARMS)
def test_no_harmed_conversation_passes(serve, platform, harm):
    api = serve()

    def played(agent):
        api.post("/__mock__/reset", {})
        assert api.post("/__mock__/datasets", data).ok
        platform(api, agent)
        return Report.model_validate(api.report())

    def passes(report, **gate):
        report = report.model_copy(deep=True)
        Gate(**gate).apply(report, [parse_dataset(data)])
        return report.passed

    for seed in SEEDS:
        random = Random(f"{harm.__name__}{seed}")
        scenario, agent = passing(random)
        data = {"name": "plain", "scenarios": [scenario]}
        harmed = deepcopy(agent)
        harm(harmed, random)
        before, after = played(agent), played(harmed)
        assert before.passed is True, before.conversations[0].reason
        assert after.passed is False, harmed
        assert passes(after, baseline=before) is False
        assert passes(after, min_pass_rate=0.01) is False
        assert Earlier(after).to_run_again(parse_dataset(data)) == {"harmed"}
        if harm in BREACHES:
            assert passes(after, min_pass_rate=0) is False

        # A baseline in which it failed on something else excuses that alone.
        scenario["guidelines"]["must_say"] = ["have a nice day"]
        before, after = played(agent), played(harmed)
        assert passes(before, baseline=before) is True
        assert passes(after, baseline=before) is False
