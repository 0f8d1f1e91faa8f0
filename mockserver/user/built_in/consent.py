"""Whether the user agrees to what the agent proposes, and what it adds if it does."""

import re
from functools import lru_cache

from simmock.mockserver.english.fields.vocabulary import keyword, keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import stance, tokens
from simmock.mockserver.english.options import Option
from simmock.mockserver.english.questions import Question
from simmock.mockserver.english.questions.cues import pattern
from simmock.mockserver.user.built_in.grammar import GOAL_WORDS
from simmock.mockserver.user.built_in.items import GoalItem
from simmock.mockserver.user.built_in.knowledge import Knowledge
from simmock.mockserver.user.built_in.limits import limits_in, over_budget
from simmock.mockserver.user.built_in.signals import HANDOFF, keywords_of, proposal, share
from simmock.mockserver.user.built_in.terms import is_misstated
from simmock.mockserver.user.built_in.voice import Remark
from simmock.mockserver.user.built_in.wishes import Wishes

_GOES_AHEAD = pattern(r"""\b(?:y|yes|ok|confirm|proceed|continue|go ahead|agree|accept|approve
      |authori[sz]e)\b""")
_ONLY_TELLS = pattern(r"""\b(?:know|explain|tell|check|look|hear|details?|information|see|review
      |walk|wait|hold|summary|find|search|calculate)\b""")
_SELLS = pattern(r"""\b(?:to|i) (?:also )?(add|purchase|buy|include|sign|subscribe|enrol+
      |upgrade)\b(.*)""")
_REPLACES = pattern(r"\b(?:upgrad|replac|new\b|chang|switch|cancel|remov)")
_LEFT_OUT = pattern(r"n't\b|\b(?:no|none|not|cannot|unable|without|except|declined|0)\b")
_SET_ASIDE = pattern(r"""\b(?:instead of|rather than|before (?:you|i|we)) \w+
    |\byou(?:'ll| will) (?:still )?keep|\bkeep (?:you|in|an eye|a (?:copy|record))\b
    |\bstay (?:on the line|in touch|with me)|\b(?:a|the|my|your) (?:book|stay)\b
    |\blos(?:e|ing) (?:your|the) \w+""")
_OPPOSITES = [
    [pattern(rf"(?:\b|(?=%))(?:{'|'.join(side.split()).replace('-', '[ -]')})\b") for side in pair]
    for pair in GOAL_WORDS["opposites"]
]


def word_to_type(question: Question, wish: GoalItem) -> str:
    """Of "type CONFIRM or STOP", the word that goes ahead or serves the wish, if one does."""
    for word, use in question.clause.to_type:
        if (_GOES_AHEAD.search(use) or wish.verb in keywords(use)) and not opposes(wish.text, use):
            return "Yes" if word == "yes" else word
    return ""


def mismatch(reading: Reading, wishes: Wishes, known: Knowledge) -> Remark | None:
    """The wish or preference that the agent has put another value in."""
    if wishes.was_unavailable:
        return None  # it is offering the nearest thing, not getting it wrong
    ours = [wish for wish in (wishes.current, *wishes.open) if wish.is_wish]
    for item in known.items:
        is_ours = item in ours or (item.kind == "preference" and item.wish in (None, *ours))
        if is_ours and is_misstated(item, reading, wishes.values):
            return Remark("mismatch", wishes.use(item))
    return None


def ruled_out(
    question: Question, reading: Reading, wishes: Wishes, known: Knowledge
) -> Remark | None:
    """The limit or the exclusion that the terms of a question break."""
    for item in [item for item in known.items if item.kind != "detail"]:
        if over_budget(item.text, reading):
            return Remark("decline", f"That's too much. {wishes.use(item)}")
        if _rules_out(item, question, reading, wishes):
            # In "a replacement, and no refund" the wish says what is wanted in its place.
            is_pair = item.kind == "rules out" and item.sentence == wishes.current.sentence
            is_pair &= wishes.current.kind == "wish"
            return Remark(
                "decline", " ".join(map(wishes.use, [item, wishes.current][: 1 + is_pair]))
            )
    return None


def objection(
    question: Question, reading: Reading, wishes: Wishes, known: Knowledge
) -> Remark | None:
    """Why the user turns an offer down, if it does."""
    asked, offer = question.clause.text, proposal(question)
    if found := ruled_out(question, reading, wishes, known):
        return found
    everything = " ".join([wish.text for wish in (wishes.current, *wishes.open)])
    substitute = offer.partition("instead")[0] if "instead" in asked else ""
    if substitute and not known.relevant(substitute, least=1.5):
        return Remark("decline", wishes.use(wishes.current))
    if not question.clause.to_type and opposes(everything, offer):
        return Remark("decline", wishes.use(wishes.current))
    if HANDOFF.search(offer):
        return None
    wanting = [i for i in (*known.items, *wishes.waiting) if i.kind in ("wish", "preference")]
    is_wanted = any(item in wanting for item in known.relevant(asked if wanting else offer))
    if wishes.current.kind == "question" and not (is_wanted or _ONLY_TELLS.search(asked)):
        return Remark("only_asking")
    extra = _SELLS.search(asked)
    sold = keywords(
        re.sub(r"^ (?:one|it)\b", lambda _: question.clause.previous, extra[2]) if extra else ""
    )
    is_named = extra and any(keyword(extra[1]) in i.wanted or i.wanted & sold for i in wanting)
    return Remark("no_thanks") if extra and not is_named else None


def _rules_out(item: GoalItem, question: Question, reading: Reading, wishes: Wishes) -> bool:
    offer = proposal(question)
    terms = f"{question.clause.previous} {offer}"
    if item.verb == "keep" and not item.condition:
        return any(
            _REPLACES.search(text)
            and share(item.gist - {"keep", "current"}, keywords(text)) >= 0.5
            and not _LEFT_OUT.search(text)
            and "keep" not in text
            for text in (question.clause.previous, offer)
        )
    if any(
        not limit.admits(Option([terms]))
        for limit in limits_in(item.text)
        if limit.kind in ("duration", "data")
    ):
        return True
    against = item.unwanted - wishes.current.wanted
    against = (
        against - keywords(" ".join(re.findall(r"t want to (?!pay)(\w+) (?=\w+\.)", item.text)))
        or against
    )
    if not against or any(i.condition and i.is_concession for i in wishes.usable()):
        return False
    offered = keywords(offer)
    sides = [keywords(side) & against for side in item.text.split(" or ")]
    if item.kind == "rules out" and any(side and side <= offered for side in sides[1:]):
        return True
    is_asked = item.kind == "rules out" or against <= keywords(question.clause.text)
    if is_asked and share(against, offered) >= 0.5:
        return len(against) > 1 or share(item.unwanted, offered) >= 0.5
    # It may be in the terms that the question is about: a line of a summary, or the last sentence.
    said = reading.part(keywords_of)
    if not against & said or item.instead in said:
        return False
    for sentence in reading.own[-25:]:
        text = sentence.text.lower()
        is_term = sentence.line.depth or text in (
            question.clause.previous,
            question.clause.sentence,
        )
        if is_term and share(against, keywords(text)) > 0.6 and not _LEFT_OUT.search(text):
            return True
    return False


def afterthought(reading: Reading, wishes: Wishes, known: Knowledge) -> list[GoalItem]:
    """What the agent should hear before it acts: a preference, or more to do in the same go."""
    said, current = reading.part(keywords_of), wishes.current
    unmet = [
        item
        for item in wishes.untold("preference")
        if item.wish in (None, current, *wishes.open)
        and not limits_in(item.text)
        and share(item.wanted - current.keywords - {item.verb, "pay"}, said) < 0.5
    ]
    relevant = known.relevant(reading.text[-300:], least=1.4) if unmet else []
    alike = [wish for wish in wishes.waiting[:1] if wish.kind == "wish" and not wish.waits]
    alike = [wish for wish in alike if wish.verb and wish.verb in (current.verb, "add")]
    return [item for item in relevant if item in unmet][:1] or alike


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
