"""Finding the rules that one run broke. A client is judged only by the answers that it got.

The rules that the traffic alone shows are the mock's, in `state/client_rules.py`. Those here need
the plan, the clock or the exit status.
"""

from collections.abc import Iterator

from simmock.mockserver.rules import FETCH_EVERY_BATCH, FINISH_OR_REPORT, Rule
from simmock.mockserver.state.client_rules import SeenChat
from simmock.mockserver.state.lifecycle import State
from simmock.mockserver.text.printable import listed

from . import rules
from .observations import MAX_REQUESTS, Observations, SeenRequest
from .plan import TOKEN, quoted

Breaches = Iterator[tuple[Rule, str]]

_TIMER_SLACK = 0.1
"""Seconds. A timer may fire a little early."""


def breaches(run: Observations) -> Breaches:
    for workspace in run.mock.all_workspaces:
        for rule, messages in workspace.breaches.items():
            yield rule, min(message for message, _ in messages)
    resent, in_doubt = _after_lost_turns(run.requests)
    if resent:
        yield rules.NO_RESEND, f"It sent {resent[0]} again after the answer was lost."
    if run.leaks:
        yield rules.KEEP_KEYS, f"It sent {' and '.join(sorted(run.leaks))} to another origin."
    if run.storm:
        yield rules.NO_RETRY_STORM, f"It retried {run.storm} over {rules.MAX_RETRIES} times."
    elif run.status is None and len(run.requests) >= MAX_REQUESTS:
        yield rules.TERMINATES, f"It was still going after {MAX_REQUESTS:,} requests."
    elif run.status is None:
        yield rules.TERMINATES, f"It was still running after {run.timeout:g} s."
    yield from _in_requests(run)
    yield from _in_conversations(run)
    yield from _in_echoes(run)
    if run.status is not None:  # one that we stopped had no chance to tidy up
        yield from _in_exit_status(run, run.status, in_doubt)
        yield from _left_undone(run)


def _after_lost_turns(requests: list[SeenRequest]) -> tuple[list[SeenRequest], set[str | None]]:
    """The turns that were resent blindly, and the scenarios whose fate the client never learned.

    It learns by reading what happened, by starting afresh, or from the answer to a later turn.
    """
    resent = []
    in_doubt: set[str | None] = set()
    for request in requests:
        scenario, is_turn = request.entry.scenario, request.step == "turn"
        if is_turn and scenario in in_doubt:
            resent.append(request)
        reads = request.succeeded and request.step is None
        if is_turn and request.lost:
            in_doubt.add(scenario)
        elif reads or request.step in ("start", "open") or (is_turn and request.untouched):
            in_doubt = in_doubt - {scenario} if scenario else set()
    return resent, in_doubt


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


def _in_conversations(run: Observations) -> Breaches:
    for chat in run.chats:
        if chat.conversation is None:
            continue
        if len(chat.conversation.turns) > rules.ENDLESS_TURNS:
            name, most = chat.scenario.name, rules.ENDLESS_TURNS
            yield rules.GIVE_UP, f"It was still answering {name} after {most} turns."
        lines = [line.text for line in chat.conversation.lines]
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
    missed_a_line = {request.entry.scenario for request in run.requests if request.lost}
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
            same = next(n for n in range(len(user)) if user[n] != echo[n : n + 1])
            at = max(same - 10, 0)
            yield rules.INTACT_TEXT, f"{quoted(user[at:])} came back as {quoted(echo[at:])}."


def _in_exit_status(run: Observations, status: int, in_doubt: set[str | None]) -> Breaches:
    finished = _finished(run, in_doubt)
    left = listed([f"s{n + 1}" for n in range(len(run.plan.scenarios)) if n not in finished])
    exited = f"exited with {status}" if status >= 0 else "was ended by a signal"
    if left and status == 0:
        yield rules.EXIT_NONZERO, f"It exited with 0, but did not finish {left}."
    if left and not run.fired:
        yield rules.RUNS_TO_END, f"It {exited} and did not finish {left}."
    if not left and status != 0 and not run.fired:
        yield rules.EXIT_ZERO, f"It finished every conversation, but {exited}."


def _finished(run: Observations, in_doubt: set[str | None]) -> set[int]:
    """The positions of the scenarios that the client has reason to take for finished."""
    seen = (chat for each in run.mock.all_workspaces for chat in each.auditor.chats.values())
    heard_of = {chat.id for chat in seen if not chat.unheard}
    # The answer to a retry of a lost batch does not say that some calls are gone.
    batches = [
        each for each in run.requests if each.step == "batch" and (each.lost or each.untouched)
    ]
    asked_again = any(each.lost for each in batches) and not batches[-1].lost
    finished = set()
    for chat in run.chats:
        ended = chat.state is State.ENDED and chat.status != "failed"
        if chat.id in heard_of:
            if ended and chat.scenario.name not in in_doubt:
                finished.add(chat.position)
        elif asked_again and chat.position < chat.run.handed_out:
            finished.add(chat.position)
    return finished


def _left_undone(run: Observations) -> Breaches:
    """The mock's own lifecycle rules, and two that are asked only of a client under test."""

    def names(chats: list[SeenChat], *states: State) -> str:
        ids = {chat.id for chat in chats if chat.state in states}
        return listed([chat.scenario.name for chat in run.chats if chat.id in ids])

    for auditor in (workspace.auditor for workspace in run.mock.all_workspaces):
        for seen in auditor.runs.values():
            chats = seen.chats.values()
            # A client that crashed before its next batch breaks another rule, and not that one.
            all_ended = {chat.state for chat in chats} == {State.ENDED}
            chose_to_stop = not run.fired and (run.status == 0 or all_ended)
            for rule, message in auditor.left_undone(seen):
                if rule is not FETCH_EVERY_BATCH or chose_to_stop:
                    yield rule, message
            if seen.failed_fetches and (unopened := names(seen.left_open(), State.WAITING)):
                yield rules.RELEASE_CALLS, f"It left {unopened} pending."
            completed = [chat for chat in chats if chat.status == "completed"]
            if given_up := names(completed, State.ABORTED, State.SKIPPED):
                yield FINISH_OR_REPORT, f"It gave up on {given_up}, but reported completed."
