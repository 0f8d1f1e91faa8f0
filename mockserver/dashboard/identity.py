"""Telling which scenario a link or a form is about, after its file has been edited.

An address holds fingerprints of the scenario's name, its content, its goal and its neighbours. The
first that fits decides. The position only chooses between scenarios that are exactly alike.
"""

from collections.abc import Sequence

from ..datasets import Scenario
from ..datasets.model import is_default_name
from .site import fingerprint

_MARKS = ("name", "content", "goal", "neighbours")


def identity(scenario: Scenario) -> Scenario:
    """What stays the same when a sentence is accepted, or another scenario is put before it."""
    name = "" if is_default_name(scenario.name) else scenario.name
    return scenario.model_copy(update={"name": name, "accepted": ()})


def address_of(scenarios: Sequence[Scenario], position: int) -> str:
    marks = {kind: _mark(kind, scenarios, position) for kind in _MARKS}
    if is_default_name(scenarios[position].name):
        marks["name"] = ""
    if [each.goal for each in scenarios].count(scenarios[position].goal) > 1:
        marks["goal"] = ""
    return ".".join([*marks.values(), str(position)])


def position_of(scenarios: Sequence[Scenario], address: str) -> int | None:
    *marks, last = address.split(".")
    was = int(last) if last.isdecimal() else 0
    nearest_first = sorted(range(len(scenarios)), key=lambda each: abs(each - was))
    fitting = (
        position
        for kind, mark in zip(_MARKS, marks, strict=False)
        if mark
        for position in nearest_first
        if _mark(kind, scenarios, position) == mark
    )
    return next(fitting, None)


def _mark(kind: str, scenarios: Sequence[Scenario], position: int) -> str:
    def content(at: int) -> str:
        return identity(scenarios[at]).model_dump_json() if 0 <= at < len(scenarios) else ""

    scenario = scenarios[position]
    if kind == "neighbours":  # one with another name is another scenario, wherever it stands
        value = repr((identity(scenario).name, content(position - 1), content(position + 1)))
    else:
        value = content(position) if kind == "content" else getattr(scenario, kind)
    return fingerprint(value)[:10]
