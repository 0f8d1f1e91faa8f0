"""Users' text, made safe to show."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq

# Control characters drive terminals, bidi overrides reorder them, and XML forbids the rest.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_QUOTED = re.compile(r'"(-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false)"(?!:)|"(?:\\.|[^"\\])*"', re.ASCII)


def printable(text: str) -> str:
    """Spell out every character that a terminal or an XML parser would act on, bar tab and LF."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def with_lf(text: str) -> str:
    """With one kind of line end, whatever a browser or an editor wrote."""
    return re.sub(r"\r\n?", "\n", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def shorten(text: str, length: int = 80) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def shared_start(one: Iterable[object], other: Iterable[object]) -> int:
    """How many characters or items are the same before the first difference."""
    return sum(takewhile(bool, map(eq, one, other)))


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def with_numbers(written: str) -> str:
    """A dataset holds 129.90 and true as text, and takes either type from the agent."""
    return _QUOTED.sub(lambda match: match[1] or match[0], written)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
