import pytest

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.judge.finished import FinishedConversation
from simmock.mockserver.judge.progress import Progress
from simmock.mockserver.turns import AgentReply, Turn, UserLine
from simmock.mockserver.user.conversation import Conversation


def _reply(said):
    return AgentReply(said) if isinstance(said, str) else said


def _dataset(scenario, **header):
    scenarios = [{"goal": "Get help.", **scenario}]
    return parse_dataset({"name": "Support", "scenarios": scenarios, **header})


@pytest.fixture(scope="session")
def finished():
    """A conversation of given turns. A turn is the agent's reply, or (user's line, reply)."""

    def build(*turns, ending="goal_achieved", dataset=None, move=None, **scenario):
        loaded = _dataset(scenario, **dataset or {})
        pairs = [turn if type(turn) is tuple else ("Hello.", turn) for turn in turns]
        taken = [Turn(user, _reply(said)) for user, said in pairs]
        progress = Progress(loaded.scenarios[0], taken)
        lines = [*(UserLine(turn.user) for turn in taken), UserLine("Bye.", move=move)]
        return FinishedConversation(
            loaded, loaded.scenarios[0], taken, ending, progress, lines=lines
        )

    return build


@pytest.fixture(scope="session")
def status(finished):
    """The status of one fact after the given turns."""
    return lambda name, value, *turns: finished(*turns, facts={name: value}).facts[name].status


@pytest.fixture(scope="session")
def converse():
    """Let an agent, a function of the user's lines so far, talk to the simulated user."""

    def run(agent, scenario, seed=0, **header):
        dataset = _dataset(scenario, **header)
        chat = Conversation(dataset.scenarios[0], seed)
        while not chat.ending:
            chat.answer(_reply(agent([*(turn.user for turn in chat.turns), chat.line])))
        played = (dataset, chat.scenario, chat.turns, chat.ending, chat.progress)
        return FinishedConversation(*played, lines=chat.lines)

    return run
