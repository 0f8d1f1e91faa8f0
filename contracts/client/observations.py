"""What one staged run showed: each request, what the client saw of its answer, and the exit."""

from collections import Counter
from functools import cached_property
from time import perf_counter

from simmock.mockserver.http.serving.environment import API_KEY, SECRET_KEY
from simmock.mockserver.platforms import STEPS, read_answer
from simmock.mockserver.platforms.futureagi.sdk import initiates
from simmock.mockserver.settings import ROOMY
from simmock.mockserver.state.faults import LOSING_KINDS, Fault
from simmock.mockserver.state.journal import Record
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.runs import Chat
from simmock.mockserver.state.traffic import Told
from simmock.mockserver.text.printable import counted, shorten

from .plan import Plan, quoted
from .rules import MAX_RETRIES

MAX_REQUESTS = ROOMY.journal_entries
"""Twice what the largest valid plan needs."""

_FIRST_LINES, _LAST_LINES, _OUTPUT_LINES = 5, 6, 4
_WIDTH = 160
_SPOILED = {
    "drop_before": "connection dropped",
    "drop_after": "applied, then connection dropped",
    "truncate": "applied, then body cut off",
    "not_json": "applied, then an HTML page",
}


def holds_a_key(text: str) -> bool:
    return API_KEY in text or SECRET_KEY in text


class SeenRequest:
    def __init__(self, record: Record) -> None:
        entry = self.entry = record.entry()
        self.scenario = entry.scenario
        self.has_key_in_url = holds_a_key(record.path)
        self.body = entry.request if isinstance(entry.request, dict) else {}
        self.step = "open" if initiates(self.body) else STEPS.get(entry.operation or "")
        """None for one that reads results, and for one that matched no operation."""
        self.untouched = entry.fault in (None, "endless")
        """Whether the server's own answer reached the client whole."""
        self.succeeded = self.untouched and 200 <= (entry.status or 0) < 300
        self.lost = entry.fault in LOSING_KINDS and entry.refusal is None
        """Whether the server acted, and the client could not learn how."""
        self.identity = str(self), self.step, str(self.body.get("status"))
        """What a retry shares with its original. Not the body: a trace id or a latency varies."""

    def __str__(self) -> str:
        name = self.entry.operation or f"{self.entry.method} {self.entry.path}"
        return f"{name} on {self.scenario}" if self.scenario else name

    def sent(self) -> str:
        """The request, with the gist of what it said."""
        match self.body:
            case _ if self.step == "look-up":
                return f"{self} {self.entry.path.split('/')[-2]}"
            case {"messages": [{"content": said}, *_]} | {"agentResponse": {"message": said}}:
                return f"{self} {quoted(said, 32)}"
            case {"status": said} | {"datasetId": said}:
                return f"{self} {quoted(said, 32)}"
        return f"{self} (initiate)" if initiates(self.body) else str(self)

    def answer(self) -> str:
        entry = self.entry
        if entry.fault in _SPOILED:
            return _SPOILED[entry.fault]
        if entry.fault == "wrong_body":
            body = "no body" if entry.response is None else quoted(entry.response, 60)
            return f"applied, then {entry.status} with {body}"
        if not self.succeeded:
            return f"{entry.status} {entry.refusal if self.untouched else '(staged)'}"
        told = read_answer(entry.operation or "", entry.response) or Told()
        gist = [quoted(line.text, 32) for line in told.lines]
        if told.chat_ids:
            more = ", and more to fetch" if told.has_more else ""
            gist = [f"with {counted(len(told.chat_ids), 'conversation')}{more}"]
        return " ".join([str(entry.status), *gist]) + (" (the end)" if told.ended else "")


class Observations:
    def __init__(self, plan: Plan, timeout: float, mock: Mock) -> None:
        self.plan, self.timeout, self.mock = plan, timeout, mock
        self.launched_at = perf_counter()
        self.requests: list[SeenRequest] = []
        self.status: int | None = None
        """The exit status. None if the client had to be stopped."""
        self.output = bytearray()
        self.storm: SeenRequest | None = None
        """The first retry too many."""
        self.resent: SeenRequest | None = None
        """The first turn that was sent again blindly."""
        self.in_doubt = set[str | None]()
        """The scenarios of which the client lost a turn's answer, and has learned nothing since."""
        self.leaks = set[str]()
        """The headers in which another origin saw a key."""
        self._failures = Counter[object]()

    def catch_up(self) -> None:
        """Take in the requests that have come since the last call."""
        with self.mock.lock:
            records = self.mock.records()
        for request in map(SeenRequest, records[len(self.requests) :]):
            self.requests.append(request)
            self._count_retries(request)
            self._follow_lost_turns(request)

    def _count_retries(self, request: SeenRequest) -> None:
        if self._failures[request.identity] > MAX_RETRIES:
            self.storm = self.storm or request
        if request.succeeded:
            del self._failures[request.identity]
        elif request.entry.fault != "redirect":  # HTTP libraries follow those by themselves
            self._failures[request.identity] += 1

    def _follow_lost_turns(self, request: SeenRequest) -> None:
        """A client learns by reading what happened, by starting afresh, or from a later turn."""
        scenario, is_turn = request.scenario, request.step == "turn"
        if is_turn and scenario in self.in_doubt:
            self.resent = self.resent or request
        reads = request.succeeded and request.step is None
        if is_turn and request.lost:
            self.in_doubt.add(scenario)
        elif reads or request.step in ("start", "open") or (is_turn and request.untouched):
            self.in_doubt = self.in_doubt - {scenario} if scenario else set()

    @cached_property
    def fired(self) -> list[Fault]:
        return [armed.fault for armed in self.mock.faults if armed.fired]

    @cached_property
    def chats(self) -> list[Chat]:
        runs = (run for workspace in self.mock.all_workspaces for run in workspace.runs.values())
        known = (run for run in runs if run.platform == self.plan.platform and not run.is_orphan)
        return [chat for run in known for chat in run.chats.values()]

    @cached_property
    def turns(self) -> list[tuple[Chat, str, str]]:
        """Each with the user's line and the agent's text."""
        return [
            (chat, user, agent.text)
            for chat in self.chats
            if chat.conversation
            for user, agent in chat.conversation.turns
        ]

    def timeline(self) -> list[str]:
        """The requests and how it ended, in a dozen lines for a finding."""
        requests = self.requests
        troubled = next((each.scenario for each in requests if not each.succeeded), None)
        if troubled and len(requests) > _FIRST_LINES + _LAST_LINES:
            requests = [each for each in requests if each.scenario in (None, troubled)]
        lines = [f"{each.sent()} -> {each.answer()}" for each in requests]
        if (skipped := len(lines) - _FIRST_LINES - _LAST_LINES) > 1:
            lines[_FIRST_LINES:-_LAST_LINES] = [f"… {skipped:,} requests …"]
        if others := len(self.requests) - len(requests):
            lines.append(f"… and {counted(others, 'request')} on other conversations")
        lines.append("stopped by simmock" if self.status is None else f"exit status {self.status}")
        if output := list(filter(str.strip, self.output.decode(errors="replace").splitlines())):
            lines[-1] += "; its output ends:"
            lines += [f"  | {line}" for line in output[-_OUTPUT_LINES:]]
        return [shorten(line, _WIDTH) for line in lines]
