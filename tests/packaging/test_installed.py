"""simmock as a new user gets it: installed outside the checkout, beside packages of their own."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support import ROOT
from tests.support.sdks import QUIET, make_environment

SDKS = {"futureagi": ["agent-simulate==0.1.3", "pytest-asyncio"], "netra": ["netra-sdk==1.2.2"]}


def use(folder, *command):
    scripts = next((folder / "venv").glob("*/simmock*")).parent
    env = os.environ | QUIET | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    program = shutil.which(command[0], path=str(scripts))
    result = subprocess.run(
        [program, *command[1:]], cwd=folder, env=env, capture_output=True, check=False
    )
    assert result.returncode == 0, (result.stdout + result.stderr).decode()
    return result.stdout.decode()


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    """A folder for each SDK. One installs from the tree, by way of a wheel, and one from git."""
    repository = tmp_path_factory.mktemp("repository")
    shutil.copytree(
        ROOT,
        repository,
        symlinks=True,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns(".*", "tests", "node_modules", "build", "*.egg-info"),
    )
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test", "--no-gpg-sign"]):
        subprocess.run([*git, *step], check=True)
    for link in ("contracts", "mockserver"):  # as git checks a link out on Windows
        (repository / "simmock" / link).unlink()
        (repository / "simmock" / link).write_text(f"../{link}")
    sources = {"futureagi": str(repository), "netra": f"git+{repository.as_uri()}"}
    homes = {name: tmp_path_factory.mktemp(name) for name in SDKS}
    for name, home in homes.items():
        make_environment(home / "venv", sources[name], *SDKS[name])
        shutil.copytree(
            ROOT / "examples", home / "examples", ignore=shutil.ignore_patterns("node*")
        )
        for users_own in ("contracts", "mockserver"):
            (home / "examples" / users_own).mkdir()
            (home / "examples" / users_own / "__init__.py").write_text("raise ImportError")
    return homes


def test_the_demo_the_spec_the_pages_and_the_examples_work_with_each_sdk(homes):
    transcripts = []
    for name, home in homes.items():
        assert "PASSED" in use(home, "simmock", "demo", "--html", "demo.html")
        spec = use(
            home, "python", "-c", "from simmock.mockserver.spec import SPEC_PATH as p; print(p)"
        )
        assert Path(spec.strip()).is_relative_to(home)
        assert "2 passed" in use(home, "pytest", f"examples/test_with_{name}.py")
        agent = ["python", f"examples/{name}_agent.py"]
        use(home, "simmock", "run", "examples/refunds.yaml", "--json", "r.json", "--", *agent)
        report = json.loads((home / "r.json").read_bytes())
        assert report["passed"] is True
        transcripts.append([[m["text"] for m in c["transcript"]] for c in report["conversations"]])
    assert transcripts[0] == transcripts[1]


def test_it_installs_one_name_and_no_schemathesis(homes):
    code = (
        "from importlib import metadata, util; from simmock import escape;"
        "print({f.parts[0] for f in metadata.files('simmock') if f.suffix == '.py'},"
        "util.find_spec('schemathesis'))"
    )
    assert use(homes["futureagi"], "python", "-c", code).strip() == "{'simmock'} None"


@pytest.mark.parametrize(
    ("platform", "python"),
    [
        ("x86_64-pc-windows-msvc", "3.11"),
        ("x86_64-apple-darwin", "3.11"),
        ("aarch64-apple-darwin", "3.11"),
        ("x86_64-pc-windows-msvc", "3.15"),
        ("x86_64-manylinux_2_28", "3.15"),
    ],
)
def test_it_installs_from_wheels_alone_on_windows_both_macs_and_a_new_python(platform, python):
    resolve = [find_uv_bin(), "pip", "compile", "pyproject.toml", "--extra", "check", "--quiet"]
    resolve += ["--only-binary", ":all:", "--python-platform", platform, "--python-version", python]
    result = subprocess.run(resolve, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert ("colorama==" in result.stdout) == ("windows" in platform)  # pytest's, there alone
