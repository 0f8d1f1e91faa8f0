"""What the calls that simmock makes with `requests` have in common."""

import re
from time import monotonic
from typing import TYPE_CHECKING

from .errors import InputError
from .settings import MB

if TYPE_CHECKING:  # slow to load, and replaying a tape needs none of it
    from requests import Response

MAX_ANSWER_BYTES = 32 * MB


def check_key(name: str, key: str) -> None:
    """Before it is sent, since the HTTP library's own error would quote the key."""
    if not re.fullmatch(r"(?! )[ -~]*(?<! )", key):
        raise InputError(f"{name} cannot go in a header. Look for a stray line break.")


def whole_body(answer: "Response", deadline: float) -> bytes:
    """The library's timeout is for each read, and some servers send a space now and then."""
    content = bytearray()
    with answer:
        while chunk := answer.raw.read1(64 * 1024, decode_content=True):
            content += chunk
            if len(content) > MAX_ANSWER_BYTES:
                raise ValueError(f"the answer is larger than {MAX_ANSWER_BYTES // MB} MB")
            if monotonic() > deadline:
                raise TimeoutError
    return bytes(content)
