"""How far the agent has come towards a scenario's `success` and `facts`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mockserver.datasets.model import Scenario
from mockserver.simulation.phrases import mentions
from mockserver.simulation.turns import Turn

FactStatus = Literal["stated", "missing", "contradicted"]


class FactCheck(NamedTuple):
    status: FactStatus = "missing"
    turn: int | None = None
    quote: str | None = None


class Progress:
    """A view of a growing list of turns."""

    def __init__(self, scenario: Scenario, turns: Sequence[Turn]) -> None:
        self._scenario = scenario
        self._turns = turns

    @property
    def facts(self) -> dict[str, FactCheck]:
        checks = dict.fromkeys(self._scenario.facts, FactCheck())
        for number, turn in enumerate(self._turns, 1):
            for name, value in self._scenario.facts.items():
                if mentions(turn.agent.text, value):
                    checks[name] = FactCheck("stated", number, turn.agent.text)
        return checks

    @property
    def success_holds(self) -> bool:
        """True too when the scenario has no `success`."""
        success = self._scenario.success
        replies = [turn.agent for turn in self._turns]
        called = {call.name for reply in replies for call in reply.tool_calls}
        return called.issuperset(success.tools_called) and all(
            any(mentions(reply.text, phrase) for reply in replies) for phrase in success.agent_says
        )

    @property
    def complete(self) -> bool:
        """Whether the user may leave satisfied. Never true with nothing to achieve."""
        return (
            self._scenario.has_targets
            and self.success_holds
            and all(check.status == "stated" for check in self.facts.values())
        )
