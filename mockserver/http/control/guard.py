"""Who may use the control API and the dashboard."""

from hmac import compare_digest
from urllib.parse import quote, unquote, urlencode

from flask import Response, request
from werkzeug.exceptions import Forbidden, Unauthorized

from ...addresses import is_loopback
from ...settings import Settings


def admit(settings: Settings) -> None:
    """Run before each request to a guarded route."""
    if settings.token is not None:
        token = settings.token.encode()
        if not any(compare_digest(each.encode(), token) for each in _presented_tokens()):
            raise Unauthorized(
                "This needs the token that `simmock serve` printed. Send it as "
                "`Authorization: Bearer TOKEN`, or open the dashboard's link."
            )
    # A page can point its own domain at 127.0.0.1, but it cannot change the Host that is sent.
    elif not is_loopback(_host_name()):
        raise Forbidden("Without a token, the Host must be 127.0.0.1 or localhost.")
    if _comes_from_another_site():
        raise Forbidden("Requests from another site's page are refused.")


def trade_token_for_cookie(settings: Settings) -> Response | None:
    """Run once a page's request is admitted, so that the token leaves the address bar."""
    if settings.token is None or request.method != "GET" or "token" not in request.args:
        return None
    query = urlencode({name: value for name, value in request.args.items() if name != "token"})
    response = Response(status=303, headers={"Location": f"{request.path}?{query}".rstrip("?")})
    # Under Strict, a link that is opened from another page would arrive without the cookie.
    response.set_cookie(_cookie(), quote(settings.token), httponly=True, samesite="Lax")
    return response


def _cookie() -> str:
    """Browsers share a host's cookies among its ports, and each mock has its own token."""
    return f"simmock-token-{request.host.removeprefix(_host_name()).lstrip(':')}"


def _presented_tokens() -> list[str]:
    bearer = request.authorization.token if request.authorization else None
    in_query = request.args.get("token", "")
    # A + that was pasted into the address arrives as a space.
    pasted = in_query.replace(" ", "+")
    return [bearer or "", in_query, pasted, unquote(request.cookies.get(_cookie(), ""))]


def _host_name() -> str:
    name, colon, port = request.host.rpartition(":")
    return name if colon and port.isdigit() else request.host


def _comes_from_another_site() -> bool:
    if request.origin is not None and request.origin.partition("://")[2] != request.host:
        return True
    headers = request.headers
    follows_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not follows_link
