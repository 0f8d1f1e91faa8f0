"""Whether the user agrees to what the agent proposes, and what it adds if it does."""

import re
from functools import lru_cache

from simmock.mockserver.reading.fields.vocabulary import keywords
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import stance, tokens
from simmock.mockserver.reading.questions import Question
from simmock.mockserver.reading.questions.cues import pattern
from simmock.mockserver.simulation.user.agenda import Item
from simmock.mockserver.simulation.user.grammar import GOAL_WORDS
from simmock.mockserver.simulation.user.knowledge import Knowledge
from simmock.mockserver.simulation.user.limits import over_budget
from simmock.mockserver.simulation.user.signals import HANDOFF, keywords_of, proposal, share
from simmock.mockserver.simulation.user.voice import Part
from simmock.mockserver.simulation.user.wishes import Wishes

_GOES_AHEAD = pattern(r"""\b(?:y|yes|ok|confirm|proceed|continue|go ahead|agree|accept|approve
      |authori[sz]e)\b""")
_ONLY_TELLS = pattern(r"""\b(?:know|explain|tell|check|look|hear|details?|information|see|review
      |walk|wait|hold|summary|find|search|calculate)\b""")
_SELLS = pattern(r"\bto (?:also )?(?:add|purchase|buy|include|sign up|subscribe|enrol+)\b.*")
_SET_ASIDE = pattern(r"""\b(?:instead of|rather than|before (?:you|i|we)) \w+
    |\byou(?:'ll| will) (?:still )?keep|\bkeep (?:you|in|an eye|a (?:copy|record))\b
    |\bstay (?:on the line|in touch|with me)|\b(?:a|the|my|your) (?:book|stay)\b
    |\blos(?:e|ing) (?:your|the) \w+""")
_OPPOSITES = [
    [pattern(rf"(?:\b|(?=%))(?:{'|'.join(side.split()).replace('-', '[ -]')})\b") for side in pair]
    for pair in GOAL_WORDS["opposites"]
]


def word_to_type(question: Question, wish: Item) -> str:
    """Of "type CONFIRM or STOP", the word that goes ahead or serves the wish, if one does."""
    for word, use in question.clause.to_type:
        if (_GOES_AHEAD.search(use) or wish.verb in keywords(use)) and not opposes(wish.text, use):
            return "Yes" if word == "yes" else word
    return ""


def objection(
    question: Question, reading: Reading, wishes: Wishes, known: Knowledge
) -> Part | None:
    """Why the user turns an offer down, if it does."""
    asked, offer = question.clause.text, proposal(question)
    for item in known.items:
        if item.kind != "detail" and over_budget(item.text, reading):
            return Part("decline", f"That's too much. {wishes.use(item)}")
        if item.kind != "detail" and _rules_out(item, question, wishes.current):
            return Part("decline", wishes.use(item))
    everything = " ".join([wish.text for wish in (wishes.current, *wishes.open)])
    is_substitute = "instead" in asked and not known.relevant(
        offer.partition("instead")[0], least=1.5
    )
    if is_substitute or (not question.clause.to_type and opposes(everything, offer)):
        return Part("decline", wishes.use(wishes.current))
    if HANDOFF.search(offer):
        return None
    kinds = {item.kind for item in (*known.items, *wishes.waiting)}
    is_accepted = any(item.kind == "preference" for item in known.relevant(offer))
    if "wish" not in kinds and not (_ONLY_TELLS.search(asked) or is_accepted):
        return Part("only_asking")
    extra = _SELLS.search(asked)
    return Part("no_thanks") if extra and not known.relevant(extra[0]) else None


def _rules_out(item: Item, question: Question, wish: Item) -> bool:
    if not (against := item.unwanted - wish.gist):
        return False
    if item.kind == "rules out":
        offered = keywords(proposal(question))
        return share(against, offered) >= 0.5 and (
            len(against) > 1 or share(item.unwanted, offered) >= 0.5
        )
    # Of "to my card rather than as credit", the agent names only the latter.
    terms = keywords(f"{question.clause.previous} {question.clause.sentence}")
    is_asked = not against.isdisjoint(keywords(question.clause.text))
    is_passed_over = not item.gist - item.unwanted - wish.gist <= terms
    return share(against, terms) >= 0.5 and (is_asked or is_passed_over)


def afterthought(reading: Reading, wishes: Wishes, known: Knowledge) -> list[Item]:
    """What the agent should hear before it acts: a preference, or more to do in the same go."""
    said, current = reading.part(keywords_of), wishes.current
    unmet = [
        item
        for item in wishes.untold("preference")
        if item.wish in (None, current, *wishes.open)
        and not item.keywords - current.keywords - {item.verb} <= said
    ]
    pressing = (
        [i for i in known.relevant(reading.text[-300:], least=1.4) if i in unmet] if unmet else []
    )
    alike = [wish for wish in wishes.waiting[:1] if wish.kind == "wish" and not wish.waits]
    return pressing[:1] or [wish for wish in alike if wish.verb in (current.verb, "add")]


def opposes(wish: str, offer: str) -> bool:
    """Whether a yes would undo the wish, as one to "would you like to stay?" undoes cancelling."""
    for wanting, against in _opposites_of(wish):
        offer = _SET_ASIDE.sub("", offer[-600:])
        if stances := _stances(wanting, offer):
            return not any(stances.values())
        asked_for = _stances(against, wish.lower())
        if any(is_for and not asked_for.get(w) for w, is_for in _stances(against, offer).items()):
            return True
    return False


@lru_cache(maxsize=1024)
def _opposites_of(wish: str) -> list[list[re.Pattern[str]]]:
    wish = _SET_ASIDE.sub("", wish.lower())
    return [pair for pair in _OPPOSITES if any(_stances(pair[0], wish).values())]


def _stances(phrases: re.Pattern[str], text: str) -> dict[str, bool]:
    """The phrases that the text has, and whether it is for each: "don't want to cancel" is not."""
    said = {
        match[0]: [*tokens(text[: match.start()]), match[0]] for match in phrases.finditer(text)
    }
    return {word: stance(lead, len(lead) - 1, len(lead)) != "denied" for word, lead in said.items()}
