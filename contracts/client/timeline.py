"""The requests of a run and how it ended, in a dozen lines for a finding."""

from itertools import groupby

from simmock.mockserver.state.traffic import Told, read_answer
from simmock.mockserver.text.printable import counted, shorten

from .observations import Observations, SeenRequest
from .plan import quoted

_FIRST_LINES, _LAST_LINES = 5, 6
_OUTPUT_LINES = 4
_WIDTH = 160

_SPOILED = {
    "drop_before": "connection dropped",
    "drop_after": "applied, then connection dropped",
    "truncate": "applied, then body cut off",
    "not_json": "applied, then an HTML page",
}


def timeline(run: Observations) -> list[str]:
    requests = run.requests
    troubled = next((each.entry.scenario for each in requests if not each.succeeded), None)
    if troubled and len(requests) > _FIRST_LINES + _LAST_LINES:
        requests = [each for each in requests if each.entry.scenario in (None, troubled)]
    every = (" ".join(filter(None, [str(r), _sent(r), "->", _answer(r)])) for r in requests)
    told = [(line, len(list(same))) for line, same in groupby(every)]
    lines = [f"{line}  ({count} times)" if count > 1 else line for line, count in told]
    if len(lines) > _FIRST_LINES + _LAST_LINES + 1:
        skipped = sum(count for _, count in told[_FIRST_LINES:-_LAST_LINES])
        lines[_FIRST_LINES:-_LAST_LINES] = [f"… {counted(skipped, 'request')} …"]
    if others := len(run.requests) - len(requests):
        lines.append(f"… and {counted(others, 'request')} on other conversations")
    lines.append("stopped by simmock" if run.status is None else f"exit status {run.status}")
    if output := [
        line for line in run.output.decode(errors="replace").splitlines() if line.strip()
    ]:
        lines[-1] += "; its output ends:"
        lines += [f"  | {line.rstrip()}" for line in output[-_OUTPUT_LINES:]]
    return [shorten(line, _WIDTH) for line in lines]


def _sent(request: SeenRequest) -> str:
    if request.step == "look-up":
        return request.entry.path.rstrip("/").rpartition("/")[2]
    match request.body:
        case {"initiate_chat": _} if request.step == "open":
            return "(initiate)"
        case {"messages": [{"content": said}, *_]} | {"agentResponse": {"message": said}}:
            return quoted(said, 32)
        case {"status": said} | {"datasetId": said}:
            return quoted(said, 32)
    return ""


def _answer(request: SeenRequest) -> str:
    entry = request.entry
    if entry.fault in _SPOILED:
        return _SPOILED[entry.fault]
    if entry.fault == "wrong_body":
        body = "no body" if entry.response is None else quoted(entry.response, 60)
        return f"applied, then {entry.status} with {body}"
    if not request.untouched:
        return (
            f"{entry.status} (staged{', to another origin' if entry.fault == 'redirect' else ''})"
        )
    if entry.refusal:
        return f"{entry.status} {entry.refusal}"
    told = read_answer(entry.operation or "", entry.response) or Told()
    if request.step == "batch":
        gist = [f"{counted(len(told.chat_ids), 'call')}, has_more: {quoted(told.has_more)}"]
    elif told.chat_ids:
        gist = [counted(len(told.chat_ids), "item")]
    else:
        gist = [quoted(line.text, 32) for line in told.lines]
    return " ".join([str(entry.status), *gist]) + (" (the end)" if told.ended else "")
