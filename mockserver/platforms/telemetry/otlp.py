"""Finding tool calls in an OTLP export: Netra's spans, and those of the GenAI conventions."""

import json
import re
from base64 import b64encode
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1.common_pb2 import AnyValue
from opentelemetry.proto.trace.v1 import trace_pb2

from simmock.mockserver.state.strays import TracedCall
from simmock.mockserver.state.traces import Span

_TURN_SPAN = "Netra.Simulation.TestRun"
_TOOL_MARKS = {"netra.span.type": "TOOL", "gen_ai.operation.name": "execute_tool"}
_ERROR_ATTRIBUTES = ("netra.entity.error", "error.type")
_PYTHON_CONSTANTS = {"True": True, "False": False, "None": None}
_PYTHON_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,17})?")


class UnreadableExport(ValueError):
    pass


def read_spans(body: bytes, *, is_json: bool) -> list[Span]:
    """The spans that are tool calls, and those that show a turn's trace to be complete."""
    export = trace_pb2.TracesData()  # the same on the wire as the collector's request
    try:
        if is_json:
            json_format.Parse(body, export, ignore_unknown_fields=True)
        else:
            export.ParseFromString(body)
    except (DecodeError, json_format.ParseError, ValueError) as error:
        raise UnreadableExport from error
    scopes = (scope for resource in export.resource_spans for scope in resource.scope_spans)
    found = (_read_span(span) for scope in scopes for span in scope.spans)
    return [span for span in found if span]


def _read_span(span: trace_pb2.Span) -> Span | None:
    is_tool = any(
        _TOOL_MARKS.get(each.key) == each.value.string_value
        for each in span.attributes
        if each.key in _TOOL_MARKS
    )
    parent_id = _hex(span.parent_span_id) if span.parent_span_id else ""
    ends_turn = span.name == _TURN_SPAN or not parent_id
    if not (is_tool or ends_turn):
        return None
    call = _read_call(span) if is_tool else None
    ids = _hex(span.trace_id), _hex(span.span_id), parent_id
    return Span(*ids, span.start_time_unix_nano, span.end_time_unix_nano, call, ends_turn)


def _hex(raw: bytes) -> str:
    """OTLP's JSON spells ids in hex, which protobuf's parser has taken for base64. Undo that."""
    return raw.hex() if len(raw) in (8, 16) else b64encode(raw).decode().lower()


def _read_call(span: trace_pb2.Span) -> TracedCall:
    attributes = {each.key: _plain(each.value) for each in span.attributes}
    name = attributes.get("gen_ai.tool.name") or span.name.removeprefix("execute_tool ")
    arguments = _content(attributes.get("input") or attributes.get("gen_ai.tool.call.arguments"))
    if attributes.get("netra.entity.type") == "task" and isinstance(arguments, dict):
        arguments = {key: _before_str(value) for key, value in arguments.items()}
    result = _text(_content(attributes.get("output") or attributes.get("gen_ai.tool.call.result")))
    errors = [attributes[key] for key in _ERROR_ATTRIBUTES if key in attributes]
    if errors or span.status.code == trace_pb2.Status.STATUS_CODE_ERROR:
        cause = next(filter(None, [*errors[:1], span.status.message, result]), "the tool raised")
        result = f"Error: {cause}"
    return TracedCall(str(name), _text(arguments) or "{}", result)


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


def _content(value: Any) -> Any:
    """Arguments or a result, out of the envelopes that Netra's integrations put them in."""
    match value := _parsed(value):
        case [{"role": _, "content": inner}] | {"output": inner, "kwargs": _}:
            return _content(inner)
        case {"input_str": _, "inputs": inner}:  # LangChain's arguments
            return inner
        case {"lc": _, "kwargs": {"content": inner} as message}:  # LangChain's ToolMessage
            return f"Error: {inner}" if message.get("status") == "error" else _parsed(inner)
    return value


def _parsed(value: Any) -> Any:
    """The list or object that a text holds. Anything else stays as it is."""
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] in "[{" else value
    except (ValueError, RecursionError):
        return value


def _before_str(value: Any) -> Any:
    """Netra's `@task` records every argument as text: 129.9 as "129.9", and True as "True"."""
    if not isinstance(value, str):
        return value
    if _PYTHON_NUMBER.fullmatch(value) and str(number := json.loads(value)) == value:
        return number
    return _PYTHON_CONSTANTS.get(value, _parsed(value))


def _text(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
