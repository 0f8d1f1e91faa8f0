"""What clients have done: runs, conversations, findings and refused requests."""

import re
from collections import defaultdict
from typing import Any
from urllib.parse import quote

from flask import redirect, request
from markupsafe import escape
from werkzeug import Response
from werkzeug.exceptions import NotFound

from ..judge.checks import PASSED
from ..reports.building import conversation_report, unjudged_report
from ..reports.model import PassRate
from ..state.runs import Run
from ..state.workspace import Workspace, findings_by_run, findings_of
from ..text.masking import masked
from .editing import offer
from .rendering import Page, render
from .site import site
from .summaries import JUDGING, TRACING, UNFINISHED, RunSummary, is_active

_ORDER = ("failed", "inconclusive", "unfinished", "not_judged", "passed", "tracing", "judging")
_MOST_COMPARED = 19


def overview() -> str:
    clients = site.clients()
    owners = {run: n for n, each in clients.items() for run in each.runs.values()}
    started = sorted(owners, key=lambda run: run.started_at, reverse=True)
    page = Page([run for run in started if not run.is_orphan], 20)
    return _render(
        "runs.html",
        page=page,
        owners=owners,
        summaries=site.summaries.of(page.items),
        findings=_findings(clients),
        refused=_refused(clients),
        evicted=sum(each.evicted for each in clients.values()),
        dropped=sum(each.journal.dropped for each in clients.values()),
    )


def one_run(owner: int, run_id: str) -> str | Response:
    workspace, run = _find(owner, run_id)
    if request.method == "POST":
        site.summaries.forget_judge_failures(run)
        return redirect(request.path, 303)
    version = run.listing.id, run.listing.added_at  # runs from before an edit are not compared
    others = (each for each in workspace.runs.values() if each is not run)
    alike = [each for each in others if (each.listing.id, each.listing.added_at) == version]
    summaries = site.summaries.of([run, *alike[-_MOST_COMPARED:]])
    standings = summaries[0].standings
    rows = {n: (chat, standings.get(chat, UNFINISHED)) for n, chat in run.all_chats().items()}
    shown = [row for row in rows.values() if request.args.get("show", "") in ("", row[1].name)]
    shown.sort(key=lambda row: _ORDER.index(row[1].name))
    return _render(
        "run.html",
        owner=owner,
        summaries=summaries,
        page=Page(shown, holding=rows.get(request.args.get("at", -1, type=int))),
        rates=_pass_rates(summaries),
        findings=_findings({owner: workspace}, run),
        refused=_refused({owner: workspace}, run),
    )


def one_conversation(owner: int, run_id: str, position: int) -> str:
    workspace, run = _find(owner, run_id)
    chat = run.new_chat(position) if position in run.to_come else run.chats.get(position)
    if chat is None:
        raise NotFound("The run has no such conversation. It may have been evicted to save memory.")
    [summary] = site.summaries.of([run])
    standing = summary.standings.get(chat, UNFINISHED)
    is_pending = standing in (TRACING, JUDGING)
    report = unjudged_report(chat) if is_pending else conversation_report(site.mock, chat)
    return _render(
        "conversation.html",
        owner=owner,
        summary=summary,
        position=position,
        standing=standing,
        conversation=report,
        offer=offer(site.successor(owner, chat.dataset), chat.scenario, report.to_accept),
        refused=_refused({owner: workspace}, run, position),
    )


def _find(owner: int, run_id: str) -> tuple[Workspace, Run]:
    workspace = site.clients().get(owner)
    if workspace is None or run_id not in workspace.runs:
        raise NotFound("This run is no longer in the mock. It was evicted, or its key was reset.")
    return workspace, workspace.runs[run_id]


def _pass_rates(summaries: list[RunSummary]) -> dict[str, PassRate]:
    """By scenario. Only the first run can show one flaky: the agent may change between runs."""
    rates: dict[str, PassRate] = defaultdict(lambda: PassRate(dataset="", scenario=""))
    for summary in summaries:
        for chat, standing in summary.standings.items():
            rate = rates[chat.scenario.name]
            if standing.name in PASSED:
                rate.add(standing.name)
            if summary is summaries[0]:
                rate.flaky = 0 < rate.passed < rate.judged - rate.inconclusive
    return {name: rate for name, rate in rates.items() if rate.judged > 1}


def _findings(clients: dict[int, Workspace], run: Run | None = None) -> Page:
    found: list[Any] = [(None, None, each) for each in findings_of([], site.mock.faults)]
    for owner, workspace in clients.items():
        under_way = {each.id for each in workspace.runs.values() if is_active(each)}
        found += [(owner, *each) for each in findings_by_run(workspace, under_way)]
    found.sort(key=lambda each: (each[2].level, each[2].rule))
    return Page([each for each in found if run in (None, each[1])], 10, "findings")


def _refused(
    clients: dict[int, Workspace], run: Run | None = None, position: int | None = None
) -> Page:
    refused = [
        (owner, record)
        for owner, workspace in clients.items()
        for record in workspace.journal.records
        if record.refusal and (run is None or record.run_id == run.id)
        if position in (None, record.position)
    ]
    return Page(sorted(refused, key=lambda each: -each[1].at), 10, "refused")


def _render(template: str, **context: object) -> str:
    """With keys masked: a confused client may put one in a path, a reply or a reason."""
    head, mark, body = render(template, is_active=is_active, **context).partition("</head>")
    mock = site.mock
    keys = {*mock.workspaces, *mock.latest_keys(), mock.settings.api_key, mock.settings.secret_key}
    spellings = (each for key in keys if key for each in (str(escape(key)), quote(key, safe="")))
    leaked = [each for each in spellings if each in body]
    # Tags are left alone, as a key may be a word of a link. Users' text holds no bare `<` or `>`.
    return head + mark + re.sub("(?<=>)[^<]+", lambda text: masked(text[0], leaked), body)
