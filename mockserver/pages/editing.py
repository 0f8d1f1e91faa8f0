"""The forms that create, edit and delete datasets and scenarios."""

from collections.abc import Callable
from typing import get_args

from flask import redirect, request, url_for
from werkzeug import Response

from simmock.mockserver.datasets import Dataset, Scenario
from simmock.mockserver.datasets.evaluator import INPUTS
from simmock.mockserver.datasets.persona import PersonaName
from simmock.mockserver.errors import InputError
from simmock.mockserver.pages import changes
from simmock.mockserver.pages.forms import DatasetForm, Form, ScenarioForm
from simmock.mockserver.pages.rendering import render
from simmock.mockserver.pages.site import Entry, Site, fingerprint
from simmock.mockserver.state.mock import OverLimit

_Save = Callable[[], str]
"""Makes the change, and returns the URL to go to."""


class _Stale(InputError):
    """What the form was filled from is no longer what the mock holds."""


def new_dataset(site: Site) -> Response:
    form = DatasetForm({"name": ""})

    def save() -> str:
        entry = changes.create_dataset(site.mock, form.edited_data())
        return entry.url("new_scenario", done="created")

    return _serve(form, save, None)


def edit_dataset(site: Site, owner: int, dataset_id: str) -> Response:
    entry = site.entry(owner, dataset_id)
    form = DatasetForm(changes.header_data(entry.dataset))

    def save() -> str:
        _check_current(entry.dataset)
        if _action() == "delete":
            entry.catalog.remove(entry.listing)
            return url_for(".datasets", done="deleted")
        return changes.change_header(site.mock, entry, form.edited_data()).url(done="saved")

    return _serve(form, save, entry, fingerprint(entry.dataset))


def new_scenario(site: Site, owner: int, dataset_id: str) -> Response:
    entry, form = site.entry(owner, dataset_id), ScenarioForm({"goal": ""})

    def save() -> str:
        changes.put_scenario(site.mock, entry, len(entry.dataset.scenarios), form.edited_data())
        return entry.url(done="saved")

    return _serve(form, save, entry)


def edit_scenario(site: Site, owner: int, dataset_id: str, position: int) -> Response:
    entry = site.entry(owner, dataset_id)
    if request.method == "POST" and position >= len(entry.dataset.scenarios):
        return _serve(ScenarioForm({}), _refuse_as_stale, entry)
    scenario = entry.scenario(position)
    form = ScenarioForm(changes.scenario_data(scenario))

    def save() -> str:
        _check_current(scenario)
        if _action() == "delete":
            changes.remove_scenario(site.mock, entry, position)
            return entry.url(done="deleted")
        changes.put_scenario(site.mock, entry, position, form.edited_data())
        return entry.url(done="saved")

    return _serve(form, save, entry, fingerprint(scenario))


def _check_current(part: Dataset | Scenario) -> None:
    if request.form.get("version") != fingerprint(part):
        _refuse_as_stale()


def _refuse_as_stale() -> str:
    raise _Stale(
        "This was changed, moved or deleted after you opened the form. Your text is kept below: "
        "open the dataset in another tab, and copy it over."
    )


def _action() -> str:
    return request.form.get("action", "save")


def _serve(form: Form, save: _Save, entry: Entry | None, version: str = "") -> Response:
    status = 200
    try:
        if request.method == "POST" and _action() in ("save", "delete"):
            return redirect(save(), 303)
        if isinstance(form, ScenarioForm):
            form.rearrange(_action())
    except InputError as error:
        form.problems = str(error).splitlines()
        status = {_Stale: 409, OverLimit: 429}.get(type(error), 422)
    html = render(
        "scenario_form.html" if isinstance(form, ScenarioForm) else "dataset_form.html",
        form=form,
        entry=entry,
        # A stale form stays stale, however often it is sent.
        version=request.form.get("version", version),
        evaluators=INPUTS,
        personas=get_args(PersonaName),
    )
    return Response(html, status, mimetype="text/html")
