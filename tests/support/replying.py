"""A command for `simmock run` that runs every dataset, and answers by the user's opening line.

Its arguments are a platform, and JSON that maps each opening to the first answer: its text, or a
list of its text and the tools that it calls. Netra's client cannot report the calls.
"""

import json
import os
import sys

# Not from `simmock`, which would load the whole mock in each of these processes.
from simmock.contracts.reference import Answer, FutureAgiClient, NetraClient
from simmock.mockserver.turns import ToolCall, ToolResult


def answer(lines):
    reply = replies[lines[0]] if len(lines) == 1 else "Goodbye."
    if isinstance(reply, str):
        return reply
    text, *tools = reply
    calls = [ToolCall(name, name, "{}") for name in tools]
    return Answer(text, calls, [ToolResult(name, "ok") for name in tools])


if __name__ == "__main__":
    platform, replies = sys.argv[1], json.loads(sys.argv[2])
    url, key = os.environ["FI_BASE_URL"], os.environ["FI_API_KEY"]
    client = NetraClient(url, key) if platform == "netra" else FutureAgiClient(url, key, "secret")
    for dataset in os.environ["SIMMOCK_DATASETS"].split("\n"):
        client.run(dataset, answer)
