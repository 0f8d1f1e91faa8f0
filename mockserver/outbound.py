"""The calls that simmock makes to a model, and to a server that it checks."""

import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from .addresses import is_loopback
from .errors import InputError
from .settings import MB

MAX_ANSWER_BYTES = 32 * MB
_LONGEST_PAUSE = 60


def check_key(name: str, key: str) -> None:
    """Before it is sent, since the HTTP library's own error would quote the key."""
    if not re.fullmatch(r"(?! )[ -~]*(?<! )", key):
        raise InputError(f"{name} cannot go in a header. Look for a stray line break.")


def fetch(
    method: str, url: str, headers: Mapping[str, str], body: bytes, timeout: float
) -> tuple[int, Mapping[str, str], bytes]:
    """One exchange on a connection of its own. It raises OSError if no whole answer comes."""
    import requests  # slow to load, and replaying a tape needs none of it
    from urllib3.exceptions import HTTPError

    content, deadline = bytearray(), time.monotonic() + timeout
    with requests.Session() as session:
        session.trust_env = not is_loopback(urlsplit(url).hostname or "")  # to skip proxies
        roots = os.environ.get("SSL_CERT_FILE") or None
        settings: Any = session.merge_environment_settings(url, {}, True, roots, None)
        try:
            request = requests.Request(method, url, headers, data=body).prepare()
            # A bare adapter keeps no cookies, reads no .netrc and knows nothing of redirects.
            with session.get_adapter(url).send(request, timeout=timeout, **settings) as answer:
                while chunk := answer.raw.read1(64 * 1024, decode_content=True):
                    content += chunk
                    if len(content) > MAX_ANSWER_BYTES:
                        raise OSError(f"the answer is larger than {MAX_ANSWER_BYTES // MB} MB")
                    if time.monotonic() > deadline:  # the library's timeout is for each read
                        raise TimeoutError
        except (HTTPError, ValueError) as error:
            raise OSError(str(error)) from error
    return answer.status_code, answer.headers, bytes(content)


def seconds_to_wait(retry_after: str, otherwise: float) -> float:
    try:
        seconds = float(retry_after)
    except ValueError:
        seconds = otherwise
        with suppress(ValueError):
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    return min(seconds, _LONGEST_PAUSE) if seconds >= 0 else otherwise
