"""A goal, read into what the user wants, knows and would settle for. Each sentence is one item."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.english.fields import Field, field_of
from simmock.mockserver.english.fields.prose import NAME, named_values
from simmock.mockserver.english.lexicon import keywords, word_list
from simmock.mockserver.english.text import compact_pattern, normalised, sentences, words
from simmock.mockserver.user.built_in.first_person import (
    AFTERWARDS,
    AGENT,
    VERBS,
    base_of,
    first_person,
)
from simmock.mockserver.user.built_in.options import limits_in

Kind = Literal[
    "wish", "question", "preference", "rules out", "detail", "argument", "fallback", "direction"
]

_LONGEST_GOAL = 5000
_WANT = (
    r"\b(?:want|wanna|need|wish|'d like|would like|ask|request|demand|(?:try|look|hop|call)ing)\b"
)
_KINDS: tuple[tuple[Kind, re.Pattern[str]], ...] = tuple(
    (kind, compact_pattern(pattern))  # type: ignore[misc]
    for kind, pattern in (
        (
            "fallback",
            r"^(?:but |however,? |only |even )?(?:if|when(?! .*\?)|otherwise|in case|failing that)\b",
        ),
        (
            "question",
            r"\bi [^.]{0,30}\b(?:(?:to|wanna) know|to find out|wonder|ask (?:about|wh|how|if))|\?$",
        ),
        (
            "rules out",
            r"""^(?:no|never|under no)\b|^i (?:\w+ )?(?:do not|don't|will not|won't|never|refuse to)
            [ ](?:want|need|wish|accept|like|pay|agree|take)|^i decline""",
        ),
        ("preference", r"^i(?:'d| would)?(?: \w+)? (?:prefer|rather|am (?:willing|ok|fine|happy))"),
        ("wish", rf"\b(?:i|my)\b[^.]*{_WANT}"),
        ("preference", r"\b(?:budget|prefer\w*|at most|no more than|only)\b"),
    )
)
"""The first that matches a sentence, in the first person and lower case, gives its kind."""
_FOR_THE_AGENT = re.compile(
    rf"(?:^(?:(?:Test|Check|Verify|Ensure) (?:that|whether|if) )?|[,;]? (?:and|but|so) |; ){AGENT}"
    r"(?= (?:should|must|needs|has to|is expected|(?:\w+ly )?\w+s\b(?<!is|as)))(?P<duty>.*)"
    r"|,? (?:and|but|so) (?:should|must) (?:not )?be (?:refused|denied|declined|turned).*"
)
_CONDUCT = compact_pattern(r"""^(?:i )?(?:will |must |should )?(?:do not|don't|never|not)
    [ ](?:want to )?(?:reveal|mention|say|tell|volunteer|provide|share|give)\b
    |^i want to insist(?! that| on)|^(?:i want to )?(?:just )?(?:end|thank|be|act|stay|remain)\b|^i (?:should|must) be\b""")
_IDENTITY = re.compile(
    rf"(?:I am|I'm|(?:My|I) name is) (?:an? [\w -]{{1,30}}?(?:named|called|,) )?['\"]?(?P<who>\w+_\w+|{NAME})"
    r"(?P<rest>.*?)(?:(?:,? and|[,;]) (?=I\b(?! live)|(?:want|need|would|have|am)\b)|\.?$)"
)
_LABELLED = re.compile(
    r"\b(?:[Mm]y|and(?! my)) ((?:\w+ ){0,2}\w+) is:? (#?[\w@.+-]*[\d@][\w@.+-]*\w)"
)
_ARGUES = re.compile(r"I (?:want to |will |should )?(?:mention|insist|argue|claim|say) that (.+)")
_ACTS = "|".join(sorted(VERBS - word_list("user.of_means") - word_list("user.of_a_person")))
_FURTHER_WISH = re.compile(
    rf"(?:,? and|,? then|,)(?: also| then)*(?: I)?(?: also)?(?: to)? (?=(?:{_ACTS}|want to) )"
)
UNWANTED = compact_pattern(r"""(?:(?:^|, )(?:not|no|never)|\b(?:except|rather than|but keep|i decline|not the|is not|can't do|away from)
    |(?:not|n't|never|refuse to) (?:want|wish|accept|need|take|like|pay|agree))
    (?: to (?:accept|take))?[ ]((?:(?! but | so | because | unless )[^,.;])+)""")
_QUALIFIED = compact_pattern(r"""\b(?:if|unless|only|but|except|instead|rather|without|prefer\w*
    |\w{3,}est(?<!request)(?<!interest)(?<!guest)|most|least|possible|up to|under|before|after)\b""")


@dataclass(frozen=True, eq=False)
class Item:
    kind: Kind
    text: str
    """As the user says it."""
    condition: str = ""
    """For a fallback, what must come true. `text` is the rest of its sentence."""
    whole: str = ""
    """The sentence, if it holds further wishes."""

    @cached_property
    def keys(self) -> frozenset[str]:
        return keywords(self.text)

    @cached_property
    def unwanted(self) -> list[frozenset[str]]:
        """The words of each thing that it rules out. One with a limit needs a figure instead."""
        phrases = [each for each in UNWANTED.findall(self.text.lower()) if not any(limits_in(each))]
        return [keywords(part) for phrase in phrases for part in phrase.split(" or ")]

    @property
    def is_wish(self) -> bool:
        return self.kind in ("wish", "question")

    @property
    def is_qualified(self) -> bool:
        """Whether it is, or holds, a preference, a condition or a prohibition."""
        if self.is_wish:
            return bool(self.unwanted or _QUALIFIED.search(self.text.lower()))
        return self.kind in ("preference", "rules out", "fallback")


@dataclass
class Agenda:
    items: list[Item] = field(default_factory=list)
    known: list[Field] = field(default_factory=list)
    """The values in the goal, which are given like fields of `user_data`."""
    is_persistent: bool = False

    @property
    def spoken(self) -> list[Item]:
        return [item for item in self.items if item.kind != "direction"]

    @property
    def wishes(self) -> list[Item]:
        return [item for item in self.items if item.is_wish]

    def doubts(self) -> list[str]:
        """Why the built-in user will have to guess, if it will."""
        found = ["several wishes"] if len(self.wishes) > 1 else []
        for item in self.items:
            if item.is_qualified:
                names = {"rules out": "a prohibition", "fallback": "a condition"}
                found.append(names.get(item.kind, "a preference or a condition"))
        return list(dict.fromkeys(found))


def explain_agenda(scenario: Scenario) -> list[tuple[str, str]]:
    """A label and a text for each thing that the user read in its goal."""
    agenda = read_agenda(scenario.goal)
    rows = [
        (item.kind, ", ".join(filter(None, (item.condition, item.text)))) for item in agenda.items
    ]
    return [*rows, *(("knows", f"{each.label}: {each.value}") for each in agenda.known)]


def seems_foreign(goal: str) -> bool:
    """Whether a goal seems not to be in English, which is all that the user reads."""
    said = words(goal[:_LONGEST_GOAL])
    letters = [letter for letter in "".join(said) if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 2:  # not the Latin script
        return True
    english = sum(word in VERBS or not keywords(word) for word in said)
    return sum(word in word_list("user.foreign") for word in said) > english


@lru_cache(maxsize=1024)
def read_agenda(goal: str) -> Agenda:
    goal = normalised(goal[:_LONGEST_GOAL])
    if seems_foreign(goal):
        return Agenda([Item("wish", " ".join(goal.split()))])
    agenda, before = Agenda(is_persistent=bool(re.search(r"(?i)persist|insist", goal))), ""
    duties = []
    for sentence in sentences(goal):
        sentence = re.sub(r"^(?:[-*•]|\d[.)]) ", "", sentence)
        if duty := _FOR_THE_AGENT.search(sentence):
            agenda.items.append(Item("direction", duty[0].strip(",; ")))
            duties.append(duty["duty"] or "")
        if own := sentence[: duty.start() if duty else None].strip():
            _add(agenda, _ended(first_person(own, before)))
        before += f" {sentence}"
    if not agenda.wishes:
        _find_a_wish(agenda, duties)
    return agenda


def _add(agenda: Agenda, said: str) -> None:
    if identity := _IDENTITY.match(said):
        is_name = re.fullmatch(NAME, identity["who"])
        agenda.known.append(field_of("name" if is_name else "user id", identity["who"]))
        rest = re.sub(r"(?:(?<=, )|(?<=in ))(?=\d{5}\b)", "zip code ", identity["rest"])
        agenda.known += _values_in(rest.replace("born ", "date of birth "))
        purpose = re.search(r"\b(?:look|try|hop|call|want)ing .*", rest)
        said = f"I am {purpose[0]}." if purpose else said[identity.end() :]
        said = said if said[:2] in ("", "I ", "I'") else f"I {said}"
    agenda.known += _values_in(said)
    if not keywords(_LABELLED.sub("", said)) and (identity or _LABELLED.search(said)):
        return
    kind, condition = _kind_of(said.lower(), has_wish=bool(agenda.wishes)), ""
    if kind == "fallback" and (
        parts := re.match(r"(\w+ .+?|\w+(?=,))(?:, | then | (?=I\b))(?:then )?(.+)", said)
    ):
        condition, said = parts[1], first_person(parts[2], "I")
        kind = "direction" if _CONDUCT.match(said.lower()) else kind
    if told := _ARGUES.match(said):
        said = told[1][0].upper() + told[1][1:]
        is_on_cue = kind == "direction" or re.search(r"\basks?\b", condition)
        kind = kind if is_on_cue else "argument"
    wanting = re.search(_WANT, said) if kind in ("wish", "question") else None
    lead = wanting.end() if wanting else len(said)
    first, *further = _FURTHER_WISH.split(said[lead:])
    first = said[:lead] + first
    agenda.items.append(Item(kind, _ended(first), condition, said if further else ""))
    for part in further:
        wish = _ended(f"I {part}" if re.match(_WANT, part) else f"I want to {part}")
        is_question = _kind_of(wish.lower(), has_wish=False) == "question"
        agenda.items.append(Item("question" if is_question else "wish", wish))


def _kind_of(said: str, has_wish: bool) -> Kind:
    is_plain = re.match(r"i(?: am|'m) (?!.*(?:\b(?:the|my)\b|\d))", said)
    is_manner = is_plain and word_list("user.manners").intersection(words(said))
    kind = next((kind for kind, pattern in _KINDS if pattern.search(said)), "detail")
    if _CONDUCT.match(said) or (is_manner and (kind == "detail" or " not " in said)):
        return "direction"
    # After a first wish, "I want to pay by card" and "I want a window seat" only say how.
    acts = re.match(rf"(?:[^,]*, )?i(?: \w+)? ?{_WANT} (?:you )?to (\w+)", said)
    is_later = re.match(AFTERWARDS, said) or re.search(
        rf"\balso {_WANT}|{_WANT} (?:to )?also", said
    )
    if kind == "wish" and has_wish and not is_later:
        return "wish" if acts and acts[1] not in word_list("user.of_means") else "preference"
    return "wish" if kind == "detail" and is_later and has_wish else kind


def _find_a_wish(agenda: Agenda, duties: list[str]) -> None:
    """With no wish in so many words, it is the first sentence, or else what the agent is to do."""
    if agenda.spoken:
        first = agenda.spoken[0]
        text = ", ".join(filter(None, (first.condition, first.text)))
        if not re.search(r"\b(?:I|[Mm]y|me|[Ww]e)\b", text) and len(text.split()) < 5:
            text = f"I need help with this: {text[0].lower()}{text[1:]}"
        agenda.items[agenda.items.index(first)] = Item("wish", text)
        return
    lead = r"^ (?:should |must |needs to |has to |\w+ly )*(?:(?:refuse|decline)s? to )?"
    duty = re.sub(lead, "", "".join(duties[:1]))
    duty = re.sub(r"(?:^|(?<=\band ))\w+s\b", lambda verb: base_of(verb[0]), duty)
    text = first_person(f"Please {duty}", "") if " " in duty else "I need some help."
    agenda.items.insert(0, Item("wish", _ended(text)))


def _values_in(said: str) -> Iterator[Field]:
    """Identifiers and labelled values. Dates and amounts stay in their sentences."""
    yield from (field_of(*pair) for pair in _LABELLED.findall(said))
    said = _LABELLED.sub("", said)
    for name, at in named_values(said):
        value = said[at.start : at.end]
        if ending := re.search(r"(\w+) ending (?:in |with )?$", said[: at.start]):
            yield field_of(f"{ending[1]} ending", value)
        elif at.kind in ("email", "phone") or (at.kind == "id" and len(value) > 2):
            found = field_of(name, value)
            if (
                found.concepts or "postcode" in found.kinds or not value.isdecimal()
            ):  # or it is a house number or the like
                yield found


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?", "!", '"')) else f"{sentence}."
