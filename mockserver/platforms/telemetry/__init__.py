"""Traces are always accepted, so that an instrumented agent runs unchanged.

Netra's protocol carries no tool calls, so they are read from its traces when a verdict needs them.
"""

import time
import zlib

from simmock.mockserver.platforms.base import Exchange, Platform
from simmock.mockserver.platforms.netra import NETRA
from simmock.mockserver.settings import MAX_BODY_BYTES, MB
from simmock.mockserver.spec import Json
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.traces import Traces

_MAX_UNPACKED_BYTES = 4 * MAX_BODY_BYTES
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_POLL_SECONDS = 0.01


def wait_for_traces(mock: Mock, seconds: float) -> None:
    """Return once every trace that a verdict needs has come, or after `seconds` at the most."""
    deadline = time.monotonic() + seconds
    with mock.lock:
        while pending := [each.traces for each in mock.all_workspaces if each.traces.pending]:
            if time.monotonic() >= deadline:
                for traces in pending:
                    traces.stop_waiting()
                return
            with mock.unlocked():
                time.sleep(_POLL_SECONDS)


def _take_traces(exchange: Exchange) -> Json:
    environ = exchange.environ
    key = environ.get("HTTP_X_API_KEY") or environ.get("HTTP_AUTHORIZATION", "").partition(" ")[2]
    workspace = exchange.mock.workspaces.get(key.strip())
    if workspace and workspace.traces.wanted:
        before = workspace.traces.weight
        _read_into(workspace.traces, exchange)
        exchange.mock.grew(workspace.traces.weight - before)
    return {}


def _read_into(traces: Traces, exchange: Exchange) -> None:
    # Protobuf is slow to load, and most runs never need it.
    from simmock.mockserver.platforms.telemetry.otlp import UnreadableExport, read_spans

    environ, body = exchange.environ, exchange.raw_body
    try:
        if environ.get("HTTP_CONTENT_ENCODING", "").lower() in ("gzip", "deflate"):
            body = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, _MAX_UNPACKED_BYTES + 1)
        sent = int(environ.get("CONTENT_LENGTH") or 0)
        if sent > MAX_BODY_BYTES or len(body) > _MAX_UNPACKED_BYTES:
            limits = f"{MAX_BODY_BYTES // MB} MB, or {_MAX_UNPACKED_BYTES // MB} MB once unpacked"
            traces.note_refusal(f"an export was over {limits}", lost_until=time.time_ns())
        else:
            traces.add(read_spans(body, is_json="json" in environ.get("CONTENT_TYPE", "").lower()))
    except (zlib.error, UnreadableExport):
        traces.note_refusal("an export was not valid OTLP", lost_until=time.time_ns())


TELEMETRY = Platform(
    handlers={
        "exportFutureAgiTraces": lambda exchange: {},
        "exportNetraTraces": _take_traces,
        "exportNetraTelemetryTraces": _take_traces,
    },
    error_body=NETRA.error_body,
)
