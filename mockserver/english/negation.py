"""Negation and modality: whether the speaker says a stretch of a sentence as true."""

import re
from collections.abc import Sequence
from typing import Literal

from .lexicon import any_of, word_list
from .text import compact_pattern, spaced

Stance = Literal["asserted", "denied", "supposed", "attributed"]
"""`denied` includes "I can't say that...". `supposed`: a condition, a wish or a check to come.
`attributed`: "you said that...". Questions are left to `is_asked`."""

_REACH = 24
"""How many tokens to either side can bear on a stretch. A bound keeps reading linear."""

NEGATORS = word_list("negators")
CONDITIONS = word_list("conditions")
AUXILIARIES = word_list("auxiliaries")

# The patterns are matched against tokens joined by spaces, with a space at each end.
_BREAK = (
    rf"(?:(?!which|(?<=\bas )though){any_of('conjunctions')}|however|(?<!not )(?<!n't )yet"
    r"|[-.!?;—|,:()])"
)
# "No doubt" and "don't hesitate" deny nothing, and nor does the "no" of "No, it is $5".
_NEGATION = compact_pattern(rf"""(?<= )(?!no {any_of("negation.after_an_answer")} )
    (?!(?:(?<= no )|(?<=without a ))doubt|(?<=goes )without){any_of("negators")}(?= )
    (?!(?: a| to| need){{0,2}} {any_of("negation.harmless")} )""")
_CONTRAST = re.compile(r"(?<= )(?:rather than|instead of|(?<!\bbe )used to)(?= )")
# As in "does not, sadly, take".
_ASIDE = re.compile(rf"(?<= )(?!no )({any_of('negators')}|that) ,(?: [^ ,]+){{1,4}} ,")
# "After 30 days", "after checking" and "for the moment" set no condition. With "I've" or "then"
# the main clause has begun, comma or no comma.
_CONDITION = compact_pattern(rf"""[ ](?!(?:after|before|until|till) (?:\S*\d|\w+'s |\w+ing ))
    (?:(?:{any_of("conditions")}|whether|ensure) \S+
      |as soon|as long|so long|make sure|(?<!\bat )(?<!\bfor )the moment)
    [ ](?!\S+ (?:\S+ )*(?:i've|we've|then) )""")
# As in "... was wrong" and "... is not an option".
_REJECTED = compact_pattern(rf"""
    (?: (?!(?:{_BREAK}|{any_of("conditions")}|that|which|with|for) )\S+){{0,5}}[ ]
    (?:{any_of("auxiliaries")} {any_of("negation.rejected")}
      |{any_of("negators")}(?: \S+){{0,2}} {any_of("negation.accepted")})[ ]""")
_NEW_QUESTION = re.compile(
    rf" [-,;—] (?:{any_of('auxiliaries')}|{any_of('negation.question_openers')}) \S"
)
_TAKEN_BACK = compact_pattern(r"""(?:[,;—]|\bbut) (?:\w+ ){0,3}
    (?:(?:i'm )?not (?:\w+ly )?(?:sure|certain)|(?:don't|do not) know|no idea
      |(?:can't|cannot) (?:confirm|be sure|say for sure)
      |(?:i\S*) (?:would )?(?:have|need) to (?:double )?(?:check|confirm)
      |that(?:'s| is| was)(?: wrong| false|(?:n't| not| no longer) (?:true|the case))|just kidding)
    (?: (?:about|that|this|it|though|yet))*+(?: [.!,]| $)""")
_DOUBTED = compact_pattern(r"""\b(?:maybe|perhaps|unlike|suppose|imagine|pretend
    |(?:wrong|false|misleading|inaccurate|incorrect|premature|early|soon) to (?:say|claim|tell)
    |(?:check(?:ing)?|verify|ask(?:ing)?|wondering|out) (?:if|whether)
    |(?<!as )(?<!you )(?<!i )(?:previously|formerly))\b""")
_NOT_VOUCHED_FOR = compact_pattern(r"""(?:^|\b)(?:ideally
    |hop(?:e|ed|ing|efully)(?! (?:this|that) helps)|(?<!you )wish(?:ed)?(?! (?:to|you)\b)
    |love to (?:be able to )?(?:tell you|say|confirm)|(?:possible|likely|chance) that
    |(?:^ |(?:will|\w+'ll|(?:need|have|going) to|please) )(?:confirm|verify|check)(?: \w+){0,4} that
    |(?:will|\w+'ll) .* (?:saying|stating|confirming)|in case(?! of)|(?<!how )(?<!what )should you
    )\b""")
# In "as you said" and "the order you mentioned has shipped", what follows is the speaker's own.
_ATTRIBUTED = compact_pattern(r"""(?<!\bas )(?<!like )(?<!would )(?<!\bdo )
    \b(?:you(?:'re|'ve)?|user|customer) (?:\w+ )?
    (?:said|say(?:ing)?|mentioned|wrote|ask(?:ed|ing)?|claim(?:ed)?|told|stated|heard)
    (?! (?:is|was|has|have|will|about|for) \S)(?: (?!(?:but|and|so|yes)\b)[^ .!?;,—|-]\S*)*+ $""")


def stance(before: list[str], stretch: list[str], after: list[str]) -> Stance:
    """The speaker's stance on a stretch. What the stretch itself says does not bear on it."""
    lead, rest = spaced(before[-_REACH:]), spaced(after[:_REACH])
    clause = _last_clause(lead)
    is_denied = _denies(clause)
    if _REJECTED.match(rest) or _TAKEN_BACK.search(rest):
        return "denied"
    # "If you don't see..." supposes, where "I don't know if..." denies.
    if CONDITIONS.isdisjoint(clause.split()[:1]) and (is_denied or _DOUBTED.search(clause)):
        return "denied"
    if _ATTRIBUTED.search(lead):
        return "attributed"
    is_conditional = _CONDITION.search(spaced(clause.split() + (stretch or after)[:1]))
    return (
        "supposed" if is_denied or is_conditional or _NOT_VOUCHED_FOR.search(clause) else "asserted"
    )


def is_asked(rest: Sequence[str]) -> bool:
    """Whether a stretch of a question is itself asked, given the tokens after it."""
    # In "Your refund has been issued, is there anything else?" the question starts later.
    return not _NEW_QUESTION.search(spaced(rest[:_REACH]))


def is_negative(clause: Sequence[str]) -> bool:
    """Whether anything in the clause is negated."""
    return not NEGATORS.isdisjoint(clause) and bool(_NEGATION.search(spaced(clause)))


def _last_clause(before: str) -> str:
    """With any condition that "and" carries on: "once it arrives and ..." is one condition."""
    joined = re.split(rf" (?!and ){_BREAK}(?= )", _ASIDE.sub(r"\1", before))[-1]
    earlier, _, last = joined.rpartition(" and ")
    is_carried_on = re.search(rf"(?:^| and) {any_of('conditions')}\b", earlier)
    return f" if {last}" if is_carried_on else f" {last.lstrip()}"


def _denies(clause: str) -> bool:
    """Whether the clause's last negation reaches to its end."""
    found = [*_NEGATION.finditer(clause), *_CONTRAST.finditer(clause)]
    if not found:
        return False
    last = max(found, key=re.Match.start)
    lead, negator, rest = clause[: last.start()].split(), last[0], clause[last.end() :].split()
    if negator not in NEGATORS:
        return AUXILIARIES.isdisjoint(rest)
    if not word_list("negation.limits").isdisjoint(rest):
        return False
    if not word_list("negation.carriers").isdisjoint([negator, *rest[:4]]):
        return True
    if not {"i", "we", "they", "if", "when"}.isdisjoint(rest[1:]):  # a new clause has begun
        return False
    is_subject = AUXILIARIES.isdisjoint(lead) and "with" not in lead[-1:]
    if is_subject and negator in ("no", "none", "nothing", "neither", "nobody"):
        return True
    if negator in ("no", "without"):  # these deny one noun phrase
        return word_list("prepositions").isdisjoint(rest)
    # In "items that are not opened can be returned" a second verb ends the negation.
    return AUXILIARIES.isdisjoint(rest[2:])
