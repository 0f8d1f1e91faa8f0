"""Traces are always accepted, so that an instrumented agent runs unchanged.

Netra's protocol carries no tool calls, so they are read from its traces.
"""

import time
import zlib
from contextlib import suppress

from ...settings import MAX_BODY_BYTES, MAX_KEY_CHARACTERS, MB
from ...spec import Json
from ...state.mock import Mock, OverLimit
from ...state.traces import Traces
from ...state.workspace import Workspace
from ..base import Exchange, Platform
from ..netra import NETRA

_MAX_UNPACKED_BYTES = 4 * MAX_BODY_BYTES
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_POLL_SECONDS = 0.01
_QUIET_SECONDS = 0.8
"""A span that ends just after its turn comes in a later batch. Ours are 200 ms apart."""
_SMALLER = "(send smaller batches with OTEL_BSP_MAX_EXPORT_BATCH_SIZE)"
_INVALID = "an export was not valid OTLP (send protobuf or JSON, with its content type)"


def wait_for_traces(mock: Mock, seconds: float, *, always: bool = False) -> None:
    """Return once the traces have come and exports have gone quiet, or after `seconds` at most.

    Unless `always`, it waits only for the keys whose verdicts need tool calls.
    """
    deadline = time.monotonic() + seconds
    with mock.lock:
        needed = [each.traces for each in mock.all_workspaces if always or _needs_tools(each)]
        while time.monotonic() < deadline and any(map(_may_get_more, needed)):
            with mock.unlocked():
                time.sleep(_POLL_SECONDS)
        for traces in needed:  # what has not come is still taken, but nobody waits for it again
            traces.awaited.clear()


def _needs_tools(workspace: Workspace) -> bool:
    traced = (chat for chat in workspace.chats.values() if chat.run.traces)
    return any(chat.dataset.needs_tools(chat.scenario) for chat in traced)


def _may_get_more(traces: Traces) -> bool:
    return bool(traces.awaited) or time.monotonic() < traces.last_export + _QUIET_SECONDS


def _take_traces(exchange: Exchange) -> Json:
    environ = exchange.environ
    key = environ.get("HTTP_X_API_KEY") or environ.get("HTTP_AUTHORIZATION", "").partition(" ")[2]
    if 0 < len(key.strip()) <= MAX_KEY_CHARACTERS:
        with suppress(OverLimit):  # that key can start no run either
            traces = exchange.mock.workspace(key.strip()).traces
            before = traces.weight
            _read_into(traces, exchange)
            traces.last_export = time.monotonic()
            exchange.mock.grew(traces.weight - before)
    return {}


def _read_into(traces: Traces, exchange: Exchange) -> None:
    """An export that is not read counts as a loss, since any call may have been in it."""
    # Protobuf is slow to load, and most runs never need it.
    from .otlp import UNREADABLE, read_spans

    environ = exchange.environ
    try:
        body = _unpacked(exchange.raw_body, environ.get("HTTP_CONTENT_ENCODING", ""))
        sent = int(environ.get("CONTENT_LENGTH") or 0)
        if sent > MAX_BODY_BYTES or len(body) > _MAX_UNPACKED_BYTES:
            limits = f"{MAX_BODY_BYTES // MB} MB, or {_MAX_UNPACKED_BYTES // MB} MB once unpacked"
            traces.losses[-1] = f"an export was over {limits} {_SMALLER}"
        else:
            traces.add(read_spans(body, is_json="json" in environ.get("CONTENT_TYPE", "").lower()))
    except (zlib.error, *UNREADABLE):
        traces.losses[-1] = _INVALID


def _unpacked(body: bytes, encoding: str) -> bytes:
    """Part of an export can be valid OTLP, so a stream must end just where its body does."""
    if not body or encoding.lower() in ("", "identity"):
        return body
    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
    body = stream.decompress(body, _MAX_UNPACKED_BYTES + 1)
    if len(body) <= _MAX_UNPACKED_BYTES and (stream.unused_data or not stream.eof):
        raise zlib.error
    return body


TELEMETRY = Platform(
    handlers={
        "exportFutureAgiTraces": lambda exchange: {},
        "exportNetraTraces": _take_traces,
        "exportNetraTelemetryTraces": _take_traces,
    },
    error_body=NETRA.error_body,
)
