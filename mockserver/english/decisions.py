"""What a message refuses, agrees to or reports as done, and whether that settles a request."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase, digits
from typing import Literal, NamedTuple, get_args

from .actions import PARTICIPLE, action_stance
from .lexicon import any_of, key, key_list
from .message import Reading, Sentence
from .text import compact_pattern, normalised, sentences, words

Kind = Literal["done", "agreed", "refused", "withheld"]
"""`agreed`: promised, or under way. `withheld`: refused until the user gives something."""

_CANNOT = "(?:can't|cannot|can not|won't|will not)"
_ABLE = "(?:able|allowed|permitted|authori[sz]ed|in a position|at liberty)"
_NOT = "(?:isn't|aren't|doesn't|don't|not|no longer)"
# Each cue ends where the verb or the thing decided begins. A "~" stands for any adverbs.
_CUES: dict[Kind, tuple[str, ...]] = {
    "refused": (
        rf"(?:i|we|and) ~{_CANNOT}(?: be able to| be)?",
        rf"(?:i|we)(?:'m|'re| am| are) ~(?:unable|not ~{_ABLE}) to",
        r"(?:i|we) ~(?:don't|do not|never)(?= (?:offer|allow|accept|give|issue|provide|share)\b)",
        r"(?:i|we) ~(?:must|have to) ~(?:decline|refuse)|(?:i|we)'d rather not",
        r"(?:i|we) (?:don't|do not) have the (?:ability|authority|capability) to",
        r"(?:i|we) can only(?= share| discuss)|only the \w+ (?:\w+ )?can",
        rf"(?:can only be|are only)(?= {PARTICIPLE} (?:in person|by|within))",
        rf"{_CANNOT} ~be(?= {PARTICIPLE})",
        rf"no(?= \w+ can be {PARTICIPLE})",
        rf"{_NOT} ~(?:allowed|permitted|eligible|entitled|possible|available|qualif\w+)",
        rf"{_NOT} something (?:i|we)(?: can|'m able to)",
        rf"(?:non-?|{_NOT} )(?=(?:refund|return|transfer|change)able)",
        r"(?:been|is|was|status:) ~(?:denied|declined|rejected)",
        r"(?:is|are|we're) ~(?:confidential|sold out|fully booked)",
        r"too late|against .{1,20} policy|(?:is|falls) ~outside(?= .{1,40} (?:window|period))",
    ),
    "done": (
        rf"(?:i|we)(?:'ve| have)? ~(?={PARTICIPLE})",
        rf"(?:been|is|was|were|it's|you're) ~(?={PARTICIPLE}|complete\b|successful\b|on its way)",
    ),
    "agreed": (
        r"(?:(?:i|we)(?:'ll| will)|let me) ~",
        r"(?:i'm|i am|we're|we are) ~(?=\w+ing\b)",
        rf"(?:will be|is being) ~(?={PARTICIPLE})|you(?:'ll| will) (?=receive|get)",
    ),
}
_ADVERBS = r"(?:(?:\w+ly|now|just|also|all|still|already|go(?:ne)? ahead and) ){0,3}"
_ANY_CUE = "|".join(f"(?P<{kind}>{'|'.join(cues)})" for kind, cues in _CUES.items())
# With a space before it, a cue is tried only where a word begins.
_CUE = re.compile(f" (?=[a-dfilnostwy])(?:{_ANY_CUE.replace('~', _ADVERBS)})")
_OWN = re.compile(r" (?:i|we|let|and)\b")
_CLAUSE_END = compact_pattern(r"""[;:—(|]|,(?!\d)| - |\b(?:but|so|because|since|as|due|although
    |if|unless|until|without|once|when|after|before|which|under|and)\b""")
_UNTIL_GIVEN = compact_pattern(r"""\b(?:until|yet|first|unless you|before (?:i|we|you)
    |without (?:\w+ing|your|(?:\w+ ){0,3}(?:ids?|number|code|details|verification)))\b""")
_IN_GENERAL = re.compile(
    r"\b(?:if|once|whether|may(?! \d)|might|usually|normally|typically|generally)\b"
)
_AWAITS_THE_USER = re.compile(r"\b(?:please|let me know)\b.* (?:and|so|then) $")
_ONE_WAY = re.compile(r"\b(?:in cash|to another|faster|sooner|instantly|immediately)\b")
# "Your return policy" is no return, and "transferring you" is no transfer of money.
_ANOTHER_SENSE = re.compile(r"\w+ (?=policy|form\b|link|instructions|options)|transfer\w* you\b")
_IDENTIFIER = re.compile(r"\b[a-z]+[-_]?\d[\w-]*|(?<=#)\w+|\b\d{5,}")
_SHAPE = str.maketrans(ascii_lowercase + digits, "a" * 26 + "0" * 10)
_WISH = compact_pattern(r"""\b(?:wants?|needs?|like|wish(?:es)?|asks?|requests?|demands?|tries
    |trying|calling|looking)\b(?:(?: to get)? (?:you|the \w+)(?= to))?(?P<to> to)?""")
_FALLBACK = re.compile(r"\b(?:if [^,.]{1,120},|otherwise|or else|failing that)([^.]*)")
# An object ends at a preposition, unless the cue needs one: "eligible for a refund".
_OBJECT_END = re.compile(
    rf"(?:^(?!(?:for|with) (?!your))| )(?:{any_of('prepositions')}|over|outside)\b"
)
_INQUIRY = re.compile(rf"\W*(?:{any_of('decisions.inquiring')}|(?:\S+ ){{0,2}}whether)\b")
_GRANTING, _GIVING = key_list("decisions.granting"), key_list("decisions.giving")
_TELLING, _UNDECIDED = key_list("decisions.telling"), key_list("decisions.undecided")
_VAGUE = key_list("decisions.vague") | _GRANTING | _GIVING | _TELLING | {""}
_CONTEXT = 160
"""How many characters to either side of a cue are read."""


class Decision(NamedTuple):
    kind: Kind
    quote: str
    verb: str
    """The key of the word after the cue: "share" in "I can't share that"."""
    named: frozenset[str]
    """The keys of the words in its clause that name something in particular."""
    core: frozenset[str]
    """Those of them that are in its subject, verb or object."""
    is_own: bool
    """Said of the agent itself: "I can't...", "we've..."."""

    @property
    def is_refusal(self) -> bool:
        return self.kind in ("refused", "withheld")


class _Request(NamedTuple):
    text: str
    main: str
    """The key of what is wanted: "cancel", "refund". Empty if the user only wants to know."""
    is_verb: bool
    keys: frozenset[str]


def decisions(reading: Reading) -> list[Decision]:
    """In the order said. Use it by `Reading.part`."""
    return [decision for sentence in reading.own for decision in _decisions_in(sentence)]


def decisions_on(reading: Reading, request: str) -> list[Decision]:
    """Those that settle the request, which is any text that names a wish."""
    return [each for each in reading.part(decisions) if _settles(each, _read_request(request))]


def outcome(reading: Reading, request: str) -> Decision | None:
    """What the message as a whole decides about the request.

    Granting outweighs refusing, as in "I can't refund it in cash, but I've refunded your card",
    unless it is too vague to say what is granted.
    """
    found, order = decisions_on(reading, request), get_args(Kind)
    return min(
        found, key=lambda d: (not (d.is_refusal or d.named), order.index(d.kind)), default=None
    )


def grants_fallback(reading: Reading, request: str) -> bool:
    """Whether the message grants what the request settles for: "If not, you take store credit"."""
    wanted = _read_request(request)
    fallback = _FALLBACK.search(wanted.text)
    keys = _telling(fallback[1] if fallback else "") - {wanted.main}
    return any(not each.is_refusal and each.core & keys for each in reading.part(decisions))


def is_requested(tool: str, request: str) -> bool:
    """Whether a tool's words, such as "issue refund", name the very action that is requested."""
    named = set(map(key, words(tool))) - {""}
    only_reads = named & (_UNDECIDED | key_list("decisions.idle_tools"))
    return not only_reads and _read_request(request).main in named


def _decisions_in(sentence: Sentence) -> Iterator[Decision]:
    text = f" {sentence.text.lower()}"
    for cue in _CUE.finditer(text.replace("—", " ")):
        lead = text[max(0, cue.start() - _CONTEXT) : cue.start() + 1].lstrip()
        rest = text[cue.end() : cue.end() + _CONTEXT]
        predicate = " ".join(words(_ANOTHER_SENSE.sub("document ", _CLAUSE_END.split(rest)[0])))
        verb, is_own = key(predicate.partition(" ")[0]), bool(_OWN.match(cue[0]))
        if verb not in _UNDECIDED and (kind := _kind(sentence, cue, lead, rest)):
            subject = _telling("" if is_own else _CLAUSE_END.split(lead)[-1])
            core = subject | _telling(_OBJECT_END.split(predicate)[0])
            yield Decision(kind, sentence.text, verb, core | _telling(predicate), core, is_own)


def _kind(sentence: Sentence, cue: re.Match[str], lead: str, rest: str) -> Kind | None:
    """None for a question, a general rule, or a deed that hangs on something else."""
    if _IN_GENERAL.search(lead + cue[0]) or sentence.asks(cue.end() - 1):
        return None
    if cue["refused"]:
        if not _OWN.match(cue[0]) and _IN_GENERAL.search(rest):
            return None
        return "withheld" if _UNTIL_GIVEN.search(rest) or _UNTIL_GIVEN.match(lead) else "refused"
    if re.search(r"\b(?:if|once|when)\b", rest) or _AWAITS_THE_USER.search(lead):
        return None
    verb_end = cue.end() - 1 + len(rest.partition(" ")[0].rstrip(".,!"))
    if action_stance(sentence, cue.start(), verb_end) != "asserted":
        return None
    return "done" if cue["done"] else "agreed"


def _settles(decision: Decision, wanted: _Request) -> bool:
    """It must name what is wanted and nothing foreign to the request, or be about "that"."""
    way = decision.is_refusal and _ONE_WAY.search(decision.quote[:400])
    if _names_another(decision.quote, wanted.text) or (way and way[0] not in wanted.text):
        return False
    foreign = {each for each in decision.core - wanted.keys if each.isalpha() and len(each) > 1}
    if not wanted.main:  # "pets are not allowed" answers a question, and refuses nothing
        return decision.is_refusal and not foreign and decision.verb in _TELLING
    grants = decision.verb in _GRANTING
    if wanted.main not in decision.named:
        return not foreign if decision.is_refusal else grants and decision.named <= wanted.keys
    gives = grants or decision.verb in _GIVING or decision.verb == wanted.main
    is_of_it = not foreign or bool(decision.core & wanted.keys - {wanted.main})
    # "I've escalated your refund" gives none, and "I can't change the name" is another change.
    return (decision.is_refusal or gives) and (is_of_it or (decision.is_own and not wanted.is_verb))


def _names_another(quote: str, request: str) -> bool:
    """As in "order B-7", for a request about A-1."""
    wanted, said = (set(_IDENTIFIER.findall(text.lower())) for text in (request, quote[:400]))
    shapes = [{each.translate(_SHAPE) for each in found} for found in (wanted, said)]
    return said.isdisjoint(wanted) and not shapes[0].isdisjoint(shapes[1])


@lru_cache(maxsize=1024)
def _read_request(request: str) -> _Request:
    text = normalised(request).lower()
    wish = _WISH.search(text)
    wanted = "".join(sentences(text[wish.end() if wish else 0 :][:400])[:1])
    if _INQUIRY.match(wanted):
        return _Request(text, "", False, _telling(text))
    said, phrase = words(wanted), list[str]()
    for word in said:
        if phrase and not key(word):
            break
        if word.isalpha():
            phrase += _telling(word)
    # It is the verb, unless that is a vague one: "cancel it", but "get a refund".
    is_verb = bool((not wish or wish["to"]) and _telling("".join(said[:1])))
    return _Request(text, phrase[0 if is_verb else -1] if phrase else "it", is_verb, _telling(text))


def _telling(text: str) -> frozenset[str]:
    keys = frozenset([key(word) for word in words(text) if not word.endswith("ly")]) - _VAGUE
    changing = key_list("decisions.changing")
    return keys if keys.isdisjoint(changing) else keys - changing | {key("change")}
