"""The views that create, edit and delete datasets and scenarios, and that undo this.

A form carries the data that it was opened with. Saving applies only the person's changes to what
the file holds by then, and asks if somebody else has changed the same value.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_hex
from typing import NamedTuple

import msgspec
from flask import redirect, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, Conflict, NotFound

from simmock.mockserver.datasets.writing import json_data, json_text
from simmock.mockserver.errors import InputError
from simmock.mockserver.garbage_collection import collector_paused
from simmock.mockserver.pages import storing, versions
from simmock.mockserver.pages.fields import Data
from simmock.mockserver.pages.forms import (
    DatasetForm,
    Mistakes,
    ScenarioForm,
    as_written,
    in_our_names,
)
from simmock.mockserver.pages.identity import address_of, position_of
from simmock.mockserver.pages.paging import place
from simmock.mockserver.pages.rendering import render
from simmock.mockserver.pages.site import NO_CLIENT, Entry, Site, fingerprint
from simmock.mockserver.pages.storing import Draft, Stale
from simmock.mockserver.pages.submissions import FormPage

_MOST_REMEMBERED = 500


class _Opened(NamedTuple):
    form_id: str
    owner: int
    dataset_id: str
    """Empty for a new dataset."""
    file_mark: str
    address: str
    """Empty for a new scenario."""
    data: Data

    def entry(self, site: Site) -> Entry | None:
        """A dataset that was renamed in its file has another id, so the file comes first."""
        own = [each for each in site.entries() if each.owner == self.owner]
        same = [each for each in own if each.file_mark == self.file_mark]
        return next(iter(same or (e for e in own if e.listing.id == self.dataset_id)), None)

    def saved(self, site: Site, entry: Entry, address: str, data: Data) -> None:
        """Back leads to this form again, and sending it then goes on from this save."""
        ids = (self.form_id, entry.owner, entry.listing.id, entry.file_mark)
        site.saved_forms[self.form_id] = json_text([*ids, address, data])
        if len(site.saved_forms) > _MOST_REMEMBERED:
            del site.saved_forms[next(iter(site.saved_forms))]


def edit_dataset(site: Site, owner: int = NO_CLIENT, dataset_id: str = "") -> Response:
    if request.form.get("action") == "copy":  # a button on the dataset's page
        with _explained():
            return redirect(
                Draft(site, site.entry(owner, dataset_id)).save().announced("saved"), 303
            )
    opened = _opened(site, owner, dataset_id, None)
    return _serve(site, DatasetForm(opened.data), opened)


def edit_scenario(site: Site, owner: int, dataset_id: str, address: str = "") -> Response:
    opened = _opened(site, owner, dataset_id, address)
    return _serve(site, ScenarioForm(opened.data), opened)


new_dataset, new_scenario = edit_dataset, edit_scenario


def undo(site: Site, owner: int, dataset_id: str) -> Response:
    entry = site.entry(owner, dataset_id)
    kept = versions.previous(entry.dataset.source)
    if not kept or fingerprint(kept) != request.form.get("kept") or storing.obstacle(entry):
        raise Conflict("Nothing was undone, because the file has changed since that save.")
    with _explained():
        undone = storing.undo(site, entry, kept)
    return redirect(undone.announced("undone", **place()) if undone else _deleted(), 303)


def restore(site: Site) -> Response:
    for kept in storing.deleted_files(site):
        if fingerprint(kept.name) == request.form.get("kept"):
            with _explained():
                return redirect(storing.restore(site, kept).announced("restored"), 303)
    raise NotFound("This file is no longer among the deleted ones.")


def _opened(site: Site, owner: int, dataset_id: str, address: str | None) -> _Opened:
    if request.method == "POST":
        try:
            sent = request.form["opened"]
            latest = site.saved_forms.get(json_data(sent)[0], sent)
            return msgspec.json.decode(latest, type=_Opened)._replace(data=json_data(latest)[-1])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise BadRequest("The form is incomplete. Open it again.") from None
    if not dataset_id:
        return _Opened(token_hex(), owner, "", "", "", {})
    entry = site.entry(owner, dataset_id)
    with _explained():
        draft = Draft(site, entry)
    data = draft.header if address is None else {}
    if address:
        if (position := position_of(draft.dataset.scenarios, address)) is None:
            raise NotFound("This scenario is no longer in its dataset.")
        address, data = address_of(draft.dataset.scenarios, position), draft.scenarios[position]
    return _Opened(token_hex(), owner, dataset_id, entry.file_mark, address or "", data)


def _serve(site: Site, form: DatasetForm | ScenarioForm, opened: _Opened) -> Response:
    entry, action, status = opened.entry(site), request.form.get("action", "save"), 200
    try:
        if request.method == "POST" and action in ("save", "add", "delete"):
            if opened.dataset_id and not entry:
                raise Stale("This dataset was deleted. Restore it in another tab, and save again.")
            with collector_paused():
                if isinstance(form, ScenarioForm):
                    return redirect(_save_scenario(site, form, opened, entry, action), 303)
                return redirect(_save_dataset(site, form, opened, entry, action), 303)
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


def _save_dataset(
    site: Site, form: DatasetForm, opened: _Opened, entry: Entry | None, action: str
) -> str:
    if entry and action == "delete":
        storing.delete(entry)
        site.folders.update(file.parent for file in [entry.dataset.source] if file)
        return _deleted()
    draft = Draft(site, entry)
    draft.header = form.applied_to(draft.header)
    saved = draft.save()
    opened.saved(site, saved, "", form.applied_to(opened.data))
    return (
        saved.announced("saved", **place()) if entry else saved.announced("created", "new_scenario")
    )


def _save_scenario(
    site: Site, form: ScenarioForm, opened: _Opened, entry: Entry | None, action: str
) -> str:
    draft = Draft(site, entry)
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
    mine = form.applied_to(opened.data, draft.dataset.long_conversations)
    scenario = mine
    if not is_new:
        scenario = form.applied_to(draft.scenarios[position], draft.dataset.long_conversations)
    names = {each.name for n, each in enumerate(scenarios) if n != position}
    if (name := in_our_names(scenario).get("name")) in names:
        if action != "add":
            raise Mistakes([("name", "another scenario of this dataset has this name")])
        scenario = as_written(scenario, {"name": storing.free_name(name, names)})
    draft.scenarios[position : position + 1] = [scenario]
    saved = draft.save()
    opened.saved(site, saved, address_of(saved.dataset.scenarios, position), mine)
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
