"""Netra's SDK, netra-sdk, as a client for `simmock check-client --platform netra`."""

import os
import sys
from uuid import uuid4

from netra import Netra
from netra.simulation import BaseTask, TaskResult


class Agent(BaseTask):
    def run(self, message, session_id=None, files=None):
        return TaskResult(message=f"You said: {message}", session_id=session_id or uuid4().hex)


Netra.init(app_name="check-client")
result = Netra.simulation.run_simulation("check", os.environ["SIMMOCK_DATASET"], Agent())
sys.exit(0 if result and result["success"] and not result["failed"] else 1)
