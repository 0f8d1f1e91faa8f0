"""A sentence of a message, with the line that it is on."""

from functools import cached_property

from simmock.mockserver.english.markup import VisibleLine
from simmock.mockserver.english.negation import Stance, is_asked, stance, tokens

_CONTEXT = 160
"""How many characters to either side of a stretch can bear on it."""


class Sentence:
    def __init__(self, text: str, line: VisibleLine) -> None:
        self.text = text
        self.line = line

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    @cached_property
    def tokens(self) -> list[str]:
        """The words in lower case, and the punctuation that parts clauses."""
        return tokens(self.text)

    @property
    def is_question(self) -> bool:
        return "?" in self.text[-2:]

    def tokens_around(self, start: int, end: int) -> tuple[list[str], list[str], list[str]]:
        """The tokens before, of and after `text[start:end]`, as far as they can matter."""
        return (
            tokens(self.text[max(0, start - _CONTEXT) : start]),
            tokens(self.text[start:end][-_CONTEXT:]),
            tokens(self.text[end : end + _CONTEXT]),
        )

    def stance(self, start: int, end: int) -> Stance:
        """The speaker's stance on `text[start:end]`, whatever that stretch itself says."""
        before, stretch, after = self.tokens_around(start, end)
        opening = [*before, *stretch[:1]]
        return stance([*opening, *after], len(before), len(opening))

    def asks(self, end: int) -> bool:
        """Whether the stretch that ends at the character `end` is inside a question."""
        return self.is_question and is_asked([*tokens(self.text[end : end + _CONTEXT]), "?"], 0)
