"""Rules about a run as a whole. The mock's own are in `mockserver/rules.py`."""

from simmock.mockserver.rules import Rule

SOMETHING_RUNS = Rule(
    "run.something-runs", "must", "At least one conversation runs, or a check exercises a rule."
)
COMMAND_SUCCEEDS = Rule("run.command-succeeds", "must", "The command exits with 0, in time.")
DATASET_RUNS = Rule(
    "run.dataset-runs", "must", "Every dataset is run, or every one that `--dataset` names."
)
SOMETHING_JUDGED = Rule(
    "run.something-judged",
    "must",
    "A conversation is judged, unless `--protocol-only` or `--snapshot`.",
)
PASS_RATE = Rule("run.pass-rate", "must", "The share that passes reaches `--min-pass-rate`.")

KEEPS_VERDICTS = Rule(
    "run.keeps-verdicts", "must", "A scenario that `--baseline` has a verdict for still gets one."
)
EVERY_SHARD = Rule(
    "run.every-shard", "must", "`simmock report` gets each shard of one run, exactly once."
)
RUN_RULES = (
    COMMAND_SUCCEEDS,
    SOMETHING_RUNS,
    DATASET_RUNS,
    SOMETHING_JUDGED,
    PASS_RATE,
    KEEPS_VERDICTS,
    EVERY_SHARD,
)
