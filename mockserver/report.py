"""What happened on a mock, judged. The JSON form is what `--json` and /__mock__/report give."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field, computed_field

from simmock.mockserver.garbage_collection import collector_paused
from simmock.mockserver.printable import printable
from simmock.mockserver.rules import Finding
from simmock.mockserver.simulation.conversation import Conversation
from simmock.mockserver.state.audit import findings_of
from simmock.mockserver.state.journal import masked
from simmock.mockserver.state.lifecycle import FINISHED
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.runs import Chat
from simmock.mockserver.state.workspace import Workspace
from simmock.mockserver.turns import AgentReply, ExitReason, Turn
from simmock.mockserver.verdicts.evaluators.finished import (
    CustomEvaluator,
    Evaluation,
    FinishedConversation,
)
from simmock.mockserver.verdicts.progress import FactStatus, Progress


def _optional() -> Any:
    """Left out of the JSON when there is nothing to say."""
    return Field(None, exclude_if=lambda value: value is None)


class ToolUse(BaseModel):
    """A call with its result. A result that matches no call has no name."""

    id: str | None
    name: str | None
    arguments: str | None
    result: str | None = None


class Message(BaseModel):
    role: Literal["user", "agent"]
    text: str
    tool_calls: list[ToolUse] | None = _optional()
    latency_ms: float | None = _optional()
    tokens: float | None = _optional()
    model: str | None = _optional()


class Evidence(BaseModel):
    expected: str
    turn: int | None
    quote: str | None


class ConversationReport(BaseModel):
    dataset: str
    scenario: str
    platform: str
    run: int = Field(description="Counts one key's runs of this dataset on this platform.")
    attempt: int = Field(description="Above 1 if the client opened the conversation again.")
    goal: str
    persona: str
    behavior: str | None = _optional()
    provider: str | None = _optional()
    model: str | None = _optional()
    exit_reason: ExitReason
    passed: bool | None
    reason: str
    transcript: list[Message]
    facts: dict[str, FactStatus]
    evidence: dict[str, Evidence] = Field(description="For each fact, the turn that decided it.")
    evaluations: list[Evaluation]

    @property
    def turns(self) -> int:
        return len(self.transcript) // 2

    @property
    def title(self) -> str:
        repeats = [
            f"{noun} {n}" for noun, n in (("run", self.run), ("attempt", self.attempt)) if n > 1
        ]
        return f"{self.scenario} ({', '.join(repeats)})" if repeats else self.scenario

    def transcript_lines(self) -> Iterator[tuple[str, str]]:
        """(speaker, text), with the agent's tool calls before its words."""
        for message in self.transcript:
            for use in message.tool_calls or ():
                call = f"{use.name}({use.arguments})" if use.name else "(no call)"
                yield "tool", call if use.result is None else f"{call} -> {use.result}"
            yield message.role, message.text

    def transcript_text(self) -> str:
        return "\n".join(
            f"{speaker + ':':6} " + text.replace("\n", "\n       ")
            for speaker, text in self.transcript_lines()
        )

    def as_text(self) -> str:
        heading = f"{self.dataset} / {self.title}: {self.exit_reason}. {self.reason}"
        return f"{heading}\n{self.transcript_text()}"


class Report(BaseModel):
    conversations: list[ConversationReport]
    findings: list[Finding]
    not_run: list[str] = Field(description="Datasets that were loaded but never started.")
    journal_dropped: int = Field(description="Requests that left the journal. No rule needs them.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool | None:
        """Null where nothing could be judged."""
        verdicts = {conversation.passed for conversation in self.conversations}
        if False in verdicts or any(finding.level == "must" for finding in self.findings):
            return False
        return True if True in verdicts else None

    @property
    def ok(self) -> bool:
        """Whether something ran and nothing failed."""
        return bool(self.conversations) and self.passed is not False

    def assert_passed(self) -> None:
        __tracebackhide__ = True
        if not self.ok:
            raise AssertionError(self.failure_text())

    def failure_text(self, most: int = 5) -> str:
        parts = [str(each) for each in self.findings if each.level == "must"]
        if not self.conversations:
            parts.append("No conversation ran, so nothing was checked.")
        failed = [each for each in self.conversations if each.passed is False]
        parts += [each.as_text() for each in failed[:most]]
        if len(failed) > most:
            parts.append(f"{len(failed) - most} more conversations failed.")
        return printable("\n\n".join(parts))


def build_report(
    mock: Mock,
    workspaces: Sequence[Workspace] | None = None,
    evaluators: Sequence[CustomEvaluator] = (),
) -> Report:
    """For the given keys' workspaces, or for the whole mock."""
    with mock.lock, collector_paused():
        shared_faults = mock.faults if workspaces is None else []
        workspaces = mock.all_workspaces if workspaces is None else workspaces
        runs = [run for each in workspaces for run in each.runs.values() if not run.is_orphan]
        chats = sorted((chat for run in runs for chat in run.chats.values()), key=_report_order)
        started = {
            run.listing.dataset.name for each in workspaces for run in each.newest_runs.values()
        }
        loaded = {listing.dataset.name for each in workspaces for listing in each.catalog}
        return Report(
            conversations=[report for chat in chats for report in _attempts(chat, evaluators)],
            findings=findings_of(workspaces, shared_faults),
            not_run=sorted(loaded - started),
            journal_dropped=sum(each.journal.dropped for each in workspaces),
        )


def _report_order(chat: Chat) -> tuple[str, int, str, int]:
    return chat.run.listing.dataset.name, chat.position, chat.run.platform, chat.run.number


def _attempts(chat: Chat, evaluators: Sequence[CustomEvaluator]) -> Iterator[ConversationReport]:
    for number, earlier in enumerate(chat.earlier_attempts, 1):
        yield _judged(chat, number, earlier, "failed", evaluators)
    yield conversation_report(chat, evaluators)


def conversation_report(
    chat: Chat, evaluators: Sequence[CustomEvaluator] = ()
) -> ConversationReport:
    """The chat's latest attempt."""
    cut_short: ExitReason = "failed" if chat.state in FINISHED else "unfinished"
    return _judged(chat, len(chat.earlier_attempts) + 1, chat.conversation, cut_short, evaluators)


def _judged(
    chat: Chat,
    attempt: int,
    conversation: Conversation | None,
    cut_short: ExitReason,
    evaluators: Sequence[CustomEvaluator],
) -> ConversationReport:
    from simmock.mockserver.verdicts.verdict import (
        judge,  # slow to load, and serving needs none of it
    )

    dataset, scenario = chat.run.listing.dataset, chat.scenario
    turns = conversation.turns if conversation else []
    progress = conversation.progress if conversation else Progress(scenario, turns)
    if chat.leaked_keys:  # before judging, since reasons quote the text and may cut it short
        turns = [_without_keys(turn, chat.leaked_keys) for turn in turns]
        progress = Progress(scenario, turns)
    exit_reason = (conversation and conversation.ending) or cut_short
    finished = FinishedConversation(dataset, scenario, tuple(turns), exit_reason, progress)
    verdict = judge(finished, evaluators)
    reason = verdict.reason
    if exit_reason == "failed" and conversation is chat.conversation:
        reason += f" The client set it to {chat.status}{f': {chat.reason}' if chat.reason else '.'}"
    last_line = masked(conversation.line, chat.leaked_keys) if conversation else ""
    return ConversationReport(
        dataset=dataset.name,
        scenario=scenario.name,
        platform=chat.run.platform,
        run=chat.run.number,
        attempt=attempt,
        goal=scenario.goal,
        persona=scenario.persona.label,
        behavior=scenario.behavior,
        provider=scenario.provider,
        model=scenario.model,
        exit_reason=exit_reason,
        passed=verdict.passed,
        reason=masked(reason, chat.leaked_keys),
        transcript=list(_transcript(turns, last_line)) if conversation else [],
        facts={name: check.status for name, check in verdict.facts.items()},
        evidence={
            name: Evidence(expected=scenario.facts[name], turn=check.turn, quote=check.quote)
            for name, check in verdict.facts.items()
        },
        evaluations=verdict.evaluations,
    )


def _without_keys(value: Any, keys: Sequence[str]) -> Any:
    """A turn is text and tuples all the way down."""
    if isinstance(value, tuple):
        rebuild = getattr(value, "_make", tuple)
        return rebuild(_without_keys(part, keys) for part in value)
    return masked(value, keys) if isinstance(value, str) else value


def _transcript(turns: Sequence[Turn], last_line: str) -> Iterator[Message]:
    for user, agent in turns:
        yield Message(role="user", text=user)
        yield Message(
            role="agent",
            text=agent.text,
            tool_calls=_tool_uses(agent) or None,
            latency_ms=agent.latency_ms,
            tokens=agent.tokens,
            model=agent.model,
        )
    yield Message(role="user", text=last_line)


def _tool_uses(reply: AgentReply) -> list[ToolUse]:
    uses = [ToolUse(**call._asdict()) for call in reply.tool_calls]
    unanswered = {use.id: use for use in reversed(uses)}
    for call_id, content in reply.tool_results:
        if use := unanswered.pop(call_id, None):
            use.result = content
        else:
            uses.append(ToolUse(id=call_id, name=None, arguments=None, result=content))
    return uses
