"""Starting a command on Windows, which has neither a shell's search nor process groups."""

import ctypes
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_CREATE_SUSPENDED = 0x4
_EXTENDED_LIMITS = 9
_KILL_ON_JOB_CLOSE = 0x2000


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION. Only the flags are set."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set_to_affinity", ctypes.c_size_t * 4),
        ("classes", ctypes.c_uint32 * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits", ctypes.c_size_t * 4),
    )


def command_line(command: Sequence[str], env: Mapping[str, str]) -> str:
    """Windows itself looks only for `.exe` files, and npm, npx and vitest are `.cmd` files."""
    name, *arguments = command
    suffixes = re.findall(r"[^;]+", env.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower())
    names = [name] if Path(name).suffix.lower() in suffixes else [name + each for each in suffixes]
    folders = ["", *(env.get("PATH", "").split(os.pathsep) if Path(name).name == name else ())]
    files = (Path(folder.strip('"'), each) for folder in folders for each in names)
    program = str(next((file.absolute() for file in files if file.is_file()), name))
    if not program.lower().endswith((".bat", ".cmd")):
        return subprocess.list2cmdline([program, *arguments])
    line = " ".join(map(_for_batch, [program, *arguments]))
    if re.search(r"[\r\n]|%.+%", line):  # no quoting keeps cmd.exe from acting on these
        raise OSError(0, "a .cmd or .bat file cannot be given a line break or %NAME%")
    return f'"{env.get("COMSPEC", "cmd.exe")}" /d /v:off /s /c "{line}"'


def _for_batch(word: str) -> str:
    """cmd.exe reads the line first. Outside quotes, it would act on `&`, `|`, `>` and `^`."""
    if re.fullmatch(r"[\w@:./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


@contextmanager
def started(
    command: Sequence[str], env: Mapping[str, str], **streams: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Windows ends a job's processes when its handle closes, as it does even if we are killed."""
    if sys.platform != "win32":
        raise NotImplementedError
    kernel, ntdll = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("ntdll")
    kernel.CreateJobObjectW.restype = ctypes.c_void_p
    line = command_line(command, env)
    # Python writes a pipe in the system's code page, and Future AGI's SDK then dies on an emoji.
    env = {"PYTHONIOENCODING": "utf-8", **env}
    # It starts suspended, so that it can have no child before it is in the job.
    with subprocess.Popen(line, env=env, creationflags=_CREATE_SUSPENDED, **streams) as process:
        job, limits = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), _Limits()
        handle, limits.flags = ctypes.c_void_p(process._handle), _KILL_ON_JOB_CLOSE
        try:
            if not (
                kernel.SetInformationJobObject(
                    job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
                )
                and kernel.AssignProcessToJobObject(job, handle)
            ):
                raise ctypes.WinError(ctypes.get_last_error())
            ntdll.NtResumeProcess(handle)
            yield process
        finally:
            kernel.CloseHandle(job)
            process.kill()
