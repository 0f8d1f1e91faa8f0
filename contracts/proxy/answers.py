"""Holding an answer to what the server said before, and to the request that it answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from simmock.contracts.proxy import rules
from simmock.contracts.proxy.scores import RuleScores
from simmock.contracts.server.exchanges import Reply, shown
from simmock.mockserver.printable import counted
from simmock.mockserver.rules import ANSWER_ONCE, SEND_AFTER_END, SEND_BEFORE_INITIATE, Rule
from simmock.mockserver.state.client_rules import ClientAuditor, SeenChat, SeenRun
from simmock.mockserver.state.lifecycle import State
from simmock.mockserver.state.traffic import Asked, Told

_BATCH = 10
_NOT_THE_SERVERS_FAULT = (401, 403, 413, 429)
_MUST_REFUSE = {
    ("sendMessage", SEND_BEFORE_INITIATE, State.WAITING): rules.SEND_UNOPENED,
    ("sendMessage", SEND_AFTER_END, State.ENDED): rules.SEND_ENDED,
    ("agentResponse", ANSWER_ONCE, State.TALKING): rules.ANSWER_TWICE,
    ("agentResponse", SEND_AFTER_END, State.ENDED): rules.ANSWER_STOPPED,
}

Checks = Iterator[tuple[Rule, object]]
"""Each rule that was put to the test, with what was wrong, or with something false if it held."""


@dataclass(slots=True)
class PlayedStep:
    """A valid request, with its answer. The auditor has not been shown the answer yet."""

    asked: Asked
    sent: Any
    reply: Reply
    told: Told | None
    goes_against: Rule | None
    """The client's rule, if the request came at a wrong time."""
    overlapped: bool
    """Whether another request about the same conversation was waiting for its answer."""


class AnswerRules:
    def __init__(self, auditor: ClientAuditor, scores: RuleScores) -> None:
        self._auditor, self._scores = auditor, scores
        self._least_calls: dict[str, int] = {}
        self._histories: dict[str, tuple[int, int]] = {}
        """By call, the length and the hash of its history so far."""
        self._by_operation: dict[str, Callable[[PlayedStep, Told], Checks]] = {
            "executeRunTest": self._execution,
            "fetchBatch": self._batch,
            "sendMessage": self._message,
            "initializeRun": self._run,
            "createRun": self._run,
            "firstTurn": self._turn_ids,
            "agentResponse": self._turn_ids,
        }

    def judge(self, step: PlayedStep, place: Callable[[], str]) -> None:
        for rule, wrong in self._checks(step):
            self._scores.tested(rule)
            if wrong:
                self._scores.blame(rule, f"{place()} {wrong}.", actual=step.reply.summary())

    def forget(self, id_: str) -> None:
        self._least_calls.pop(id_, None)
        self._histories.pop(id_, None)

    def _checks(self, step: PlayedStep) -> Checks:
        chat, run = self._auditor.chat_of(step.asked), self._auditor.run_of(step.asked)
        is_clear = not (step.overlapped or (run and run.exempt) or (chat and chat.in_doubt))
        if step.goes_against is None:
            if step.reply.ok or step.reply.status >= 500:
                yield rules.HAPPY_PATH, step.told is None and "gave no answer that a client can use"
            elif run and is_clear and step.reply.status not in _NOT_THE_SERVERS_FAULT:
                yield from _refusal(step, run, chat)
        elif chat and is_clear and step.asked.step == "turn":
            rule = _MUST_REFUSE.get((step.asked.operation, step.goes_against, chat.state))
            if rule:
                yield rule, step.reply.ok and "was accepted"
        if step.told and (checks := self._by_operation.get(step.asked.operation)):
            yield from checks(step, step.told)

    def _execution(self, step: PlayedStep, told: Told) -> Checks:
        yield rules.NEW_EXECUTION, told.run_id in self._auditor.runs and "gave an earlier one's id"
        if isinstance(scenarios := step.reply.find("result.total_scenarios"), list):
            self._least_calls[told.run_id or ""] = len(scenarios)

    def _batch(self, step: PlayedStep, told: Told) -> Checks:
        size, run = len(told.chat_ids), self._auditor.run_of(step.asked)
        yield rules.NO_REPEAT, self._repeats_a_chat(told) and "handed out a call again"
        is_wrong = size > _BATCH or (told.has_more and size < _BATCH)
        yield rules.BATCH_SIZE, is_wrong and f"held {counted(size, 'call')}"
        if run is None or run.failed_fetches or run.exempt or run.id not in self._least_calls:
            return
        if run.handed_out:
            yield rules.HAS_MORE, not run.has_more and size and "gave calls after the last batch"
            yield rules.HAS_MORE, run.has_more and not size and "was empty, though more was due"
        if run.has_more and not told.has_more:
            calls, least = run.handed_out + size, self._least_calls[run.id]
            short = f"ended the batches after {calls} calls, for {least} scenarios"
            yield rules.EVERY_SCENARIO, calls < least and f"{short} (quirk `hidden-scenarios`)"

    def _message(self, step: PlayedStep, told: Told) -> Checks:
        output = _said(step.reply.find("result.output_message"))
        if output:
            roles = {role for role, _ in output} - {"user"}
            yield rules.USER_ROLE, roles and f"gave the user the role {shown(min(roles))}"
        if step.asked.step == "turn" and (echo := _said(step.reply.find("result.input_message"))):
            sent = [(role, text.strip()) for role, text in _said(step.sent["messages"])]
            is_all_text = len(sent) == len(step.sent["messages"])
            yield (
                rules.ECHO,
                is_all_text and echo != sent and "echoed other messages than were sent",
            )
        if history := _said(step.reply.find("result.message_history")):
            yield from self._history(step, _texts(history), _texts(output))

    def _history(self, step: PlayedStep, history: list[str], output: list[str]) -> Checks:
        chat, call_id = self._auditor.chat_of(step.asked), step.asked.chat_id or ""
        length, earlier = self._histories.get(call_id, (0, hash(())))
        if chat and step.asked.step == "turn" and not (chat.in_doubt or step.overlapped):
            changed = hash(tuple(history[:length])) != earlier
            yield rules.HISTORY_GROWS, changed and "lost or changed a part of the history"
        ends_right = history[len(history) - len(output) :] == output
        yield rules.HISTORY_GROWS, not ends_right and "gave a history that ends on another line"
        if chat or step.asked.step == "open":
            self._histories[call_id] = len(history), hash(tuple(history))

    def _run(self, step: PlayedStep, told: Told) -> Checks:
        is_repeat = told.run_id in self._auditor.runs or self._repeats_a_chat(told)
        yield rules.NEW_IDS, is_repeat and "gave an id again"
        yield from self._turn_ids(step, told)

    def _turn_ids(self, step: PlayedStep, told: Told) -> Checks:
        ids, given = [line.turn_id or "" for line in told.lines], self._auditor.turns
        # A conversation that is opened again may well start on the same turn.
        own = self._auditor.chat_of(step.asked) if step.asked.step == "open" else None
        if ids and step.goes_against is None:
            is_repeat = len(set(ids)) < len(ids) or any(given.get(i, own) is not own for i in ids)
            yield rules.NEW_TURN_IDS, is_repeat and "gave a `turnId` again"

    def _repeats_a_chat(self, told: Told) -> bool:
        ids = told.chat_ids
        return len(set(ids)) < len(ids) or any(each in self._auditor.chats for each in ids)


def _refusal(step: PlayedStep, run: SeenRun, chat: SeenChat | None) -> Checks:
    """Of a request about a run that the server itself announced."""
    if step.asked.step == "batch":
        if run.has_more and not run.failed_fetches:
            rule = rules.HAS_MORE if run.handed_out else rules.HAPPY_PATH
            yield rule, "was refused, though a batch was due"
    elif chat is None:
        if step.asked.chat_id is None and not run.is_closed:
            yield rules.HAPPY_PATH, "was refused"
    elif step.asked.operation == "sendMessage" and _completed_early(step, run):
        yield rules.LATE_BATCH, "found the execution over (quirk `early-completion`)"
    elif chat.status is None and not run.is_closed:  # else the client may have caused it
        yield rules.HAPPY_PATH, "was refused"


def _completed_early(step: PlayedStep, run: SeenRun) -> bool:
    return (
        step.asked.step == "open" and run.handed_out > _BATCH and "not running" in step.reply.text
    )


def _said(messages: Any) -> list[tuple[str, str]]:
    """The role and text of each message that has both. A wrong shape is another rule's matter."""
    return [
        (each["role"], each["content"])
        for each in (messages if isinstance(messages, list) else ())
        if type(each) is dict and type(each.get("role")) is type(each.get("content")) is str
    ]


def _texts(messages: list[tuple[str, str]]) -> list[str]:
    return [text for role, text in messages if text and role != "tool"]
