"""Whole conversations in several trades, with what each of the user's lines must hold."""

import re
from pathlib import Path

import pytest
import yaml

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.user.conversation import Conversation
from tests.user.chat import say


def transcripts():
    for path in sorted(Path(__file__).with_name("transcripts").glob("*.txt")):
        blocks = path.read_text(encoding="utf-8").split("\n@ ")[1:]
        for number, block in enumerate(blocks, 1):
            yield pytest.param(block.strip().splitlines(), id=f"{path.stem}-{number}")


def play(lines):
    """Each line of the user's, with the agent's line before it and whether it is as wanted."""
    dataset = parse_dataset({"name": "test", "scenarios": [yaml.safe_load(lines[0])]})
    chat, agent = Conversation(dataset.scenarios[0]), ""
    for line in lines[1:]:
        if line.startswith("A: "):
            agent = line[3:].replace("\\n", "\n")
            say(chat, agent)
        elif line == "U: <leaves>":
            yield agent, chat.line, chat.ending == "goal_achieved"
        else:
            wanted = [(p.removeprefix("!"), not p.startswith("!")) for p in line[3:].split(" & ")]
            fits = all(bool(re.search(p, chat.line)) == must for p, must in wanted)
            yield agent, chat.line, fits and not chat.ending and len(chat.line.split()) <= 50


@pytest.mark.parametrize("lines", list(transcripts()))
def test_each_line_is_one_that_a_customer_would_say(lines):
    assert [(agent, user) for agent, user, fits in play(lines) if not fits] == []
