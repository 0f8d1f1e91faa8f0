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

CONVERSATIONS = {
    f"{path.stem}-{conversation['id']}": conversation
    for path in sorted(Path(__file__).with_name("replays").glob("*.jsonl"))
    for conversation in map(json.loads, path.read_text(encoding="utf-8").splitlines())
}
# Lines that the user gets wrong. Once one is right, its entry must go.
KNOWN_MISSES = {
    "shops_banks_and_clinics-clinic2": [1],
    "hasty_goals-b20": [2],
    "hasty_goals-b24": [2],
    "orders_and_tickets-b11": [3],
    "orders_and_tickets-b16": [3],
    "orders_and_tickets-b17": [3, 4],
    "orders_and_tickets-b20": [4],
    "orders_and_tickets-b23": [4],
}


def is_right(conversation, label):
    turns = conversation["turns"][: label["line"]]
    written = {key: conversation[key] for key in ("goal", "user_data")}
    written |= {"max_turns": 50, "script": [turn["user"] for turn in turns]}
    dataset = parse_dataset({"name": "test", "long_conversations": True, "scenarios": [written]})
    chat = Conversation(dataset.scenarios[0])
    for turn in turns:
        say(chat, turn["agent"])
    if label["kind"] == "leave" or chat.ending:
        return label["kind"] == "leave" and chat.ending == "goal_achieved"
    found = {
        key: [re.search(f"(?is){p}", chat.line) for p in label.get(key, [])]
        for key in ("all", "none")
    }
    return all(found["all"]) and not any(found["none"])


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_its_next_line_fits_the_label(name):
    conversation = CONVERSATIONS[name]
    missed = [
        label["line"] for label in conversation["labels"] if not is_right(conversation, label)
    ]
    assert missed == KNOWN_MISSES.get(name, [])
