"""Pass counts that are quick to show: a finished chat is judged once, and few in one request."""

from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from simmock.mockserver.reports import conversation_reports
from simmock.mockserver.state.lifecycle import FINISHED, State
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.runs import Chat, Run
from simmock.mockserver.state.workspace import Workspace
from simmock.mockserver.turns import ExitReason
from simmock.mockserver.verdicts.checks import VerdictName

MOST_JUDGED_AT_ONCE = 1_000
"""Clients wait while a page is made. One that needs more verdicts shows these, and reloads."""


class _Judged(NamedTuple):
    verdict: VerdictName
    exit_reason: ExitReason
    as_of: tuple[State, int, int]


class RunSummary:
    def __init__(self, run: Run, judged: dict[int, _Judged]) -> None:
        chats = run.chats.values()
        self.verdict_at = {position: each.verdict for position, each in judged.items()}
        self.verdicts = Counter(self.verdict_at.values())
        self.exits = Counter(each.exit_reason for each in judged.values())
        finished = sum(chat.state in FINISHED for chat in chats)
        self.unfinished = len(chats) - finished + len(run.to_come)
        self.reopened = sum(chat.attempts > 1 for chat in chats)
        self.evicted = run.handed_out - len(chats)
        self.awaiting_verdict = finished - len(judged)


class Summaries:
    def __init__(self, mock: Mock) -> None:
        self._mock = mock
        self._known: WeakKeyDictionary[Workspace, dict[str, dict[int, _Judged]]]
        self._known = WeakKeyDictionary()

    def of(self, runs: list[tuple[Workspace, Run]]) -> list[RunSummary]:
        self._forget_evicted_runs()
        allowance, summaries = MOST_JUDGED_AT_ONCE, []
        for workspace, run in runs:
            known = self._known.setdefault(workspace, {})
            judged = _still_true(known.get(run.id, {}), run)
            due = [c for n, c in run.chats.items() if c.state in FINISHED and n not in judged]
            states = {chat: _progress(chat) for chat in due[:allowance]}
            allowance -= len(states)
            for chat, report in zip(states, conversation_reports(self._mock, states), strict=True):
                judged[chat.position] = _Judged(report.verdict, report.exit_reason, states[chat])
            known[run.id] = _still_true(judged, run)  # clients went on during the judging
            summaries.append(RunSummary(run, known[run.id]))
        return summaries

    def _forget_evicted_runs(self) -> None:
        for workspace, known in self._known.items():
            for run_id in known.keys() - workspace.runs.keys():
                del known[run_id]


def _still_true(judged: dict[int, _Judged], run: Run) -> dict[int, _Judged]:
    return {
        position: each
        for position, each in judged.items()
        if (chat := run.chats.get(position)) and each.as_of == _progress(chat)
    }


def _progress(chat: Chat) -> tuple[State, int, int]:
    """A client can reopen a finished chat, or send its traces late. Its verdict may then change."""
    turns = chat.conversation.turns if chat.conversation else ()
    return chat.state, chat.lines_said, hash(chat.seen(chat.conversation, turns))
