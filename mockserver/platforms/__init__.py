"""Each platform translates its operations, by operationId, to the shared state and simulation."""

from mockserver.platforms.futureagi import FUTUREAGI
from mockserver.platforms.netra import NETRA
from mockserver.platforms.telemetry import TELEMETRY

PLATFORMS = {"futureagi": FUTUREAGI, "netra": NETRA, "telemetry": TELEMETRY}
"""By the tag that openapi.yaml gives their operations."""
