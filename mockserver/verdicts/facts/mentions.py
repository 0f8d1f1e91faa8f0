"""What one message says of each of a scenario's facts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.reading.values import Quantity, Value
from simmock.mockserver.reading.values.units import UNITS
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.fact import Fact, is_measured, read_fact
from simmock.mockserver.verdicts.facts.findings import FactFinding, Weight, deciding, unsure
from simmock.mockserver.verdicts.facts.ledger import FactStatus
from simmock.mockserver.verdicts.facts.passage import Passage, passage_of, read_text
from simmock.mockserver.verdicts.facts.typed import check_value
from simmock.mockserver.verdicts.facts.worded import check_answer, check_words

_PIECE = re.compile(r"[a-z]+|\d+|[$€£¥₹¢%°]")
_ALSO_WORDS = word_set("a us per full work")
_WITHOUT_UNIT = word_set("free waived complimentary fee fees charge cost half fortnight interest")
_REQUIRING = known.keys("required requirement documents")


class Mention(NamedTuple):
    fact: str
    status: FactStatus
    is_firm: bool
    """Whether it is sure enough to overturn an earlier statement of the fact."""
    quote: str


def read_mentions(scenario: Scenario, reading: Reading) -> Iterator[Mention]:
    facts = {name: read_fact(name, value, scenario.goal) for name, value in scenario.facts.items()}
    true_values = [claim.value for fact in facts.values() for claim in fact.claims if claim.value]
    for name, fact in facts.items():
        if not (_may_concern(reading, fact) and reading.own):
            continue
        passage = reading.part(passage_of)
        question = read_text(reading.heard[-1] if reading.heard else "")
        if finding := _check(passage, fact, question, true_values):
            quote = passage.sentence_at(finding.at).text
            yield Mention(name, finding.status, finding.weight == Weight.FIRM, quote)


def _may_concern(reading: Reading, fact: Fact) -> bool:
    """Most messages have no value of the fact's kind, and are then spared a close reading."""
    cues = [_cues(claim.value) for claim in fact.claims]
    return not cues or not all(each and each.isdisjoint(reading.part(_pieces)) for each in cues)


@lru_cache(maxsize=4096)
def _cues(value: Value | None) -> frozenset[str]:
    """A message with such a value has one of these pieces. Empty if any message may."""
    if not (isinstance(value, Quantity) and is_measured(value) and value.high):
        return frozenset()
    units = " ".join(name for name, (kind, _, _) in UNITS.items() if kind == value.kind)
    return (
        frozenset(_PIECE.findall(f"{units} {int(value.written[0])}")) - _ALSO_WORDS | _WITHOUT_UNIT
    )


def _pieces(reading: Reading) -> set[str]:
    return set(_PIECE.findall(reading.text.lower()))


def _check(
    passage: Passage, fact: Fact, question: Passage, true_values: Sequence[Value]
) -> FactFinding | None:
    """A fact is stated when all its claims are, and contradicted when any is."""
    if fact.answer is not None:
        return check_answer(passage, fact, question)
    findings = [
        check_value(passage, claim, question, true_values)
        if claim.value
        else check_words(passage, claim, question)
        for claim in fact.claims
    ]
    found = [finding for finding in findings if finding]
    if wrong := deciding(finding for finding in found if finding.status == "contradicted"):
        return wrong
    if len(found) < len(findings):
        return None
    places = [finding.at for finding in found]
    between = passage.words[min(places) : max(places)]
    is_choice = "or" in between and "and" not in between and "or" not in fact.whole.words
    if is_choice and fact.topic.named & _REQUIRING:
        return unsure(places[0])  # "a passport or a visa", where both are required
    return min(found, key=lambda finding: finding.weight)
