"""Who may use the control API and the dashboard."""

from hmac import compare_digest

from flask import Response, request
from werkzeug.exceptions import Forbidden, Unauthorized

from simmock.mockserver.addresses import is_loopback
from simmock.mockserver.settings import Settings

_COOKIE = "simmock-token"


def admit(settings: Settings) -> None:
    """Run before each request to a guarded route."""
    if settings.token is not None:
        if not compare_digest(_presented_token().encode(), settings.token.encode()):
            raise Unauthorized(
                "This needs the token that `simmock serve` printed. Send it as "
                "`Authorization: Bearer TOKEN`, or open the dashboard's URL with `?token=TOKEN`."
            )
    # A page can point its own domain at 127.0.0.1, but it cannot change the Host that is sent.
    elif not is_loopback(_host_name()):
        raise Forbidden("Without a token, the Host must be 127.0.0.1 or localhost.")
    if _comes_from_another_site():
        raise Forbidden("Requests from another site's page are refused.")


def remember_token(response: Response) -> Response:
    """Run after a page is served, so that its links need no token."""
    if "token" in request.args and response.status_code < 400:
        response.set_cookie(_COOKIE, request.args["token"], httponly=True, samesite="Strict")
    return response


def _presented_token() -> str:
    bearer = request.authorization.token if request.authorization else None
    return bearer or request.args.get("token") or request.cookies.get(_COOKIE, "")


def _host_name() -> str:
    name, colon, port = request.host.rpartition(":")
    return name if colon and port.isdigit() else request.host


def _comes_from_another_site() -> bool:
    if request.origin is not None and request.origin.partition("://")[2] != request.host:
        return True
    headers = request.headers
    follows_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not follows_link
