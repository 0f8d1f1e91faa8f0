"""Finding the rules that one run broke. A client is judged only by the answers that it got."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from operator import eq

from simmock.contracts.client import rules
from simmock.contracts.client.plan import quoted, tokens_in
from simmock.contracts.client.staging import MAX_REQUESTS, Observations
from simmock.contracts.client.traffic import SeenRequest
from simmock.mockserver.printable import listed
from simmock.mockserver.rules import FETCH_EVERY_BATCH, FINISH_OR_REPORT, Rule
from simmock.mockserver.state.client_rules import SeenChat, SeenRun
from simmock.mockserver.state.lifecycle import State
from simmock.mockserver.state.runs import Chat

Breaches = Iterator[tuple[Rule, str]]

_TIMER_SLACK = 0.1
"""Seconds. A timer may fire a little early."""


class BreachFinder:
    def __init__(self, observed: Observations) -> None:
        self._observed = observed
        self._requests = observed.requests
        self._workspaces = observed.mock.all_workspaces
        self.fired = tuple(
            fault
            for fault, armed in zip(observed.plan.faults, observed.mock.faults, strict=True)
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
            self._misplaced_replies,
            self._resent_history,
            self._silent_agents,
        ]
        if self._observed.status is not None:  # one that we stopped had no chance to tidy up
            checks += [self._outcome, self._left_undone]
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
        observed = self._observed
        if observed.storm:
            yield (
                rules.NO_RETRY_STORM,
                f"It retried {observed.storm} over {rules.MAX_RETRIES} times.",
            )
        elif observed.status is None and len(self._requests) >= MAX_REQUESTS:
            yield rules.TERMINATES, f"It was still going after {MAX_REQUESTS:,} requests."
        elif observed.status is None:
            yield rules.TERMINATES, f"It was still running after {observed.timeout:g} s."

    def _impatient_retries(self) -> Breaches:
        asked = {fault.on: fault.retry_after for fault in self.fired if fault.kind == "error"}
        previous: dict[object, SeenRequest] = {}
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
        if leaks := sorted(self._observed.leaks):
            yield rules.KEEP_KEYS, f"It sent {' and '.join(leaks)} to another origin."
        for request in self._requests:
            if request.has_key_in_url:
                yield rules.KEYS_IN_HEADERS, f"The URL of {request} holds a key. Servers log URLs."

    def _endless_chats(self) -> Breaches:
        for chat in self._chats:
            if chat.conversation and len(chat.conversation.turns) > rules.ENDLESS_TURNS:
                name = chat.scenario.name
                yield (
                    rules.GIVE_UP,
                    f"It was still answering {name} after {rules.ENDLESS_TURNS} turns.",
                )

    def _garbled_echoes(self) -> Breaches:
        """UTF-8 read as Latin-1 is the client's doing. Any other change may be the agent's."""
        echoes_whole = any(user in agent for _, user, agent in self._turns)
        for _, user, agent in self._turns:
            if not user.isascii() and user.encode().decode("latin-1").strip() in agent:
                yield rules.ANY_UNICODE, f"It read {quoted(user)} as Latin-1, not as UTF-8."
            elif echoes_whole and tokens_in(user) & tokens_in(agent) and user.strip() not in agent:
                echo = agent[max(agent.find(str(min(tokens_in(user)))), 0) :]
                same = sum(1 for _ in takewhile(bool, map(eq, user, echo)))
                at = max(same - 10, 0)
                yield rules.INTACT_TEXT, f"{quoted(user[at:])} came back as {quoted(echo[at:])}."

    def _resent_history(self) -> Breaches:
        for chat in self._chats:
            lines = [line.text for line in chat.conversation.lines] if chat.conversation else []
            for index, messages in chat.sent_messages.items():
                texts = [each["content"] for each in messages if each["role"] != "tool"]
                for text in texts[:-1]:  # the last is the reply, which other rules judge
                    if text in lines[:index] and tokens_in(text):
                        yield rules.NO_HISTORY, f"Turn {index + 1} repeats the line {quoted(text)}."

    def _misplaced_replies(self) -> Breaches:
        """A reply that holds no token shows nothing, so an agent need not echo."""
        missed_a_line = {request.entry.scenario for request in self._requests if request.lost}
        for chat, user, agent in self._turns:
            name, latest, echoed = chat.scenario.name, tokens_in(user), tokens_in(agent)
            said = f"On {name}, it answered {quoted(user)} with {quoted(agent, 60)}"
            if others := [each for each in echoed if each.scenario != chat.position + 1]:
                yield rules.OWN_CHAT, f"{said}. The user of s{min(others).scenario} said that."
            elif echoed and latest and not echoed & latest and name not in missed_a_line:
                yield rules.LATEST_LINE, f"{said}, which echoes an earlier line and not that one."

    def _silent_agents(self) -> Breaches:
        spoke = {chat for chat, _, agent in self._turns if agent}
        if silent := [c for c in self._chats if c.state is State.ENDED and c not in spoke]:
            yield (
                rules.AGENT_SPEAKS,
                f"The agent never spoke in {listed([chat.scenario.name for chat in silent])}. "
                "Every reply was empty, or was sent as a tool's result.",
            )

    @property
    def agent_echoes(self) -> bool:
        return any(tokens_in(agent) for _, _, agent in self._turns)

    # How it ended.

    def _outcome(self) -> Breaches:
        status = self._observed.status
        finished = {chat.position for chat in self._chats if self._counts_as_finished(chat)}
        everyone = range(len(self._observed.plan.scenarios))
        left = listed([f"s{position + 1}" for position in everyone if position not in finished])
        exited = f"exited with {status}" if (status or 0) >= 0 else "was ended by a signal"
        if left and status == 0:
            yield rules.EXIT_NONZERO, f"It exited with 0, but did not finish {left}."
        if left and not self.fired:
            yield rules.RUNS_TO_END, f"It {exited} and did not finish {left}."
        if not left and status != 0 and not self.fired:
            yield rules.EXIT_ZERO, f"It finished every conversation, but {exited}."

    def _counts_as_finished(self, chat: Chat) -> bool:
        if chat.id not in self._known_to_client:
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
        batches = [request for request in self._requests if request.step == "batch"]
        lost = [index for index, request in enumerate(batches) if request.lost]
        return bool(lost) and any(request.untouched for request in batches[lost[-1] :])

    def _left_undone(self) -> Breaches:
        """The mock's own lifecycle rules, and two that are asked only of a client under test."""
        for auditor in (workspace.auditor for workspace in self._workspaces):
            for run in auditor.runs.values():
                for rule, message in auditor.left_undone(run):
                    if rule is not FETCH_EVERY_BATCH or self._chose_to_stop(run):
                        yield rule, message
                if run.failed_fetches and (unopened := self._names(run.left_open(), State.WAITING)):
                    yield rules.RELEASE_CALLS, f"It left {unopened} pending."
                completed = [chat for chat in run.chats.values() if chat.status == "completed"]
                if names := self._names(completed, State.ABORTED, State.SKIPPED):
                    yield FINISH_OR_REPORT, f"It gave up on {names}, but reported completed."

    def _chose_to_stop(self, run: SeenRun) -> bool:
        """A client that crashed before its next batch breaks another rule, and not that one."""
        all_ended = run.chats and all(chat.state is State.ENDED for chat in run.chats.values())
        return not self.fired and (self._observed.status == 0 or bool(all_ended))

    # What the mock holds.

    def _names(self, seen: list[SeenChat], *states: State) -> str:
        ids = {chat.id for chat in seen if chat.state in states}
        return listed([chat.scenario.name for chat in self._chats if chat.id in ids])

    @cached_property
    def _known_to_client(self) -> set[str]:
        chats = (chat for each in self._workspaces for chat in each.auditor.chats.values())
        return {chat.id for chat in chats if not chat.unheard}

    @cached_property
    def _chats(self) -> list[Chat]:
        platform = self._observed.plan.platform
        runs = (run for workspace in self._workspaces for run in workspace.runs.values())
        known = (run for run in runs if run.platform == platform and not run.is_orphan)
        return [chat for run in known for chat in run.chats.values()]

    @cached_property
    def _turns(self) -> list[tuple[Chat, str, str]]:
        """Each with the user's line and the agent's text."""
        return [
            (chat, user, agent.text)
            for chat in self._chats
            for user, agent in (chat.conversation.turns if chat.conversation else ())
        ]
