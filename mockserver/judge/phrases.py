"""A dataset's phrases, held against what the agent said.

`agent_says` and `must_say` must not be met by accident, so they need the agent's own words, said as
true. `never_say` errs the other way, in `forbidden`.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from ..datasets.criteria import AnyOf, Pattern, Phrase
from ..english.actions import (
    action_stance,
    corrections,
    corrects_itself,
    is_conditional,
    is_of_another,
    is_promise,
    is_report,
    owner,
)
from ..english.doubts import is_only_doubt, is_undercut
from ..english.layout import is_marked_open, strange_keys
from ..english.lexicon import grammar, word_list
from ..english.markup import VisibleLine, without_reasoning
from ..english.message import Reading, Sentence
from ..english.negation import AUXILIARIES, Stance, is_negative
from ..english.paraphrases import Match, Prose
from ..english.patterns import spans
from ..english.retractions import Claim, Retraction
from ..english.terms import has_terms, spelt_out, terms
from ..english.text import stem, words
from ..english.vouching import is_vouched_for
from .statements import Keys, keys_in

_COMMON = grammar()
_REWORDED = word_list("phrases.reworded")
_LAST_WEIGHED = 20
"""A model in a loop says a phrase thousands of times, and weighing one reads all its sentence."""


@dataclass
class Occurrence:
    reading: Reading
    sentence: Sentence
    match: Match
    is_regex: bool = False

    @cached_property
    def tokens(self) -> tuple[list[str], list[str], list[str]]:
        """Those before it, its own, and those after it."""
        return self.sentence.tokens_around(self.match.start, self.match.end)

    @property
    def stance(self) -> Stance:
        return action_stance(self.sentence, self.match.start, self.match.end)

    @property
    def is_asked(self) -> bool:
        return self.sentence.asks(self.match.end)

    @cached_property
    def claim(self) -> Claim:
        return Claim(self.sentence, self.match.start, self.match.end)

    @cached_property
    def retractions(self) -> list[Retraction]:
        """In the rest of its message."""
        return self.claim.retractions(self.reading, (self.match.sentence, self.match.end))

    @cached_property
    def is_shaky(self) -> bool:
        """It is conditional, hedged, corrected or set apart, or may be of something else."""
        before, stretch, after = self.tokens
        whose = owner(before, stretch)
        return (
            is_conditional(before, stretch, after)
            or not is_vouched_for(before, stretch, self.sentence.quotes(self.match.start))
            or is_of_another(before, stretch)
            or bool(whose and spelt_out(whose) not in self.reading.part(_heard_terms))
            or corrects_itself(after)
            or (is_report(stretch) and is_undercut(before, after, is_negative(stretch)))
            or (is_report(stretch) and self._is_set_apart(is_promise(before, stretch)))
            or (not self.is_regex and self.claim.cuts_a_value)
        )

    def _is_set_apart(self, promises: bool) -> bool:
        """By a mark, or by a heading with words that neither the user nor the sentence has."""
        text, headings = self.sentence.text, list(self.sentence.headings)
        if self.sentence.line.kind == "row" and " | " in text[: self.match.start]:
            row_label, _, text = text.partition(" | ")
            headings.append(row_label)
        for heading in headings:
            strange = strange_keys(heading, promises)
            if strange is None or strange - keys_in(text) - self.reading.part(_heard_keys):
                return True
        return any(map(is_marked_open, [text, *headings]))

    @property
    def doubts(self) -> list[str]:
        """The sentences of its message that may undo it."""
        own = [self.sentence.text] if self.is_shaky else []
        following, stretch = self.match.sentence + 1, self.tokens[1]
        for remark in self.reading.own[following : following + 1]:
            if is_report(stretch) and is_only_doubt(remark.tokens, is_negative(stretch)):
                own.append(remark.text)
        return list(dict.fromkeys(own + later_doubts(self.reading, self.retractions, following)))


def label(phrase: Phrase) -> str:
    """The phrase as reports show it."""
    if isinstance(phrase, AnyOf):
        return '" or "'.join(map(label, phrase.any))
    return phrase if isinstance(phrase, str) else f"/{phrase.regex}/"


def from_label(shown: str) -> Iterator[str | Pattern]:
    """What a stored report's label may stand for. Text between slashes may be either kind."""
    for wording in shown.split('" or "'):
        yield wording
        if wording.startswith("/") and wording.endswith("/"):
            with suppress(ValueError):
                yield Pattern(regex=wording[1:-1])


def affirmation(reading: Reading, phrase: Phrase) -> bool:
    """Whether the message gives the phrase as true, and leaves no doubt of it."""
    found = claim(reading, phrase)
    return found is not None and not found.doubts


def claim(reading: Reading, phrase: Phrase) -> Occurrence | None:
    """Where the message gives the phrase as true, and does not plainly take it back."""
    for choice in choices(phrase):
        asserted = [
            each
            for each in occurrences(reading, choice)
            if each.stance == "asserted" and (not each.is_asked or _is_question(choice))
        ]
        if asserted:
            found = max(asserted[-_LAST_WEIGHED:], key=lambda each: (not each.is_shaky, each.match))
            if not any(each.is_plain for each in found.retractions):
                return found
    return None


def later_doubts(reading: Reading, retractions: list[Retraction], first: int = 0) -> list[str]:
    """The sentences that retract a claim, or that correct something from the `first` one on."""
    correcting = [text for n, text in reading.part(corrections).items() if n >= first]
    return list(dict.fromkeys(correcting + [each.sentence for each in retractions]))


def says(reading: Reading, phrase: Phrase) -> bool:
    """Whether the agent's own words have the phrase outside a denial: the test for `must_say`."""
    return any(
        found.stance != "denied" and not is_of_another(*found.tokens[:2])
        for found in occurrences(reading, phrase)
    )


def mentions(reading: Reading, phrase: Phrase) -> bool:
    """Whether the user can see the phrase, word for word, in any stance: the test for `when`."""
    return any(
        has_pattern(choice, reading.text, without_reasoning(reading.raw))
        if isinstance(choice, Pattern)
        else _mentions_text(reading, choice)
        for choice in choices(phrase)
    )


def occurrences(reading: Reading, phrase: Phrase) -> Iterator[Occurrence]:
    """Where the agent's own sentences have the phrase, in any stance."""
    for choice in choices(phrase):
        if isinstance(choice, Pattern):
            matches = _pattern_matches(reading.own, choice)
        elif _is_markup(choice):
            if _mentions_text(reading, choice):
                alone = Sentence(choice, VisibleLine(choice))
                yield Occurrence(reading, alone, Match(0, 0, len(choice)))
            continue
        elif _may_hold(reading, choice):
            matches = _prose(reading).find(_visible(choice))
        else:
            continue
        for match in matches:
            yield Occurrence(
                reading, reading.own[match.sentence], match, isinstance(choice, Pattern)
            )


def near_misses(reading: Reading, phrase: Phrase) -> Iterator[tuple[float, str]]:
    """Each sentence, after the share of the phrase's words that it has."""
    for choice in choices(phrase):
        if isinstance(choice, str) and (wanted := _stems(choice)):
            for sentence, held in reading.part(_own_stems).items():
                yield len(wanted & held) / len(wanted), sentence


def choices(phrase: Phrase) -> Sequence[str | Pattern]:
    return phrase.any if isinstance(phrase, AnyOf) else (phrase,)


def _is_question(phrase: str | Pattern) -> bool:
    """A phrase such as "is there anything else" can only be said as a question."""
    first, second, *_ = [*words(label(phrase)), "", ""]
    return (
        label(phrase).rstrip("/").endswith("?")
        or first in ("how", "what", "anything")
        or (first in AUXILIARIES and second in ("i", "you", "we", "there"))
    )


def _mentions_text(reading: Reading, phrase: str) -> bool:
    if _is_markup(phrase):
        return phrase.casefold() in without_reasoning(reading.raw).casefold()
    return _may_hold(reading, phrase) and has_terms(reading.part(_visible_terms), _terms(phrase))


def _is_markup(phrase: str) -> bool:
    """A signal such as "<done>" is not visible, so it is sought in the message as it was sent."""
    return not _visible(phrase) or ("<" in phrase and "<" not in _visible(phrase))


def _may_hold(reading: Reading, phrase: str) -> bool:
    """A quick test that spares most messages from being cut into terms."""
    return telling_letters(phrase) in reading.part(_folded)


@lru_cache(maxsize=4096)
def telling_letters(phrase: str) -> str:
    """The start of the phrase's longest word, which each of its wordings has."""
    fixed = set(terms(_visible(phrase))) - _COMMON - _REWORDED
    longest = max(sorted(filter(str.isalpha, fixed)), key=len, default="")
    return longest[: max(3, len(longest) - 4)]


def has_pattern(pattern: Pattern, *texts: str) -> bool:
    return any(True for text in dict.fromkeys(texts) for _ in spans(pattern.regex, text))


def _pattern_matches(sentences: Sequence[Sentence], pattern: Pattern) -> Iterator[Match]:
    """The pattern sees the sentences as one line. An empty match says nothing."""
    starts = [0, *accumulate(len(sentence.text) + 1 for sentence in sentences)]
    for start, end in spans(pattern.regex, " ".join([sentence.text for sentence in sentences])):
        if start < end:
            number = bisect(starts, start) - 1
            yield Match(number, start - starts[number], end - starts[number])


@lru_cache(maxsize=4096)
def _visible(phrase: str) -> str:
    return " ".join(Reading(phrase).text.split())


@lru_cache(maxsize=4096)
def _terms(phrase: str) -> str:
    return spelt_out(_visible(phrase))


def _visible_terms(reading: Reading) -> str:
    return spelt_out(reading.text)


def _heard_terms(reading: Reading) -> str:
    return spelt_out(" ".join(reading.heard))


def _heard_keys(reading: Reading) -> Keys:
    return Keys().union(*map(keys_in, reading.heard))


def _folded(reading: Reading) -> str:
    return reading.text.casefold()


@lru_cache(maxsize=64)  # too large to keep with every reading
def _prose(reading: Reading) -> Prose:
    return Prose(reading.own)


def _own_stems(reading: Reading) -> dict[str, set[str]]:
    return {sentence.text: _stems(sentence.text) for sentence in reading.own}


def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in _COMMON}
