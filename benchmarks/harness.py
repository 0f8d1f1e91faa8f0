"""What the HTTP benchmarks share: datasets, launching a server, and putting load on it."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httptools
import psutil

HERE = Path(__file__).parent
SIMMOCK = str(Path(sys.executable).with_name("simmock"))
RUN_TESTS = {
    "scripted": "00000000-0000-4000-8000-000000000001",
    "unscripted": "00000000-0000-4000-8000-000000000002",
}
TURN = json.dumps({"messages": [{"role": "user", "content": "What is your order number?"}]})


def dataset(kind, size):
    """A scripted conversation lasts ten turns, and an unscripted one about five."""
    script = [*(f"Line {n}" for n in range(10)), {"say": "Line 10", "end": "goal_achieved"}]
    scenarios = [
        {"goal": "Get help.", "script": script}
        if kind == "scripted"
        else {
            "goal": f"The customer wants a refund for item {n}, which arrived damaged.",
            "persona": ("neutral", "friendly", "frustrated", "confused")[n % 4],
            "user_data": {
                "order_number": f"ORD-{n:06}",
                "purchase_date": "2024-01-15",
                "email": f"customer{n}@example.com",
            },
            "facts": {"refund_processing_time": "5-7 business days"},
            "success": {"agent_says": ["refund has been issued"]},
        }
        for n in range(size)
    ]
    return {"name": kind, "id": RUN_TESTS[kind], "scenarios": scenarios}


def write_json(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data), encoding="utf-8")
    return str(path)


def serve_command(folder, size=100):
    files = [write_json(folder / f"{kind}.json", dataset(kind, size)) for kind in RUN_TESTS]
    return [SIMMOCK, "serve", *files, "--port", "PORT"]


class Connection:
    """A keep-alive client that costs a few microseconds, so that it hides no difference."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=300)
        self._parser = httptools.HttpResponseParser(self)

    def on_body(self, chunk):
        self._chunks.append(chunk)

    def on_message_complete(self):
        self._complete = True

    def request(self, method, path, body=""):
        self._chunks, self._complete = [], False
        head = "host: 127.0.0.1\r\nx-api-key: key-0\r\nx-secret-key: secret\r\n"
        head += f"content-type: application/json\r\ncontent-length: {len(body)}"
        self._socket.sendall(f"{method} {path} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        while not self._complete:
            if not (data := self._socket.recv(1 << 20)):
                raise ConnectionError("The server closed the connection.")
            self._parser.feed_data(data)
        if self._parser.get_status_code() != 200:
            raise ConnectionError(f"{path} got {self._parser.get_status_code()}.")
        return b"".join(self._chunks)

    def calls(self, run_test):
        """Starts an execution, and yields its calls' ids batch by batch."""

        def result(path):
            return json.loads(self.request("POST", f"/simulate/{path}", "{}"))["result"]

        execution = result(f"run-tests/{run_test}/chat-execute/")["execution_id"]
        batch = {"has_more": True}
        while batch["has_more"]:
            batch = result(f"test-executions/{execution}/chat/call-executions/batch/")
            yield from batch["call_execution_ids"]

    def turns(self, run_test):
        """Plays one execution, yielding after each turn."""
        for call in self.calls(run_test):
            path = f"/simulate/call-executions/{call}/chat/send-message/"
            answer = self.request("POST", path, '{"initiate_chat": true}')
            while b'"chat_ended":true' not in answer[-30:]:
                answer = self.request("POST", path, TURN)
                yield


class Running(NamedTuple):
    port: int
    process: psutil.Process
    connection: Connection
    seconds_to_answer: float

    def megabytes(self):
        processes = [self.process, *self.process.children(recursive=True)]
        return sum(each.memory_info().rss for each in processes) / 2**20


@contextmanager
def launched(command, probe=("GET", "/__mock__/health")):
    """Runs the command with a free port in place of `PORT`, until `probe` gets a 200."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start = time.perf_counter()
    command = [str(port) if part == "PORT" else str(part) for part in command]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while True:
            try:
                connection = Connection(port)
                connection.request(*probe)
                break
            except ConnectionError:
                if process.poll() is not None or time.perf_counter() - start > 60:
                    raise SystemExit(f"{command[0]} did not come up.") from None
                time.sleep(0.003)
        yield Running(port, process, connection, time.perf_counter() - start)
    finally:
        if process.poll() is None:
            for each in [*process.children(recursive=True), process]:
                each.kill()
        process.wait()


class Load(NamedTuple):
    turns: int
    wrong: int
    seconds: float

    @property
    def rate(self):
        return self.turns / self.seconds


def wrk(url, script, *arguments, threads, connections, seconds):
    options = [f"-t{threads}", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s"]
    command = ["wrk", *options, "-s", HERE / script, url, "--", *map(str, arguments)]
    turns, wrong, microseconds = subprocess.check_output(command).split()[-3:]
    return Load(int(turns), int(wrong), int(microseconds) / 1e6)


def chats(server, kind, *, connections=16, keys=1, seconds=3):
    """Whole conversations. Only turns count, but the requests that set them up take time too."""
    url, shape = f"http://127.0.0.1:{server.port}", {"threads": connections, "seconds": seconds}
    return wrk(url, "chats.lua", RUN_TESTS[kind], keys, kind, connections=connections, **shape)


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)
