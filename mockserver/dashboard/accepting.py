"""The Accept button, which adds a sentence to its scenario's `accepted`, in the scenario's file."""

from typing import NamedTuple

from flask import request

from ..datasets import Dataset, Scenario
from ..datasets.base import as_list
from ..datasets.model import Accepted
from ..errors import InputError
from ..judge.checks import Acceptance
from .forms import as_written, in_our_names
from .identity import identity
from .site import Entry, Site, fingerprint
from .storing import Draft, Stale, obstacle


class Offer(NamedTuple):
    accepted: list[Acceptance]
    """Those that the file now has."""
    obstacle: str = ""
    """Why the lines must be pasted by hand, if they must."""


def offer(site: Site, entry: Entry | None, played: Scenario, unsure: list[Acceptance]) -> Offer:
    """Carries out the button that was pressed, if any. The form only says which one it was."""
    if entry is None:
        return Offer([], "The dataset is no longer in the mock.")
    if reason := obstacle(entry):  # a draft would save a copy
        return Offer([], reason)
    pressed = {fingerprint(each): each for each in unsure}.get(request.form.get("accept", ""))
    try:
        if pressed:
            entry = _append(Draft(site, entry), played, pressed)
        scenario = entry.dataset.scenarios[_position(entry.dataset, played)]
    except InputError as error:
        return Offer([], str(error))
    return Offer([each for each in unsure if _has(scenario, each)])


def _append(draft: Draft, played: Scenario, new: Acceptance) -> Entry:
    position = _position(draft.dataset, played)
    if not _has(draft.dataset.scenarios[position], new):
        written = draft.scenarios[position]
        old = as_list(in_our_names(written).get("accepted") or [])
        item = new.model_dump() if new.value else new.sentence
        draft.scenarios[position] = as_written(written, {"accepted": [*old, item]})
    return draft.save()


def _position(dataset: Dataset, played: Scenario) -> int:
    wanted, scenarios = identity(played), dataset.scenarios
    alike = [n for n, s in enumerate(scenarios) if s.goal == played.goal and identity(s) == wanted]
    if not alike:
        raise Stale("The scenario was changed or deleted after this conversation began.")
    return next((n for n in alike if scenarios[n].name == played.name), alike[0])


def _has(scenario: Scenario, entry: Acceptance) -> bool:
    return Accepted(sentence=entry.sentence, value=entry.value) in scenario.accepted
