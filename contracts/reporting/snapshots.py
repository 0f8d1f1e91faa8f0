"""Transcripts saved as files, so that a change in a conversation shows up as a diff."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from hashlib import blake2b
from itertools import groupby, islice
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from simmock.contracts.files import write_text
from simmock.mockserver.errors import InputError
from simmock.mockserver.printable import listed
from simmock.mockserver.report import ConversationReport, Report
from simmock.mockserver.rules import Finding, Rule

CHANGED = Rule("snapshot.changed", "must", "A conversation equals its snapshot.")
MISSING = Rule("snapshot.missing", "must", "Every conversation has a snapshot.")
UNUSED = Rule("snapshot.unused", "warning", "Every snapshot has a conversation.")

SNAPSHOT_RULES = (CHANGED, MISSING, UNUSED)

_DIFF_LINES = 60


class _Snapshot(BaseModel):
    """Leaves out what differs between right runs: the platform, latency and tool call ids."""

    model_config = ConfigDict(extra="forbid")

    transcript: list[str]
    exit_reason: str

    @classmethod
    def of(cls, conversation: ConversationReport) -> "_Snapshot":
        lines = [f"{speaker}: {text}" for speaker, text in conversation.transcript_lines()]
        return cls(transcript=lines, exit_reason=conversation.exit_reason)

    def lines(self) -> list[str]:
        return "\n".join([*self.transcript, f"ended: {self.exit_reason}"]).split("\n")


class _SnapshotFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    dataset: str
    scenarios: dict[str, list[_Snapshot]]
    """One snapshot for each time that the command runs the scenario."""


def compare(report: Report, folder: Path) -> Iterator[Finding]:
    for dataset, conversations in _by_dataset(report):
        saved, seen = _read(folder, dataset), Counter[str]()
        missing = []
        for each in conversations:
            snapshots = saved.get(each.scenario, [])
            if seen[each.scenario] >= len(snapshots):
                missing.append(each.title)
            elif (before := snapshots[seen[each.scenario]]) != (now := _Snapshot.of(each)):
                diff = unified_diff(before.lines(), now.lines(), "snapshot", "now", lineterm="")
                shown = "\n".join(islice(diff, _DIFF_LINES))
                yield CHANGED.broken(f"{dataset} / {each.title} changed:\n{shown}")
            seen[each.scenario] += 1
        if missing:
            names = listed(missing)
            yield MISSING.broken(f"{dataset}: no snapshot of {names}. `--update` writes them.")
        if unused := [name for name in saved if seen[name] < len(saved[name])]:
            yield UNUSED.broken(f"{dataset}: {listed(unused)} did not run. `--update` drops them.")


def update(report: Report, folder: Path) -> None:
    """A scenario that did not reach its end keeps the snapshot that it had."""
    for dataset, conversations in _by_dataset(report):
        cut_short = {c.scenario for c in conversations if c.exit_reason in ("failed", "unfinished")}
        saved = _read(folder, dataset) if cut_short else {}
        scenarios: dict[str, list[_Snapshot]] = {}
        for each in conversations:
            if each.scenario not in cut_short:
                scenarios.setdefault(each.scenario, []).append(_Snapshot.of(each))
            elif each.scenario in saved:
                scenarios[each.scenario] = saved[each.scenario]
        file = _SnapshotFile(version=1, dataset=dataset, scenarios=scenarios)
        write_text(_path(folder, dataset), file.model_dump_json(indent=2) + "\n")


def _by_dataset(report: Report) -> Iterator[tuple[str, list[ConversationReport]]]:
    for dataset, group in groupby(report.conversations, key=lambda each: each.dataset):
        yield dataset, list(group)


def _path(folder: Path, dataset: str) -> Path:
    """The hash keeps apart names that differ only in case or punctuation."""
    slug = "-".join(re.findall(r"[a-z0-9]+", dataset.lower()))[:60] or "dataset"
    return folder / f"{slug}-{blake2b(dataset.encode(), digest_size=4).hexdigest()}.snap"


def _read(folder: Path, dataset: str) -> dict[str, list[_Snapshot]]:
    path = _path(folder, dataset)
    try:
        return _SnapshotFile.model_validate_json(path.read_bytes()).scenarios
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(
            f"{path}: not a snapshot that this release reads ({place}: {first['msg']}). "
            "Restore it, or rewrite it with `--update`."
        ) from None
