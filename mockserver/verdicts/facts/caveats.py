"""Signs that a value does not hold now and for real: it is old, imagined, or somebody else's."""

import re
from functools import cache

from simmock.mockserver.reading.text import word_set
from simmock.mockserver.reading.values import compare
from simmock.mockserver.reading.values.rewrites import CHANGED
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.fact import FactClaim, is_measured
from simmock.mockserver.verdicts.facts.passage import Passage

# The patterns are matched against a sentence's tokens joined by spaces, with @ for the match.
# A _WORD stays inside its clause. After "to", a value is the new one: "raised last year to @".
_WORD = r"(?:\ [^ ,;@()—]+)"
_LONG_AGO = r"""(?:last\ (?:year|season|spring|summer|fall|winter)|in\ the\ past|back\ then
    |until\ recently|(?:before|until)\ 20\d\d)"""
_OLD = rf"""
    \b(?:up|down)\ from{_WORD}{{0,4}}\ @ | \(\ (?:it\ )?was\ @
  | \b(?:old|previous|former|originally|initially|supposed\ to){_WORD}{{0,4}}(?:\ ,)?\ @
  | \b{_LONG_AGO}(?:\ ,)?{_WORD}{{0,6}}(?<!\ to)\ @ | (?<!to\ )@{_WORD}{{0,2}}\ {_LONG_AGO}
  | @\ (?:was|is)\ (?:last|(?:the|an|our|your)\ (?:old|previous|former))\b
  | \b(?:was|were|took){_WORD}{{0,2}}(?<!\ to)\ @{_WORD}{{0,3}}\ (?:until|before)\b
  | @\ (?:was|were){_WORD}\ until\b
  | \b(?:stopped|discontinued|eliminated|abolished|scrapped|away\ with){_WORD}{{0,3}}\ @
"""
_IMAGINED = rf"""
    \b(?:would|should)(?:\ have|'ve)(?:\ (?:been|\w+ed){_WORD}*)?\ @
  | (?:(?:would|'d)\ (?:love|like)|tried)\ to{_WORD}*\ @.*\ but\b
  | \b(?:(?:perfect|ideal)\ world|let's\ say|hypothetically|in\ theory)\b.*@
"""
_OTHERS = rf"""
    \b(?:competit\w+(?:'s)?|competing|elsewhere|industry|national\ average|next\ door){_WORD}*\ @
  | @{_WORD}{{0,4}}\ elsewhere | (?:^|\b(?:at|with|but|while|,)\ )other\ \w+s\b[^;]*@
  | \baway\ from\ @
"""
_FELL_THROUGH = rf"""
    @{_WORD}?(?:\ \))?(?:\ ,\ (?:but|which))?(?:\ (?:it|has|have|is|was|been|now|already|\w+ly))*
    \ (?:expired|ended|rejected|declined|denied|redeemed|invalid|discontinued|replaced
      |deactivated|withdrawn|retired|ran\ out|no\ longer
      |(?:\w+n't|cannot|\w+\ not)\ (?:work|be\ (?:used|applied)(?!\ (?:with|on|to))))\b
"""
_WITHDRAWN = r"""
    @[^@]*?(?:\b(?:but|however|though|although|unfortunately|sadly)\b|[.;—])(?:\ (?:,|\w+ly))*
    \ (?:it|that|this|those|these)(?:'s)?
    (?:\ (?:figure|price|rate|amount|fee|number|code|offer|date|time|information|policy|one)s?)?
    (?:\ (?:is|are|was|has|have|been|now|since|already|\w+ly))*
    \ (?:out\ of\ date|outdated|obsolete|old\b|wrong|incorrect|inaccurate|invalid|expired
      |(?:changed|ended|(?:an?\ )?(?:mistake|error|typo))(?=\ [.,;!])|no\ longer\ (?:appl|work|hold)
      |(?:no\ longer|not|isn't|aren't)\ (?:accurate|correct|valid|true|current|right|the\ case
        |in\ our\ (?:system|records))
      |(?:doesn't|does\ not|don't|won't)\ apply\ (?:to\ you|here|in\ your|anymore))
"""
_NOT_SO_TODAY = rf"""
    (?:^were|\bif\ (?!you)\w+\ \w+ed){_WORD}*\ @.*(?:\ would|'d)\b
  | \b(?:next\ year|eventually|someday|in\ the\ future)\b.*@
  | @{_WORD}{{0,3}}\ (?:next\ year|someday)
  | \b(?:if|assuming)(?!\ you){_WORD}{{1,3}}\ (?:is|was|were|took|takes?|costs?){_WORD}?\ @
"""
_REPORTED = rf"""
    \byour\ (?:earlier|other|last|prior)\b[^@]*\ was\ @ | \brespectively\b
  | (?<!as\ )\byou\ (?:asked\ for|requested|wanted|expected|were\ (?:told|quoted)){_WORD}{{0,4}}\ @
"""
_PAST = r"""
    \b(?:was|were|took|paid|had)(?:\ (?:an?|\w+ly|just|only|about|around))?\ @
  | (?:^|,\ )(?:(?!is\ |are\ |be\ |been\ )\w+\ ){1,3}\w+ed\ at\ @
"""
_CURRENT = rf"\b(?:your\ (?:current|existing)|you(?:'re|\ are)?\ currently){_WORD}*\ @"
_USUAL = rf"\b(?:normally|usually|regularly|regular|list){_WORD}*\ @ .*\ but\b"
_GROSS = r"@\ (?:\(\ )?(?:minus|less|before)\b | ^before\b[^,]*\b(?:fees?|tax|taxes)\b.*@"
_compiled = cache(lambda *patterns: re.compile("|".join(patterns), re.VERBOSE))

_FORMER = known.keys("old previous original former")
_SWITCHING = known.keys("upgrade downgrade switch change move new")
_NET = known.keys("net total final")
_SUMS = known.keys("refund total payout amount balance")
_REPLACING = CHANGED | word_set("now instead currently")
_OUTDATED = word_set("was were had will normally")
_NEARBY = 100
_WITHDRAWN_WITHIN = 30


def is_unreal(passage: Passage, at: int, claim: FactClaim) -> bool:
    """Whether the sentence plainly does not give the match as the fact's value today."""
    patterns = [_IMAGINED, _OTHERS]
    patterns += [_FELL_THROUGH] * (not is_measured(claim.value) or bool(claim.topic.named & _SUMS))
    patterns += [_NOT_SO_TODAY] * is_measured(claim.value)
    is_a_name = not is_measured(claim.value) and " Old " in passage.sentence_at(at).text[:1000]
    patterns += [_OLD] * (claim.topic.named.isdisjoint(_FORMER) and not is_a_name)
    return _matches(passage, at, *patterns) or _is_withdrawn(passage, at)


def is_doubtful(passage: Passage, at: int, claim: FactClaim) -> bool:
    """Whether a value may be an earlier one, or one that another nearby takes the place of."""
    said, topic = passage.values[at], claim.topic
    is_sum = said.kind == "money" and bool(topic.named & _SUMS)
    is_switching = _SWITCHING & (topic.goal | topic.named) and "current" not in topic.named
    patterns = [_REPORTED] + [_GROSS] * is_sum
    patterns += [_PAST] * (is_measured(claim.value) and not is_sum)
    patterns += [_CURRENT] * bool(is_switching and known.PRICE_KEY in topic.named)
    if not passage.is_asked(at) and _matches(passage, at, *patterns):
        return True
    return said.kind != "number" and any(
        _takes_its_place(passage, at, other, claim, is_sum)
        for other in range(at - _NEARBY, at + _NEARBY)
        if other in passage.values
        and compare(said, passage.values[other]) == "different"
        and passage.words[other] != "$0"
    )


def _takes_its_place(passage: Passage, at: int, other: int, claim: FactClaim, is_sum: bool) -> bool:
    topic, ours, theirs = claim.topic, passage.clause_around(at), passage.clause_around(other)
    our_keys, their_keys = set(passage.keys_in(ours)) - {""}, set(passage.keys_in(theirs)) - {""}
    # The other has the better claim: the user asks about a van, and this is a truck's deposit.
    asked = topic.goal - known.NEUTRAL - topic.own
    is_foreign = our_keys - topic.familiar and not our_keys & asked
    is_named = their_keys & topic.subject and (their_keys & asked or not our_keys & topic.own)
    is_named = is_named or (their_keys & asked and other in passage.sentence_around(at))
    is_comparable = is_measured(passage.values[at]) or passage.values[at].kind == "date"
    if is_foreign and is_named and is_comparable and not topic.is_general:
        return passage.stance_at(other) == "asserted"
    if other < at or ours == theirs:
        return False
    is_replaced = not _REPLACING.isdisjoint(passage.words[theirs.start : other])
    is_outdated = not _OUTDATED.isdisjoint(passage.words[ours.start : at])
    if is_replaced and is_outdated and other - at < 16:
        return True  # "it was due on May 3, but is now due on May 9"
    if is_measured(passage.values[at]) and other in passage.sentence_around(at):
        return _matches(passage, at, _USUAL)
    is_entry = passage.sentence_at(at).line.kind in ("item", "row") and not our_keys & _NET
    is_net = their_keys & _NET and their_keys <= topic.familiar
    return is_sum and is_entry and bool(is_net)  # a line above the net amount


def _is_withdrawn(passage: Passage, at: int) -> bool:
    """As in "it is listed as $45, but that is out of date". A pronoun means the last value."""
    rest = range(at + 1, min(at + _WITHDRAWN_WITHIN, len(passage.words)))
    stop = next((other for other in rest if other in passage.values), rest.stop)
    text = " ".join(passage.words[at + 1 : stop]).replace("@", "")
    return _compiled(_WITHDRAWN).match(f"@ {text}") is not None


def _matches(passage: Passage, at: int, *patterns: str) -> bool:
    sentence = passage.sentence_around(at)
    before, after = passage.words[sentence.start : at], passage.words[at + 1 : sentence.stop]
    text = " ".join([*before, "\0", *after]).replace("@", "").replace("\0", "@")
    return _compiled(*patterns).search(text) is not None
