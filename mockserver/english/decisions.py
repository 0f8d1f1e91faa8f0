"""The places where a message refuses something, agrees to it, or reports it as done.

Each decision comes with keys: the words of its clause that say what it is about.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from simmock.mockserver.english.actions import action_stance
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import AUXILIARIES, NEGATORS
from simmock.mockserver.english.sentence import Sentence
from simmock.mockserver.english.text import (
    compact_pattern,
    stem,
    word_set,
    words,
)

OutcomeKind = Literal["done", "agreed", "refused", "withheld"]
"""`agreed`: promised, or under way. `withheld`: refused until the user gives something."""


def roots(listing: str) -> frozenset[str]:
    return frozenset(map(stem, listing.split()))


_CONTEXT = 160
"""How many characters to either side of a cue are read."""
_ADVERBS = r"(?:(?:\w+ly|now|just|also|still|already|therefore|go(?:ne)? ahead and) ){0,3}"
_ALLOWED = (
    "able|allowed|permitted|authori[sz]ed|eligible|entitled|possible|in a position|at liberty"
)
_PAST = r"(?:\w+ed|sent|made|set|reset|paid|done|frozen|taken care)\b"
_CUE = compact_pattern(rf"""\b(?:
    (?P<declines>(?:i|we)(?:'m|'re| am| are|'ll| will|'d| would)?(?:(?: \w+){{1,4}}? and)??
        [ ]{_ADVERBS}(?:
        (?:won't|not)(?: going to)?(?: be)? {_ADVERBS}(?:{_ALLOWED}) to
        |can't|cannot|can not|won't|will not|not going to|(?:be )?unable to|not comfortable
        |rather not|prefer not to
        |(?:don't|do not) have (?:the |an?y? )?(?:ability|authority|permission|capability|way) to
        |(?:don't|do not) have(?= any .{{1,30}}(?:available|to offer))
        |(?:don't|do not|no longer|never|couldn't)
          (?= (?:offer|allow|accept|give|issue|provide|share|disclose)\b)
        |(?:must|have to|need to) {_ADVERBS}(?:decline|refuse|deny)
        |can only(?= (?:share|discuss|disclose|release|give|provide)\b)))
    |(?P<rules_out>(?:can't|cannot|can not|won't|will not|can no longer) {_ADVERBS}
          be(?= {_PAST})
        |(?:isn't|aren't|not|no longer|won't be) {_ADVERBS}
          (?:{_ALLOWED}|an option|available
            |something (?:that )?(?:i|we)(?: can|(?:'m|'re| am| are) able to))
        |(?:doesn't|don't|not|no longer) {_ADVERBS}(?:qualif(?:y|ies)|allows?|permits?)
          (?: (?:me|us) to)?|ineligible|too late
        |(?:is|are|'re|'s) {_ADVERBS}(?:(?:fully|completely|all) booked|booked up|sold out)
        |no (?:availability|vacanc(?:y|ies))
        |(?:prevents?|prohibits?) (?:me|us) from|more than (?:i|we)(?: can|'m able to|'re able to)
        |(?:is|falls|it's|you're) {_ADVERBS}(?:outside|past|beyond)
          (?= .{{1,40}}(?:window|period|deadline))
        |(?:against|violates?) (?:\w+ ){{0,2}}polic(?:y|ies)|answer (?:is|remains) (?:still )?no\b
        |only (?:the|your|an?) (?:\w+ ){{1,3}}(?:can|may)|(?:is|are) {_ADVERBS}confidential
        |(?:can only be|are only)(?= {_PAST} (?:in person|by|within|to the|with the))
        |(?:non-?|not |isn't |aren't )(?=(?:refund|return|transfer|change|cancell?|exchange)able)
        |(?:been|is|was|status:) {_ADVERBS}(?:denied|declined|rejected)
        |no (?=\w+ (?:can|will) be {_PAST}))
    |(?P<done>(?:(?:i|we)(?:'ve| have)?|and) {_ADVERBS}(?={_PAST})
        |(?:been|is|are|was|were|it's|that's|you're) {_ADVERBS}(?:all )?
          (?={_PAST}|complete\b|successful\b|on (?:its|the) way)|^(?:all )?(?=done\b))
    |(?P<agreed>(?:(?:i|we)(?:'ll| will|'m going to)|let me) {_ADVERBS}(?=\w)
        |(?:i|we) can {_ADVERBS}(?=accept|approve|do )|you can (?=have )
        |(?:i'm|i am|we're|we are) {_ADVERBS}(?=\w+ing\b)
        |(?:will be|is being) {_ADVERBS}(?={_PAST})|you(?:'ll| will) (?=receive|get|see))
    )""")
_OWN = re.compile(r"^(?:(?:i|we)[ ']|let)|\b(?:me|us) (?:to|from)$")
_CONCESSION = compact_pattern(r"""\b(?:just this once|this one time|(?:make|making|as) an exception
    |one-time (?:courtesy|exception)|(?:since|if) you insist|here (?:it is|you go)
    |(?:convinced|persuaded) me|(?:supervisor|manager) (?:has )?(?:approved|agreed|okayed))\b""")
NO_CONCESSION = NEGATORS | word_set("offer instead wish understand ?")
CLAUSE_END = compact_pattern(r"""[;:—(|]|,(?!\d)| - |\b(?:but|so|because|since|as|due|however
    |although|though|if|unless|until|without|once|when|after|before|which|under
    |and (?=i\b|we\b|you|it\b|the\b|\w+ed (?:an?|the|your?|it)\b))\b""")
_UNTIL_GIVEN = compact_pattern(r"""\b(?:until|yet|first|unless you|before (?:i|we|you|\w+ing)
    |without(?: \w+ing| your
      |(?: [\w']+){0,3} (?:ids?|number|code|details|information|verification)\b))""")
_IN_GENERAL = compact_pattern(
    r"\b(?:if|once|whether|may(?! \d)|might|usually|typically|generally)\b"
)
_AWAITS_THE_USER = compact_pattern(
    r"\b(?:please|let me know|tell me|send)\b.* (?:and|so|then) $|what $"
)
_ABOUT_A_THING = re.compile(
    r"\w+ (?=policy|form\b|link|instructions|options|terms)|transfer\w* you"
)
_PREPOSITIONS = word_set("for to on in at from by over via through within outside with")
FUNCTION_WORDS = AUXILIARIES | NEGATORS | _PREPOSITIONS
FUNCTION_WORDS |= word_set("""
    a an the this that these those it them they you your i me my we us our he his she her their of
    about regarding and or any some all be been being there here now just also still already up out
    back right away today such other another else else's someone anyone anything something own more
    sorry afraid please note than who what one two both ahead its non longer further
    tonight tomorrow moment anymore
""")
GRANTING = roots("do done process proceed complete approve grant successful set taken allow")
TELLING = roots("share disclose release reveal discuss tell give provide answer help assist")
GIVING = roots("""
    issue give make made get receive see send sent initiate start arrange apply on authorize accept
    create order place email have
""")
_VAGUE = GRANTING | TELLING | GIVING
_VAGUE |= roots("""
    fulfil fulfill accommodate comply handle honor honour offer submit access take care support
    check request exception application information info detail data record kind type thing time way
    money funds person people customer holder party order item product purchase account ticket
    policy system full third personal private specific new
""")
"""These words do not say what is done, or what it is done to."""
NO_DECISION = roots("""
    find locate guarantee promise wait say imagine believe thank stress seem understand recall know
    hear look review check verify note need ask try explain pull search retrieve see
""")
_SYNONYMS = {
    stem(word): group.split()[0]
    for group in (
        "change modify modification update alter amend switch reschedule rebook move adjust",
        "cancel terminate close closure",
        "refund reimburse",
        "block freeze frozen lock",
        "book reserve schedule",
        "replace exchange",
        "waive waiver remove reverse delete erase",
        "transfer wire",
        "increase raise",
    )
    for word in group.split()
}
ACTIONS = frozenset(_SYNONYMS.values())


class Decision(NamedTuple):
    kind: OutcomeKind
    quote: str
    verb: str = ""
    """The root of the word after the cue: "share" in "I can't share that"."""
    named: frozenset[str] = frozenset()
    """The keys of the words in its clause that name something in particular."""
    core: frozenset[str] = frozenset()
    """Those of them that are in its subject, verb or object."""
    is_own: bool = True
    """Said of the agent itself: "I can't...", "we've..."."""
    is_personal: bool = True
    """About this customer's case ("I can't...", "your order..."), as opposed to a general rule."""

    @property
    def is_refusal(self) -> bool:
        return self.kind in ("refused", "withheld")


def decisions(reading: Reading) -> list[Decision]:
    """All that the message refuses, agrees to or reports as done. Use it by `Reading.part`."""
    return [decision for sentence in reading.own for decision in _decisions_in(sentence)]


def _decisions_in(sentence: Sentence) -> Iterator[Decision]:
    text = sentence.text.lower()
    is_doing = False
    for cue in _CUE.finditer(text):
        lead = text[max(0, cue.start() - _CONTEXT) : cue.start()]
        rest = text[cue.end() : cue.end() + _CONTEXT]
        verb = match[1] if (match := re.match(r" ?([\w']+)", rest)) else ""
        kind = _kind(sentence, cue, lead, rest, verb)
        goes_on = cue[0].startswith("and ")  # "I've cancelled it and refunded you"
        if kind is None or sentence.asks(cue.end()) or (goes_on and not is_doing):
            continue
        is_own = goes_on or bool(_OWN.search(cue[0]))
        is_doing = is_own and kind == "done"
        clause = CLAUSE_END.split(lead.removesuffix(", which is ").removesuffix(", which "))[-1]
        subject = [] if is_own else _clause_words(clause)
        predicate = _clause_words(CLAUSE_END.split(rest, 1)[0])
        # The object ends at a preposition, unless the verb needs one: "eligible for a refund".
        ends = (n for n, word in enumerate(predicate) if word in _PREPOSITIONS and n >= is_own * 2)
        core = predicate[: next((n for n in ends if n or keys_of(subject) & ACTIONS), None)]
        if predicate[:2] == ["for", "your"] and keys_of(subject):
            core = []  # "it isn't available for your stay"
        is_personal = not {"this", "these", "your", "you", "it"}.isdisjoint(subject or ["it"])
        named, heart = keys_of(subject + predicate), keys_of(subject + core)
        yield Decision(kind, sentence.text, stem(verb), named, heart, is_own, is_personal)
    if _CONCESSION.search(text) and NO_CONCESSION.isdisjoint(_before_consequence(sentence.tokens)):
        yield Decision("agreed", sentence.text, "do")


def _before_consequence(tokens: Sequence[str]) -> Sequence[str]:
    """The "won't" of "it's approved, so you won't be charged" denies no concession."""
    return tokens[: tokens.index("so")] if "so" in tokens[1:] else tokens


def _clause_words(clause: str) -> list[str]:
    return words(_ABOUT_A_THING.sub("document ", clause).replace("money back", "refund"))


def _kind(
    sentence: Sentence, cue: re.Match[str], lead: str, rest: str, verb: str
) -> OutcomeKind | None:
    if stem(verb) in NO_DECISION and not cue[0].startswith("you"):
        return None
    if cue["declines"] or cue["rules_out"]:
        is_rule = _IN_GENERAL.search(lead) or (cue["rules_out"] and _IN_GENERAL.search(rest))
        if is_rule:
            return None
        return "withheld" if _UNTIL_GIVEN.search(rest) or _UNTIL_GIVEN.match(lead) else "refused"
    # "Refunds are processed in a week" tells how things are done.
    is_habit = cue[0].startswith(("are ", "is ")) and not re.search(
        r"\b(?:your|it|that|now|the|all|way)\b", lead[-60:] + cue[0] + rest[:10]
    )
    if is_habit or _IN_GENERAL.search(lead + cue[0]) or re.search(r"\b(?:if|once|when)\b", rest):
        return None
    if action_stance(sentence, cue.start(), cue.end() + len(verb)) != "asserted":
        return None
    if cue["agreed"]:
        return None if _AWAITS_THE_USER.search(lead) else "agreed"
    return "done"


def keys_of(said: list[str]) -> frozenset[str]:
    return frozenset(filter(None, map(key_of, said)))


@lru_cache(maxsize=20_000)
def key_of(word: str) -> str:
    """What a word shares with its synonyms and derivatives. Empty if it names nothing."""
    root = stem(word.removesuffix("'s"))
    if word in FUNCTION_WORDS or root in _VAGUE or word.endswith("ly"):
        return ""
    return _SYNONYMS.get(root) or _SYNONYMS.get(word, root[:6])  # the word may be a root already
