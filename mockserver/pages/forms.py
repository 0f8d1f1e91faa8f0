"""Between a form's controls and a dataset's plain data.

A form shows only some of what a dataset can hold, and shows it as text. So a control that comes
back as it was shown changes nothing, and one that was edited changes only its own part.
"""

import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flask import request

from simmock.mockserver.datasets import parse_scenario
from simmock.mockserver.datasets.document import TOO_DEEP, repeated
from simmock.mockserver.datasets.evaluator import INPUTS
from simmock.mockserver.datasets.limits import MAX_TURNS
from simmock.mockserver.datasets.read_json import decoder, explain
from simmock.mockserver.errors import InputError

Data = dict[str, Any]
Rows = list[tuple[str, str]]

_TABLES = ("user_data", "facts")
_MORE_ROWS = 3


def typed(name: str) -> str:
    return _with_plain_newlines(request.form.get(name, ""))


def split_commas(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,\n]", text) if part.strip()]


def _with_plain_newlines(text: str) -> str:
    """Browsers send every kind of line break as CR LF."""
    return re.sub(r"\r\n?", "\n", text)


@dataclass
class Table:
    """User data or facts: rows of names and values, or else `text`."""

    rows: Rows = field(default_factory=list)
    text: str | None = None
    blank_rows: int = field(default=2, compare=False)

    @classmethod
    def of(cls, value: dict[str, str] | str) -> "Table":
        if isinstance(value, str):
            return cls(text=_with_plain_newlines(value))
        return cls([(_with_plain_newlines(k), _with_plain_newlines(v)) for k, v in value.items()])

    @classmethod
    def sent(cls, name: str) -> "Table":
        if name in request.form:
            return cls(text=typed(name))
        columns = (
            map(_with_plain_newlines, request.form.getlist(f"{name}.{column}"))
            for column in ("name", "value")
        )
        rows = list(zip(*columns, strict=False))
        filled = [(key, value) for key, value in rows if (key + value).strip()]
        return cls(filled, blank_rows=max(1, len(rows) - len(filled)))

    def value(self, name: str) -> Any:
        if self.text is None:
            for key, times in Counter(key.strip() for key, _ in self.rows).items():
                if times > 1:
                    raise InputError(f"{name}: {repeated(key)}")
            return {key.strip(): value for key, value in self.rows}
        if not self.text.strip():
            return {}
        is_plain_text = name == "user_data" and not self.text.lstrip().startswith("{")
        return self.text if is_plain_text else _from_json(name, self.text)

    def switched(self, name: str) -> "Table":
        value = self.value(name)
        if self.text is None:
            return Table(text=json.dumps(value, indent=2, ensure_ascii=False))
        if isinstance(value, str):
            raise InputError(f"{name}: only a JSON object can be shown as a table")
        return Table.of(getattr(parse_scenario({"goal": "-", name: value}, ""), name))


def _from_json(name: str, text: str) -> Any:
    def refuse(key: str) -> None:
        raise InputError(f"{name}: {repeated(key)}")

    try:
        return decoder(refuse).decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}: line {error.lineno}: {explain(error)}") from None
    except RecursionError:
        raise InputError(f"{name}: {TOO_DEEP}") from None


class Form:
    """`values` holds what the controls show: the data at first, and later what was sent."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self._shown: Data = {
            name: _with_plain_newlines(value) if isinstance(value, str) else value
            for name, value in self._controls().items()
        }
        self.values = dict(self._shown)
        self.problems: list[str] = []
        if request.method == "POST":
            self.values = {name: self._sent(name) for name in self._shown}

    def edited_data(self) -> Data:
        data, problems = dict(self.data), []
        for name, value in self.values.items():
            try:
                if value != self._shown[name]:
                    data |= self._change(name, value, data)
            except InputError as error:
                problems.append(str(error))
        if problems:
            raise InputError("\n".join(problems))
        return data

    def problems_of(self, name: str) -> list[str]:
        """A problem starts with its place, as in `facts.fee: must not be blank`."""
        own = (each for each in self.problems if each.startswith((f"{name}:", f"{name}.")))
        return [each.removeprefix(f"{name}: ").removeprefix(f"{name}.") for each in own]

    def _sent(self, name: str) -> Any:
        readers: dict[type, Callable[[str], Any]] = {
            str: typed,
            bool: request.form.__contains__,
            set: lambda name: set(request.form.getlist(name)),
            Table: Table.sent,
        }
        return readers[type(self._shown[name])](name)

    def _controls(self) -> Data:
        raise NotImplementedError

    def _change(self, name: str, value: Any, data: Data) -> Data:
        """The keys of the data that an edited control sets."""
        return {name: value.strip() or None}


class DatasetForm(Form):
    def _controls(self) -> Data:
        return {
            **{name: self.data.get(name, "") for name in ("name", "id", "description")},
            "tags": ", ".join(self.data.get("tags", ())),
            "long_conversations": self.data.get("long_conversations", False),
            "evaluators": {_evaluator(each) for each in self.data.get("evaluators", INPUTS)},
        }

    def _change(self, name: str, value: Any, data: Data) -> Data:
        if name == "name":
            return {name: value.strip()}
        if name == "tags":
            return {name: split_commas(value)}
        if name == "long_conversations":
            return {name: value}
        if name == "evaluators":
            kept = [each for each in data.get(name, INPUTS) if _evaluator(each) in value]
            chosen = kept + sorted(value - self._shown[name])
            is_default = len(chosen) == len(INPUTS) and all(each in chosen for each in INPUTS)
            return {name: None if is_default else chosen}
        return super()._change(name, value, data)

    @property
    def tuned(self) -> set[str]:
        return {each["use"] for each in self.data.get("evaluators", ()) if isinstance(each, dict)}


def _evaluator(choice: str | Data) -> str:
    return choice if isinstance(choice, str) else choice["use"]


class ScenarioForm(Form):
    def _controls(self) -> Data:
        persona = self.data.get("persona", {})
        return {
            **{name: self.data.get(name, "") for name in ("name", "goal", "behavior")},
            "persona": persona if isinstance(persona, str) else persona.get("base", "neutral"),
            "max_turns": str(self.data.get("max_turns", MAX_TURNS)),
            **{name: Table.of(self.data.get(name, {})) for name in _TABLES},
            **{
                f"success.{name}": "\n".join(filter(_fits_a_line, self._success(name)))
                for name in ("agent_says", "tools_called")
            },
        }

    def _change(self, name: str, value: Any, data: Data) -> Data:
        if name in _TABLES:
            return {name: value.value(name)}
        if name == "goal":
            return {name: value.strip()}
        if name == "persona" and self.has_custom_persona:
            return {name: data[name] | {"base": value}}
        if name.startswith("success."):
            key = name.removeprefix("success.")
            lines = [line.strip() for line in value.split("\n") if line.strip()]
            unshown = [each for each in self._success(key) if not _fits_a_line(each)]
            return {"success": data.get("success", {}) | {key: lines + unshown}}
        return super()._change(name, value, data)

    def rearrange(self, action: str) -> None:
        """Carry out a button that changes how a table is shown."""
        verb, _, name = action.partition(" ")
        if name in _TABLES and verb == "switch":
            self.values[name] = self.values[name].switched(name)
        elif name in _TABLES:
            self.values[name].blank_rows += _MORE_ROWS

    @property
    def has_custom_persona(self) -> bool:
        return isinstance(self.data.get("persona"), dict)

    @property
    def unshown(self) -> list[str]:
        names = [key for key in self.data if key not in self._shown and key != "success"]
        has_patterns = not all(map(_fits_a_line, self._success("agent_says")))
        return names + ["the patterns in agent_says"] * has_patterns

    def _success(self, key: str) -> list[Any]:
        return list(self.data.get("success", {}).get(key, ()))


def _fits_a_line(phrase: str | Data) -> bool:
    return isinstance(phrase, str) and not re.search(r"[\r\n]", phrase)
