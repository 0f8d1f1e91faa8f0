"""The clients under examples/clients/, and the page about all this."""

import re
import shlex
import sys

import pytest

from simmock.client_checks import check_client, fuzz_client
from simmock.contracts.client.cases import cases
from simmock.contracts.client.rules import RULES
from tests.client_checks.specimen import command
from tests.support import ROOT
from tests.support.cli import simmock
from tests.support.sdks import QUIET, sdk_python

CLIENTS = ROOT / "examples" / "clients"
PAGE = (ROOT / "docs" / "client-checks.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("platform", ["futureagi", "netra"])
def test_the_node_client_passes_every_rule(platform):
    """Node is slow to start, so it gets a case or two of each kind."""
    kinds = "scenarios.11 turns name.punctuation text.e* answers.[ua]*-fields retry-after.turn"
    kinds += " redirect.307.turn fault.*.dropped fault.turn.500 fault.turn.empty-object"
    client = ["node", str(CLIENTS / "client.mjs")]
    report = check_client(client, platform, cases=kinds.split(), strict=True)
    assert {each.status for each in report.rules} == {"passed"}, report.findings


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [
        (
            "agent-simulate==0.1.3",
            {
                "name.hash": "quote-names",
                "fault.batch.500": "exit-nonzero",
                "turns.endless": "finish-or-report",
            },
        ),
        ("agent-simulate==0.1.2", {"fault.turn.500": "valid-request"}),
        ("netra-sdk==1.2.2", {"fault.turn.no-next-line": "finish-or-report"}),
    ],
)
def test_the_real_sdks_faults_are_found(monkeypatch, requirement, expected):
    for name, value in QUIET.items():
        monkeypatch.setenv(name, value)
    platform = "netra" if "netra" in requirement else "futureagi"
    python = sys.executable if requirement.endswith("0.1.3") else sdk_python(requirement)
    adapter = [python, str(CLIENTS / f"{platform}_sdk.py")]
    # Future AGI's SDK is slow to start, and a name is blamed only if the plain run goes better.
    report = check_client(
        adapter, platform, cases=[*expected, *(["plain"] if platform == "netra" else [])]
    )
    found = {(f.message.split(":")[0], f.rule) for f in report.findings}
    assert found >= {(f"Case {name}", f"client.{rule}") for name, rule in expected.items()}
    assert "Case plain" not in dict(found)


def test_the_page_names_every_rule_and_every_group_of_cases():
    for rule in RULES:
        assert f"`{rule.id.removeprefix('client.')}`" in PAGE
    for group in {name.split(".")[0] for name in cases("futureagi") | cases("netra")}:
        assert re.search(rf"`{group}[.`]", PAGE)


def test_the_pages_first_command_passes():
    words = shlex.split(blocks("sh")[0].splitlines()[0])[1:]
    words = [sys.executable if word == "python" else word for word in words]
    assert simmock(words[0], "--case", "plain", *words[1:]).returncode == 0


def test_the_pages_finding_is_what_a_broken_client_gets():
    with pytest.raises(AssertionError) as raised:
        check_client(command("swallows=batch"), cases="fault.batch.500").assert_passed()
    shown = blocks("text")[0].partition("#   |")[0]
    assert " ".join(shown.split()) in " ".join(str(raised.value).split())


def test_the_pages_python_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("python")[0], names)
    names["check_client"] = lambda *args, **options: check_client(*args, cases="plain", **options)
    names["fuzz_client"] = lambda *args, **given: fuzz_client(*args, **given | {"max_examples": 2})
    names["test_contract"]()
    names["test_fuzzing"]()
