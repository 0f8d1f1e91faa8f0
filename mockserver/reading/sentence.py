"""A sentence of a message, with the line that it is on."""

from functools import cached_property

from simmock.mockserver.reading.markup import VisibleLine
from simmock.mockserver.reading.negation import tokens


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
