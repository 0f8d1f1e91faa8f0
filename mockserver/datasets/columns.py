"""What the header of a CSV column means: `Max Turns`, `user_data.order_number`, `script.2.end`."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from .base import Part, parts_under
from .document import TOO_DEEP, Keys
from .limits import MAX_DEPTH
from .model import Dataset, Line, Scenario
from .persona import Persona
from .spellings import (
    OTHER_TOOLS_KEYS,
    PROVIDER_CONFIG,
    SCENARIO_KEYS,
    SCENARIO_SPELLINGS,
    unknown_key,
)

Content = Literal["text", "speech", "line", "names", "phrases", "sentences", "data"]
"""Trimmed text; untouched text; speech or a JSON line; then, each of which may be JSON instead:
names with commas between them; a phrase on each line; a sentence on each line; text."""

_SCENARIO_KEYS = [*Scenario.model_fields, *sorted(SCENARIO_KEYS - Scenario.model_fields.keys())]
_DATASET_KEYS = [key for key in Dataset.model_fields if key != "scenarios"]
_DATASET_COLUMNS = {"dataset": "name", "dataset_name": "name", "dataset_id": "id"}
_DATASET_COLUMNS |= {key: key for key in ("evaluators", "long_conversations", "reports_tools")}
_FREE_FIELDS = ("user_data", "facts")
_TOOLS_OWN = ("arguments", "result")
"""The names under these are the tool's, so they stay as written."""
_NAME_LISTS = ("tags", "tools_called", "never_call", "after", "evaluators")
_PHRASE_LISTS = ("agent_says", "must_say", "never_say", "when", "any", "criteria")
_TEXTS = {"name", "goal", "outcome", "behavior", "description", "sentence", *SCENARIO_SPELLINGS}
_TEXTS |= {"conversation_branch", "branch_category"}


class Column(NamedTuple):
    of_dataset: bool
    keys: Keys
    content: Content
    short_form: str = ""
    """The field that the cell fills when other columns add to the same part."""


def _find(written: str, keys: Iterable[str]) -> str | None:
    def fold(name: str) -> str:
        return "".join(name.replace("_", "").replace("-", "").casefold().split())

    wanted = fold(written)
    return next((key for key in keys if fold(key) == wanted), None)


def is_known(header: str) -> bool:
    return _find(header[:100].partition(".")[0], [*_SCENARIO_KEYS, *_DATASET_COLUMNS]) is not None


def parse_column(header: str) -> Column | None:
    """None for a column that is not for us. Raises ValueError if the header means nothing."""
    if not header.strip() or OTHER_TOOLS_KEYS.match(header.strip().lower()):
        return None
    first, *rest = steps = [step.strip() for step in header.split(".")]
    if len(steps) > MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if shortcut := _find(first, _DATASET_COLUMNS):
        dotted = shortcut == "dataset" and rest
        return _walk(Dataset, rest if dotted else [_DATASET_COLUMNS[shortcut], *rest])
    if rest and (key := _find(first, _FREE_FIELDS)):
        name = ".".join(rest)
        # "User Data.Order Number" was restyled as a whole; "user_data.orderID" is as meant.
        return Column(False, (key, name if first == key else _unstyled(name)), "text")
    return _walk(Scenario, steps)


def _unstyled(name: str) -> str:
    words = re.split(r"[\s_]+", name)
    return "_".join(word.lower() if word.isupper() or word.istitle() else word for word in words)


def _walk(root: type[Part], steps: list[str]) -> Column:
    keys: list[str | int] = []
    parts = [root]  # what the keys so far can lead to
    for index, step in enumerate(steps):
        if keys and keys[-1] in _TOOLS_OWN:
            content: Content = "speech" if steps[-1] == "regex" else "data"
            return Column(root is Dataset, (*keys, *steps[index:]), content)
        if step.isdecimal() and len(step) < 7 and keys:
            keys.append(int(step))
            continue
        known = [name for part in parts for name in part.model_fields]
        if not keys:
            known = _DATASET_KEYS if root is Dataset else _SCENARIO_KEYS
        key = _find(step, known)
        if key is None and parts not in ([], [Persona]):  # Future AGI's persona takes any key
            advice = "" if keys else " To keep a column of notes, start its name with x-."
            raise ValueError(unknown_key(step, known, "column") + advice)
        keys.append(key or _unstyled(step))
        parts = [p for part in parts if key in part.model_fields for p in parts_under(part, key)]
    short_form = parts[0].short_form if parts else ""
    return Column(root is Dataset, tuple(keys), _content(keys, parts), short_form)


def _content(keys: list[str | int], parts: list[type[Part]]) -> Content:
    last = keys[-1]
    if parts == [Line] and isinstance(last, int):
        return "line"
    if last in ("say", "regex"):
        return "speech"
    if last in _NAME_LISTS:
        return "names"
    if last in _PHRASE_LISTS:
        return "phrases"
    if last == "accepted":
        return "sentences"
    return "text" if last in _TEXTS or PROVIDER_CONFIG in keys[:-1] else "data"
