"""The routes under /__mock__/. Each acts for the key in `x-api-key`, and for no other."""

from typing import Any

import msgspec
from flask import Blueprint, Response, request
from pydantic import ValidationError
from werkzeug.exceptions import (
    BadRequest,
    Conflict,
    HTTPException,
    MethodNotAllowed,
    NotFound,
    Unauthorized,
    UnsupportedMediaType,
)

from simmock.mockserver.control.guard import admit
from simmock.mockserver.datasets import Dataset, parse_text, to_data
from simmock.mockserver.errors import InputError, compressed
from simmock.mockserver.faults import Fault
from simmock.mockserver.spec import Json
from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.mock import Mock, OverLimit
from simmock.mockserver.state.workspace import Workspace

CONTROL_PREFIX = "/__mock__"

# A page on another site can send neither without the browser asking first.
_FORMATS = {"application/json": "json", "application/yaml": "yaml"}


def control_api(mock: Mock) -> Blueprint:
    api, control = Blueprint("control", __name__, url_prefix=CONTROL_PREFIX), _Control(mock)
    api.before_request(control.admit)
    api.register_error_handler(InputError, _explain)
    api.register_error_handler(HTTPException, _explain)
    # Routing fails before a blueprint is chosen, and only paths under ours get that far.
    api.app_errorhandler(NotFound)(_explain)
    api.app_errorhandler(MethodNotAllowed)(_explain)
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
            raise UnsupportedMediaType("Send `Content-Type: application/json`, or no body.")
        if request.content_encoding not in (None, "identity"):
            raise UnsupportedMediaType(compressed(request.content_encoding))

    def health(self) -> Response:
        return _json({"status": "ok"})

    def spec(self) -> Response:
        from simmock.mockserver.control.spec import control_spec

        return _json(control_spec())

    def report(self) -> Response:
        from simmock.mockserver.reports import build_report  # slow to load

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
            raise Conflict(f"Dataset {name!r} has this name or id. Use PUT to replace it.")
        catalog.add(listing)
        return _json(_summary(listing), 201)

    def replace_dataset(self, name: str) -> Response:
        listing, catalog = self._sent_listing(), self._to_change().catalog
        if name not in (listing.dataset.name, listing.id, listing.dataset.id):
            raise BadRequest(f"The body is dataset {listing.dataset.name!r}, not {name!r}.")
        catalog.replace(listing)
        return _json(_summary(listing))

    def delete_dataset(self, name: str) -> Response:
        self._to_change().catalog.remove(self._listing(name))
        return _json({"status": "ok"})

    def list_faults(self) -> Response:
        faults = [
            armed.fault.model_dump() | {"fired": armed.fired} for armed in self._to_read().faults
        ]
        return _json({"faults": faults})

    def add_fault(self) -> Response:
        try:
            fault = Fault.model_validate_json(request.get_data())
        except ValidationError as error:
            problems = (
                f"{'.'.join(map(str, e['loc'])) or 'body'}: {e['msg']}" for e in error.errors()
            )
            raise BadRequest("; ".join(problems)) from None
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
        listing = self._to_read().catalog.find(name)
        if listing is None:
            raise NotFound(f"Dataset {name!r} not found. GET {CONTROL_PREFIX}/datasets lists them.")
        return listing

    def _sent_listing(self) -> Listing:
        raw = request.get_data()
        self._mock.check_room_for_upload(len(raw))
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise BadRequest(f"The body is not UTF-8: {error}.") from None
        format_: Any = _FORMATS.get(request.mimetype, "json")
        dataset: Dataset = parse_text(text, format_, "body")
        return Listing.of(dataset, uploaded_bytes=len(raw))


def _key() -> str:
    if key := request.headers.get("x-api-key"):
        return key
    raise Unauthorized("Send `x-api-key`: each key has its own runs, journal and faults.")


def _summary(listing: Listing) -> Json:
    dataset = listing.dataset
    return {
        "id": listing.id,
        "name": dataset.name,
        "tags": dataset.tags,
        "scenarios": len(dataset.scenarios),
    }


def _json(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, mimetype="application/json")


def _explain(error: Exception) -> Response:
    if isinstance(error, HTTPException) and error is request.routing_exception:
        message = f"No such path or method. GET {CONTROL_PREFIX}/openapi.json lists them."
        return _json({"error": message}, error.code or 404)
    if isinstance(error, HTTPException):
        return _json({"error": error.description}, error.code or 400)
    return _json({"error": str(error)}, 429 if isinstance(error, OverLimit) else 400)
