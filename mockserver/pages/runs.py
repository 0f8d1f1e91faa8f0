"""What clients have done: runs, conversations, findings and refused requests."""

from collections.abc import Sequence
from urllib.parse import quote

from flask import Response, request
from markupsafe import escape
from werkzeug.exceptions import NotFound

from simmock.mockserver.masking import masked
from simmock.mockserver.pages.accepting import offer
from simmock.mockserver.pages.paging import Page
from simmock.mockserver.pages.rendering import render
from simmock.mockserver.pages.site import Site
from simmock.mockserver.pages.summaries import RunSummary
from simmock.mockserver.reports import conversation_report, conversation_reports
from simmock.mockserver.reports.model import PassRate
from simmock.mockserver.rules import Finding
from simmock.mockserver.state.audit import findings_by_run, findings_of
from simmock.mockserver.state.lifecycle import FINISHED
from simmock.mockserver.state.runs import Chat, Run
from simmock.mockserver.state.workspace import Workspace

_STANDINGS = ("failed", "inconclusive", "unfinished", "not judged", "passed", "judging")
_MOST_COMPARED = 19


def overview(site: Site) -> Response:
    clients = site.clients()
    started = [
        (owner, run)
        for owner, workspace in clients.items()
        for run in workspace.runs.values()
        if not run.is_orphan
    ]
    runs = Page(sorted(started, key=lambda each: each[1].started_at, reverse=True), 20)
    refused = [
        (owner, record)
        for owner, workspace in clients.items()
        for record in workspace.journal.records
        if record.refusal
    ]
    refused.sort(key=lambda each: each[1].at, reverse=True)
    summaries = site.summaries.of([(clients[owner], run) for owner, run in runs.items])
    html = render(
        "runs.html",
        runs=runs,
        summaries=summaries,
        findings=Page(_findings(site, clients), 10, "findings"),
        refused=Page(refused, 10, "refused"),
        evicted=sum(each.evicted for each in clients.values()),
        dropped=sum(each.journal.dropped for each in clients.values()),
    )
    return _respond(site, html, summaries)


def _findings(
    site: Site, clients: dict[int, Workspace]
) -> list[tuple[int | None, Run | None, Finding]]:
    found: list[tuple[int | None, Run | None, Finding]] = [
        (owner, run, finding)
        for owner, workspace in clients.items()
        for run, finding in findings_by_run(workspace)
    ]
    found += [(None, None, finding) for finding in findings_of([], site.mock.faults)]
    return sorted(found, key=lambda each: each[2].level != "must")


def one_run(site: Site, owner: int, run_id: str) -> Response:
    workspace, run = _find(site, owner, run_id)
    # An edit makes a new listing, so runs of other versions do not count as repeats.
    alike = [each for each in workspace.runs.values() if each is not run and _repeats(each, run)]
    runs = [run, *alike[-_MOST_COMPARED:]]
    summaries = site.summaries.of([(workspace, each) for each in runs])
    by_standing: dict[str, list[Chat]] = {standing: [] for standing in _STANDINGS}
    all_chats = run.all_chats()
    for chat in all_chats.values():
        by_standing[_standing(chat, summaries[0])].append(chat)
    chats = by_standing.get(request.args.get("show", ""))
    if chats is None:
        chats = [chat for group in by_standing.values() for chat in group]
    page = Page(chats, holding=all_chats.get(request.args.get("at", -1, type=int)))
    finished = [chat.state in FINISHED for chat in page.items]
    html = render(
        "run.html",
        owner=owner,
        run=run,
        summary=summaries[0],
        page=page,
        rows=zip(page.items, conversation_reports(site.mock, page.items), finished, strict=True),
        standings=[standing for standing, group in by_standing.items() if group],
        rates=_pass_rates(runs, summaries),
        run_count=len(runs),
        findings=[finding for its_run, finding in findings_by_run(workspace) if its_run is run],
    )
    return _respond(site, html, summaries)


def _repeats(other: Run, run: Run) -> bool:
    return (other.listing.id, other.listing.added_at) == (run.listing.id, run.listing.added_at)


def _pass_rates(runs: list[Run], summaries: list[RunSummary]) -> dict[str, PassRate]:
    """Of the scenarios that were judged more than once, by name."""
    rates: dict[str, PassRate] = {}
    for run, summary in zip(runs, summaries, strict=True):
        dataset = run.listing.dataset
        for position, verdict in summary.verdict_at.items():
            if (name := dataset.scenarios[position].name) not in rates:
                rates[name] = PassRate(dataset=dataset.name, scenario=name)
            rates[name].add(verdict)
    return {name: rate for name, rate in rates.items() if rate.judged > 1}


def _standing(chat: Chat, summary: RunSummary) -> str:
    if chat.position in summary.verdict_at:
        return summary.verdict_at[chat.position].replace("_", " ")
    return "judging" if chat.state in FINISHED else "unfinished"


def one_conversation(site: Site, owner: int, run_id: str, position: int) -> Response:
    workspace, run = _find(site, owner, run_id)
    chat = run.new_chat(position) if position in run.to_come else run.chats.get(position)
    if chat is None:
        raise NotFound("The run has no such conversation. It may have been evicted to save memory.")
    [summary] = site.summaries.of([(workspace, run)])
    conversation = conversation_report(site.mock, chat)
    html = render(
        "conversation.html",
        owner=owner,
        run=run,
        position=position,
        finished=chat.state in FINISHED,
        conversation=conversation,
        offer=offer(
            site, site.successor(owner, chat.dataset), chat.scenario, conversation.to_accept
        ),
        verdict_at=summary.verdict_at,
    )
    return _respond(site, html)


def _find(site: Site, owner: int, run_id: str) -> tuple[Workspace, Run]:
    workspace = site.clients().get(owner)
    if workspace is None or run_id not in workspace.runs:
        raise NotFound("This run is no longer in the mock. It was evicted, or its key was reset.")
    return workspace, workspace.runs[run_id]


def _respond(site: Site, html: str, summaries: Sequence[RunSummary] = ()) -> Response:
    response = Response(_without_credentials(site, html))
    if any(summary.awaiting_verdict for summary in summaries):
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
