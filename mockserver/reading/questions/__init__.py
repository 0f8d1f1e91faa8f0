"""What an agent's message asks of the user."""

from collections.abc import Sequence

from simmock.mockserver.reading.fields import Field
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.questions.request import read_request_for


def asked_for(reading: Reading, fields: Sequence[Field]) -> list[Field]:
    """The fields that the message asks for, in the order asked."""
    return read_request_for(reading.raw, fields, "").fields if reading.own else []


def misread(reading: Reading, fields: Sequence[Field]) -> list[Field]:
    """The fields that the message reads back with a wrong value."""
    return read_request_for(reading.raw, fields, "").misread if reading.own else []
