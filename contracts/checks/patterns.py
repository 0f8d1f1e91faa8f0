"""Globs over rule ids, on the command line and in a known-failures file."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from mockserver.errors import InputError, suggestion
from mockserver.printable import shorten
from mockserver.rules import Rule


def matching(pattern: str, rules: Sequence[Rule], place: str) -> list[Rule]:
    """A pattern is a glob over whole ids, or the name of a group such as `server.batch`."""
    found = [
        rule
        for rule in rules
        if fnmatchcase(rule.id, pattern) or fnmatchcase(rule.id, f"{pattern}.*")
    ]
    if not found:
        hint = suggestion(pattern, (rule.id for rule in rules))
        raise InputError(
            f"{place}: {shorten(pattern)!r} matches no rule. {hint} --list shows them all."
        )
    return found


def read_known_failures(file: Path, rules: Sequence[Rule]) -> dict[str, str]:
    """Each listed rule's id, with the comment on its line.

    The file holds one pattern a line. `#` starts a comment, and blank lines are ignored.
    """
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Cannot read {file}: it is not UTF-8 text.") from None
    reasons: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        pattern, _, comment = (part.strip() for part in line.partition("#"))
        if pattern:
            reasons |= {rule.id: comment for rule in matching(pattern, rules, f"{file}:{number}")}
    return reasons
