"""The examples of docs/tools.md."""

import json
import re

import pytest
import yaml

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.judge.tool_results import look
from simmock.mockserver.judge.tools import CallMatching
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult, Turn
from tests.support import ROOT

PAGE = (ROOT / "docs/tools.md").read_text(encoding="utf-8")


def table(heading):
    lines = PAGE.split(f"\n\n| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [line.replace("`", "")[2:-2].split(" | ") for line in lines]


def matching(scenario, *calls):
    """The scenario is YAML, and each call is its name, arguments and result."""
    dataset = parse_dataset({"name": "d", "scenarios": [yaml.load(scenario, yaml.BaseLoader)]})
    made = tuple(ToolCall(name, name, arguments) for name, arguments, _ in calls)
    results = tuple(ToolResult(name, result) for name, _, result in calls)
    turn = Turn("Hello.", AgentReply("Done.", made, results))
    return CallMatching(dataset.scenarios[0].success.tools_called, [turn])


def paying(keys):
    return f"{{goal: Pay., success: {{tools_called: {{name: pay, {keys}}}}}}}"


@pytest.mark.parametrize(("written", "sent", "equal"), table("Written"))
def test_values(written, sent, equal):
    matched = matching(paying(f"arguments: {{x: {written}}}"), ("pay", f'{{"x": {sent}}}', "ok"))
    assert matched.met == (equal == "yes")


@pytest.mark.parametrize(("result", "looks"), table("Result"))
def test_looks(result, looks):
    assert look(result) == looks


@pytest.mark.parametrize(("written", "returned", "met"), table("`result`"))
def test_written_results(written, returned, met):
    assert matching(paying(f"result: {written}"), ("pay", "{}", returned)).met == (met == "yes")


def test_the_scenario_and_its_reasons():
    [scenario] = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
    fault, doubt = re.findall(r"```text\n(.*?)\n```", PAGE, re.DOTALL)

    def checks(verified, order):
        arguments = json.dumps({"order_id": order, "items": ["mug", "lamp"]})
        taken = ("take_back", arguments, '{"state": "accepted"}')
        return matching(scenario, ("verify_identity", "{}", verified), taken).checks()

    assert [check.met for check in checks("ok", "ORD-20417")] == [True, True]
    assert checks("ok", "ORD-2")[1].fault == fault
    assert [check.doubt for check in checks("No match.", "ORD-20417")] == [doubt, doubt]
