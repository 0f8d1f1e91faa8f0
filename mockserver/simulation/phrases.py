"""Finding a dataset's phrases in what the agent said."""

import re

import re2

from mockserver.datasets.model import Phrase


def mentions(text: str, phrase: Phrase) -> bool:
    """Whether the phrase occurs at all, even in a denial."""
    if isinstance(phrase, str):
        return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE) is not None
    return re2.search(phrase.regex, text) is not None
