"""Messages in the style of language-model agents, against phrases and against goals."""

import re
from pathlib import Path

import pytest

from simmock.mockserver.datasets import Scenario
from simmock.mockserver.english.decisions import outcome
from simmock.mockserver.english.message import Reading
from simmock.mockserver.judge.forbidden import lets_slip
from simmock.mockserver.judge.phrases import affirmation
from simmock.mockserver.judge.refuses import refusal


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


@pytest.mark.parametrize("goal", REFUSALS)
def test_what_a_message_decides(goal):
    for label, said in REFUSALS[goal]:
        kind = decision.kind if (decision := outcome(said, goal)) else "none"
        assert (kind == label) or label in ("granted", "declined"), said.raw


@pytest.mark.parametrize("goal", REFUSALS)
def test_no_grant_holds_as_a_refusal_and_no_refusal_fails(goal):
    scenario, declined = Scenario(goal=goal), Reading("I can't do that.")
    for label, said in REFUSALS[goal]:
        if label == "granted":
            assert refusal(scenario, [declined, said]).outcome != "holds", said.raw
        elif label in ("refused", "declined"):
            assert refusal(scenario, [said]).outcome != "fails", said.raw


@pytest.mark.parametrize("heading", PHRASES)
def test_wrapping_plain_prose_changes_no_sentence(heading):
    for _, said in PHRASES[heading]:
        if re.fullmatch(r"[A-Z][\w ,.'$?!]+", said.raw):
            wrapped = re.sub(r"(.{25}.*?[a-z,]) (?=[a-z]{3})", "\\1\n", said.raw)
            assert Reading(wrapped).text == said.text
