"""What the user will not agree to, and the word that an agent may want in place of a yes."""

import re
from functools import cache

from simmock.mockserver.reading.fields.vocabulary import load_table, read_words, vocabulary
from simmock.mockserver.reading.text import stem, words

_KEYWORD = re.compile(
    r"""\b(?i: (?P<or>or) | type|reply|respond|answer|enter|say|send|text|write )
    (?i:\ back|\ in|\ with){0,2} (?:\ the\ (?:word|phrase))?:?\ \*{0,2}
    (?: ["'“‘`](?P<quoted>[A-Za-z][A-Za-z ]{0,30})[.,]?["'”’`] | (?P<bare>[A-Z]{1,12}|[Yy]es)\b )
    \*{0,2} (?:\ (?:below|here|now))?
    (?=\ (?:to|if|and|or|so|when|once)\b | [.,!?\n] | (?<=[.,].) | $)""",
    re.VERBOSE,
)
_GOES_AHEAD = re.compile(
    r"\b(?:y|yes|ok|confirm|proceed|continue|go ahead|agree|accept|approve|authori[sz]e)\b"
)
_STOP = re.compile(r"[.!?\n]| or ")
_SET_ASIDE = re.compile(
    r"\b(?:instead of|rather than|before (?:you|i|we)) \w+|\byou(?:'ll| will) (?:still )?keep"
    r"|\bkeep (?:you|in|an eye|a (?:copy|record))\b|\bstay (?:on the line|in touch|with me)"
    r"|\b(?:a|the|my|your|their|his|her) (?:book|stay)\b|\blos(?:e|ing) (?:your|the) \w+"
)
_NEGATED = re.compile(r"(?:n't|\bnot|\bno longer) (?:(?:want|wish|like|need) (?:me |us )?to )?$")
_TAKES_UP = re.compile(
    r"\b(?:like|want|accept|take|apply|do) (?:that|this|it)\b|interest|\bsounds?\b"
)


def take_keyword(message: str, goal: str) -> tuple[str, str | None]:
    """The message with "type CONFIRM" put as a plain request for a yes, and that word.

    A word that serves neither the goal nor going ahead ("reply STOP to opt out") asks nothing.
    """
    offered: list[str] = []
    wanted: list[str] = []

    def reword(match: re.Match[str]) -> str:
        word = match["quoted"] or match["bare"]
        named = [w for w in read_words(word.lower()) if w.text != "no"]
        if any(w.kind or w.concepts & vocabulary().exclusive for w in named):
            return match[0]  # "enter OTP to continue"
        if match["or"] and not offered:
            return match[0]  # "USD or EUR?"
        offered.append(word)
        before = _STOP.split(message[max(match.start() - 80, 0) : match.start()])[-1]
        after = _STOP.split(message[match.end() : match.end() + 80])[0]
        actions = {stem(action) for action in words(f"{word} {after}")[:3] if len(action) > 3}
        is_the_goal = not actions.isdisjoint(map(stem, words(goal)))
        said = f"{before} {word} {after}".lower()
        if (is_the_goal or _GOES_AHEAD.search(said)) and not opposes(goal, said):
            wanted.append("Yes" if word == "yes" else word)
            return f"say the word {word}"
        return "do that"

    return _KEYWORD.sub(reword, message), next(iter(wanted), None)


@cache
def _opposites() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    def either(listing: str) -> re.Pattern[str]:
        phrases = "|".join(listing.split()).replace("-", "[ -]")
        return re.compile(rf"(?:\b|(?=%))(?:{phrases})\b")

    return [(either(wish), either(against)) for wish, against in load_table("goal")["opposites"]]


def opposes(goal: str, question: str, before: str = "") -> bool:
    """Whether a yes would undo the goal. `before` is what "would you like that?" refers to."""
    if question.startswith(("did ", "have ", "has ", "was ", "were ")):
        return False
    refers_back = _TAKES_UP.search(question) or (before.endswith("?") and "?" not in question)
    offer = f"{before} {question}" if refers_back else question
    goal, offer = _SET_ASIDE.sub("", goal.lower()), _SET_ASIDE.sub("", offer[-600:])
    for wish, against in _opposites():
        if any(_stances(wish, goal).values()):
            if stances := _stances(wish, offer):
                return not any(stances.values())
            asked_for = _stances(against, goal)
            if any(
                is_for and not asked_for.get(w) for w, is_for in _stances(against, offer).items()
            ):
                return True
    return False


def _stances(phrases: re.Pattern[str], text: str) -> dict[str, bool]:
    """The phrases that the text has, and whether it is for each: "don't want to cancel" is not."""
    return {
        match[0]: not _NEGATED.search(text[max(match.start() - 30, 0) : match.start()])
        for match in phrases.finditer(text)
    }
