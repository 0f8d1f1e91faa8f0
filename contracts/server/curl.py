"""Shell lines that make a failure happen again.

The runs of a check have moved on by the time that anyone reads its report, so the lines start
their own, and carry each new id along in a variable. Keys stay variables too.
"""

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from math import ceil
from typing import NamedTuple

from ..invariants.exchanges import Probe, Reply

_PICK = (
    "pick() { python3 -c 'import json, sys; v = json.load(sys.stdin); "
    '[v := v[int(k) if k.isdigit() else k] for k in sys.argv[1].split(".")]; print(v)\' "$1"; }'
)

# For each operation, the ids that it gives: what requests call them, and where they stand.
_GIVEN = {
    "createRunTest": [("run_test_id", "id")],
    "executeRunTest": [("test_execution_id", "result.execution_id")],
    "fetchBatch": [("call_execution_id", "result.call_execution_ids.*")],
    "initializeRun": [("run_id", "data.id"), ("item_id", "data.items.*.testRunItemId")],
    "createRun": [("run_id", "data.id"), ("turnId", "data.userMessages.*.turnId")],
    "firstTurn": [("turnId", "data.turnId")],
    "agentResponse": [("turnId", "data.userMessages.0.turnId")],
    "createDataset": [("dataset_id", "data.id")],
}
_VARIABLES = {
    "run_test_id": "run_test",
    "test_execution_id": "execution",
    "call_execution_id": "call",
    "run_id": "run",
    "item_id": "item",
    "turnId": "turn",
    "dataset_id": "dataset",
}
_TURN_ID = re.compile(r'(?<="turnId": ")(?:[^"\\]|\\.)*')


class _Source(NamedTuple):
    reply: Reply
    place: str
    kind: str


def reproduction(base_url: str, last: Reply, alone: bool) -> list[str]:
    replies = [*last.trail, last]
    uses = _uses(replies)
    if alone and not uses[last]:
        return [_curl(base_url, last.request, {}, "-sSi")]
    counts: Counter[str] = Counter()
    variables: dict[_Source, str] = {}
    for source in (source for used in uses.values() for source in used.values()):
        if source not in variables:
            counts[source.kind] += 1
            variables[source] = f"{_VARIABLES[source.kind]}{counts[source.kind]}"
    lines = [_PICK] if variables else []
    for reply in replies:
        names = {kind: variables[source] for kind, source in uses[reply].items()}
        picks = {name: each.place for each, name in variables.items() if each.reply is reply}
        flags = "-sSi" if reply is last else "-sS" if picks else "-sS -o /dev/null"
        lines += _keeping(picks, _curl(base_url, reply.request, names, flags))
        if reply.then_waited and reply is not last:
            lines.append(f"sleep {ceil(reply.then_waited)}")
    return lines


def _uses(replies: list[Reply]) -> dict[Reply, dict[str, _Source]]:
    """For each request, the earlier answers that its ids came from."""
    sources: dict[tuple[str, str], _Source] = {}
    uses = {}
    for reply in replies:
        named = dict(reply.request.ids)
        if turn := _TURN_ID.search(reply.request.body or ""):
            named["turnId"] = json.loads(f'"{turn[0]}"')
        uses[reply] = {each[0]: sources[each] for each in named.items() if each in sources}
        sources |= {(source.kind, value): source for value, source in _ids_given(reply)}
    return uses


def _ids_given(reply: Reply) -> Iterator[tuple[str, _Source]]:
    for kind, pattern in _GIVEN.get(reply.request.operation, ()):
        members = reply.find(pattern.partition(".*")[0])
        for index in range(len(members) if isinstance(members, list) else 1):
            place = pattern.replace("*", str(index))
            if isinstance(value := reply.find(place), str):
                yield value, _Source(reply, place, kind)


def _keeping(picks: Mapping[str, str], command: str) -> list[str]:
    if len(picks) <= 1:
        return [f"{name}=$({command} | pick {at})" for name, at in picks.items()] or [command]
    kept = [f'{name}=$(printf %s "$answer" | pick {at})' for name, at in picks.items()]
    return [f"answer=$({command})", *kept]


def _curl(base_url: str, request: Probe, names: Mapping[str, str], flags: str) -> str:
    # NUL is in no URL and no JSON text, so it can mark where the variables go.
    marked = {kind: f"\0{name}\0" for kind, name in names.items()}
    template = re.sub(r"\{(\w+)\}", lambda at: marked.get(at[1], at[0]), request.template)
    words = ["curl", flags] + ([] if request.method == "GET" else ["-X", request.method])
    words.append(_quoted(base_url + request.but(template=template).path))
    for header, value in (request.keys or {}).items():
        words += ["-H", f'"{header}: {value}"' if value else f"'{header};'"]
    if request.body is not None:
        body = (
            _TURN_ID.sub(marked["turnId"], request.body, 1) if "turnId" in names else request.body
        )
        label = f"Content-Type: {request.content_type or ''}".strip()
        words += ["-H", shlex.quote(label), "--data-raw", _quoted(body) or "''"]
    return " ".join(words)


def _quoted(marked: str) -> str:
    parts = enumerate(marked.split("\0"))
    return "".join(f'"${part}"' if n % 2 else shlex.quote(part) for n, part in parts if part)
