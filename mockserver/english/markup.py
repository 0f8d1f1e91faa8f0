"""What a reader sees of a message: its lines, without Markdown, HTML or the model's reasoning."""

import re

from simmock.mockserver.english.line import VisibleLine, typed_line
from simmock.mockserver.english.text import normalised

__all__ = ["VisibleLine", "visible_lines", "without_reasoning"]

# A block that is never closed runs to the end. Some servers leave out the opening tag.
_REASONING = re.compile(
    r"<(think|thinking)\b[^<>]*+>.*?(?:</\1\s*+>|\Z)", re.IGNORECASE | re.DOTALL
)
_REASONING_END = re.compile(r"</think(?:ing)?\s*+>", re.IGNORECASE)
_MARKUP = re.compile(r"[*`<&|~\\\[]|_(?<!\w_)|\n[^A-Za-z\n]|\A[^A-Za-z]")


def visible_lines(message: str) -> list[VisibleLine]:
    """The lines that are not blank. A link reads "label (address)", and struck-out text is gone."""
    message = normalised(without_reasoning(message))
    if not _MARKUP.search(message):
        texts = (" ".join(line.split()) for line in message.splitlines())
        return [typed_line(text, 0) for text in texts if text]
    from simmock.mockserver.english.rendering import rendered_lines  # slow to load

    return rendered_lines(message)


def without_reasoning(message: str) -> str:
    return _REASONING_END.split(_REASONING.sub("\n", message))[-1] if "<" in message else message
