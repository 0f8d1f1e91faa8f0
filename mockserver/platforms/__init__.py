"""Each platform translates its operations, by operationId, to the shared state and simulation."""

from .futureagi import FUTUREAGI
from .netra import NETRA
from .telemetry import TELEMETRY

PLATFORMS = {"futureagi": FUTUREAGI, "netra": NETRA, "telemetry": TELEMETRY}
"""By the tag that openapi.yaml gives their operations."""
