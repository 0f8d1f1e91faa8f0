"""The pieces of a conversation."""

from typing import Literal, NamedTuple

Ending = Literal["goal_achieved", "abandoned", "max_turns", "error"]
"""How the simulated user can end a conversation. `error`: it could not speak."""

ExitReason = Literal[Ending, "failed", "unfinished"]
"""`failed`: the client ended it first. `unfinished`: nobody did."""

POSITIONAL = "*args"
"""The key of the arguments that a span gives without names. No parameter can be called this."""
UNRECORDED = "(not recorded)"
"""Stands for a result that a span leaves out, where that may hide a failure."""
KEEP_CONTEXT = "(carry the turn's trace context into the threads that call tools)"
"""What to do about a traced call that belongs to no turn."""


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str


class ToolResult(NamedTuple):
    call_id: str | None
    content: str


class AgentReply(NamedTuple):
    """All that the agent did in one turn. The simulated user reacts to `text` alone."""

    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_results: tuple[ToolResult, ...] = ()
    latency_ms: float | None = None
    tokens: float | None = None
    model: str | None = None
    overlaps: tuple[int, ...] = ()
    """For each call, how many later ones did not wait for it, if the client tells."""


class Turn(NamedTuple):
    """One user message and the agent's answer to it."""

    user: str
    agent: AgentReply


class Stray(NamedTuple):
    """A traced tool call that belongs to no turn, and may be this conversation's."""

    name: str
    arguments: str
    result: str
    is_certain: bool
    """No other conversation could have made it."""

    @property
    def complaint(self) -> str:
        return f"a call of {self.name} belongs to no turn {KEEP_CONTEXT}"


class ToolView(NamedTuple):
    """How well a conversation's tool calls could be seen."""

    shown: bool = True
    """The client has shown some tool call in the run."""
    gap: str = ""
    """Why some calls may be missing or unreadable. It ends with what to do, in brackets."""
    is_traced: bool = False
    """A trace was named or exported, so a gap is a real loss and not just tracing that is off."""
    strays: tuple[Stray, ...] = ()


class UserLine(NamedTuple):
    text: str
    ending: Ending | None = None
    move: str | None = None
    """What the user meant to do with the line, in a word or two: "answer", "object", "script"."""
    understood: bool = True
    """False if the line is a guess, so that a failure after it may not be the agent's."""
