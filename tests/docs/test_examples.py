"""The manual's examples run, and what it quotes is current.

Blocks marked `sh` are run here. Those marked `bash` install things, which tests/packaging covers.
Pages that are not listed are tested beside their subjects.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from simmock.mockserver.reports.snapshots import SNAPSHOT_RULES
from simmock.mockserver.rules import MOCK_RULES, RUN_RULES
from simmock.mockserver.spec import bundled_spec
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)
    assert found
    return found


@pytest.fixture
def shell(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def shell(script, **variables):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | variables | {"PATH": path, "PYTEST_ADDOPTS": "-p no:schemathesis"}
        return subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=env, text=True)

    return shell


def test_the_readmes_dataset_passes_with_its_function_and_with_the_sdk(shell, tmp_path):
    [dataset], [agent] = blocks("README.md", "yaml"), blocks("README.md", "python")
    (tmp_path / "refunds.yaml").write_text(dataset)
    (tmp_path / "shop.py").write_text(agent)
    for command in blocks("README.md", "sh")[:2]:
        assert "1 passed" in shell(command)


def test_the_readmes_tape_replays_with_no_key(shell):
    assert "PASSED" in shell("unset OPENAI_API_KEY\n" + blocks("README.md", "sh")[2])


def test_tutorial(shell, tmp_path):
    page = "docs/tutorial.md"
    [script], [reason] = blocks(page, "python"), blocks(page, "text")
    (first_run, judged_run), (dataset, criteria, workflow) = (
        blocks(page, "sh"),
        blocks(page, "yaml"),
    )
    (tmp_path / "simulate.py").write_text(script)
    (tmp_path / "refunds.yaml").write_text(dataset)
    assert "PASSED" in shell(first_run)
    (tmp_path / "refunds.yaml").write_text(dataset + criteria)
    assert reason.strip() in " ".join(shell(f"! {judged_run}").split())
    (tmp_path / "simulate.py").write_text(script.replace("12.99", "129.90"))
    assert "1 passed" in shell(yaml.safe_load(workflow)["jobs"]["simulate"]["steps"][-1]["run"])


def test_running(shell):
    assert shell("".join(blocks("docs/running.md", "sh"))).count("PASSED") == 3


def test_control_api(shell, api):
    assert "mock.faults-fire" in shell(*blocks("docs/control-api.md", "sh"), URL=api.url)


def test_ci_from_the_baseline_to_a_rerun(shell, tmp_path):
    assert "10 passed" in shell(*blocks("docs/ci.md", "sh"))
    jobs = yaml.safe_load(blocks("docs/ci.md", "yaml")[0])["jobs"].values()
    commands = [step.get("run", "") for job in jobs for step in job["steps"]]
    shard, verdict = (each for each in commands if each.startswith("simmock"))
    first, second = (shard.replace("${{ matrix.shard }}", number) for number in "12")
    assert "10 passed" in shell(f"{first}\n{second}\n{verdict}")
    summary = tmp_path / "step.md"
    agent = tmp_path / "examples" / "support_agent.py"
    agent.write_text((mended := agent.read_text()).replace("original payment method", "wallet"))
    with pytest.raises(subprocess.CalledProcessError):
        shell(f"! {second}\nGITHUB_STEP_SUMMARY={summary} {verdict}")
    assert "| worse | Customer Refund Scenarios / wrong-size |" in summary.read_text()
    agent.write_text(mended)
    assert "5 passed" in shell(blocks("docs/ci.md", "bash")[0])


def test_vitest(shell, tmp_path):
    assert "2 conversations: 2 passed" in shell(blocks("docs/ci.md", "bash")[1])
    agent = tmp_path / "examples" / "vitest" / "agent.js"
    agent.write_text(agent.read_text().replace("five to seven", "ten"))
    output = shell("cd examples/vitest; ! npm test", NO_COLOR="1")
    assert "1 failed | 1 passed" in output


def test_pytest(shell, tmp_path):
    for number, source in enumerate(blocks("docs/pytest.md", "python")):
        (tmp_path / f"test_{number}.py").write_text(source)
    assert "5 passed" in shell("pytest test_*.py", PYTHONPATH="examples")


def test_the_list_of_operations_is_whole():
    faultable = [op.id for op in bundled_spec().operations.values() if op.platform != "telemetry"]
    assert [name for name in faultable if f"`{name}`" not in read("docs/pytest.md")] == []


def test_the_list_of_rules_is_current():
    failing, warning = re.findall(r"^- These (?:.+\n)(?:  .+\n)*", read("docs/running.md"), re.M)
    rules = (*RUN_RULES, *SNAPSHOT_RULES, *MOCK_RULES)
    for text, level in ((failing, "must"), (warning, "warning")):
        assert set(re.findall("`(.*?)`", text)) == {r.id for r in rules if r.level == level}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(file), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
