"""Each platform translates its operations, by operationId, to the shared state and simulation."""

import re
from collections.abc import Mapping

from ..spec import Json
from ..state.traffic import Asked, Told
from .futureagi import FUTUREAGI
from .netra import NETRA
from .telemetry import TELEMETRY

PLATFORMS = {"futureagi": FUTUREAGI, "netra": NETRA, "telemetry": TELEMETRY}
"""By the tag that openapi.yaml gives their operations."""

SDKS = {name: each.sdk for name, each in PLATFORMS.items() if each.sdk}
_SDK_OF = {operation: sdk for sdk in SDKS.values() for operation in sdk.steps}
STEPS = {operation: sdk.steps[operation] for operation, sdk in _SDK_OF.items()}


def read_request(operation: str, args: Mapping[str, str], body: Json | None) -> Asked | None:
    """The body must fit the spec. None for an operation that is no step of a run."""
    return _SDK_OF[operation].asked(operation, args, body or {}) if operation in STEPS else None


def read_answer(operation: str, body: object) -> Told | None:
    """None if the body lacks what a client needs."""
    if operation not in STEPS:
        return Told()
    try:
        return _SDK_OF[operation].told(operation, body)
    except (LookupError, TypeError, AttributeError):
        return None


def is_unserved(path: str) -> bool:
    """Ask only about a path that matches none of the routes in openapi.yaml."""
    return any(re.fullmatch(route, path) for each in PLATFORMS.values() for route in each.unserved)
