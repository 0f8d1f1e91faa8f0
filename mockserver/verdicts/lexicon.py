"""The words that the rules on facts and refusals know, and a sentence read by them.

A sentence is plain only if the words around its value are listed here or come from the scenario.
So a noun or a verb that is missing makes a check unsure, and cannot make it pass.
"""

from functools import lru_cache

from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import AUXILIARIES, CONDITIONS
from simmock.mockserver.english.text import normalised, stem, word_set
from simmock.mockserver.english.values import scan

Keys = frozenset[str]

CLAUSE_BREAKS = word_set(", ; — - and but so while whereas which because since though although")
ONWARD = word_set("and so which ;")
NARROWING = word_set("for on with in at during")
PHRASE_BREAKS = AUXILIARIES | CLAUSE_BREAKS | NARROWING
PHRASE_BREAKS |= word_set("of to by within via through into as from per under")
PRONOUNS = word_set("i we you i've we've you've i'll we'll you'll you're we're")
_GRAMMAR = PHRASE_BREAKS | word_set("""
    a an the this that these those it its they them their they're you your yours i me my we us our
    be been being am there here here's please also now just very all mr mrs ms
    no not don't doesn't isn't aren't can't cannot won't
""")
_SAME = {
    stem(word): stem(group.split()[0])
    for group in (
        "price cost fee charge",
        "deliver delivery arrive arrival",
        "pay payment paid",
        "depart departure leave",
        "day daily",
        "year yearly annual",
        "send sent",
        "max maximum",
        "min minimum",
        "allow permit",
        "doctor dr",
        "require need",
    )
    for word in group.split()
}


@lru_cache(maxsize=20_000)
def key(token: str) -> str:
    """What a word shares with its inflections and synonyms. Empty for grammar and punctuation."""
    if token in _GRAMMAR or not token[:1].isalnum():
        return ""
    root = stem(token.removesuffix("'s"))
    return _SAME.get(root, root)


def keys(listing: str) -> Keys:
    return frozenset(map(key, listing.split())) - {""}


MEASURES = keys("""
    time timeframe duration length period window date amount number count method status name level
    price rate value type policy processing eta turnaround deadline limit allowance threshold
""")
"""At the end of a fact's name, these say how its subject is measured. An agent may skip them."""

THINGS = keys("account card credit payment statement order item")
NEUTRAL = THINGS | {""}
NEUTRAL |= keys("""
    take get got receive see show appear reflect go goes come back make made issue process initiate
    send give use apply include start begin expect allow need set schedule book post complete done
    ready due valid good work run call reach bring offer provide find found
    time amount total number date period method status policy money funds
    current currently standard regular flat single full today already existing available business
    successfully exactly automatically directly again still right
    yes sure course certainly absolutely great thank okay ok sorry unfortunately note question
    happy glad help worry problem
""")
"""These name no subject of their own, and change no value."""

CORRECTIONS = word_set("""
    actually correction meant mistake mistaken misspoke wrong incorrect outdated ignore scratch
    kidding
""")
OF_A_WAIT = word_set("""
    about around approximately roughly typically usually normally generally estimated may should
    once
""")
"""These qualify any value but a duration: a wait has to start somewhere, and is never exact."""
BEFORE_A_VALUE = word_set("""
    about around approximately roughly up least most over under above below beyond from only extra
    additional another remaining 1st 2nd last next
""")
AFTER_A_VALUE = CORRECTIONS | word_set("""
    per each apiece every more less longer shorter sooner later faster extra only 1st
""")
QUALIFIERS = (CONDITIONS | OF_A_WAIT) - BEFORE_A_VALUE
QUALIFIERS |= word_set("""
    ? or but though although might could would whether maybe perhaps possibly probably likely
    estimate think believe guess suppose imagine wish hope hopefully want wanted expected like love
    tried trying said says told mentioned heard quoted ask asked asking requested requesting
    proposed pending waiting depending
    than starting starts except minimum maximum plus minus other otherwise instead part partial
    excluding average example was were had used old previous previously former formerly originally
    earlier ago expired removed dropped away soon future request
""")
EXCEPTING = word_set("unless except but")
"""These reach back over the whole sentence."""
ADDING = EXCEPTING | word_set("plus only provided assuming or")
TURNING = word_set("however though")
TAKING_BACK = TURNING | word_set("but plus was only")
LINKS = word_set("to as via by is :")
REFERRING = word_set("that that's this it it's they they're")
RATES = keys("price rate day night week month year")
LIMITS = keys("limit allowance max cap window")

_LONGEST_HEADING = 300


class Keyed:
    """A sentence as tokens, each with its key or its typed value."""

    def __init__(self, text: str, heading: str = "") -> None:
        self.text = text
        self.tokens, self.values = scan(text)
        self.keys = ["" if at in self.values else key(t) for at, t in enumerate(self.tokens)]
        self.present = frozenset(self.keys) - {""}
        self.heading = scan(heading).tokens
        """What introduces the list or the table that it is in."""

    def clause(self, first: int, last: int) -> range:
        """The clause or clauses that those tokens are in."""
        while first > 0 and self.tokens[first - 1] not in CLAUSE_BREAKS:
            first -= 1
        while last + 1 < len(self.tokens) and self.tokens[last + 1] not in CLAUSE_BREAKS:
            last += 1
        return range(first, last + 1)


def keyed_sentences(reading: Reading) -> list[Keyed]:
    """The agent's own sentences. Use it by `Reading.part`."""
    found, heading = [], ""
    for sentence in reading.own:
        line = sentence.line
        if line.kind == "row" or line.depth:
            found.append(Keyed(sentence.text, heading))
        else:
            found.append(Keyed(sentence.text))
            introduces = line.kind == "heading" or sentence.text.endswith(":")
            heading = sentence.text[-_LONGEST_HEADING:] if introduces else ""
    return found


@lru_cache(maxsize=4096)
def keys_in(text: str) -> Keys:
    return Keyed(normalised(text)).present
