"""The simulated user: speaks when no rule or script does."""

from collections.abc import Sequence

from mockserver.datasets.model import Scenario
from mockserver.simulation.progress import Progress
from mockserver.simulation.turns import Turn, UserLine


class SimulatedUser:
    def __init__(
        self, scenario: Scenario, seed: int, turns: Sequence[Turn], progress: Progress
    ) -> None:
        self._scenario = scenario
        self._progress = progress

    def opening(self) -> str:
        return self._scenario.goal

    def reply(self, at_limit: bool) -> UserLine:
        """Answer the latest turn. At the limit the line must be a closing one."""
        if self._progress.complete:
            return UserLine("Thank you, that is all.", "goal_achieved")
        if at_limit:
            return UserLine("I have to go now.", "max_turns")
        return UserLine("Please go on.")
