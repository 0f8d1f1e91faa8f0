"""docs/server-checks.md is current, and its examples work."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from simmock.contracts.server.check import check_server, server_rules
from simmock.mockserver.datasets import load_datasets
from tests.server_checks.proxy import KEYS, dataset, invoke, serving, target
from tests.support import ROOT

PAGE = ROOT / "docs" / "server-checks.md"


def block(language, holding):
    blocks = re.findall(f"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    [found] = [each for each in blocks if holding in each]
    return found


def test_the_rules_that_the_page_names_exist():
    ids = [rule.id for platform in ("futureagi", "netra") for rule in server_rules(platform)]
    for named in re.findall(r"`(server\.[a-z.-]+)`", PAGE.read_text(encoding="utf-8")):
        assert any(f"{each}.".startswith(f"{named}.") for each in ids), named


def test_the_known_failures_are_those_of_the_real_servers_defects(tmp_path):
    (tmp_path / "known.txt").write_text(block("text", "# send-fails-call"))
    quirks = frozenset(
        ["hidden-scenarios", "early-completion", "send-fails-call", "stuck-execution"]
    )
    with serving(data=dataset(25), quirks=quirks) as server:
        options = ("--dataset", "plain", "--strict", "--known-failures", tmp_path / "known.txt")
        result = invoke("check-server", server.url, *options, "--lag", 0, "--allow-changes")
    assert result.exit_code == 0, result.output


def test_a_list_of_known_failures_from_the_first_release_still_excuses_the_same_defects():
    quirks = frozenset(["hidden-scenarios", "early-completion", "send-fails-call"])
    known = Path(__file__).with_name("known-failures-v1.txt")
    with serving(data=dataset(25), quirks=quirks) as server:
        groups = ["server.batch", "server.chat", "server.sequences", "server.answers"]
        report = check_server(target(server, examples=5), only=groups, known_failures=known)
    report.assert_passed()
    assert sum(each.status == "known_failure" for each in report.rules) == 9


def test_without_the_extra_the_command_and_the_suite_say_what_to_install(pytester, monkeypatch):
    monkeypatch.setitem(sys.modules, "schemathesis", None)
    command = invoke("check-server", "http://127.0.0.1:1", "--dataset", "x")
    assert (command.exit_code, command.stdout, command.stderr.count("\n")) == (2, "", 1)
    assert "pip install 'simmock[check]'" in command.stderr
    assert invoke("check-server", "--list").exit_code == 0
    pytester.makepyfile(test_contract=block("python", "server_suite("))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    suite = pytester.runpytest_inprocess()
    suite.assert_outcomes(failed=1)
    suite.stdout.fnmatch_lines(
        ["*test_rules _*", command.stderr.strip().replace("[", "[[]")], consecutive=True
    )


def test_the_failure_that_is_shown_is_a_real_one():
    with serving(data=dataset(25), quirks=frozenset(["hidden-scenarios"])) as server:
        options = ("--dataset", "plain", "--rule", "server.batch.has-more")
        result = invoke("check-server", server.url, *options)
    shown = block("text", "FAIL ").partition("pick()")[0]
    assert "".join(shown.split()) in "".join(result.stdout.split())


def test_the_pytest_suite_passes_fails_skips_and_excuses(pytester, monkeypatch):
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)
    small = dataset(10).model_copy(update={"name": "Customer Refund Scenarios"})
    with serving(data=small, quirks=frozenset(["hidden-scenarios"])) as server:
        example = block("python", "server_suite(").replace("http://127.0.0.1:8765", server.url)
        pytester.makepyfile(
            test_contract=example,
            test_fixture=f"""
            import pytest
            from simmock.server_suite import server_suite

            @pytest.fixture(scope="module")
            def server_url():
                return {server.url!r}

            TestNetra = server_suite(None, {small.name!r}, platform="netra", only=["*.attachments"])
            TestNoDataset = server_suite(None, "absent", only=["server.batch.size"])
            """,
        )
        (pytester.path / "known-failures.txt").write_text("server.batch.size")
        monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        monkeypatch.setattr("simmock.contracts.server.driver._LEAST_SETTLING", 0)
        result = pytester.runpytest_inprocess("-k", "batch or attachments")
    result.assert_outcomes(passed=5, failed=1, xfailed=1, skipped=1, errors=1)
    result.stdout.fnmatch_lines(
        ["*no run test named 'absent'*", "*`has_more` was false*", "curl *"]
    )


def test_stock_schemathesis_passes_against_the_mock(serve, tmp_path):
    assert block("sh", "schemathesis run").endswith(
        "schemathesis run openapi.yaml --url http://127.0.0.1:8765\n"
    )
    for name in ("openapi.yaml", "schemathesis.toml"):
        shutil.copy(ROOT / name, tmp_path)
    [refunds] = load_datasets([ROOT / "examples" / "refunds.yaml"])
    schemathesis = shutil.which("schemathesis", path=sysconfig.get_path("scripts"))
    url, env = serve(refunds).url, os.environ | {"no_proxy": "*"}
    command = [schemathesis, "run", "openapi.yaml", "--url", url, "-n5", "--seed=1"]
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True)
    assert result.returncode == 0, result.stdout.decode()


@pytest.mark.parametrize(
    ("statement", "absent"),
    [
        (
            "from simmock import MockServer",
            ("schemathesis", "hypothesis", "simmock.contracts.server"),
        ),
        ("import simmock.contracts.proxy.referee", ("hypothesis", "simmock.contracts.server")),
        (
            "import simmock.contracts.server.check",
            ("schemathesis", "simmock.mockserver.state", "simmock.mockserver.platforms"),
        ),
        (
            "from simmock.contracts.invariants import futureagi, netra",
            ("simmock.mockserver.state", "simmock.mockserver.platforms"),
        ),
    ],
)
def test_imports_stay_apart(statement, absent):
    code = f"import sys; {statement}; print([m for m in {absent} if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[]"
