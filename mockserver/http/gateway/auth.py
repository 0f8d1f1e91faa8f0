"""The spec's security requirements, applied to a request."""

from collections.abc import Iterable
from wsgiref.types import WSGIEnvironment

from ...platforms.base import HttpError
from ...rules import AUTHENTICATED
from ...settings import MAX_KEY_CHARACTERS, Settings
from ...spec import Credential


class Security:
    def __init__(self, alternatives: Iterable[tuple[Credential, ...]], settings: Settings) -> None:
        self._alternatives = list(alternatives)
        self._settings = settings
        self._sources = [
            [(f"HTTP_{each.header.upper().replace('-', '_')}", each.scheme) for each in needed]
            for needed in self._alternatives
        ]

    def presented(self, environ: WSGIEnvironment) -> tuple[str, ...]:
        """The credentials of the first alternative that the request attempts; "" where missing."""
        for sources in self._sources:
            values = [
                _after(scheme, environ.get(name, "")) if scheme else environ.get(name, "")
                for name, scheme in sources
            ]
            if any(values):
                # Each is kept in memory, so one of absurd length counts as missing.
                return tuple([each if len(each) <= MAX_KEY_CHARACTERS else "" for each in values])
        return ("",)

    def check(self, credentials: tuple[str, ...]) -> None:
        if not self._alternatives:
            return
        if not all(credentials):
            wanted = ", or ".join(" and ".join(map(_shown, each)) for each in self._alternatives)
            raise _refusal(
                "not_authenticated", f"Credentials are missing or too long. Send {wanted}."
            )
        if not self._settings.accepts(*credentials):
            advice = (
                "Send the ones that the mock was started with."
                if self._settings.api_key
                else "Any key and secret work, unless they start with `invalid`."
            )
            raise _refusal("authentication_failed", f"The credentials are wrong. {advice}")


def _after(scheme: str, header: str) -> str:
    word, _, value = header.partition(" ")
    return value.strip() if word.lower() == scheme else ""


def _shown(credential: Credential) -> str:
    scheme = f": {credential.scheme.title()} KEY" if credential.scheme else ""
    return f"`{credential.header}{scheme}`"


def _refusal(code: str, message: str) -> HttpError:
    challenge = (("www-authenticate", "ApiKey"),)
    return HttpError(401, message, code=code, rule=AUTHENTICATED, headers=challenge)
