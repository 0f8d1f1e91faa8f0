"""Finding the noun phrases around a value, by the small words that stand between them.

A phrase is a run of words with content. It is given as a range of positions in the passage.
"""

from itertools import islice

from simmock.mockserver.reading.negation import AUXILIARIES
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.verdicts.facts.passage import Passage

DETERMINERS = word_set("the a an our your this these those each every its their all any")
PREPOSITIONS = word_set("for of on to with at in")
SELLING = word_set("charge charges offer offers give gives sell sells quote quotes")
VERBS = AUXILIARIES | SELLING | word_set("""
    : ( - — cost costs take takes took come comes run runs last lasts start starts arrive arrives
    expire expires end ends add adds totals incur incurs carries
""")  # fmt: skip
"""What links a subject to its value."""
FILLERS = word_set("just only about around approximately roughly a an extra additional")


def phrase_from(passage: Passage, start: int, limit: int) -> range:
    stop = start
    while stop < limit and passage.keys[stop]:
        stop += 1
    return range(start, stop)


def phrase_to(passage: Passage, stop: int, limit: int) -> range:
    start = stop
    while start > limit and passage.keys[start - 1]:
        start -= 1
    return range(start, stop)


def share_of_clause(passage: Passage, at: int, clause: range) -> range:
    """In "a $5 fee on your $80 order", each amount has its own words."""
    values, start = passage.values, clause.start
    for other in clause if at in values else ():
        if other != at and other in values and values[other].kind == values[at].kind:
            if other > at:
                return range(start, other)
            start = phrase_from(passage, other + 1, at).stop
    return range(start, clause.stop)


def lead_in(passage: Passage, clause: range) -> range:
    """What sets the scene: a line's label, "for gift cards,", "if you're abroad,", or a heading."""
    words, start = passage.words, passage.sentence_around(clause.start).start
    line = passage.sentence_at(start).line
    if not line.cells and ":" in words[start : min(start + 5, clause.start)]:
        return range(start, words.index(":", start))
    for earlier in islice(passage.earlier_clauses(clause), 1):
        above = passage.sentence_at(earlier.start).line
        is_heading = above.kind == "heading" or 0 < above.depth < line.depth
        is_fronted = words[earlier.start - 1] == "if" or words[earlier.start] in PREPOSITIONS
        if is_heading if earlier.start < start else is_fronted:
            return earlier
    return range(clause.start, clause.start)


def modified_phrase(passage: Passage, at: int, part: range) -> tuple[range, bool]:
    """The words after a value, and whether they are surely a noun: "a $5 fee", "2 GB of data"."""
    words, kind = passage.words, passage.values[at].kind
    is_deadline = kind == "duration" and not {"within", "in"}.isdisjoint(words[part.start : at])
    if words[at + 1] == "of" and kind != "money" and not is_deadline:
        has_article = kind == "percent" and words[at + 2] in DETERMINERS
        return phrase_from(passage, at + 2 + has_article, part.stop), True
    if words[at + 1] in ("in", "as") and kind == "money":
        return phrase_from(passage, at + 2, part.stop), False
    return phrase_from(passage, at + 1, part.stop), words[at - 1] in DETERMINERS


def preceding_phrase(passage: Passage, at: int, part: range) -> range:
    """As in "a fee of $5" and "gift wrapping for $5"."""
    link = at - 1
    while link > part.start and passage.words[link] in FILLERS:
        link -= 1
    links = ("of", "for", "at") if passage.values[at].kind == "money" else ("of",)
    return phrase_to(passage, link, part.start) if passage.words[link] in links else range(0)


def purpose_phrases(passage: Passage, at: int, part: range) -> list[range]:
    """As in "$5 for gift wrapping" and "5 days for the card to be printed"."""
    words, link = passage.words, phrase_from(passage, at + 1, at + 2).stop
    if link >= part.stop or words[link] != "for" or words[link + 1] == "this":
        return []
    places = [p for p in range(link + 1, part.stop) if passage.keys[p]]
    noun = phrase_from(passage, min(places, default=link), part.stop)
    verbs = [range(p, p + 1) for p in places if p > noun.stop and words[noun.stop] == "to"]
    return [noun, *verbs[:1]]


def subject_phrases(passage: Passage, at: int, part: range) -> list[range]:
    """In order: "the fee for gift wrapping is" has two, and "it is" has none."""
    words = passage.words
    links = [p for p in range(part.start, at) if words[p] in VERBS]
    is_aside = len(links) > 1 and words[links[-1]] == "(" and links[-1] == at - 1
    verb = links[-1 - is_aside] if links else None  # "your money is returned (5 days)"
    is_noun = words[part.start] in DETERMINERS
    opening = phrase_from(passage, part.start + is_noun, at if verb is None else verb)
    if verb is None:  # it is then among the opening words: "banks need", "interest accrues"
        verbs = [p for p in opening[1:] if words[p - 1].endswith("s")]
        verbs += [p for p in opening[1:] if words[p].endswith(("s", "ed"))]
        return [range(opening.start, verbs[0])] if verbs else [opening] * is_noun
    if words[verb - 1] == ")" and "(" in words[part.start : verb]:
        verb = words.index("(", part.start)
    while verb > part.start and (words[verb - 1] in AUXILIARIES or words[verb - 1] in FILLERS):
        verb -= 1
    phrases: list[range] = []
    while "'" not in words[verb] and (phrase := phrase_to(passage, verb, part.start)):
        phrases.insert(0, phrase)
        verb = phrase.start - 1 - (words[phrase.start - 1] in DETERMINERS)
        if verb <= part.start or words[verb] not in PREPOSITIONS | {"and", "or"}:
            break
    # Something else stands before the verb in "your payment this month is", "lunch for 2 is".
    is_cut_off = words[verb] in ("this", "every") or verb - 1 in passage.values
    return [opening, *phrases] if is_cut_off or words[verb + 1] == "this" else phrases
