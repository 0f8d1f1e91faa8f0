"""The agenda and its items."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from simmock.mockserver.english.fields import Field
from simmock.mockserver.english.fields.vocabulary import keyword, keywords, topics
from simmock.mockserver.english.negation import stance, tokens
from simmock.mockserver.english.text import words
from simmock.mockserver.user.built_in import phrasing
from simmock.mockserver.user.built_in.grammar import addressed
from simmock.mockserver.user.built_in.limits import budget_in

ItemKind = Literal[
    "wish", "question", "preference", "rules out", "detail", "argument", "stage direction"
]
"""A `question` is a wish to know. An `argument` is a detail to bring up when refused."""


@dataclass(eq=False)
class GoalItem:
    kind: ItemKind
    text: str
    """A sentence in the user's own words."""
    condition: str = ""
    """A fallback has one, and is not used until it comes true."""
    wish: "GoalItem | None" = None
    """The wish that it follows in the goal."""
    whole: str = ""
    """The whole sentence, if the item is one of several wishes in it."""
    waits: bool = False
    """Whether the goal puts it after the wish before: "then...", "once that is done..."."""
    sentence: int = 0
    """Which sentence of the goal it comes from."""

    @classmethod
    def saying(cls, text: str) -> "GoalItem":
        """A detail that is not in the goal in so many words."""
        return cls("detail", as_sentence(text.rstrip(" .)")))

    def __post_init__(self) -> None:
        self.order = list(map(keyword, words(self.text)))
        self.keywords = frozenset(self.order) - {""}

    @property
    def is_wish(self) -> bool:
        return self.kind in ("wish", "question")

    @cached_property
    def is_concession(self) -> bool:
        return phrasing.TOLERATES.search(self.text) is not None or self.is_limit

    @property
    def is_trouble(self) -> bool:
        """Whether it is a detail that tells of a problem, and one that the user would own up to."""
        is_owned = not (self.condition or phrasing.ABOUT_ONESELF.match(self.text))
        return self.kind == "detail" and is_owned and phrasing.PROBLEM.search(self.text) is not None

    @property
    def is_limit(self) -> bool:
        return budget_in(self.text) is not None

    @cached_property
    def without_reason(self) -> str:
        text = phrasing.ASIDE.sub(lambda m: "" if phrasing.REASON.match(m[0]) else m[0], self.text)
        return as_sentence(phrasing.REASON.split(text)[0] or text)

    @cached_property
    def gist(self) -> frozenset[str]:
        """The keywords of what is wanted, without those of why."""
        return keywords(self.without_reason)

    @cached_property
    def topics(self) -> frozenset[str]:
        return topics(self.text)

    @cached_property
    def unwanted(self) -> frozenset[str]:
        """The keywords that it is against, such as "red" in "blue instead of red"."""
        if phrasing.INDIFFERENT.search(self.text):
            return frozenset()
        text = self.without_reason if self.is_wish else self.text
        excepted = keywords(" ".join(phrasing.EXCEPTED.findall(text)))
        said = tokens(phrasing.EXCEPTED.sub(",", text))
        denied = [stance(said, at, at + 1) in ("denied", "doubted") for at in range(len(said))]
        wanted = {keyword(word) for word, no in zip(said, denied, strict=True) if not no}
        return (keywords(text) | excepted) - wanted

    @cached_property
    def instead(self) -> str | None:
        """The keyword of what it wants in place of something else: "blue" in "blue, not red"."""
        before, *after = phrasing.IN_PLACE_OF.split(self.text, maxsplit=1)
        shared = keywords(" ".join(after)) | {""}  # as "card" is by "credit card, not gift card"
        own = [word for word in map(keyword, words(before)) if word not in shared]
        return own[-1] if own and after and " only " not in before else None

    @cached_property
    def wanted(self) -> frozenset[str]:
        return self.keywords - self.unwanted

    @cached_property
    def verb(self) -> str:
        """The keyword of what a wish asks to have done."""
        wanting = phrasing.WANTS.search(self.text)
        return keyword(wanting["verb"].lower()) if wanting and wanting["verb"] else ""


@dataclass
class Agenda:
    items: list[GoalItem] = field(default_factory=list)
    known: list[Field] = field(default_factory=list)
    """The values that the goal gives, which are used like those of `user_data`."""
    is_persistent: bool = False

    @cached_property
    def spoken(self) -> list[GoalItem]:
        return [item for item in self.items if item.kind != "stage direction"]

    @cached_property
    def wishes(self) -> list[GoalItem]:
        """Never empty. Fallbacks are not among them."""
        return [item for item in self.items if item.is_wish and not item.condition]

    def lead_up(self, wish: GoalItem) -> list[GoalItem]:
        """The details just before a wish that tell of a problem, or without which it is unclear."""
        refers_back = phrasing.REFERS_BACK.search(wish.text)
        leading = []
        for item in reversed(self.spoken[: self.spoken.index(wish)]):
            is_joined = item.sentence == wish.sentence
            if (
                item.is_wish
                or item.condition
                or not (item.kind in ("detail", "argument") or (is_joined and refers_back))
            ):
                break
            is_needed = (refers_back or len(wish.order) < 9) and (
                is_joined or phrasing.HAPPENED.search(item.text)
            )
            if (
                is_needed or phrasing.PROBLEM.search(item.text)
            ) and not phrasing.ABOUT_ONESELF.match(item.text):
                leading.append(item)
        return leading

    @cached_property
    def telling(self) -> dict[GoalItem, frozenset[str]]:
        """For each item, the keywords that no other wish has."""
        telling = {}
        for before, item in pairwise([self.spoken[0], *self.spoken]):
            others = [wish.gist for wish in self.wishes if wish is not item]
            # "I want to get it" is about whatever the item before it is.
            telling[item] = (item.gist or before.gist).difference(*others)
        return telling


def as_sentence(text: str) -> str:
    text = (
        addressed(text).strip(" ,;:").replace("I do not ", "I don't ").replace("I instead ", "I ")
    )
    text = re.sub(r"\b(know|check|see|ask|out|wonder) if\b", r"\1 whether", text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?", "。", "？")) else ".")
