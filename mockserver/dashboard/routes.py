"""The dashboard's URLs, and what guards them."""

from functools import cache, partial
from pkgutil import resolve_name
from typing import Any

from flask import Blueprint, Response, request
from werkzeug.exceptions import HTTPException, NotFound

from ..http.control.api import CONTROL_PREFIX
from ..http.control.guard import admit, trade_token_for_cookie
from ..settings import MAX_BODY_BYTES
from ..state.mock import Mock
from .submissions import Submissions

_UI = f"{CONTROL_PREFIX}/ui"
_DATASET = f"{_UI}/datasets/<int:owner>/<dataset_id>"
_RUN = f"{_UI}/runs/<int:owner>/<run_id>"
_READ, _FORM = ("GET",), ("GET", "POST")

# Browsers ask for these unbidden. Left to the gateway, each would be a finding.
_UNBIDDEN = (
    "/<any('favicon.ico', 'apple-touch-icon.png', 'apple-touch-icon-precomposed.png'):name>",
    "/.well-known/appspecific/<name>",
)


def dashboard(mock: Mock) -> Blueprint:
    """The views are loaded with the first page, since most mocks never show one."""
    pages, submissions = Blueprint("dashboard", __name__), Submissions()
    site = cache(lambda: _loaded("site:Site")(mock))

    def show(view: str, **arguments: Any) -> Any:
        return _loaded(view)(site(), **arguments)

    pages.before_request(partial(_admit, mock))
    pages.before_request(submissions.replay)
    pages.after_request(_protect)  # Flask runs these from the last to the first
    pages.after_request(submissions.keep)
    pages.register_error_handler(HTTPException, _explain)
    pages.register_error_handler(NotFound, _explain)  # or the control API would answer in JSON
    for path, view, methods in (
        ("/", "browsing:datasets", _READ),
        (_DATASET, "browsing:dataset", _READ),
        (f"{_DATASET}/download", "browsing:download", _READ),
        (f"{_UI}/datasets/new", "editing:new_dataset", _FORM),
        (f"{_UI}/datasets/restore", "editing:restore", _FORM),
        (f"{_DATASET}/edit", "editing:edit_dataset", _FORM),
        (f"{_DATASET}/undo", "editing:undo", _FORM),
        (f"{_DATASET}/scenarios/new", "editing:new_scenario", _FORM),
        (f"{_DATASET}/scenarios/<address>", "editing:edit_scenario", _FORM),
        (f"{_UI}/playground", "playground:choose", _READ),
        (f"{_DATASET}/scenarios/<address>/play", "playground:play", _FORM),
        (f"{_UI}/runs", "runs:overview", _READ),
        (_RUN, "runs:one_run", _FORM),
        (f"{_RUN}/<int:position>", "runs:one_conversation", _FORM),
    ):
        pages.add_url_rule(path, view.partition(":")[2], partial(show, view), methods=methods)
    for number, path in enumerate(_UNBIDDEN):
        pages.add_url_rule(path, f"unbidden{number}", lambda name: Response(status=204))
    return pages


def _loaded(name: str) -> Any:
    return resolve_name(f"{__package__}.{name}")


def _admit(mock: Mock) -> Response | None:
    admit(mock.settings)
    request.max_form_memory_size = MAX_BODY_BYTES
    return trade_token_for_cookie(mock.settings)


def _protect(response: Response) -> Response:
    from .rendering import content_policy

    response.headers.update(
        {
            "Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'",
            "X-Frame-Options": "DENY",
            "X-Content-Type-Options": "nosniff",
            # Under `no-referrer`, our own forms would come with `Origin: null` and be refused.
            "Referrer-Policy": "same-origin",
            "Cache-Control": "no-store",
        }
    )
    return response


def _explain(error: HTTPException) -> Response:
    from .rendering import render

    return Response(render("error.html", error=error), error.code)
