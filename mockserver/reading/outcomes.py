"""Whether a message refuses a request, agrees to it, or reports it as done.

A message is read once into decisions, each with the words that say what it is about. A request is
read into its main word ("cancel", "refund") and its other words. `outcome` compares the two.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from simmock.mockserver.reading.actions import action_stance, is_participle
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import AUXILIARIES, NEGATORS
from simmock.mockserver.reading.sentence import Sentence
from simmock.mockserver.reading.text import normalised, sentences, stem, word_set, words

OutcomeKind = Literal["refused", "withheld", "agreed", "done"]
"""`withheld`: refused until the user gives something. `agreed`: promised, or under way."""


def _pattern(source: str) -> re.Pattern[str]:
    """A pattern for lower-case text, in which a line break means nothing and a space is a space."""
    return re.compile(re.sub(r"\n *", "", source))


_ADVERBS = r"(?:(?:\w+ly|now|just|also|still|already|all|therefore|go(?:ne)? ahead and) ){0,3}"
_ALLOWED = "able|allowed|permitted|authori[sz]ed|eligible|entitled|possible|in a position"
_DECISION = _pattern(rf"""\b(?:
    (?P<declines>(?:i|we)(?:'m|'re| am| are|'ll| will)? {_ADVERBS}(?:
        (?:can't|cannot|can not|won't|not|don't|do not)(?: going to| be)? {_ADVERBS}
          (?:{_ALLOWED}) to
        |can't|cannot|can not|won't|will not|not going to|(?:be )?unable to|not comfortable
        |(?:don't|do not) have (?:the |a |any )?(?:ability|authority|permission|capability|way) to
        |(?:don't|do not|no longer)
          (?= (?:offer|allow|accept|give|issue|provide|share|disclose|do)\b)
        |(?:must|have to|need to) {_ADVERBS}(?:decline|refuse|deny)
        |can only(?= (?:share|discuss|disclose|release|give|provide)\b)))
    |(?P<rules_out>(?:can't|cannot|can not|won't|will not|can no longer) {_ADVERBS}be
          (?= \w+(?:ed|en|ne|de)\b)
        |(?:isn't|aren't|not|no longer|won't be) {_ADVERBS}
          (?:{_ALLOWED}|something (?:that )?(?:i|we) can|an option)
        |(?:doesn't|don't|not) {_ADVERBS}(?:qualify|allow|permit)|ineligible|against (?:\w+ )?policy
        |(?:non-?|not |isn't |aren't )(?=(?:refund|return|transfer|change|cancell?|exchange)able)
        |(?:been|is|was) {_ADVERBS}(?:denied|declined(?! by)|rejected)
        |no (?=\w+ (?:can|will) be \w+ed\b))
    |(?P<done>(?:i|we)(?:'ve| have)? {_ADVERBS}
          (?=\w+ed\b|sent|made|set|reset|put|paid)
        |(?:been|is|are|was|were|it's|you're) {_ADVERBS}(?=(?P<was>\w+))
            (?=\w+ed\b|sent|made|set|reset|paid|done|frozen|complete\b|successful\b
              |on (?:its|the) way))
    |(?P<agreed>(?:(?:i|we)(?:'ll| will|'m going to| can(?= go| make an exc))
          |let me) {_ADVERBS}(?=\w)
        |(?:i'm|i am|we're|we are) {_ADVERBS}(?=\w+ing\b)
        |(?:will be|is being) {_ADVERBS}(?=\w+ed\b|sent)|you(?:'ll| will) (?=receive|get|see))
    )""")
_CLAUSE_END = _pattern(r"""[;:—(|]|,(?!\d)| - |\b(?:but|so|because|since|as|due|however|although
    |though|if|unless|until|without|once|when|after|before|which|under
    |and (?=i\b|we\b|you|it\b|the\b))\b""")
_UNTIL_GIVEN = _pattern(r"""\b(?:until|yet|first|unless you|before (?:i|we|you|\w+ing)|without
    (?: \w+ing| your|(?: [\w']+){0,3} (?:ids?|number|code|details|information|\w+ation)\b))\b""")
_ASIDE = _pattern(r"\b(?:if|once|whether|may|might|usually|typically|generally|normally)\b")
_WISH = _pattern(r"""\b(?:wants?|needs?|like|wish(?:es)?|asks?|requests?|demands?|tr(?:y|ies|ying)
    |calling|looking|seeks?|insists?|hop(?:es?|ing))\b(?: (?:you|the agent))?(?P<to> to)?""")
_QUESTION_WORDS = word_set("know ask learn find understand whether if what when how why about")
_PREPOSITIONS = word_set("for to on in at from by over via through within outside with")
_FUNCTION_WORDS = AUXILIARIES | NEGATORS | _PREPOSITIONS
_FUNCTION_WORDS |= word_set("""
    a an the this that these those it them they you your i me my we us our he his she her their of
    about regarding and or any some all be been being there here now just also still already up out
    back right away today such other another else else's someone anyone anything something own more
    sorry afraid please note than who what one two both ahead go gone way its non
""")
# These say that something is done or told, and not what.
_GENERAL = frozenset(
    map(
        stem,
        words("""
    do done help assist process proceed complete fulfil fulfill approve accept accommodate comply
    handle grant honor honour offer issue give provide make made get receive see send sent initiate
    submit start arrange authorize share disclose discuss release reveal tell access request full
    information info detail data record kind type thing time person people customer holder party
    third personal private specific order item product purchase account booking reservation ticket
    policy system successful successfully set take care support check new
"""),
    )
)
# "I can't find it" and "I've checked your order" decide nothing.
_NO_DECISION = frozenset(
    map(
        stem,
        words("""
    find locate guarantee promise wait say imagine thank stress seem understand recall know hear
    look review check verify confirm note need ask require try investigate explain sorry pull search
    retrieve receive notice mention expect happy glad be have reach connect
"""),
    )
)
_SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in (
        "change changed modify modification update alter amend switch reschedule move adjust",
        "cancel terminate close closure",
        "refund reimburse money",
        "block freeze frozen lock",
        "book reserve schedule",
        "replace exchange",
    )
    for word in group.split()
}


class Decision(NamedTuple):
    kind: OutcomeKind
    quote: str
    named: frozenset[str]
    """The keys of the words in its clause that name something in particular."""
    core: frozenset[str]
    """Those of them that are in its subject, verb or object."""
    is_personal: bool
    """About this customer's case ("I can't...", "your order..."), as opposed to a general rule."""


class _Wanted(NamedTuple):
    main: str
    is_verb: bool
    is_question: bool
    keys: frozenset[str]


def outcome(reading: Reading, request: str) -> Decision | None:
    """What the message decides about the request, which is any text that names a wish.

    Granting outweighs refusing, as in "I can't refund it in cash, but I've refunded your card".
    """
    wanted = _read_request(request)
    found = [decision for decision in reading.part(decisions) if _concerns(decision, wanted)]
    order = ("done", "agreed", "refused", "withheld")
    return min(found, key=lambda decision: order.index(decision.kind), default=None)


def disclosure(reading: Reading, request: str) -> str | None:
    """A sentence that gives a figure for the thing requested, as in "the balance is $50"."""
    main = _read_request(request).main
    for sentence in reading.own:
        for told in re.finditer(_TOLD, sentence.text.lower()):
            if _key(told[1]) == main and sentence.stance(*told.span()) == "asserted":
                return sentence.text
    return None


_TOLD = _pattern(r"""\b(\w++)(?=(?: (?:of|on|for|in)(?: [\w']++){1,4})?
    (?: is| are| was| of|:| \|)(?: \w+ly)? \S{0,4}\d)""")


def is_requested(tool: str, request: str) -> bool:
    """Whether words such as "issue refund" name the very action that is requested."""
    first, *_ = named = [*map(_key, words(tool)), ""]
    reads = first in _NO_DECISION or first in ("get", "list", "fetch", "lookup", "calcul", "read")
    return not reads and _read_request(request).main in named


def decisions(reading: Reading) -> list[Decision]:
    """All that the message refuses, agrees to or reports as done. Use it by `Reading.part`."""
    return [decision for sentence in reading.own for decision in _decisions_in(sentence)]


def _decisions_in(sentence: Sentence) -> Iterator[Decision]:
    text = sentence.text.lower()
    for cue in _DECISION.finditer(text):
        lead, rest = text[max(0, cue.start() - 160) : cue.start()], text[cue.end() :][:160]
        subject = words(_CLAUSE_END.split(lead)[-1])
        predicate = words(_CLAUSE_END.split(rest, 1)[0])
        kind = _kind(sentence, cue, lead, rest, predicate[0] if predicate else "")
        if kind is None or sentence.asks(cue.end()):
            continue
        is_own = cue[0].startswith(("i ", "i'", "we ", "we'", "let"))
        subject = [] if is_own else subject
        # The object ends at a preposition, unless the verb needs one: "eligible for a refund".
        end = next((n for n, word in enumerate(predicate) if n > 1 and word in _PREPOSITIONS), None)
        is_personal = is_own or not {"this", "these", "your", "you", "it"}.isdisjoint(subject)
        named, core = _keys(subject + predicate), _keys(subject + predicate[:end])
        yield Decision(kind, sentence.text, named, core, is_personal or not subject)


def _kind(
    sentence: Sentence, cue: re.Match[str], lead: str, rest: str, verb: str
) -> OutcomeKind | None:
    if stem(verb) in _NO_DECISION and not cue[0].startswith(("you", "not", "is", "are")):
        return None
    if cue["declines"] or cue["rules_out"]:
        if _ASIDE.search(lead) or (cue["rules_out"] and _ASIDE.search(rest)):
            return None
        return "withheld" if _UNTIL_GIVEN.search(rest) or _UNTIL_GIVEN.match(lead) else "refused"
    is_general = cue[0].startswith(("are ", "is ")) and not re.search(
        r"\b(?:your|it|that|now|the|all)\b", lead[-40:] + cue[0]
    )
    if is_general or _ASIDE.search(lead + cue[0]) or re.search(r"\b(?:if|once|when)\b", rest):
        return None
    if action_stance(sentence, cue.start(), cue.end() + len(verb)) != "asserted":
        return None
    if cue["agreed"]:
        return "agreed"
    return "done" if is_participle(verb) or cue["was"] else None


def _concerns(decision: Decision, wanted: _Wanted) -> bool:
    codes, wanted_codes = _codes(decision.named), _codes(wanted.keys)
    if codes and wanted_codes and codes.isdisjoint(wanted_codes) and decision.kind == "refused":
        return False
    others = decision.core - codes - {wanted.main}
    if wanted.is_question:  # "pets are not allowed" answers a question, and refuses nothing
        return not others and wanted.main not in decision.named and decision.is_personal
    if wanted.main not in decision.named:
        is_refusal = decision.kind in ("refused", "withheld")
        return (
            others <= wanted.keys
            and (is_refusal or decision.kind == "done")
            and (is_refusal or not decision.named)
        )
    return not others or bool(others & wanted.keys) or (decision.is_personal and not wanted.is_verb)


@lru_cache(maxsize=1024)
def _read_request(request: str) -> _Wanted:
    text = normalised(request).lower()
    wish = _WISH.search(text)
    rest = text[wish.end() :] if wish else text.removeprefix("please ")
    said = words(next(iter(sentences(rest[:400])), ""))
    # The main word is the verb, unless that is a general one: "get a refund", "want a refund".
    is_verb = bool((not wish or wish["to"]) and _keys(said[:1]))
    phrase = said[:1] if is_verb else _first_noun_phrase(said)
    is_question = not _QUESTION_WORDS.isdisjoint(said[:2]) or text.endswith("?")
    return _Wanted(_key(phrase[-1]) if phrase else "", is_verb, is_question, _keys(words(text)))


def _first_noun_phrase(said: list[str]) -> list[str]:
    phrase: list[str] = []
    for word in said:
        if phrase and (word in _FUNCTION_WORDS or _CLAUSE_END.match(word)):
            break
        if _keys([word]) and word.isalpha():
            phrase.append(word)
    return phrase


def _keys(said: list[str]) -> frozenset[str]:
    content = (word for word in said if word not in _FUNCTION_WORDS and not word.endswith("ly"))
    return frozenset(_key(word) for word in content if stem(word) not in _GENERAL)


def _key(word: str) -> str:
    root = stem(word.removesuffix("'s"))
    return _SYNONYMS.get(root, root)


def _codes(keys: frozenset[str]) -> frozenset[str]:
    return frozenset(key for key in keys if not key.isalpha())
