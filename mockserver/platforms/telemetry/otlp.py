"""Finding the tool calls and the ends of turns in an OTLP export."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1.common_pb2 import AnyValue
from opentelemetry.proto.trace.v1 import trace_pb2

from ...spec import Json
from ...state.traces import RAISED, Span, TracedCall
from ...text.decoding import without_halves
from ...turns import POSITIONAL, UNRECORDED

UNREADABLE = (DecodeError, json_format.ParseError, ValueError, TypeError, RecursionError)
"""Protobuf 4 lets the last two out of its JSON parser."""

_TURN_SPAN = "Netra.Simulation.TestRun"
_MARKS = {
    ("netra.span.type", "TOOL"): "gen_ai.tool.name",
    ("gen_ai.operation.name", "execute_tool"): "gen_ai.tool.name",  # ADK too
    ("openinference.span.kind", "TOOL"): "tool.name",
    ("traceloop.span.kind", "tool"): "traceloop.entity.name",  # OpenLLMetry
    ("netra.span.kind", "tool"): "netra.entity.name",  # the same, renamed by Netra
    ("mcp.method.name", "tools/call"): "gen_ai.tool.name",
    ("dspy.span_kind", "tool"): "dspy.tool.name",
    ("ai.operationId", "ai.toolCall"): "ai.toolCall.name",  # Vercel's AI SDK
    ("genkit:metadata:subtype", "tool"): "genkit:name",
}
"""An attribute and value that make a span a tool call, and the attribute that then names it."""
_RESULT_BY_ARGUMENTS = {
    "input": "output",
    "gen_ai.tool.call.arguments": "gen_ai.tool.call.result",
    "gcp.vertex.agent.tool_call_args": "gcp.vertex.agent.tool_response",
    "input.value": "output.value",
    "traceloop.entity.input": "traceloop.entity.output",
    "gen_ai.request.input": "gen_ai.response.output",  # DSPy
    "ai.toolCall.args": "ai.toolCall.result",
    "genkit:input": "genkit:output",
    "gen_ai.tool.message content": "gen_ai.choice message",  # Strands has them in events
}
"""The attributes that hold each. A span may mix conventions, and the first one counts."""
_AROUND_A_NAME = re.compile(r"^execute_tool |^(?:MCP send )?tools/call\b|\.tool$")
_HIDES_RESULTS = re.compile(
    r".*\.openai_agents|mcp-python-sdk|fastmcp|autogen-core|agent_framework"
    r"|strands.*|@mastra/.*|ai|gen_ai"  # the last two are Vercel's
)
"""In these libraries' spans, a call that returned an error or never ran may have just no result."""
_NO_NAME = re.compile(
    r"(?:anonymous|function|lambda|none|null|undefined|unknown|unnamed)?"
    r"|(?:call|execute|running|unknown)?tools?(?:call|execution|node)?"
)
"""It is matched against a name's letters and digits."""
_ADK_SUMMARY = "(merged tools)"
"""It stands beside the spans of calls that ran together, and is not a call."""
_ERROR_ATTRIBUTES = ("netra.entity.error", "error.type", "pydantic_ai.tool.deferral.name")
_PYTHON_CONSTANTS = {"True": True, "False": False, "None": None}
_PYTHON_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,17})?")
_MOST_DIGITS = 100

_NAMELESS = "a tool span does not name its tool (set gen_ai.tool.name on the span)"
_NO_CONTENT = "ADK left a call's arguments and result out (switch its content capture on)"


def read_spans(body: bytes, *, is_json: bool) -> list[Span]:
    """The spans that are tool calls, and those that show a turn's trace to be complete."""
    export = trace_pb2.TracesData()  # the same on the wire as the collector's request
    if is_json:
        # JavaScript cuts a text in the middle of an emoji, which protobuf would refuse.
        text = without_halves(body.decode(errors="replace"), "?")
        json_format.Parse(text, export, ignore_unknown_fields=True)
    else:
        export.ParseFromString(body)
    scopes = (scope for resource in export.resource_spans for scope in resource.scope_spans)
    found = (_read_span(span, scope.scope.name) for scope in scopes for span in scope.spans)
    return [span for span in found if span]


def _read_span(span: trace_pb2.Span, library: str) -> Span | None:
    call = _read_call(span, library)
    parent_id = _hex(span.parent_span_id)
    ends_turn = span.name == _TURN_SPAN or not parent_id
    if not (call or ends_turn):
        return None
    times = span.start_time_unix_nano, span.end_time_unix_nano
    span_id = _hex(span.span_id) or str(hash((times, call)))  # or all without one would be one
    return Span(_hex(span.trace_id), span_id, parent_id, *times, call, ends_turn, library)


def _hex(raw: bytes) -> str:
    """OTLP's JSON spells ids in hex, which protobuf's parser has taken for base64. Undo that."""
    return raw.hex() if len(raw) in (8, 16) else b64encode(raw).decode().lower()


def _plain(value: AnyValue) -> object:
    match value.WhichOneof("value"):
        case "array_value":
            return [_plain(each) for each in value.array_value.values]
        case "kvlist_value":
            return {each.key: _plain(each.value) for each in value.kvlist_value.values}
        case "bytes_value" | None:
            return None
        case kind:
            return getattr(value, kind)


def _read_call(span: trace_pb2.Span, library: str) -> TracedCall | None:
    marks = {(each.key, each.value.string_value) for each in span.attributes}
    named_by = [key for mark, key in _MARKS.items() if mark in marks]
    # ADK for JavaScript leaves the span of a tool that threw with nothing but its name.
    if not (named_by or span.name.startswith("execute_tool ")):
        return None
    attributes = {each.key: _plain(each.value) for each in span.attributes}
    for event in span.events:
        attributes |= {f"{event.name} {each.key}": _plain(each.value) for each in event.attributes}
    name, given, returned = _recorded(attributes, named_by, library)
    name = _text(name or _AROUND_A_NAME.sub("", span.name)).strip()
    if name == _ADK_SUMMARY:
        return None
    is_task = attributes.get("netra.entity.type") == "task"
    try:
        arguments, result = _text(_arguments(given, name, is_task)), _text(_content(returned))
    except RecursionError:
        arguments, result = _text(given), _text(returned)
    errors = [attributes[key] for key in _ERROR_ATTRIBUTES if key in attributes]
    if cause := _why_it_failed(span, errors, result):
        result = f"{RAISED}{cause}"
    elif not result and (_HIDES_RESULTS.fullmatch(library) or not named_by):
        result = UNRECORDED
    if _NO_NAME.fullmatch(re.sub(r"[\W_]+", "", name).lower()):
        return TracedCall("", "{}", "", _NAMELESS)
    # ADK records some result for every call, unless it is told not to.
    is_adk = any(key.startswith("gcp.vertex.agent.") for key in attributes)
    is_blank = is_adk and arguments in ("", "{}") and result in ("", "{}")
    return TracedCall(name, arguments or "{}", result, _NO_CONTENT if is_blank else "")


def _recorded(attributes: Json, named_by: list[str], library: str) -> tuple[object, object, object]:
    """The tool's name, arguments and result, wherever this library puts them."""
    name = _first(attributes, ["gen_ai.tool.name", *named_by])
    given = _first(attributes, _RESULT_BY_ARGUMENTS)
    returned = _first(attributes, _RESULT_BY_ARGUMENTS.values())
    if library.startswith("strands"):
        match _parsed(returned):
            case [{"text": only_block} | {"json": only_block}]:
                return name, given, only_block
    # This one names the span after the tool's class, such as `DynamicStructuredTool`.
    if library == "@traceloop/instrumentation-langchain" and not name:
        match _parsed(given), _parsed(returned):
            case {"args": [arguments]}, {"kwargs": {"name": tool}} if tool:
                return tool, arguments, returned
        return "unnamed", given, returned
    return name, given, returned


def _why_it_failed(span: trace_pb2.Span, errors: list[object], result: str) -> object:
    """None if it did not. A call that is paused for an approval may have the status OK."""
    has_raised = not result and any(each.name == "exception" for each in span.events)
    if errors or has_raised or span.status.code == span.status.STATUS_CODE_ERROR:
        return next(filter(None, [span.status.message, *errors, result]), "the tool raised")
    return None


def _first(attributes: Json, keys: Iterable[str]) -> object:
    """Netra adds an empty `input` and `output` to every span."""
    return next((attributes[key] for key in keys if attributes.get(key) not in (None, "")), None)


def _arguments(given: object, tool: str, is_task: bool) -> object:
    match value := _parsed(given) if is_task else _content(given):
        case dict() if is_task:
            return {name: _before_str(each) for name, each in value.items()}
        case {"args": list(positional), "kwargs": dict(named)} if len(value) == 2:  # OpenLLMetry
            return {POSITIONAL: positional} | named if positional else named
        case {"tool_name": called, "arguments": named} if called == tool:  # its MCP client
            return named
        case [dict(named)]:  # JavaScript names its arguments by passing one object
            return named
        case list():
            return {POSITIONAL: value} if value else {}
    return value


def _content(value: object) -> Any:
    """Arguments or a result, out of the envelopes that integrations put them in."""
    match value := _parsed(value, starts='[{"'):
        case [{"role": _, "content": inner}] | {"output": inner, "kwargs": _}:
            return _content(inner)
        case {"output": {"lc": _} | {"lg_name": _} as inner}:  # OpenInference for JavaScript
            return _content(inner)
        case {"goto": _, "update": {"messages": [*_, last]}}:  # LangGraph's Command
            match last:
                case {"kwargs": {"tool_call_id": _}} | {"type": "tool"}:
                    return _content(last)
        case {"input_str": _, "inputs": inner}:  # LangChain's arguments
            return inner
        case (  # LangChain's ToolMessage, in its two spellings
            {"lc": _, "kwargs": {"content": inner} as message}
            | {"type": "tool", "data": {"content": inner} as message}
        ):
            return f"{RAISED}{inner}" if message.get("status") == "error" else _parsed(inner)
    return value


def _parsed(value: object, starts: str = "[{") -> Any:
    """What a text holds as JSON, if it has one of these starts. Anything else stays as it is."""
    if not (isinstance(value, str) and value.startswith(tuple(starts))):
        return value
    try:
        return json.loads(value, parse_int=_integer)
    except (ValueError, RecursionError):
        return value


def _integer(digits: str) -> int | str:
    """Python refuses to read or write a very long one."""
    return int(digits) if len(digits) <= _MOST_DIGITS else digits


def _before_str(value: object) -> object:
    """Netra's `@task` records every argument as text: 129.9 as "129.9", and True as "True"."""
    if not isinstance(value, str):
        return value
    if _PYTHON_NUMBER.fullmatch(value) and str(number := json.loads(value)) == value:
        return number
    return _PYTHON_CONSTANTS.get(value, _parsed(value))


def _text(value: object) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
