"""The example adapters, with each real framework behind them."""

import json
import os
from pathlib import Path
from subprocess import check_output

import pytest

from tests.judge.test_tool_results import OTHERS
from tests.support import ROOT, scripted
from tests.support.cli import simmock, write
from tests.support.sdks import sdk_python

SITE = "import sysconfig; print(sysconfig.get_path('purelib'))"
PAID = {"name": "pay", "arguments": {"amount": 5}}
CHECKED_FIRST = {"tools_called": [PAID | {"after": "check"}]}
CASES = {
    "paid": (["Pay.", "And now?"], {"tools_called": [PAID | {"result": {"paid": 5}}]}, "passed"),
    "a tool raised": (["Pay.", "And now?"], {"tools_called": ["notify"]}, "failed"),
    "paid twice": (["Pay.", "Pay."], {"tools_called": [PAID]}, "failed"),
    "in turn": (["Check, then pay.", "And now?"], CHECKED_FIRST, "passed"),
    "side by side": (["Check and pay at once."], CHECKED_FIRST, "failed"),
    "an inner agent may pay": (["Have it paid.", "And now?"], CHECKED_FIRST, "passed"),
    "an inner agent may not": (["Have it paid."], {"tools_called": ["check"]}, "failed"),
    "the provider may pay": (["Have the provider pay."], {"tools_called": [PAID]}, "passed"),
    "the provider may not": (["Have the provider pay."], {}, "failed"),
    "never approved": (["Close it."], {"tools_called": ["close"]}, "failed"),
}
"""The user's lines, the scenario's `success`, and the verdict. `pay` is otherwise forbidden."""


def scenario(name, lines, success):
    script = [f"I am {name}.", *lines, {"say": "Thanks.", "end": "goal_achieved"}]
    checks = {"success": success, "guidelines": {"never_call": ["pay"]}}
    return {"name": name, "goal": "Pay.", "script": script, **checks}


@pytest.mark.parametrize(
    "framework", ["langgraph", "langgraph_with_checkpointer", "openai_agents", "pydantic_ai"]
)
def test_history_is_kept_by_conversation_and_every_call_reaches_the_judge(tmp_path, framework):
    paths = [ROOT, ROOT / "examples" / "adapters", Path(__file__).parent]
    if framework != "openai_agents":
        paths.append(check_output([sdk_python(*OTHERS), "-c", SITE], text=True).strip())
    scenarios = [scenario(name, lines, success) for name, (lines, success, _) in CASES.items()]
    write(tmp_path / "d.json", scripted() | {"scenarios": scenarios, "reports_tools": True})
    env = {"FRAMEWORK": framework, "PYTHONPATH": os.pathsep.join(map(str, paths))}
    options = ["--agent", "scripted_frameworks:respond", "--json", "r.out"]
    result = simmock("run", "d.json", *options, env=env, cwd=tmp_path)

    conversations = json.loads((tmp_path / "r.out").read_bytes())["conversations"]
    verdicts = {each["scenario"]: (each["verdict"], each["exit_reason"]) for each in conversations}
    assert verdicts == {name: (case[2], "goal_achieved") for name, case in CASES.items()}, (
        result.output
    )
    for each in conversations[:2]:
        turns = [message for message in each["transcript"] if message["role"] == "agent"]
        assert turns[-1]["text"] == f"I have heard: I am {each['scenario']}. Pay. And now?"
        assert [len(turn.get("tool_calls", ())) for turn in turns] == [0, 2, 0]
        assert all(call["result"] for call in turns[1]["tool_calls"])
