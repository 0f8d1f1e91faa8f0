"""Datasets that a client creates, fills and reads through Netra's API."""

from dataclasses import replace
from difflib import get_close_matches
from urllib.parse import parse_qs

import msgspec

from ...datasets import SCENARIO_KEYS, Dataset, Scenario, escape, parse_scenario
from ...datasets.model import Line
from ...datasets.spellings import SCENARIO_SPELLINGS, may_be_a_check
from ...errors import InputError, suggestion
from ...rules import IGNORED_FIELD, KNOWN_IDS, Rule
from ...spec import Json
from ...state.catalog import Listing, derived_id, logical_time
from ...text.printable import shorten
from ..base import Exchange, HttpError

_OVERHEAD_BYTES = 1000
_SCENARIO_FIELDS = SCENARIO_KEYS - {"tags", "metadata"}
"""Those two are the item's own, and may hold what no scenario could."""
_GOAL_KEYS = {"goal", *(key for key, name in SCENARIO_SPELLINGS.items() if name == "goal")}
_OWNERSHIP = {
    "projectId": derived_id("project"),
    "organizationId": derived_id("organization"),
    "createdBy": "simmock",
    "updatedBy": "simmock",
    "createdAt": logical_time(),
    "updatedAt": logical_time(),
    "deletedAt": None,
}


def find(exchange: Exchange, wanted: str, rule: Rule | None = KNOWN_IDS) -> Listing:
    catalog = exchange.workspace.catalog
    if listing := catalog.find(wanted):
        return listing
    advice = suggestion(wanted, (each.dataset.name for each in catalog))
    raise HttpError(404, f"Dataset {shorten(wanted)!r} not found. {advice}", rule=rule)


def list_datasets(exchange: Exchange) -> Json:
    tags = set(parse_qs(exchange.environ.get("QUERY_STRING", "")).get("tag", ()))
    listings = [each for each in exchange.workspace.catalog if tags.issubset(each.dataset.tags)]
    return {"data": [_shown(listing) for listing in listings]}


def create(exchange: Exchange) -> Json:
    body, catalog, size = exchange.body, exchange.workspace.catalog, _room_needed(exchange)
    exchange.workspace.datasets_created += 1
    listing = Listing(
        # Netra's names are free text, so a file's rules for them do not apply.
        Dataset.model_construct(
            name=body["name"], tags=tuple(body.get("tags") or ()), scenarios=()
        ),
        derived_id("created", body["name"], exchange.workspace.datasets_created),
        turn_type=body.get("turnType") or "multi",
        dataset_type=body.get("datasetType") or "text",
        uploaded_bytes=size,
    )
    catalog.add(listing)
    return {"data": _shown(listing)}


def get_items(exchange: Exchange) -> Json:
    listing = find(exchange, exchange.args["dataset_id"], rule=None)  # asking is no mistake
    return {"data": [_item(listing, n) for n in range(len(listing.dataset.scenarios))]}


def add_item(exchange: Exchange) -> Json:
    listing = find(exchange, exchange.args["dataset_id"])
    scenarios = listing.dataset.scenarios
    scenario = _scenario(exchange, listing.dataset)
    listing = replace(
        listing,
        dataset=listing.dataset.model_copy(update={"scenarios": (*scenarios, scenario)}),
        sent_items=listing.sent_items | {len(scenarios): exchange.body},
        uploaded_bytes=listing.uploaded_bytes + _room_needed(exchange),
    )
    exchange.workspace.catalog.add(listing)
    return {"data": _item(listing, len(scenarios))}


def _scenario(exchange: Exchange, dataset: Dataset) -> Scenario:
    body, given = exchange.body, exchange.body["input"]
    beside = {key: body[key] for key in body if key not in ("input", "metadata", "expectedOutput")}
    offered = beside | (body.get("metadata") or {}) | (given if isinstance(given, dict) else {})
    fields = {key: offered[key] for key in offered if key in _SCENARIO_FIELDS}
    notes = [entry for entry in offered.items() if entry[0] not in fields]
    fields["metadata"] = {key: value for key, value in notes if may_be_a_check(key, value)}
    text = given.strip() if isinstance(given, str) else msgspec.json.encode(given).decode()
    if _GOAL_KEYS.isdisjoint(fields):
        fields["goal"] = text
    name, is_long = f"item-{len(dataset.scenarios) + 1}", dataset.long_conversations
    try:
        scenario = parse_scenario(fields, "The item", name, long_conversations=is_long)
    except InputError as error:
        raise HttpError(400, str(error)) from None
    for key in offered.keys() - SCENARIO_KEYS:
        # Metadata is free-form, so only a near miss suggests that a setting was meant.
        if near := get_close_matches(key[:100], sorted(SCENARIO_KEYS), n=1, cutoff=0.85):
            message = f"An added item's `{shorten(key)}` was ignored. Did you mean `{near[0]}`?"
            exchange.workspace.note(IGNORED_FIELD, message)
    if isinstance(given, str) and text not in ("", scenario.goal.strip()) and not scenario.script:
        return scenario.model_copy(update={"script": (Line.model_construct(say=escape(text)),)})
    return scenario


def _room_needed(exchange: Exchange) -> int:
    size = _OVERHEAD_BYTES + len(exchange.raw_body)
    exchange.mock.check_room_for_upload(size)
    return size


def _shown(listing: Listing) -> Json:
    return {
        "id": listing.id,
        "name": listing.dataset.name,
        "tags": listing.dataset.tags,
        "turnType": listing.turn_type,
        "datasetType": listing.dataset_type,
        **_OWNERSHIP,
    }


def _item(listing: Listing, position: int) -> Json:
    sent = listing.sent_items.get(position) or {"input": listing.dataset.scenarios[position].goal}
    return {
        "id": listing.scenario_id(position),
        "datasetId": listing.id,
        "input": sent["input"],
        "expectedOutput": sent.get("expectedOutput"),
        "tags": sent.get("tags") or [],
        "metadata": sent.get("metadata"),
        "source": "manual",
        "sourceId": None,
        **_OWNERSHIP,
    }
