"""What each platform's protocol has, and so what a client for it can be tested on."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from simmock.mockserver.faults import Fault
from simmock.mockserver.state.traffic import ProtocolStep

PlatformName = Literal["futureagi", "netra"]
Variation = Literal[
    "unknown-fields", "extra-fields", "absent-fields", "null-fields", "reordered", "attachments"
]


class Capabilities(NamedTuple):
    url_variable: str
    operations: Mapping[ProtocolStep, tuple[str, ...]]
    variations: tuple[Variation, ...]
    """The ways in which its answers can differ and stay valid."""
    has_closing_line: bool
    has_turn_ids: bool
    sends_messages: bool
    """Whether a turn is a list of messages, and not one text."""
    turn_faults: Mapping[str, Fault] = {}
    """By name, wrong answers to a turn that only this platform can give."""

    @property
    def has_batches(self) -> bool:
        return "batch" in self.operations

    @property
    def closes_runs(self) -> bool:
        return "close" in self.operations


CAPABILITIES: dict[PlatformName, Capabilities] = {
    "futureagi": Capabilities(
        url_variable="FI_BASE_URL",
        operations={
            "look-up": ("getRunTestId",),
            "start": ("executeRunTest",),
            "batch": ("fetchBatch",),
            "open": ("sendMessage",),
            "turn": ("sendMessage",),
            "report": ("updateCall",),
        },
        variations=("unknown-fields", "extra-fields", "absent-fields", "reordered"),
        has_closing_line=True,
        has_turn_ids=False,
        sends_messages=True,
    ),
    "netra": Capabilities(
        url_variable="NETRA_OTLP_ENDPOINT",
        operations={
            "start": (
                "initializeRun",
                "createRun",
            ),  # the current generation's, and the older one's
            "open": ("firstTurn",),
            "turn": ("agentResponse",),
            "report": ("updateItemStatus",),
            "close": ("updateRunStatus",),
        },
        variations=("unknown-fields", "absent-fields", "null-fields", "reordered", "attachments"),
        has_closing_line=False,
        has_turn_ids=True,
        sends_messages=False,
        turn_faults={
            "no-next-line": Fault.wrong_body(
                '{"data": {"decision": "continue", "userMessages": []}}'
            )
        },
    ),
}


def aimed(
    fault: Fault, platform: PlatformName, step: ProtocolStep, nth: int = 1
) -> tuple[Fault, ...]:
    """The fault, at the nth request of a step. With several conversations, that is approximate."""
    steps = CAPABILITIES[platform].operations
    if step == "turn" and steps["open"] == steps["turn"]:
        nth += 1
    return tuple(fault.model_copy(update={"on": each, "nth": nth}) for each in steps[step])
