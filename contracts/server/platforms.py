"""What is known of each platform's server, and so how strictly its answers are judged."""

from collections.abc import Mapping
from typing import NamedTuple


class ServerTraits(NamedTuple):
    key_variables: tuple[str, ...]
    statuses_recorded: bool
    """If not, any 2xx is a success, any 4xx a refusal, and an operation may be missing."""
    had_camel_case: bool = False
    """Whether older releases answered in camelCase, which its SDK still reads."""
    error_types: Mapping[int, str] = {}
    """By status, the `type` in its envelope for errors. Empty if no envelope was recorded."""
    url_suffix: str = ""
    """What its SDKs drop from the end of the URL that they are given."""


TRAITS = {
    "futureagi": ServerTraits(
        ("FI_API_KEY", "FI_SECRET_KEY"),
        statuses_recorded=True,
        had_camel_case=True,
        error_types={
            400: "validation_error",
            401: "authentication_error",
            404: "not_found",
            405: "api_error",
            415: "api_error",
        },
    ),
    "netra": ServerTraits(("NETRA_API_KEY",), statuses_recorded=False, url_suffix="/telemetry"),
    "telemetry": ServerTraits((), statuses_recorded=False),
}
"""By the tag that openapi.yaml gives their operations."""
