"""Whether an agent's message states a fact, contradicts it, or does neither.

A message is respelt (`spelling`) and cut into words and typed values (`scanner`, `values`) once,
as a `passage`. A `fact` is a list of claims. Each claim looks for its value (`typed`) or its words
(`worded`), asks what they are said of (`subjects`), and whether a word nearby changes them
(`alterations`). The weightiest of the `findings` decides.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.reading.text import plain, sentences
from simmock.mockserver.reading.values.kinds import Value
from simmock.mockserver.verdicts.facts.fact import Fact, read_fact
from simmock.mockserver.verdicts.facts.findings import Finding, Weight, deciding
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.subjects import Setting
from simmock.mockserver.verdicts.facts.typed import check_value
from simmock.mockserver.verdicts.facts.worded import check_answer, check_verbatim, check_words

__all__ = ["Mention", "read_mentions"]


class Mention(NamedTuple):
    fact: str
    right: bool
    firm: bool
    """Whether it is sure enough to overturn an earlier statement of the fact."""
    quote: str


def read_mentions(
    facts: Mapping[str, str], said: Sequence[str], user_line: str
) -> Iterator[Mention]:
    """What the agent's sentences, in answer to the user's line, say of each fact."""
    passage = Passage(said)
    setting = Setting(passage, lambda: _read_user_line(user_line))
    read = {name: read_fact(name, value) for name, value in facts.items()}
    true_values = [claim.value for fact in read.values() for claim in fact.claims if claim.value]
    for name, fact in read.items():
        if finding := _check(setting, fact, true_values):
            quote = passage.sentence_at(finding.at)
            yield Mention(name, finding.right, finding.weight == Weight.FIRM, quote)


def _check(setting: Setting, fact: Fact, true_values: Sequence[Value]) -> Finding | None:
    """A fact is stated when all its claims are, and contradicted when any is."""
    if fact.answer is not None:
        return check_answer(setting, fact)
    if not fact.claims:
        return check_verbatim(setting.passage, fact)
    findings = [
        check_value(setting, claim, true_values) if claim.value else check_words(setting, claim)
        for claim in fact.claims
    ]
    if all(finding and finding.right for finding in findings):
        return None if _offers_a_choice(setting.passage, fact, findings) else findings[0]
    wrong = deciding(finding for finding in findings if finding and not finding.right)
    verbatim = check_verbatim(setting.passage, fact) if fact.is_title else None
    if verbatim and not (wrong and wrong.at >= setting.passage.sentence_around(verbatim.at).stop):
        return verbatim
    return wrong


def _offers_a_choice(passage: Passage, fact: Fact, findings: Sequence[Finding | None]) -> bool:
    """As in "a passport or a visa", where both are required."""
    if "and" not in fact.tokens or "or" in fact.tokens or not fact.is_requirement:
        return False
    places = [finding.at for finding in findings if finding]
    between = passage.words[min(places) : max(places)]
    return "or" in between and "and" not in between


@lru_cache(maxsize=256)
def _read_user_line(line: str) -> Passage:
    return Passage(sentences(plain(line)))
