"""Answering every form with a redirect, and acting on it once.

A page that answers a POST makes Back and Reload ask to send the form again. So the page is kept
here, and the browser is sent to fetch it. Each form holds a random `once`, so an identical
submission is a double click, and it gets the first one's answer.
"""

from collections import OrderedDict
from hashlib import blake2b
from secrets import token_bytes
from urllib.parse import urlencode

from flask import Response, redirect, request

_MOST_KEPT = 500
_MOST_BYTES = 32 * 1024 * 1024


class Submissions:
    def __init__(self) -> None:
        self._secret = token_bytes(16)
        self._answers: OrderedDict[str, tuple[int, bytes, str | None]] = OrderedDict()
        """By the submission's key: the status, the page, and where it redirected to."""

    def replay(self) -> Response | None:
        """Run before a view. A form that led to no change is tried again."""
        if request.method == "POST":
            _, _, location = self._answers.get(self._key(), (0, b"", None))
            return redirect(location, 303, Response) if location else None  # type: ignore[return-value]
        status, page, _ = self._answers.get(request.args.get("shown", ""), (0, b"", None))
        return Response(page, status) if page else None

    def keep(self, response: Response) -> Response:
        """Run after a view."""
        if request.method != "POST" or response.status_code in (401, 403, 413):
            return response
        key = self._key()
        self._answers[key] = response.status_code, response.get_data(), response.location
        size = sum(len(page) for _, page, _ in self._answers.values())
        while len(self._answers) > 1 and (size > _MOST_BYTES or len(self._answers) > _MOST_KEPT):
            size -= len(self._answers.popitem(last=False)[1][1])
        if response.location:
            return response
        query = urlencode(request.args.to_dict() | {"shown": key})
        return Response(status=303, headers={"Location": f"{request.path}?{query}"})

    def _key(self) -> str:
        sent = repr((request.path, list(request.form.lists()))).encode()
        return blake2b(sent, digest_size=12, key=self._secret).hexdigest()
