"""How instrumentation libraries write a tool call into a span."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ...state.strays import TracedCall
from ...turns import POSITIONAL


class _Convention(NamedTuple):
    mark: tuple[str, str]
    """The attribute and value that make a span a tool call. The other fields are attributes."""
    name: str
    arguments: str
    result: str


# fmt: off
_CONVENTIONS = (
    _Convention(("netra.span.type", "TOOL"), "gen_ai.tool.name",
                "input", "output"),
    _Convention(("gen_ai.operation.name", "execute_tool"), "gen_ai.tool.name",
                "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"),
    _Convention(("gen_ai.operation.name", "execute_tool"), "gen_ai.tool.name",  # ADK
                "gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.tool_response"),
    _Convention(("openinference.span.kind", "TOOL"), "tool.name",
                "input.value", "output.value"),
    _Convention(("traceloop.span.kind", "tool"), "traceloop.entity.name",  # OpenLLMetry
                "traceloop.entity.input", "traceloop.entity.output"),
    _Convention(("netra.span.kind", "tool"), "netra.entity.name",  # the same, renamed by Netra
                "input", "output"),
)
_NO_NAMES = {
    "", "anonymous", "call tool", "execute tool", "function", "lambda", "none", "null",
    "running tool", "running tools", "tool", "tool call", "tools call", "undefined", "unknown",
    "unknown tool", "unnamed",
}
# fmt: on
MARKS = {each.mark for each in _CONVENTIONS}
_ADK_SUMMARY = "(merged tools)"
"""It stands beside the spans of calls that ran together, and is not a call."""
_ERROR_ATTRIBUTES = ("netra.entity.error", "error.type")
_PYTHON_CONSTANTS = {"True": True, "False": False, "None": None}
_PYTHON_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,17})?")
_MOST_DIGITS = 100

_NAMELESS = "a tool span does not name its tool (set gen_ai.tool.name on the span)"
_NO_CONTENT = "ADK left a call's arguments and result out (switch its content capture on)"


def read_call(
    span_name: str, attributes: Mapping[str, Any], failure: str | None
) -> TracedCall | None:
    """`failure` is the message of a status that is an error. A span may mix conventions."""
    own = [each for each in _CONVENTIONS if attributes.get(each.mark[0]) == each.mark[1]]
    name = _first(attributes, ["gen_ai.tool.name", *(each.name for each in own)])
    name = _text(name or span_name.removeprefix("execute_tool ").removesuffix(".tool")).strip()
    if name == _ADK_SUMMARY:
        return None
    given = _first(attributes, (each.arguments for each in _CONVENTIONS))
    returned = _first(attributes, (each.result for each in _CONVENTIONS))
    is_task = attributes.get("netra.entity.type") == "task"
    try:
        arguments, result = _text(_arguments(given, is_task)), _text(_content(returned))
    except RecursionError:
        arguments, result = _text(given), _text(returned)
    errors = [attributes[key] for key in _ERROR_ATTRIBUTES if key in attributes]
    if errors or failure is not None:
        cause = next(filter(None, [*errors[:1], failure, result]), "the tool raised")
        result = f"Error: {cause}"
    if re.sub(r"[\W_]+", " ", name).strip().lower() in _NO_NAMES:
        return TracedCall("", "{}", "", _NAMELESS)
    # ADK records some result for every call, unless it is told not to.
    is_adk = any(key.startswith("gcp.vertex.agent.") for key in attributes)
    is_blank = is_adk and arguments in ("", "{}") and result in ("", "{}")
    return TracedCall(name, arguments or "{}", result, _NO_CONTENT if is_blank else "")


def _first(attributes: Mapping[str, Any], keys: Iterable[str]) -> Any:
    """Netra adds an empty `input` and `output` to every span."""
    return next((attributes[key] for key in keys if attributes.get(key) not in (None, "")), None)


def _arguments(given: Any, is_task: bool) -> Any:
    match value := _parsed(given) if is_task else _content(given):
        case dict() if is_task:
            return {name: _before_str(each) for name, each in value.items()}
        case {"args": list(positional), "kwargs": dict(named)} if len(value) == 2:  # OpenLLMetry
            return {POSITIONAL: positional} | named if positional else named
        case [dict(named)]:  # JavaScript names its arguments by passing one object
            return named
        case list():
            return {POSITIONAL: value} if value else {}
    return value


def _content(value: Any) -> Any:
    """Arguments or a result, out of the envelopes that integrations put them in."""
    match value := _parsed(value, starts='[{"'):
        case [{"role": _, "content": inner}] | {"output": inner, "kwargs": _}:
            return _content(inner)
        case {"input_str": _, "inputs": inner}:  # LangChain's arguments
            return inner
        case (  # LangChain's ToolMessage, in its two spellings
            {"lc": _, "kwargs": {"content": inner} as message}
            | {"type": "tool", "data": {"content": inner} as message}
        ):
            return f"Error: {inner}" if message.get("status") == "error" else _parsed(inner)
    return value


def _parsed(value: Any, starts: str = "[{") -> Any:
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
