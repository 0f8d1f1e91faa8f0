"""What models were asked and what went wrong, for the report."""

from collections import Counter
from collections.abc import Iterator
from threading import Lock
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from ..rules import Finding, Rule
from ..text.printable import counted, listed

if TYPE_CHECKING:
    from .responses import ModelResponse

Caller = Literal["user", "judge", "agent"]

MODEL_ANSWERS = Rule(
    "model.answers", "must", "The models that play the user and judge give usable answers."
)
MODEL_NAMED = Rule("model.named", "warning", "Under `dataset`, the dataset names each model.")
TAPE_ANSWERS = Rule("tape.answers", "must", "The tape can answer, or record, every model call.")
TAPE_COMPLETE = Rule("tape.complete", "warning", "Every call that was forwarded is recorded.")
TAPE_EXACT = Rule(
    "tape.exact", "warning", "No answer has to be changed to keep a key off the tape."
)
TAPE_ORDERED = Rule("tape.ordered", "warning", "A replay can tell identical recorded calls apart.")
TAPE_USED = Rule("tape.used", "must", "In replay, the agent makes some of its recorded calls.")
TAPE_PRUNED = Rule("tape.pruned", "must", "With `--prune`, the run shows which files are needed.")
MODEL_RULES = (
    *(MODEL_ANSWERS, MODEL_NAMED),
    *(TAPE_ANSWERS, TAPE_USED, TAPE_PRUNED, TAPE_COMPLETE, TAPE_EXACT, TAPE_ORDERED),
)

_MOST_FINDINGS = 20


class CallCount(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class ModelUsage(BaseModel):
    """A replayed call counts with the tokens that it took when it was recorded."""

    user: CallCount = CallCount()
    judge: CallCount = CallCount()
    agent: CallCount = Field(
        default=CallCount(), description="Only calls that went through the tape."
    )
    replayed: int = Field(default=0, description="Calls that the tape answered.")
    recorded: int = Field(default=0, description="Calls that were added to the tape.")
    unused: list[str] = Field(default=[], description="The tape's files that no call needed.")
    pruned: bool = Field(default=False, description="Whether those files were deleted.")

    def sentences(self) -> Iterator[str]:
        callers = {
            "The user model": self.user,
            "The judge model": self.judge,
            "The agent": self.agent,
        }
        for name, count in callers.items():
            if count.calls:
                tokens = f"{count.input_tokens:,} tokens in and {count.output_tokens:,} out"
                yield f"{name} made {counted(count.calls, 'call')}, with {tokens}."
        done = {"replayed": self.replayed, "recorded": self.recorded}
        if said := [f"{verb} {counted(count, 'call')}" for verb, count in done.items() if count]:
            yield f"The tape {' and '.join(said)}."
        if self.unused:
            files = f"{counted(len(self.unused), 'unused file')}: {listed(self.unused)}."
            yield f"Deleted from the tape {files}" if self.pruned else f"The tape has {files}"


class CallTally:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self.reset()

    def reset(self) -> None:
        with self._lock:
            self._counts = Counter[tuple[str, str]]()
            self._problems = Counter[tuple[Rule, str]]()
            self._unrecorded: dict[str, str] = {}
            self.agent_called = False
            self.served: set[Caller] = set()
            """Those who got some answer that was not an error."""

    def answered(self, caller: Caller, response: "ModelResponse", *, replayed: bool) -> None:
        with self._lock:
            self._counts[caller, "calls"] += 1
            self._counts[caller, "input_tokens"] += response.input_tokens
            self._counts[caller, "output_tokens"] += response.output_tokens
            self._counts["tape", "replayed"] += replayed
            if response.status < 400:
                self.served.add(caller)

    def recorded(self, digest: str) -> None:
        with self._lock:
            self._counts["tape", "recorded"] += 1
            self._unrecorded.pop(digest, None)  # the client's retry went well

    def not_recorded(self, digest: str, message: str) -> None:
        with self._lock:
            if len(self._unrecorded) < 1000:
                self._unrecorded[digest] = message

    def broke(self, rule: Rule, message: str) -> None:
        with self._lock:
            if (rule, message) not in self._problems and len(self._problems) >= _MOST_FINDINGS:
                message = "More calls failed than are listed here."
            self._problems[rule, message] += 1

    def findings(self) -> list[Finding]:
        with self._lock:
            unrecorded = Counter((TAPE_COMPLETE, each) for each in self._unrecorded.values())
            problems = self._problems + unrecorded
        findings = [rule.broken(message, count) for (rule, message), count in problems.items()]
        return sorted(findings, key=lambda each: (each.rule, each.message))

    def usage(self) -> ModelUsage:
        with self._lock:
            counts = self._counts.copy()
        callers = {
            caller: {name: counts[caller, name] for name in CallCount.model_fields}
            for caller in ("user", "judge", "agent")
        }
        tape = {name: counts["tape", name] for name in ("replayed", "recorded")}
        return ModelUsage.model_validate(callers | tape)
