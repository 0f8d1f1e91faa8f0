"""Rules about a run or a check as a whole. The mock's own are in `mockserver/rules.py`."""

from simmock.mockserver.rules import Rule

SOMETHING_RUNS = Rule(
    "run.something-runs", "must", "At least one conversation runs, or a check exercises a rule."
)
COMMAND_SUCCEEDS = Rule("run.command-succeeds", "must", "The command exits with 0, in time.")
DATASET_RUNS = Rule("run.dataset-runs", "must", "The dataset named by `--dataset` is run.")

RUN_RULES = (COMMAND_SUCCEEDS, SOMETHING_RUNS, DATASET_RUNS)

COMPLETE = Rule("check.complete", "must", "Every chosen rule that applies is tried to the end.")
STILL_FAILING = Rule("check.known-failures", "must", "Every rule listed as failing still fails.")
