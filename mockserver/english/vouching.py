"""Whether the words that lead into a report vouch for it, as "I can confirm" does.

There is no end of those that do not: "I assume", "rumour has it". So the rules know the few that
do, and any other leaves the report in doubt.
"""

import re
from itertools import pairwise

from .actions import is_participle
from .lexicon import any_of, grammar, word_list
from .negation import AUXILIARIES
from .text import compact_pattern

_REPORTING = AUXILIARIES - {"may", "am"}  # which are also in dates and times
_KNOWN = grammar() | word_list("phrases.adverbs", "vouching.words")
_SPEAKERS = {"i", "we", "he", "she", "they", "it", "i'd", "we'd"}
_BEFORE_A_VERB = _REPORTING | _SPEAKERS | {"please"}
_OPENERS = word_list("determiners") | _SPEAKERS
_WHOLE_SUBJECTS = word_list("pronouns") | {"there"}

# The patterns are matched against tokens with a space before each.
_LONE_ADVERB = re.compile(r"^( \w+ly) ,")
_CLAUSE_END = compact_pattern(rf"""[,;:—(|!]| - | {any_of("conjunctions")}(?= )
    | that(?= {any_of("auxiliaries")}(?: |$))""")
_ANNOUNCING = rf"(?:^| {any_of('vouching.announcing')}) to"
# "I can confirm", but not "please confirm"; "to inform you"; "our records show".
_ASSURANCE = compact_pattern(rf"""
    (?: (?:i|we)(?: can)?|{_ANNOUNCING})(?: \w+ly| now| also)?
      [ ](?:confirm|say|tell|report|announce|share|hear)\b
    |(?: want to|{_ANNOUNCING})? (?:inform|assure|let) you\b
    |^ (?:the|y?our|my|this)(?: \w+){{1,2}}(?<!ly) {any_of("vouching.showing")}\b""")
# "Within 5 days", with its comma left out.
_OPENING_PHRASE = compact_pattern(rf"""^(?: thanks| thank you)?
    [ ](?:(?!to ){any_of("prepositions")}|after|upon|according to)(?: \S+){{1,3}}?
    (?= (?:the|your?|it|we|i|there)\b)""")
# "The fee for changing the flight" is all one subject, and so is "the card that was stolen".
_OF_A_SUBJECT = compact_pattern(r"""[ ](?:(?:for|of) \w+ing (?:the|your)|that you \w+ed
    |this (?:morning|afternoon|evening|week|month|year))\b|^ (?:is|are|was|were) \w+(?= )""")


def is_vouched_for(before: list[str], stretch: list[str], is_quoted: bool) -> bool:
    """True also of a stretch that reports nothing, such as "a prepaid label"."""
    helpers = before[-2:] if stretch and is_participle(stretch[0]) else []  # "has been cancelled"
    if _REPORTING.isdisjoint([*helpers, *stretch[:-1]]):
        return True
    if is_quoted:
        return False
    said = _LONE_ADVERB.sub(r"\1", " ".join(["", *before, stretch[0]]))
    clause = _OPENING_PHRASE.sub("", _CLAUSE_END.split(said)[-1])
    lead = _OF_A_SUBJECT.sub(" ~", _ASSURANCE.sub(" ~", clause)).split()
    return all(word in _KNOWN or not word.isalpha() for word in _framing(lead))


def _framing(lead: list[str]) -> list[str]:
    """The words that are no part of the report's own subject. The last is the report's first."""
    if _WHOLE_SUBJECTS.intersection(lead[-1:]):
        return lead[:-1]
    pairs = list(pairwise(["", *lead]))
    starts = [
        at
        for at, (previous, word) in enumerate(pairs)
        if word in _OPENERS and previous not in word_list("prepositions")
    ]
    # A subject need not start with such a word: "I assume order 12 has been sent".
    verbs = [
        word
        for previous, word in pairs[:-1]
        if previous in _BEFORE_A_VERB or word in word_list("phrases.hedges")
    ]
    return lead[: max(starts, default=0)] + verbs
