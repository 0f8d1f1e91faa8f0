"""What clients have done: runs, conversations, findings and refused requests."""

from collections import defaultdict
from urllib.parse import quote, urlencode

from flask import redirect, request
from markupsafe import escape
from werkzeug import Response
from werkzeug.exceptions import NotFound

from ..judge.checks import PASSED
from ..reports.building import conversation_report, unjudged_report
from ..reports.model import PassRate
from ..rules import Finding
from ..state.audit import findings_by_run, findings_of
from ..state.journal import Record
from ..state.runs import Run
from ..state.workspace import Workspace
from ..text.masking import masked
from .accepting import offer
from .paging import Page, place
from .rendering import render
from .site import Site
from .summaries import JUDGING, TRACING, UNFINISHED, RunSummary, is_active

_ORDER = ("failed", "inconclusive", "unfinished", "not_judged", "passed", "tracing", "judging")
_MOST_COMPARED = 19


def overview(site: Site) -> str:
    clients = site.clients()
    owners = {run: n for n, each in clients.items() for run in each.runs.values()}
    started = sorted(owners, key=lambda run: run.started_at, reverse=True)
    page = Page([run for run in started if not run.is_orphan], 20)
    unfired = [(None, None, finding) for finding in findings_of([], site.mock.faults)]
    return _render(
        site,
        "runs.html",
        page=page,
        owners=owners,
        summaries=site.summaries.of(list(page.items)),
        findings=Page([*_findings(clients), *unfired], 10, "findings"),
        refused=_refused(clients),
        evicted=sum(each.evicted for each in clients.values()),
        dropped=sum(each.journal.dropped for each in clients.values()),
    )


def one_run(site: Site, owner: int, run_id: str) -> str | Response:
    workspace, run = _find(site, owner, run_id)
    if request.method == "POST":
        site.summaries.forget_judge_failures(run)
        return redirect(f"{request.path}?{urlencode(place())}", 303)
    version = run.listing.id, run.listing.added_at  # runs from before an edit are not compared
    others = (each for each in workspace.runs.values() if each is not run)
    alike = [each for each in others if (each.listing.id, each.listing.added_at) == version]
    summaries = site.summaries.of([run, *alike[-_MOST_COMPARED:]])
    chats = run.all_chats()
    rows = {n: (chat, summaries[0].standings.get(chat, UNFINISHED)) for n, chat in chats.items()}
    shown = [row for row in rows.values() if request.args.get("show", "") in ("", row[1].name)]
    shown.sort(key=lambda row: _ORDER.index(row[1].name))
    findings = [each for each in _findings({owner: workspace}) if each[1] is run]
    return _render(
        site,
        "run.html",
        owner=owner,
        summaries=summaries,
        page=Page(shown, holding=rows.get(request.args.get("at", -1, type=int))),
        rates=_pass_rates(summaries),
        findings=Page(findings, 10, "findings"),
        refused=_refused({owner: workspace}, run),
    )


def _pass_rates(summaries: list[RunSummary]) -> dict[str, PassRate]:
    """By scenario. Only the first run can show one flaky: the agent may change between runs."""
    rates: dict[str, PassRate] = defaultdict(lambda: PassRate(dataset="", scenario=""))
    for chat, standing in (pair for each in summaries for pair in each.standings.items()):
        if standing.name in PASSED:
            rates[chat.scenario.name].add(standing.name)
    outcomes = {(chat.scenario.name, each.name) for chat, each in summaries[0].standings.items()}
    for name, rate in rates.items():
        rate.flaky = {(name, "passed"), (name, "failed")} <= outcomes
    return {name: rate for name, rate in rates.items() if rate.judged > 1}


def one_conversation(site: Site, owner: int, run_id: str, position: int) -> str:
    workspace, run = _find(site, owner, run_id)
    chat = run.new_chat(position) if position in run.to_come else run.chats.get(position)
    if chat is None:
        raise NotFound("The run has no such conversation. It may have been evicted to save memory.")
    [summary] = site.summaries.of([run])
    standing = summary.standings.get(chat, UNFINISHED)
    is_pending = standing in (TRACING, JUDGING)
    report = unjudged_report(chat) if is_pending else conversation_report(site.mock, chat)
    return _render(
        site,
        "conversation.html",
        owner=owner,
        summary=summary,
        position=position,
        standing=standing,
        conversation=report,
        offer=offer(site, site.successor(owner, chat.dataset), chat.scenario, report.to_accept),
        refused=_refused({owner: workspace}, run, position),
    )


def _find(site: Site, owner: int, run_id: str) -> tuple[Workspace, Run]:
    workspace = site.clients().get(owner)
    if workspace is None or run_id not in workspace.runs:
        raise NotFound("This run is no longer in the mock. It was evicted, or its key was reset.")
    return workspace, workspace.runs[run_id]


def _findings(clients: dict[int, Workspace]) -> list[tuple[int, Run | None, Finding]]:
    found = []
    for owner, workspace in clients.items():
        under_way = {run.id for run in workspace.runs.values() if is_active(run)}
        found += [(owner, *each) for each in findings_by_run(workspace, under_way)]
    return sorted(found, key=lambda each: (each[2].level, each[2].rule))


def _refused(
    clients: dict[int, Workspace], run: Run | None = None, position: int | None = None
) -> Page[tuple[int, Record]]:
    refused = [
        (owner, record)
        for owner, workspace in clients.items()
        for record in workspace.journal.records
        if record.refusal and (run is None or record.run_id == run.id)
        if position in (None, record.position)
    ]
    return Page(sorted(refused, key=lambda each: each[1].at, reverse=True), 10, "refused")


def _render(site: Site, template: str, **context: object) -> str:
    """With keys masked: a confused client may put one in a path, a reply or a reason."""
    head, mark, body = render(template, is_active=is_active, **context).partition("<body>")
    credentials = site.credentials()
    spellings = {*map(escape, credentials), *(quote(each, safe="") for each in credentials)}
    leaked = sorted((str(each) for each in spellings if each in body), key=len, reverse=True)
    # Tags are left alone, as a key may be a word of a link. Users' text holds no bare `<` or `>`.
    pieces = (piece.rpartition(">") for piece in body.split("<"))
    return head + mark + "<".join(tag + end + masked(text, leaked) for tag, end, text in pieces)
