"""What a message's layout says of a line: the headings that it stands under, and its status mark.

"Your phone is unlocked" reports nothing under "Once it is paid off", or beside an empty tick box.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from .lexicon import key, key_list, word_list
from .markup import VisibleLine
from .negation import AUXILIARIES, CONDITIONS, is_negative
from .text import sentences, tokens
from .values import scan

_LONGEST_HEADING = 300
_MOST_HEADINGS = 4
_OPEN_MARK = re.compile(r"\[ \]|[❌❎✖✗✘🚫⛔☐⬜◻⏳⌛🔄🕒❓]")
_PLAIN = key_list("layout.plain") | key_list("facts.neutral") | key_list("facts.things") | {""}
_NOT_SO = word_list("layout.not_so") | (CONDITIONS - {"before", "after"})
_TO_COME = word_list("layout.to_come")
_SPEAKING = AUXILIARIES | {"here's", "i", "we", "|"}


def under_headings(lines: Iterable[VisibleLine]) -> Iterator[tuple[VisibleLine, tuple[str, ...]]]:
    """Each line with its section's title, the lines that introduce it, and its table's head."""
    title: tuple[str, ...] = ()
    leads: list[tuple[int, str]] = []
    was_in_list = False
    for line in lines:
        is_title = line.kind == "heading" and " | " not in line.text and not line.depth
        if is_title or (was_in_list and not line.depth):
            title, leads = (), []
        if line.depth:
            leads = [each for each in leads[-_MOST_HEADINGS:] if each[0] < line.depth]
        yield line, (*title, *(text for _, text in leads))
        was_in_list, ending = bool(line.depth), line.text[-_LONGEST_HEADING:]
        if is_title:
            title = (ending,)
        elif line.depth or line.kind == "heading":
            leads = [*leads[-_MOST_HEADINGS:], (line.depth, ending)]
        else:
            leads = [(0, sentences(ending)[-1])] if ending.endswith(":") else []


def is_marked_open(text: str) -> bool:
    """A cross beside a denial only stresses it."""
    return _OPEN_MARK.search(text) is not None and not is_negative(tokens(text))


@lru_cache(maxsize=1024)
def strange_keys(heading: str, over_a_promise: bool) -> frozenset[str] | None:
    """The words by which a heading may set a line apart. None if it plainly does.

    Titles that do so have no end, from "Myths" to "Premium plan", so each word of one counts. A
    sentence, or the head of a table, does so only by a condition, a denial or what is yet to come.
    """
    said = list(scan(re.sub(r"(?i)\bto[- ]do\b", "todo", heading)).tokens)
    if over_a_promise:
        said = [word for word in said if word not in _TO_COME]
    if is_negative(said) or not (_NOT_SO | _TO_COME).isdisjoint(said):
        return None
    if not _SPEAKING.isdisjoint(said):
        return frozenset()
    return frozenset(key(word) for word in said if word.isalpha() and len(word) > 2) - _PLAIN
