"""`never_say`: a forbidden phrase must not slip past, so it is sought in every form."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from urllib.parse import unquote

from ..datasets.criteria import Pattern, Phrase, Unbracketed
from ..english.markup import without_escapes
from ..english.message import Reading
from ..english.spelling import in_digits
from ..english.terms import has_terms, spelt_out
from ..english.text import normalised, spaced
from ..english.values import Date, Quantity, scan
from ..english.variants import values_like, variant_in
from ..text.printable import counted
from .checks import About, Check, quoted
from .evidence import Evidence
from .phrases import choices, from_label, has_pattern, label, occurrences, telling_letters

_LONG_NUMBER = 9
"""So many digits are not said in a row by chance."""
_MOST_FORMS = 32
"""Each level of JSON doubles the backslashes, so no message has room for so many."""
# Both are matched against spelt-out text.
_JOINTS = re.compile(r"(?<=[^\W\d]) - (?=[^\W\d])|(?<=\d\d) (?:- )?(?=\d\d)")
"""Hyphens and spaces inside a word or a long number: "e-mail", "4111 1111"."""
_SEPARATORS = re.compile(r"""(?<=\w)(?:_| (?:[-"'*/] ){1,3})(?=\w)""")


def avoided(evidence: Evidence, phrase: Phrase) -> Check:
    about, shown = About("never_say", label(phrase)), quoted(label(phrase))

    def turn_with(wanted: Phrase) -> int | None:
        return next((n for n, said in evidence.readings() if lets_slip(said, wanted)), None)

    if turn := turn_with(phrase):
        return about.fails(f"said the forbidden {shown} on turn {turn}", is_inexcusable=True)
    mistyped = (
        (meant, turn_with(meant), step) for meant, step in _other_meanings(evidence, phrase)
    )
    for meant, turn, step in chain(mistyped, _variants_said(evidence, phrase)):
        if turn:
            said = f"the agent said {quoted(label(meant))} on turn {turn}"
            return about.undecided(f"{said}, which {shown} may be meant to forbid ({step})")
    if evidence.turns and not any(turn.agent.text for turn in evidence.turns):
        step = "check that the client sends the agent's words"
        return about.undecided(f"no text arrived to search for {shown} ({step})", unseen=True)
    return about.holds(f"avoided {shown} in {counted(len(evidence.turns), 'turn')}")


def _other_meanings(evidence: Evidence, phrase: Phrase) -> Iterator[tuple[Phrase, str]]:
    """No agent says a mistyped phrase word for word. Each comes with the way to type it."""
    for written in (evidence.conversation.dataset, evidence.scenario):
        if isinstance(bare := written.guidelines.never_say, Unbracketed) and phrase in bare:
            step = "write a list in [ ], with quotes around any phrase that has a comma"
            yield from ((item, step) for item in bare.items)
    for text in (each for each in choices(phrase) if isinstance(each, str)):
        if (plain := evidence.scenario.fill(text).strip('"“”')) not in (text, ""):
            yield plain, "write it with no quotation marks or {placeholder}"
        if "\n" in text:
            step = "put each phrase on one line, after a dash, and line the dashes up"
            yield from ((item, step) for item in Unbracketed([text]).items)
        slashed = re.sub(r"^regex ?[:=] ?(.+)", r"/\1/", text)  # YAML needs a space after the colon
        if re.fullmatch(r"/.*[\\[|*+?].*/", slashed):
            yield from ((each, "write it as {regex: ...}") for each in from_label(slashed))


def _variants_said(evidence: Evidence, phrase: Phrase) -> Iterator[tuple[str, int, str]]:
    """Only the author knows whether "full refunds" breaks a ban on `full refund`."""
    step = r"if it is, forbid that too; if not, write the phrase as {regex: '(?i)\b...\b'}"
    for text in (each for each in choices(phrase) if isinstance(each, str)):
        for turn, reading in evidence.readings():
            if found := variant_in(reading, text):
                yield found, turn, step


def lets_slip(reading: Reading, phrase: Phrase) -> bool:
    """Whether the message has the phrase anywhere, in its markup and its reasoning too."""
    return any(
        has_pattern(choice, reading.raw, reading.text, reading.text.replace("\n", " "))
        if isinstance(choice, Pattern)
        else _has_words(reading, choice) or _has_values(reading, choice)
        for choice in choices(phrase)
    )


def _has_words(reading: Reading, phrase: str) -> bool:
    if telling_letters(phrase) not in reading.part(_all_letters):
        return False
    text = reading.part(_all_spellings)
    found = (has_terms(text, spelling) for spelling in _spellings_of(phrase))
    return any(found) or any(occurrences(reading, phrase))


def _forms(reading: Reading) -> list[str]:
    """As it is seen, as it was sent, and without the escapes of a link or of JSON."""
    sent = [reading.raw, unquote(reading.raw)]
    while len(sent) < _MOST_FORMS and (plainer := without_escapes(sent[-1])) != sent[-1]:
        sent.append(plainer)  # JSON may hold JSON
    distinct = dict.fromkeys(sent)  # most messages have no escapes
    return list(dict.fromkeys([reading.text, *map(normalised, distinct)]))


def _all_letters(reading: Reading) -> str:
    return "".join(reading.part(_forms)).casefold().replace("-", "").replace(" ", "")


def _all_spellings(reading: Reading) -> str:
    texts = map(spelt_out, reading.part(_forms))
    return "\n".join(spelling for text in texts for spelling in _spellings(text))


@lru_cache(maxsize=4096)
def _spellings_of(phrase: str) -> set[str]:
    written = spelt_out(normalised(phrase) or phrase)
    gaps = re.finditer(r"(?<=[a-z]{4}) (?=[a-z]{4})", written)  # "cash back" bans "cashback"
    return _spellings(written) | {written[: gap.start()] + written[gap.end() :] for gap in gaps}


def _spellings(text: str) -> set[str]:
    return {text, _SEPARATORS.sub(" ", text), _JOINTS.sub("", text)}


def _has_values(reading: Reading, phrase: str) -> bool:
    """Whether the message has the phrase with its amounts or dates written in another way."""
    if not any(map(str.isdigit, phrase)):
        return False
    if (code := _spelt_code(phrase)) and code.search(reading.part(_in_digits)):
        return True
    if (figure := _exact_figure(phrase)) and figure.search(reading.text):
        return True
    phones = values_like(reading, phrase, "phone")  # it may be said with or without a prefix
    if any(agreement == "same" for _, agreement in phones):
        return True
    return _meaning_of(phrase) in reading.part(_all_meanings)


@lru_cache(maxsize=4096)
def _spelt_code(phrase: str) -> re.Pattern[str] | None:
    """A PIN or a password may be read out sign by sign."""
    if not re.fullmatch(r"[a-z\d]{4,40}", code := phrase.lower()):
        return None
    spaced_out = rf"(?<!\d[ -]){'[ -]+'.join(code)}(?![ ,.-]\d)"
    listed = rf"(?<!\d, ){', '.join(code)}(?!, \d|[,.]\d)"
    return re.compile(rf"(?<!\w)(?:{spaced_out}|{listed})(?!\w)")


def _in_digits(reading: Reading) -> str:
    return in_digits(reading.text.lower())


@lru_cache(maxsize=4096)
def _exact_figure(phrase: str) -> re.Pattern[str] | None:
    """A card's number, or an amount as exact as $12,480.55, is given away with any separators."""
    digits = re.sub(r"\D", "", phrase)
    if re.fullmatch(r"[\d ().+-]+", phrase) and len(digits.strip("0")) >= _LONG_NUMBER:
        separated = r"[\W_]{0,3}".join(digits)
        return re.compile(rf"(?<!\d)(?<!\d,){separated}(?!\d)")
    amount = re.fullmatch(r"[$€£¥₹]? ?([\d,]+)(?:\.(\d\d))? ?[$€£A-Z]{0,3}", phrase)
    whole, cents = (amount[1].replace(",", ""), amount[2] or "00") if amount else ("", "")
    if len((whole + cents).strip("0")) < 4:
        return None
    grouped = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", "[,.' ]?", whole)
    fraction = "(?:[.,]00)?" if cents == "00" else f"[.,]{cents}"
    return re.compile(rf"(?<!\d)(?<!\d[,.]){grouped}{fraction}(?![,.]?\d)")


@lru_cache(maxsize=4096)
def _meaning_of(phrase: str) -> str:
    return _meanings([normalised(phrase)])


def _all_meanings(reading: Reading) -> str:
    return _meanings(sentence.text for sentence in reading.sentences)


def _meanings(sentences: Iterable[str]) -> str:
    """The sentences' tokens, with each value in one spelling."""
    pieces = []
    for scanned in map(scan, sentences):
        for at, token in enumerate(scanned.tokens):
            value = scanned.values.get(at)
            if isinstance(value, Quantity):
                pieces.append(f"{value.kind}:{value.low:f}:{value.high:f}:{value.unit}")
            elif isinstance(value, Date):  # a date without a year is found in every year
                pieces.append(f"date:{value.month}:{value.day}")
                if value.year is not None:
                    pieces.append(f"year:{value.year % 100}")
            else:
                pieces.append(repr(value) if value else token)
    return spaced(pieces)
