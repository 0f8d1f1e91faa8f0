"""Each platform translates its operations, by operationId, to the shared state and simulation."""

from simmock.mockserver.platforms.futureagi import FUTUREAGI
from simmock.mockserver.platforms.netra import NETRA
from simmock.mockserver.platforms.telemetry import TELEMETRY

PLATFORMS = {"futureagi": FUTUREAGI, "netra": NETRA, "telemetry": TELEMETRY}
"""By the tag that openapi.yaml gives their operations."""
