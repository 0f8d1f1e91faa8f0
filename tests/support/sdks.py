"""The vendors' real SDKs, each in an environment of its own, since their dependencies clash."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

QUIET = {
    "TRACELOOP_TELEMETRY": "false",
    "TRACELOOP_SYNC_ENABLED": "false",
    "METADATA_SERVER_DETECTION": "none",
}
"""Switches off what the SDKs' dependencies would send to hosts of their own."""

_FOLDER = Path(sys.prefix) / "sdks"


def make_environment(folder, *requirements):
    """Returns its interpreter."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    uv = [find_uv_bin(), "--quiet"]
    subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
    install = ["pip", "install", "--python", python, *requirements]
    subprocess.run([*uv, *install], check=True)
    return str(python)


@cache
def sdk_python(*requirements):
    """An interpreter that has the SDK. It is installed once, inside the tests' own environment."""
    _FOLDER.mkdir(exist_ok=True)
    folder = _FOLDER / "+".join(requirements).replace("==", "-")
    ready = folder / "ready"
    with FileLock(f"{folder}.lock"):
        if not ready.exists():
            python = make_environment(folder, *requirements)
            ready.write_text(python, encoding="utf-8")
    return ready.read_text(encoding="utf-8")
