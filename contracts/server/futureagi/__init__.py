"""The rules for Future AGI's API, each of which its real server was recorded to follow.

Some name a defect of that server instead, and hold it to what its own SDK relies on.
"""

from simmock.contracts.server.futureagi import (
    access,
    calls,
    changes,
    chats,
    executions,
    machine,
    messages,
    refusals,
    results,
    schema,
)
from simmock.contracts.server.futureagi.api import FutureAgi
from simmock.contracts.server.rulebook import rulebook

__all__ = ["RULES", "FutureAgi"]

RULES = rulebook(
    schema.FLOW,
    access.AUTH,
    access.ROUTES,
    executions.EXECUTIONS,
    executions.BATCHES,
    chats.CHATS,
    messages.MESSAGES,
    refusals.REFUSALS,
    calls.CALLS,
    calls.STATUS,
    results.RESULTS,
    changes.SETUP,
    changes.CANCEL,
    changes.RERUN,
    schema.GENERATED,
    machine.SEQUENCES,
    schema.ANSWERS,
)
