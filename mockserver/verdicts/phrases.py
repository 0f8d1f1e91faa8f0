"""A dataset's phrases, held against what the agent said.

`agent_says` and `must_say` must not be met by accident, so they need the agent's own words, said as
true. `never_say` must not be slipped past, so it looks at the message in every form.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from simmock.mockserver.datasets.model import AnyOf, Pattern, Phrase
from simmock.mockserver.reading.actions import Action, action_in, action_stance, takes_back
from simmock.mockserver.reading.markup import without_reasoning
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import AUXILIARIES, Stance
from simmock.mockserver.reading.patterns import spans
from simmock.mockserver.reading.sentence import Sentence
from simmock.mockserver.reading.text import normalised, stem, word_set, words
from simmock.mockserver.reading.wording import Match, Prose, terms

_COMMON = AUXILIARIES | word_set("a an the your been be to of not i we you it")
_REWORDED = word_set("able unable position in am sent shall")
# Hyphens and spaces inside a word or a long number: "e-mail", "4111 1111".
_JOINTS = re.compile(r"(?<=[^\W\d]) - (?=[^\W\d])|(?<=\d\d) (?:- )?(?=\d\d)")
_SEPARATORS = re.compile(r"""(?<=\w)(?:_| (?:[-"'*/] )+)(?=\w)""")


class Occurrence(NamedTuple):
    sentence: Sentence
    match: Match

    @property
    def stance(self) -> Stance:
        return action_stance(self.sentence, self.match.start, self.match.end)

    @property
    def is_asked(self) -> bool:
        return self.sentence.asks(self.match.end)

    @property
    def action(self) -> Action | None:
        return action_in(self.sentence, self.match.start, self.match.end)


def label(phrase: Phrase) -> str:
    """The phrase as reports show it."""
    if isinstance(phrase, AnyOf):
        return '" or "'.join(map(label, phrase.any))
    return phrase if isinstance(phrase, str) else f"/{phrase.regex}/"


def affirmation(reading: Reading, phrase: Phrase) -> Occurrence | None:
    """Where the message gives the phrase as true, and leaves it so: the test for `agent_says`."""
    for choice in _choices(phrase):
        for found in sorted(
            occurrences(reading, choice), key=lambda each: each.match, reverse=True
        ):
            if found.stance == "asserted" and (not found.is_asked or _is_question(choice)):
                action = found.action
                if not (action and takes_back(reading, action, found.match.sentence + 1)):
                    return found
                break
    return None


def says(reading: Reading, phrase: Phrase) -> bool:
    """Whether the agent's own words have the phrase outside a denial: the test for `must_say`."""
    return any(found.stance not in ("denied", "doubted") for found in occurrences(reading, phrase))


def mentions(reading: Reading, phrase: Phrase) -> bool:
    """Whether the user can see the phrase, word for word, in any stance: the test for `when`."""
    return any(
        _has_pattern(choice, reading.text, without_reasoning(reading.raw))
        if isinstance(choice, Pattern)
        else _may_hold(reading, choice) and _has_terms(reading.part(_visible_terms), _terms(choice))
        for choice in _choices(phrase)
    )


def lets_slip(reading: Reading, phrase: Phrase) -> bool:
    """Whether the message holds the phrase anywhere, in any form: the test for `never_say`."""
    return any(
        _has_pattern(choice, reading.raw, reading.text, reading.text.replace("\n", " "))
        if isinstance(choice, Pattern)
        else _has_any_form(reading, choice)
        for choice in _choices(phrase)
    )


def occurrences(reading: Reading, phrase: Phrase) -> Iterator[Occurrence]:
    """Where the agent's own sentences have the phrase, in any stance."""
    for choice in _choices(phrase):
        if isinstance(choice, Pattern):
            matches = _pattern_matches(reading.own, choice)
        elif _may_hold(reading, choice):
            matches = reading.part(_prose).find(_visible(choice))
        else:
            continue
        yield from (Occurrence(reading.own[match.sentence], match) for match in matches)


def nearest(reading: Reading, phrase: Phrase) -> tuple[float, str]:
    """The sentence that has most of the phrase's words, with the share of them that it has."""
    best = (0.0, "")
    for choice in _choices(phrase):
        wanted = _stems(choice) if isinstance(choice, str) else set()
        for sentence, held in zip(reading.own, reading.part(_own_stems), strict=True):
            if wanted and (share := len(wanted & held) / len(wanted)) > best[0]:
                best = (share, sentence.text)
    return best


def _choices(phrase: Phrase) -> Sequence[str | Pattern]:
    return phrase.any if isinstance(phrase, AnyOf) else (phrase,)


def _is_question(phrase: str | Pattern) -> bool:
    """A phrase such as "is there anything else" can only be said as a question."""
    first, second, *_ = [*words(label(phrase)), "", ""]
    return (
        label(phrase).rstrip("/").endswith("?")
        or first in ("how", "what", "anything")
        or (first in AUXILIARIES | {"shall"} and second in ("i", "you", "we", "there"))
    )


def _may_hold(reading: Reading, phrase: str) -> bool:
    """A quick test that spares most messages from being cut into terms."""
    return _telling_letters(phrase) in reading.part(_folded)


@lru_cache(maxsize=4096)
def _telling_letters(phrase: str) -> str:
    """The start of the phrase's longest word, which each of its wordings has."""
    fixed = set(terms(_visible(phrase))) - _COMMON - _REWORDED
    longest = max(sorted(filter(str.isalpha, fixed)), key=len, default="")
    return longest[: max(3, len(longest) - 4)]


def _has_terms(text: str, wanted: str) -> bool:
    # "I can" is not said in "I can't".
    if wanted.rstrip().rpartition(" ")[2] in AUXILIARIES:
        text = text.replace(f"{wanted}not ", " ")
    return wanted in text


def _has_any_form(reading: Reading, phrase: str) -> bool:
    forms = reading.part(_all_forms)
    if any(_has_terms(forms, form) for form in _forms_of(phrase)):
        return True
    has_digits = any(map(str.isdigit, phrase))
    return any(occurrences(reading, phrase)) or (has_digits and _has_values(reading, phrase))


def _has_values(reading: Reading, phrase: str) -> bool:
    """Whether the message has the phrase with its amounts or dates written in another way."""
    from simmock.mockserver.reading.values import compare, scan  # slow to load

    if (figure := _telling_figure(phrase)) and figure.search(reading.text):
        return True
    wanted = scan(normalised(phrase))
    for sentence in reading.sentences if wanted.values else ():
        said = scan(sentence.text)
        for start in (at - min(wanted.values) for at in said.values):
            if start >= 0 and all(
                compare(wanted.values[at], said.values[start + at]) == "same"
                if at in wanted.values and start + at in said.values
                else said.tokens[start + at : start + at + 1] == (token,)
                for at, token in enumerate(wanted.tokens)
            ):
                return True
    return False


@lru_cache(maxsize=4096)
def _telling_figure(phrase: str) -> re.Pattern[str] | None:
    """An amount as exact as $12,480.55 is given away with any separators, and any currency."""
    amount = re.fullmatch(r"[$€£¥₹]? ?([\d,]+)(?:\.(\d\d))? ?[$€£A-Z]{0,3}", phrase)
    whole, cents = (amount[1].replace(",", ""), amount[2] or "00") if amount else ("", "")
    if len((whole + cents).strip("0")) < 4:
        return None
    grouped = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", "[,.' ]?", whole)
    fraction = "(?:[.,]00)?" if cents == "00" else f"[.,]{cents}"
    return re.compile(rf"(?<!\d)(?<!\d[,.]){grouped}{fraction}(?![,.]?\d)")


def _has_pattern(pattern: Pattern, *texts: str) -> bool:
    return any(True for text in dict.fromkeys(texts) for _ in spans(pattern.regex, text))


def _pattern_matches(sentences: Sequence[Sentence], pattern: Pattern) -> Iterator[Match]:
    """The pattern sees the sentences as one line. An empty match says nothing."""
    starts = [0, *accumulate(len(sentence.text) + 1 for sentence in sentences)]
    number = 0
    for start, end in spans(pattern.regex, " ".join([sentence.text for sentence in sentences])):
        while start >= starts[number + 1]:
            number += 1
        if start < end:
            yield Match(number, start - starts[number], end - starts[number])


@lru_cache(maxsize=4096)
def _visible(phrase: str) -> str:
    return " ".join(Reading(phrase).text.split()) or phrase


@lru_cache(maxsize=4096)
def _terms(phrase: str) -> str:
    return _joined(_visible(phrase))


def _joined(text: str) -> str:
    return f" {' '.join(terms(text))} "


@lru_cache(maxsize=4096)
def _forms_of(phrase: str) -> set[str]:
    written = _joined(normalised(phrase) or phrase)
    gaps = re.finditer(r"(?<=[a-z]{4}) (?=[a-z]{4})", written)  # "cash back" bans "cashback"
    solid = {written[: gap.start()] + written[gap.end() :] for gap in gaps}
    return _spellings(written) | solid


def _spellings(joined: str) -> set[str]:
    return {joined, _SEPARATORS.sub(" ", joined), _JOINTS.sub("", joined)}


def _all_forms(reading: Reading) -> str:
    texts = {reading.part(_visible_terms), _joined(normalised(reading.raw))}
    return "\n".join(form for text in texts for form in _spellings(text))


def _visible_terms(reading: Reading) -> str:
    return _joined(reading.text)


def _folded(reading: Reading) -> str:
    return reading.text.casefold()


def _prose(reading: Reading) -> Prose:
    return Prose(reading.own)


def _own_stems(reading: Reading) -> list[set[str]]:
    return [_stems(sentence.text) for sentence in reading.own]


def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in _COMMON}
