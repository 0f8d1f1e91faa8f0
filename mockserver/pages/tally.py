"""Pass counts that are quick to show: a finished chat is judged once, and few in one request."""

from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from simmock.mockserver.report import conversation_report
from simmock.mockserver.state.lifecycle import FINISHED, State
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.runs import Chat, Run
from simmock.mockserver.state.workspace import Workspace
from simmock.mockserver.turns import ExitReason

MOST_JUDGED_AT_ONCE = 1_000
"""Clients wait while a page is made. One that needs more verdicts shows these, and reloads."""


class Outcome(NamedTuple):
    passed: bool | None
    exit_reason: ExitReason
    as_of: tuple[State, int]


class Tally:
    def __init__(self, run: Run, outcomes: dict[int, Outcome]) -> None:
        chats = run.chats.values()
        self.outcomes = outcomes
        self.verdicts = Counter(each.passed for each in outcomes.values())
        self.exits = Counter(each.exit_reason for each in outcomes.values())
        self.unfinished = sum(chat.state not in FINISHED for chat in chats)
        self.reopened = sum(bool(chat.earlier_attempts) for chat in chats)
        self.evicted = run.size - len(chats)
        self.awaiting_verdict = len(chats) - self.unfinished - len(outcomes)


class Judge:
    def __init__(self, mock: Mock) -> None:
        self._mock = mock
        self._known: WeakKeyDictionary[Workspace, dict[str, dict[int, Outcome]]]
        self._known = WeakKeyDictionary()

    def tallies(self, runs: list[tuple[Workspace, Run]]) -> list[Tally]:
        self._forget_evicted_runs()
        allowance, tallies = MOST_JUDGED_AT_ONCE, []
        for workspace, run in runs:
            known = self._known.setdefault(workspace, {})
            earlier, outcomes = known.get(run.id, {}), {}
            for position, chat in list(run.chats.items()):
                if (outcome := earlier.get(position)) and outcome.as_of == _progress(chat):
                    outcomes[position] = outcome
                elif chat.state in FINISHED and allowance:
                    allowance -= 1
                    report = conversation_report(self._mock, chat)
                    outcomes[position] = Outcome(report.passed, report.exit_reason, _progress(chat))
            known[run.id] = outcomes
            tallies.append(Tally(run, outcomes))
        return tallies

    def _forget_evicted_runs(self) -> None:
        for workspace, known in self._known.items():
            for run_id in known.keys() - workspace.runs.keys():
                del known[run_id]


def _progress(chat: Chat) -> tuple[State, int]:
    """A client can reopen a finished chat, and then its verdict no longer holds."""
    return chat.state, chat.lines_said
