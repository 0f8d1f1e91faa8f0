"""The pieces of a conversation."""

from typing import Literal, NamedTuple

Ending = Literal["goal_achieved", "abandoned", "max_turns", "error"]
"""How the simulated user can end a conversation. `error`: it could not speak."""

ExitReason = Literal[Ending, "failed", "unfinished"]
"""`failed`: the client ended it first. `unfinished`: nobody did."""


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


class Turn(NamedTuple):
    """One user message and the agent's answer to it."""

    user: str
    agent: AgentReply


class UserLine(NamedTuple):
    text: str
    ending: Ending | None = None
    move: str | None = None
    """What the user meant to do with the line, in a word or two: "answer", "object", "script"."""
    understood: bool = True
    """False if the agent asked something that the user could not make out."""
