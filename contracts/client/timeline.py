"""The requests of a run and how it ended, in a dozen lines for a finding."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from simmock.contracts.client.plan import quoted
from simmock.contracts.client.staging import Observations
from simmock.contracts.client.traffic import SeenRequest
from simmock.mockserver.printable import counted, shorten

_FIRST_LINES, _LAST_LINES = 5, 6
_OUTPUT_LINES = 4
_WIDTH = 160

_SPOILED = {
    "drop_before": "connection dropped",
    "drop_after": "applied, then connection dropped",
    "truncate": "applied, then body cut off",
    "not_json": "applied, then an HTML page",
}


def timeline(observed: Observations) -> list[str]:
    ending = "stopped by simmock" if observed.status is None else f"exit status {observed.status}"
    output = [line.rstrip() for line in observed.output.splitlines() if line.strip()]
    printed = [f"  | {line}" for line in output[-_OUTPUT_LINES:]]
    lines = [*_requests(observed), f"{ending}{'; its output ends:' * bool(printed)}", *printed]
    return [shorten(line, _WIDTH) for line in lines]


def _requests(observed: Observations) -> Iterator[str]:
    requests = observed.requests
    troubled = next((each.entry.scenario for each in requests if not each.succeeded), None)
    if troubled and len(requests) > _FIRST_LINES + _LAST_LINES:
        requests = [each for each in requests if each.entry.scenario in (None, troubled)]
    told = [(line, len(list(same))) for line, same in groupby(map(_line, requests))]
    lines = [f"{line}  ({count} times)" if count > 1 else line for line, count in told]
    if len(lines) > _FIRST_LINES + _LAST_LINES + 1:
        skipped = sum(count for _, count in told[_FIRST_LINES:-_LAST_LINES])
        lines[_FIRST_LINES:-_LAST_LINES] = [f"… {counted(skipped, 'request')} …"]
    yield from lines
    if others := len(observed.requests) - len(requests):
        yield f"… and {counted(others, 'request')} on other conversations"


def _line(request: SeenRequest) -> str:
    return " ".join(filter(None, [str(request), _sent(request), "->", _answer(request)]))


def _sent(request: SeenRequest) -> str:
    if request.step == "look-up":
        return request.entry.path.rstrip("/").rpartition("/")[2]
    if request.step == "open":
        return "(initiate)" if request.sent("initiate_chat") else ""
    said = _find(request.entry.request, "status", "content", "message", "datasetId")
    return "" if said is None else quoted(said, 32)


def _answer(request: SeenRequest) -> str:
    entry = request.entry
    if entry.fault in _SPOILED:
        return _SPOILED[entry.fault]
    if entry.fault == "wrong_body":
        body = "no body" if entry.response is None else quoted(entry.response, 60)
        return f"applied, then {entry.status} with {body}"
    if not request.untouched:
        return f"{entry.status} (staged{', to another origin' * (entry.fault == 'redirect')})"
    if entry.refusal:
        return f"{entry.status} {entry.refusal}"
    return f"{entry.status} {_gist(entry.response)}".strip()


def _gist(answer: Any) -> str:
    if calls := _find(answer, "call_execution_ids"):
        return f"{counted(len(calls), 'call')}, has_more: {quoted(_find(answer, 'has_more'))}"
    if items := _find(answer, "items"):
        return counted(len(items), "item")
    line = _find(_find(answer, "output_message") or answer, "content", "userMessage")
    ended = _find(answer, "chat_ended") or _find(answer, "decision") == "stop"
    return " ".join([*([] if line is None else [quoted(line, 32)]), *(["(the end)"] * ended)])


def _find(body: Any, *names: str) -> Any:
    """The shallowest value under any of these names."""
    level = [body]
    for _ in range(5):
        for node in level:
            if isinstance(node, dict) and (found := [node[n] for n in names if n in node]):
                return found[0]
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
    return None
