"""A goal, read into what the user wants, knows and would settle for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from ...datasets.model import Scenario
from ...english.lexicon import any_of, keywords, word_list
from ...english.text import compact_pattern, normalised, sentences, words
from ...english.user_data import NAME, Field, field_of, named_values
from .choices import limits_in
from .first_person import AFTERWARDS, AGENT, VERBS, base_of, capitalised, first_person

ItemKind = Literal[
    "wish",
    "question",
    "preference",
    "rules out",
    "fallback",
    "detail",
    "argument",
    "stage direction",
]

_LONGEST_GOAL = 5000
_WANT = r"\b(?:want|wanna|need|wish|(?:'d|would) (?:also )?like|ask|request|(?:try|look|call)ing)\b"
# These are matched in lower case and in the first person. The first that matches gives the kind.
_KINDS: dict[ItemKind, re.Pattern[str]] = {
    "stage direction": compact_pattern(r"""^(?:i )?(?:will |must |should )?
        (?:do not|don't|never|not) (?:want to )?
        (?:reveal|mention|say|tell|volunteer|provide|share|give)\b
        |^(?:i want to )?(?:just )?(?:end the (?:chat|call|conversation)|thank|insist(?! that| on))
        |^this (?:\w+ )?(?:tests|checks)\b"""),
    "fallback": compact_pattern(r"""^(?:but |however,? |only |even )?
        (?:if|when(?! .*\?)|otherwise|in case|failing that)\b"""),
    "question": compact_pattern(r"""\?$|\bi [^.]{0,30}\b
        (?:(?:to|wanna) know|to find out|wonder|curious [hw]|ask (?:about|wh|how|if))"""),
    "rules out": compact_pattern(r"""^(?:no|never|under no|i decline)\b
        |^i (?:\w+ )?(?:do not|don't|will not|won't|never|refuse to)
        [ ](?:want|need|wish|accept|like|pay|agree|take)"""),
    "preference": re.compile(r"^i(?:'d| would)?(?: \w+)? (?:prefer|rather|am (?:willing|ok|fine))"),
    "wish": re.compile(rf"\b(?:i|my)\b[^.]*{_WANT}"),
}
_NARROWS = re.compile(r"\b(?:budget|prefer\w*|at most|no more than|up to|only)\b")
# "I am terse and shy" only gives a manner, and "I am upset about my bill" does not.
_MANNER = re.compile(
    rf"(?:i am|i'm|(?:i \w+ to )?(?:be|stay)) (?!.*(?:\bthe |\bmy |\d))"
    rf".*\b{any_of('user.manners')}\b"
)
# After a first wish, "I want to pay by card" and "I want a window seat" only say how.
_ANOTHER_ACT = re.compile(
    rf"(?:[^,]*, )?i(?: \w+)? ?{_WANT} (?:you )?to (?!{any_of('user.of_means')}\b)"
)
_ADDED = re.compile(rf"^{AFTERWARDS}|\balso {_WANT}|{_WANT} (?:to )?also")
_QUALIFIED = compact_pattern(r"""\b(?:if|unless|only|but|except|instead|rather|without|prefer\w*
    |\w{4,}est(?<!request)(?<!interest)|most|least|possible|up to|under|before|after)\b""")
_UNWANTED = compact_pattern(r"""(?:(?:^|, )(?:not|no|never)|\bi (?:decline|refuse|can't do)
      |(?:not|n't|never) (?:want|wish|accept|need|take|like|pay|agree)
      |\b(?:except|without(?! \w+ing)|rather than|but keep|not the))
    (?: to (?:accept|take))?[ ]((?:(?! but | so | because | unless )[^,.;])+)""")
_FOR_THE_AGENT = re.compile(
    rf"(?:^(?:(?:Test|Check|Verify|Ensure) (?:that|whether|if) )?|[,;]? (?:and|but|so) |; ){AGENT}"
    r"(?= (?:should|must|needs|has to|is expected|(?:\w+ly )?\w+s\b(?<!is|as)))(?P<duty>.*)"
    r"|,? (?:and|but|so) (?:should|must) (?:not )?be (?:refused|denied|declined|turned).*"
)
_IDENTITY = re.compile(
    r"(?:I am|I'm|(?:My|I) name is)(?! [A-Z][a-z]+ (?!in \d)[a-z])"  # not "I am Dutch and"
    rf" (?:an? [\w -]{{1,30}}?(?:named|called|,) )?['\"]?(?P<who>\w+_\w+|{NAME})(?P<rest>.*?)"
    rf"(?:(?:,? and|[,;]|(?= \w+ing)) (?=I\b(?! live)|{_WANT}|have |am |my )|\.?$)"
)
_LABELLED = re.compile(
    r"\b(?:[Mm]y|and(?! my)) ((?:\w+ ){0,2}\w+) is:? (#?[\w@.+-]*[\d@](?:\S*\w)?)"
)
_CONDITION = re.compile(r"(\w+ .+?|\w+(?=,))(?:, | then | (?=I\b))(?:then )?(.+)")
_ARGUES = re.compile(r"I (?:want to |will |should )?(?:mention|insist|argue|claim|say) that (.+)")
_ACTS = "|".join(sorted(VERBS - word_list("user.of_means", "user.of_a_person")))
_FURTHER_WISH = re.compile(
    rf"(?:,? and|,? then|,)(?: also| then)*(?: I)?(?: also)?(?: to)? (?=(?:{_ACTS}|want to) )"
)


class Item:
    """One thing that a goal says, in the user's words."""

    def __init__(self, kind: ItemKind, text: str, condition: str = "", whole: str = "") -> None:
        self.kind, self.text, self.keys = kind, _ended(text), keywords(text)
        self.condition = condition
        """For a fallback, what must come true. `text` is the rest of its sentence."""
        self.whole = whole or self.text
        """Its sentence, which may hold further wishes."""
        phrases = [each for each in _UNWANTED.findall(text.lower()) if not limits_in(each)]
        self.unwanted = [keywords(part) for phrase in phrases for part in phrase.split(" or ")]
        """The words of each thing that it rules out. One with a limit needs a figure instead."""
        self.is_wish = kind in ("wish", "question")
        is_term = kind in ("preference", "rules out", "fallback")
        self.is_qualified = is_term or phrases or (self.is_wish and _QUALIFIED.search(text))
        """It is, or holds, a preference, a condition or a prohibition."""

    @property
    def with_condition(self) -> str:
        return f"{self.condition}, {self.text}".removeprefix(", ")


class Agenda:
    def __init__(self, goal: str) -> None:
        self.items: list[Item] = []
        self.known: list[Field] = []
        """The values in the goal, which are given like fields of `user_data`."""
        goal, before = normalised(goal[:_LONGEST_GOAL]), ""
        readable = "" if seems_foreign(goal) else goal
        for sentence in sentences(readable):
            sentence = re.sub(r"^(?:[-*•]|\d[.)]) ", "", sentence)
            if duty := _FOR_THE_AGENT.search(sentence):
                self.items.append(Item("stage direction", duty[0].strip(",; ")))
            if own := _FOR_THE_AGENT.sub("", sentence):
                self._add(_ended(first_person(own, before)))
            before += f" {sentence}"
        if not any(item.is_wish for item in self.items):
            self._find_a_wish(goal)
        self.spoken = [item for item in self.items if item.kind != "stage direction"]
        self.wishes = [item for item in self.items if item.is_wish]
        self.wanted = keywords(" ".join([_UNWANTED.sub("", x.text.lower()) for x in self.wishes]))
        """Of "to my credit card, not my gift card", "card" is wanted and "gift" is not."""

    def doubts(self) -> list[str]:
        """Why the built-in user will have to guess, if it will."""
        found = ["several wishes"] if len(self.wishes) > 1 else []
        if any(item.is_qualified for item in self.spoken):
            found.append("a preference, a condition or a prohibition")
        return found

    def _add(self, said: str) -> None:
        if identity := _IDENTITY.match(said):  # "I am Ana Ruiz in 40213, and want..."
            who, rest = (
                identity["who"],
                re.sub(r"(?: zip| code)* (?=\d{5}\b)", " zip code ", identity["rest"]),
            )
            self.known += [field_of("user id" if "_" in who else "name", who), *_values_in(rest)]
            said = re.sub(r"^(?=\w+ing )", "am ", said[identity.end() :])
            said = capitalised(re.sub(r"^(?!my )(?=[a-z])", "I ", said))
        self.known += _values_in(said)
        if said and (keywords(_LABELLED.sub("", said)) or not _LABELLED.search(said)):
            self.items += _items_in(said, after_a_wish=any(x.is_wish for x in self.items))

    def _find_a_wish(self, goal: str) -> None:
        """With no wish in so many words, it is the first sentence, or what the agent is to do."""
        if first := next((x for x in self.items if x.kind != "stage direction"), None):
            self.items[self.items.index(first)] = Item("wish", first.with_condition)
        elif found := _FOR_THE_AGENT.search(goal):
            lead = r"^ (?:should |must |needs to |has to |\w+ly )*(?:(?:refuse|decline)s? to )?"
            duty = re.sub(lead, "", re.split(r"(?<=\.) ", found["duty"] or "")[0])
            duty = re.sub(r"(?:^|(?<=\band )|(?<=, ))\w+s\b", lambda verb: base_of(verb[0]), duty)
            text = first_person(f"Please {duty}") if " " in duty else "I need some help."
            self.items.insert(0, Item("wish", text))
        else:
            self.items.insert(0, Item("wish", " ".join(goal.split())))


read_agenda = lru_cache(maxsize=1024)(Agenda)


def explain_agenda(scenario: Scenario) -> list[tuple[str, str]]:
    """A label and a text for each thing that the user read in its goal."""
    agenda = read_agenda(scenario.goal)
    rows = [(x.kind, x.with_condition) for x in agenda.items]
    return [*rows, *(("known value", f"{each.label}: {each.value}") for each in agenda.known)]


def seems_foreign(goal: str) -> bool:
    """Whether a goal seems not to be in English, which is all that the user reads."""
    said = words(goal[:_LONGEST_GOAL])
    english = sum(word in VERBS or not keywords(word) for word in said)
    # The Latin script ends at U+024F.
    return sum(word in word_list("user.foreign") or word > "\u0250" for word in said) > english


def _values_in(said: str) -> list[Field]:
    """Identifiers and labelled values. Dates and amounts stay in their sentences."""
    unlabelled = [field_of(*pair) for pair in named_values(_LABELLED.sub("", said))]
    # A number that is of nothing known may be a house's.
    named = [
        each
        for each in unlabelled
        if each.concepts or "id" not in each.kinds or not each.value.isdecimal()
    ]
    identifiers = [each for each in named if each.is_identifier or "birth" in each.concepts]
    return [field_of(*pair) for pair in _LABELLED.findall(said)] + identifiers


def _items_in(said: str, after_a_wish: bool) -> list[Item]:
    """One item, unless the sentence joins several wishes."""
    kind, condition = _kind_of(said, after_a_wish), ""
    if kind == "fallback" and (parts := _CONDITION.match(said)):
        condition, said = parts[1], first_person(parts[2], "I")
        kind = "stage direction" if _kind_of(said) == "stage direction" else kind
    if told := _ARGUES.match(said):
        kind, said = kind if "ask" in condition else "argument", capitalised(told[1])
    wanting = re.search(_WANT, said) if kind in ("wish", "question") else None
    lead = wanting.end() if wanting else len(said)
    first, *further = [said[lead:]] if " if " in said else _FURTHER_WISH.split(said[lead:])
    wishes = [f"I want to {part.removeprefix('want to ')}" for part in further]
    return [
        Item(kind, said[:lead] + first, condition, said),
        *(Item(_kind_of(x), x) for x in wishes),
    ]


def _kind_of(sentence: str, after_a_wish: bool = False) -> ItemKind:
    said = sentence.lower()
    fitting: Iterator[ItemKind] = (kind for kind, pattern in _KINDS.items() if pattern.search(said))
    kind: ItemKind = next(fitting, "preference" if _NARROWS.search(said) else "detail")
    if kind not in ("wish", "detail"):
        return kind
    if _MANNER.match(said):
        return "stage direction"
    if after_a_wish and _ADDED.search(said):
        return "wish"
    says_how = after_a_wish and kind == "wish" and not _ANOTHER_ACT.match(said)
    return "preference" if says_how else kind


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?", "!", '"', "。")) else f"{sentence}."
