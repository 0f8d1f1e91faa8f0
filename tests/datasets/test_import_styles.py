"""`simmock import` reads one conversation alike in every vendor's style.

OpenAI's and Anthropic's samples are held to their SDKs' types here. The others were written from
the types of google-genai, botocore and `ai` 4, 5 and 7.
"""

import json
from pathlib import Path

import pytest
from anthropic.types import MessageParam
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessageParam
from openai.types.responses import ResponseInputItemParam
from pydantic import TypeAdapter

from simmock import load_datasets
from simmock.importing.transcripts import read_transcripts
from simmock.mockserver.errors import InputError

ASKED, DONE, THANKS = "Please refund my order ORD-7.", "It is refunded.", "Thanks."
ORDER, PAID = {"order": "ORD-7"}, {"state": "paid"}
BUSY = "The line rang."
"""It looks like a success, so only the format's own mark can show that `notify` failed."""
ERROR = json.dumps({"error": BUSY})
FUNCTIONS = [
    {"name": "refund", "arguments": json.dumps(ORDER)},
    {"name": "notify", "arguments": "{}"},
]


def says(role, *parts, key="content"):
    return {"role": role, key: list(parts)}


def text(words, kind="text"):
    return {"type": kind, "text": words}


def vercel(kind, id_, name, **fields):
    return {"type": kind, "toolCallId": id_, "toolName": name, **fields}


def vercel_model(arguments, paid, busy):
    return [
        {"role": "user", "content": ASKED},
        says(
            "assistant",
            text("Hmm.", "reasoning"),
            vercel("tool-call", "a", "refund", **{arguments: ORDER}),
            vercel("tool-call", "b", "notify", **{arguments: {}}),
        ),
        says(
            "tool",
            vercel("tool-result", "b", "notify", **busy),
            vercel("tool-result", "a", "refund", **paid),
        ),
        says("assistant", text(DONE)),
        says("user", text(THANKS)),
    ]


def vercel_ui(*parts, **fields):
    return [
        says("user", text(ASKED), key="parts"),
        says("assistant", *parts, key="parts") | fields,
        says("user", text(THANKS), key="parts"),
    ]


def gemini(call, response, ids):
    return [
        says("user", {"text": ASKED, "thought": None, call: None}, key="parts"),
        says(
            "model",
            {"text": "Hmm.", "thought": True},
            {"thoughtSignature": "c2ln", call: {"name": "refund", "args": ORDER, "id": ids[0]}},
            {call: {"name": "notify", "args": {}, "id": ids[1]}},
            key="parts",
        ),
        says(
            "user",
            {response: {"name": "notify", "response": {"error": BUSY}}},
            {response: {"name": "refund", "response": PAID}},
            key="parts",
        ),
        says("model", {"text": DONE}, {"text": "", "thoughtSignature": "c2ln"}, key="parts"),
        {"parts": [{"text": THANKS}]},
    ]


def share_gpt(*pairs):
    said = [("system", "Be kind."), ("human", ASKED), *pairs, ("gpt", DONE), ("human", THANKS)]
    return [{"from": speaker, "value": value} for speaker, value in said]


def tagged(tag, *values):
    return "\n".join(f"<{tag}>\n{json.dumps(value)}\n</{tag}>" for value in values)


INVOCATIONS = [
    {"state": "result", "toolCallId": "a", "toolName": "refund", "args": ORDER, "result": PAID},
    {
        "state": "result",
        "toolCallId": "b",
        "toolName": "notify",
        "args": {},
        "result": {"error": BUSY},
    },
]
STYLES = {
    "openai-chat": [
        {"role": "developer", "content": "Be kind."},
        says("user", text(ASKED)),
        {
            "role": "assistant",
            "tool_calls": [
                {"id": "a", "type": "function", "function": FUNCTIONS[0]},
                {"id": "b", "type": "custom", "custom": {"name": "notify", "input": "{}"}},
            ],
        },
        {"role": "tool", "tool_call_id": "b", "content": [text(ERROR)]},
        {"role": "tool", "tool_call_id": "a", "content": json.dumps(PAID)},
        {"role": "assistant", "content": DONE, "refusal": None},
        {"role": "user", "content": THANKS},
    ],
    "openai-functions": [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "content": None, "function_call": FUNCTIONS[0]},
        {"role": "function", "name": "refund", "content": json.dumps(PAID)},
        {"role": "assistant", "content": None, "function_call": FUNCTIONS[1]},
        {"role": "function", "name": "notify", "content": ERROR},
        {"role": "user", "content": THANKS},
    ],
    "openai-responses": [
        says("user", text(ASKED, "input_text")) | {"type": "message"},
        {"type": "reasoning", "id": "rs_1", "summary": [text("Hmm.", "summary_text")]},
        {"type": "function_call", "id": "fc_1", "call_id": "a", **FUNCTIONS[0]},
        {"type": "mcp_call", "id": "b", "server_label": "s", "status": "failed", **FUNCTIONS[1]}
        | {"output": BUSY},
        {"type": "function_call_output", "id": "fo_1", "call_id": "a", "output": json.dumps(PAID)},
        says("assistant", text(DONE, "output_text") | {"annotations": []})
        | {"type": "message", "id": "msg_1", "status": "completed"},
        {"role": "user", "content": THANKS},
    ],
    "anthropic": [
        {"role": "user", "content": ASKED},
        says(
            "assistant",
            {"type": "thinking", "thinking": "Hmm.", "signature": "s"},
            {"type": "tool_use", "id": "a", "name": "refund", "input": ORDER},
            {"type": "tool_use", "id": "b", "name": "notify", "input": {}},
        ),
        says(
            "user",
            {"type": "tool_result", "tool_use_id": "b", "content": BUSY, "is_error": True},
            {"type": "tool_result", "tool_use_id": "a", "content": [text(json.dumps(PAID))]},
            text(THANKS),
        ),
    ],
    "gemini-rest": gemini("functionCall", "functionResponse", (None, None)),
    "gemini-python": gemini("function_call", "function_response", "ab"),
    "bedrock": [
        says(
            "user", {"guardContent": {"text": {"text": ASKED}}}, {"cachePoint": {"type": "default"}}
        ),
        says(
            "assistant",
            {"reasoningContent": {"reasoningText": {"text": "Hmm."}}},
            {"toolUse": {"toolUseId": "a", "name": "refund", "input": ORDER}},
            {"toolUse": {"toolUseId": "b", "name": "notify", "input": {}}},
        ),
        says(
            "user",
            {"toolResult": {"toolUseId": "b", "content": [{"text": BUSY}], "status": "error"}},
            {"toolResult": {"toolUseId": "a", "content": [{"json": PAID}], "status": "success"}},
        ),
        says("assistant", {"citationsContent": {"content": [{"text": DONE}], "citations": []}}),
        says("user", {"text": THANKS}),
    ],
    "vercel-4": vercel_model("args", {"result": PAID}, {"result": BUSY, "isError": True}),
    "vercel-5": vercel_model(
        "input",
        {"output": {"type": "json", "value": PAID}},
        {"output": {"type": "error-text", "value": BUSY}},
    ),
    "vercel-ui-4": vercel_ui(
        {"type": "step-start"},
        *({"type": "tool-invocation", "toolInvocation": each} for each in INVOCATIONS),
        content=DONE,
        toolInvocations=INVOCATIONS,
    ),
    "vercel-ui-4-without-parts": vercel_ui(content=DONE, toolInvocations=INVOCATIONS),
    "vercel-ui-5": vercel_ui(
        {"type": "tool-refund", "toolCallId": "a", "state": "output-available"}
        | {"input": ORDER, "output": PAID},
        vercel("dynamic-tool", "b", "notify", state="output-error", input={}, errorText=BUSY),
        text(DONE),
    ),
    "sharegpt": share_gpt(
        ("function_call", json.dumps({"name": "refund", "arguments": ORDER})),
        ("observation", json.dumps(PAID)),
        ("function_call", json.dumps(FUNCTIONS[1])),
        ("observation", ERROR),
    ),
    "sharegpt-hermes": share_gpt(
        ("gpt", tagged("tool_call", *FUNCTIONS)),
        ("tool", tagged("tool_response", {"name": "notify", "content": {"error": BUSY}}, PAID)),
    ),
}
KEYS = {"gemini-rest": "contents", "openai-responses": "input", "sharegpt": "conversations"}


@pytest.mark.parametrize("style", STYLES)
def test_every_style_gives_the_same_scenario(cli, write, style):
    messages = STYLES[style]
    layouts = [messages, {KEYS.get(style, "messages"): messages}]
    files = [write(f"{n}.json", json.dumps(each)) for n, each in enumerate(layouts)]
    for file in files:
        [transcript] = read_transcripts(Path(file))
        assert (transcript.lines, transcript.answered) == ([ASKED, THANKS], 1)
        assert [(call.name, call.arguments, call.result) for call in transcript.calls] == [
            ("refund", json.dumps(ORDER), json.dumps(PAID)),
            ("notify", "{}", ERROR),
        ]
    done = cli("import", *files, "-o", "out.yaml")
    assert (done.exit_code, done.stderr) == (0, "")
    for scenario in load_datasets(["out.yaml"])[0].scenarios:
        [call] = scenario.success.tools_called
        assert (call.name, call.arguments) == ("refund", ORDER)


@pytest.mark.parametrize(
    ("style", "sdk_type"),
    [
        ("openai-chat", ChatCompletionMessageParam),
        ("openai-functions", ChatCompletionMessageParam),
        ("openai-responses", ResponseInputItemParam),
        ("anthropic", MessageParam),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_samples_have_their_sdks_types(style, sdk_type):
    adapter = TypeAdapter(sdk_type)
    for message in STYLES[style]:
        checked = adapter.validate_python(message)
        assert json.loads(json.dumps(checked, default=list)) == message  # lists are checked lazily


def test_a_response_is_read_with_its_request(write):
    *asked, _ = STYLES["openai-responses"]
    file = write("c.json", json.dumps({"input": ASKED, "output": asked[1:]}))
    [transcript] = read_transcripts(Path(file))
    assert (transcript.lines, len(transcript.calls)) == ([ASKED], 2)


@pytest.mark.parametrize("name", ["call", "result", "invocation", "lookUp-order"])
def test_a_ui_tool_keeps_its_name_whatever_it_is(write, name):
    part = {"type": f"tool-{name}", "toolCallId": "a", "state": "output-denied", "input": {}}
    [transcript] = read_transcripts(Path(write("c.json", json.dumps(vercel_ui(part)))))
    assert [(call.name, call.arguments, call.result) for call in transcript.calls] == [
        (name, "{}", '{"error": true}')
    ]


@pytest.mark.parametrize(
    ("message", "found"),
    [
        (says("user", {"type": "hologram", "text": "x"}), "a part of the unknown type 'hologram'"),
        (says("model", {"newThing": {}, "thoughtSignature": "s"}, key="parts"), "type 'newThing'"),
        ({"type": "computer_call", "call_id": "a"}, "type 'computer_call'"),
        ({"role": "assistant", "tool_calls": [{"type": "odd"}]}, "type 'odd'"),
        (says("assistant", {"type": "tool_use", "id": "a"}), "a tool call with no `name`"),
        ({"from": "function_call", "value": "refund("}, "'refund(' where an object belongs"),
    ],
)
def test_what_is_unknown_is_refused_by_name_and_place(cli, write, message, found):
    lines = [{"messages": STYLES["anthropic"]}, {"messages": [says("user", "Hi"), message]}]
    done = cli("import", write("c.jsonl", "\n".join(map(json.dumps, lines))), "-o", "out.yaml")
    assert (done.exit_code, Path("out.yaml").exists()) == (2, False)
    assert done.output.startswith("c.jsonl:2: message 2 has ")
    assert found in done.output


def test_what_a_scenario_cannot_hold_is_named(cli, write):
    chat = [
        says("user", text(ASKED), {"type": "image", "source": {}}, {"inlineData": {"data": ""}}),
        says("user", {"image": {"format": "png"}}),
        {"role": "tool", "tool_call_id": "z", "content": "ok"},
        says("assistant", {"type": "tool-pay", "toolCallId": "a", "state": "input-streaming"}),
    ]
    done = cli("import", write("c.json", json.dumps(chat)), "-o", "out.yaml")
    assert done.stderr == (
        "c.json: left out 2 `image` parts, 1 `inline_data` part, 1 unfinished tool call, "
        "1 unmatched tool result.\n"
    )


def spoil(value, draw):
    """Puts something else in one place."""
    if value and isinstance(value, dict | list) and draw(st.integers(0, 4)):
        at = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        copy[at] = spoil(value[at], draw)
        return copy
    return draw(st.sampled_from([None, 7, True, "", "x", [], [[]], [None], {}, {"type": []}]))


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(list(STYLES)), st.data())
def test_a_damaged_file_is_read_or_refused_by_name(write, style, data):
    file = Path(write("c.json", json.dumps(spoil(STYLES[style], data.draw))))
    try:
        outcome = read_transcripts(file)[0].place
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith("c.json")
