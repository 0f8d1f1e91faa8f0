"""Future AGI's SDK, agent-simulate, as a client for `simmock check-client`."""

import asyncio
import os

from fi.simulate import TestRunner


def agent(turn):
    return f"You said: {turn.new_message['content']}"


# The SDK returns an empty report whatever happened, so only an exception can set the exit status.
name = os.environ["SIMMOCK_DATASET"]
asyncio.run(TestRunner().run_test(run_test_name=name, agent_callback=agent))
