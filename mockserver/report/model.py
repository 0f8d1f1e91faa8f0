"""What happened on a mock, judged. The JSON form is what `--json` and /__mock__/report give."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field, computed_field

from simmock.mockserver.printable import printable
from simmock.mockserver.rules import Finding
from simmock.mockserver.turns import ExitReason
from simmock.mockserver.verdicts.evaluators.finished import Evaluation
from simmock.mockserver.verdicts.progress import FactStatus


def _optional(description: str | None = None) -> Any:
    """Left out of the JSON when there is nothing to say."""
    return Field(None, description=description, exclude_if=lambda value: value is None)


class ToolUse(BaseModel):
    """A call with its result. A result that matches no call has no name."""

    id: str | None
    name: str | None
    arguments: str | None
    result: str | None = None


class Message(BaseModel):
    role: Literal["user", "agent"]
    text: str
    move: str | None = _optional("What the user meant to do with its line.")
    understood: bool | None = _optional("False if the user could not make out the last question.")
    tool_calls: list[ToolUse] | None = _optional()
    latency_ms: float | None = _optional()
    tokens: float | None = _optional()
    model: str | None = _optional()


class FactEvidence(BaseModel):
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
    evidence: dict[str, FactEvidence] = Field(
        description="For each fact, the turn that decided it."
    )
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
    version: Literal[1] = Field(1, description="Of this format.")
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
