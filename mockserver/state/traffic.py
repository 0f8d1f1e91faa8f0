"""The same few steps, as which every platform's requests and answers are read."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

ProtocolStep = Literal["look-up", "start", "batch", "open", "turn", "report", "close", "cancel"]


class Asked(Struct, gc=False):
    """What a request asks for. It names a run, a chat or a turn, as far as its operation does."""

    operation: str
    step: ProtocolStep
    run_id: str | None
    chat_id: str | None
    status: str | None
    turn_id: str | None = None


class SaidLine(Struct, gc=False):
    """A line of the simulated user."""

    text: str
    turn_id: str = ""
    chat_id: str = ""
    """Empty if it is the request's own chat."""


class Told(Struct, gc=False):
    """What a successful answer tells the client."""

    run_id: str = ""
    chat_ids: Sequence[str] = ()
    has_more: bool = False
    """Whether a batch is still to be fetched."""
    needs_closing: bool = False
    lines: Sequence[SaidLine] = ()
    ended: bool = False
