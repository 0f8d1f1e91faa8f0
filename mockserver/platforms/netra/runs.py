"""Runs, their items, the turns of each, and their results."""

import mimetypes
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath

from werkzeug.wsgi import get_host

from ...datasets.model import Attachment
from ...spec import Json
from ...state.catalog import derived_id
from ...state.lifecycle import FINISHED, Event
from ...state.runs import Chat, Run
from ...text.printable import shorten
from ...turns import AgentReply
from ...user.conversation import Conversation
from ..base import Exchange, HttpError
from . import datasets

_REASON_LENGTH = 1000
_EVAL_STATUSES = {True: "passed", False: "failed", None: "not_available"}
_FROM_THE_REPORT = {"passed", "verdict", "transcript", "facts", "evaluations"}
_PENDING: Json = {"passed": None, "verdict": None, "evalStatus": "pending", "evaluatorResults": {}}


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
    listing, workspace = datasets.find(exchange, exchange.body["datasetId"]), exchange.workspace
    if not listing.dataset.scenarios:
        message = f"Dataset {listing.dataset.name!r} has no scenarios. Add an item to it."
        raise HttpError(400, message, rule=None)
    picks = listing.picks(exchange.mock.selection)
    run = exchange.run = workspace.start_run("netra", listing, picks)
    run.name, run.status = shorten(exchange.body["name"], 200), "in_progress"
    run.traces = workspace.traces
    run.traces.begin(run)
    workspace.hand_out(run, run.size)
    return run


def first_turn(exchange: Exchange) -> Json:
    chat = _item(exchange)
    _refuse_if_closed(chat.run)
    return {"data": _open(exchange, chat)}


def _open(exchange: Exchange, chat: Chat) -> Json:
    conversation = exchange.open(chat, sees_tools=False)
    exchange.workspace.traces.open(chat.run, conversation)
    chat.set_status("running")
    return _user_turn(exchange, chat, conversation) | _item_ids(chat)


def agent_response(exchange: Exchange) -> Json:
    body = exchange.body
    chat = _awaiting(exchange, body["turnId"])
    text = (body["agentResponse"].get("message") or "").strip()
    conversation = exchange.play(chat, AgentReply(text))
    exchange.workspace.traces.claim(conversation, (body.get("traceId") or "").lower())
    if conversation.ending:
        return {"data": {"decision": "stop", "reason": conversation.ending}}
    turn = _user_turn(exchange, chat, conversation)
    return {"data": {"decision": "continue", "userMessages": [turn]}}


def named_ids(exchange: Exchange) -> Iterable[str]:
    match exchange.body:
        case {"turnId": str(turn_id)}:
            return [turn_id.rpartition("-")[0]]
    return exchange.args.values()


def _awaiting(exchange: Exchange, turn_id: str) -> Chat:
    """The item whose user is waiting for the answer to this turn."""
    item_id, _, line = turn_id.rpartition("-")
    chat = exchange.find_chat(item_id, "netra", "The item of turn")
    if line not in map(str, range(chat.lines_said, 0, -1)):
        raise exchange.unknown_id("Turn", turn_id)
    if not chat.allows(Event.SEND):
        message = "The item has already ended. Send nothing after `stop` or after reporting it."
        raise HttpError(409, message, rule=None)
    _refuse_if_closed(chat.run)
    if int(line) < chat.lines_said:
        message = "This turn was already answered. Send the `turnId` of the latest user message."
        raise HttpError(409, message, rule=None)
    return chat


def _refuse_if_closed(run: Run) -> None:
    if run.status != "in_progress":
        message = f"The run was closed as {run.status}. Finish its items before closing it."
        raise HttpError(409, message, rule=None)


def _user_turn(exchange: Exchange, chat: Chat, conversation: Conversation) -> Json:
    files = [each for each in chat.scenario.attachments if each.turn == len(conversation.lines)]
    return {
        "turnId": f"{chat.id}-{chat.lines_said}",  # it names its item, so no table is needed
        "userMessage": conversation.line,
        "testRunItemId": chat.id,
        "attachments": [_offer(exchange, chat, each) for each in files],
    }


def _offer(exchange: Exchange, chat: Chat, attachment: Attachment) -> Json:
    """A download carries no key, so each file gets an id here. No URL ever holds a path."""
    file_id, name = derived_id(chat.run.listing.id, attachment.file), PurePath(attachment.file).name
    exchange.mock.attachments[file_id] = (chat.dataset, attachment)
    return {
        "fileName": name,
        "downloadUrl": f"http://{get_host(exchange.environ)}/files/{file_id}",
        "contentType": mimetypes.guess_type(name)[0] or "application/octet-stream",
        "description": attachment.description,
    }


def download(exchange: Exchange) -> bytes:
    if found := exchange.mock.attachments.get(exchange.args["file_id"]):
        dataset, attachment = found
        # Checked again now: the file may have become a link to elsewhere since it was loaded.
        with suppress(OSError):
            if path := dataset.attachment_path(attachment):
                return path.read_bytes()
    raise HttpError(404, "File not found. Use a turn's `downloadUrl` as it was given.")


def update_item_status(exchange: Exchange) -> Json:
    chat = _item(exchange)
    reason = exchange.body.get("failureReason")
    chat.reason = reason and shorten(reason, _REASON_LENGTH)
    exchange.workspace.report(chat, exchange.body["status"])
    return {"data": {"id": chat.id, "status": chat.status}}


def update_run_status(exchange: Exchange) -> Json:
    run = _run(exchange)
    run.status = exchange.body["status"]
    exchange.workspace.traces.touch(run)
    for chat in run.chats.values():
        if run.status == "failed" and chat.state not in FINISHED:
            exchange.workspace.report(chat, "failed")
    return {"data": {"id": run.id, "status": run.status}}


def get_results(exchange: Exchange) -> Json:
    """Netra's own demo shows three of these fields. The rest are ours."""
    from ...reports.building import conversation_reports  # slow to load

    run = _run(exchange)
    # Noted before judging, during which the client may go on.
    chats, status = list(run.chats.values()), run.status
    unfinished = {chat for chat in chats if status == "in_progress" and chat.state not in FINISHED}
    items = []
    for chat, report in zip(chats, conversation_reports(exchange.mock, chats), strict=True):
        item = _item_ids(chat) | {
            "scenarioName": report.scenario,
            "status": chat.status,
            "failureReason": chat.reason,
            "exitReason": report.exit_reason,
            "evalStatus": _EVAL_STATUSES[report.passed],
            "evaluatorResults": {
                _result_key(each.name): {"isPassed": each.passed, "score": each.score or 0.0}
                for each in report.platform_results.values()
            },
            **report.model_dump(include=_FROM_THE_REPORT),
        }
        items.append(item | _PENDING if chat in unfinished else item)
    verdicts = [item["passed"] for item in items]
    results = {
        "id": run.id,
        "name": run.name,
        "datasetId": run.listing.id,
        "status": status,
        "evaluationStatus": "pending" if unfinished else "completed",
        "totalItems": run.size,
        "passedItems": verdicts.count(True),
        "failedItems": verdicts.count(False),
        "items": items,
    }
    return {"data": results}


def _result_key(name: str) -> str:
    """NAME-SUFFIX. The suffix has no dash, so cutting at the last one gives the name back."""
    return f"{name}-{derived_id('evaluator', name)[:8]}"


def _item_ids(chat: Chat) -> Json:
    return {"testRunItemId": chat.id, "datasetItemId": chat.scenario_id}


def _run(exchange: Exchange) -> Run:
    return exchange.find_run(exchange.args["run_id"], "netra", "Run")


def _item(exchange: Exchange) -> Chat:
    run, item_id = _run(exchange), exchange.args["item_id"]
    chat = exchange.find_chat(item_id, "netra", "Item")
    if chat.run is not run:
        raise exchange.unknown_id("In this run, item", item_id)
    return chat
