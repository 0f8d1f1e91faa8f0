"""Routes that the vendors serve and the mock does not. Asking for one is no mistake."""

import re

from ..addresses import UUID_PATTERN

_ROUTES = (
    "/simulate/(api|export|agent-definitions|simulator-agents)(/.*)?",
    "/simulate/(run-tests|scenarios)/?",
    f"/simulate/scenarios/{UUID_PATTERN}/.+",
    f"/simulate/run-tests/{UUID_PATTERN}(/|/(analytics|sdk-code|eval-configs|run-new-evals"
    "|rerun-test-executions|eval-summary-comparison|delete-test-executions)(/.*)?)?",
    f"/simulate/test-executions/{UUID_PATTERN}/(analytics|performance-summary|eval-explanation-summary"
    "|delete)(/.*)?",
    f"/simulate/call-executions/{UUID_PATTERN}/delete/?",
    "/evaluations/(test_run|run/[^/]+/item(/[^/]+/local-evaluations)?)",
)


def is_unserved(path: str) -> bool:
    """Ask only about a path that matches none of the routes in openapi.yaml."""
    return any(re.fullmatch(route, path) for route in _ROUTES)
