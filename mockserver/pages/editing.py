"""The views that create, edit, delete and restore datasets and scenarios."""

from collections.abc import Callable
from typing import Any

from flask import redirect, request, url_for
from werkzeug import Response
from werkzeug.exceptions import Conflict, NotFound

from simmock.mockserver.errors import InputError
from simmock.mockserver.garbage_collection import collector_paused
from simmock.mockserver.pages import storing
from simmock.mockserver.pages.forms import Data, DatasetForm, Form, Mistakes, ScenarioForm
from simmock.mockserver.pages.paging import place
from simmock.mockserver.pages.rendering import render
from simmock.mockserver.pages.site import Entry, Site, fingerprint
from simmock.mockserver.pages.storing import Draft, Stale

_STALE = (
    "This {} was changed or deleted after you opened the form. Your text is kept below. To see "
    "what changed, open Datasets in another tab."
)


def new_dataset(site: Site) -> Response:
    form = DatasetForm({})

    def save() -> str:
        draft = Draft(site, None)
        draft.header = form.edited()
        return draft.save().announced("created", "new_scenario")

    return _serve(site, form, save, None)


def edit_dataset(site: Site, owner: int, dataset_id: str) -> Response:
    try:
        entry, draft = _open(site, owner, dataset_id)
    except InputError as error:
        return _keep_text(site, DatasetForm({}), error)
    form, version = DatasetForm(draft.header), fingerprint(draft.header)

    def save() -> str:
        if _action() == "copy":
            return draft.save().announced("saved")
        if request.form.get("version") != version:
            raise Stale(_STALE.format("dataset"))
        if _action() == "delete":
            storing.delete(site, entry)
            return url_for(".datasets", done="deleted")
        draft.header = form.edited()
        return draft.save().announced("saved", **place())

    return _serve(site, form, save, entry, version)


def new_scenario(site: Site, owner: int, dataset_id: str) -> Response:
    return edit_scenario(site, owner, dataset_id, None)


def edit_scenario(site: Site, owner: int, dataset_id: str, position: int | None) -> Response:
    try:
        entry, draft = _open(site, owner, dataset_id)
    except InputError as error:
        return _keep_text(site, ScenarioForm({}), error)
    if position is None or _action() == "add" or request.form.get("version") == "":
        position, version = len(draft.scenarios), ""
    elif (position := _find(draft.scenarios, position)) is None:
        return _keep_text(site, ScenarioForm({}), Stale(_STALE.format("scenario")), entry)
    else:
        version = fingerprint(draft.scenarios[position])
    form = ScenarioForm(draft.scenarios[position] if version else {})

    def save() -> str:
        if _action() == "delete" and version:
            draft.remove_scenario(position)
            return draft.save().announced("removed", **place())
        scenario = form.edited(draft.dataset.long_conversations)
        names = [each.name for n, each in enumerate(draft.dataset.scenarios) if n != position]
        if form.changes().get("name") in names:
            raise Mistakes([("name", "another scenario of this dataset has this name")])
        draft.scenarios[position : position + 1] = [scenario]
        _follow_goal(draft, position, form.changes().get("goal"))
        return draft.save().announced("saved", **place(), at=position, _anchor=f"s{position}")

    return _serve(site, form, save, entry, version)


def restore(site: Site) -> Response:
    wanted = request.form.get("file")
    for deleted in storing.deleted_files(site):
        if fingerprint(deleted.hidden) == wanted:
            try:
                return redirect(storing.restore(site, deleted).announced("restored"), 303)
            except InputError as error:
                raise Conflict(f"{deleted.file.name} was not restored. {error}") from None
    raise NotFound("This file is no longer among the deleted ones.")


def _open(site: Site, owner: int, dataset_id: str) -> tuple[Entry, Draft]:
    """A dataset that was renamed in its file has another id, so a form also names the file."""
    file = request.form.get("file")
    same_file = (e for e in site.entries() if (e.owner, e.file_mark) == (owner, file))
    try:
        entry = next(same_file, None) or site.entry(owner, dataset_id)
    except NotFound:
        if request.method != "POST":
            raise
        raise Stale(_STALE.format("dataset")) from None
    with collector_paused():
        return entry, Draft(site, entry)


def _find(scenarios: list[Data], position: int) -> int | None:
    """Where the form's scenario is now, as others may have been added or removed before it."""
    if request.method != "POST":
        if position >= len(scenarios):
            raise NotFound("This scenario is no longer in its dataset.")
        return position
    nearest_first = sorted(range(len(scenarios)), key=lambda each: abs(each - position))
    version = request.form.get("version")
    return next((each for each in nearest_first if fingerprint(scenarios[each]) == version), None)


def _follow_goal(draft: Draft, position: int, goal: str | None) -> None:
    """Netra's API reads an item back as it was sent, and its `input` may be the goal."""
    item: dict[str, Any] = draft.sent_items.get(position, {})
    if goal and item and item["input"] == draft.dataset.scenarios[position].goal:
        draft.sent_items[position] = item | {"input": goal}


def _action() -> str:
    return request.form.get("action", "save")


def _keep_text(site: Site, form: Form, error: InputError, entry: Entry | None = None) -> Response:
    """There is nothing left to apply the form to, but what was typed must not be lost."""
    if request.method != "POST":
        raise Conflict(str(error))
    form.problems = [("", line) for line in str(error).splitlines()]
    return _page(site, form, entry, "", 409)


def _serve(
    site: Site, form: Form, save: Callable[[], str], entry: Entry | None, version: str = ""
) -> Response:
    status = 200
    try:
        if request.method == "POST" and _action() in ("save", "add", "copy", "delete"):
            with collector_paused():
                return redirect(save(), 303)
        form.rearrange(_action())
    except Mistakes as mistakes:
        form.problems, status = mistakes.problems, 422
    except InputError as error:
        form.problems = [("", line) for line in str(error).splitlines()]
        status = 409 if isinstance(error, Stale) else 422
    return _page(site, form, entry, version, status)


def _page(site: Site, form: Form, entry: Entry | None, version: str, status: int) -> Response:
    html = render(
        f"{form.noun}_form.html",
        form=form,
        entry=entry,
        obstacle=storing.obstacle(entry) if entry else "",
        folder=site.mock.settings.dataset_folder,
        # A stale form stays stale, however often it is sent.
        version="" if _action() == "add" else request.form.get("version", version),
        is_stale=status == 409,
    )
    return Response(html, status, mimetype="text/html")
