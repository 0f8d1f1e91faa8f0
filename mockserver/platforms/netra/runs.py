"""Runs, their items, and the turns of each."""

from ...spec import Json
from ...state.lifecycle import FINISHED, Event
from ...state.runs import Chat, Run
from ...text.printable import shorten
from ...turns import AgentReply
from ..base import Exchange, HttpError
from . import attachments

_IN_PROGRESS = "in_progress"
_REASON_LENGTH = 1000


def initialize(exchange: Exchange) -> Json:
    run = _start(exchange)
    items = [_item_ids(chat) for chat in run.chats.values()]
    dataset = {"datasetId": run.listing.id, "datasetName": run.listing.dataset.name}
    return {"data": {"id": run.id, **dataset, "items": items}}


def create_with_first_turns(exchange: Exchange) -> Json:
    run = _start(exchange)
    turns = [_open(exchange, chat) for chat in run.chats.values()]
    return {"data": {"id": run.id, "userMessages": turns}}


def _start(exchange: Exchange) -> Run:
    wanted = exchange.body["datasetId"]
    listing = exchange.workspace.catalog.find(wanted)
    if listing is None:
        raise exchange.unknown_dataset("Dataset", wanted)
    if not listing.dataset.scenarios:
        message = f"Dataset {listing.dataset.name!r} has no scenarios. Add an item to it."
        raise HttpError(400, message, rule=None)
    chosen = listing.narrowed(exchange.mock.selection)
    run = exchange.run = exchange.workspace.start_run("netra", chosen)
    run.name, run.status = shorten(exchange.body["name"], 200), _IN_PROGRESS
    run.traces = exchange.workspace.traces
    run.traces.begin(run)
    exchange.workspace.hand_out(run, run.size)
    return run


def first_turn(exchange: Exchange) -> Json:
    chat = _item(exchange)
    _refuse_if_closed(chat.run)
    return {"data": _open(exchange, chat)}


def _open(exchange: Exchange, chat: Chat) -> Json:
    exchange.open(chat, sees_tools=False)
    chat.set_status("running")
    return _user_turn(exchange, chat) | _item_ids(chat)


def agent_response(exchange: Exchange) -> Json:
    chat = _awaiting(exchange, exchange.body["turnId"])
    text = (exchange.body["agentResponse"].get("message") or "").strip()
    conversation = exchange.play(chat, AgentReply(text))
    exchange.workspace.traces.claim(conversation, exchange.body.get("traceId"))
    if conversation.ending:
        return {"data": {"decision": "stop", "reason": conversation.ending}}
    return {"data": {"decision": "continue", "userMessages": [_user_turn(exchange, chat)]}}


def item_id_of(turn_id: str) -> str:
    return turn_id.rpartition("-")[0]


def _turn_id(chat: Chat, line: int) -> str:
    """It names its item, so no table of turns is needed."""
    return f"{chat.id}-{line}"


def _awaiting(exchange: Exchange, turn_id: str) -> Chat:
    """The item whose user is waiting for the answer to this turn."""
    chat = exchange.find_chat(item_id_of(turn_id), "netra", "The item of turn")
    is_latest = chat.lines_said and turn_id == _turn_id(chat, chat.lines_said)
    if not is_latest and turn_id not in (_turn_id(chat, n) for n in range(1, chat.lines_said)):
        raise exchange.unknown_id("Turn", turn_id)
    if not chat.allows(Event.SEND):
        message = "The item has already ended. Send nothing after `stop` or after reporting it."
        raise HttpError(409, message, rule=None)
    _refuse_if_closed(chat.run)
    if not is_latest:
        message = "This turn was already answered. Send the `turnId` of the latest user message."
        raise HttpError(409, message, rule=None)
    return chat


def _refuse_if_closed(run: Run) -> None:
    if run.status != _IN_PROGRESS:
        message = f"The run was closed as {run.status}. Finish its items before closing it."
        raise HttpError(409, message, rule=None)


def _user_turn(exchange: Exchange, chat: Chat) -> Json:
    assert chat.conversation is not None
    return {
        "turnId": _turn_id(chat, chat.lines_said),
        "userMessage": chat.conversation.line,
        "testRunItemId": chat.id,
        "attachments": attachments.offered(exchange, chat, len(chat.conversation.turns) + 1),
    }


def update_item_status(exchange: Exchange) -> Json:
    chat = _item(exchange)
    reason = exchange.body.get("failureReason")
    chat.reason = reason and shorten(reason, _REASON_LENGTH)
    _report(exchange, chat, exchange.body["status"])
    return {"data": {"id": chat.id, "status": chat.status}}


def update_run_status(exchange: Exchange) -> Json:
    run = _run(exchange)
    run.status = exchange.body["status"]
    exchange.workspace.traces.touch(run)
    if run.status == "failed":
        for chat in run.chats.values():
            if chat.state not in FINISHED:
                _report(exchange, chat, "failed")
    return {"data": {"id": run.id, "status": run.status}}


def _report(exchange: Exchange, chat: Chat, status: str) -> None:
    chat.set_status(status)
    exchange.workspace.report(chat, status)


def _item_ids(chat: Chat) -> Json:
    return {"testRunItemId": chat.id, "datasetItemId": chat.run.listing.scenario_id(chat.position)}


def _run(exchange: Exchange) -> Run:
    return exchange.find_run(exchange.args["run_id"], "netra", "Run")


def _item(exchange: Exchange) -> Chat:
    run, item_id = _run(exchange), exchange.args["item_id"]
    chat = exchange.find_chat(item_id, "netra", "Item")
    if chat.run is not run:
        raise exchange.unknown_id("In this run, item", item_id)
    return chat
