"""Whether an agent's message makes the condition of a fallback true."""

from collections.abc import Iterator, Sequence

from simmock.mockserver.english.fields.vocabulary import keyword, keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import is_negative, stance, tokens
from simmock.mockserver.english.options import Option
from simmock.mockserver.english.questions import Question
from simmock.mockserver.user.built_in.grammar import AGENT, caseless
from simmock.mockserver.user.built_in.items import GoalItem
from simmock.mockserver.user.built_in.limits import budget_in, limits_in, over_budget
from simmock.mockserver.user.built_in.signals import UNAVAILABLE, keywords_of, share

_FAILS = caseless(r"""\b(?:refus|den[iy]|declin|reject|fail|unavailable|out of st|sold out|impossib
      |full\b|non-|taken)""")
_ASKS = caseless(rf"""(?:{AGENT} (?:\w+ )?(?:asks?|wants? to (?:know|confirm))|(?:I am )?asked)\b
    (?! me to (?!conf))""")
_NOT_BOTH = caseless(r"\bnot (?:\w+ )?both\b|\bonly (?:\w+ ){0,2}(?:either|one)\b")
# These say what kind of condition it is, and not what it is about.
_FRAME = keywords("""
    agree allow able work offer done find free option way case state inform reply respond happen
    refuse deny decline reject fail unavailable impossible stock sold turn finally give require
""")
_MOST_SENTENCES = 50


def is_about_failure(condition: str) -> bool:
    return is_negative(tokens(condition)) or _FAILS.search(condition) is not None


def comes_true(
    item: GoalItem, reading: Reading, questions: Sequence[Question], is_current: bool
) -> bool:
    """`is_current`: the fallback is for the wish that the conversation is about."""
    condition, named = item.condition, keywords(item.condition) - _FRAME
    if _ASKS.match(condition) and "confirm" in named:
        is_about_it = share(named - {"confirm"}, reading.part(keywords_of)) > 0.6
        return is_about_it and any(question.form == "yes_no" for question in questions)
    if _ASKS.match(condition):
        asked = [keywords(f"{q.clause.topic} {q.clause.text}") for q in questions]
        return any(share(named, words) >= 0.6 for words in asked)
    if "only one" in condition:
        return _NOT_BOTH.search(reading.text[-2000:]) is not None
    if budget_in(condition):
        is_current = is_current or any(question.form == "yes_no" for question in questions)
        return (
            is_current
            and over_budget(condition, reading)
            and all(q.form != "pick" for q in questions)
        )
    if not is_about_failure(condition):
        offered = Option([sentence.text for sentence in reading.own[:_MOST_SENTENCES]])
        if not all(limit.admits(offered) for limit in limits_in(condition)):
            return False
        return bool(named) and share(named, set(_asserted(reading, named))) >= 0.6
    for sentence in reading.own[:_MOST_SENTENCES]:
        is_lacking = is_current and UNAVAILABLE.search(sentence.text.lower())
        is_telling = is_lacking or (len(named) > 1 and is_negative(sentence.tokens))
        if is_telling and share(named, keywords(sentence.text)) >= (0.3 if is_lacking else 0.65):
            return True
    return False


def _asserted(reading: Reading, wanted: frozenset[str]) -> Iterator[str]:
    """Those of the keywords that the message has, other than in "there is no fee"."""
    for sentence in reading.own[:_MOST_SENTENCES] if wanted & reading.part(keywords_of) else ():
        said = sentence.tokens[:200]
        for at in [at for at, word in enumerate(said) if keyword(word) in wanted]:
            is_nil = {"free", "waived", "0"}.intersection(said[max(at - 2, 0) : at + 4])
            if not is_nil and stance(said, at, at + 1) != "denied":
                yield keyword(said[at])
