"""Shell lines that make a failure happen again.

The runs of a check have moved on by the time that anyone reads its report, so the lines start
their own, and carry each new id along in a variable. Keys stay variables too.
"""

import re
import shlex
from collections.abc import Iterator, Mapping
from math import ceil

from ..invariants.exchanges import Probe, Reply

_PICK = (
    "pick() { python3 -c 'import json, sys; v = json.load(sys.stdin); "
    '[v := v[int(k) if k.isdigit() else k] for k in sys.argv[1].split(".")]; print(v)\' "$1"; }'
)
_IDS = {
    "run_test_id": ("run_test", "id"),
    "test_execution_id": ("execution", "result.execution_id"),
    "call_execution_id": ("call", "result.call_execution_ids.*"),
    "run_id": ("run", "data.id"),
    "item_id": ("item", "data.items.*.testRunItemId"),
    "turnId": ("turn", "data.turnId", "data.userMessages.*.turnId"),
    "dataset_id": ("dataset", "data.id"),
}
"""By what requests call them: a name for their variables, and where answers give them."""
_TURN_ID = re.compile(r'(?<="turnId": ")(?:[^"\\]|\\.)*')


def reproduction(base_url: str, last: Reply, alone: bool) -> Iterator[str]:
    sources: dict[tuple[str, str], tuple[Reply, str]] = {}
    variables: dict[tuple[Reply, str], str] = {}
    arguments: dict[Reply, str] = {}
    used: dict[str, str] = {}
    for reply in (*last.trail, last):
        request, used = reply.request, {}
        for kind, id_ in [*request.ids.items(), ("turnId", str(request.fields().get("turnId")))]:
            if source := sources.get((kind, id_)):
                used[kind] = variables.setdefault(source, f"{_IDS[kind][0]}{len(variables) + 1}")
        arguments[reply] = _arguments(base_url, request, used)
        sources |= {(kind, id_): (reply, place) for kind, id_, place in _ids_given(reply)}
    if used or not alone:
        if variables:
            yield _PICK
        for reply in last.trail:
            picks = {name: place for (giver, place), name in variables.items() if giver is reply}
            yield from _keeping(picks, arguments[reply])
            if reply.then_waited:
                yield f"sleep {ceil(reply.then_waited)}"
    yield f"curl -sSi {arguments[last]}"


def _ids_given(reply: Reply) -> Iterator[tuple[str, str, str]]:
    for kind, (_, *patterns) in _IDS.items():
        for pattern in patterns:
            members = reply.find(pattern.partition(".*")[0])
            for index in range(len(members) if isinstance(members, list) else 1):
                place = pattern.replace("*", str(index))
                if isinstance(id_ := reply.find(place), str):
                    yield kind, id_, place


def _keeping(picks: Mapping[str, str], arguments: str) -> list[str]:
    if len(picks) > 1:
        kept = [f'{name}=$(printf %s "$answer" | pick {at})' for name, at in picks.items()]
        return [f"answer=$(curl -sS {arguments})", *kept]
    kept = [f"{name}=$(curl -sS {arguments} | pick {at})" for name, at in picks.items()]
    return kept or [f"curl -sS -o /dev/null {arguments}"]


def _arguments(base_url: str, request: Probe, variables: Mapping[str, str]) -> str:
    # NUL is in no URL and no JSON text, so it can mark where the variables go.
    marked = {kind: f"\0{name}\0" for kind, name in variables.items()}
    template = re.sub(r"\{(\w+)\}", lambda at: marked.get(at[1], at[0]), request.template)
    words = [] if request.method == "GET" else ["-X", request.method]
    words.append(_quoted(base_url + request.but(template=template).path))
    for header, value in request.keys.items():
        words += ["-H", f'"{header}: {value}"' if value else f"'{header};'"]
    if request.body is not None:
        body = _TURN_ID.sub(lambda at: marked.get("turnId", at[0]), request.body, count=1)
        label = f"Content-Type: {request.content_type or ''}".strip()
        words += ["-H", shlex.quote(label), "--data-raw", _quoted(body) or "''"]
    return " ".join(words)


def _quoted(marked: str) -> str:
    parts = enumerate(marked.split("\0"))
    return "".join(f'"${part}"' if n % 2 else shlex.quote(part) for n, part in parts if part)
