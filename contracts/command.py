"""Running a user's command so that nothing of it is left behind."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from simmock.mockserver.errors import InputError

_GRACE_SECONDS = 2


@contextmanager
def started(
    command: Sequence[str], variables: Mapping[str, str], output: IO[bytes] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Leaving the block ends the command and all that it started.

    With `output` it writes there and reads nothing; otherwise it shares our streams.
    """
    streams: dict[str, Any] = (
        {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output} if output else {}
    )
    try:
        process = subprocess.Popen(
            command, env=os.environ | variables, start_new_session=True, **streams
        )
    except OSError as error:
        raise InputError(f"Cannot run {shlex.join(command)}: {error.strerror}.") from None
    with _ended_afterwards(process):
        yield process


if sys.platform == "win32":

    @contextmanager
    def _ended_afterwards(process: subprocess.Popen[bytes]) -> Iterator[None]:
        try:
            yield
        finally:
            if process.poll() is None:
                kill = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
                subprocess.run(kill, capture_output=True, check=False)
            process.wait()

else:

    @contextmanager
    def _ended_afterwards(process: subprocess.Popen[bytes]) -> Iterator[None]:
        # The shell kills the group when its stdin closes, which happens even if we are killed.
        reaper = subprocess.Popen(
            ["/bin/sh", "-c", f"read _; kill -s KILL -- -{process.pid}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        with process, reaper:
            try:
                yield
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                        os.killpg(process.pid, signal.SIGTERM)
                        process.wait(_GRACE_SECONDS)
