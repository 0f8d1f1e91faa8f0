"""A client that keeps the contract, for client authors to read.

`futureagi` and `netra` each walk one platform's protocol. `session` holds what they share: when to
retry, when to give up, and what to do about a conversation that fails.
"""

from .futureagi import FutureAgiClient
from .netra import NetraClient
from .session import Agent, Answer, ClientError

__all__ = ["Agent", "Answer", "ClientError", "FutureAgiClient", "NetraClient"]
