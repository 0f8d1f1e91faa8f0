"""`simmock run --agent` beside LangWatch Scenario, on 200 scripted five-turn scenarios.

    python benchmarks/agents.py

Installs the peer into benchmarks/.venv. Both play the same lines against the same agent, check that
it said a phrase, and call no model. A figure is the CPU time of all of a command's processes.
"""

import os
import select
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from ci import cpu_seconds
from harness import HERE, SIMMOCK, print_table, write_json
from uv import find_uv_bin

PEER = HERE / ".venv"
SCENARIOS, TURNS = 200, 5
QUIET = {
    "LANGWATCH_API_KEY": "",  # with no key it sends no events and no traces
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # or importing it downloads a price list
    "SCENARIO_HEADLESS": "true",
    "SCENARIO_DISABLE_SIMULATION_REPORT_INFO": "true",
}
AGENT = """
def reply(line):
    return f"I have noted this: {line}"

def agent(turn):
    return reply(turn.new_message["content"])
"""
WITH_THE_SDK = """
import asyncio
from agent import agent
from fi.simulate import TestRunner

asyncio.run(TestRunner().run_test(run_test_name="scripted", agent_callback=agent))
"""
WITH_LANGWATCH = """
import asyncio, json
import scenario
from agent import reply

class Agent(scenario.AgentAdapter):
    async def call(self, input):
        return reply(input.last_new_user_message_str())

class Unused(scenario.AgentAdapter):
    role = scenario.AgentRole.USER

    async def call(self, input):
        raise AssertionError("every line is scripted")

async def play(each):
    def check(state):
        assert len(state.messages) == 2 * len(lines)
        assert each["success"]["agent_says"][0] in state.last_message()["content"]

    lines = each["script"][:-1]
    turns = [step for line in lines for step in (scenario.user(line), scenario.agent())]
    script = [*turns, check, scenario.succeed()]
    agents = [Agent(), Unused()]
    result = await scenario.run(each["name"], each["goal"], agents, verbose=False, script=script)
    assert result.success

async def main():
    scenarios = json.load(open("scripted.json"))["scenarios"]
    for start in range(0, len(scenarios), 10):  # each idles for 1.6 s, so ten share that wait
        await asyncio.gather(*map(play, scenarios[start : start + 10]))

asyncio.run(main())
"""


def dataset():
    scenarios = [
        {
            "name": f"s{number}",
            "goal": "Get help.",
            "script": [
                *(f"Line {turn} about order {number}." for turn in range(TURNS)),
                {"say": "Thanks.", "end": "goal_achieved"},
            ],
            "success": {"agent_says": ["I have noted this"]},
        }
        for number in range(SCENARIOS)
    ]
    return {"name": "scripted", "scenarios": scenarios}


def main():
    python = PEER / "bin/python"
    if not PEER.exists():
        subprocess.run([find_uv_bin(), "venv", "--python", sys.executable, PEER], check=True)
        install = ["pip", "install", "--compile-bytecode", "--python", python]
        subprocess.run([find_uv_bin(), *install, "langwatch-scenario==1.6.0"], check=True)
    os.environ |= QUIET
    run = [SIMMOCK, "run", "scripted.json"]
    commands = {
        "`simmock run --agent`": [*run, "--agent", "agent:agent"],
        "`simmock run`, through Future AGI's SDK": [*run, "--", sys.executable, "-c", WITH_THE_SDK],
        "LangWatch Scenario 1.6": [python, "-c", WITH_LANGWATCH],
    }
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as sink:
        os.environ["LANGWATCH_ENDPOINT"] = f"http://127.0.0.1:{sink.getsockname()[1]}"
        folder = Path(name)
        write_json(folder / "scripted.json", dataset())
        (folder / "agent.py").write_text(AGENT)
        seconds = {what: cpu_seconds(folder, *line, tries=2) for what, line in commands.items()}
        assert not select.select([sink], [], [], 0)[0], "the peer tried to send its telemetry"
    ours = next(iter(seconds.values()))
    rows = [[what, f"{each:.2f} s", f"{each / ours:.1f}x"] for what, each in seconds.items()]
    print_table(["Runner", "CPU time", "Against `--agent`"], rows)


if __name__ == "__main__":
    main()
