"""The command line that Windows is given. Making it needs no Windows."""

import os

import pytest

from simmock.contracts.windows import command_line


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
