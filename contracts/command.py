"""Running a user's command so that nothing of it is left behind."""

import os
import shlex
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from threading import Thread
from time import monotonic
from typing import Any

from simmock.mockserver.errors import InputError
from simmock.mockserver.rules import COMMAND_SUCCEEDS, Finding

_GRACE_SECONDS = 2
_TICK_SECONDS = 0.5


def exit_status(
    command: Sequence[str], variables: Mapping[str, str], timeout: float, tick: Callable[[], None]
) -> int | None:
    """None means that it was stopped. `tick` is called while it runs."""
    deadline = monotonic() + timeout
    with started(command, variables) as process:
        # `process.wait` with a timeout polls, and can notice the end 50 ms late.
        waiter = Thread(target=process.wait, daemon=True)
        waiter.start()
        while waiter.is_alive() and (left := deadline - monotonic()) > 0:
            tick()
            waiter.join(min(left, _TICK_SECONDS))
        return process.returncode


def findings_of(status: int | None, timeout: float, what: str = "The command") -> list[Finding]:
    if status is None:
        how = f"was stopped after {timeout:g} seconds"
    else:
        how = f"exited with {status}" if status > 0 else f"was ended by signal {-status}"
    return [] if status == 0 else [COMMAND_SUCCEEDS.broken(f"{what} {how}.")]


@contextmanager
def started(
    command: Sequence[str], variables: Mapping[str, str], **streams: Any
) -> Iterator[Popen[bytes]]:
    """Leaving the block ends the command and all that it started. `streams` are as for Popen."""
    with ExitStack() as stack:
        try:
            process = stack.enter_context(_started(command, os.environ | variables, **streams))
        except OSError as error:
            raise InputError(f"Cannot run {shlex.join(command)}: {error.strerror}.") from None
        yield process


if sys.platform == "win32":
    from .windows import started as _started
else:

    @contextmanager
    def _started(
        command: Sequence[str], env: Mapping[str, str], **streams: Any
    ) -> Iterator[Popen[bytes]]:
        def start_both() -> tuple[Popen[bytes], Popen[bytes]]:
            process = Popen(command, env=env, start_new_session=True, **streams)
            # The shell kills the group when its stdin closes, which happens even if we are killed.
            shell = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{process.pid}"]
            return process, Popen(
                shell, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )

        # Ctrl-C lands only in the main thread, so in another it cannot come between the two.
        with ThreadPoolExecutor(1) as starter:
            process, reaper = starter.submit(start_both).result()
        with process, reaper:
            try:
                yield process
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError, TimeoutExpired):
                        os.killpg(process.pid, signal.SIGTERM)
                        process.wait(_GRACE_SECONDS)
