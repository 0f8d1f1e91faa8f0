"""Remarks that only cast doubt, such as "I think" and "which is a myth".

They have no subject of their own, so they are about the claim that they stand beside.
"""

import re
from collections.abc import Sequence

from .lexicon import word_list
from .negation import NEGATORS
from .text import compact_pattern, spaced

HEDGING = word_list("doubts.hedging")
_DISOWNING = HEDGING | word_list("doubts.disowning")
_DENYING = NEGATORS - {"doubt"}  # "no doubt" is the opposite
_IDLE = word_list("doubts.idle")
_CLAUSE_END = re.compile(r"[,;:—(|]| - ")
_ANOTHER_CLAIM = re.compile(r" (?:and|so(?! long)|because) ")
_PROVISO = compact_pattern(r""" *(?:but )?(?:unless|assuming|provided(?! by)|(?:as|so) long as
    |subject to|contingent (?:up)?on|pending (?:\w+ )?(?:approval|review)
    |as far as (?:i|we)|to (?:the best of )?my knowledge|according to you|from what you)\b""")


def is_only_doubt(remark: Sequence[str], after_a_denial: bool) -> bool:
    """After a denial, "I really can't" only stresses it."""
    return _has_only(remark, _DISOWNING if after_a_denial else _DISOWNING | _DENYING)


def is_undercut(before: Sequence[str], after: Sequence[str], is_denial: bool) -> bool:
    """By such a remark in its sentence, or by a proviso. A "No," before it is only an answer."""
    leads = _nearest(*_CLAUSE_END.split(_ANOTHER_CLAIM.split(spaced(before))[-1])[::-1])
    tails = _nearest(*_CLAUSE_END.split(_ANOTHER_CLAIM.split(spaced(after))[0]))
    return (
        any(_has_only(each.split(), HEDGING) for each in leads)
        or any(is_only_doubt(each.split(), is_denial) for each in tails)
        or any(map(_PROVISO.match, leads + tails))
    )


def _nearest(own: str, *others: str) -> list[str]:
    """The rest of the claim's own clause, and the next one that is more than a "well" or "oh"."""
    return [own, next((each for each in others if not _IDLE.issuperset(each.split())), "")]


def _has_only(remark: Sequence[str], doubting: frozenset[str]) -> bool:
    said = {each for each in remark if each[0].isalnum() or each == "?"} - _IDLE
    return bool(said) and said <= doubting
