"""Holding a server to the contract, through its public operations alone.

Each rule is a function that drives a platform's `Driver` and raises `Broken`. Three kinds share
that form: requests that Schemathesis generates, named rules, and a Hypothesis state machine.

Nothing here may import the mock's lifecycle table or handlers, or it would share their mistakes.
"""

from simmock.contracts.server.check import (
    ServerCheck,
    check_server,
    require_check_extra,
    server_rules,
)
from simmock.contracts.server.target import Target

__all__ = ["ServerCheck", "Target", "check_server", "require_check_extra", "server_rules"]
