"""The rules, applied to one run. A client answers only for what reached it whole."""

from collections.abc import Iterator
from functools import cached_property

from simmock.contracts.client import rules
from simmock.contracts.client.plan import quoted
from simmock.contracts.client.platforms import Step
from simmock.contracts.client.staging import MAX_REQUESTS, Evidence
from simmock.contracts.client.traffic import Request
from simmock.mockserver.printable import counted, listed
from simmock.mockserver.rules import CLOSE_RUN, FETCH_EVERY_BATCH, FINISH_OR_REPORT, Rule
from simmock.mockserver.state.lifecycle import FINISHED, State
from simmock.mockserver.state.runs import Chat, Run

Breaches = Iterator[tuple[Rule, str]]

_TIMER_SLACK = 0.1
"""Seconds. A timer may fire a little early."""


class Judge:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._requests = evidence.requests
        self._workspaces = evidence.mock.all_workspaces
        self.fired = tuple(
            fault
            for fault, armed in zip(evidence.plan.faults, evidence.mock.faults, strict=True)
            if armed.fired
        )

    def breaches(self) -> dict[Rule, str]:
        """The first way in which each rule was broken."""
        checks = [
            self._noted_by_the_mock,
            self._termination,
            self._impatient_retries,
            self._resent_turns,
            self._leaks,
            self._endless_chats,
            self._garbled_echoes,
        ]
        if self._evidence.status is not None:  # one that we stopped had no chance to tidy up
            checks += [self._outcome, self._unfetched, self._unreported, self._unclosed]
        found: dict[Rule, str] = {}
        for check in checks:
            for rule, message in check():
                found.setdefault(rule, message)
        return found

    # What it sent.

    def _noted_by_the_mock(self) -> Breaches:
        for workspace in self._workspaces:
            for rule, messages in workspace.breaches.items():
                yield rule, min(message for message, _ in messages)

    def _termination(self) -> Breaches:
        evidence = self._evidence
        if evidence.storm:
            yield (
                rules.NO_RETRY_STORM,
                f"It retried {evidence.storm} over {rules.MAX_RETRIES} times.",
            )
        elif evidence.status is None and len(self._requests) >= MAX_REQUESTS:
            yield rules.TERMINATES, f"It was still going after {MAX_REQUESTS:,} requests."
        elif evidence.status is None:
            yield rules.TERMINATES, f"It was still running after {evidence.timeout:g} s."

    def _impatient_retries(self) -> Breaches:
        asked = {fault.on: fault.retry_after for fault in self.fired if fault.kind == "error"}
        previous: dict[object, Request] = {}
        for request in self._requests:
            first, previous[request.identity] = previous.get(request.identity), request
            if first and first.entry.fault == "error" and (wait := asked[first.entry.operation]):
                waited = request.entry.at - first.entry.at
                if waited < wait - _TIMER_SLACK:
                    yield rules.RETRY_AFTER, f"It retried {request} within the {wait} s asked for."

    def _resent_turns(self) -> Breaches:
        """A client that first reads what happened, or starts afresh, is not resending blindly."""
        in_doubt: set[str | None] = set()
        for request in self._requests:
            scenario = request.entry.scenario
            if request.step == "turn" and scenario in in_doubt:
                yield rules.NO_RESEND, f"It sent {request} again after the answer was lost."
            if request.step == "turn" and request.lost:
                in_doubt.add(scenario)
            elif request.reads or request.step in ("start", "open"):
                in_doubt = in_doubt - {scenario} if scenario else set()

    def _leaks(self) -> Breaches:
        if leaks := sorted(self._evidence.leaks):
            yield rules.KEEP_KEYS, f"It sent {' and '.join(leaks)} to another origin."

    def _endless_chats(self) -> Breaches:
        for chat in self._chats:
            if chat.conversation and len(chat.conversation.turns) > rules.ENDLESS_TURNS:
                name = chat.scenario.name
                yield (
                    rules.GIVE_UP,
                    f"It was still answering {name} after {rules.ENDLESS_TURNS} turns.",
                )

    def _garbled_echoes(self) -> Breaches:
        """Decoding is visible only if the agent echoes, and then UTF-8 read as Latin-1 is plain."""
        for chat in self._chats:
            for user, agent in chat.conversation.turns if chat.conversation else ():
                if not user.isascii() and user.encode().decode("latin-1").strip() in agent.text:
                    yield rules.ANY_UNICODE, f"It read {quoted(user)} as Latin-1, not as UTF-8."

    # How it ended.

    def _outcome(self) -> Breaches:
        status = self._evidence.status
        finished = {chat.position for chat in self._chats if self._counts_as_finished(chat)}
        everyone = range(len(self._evidence.plan.scenarios))
        left = listed([f"s{position + 1}" for position in everyone if position not in finished])
        exited = f"exited with {status}" if (status or 0) >= 0 else "was ended by a signal"
        if left and status == 0:
            yield rules.EXIT_NONZERO, f"It exited with 0, but did not finish {left}."
        if left and not self.fired:
            yield rules.RUNS_TO_END, f"It {exited} and did not finish {left}."
        if not left and status != 0 and not self.fired:
            yield rules.EXIT_ZERO, f"It finished every conversation, but {exited}."

    def _counts_as_finished(self, chat: Chat) -> bool:
        if chat.id not in self._announced:
            return chat.position < chat.run.handed_out and self._asked_again_after_a_lost_batch
        return chat.state is State.ENDED and chat.status != "failed" and self._heard_the_end(chat)

    def _heard_the_end(self, chat: Chat) -> bool:
        """It did unless its last turn's answer was lost, and it learned nothing afterwards."""
        for request in reversed(self._requests):
            if request.entry.scenario in (chat.scenario.name, None):
                if request.reads or (request.step == "turn" and request.untouched):
                    return True
                if request.step == "turn" and request.lost:
                    return False
        return True

    @cached_property
    def _asked_again_after_a_lost_batch(self) -> bool:
        """The answer to such a retry does not say that some calls are gone."""
        batches = self._of("batch")
        lost = [index for index, request in enumerate(batches) if request.lost]
        return bool(lost) and any(request.untouched for request in batches[lost[-1] :])

    def _unfetched(self) -> Breaches:
        for run in self._runs if not self.fired else ():
            held = [chat for chat in run.chats.values() if chat.id in self._announced]
            # One that broke down on the way has a fault of another kind.
            chose_to_stop = self._evidence.status == 0 or (
                held and all(chat.state is State.ENDED for chat in held)
            )
            if chose_to_stop and not run.last_batch_announced:
                taken = f"{run.handed_out} of {counted(run.size, 'call')}"
                yield FETCH_EVERY_BATCH, f"It stopped fetching after {taken}."

    def _unreported(self) -> Breaches:
        if self._could_not_report:
            return
        known = [chat for chat in self._chats if chat.id in self._announced]
        left = [chat for chat in known if chat.state not in FINISHED]
        if not all(request.untouched for request in self._of("batch")):
            if unopened := [chat for chat in left if chat.state is State.WAITING]:
                yield rules.RELEASE_CALLS, f"It left {_names(unopened)} pending."
            left = [chat for chat in left if chat not in unopened]
        if left:
            yield FINISH_OR_REPORT, f"It neither finished nor reported {_names(left)}."
        cut_short = [chat for chat in known if chat.state in (State.ABORTED, State.SKIPPED)]
        if misreported := [chat for chat in cut_short if chat.status == "completed"]:
            yield FINISH_OR_REPORT, f"It gave up on {_names(misreported)}, but reported completed."

    def _unclosed(self) -> Breaches:
        excused = self._could_not_report or self._of("close")
        if not excused and any(run.awaits_closing for run in self._runs):
            yield CLOSE_RUN, "It never closed the run with a status."

    @cached_property
    def _could_not_report(self) -> bool:
        """After one report has failed, a client may take the server for gone."""
        failing_the_run = [each for each in self._of("close") if each.sent("status") == "failed"]
        return not all(request.untouched for request in self._of("report") + failing_the_run)

    # What it knew.

    def _of(self, step: Step) -> list[Request]:
        return [request for request in self._requests if request.step == step]

    @cached_property
    def _announced(self) -> str:
        """The answers that told the client of runs and conversations, to look for ids in."""
        told = self._of("start") + self._of("batch")
        return str([request.entry.response for request in told if request.succeeded])

    @cached_property
    def _runs(self) -> list[Run]:
        runs = [run for workspace in self._workspaces for run in workspace.runs.values()]
        platform = self._evidence.plan.platform
        return [run for run in runs if run.platform == platform and run.id in self._announced]

    @cached_property
    def _chats(self) -> list[Chat]:
        return [chat for run in self._runs for chat in run.chats.values()]


def _names(chats: list[Chat]) -> str:
    return listed([chat.scenario.name for chat in chats])
