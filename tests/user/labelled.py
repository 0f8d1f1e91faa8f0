"""The labelled lines in questions/, and how the user does on them."""

import re
from pathlib import Path
from typing import NamedTuple

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.turns import AgentReply
from simmock.mockserver.user.conversation import Conversation

FOLDER = Path(__file__).with_name("questions")


class Case(NamedTuple):
    agent: str
    user_data: dict
    asks: set

    def reply(self):
        scenario = Scenario(name=self.agent, goal="Get help.", user_data=self.user_data)
        return Conversation(scenario).answer(AgentReply(self.agent))

    def disclosed(self):
        reply = self.reply()
        return {
            name
            for name, value in self.user_data.items()
            if re.search(rf"(?<!\w){re.escape(value)}(?!\w)", reply)
        }


def cases(path):
    user_data = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            user_data = dict(pair.strip().split("=", 1) for pair in line[1:].split("|"))
        elif line and not line.startswith("# "):
            agent, _, asks = line.rpartition("=>")
            assert set(asks.split()) <= set(user_data), line
            text = agent.strip().replace("\\n", "\n")
            yield Case(text, user_data, set(asks.split()))
