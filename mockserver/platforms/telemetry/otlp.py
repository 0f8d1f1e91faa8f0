"""Finding the tool calls and the ends of turns in an OTLP export."""

from base64 import b64encode
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1.common_pb2 import AnyValue
from opentelemetry.proto.trace.v1 import trace_pb2

from ...state.traces import Span
from ...text.decoding import without_halves
from .conventions import MARKS, read_call

_TURN_SPAN = "Netra.Simulation.TestRun"


class UnreadableExport(ValueError):
    pass


def read_spans(body: bytes, *, is_json: bool) -> list[Span]:
    """The spans that are tool calls, and those that show a turn's trace to be complete."""
    export = trace_pb2.TracesData()  # the same on the wire as the collector's request
    try:
        if is_json:
            # JavaScript cuts a text in the middle of an emoji, which protobuf would refuse.
            text = without_halves(body.decode(errors="replace"), "?")
            json_format.Parse(text, export, ignore_unknown_fields=True)
        else:
            export.ParseFromString(body)
    except (DecodeError, json_format.ParseError, ValueError) as error:
        raise UnreadableExport from error
    scopes = (scope for resource in export.resource_spans for scope in resource.scope_spans)
    found = (_read_span(span) for scope in scopes for span in scope.spans)
    return [span for span in found if span]


def _read_span(span: trace_pb2.Span) -> Span | None:
    call = None
    if any((each.key, each.value.string_value) in MARKS for each in span.attributes):
        attributes = {each.key: _plain(each.value) for each in span.attributes}
        has_failed = span.status.code == trace_pb2.Status.STATUS_CODE_ERROR
        call = read_call(span.name, attributes, span.status.message if has_failed else None)
    parent_id = _hex(span.parent_span_id)
    ends_turn = span.name == _TURN_SPAN or not parent_id
    if not (call or ends_turn):
        return None
    times = span.start_time_unix_nano, span.end_time_unix_nano
    span_id = _hex(span.span_id) or str(hash((times, call)))  # or all without one would be one
    return Span(_hex(span.trace_id), span_id, parent_id, span.start_time_unix_nano, call, ends_turn)


def _hex(raw: bytes) -> str:
    """OTLP's JSON spells ids in hex, which protobuf's parser has taken for base64. Undo that."""
    return raw.hex() if len(raw) in (8, 16) else b64encode(raw).decode().lower()


def _plain(value: AnyValue) -> Any:
    match value.WhichOneof("value"):
        case "array_value":
            return [_plain(each) for each in value.array_value.values]
        case "kvlist_value":
            return {each.key: _plain(each.value) for each in value.kvlist_value.values}
        case "bytes_value" | None:
            return None
        case kind:
            return getattr(value, kind)
