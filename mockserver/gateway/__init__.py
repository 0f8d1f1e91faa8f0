"""What every request to the contract's routes goes through, whichever its platform."""

from simmock.mockserver.gateway.answer import DELIVERED, FAULT, Answer
from simmock.mockserver.gateway.pipeline import Gateway

__all__ = ["DELIVERED", "FAULT", "Answer", "Gateway"]
