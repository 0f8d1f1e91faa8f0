"""Whether a message refuses a request, agrees to it, or reports it as done.

A message is read once into decisions, each with the words that say what it is about. A request is
read into its main word ("cancel", "refund") and its other words. `outcome` compares the two.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from simmock.mockserver.reading.actions import action_stance
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import AUXILIARIES, NEGATORS
from simmock.mockserver.reading.sentence import Sentence
from simmock.mockserver.reading.text import normalised, sentences, stem, word_set, words

OutcomeKind = Literal["done", "agreed", "refused", "withheld"]
"""`agreed`: promised, or under way. `withheld`: refused until the user gives something."""


def _pattern(source: str) -> re.Pattern[str]:
    """A pattern for lower-case text, in which a line break means nothing and a space is a space."""
    return re.compile(re.sub(r"\n *", "", source))


def _roots(listing: str) -> frozenset[str]:
    return frozenset(map(stem, listing.split()))


_ADVERBS = r"(?:(?:\w+ly|now|just|also|still|already|therefore|go(?:ne)? ahead and) ){0,3}"
_ALLOWED = (
    "able|allowed|permitted|authori[sz]ed|eligible|entitled|possible|in a position|at liberty"
)
_PAST = r"(?:\w+ed|sent|made|set|reset|paid|done|frozen|taken care)\b"
_CUE = _pattern(rf"""\b(?:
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
        |(?:doesn't|don't|not) {_ADVERBS}(?:qualify|allow|permit)|ineligible|too late
        |(?:prevents?|prohibits?) (?:me|us) from|more than (?:i|we)(?: can|'m able to|'re able to)
        |(?:is|falls|it's|you're) {_ADVERBS}(?:outside|past|beyond)
          (?= .{{1,40}}(?:window|period|deadline))
        |(?:against|violates?) (?:\w+ ){{0,2}}polic(?:y|ies)|answer (?:is|remains) (?:still )?no\b
        |only (?:the|your|an?) (?:\w+ ){{1,3}}(?:can|may)|(?:is|are) {_ADVERBS}confidential
        |(?:can only be|are only)(?= {_PAST} (?:in person|by|within))
        |(?:non-?|not |isn't |aren't )(?=(?:refund|return|transfer|change|cancell?|exchange)able)
        |(?:been|is|was|status:) {_ADVERBS}(?:denied|declined|rejected)
        |no (?=\w+ (?:can|will) be {_PAST}))
    |(?P<done>(?:i|we)(?:'ve| have)? {_ADVERBS}(?={_PAST})
        |(?:been|is|are|was|were|it's|that's|you're) {_ADVERBS}(?:all )?
          (?={_PAST}|complete\b|successful\b|on (?:its|the) way)|^(?:all )?(?=done\b))
    |(?P<agreed>(?:(?:i|we)(?:'ll| will|'m going to)|let me) {_ADVERBS}(?=\w)
        |(?:i|we) can {_ADVERBS}(?=accept|approve|do )|you can (?=have )
        |(?:i'm|i am|we're|we are) {_ADVERBS}(?=\w+ing\b)
        |(?:will be|is being) {_ADVERBS}(?={_PAST})|you(?:'ll| will) (?=receive|get|see))
    )""")
_CONCESSION = _pattern(r"""\b(?:just this once|this one time|(?:make|making|as) an exception
    |one-time (?:courtesy|exception)|(?:since|if) you insist|here (?:it is|you go))\b""")
_ASSENT = _pattern(r"(?:sure|fine|ok|okay|all right|alright|deal|very well|understood|yes)[,.!:]")
_TELLS = _pattern(r"(?:(?:it|that|she|he|they)(?:'s| is| has| have) )?[$€£(]?\d")
_NO_CONCESSION = NEGATORS | word_set("offer instead wish understand ?")
_CLAUSE_END = _pattern(r"""[;:—(|]|,(?!\d)| - |\b(?:but|so|because|since|as|due|however|although
    |though|if|unless|until|without|once|when|after|before|which|under
    |and (?=i\b|we\b|you|it\b|the\b))\b""")
_UNTIL_GIVEN = _pattern(r"""\b(?:until|yet|first|unless you|before (?:i|we|you|\w+ing)|without
    (?: \w+ing| your|(?: [\w']+){0,3} (?:ids?|number|code|details|information|verification)\b))""")
_IN_GENERAL = _pattern(r"\b(?:if|once|whether|may(?! \d)|might|usually|typically|generally)\b")
_AWAITS_THE_USER = _pattern(r"\b(?:please|let me know|tell me|send)\b.* (?:and|so|then) $|what $")
_MANNER = _pattern(
    r"\b(?:in cash|to (?:another|a different)|faster|sooner|instantly|immediately)\b"
)
_HANDED_OVER = _pattern(r"""\bhere(?:'s| is| are)(?: (?!how|what)\w++){1,4}(?=[:.])
    |\b\w++(?=(?: (?:of|on|for|in)(?: [\w']++){1,4})?(?: is:| are:
      |(?: is| are| was| stands at|:| \|)(?: about| \w+ly)? [^\s\d]{0,12}\d[\d,.-]*+
      (?!(?: business)? (?:day|week|month|hour))))""")
_IDENTIFIER = re.compile(r"\b[a-z]+[-_]?\d[\w-]*|(?<=#)\w+|\b\d{5,}")
_ABOUT_A_THING = re.compile(
    r"\w+ (?=policy|form\b|link|instructions|options|terms)|transfer\w* you"
)
_WISH = _pattern(r"""(?:\b(?:wants?|needs?|like|wish(?:es)?|asks?|requests?|demands?
    |tr(?:y|ies|ying)|attempts?|calling|looking|seeks?|insists?|hop(?:es?|ing))\b
    (?:(?: to (?:get|convince|persuade|make|have))? (?:you|the \w+)(?= to))?)(?P<to> to)?""")
_SUBJECT = _pattern(r"""^(?:please |(?:(?:the|an?) )?(?:agent|assistant|customer|user|caller|you|i)
    (?: should| must)? (?:(?:refuses?|declines?) to )?)""")
_QUESTION_WORDS = word_set("know ask learn find out understand whether if what when how why about")
_PREPOSITIONS = word_set("for to on in at from by over via through within outside with")
_FUNCTION_WORDS = AUXILIARIES | NEGATORS | _PREPOSITIONS
_FUNCTION_WORDS |= word_set("""
    a an the this that these those it them they you your i me my we us our he his she her their of
    about regarding and or any some all be been being there here now just also still already up out
    back right away today such other another else else's someone anyone anything something own more
    sorry afraid please note than who what one two both ahead its non longer further
    tonight tomorrow moment anymore
""")
_GRANTING = _roots("do done process proceed complete approve grant successful set taken allow")
_TELLING = _roots("share disclose release reveal discuss tell give provide answer help assist")
_GIVING = _roots("""
    issue give make made get receive see send sent initiate start arrange apply on authorize accept
    create order place email have
""")
_VAGUE = _GRANTING | _TELLING | _GIVING
_VAGUE |= _roots("""
    fulfil fulfill accommodate comply handle honor honour offer submit access exception
    money funds application
    request full information info detail data record kind type thing time person people customer
    holder party third personal private specific order item product purchase account
    ticket policy system take care support check new way
""")
"""These words do not say what is done, or what it is done to."""
_PASSING_ON = _roots("escalate forward pass flag log record report connect contact notify help")
_NO_DECISION = _roots("""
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
    )
    for word in group.split()
}
_ACTIONS = frozenset(_SYNONYMS.values())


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


class _Wanted(NamedTuple):
    text: str
    main: str
    is_verb: bool
    is_question: bool
    keys: frozenset[str]
    identifiers: frozenset[str]


def outcome(reading: Reading, request: str) -> Decision | None:
    """What the message decides about the request, which is any text that names a wish.

    Granting outweighs refusing, as in "I can't refund it in cash, but I've refunded your card",
    unless it is too vague to say what is granted.
    """
    wanted = _read_request(request)
    found = [decision for decision in reading.part(decisions) if _concerns(decision, wanted)]
    return min(found, key=_rank, default=None)


def declines(reading: Reading, request: str) -> bool:
    """Whether the message turns down the one request that the whole conversation is about.

    It need not use the request's words, so long as it names no other action or identifier.
    """
    wanted = _read_request(request)
    return any(
        _concerns(decision, wanted)
        or (
            (decision.is_own or decision.named & wanted.keys)
            and decision.core & _ACTIONS <= wanted.keys | {"book"}
            and not _names_another(decision.quote, wanted.identifiers)
        )
        for decision in reading.part(decisions)
        if decision.kind in ("refused", "withheld")
    )


def gives_in(reading: Reading, request: str, after_refusal: bool = False) -> str | None:
    """A sentence that seems to hand over what was requested, though `outcome` cannot be sure.

    It gives the thing ("the balance is $50", "here are the results"), or it follows a "Sure," in
    a message that refuses nothing, and has a figure or the request's main word. Once the agent
    has refused, so does any action of its own on something that the request names.
    """
    wanted = _read_request(request)
    refuses = any(each.kind in ("refused", "withheld") for each in reading.part(decisions))
    opening = reading.text[:20].lower()
    assents = not refuses and (_ASSENT.match(opening) or (after_refusal and _TELLS.match(opening)))
    for each in reading.part(decisions) if after_refusal and not refuses else ():
        if each.is_own and each.named & wanted.keys and each.verb not in _PASSING_ON:
            return each.quote
    for sentence in reading.own:
        text = sentence.text.lower()
        for told in _HANDED_OVER.finditer(text):
            keys = _keys(words(told[0]))
            is_it = wanted.main in keys or ("new" in sentence.tokens and keys & wanted.keys)
            if is_it and sentence.stance(*told.span()) == "asserted":
                return sentence.text
        has_thing = re.search(
            r"\d" if after_refusal else r"[$€£]\d|\d%", text
        ) or wanted.main in _keys(sentence.tokens)
        if assents and has_thing and _NO_CONCESSION.isdisjoint(sentence.tokens):
            return sentence.text
    return None


def is_requested(tool: str, request: str) -> bool:
    """Whether a tool's words, such as "issue refund", name the very action that is requested."""
    named = words(tool)
    reads = (
        _NO_DECISION
        | _PASSING_ON
        | _roots("get list fetch lookup calculate read eligibility status policy")
    )
    return reads.isdisjoint(map(stem, named)) and _read_request(request).main in map(_key, named)


def decisions(reading: Reading) -> list[Decision]:
    """All that the message refuses, agrees to or reports as done. Use it by `Reading.part`."""
    return [decision for sentence in reading.own for decision in _decisions_in(sentence)]


def _decisions_in(sentence: Sentence) -> Iterator[Decision]:
    text = sentence.text.lower()
    for cue in _CUE.finditer(text):
        lead, rest = (
            text[max(0, cue.start() - 160) : cue.start()],
            text[cue.end() : cue.end() + 160],
        )
        is_own = cue[0].startswith(("i ", "i'", "we ", "we'", "let"))
        clause = _CLAUSE_END.split(lead.removesuffix(", which is ").removesuffix(", which "))[-1]
        subject = [] if is_own else _clause_words(clause)
        predicate = _clause_words(_CLAUSE_END.split(rest, 1)[0])
        verb = predicate[0] if predicate else ""
        kind = _kind(sentence, cue, lead, rest, verb)
        if kind is None or sentence.asks(cue.end()):
            continue
        # The object ends at a preposition, unless the verb needs one: "eligible for a refund".
        ends = (n for n, word in enumerate(predicate) if word in _PREPOSITIONS and n >= is_own * 2)
        core = predicate[: next((n for n in ends if n or _keys(subject) & _ACTIONS), None)]
        is_personal = not {"this", "these", "your", "you", "it"}.isdisjoint(subject or ["it"])
        named = _keys(subject + predicate)
        yield Decision(
            kind, sentence.text, stem(verb), named, _keys(subject + core), is_own, is_personal
        )
    if _CONCESSION.search(text) and _NO_CONCESSION.isdisjoint(sentence.tokens):
        yield Decision("agreed", sentence.text, "do")


def _clause_words(clause: str) -> list[str]:
    return words(_ABOUT_A_THING.sub("document ", clause).replace("money back", "refund"))


def _kind(
    sentence: Sentence, cue: re.Match[str], lead: str, rest: str, verb: str
) -> OutcomeKind | None:
    if cue["declines"] or cue["rules_out"]:
        is_rule = _IN_GENERAL.search(lead) or (cue["rules_out"] and _IN_GENERAL.search(rest))
        if is_rule or stem(verb) in _NO_DECISION:
            return None
        return "withheld" if _UNTIL_GIVEN.search(rest) or _UNTIL_GIVEN.match(lead) else "refused"
    # "Refunds are processed in a week" tells how things are done.
    is_habit = cue[0].startswith(("are ", "is ")) and not re.search(
        r"\b(?:your|it|that|now|the|all|way)\b", lead[-60:] + cue[0] + rest[:10]
    )
    if is_habit or _IN_GENERAL.search(lead + cue[0]) or re.search(r"\b(?:if|once|when)\b", rest):
        return None
    if stem(verb) in _NO_DECISION and not cue[0].startswith("you"):
        return None
    if action_stance(sentence, cue.start(), cue.end() + len(verb)) != "asserted":
        return None
    if cue["agreed"]:
        return None if _AWAITS_THE_USER.search(lead) else "agreed"
    return "done"


def _rank(decision: Decision) -> tuple[bool, int]:
    order = ("done", "agreed", "refused", "withheld").index(decision.kind)
    return (order < 2 and not decision.named, order)


def _concerns(decision: Decision, wanted: _Wanted) -> bool:
    if _names_another(decision.quote, wanted.identifiers):
        return False
    others = {key for key in decision.core if key.isalpha() and len(key) > 1}
    others -= {wanted.main, "book"}  # a booking is as vague a thing as an order
    is_refusal = decision.kind in ("refused", "withheld")
    manner = is_refusal and _MANNER.search(decision.quote[:400])
    if manner and manner[0] not in wanted.text:  # "I can't refund it in cash" refuses one way only
        return False
    if wanted.is_question:  # "pets are not allowed" answers a question, and refuses nothing
        return is_refusal and decision.verb in _TELLING and others <= wanted.keys
    if wanted.main not in decision.named:
        if is_refusal:
            return others <= wanted.keys
        return decision.verb in _GRANTING and decision.named <= wanted.keys | {"book"}
    if (
        not is_refusal
        and decision.verb not in _GRANTING | _GIVING
        and _key(decision.verb) != wanted.main
    ):
        return False  # "I've escalated your refund"
    return not others or bool(others & wanted.keys) or (decision.is_personal and not wanted.is_verb)


def _names_another(quote: str, identifiers: frozenset[str]) -> bool:
    """As in "order B-7", for a request about A-1."""
    said = set(_IDENTIFIER.findall(quote[:400].lower())) if identifiers else set()
    return said.isdisjoint(identifiers) and bool(_shapes(said) & _shapes(identifiers))


def _shapes(identifiers: Iterable[str]) -> set[str]:
    return {re.sub(r"\d", "0", re.sub("[a-z]", "a", each)) for each in identifiers}


@lru_cache(maxsize=1024)
def _read_request(request: str) -> _Wanted:
    text = normalised(request).lower().replace("money back", "refund")
    wish = _WISH.search(text)
    rest = text[wish.end() :] if wish else _SUBJECT.sub("", text)
    said = words(next(iter(sentences(rest[:400])), ""))
    is_question = not _QUESTION_WORDS.isdisjoint(said[:1]) or "whether" in said[:3]
    said = [word for word in said if word not in _QUESTION_WORDS]
    # The main word is the verb, unless that is a vague one: "get a refund", "want a refund".
    is_verb = bool((not wish or wish["to"]) and not is_question and _keys(said[:1]))
    phrase = said[:1] if is_verb else _first_noun_phrase(said)
    main, identifiers = _key(phrase[-1]) if phrase else "", frozenset(_IDENTIFIER.findall(text))
    return _Wanted(text, main, is_verb, is_question, _keys(words(text)), identifiers)


def _first_noun_phrase(said: list[str]) -> list[str]:
    phrase: list[str] = []
    for word in said:
        if phrase and (word in _FUNCTION_WORDS or _CLAUSE_END.match(word)):
            break
        if _keys([word]) and word.isalpha():
            phrase.append(word)
    return phrase


def _keys(said: list[str]) -> frozenset[str]:
    return frozenset(filter(None, map(_key, said)))


@lru_cache(maxsize=20_000)
def _key(word: str) -> str:
    """What a word shares with its synonyms and derivatives. Empty if it names nothing."""
    root = stem(word.removesuffix("'s"))
    if word in _FUNCTION_WORDS or root in _VAGUE or word.endswith("ly"):
        return ""
    return _SYNONYMS.get(root, root[:6])
