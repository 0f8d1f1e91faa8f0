"""The views and buttons that change datasets and scenarios, and that undo this.

A form carries the data that it was opened with. Saving applies only the person's changes to what
the file holds by then, and asks if somebody else has changed the same value.
"""

from contextlib import suppress
from secrets import token_hex
from typing import NamedTuple

from flask import redirect, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, NotFound

from ..datasets.base import as_list
from ..datasets.model import Accepted, Dataset, Scenario
from ..datasets.writing import json_data, json_text
from ..errors import InputError
from ..garbage_collection import collector_paused
from ..judge.checks import Acceptance
from . import storing
from .fields import Data
from .forms import Form, Mistakes, ScenarioForm, Stale, as_written, in_our_names
from .rendering import place, render
from .routes import FormPage
from .site import Entry, address_of, fingerprint, identity, position_of, site
from .storing import Draft

_MOST_REMEMBERED = 500


class _Opened(NamedTuple):
    form_id: str
    data: Data
    file_mark: str = ""
    """Empty for a new dataset."""
    address: str = ""
    """Empty for a new scenario."""

    def remember(self, form: Form, saved: Entry, address: str = "") -> None:
        """Back leads to this form again, and sending it then goes on from this save."""
        now = _Opened(self.form_id, form.applied_to(self.data), saved.file_mark, address)
        site.saved_forms[_in_this_tab(self.form_id)] = now
        if len(site.saved_forms) > _MOST_REMEMBERED:
            del site.saved_forms[next(iter(site.saved_forms))]


def _in_this_tab(form_id: str) -> str:
    return f"{form_id} {request.form.get('tab', '')}"


@collector_paused()
def edit_dataset(key: str = "") -> Response:
    if request.form.get("action") == "copy":  # a button on the dataset's page
        return _announce("saved", Draft(site.entry(key)).save())
    return _serve(Form, key)


@collector_paused()
def edit_scenario(key: str, address: str = "") -> Response:
    return _serve(ScenarioForm, key, address)


new_dataset, new_scenario = edit_dataset, edit_scenario


def undo(key: str) -> Response:
    entry = site.entry(key)
    kept = storing.previous_version(entry.dataset.source)
    if not kept or fingerprint(kept) != request.form.get("kept") or entry.obstacle:
        raise Stale("Nothing was undone, because the file has changed since that save.")
    undone = storing.undo(entry, kept)
    # A form that is sent again must make its change again.
    site.saved_forms = {k: v for k, v in site.saved_forms.items() if entry.file_mark not in v}
    return _announce("undone", undone)


@collector_paused()
def restore() -> Response:
    for _, kept, file in storing.deleted_files():
        if fingerprint(kept.name) == request.form.get("kept"):
            return _announce("restored", storing.restore(kept, file))
    raise NotFound("This file is no longer among the deleted ones.")


def _announce(done: str, entry: Entry | None, view: str = "dataset", **values: object) -> Response:
    """Leads to a page that says what was done, for as long as that is still true."""
    if entry is None:
        return redirect(url_for(".datasets", done="deleted"), 303)
    return redirect(entry.url(view, done=done, of=entry.version, **place(), **values), 303)


def _open(kind: type[Form], key: str, address: str) -> tuple[Entry | None, _Opened]:
    if not key:
        return None, _Opened(token_hex(), {})
    draft = Draft(entry := site.entry(key))
    data = draft.header if kind is Form else {}
    if address:
        position = position_of(draft.dataset.scenarios, address)
        data, address = draft.scenarios[position], address_of(draft.dataset.scenarios, position)
    return entry, _Opened(token_hex(), data, entry.file_mark, address)


def _sent(key: str) -> tuple[Entry | None, _Opened]:
    with suppress(ValueError, RecursionError):
        match json_data(request.form["opened"]):
            case [str(form_id), dict(), str(), str()] as sent:
                opened = _Opened(*site.saved_forms.get(_in_this_tab(form_id), sent))
                # A dataset that was renamed in its file has another id, so the file comes first.
                found = {name: e for e in site.entries() for name in (e.file_mark, e.key)}
                return found.get(opened.file_mark) or found.get(key), opened
    raise BadRequest("The form is incomplete. Open it again.")


def _serve(kind: type[Form], key: str, address: str = "") -> Response:
    entry, opened = _sent(key) if request.method == "POST" else _open(kind, key, address)
    form, status = kind(opened.data), 200
    verb, _, name = request.form.get("action", "save").partition(" ")
    try:
        if verb == "switch":
            form.switch(name)
        elif request.method == "POST" and verb != "extend":
            if (key or opened.file_mark) and not entry:
                raise Stale("This dataset was deleted. Restore it in another tab, and save again.")
            if isinstance(form, ScenarioForm):
                return _save_scenario(verb, form, opened, Draft(entry))
            return _save_dataset(verb, form, opened, entry)
    except Mistakes as error:
        form.problems, status = error.problems, 422
    except InputError as error:
        form.problems = tuple(("", line) for line in str(error).splitlines())
        status = 409 if isinstance(error, Stale) else 422
    html = render(
        f"{form.noun}_form.html",
        form=form,
        entry=entry,
        opened=json_text(opened),
        is_new=not opened.data,
        is_stale=status == 409,
    )
    return FormPage(html, status)


def _save_dataset(verb: str, form: Form, opened: _Opened, entry: Entry | None) -> Response:
    if entry and verb == "delete":
        storing.delete(entry)
        return _announce("deleted", None)
    draft = Draft(entry)
    draft.header = form.applied_to(draft.header)
    opened.remember(form, saved := draft.save())
    return _announce("saved", saved, "dataset" if entry else "new_scenario")


def _save_scenario(verb: str, form: ScenarioForm, opened: _Opened, draft: Draft) -> Response:
    scenarios = draft.dataset.scenarios
    # Once it has been saved, "add" would make a second one.
    is_new = not opened.address or (verb == "add" and request.form["opened"] == json_text(opened))
    try:
        position = len(scenarios) if is_new else position_of(scenarios, opened.address)
    except NotFound as error:
        raise Stale(f"{error.description} You can save yours as a new one.") from None
    if verb == "delete":
        if is_new or draft.scenarios[position] != opened.data:
            raise Stale("This scenario has changed. Open it again, if you still want to delete it.")
        draft.remove_scenario(position)
        return _announce("removed", draft.save())
    form.long_conversations = draft.dataset.long_conversations
    scenario = form.applied_to(opened.data if is_new else draft.scenarios[position])
    names = {each.name for n, each in enumerate(scenarios) if n != position}
    if (name := in_our_names(scenario).get("name")) in names:
        if verb != "add":
            raise Mistakes(("name", "another scenario of this dataset has this name"))
        scenario = as_written(scenario, {"name": storing.free_name(name, names)})
    draft.scenarios[position : position + 1] = [scenario]
    saved = draft.save()
    opened.remember(form, saved, address_of(saved.dataset.scenarios, position))
    return _announce("saved", saved, at=position, _anchor=f"s{position}")


class Offer(NamedTuple):
    accepted: list[Acceptance]
    """Those that the file now has."""
    obstacle: str = ""
    """Why the lines must be pasted by hand, if they must."""


def offer(entry: Entry | None, played: Scenario, unsure: list[Acceptance]) -> Offer:
    """Carries out the Accept button that was pressed, if any. The form only says which it was."""
    if entry is None:
        return Offer([], "The dataset is no longer in the mock.")
    if entry.obstacle:  # a draft would save a copy
        return Offer([], entry.obstacle)
    try:
        for each in unsure:
            if fingerprint(each) == request.form.get("accept"):
                entry = _accept(Draft(entry), played, each)
        accepted = entry.dataset.scenarios[_position(entry.dataset, played)].accepted
    except InputError as error:
        return Offer([], str(error))
    return Offer([each for each in unsure if Accepted(**dict(each)) in accepted])


def _accept(draft: Draft, played: Scenario, new: Acceptance) -> Entry:
    position = _position(draft.dataset, played)
    written = draft.scenarios[position]
    old = as_list(in_our_names(written).get("accepted") or [])
    if (item := new.model_dump() if new.value else new.sentence) not in old:
        draft.scenarios[position] = as_written(written, {"accepted": [*old, item]})
    return draft.save()


def _position(dataset: Dataset, played: Scenario) -> int:
    wanted, scenarios = identity(played), dataset.scenarios
    alike = [n for n, s in enumerate(scenarios) if s.goal == played.goal and identity(s) == wanted]
    if not alike:
        raise Stale("The scenario was changed or deleted after this conversation began.")
    return min(alike, key=lambda n: scenarios[n].name != played.name)
