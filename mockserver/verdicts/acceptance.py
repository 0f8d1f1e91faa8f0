"""A scenario's `accepted`: sentences that a person has read, and found right."""

import re

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.text import normalised

_EMPHASIS = re.compile(r"[*_`]")


def is_accepted(scenario: Scenario, reading: Reading, said: str, *values: str | None) -> bool:
    """Whether an entry for one of these values has the sentence, and is still said in full."""
    passages = (_plain(each.sentence) for each in scenario.accepted if each.value in values)
    return any(
        _plain(said) in passage and any(passage in text for text in reading.part(_spellings))
        for passage in passages
    )


def _spellings(reading: Reading) -> set[str]:
    """A person may paste a passage as it was seen, or as it was sent."""
    return {_plain(reading.text), _plain(reading.raw)}


def _plain(text: str) -> str:
    return f" {' '.join(_EMPHASIS.sub('', normalised(text)).casefold().split())} "
