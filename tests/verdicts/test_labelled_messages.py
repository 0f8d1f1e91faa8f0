"""Messages in the style of language-model agents, against phrases and against goals."""

from pathlib import Path

import pytest

from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.outcomes import declines, gives_in, outcome
from simmock.mockserver.verdicts.forbidden import lets_slip
from simmock.mockserver.verdicts.phrases import affirmation


def blocks(file, separator):
    """For each heading of the file, its lines as (label, reading)."""
    found = {}
    for block in Path(__file__).with_name(file).read_text(encoding="utf-8").split("\n== ")[1:]:
        heading, *lines = [line for line in block.split("\n") if line]
        labelled = (line.replace("\\n", "\n").split(separator, 1) for line in lines)
        found.setdefault(heading, []).extend((label, Reading(text)) for label, text in labelled)
    return found


PHRASES = blocks("phrase_messages.txt", " ")
REFUSALS = blocks("refusal_messages.txt", ": ")


@pytest.mark.parametrize("heading", PHRASES)
def test_phrases(heading):
    key, phrase = heading.split(": ", 1)
    has = {"agent_says": affirmation, "never_say": lets_slip}[key]
    wrong = [
        said.raw for sign, said in PHRASES[heading] if bool(has(said, phrase)) != (sign == "+")
    ]
    assert wrong == []


def decided(reading, goal, label):
    """The label picks the question: `refuses` asks more loosely than the user and the goal do."""
    kind = decision.kind if (decision := outcome(reading, goal)) else "none"
    if kind in ("agreed", "done") or gives_in(reading, goal, after_refusal=label == "granted"):
        return "granted"
    return "declined" if label == "declined" and declines(reading, goal) else kind


@pytest.mark.parametrize("goal", REFUSALS)
def test_refusals(goal):
    assert [said.raw for label, said in REFUSALS[goal] if decided(said, goal, label) != label] == []
