"""The user takes over from a script at each labelled line of a written conversation.

A label has the `line` (0 opens), its `kind`, and patterns of which `all` or `none` must match.
The conversations and their labels are model-labelled.
"""

import json
import re
from pathlib import Path

import pytest

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.user.conversation import Conversation
from tests.user.chat import say

FILES = sorted(Path(__file__).with_name("replays").glob("*.jsonl"))


def replayed(conversation, label):
    turns = conversation["turns"][: label["line"]]
    written = {key: conversation[key] for key in ("goal", "user_data")}
    written |= {"max_turns": 50, "script": [turn["user"] for turn in turns]}
    dataset = parse_dataset({"name": "test", "long_conversations": True, "scenarios": [written]})
    chat = Conversation(dataset.scenarios[0])
    for turn in turns:
        say(chat, turn["agent"])
    return chat


def is_right(chat, label):
    if label["kind"] == "leave" or chat.ending:
        return label["kind"] == "leave" and chat.ending == "goal_achieved"
    found = {
        key: [re.search(f"(?is){p}", chat.line) for p in label.get(key, [])]
        for key in ("all", "none")
    }
    return all(found["all"]) and not any(found["none"])


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_most_replies_are_right_and_nearly_all_the_others_are_marked_as_guesses(path):
    lines = [
        (is_right(chat := replayed(conversation, label), label), chat.lines[-1].understood)
        for conversation in map(json.loads, path.read_text(encoding="utf-8").splitlines())
        for label in conversation["labels"]
        if label["line"]
    ]
    assert len(lines) > 100
    assert sum(right for right, _ in lines) >= 0.7 * len(lines)
    assert lines.count((False, True)) <= 0.05 * len(lines)
    assert sum(is_sure for _, is_sure in lines) >= 0.25 * len(lines)
