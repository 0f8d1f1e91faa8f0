"""The views that create, edit and delete datasets and scenarios, and that undo this.

A form carries the data that it was opened with. Saving applies only the person's changes to what
the file holds by then, and asks if somebody else has changed the same value.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from secrets import token_hex
from typing import NamedTuple

from flask import redirect, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, Conflict, NotFound

from ..datasets.writing import json_data, json_text
from ..errors import InputError
from ..garbage_collection import collector_paused
from . import forms, storing, versions
from .fields import Data
from .forms import DatasetForm, Mistakes, ScenarioForm
from .identity import address_of, position_of
from .paging import place
from .rendering import render
from .site import NO_CLIENT, Entry, Site, fingerprint
from .storing import Draft, Stale
from .submissions import FormPage

_MOST_REMEMBERED = 500


class _Opened(NamedTuple):
    form_id: str
    file_mark: str
    """Empty for a new dataset."""
    address: str
    """Empty for a new scenario."""
    data: Data

    def remember(self, site: Site, entry: Entry, address: str, data: Data) -> None:
        """Back leads to this form again, and sending it then goes on from this save."""
        site.saved_forms[self.form_id] = [self.form_id, entry.file_mark, address, data]
        if len(site.saved_forms) > _MOST_REMEMBERED:
            del site.saved_forms[next(iter(site.saved_forms))]


def edit_dataset(site: Site, owner: int = NO_CLIENT, dataset_id: str = "") -> Response:
    if request.form.get("action") == "copy":  # a button on the dataset's page
        with _explained():
            copy = Draft(site, site.entry(owner, dataset_id)).save()
        return redirect(copy.announced("saved"), 303)
    return _serve(site, owner, dataset_id, None)


def edit_scenario(site: Site, owner: int, dataset_id: str, address: str = "") -> Response:
    return _serve(site, owner, dataset_id, address)


new_dataset, new_scenario = edit_dataset, edit_scenario


def undo(site: Site, owner: int, dataset_id: str) -> Response:
    entry = site.entry(owner, dataset_id)
    kept = versions.previous(entry.dataset.source)
    if not kept or fingerprint(kept) != request.form.get("kept") or storing.obstacle(entry):
        raise Conflict("Nothing was undone, because the file has changed since that save.")
    with _explained():
        undone = storing.undo(site, entry, kept)
    # A form that is sent again must make its change again.
    site.saved_forms = {k: v for k, v in site.saved_forms.items() if entry.file_mark not in v}
    return redirect(undone.announced("undone", **place()) if undone else _deleted(), 303)


def restore(site: Site) -> Response:
    for kept in storing.deleted_files(site):
        if fingerprint(kept.name) == request.form.get("kept"):
            with _explained():
                return redirect(storing.restore(site, kept).announced("restored"), 303)
    raise NotFound("This file is no longer among the deleted ones.")


def _open(site: Site, entry: Entry | None, address: str | None) -> _Opened:
    if entry is None:
        return _Opened(token_hex(), "", "", {})
    with _explained():
        draft = Draft(site, entry)
    if not address:
        return _Opened(token_hex(), entry.file_mark, "", draft.header if address is None else {})
    if (position := position_of(draft.dataset.scenarios, address)) is None:
        raise NotFound("This scenario is no longer in its dataset.")
    address = address_of(draft.dataset.scenarios, position)
    return _Opened(token_hex(), entry.file_mark, address, draft.scenarios[position])


def _sent(site: Site) -> _Opened:
    with suppress(ValueError, RecursionError):
        match json_data(request.form["opened"]):
            case [str(form_id), str(), str(), dict()] as sent:
                return _Opened(*site.saved_forms.get(form_id, sent))
    raise BadRequest("The form is incomplete. Open it again.")


def _serve(site: Site, owner: int, dataset_id: str, address: str | None) -> Response:
    """The address is None for the dataset's own form."""
    if request.method == "POST":
        opened = _sent(site)
        # A dataset that was renamed in its file has another id, so the file comes first.
        found = [each for each in site.entries() if each.file_mark == opened.file_mark]
        found += [e for e in site.entries() if (e.owner, e.listing.id) == (owner, dataset_id)]
        entry = found[0] if found else None
    else:
        entry = site.entry(owner, dataset_id) if dataset_id else None
        opened = _open(site, entry, address)
    form = DatasetForm(opened.data) if address is None else ScenarioForm(opened.data)
    action, status = request.form.get("action", "save"), 200
    try:
        if request.method == "POST" and action in ("save", "add", "delete"):
            if opened.file_mark and not entry:
                raise Stale("This dataset was deleted. Restore it in another tab, and save again.")
            with collector_paused():
                if isinstance(form, ScenarioForm):
                    return redirect(_save_scenario(site, form, opened, entry), 303)
                return redirect(_save_dataset(site, form, opened, entry), 303)
        form.rearrange(action)
    except InputError as error:
        whole = [("", line) for line in str(error).splitlines()]
        form.problems = error.problems if isinstance(error, Mistakes) else whole
        status = 409 if isinstance(error, Stale) or form.is_undecided else 422
    html = render(
        f"{form.noun}_form.html",
        form=form,
        entry=entry,
        opened=json_text(opened),
        is_new=not opened.data,
        is_stale=status == 409,
        obstacle=storing.obstacle(entry) if entry else "",
        settings=site.mock.settings,
    )
    return FormPage(html, status)


def _save_dataset(site: Site, form: DatasetForm, opened: _Opened, entry: Entry | None) -> str:
    if entry and request.form.get("action") == "delete":
        storing.delete(site, entry)
        return _deleted()
    draft = Draft(site, entry)
    draft.header = form.applied_to(draft.header)
    saved = draft.save()
    opened.remember(site, saved, "", form.applied_to(opened.data))
    if entry is None:
        return saved.announced("created", "new_scenario")
    return saved.announced("saved", **place())


def _save_scenario(site: Site, form: ScenarioForm, opened: _Opened, entry: Entry | None) -> str:
    draft, action = Draft(site, entry), request.form.get("action")
    scenarios = draft.dataset.scenarios
    # Once it has been saved, "add" would make a second one.
    is_new = not opened.address or (action == "add" and request.form["opened"] == json_text(opened))
    position = len(scenarios) if is_new else position_of(scenarios, opened.address)
    if position is None:
        raise Stale("This scenario is no longer in its file. You can save yours as a new one.")
    if action == "delete":
        if is_new or draft.scenarios[position] != opened.data:
            raise Stale("This scenario has changed. Open it again, if you still want to delete it.")
        draft.remove_scenario(position)
        return draft.save().announced("removed", **place())
    form.long_conversations = draft.dataset.long_conversations
    scenario = form.applied_to(opened.data if is_new else draft.scenarios[position])
    names = {each.name for n, each in enumerate(scenarios) if n != position}
    if (name := forms.in_our_names(scenario).get("name")) in names:
        if action != "add":
            raise Mistakes([("name", "another scenario of this dataset has this name")])
        scenario = forms.as_written(scenario, {"name": storing.free_name(name, names)})
    draft.scenarios[position : position + 1] = [scenario]
    saved = draft.save()
    address = address_of(saved.dataset.scenarios, position)
    opened.remember(site, saved, address, form.applied_to(opened.data))
    return saved.announced("saved", **place(), at=position, _anchor=f"s{position}")


def _deleted() -> str:
    return url_for(".datasets", done="deleted")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        with collector_paused():
            yield
    except InputError as error:
        raise Conflict(str(error)) from None
