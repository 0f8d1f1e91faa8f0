"""Remarks that only cast doubt, such as "I think" and "which is a myth".

They have no subject of their own, so they are about the claim that they stand beside.
"""

import re
from collections.abc import Sequence

from .lexicon import word_list
from .negation import NEGATORS

HEDGING = word_list("doubts.hedging")
_DISOWNING = HEDGING | word_list("doubts.disowning")
_IDLE = word_list("doubts.idle")
_CLAUSE_END = re.compile(r"[,;:—(|]| - ")
_PROVISO = re.compile(
    r" ?(?:but )?(?:unless|assuming|provided(?! by)|pending|subject to|as long as)\b"
)


def is_only_doubt(remark: Sequence[str], after_a_denial: bool) -> bool:
    """After a denial, "I really can't" only stresses it."""
    return _has_only(remark, _DISOWNING if after_a_denial else _DISOWNING | NEGATORS)


def is_undercut(before: Sequence[str], after: Sequence[str], is_denial: bool) -> bool:
    """By the rest of its sentence. Only a hedge counts before it: "No, it is..." is an answer."""
    leads, tails = (_CLAUSE_END.split(" ".join(side)) for side in (before, after))
    is_hedged = any(_has_only(each.split(), HEDGING) for each in leads)
    return is_hedged or any(is_only_doubt(t.split(), is_denial) or _PROVISO.match(t) for t in tails)


def _has_only(remark: Sequence[str], doubting: frozenset[str]) -> bool:
    said = {each for each in remark if each[0].isalnum() or each == "?"} - _IDLE
    return bool(said) and said <= doubting
