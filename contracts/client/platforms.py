"""What each platform's protocol has, and so what a client for it can be tested on."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.traffic import ProtocolStep

PlatformName = Literal["futureagi", "netra"]
Variation = Literal[
    "unknown-fields", "extra-fields", "absent-fields", "null-fields", "reordered", "attachments"
]


class Capabilities(NamedTuple):
    url_variable: str
    operations: Mapping[ProtocolStep, tuple[str, ...]]
    """A step has one for each generation of the API."""
    variations: tuple[Variation, ...]
    """The ways in which its answers can differ and stay valid."""
    has_closing_line: bool = False
    has_turn_ids: bool = False
    sends_messages: bool = False
    """Whether a turn is a list of messages, and not one text."""
    turn_faults: Mapping[str, Fault] = {}
    """By name, wrong answers to a turn that only this platform can give."""


_NO_NEXT_LINE = Fault.wrong_body('{"data": {"decision": "continue", "userMessages": []}}')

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
        sends_messages=True,
    ),
    "netra": Capabilities(
        url_variable="NETRA_OTLP_ENDPOINT",
        operations={
            "start": ("initializeRun", "createRun"),
            "open": ("firstTurn",),
            "turn": ("agentResponse",),
            "report": ("updateItemStatus",),
            "close": ("updateRunStatus",),
        },
        variations=("unknown-fields", "absent-fields", "null-fields", "reordered", "attachments"),
        has_turn_ids=True,
        turn_faults={"no-next-line": _NO_NEXT_LINE},
    ),
}
