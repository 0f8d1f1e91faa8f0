"""The report files: JUnit, Markdown, and that none is ever stale."""

import json
import sys
from threading import Thread
from xml.etree import ElementTree

import pyromark
import pytest
from bs4 import BeautifulSoup
from werkzeug import Request, Response
from werkzeug.serving import make_server

from tests.support import checked, scripted
from tests.support.cli import CLIENT, agent, eventually, launched, run, simmock, write

pytestmark = pytest.mark.usefixtures("in_process")

FEES = scripted(size=3, facts={"fee": "$3"})
REPORTS = {"--json": "r.json", "--junit": "r.xml", "--markdown": "r.md"}
OPTIONS = [word for pair in REPORTS.items() for word in pair]


def rendered(file):
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    return BeautifulSoup(pyromark.html(file.read_text("utf-8"), options=options), "html.parser")


def rows(page):
    return [[cell.text for cell in row.select("td")] for row in page.select("tbody tr")]


def test_junit_has_unique_names_times_and_counts_that_add_up(tmp_path):
    dataset = checked("findings", size=2)
    dataset["scenarios"][0]["name"] = "s2 (repeat 2)"
    options = ["--repeat", 2, "--junit", "r.xml", "--snapshot", "s"]
    run(tmp_path, dataset, *CLIENT, "Hi", options=[*options, "--update"], cwd=tmp_path)
    run(tmp_path, dataset, *CLIENT, "Hello", options=options, cwd=tmp_path)
    root = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert len({case.get("name") for case in root.iter("testcase")}) == 8
    assert (root.get("tests"), root.get("failures"), root.get("skipped")) == ("8", "4", None)
    timed = [root, *root.iter("testsuite"), *root.iter("testcase")]
    assert {float(each.get("time")) for each in timed} == {0}


def test_every_format_shows_moves_calls_and_pass_rates(tmp_path):
    program = """
import os
from simmock import Answer, FutureAgiClient, ToolCall, ToolResult
amounts = iter([3, 30])
def agent(lines):
    if len(lines) > 1:
        return "Anything else?"
    call = ToolCall("c", "refund", '{"amount": %d}' % next(amounts))
    return Answer("Refunded.", [call], [ToolResult("c", "ok")])
FutureAgiClient(os.environ["FI_BASE_URL"], "key", "secret").run("plain", agent)
"""
    success = {"tools_called": [{"name": "refund", "arguments": {"amount": 3}}]}
    dataset = scripted(script=["Refund me."], success=success, max_turns=2)
    dataset["scenarios"][0]["rules"] = [{"when": "refunded", "say": "Good."}]
    options = ["--repeat", 2, "--junit", "r.xml", "--markdown", "r.md"]
    result = run(tmp_path, dataset, sys.executable, "-c", program, options=options, cwd=tmp_path)
    junit = "".join(ElementTree.parse(tmp_path / "r.xml").getroot().itertext())
    for text in (result.stdout, junit, rendered(tmp_path / "r.md").text):
        assert "Good.  [rule]" in text
        assert 'expect refund({"amount": 3})' in text.replace("expect:", "expect")
        assert 'refund({"amount": 30})  [turn 1, differs in amount]' in text
        assert "1 of 2, flaky" in text


def test_markdown_leads_with_the_result_and_lists_failures_and_changes(tmp_path):
    base = write(tmp_path / "base.out", run(tmp_path, FEES, *agent(1)).report)
    run(tmp_path, FEES, *agent(2), options=["--baseline", base, "--markdown", tmp_path / "r.md"])
    page = rendered(tmp_path / "r.md")
    assert (page.h2.text, page.p.text) == ("simmock: FAILED", "3 conversations: 2 passed, 1 failed")
    worse, better, failure = rows(page)
    assert (worse[:3], better[0]) == (["worse", "plain / s2", "passed"], "better")
    assert worse[3].startswith("failed; contradicted fee")
    assert (failure[0], "$30" in failure[1]) == ("plain / s2", True)
    assert "agent: The fee is $30." in page.pre.text


def test_users_text_stays_text_in_markdown(tmp_path):
    name = r"a|b \| <img src=x> **c** _d_ `e` [f](g) ~~h~~ &amp; $i$ @j #1 www.k.test"
    dataset, reply = scripted(facts={"fee": "$3"}), "```\n\n</pre></details>\n# Big\n<script>"
    dataset["scenarios"][0]["name"] = name
    run(tmp_path, dataset, *CLIENT, reply, options=["--markdown", tmp_path / "r.md"])
    page = rendered(tmp_path / "r.md")
    [[shown, _]] = rows(page)
    assert shown.replace("\u2060", "") == f"plain / {name}"
    assert not any(link in shown for link in ("@j", "#1", "www.k"))
    assert page.select("img, script, h1, a, em, del, td *") == []
    assert "</pre></details>" in page.pre.text


def test_markdown_of_a_large_run_fits_in_a_comment(tmp_path):
    dataset = scripted(size=60, facts={"fee": "$3"})
    run(tmp_path, dataset, *CLIENT, "<&> " * 2000, options=["--markdown", tmp_path / "r.md"])
    assert len((tmp_path / "r.md").read_bytes()) < 65_536
    assert "and 35 more" in rendered(tmp_path / "r.md").text


@pytest.mark.parametrize("markdown", [[], ["--markdown", "r.md"], ["--markdown", "step.md"]])
def test_the_summary_is_added_to_githubs_once(tmp_path, markdown):
    step = tmp_path / "step.md"
    step.write_text("Earlier.\n")
    env = {"GITHUB_STEP_SUMMARY": str(step)}
    run(tmp_path, checked(), *CLIENT, "Hi", options=markdown, env=env, cwd=tmp_path)
    assert step.read_text() == (
        "Earlier.\n\n## simmock: PASSED\n\n**1 conversation: 1 passed, 0 failed**\n"
    )


def test_a_step_summary_that_is_out_of_reach_fails_nothing(tmp_path):
    result = simmock("demo", env={"GITHUB_STEP_SUMMARY": str(tmp_path / "no" / "file")})
    assert (result.returncode, "GITHUB_STEP_SUMMARY" in result.stderr) == (0, True)


def test_a_check_writes_markdown_too(tmp_path):
    options = ["--case", "plain", "--markdown", tmp_path / "r.md"]
    assert simmock("check-client", *options, "--", "true").returncode == 1
    page = rendered(tmp_path / "r.md")
    assert page.h2.text == "simmock: FAILED"
    assert all(rule.startswith(("client.", "check.", "run.")) for rule, _, _ in rows(page))


@pytest.fixture(scope="module")
def green_reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("green")
    assert simmock("demo", *OPTIONS, cwd=folder).returncode == 0
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def folder(tmp_path, green_reports):
    """Holds a dataset, and the reports of a run that passed."""
    for name, content in green_reports.items():
        (tmp_path / name).write_bytes(content)
    write(tmp_path / "d.json", checked())
    return tmp_path


def reports_in(folder):
    return sorted(file.name for file in folder.glob("r.*"))


@pytest.mark.parametrize(
    "line",
    [
        "run missing.yaml {} -- true",
        "run . {} -- no-such-program",
        "run d.json {}",
        "run d.json --no-such-option {} -- true",
        "run d.json --shard 0/0 {} -- true",
        "run d.json --snapshot d.json {} -- touch r.ran",
        "run d.json --snapshot d.json/x {} -- touch r.ran",
        "run d.json --snapshot d.json/x --update {} -- touch r.ran",
        "run d.json --html . {} -- touch r.ran",
        "run d.json --html d.json/x {} -- touch r.ran",
        f"run d.json --html {'x' * 300} {{}} -- touch r.ran",
        "run d.json --html /proc/r.html {} -- touch r.ran",
        "demo --seed x {}",
        "check-server {}",
        "proxy {}",
        "proxy {} -- true",
        "check-client --rule no-such-rule {} -- true",
        "fuzz-client --replay missing {} -- true",
    ],
    ids=lambda line: line[:50],
)
def test_no_old_report_survives_bad_input(in_process, folder, line):
    result = in_process(*line.format(" ".join(OPTIONS)).split(), cwd=folder)
    assert (result.returncode, reports_in(folder)) == (2, [])
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_no_old_report_survives_a_signal(folder, stop):
    command = ["sh", "-c", "touch started; sleep 60"]
    with launched("run", "d.json", *OPTIONS, "--", *command, cwd=folder) as process:
        eventually((folder / "started").exists)
        getattr(process, stop)()
        process.wait()
    assert reports_in(folder) == []


def test_a_report_that_cannot_be_written_costs_no_other(folder):
    options = ["--json", "/dev/full", "--junit", "r.xml"]
    result = simmock("run", "d.json", *options, "--", "true", cwd=folder)
    assert (result.returncode, "Cannot write /dev/full" in result.stderr) == (2, True)
    assert ElementTree.parse(folder / "r.xml").getroot().get("failures") == "1"
    assert "FAILED" in result.stdout


@pytest.mark.parametrize(
    "line",
    [
        "run --json d.json -- true",
        "run . --json d.json -- true",
        "run d.json --json r.json --help",
        "check-client --json r.json --list",
        "check-client --known-failures r.md --markdown r.md -- true",
    ],
)
def test_nothing_else_is_ever_removed(in_process, folder, line):
    in_process(*line.split(), cwd=folder)
    assert json.loads((folder / "d.json").read_text()) == checked()
    assert reports_in(folder) == sorted(REPORTS.values())


def test_every_format_counts_model_calls_and_tokens(tmp_path):
    @Request.application
    def model(request):
        message = {"role": "assistant", "content": "Hi"}
        usage = {"prompt_tokens": 7, "completion_tokens": 2}
        answer = {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}
        return Response(json.dumps(answer), mimetype="application/json")

    program = """
import os, requests
from tests.support.api import Api
body = {"model": "m", "messages": [{"role": "user", "content": "Greet them."}]}
answer = requests.post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json=body).json()
Api(os.environ["FI_BASE_URL"]).run(text=answer["choices"][0]["message"]["content"])
"""
    options = ["--tape", "tape", "--record", "--junit", "r.xml", "--markdown", "r.md"]
    with make_server("127.0.0.1", 0, model) as server:
        Thread(target=server.handle_request, daemon=True).start()
        env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.port}/v1"}
        command = [sys.executable, "-c", program]
        result = run(tmp_path, checked(), *command, options=options, env=env, cwd=tmp_path)
    for text in (result.stdout, *((tmp_path / name).read_text() for name in ("r.xml", "r.md"))):
        assert "1 call, with 7 tokens in and 2 out" in text


@pytest.mark.parametrize("name", ["agent.py", "plain-abea3de4.snap", "0123456789abcdef0123.json"])
@pytest.mark.parametrize("command", [[], ["--", "true"]])
def test_a_file_that_is_no_report_is_spared(in_process, tmp_path, name, command):
    (precious := tmp_path / name).write_text("precious")
    dataset = write(tmp_path / "dataset.json", checked())
    assert in_process("run", dataset, "--json", precious, *command).returncode == 2
    assert precious.read_text() == "precious"
