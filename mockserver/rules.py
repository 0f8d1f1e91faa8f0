"""Rules and findings. Those here are a run's: the client's, the mock's and the gates'."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

Level = Literal["must", "should", "warning"]
"""`must` fails a run, `should` fails only a strict check, and `warning` fails nothing."""


class Finding(BaseModel):
    rule: str
    level: Level
    message: str
    count: int = 1
    """How many times it happened."""

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}"


def added_up(findings: Iterable[Finding]) -> list[Finding]:
    """Those that say the same become one."""
    counts = Counter[tuple[str, Level, str]]()
    for each in findings:
        counts[each.rule, each.level, each.message] += each.count
    return [
        Finding(rule=rule, level=level, message=message, count=count)
        for (rule, level, message), count in counts.items()
    ]


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    level: Level
    requirement: str

    def broken(self, message: str, count: int = 1) -> Finding:
        return Finding(rule=self.id, level=self.level, message=message, count=count)


VALID_REQUEST = Rule(
    "client.valid-request", "must", "Every request has the path, method and body of an operation."
)
AUTHENTICATED = Rule("client.authenticated", "must", "Every request carries valid credentials.")
KNOWN_IDS = Rule(
    "client.known-ids", "must", "Requests name only datasets that exist and ids that were given."
)
FETCH_EVERY_BATCH = Rule(
    "client.fetch-every-batch", "must", "Batches are fetched until `has_more` is false."
)
BATCH_AFTER_LAST = Rule("client.batch-after-last", "must", "No batch is asked for after the last.")
SEND_BEFORE_INITIATE = Rule(
    "client.send-before-initiate", "must", "A conversation is opened before anything is sent on it."
)
INITIATE_ONCE = Rule("client.initiate-once", "must", "A conversation is opened only once.")
ANSWER_ONCE = Rule("client.answer-once", "must", "A Netra turn is answered only once.")
SEND_AFTER_END = Rule(
    "client.send-after-end", "must", "Nothing is sent on a conversation after its end."
)
FINISH_OR_REPORT = Rule(
    "client.finish-or-report", "must", "Every conversation is finished or reported as failed."
)
CLOSE_RUN = Rule("client.close-run", "should", "A Netra run is closed with a status.")

WITHIN_LIMITS = Rule(
    "mock.within-limits", "must", "Nothing that the verdict needs was turned away or evicted."
)
FAULTS_FIRE = Rule("mock.faults-fire", "must", "Every injected fault fires.")
NO_CRASH = Rule("mock.no-crash", "must", "The mock itself does not fail.")
UNKNOWN_PATH = Rule("mock.unknown-path", "warning", "Requests stay within the simulation APIs.")
NOT_SERVED = Rule(
    "mock.not-served", "warning", "Requests ask for nothing that the vendor has and simmock lacks."
)
IGNORED_FIELD = Rule("mock.ignored-field", "warning", "An added item has no misspelt field.")
LATE_FAILURE = Rule(
    "mock.late-failure", "warning", "No conversation is reported as failed after it has ended."
)

COMMAND_SUCCEEDS = Rule("run.command-succeeds", "must", "The command exits with 0, in time.")
SOMETHING_RUNS = Rule(
    "run.something-runs", "must", "At least one conversation runs, or a check exercises a rule."
)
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


def _defined_above(prefix: str) -> tuple[Rule, ...]:
    return tuple(r for r in globals().values() if isinstance(r, Rule) and r.id.startswith(prefix))


CLIENT_RULES, MOCK_RULES, RUN_RULES = map(_defined_above, ("client.", "mock.", "run."))
