"""What every request to the contract's routes goes through, whichever its platform."""

from mockserver.gateway.answer import DELIVERED, FAULT, Answer
from mockserver.gateway.pipeline import Gateway

__all__ = ["DELIVERED", "FAULT", "Answer", "Gateway"]
