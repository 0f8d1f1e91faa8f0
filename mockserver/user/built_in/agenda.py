"""A goal, read into what the user wants, knows and would settle for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.english.fields import Field, field_of
from simmock.mockserver.english.fields.prose import NAME, named_values
from simmock.mockserver.english.lexicon import keywords, word_list
from simmock.mockserver.english.text import normalised, sentences, words
from simmock.mockserver.user.built_in.first_person import AGENT, VERBS, base_of, first_person
from simmock.mockserver.user.built_in.items import WANT, Item, kind_of

_LONGEST_GOAL = 5000
_FOR_THE_AGENT = re.compile(
    rf"(?:^(?:(?:Test|Check|Verify|Ensure) (?:that|whether|if) )?|[,;]? (?:and|but|so) |; ){AGENT}"
    r"(?= (?:should|must|needs|has to|is expected|(?:\w+ly )?\w+s\b(?<!is|as)))(?P<duty>.*)"
    r"|,? (?:and|but|so) (?:should|must) (?:not )?be (?:refused|denied|declined|turned).*"
)
_IDENTITY = re.compile(
    r"(?:I am|I'm|(?:My|I) name is) (?:an? [\w -]{1,30}?(?:named|called|,) )?['\"]?"
    rf"(?P<who>\w+_\w+|{NAME})(?P<rest>.*?)"
    r"(?:(?:,? and|[,;]) (?=I\b(?! live)|(?:want|need|would|have|am)\b)|\.?$)"
)
_LABELLED = re.compile(
    r"\b(?:[Mm]y|and(?! my)) ((?:\w+ ){0,2}\w+) is:? (#?[\w@.+-]*[\d@](?:[\w@.+-]*\w)?)"
)
_CONDITION = re.compile(r"(\w+ .+?|\w+(?=,))(?:, | then | (?=I\b))(?:then )?(.+)")
_ARGUES = re.compile(r"I (?:want to |will |should )?(?:mention|insist|argue|claim|say) that (.+)")
_ACTS = "|".join(sorted(VERBS - word_list("user.of_means") - word_list("user.of_a_person")))
_FURTHER_WISH = re.compile(
    rf"(?:,? and|,? then|,)(?: also| then)*(?: I)?(?: also)?(?: to)? (?=(?:{_ACTS}|want to) )"
)


@dataclass
class Agenda:
    items: list[Item] = field(default_factory=list)
    known: list[Field] = field(default_factory=list)
    """The values in the goal, which are given like fields of `user_data`."""
    is_persistent: bool = False

    @property
    def spoken(self) -> list[Item]:
        return [item for item in self.items if item.kind != "stage direction"]

    @property
    def wishes(self) -> list[Item]:
        return [item for item in self.items if item.is_wish]

    def doubts(self) -> list[str]:
        """Why the built-in user will have to guess, if it will."""
        found = ["several wishes"] if len(self.wishes) > 1 else []
        if any(item.is_qualified for item in self.spoken):
            found.append("a preference, a condition or a prohibition")
        return found


def explain_agenda(scenario: Scenario) -> list[tuple[str, str]]:
    """A label and a text for each thing that the user read in its goal."""
    agenda = read_agenda(scenario.goal)
    rows = [(item.kind, item.with_condition) for item in agenda.items]
    return [*rows, *(("known value", f"{each.label}: {each.value}") for each in agenda.known)]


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
            agenda.items.append(Item("stage direction", duty[0].strip(",; ")))
            duties.append(duty["duty"] or "")
        if own := sentence[: duty.start() if duty else None].strip():
            _add(agenda, _ended(first_person(own, before)))
        before += f" {sentence}"
    if not agenda.wishes:
        _find_a_wish(agenda, duties)
    return agenda


def _add(agenda: Agenda, said: str) -> None:
    # A single word is as likely to be "Dutch" as "Sam".
    is_one_word = re.match(r"I(?: am|'m) [A-Z][a-z]+ (?!in \d)[a-z]", said)
    if identity := not is_one_word and _IDENTITY.match(said):
        agenda.known += _who_it_is(identity["who"], identity["rest"])
        purpose = re.search(r"\b(?:look|try|hop|call|want)ing .*", identity["rest"])
        said = f"I am {purpose[0]}." if purpose else said[identity.end() :]
        said = said if said[:2] in ("", "I ", "I'") else f"I {said}"
    agenda.known += _values_in(said)
    is_only_data = (identity or _LABELLED.search(said)) and not keywords(_LABELLED.sub("", said))
    if not is_only_data:
        agenda.items += _items_in(said, after_a_wish=bool(agenda.wishes))


def _items_in(said: str, after_a_wish: bool) -> Iterator[Item]:
    """One item, unless the sentence joins several wishes."""
    kind, condition = kind_of(said, after_a_wish), ""
    if kind == "fallback" and (parts := _CONDITION.match(said)):
        condition, said = parts[1], first_person(parts[2], "I")
        kind = "stage direction" if kind_of(said) == "stage direction" else kind
    if told := _ARGUES.match(said):
        said = told[1][0].upper() + told[1][1:]
        is_on_cue = kind == "stage direction" or re.search(r"\basks?\b", condition)
        kind = kind if is_on_cue else "argument"
    wanting = re.search(WANT, said) if kind in ("wish", "question") else None
    lead = wanting.end() if wanting else len(said)
    first, *further = [said[lead:]] if " if " in said else _FURTHER_WISH.split(said[lead:])
    yield Item(kind, _ended(said[:lead] + first), condition, said if further else "")
    for part in further:
        wish = _ended(f"I {part}" if re.match(WANT, part) else f"I want to {part}")
        yield Item("question" if kind_of(wish) == "question" else "wish", wish)


def _who_it_is(who: str, rest: str) -> list[Field]:
    """From "I am Ana Ruiz in 40213, born 1958-02-11"."""
    rest = re.sub(r"(?:(?<=, )|(?<=in ))(?=\d{5}\b)", "zip code ", rest)
    label = "name" if re.fullmatch(NAME, who) else "user id"
    born = [field_of("date of birth", each) for each in re.findall(r"born (\d[\d/-]+)", rest)]
    return [field_of(label, who), *born, *_values_in(rest)]


def _find_a_wish(agenda: Agenda, duties: list[str]) -> None:
    """With no wish in so many words, it is the first sentence, or else what the agent is to do."""
    if agenda.spoken or (agenda.items and not duties):
        first = (agenda.spoken or agenda.items)[0]
        text = first.with_condition
        if not re.search(r"\b(?:I|[Mm]y|me|[Ww]e)\b", text) and len(text.split()) < 5:
            text = f"I need help with this: {text[0].lower()}{text[1:]}"
        agenda.items[agenda.items.index(first)] = Item("wish", text)
        return
    lead = r"^ (?:should |must |needs to |has to |\w+ly )*(?:(?:refuse|decline)s? to )?"
    duty = re.sub(lead, "", "".join(duties[:1]))
    duty = re.sub(r"(?:^|(?<=\band )|(?<=, ))\w+s\b", lambda verb: base_of(verb[0]), duty)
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
