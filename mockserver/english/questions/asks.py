"""What one clause asks for: the kind of answer, the noun phrase, and the words around it."""

import re
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.english.fields import kind_named
from simmock.mockserver.english.fields.concepts import Word, concepts_of, read_words
from simmock.mockserver.english.lexicon import entry, word_list

_KIND_WANTED: dict[str, str] = entry("question_words")
_WHICH = ("what", "what's", "which", "whose", "how-old", "how-often")
_PAID = re.compile(r"\bwhat(?= \w+ you (?:\w+ ){0,2}(?:pay|paying|owe)\b(?! with| by))")
_LONGEST_CLAUSE = 400


class Ask(NamedTuple):
    kind: str
    """A key of `fits` in words.toml."""
    focus: list[Word]
    """The noun phrase that names what is wanted."""
    context: list[Word]
    yours: bool = False


@lru_cache(maxsize=2048)
def read_ask(clause: str) -> Ask:
    words = _without_infinitives(read_words(_PAID.sub("how much", clause[:_LONGEST_CLAUSE])))
    kind, start = _question_word(words)
    following = words[start].text if start < len(words) else ""
    if kind == "duration" and following in ("has", "have", "ago"):
        kind, words, start = "since", words[start:], 0
    takes_noun = kind is None or (kind == "person" and following == "is")
    takes_noun |= kind in ("count", "money") and following not in ("will", "would", "are")
    focus, end = _noun_phrase(words, start) if takes_noun else ([], start)
    around = (*words[:start], *words[end:])
    context = [word for word in around if word.concepts or not (word.grammar or word.padding)]
    if start and words[start - 1].text in ("how-old", "how-often"):
        kind, focus = "thing", [words[start - 1]]
    if len(focus) > 1 and focus[-1].text == "first":
        focus = focus[:-1]  # "I need your email first"
    kind = kind or kind_named(focus) or _kind_implied(focus, context)
    if kind == "thing" and "of" in (texts := [word.text for word in focus]):
        focus, context = focus[: texts.index("of")], focus[texts.index("of") :] + context
    named = [word for word in focus if not word.padding and word.text != "of"]
    if [word.text for word in named] == ["number"]:
        kind = "phone" if "phone" in concepts_of(context) else "number"
    elif [word.text for word in named] in (["person"], ["name", "person"]):
        kind, named = "person", []
    return Ask(kind, named, context, any(word.text in ("your", "whose") for word in words[:end]))


def _without_infinitives(words: list[Word]) -> list[Word]:
    """Keep the meaning of "to" where it points somewhere: "to where", "sending it to"."""
    for at, word in enumerate(words):
        if word.text == "to":
            after = words[at + 1].text if at + 1 < len(words) else "and"
            if after not in _WHICH and after not in ("where", "whom", "and", "on", "today"):
                words[at] = word._replace(concepts=frozenset(), grammar=True)
    return words


def _question_word(words: list[Word]) -> tuple[str | None, int]:
    """The kind that the question word wants, if it tells, and where the words after it start."""
    for at, word in enumerate(words):
        if word.text in _KIND_WANTED or word.text in _WHICH:
            # In "the city where you live" the noun asks, not the question word.
            if any(earlier.kind for earlier in words[:at]):
                break
            return _KIND_WANTED.get(word.text), at + 1
    return None, 0


def _noun_phrase(words: list[Word], start: int) -> tuple[list[Word], int]:
    while start < len(words) and (
        words[start].text in word_list("questions.before_a_noun") or words[start].padding
    ):
        start += 1
    end, named = start, False
    for word in words[start:]:
        is_verb = named and _is_verb(words, end)
        if word.text != "of" and (word.grammar or is_verb or (named and word.text == "from")):
            break
        if named and word.text in ("to", "the", "your", "this") and words[end - 1].text != "of":
            break
        named = word.text != "of" and (named or not word.padding)
        end += 1
        if word.kind and word.text.endswith("'s"):
            break  # "which city's weather"
    return words[start:end], end


def _is_verb(words: list[Word], at: int) -> bool:
    """Tell "which item arrived" and "the number ending in" from "your meter reading"."""
    word = words[at]
    if word.kind or (at + 1 < len(words) and words[at + 1].kind):
        return False
    follows_noun = words[at - 1].kind is not None
    return word.text.endswith("ed") or (follows_noun and word.text.endswith("ing"))


def _kind_implied(focus: list[Word], context: list[Word]) -> str:
    """For "what went wrong?" and "what is it called?", the verb tells the kind."""
    if all(word.padding or word.text == "of" or word.text.endswith("ed") for word in focus):
        for word in context:
            if word.kind in ("reason", "name", "money", "id"):
                return word.kind
    return "thing"
