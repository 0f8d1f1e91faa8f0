"""What every request to the contract's routes goes through, whichever its platform."""

from simmock.mockserver.gateway.pipeline import Gateway
from simmock.mockserver.gateway.response import DELIVERED, FAULT, RawResponse

__all__ = ["DELIVERED", "FAULT", "Gateway", "RawResponse"]
