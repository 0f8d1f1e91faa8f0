"""Both protocols as the same few steps."""

from typing import Literal

from simmock.mockserver.faults import Fault

Platform = Literal["futureagi", "netra"]
Step = Literal["look-up", "start", "batch", "open", "turn", "report", "close"]

OPERATIONS: dict[Platform, dict[Step, tuple[str, ...]]] = {
    "futureagi": {
        "look-up": ("getRunTestId",),
        "start": ("executeRunTest",),
        "batch": ("fetchBatch",),
        "open": ("sendMessage",),
        "turn": ("sendMessage",),
        "report": ("updateCall",),
    },
    "netra": {
        "start": ("initializeRun", "createRun"),  # the current generation's, and the older one's
        "open": ("firstTurn",),
        "turn": ("agentResponse",),
        "report": ("updateItemStatus",),
        "close": ("updateRunStatus",),
    },
}

STEP_OF: dict[str | None, Step] = {
    operation: step
    for steps in OPERATIONS.values()
    for step, operations in steps.items()
    for operation in operations
}
"""`sendMessage` counts as a turn, until its body shows otherwise."""

NO_NEXT_LINE = Fault.wrong_body('{"data": {"decision": "continue", "userMessages": []}}')
"""Netra's answer to a turn, with nothing to answer next."""


def aimed(fault: Fault, platform: Platform, step: Step, nth: int = 1) -> tuple[Fault, ...]:
    """The fault, at the nth request of a step. With several conversations, that is approximate."""
    steps = OPERATIONS[platform]
    if step == "turn" and steps["open"] == steps["turn"]:
        nth += 1
    return tuple(fault.model_copy(update={"on": each, "nth": nth}) for each in steps[step])
