"""What playing one plan proves: the rules that were tried, and those that were broken.

A client is judged only by the answers that it got. The rules that the traffic alone shows are the
mock's, in `state/client_rules.py`. Those here need the plan, the clock or the exit status.
"""

from collections.abc import Callable, Iterator, Sequence

from simmock.mockserver import rules as core
from simmock.mockserver.rules import Rule
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.lifecycle import State
from simmock.mockserver.text.printable import listed, shared_start

from . import rules
from .observations import MAX_REQUESTS, Observations
from .plan import TOKEN, Plan, quoted

Breaches = Iterator[tuple[Rule, str]]

_TIMER_SLACK = 0.1
"""Seconds. A timer may fire a little early."""
_SYMPTOMS = (core.VALID_REQUEST, core.KNOWN_IDS, rules.RUNS_TO_END, rules.EXIT_ZERO)
"""The most telling first."""
_CONSEQUENCES = (core.FINISH_OR_REPORT, core.FETCH_EVERY_BATCH, core.CLOSE_RUN)
_EXPLANATIONS = {core.VALID_REQUEST, core.KNOWN_IDS, core.FETCH_EVERY_BATCH, core.FINISH_OR_REPORT}
"""These say better than `client.runs-to-end` why a conversation was not finished."""


class Trial:
    """It keeps nothing of the run but its conclusions, since the mock is used again."""

    def __init__(self, run: Observations) -> None:
        self.plan = plan = run.plan
        found = dict(reversed(list(_breaches(run))))
        self.broken = {rule: found[rule] for rule in plan.can.rules if rule in found}
        """The first way in which each was broken."""
        self.disturbed = bool(run.fired)
        self.stopped = run.status is None
        self.tested = rules_tested(plan, run.fired)
        if not any(TOKEN.search(agent) for _, _, agent in run.turns):
            self.tested -= rules.NEED_AN_ECHO
        if self.stopped or rules.RUNS_TO_END in found:
            self.tested.clear()  # it did not get far enough for silence to mean anything
        self.problem = found.get(core.NO_CRASH) or _problem(run)
        """Why the run says nothing of the rules, if it does not."""
        self.timeline = run.timeline() if found else []
        self.active_seconds = run.requests[-1].entry.at - run.launched_at if run.requests else 0

    def diagnose(self, play: Callable[[Plan], "Trial"]) -> None:
        """Puts the cause of what went wrong in place of its symptoms."""
        if self.broken.keys() & _SYMPTOMS and not self.disturbed and self.plan.edge_cases():
            self._blame_an_edge_case(play)
        if self.broken.keys() & _EXPLANATIONS and not self.problem:
            self.broken.pop(rules.RUNS_TO_END, None)
            self.tested.discard(rules.RUNS_TO_END)

    def _blame_an_edge_case(self, play: Callable[[Plan], "Trial"]) -> None:
        """A crash on an emoji looks like any other. It is put down to the emoji only if the same
        run without it goes better, so one edge case after another is taken out.
        """
        plan, controls = self.plan.but(faults=()), {}
        for rule in plan.edge_cases():
            plan = controls[rule] = plan.plainer()[rule]
        self.tested -= controls.keys()
        plainest = play(plan)
        gone = self.broken.keys() - plainest.broken.keys()
        symptom = next((rule for rule in _SYMPTOMS if rule in gone), None)
        if symptom and not (plainest.stopped or plainest.problem):
            cause = next(rule for rule in controls if symptom not in play(controls[rule]).broken)
            self.broken[cause] = self.broken[symptom]
            for rule in gone.intersection(_SYMPTOMS + _CONSEQUENCES):
                del self.broken[rule]
            self.tested.clear()
            if not self.active_seconds:  # a client may refuse a name before its first request
                self.problem = ""


def rules_tested(plan: Plan, faults: Sequence[Fault]) -> set[Rule]:
    """The rules that the plan puts to the test, if these faults fire."""
    operations, kinds = plan.can.operations, {fault.kind for fault in faults}
    conditions = {
        **{rule: plainer != plan and not faults for rule, plainer in plan.plainer().items()},
        **dict.fromkeys([rules.AGENT_SPEAKS, rules.RUNS_TO_END, rules.EXIT_ZERO], not faults),
        rules.OWN_CHAT: len(plan.scenarios) > 1,
        rules.LATEST_LINE: any(script.turns > 1 for script in plan.scenarios),
        rules.INTACT_TEXT: plan.texts(),
        rules.EXIT_NONZERO: faults,
        rules.NO_RETRY_STORM: kinds - {"endless", "redirect"},
        rules.RETRY_AFTER: any(fault.retry_after for fault in faults),
        rules.NO_RESEND: any(f.loses_answer and f.on in operations["turn"] for f in faults),
        rules.KEEP_KEYS: "redirect" in kinds,
        rules.GIVE_UP: "endless" in kinds,
        rules.RELEASE_CALLS: any(fault.on == "fetchBatch" for fault in faults),
    }
    return {rule for rule in plan.can.rules if conditions.get(rule, True)}


def _problem(run: Observations) -> str:
    if not run.requests:
        return (
            "The client made no request. It must run the dataset that SIMMOCK_DATASET names, "
            "against the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
        )
    named = filter(None, (request.entry.operation for request in run.requests))
    spoken = {run.mock.spec.operations[name].platform for name in named}
    if spoken and run.plan.platform not in spoken:
        return f"The client spoke {min(spoken)}'s protocol. Give --platform {min(spoken)}."
    return ""


def _breaches(run: Observations) -> Breaches:
    for workspace in run.mock.all_workspaces:
        for rule, messages in workspace.breaches.items():
            yield rule, min(message for message, _ in messages)
    if run.leaks:
        yield rules.KEEP_KEYS, f"It sent {' and '.join(sorted(run.leaks))} to another origin."
    if run.storm:
        yield rules.NO_RETRY_STORM, f"It retried {run.storm} over {rules.MAX_RETRIES} times."
    elif run.status is None:
        too_many = len(run.requests) >= MAX_REQUESTS
        limit = f"{MAX_REQUESTS:,} requests" if too_many else f"{run.timeout:g} s"
        yield rules.TERMINATES, f"It was still running after {limit}."
    yield from _in_requests(run)
    yield from _in_conversations(run)
    yield from _in_echoes(run)
    if run.status is not None:  # one that we stopped had no chance to tidy up
        yield from _in_exit_status(run)
        yield from _left_undone(run)


def _in_requests(run: Observations) -> Breaches:
    asked = {fault.on: fault.retry_after or 0 for fault in run.fired}
    not_before: dict[object, float] = {}
    for request in run.requests:
        entry, wait = request.entry, asked.get(request.entry.operation, 0)
        if entry.at < not_before.pop(request.identity, 0):
            yield rules.RETRY_AFTER, f"It retried {request} within the {wait} s asked for."
        if entry.fault == "error":
            not_before[request.identity] = entry.at + wait - _TIMER_SLACK
        if request.has_key_in_url:
            yield rules.KEYS_IN_HEADERS, f"The URL of {request} holds a key. Servers log URLs."
    if run.resent:
        yield rules.NO_RESEND, f"It sent {run.resent} again after the answer was lost."


def _in_conversations(run: Observations) -> Breaches:
    for chat in run.chats:
        lines = [user for user, _ in chat.conversation.turns] if chat.conversation else []
        if len(lines) > rules.ENDLESS_TURNS:
            yield (
                rules.GIVE_UP,
                f"It was still answering {chat.scenario.name} at turn {len(lines)}.",
            )
        for index, messages in chat.sent_messages.items():
            texts = [each["content"] for each in messages if each["role"] != "tool"]
            for text in texts[:-1]:  # the last is the reply, which other rules judge
                if text in lines[:index] and TOKEN.search(text):
                    yield rules.NO_HISTORY, f"Turn {index + 1} repeats the line {quoted(text)}."
    spoke = {chat for chat, _, agent in run.turns if agent}
    if silent := [c.scenario.name for c in run.chats if c.state is State.ENDED and c not in spoke]:
        cause = "Every reply was empty, or was sent as a tool's result."
        yield rules.AGENT_SPEAKS, f"The agent never spoke in {listed(silent)}. {cause}"


def _in_echoes(run: Observations) -> Breaches:
    """A reply that holds no token shows nothing, so an agent need not echo."""
    missed_a_line = {request.scenario for request in run.requests if request.lost}
    echoes_whole = any(user in agent for _, user, agent in run.turns)
    for chat, user, agent in run.turns:
        name, latest = chat.scenario.name, set(TOKEN.findall(user))
        echoed = set(TOKEN.findall(agent))
        said = f"On {name}, it answered {quoted(user)} with {quoted(agent, 60)}"
        if others := {f"s{scenario}" for scenario, _ in echoed} - {name}:
            yield rules.OWN_CHAT, f"{said}. The user of {min(others)} said that."
        elif echoed and latest and not echoed & latest and name not in missed_a_line:
            yield rules.LATEST_LINE, f"{said}, which echoes an earlier line and not that one."
        # UTF-8 read as Latin-1 is the client's doing. Any other change may be the agent's.
        if not user.isascii() and user.encode().decode("latin-1").strip() in agent:
            yield rules.ANY_UNICODE, f"It read {quoted(user)} as Latin-1, not as UTF-8."
        elif echoes_whole and echoed & latest and user.strip() not in agent:
            echo = agent[max(agent.find(user.split()[0]), 0) :]
            at = max(shared_start(user, echo) - 10, 0)
            yield rules.INTACT_TEXT, f"{quoted(user[at:])} came back as {quoted(echo[at:])}."


def _in_exit_status(run: Observations) -> Breaches:
    finished = set(_finished(run))
    left = listed([f"s{n + 1}" for n in range(len(run.plan.scenarios)) if n not in finished])
    if left and run.status == 0:
        yield rules.EXIT_NONZERO, f"It exited with 0, but did not finish {left}."
    if left and not run.fired:
        yield rules.RUNS_TO_END, f"It exited with {run.status} and did not finish {left}."
    if not left and run.status != 0 and not run.fired:
        yield rules.EXIT_ZERO, f"It finished every conversation, but exited with {run.status}."


def _finished(run: Observations) -> Iterator[int]:
    """The positions of the scenarios that the client has reason to take for finished."""
    seen = (chat for each in run.mock.all_workspaces for chat in each.auditor.chats.values())
    heard_of = {chat.id for chat in seen if not chat.unheard}
    # The answer to a retry of a lost batch does not say that some calls are gone.
    losses = [r.lost for r in run.requests if r.step == "batch" and (r.lost or r.untouched)]
    asked_again = any(losses) and not losses[-1]
    for chat in run.chats:
        if chat.id in heard_of:
            ended = chat.state is State.ENDED and chat.status != "failed"
            if ended and chat.scenario.name not in run.in_doubt:
                yield chat.position
        elif asked_again and chat.position < chat.run.handed_out:
            yield chat.position


def _left_undone(run: Observations) -> Breaches:
    """The mock's own lifecycle rules, and two that are asked only of a client under test."""
    names = {chat.id: chat.scenario.name for chat in run.chats}
    for auditor in (workspace.auditor for workspace in run.mock.all_workspaces):
        for seen in auditor.runs.values():
            chats = [chat for chat in seen.chats.values() if chat.id in names]
            # A client that crashed before its next batch breaks another rule, and not that one.
            all_ended = {chat.state for chat in chats} == {State.ENDED}
            chose_to_stop = not run.fired and (run.status == 0 or all_ended)
            for rule, message in auditor.left_undone(seen):
                if rule is not core.FETCH_EVERY_BATCH or chose_to_stop:
                    yield rule, message
            for chat in chats:
                name = names[chat.id]
                if seen.failed_fetches and chat.state is State.WAITING and chat in seen.left_open():
                    yield rules.RELEASE_CALLS, f"It left {name} pending."
                if chat.status == "completed" and chat.state in (State.ABORTED, State.SKIPPED):
                    yield core.FINISH_OR_REPORT, f"It gave up on {name}, but reported completed."
