"""A failure that the simulated user's guess may have caused is undecided."""

import re2

from ..datasets.criteria import Pattern
from ..english.message import Reading
from ..text.printable import shorten
from .checks import MAY_BE_WHY, Check, Guess
from .finished import FinishedConversation
from .phrases import mentions

_MOST_WORDS = 25
_LONGEST_QUOTE = 400
_LONGEST_PATTERN = 80


def allowing_for_guesses(check: Check, conversation: FinishedConversation) -> Check:
    """Every judge's checks pass through here before they are scored."""
    if check.outcome != "fails" or check.is_inexcusable:
        return check
    # Line n follows the agent's turn n. The closing line matters only if it took a turn away.
    last_turn = min(len(conversation.turns) + 1, conversation.scenario.max_turns)
    earlier = conversation.lines[: check.turn or last_turn]
    guessed = [number for number, line in enumerate(earlier) if not line.understood]
    if not guessed:
        return check
    turn, line = guessed[0], earlier[guessed[0]]
    guess = Guess(
        turn=turn,
        said=shorten(line.text, _LONGEST_QUOTE),
        more=len(guessed) - 1,
        by_model=line.move == "model",
    )
    if turn:
        guess.when = _trigger(list(conversation.progress.readings)[:turn])
    changes = {"outcome": "undecided", "note": f"{MAY_BE_WHY} {check.note}", "guess": guess}
    return check.model_copy(update=changes)


def _trigger(readings: list[Reading]) -> str | Pattern:
    """A `when` for the last message. It prefers a question, and words that no earlier one has."""
    *earlier, message = readings
    sentences = [each.text for each in sorted(message.sentences, key=lambda each: each.is_question)]
    endings = (" ".join(text.split()[-_MOST_WORDS:]) for text in reversed(sentences[-10:]))
    matching = [text for text in endings if text and mentions(message, text)]
    fresh = (text for text in matching if not any(mentions(each, text) for each in earlier))
    if matching:
        return next(fresh, matching[0])
    # The message is empty, or looks like markup, which a phrase cannot hold.
    return Pattern(regex=f"{re2.escape(message.text[-_LONGEST_PATTERN:]) or '^'}$")
