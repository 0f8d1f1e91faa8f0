"""A stand-in for the model providers on loopback. It is a few rules, and no language model.

Like a real model, it never gives the same answer twice: each has fresh ids.
"""

import json
import re
import threading
import uuid
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-stand-in-0123456789abcdef"


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def role(self):
        """`user` or `judge` for simmock's own calls, and otherwise `agent`."""
        return self.body.get("response_format", {}).get("json_schema", {}).get("name", "agent")

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def questions(self):
        return [each["text"] for each in self.lines("question")]

    def lines(self, key):
        """The prompt's lines of JSON that have this key."""
        lines = [json.loads(line) for line in self.prompt.split("\n") if line.startswith('{"')]
        return [each for each in lines if key in each]

    def said_by(self, speaker):
        return [each["text"] for each in self.lines("from") if each["from"] == speaker]


class Use(NamedTuple):
    """An answer that calls a tool."""

    name: str
    arguments: dict


class Raw(NamedTuple):
    """An answer that is sent as it is. A chunk may be a function to call, or None to hang up."""

    chunks: list
    status: int = 200
    headers: dict = {"content-type": "application/json"}


def customer(call):
    heard = call.said_by("agent")
    order = re.search(r"ORD-\d+", call.prompt)
    if not heard:
        said = f"Hello. {re.search('Goal: (.*)', call.prompt)[1].replace('You want', 'I want')}"
    elif "order number" in heard[-1] and order:
        said = f"It is {order[0]}."
    else:
        return {"message": "Thank you, goodbye.", "ending": "goal_achieved"}
    return {"message": said, "ending": "continue"}


def judging(about="", **changes):
    """A judge that says yes, but for these changes to its answers to questions with `about`."""

    def judge(call):
        last = len(call.lines("entry"))
        yes = {"reason": "The stand-in agrees.", "entries": [last], "answer": "yes"}
        return {
            str(number): yes | (changes if about in question else {})
            for number, question in enumerate(call.questions, 1)
        }

    return judge


def support_agent(call):
    history = call.body.get("input") or call.body.get("messages") or call.body["contents"]
    latest, order = json.dumps(history[-1]), re.search(r"ORD-\d+", json.dumps(history))
    if not call.body.get("tools"):
        return f"Answer {uuid.uuid4().hex[:8]}: é ✓ what is your order number?"
    if not order:
        return "I am sorry to hear that. What is your order number?"
    if "refundable" not in latest and "refunded" not in latest:
        return Use("look_up_order", {"order_id": order[0]})
    if "refunded" in latest:
        return "Your refund has been issued. It takes 5-7 business days to arrive."
    if re.search(r"refundable\W+true", latest):
        return Use("issue_refund", {"order_id": order[0], "amount": 129.9})
    return "I cannot refund that order, because it is more than 30 days old."


class ModelServer:
    """Set `user`, `judge` or `agent` to a function of the call, or queue answers in `next`."""

    def __init__(self):
        self.user, self.judge, self.agent = customer, judging(), support_agent
        self.next, self.calls = deque(), []
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.env = {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "ANTHROPIC_BASE_URL": self.url,
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_API_KEY": KEY,
        }

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._http.shutdown()
        self._http.server_close()

    def asked(self, role):
        return [call for call in self.calls if call.role == role]

    def answer(self, call):
        self.calls.append(call)
        operation = re.split("[/:]", call.path.partition("?")[0])[-1]
        if operation == "embeddings":
            data = [
                {"object": "embedding", "index": 0, "embedding": [uuid.uuid4().int % 999 / 999]}
            ]
            return _json({"object": "list", "data": data, "usage": {"prompt_tokens": 10}})
        answer = self.next.popleft() if self.next else getattr(self, call.role)(call)
        if isinstance(answer, Raw):
            return answer
        render = {"completions": _chat, "responses": _response, "messages": _message}
        said = json.dumps(answer) if isinstance(answer, dict) else answer
        whole, events = render.get(operation, _candidates)(said)
        is_streamed = call.body.get("stream") or operation == "streamGenerateContent"
        return stream(*events) if is_streamed else _json(whole)


def stream(*events):
    return Raw([_event(each) for each in events], headers={"content-type": "text/event-stream"})


def delta(text):
    return {"choices": [{"index": 0, "delta": {"content": text}}]}


def _event(event):
    if not isinstance(event, dict):
        return f"data: {event}\n\n".encode() if isinstance(event, str) else event
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()


def _json(value):
    return Raw([json.dumps(value, indent=2, ensure_ascii=False).encode()])


def _id(kind):
    return f"{kind}_{uuid.uuid4().hex[:12]}"


def _pieces(text):
    return re.findall(r".{1,6}", text, re.DOTALL)


def _chat(text):
    head = {"id": _id("chatcmpl"), "model": "stand-in"}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    choice = {"index": 0, "message": {"role": "assistant", "content": text}}
    whole = head | {"choices": [choice | {"finish_reason": "stop"}], "usage": usage}
    parts = [head | delta(piece) for piece in _pieces(text)]
    return whole, [*parts, head | {"choices": [], "usage": usage}, "[DONE]"]


def _response(said):
    if isinstance(said, Use):
        item = {"type": "function_call", "id": _id("fc"), "call_id": _id("call")}
        item |= {"name": said.name, "arguments": json.dumps(said.arguments)}
    else:
        item = {"type": "message", "id": _id("msg"), "role": "assistant", "status": "completed"}
        item["content"] = [{"type": "output_text", "text": said, "annotations": []}]
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    whole = {"id": _id("resp"), "object": "response", "model": "stand-in", "status": "completed"}
    whole |= {"error": None, "output": [item], "usage": usage}
    pieces = _pieces(said) if isinstance(said, str) else []
    parts = [{"type": "response.output_text.delta", "delta": piece} for piece in pieces]
    return whole, [*parts, {"type": "response.completed", "response": whole}]


def _message(text):
    head = {"id": _id("msg"), "type": "message", "role": "assistant", "model": "stand-in"}
    start = head | {"content": [], "usage": {"input_tokens": 10, "output_tokens": 1}}
    whole = head | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
    parts = [{"type": "text_delta", "text": piece} for piece in _pieces(text)]
    return whole | {"usage": {"input_tokens": 10, "output_tokens": 5}}, [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": part} for part in parts),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]


def _candidates(text):
    def part(piece, **more):
        return {"candidates": [{"content": {"role": "model", "parts": [{"text": piece}]}, **more}]}

    usage = {"usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5}}
    last = part("", finishReason="STOP") | usage
    return part(text, finishReason="STOP") | usage, [*map(part, _pieces(text)), last]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.model.answer(Received(self.path, headers, body))
        with suppress(ConnectionError):  # a client that timed out
            self.send_response(answer.status)
            for header in (answer.headers | {"transfer-encoding": "chunked"}).items():
                self.send_header(*header)
            self.send_header("connection", "close")
            self.end_headers()
            for chunk in [*answer.chunks, b""]:
                if chunk is None:
                    break
                if callable(chunk):
                    chunk()
                else:
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))

    def log_message(self, *_):
        pass
