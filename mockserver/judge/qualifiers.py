"""What stands around a fact's value in a sentence, and may make something else of it.

`places` are the positions of the value's tokens, and `unknown` those of the words that neither the
scenario nor the user has.
"""

import re
from collections.abc import Sequence

from ..english.doubts import HEDGING
from ..english.lexicon import word_list
from ..english.negation import AUXILIARIES, CONDITIONS
from ..english.values import Date, Quantity
from .statements import CLAUSE_BREAKS, Keyed

CORRECTIONS = word_list("facts.corrections")
EXCEPTING = {"unless", "except", "but"}
REFERRING = {"that", "that's", "this", "it", "it's", "they", "they're"}
OF_A_WAIT = word_list("facts.of_a_wait")
_BEFORE_A_VALUE = word_list("facts.before_a_value")
_AFTER_A_VALUE = word_list("facts.after_a_value") | CORRECTIONS
_QUALIFIERS = (CONDITIONS | OF_A_WAIT) - _BEFORE_A_VALUE | HEDGING | word_list("facts.qualifiers")
_PHRASE_BREAKS = AUXILIARIES | CLAUSE_BREAKS | word_list("prepositions")
_NOUN_BREAKS = _PHRASE_BREAKS - {"of"}
_RELATING = {"by", "to", "at", "for", "as", "from"}
_NARROWING = {"for", "on", "with", "in", "at", "during"}
_SOME_DAYS = re.compile(r"weekends|[a-z]+days")
_RECURS = re.compile(r"(?:an?|per|each) (?:minute|hour|day|night|week|month|year)$")
_BOUNDING = {"to", "from", "by", "via", "within", "under", "through", "between"}


def qualifiers_of(said: Keyed, near: Sequence[str], places: list[int]) -> frozenset[str]:
    found = _QUALIFIERS.intersection(near) | EXCEPTING.intersection(said.tokens)
    found |= CLAUSE_BREAKS.intersection(said.tokens[places[0] : places[-1]])
    found |= said.signs(places)
    for at in places:
        value = said.values.get(at)
        if value and value.kind == "duration":  # "2 days after delivery"
            found -= {"after", "before"}.intersection(said.tokens[at + 1 : at + 2])
        elif isinstance(value, Date) and value.year is None:
            found |= _years_beside(said.tokens, at)
        found |= _BEFORE_A_VALUE.intersection(said.tokens[max(at - 3, 0) : at])
        found |= _AFTER_A_VALUE.intersection(said.tokens[at + 1 : at + 3])
    return found


def is_special_case(
    said: Keyed, clause: range, named: set[int], places: list[int], unknown: set[int]
) -> bool:
    """Whether a word that the scenario lacks makes it another thing, or one case of this one."""
    core = named.union(places)
    if any(at - 1 in unknown or at + 1 in unknown for at in named):  # "express shipping"
        return True
    persons, lead = word_list("pronouns") - REFERRING, range(clause.start, min(core))
    doer = next((at for at in lead if at in unknown or said.tokens[at] in persons), None)
    after = range(places[-1] + 1, clause.stop)
    has_verb = after and said.tokens[after[0]] in AUXILIARIES
    verb = next((at for at in after if said.keys[at]), None) if has_verb else None
    if doer in unknown or verb in unknown:  # "Acme charges $5", "the fee of $5 has lapsed"
        return True
    is_narrowing = False
    for at, token in enumerate(said.tokens[: clause.stop]):
        if token in _PHRASE_BREAKS:  # "shipping for members", "in Canada, ..."
            # "On your plan, ..." only names the customer's own case.
            opens = at == 0 and (token == "for" or said.tokens[1] not in ("your", "the"))
            is_narrowing = token in _NARROWING and (opens or at - 1 in core)
        if is_narrowing and (at in unknown or (_SOME_DAYS.fullmatch(token) and at not in places)):
            return True
    return False


def is_led_astray(said: Keyed, subject: int, first: int, unknown: set[int]) -> bool:
    """Whether the words from the subject to the value change it: "is half of", "is cut by"."""
    tokens = said.tokens
    breaks = [at for at in range(subject + 1, first) if tokens[at] in _NOUN_BREAKS]
    verbs = [at for at in breaks if tokens[at] in AUXILIARIES]
    # With no verb, or with two, the value may have a label or a clause of its own.
    start = breaks[-1] if breaks and len(verbs) < 2 else subject + 1
    if verbs and verbs[0] < start and tokens[start] in _RELATING:
        start -= 1
    lead = range(start, first)
    has_amount = any(isinstance(said.values.get(at), Quantity) for at in lead)
    return (has_amount and first in said.values) or not unknown.isdisjoint(lead)


def goes_on(said: Keyed, last: int, unknown: set[int], may_recur: bool) -> bool:
    """Whether what follows a typed value changes it: "$25 higher", "$25 (CAD)", "$25 a day"."""
    tokens, after = said.tokens, last + 1
    if last not in said.values:
        return False
    if after in said.values:
        return said.values[after].kind == "number"
    if said.values[last].kind == "money" and _BOUNDING.intersection(tokens[after : after + 1]):
        # "$5 to Canada" and "$5 from 1 March" are other prices, and "$5 by 1 March" is a deadline.
        bound = after + 2 if tokens[after + 1 : after + 2] == ("the",) else after + 1
        return bound in unknown or (bound in said.values and tokens[after] not in ("by", "within"))
    is_aside = tokens[after : after + 3 : 2] == ("(", ")")
    if is_aside or (_RECURS.match(" ".join(tokens[after : after + 2])) and not may_recur):
        after += 1
    return after in unknown and tokens[after] not in ("before", "after")


def _years_beside(tokens: Sequence[str], at: int) -> set[str]:
    """Those that the date did not take in: "March 14 (2024)", "March 14 last year", "14 Mar 24"."""
    around = tokens[max(at - 2, 0) : at + 4]
    following = [each for each in tokens[at + 1 : at + 3] if each != ","][:1]
    short = (each for each in following if re.fullmatch(r"\d\d", each))
    return {*short, *(each for each in around if re.fullmatch(r"year|(?:19|20)\d\d", each))}
