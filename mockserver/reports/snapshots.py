"""Transcripts saved as files, so that a change in a conversation shows up as a diff."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import unified_diff
from hashlib import blake2b
from itertools import groupby, islice
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from ..datasets import Dataset
from ..rules import Finding, Rule
from ..text.printable import listed, shared_start
from .model import ConversationReport, Report, grouped
from .stored import NoSuchFile, read_stored

CHANGED = Rule("snapshot.changed", "must", "A conversation equals its snapshot.")
MISSING = Rule("snapshot.missing", "must", "Every conversation has a snapshot.")
INCOMPLETE = Rule("snapshot.incomplete", "must", "A conversation shows all of its tool calls.")
UNUSED = Rule("snapshot.unused", "warning", "Every snapshot has a conversation.")
KEPT = Rule("snapshot.not-updated", "warning", "`--update` writes only what passed.")

SNAPSHOT_RULES = (CHANGED, MISSING, INCOMPLETE, UNUSED, KEPT)

_COMPARED_LINES = 200  # difflib takes quadratic time, and no more than this could be shown
_DIFF_LINES = 60
_ALIKE_LINES = 15
_CONTEXT_LINES = 3
_LINE = re.compile(r"^.{0,300}$|.{1,120}?\. |.{1,120}", re.MULTILINE)
"""A long line is compared in sentences or pieces, so that a diff shows where it differs."""


class _Snapshot(BaseModel, extra="forbid"):
    """Leaves out what differs between right runs: the platform, latency and tool call ids."""

    transcript: list[str]
    exit_reason: str

    @classmethod
    def of(cls, conversation: ConversationReport) -> Self:
        lines = [f"{speaker}: {text}" for speaker, text, _ in conversation.spoken_rows()]
        return cls(transcript=lines, exit_reason=conversation.exit_reason)

    def lines(self) -> list[str]:
        return _LINE.findall("\n".join([*self.transcript, f"ended: {self.exit_reason}"]))


class _SnapshotFile(BaseModel, extra="forbid"):
    version: Literal[1]
    dataset: str
    scenarios: dict[str, list[_Snapshot]]
    """One snapshot for each time that the command runs the scenario."""


class Snapshots:
    """A folder with a file for each dataset. `datasets` are whole, whatever was chosen."""

    def __init__(self, folder: Path, datasets: Iterable[Dataset], *, some_chosen: bool) -> None:
        self._folder = folder
        self._some_chosen = some_chosen
        self._loaded = {each.name: [s.name for s in each.scenarios] for each in datasets}

    def path(self, dataset: str) -> Path:
        """The hash keeps apart names that differ only in case or punctuation."""
        slug = "-".join(re.findall(r"[a-z0-9]+", dataset.lower()))[:60] or "dataset"
        return self._folder / f"{slug}-{blake2b(dataset.encode(), digest_size=4).hexdigest()}.snap"

    def check_readable(self, chosen: Mapping[str, list[str]], updating: bool) -> None:
        """Before a long run. An update needs an old file only for the scenarios that it keeps."""
        for dataset, scenarios in chosen.items():
            if not (updating and scenarios == self._loaded[dataset]):
                self._read(dataset)

    def compare(self, report: Report) -> Iterator[Finding]:
        yield from _incomplete(report)
        for dataset, conversations in report.by_dataset.items():
            left, missing = self._read(dataset), []
            for each in conversations:
                if not left.get(each.scenario):
                    missing.append(each.title)
                elif (before := left[each.scenario].pop(0)) != (now := _Snapshot.of(each)):
                    diff = _diff(before.lines(), now.lines())
                    yield CHANGED.broken(f"{dataset} / {each.title} changed:\n{diff}")
            if names := listed(missing):
                yield MISSING.broken(f"{dataset}: no snapshot of {names}. `--update` writes them.")
            not_chosen = set(self._scenarios_of(dataset)) - {c.scenario for c in conversations}
            if names := listed([name for name in left if left[name] and name not in not_chosen]):
                yield UNUSED.broken(f"{dataset}: {names} did not run. `--update` drops them.")

    def updated(self, report: Report) -> dict[Path, str]:
        """The files to write. What was held back is noted in the report.

        A run that fails changes none: when an agent is broken, even the conversations that nothing
        judged, or that a script ends, are wrong.
        """
        report.findings += _incomplete(report)
        if report.passed is False:
            report.findings.append(KEPT.broken("The run failed, so no snapshot was changed."))
            return {}
        files = {}
        for dataset, conversations in report.by_dataset.items():
            ran = grouped(conversations, lambda each: each.scenario)
            fresh = {
                name: list(map(_Snapshot.of, repeats))
                for name, repeats in ran.items()
                if all(each.passed is not False for each in repeats)  # a gate may have allowed one
            }
            if failed := listed([name for name in ran if name not in fresh]):
                message = f"{dataset}: {failed} failed, and got no new snapshot."
                report.findings.append(KEPT.broken(message))
            # In the dataset's order, so that shards and a whole run give the same bytes.
            names = dict.fromkeys([*self._scenarios_of(dataset), *ran])
            known = fresh if len(fresh) == len(names) else self._read(dataset) | fresh
            scenarios = {name: known[name] for name in names if name in known}
            file = _SnapshotFile(version=1, dataset=dataset, scenarios=scenarios)
            files[self.path(dataset)] = file.model_dump_json(indent=2) + "\n"
        return files

    def _scenarios_of(self, dataset: str) -> list[str]:
        """Of one that the client created, a partial run cannot tell which are gone."""
        return self._loaded.get(dataset) or (list(self._read(dataset)) if self._some_chosen else [])

    def _read(self, dataset: str) -> dict[str, list[_Snapshot]]:
        advice = "Restore it, or rewrite it with `--update` and every scenario."
        try:
            return read_stored(self.path(dataset), _SnapshotFile, "a snapshot", advice).scenarios
        except NoSuchFile:
            return {}


def _incomplete(report: Report) -> Iterator[Finding]:
    """Whatever the agent did with the calls that are not shown, it would equal its snapshot."""
    for cause, affected in grouped(report.conversations, lambda each: each.left_out).items():
        if cause:
            names = listed([f"{each.dataset} / {each.title}" for each in affected])
            yield INCOMPLETE.broken(f"A snapshot of {names} may lack a tool call: {cause}.")


def _diff(before: list[str], now: list[str]) -> str:
    """The first differences, in time that grows with the length alone."""
    start = max(shared_start(before, now) - _CONTEXT_LINES, 0)
    old, new = before[start:][:_COMPARED_LINES], now[start:][:_COMPARED_LINES]
    diff = list(unified_diff(old, new, "snapshot", "now", lineterm=""))
    shown: list[str] = []
    for mark, alike in groupby(diff, key=lambda line: line[0]):
        shown += ["@@"] if mark == "@" else islice(alike, _ALIKE_LINES)  # its numbers would be off
    if len(diff) > len(shown[:_DIFF_LINES]) or _COMPARED_LINES in (len(old), len(new)):
        shown[_DIFF_LINES:] = ["… Only the first differences are shown."]
    return "\n".join(shown)
