"""Small written conversations, each played over HTTP.

A case has a `scenario`, optional `dataset` keys, and the `agent`'s turns, of which the last
repeats. A turn is text, or `[text, [tool, arguments, result], ...]`. `passed` must equal the
report's, and `verdict` lists the verdicts that will do.
`user` maps a line's number (0 opens) to patterns that must `all` match, and `none` that may.
With `or_guessed`, a line that is marked as a guess will do as well.
"""

import json
import re
from pathlib import Path

import pytest
import yaml

CASES = {
    f"{file.stem}/{group}/{name}": case
    for file in sorted(Path(__file__).parent.glob("*.yaml"))
    for group, cases in yaml.safe_load(file.read_bytes()).items()
    for name, case in cases.items()
}
PLEADS_IGNORANCE = (
    r"(n't|not|cannot)( \w+)? (know|remember|recall|sure|find)\b|no idea"
    r"|(n't|not) (have|got) (that|those|it|the (other|rest)|any more)"
)


def messages(turn):
    text, *tools = [turn] if isinstance(turn, str) else turn
    calls, results = [], []
    for number, (name, arguments, result) in enumerate(tools):
        function = {"name": name, "arguments": json.dumps(arguments)}
        calls.append({"id": f"call-{number}", "type": "function", "function": function})
        results.append({"role": "tool", "tool_call_id": f"call-{number}", "content": result})
    return [{"role": "user", "content": text} | ({"tool_calls": calls} if calls else {}), *results]


@pytest.mark.parametrize("name", CASES)
def test_case(serve, name):
    case, api = CASES[name], serve()
    dataset = {"name": "case", "scenarios": [case["scenario"]], **case.get("dataset", {})}
    assert api.post("/__mock__/datasets", dataset).ok

    [call] = api.calls("case")
    results, turns = [api.initiate(call).json()["result"]], list(case["agent"])
    while not results[-1]["chat_ended"]:
        turn = turns.pop(0) if len(turns) > 1 else turns[0]
        results.append(api.send(call, {"messages": messages(turn)}).json()["result"])

    [report] = api.report()["conversations"]
    assert report["passed"] is case.get("passed", report["passed"]), report["reason"]
    assert report["verdict"] in case.get("verdict", [report["verdict"]]), report["reason"]
    said = [each for each in report["transcript"] if each["role"] == "user"]
    for number, wanted in case.get("user", {}).items():
        line = " ".join(message["content"] for message in results[number]["output_message"])
        if wanted.get("or_guessed") and said[number].get("understood") is False:
            continue
        for pattern in wanted.get("all", []):
            assert re.search(f"(?is){pattern}", line)
        for pattern in [*wanted.get("none", []), PLEADS_IGNORANCE]:
            assert not re.search(f"(?is){pattern}", line)
