"""Replaying 1,000 streamed model calls: simmock beside vcrpy and aimock, in one run.

    python benchmarks/tape.py [CALLS]

Needs Node and `pip install vcrpy`; installs aimock with npm into benchmarks/node_modules. Each tool
first records the same calls from a stand-in on loopback, which is then stopped. Start-up is a
server's launch, or vcrpy's loading of its cassette. Every answer is checked. Figures are medians.

vcrpy works inside the client, so each client is one that it can patch: Python's `http.client`,
which hides little, and the `openai` package, whose own parsing every tool has to wait for.
"""

import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

import openai
import vcr
from harness import HERE, SIMMOCK, launched, print_table, write_json

sys.path.insert(0, str(HERE.parent))
from tests.support.model_server import ModelServer

AIMOCK = "@copilotkit/aimock@1.44"
MODULES = HERE / "node_modules" / ".aimock"  # apart, or npm would remove the other peers
LLMOCK = MODULES / "node_modules/.bin/llmock"
ROUNDS = 3
SYSTEM = "You are a support agent. Be brief and kind, and follow the shop's policy. " * 10


def body(number):
    asked = {"role": "user", "content": f"Where is order ORD-{number:06}?"}
    messages = [{"role": "system", "content": SYSTEM}, asked]
    return {"model": "gpt-4.1-mini", "messages": messages, "stream": True}


def answer(asked):
    """About 30 events."""
    return f"You asked: {asked} " + "It left our warehouse today. " * 5


def with_http_client(port, calls):
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for number in range(calls):
            headers = {"content-type": "application/json"}
            connection.request("POST", "/v1/chat/completions", json.dumps(body(number)), headers)
            lines = connection.getresponse().read().splitlines()
            events = [json.loads(line[6:]) for line in lines if line.startswith(b"data: {")]
            yield "".join(c["delta"].get("content") or "" for e in events for c in e["choices"])


def with_openai(port, calls):
    with openai.OpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key="none") as client:
        for number in range(calls):
            events = client.chat.completions.create(**body(number))
            yield "".join(c.delta.content or "" for e in events for c in e.choices)


def play(client, port, calls):
    expected = [answer(body(number)["messages"][-1]["content"]) for number in range(calls)]
    if list(client(port, calls)) != expected:
        raise SystemExit("A replayed answer was wrong.")


@contextmanager
def simmock(folder, upstream, record):
    command = [SIMMOCK, "serve", "--port", "PORT", "--tape", folder, *["--record"] * record]
    with launched(command) as server:
        yield server.port


@contextmanager
def aimock(folder, upstream, record):
    """It makes its own events from the recorded text, here in pieces of the recorded size."""
    command = [LLMOCK, "-p", "PORT", "-f", folder, "-c", "6"]
    command += ["--log-level", "silent"]
    command += ["--record", "--provider-openai", upstream] if record else []
    with launched(command, ("GET", "/health")) as server:
        yield server.port
    for file in folder.rglob("*.json") if record else ():  # or it would replay the pauses too
        recorded = json.loads(file.read_text(encoding="utf-8"))
        for fixture in recorded["fixtures"]:
            fixture.pop("recordedTimings", None)
        write_json(file, recorded)


@contextmanager
def vcrpy(folder, upstream, record):
    """The calls differ only in their bodies, so it has to match on those, as the others do."""
    options = {"record_mode": "all" if record else "none", "match_on": ["uri", "raw_body"]}
    with vcr.use_cassette(str(folder / "cassette.yaml"), **options):
        yield int(upstream.rpartition(":")[2])


TOOLS = {"simmock": simmock, "aimock": aimock, "vcrpy": vcrpy}
CLIENTS = {"http.client": with_http_client, "openai": with_openai}


def measure(client, calls, scratch):
    with ModelServer() as model:
        model.agent = lambda call: answer(call.body["messages"][-1]["content"])
        os.environ.update(model.env)
        for name, tool in TOOLS.items():
            (scratch / name).mkdir()
            with tool(scratch / name, model.url, record=True) as port:
                play(client, port, calls)
    times = {span: {name: [] for name in TOOLS} for span in ("with start-up", "calls alone")}
    for _ in range(ROUNDS):
        for name, tool in TOOLS.items():
            start = time.perf_counter()
            with tool(scratch / name, model.url, record=False) as port:
                ready = time.perf_counter()
                play(client, port, calls)
                end = time.perf_counter()
            times["with start-up"][name].append(end - start)
            times["calls alone"][name].append(end - ready)
    return times


def main(calls=1000):
    install = ["npm", "install", "--silent", "--no-save", "--no-package-lock", "--prefix"]
    if not LLMOCK.exists():
        MODULES.mkdir(parents=True, exist_ok=True)
        subprocess.run([*install, MODULES, AIMOCK], check=True)
    rows = []
    for name, client in CLIENTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            times = measure(client, calls, Path(scratch))
        for span, by_tool in times.items():
            ours, *peers = seconds = [median(each) for each in by_tool.values()]
            cells = [f"{each:.2f} s" for each in seconds]
            rows.append([f"{name}, {span}", *cells, f"{min(peers) / ours:.1f}x"])
    print_table([f"{calls:,} streamed calls", *TOOLS, "Against the faster peer"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
