"""Looking at datasets."""

from flask import Response, request
from werkzeug.utils import secure_filename

from ..datasets import to_yaml, warnings
from .paging import Page, has_all, search_words
from .rendering import render
from .site import NO_CLIENT, Entry, Site
from .snippets import snippets
from .storing import deleted_files, obstacle
from .versions import original, previous


def datasets(site: Site) -> str:
    entries, words = site.entries(), search_words()
    tag, turn_type = request.args.get("tag", ""), request.args.get("turn_type", "")
    shown = [
        each
        for each in entries
        if (has_all(words, each.dataset.name) or _has_id(each, " ".join(words)))
        and (not tag or tag in each.dataset.tags)
        and turn_type in ("", each.listing.turn_type)
    ]
    return render(
        "datasets.html",
        page=Page(shown),
        has_any=bool(entries),
        deleted=Page(
            [(k, original(k), at) for k, at in deleted_files(site).items()], 10, "deleted"
        ),
        refusals=site.mock.catalog.refused.values(),
        tags=sorted({tag for each in entries for tag in each.dataset.tags}),
    )


def _has_id(entry: Entry, wanted: str) -> bool:
    """Any short number is somewhere in some id, so a part of one must be long."""
    ids = (entry.listing.id, (entry.dataset.id or "").casefold())
    return any(wanted == each or (len(wanted) >= 8 and wanted in each) for each in ids)


def dataset(site: Site, owner: int, dataset_id: str) -> str:
    from ..user.built_in.agenda import explain_agenda  # slow to load

    entry = site.entry(owner, dataset_id)
    needs_own_key = owner != NO_CLIENT or site.mock.settings.api_key is not None
    positions = [position for _, position in matching_scenarios([entry], False)]
    at = request.args.get("at", type=int)
    return render(
        "dataset.html",
        entry=entry,
        page=Page(positions, 25, holding=at),
        at=at,
        explain_agenda=explain_agenda,
        obstacle=obstacle(entry),
        settings=site.mock.settings,
        previous=previous(entry.dataset.source),
        refusal=site.mock.catalog.refused.get(entry.dataset.source),
        warnings=warnings(entry.dataset),
        snippets=snippets(entry.listing.id, request.host_url.rstrip("/"), needs_own_key),
        needs_own_key=needs_own_key,
    )


def matching_scenarios(entries: list[Entry], or_dataset: bool) -> list[tuple[Entry, int]]:
    """A dataset's name narrows a search. It is the whole match only if no scenario matches."""
    words = search_words()
    found = [
        (entry, position, texts)
        for entry in entries
        for position, scenario in enumerate(entry.dataset.scenarios)
        for texts in [(scenario.name, scenario.goal, *scenario.tags)]
        if has_all(words, *texts, entry.dataset.name if or_dataset else "")
    ]
    own = [each for each in found if any(has_all([word], *each[2]) for word in words)]
    return [(entry, position) for entry, position, _ in own or found]


def download(site: Site, owner: int, dataset_id: str) -> Response:
    wanted = site.entry(owner, dataset_id).dataset
    response = Response(to_yaml(wanted), mimetype="application/yaml")
    name = secure_filename(wanted.name[:100]) or "dataset"
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.yaml")
    return response
