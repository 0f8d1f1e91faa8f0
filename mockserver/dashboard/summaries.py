"""Where each chat stands. A verdict is worked out once, and no page waits for a model."""

import time
from collections import Counter, deque
from threading import Thread
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..judge.checks import JUDGE_FAILED, as_sentence
from ..reports.building import conversation_reports
from ..state.lifecycle import FINISHED, State
from ..state.mock import Mock
from ..state.runs import Chat, Run

MOST_JUDGED_AT_ONCE = 1_000
"""Clients wait while the rules judge. A page that needs more verdicts gets them as it updates."""
QUIET_SECONDS = 30
"""After this long without a request, neither traces nor the client are counted on any more."""
_MOST_THREADS = 32


class Standing(NamedTuple):
    name: str
    """A verdict, or why there is none yet."""
    reason: str = ""
    exit_reason: str = ""
    judge_failure: str = ""


UNFINISHED, TRACING, JUDGING = map(Standing, ("unfinished", "tracing", "judging"))


class RunSummary:
    def __init__(self, run: Run, standings: dict[Chat, Standing]) -> None:
        self.run, self.standings = run, standings
        self.counts = Counter(each.name for each in standings.values())
        self.counts.update(unfinished=len(run.to_come), evicted=run.handed_out - len(standings))
        self.exits = Counter(each.exit_reason for each in standings.values() if each.exit_reason)
        self.reopened = sum(chat.attempts > 1 for chat in standings)
        self.judge_failures = [s.judge_failure for s in standings.values() if s.judge_failure]


class Summaries:
    """Use it under the mock's lock."""

    def __init__(self, mock: Mock) -> None:
        self._mock = mock
        self._known: WeakKeyDictionary[Chat, tuple[object, Standing]] = WeakKeyDictionary()
        self._queue: deque[Chat] = deque()
        self._with_model: set[Chat] = set()

    def of(self, runs: list[Run]) -> list[RunSummary]:
        due = [c for run in runs for c in run.chats.values() if self._standing(c) is JUDGING]
        if self._mock.slow:  # what the person is looking at takes the place of what they left
            self._queue = deque(chat for chat in due if chat not in self._with_model)
            self._start_threads()
        else:
            self._judge(due[:MOST_JUDGED_AT_ONCE])
        return [RunSummary(run, {c: self._standing(c) for c in run.chats.values()}) for run in runs]

    def forget_judge_failures(self, run: Run) -> None:
        for chat in run.chats.values():
            if chat.conversation and self._standing(chat).judge_failure:
                chat.conversation.judgement = None
                del self._known[chat]

    def _standing(self, chat: Chat) -> Standing:
        if chat.state not in FINISHED:
            return UNFINISHED
        may_get_traces = chat.run.traces and chat.run.traces.awaits(chat.conversation)
        is_waiting = may_get_traces and chat.state is State.ENDED and is_active(chat)
        if is_waiting and chat.dataset.needs_tools(chat.scenario):
            return TRACING
        as_of, standing = self._known.get(chat, (None, JUDGING))
        return standing if as_of and as_of == _progress(chat) else JUDGING

    def _judge(self, chats: list[Chat]) -> None:
        states = {chat: _progress(chat) for chat in chats}  # clients go on during the judging
        for chat, report in zip(chats, conversation_reports(self._mock, chats), strict=True):
            failures = (as_sentence(c.note) for c in report.checks if JUDGE_FAILED in c.note)
            now = Standing(report.verdict, report.reason, report.exit_reason, next(failures, ""))
            self._known[chat] = states[chat], now

    def _start_threads(self) -> None:
        while self._queue and len(self._with_model) < _MOST_THREADS:
            self._with_model.add(chat := self._queue.popleft())
            Thread(target=self._judge_slowly, args=[chat], daemon=True).start()

    def _judge_slowly(self, chat: Chat) -> None:
        with self._mock.lock:  # it is let go while the model thinks
            try:
                self._judge([chat])
            finally:
                self._with_model.remove(chat)
                self._start_threads()


def is_active(played: Run | Chat) -> bool:
    return time.time() < played.active_at + QUIET_SECONDS


def _progress(chat: Chat) -> tuple[State, int, int]:
    """A client can reopen a finished chat, or send its traces late. Its verdict may then change."""
    turns = chat.conversation.turns if chat.conversation else ()
    return chat.state, chat.lines_said, hash(chat.seen(chat.conversation, turns))
