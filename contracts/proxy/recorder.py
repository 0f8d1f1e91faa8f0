"""Turning the simulated user's lines into scripted datasets."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from simmock.mockserver.datasets import escape, parse_dataset, to_yaml
from simmock.mockserver.datasets.document import UNUSABLE
from simmock.mockserver.datasets.limits import MAX_LONG_TURNS, MAX_SCENARIOS, MAX_TURNS
from simmock.mockserver.datasets.writing import unique
from simmock.mockserver.files import numbered, write_atomically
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
    name: str = ""
    lines: tuple[str, ...] = ()
    closing: str | None = None
    """None until the user leaves. On Netra it then says nothing."""
    reason: str = ""


@dataclass(slots=True)
class _Recording:
    """Of one run test or dataset."""

    id: str
    name: str = ""
    scripts: list[_Script] = field(default_factory=list)
    """In the order in which they were handed out."""


class _Saved(NamedTuple):
    path: Path
    content: bytes

    def is_untouched(self) -> bool:
        try:
            return self.path.read_bytes() == self.content
        except OSError:
            return False


class Recorder:
    """It overwrites only what it wrote. The first dataset gets `path`, and others its siblings."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._files: dict[str, _Saved] = {}
        self._stems: dict[str, str] = {}
        self._edited: list[Path] = []
        self._recordings: dict[str, _Recording] = {}
        self._of_run: dict[str, _Recording] = {}
        self._scripts: dict[str, _Script] = {}
        self._of_turn: dict[str, _Script] = {}
        self._characters = 0
        self.has_news = self.is_full = False

    def see(self, asked: Asked | None, reply: Reply, told: Told | None) -> None:
        """Takes a successful exchange."""
        self.is_full = self._characters > MAX_CHARACTERS or len(self._scripts) > MAX_SCENARIOS
        if self.is_full:
            return
        self.has_news, args = True, reply.request.ids
        shows_a_call = asked is None or asked.step == "report"
        if shows_a_call and (script := self._scripts.get(args.get("call_execution_id", ""))):
            script.name = _text_at(reply, "scenario_name") or script.name
            script.reason = _text_at(reply, "ended_reason") or script.reason
        if asked is None or told is None:
            return
        if asked.step == "look-up":
            found = _text_at(reply, "result.run_test_id") or _text_at(reply, "result.runTestId")
            self._recording(found).name = args["run_test_name"]
        elif asked.step == "start":
            source = args.get("run_test_id") or str(reply.request.fields().get("datasetId"))
            recording = self._recording(source)
            named_in_body = "" if args else _text_at(reply, "data.datasetName") or recording.id
            recording.name = recording.name or named_in_body
            self._of_run[told.run_id or ""] = recording
        for chat_id in told.chat_ids:
            self._script(chat_id, told.run_id or asked.run_id)
        if told.lines or told.ended:
            self._hear(asked, told, _text_at(reply, "data.reason") if told.ended else "")

    def snapshot(self) -> list[_Recording]:
        """A copy, which can be saved while the traffic goes on."""
        self.has_news = False
        copies = (
            replace(each, scripts=[replace(script) for script in each.scripts if script.lines])
            for each in self._recordings.values()
        )
        return [each for each in copies if each.scripts]

    def save(self, recordings: list[_Recording], keys: Collection[str]) -> list[str]:
        """Returns a sentence about each file."""
        saved = [self._write(recording, keys) for recording in recordings]
        return [
            f"{path} was edited meanwhile, and is left as it is." for path in self._edited
        ] + saved

    def _recording(self, id_: str) -> _Recording:
        return self._recordings.setdefault(id_, _Recording(id_))

    def _script(self, chat_id: str, run_id: str | None) -> _Script:
        if chat_id not in self._scripts:
            recording = self._of_run.get(run_id or "") or self._recording("")
            recording.scripts.append(self._scripts.setdefault(chat_id, _Script()))
        return self._scripts[chat_id]

    def _hear(self, asked: Asked, told: Told, reason: str) -> None:
        own = self._of_turn.get(asked.turn_id or "")
        if asked.step == "open":
            own = self._script(asked.chat_id or "", asked.run_id)
            own.lines, own.closing = (), None
        elif own is None and asked.chat_id:
            own = self._scripts.get(asked.chat_id)
        if asked.step == "turn" and not (own and own.lines and own.closing is None):
            return  # its opening was not seen, or it has ended
        if own and told.ended and own.lines:
            own.closing, own.reason = "".join(line.text for line in told.lines), reason
            self._characters += len(own.closing)
            return
        for line in told.lines:
            script = own or self._scripts[line.chat_id or ""]
            if len(script.lines) <= MAX_LONG_TURNS:
                script.lines += (line.text,)
                self._characters += len(line.text) + 10
            if line.turn_id:
                self._of_turn[line.turn_id] = script

    def _write(self, recording: _Recording, keys: Collection[str]) -> str:
        scenarios: dict[str, dict[str, Any]] = {}
        for number, script in enumerate(recording.scripts[:MAX_SCENARIOS], 1):
            name = _clean(script.name, keys).strip() or f"conversation-{number}"
            name = unique(f"{name}-{number}" if name in scenarios else name, scenarios, "-")
            scenarios[name] = {"name": name, **_scenario(script, keys)}
        name = _clean(recording.name, keys)
        dataset = parse_dataset(
            {
                "name": name if name.strip() else self._stem(recording),
                "id": _clean(recording.id, keys),
                "long_conversations": any(s["max_turns"] > MAX_TURNS for s in scenarios.values()),
                "scenarios": list(scenarios.values()),
            },
            str(self._path),
        )
        path = self._store(recording.id, (_HEADER + to_yaml(dataset)).encode())
        said = f"Recorded {counted(len(scenarios), 'conversation')} in {path}, as {dataset.name!r}."
        if incomplete := sum("incomplete" in each.tags for each in dataset.scenarios):
            said += f" {incomplete:,} of them stop before the end, and are tagged `incomplete`."
        return said

    def _stem(self, recording: _Recording) -> str:
        """The name of a dataset that the client gave none: that of its first file."""
        return self._stems.setdefault(recording.id, next(self._free_paths()).stem)

    def _store(self, id_: str, content: bytes) -> Path:
        """Once somebody else has changed the file, the whole recording goes to a new one."""
        last = self._files.get(id_)
        if last and last.content == content and last.path.exists():
            return last.path
        if last and last.is_untouched():
            write_atomically(path := last.path, content)
        else:
            write_atomically(path := next(self._free_paths()), content, overwrite=False)
            if last and last.path != path and last.path.exists():
                self._edited.append(last.path)
        self._files[id_] = _Saved(path, content)
        return path

    def _free_paths(self) -> Iterator[Path]:
        return (path for path in numbered(self._path) if not path.exists())


def _scenario(script: _Script, keys: Collection[str]) -> dict[str, Any]:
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
