"""An agent's message, read once. Each part is worked out when somebody first asks for it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from ..turns import Turn
from .echoes import without_echoes
from .layout import under_headings
from .markup import VisibleLine, visible_lines
from .negation import is_asked
from .text import normalised, sentences, tokens

_Part = TypeVar("_Part")
_CONTEXT = 160
"""How many characters to either side of a stretch can bear on it."""
_OPEN_QUOTE = re.compile(r'[ (]"[^"]*\Z')


class Sentence:
    def __init__(self, text: str, line: VisibleLine, headings: Sequence[str] = ()) -> None:
        self.text = text
        self.line = line
        self.headings = headings
        """Those that it stands under, outermost first."""

    @cached_property
    def tokens(self) -> list[str]:
        """The words in lower case, and the punctuation that parts clauses."""
        return tokens(self.text)

    @property
    def is_question(self) -> bool:
        return "?" in self.text[-2:]

    def text_around(self, start: int, end: int) -> tuple[str, str, str]:
        """The text before, of and after `text[start:end]`, as far as it can matter."""
        return (
            self.text[max(0, start - _CONTEXT) : start],
            self.text[start:end][-_CONTEXT:],
            self.text[end : end + _CONTEXT],
        )

    def tokens_around(self, start: int, end: int) -> tuple[list[str], list[str], list[str]]:
        before, stretch, after = map(tokens, self.text_around(start, end))
        return before, stretch, after

    def quotes(self, start: int) -> bool:
        """Whether that character is in a quotation. A reply in quotes, or in JSON, is none."""
        opening = _OPEN_QUOTE.search(self.text, max(start - 200, 0), start)
        return opening is not None and self.text[0].isalnum()

    def asks(self, end: int) -> bool:
        """Whether the stretch that ends at the character `end` is inside a question."""
        return self.is_question and is_asked(tokens(self.text[end : end + _CONTEXT]))


class Reading:
    """The simulated user and the judge share one, so neither may change any part of it."""

    def __init__(self, raw: str, heard: Sequence[str] = ()) -> None:
        self.raw = raw
        """The message as it was sent."""
        self.heard = heard
        """The user's lines so far. The message answers the last of them."""
        self._parts: dict[object, Any] = {}

    def part(self, read: "Callable[[Reading], _Part]") -> _Part:
        """What a module-level function reads in the message. It is called only once."""
        if read not in self._parts:
            self._parts[read] = read(self)
        part: _Part = self._parts[read]
        return part

    @cached_property
    def questions_heard(self) -> list[str]:
        """Those of the user's line that it answers."""
        line = normalised("".join(self.heard[-1:]))
        return [each for each in sentences(line) if "?" in each[-2:]]

    @cached_property
    def lines(self) -> Sequence[VisibleLine]:
        return visible_lines(self.raw)

    @cached_property
    def text(self) -> str:
        """The visible text, with a line break between lines."""
        return "\n".join([line.text for line in self.lines])

    @cached_property
    def sentences(self) -> Sequence[Sentence]:
        """In order. A table's row is one sentence."""
        return [
            Sentence(text, line, headings)
            for line, headings in under_headings(self.lines)
            for text in ([line.text] if line.kind == "row" else sentences(line.text))
        ]

    @cached_property
    def own(self) -> Sequence[Sentence]:
        """The sentences, less whatever only repeats the user."""
        kept = without_echoes([each.text for each in self.sentences], self.heard)
        pairs = zip(self.sentences, kept, strict=True)
        return [
            each if text == each.text else Sentence(text, each.line, each.headings)
            for each, text in pairs
            if text
        ]


class Readings:
    """The reading of each turn in a growing list of turns, by its index in that list."""

    __slots__ = ("_made", "_turns")

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        self._made: list[Reading] = []

    def forget(self) -> None:
        """Free the memory, once the conversation has been judged."""
        self._made = []

    def __iter__(self) -> Iterator[Reading]:
        return (self[index] for index in range(len(self._turns)))

    def __getitem__(self, index: int) -> Reading:
        for at in range(len(self._made), len(self._turns)):
            heard = [turn.user for turn in self._turns[: at + 1]]
            self._made.append(Reading(self._turns[at].agent.text, heard))
        return self._made[index]
