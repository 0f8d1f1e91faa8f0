"""Changing the running mock's datasets. A run under way keeps the version that it began with."""

from dataclasses import replace

from simmock.mockserver.datasets import Dataset, Scenario, parse_dataset, parse_scenario, to_data
from simmock.mockserver.datasets.limits import MAX_SCENARIOS
from simmock.mockserver.errors import InputError
from simmock.mockserver.pages.forms import Data
from simmock.mockserver.pages.site import NO_CLIENT, Entry
from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.mock import Mock

_ORIGIN = ""  # so that each problem starts with the name of its field


def header_data(dataset: Dataset) -> Data:
    return to_data(dataset.model_copy(update={"scenarios": ()}))


def scenario_data(scenario: Scenario) -> Data:
    data: Data = to_data(Dataset(name="-", scenarios=(scenario,)))["scenarios"][0]
    return data


def create_dataset(mock: Mock, data: Data) -> Entry:
    dataset = parse_dataset(data | {"scenarios": []}, _ORIGIN)
    entry = Entry(NO_CLIENT, mock.catalog, Listing.of(dataset))
    _check_unique(entry, None)
    return _store(mock, entry, _size(dataset))


def change_header(mock: Mock, entry: Entry, data: Data) -> Entry:
    old = entry.dataset
    header = parse_dataset(data, _ORIGIN)
    # A copy still knows its file, and so where its attachments are.
    new = old.model_copy(update=dict(header) | {"scenarios": old.scenarios})
    _check_together(old, new)
    # As in a file, the id follows the name. One that Netra's API gave out stays.
    keeps_id = new.id == old.id and entry.listing.id != Listing.of(old).id
    listing = replace(
        entry.listing, dataset=new, id=entry.listing.id if keeps_id else Listing.of(new).id
    )
    changed = entry._replace(listing=listing)
    _check_unique(changed, entry.listing)
    changed = _store(mock, changed, _size(new) - _size(old))
    if listing.id != entry.listing.id:
        entry.catalog.remove(entry.listing)
    return changed


def put_scenario(mock: Mock, entry: Entry, position: int, data: Data) -> None:
    """Replace the scenario at this position, or add one after the last."""
    dataset, scenarios = entry.dataset, entry.dataset.scenarios
    if position >= MAX_SCENARIOS:
        raise InputError(f"A dataset holds at most {MAX_SCENARIOS:,} scenarios.")
    old = scenarios[position] if position < len(scenarios) else None
    names = {each.name for each in scenarios} - {old and old.name}
    free = (name for n in range(len(names) + 1) if (name := _nth(position + n)) not in names)
    new = parse_scenario(
        data | {"attachments": None},  # only a file may name files, so they are carried over
        _ORIGIN,
        next(free),
        long_conversations=dataset.long_conversations,
    ).model_copy(update={"attachments": old.attachments if old else ()})
    if new.name in names:
        raise InputError("name: another scenario of this dataset has this name")
    if new == old:
        return
    sent_items = {n: item for n, item in entry.listing.sent_items.items() if n != position}
    scenarios = (*scenarios[:position], new, *scenarios[position + 1 :])
    changed = _with_scenarios(entry, scenarios, sent_items)
    _store(mock, changed, _size(new) - (_size(old) if old else 0))


def remove_scenario(mock: Mock, entry: Entry, position: int) -> None:
    scenarios, sent = entry.dataset.scenarios, entry.listing.sent_items
    sent_items = {n - (n > position): item for n, item in sent.items() if n != position}
    changed = _with_scenarios(entry, scenarios[:position] + scenarios[position + 1 :], sent_items)
    _store(mock, changed, -_size(scenarios[position]))


def _nth(position: int) -> str:
    return f"scenario-{position + 1}"


def _with_scenarios(
    entry: Entry, scenarios: tuple[Scenario, ...], sent_items: dict[int, Data]
) -> Entry:
    dataset = entry.dataset.model_copy(update={"scenarios": scenarios})
    _check_together(entry.dataset, dataset)
    return entry._replace(listing=replace(entry.listing, dataset=dataset, sent_items=sent_items))


def _check_together(old: Dataset, new: Dataset) -> None:
    """Checking every scenario again is slow, so it is done only if the header depends on them."""
    has_variables = any(choice.variables for choice in new.evaluators or ())
    if has_variables or (old.long_conversations and not new.long_conversations):
        data = to_data(new)
        for scenario in data["scenarios"]:
            scenario.pop("attachments", None)
        parse_dataset(data, _ORIGIN)


def _check_unique(entry: Entry, before: Listing | None) -> None:
    """Clients ask for a dataset by its name or its id, so a new one of either must be free."""
    dataset = entry.dataset
    had = (before.dataset.name, before.dataset.id, before.id) if before else ()
    wanted = [
        ("name", dataset.name),
        ("id", dataset.id),
        ("id" if dataset.id else "name", entry.listing.id),
    ]
    for field, value in wanted:
        other = entry.catalog.find(value) if value and value not in had else None
        if other and other is not before:
            raise InputError(f"{field}: the dataset {other.dataset.name!r} has this name or id")


def _store(mock: Mock, entry: Entry, growth: int) -> Entry:
    if growth > 0:
        mock.check_room_for_upload(growth)
    listing = replace(entry.listing, uploaded_bytes=max(0, entry.listing.uploaded_bytes + growth))
    entry.catalog.add(listing)
    return entry._replace(listing=listing)


def _size(part: Dataset | Scenario) -> int:
    return len(part.model_dump_json(exclude={"scenarios"}).encode())
