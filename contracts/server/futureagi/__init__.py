"""The trials for Future AGI's API, whose rules its real server was recorded to follow.

Some name a defect of that server instead, and hold it to what its own SDK relies on.
"""

from ..trials import trials_in
from . import chats, executions, exploring, management, refusals

TRIALS = trials_in(executions, chats, refusals, management, exploring)
