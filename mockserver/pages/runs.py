"""What clients have done: runs, conversations, findings and refused requests."""

from collections.abc import Sequence
from urllib.parse import quote

from flask import Response, request
from markupsafe import escape
from werkzeug.exceptions import NotFound

from simmock.mockserver.masking import masked
from simmock.mockserver.pages.paging import Page
from simmock.mockserver.pages.rendering import render
from simmock.mockserver.pages.site import Site
from simmock.mockserver.pages.tally import Tally
from simmock.mockserver.report import conversation_report
from simmock.mockserver.rules import Finding
from simmock.mockserver.state.audit import findings_of
from simmock.mockserver.state.lifecycle import FINISHED
from simmock.mockserver.state.runs import Chat, Run
from simmock.mockserver.state.workspace import Workspace

_VERDICT_NAMES = {False: "failed", None: "not judged", True: "passed"}
_STANDINGS = ("failed", "unfinished", "not judged", "passed", "judging")


def overview(site: Site) -> Response:
    clients = site.clients()
    runs = Page(
        [
            (owner, run)
            for owner, workspace in reversed(clients.items())
            for run in reversed(workspace.runs.values())
            if not run.is_orphan
        ],
        20,
    )
    refused = [
        (owner, record)
        for owner, workspace in clients.items()
        for record in workspace.journal.records
        if record.refusal
    ]
    refused.sort(key=lambda each: each[1].at, reverse=True)
    tallies = site.judge.tallies([(clients[owner], run) for owner, run in runs.items])
    html = render(
        "runs.html",
        runs=runs,
        tallies=tallies,
        findings=Page(_findings(site, clients), 10, "findings"),
        refused=Page(refused, 10, "refused"),
        evicted=sum(each.evicted for each in clients.values()),
        dropped=sum(each.journal.dropped for each in clients.values()),
    )
    return _respond(site, html, tallies)


def _findings(site: Site, clients: dict[int, Workspace]) -> list[tuple[int | None, Finding]]:
    found: list[tuple[int | None, Finding]] = [
        (owner, finding)
        for owner, workspace in clients.items()
        for finding in findings_of([workspace])
    ]
    found += [(None, finding) for finding in findings_of([], site.mock.faults)]
    return sorted(found, key=lambda each: each[1].level != "must")


def one_run(site: Site, owner: int, run_id: str) -> Response:
    workspace, run = _find(site, owner, run_id)
    [tally] = site.judge.tallies([(workspace, run)])
    by_standing: dict[str, list[Chat]] = {standing: [] for standing in _STANDINGS}
    for chat in run.chats.values():
        by_standing[_standing(chat, tally)].append(chat)
    chats = by_standing.get(request.args.get("show", ""))
    if chats is None:
        chats = [chat for group in by_standing.values() for chat in group]
    page = Page(chats)
    html = render(
        "run.html",
        owner=owner,
        run=run,
        tally=tally,
        page=page,
        rows=[
            (chat, conversation_report(site.mock, chat), chat.state in FINISHED)
            for chat in page.items
        ],
        standings=[standing for standing, group in by_standing.items() if group],
    )
    return _respond(site, html, [tally])


def _standing(chat: Chat, tally: Tally) -> str:
    if outcome := tally.outcomes.get(chat.position):
        return _VERDICT_NAMES[outcome.passed]
    return "judging" if chat.state in FINISHED else "unfinished"


def one_conversation(site: Site, owner: int, run_id: str, position: int) -> Response:
    _, run = _find(site, owner, run_id)
    chat = run.chats.get(position)
    if chat is None:
        raise NotFound("The run has no such conversation. It may have been evicted to save memory.")
    html = render(
        "conversation.html",
        owner=owner,
        run=run,
        conversation=conversation_report(site.mock, chat),
        finished=chat.state in FINISHED,
    )
    return _respond(site, html)


def _find(site: Site, owner: int, run_id: str) -> tuple[Workspace, Run]:
    workspace = site.clients().get(owner)
    if workspace is None or run_id not in workspace.runs:
        raise NotFound("This run is no longer in the mock. It was evicted, or its key was reset.")
    return workspace, workspace.runs[run_id]


def _respond(site: Site, html: str, tallies: Sequence[Tally] = ()) -> Response:
    response = Response(_without_credentials(site, html))
    if any(tally.awaiting_verdict for tally in tallies):
        response.headers["Refresh"] = "1"
    return response


def _without_credentials(site: Site, html: str) -> str:
    """A confused client may put a key in a path, a reply or its reason for failing."""
    head, mark, body = html.partition("<body>")
    credentials = site.credentials()
    spellings = {*map(escape, credentials), *(quote(each, safe="") for each in credentials)}
    leaked = sorted((str(each) for each in spellings if each in body), key=len, reverse=True)
    # Tags are left alone, as a key may be a word of a link. Users' text holds no bare `<` or `>`.
    pieces = (piece.rpartition(">") for piece in body.split("<"))
    return head + mark + "<".join(tag + end + masked(text, leaked) for tag, end, text in pieces)
