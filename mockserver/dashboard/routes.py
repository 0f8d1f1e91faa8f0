"""The dashboard's URLs, what guards them, and how a form is answered."""

from dataclasses import dataclass
from functools import cache, partial
from pkgutil import resolve_name
from secrets import token_hex
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, g, request
from werkzeug.exceptions import Conflict, HTTPException, NotFound

from ..errors import InputError
from ..http.control.api import CONTROL_PREFIX
from ..http.control.guard import admit, trade_token_for_cookie
from ..settings import MAX_BODY_BYTES
from ..state.mock import Mock

_UI = f"{CONTROL_PREFIX}/ui"
_DATASET = f"{_UI}/datasets/<key>"
_RUN = f"{_UI}/runs/<int:owner>/<run_id>"
_PAGES = {
    "/": "browsing:datasets",
    _DATASET: "browsing:dataset",
    f"{_DATASET}/download": "browsing:download",
    f"{_UI}/playground": "browsing:choose",
    f"{_UI}/runs": "runs:overview",
}
_FORMS = {
    f"{_UI}/datasets/new": "editing:new_dataset",
    f"{_UI}/datasets/restore": "editing:restore",
    f"{_DATASET}/edit": "editing:edit_dataset",
    f"{_DATASET}/undo": "editing:undo",
    f"{_DATASET}/scenarios/new": "editing:new_scenario",
    f"{_DATASET}/scenarios/<address>": "editing:edit_scenario",
    f"{_DATASET}/scenarios/<address>/play": "playground:play",
    _RUN: "runs:one_run",
    f"{_RUN}/<int:position>": "runs:one_conversation",
}
_MOST_KEPT_BYTES = 32 * 1024 * 1024


def dashboard(mock: Mock) -> Blueprint:
    """The views are loaded with the first page, since most mocks never show one."""
    pages, submissions = Blueprint("dashboard", __name__), _Submissions()
    site = cache(lambda: _call("site:Site", mock=mock))

    @pages.before_request
    def enter() -> Response | None:
        admit(mock.settings)
        request.max_form_memory_size = MAX_BODY_BYTES
        g.site = site()
        return trade_token_for_cookie(mock.settings) or submissions.replay()

    @pages.after_request
    def leave(response: Response) -> Response:
        response = submissions.keep(response)
        policy = _call("rendering:content_policy")
        response.headers |= {
            "Content-Security-Policy": f"{policy}; frame-ancestors 'none'",
            "X-Frame-Options": "DENY",
            "X-Content-Type-Options": "nosniff",
            # Under `no-referrer`, our own forms would come with `Origin: null` and be refused.
            "Referrer-Policy": "same-origin",
            "Cache-Control": "no-store",
        }
        return response

    # Browsers ask for these unbidden. Left to the gateway, each would be a finding.
    @pages.get(
        "/<any('favicon.ico','apple-touch-icon.png','apple-touch-icon-precomposed.png'):name>"
    )
    @pages.get("/.well-known/appspecific/<name>")
    def unbidden(name: str) -> Response:
        return Response(status=204)

    @pages.errorhandler(InputError)
    @pages.errorhandler(HTTPException)
    @pages.errorhandler(NotFound)  # or the control API would answer in JSON
    def explain(error: Exception) -> Any:
        error = error if isinstance(error, HTTPException) else Conflict(str(error))
        return _call("rendering:render", template="error.html", error=error), error.code

    for path, view in (_PAGES | _FORMS).items():
        methods = ["GET", "POST"] if path in _FORMS else ["GET"]
        pages.add_url_rule(path, view.partition(":")[2], partial(_call, view), methods=methods)
    return pages


def _call(name: str, **arguments: object) -> Any:
    return resolve_name(f"{__package__}.{name}")(**arguments)


class FormPage(Response):
    """Kept from the start. On Back, a browser puts the old values into whatever it fetches, so
    that must be the page which they came from. Only Reload gets a new one.
    """


@dataclass
class _Kept:
    page: bytes
    status: int
    holds_input: bool
    was_shown: bool = False


class _Submissions:
    """Answers every form with a redirect, and acts on it once.

    A page that answers a POST makes Back and Reload ask to send the form again. So the page is
    kept here, and the browser is sent to fetch it.

    Each form holds a random `once`, so the same submission twice in a row is a double click, and
    it gets the first one's answer.
    """

    def __init__(self) -> None:
        self._pages: dict[str, _Kept] = {}
        self._last_done: dict[str, Response] = {}
        """The last submission that made a change, and where it led."""

    def replay(self) -> Response | None:
        if request.method == "POST":
            return self._last_done.get(_submission())
        kept = self._pages.get(request.args.get("shown", ""))
        is_reload = request.cache_control.no_cache or request.cache_control.max_age == 0
        if not kept or (is_reload and kept.was_shown and not kept.holds_input):
            return None
        kept.was_shown = True
        return Response(kept.page, kept.status)

    def keep(self, response: Response) -> Response:
        is_sent, is_refused = request.method == "POST", response.status_code in (401, 403, 413)
        if is_refused or not (is_sent or isinstance(response, FormPage)):
            return response
        if response.location:
            self._last_done = {_submission(): response}
            return response
        while sum(len(each.page) for each in self._pages.values()) > _MOST_KEPT_BYTES:
            del self._pages[next(iter(self._pages))]
        key = token_hex(12)
        self._pages[key] = _Kept(response.data, response.status_code, is_sent)
        query = urlencode(request.args.to_dict() | {"shown": key})
        return Response(status=303, headers={"Location": f"{request.path}?{query}"})


def _submission() -> str:
    return repr((request.path, request.form))
