"""Traces are accepted and dropped, so that an instrumented agent runs unchanged."""

from simmock.mockserver.platforms.base import Platform
from simmock.mockserver.platforms.netra import NETRA

TELEMETRY = Platform(
    handlers=dict.fromkeys(
        ("exportFutureAgiTraces", "exportNetraTraces", "exportNetraTelemetryTraces"),
        lambda exchange: {},
    ),
    error_body=NETRA.error_body,
)
