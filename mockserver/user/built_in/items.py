"""What one sentence of a goal is for, by its wording in the first person."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from simmock.mockserver.english.lexicon import keywords, word_list
from simmock.mockserver.english.text import compact_pattern, words
from simmock.mockserver.user.built_in.first_person import AFTERWARDS
from simmock.mockserver.user.built_in.options import limits_in

Kind = Literal[
    "wish",
    "question",
    "preference",
    "rules out",
    "detail",
    "argument",
    "fallback",
    "stage direction",
]

WANT = (
    r"\b(?:want|wanna|need|wish|(?:'d|would) (?:also )?like|ask|request|demand"
    r"|(?:try|look|hop|call)ing)\b"
)
# These are matched in lower case. The first that matches gives the kind.
_KINDS: dict[Kind, re.Pattern[str]] = {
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
    "preference": compact_pattern(r"""^i(?:'d| would)?(?: \w+)?
        [ ](?:prefer|rather|am (?:willing|ok|fine|happy with))"""),
    "wish": re.compile(rf"\b(?:i|my)\b[^.]*{WANT}"),
}
_NARROWS = re.compile(r"\b(?:budget|prefer\w*|at most|no more than|up to|only)\b")
_QUALIFIED = compact_pattern(r"""\b(?:if|unless|only|but|except|instead|rather|without|prefer\w*
    |\w{3,}est(?<!request)(?<!interest)(?<!guest)|most|least|possible
    |up to|under|before|after)\b""")
UNWANTED = compact_pattern(r"""
    (?:(?:^|, )(?:not|no|never)
       |(?:not|n't|never) (?:want|wish|accept|need|take|like|pay|agree)
       |\b(?:except|without(?! \w+ing)|rather than|but keep|not the
       |i (?:decline|refuse|won't|can't do)))
    (?: to (?:accept|take))?[ ]((?:(?! but | so | because | unless )[^,.;])+)""")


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
        phrases = [each for each in UNWANTED.findall(self.text.lower()) if not limits_in(each)]
        return [keywords(part) for phrase in phrases for part in phrase.split(" or ")]

    @cached_property
    def is_qualified(self) -> bool:
        """Whether it is, or holds, a preference, a condition or a prohibition."""
        if self.is_wish:
            return bool(self.unwanted or _QUALIFIED.search(self.text.lower()))
        return bool(self.unwanted) or self.kind in ("preference", "rules out", "fallback")

    @property
    def with_condition(self) -> str:
        return f"{self.condition}, {self.text}" if self.condition else self.text

    @property
    def is_wish(self) -> bool:
        return self.kind in ("wish", "question")


def kind_of(sentence: str, after_a_wish: bool = False) -> Kind:
    said = sentence.lower()
    otherwise: Kind = "preference" if _NARROWS.search(said) else "detail"
    kind = next((kind for kind, pattern in _KINDS.items() if pattern.search(said)), otherwise)
    if _is_a_manner(said) and (kind == "detail" or re.search(" not | be | stay ", said)):
        return "stage direction"
    if not after_a_wish or kind not in ("wish", "detail"):
        return kind
    if re.match(AFTERWARDS, said) or re.search(rf"\balso {WANT}|{WANT} (?:to )?also", said):
        return "wish"
    # After a first wish, "I want to pay by card" and "I want a window seat" only say how.
    acts = re.match(rf"(?:[^,]*, )?i(?: \w+)? ?{WANT} (?:you )?to (\w+)", said)
    is_new = acts and acts[1] not in word_list("user.of_means")
    return kind if is_new or kind == "detail" else "preference"


def _is_a_manner(said: str) -> bool:
    """As "I am terse and shy" is, and "I am upset about my bill" is not."""
    is_bare = re.match(
        r"(?:i am|i'm|(?:i [\w ]{1,9} )?(?:be|stay)) (?!.*(?:\b(?:the|my)\b|\d))", said
    )
    return bool(is_bare and word_list("user.manners").intersection(words(said)))
