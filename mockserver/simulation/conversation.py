"""One conversation: who speaks for the user on each turn, and when it ends."""

from typing import TYPE_CHECKING

from simmock.mockserver.datasets.model import Line, Scenario
from simmock.mockserver.reading.echoes import own_sentences
from simmock.mockserver.turns import AgentReply, Ending, Turn, UserLine
from simmock.mockserver.verdicts.phrases import mentions, says
from simmock.mockserver.verdicts.progress import Progress

if TYPE_CHECKING:
    from simmock.mockserver.simulation.user import SimulatedUser


class Conversation:
    """The scenario's rules speak first, then its script, then the simulated user.

    What is said depends on the scenario, the seed and the agent's replies, and on nothing else.
    """

    __slots__ = (
        "_script_position",
        "_seed",
        "_user",
        "ending",
        "line",
        "progress",
        "scenario",
        "stalls_until",
        "turns",
    )

    def __init__(self, scenario: Scenario, seed: int = 0) -> None:
        self.scenario = scenario
        self.turns: list[Turn] = []
        self.progress = Progress(scenario, self.turns)
        self.stalls_until = 0
        """Until this many turns have passed, the user does not leave whatever happens."""
        self._seed = seed
        self._script_position = 0
        self._user: SimulatedUser | None = None
        self.ending: Ending | None = None
        self.line = self._opening()
        """The user's latest line: unanswered so far, or the closing one."""

    def answer(self, reply: AgentReply) -> str:
        """Take the agent's turn and return the user's next line."""
        self.turns.append(Turn(self.line, reply))
        if len(self.turns) < self.stalls_until:
            self.line = f"Sorry, there is one more thing ({len(self.turns)})."
        else:
            self.line, self.ending = self._next_line(reply.text)
        if self.ending:
            self._user = None  # a finished conversation is kept for its report, so keep it small
        return self.line

    def _opening(self) -> str:
        if scripted := self._next_scripted():
            return self.scenario.fill(scripted.say)
        return self._simulated_user().opening()

    def _next_line(self, agent_text: str) -> UserLine:
        at_limit = len(self.turns) >= self.scenario.max_turns
        written = self._matching_rule(agent_text) or self._next_scripted()
        if written is None:
            return self._simulated_user().reply(at_limit)
        ending: Ending | None = written.end
        if at_limit and ending is None:
            ending = "goal_achieved" if self.progress.complete else "max_turns"
        return UserLine(self.scenario.fill(written.say), ending)

    def _matching_rule(self, agent_text: str) -> Line | None:
        for rule in self.scenario.rules:
            heard = [phrase for phrase in rule.when if mentions(agent_text, phrase)]
            if heard and rule.end == "goal_achieved":  # no denial or echo earns the goal
                said = own_sentences(agent_text, [turn.user for turn in self.turns])
                heard = [phrase for phrase in heard if says(said, phrase)]
            if heard:
                return rule
        return None

    def _next_scripted(self) -> Line | None:
        script = self.scenario.script
        if self._script_position == len(script):
            return None
        self._script_position += 1
        return script[self._script_position - 1]

    def _simulated_user(self) -> "SimulatedUser":
        if self._user is None:
            # It is slow to load, and a fully scripted dataset never needs it.
            from simmock.mockserver.simulation.user import SimulatedUser

            self._user = SimulatedUser(self.scenario, self._seed, self.turns, self.progress)
        return self._user
