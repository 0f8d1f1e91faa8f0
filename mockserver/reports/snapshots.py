"""Transcripts saved as files, so that a change in a conversation shows up as a diff."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from hashlib import blake2b
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ..datasets import Dataset
from ..rules import Finding, Rule
from ..text.printable import listed, shorten
from .model import ConversationReport, Report
from .stored import NoSuchFile, read_stored

CHANGED = Rule("snapshot.changed", "must", "A conversation equals its snapshot.")
MISSING = Rule("snapshot.missing", "must", "Every conversation has a snapshot.")
UNUSED = Rule("snapshot.unused", "warning", "Every snapshot has a conversation.")
KEPT = Rule("snapshot.not-updated", "warning", "`--update` writes only what passed.")

SNAPSHOT_RULES = (CHANGED, MISSING, UNUSED, KEPT)

_DIFF_LINES = 60
_COMPARED_LINES = 200  # difflib takes quadratic time, and no more than this could be shown
_CONTEXT_LINES = 3
_LONGEST_LINE = 300


class _Snapshot(BaseModel):
    """Leaves out what differs between right runs: the platform, latency and tool call ids."""

    model_config = ConfigDict(extra="forbid")

    transcript: list[str]
    exit_reason: str

    @classmethod
    def of(cls, conversation: ConversationReport) -> "_Snapshot":
        lines = [f"{speaker}: {text}" for speaker, text, _ in conversation.rows(with_checks=False)]
        return cls(transcript=lines, exit_reason=conversation.exit_reason)

    def lines(self) -> list[str]:
        return "\n".join([*self.transcript, f"ended: {self.exit_reason}"]).split("\n")


class _SnapshotFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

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
        for dataset, conversations in _by_dataset(report):
            saved, seen = self._read(dataset), Counter[str]()
            missing = []
            for each in conversations:
                snapshots = saved.get(each.scenario, [])
                if seen[each.scenario] >= len(snapshots):
                    missing.append(each.title)
                elif (before := snapshots[seen[each.scenario]]) != (now := _Snapshot.of(each)):
                    diff = _diff(before.lines(), now.lines())
                    yield CHANGED.broken(f"{dataset} / {each.title} changed:\n{diff}")
                seen[each.scenario] += 1
            if missing:
                names = listed(missing)
                yield MISSING.broken(f"{dataset}: no snapshot of {names}. `--update` writes them.")
            not_chosen = set(self._scenarios_of(dataset)) - seen.keys()
            unused = [name for name in saved if seen[name] < len(saved[name])]
            if names := listed([name for name in unused if name not in not_chosen]):
                yield UNUSED.broken(f"{dataset}: {names} did not run. `--update` drops them.")

    def updated(self, report: Report) -> dict[Path, str]:
        """The files to write. What was held back is noted in the report.

        A run that fails changes none: when an agent is broken, even the conversations that nothing
        judged, or that a script ends, are wrong.
        """
        if report.passed is False:
            report.findings.append(KEPT.broken("The run failed, so no snapshot was changed."))
            return {}
        files = {}
        for dataset, conversations in _by_dataset(report):
            # A pass rate or a baseline may have let these through.
            if failed := dict.fromkeys(c.scenario for c in conversations if c.passed is False):
                message = f"{dataset}: {listed(list(failed))} failed, and got no new snapshot."
                report.findings.append(KEPT.broken(message))
            fresh: dict[str, list[_Snapshot]] = {}
            for each in conversations:
                if each.scenario not in failed:
                    fresh.setdefault(each.scenario, []).append(_Snapshot.of(each))
            files[self.path(dataset)] = self._file_text(dataset, fresh, failed)
        return files

    def _file_text(
        self, dataset: str, fresh: dict[str, list[_Snapshot]], failed: Collection[str]
    ) -> str:
        """In the dataset's order, so that shards and a whole run give the same bytes."""
        names = dict.fromkeys([*self._scenarios_of(dataset), *fresh, *failed])
        known = fresh if len(fresh) == len(names) else self._read(dataset) | fresh
        scenarios = {name: known[name] for name in names if name in known}
        file = _SnapshotFile(version=1, dataset=dataset, scenarios=scenarios)
        return file.model_dump_json(indent=2) + "\n"

    def _scenarios_of(self, dataset: str) -> list[str]:
        """Of one that the client created, a partial run cannot tell which are gone."""
        loaded = self._loaded.get(dataset, [])
        return loaded or (list(self._read(dataset)) if self._some_chosen else [])

    def _read(self, dataset: str) -> dict[str, list[_Snapshot]]:
        advice = "Restore it, or rewrite it with `--update` and every scenario."
        try:
            return read_stored(self.path(dataset), _SnapshotFile, "a snapshot", advice).scenarios
        except NoSuchFile:
            return {}


def _by_dataset(report: Report) -> Iterator[tuple[str, list[ConversationReport]]]:
    for dataset, group in groupby(report.conversations, key=lambda each: each.dataset):
        yield dataset, list(group)


def _diff(before: list[str], now: list[str]) -> str:
    """The first differences, in time that grows with the length alone."""
    start = max(_same_start(before, now) - _CONTEXT_LINES, 0)
    before, now = before[start:], now[start:]
    old, new = before[:_COMPARED_LINES], now[:_COMPARED_LINES]
    cut_off = max(len(before), len(now)) > _COMPARED_LINES
    hunks = list(SequenceMatcher(None, old, new, False).get_grouped_opcodes(_CONTEXT_LINES))
    if cut_off and len(hunks) > 1 and hunks[-1][-1][0] != "equal":
        hunks.pop()  # it may come only from where the lines were cut off
    lines = ["--- snapshot", "+++ now"]
    for hunk in hunks:
        lines.append(f"@@ line {start + hunk[0][1] + 1} @@")
        for tag, old_start, old_end, new_start, new_end in hunk:
            removed, added = old[old_start:old_end], new[new_start:new_end]
            if tag == "equal":
                lines += [f" {shorten(line, _LONGEST_LINE)}" for line in removed]
            else:
                lines += [*_marked("-", removed, added), *_marked("+", added, removed)]
    if cut_off or len(lines) > _DIFF_LINES:
        lines[_DIFF_LINES:] = ["… Only the first differences are shown."]
    return "\n".join(lines)


def _marked(mark: str, lines: list[str], others: list[str]) -> Iterator[str]:
    """A long line is shown from just before where it differs from its counterpart."""
    for number, line in enumerate(lines[: _DIFF_LINES // 3]):
        same = _same_start(line, others[number]) if number < len(others) else 0
        skipped = same - _LONGEST_LINE // 4 if same > _LONGEST_LINE // 2 else 0
        yield mark + shorten(f"…{line[skipped:]}" if skipped else line, _LONGEST_LINE)
    if len(lines) > _DIFF_LINES // 3:
        yield f"{mark}…"


def _same_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many items they share before they first differ."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
