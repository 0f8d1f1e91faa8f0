"""One conversation: who speaks for the user on each turn, and when it ends."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol

from ..datasets.model import Line, ReplyRule, Scenario
from ..turns import AgentReply, Ending, Turn, UserLine

if TYPE_CHECKING:
    from ..judge.progress import Progress

_FAILED_LINE = UserLine("(The simulated user failed.)", "error")
_shared_line = lru_cache(maxsize=256)(UserLine)
"""Many conversations say the same scripted lines, and can share them."""


class User(Protocol):
    """Speaks when no rule or script does, and so may be made in the middle of a conversation."""

    def opening(self) -> UserLine: ...

    def reply(self, at_limit: bool) -> UserLine:
        """Answer the conversation's latest turn. At the limit, no turn follows the line."""
        ...


class UserFailure(Exception):
    """A user could not speak. The message says why, and the conversation ends as an error."""


MakeUser = Callable[["Conversation"], User]


def rule_based_user(conversation: "Conversation") -> User:
    # It is slow to load, and a fully scripted dataset never needs it.
    from .built_in.speaker import BuiltInUser

    return BuiltInUser(
        conversation.scenario, conversation.seed, conversation.lines, conversation.progress
    )


@dataclass(eq=False, repr=False, slots=True)
class Conversation:
    """The scenario's rules speak first, then its script, then the user.

    What is said depends on the scenario, the seed and the agent's replies, and on nothing else.
    """

    scenario: Scenario
    seed: int = 0
    user: MakeUser = rule_based_user
    _: KW_ONLY
    sees_tools: bool = True
    """False where the protocol carries only text. Tool calls then reach the judge alone."""
    turns: list[Turn] = field(default_factory=list)
    lines: list[UserLine] = field(default_factory=list)
    """All that the user has said: one for each turn, and then `line`."""
    line: str = ""
    """The user's latest line: unanswered so far, or the closing one."""
    ending: Ending | None = None
    stalls_until: int = 0
    """Until this many turns have passed, the user does not leave whatever happens."""
    error: str | None = None
    judgement: Any = None
    """Kept here by whoever judges the conversation, so that it is judged once."""
    _progress: "Progress | None" = None
    _speaker: User | None = None
    _script: Iterator[Line] = field(init=False)
    _rules_used: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        self._script = iter(self.scenario.script)
        line = self._scripted_or_spoken(at_limit=False)
        # Neither platform can end a conversation with its opening line.
        self._say(line._replace(ending=None) if line.ending else line)

    @property
    def progress(self) -> "Progress":
        """Made when it is first needed, which under a script is when the verdict is."""
        if self._progress is None:
            from ..judge.progress import Progress

            self._progress = Progress(self.scenario, self.turns, sees_tools=self.sees_tools)
        return self._progress

    @property
    def is_being_read(self) -> bool:
        return self._progress is not None

    def forget_readings(self) -> None:
        if self._progress:
            self._progress.readings.forget()

    def answer(self, reply: AgentReply) -> str:
        """Take the agent's turn and return the user's next line."""
        self.turns.append(Turn(self.line, reply))
        self._say(self._next_line())
        return self.line

    def _say(self, line: UserLine) -> None:
        self.lines.append(line)
        self.line, self.ending = line.text, line.ending
        if line.ending:
            self._speaker = None  # a finished conversation is kept for its report, so keep it small

    def _next_line(self) -> UserLine:
        if len(self.turns) < self.stalls_until:
            return UserLine(f"Sorry, there is one more thing ({len(self.turns)}).")
        if self.error:
            return _FAILED_LINE
        at_limit = len(self.turns) >= self.scenario.max_turns
        line = self._by_rule() or self._scripted_or_spoken(at_limit)
        if at_limit and not line.ending:
            return line._replace(ending="goal_achieved" if self.progress.complete else "max_turns")
        return line

    def _written(self, line: Line, move: str) -> UserLine:
        return _shared_line(self.scenario.fill(line.say), line.end, move)

    def _scripted_or_spoken(self, at_limit: bool) -> UserLine:
        if scripted := next(self._script, None):
            return self._written(scripted, "script")
        try:
            self._speaker = self._speaker or self.user(self)
            return self._speaker.reply(at_limit) if self.turns else self._speaker.opening()
        except UserFailure as failure:
            self.error = str(failure)
            return _FAILED_LINE

    def _by_rule(self) -> UserLine | None:
        for number, rule in enumerate(self.scenario.rules):
            if self._rules_used.count(number) != rule.times and self._applies(rule):
                self._rules_used += (number,)
                return self._written(rule, "rule")
        return None

    def _applies(self, rule: ReplyRule) -> bool:
        from ..judge.phrases import affirmation, mentions  # slow to load

        # No denial, question or echo earns the goal.
        is_heard = affirmation if rule.end == "goal_achieved" else mentions
        return any(is_heard(self.progress.readings[-1], phrase) for phrase in rule.when)
