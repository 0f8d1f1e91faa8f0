"""Turning the simulated user's lines into scripted datasets."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simmock.mockserver.datasets import escape, parse_dataset, to_yaml
from simmock.mockserver.datasets.base import MAX_LONG_TURNS, MAX_SCENARIOS, MAX_TURNS
from simmock.mockserver.datasets.document import UNUSABLE
from simmock.mockserver.datasets.writing import unique
from simmock.mockserver.files import free_path, write_atomically
from simmock.mockserver.state.client_rules import ClientAuditor
from simmock.mockserver.state.traffic import Asked, Told
from simmock.mockserver.text.masking import masked
from simmock.mockserver.text.printable import counted, shorten

from ..invariants.exchanges import Reply

MAX_CHARACTERS = 10_000_000
"""Of all lines together, so that the file stays below the size that a dataset may have."""

_HEADER = """\
# Recorded by `simmock proxy`. The user says the same lines, whatever the agent answers.
# The platform's verdicts were not recorded: `end` says only that the user left there.
# Add `success`, `facts` or `guidelines` to a scenario to judge the agent, or use --snapshot.
"""
_ACHIEVED = re.compile(
    r"(?i)(?:the )?(?:user's )?goal(?: was| has been)?[ _-](?:achieved|reached|met|fulfilled)"
)
_FIRST_CLAUSE = re.compile(r"(?i)[:;,.(](?! *(?:false|no)\W*$)| - ")
_RAN_OUT = re.compile(r"(?i)max.{0,5}turn")


@dataclass(slots=True)
class _Script:
    source: str
    """The id of its run test or dataset."""
    name: str = ""
    lines: tuple[str, ...] = ()
    closing: str | None = None
    """None until the user leaves. On Netra it then says nothing."""
    reason: str = ""


class Recorder:
    """It overwrites only what it wrote. The first dataset gets `path`, and others its siblings."""

    def __init__(self, path: Path, auditor: ClientAuditor) -> None:
        self._path, self._auditor = path, auditor
        self._scripts: dict[str | None, _Script] = {}
        """By chat, in the order in which they were handed out."""
        self._sources: dict[str | None, str] = {}
        """By run."""
        self._names: dict[str, str] = {}
        self._written: dict[str, tuple[Path, bytes]] = {}
        """By source, as the names are."""
        self._notes: dict[Path, str] = {}
        self._characters = 0
        self.has_news = self.is_full = False

    def see(self, reply: Reply, asked: Asked | None, told: Told) -> None:
        """Takes a successful exchange, once the auditor has seen it."""
        self.is_full = self._characters > MAX_CHARACTERS or len(self._scripts) > MAX_SCENARIOS
        if self.is_full:
            return
        self.has_news, ids = True, reply.request.ids
        if script := self._scripts.get(ids.get("call_execution_id")):  # a call may be shown whole
            script.name = _text_at(reply, "scenario_name") or script.name
            script.reason = _text_at(reply, "ended_reason") or script.reason
        if asked and asked.step == "look-up":
            found = _text_at(reply, "result.run_test_id") or _text_at(reply, "result.runTestId")
            self._names[found] = ids["run_test_name"]
        elif asked and asked.step == "start":
            source = ids.get("run_test_id") or str(reply.request.fields().get("datasetId"))
            self._sources[told.run_id] = source
            if not ids:
                self._names[source] = _text_at(reply, "data.datasetName") or source
        if asked:
            self._hear(asked, told, _text_at(reply, "data.reason"))

    def _hear(self, asked: Asked, told: Told, reason: str) -> None:
        source = self._sources.get(told.run_id or asked.run_id, "")
        for chat_id in told.chat_ids:
            self._scripts.setdefault(chat_id, _Script(source))
        chat = self._auditor.chat_of(asked)
        own = self._scripts.setdefault(chat.id, _Script(source)) if chat else None
        if own and asked.step == "open":
            own.lines, own.closing = (), None
        elif asked.step == "turn" and not (own and own.lines and own.closing is None):
            return  # its opening was not seen, or it has ended
        if own and own.lines and told.ended:
            own.closing, own.reason = "".join(line.text for line in told.lines), reason
            self._characters += len(own.closing)
            return
        for line in told.lines:
            script = own or self._scripts[line.chat_id]
            if len(script.lines) <= MAX_LONG_TURNS:
                script.lines += (line.text,)
                self._characters += len(line.text) + 10

    def snapshot(self) -> dict[str, list[_Script]]:
        """A copy by source, which can be saved while the traffic goes on."""
        self.has_news = False
        copies: dict[str, list[_Script]] = {}
        for script in self._scripts.values():
            if script.lines:
                copies.setdefault(script.source, []).append(replace(script))
        return copies

    def save(self, snapshot: dict[str, list[_Script]], keys: Collection[str]) -> list[str]:
        """Returns a sentence about each file."""
        saved = [self._write(source, scripts, keys) for source, scripts in snapshot.items()]
        return [*self._notes.values(), *saved]

    def _write(self, source: str, scripts: list[_Script], keys: Collection[str]) -> str:
        scenarios: dict[str, dict[str, Any]] = {}
        for number, script in enumerate(scripts[:MAX_SCENARIOS], 1):
            name = _clean(script.name, keys).strip() or f"conversation-{number}"
            name = unique(f"{name}-{number}" if name in scenarios else name, scenarios, "-")
            scenarios[name] = {"name": name, **_scenario(script, keys)}
        if not self._names.get(source, "").strip():  # it takes the name of its first file
            self._names[source] = free_path(self._path).stem
        dataset = {
            "name": _clean(self._names[source], keys),
            "id": _clean(source, keys),
            "long_conversations": any(s["max_turns"] > MAX_TURNS for s in scenarios.values()),
            "scenarios": list(scenarios.values()),
        }
        text = _HEADER + to_yaml(parse_dataset(dataset, str(self._path)))
        path = self._store(source, text.encode())
        said = (
            f"Recorded {counted(len(scenarios), 'conversation')} in {path}, as {dataset['name']!r}."
        )
        if incomplete := sum(bool(each["tags"]) for each in scenarios.values()):
            said += f" {incomplete:,} of them stop before the end, and are tagged `incomplete`."
        return said

    def _store(self, source: str, content: bytes) -> Path:
        """Once somebody else has changed the file, the whole recording goes to a new one."""
        path, last = self._written.get(source) or (free_path(self._path), None)
        is_ours = False
        with suppress(OSError):
            is_ours = path.read_bytes() == last
        if is_ours and content == last:
            return path
        if path.exists() and not is_ours:
            self._notes[path] = f"{path} was edited meanwhile, and is left as it is."
            path = free_path(self._path)
        write_atomically(path, content, overwrite=is_ours)
        self._written[source] = path, content
        return path


def _scenario(script: _Script, keys: Collection[str]) -> dict[str, object]:
    said = [_clean(text, keys) for text in script.lines[:MAX_LONG_TURNS]]
    # Only the last line of a script may be empty.
    lines: list[Any] = [escape(text) or " " for text in said]
    is_whole = script.closing is not None and len(said) == len(script.lines)
    if is_whole:
        closing = escape(_clean(script.closing or "", keys))
        reason = _FIRST_CLAUSE.split(script.reason)[0]  # the rest may tell of a failed payment
        # Future AGI tells a client no reason unless it asks. Without an `end`, the turns run out.
        if _ACHIEVED.fullmatch(reason.strip()):
            lines.append({"say": closing, "end": "goal_achieved"})
        elif not _RAN_OUT.search(reason) and (reason or not closing):
            lines.append({"say": closing, "end": "abandoned"})
        elif closing:
            lines.append(closing)
    return {
        "goal": shorten(" ".join(said[0].split()), 200) or "Get help.",
        "max_turns": len(said),
        "script": lines,
        "tags": [] if is_whole else ["incomplete"],
    }


def _clean(text: str, keys: Collection[str]) -> str:
    return UNUSABLE.sub("\N{REPLACEMENT CHARACTER}", masked(text, keys))


def _text_at(reply: Reply, place: str) -> str:
    value = reply.find(place)
    return value if isinstance(value, str) else ""
