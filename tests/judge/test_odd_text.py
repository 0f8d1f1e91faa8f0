"""Whatever an agent sends, every report is written, and no wrong call slips through."""

import json
import re
import sys
from xml.etree import ElementTree

from hypothesis import example, given, settings
from hypothesis import strategies as st

from simmock import load_datasets
from simmock.mockserver.datasets.criteria import ExpectedCall
from simmock.mockserver.judge.tool_results import look
from simmock.mockserver.judge.tools import CallMatching
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult, Turn
from tests.judge.odd_agent import VALUES, answers
from tests.support.cli import run, simmock
from tests.support.model_server import ModelServer

PIECES = [
    *"{}[]()'\":,= \\<>\ud83d",
    "\\ud83d",
    "\\ude00",
    '"a"',
    "'a'",
    "a=",
    "True",
    "1e",
    "9" * 30,
]
TEXTS = st.lists(st.sampled_from([*PIECES, '{"a": ', "{'a': ", "NaN", "result"])).map("".join)
ENTRIES = [
    ExpectedCall(name="pay", arguments={"a": value}, result=result)
    for value in ("1", {"regex": "x"}, {"any_order": ["1"]}, {"a": None})
    for result in (None, value)
]


@settings(max_examples=300)
@given(TEXTS, TEXTS)
@example('{"a": "\\ud83d"}', "{'a': '\\ud83d'}")
def test_any_call_is_matched_and_its_checks_can_be_written(arguments, result):
    calls = (ToolCall("1", "pay", arguments), ToolCall("2", "close", arguments))
    reply = AgentReply("", calls, (ToolResult("1", result), ToolResult("2", result)))
    matching = CallMatching(ENTRIES, [Turn("", reply)])
    written = [json.loads(check.model_dump_json()) for check in matching.checks()]
    assert sum(check["met"] for check in written) == matching.met <= 1
    assert "close" in [call.name for call, _ in matching.extra()]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(VALUES), max_size=3), st.sampled_from("'\""), st.booleans())
def test_no_odd_value_hides_a_failure(values, quote, is_wrapped):
    fields = "".join(f'"a{n}": {value}, ' for n, value in enumerate(values))
    result = f'{{{fields}"error": "declined"}}'.replace('"', quote)
    assert look(json.dumps({"result": result}) if is_wrapped else result) == "failed"


def quoting(conversation):
    """A custom evaluator whose reason holds what it decoded."""
    raise ValueError(json.loads('"\\ud83d"') + conversation.tool_calls[0].arguments)


DATASET = {
    "name": "odd",
    "scenarios": [
        {
            "name": f"s{number}",
            "goal": "Get a refund.",
            "facts": {"fee": "$5"},
            "criteria": "The agent is polite.",
            "script": ["Hello.", {"say": "Bye.", "end": "goal_achieved"}],
            "success": {
                "tools_called": [
                    {"name": "pay", "arguments": {"a": {"regex": "^x"}}},
                    {"name": "look", "result": {"a": {"any_order": ["1"]}}},
                ]
            },
            "guidelines": {"never_call": "close", "never_say": "$12,480.55"},
        }
        for number in range(len(VALUES))
    ],
}


def test_a_run_writes_every_report_and_they_can_be_imported(tmp_path):
    options = [f"--{kind}={tmp_path / kind}" for kind in ("junit", "markdown", "html")]
    options += ["--transcripts=all", f"--evaluator={__name__}:quoting"]
    with ModelServer() as model:
        options += ["--judge-model=judge", f"--model-url={model.url}/v1"]
        agent = [sys.executable, "-m", "tests.judge.odd_agent"]
        done = run(tmp_path, DATASET, *agent, options=options, env=model.env)
        assert model.asked("judge")
    assert (done.returncode, done.rules) == (1, []), done.stderr
    assert [each["passed"] for each in done.report["conversations"]] == [False] * len(VALUES)
    assert len(ElementTree.parse(tmp_path / "junit").findall(".//failure")) >= len(VALUES)
    for kind in ("markdown", "html"):
        assert "s0" in (tmp_path / kind).read_text(encoding="utf-8")
    drafted = tmp_path / "drafted.yaml"
    imported = simmock("import", tmp_path / "report.out", "--output", drafted)
    assert imported.returncode == 0, imported.output
    assert len(load_datasets([drafted])[0].scenarios) == len(VALUES)


def test_a_snapshot_of_odd_text_holds_on_the_next_run(tmp_path):
    agent = [sys.executable, "-m", "tests.judge.odd_agent"]
    options = ["--protocol-only", "--snapshot", tmp_path / "snapshots"]
    for more in (["--update"], []):
        done = run(tmp_path, DATASET, *agent, options=options + more)
        assert done.returncode == 0, done.output[-2000:]
    assert list((tmp_path / "snapshots").iterdir())


def test_every_result_and_page_can_be_read(serve):
    api = serve(DATASET)
    calls = answers(api)
    test = api.look_up("odd").json()["result"]["run_test_id"]
    execution = api.get(f"/simulate/call-executions/{calls[0]}/").json()["test_execution_id"]
    paths = [
        *(
            f"run-tests/{test}/{each}/"
            for each in ("executions", "call-executions", "eval-summary")
        ),
        *(f"test-executions/{execution}/{each}" for each in ("", "kpis/", "transcripts/")),
        *(f"call-executions/{call}/{each}" for call in calls for each in ("", "transcripts/")),
    ]
    paths = [*(f"/simulate/{path}" for path in paths), "/__mock__/report", "/"]
    quoting_pages = 0
    for path in paths:  # it grows by each page's links
        response = api.get(path)
        assert response.status_code < 400, path
        if "html" in response.headers.get("content-type", ""):
            links = re.findall(r'<a [^>]*?href="(/[^"#?]*)', response.text)
            paths += sorted(set(links) - set(paths))
            quoting_pages += "The fee is" in response.text
    assert quoting_pages >= len(VALUES)
