"""The simulated user: speaks when no rule or script does.

Hearing goes clauses -> asks -> matching -> answers -> request. `readback` and `figures` check
what is read back, and `consent` what is proposed. `conduct` decides what to do about the request,
and `voice` puts that into words.
"""

from simmock.mockserver.reading.fields import Field, fields_of, holds
from simmock.mockserver.reading.questions.request import Request, read_request
from simmock.mockserver.simulation.user.conduct import SimulatedUser

__all__ = ["Field", "Request", "SimulatedUser", "fields_of", "holds", "read_request"]
