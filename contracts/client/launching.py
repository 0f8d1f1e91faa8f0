"""Starting the client under test, and making sure that it stops."""

import asyncio
import ctypes
import inspect
import os
import subprocess
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from io import BufferedReader
from threading import Thread

from simmock.contracts.command import started

Function = Callable[[dict[str, str]], object]
"""Takes the variables. An exception, or a returned number other than 0, stands for that exit."""

Client = Sequence[str] | Function

_CHUNK_BYTES = 1024
_CHUNKS_KEPT = 32


@dataclass
class Launched:
    wait: Callable[[float], int | None]
    """The exit status, or None if it is still running after so many seconds."""
    chunks: deque[bytes] = field(default_factory=lambda: deque(maxlen=_CHUNKS_KEPT))

    @property
    def output(self) -> str:
        """The end of it. Read it once the client has stopped."""
        return b"".join(self.chunks.copy()).decode(errors="replace")


def launched(client: Client, variables: dict[str, str]) -> AbstractContextManager[Launched]:
    return _called(client, variables) if callable(client) else _spawned(client, variables)


@contextmanager
def _spawned(command: Sequence[str], variables: dict[str, str]) -> Iterator[Launched]:
    def wait(seconds: float) -> int | None:
        try:
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def keep_the_end(pipe: BufferedReader) -> None:
        with pipe:
            while chunk := pipe.read1(_CHUNK_BYTES):
                client.chunks.append(chunk)

    client = Launched(wait)
    # A pipe and not a file, which a client that spins and prints could fill the disk with.
    reading, writing = os.pipe()
    reader = Thread(target=keep_the_end, args=(os.fdopen(reading, "rb"),), daemon=True)
    reader.start()
    with os.fdopen(writing, "wb") as output, started(command, variables, output) as process:
        yield client
    reader.join(1)  # a process that left the group may hold the pipe open


@contextmanager
def _called(function: Function, variables: dict[str, str]) -> Iterator[Launched]:
    status: list[int] = []

    def call() -> None:
        try:
            result = function(variables)
            if inspect.iscoroutine(result):
                result = asyncio.run(result)
            status.append(result if type(result) is int else 0)
        except SystemExit as stop:
            status.append(stop.code if isinstance(stop.code, int) else int(stop.code is not None))
        except BaseException as error:
            client.chunks.append(_described(error).encode(errors="replace"))
            status.append(1)

    def wait(seconds: float) -> int | None:
        thread.join(seconds)
        return status[0] if status else None

    client = Launched(wait)
    thread = Thread(target=call, name="simmock-client", daemon=True)
    thread.start()
    try:
        yield client
    finally:
        if not status:
            _interrupt(thread)


def _described(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    places = [f"in {frame.name}, {frame.filename}:{frame.lineno}\n" for frame in frames]
    return "".join(places + traceback.format_exception_only(error))


def _interrupt(thread: Thread) -> None:
    """A thread cannot be killed. This ends it when it next runs Python code, if it ever does."""
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
