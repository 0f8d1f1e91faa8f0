"""Answering every form with a redirect, and acting on it once.

A page that answers a POST makes Back and Reload ask to send the form again. So the page is kept
here, and the browser is sent to fetch it.

Each form holds a random `once`, so the same submission twice in a row is a double click, and it
gets the first one's answer.
"""

from collections import OrderedDict
from dataclasses import dataclass
from secrets import token_hex
from urllib.parse import urlencode

from flask import Response, request

_REFUSED = (401, 403, 413)
_MOST_KEPT = 500
_MOST_BYTES = 32 * 1024 * 1024


class FormPage(Response):
    """Kept from the start. On Back, a browser puts the old values into whatever it fetches, so
    that must be the page which they came from. Only Reload gets a new one.
    """


@dataclass
class _Kept:
    status: int
    page: bytes
    holds_input: bool
    was_shown: bool = False


class Submissions:
    def __init__(self) -> None:
        self._pages: OrderedDict[str, _Kept] = OrderedDict()
        self._last_done: dict[str, str] = {}
        """The last submission that made a change, and where it led."""

    def replay(self) -> Response | None:
        """Run before a view."""
        if request.method == "POST":
            location = self._last_done.get(_submission())
            return _see(location) if location else None
        if not (kept := self._pages.get(request.args.get("shown", ""))):
            return None
        is_reload = request.cache_control.no_cache or request.cache_control.max_age == 0
        if is_reload and kept.was_shown and not kept.holds_input:
            return None
        kept.was_shown = True
        return Response(kept.page, kept.status)

    def keep(self, response: Response) -> Response:
        """Run after a view."""
        is_sent = request.method == "POST"
        if not (is_sent or isinstance(response, FormPage)) or response.status_code in _REFUSED:
            return response
        if response.location:
            self._last_done = {_submission(): response.location}
            return response
        key = token_hex(12)
        self._pages[key] = _Kept(response.status_code, response.get_data(), is_sent)
        size = sum(len(each.page) for each in self._pages.values())
        while len(self._pages) > 1 and (size > _MOST_BYTES or len(self._pages) > _MOST_KEPT):
            size -= len(self._pages.popitem(last=False)[1].page)
        return _see(f"{request.path}?{urlencode(request.args.to_dict() | {'shown': key})}")


def _submission() -> str:
    return repr((request.path, list(request.form.lists())))


def _see(location: str) -> Response:
    return Response(status=303, headers={"Location": location})
