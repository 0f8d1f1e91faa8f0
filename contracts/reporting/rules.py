"""Rules about a run or a check as a whole. The mock's own are in `mockserver/rules.py`."""

from simmock.mockserver.report.model import NOTHING_JUDGED, Report
from simmock.mockserver.rules import Finding, Rule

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

COMPLETE = Rule("check.complete", "must", "Every chosen rule that applies is tried to the end.")
STILL_FAILING = Rule("check.known-failures", "must", "Every rule listed as failing still fails.")


def nothing_judged(report: Report) -> list[Finding]:
    is_judged = any(each.passed is not None for each in report.conversations)
    if is_judged or report.protocol_only or report.has_snapshots:
        return []
    return [SOMETHING_JUDGED.broken(f"{NOTHING_JUDGED}--protocol-only or --snapshot.")]
