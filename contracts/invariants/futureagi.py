"""What Future AGI's answers must satisfy, given the answers before them."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic.alias_generators import to_snake

from simmock.mockserver.rules import Rule
from simmock.mockserver.spec import Json
from simmock.mockserver.text.printable import counted

from .exchanges import Broken, Probe, Reply, shown
from .observer import (
    BODY,
    CONTENT_TYPE,
    HAPPY_PATH,
    STATUS,
    Followed,
    Judging,
    Observer,
    judge_body,
    misformed,
    schema_problem,
    server_rule,
)

BATCH_SIZE = 10
CLOSED_STATUSES = ("completed", "failed", "cancelled")
DEFECT = "(quirk `send-fails-call`)"

BOTH_KEYS = server_rule(
    "auth.both-keys",
    "Every operation answers 401 `not_authenticated` if either key is missing or empty.",
)
SEPARATE = server_rule(
    "execution.separate", "Each execute starts a new execution, with calls of its own."
)
NO_REPEAT = server_rule(
    "batch.no-repeat", "No call is handed out twice, not even one that has failed."
)
HAS_MORE = server_rule(
    "batch.has-more",
    "`has_more` is true exactly when another batch follows (quirk `hidden-scenarios`).",
)
SIZE = server_rule("batch.size", "Every batch but the last holds ten calls, and none holds more.")
EVERY_SCENARIO = server_rule(
    "batch.every-scenario",
    "The batches hold at least a call for each of `total_scenarios`, or for each of its rows.",
)
LATE = server_rule(
    "batch.late",
    "A batch that is fetched after the earlier calls have finished can still be run (quirk "
    "`early-completion`).",
)
USER_ROLE = server_rule("chat.user-role", "The simulated user's lines have the role `user`.")
HISTORY = server_rule(
    "chat.history-grows",
    "The history holds the user's and the agent's text since the last initiate, in order.",
)
SEND_UNOPENED = server_rule(
    "chat.send-before-initiate",
    'A send on a call that was never initiated is 400 and harms nothing: "not running" in a '
    f'pending execution, and "not ongoing" in a running one {DEFECT}.',
)
SEND_ENDED = server_rule(
    "chat.send-after-end",
    f"A send after `chat_ended` is 400, and the call stays `completed` {DEFECT}.",
)
SEND_PATCHED = server_rule(
    "chat.send-after-patch",
    'A send on a call that was set to any status but `ongoing` is 400 with "not ongoing", and the '
    f"status stays {DEFECT}.",
)
ECHO = server_rule(
    "messages.echo",
    "A turn comes back in `input_message` and the history with its roles and tool data.",
)
BAD_MESSAGE = server_rule(
    "refusals.bad-message", "A send of the wrong shape is 400, and names the field at fault."
)
BAD_STATUS = server_rule(
    "refusals.bad-status", "A PATCH is 400 unless it has one of the seven lower-case statuses."
)
HEADERS = server_rule("answers.headers", "A 401 has `WWW-Authenticate`, and a 405 has `Allow`.")
SNAKE_CASE = server_rule(
    "answers.snake-case", "Field names are in snake_case (quirk `camel-case`)."
)
ENVELOPE = server_rule(
    "answers.error-envelope",
    "An error's `type` follows its status, and one text stands under `detail`, `message`, `error` "
    "and `result`.",
)

_ERROR_TYPES = {
    400: "validation_error",
    401: "authentication_error",
    404: "not_found",
    405: "api_error",
    415: "api_error",
}
_TOOL_CALL = {"id": str, "type": str, "function": {"name": str, "arguments": str}}
_MESSAGE = {
    **dict.fromkeys(("role", "content", "name", "tool_call_id"), str),
    "tool_calls": [_TOOL_CALL],
    "metadata": dict,
}


@dataclass(eq=False)
class _Execution(Followed):
    scenarios: set[str] = field(default_factory=set)
    calls: list[str] = field(default_factory=list)
    open_calls: set[str] = field(default_factory=set)
    last_batch: Reply | None = None
    has_more: bool = True
    was_stopped: bool = False
    """By a cancel or a rerun."""
    may_be_over: bool = False
    """At some time since its last batch, no call was open."""


@dataclass(eq=False)
class _Call(Followed):
    id: str
    execution: _Execution
    in_later_batch: bool = False
    is_late: bool = False
    """Whether it was handed out after all the earlier calls had finished."""
    status: str = "pending"
    lines: list[str] | None = None
    """Both sides' text. None until it is initiated."""
    has_ended: bool = False
    ever_ended: bool = False
    """The server writes that status in the background, and so perhaps over a later one."""

    @property
    def is_due(self) -> bool:
        """Whether nothing that the client did gives the server cause to refuse it."""
        execution = self.execution
        is_over = execution.may_be_over or execution.was_stopped or execution.is_busy
        return not (self.in_doubt or self.ever_ended or execution.in_doubt or is_over)

    def becomes(self, status: str) -> None:
        self.status = status
        if status in CLOSED_STATUSES:
            self.execution.open_calls.discard(self.id)
        elif not self.ever_ended:
            self.execution.open_calls.add(self.id)
        self.execution.may_be_over |= not self.execution.open_calls


class FutureAgiObserver(Observer):
    RULES = (
        *(HAPPY_PATH, BOTH_KEYS, SEPARATE, NO_REPEAT, HAS_MORE, SIZE, EVERY_SCENARIO, LATE),
        *(USER_ROLE, HISTORY, SEND_UNOPENED, SEND_ENDED, SEND_PATCHED, ECHO),
        *(BAD_MESSAGE, BAD_STATUS, STATUS, CONTENT_TYPE, BODY, HEADERS, SNAKE_CASE, ENVELOPE),
    )

    def __init__(self) -> None:
        self._executions: dict[str, _Execution] = {}
        self._calls: dict[str, _Call] = {}
        self._rows: dict[str, int] = {}
        """By scenario. One that was never listed is taken to have one row."""

    def forget(self, run: str) -> Reply | None:
        execution = self._executions.pop(run, _Execution())
        for call in execution.calls:
            self._calls.pop(call, None)
        if execution.last_batch is None or execution.has_more or execution.in_doubt:
            return None
        execution.last_batch.verdicts = {}
        self._judge_total(execution.last_batch, execution, " (quirk `hidden-scenarios`)")
        return execution.last_batch

    def _subject(self, request: Probe) -> Followed | None:
        call = self._calls.get(request.ids.get("call_execution_id", ""))
        return call or self._executions.get(request.ids.get("test_execution_id", ""))

    def _judge_form(self, reply: Reply) -> None:
        """An answer in camelCase is noted and then read as snake_case, as the SDK reads it."""
        operation, status = reply.request.declared, reply.status
        declared = operation.responses.get(str(status))
        with Judging(reply, STATUS):
            if declared is None:
                listed = ", ".join(each for each in operation.responses if each != "413")
                raise misformed(reply, "with a status that the contract lacks", listed)
        if declared is None:
            return
        if wanted := declared.get("headers"):
            with Judging(reply, HEADERS):
                if not all(name.lower() in reply.headers for name in wanted):
                    given = shown(list(reply.headers))
                    raise misformed(reply, "without a header", ", ".join(wanted), given)
        judge_body(reply, status)
        if BODY.id not in reply.verdicts:
            return
        with Judging(reply, SNAKE_CASE):
            if reply.verdicts[BODY.id]:
                converted = _snake_cased(reply.json)
                if converted != reply.json and not schema_problem(operation.id, status, converted):
                    reply.json, reply.verdicts[BODY.id] = converted, None
                    how = "in camelCase, as older releases did (quirk `camel-case`)"
                    raise misformed(reply, how, "field names in snake_case")
        if reply.refused and not reply.verdicts[BODY.id]:
            with Judging(reply, ENVELOPE):
                _expect_envelope(reply)

    def _judge_keyless(self, reply: Reply) -> None:
        with Judging(reply, BOTH_KEYS):
            reply.expect_refused(401, code="not_authenticated")

    def _judge_misshapen(self, reply: Reply) -> None:
        rules = {"sendMessage": BAD_MESSAGE, "updateCall": BAD_STATUS}
        # A blank message is noticed only after the look-up, which may fail.
        if (rule := rules.get(reply.request.operation)) and reply.status != 404:
            with Judging(reply, rule):
                reply.expect_refused(400)

    def _follow(self, reply: Reply, subject: Followed | None) -> None:
        match reply.request.operation, subject:
            case "getRunTestId" | "executeRunTest", _ if reply.status >= 500:
                reply.expect_accepted()
            case "executeRunTest", _ if reply.ok:
                self._start(reply)
            case "listRunTestScenarios", _ if reply.ok:
                with suppress(Broken):  # its shape is another rule's matter
                    for row in reply.places("results.*"):
                        self._rows[reply.id(f"{row}.id")] = reply.get(f"{row}.row_count", int)
            case "fetchBatch", _Execution() as execution:
                self._batch(reply, execution)
            case _, _Execution() as execution:
                execution.was_stopped |= reply.ok
            case "updateCall", _Call() as call:
                _patch(reply, call)
            case "sendMessage", _Call() as call:
                _send(reply, call)
            case "sendMessage", None if not reply.refused:  # its run began before we listened
                _send(reply, _Call("", _Execution(), in_doubt=True))

    def _start(self, reply: Reply) -> None:
        id_, execution = reply.id("result.execution_id"), _Execution()
        with Judging(reply, SEPARATE):
            reply.expect_new("an execution's id", [id_], self._executions)
        with suppress(Broken):  # the SDK does not read them
            execution.scenarios = set(reply.texts("result.total_scenarios.*"))
        execution.in_doubt = id_ in self._executions
        self._executions[id_] = execution

    def _batch(self, reply: Reply, execution: _Execution) -> None:
        previous, is_known = execution.last_batch, not (execution.in_doubt or execution.was_stopped)
        if is_known and previous is None:
            reply.expect_accepted()
        ids = reply.texts("result.call_execution_ids.*") if reply.ok else []
        if is_known and previous:
            with Judging(reply, HAS_MORE):
                _expect_as_promised(reply, execution.has_more, ids)
            if not (ids or reply.status >= 500):
                self._judge_total(reply, execution)
        if not ids:
            return
        with Judging(reply, NO_REPEAT):
            reply.expect_new("a call", ids, self._calls)
        with Judging(reply, SIZE):
            # Only now is it known that the one before was not the last.
            for batch in filter(None, [previous, reply]):
                size = len(batch.get("result.call_execution_ids", list))
                if size > BATCH_SIZE or batch is previous:
                    batch.expect(f"{batch.request.name} has the wrong size.", BATCH_SIZE, size)
        is_late = bool(previous) and not execution.open_calls
        for id_ in ids:
            is_repeat = id_ in self._calls
            self._calls[id_] = _Call(id_, execution, bool(previous), is_late, in_doubt=is_repeat)
        execution.calls += ids
        execution.open_calls.update(ids)
        execution.may_be_over = False
        execution.last_batch, execution.has_more = reply, reply.get("result.has_more", bool)

    def _judge_total(self, reply: Reply, execution: _Execution, cause: str = "") -> None:
        least = sum(self._rows.get(each) or 1 for each in execution.scenarios)
        with Judging(reply, EVERY_SCENARIO):
            if (calls := len(execution.calls)) < least:
                complaint = f"{reply.request.name} left scenarios without a call{cause}."
                raise Broken(complaint, reply, f"{least} or more", counted(calls, "call"))


def _expect_as_promised(reply: Reply, was_promised: bool, calls: list[str]) -> None:
    name = reply.request.name
    if was_promised and not calls:
        raise Broken(f"`has_more` was true, but {name} gave no calls.", reply, "more calls")
    if calls and not was_promised:
        raise Broken(
            f"`has_more` was false, but {name} gave more calls. The SDK never runs them, and "
            "reports completion (quirk `hidden-scenarios`).",
            reply,
            '400 with "No remaining call executions"',
            f"200 with {counted(len(calls), 'more call')}",
        )


def _patch(reply: Reply, call: _Call) -> None:
    if call.is_due:
        reply.expect_accepted()
    if reply.ok:
        call.becomes(str(reply.request.fields().get("status")))


def _send(reply: Reply, call: _Call) -> None:
    body = reply.request.fields()
    initiates = body.get("initiate_chat", False)
    sent = [] if initiates else _known(body.get("messages"), [_MESSAGE], as_echoed=True)
    # A lenient form, or a body that was taken though it should not have been.
    is_plain = isinstance(initiates, bool) and (initiates or _are_messages(sent))
    call.in_doubt |= reply.ok and not is_plain
    if is_plain:
        _judge_timing(reply, call, initiates)
    if not reply.ok:
        return
    output = reply.texts("result.output_message.*.content")
    call.has_ended = reply.get("result.chat_ended", bool)
    call.ever_ended |= call.has_ended
    call.becomes("completed" if call.has_ended else "ongoing")
    _judge_turn(reply, call, sent if is_plain else [], output)


def _judge_turn(reply: Reply, call: _Call, sent: list[Json], output: list[str]) -> None:
    """Nothing is sent with an initiate."""
    name = reply.request.name
    try:
        history = history_of(reply)
    except Broken as broken:
        reply.verdicts[HISTORY.id], call.in_doubt = broken, True
        return
    with Judging(reply, USER_ROLE):
        roles = reply.texts("result.output_message.*.role")
        if history and any(output):
            roles.append(history[-1]["role"])
        reply.expect(f"{name} gave the user another role.", ["user"] * len(roles), roles)
    if sent:
        with Judging(reply, ECHO):
            _expect_echo(reply, sent, output, history)
    if not call.in_doubt:
        lines = (call.lines or []) + _texts(sent) if sent else []
        lines += filter(None, map(str.strip, output))
        call.lines = [] if call.has_ended else lines
        with Judging(reply, HISTORY):
            complaint = f"{name} gave a history that is not the chat so far."
            reply.expect(complaint, lines, _texts(history))


def _judge_timing(reply: Reply, call: _Call, initiates: bool) -> None:
    """Whether it should have been accepted or refused, where that is certain."""
    if call.in_doubt:
        return
    name = reply.request.name
    if not initiates and (rule := _rule_against_sending(call)):
        with Judging(reply, rule):
            if reply.status == 500:
                raise Broken(f"{name} got 500 {DEFECT}.", reply, "400", alone=True)
            reply.expect_refused(400, code="invalid")
        call.in_doubt = reply.ok
    elif call.is_due and call.in_later_batch and reply.refused and reply.says("not running"):
        complaint = f"{name} found its execution over (quirk `early-completion`)."
        reply.verdicts[LATE.id] = Broken(complaint, reply, "200")
    elif call.is_due:
        reply.expect_accepted()
        if call.is_late:
            reply.verdicts[LATE.id] = None


def _rule_against_sending(call: _Call) -> Rule | None:
    if call.lines is None:
        return SEND_UNOPENED
    if call.has_ended:
        return SEND_ENDED
    return None if call.status == "ongoing" else SEND_PATCHED


def _expect_echo(reply: Reply, sent: list[Json], output: list[str], history: list[Json]) -> None:
    name = reply.request.name
    if (echoed := reply.get("result.input_message", list)) != sent:
        reply.expect(f"{name} was not echoed as sent.", sent, _known(echoed, [_MESSAGE]))
    # Nothing says whether an empty closing line is kept.
    if output == [""] and history and history[-1]["content"]:
        output = []
    this_turn = history[: len(history) - len(output)][-len(sent) :]
    reply.expect(f"{name} is not in the history as sent.", sent, this_turn)


def history_of(reply: Reply) -> list[Json]:
    """Without the fields that the contract lacks, which an answer may hold."""
    history = []
    for each in reply.get("result.message_history", list):
        if not (type(each) is dict and type(each.get("role")) is type(each.get("content")) is str):
            complaint = "sendMessage gave an unusable message in `result.message_history`."
            raise Broken(complaint, reply, "a role and content", shown(each))
        history.append(each if len(each) == 2 else _known(each, _MESSAGE))
    return history


def _known(value: object, shape: object, *, as_echoed: bool = False) -> Any:
    """Only the fields that the shape has. An echo also drops nulls, and trims its text."""
    if isinstance(shape, list) and isinstance(value, list):
        return [_known(each, shape[0], as_echoed=as_echoed) for each in value]
    if isinstance(shape, dict) and isinstance(value, dict):
        return {
            key: _known(each, shape[key], as_echoed=as_echoed)
            for key, each in value.items()
            if key in shape and not (as_echoed and each is None)
        }
    return str(value).strip() if as_echoed and shape is str else value


def _are_messages(sent: object) -> bool:
    if not (sent and isinstance(sent, list)):
        return False
    return all(isinstance(each, dict) and "role" in each and each.get("content") for each in sent)


def _texts(messages: list[Json]) -> list[str]:
    """A closing line may be empty, and the echo shows whether text is trimmed."""
    return [text for m in messages if m["role"] != "tool" and (text := m["content"].strip())]


def _expect_envelope(reply: Reply) -> None:
    if (wanted := _ERROR_TYPES.get(reply.status)) and (actual := reply.find("type")) != wanted:
        raise misformed(reply, "with the wrong `type`", wanted, shown(actual))
    given = {name: reply.find(name) for name in ("detail", "message", "error", "result")}
    if reply.request.operation == "executeRunTest" and isinstance(given["result"], dict):
        del given["result"]  # it lists the scenarios that are not completed
    if not given["detail"].strip() or any(text != given["detail"] for text in given.values()):
        raise misformed(reply, "without one text", "one text four times", shown(given))


def _snake_cased(value: object) -> object:
    if isinstance(value, list):
        return [_snake_cased(item) for item in value]
    if isinstance(value, dict):
        return {
            to_snake(key): item if key == "metadata" else _snake_cased(item)
            for key, item in value.items()
        }
    return value
