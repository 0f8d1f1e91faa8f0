from simmock.mockserver.rules import VALID_REQUEST, Rule


class Refusal(Exception):
    """A request that will not be served. Each platform words it in its own envelope."""

    def __init__(
        self,
        status: int,
        message: str,
        *,
        code: str | None = None,
        field: str | None = None,
        details: dict[str | None, str] | None = None,
        rule: Rule | None = VALID_REQUEST,
        headers: tuple[tuple[str, str], ...] = (),
    ) -> None:
        """The message says what was wrong and what to do.

        `rule` is None if the request is valid. Whether it came at a wrong time is then for the
        `ClientAuditor` to say.
        """
        super().__init__(message)
        self.status = status
        self.message = message
        self.code = code or _CODES.get(status, "server_error" if status >= 500 else "error")
        self.field = field
        self.details = details or {}
        """A message for each field at fault, if there is more to say. None is the whole body."""
        self.rule = rule
        self.headers = headers


_CODES = {
    400: "invalid",
    401: "authentication_failed",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "throttled",
}
