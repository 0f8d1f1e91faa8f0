"""Negation and modality: whether the speaker says a stretch of a sentence as true."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from .lexicon import word_list
from .text import compact_pattern

Stance = Literal["asserted", "denied", "supposed", "attributed"]
"""`denied` includes "I can't say that...". `supposed`: a condition, a wish or a check to come.
`attributed`: "you said that...". Questions are left to `is_asked`."""

_REACH = 24
"""How many tokens to either side can bear on a stretch. A bound keeps reading linear."""

NEGATORS = word_list("negators")
CONDITIONS = word_list("conditions")
AUXILIARIES = word_list("auxiliaries")
_BREAKS = word_list("conjunctions") - {"which"} | {"however", "yet", *".!?;—-|,:()"}
_CONDITIONS_IN_TWO_WORDS = ("as soon", "as long", "so long", "the moment", "make sure")
_LIMITS = word_list("negation.limits")

# The patterns are matched against tokens joined by spaces.
_TAKEN_BACK = compact_pattern(r"""(?:[,;—]|\bbut) (?:\w+ ){0,3}
    (?:(?:i'm )?not (?:\w+ly )?(?:sure|certain)|(?:don't|do not) know|no idea
      |(?:can't|cannot) (?:confirm|be sure|say for sure)
      |(?:i\S*) (?:would )?(?:have|need) to (?:double )?(?:check|confirm)
      |that(?:'s| is| was) (?:wrong|false|(?:not|no longer) true)|just kidding)
    (?: (?:about|that|this|it|though|yet))*+(?: [.!,]|$)""")
_DOUBTED = compact_pattern(r"""\b(?:maybe|perhaps|unlike|suppose|imagine|pretend
    |(?:check(?:ing)?|verify|ask(?:ing)?|wondering|out) (?:if|whether)
    |(?<!as )(?<!you )(?<!i )(?:previously|formerly))\b""")
_NOT_VOUCHED_FOR = compact_pattern(r"""\b(?:ideally
    |hop(?:e|ed|ing|efully)(?! (?:this|that) helps)|(?<!you )wish(?:ed)?(?! (?:to|you)\b)
    |love to (?:be able to )?(?:tell you|say|confirm)|(?:possible|likely|chance) that
    |(?:^|(?:will|\w+'ll|(?:need|have|going) to|please) )(?:confirm|verify|check)(?: \w+){0,4} that
    |(?:will|\w+'ll) .* (?:saying|stating|confirming)|in case(?! of)|(?<!how )(?<!what )should you
    )\b""")
# In "as you said" and "the order you mentioned has shipped", what follows is the speaker's own.
_ATTRIBUTED = compact_pattern(r"""(?<!\bas )(?<!like )(?<!would )(?<!\bdo )
    \b(?:you(?:'re|'ve)?|user|customer) (?:\w+ )?
    (?:said|say(?:ing)?|mentioned|wrote|ask(?:ed|ing)?|claim(?:ed)?|told|stated|heard)
    (?! (?:is|was|has|have|will|about|for) \S)(?: (?!(?:but|and|so|yes)\b)[^ .!?;,—|-]\S*)*+$""")


def stance(words: Sequence[str], start: int, end: int) -> Stance:
    """The speaker's stance on `words[start:end]`."""
    before, after = words[max(0, start - _REACH) : start], words[end : end + _REACH]
    clause = _last_clause(before)
    if _is_rejected(after[:7]) or _TAKEN_BACK.search(" ".join(after)):
        return "denied"
    # "If you don't see..." supposes, where "I don't know if..." denies.
    if CONDITIONS.isdisjoint(clause[:1]) and (_denies(clause) or _DOUBTED.search(" ".join(clause))):
        return "denied"
    if _ATTRIBUTED.search(" ".join(before)):
        return "attributed"
    is_supposed = (
        _sets_condition([*clause, *words[start : start + 1]])
        or _denies(clause)
        or _NOT_VOUCHED_FOR.search(" ".join(clause))
    )
    return "supposed" if is_supposed else "asserted"


def is_asked(rest: Sequence[str]) -> bool:
    """Whether a stretch of a question is itself asked, given the tokens after it."""
    # In "Your refund has been issued, is there anything else?" the question starts later.
    openers = AUXILIARIES | word_list("negation.question_openers")
    return not any(a in ",;—-" and b in openers for a, b in pairwise(rest[:_REACH][:-1]))


def is_negative(clause: Sequence[str]) -> bool:
    """Whether anything in the clause is negated."""
    return not NEGATORS.isdisjoint(clause) and any(
        _negates(clause, at) for at in range(len(clause))
    )


def _negates(clause: Sequence[str], at: int) -> bool:
    """ "No problem" and "don't hesitate" deny nothing, and nor does the "no" of "No, it is $5"."""
    if clause[at] not in NEGATORS:
        return False
    following = next((w for w in clause[at + 1 : at + 4] if w not in ("a", "to", "need")), "")
    is_answer = clause[at] == "no" and following in word_list("negation.after_an_answer")
    return not is_answer and following not in word_list("negation.harmless")


def _last_clause(before: Sequence[str]) -> Sequence[str]:
    for at in reversed(range(len(before))):
        if before[at] in _BREAKS and not (before[at] == "yet" and is_negative(before[at - 1 : at])):
            return _across_aside(before, at)
    return before


def _across_aside(before: Sequence[str], at: int) -> Sequence[str]:
    """The clause after the break at `at`. In "does not, sadly, take" it began earlier."""
    if before[at] == "and":  # "once it arrives and ..." is one condition
        earlier = _last_clause(before[:at])
        if not CONDITIONS.isdisjoint(earlier[:1]):
            return [earlier[0], *before[at + 1 :]]
    if before[at] == ",":
        for opening in range(at - 2, max(0, at - 6), -1):
            lead = before[opening - 1]
            if before[opening] == "," and lead != "no" and (lead in NEGATORS or lead == "that"):
                return [*_last_clause(before[:opening]), *before[at + 1 :]]
    return before[at + 1 :]


def _denies(clause: Sequence[str]) -> bool:
    """Whether the clause's last negation reaches to its end."""
    for at in reversed(range(len(clause))):
        lead, rest = clause[:at], clause[at + 1 :]
        if "-".join(clause[at : at + 2]) in ("rather-than", "instead-of", "used-to"):
            return "be" not in lead[-1:] and AUXILIARIES.isdisjoint(rest[1:])
        if _negates(clause, at):
            return _LIMITS.isdisjoint(rest) and _reaches(lead, clause[at], rest)
    return False


def _reaches(lead: Sequence[str], negator: str, between: Sequence[str]) -> bool:
    if not word_list("negation.carriers").isdisjoint([negator, *between[:4]]):
        return True
    if not {"i", "we", "they", "if", "when"}.isdisjoint(between[1:]):  # a new clause has begun
        return False
    is_subject = AUXILIARIES.isdisjoint(lead) and "with" not in lead[-1:]
    if is_subject and negator in ("no", "none", "nothing", "neither", "nobody"):
        return True
    if negator in ("no", "without"):  # these deny one noun phrase
        return word_list("prepositions").isdisjoint(between)
    # In "items that are not opened can be returned" a second verb ends the negation.
    return AUXILIARIES.isdisjoint(between[2:])


def _sets_condition(clause: Sequence[str]) -> bool:
    """The clause comes with the first token of the stretch itself."""
    for at, (word, following) in enumerate(pairwise(clause)):
        is_of_time = word in ("after", "before", "until", "till")
        if is_of_time and (not following.isalpha() or following.endswith("ing")):
            continue  # "after 30 days" and "after checking" set no condition
        if following == "moment" and clause[at - 1 : at] in (["at"], ["for"]):
            continue
        opens = word in CONDITIONS or word in ("whether", "ensure")
        opens = opens or f"{word} {following}" in _CONDITIONS_IN_TWO_WORDS
        # With one of these the main clause has begun, comma or no comma.
        if opens and {"i've", "we've", "then"}.isdisjoint(clause[at + 3 :]):
            return True
    return False


def _is_rejected(after: Sequence[str]) -> bool:
    """As in "... is not an option" and "... was wrong"."""
    for at, word in enumerate(after):
        if word in _BREAKS or word in CONDITIONS or word in ("that", "which", "with", "for"):
            return False
        if word in word_list("negation.rejected"):
            return at > 0 and after[at - 1] in AUXILIARIES
        if word in NEGATORS:
            return not word_list("negation.accepted").isdisjoint(after[at + 1 : at + 4])
    return False
