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

PAID = {"name": "pay", "arguments": {"amount": 5}}
SITE = "import sysconfig; print(sysconfig.get_path('purelib'))"


def scenario(name, call):
    script = [f"I am {name}.", "Pay.", "And now?", {"say": "Thanks.", "end": "goal_achieved"}]
    success = {"tools_called": [call]}
    return {"name": name, "goal": "Pay.", "script": script, "success": success}


@pytest.mark.parametrize(
    "framework", ["langgraph", "langgraph_with_checkpointer", "openai_agents", "pydantic_ai"]
)
def test_history_is_kept_by_conversation_and_tool_results_reach_the_judge(tmp_path, framework):
    paths = [ROOT, ROOT / "examples" / "adapters", Path(__file__).parent]
    if framework != "openai_agents":
        paths.append(check_output([sdk_python(*OTHERS), "-c", SITE], text=True).strip())
    scenarios = [scenario("Al", PAID | {"result": {"paid": 5}}), scenario("Bo", "notify")]
    write(tmp_path / "d.json", scripted() | {"scenarios": scenarios})
    env = {"FRAMEWORK": framework, "PYTHONPATH": os.pathsep.join(map(str, paths))}
    options = ["--agent", "scripted_frameworks:respond", "--json", "r.out"]
    result = simmock("run", "d.json", *options, env=env, cwd=tmp_path)

    conversations = json.loads((tmp_path / "r.out").read_bytes())["conversations"]
    assert [each["verdict"] for each in conversations] == ["passed", "failed"], result.output
    for each in conversations:
        turns = [message for message in each["transcript"] if message["role"] == "agent"]
        assert turns[-1]["text"] == f"I have heard: I am {each['scenario']}. Pay. And now?"
        assert [len(turn.get("tool_calls", ())) for turn in turns] == [0, 2, 0]
        assert all(call["result"] for call in turns[1]["tool_calls"])
