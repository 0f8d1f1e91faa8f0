"""Looking at datasets and their scenarios, and the code that runs one with each vendor's SDK."""

import json
import re

from flask import Response, request
from werkzeug.utils import secure_filename

from ..datasets import to_yaml, warnings
from ..platforms import SDKS
from .rendering import Page, render
from .site import NO_CLIENT, Entry, site
from .storing import deleted_files, previous_version


def datasets() -> str:
    entries, words = site.entries(), _search_words()
    tag, turn_type = request.args.get("tag", ""), request.args.get("turn_type", "")
    shown = [
        each
        for each in entries
        if (_has_all(words, each.dataset.name) or _has_id(each, " ".join(words)))
        and tag in ("", *each.dataset.tags)
        and turn_type in ("", each.listing.turn_type)
    ]
    return render(
        "datasets.html",
        page=Page(shown),
        has_any=bool(entries),
        deleted=Page(deleted_files(), 10, "deleted"),
        tags=sorted({tag for each in entries for tag in each.dataset.tags}),
    )


def dataset(key: str) -> str:
    from ..user.built_in.agenda import explain_agenda  # slow to load

    entry, at = site.entry(key), request.args.get("at", type=int)
    # Where not just any key will do, the SDKs are left to read their own variables.
    needs_own_key = entry.owner != NO_CLIENT or site.mock.settings.api_key is not None
    url = json.dumps(request.host_url.rstrip("/"))
    return render(
        "dataset.html",
        entry=entry,
        page=Page(_matching(entry), 25, holding=at),
        at=at,
        explain_agenda=explain_agenda,
        previous=previous_version(entry.dataset.source),
        refusal=site.mock.catalog.refused.get(entry.dataset.source),
        warnings=warnings(entry.dataset),
        needs_own_key=needs_own_key,
        # They ask by id, which survives a rename.
        snippets={
            sdk.title: sdk.snippet(url, entry.listing.id, with_keys=not needs_own_key)
            for sdk in SDKS.values()
        },
    )


def download(key: str) -> Response:
    wanted = site.entry(key).dataset
    name = secure_filename(wanted.name[:100]) or "dataset"
    headers = {"Content-Disposition": f"attachment; filename={name}.yaml"}
    return Response(to_yaml(wanted), headers=headers, mimetype="application/yaml")


def choose() -> str:
    """The scenarios to play. A dataset's name counts only if no scenario matches without it."""
    entries = site.entries()
    found = [(each, n) for each in entries for n in _matching(each)]
    found = found or [(each, n) for each in entries for n in _matching(each, each.dataset.name)]
    return render("scenarios.html", page=Page(found, 25))


def _matching(entry: Entry, more: str = "") -> list[int]:
    words, scenarios = _search_words(), enumerate(entry.dataset.scenarios)
    return [n for n, each in scenarios if _has_all(words, each.name, each.goal, *each.tags, more)]


def _search_words() -> list[str]:
    return request.args.get("q", "").casefold().split()[:10]


def _has_all(words: list[str], *texts: str) -> bool:
    """A number must be there as a whole, so 15 does not find 150."""
    text = " ".join(texts).casefold()
    return all(word in (re.findall(r"\d+", text) if word.isdecimal() else text) for word in words)


def _has_id(entry: Entry, wanted: str) -> bool:
    """Any short number is somewhere in some id, so a part of one must be long."""
    ids = (entry.listing.id, (entry.dataset.id or "").casefold())
    return wanted in ids or (len(wanted) >= 8 and wanted in " ".join(ids))
