"""Looking at datasets."""

from flask import Response, request
from werkzeug.utils import secure_filename

from simmock.mockserver.datasets import to_yaml, warnings
from simmock.mockserver.pages.paging import Page, has_all, search_words
from simmock.mockserver.pages.rendering import render
from simmock.mockserver.pages.site import NO_CLIENT, Entry, Site
from simmock.mockserver.pages.snippets import snippets


def datasets(site: Site) -> str:
    entries, words = site.entries(), search_words()
    tag, turn_type = request.args.get("tag", ""), request.args.get("turn_type", "")
    shown = [
        each
        for each in entries
        if has_all(words, each.dataset.name, each.listing.id, each.dataset.id or "")
        and (not tag or tag in each.dataset.tags)
        and turn_type in ("", each.listing.turn_type)
    ]
    return render(
        "datasets.html",
        page=Page(shown),
        has_any=bool(entries),
        tags=sorted({tag for each in entries for tag in each.dataset.tags}),
    )


def dataset(site: Site, owner: int, dataset_id: str) -> str:
    entry = site.entry(owner, dataset_id)
    needs_own_key = owner != NO_CLIENT or site.mock.settings.api_key is not None
    return render(
        "dataset.html",
        entry=entry,
        page=Page(matching_scenarios([entry]), 25),
        warnings=warnings(entry.dataset),
        snippets=snippets(entry, request.host_url.rstrip("/"), needs_own_key),
        needs_own_key=needs_own_key,
    )


def matching_scenarios(entries: list[Entry]) -> list[tuple[Entry, int]]:
    words = search_words()
    return [
        (entry, position)
        for entry in entries
        for position, scenario in enumerate(entry.dataset.scenarios)
        if has_all(words, entry.dataset.name, scenario.name, scenario.goal)
    ]


def download(site: Site, owner: int, dataset_id: str) -> Response:
    wanted = site.entry(owner, dataset_id).dataset
    response = Response(to_yaml(wanted), mimetype="application/yaml")
    name = secure_filename(wanted.name[:100]) or "dataset"
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.yaml")
    return response
