"""A client that keeps the contract, for client authors to read."""

from contracts.reference.futureagi import FutureAgiClient
from contracts.reference.session import Agent, Answer, ClientError

__all__ = ["Agent", "Answer", "ClientError", "FutureAgiClient"]
