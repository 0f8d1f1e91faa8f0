"""Routes that the vendors serve and the mock does not. Asking for one is no mistake."""

import re

_ID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ROUTES = (
    "/simulate/(api|export|agent-definitions|simulator-agents)(/.*)?",
    "/simulate/(run-tests|scenarios)/?",
    f"/simulate/scenarios/{_ID}/.+",
    f"/simulate/run-tests/{_ID}(/|/(analytics|sdk-code|eval-configs|run-new-evals"
    "|rerun-test-executions|eval-summary-comparison|delete-test-executions)(/.*)?)?",
    f"/simulate/test-executions/{_ID}/(analytics|performance-summary|eval-explanation-summary"
    "|delete)(/.*)?",
    f"/simulate/call-executions/{_ID}/delete/?",
    "/evaluations/(test_run|run/[^/]+/item(/[^/]+/local-evaluations)?)",
)


def is_unserved(path: str) -> bool:
    """Ask only about a path that matches none of the routes in openapi.yaml."""
    return any(re.fullmatch(route, path) for route in _ROUTES)
