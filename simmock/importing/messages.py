"""Chat messages in any vendor's style, read through one table of part types."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from simmock.mockserver.text.decoding import HALF, is_text_block
from simmock.mockserver.text.printable import shorten
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult

Fields = dict[str, Any]

_ROLES = {
    "user": "user human",
    "agent": "assistant model gpt chatgpt bard bing function_call",
    "tool": "tool function observation function_response",
    "system": "system developer data",
}
_PARTS = {
    "text": "text input_text output_text refusal",
    "wrapper": "guard_content citations_content",
    "call": """function custom function_call custom_tool_call tool_call tool_use server_tool_use
        mcp_tool_use mcp_call mcp_approval_request tool_invocation dynamic_tool""",
    # It names a call that came before it.
    "pause": "tool_approval_request",
    # The provider ran the tool, which has no name but this.
    "hosted": "web_search_call file_search_call code_interpreter_call image_generation_call",
    "result": """function_response function_call_output custom_tool_call_output tool_response
        tool_result mcp_tool_result web_search_tool_result web_fetch_tool_result
        code_execution_tool_result bash_code_execution_tool_result tool_search_tool_result
        text_editor_code_execution_tool_result""",
    # Never shown to the user, and no deed of the agent's.
    "private": """reasoning reasoning_content reasoning_file redacted_reasoning thinking
        redacted_thinking step_start cache_point mcp_list_tools""",
    # A scenario has no place for these, so they are counted.
    "left out": """image image_url input_image audio input_audio video file input_file file_data
        inline_data document container_upload search_result source source_url
        source_document data executable_code code_execution_result mcp_approval_response
        tool_approval_response""",
}
"""Types and keys are in snake case here, however a vendor spells them."""
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split()}
_KIND_OF = {name: kind for kind, names in _PARTS.items() for name in names.split()}

_IDS = ("call_id", "tool_call_id", "tool_use_id", "id")
_NAMES = ("tool_name", "name", "tool_type")
_RESULTS = ("error_text", "output", "result", "response", "content")
_STATES = ("state", "status", "outcome")
_UNFINISHED = (
    *("partial-call", "input-streaming", "input-available", "call"),  # Vercel's states
    *("approval-requested", "approval-responded"),
    *("in_progress", "incomplete", "calling"),  # OpenAI's
    *("searching", "interpreting", "generating"),
)
_NEVER_ENDED = json.dumps({"error": "the call is unfinished, or waits for an approval"})
_FAILED = ("error", "failed", "denied", "output-error", "output-denied")
_TAGGED = re.compile(r"<(tool_call|tool_response)>((?:(?!<\1>).)*?)</\1>", re.DOTALL)
"""How ShareGPT files in the Hermes style write tool use into the text."""


class Unreadable(ValueError):
    """The message says what was found, as in "a part of the unknown type 'x'"."""


class MessageReader:
    """Reads one conversation in order, since a result may name its call by the tool alone."""

    def __init__(self) -> None:
        self.left_out = Counter[str]()
        self.steps: list[object] = []
        """Each call's `step`, if it has one."""
        self._unanswered: dict[str, str] = {}
        """Each call's tool, by the call's id."""
        self._unfinished: set[str] = set()

    def read(self, message: object) -> tuple[str, AgentReply]:
        """Its role, as a key of `_ROLES`, and what it holds."""
        fields = _fields(message)
        role = _role(fields)
        parts = [] if role == "system" else _parts(fields, role)
        pieces = [piece for part in parts for piece in self._pieces(part)]
        text = "\n".join(each for each in pieces if isinstance(each, str) and each)
        if role == "user" and text:
            self._unanswered.clear()
        calls = tuple(each for each in pieces if isinstance(each, ToolCall))
        results = tuple(each for each in pieces if isinstance(each, ToolResult))
        return role, AgentReply(text, calls, results)

    def failures(self) -> tuple[ToolResult, ...]:
        """For the calls that are still unfinished. They were tried, but did not succeed."""
        return tuple(ToolResult(call_id, _NEVER_ENDED) for call_id in sorted(self._unfinished))

    def _pieces(self, part: object) -> Iterator[str | ToolCall | ToolResult]:
        name, fields = _typed(part)
        match _KIND_OF[name]:
            case "text":
                yield as_text(_first(fields, "text", "refusal"))
            case "wrapper":
                for inner in _as_list(fields.get("content", fields.get(name))):
                    yield from self._pieces(inner)
            case "call":
                yield from self._call(fields, is_paused=name == "mcp_approval_request")
            case "pause":
                self._unfinished.add(as_text(_first(fields, *_IDS)))
            case "hosted":
                named = {"id": fields.get("id"), "name": name.removesuffix("_call")}
                yield from self._pieces(
                    named | {"type": "function", "status": fields.get("status")}
                )
            case "result":
                yield self._result(_without_envelope(fields) if name == "tool_result" else fields)
            case "left out":
                self.left_out[f"`{name}` part"] += 1

    def _call(self, fields: Fields, is_paused: bool) -> Iterator[ToolCall | ToolResult]:
        """With its result, if the same part holds that."""
        name = _first(fields, *_NAMES)
        if not isinstance(name, str):
            raise Unreadable("a tool call with no `name`")
        self.steps.append(fields.get("step"))
        call_id = as_text(_first(fields, *_IDS)) or f"unnamed-{len(self.steps)}"
        self._unanswered[call_id] = name
        yield ToolCall(call_id, name, as_text(_first(fields, "arguments", "args", "input")))
        if is_paused or _first(fields, *_STATES) in _UNFINISHED:
            self._unfinished.add(call_id)
        elif "output" in fields or "result" in fields or _has_failed(fields):
            yield self._result(fields | {"call_id": call_id})

    def _result(self, fields: Fields) -> ToolResult:
        call_id, name = as_text(_first(fields, *_IDS)), _first(fields, *_NAMES)
        if call_id not in self._unanswered and (name or not call_id):
            fitting = (id_ for id_, tool in self._unanswered.items() if name in (tool, None))
            call_id = next(fitting, call_id)
        self._unanswered.pop(call_id, None)
        self._unfinished.discard(call_id)
        value = fields.get("error") or _first(fields, *_RESULTS)
        if isinstance(value, list) and value and all(map(_is_block, value)):
            value = "\n".join(as_text(_first(block, "text", "json")) for block in value)
        if _has_failed(fields):
            value = {"error": value or True}
        return ToolResult(call_id or None, as_text(value))


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return HALF.sub("\ufffd", value or "")
    try:
        return as_text(json.dumps(value, ensure_ascii=False))
    except ValueError:  # Python refuses to write a number of thousands of digits
        return to_json(value).decode()


def _role(message: Fields) -> str:
    given = _first(message, "role", "from")
    if given is None and "type" in message:
        return "agent"  # OpenAI's Responses list calls and results beside the messages
    if given is None and "parts" in message:
        return "user"  # Gemini's default
    if given is None:
        raise Unreadable("no `role`")
    if (role := _ROLE_OF.get(str(given).lower())) is None:
        raise Unreadable(f"the role {shorten(str(given))!r}, which is unknown")
    return role


def _parts(message: Fields, role: str) -> list[object]:
    """Its content, and whatever a vendor keeps in fields of their own."""
    parts = _content(message, role)
    if not any(_typed(each)[0] == "tool_invocation" for each in parts):  # Vercel 4 may have both
        parts += _calls(message.get("tool_invocations"))
    parts += _calls(message.get("tool_calls") or message.get("function_call"))
    parts += [{name: message[name]} for name in ("refusal", "audio") if name in message]
    return parts + [{"type": "file"} for _ in _as_list(message.get("experimental_attachments"))]


def _content(message: Fields, role: str) -> list[object]:
    content = message.get("parts") or _first(message, "content", "value")
    if message.keys().isdisjoint(("role", "from", "parts")):
        return [message]
    if message.get("from") == "function_call":
        return _calls(_parsed(content))
    if "from" in message and role != "user" and (tagged := _TAGGED.findall(as_text(content))):
        return [_TAGGED.sub("", as_text(content)), *(_tagged(*each) for each in tagged)]
    if role == "tool" and not (message.get("parts") or any(map(_is_result, _as_list(content)))):
        return [message | {"type": "function_response", "content": content}]
    is_parts = isinstance(content, list) or message.get("parts")
    return _as_list(content) if is_parts else [as_text(content)]


def _calls(given: object) -> list[object]:
    return [{"type": "function"} | _fields(each) for each in _as_list(given)]


def _tagged(tag: str, body: str) -> Fields:
    value = _parsed(body)
    is_record = tag == "tool_call" or (isinstance(value, dict) and "content" in value)
    return (_fields(value) if is_record else {"content": value}) | {"type": tag}


def _typed(part: object) -> tuple[str, Fields]:
    """A part's type as the table has it, and its fields, with those nested under that name."""
    fields = {"text": part} if isinstance(part, str) else _fields(part)
    given = str(fields.get("type") or _naming_key(part if isinstance(part, dict) else fields))
    if given.startswith("tool-") and "state" in fields:  # Vercel 5 puts the tool's name here
        return "dynamic_tool", fields | {"tool_name": given.removeprefix("tool-")}
    name = "data" if given.startswith("data-") else _snake(given)
    if name not in _KIND_OF:
        raise Unreadable(f"a part of the unknown type {shorten(given)!r}")
    nested = fields.get(name)
    return name, fields | _fields(nested) if isinstance(nested, dict) else fields


def _naming_key(part: Fields) -> str:
    """Gemini and Bedrock give a part no `type`. Gemini's may hold only a thought's signature."""
    keys = [k for k, value in part.items() if value not in (None, "") and "thought" not in k]
    if not keys or (part.get("thought") and "text" in keys):
        return "reasoning"
    return next((key for key in keys if _snake(key) in _KIND_OF), keys[0])


def _without_envelope(result: Fields) -> Fields:
    """Vercel 5 gives an output as its type and its value."""
    match result.get("output"):
        case {"type": "error-text" | "error-json" | "execution-denied", **rest}:
            return result | {"output": rest.get("value", rest.get("reason")), "is_error": True}
        case {"type": "text" | "json" | "content", "value": value}:
            return result | {"output": value}
    return result


def _has_failed(result: Fields) -> bool:
    is_marked = result.get("is_error") or result.get("error") or result.get("success") is False
    return bool(is_marked) or _first(result, *_STATES) in _FAILED


def _is_result(part: object) -> bool:
    """A tool's message holds either such parts, or whatever the tool returned."""
    kinds = ("tool-result", "tool_result", "tool-approval-response")
    return isinstance(part, dict) and (part.get("type") in kinds or "toolResult" in part)


def _is_block(item: object) -> bool:
    is_bedrocks = isinstance(item, dict) and list(item) in (["text"], ["json"])
    return is_bedrocks or is_text_block(item)


def _fields(value: object) -> Fields:
    if not isinstance(value, dict):
        raise Unreadable(f"{shorten(repr(value))} where an object belongs")
    return {_snake(key): item for key, item in value.items() if item is not None}


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name).lower()


def _first(fields: Fields, *names: str) -> object:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _as_list(value: object) -> list[object]:
    if value is None:
        return []
    return list(value) if isinstance(value, list) else [value]


def _parsed(value: object) -> object:
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)  # type: ignore[arg-type]
    return value
