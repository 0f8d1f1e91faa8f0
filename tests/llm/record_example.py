"""Records the example's tape against the stand-in: python -m tests.llm.record_example"""

import os
import subprocess
import sys

from tests.support import ROOT
from tests.support.model_server import ModelServer

EXAMPLE = ROOT / "examples" / "model_agent"
OPTIONS = ["--tape", "tape", "--user-model", "stand-in", "--judge-model", "stand-in"]

if __name__ == "__main__":
    run = [
        sys.executable,
        "-m",
        "simmock",
        "run",
        "scenarios.yaml",
        *OPTIONS,
        "--record",
        "--prune",
    ]
    with ModelServer() as model:
        command = [*run, "--", sys.executable, "simulate.py"]
        sys.exit(subprocess.call(command, cwd=EXAMPLE, env=os.environ | model.env))
