"""The routes under /__mock__/. Each acts for the key in `x-api-key`, and for no other."""

from pathlib import Path

import msgspec
import yaml
from flask import Blueprint, Response, abort, request
from pydantic import ValidationError
from pydantic.json_schema import models_json_schema
from werkzeug.exceptions import HTTPException

from ...datasets import parse_text, to_data
from ...datasets.loading import Format
from ...errors import InputError, compressed
from ...spec import Json
from ...state.catalog import Listing
from ...state.faults import Fault
from ...state.journal import JournalEntry
from ...state.mock import Mock, OverLimit
from ...state.workspace import Workspace
from .guard import admit

CONTROL_PREFIX = "/__mock__"

# A page on another site can send neither without the browser asking first.
_FORMATS: dict[str, Format] = {"application/json": "json", "application/yaml": "yaml"}


def control_api(mock: Mock) -> Blueprint:
    api, control = Blueprint("control", __name__, url_prefix=CONTROL_PREFIX), _Control(mock)
    api.before_request(control.admit)
    api.register_error_handler(InputError, _explain)
    api.register_error_handler(HTTPException, _explain)
    # Routing fails before a blueprint is chosen, and only paths under ours get that far.
    api.app_errorhandler(404)(_explain)
    api.app_errorhandler(405)(_explain)
    for method, path, view in (
        ("GET", "/health", control.health),
        ("GET", "/openapi.json", control.spec),
        ("GET", "/report", control.report),
        ("GET", "/journal", control.journal),
        ("POST", "/reset", control.reset),
        ("GET", "/datasets", control.list_datasets),
        ("POST", "/datasets", control.create_dataset),
        ("GET", "/datasets/<path:name>", control.get_dataset),
        ("PUT", "/datasets/<path:name>", control.replace_dataset),
        ("DELETE", "/datasets/<path:name>", control.delete_dataset),
        ("GET", "/faults", control.list_faults),
        ("POST", "/faults", control.add_fault),
        ("DELETE", "/faults", control.clear_faults),
    ):
        api.add_url_rule(path, view_func=view, methods=[method], provide_automatic_options=False)
    return api


class _Control:
    def __init__(self, mock: Mock) -> None:
        self._mock = mock

    def admit(self) -> None:
        admit(self._mock.settings)
        if request.mimetype and request.mimetype not in _FORMATS and request.method != "GET":
            abort(415, "Send `Content-Type: application/json`, or no body.")
        if request.content_encoding not in (None, "identity"):
            abort(415, compressed(request.content_encoding))

    def health(self) -> Response:
        return _json({"status": "ok"})

    def spec(self) -> Response:
        """Its paths are written by hand, and its schemas taken from the models."""
        from ...reports.model import Report  # slow to load

        document = yaml.load(Path(__file__).with_name("paths.yaml").read_bytes(), yaml.CSafeLoader)
        _, generated = models_json_schema(
            [(Report, "serialization"), (JournalEntry, "serialization"), (Fault, "validation")],
            ref_template="#/components/schemas/{model}",
        )
        document["components"]["schemas"] |= generated["$defs"]
        return _json(document)

    def report(self) -> Response:
        from ...reports.building import build_report  # slow to load

        report = build_report(self._mock, [self._to_read()])
        return Response(report.model_dump_json(), mimetype="application/json")

    def journal(self) -> Response:
        journal = self._to_read().journal
        entries = [record.entry().model_dump() for record in journal.records]
        return _json({"entries": entries, "dropped": journal.dropped})

    def reset(self) -> Response:
        self._mock.reset_key(_key())
        return _json({"status": "ok"})

    def list_datasets(self) -> Response:
        return _json({"datasets": [_summary(listing) for listing in self._to_read().catalog]})

    def get_dataset(self, name: str) -> Response:
        return _json(to_data(self._listing(name).dataset))

    def create_dataset(self) -> Response:
        listing, catalog = self._sent_listing(), self._to_change().catalog
        if taken := catalog.named(listing.dataset.name) or catalog.with_id(listing.id):
            name = taken.dataset.name
            abort(409, f"Dataset {name!r} has this name or id. Use PUT to replace it.")
        catalog.add(listing)
        return _json(_summary(listing), 201)

    def replace_dataset(self, name: str) -> Response:
        listing, catalog = self._sent_listing(), self._to_change().catalog
        if name not in (listing.dataset.name, listing.id, listing.dataset.id):
            abort(400, f"The body is dataset {listing.dataset.name!r}, not {name!r}.")
        catalog.replace(listing)
        return _json(_summary(listing))

    def delete_dataset(self, name: str) -> Response:
        self._to_change().catalog.remove(self._listing(name))
        return _json({"status": "ok"})

    def list_faults(self) -> Response:
        faults = [it.fault.model_dump() | {"fired": it.fired} for it in self._to_read().faults]
        return _json({"faults": faults})

    def add_fault(self) -> Response:
        try:
            fault = Fault.model_validate_json(request.get_data())
        except ValidationError as error:
            causes = ((".".join(map(str, each["loc"])), each["msg"]) for each in error.errors())
            abort(400, "; ".join(f"{place or 'body'}: {cause}" for place, cause in causes))
        self._mock.inject(fault, self._to_change())
        return _json(fault.model_dump(), 201)

    def clear_faults(self) -> Response:
        self._to_read().faults.clear()
        return _json({"status": "ok"})

    def _to_read(self) -> Workspace:
        """Looking takes up no key."""
        mock = self._mock
        return mock.workspaces.get(_key()) or Workspace(mock.settings, mock.catalog)

    def _to_change(self) -> Workspace:
        return self._mock.workspace(_key())

    def _listing(self, name: str) -> Listing:
        advice = f"Dataset {name!r} not found. GET {CONTROL_PREFIX}/datasets lists them."
        return self._to_read().catalog.find(name) or abort(404, advice)

    def _sent_listing(self) -> Listing:
        raw = request.get_data()
        self._mock.check_room_for_upload(len(raw))
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            abort(400, f"The body is not UTF-8: {error}.")
        dataset = parse_text(text, _FORMATS.get(request.mimetype, "json"), "body")
        return Listing.of(dataset, uploaded_bytes=len(raw))


def _key() -> str:
    advice = "Send `x-api-key`: each key has its own runs, journal and faults."
    return request.headers.get("x-api-key") or abort(401, advice)


def _summary(listing: Listing) -> Json:
    dataset, size = listing.dataset, len(listing.dataset.scenarios)
    return {"id": listing.id, "name": dataset.name, "tags": dataset.tags, "scenarios": size}


def _json(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, mimetype="application/json")


def _explain(error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return _json({"error": str(error)}, 429 if isinstance(error, OverLimit) else 400)
    if error is request.routing_exception:
        error.description = f"No such path or method. GET {CONTROL_PREFIX}/openapi.json lists them."
    return _json({"error": error.description}, error.code or 400)
