"""The trials for Future AGI's API, whose rules its real server was recorded to follow.

Some name a defect of that server instead, and hold it to what its own SDK relies on.
"""

from . import access, calls, changes, chats, executions, exploring, refusals, results

_IN_ORDER = (access, executions, chats, refusals, calls, results, changes, exploring)
RULES = {rule: trial for module in _IN_ORDER for rule, trial in module.RULES.items()}
