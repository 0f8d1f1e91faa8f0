"""What a report says of models and the tape: their rules, and the count of calls."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from ..rules import Rule
from ..text.printable import counted, listed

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
        callers = {"user model": self.user, "judge model": self.judge, "agent": self.agent}
        for name, count in callers.items():
            if count.calls:
                tokens = f"{count.input_tokens:,} tokens in and {count.output_tokens:,} out"
                yield f"The {name} made {counted(count.calls, 'call')}, with {tokens}."
        done = {"replayed": self.replayed, "recorded": self.recorded}
        if said := [f"{verb} {counted(count, 'call')}" for verb, count in done.items() if count]:
            yield f"The tape {' and '.join(said)}."
        if self.unused:
            files = f"{counted(len(self.unused), 'unused file')}: {listed(self.unused)}."
            yield f"Deleted from the tape {files}" if self.pruned else f"The tape has {files}"
