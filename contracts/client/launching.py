"""Starting the client under test, and making sure that it stops."""

import asyncio
import ctypes
import inspect
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from io import BufferedReader
from threading import Thread

from ..command import started

Function = Callable[[dict[str, str]], object]
"""Takes the variables. An exception, or a returned number other than 0, stands for that exit."""

Client = Sequence[str] | Function

_BYTES_KEPT = 32_000


@contextmanager
def spawned(
    command: Sequence[str], variables: dict[str, str], output: bytearray
) -> Iterator[Future[int]]:
    """Gives the exit status to come. The end of what it prints is kept in `output`."""

    def keep_the_end(pipe: BufferedReader) -> None:
        with pipe:
            while chunk := pipe.read1():
                output[:] = (output + chunk)[-_BYTES_KEPT:]

    # A pipe and not a file, which a client that spins and prints could fill the disk with.
    reading, writing = os.pipe()
    reader = Thread(target=keep_the_end, args=(os.fdopen(reading, "rb"),), daemon=True)
    reader.start()
    with os.fdopen(writing, "wb") as pipe, started(command, variables, pipe) as process:
        status = Future[int]()
        Thread(target=lambda: status.set_result(process.wait()), daemon=True).start()
        yield status
    reader.join(1)  # a process that left the group may hold the pipe open


@contextmanager
def called(
    function: Function, variables: dict[str, str], output: bytearray
) -> Iterator[Future[int]]:
    """As `spawned`. The output is the function's traceback."""

    def call() -> int:
        try:
            result = function(variables)
            if inspect.iscoroutine(result):
                result = asyncio.run(result)
            return result if type(result) is int else 0
        except SystemExit as stop:
            return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            lines = [f"in {frame.name}, {frame.filename}:{frame.lineno}\n" for frame in frames]
            lines += traceback.format_exception_only(error)
            output.extend("".join(lines).encode(errors="replace"))
            return 1

    status = Future[int]()
    thread = Thread(target=lambda: status.set_result(call()), name="simmock-client", daemon=True)
    thread.start()
    try:
        yield status
    finally:
        if not status.done():
            # A thread cannot be killed. This ends it when it next runs Python code, if ever.
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
