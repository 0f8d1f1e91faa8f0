"""What users get wrong, and how to tell them."""

import os
import sys
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave is unusable. The message is complete: show it with no traceback."""


def compressed(encoding: str) -> str:
    return f"The body is compressed with {encoding[:40]!r}. Send it with no `Content-Encoding`."


def socket_trouble(error: OSError) -> str:
    """In the system's own words, in whose place asyncio and `socket` put the address."""
    if not error.errno or error.errno < 0:
        return error.strerror or repr(error)
    if sys.platform == "win32":  # its C library knows no errors of sockets
        from ctypes import FormatError

        return FormatError(error.errno).rstrip(".")
    return os.strerror(error.errno)


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """A sentence that names the nearest valid word or, failing that, the first few."""
    words = list(valid)
    by_folded = {word.casefold(): word for word in words}
    if near := get_close_matches(wrong[:200].casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[near[0]]!r}?"
    if not words:
        return "There are none to choose from."
    return f"Choose from {', '.join(map(repr, words[:10]))}{', …' if len(words) > 10 else '.'}"
