"""The command lines that Windows gives and is given. These tests need no Windows."""

import json
import os
import sys

import pytest

from simmock.contracts.windows import command_line
from tests.support import checked
from tests.support.cli import CLIENT, run, simmock, write

WITH_CLICK_AS_ON_WINDOWS = """
import os, types, click.core, simmock.cli
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
simmock.cli.main()
"""


@pytest.fixture
def line(tmp_path, monkeypatch):
    for name in ("a/npm", "a/npm.cmd", "b/npm.exe", "b/node.exe", "local/vitest.cmd"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    env = {"PATH": os.pathsep.join(str(tmp_path / each) for each in "ab")}

    def line(*command):
        return command_line(command, env).replace(str(tmp_path), "").replace(os.sep, "/")

    return line


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        (["npm", "test"], '/c "/a/npm.cmd test"'),
        (["npm.exe", "test"], "/b/npm.exe test"),
        (["local/vitest", "run"], '/c "/local/vitest.cmd run"'),
        (["node", "a&b", "c d"], '/b/node.exe a&b "c d"'),
        (["npm", "a&b", 'say "hi"', "", "5%"], 'npm.cmd "a&b" "say ""hi""" "" "5%""'),
    ],
)
def test_a_program_is_found_as_a_shell_finds_it_and_its_arguments_stay_text(line, command, ending):
    assert line(*command).endswith(ending)


def test_a_program_that_is_not_found_is_left_for_windows_to_refuse(line):
    assert line("vitest", "run") == "vitest run"


@pytest.mark.parametrize("arguments", [["%PATH%"], ["5%", "6%"], ["a\nb"]])
def test_what_cmd_would_rewrite_is_refused(line, arguments):
    with pytest.raises(OSError, match="cannot be given"):
        line("npm", *arguments)


@pytest.fixture
def as_on_windows(monkeypatch):
    command = [sys.executable, "-c", WITH_CLICK_AS_ON_WINDOWS]
    monkeypatch.setattr("tests.support.cli.SIMMOCK", command)


def test_a_pattern_for_scenarios_is_not_taken_for_one_of_files(as_on_windows, tmp_path):
    (tmp_path / "s1").mkdir()
    options = ["--scenario", "s*"]
    result = run(tmp_path, checked(size=2), *CLIENT, "Hi", options=options, cwd=tmp_path)
    assert result.scenarios == ["s1", "s2"]


def test_the_users_command_gets_its_words_as_they_were_typed(as_on_windows, tmp_path):
    words = ["*.json", "~", "$PATH"]
    command = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *words]
    result = run(tmp_path, checked(), *command, cwd=tmp_path)
    assert json.loads(result.stdout.splitlines()[0]) == words


@pytest.mark.parametrize(
    ("typed", "found"),
    [("*.json", ["[b]", "a", "b"]), ("[b].json", ["[b]"]), ("~/a.json", ["a"]), ("~/b*", ["b"])],
)
def test_paths_that_no_shell_has_expanded_are_found(tmp_path, typed, found):
    for name in ("b", "[b]", "a"):
        write(tmp_path / f"{name}.json", checked(name))
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    result = simmock("lint", typed, cwd=tmp_path, env=home)
    assert [line.split("'")[1] for line in result.stdout.splitlines()] == found


def test_a_pattern_that_matches_no_file_is_named(tmp_path):
    result = simmock("lint", "*.json", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (2, "*.json: no such file or folder\n")
