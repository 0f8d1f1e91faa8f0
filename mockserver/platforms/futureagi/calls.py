"""Chatting on a call, reading it, and setting its status."""

from ...spec import Json
from ...state.lifecycle import Event, State
from ...state.logical import logical_time
from ...state.runs import Chat
from ...state.traffic import initiates
from ...text.printable import shorten
from ..base import Exchange, HttpError
from . import executions, messages

_CLOSING_STATUSES = ("completed", "failed", "cancelled")
_FAILED_REASON = "Error processing simulation"
_REASON_LENGTH = 200
_LONGEST_CAUSE = 1000


def send_message(exchange: Exchange) -> Json:
    chat = _call(exchange)
    result = _initiate(exchange, chat) if initiates(exchange.body) else _play_turn(exchange, chat)
    return {"status": True, "result": result}


def _initiate(exchange: Exchange, chat: Chat) -> Json:
    if chat.run.status in ("completed", "cancelled"):
        raise _not_running(chat)
    conversation = exchange.open(chat)
    chat.run.status = "running"
    chat.set_status("ongoing")
    chat.started_at = chat.clock
    opening = [{"role": "user", "content": conversation.line}]
    return {"output_message": opening, "message_history": opening, "chat_ended": False}


def _play_turn(exchange: Exchange, chat: Chat) -> Json:
    if chat.run.status != "running":
        raise _not_running(chat)
    try:
        sent = sent_messages(exchange.body)
    except HttpError as refusal:
        sent = [messages.cleaned(message) for message in exchange.body.get("messages") or ()]
        exchange.keep_refused(chat, refusal, messages.agent_reply(sent, None) if sent else None)
        raise
    if chat.status != "ongoing" or not chat.allows(Event.SEND):
        raise _not_ongoing(exchange, chat)
    history = messages.history_before_reply(chat)
    reply = messages.agent_reply(sent, exchange.body.get("metrics"))
    conversation = exchange.play(chat, reply)
    messages.keep_turn(chat, sent)
    if conversation.ending:
        chat.reason = conversation.ending.replace("_", " ").capitalize()  # "Goal achieved"
        executions.complete_if_done(exchange, chat.run)
    output = [{"role": "user", "content": conversation.line}]
    return {
        "input_message": sent,
        "output_message": output,
        "message_history": history + sent + output,
        "chat_ended": conversation.ending is not None,
    }


def sent_messages(body: Json) -> list[Json]:
    if not body.get("messages"):
        raise HttpError(400, "Messages are required. Send the agent's turn in `messages`.")
    sent = [messages.cleaned(message) for message in body["messages"]]
    for index, message in enumerate(sent):
        if not message["content"]:
            raise HttpError(
                400,
                f"Empty messages are not allowed: `messages[{index}].content` is blank. Every "
                "message needs text, even one that only calls a tool or returns its result.",
            )
    return sent


def _not_running(chat: Chat) -> HttpError:
    advice = (
        "Send `initiate_chat: true` first."
        if chat.run.status == "pending"
        else "To chat again, start a new execution."
    )
    message = f"The execution is not running: it is {chat.run.status}. {advice}"
    return HttpError(400, message, rule=None)


def _not_ongoing(exchange: Exchange, chat: Chat) -> HttpError:
    if chat.state is State.ENDED:
        cause = "its chat has already ended. Send nothing after `chat_ended`."
    elif chat.conversation is None:
        cause = "it was never initiated. Send `initiate_chat: true` first."
    else:
        cause = f"its status was set to {chat.status}. Send nothing after that."
    status = 400
    if "send-fails-call" in exchange.mock.settings.quirks:
        status = 500
        chat.set_status("failed")
        chat.reason, chat.ended_at = _FAILED_REASON, chat.clock
    return HttpError(status, f"The call is not ongoing: {cause}", rule=None)


def update_call(exchange: Exchange) -> Json:
    chat = _call(exchange)
    status, reason = exchange.body["status"], exchange.body.get("ended_reason")
    chat.clock += 1
    chat.set_status(status)
    if status == "ongoing":
        exchange.workspace.resume(chat)
    elif status in _CLOSING_STATUSES:
        exchange.workspace.report(chat, status)
        if status == "failed":
            chat.reason = _FAILED_REASON
            if reason not in (None, _FAILED_REASON):  # which the SDK sends to hide the cause
                chat.told_cause = shorten(messages.text(reason), _LONGEST_CAUSE)
        elif reason is not None:
            chat.reason = messages.text(reason)[:_REASON_LENGTH]
    return _shown(chat)


def get_call(exchange: Exchange) -> Json:
    chat = _call(exchange)
    return _shown(chat) | {"transcript": messages.transcript(chat)}


def _call(exchange: Exchange) -> Chat:
    return exchange.find_chat(exchange.args["call_execution_id"], "futureagi", "Call")


def _shown(chat: Chat) -> Json:
    return {
        "id": chat.id,
        "test_execution_id": chat.run.id,
        "scenario_name": chat.scenario.name,
        "simulation_call_type": "text",
        "status": chat.status,
        "ended_reason": chat.reason,
        "created_at": logical_time(),
        "updated_at": logical_time(chat.clock),
        "started_at": None if chat.started_at is None else logical_time(chat.started_at),
        "ended_at": None if chat.ended_at is None else logical_time(chat.ended_at),
    }
