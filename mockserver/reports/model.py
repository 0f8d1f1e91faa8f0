"""What happened on a mock, judged. The JSON form is what `--json` and /__mock__/report give."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, Field, computed_field, model_validator

from ..judge.checks import PASSED, Acceptance, Check, VerdictName
from ..judge.finished import Evaluation
from ..judge.progress import FactStatus
from ..judge.tools import CallCheck
from ..llm.tally import ModelUsage
from ..rules import PASS_RATE, SOMETHING_JUDGED, Finding
from ..text.printable import counted, listed, printable, with_numbers
from ..turns import ExitReason

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")

ChangeKind = Literal["worse", "unjudged", "new", "better", "gone"]
"""Gravest first. Only stored reports have `unjudged`, since losing a verdict is `worse`."""
BROKEN_OFF: tuple[ExitReason, ...] = ("failed", "unfinished", "error")
_NOTHING_JUDGED = (
    "No conversation was judged, so nothing is known about the agent. Give a scenario `success`, "
    "`facts` or `guidelines`, or add an evaluator of your own: a script's own `end` checks "
    "nothing. To test only the client, use "
)
_FAILURES_SHOWN = 5


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _optional(description: str | None = None) -> Any:
    """Left out of the JSON when there is nothing to say."""
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


def _as_yaml(value: object) -> str:
    """JSON is YAML too, and stays on one line."""
    return printable(json.dumps(value, ensure_ascii=False))


class ToolUse(BaseModel):
    """A call with its result. A result that matches no call has no name."""

    id: str | None
    name: str | None
    arguments: str | None
    result: str | None = None


class Message(BaseModel):
    role: Literal["user", "agent"]
    text: str
    move: str | None = _optional("What the user meant to do with its line.")
    understood: bool | None = _optional("False if the user guessed this line.")
    refused: bool | None = _optional("True if the mock did not take this turn of the agent's.")
    tool_calls: list[ToolUse] | None = _optional()
    latency_ms: float | None = _optional()
    tokens: float | None = _optional()
    model: str | None = _optional()


class FactEvidence(BaseModel):
    expected: str
    turn: int | None
    quote: str | None


class ConversationReport(BaseModel):
    dataset: str
    scenario: str
    fingerprint: str | None = _optional("Of the scenario's user. It survives a move or a new name.")
    platform: str
    run: int = Field(description="Counts one key's runs of this dataset on this platform.")
    repeat: int = Field(
        default=1, description="Counts the times that one run handed the scenario out."
    )
    attempt: int = Field(description="Above 1 if the client opened the conversation again.")
    goal: str
    persona: str
    behavior: str | None = _optional()
    provider: str | None = _optional()
    model: str | None = _optional()
    exit_reason: ExitReason
    verdict: VerdictName
    passed: bool | None = Field(description="False for an inconclusive verdict too.")
    reason: str
    excused: str | None = _optional("Why this verdict does not fail the run.")
    transcript: list[Message]
    stray_calls: list[ToolUse] | None = _optional("Of no turn, and in the way of some check.")
    left_out: str = Field(default="", exclude=True, description="Why a call may not be shown.")
    facts: dict[str, FactStatus]
    evidence: dict[str, FactEvidence] = Field(
        description="For each fact, the turn that decided it."
    )
    tools: list[CallCheck] = Field(
        default=[], description="Each expected call, beside the actual one."
    )
    checks: list[Check] = Field(default=[], description="Those that made the verdict.")
    evaluations: list[Evaluation]

    @model_validator(mode="before")
    @classmethod
    def _with_verdict(cls, data: Any) -> Any:
        """A stored report may have only `passed`."""
        if isinstance(data, dict) and "verdict" not in data:
            names = (name for name, passed in PASSED.items() if passed is data.get("passed"))
            return data | {"verdict": next(names, None)}
        return data

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        """People edit a baseline by hand."""
        if self.passed is not PASSED[self.verdict]:
            raise ValueError("its `passed` does not go with its `verdict`")
        if self.facts.keys() != self.evidence.keys():
            raise ValueError("its `facts` and `evidence` do not name the same facts")
        return self

    @property
    def key(self) -> tuple[str, str]:
        return self.dataset, self.scenario

    @property
    def turns(self) -> int:
        return max(len(self.transcript) - 1, 0) // 2

    @property
    def title(self) -> str:
        counts = {"run": self.run, "repeat": self.repeat, "attempt": self.attempt}
        later = [f"{noun} {number}" for noun, number in counts.items() if number > 1]
        return f"{self.scenario} ({', '.join(later)})" if later else self.scenario

    @property
    def ending(self) -> str:
        return f"{self.exit_reason} after {counted(self.turns, 'turn')}"

    @property
    def explanation(self) -> str:
        return f"{self.reason} Allowed: {self.excused}." if self.excused else self.reason

    @property
    def broken_off(self) -> bool:
        return self.exit_reason in BROKEN_OFF

    @property
    def fails_run(self) -> bool:
        return self.passed is False and not self.excused

    @property
    def is_beyond_a_rate(self) -> bool:
        """A rate allows for an agent that varies. It allows no breach, and no lack of evidence."""
        return any(c.is_prohibition or c.unseen for c in self.checks if c.outcome != "holds")

    @property
    def platform_results(self) -> dict[str, Evaluation]:
        """One for each name. A platform knows only scores, and a pass must hide no other result."""
        judged = [each for each in self.evaluations if each.passed is not None]
        unmet = [each for each in judged if not each.passed]
        return {each.name: each for each in judged + unmet}

    @property
    def to_accept(self) -> list[Acceptance]:
        """The entries of `accepted` that would settle its undecided checks."""
        entries = (entry for check in self.checks for entry in check.accept)
        return list({(each.sentence, each.value): each for each in entries}.values())

    def accepted_yaml(self) -> str:
        """The lines to paste into the scenario, if there are any."""
        items = [each.model_dump() if each.value else each.sentence for each in self.to_accept]
        lines = [f"  - {_as_yaml(item)}" for item in items]
        return "\n".join(["accepted:", *lines]) if lines else ""

    def rule_yaml(self) -> str:
        """The lines to paste in place of a guess, if one left it inconclusive."""
        guess = next((check.guess for check in self.checks if check.guess), None)
        if guess is None or self.verdict != "inconclusive":
            return ""
        if guess.when is None:
            return "script:\n  - say: YOUR OPENING LINE"
        return f"rules:\n  - when: {_as_yaml(guess.model_dump()['when'])}\n    say: YOUR ANSWER"

    def to_paste(self) -> list[str]:
        """The lines that would settle it. They are YAML, so never wrap them."""
        offers = {
            "If the agent was right, add this to the scenario:": self.accepted_yaml(),
            "To replace the guess, fill this in and add it to the scenario:": self.rule_yaml(),
        }
        return [line for how, yaml in offers.items() if yaml for line in (how, *yaml.split("\n"))]

    def spoken_rows(self) -> Iterator[tuple[str, str, str]]:
        """(label, text, note) for all that was said and called."""
        for message in self.transcript:
            for use in message.tool_calls or ():
                shown = f"{use.name}({use.arguments})" if use.name else "(no call)"
                yield "tool", shown if use.result is None else f"{shown} -> {use.result}", ""
            text = f"{message.text} (refused)".strip() if message.refused else message.text
            move = "" if message.move == "script" else message.move  # it needs no explaining
            yield message.role, text, "guessed" if message.understood is False else move or ""

    def rows(self) -> Iterator[tuple[str, str, str]]:
        """Those, and then each fact and missed call."""
        yield from self.spoken_rows()
        for name, status in self.facts.items():
            turn = self.evidence[name].turn
            yield "fact", f"{name}: {status}{f' in turn {turn}' if turn else ''}", ""
        for call in (each for each in self.tools if not each.met):
            expected = "…" if call.expected == "{}" else with_numbers(call.expected)
            yield "expect", f"{call.name}({expected})", ""
            if call.actual is None:
                yield "actual", "no such call was seen", ""
            else:
                paths = listed([difference.path for difference in call.differences])
                note = f"turn {call.turn}{f', differs in {paths}' if paths else ''}"
                yield "actual", f"{call.name}({call.actual})", note

    def transcript_text(self) -> str:
        lines = [
            f"{label + ':':6} " + text.replace("\n", "\n       ") + (f"  [{note}]" if note else "")
            for label, text, note in self.rows()
        ]
        return "\n".join([*lines, *self.to_paste()])

    def as_text(self) -> str:
        heading = f"{self.dataset} / {self.title}: {self.verdict}, {self.exit_reason}."
        return f"{heading} {self.reason}\n{self.transcript_text()}".rstrip()


class PassRate(BaseModel):
    dataset: str
    scenario: str
    passed: int = 0
    judged: int = 0
    inconclusive: int = Field(default=0, description="Of those judged.")
    flaky: bool = Field(
        default=False, description="It both passed and failed among one run's repeats."
    )

    @classmethod
    def of(cls, conversations: Sequence[ConversationReport]) -> Self:
        rate = cls(dataset=conversations[0].dataset, scenario=conversations[0].scenario)
        for each in conversations:
            rate.add(each.verdict)
        # The agent may have been changed between two runs, so they say nothing of flakiness.
        for run in grouped(conversations, lambda each: (each.platform, each.run)).values():
            last_attempts = {each.repeat: each.verdict for each in run}
            rate.flaky |= {"passed", "failed"} <= set(last_attempts.values())
        return rate

    def add(self, verdict: VerdictName) -> None:
        self.passed += verdict == "passed"
        self.inconclusive += verdict == "inconclusive"
        self.judged += verdict != "not_judged"

    def __str__(self) -> str:
        if self.judged > 1:
            rest = f", {self.inconclusive:,} inconclusive" if self.inconclusive else ""
            return f"{self.passed:,} of {self.judged:,} passed{rest}"
        if self.inconclusive:
            return "inconclusive"
        return "passed" if self.passed else "failed" if self.judged else "not judged"

    @property
    def share(self) -> str:
        """For use under a heading that says what is counted."""
        return str(self).replace(" passed", "") + (", flaky" if self.flaky else "")


class Change(BaseModel):
    """How a scenario's verdicts differ from those in the baseline."""

    dataset: str
    scenario: str
    kind: ChangeKind
    before: str = Field(description='In words, as in "2 of 3 passed".')
    now: str
    checks: list[str] = Field(default=[], description="The notes of the checks that are worse.")


class PlannedScenario(BaseModel):
    name: str
    fingerprint: str
    goal: str
    chosen: bool = Field(description="By the run as a whole, for whichever shard.")


class PlannedDataset(BaseModel):
    name: str
    digest: str = Field(description="Of all that it says, however its file is laid out.")
    scenarios: list[PlannedScenario]


class Plan(BaseModel):
    """What a run set out to do. With it, the reports of shards can prove that they make a whole."""

    shard: int = Field(ge=1, description="Counts from 1. A run that was not split is 1 of 1.")
    shards: int = Field(ge=1)
    options: dict[str, bool | int | str | list[str] | None] = Field(
        description="Those that shape a conversation or its verdict, such as `--seed`."
    )
    datasets: list[PlannedDataset] = Field(description="Each that was loaded, whole.")

    @property
    def chosen(self) -> list[tuple[str, str]]:
        return [(d.name, each.name) for d in self.datasets for each in d.scenarios if each.chosen]


class Report(BaseModel):
    version: Literal[1] = Field(default=1, description="Of this format.")
    conversations: list[ConversationReport]
    findings: list[Finding]
    not_run: list[str] = Field(description="Datasets that were loaded but never started.")
    journal_dropped: int = Field(description="Requests that left the journal. No rule needs them.")
    protocol_only: bool = Field(
        default=False, description="The client was judged, and the agent was not."
    )
    has_snapshots: bool = Field(
        default=False, description="The conversations were held to snapshots."
    )
    min_pass_rate: float | None = _optional("The share of judged conversations that had to pass.")
    changes: list[Change] | None = _optional("Since the baseline, if there was one.")
    models: ModelUsage | None = _optional("Calls and tokens, if a model or a tape was used.")
    plan: Plan | None = _optional("Only `simmock run` writes it.")
    _was_asserted: bool = False

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pass_rates(self) -> list[PassRate]:
        """Of the scenarios that were judged more than once."""
        scenarios = grouped(self.judged, lambda each: each.key).values()
        return [PassRate.of(each) for each in scenarios if len(each) > 1]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool | None:
        """Null where nothing could be judged."""
        if self.broken_rules or any(each.fails_run for each in self.conversations):
            return False
        return True if self.judged else None

    @property
    def ok(self) -> bool:
        """Whether something ran and nothing failed."""
        return bool(self.conversations) and self.passed is not False

    @property
    def by_dataset(self) -> dict[str, list[ConversationReport]]:
        return grouped(self.conversations, lambda each: each.dataset)

    @property
    def judged(self) -> list[ConversationReport]:
        return [each for each in self.conversations if each.passed is not None]

    @property
    def broken_rules(self) -> set[str]:
        """Those that fail the run."""
        return {each.rule for each in self.findings if each.level == "must"}

    @property
    def was_asserted(self) -> bool:
        return self._was_asserted

    @property
    def is_inconclusive(self) -> bool:
        """It does not pass, and only for want of a decision."""
        failing = {each.verdict for each in self.conversations if each.fails_run}
        # If failures alone had missed the pass rate, the gate would have excused none of them.
        return failing == {"inconclusive"} and self.broken_rules <= {PASS_RATE.id}

    def failures(self) -> list[ConversationReport]:
        """Those that fail the run come first, and each scenario once before any comes twice."""
        by_scenario = grouped((c for c in self.judged if not c.passed), lambda each: each.key)
        in_turn = filter(None, chain(*zip_longest(*by_scenario.values())))
        return sorted(in_turn, key=lambda each: (not each.fails_run, each.verdict != "failed"))

    def nothing_judged(self) -> Iterator[Finding]:
        """For the command line, where a run needs verdicts unless its options say otherwise."""
        if not (self.judged or self.protocol_only or self.has_snapshots):
            yield SOMETHING_JUDGED.broken(f"{_NOTHING_JUDGED}--protocol-only or --snapshot.")

    def summary(self) -> tuple[str, str]:
        """The headline and the totals."""
        counts = Counter(each.verdict for each in self.conversations)
        excused = Counter(each.verdict for each in self.conversations if each.excused)
        parts = []
        for name in ("passed", "failed", "inconclusive", "not_judged"):
            if counts[name] or name in ("passed", "failed"):
                allowed = f" ({excused[name]:,} allowed)" if excused[name] else ""
                parts.append(f"{counts[name]:,} {name.replace('_', ' ')}{allowed}")
        if self.findings:
            parts.append(counted(len(self.findings), "finding"))
        totals = f"{counted(len(self.conversations), 'conversation')}: {', '.join(parts)}"
        if self.is_inconclusive:
            return "INCONCLUSIVE", totals
        return "FAILED" if self.passed is False else "PASSED", totals

    def notes(self) -> Iterator[str]:
        """What the totals do not say, a sentence each."""
        if self.not_run:
            yield f"Not run: {listed(self.not_run, 20)}."
        if flaky := [rate.scenario for rate in self.pass_rates if rate.flaky]:
            yield f"Flaky: {listed(flaky, 20)}."
        if guessed := sum(m.understood is False for c in self.conversations for m in c.transcript):
            yield f"The simulated user guessed {counted(guessed, 'line')}."
        if self.changes == []:
            yield "No verdict has changed since the baseline."
        has_rate = self.min_pass_rate is not None
        if has_rate and PASS_RATE.id not in self.broken_rules:  # or else a finding says it
            yield self.pass_rate_text()
        if has_rate and any(each.is_beyond_a_rate for each in self.conversations):
            yield "No pass rate allows a forbidden call or phrase, or a check that had no evidence."
        if self.models:
            yield from self.models.sentences()
        if self.protocol_only:
            yield "Only the client's use of the protocol was checked."

    def lacking(self, required: Mapping[str, list[str]], repeats: int = 1) -> Iterator[str]:
        """Each dataset, or part of one, that did not run, in the first repeat that lacks any."""
        ran = {(*each.key, each.repeat) for each in self.conversations}
        for dataset, names in required.items():
            for repeat in range(1, repeats + 1):
                if missed := [name for name in names if (dataset, name, repeat) not in ran]:
                    part = f"{listed(missed)} of {dataset!r}" if missed != names else repr(dataset)
                    yield part if repeat == 1 else f"{part} in repeat {repeat}"
                    break

    def pass_rate_text(self) -> str:
        passed, judged = sum(c.verdict == "passed" for c in self.conversations), len(self.judged)
        share = 1000 * passed // max(judged, 1) / 10  # rounded down, never up to the bar
        return (
            f"{passed:,} of {counted(judged, 'judged conversation')} passed ({share:g}%), and the "
            f"minimum is {100 * (self.min_pass_rate or 0):g}%."
        )

    def assert_passed(self, *, protocol_only: bool = False) -> None:
        """With `protocol_only`, the rules must hold and each conversation must reach its end."""
        __tracebackhide__ = True
        if text := self.failure_text(protocol_only):
            raise AssertionError(text)
        self._was_asserted = True

    def failure_text(self, protocol_only: bool = False) -> str:
        parts = [str(each) for each in self.findings if each.level == "must"]
        if not self.conversations:
            parts.append("No conversation ran, so nothing was checked.")
        elif self.passed is None and not (protocol_only or self.protocol_only):
            parts.append(f"{_NOTHING_JUDGED}`assert_passed(protocol_only=True)`.")
        failed = [c for c in self.failures() if (c.broken_off if protocol_only else c.fails_run)]
        parts += [each.as_text() for each in failed[:_FAILURES_SHOWN]]
        if more := failed[_FAILURES_SHOWN:]:
            parts.append(f"{len(more)} more conversations did not pass.")
        return printable("\n\n".join(parts))
