"""simmock beside Prism, WireMock and Mockoon, in one run.

    python benchmarks/peers.py [SERVER...]

Needs wrk, Node and Java; installs the peers with npm into benchmarks/node_modules. The peers give
one canned answer with logging off. simmock runs with its defaults and plays real conversations.
Name servers to measure only those, as in `peers.py simmock`.
"""

import json
import subprocess
import sys
import tempfile
import time
import uuid
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import (
    HERE,
    RUN_TESTS,
    TURN,
    chats,
    launched,
    print_table,
    serve_command,
    write_json,
    wrk,
)

from simmock.mockserver.spec import bundled_spec

PACKAGES = ["@stoplight/prism-cli@5", "wiremock@3.13", "@mockoon/cli@9"]
MODULES = HERE / "node_modules"
SEND = bundled_spec().operations["sendMessage"]
ANSWER = SEND.responses["200"]["content"]["application/json"]["example"]
PATH = SEND.path.format(call_execution_id=RUN_TESTS["scripted"])
LAUNCHES, MEMORY_TURNS, LEAST_SLICES = 5, 100_000, 8


def prism(folder):
    """Given the one operation that it needs, so that it starts as fast as it can."""
    document = bundled_spec().document
    spec = write_json(
        folder / "spec.json", document | {"paths": {SEND.path: document["paths"][SEND.path]}}
    )
    return [MODULES / ".bin/prism", "mock", spec, "-p", "PORT", "-v", "silent", "--cors=false"]


def wiremock(folder, *options):
    response = {"status": 200, "jsonBody": ANSWER, "headers": {"content-type": "application/json"}}
    stub = {"request": {"method": "POST", "urlPath": PATH}, "response": response}
    write_json(folder / "mappings" / "send.json", stub)
    jar = next(MODULES.glob("wiremock/build/*.jar"))
    quiet = ["--disable-banner", "--disable-request-logging", "--disable-response-templating"]
    where = ["--root-dir", folder, "--bind-address", "127.0.0.1", "--port", "PORT"]
    return ["java", "-jar", jar, *where, *quiet, *options]


def mockoon(folder):
    response = {"uuid": str(uuid.uuid4()), "body": json.dumps(ANSWER), "statusCode": 200}
    response |= {"default": True, "disableTemplating": True}
    route = {
        "uuid": str(uuid.uuid4()),
        "method": "post",
        "endpoint": PATH[1:],
        "responses": [response],
    }
    environment = {
        "uuid": str(uuid.uuid4()),
        "lastMigration": 33,
        "name": "peer",
        "routes": [route],
    }
    environment["rootChildren"] = [{"type": "route", "uuid": route["uuid"]}]
    data = write_json(folder / "mockoon.json", environment)
    quiet = ["--disable-log-to-file", "--disable-admin-api", "--repair"]
    return [
        MODULES / ".bin/mockoon-cli",
        "start",
        "-d",
        data,
        "-l",
        "127.0.0.1",
        "-p",
        "PORT",
        *quiet,
    ]


PEERS = {
    "Prism": prism,
    "WireMock": wiremock,
    "WireMock, no journal": lambda folder: wiremock(folder, "--no-request-journal"),
    "Mockoon": mockoon,
}


class Figures(NamedTuple):
    first_answer: float
    thousand_turns: float
    rate: float
    megabytes: float


def measure(command, probe, thousand_turns, load):
    """Launch times are medians. The rate is the best 3-second slice, which lets a JIT warm up."""
    first, thousand = [], []
    for _ in range(LAUNCHES):
        with launched(command, probe) as server:
            start = time.perf_counter()
            thousand_turns(server.connection)
            thousand.append(server.seconds_to_answer + time.perf_counter() - start)
            first.append(server.seconds_to_answer)
    slices, megabytes = [], None
    with launched(command, probe) as server:
        while megabytes is None or len(slices) < LEAST_SLICES:
            slices.append(load(server))
            if slices[-1].wrong or not slices[-1].turns:
                raise SystemExit(f"{command[0]} gave wrong answers: {slices[-1]}")
            if megabytes is None and sum(each.turns for each in slices) >= MEMORY_TURNS:
                megabytes = server.megabytes()
    return Figures(median(first), median(thousand), max(each.rate for each in slices), megabytes)


def measure_peer(command):
    def thousand_turns(connection):
        for _ in range(1000):
            connection.request("POST", PATH, TURN)

    def load(server):
        url = f"http://127.0.0.1:{server.port}{PATH}"
        return wrk(url, "canned.lua", TURN, threads=1, connections=16, seconds=3)

    return measure(command, ("POST", PATH, TURN), thousand_turns, load)


def measure_simmock(folder, kind):
    def thousand_turns(connection):
        turns = (turn for _ in range(1000) for turn in connection.turns(RUN_TESTS[kind]))
        assert len(list(islice(turns, 1000))) == 1000

    probe = ("GET", f"/simulate/run-tests/get-id-by-name/{kind}/")
    return measure(serve_command(folder), probe, thousand_turns, lambda server: chats(server, kind))


def memory_when_reopened(folder):
    """A broken client that initiates the same 100 chats again and again, 100,000 times or more."""
    with launched(serve_command(folder)) as server:
        calls, opened = list(server.connection.calls(RUN_TESTS["scripted"])), 0
        url = f"http://127.0.0.1:{server.port}"
        while opened < MEMORY_TURNS:
            load = wrk(url, "reopen.lua", *calls, threads=1, connections=16, seconds=3)
            if load.wrong or not load.turns:
                raise SystemExit(f"simmock gave wrong answers: {load}")
            opened += load.turns
        return server.megabytes()


def row(name, figures, ours):
    """Each figure, and how many times better scripted simmock does."""
    formats = ("{:.2f} s", "{:.2f} s", "{:,.0f}", "{:,.0f} MB")
    cells = [form.format(value) for form, value in zip(formats, figures, strict=True)]
    if name in PEERS:
        ratios = [theirs / mine for theirs, mine in zip(figures, ours, strict=True)]
        ratios[2] = 1 / ratios[2]
        cells = [f"{cell} ({ratio:.1f}x)" for cell, ratio in zip(cells, ratios, strict=True)]
    return [name, *cells]


def main():
    wanted = [word.lower() for word in sys.argv[1:]]
    peers = [name for name in PEERS if not wanted or name.split(",")[0].lower() in wanted]
    if peers and not MODULES.exists():
        install = ["npm", "install", "--silent", "--no-save", "--no-package-lock", "--prefix", HERE]
        subprocess.run([*install, *PACKAGES], check=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        results = {f"simmock, {kind}": measure_simmock(folder, kind) for kind in RUN_TESTS}
        reopened = memory_when_reopened(folder)
        for name in peers:
            print(f"Measuring {name}", file=sys.stderr)
            results[name] = measure_peer(PEERS[name](folder))
    header = [
        "Server",
        "Launch to first answer",
        "Launch, then 1,000 turns",
        "Turns a second",
        "Memory",
    ]
    ours = results["simmock, scripted"]
    print_table(header, [row(name, figures, ours) for name, figures in results.items()])
    print(f"With 100 chats initiated again and again, simmock holds {reopened:,.0f} MB.")


if __name__ == "__main__":
    main()
