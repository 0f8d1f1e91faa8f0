"""Playing Netra runs over HTTP, and exporting spans for them."""

import json
from base64 import b64encode
from itertools import count, groupby

from google.protobuf import json_format
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from tests.support import scripted

FIRST, SECOND = "a1" * 16, "b2" * 16
REFUND = {"name": "refund", "arguments": {"order": "A-1", "amount": "129.90"}}
RIGHT = {"order": "A-1", "amount": 129.9}
NEEDS_REFUND = scripted(success={"tools_called": [REFUND]})
FORBIDS_REFUND = scripted(guidelines={"never_call": ["refund"]})
ELSEWHERE = "c3" * 16
ODD_VALUES = {
    "half an emoji": '"\ud83d"',
    "its escape": r'"\ud83d"',
    "its second half": r'"\\\ude00"',
    "a long number": "9" * 5000,
    "not a number": "NaN",
    **{f"{depth} lists": "[" * depth + "]" * depth for depth in (500, 950, 100_000)},
    "envelopes": '{"kwargs": 0, "output": ' * 900 + "0" + "}" * 900,
}
_ids = count(1)


def span(trace, name, attributes=None, parent="f" * 16, start=10, **fields):
    pairs = [{"key": k, "value": {"stringValue": v}} for k, v in (attributes or {}).items()]
    ids = {"traceId": trace, "spanId": f"{next(_ids):016x}", "parentSpanId": parent}
    return {**ids, "name": name, "startTimeUnixNano": str(start), "attributes": pairs, **fields}


def root(trace):
    return span(trace, "Netra.Simulation.TestRun", parent="", start=1)


def tool(trace=FIRST, name="refund", arguments=RIGHT, extra=None, **fields):
    attributes = {"netra.span.type": "TOOL", "input": json.dumps(arguments), "output": "ok"}
    return span(trace, name, attributes | (extra or {}), **fields)


def as_json(spans):
    """A span may name its `library`."""
    scopes = [
        {"scope": {"name": name}, "spans": [{k: s[k] for k in s if k != "library"} for s in some]}
        for name, some in groupby(spans, lambda each: each.get("library", ""))
    ]
    return json.dumps({"resourceSpans": [{"scopeSpans": scopes}]}).encode()


def as_protobuf(spans):
    ids = ("traceId", "spanId", "parentSpanId")
    spans = [s | {key: b64encode(bytes.fromhex(s[key])).decode() for key in ids} for s in spans]
    return json_format.Parse(as_json(spans), TracesData()).SerializeToString()


def export(api, *spans, body=None, path="/v1/traces", **headers):
    key = api.http.headers["x-api-key"]
    sent = {"x-api-key": None, "authorization": f"Bearer {key}", "content-type": "application/json"}
    sent |= {name.replace("_", "-"): value for name, value in headers.items()}
    response = api.post(path, data=body or as_json(list(spans)), headers=sent)
    assert (response.status_code, response.json()) == (200, {})


def converse(api, traces=(FIRST, SECOND), started=None, text="Ok."):
    """Both turns of each conversation, each naming its trace."""
    run, items = started or api.initialize()
    for item in items:
        turn = api.first_turn(run, item).json()["data"]
        for trace in traces:
            body = {"turnId": turn["turnId"], "agentResponse": {"message": text}, "traceId": trace}
            data = api.post("/evaluations/turn/agent-response", body).json()["data"]
            [turn] = data.get("userMessages") or [None]
    api.close_run(run)
    return api


def verdict(api):
    return api.report()["conversations"][0]


def calls(api):
    return [
        call for message in verdict(api)["transcript"] for call in message.get("tool_calls", ())
    ]


def play(api, run, item, start, text="Ok."):
    """One conversation. Returns its turns' spans, which last from `start` to `start` + 100."""
    turn, spans = api.first_turn(run, item).json()["data"], []
    while turn:
        trace = f"{next(_ids):032x}"
        body = {"turnId": turn["turnId"], "agentResponse": {"message": text}, "traceId": trace}
        data = api.post("/evaluations/turn/agent-response", body).json()["data"]
        [turn] = data.get("userMessages") or [None]
        times = {"startTimeUnixNano": str(start), "endTimeUnixNano": str(start + 100)}
        spans.append(root(trace) | times)
    return spans


def play_run(api, *starts, dataset="plain", text="Ok."):
    """A whole run, with the spans of its turns exported. Returns the id of the first trace."""
    run, items = api.initialize(dataset)
    played = [play(api, run, *each, text) for each in zip(items, starts, strict=True)]
    api.close_run(run)
    export(api, *(each for spans in played for each in spans))
    return played[0][0]["traceId"]


def views(api):
    """How each conversation of the key was seen, oldest first."""
    with api.mock.lock:
        chats = api.mock.workspaces[api.http.headers["x-api-key"]].chats.values()
        return [chat.seen(chat.conversation, chat.conversation.turns)[1] for chat in chats]
