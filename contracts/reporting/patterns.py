"""Globs over rules and cases, on the command line and in a known-failures file."""

from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.printable import shorten
from simmock.mockserver.rules import Rule


def matching(pattern: str, rules: Sequence[Rule], place: str) -> list[Rule]:
    by_id = {rule.id: rule for rule in rules}
    return [by_id[name] for name in matching_names(pattern, by_id, place, "rule", "--list")]


def matching_names(
    pattern: str, names: Collection[str], place: str, noun: str, listing_option: str
) -> list[str]:
    """A pattern is a glob over whole names, or the name of a group such as `server.batch`."""
    if found := [n for n in names if fnmatchcase(n, pattern) or fnmatchcase(n, f"{pattern}.*")]:
        return found
    hint = f"{suggestion(pattern, names)} {listing_option} shows them all."
    raise InputError(f"{place}: {shorten(pattern)!r} matches no {noun}. {hint}")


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
