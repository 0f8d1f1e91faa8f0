"""Each platform translates its operations, by operationId, to the shared state and simulation."""

import re

from .futureagi import FUTUREAGI
from .netra import NETRA
from .telemetry import TELEMETRY

PLATFORMS = {"futureagi": FUTUREAGI, "netra": NETRA, "telemetry": TELEMETRY}
"""By the tag that openapi.yaml gives their operations."""


def is_unserved(path: str) -> bool:
    """Ask only about a path that matches none of the routes in openapi.yaml."""
    return any(re.fullmatch(route, path) for each in PLATFORMS.values() for route in each.unserved)
