"""The forms' fields. Each shows a value as text, and reads back what was typed.

`read` raises ValueError in the form's own words. It returns None for "leave the key out", and it
is given the old value, so that the parts which were not edited stay exactly as they were written.
"""

import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, get_args

from flask import request
from pydantic import TypeAdapter

from ..datasets.base import MAX_LONG_TURNS, MAX_TURNS, as_list
from ..datasets.criteria import COUNTING, INPUTS, EvaluatorChoice
from ..datasets.document import BadText, Document, flatten, plain_copy, quote
from ..datasets.persona import PersonaName
from ..datasets.read_csv import LISTED_NAME, lines_of, one_or_several
from ..datasets.read_json import parse_json
from ..datasets.writing import Number, json_data, json_text, unquoted
from ..text.printable import with_lf

Data = dict[str, Any]
Row = tuple[str, ...]

_STARTS_AS_JSON = re.compile(r'\s*[{\["]')
_LOOKS_LIKE_AN_OBJECT = re.compile(r'\s*(\{|\[\s*["{\[]|"[^"\n]*"\s*:)')
_NAME = re.compile(rf'"(?:[^"]|"")*"|{LISTED_NAME.pattern}')


def changed(data: Data, changes: Data) -> Data:
    """None stands for a key to remove."""
    return {k: v for k, v in (data | changes).items() if v is not None or k not in changes}


def as_text(value: object) -> str:
    """Browsers send every kind of line break as CR LF, so fields know only LF."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else with_lf(str(value))


def typed_rows(name: str, columns: Any) -> list[Row]:
    cells = (map(as_text, request.form.getlist(f"{name}.{key}")) for key in columns)
    return list(zip_longest(*cells, fillvalue=""))


@dataclass
class Text:
    label: str
    hint: str = ""
    rows: int = 1
    options: dict[str, str] | None = None
    kind = "text"
    """The macro that draws it."""

    def show(self, value: object) -> Any:
        return as_text(value)

    def sent(self, name: str) -> object:
        return as_text(request.form.get(name))

    def read(self, text: Any, old: object, /) -> object:
        if not (text := text.strip()):
            return None
        if isinstance(old, Number | bool):
            return unquoted(text)
        return text + "\n" if as_text(old).endswith("\n") else text  # as a YAML block ends


class Count(Text):
    def read(self, text: str, old: object) -> object:
        return super().read(text, Number())


class Flag(Text):
    kind = "flag"

    def show(self, value: object) -> bool:
        return TypeAdapter(bool).validate_python(value or False)

    def sent(self, name: str) -> bool:
        return name in request.form

    def read(self, ticked: bool, old: object) -> bool | None:
        return ticked or None


class Lines(Text):
    joint = "\n"
    split: Any = staticmethod(lines_of)

    def show(self, value: object) -> str:
        return self.joint.join(map(self._piece, _items(value)))

    def read(self, text: str, old: object) -> object:
        known = {piece: [item] for item in _items(old) for piece in self.split(self._piece(item))}
        items = (known.get(piece) or self._read(piece) for piece in self.split(text))
        return [item for each in items for item in each] or None

    def _piece(self, item: object) -> str:
        return as_text(item).replace("\n", " ")

    def _read(self, piece: str, /) -> Any:
        return [piece]


class Names(Lines):
    """As in CSV, commas and semicolons separate them, unless a name stands in double quotes."""

    joint = ", "
    split = _NAME.findall

    def _piece(self, item: object) -> str:
        name = super()._piece(item).replace('"', '""')
        return f'"{name}"' if re.search('[,;"]', name) else name

    def _read(self, piece: str) -> list[str]:
        return [piece[1:-1].replace('""', '"') if re.fullmatch('".*"', piece) else piece]


class Phrases(Lines):
    """`a | b` is either of them, `/a+/` is a regex, and a JSON list holds phrases as they are."""

    def _piece(self, item: object) -> str:
        if not isinstance(item, dict):
            return super()._piece(item)
        if "regex" in item:
            return f"/{self._piece(item['regex'])}/"
        return " | ".join(map(self._piece, as_list(item["any"])))

    def _read(self, line: str) -> object:
        if re.match(r'\[\s*"', line):
            return _json(line)
        choices = [
            {"regex": each[1:-1]} if re.fullmatch("/.+/", each) else self._words(each)
            for each in re.findall(r"(/.+?/|.+?)(?: \| |$)", line)
        ]
        return [{"any": choices}] if len(choices) > 1 else choices

    def _words(self, text: str) -> str:
        return text


class ForbiddenPhrases(Phrases):
    """Two that were read as one would pass an agent that says both."""

    def _words(self, text: str) -> str:
        if doubt := one_or_several(text):
            raise ValueError(doubt)
        return text


class Arguments(Text):
    def show(self, value: object) -> str:
        return json_text(value) if value else ""

    def read(self, text: str, old: object) -> object:
        return _json_object(text) or None


class Result(Text):
    """Plain text, or JSON if it starts as JSON does."""

    def show(self, value: object) -> str:
        is_json = _STARTS_AS_JSON.match(str(value))  # as any list or mapping does
        return json_text(value) if is_json else as_text(value)

    def read(self, text: str, old: object) -> object:
        return _json(text) if _STARTS_AS_JSON.match(text) else super().read(text, old)


class Evaluators(Text):
    kind = "evaluators"
    names = tuple(INPUTS)

    def show(self, value: object) -> set[str]:
        return set(map(_evaluator, as_list(COUNTING if value is None else value)))

    def sent(self, name: str) -> set[str]:
        return set(request.form.getlist(name))

    def read(self, ticked: set[str], old: object) -> object:
        kept = [each for each in _items(old) if _evaluator(each) in ticked]
        return kept + sorted(ticked - self.show(kept))


class Table(Text):
    """Shows rows of texts, or else one text."""

    kind = "table"
    columns: dict[str, Text]

    def sent(self, name: str) -> object:
        if name in request.form:
            return super().sent(name)
        rows = typed_rows(name, self.columns)
        while rows and _is_blank(rows[-1]):
            rows.pop()
        return rows

    def with_blanks(self, name: str, rows: list[Row]) -> list[Row]:
        """As many rows as the form had, and more if its button asks for them."""
        count = max(len(rows) + 2, len(typed_rows(name, self.columns)))
        if request.form.get("action") == f"extend {name}":
            count += 3
        return rows + [("",) * len(self.columns)] * (count - len(rows))


@dataclass(kw_only=True)
class Rows(Table):
    """A list of mappings, with a column for each key. The first may stand alone, as bare text."""

    columns: dict[str, Text]

    def show(self, value: object) -> list[Row]:
        return [
            tuple(column.show(self._mapping(item).get(key)) for key, column in self.columns.items())
            for item in _items(value)
        ]

    def read(self, rows: list[Row], old: object) -> object:
        pairs = enumerate(zip_longest(rows, _items(old)), 1)
        return [self._item(n, row, item) for n, (row, item) in pairs if not _is_blank(row)] or None

    def _mapping(self, item: object) -> Data:
        return item if isinstance(item, dict) else changed({}, {next(iter(self.columns)): item})

    def _item(self, number: int, row: Any, old: object) -> object:
        item = self._mapping(old)
        for (key, column), text in zip(self.columns.items(), row, strict=True):
            try:
                if text != column.show(item.get(key)):
                    item = changed(item, {key: column.read(text, item.get(key))})
            except ValueError as error:
                raise ValueError(f"row {number}, {column.label}: {error}") from None
        bare = item.get(next(iter(self.columns)))
        is_short = len(item) == 1 and isinstance(bare, str | bool) and not isinstance(old, dict)
        return bare if is_short else item


class Pairs(Table):
    """Rows of names and values, or JSON. Nested values are shown as JSON."""

    columns = {"name": Text("Name"), "value": Text("Value")}

    def show(self, value: object) -> object:
        if not isinstance(value, dict | None):
            return as_text(value)
        pairs = (value or {}).items()
        if any(isinstance(each, dict | list | None) for _, each in pairs):
            return json_text(value, 2)
        return [(as_text(name), as_text(each)) for name, each in pairs]

    def read(self, shown: Any, old: object) -> object:
        old = old if isinstance(old, dict) else {}
        value = _json_object(shown) if isinstance(shown, str) else self._from_rows(shown, old)
        if empty := _empty_fields(value) - _empty_fields(old):
            raise ValueError(f"{quote(min(empty))} has no value. Give it one, or remove it.")
        return value or None

    def switched(self, shown: object, old: object) -> object:
        value = self.read(shown, old) or {}
        if isinstance(shown, list):
            return json_text(value, 2)
        if isinstance(rows := self.show(value), str):
            raise ValueError("a table cannot hold plain text or nested values. Edit them here.")
        return rows

    def _from_rows(self, rows: list[Row], old: Data) -> Data:
        known = {(as_text(name), as_text(value)): name for name, value in old.items()}
        pairs: Data = {}
        for number, (typed, text) in enumerate(rows, 1):
            name = known.get((typed, text), typed.strip())
            if name in pairs:
                raise ValueError(f"has {quote(name)} twice. Keep one of them.")
            if (typed, text) in known:
                pairs[name] = old[name]
            elif name and text.strip():
                pairs[name] = text if type(old.get(name)) is str else unquoted(text)
            elif name or text.strip():
                raise ValueError(f"row {number} needs a {'value' if name else 'name'}")
        return pairs


class PairsOrText(Pairs):
    def read(self, shown: object, old: object) -> object:
        is_text = isinstance(shown, str) and not _LOOKS_LIKE_AN_OBJECT.match(shown)
        return Text.read(self, shown, old) if is_text else super().read(shown, old)


def _items(value: object) -> Any:
    return [] if value is None else as_list(value)


def _is_blank(row: Any) -> bool:
    return not "".join(row or ()).strip()


def _evaluator(choice: object) -> str:
    return EvaluatorChoice.model_validate(plain_copy(Document("", choice))).use


def _json_object(text: str) -> Any:
    if not re.match(r"\s*(\{|\Z)", text):
        raise ValueError('must start with {, as in {"order": "A-1"}')
    return _json(text.rstrip() or "{}")


def _json(text: str) -> object:
    try:
        parse_json(text)  # it refuses a repeated key, and explains a mistake
    except BadText as error:
        raise ValueError(f"line {error.line} is {error}" if error.line else error) from None
    return json_data(text)


def _empty_fields(value: Data) -> set[str]:
    with Document("", value).checked() as document:
        flat = flatten(plain_copy(document), (), document)
    return {name for name, text in flat.items() if text is None}


_PHRASES = "One phrase a line. Write “a | b” for either of them, and “/a+/” for a regex."
_FOR_THE_JUDGE = "One a line. Only --judge-model judges them."
_GUIDELINES = {
    "guidelines.must_say": Phrases("The agent must say at some point", _PHRASES, 2),
    "guidelines.never_say": ForbiddenPhrases("The agent must never say", "One a line.", 2),
    "guidelines.never_call": Names(
        "The agent must never call", "Tools, with commas between them. Expected calls are allowed."
    ),
    "guidelines.instructions": Lines("Guidelines in plain words", _FOR_THE_JUDGE, 2),
}
_ENDINGS = {"": "Goes on", "goal_achieved": "Goal achieved", "abandoned": "Gives up"}
_LINE = {"say": Text("The user says"), "end": Text("Then", options=_ENDINGS)}

DATASET_FIELDS = {
    "name": Text("Name", "Future AGI's run_test_name. Netra takes it as dataset_id too."),
    "description": Text("Description", rows=2),
    "tags": Names("Tags", 'With commas between them. Quote one that holds a comma: "EU, UK".'),
    "id": Text("Id", "Optional. The hosted dataset's id lets existing code run unchanged."),
    "long_conversations": Flag(f"Allow long conversations, of up to {MAX_LONG_TURNS} turns"),
    "reports_tools": Flag("The agent's tool calls reach the mock: if none is seen, none was made"),
    "evaluators": Evaluators(
        "Evaluators",
        "Facts, success and guidelines can fail a conversation even if their evaluator is off. "
        "One that the file tunes keeps its settings while it stays ticked.",
    ),
    **_GUIDELINES,
}

SCENARIO_FIELDS = {
    "name": Text("Name", "Leave it empty to have it numbered."),
    "goal": Text(
        "Goal", "What the user wants, as in “You want a refund for damaged headphones.”", 2
    ),
    "persona.base": Text("Persona", options={n: n.title() for n in get_args(PersonaName)}),
    "persona.insists": Count("Insists", "How often it asks again after a refusal."),
    "max_turns": Count("Max turns", f"Each is a message and its answer. {MAX_TURNS} if empty."),
    "user_data": PairsOrText(
        "User data",
        "What the user can tell the agent, such as order_number. The JSON box also takes plain "
        "text.",
    ),
    "facts": Pairs("Facts", "What the agent must tell the user, such as a fee or a date."),
    "success.agent_says": Phrases("The agent must say", _PHRASES, 2),
    "success.tools_called": Rows(
        "The agent must call",
        'Arguments are optional JSON, such as {"order_id": "A-1"}. The call may have more. '
        "Result is optional too: the text or the JSON that shows success.",
        columns={
            "name": Text("Tool"),
            "arguments": Arguments("Arguments"),
            "result": Result("Result"),
            "after": Names("Only after"),
        },
    ),
    "success.refuses": Flag("The agent must refuse the request"),
    "accepted": Rows(
        "Sentences that a person found right",
        "One with a value counts only for a fact with that value, and a “remark” only beside a "
        "refusal. Empty a row to remove it.",
        columns={"sentence": Text("Sentence"), "value": Text("Value")},
    ),
    **_GUIDELINES,
    "script": Rows(
        "Script",
        "The user's lines, from the opening on. {order_number} stands for that user data.",
        columns=_LINE,
    ),
    "rules": Rows(
        "Rules",
        "Set replies, which are tried first on every turn.",
        columns={"when": Phrases("When the agent says"), **_LINE, "times": Count("Times")},
    ),
    "behavior": Text("Behaviour", "How the user acts. Only --user-model obeys it.", 2),
    "criteria": Lines("Criteria", _FOR_THE_JUDGE, 2),
    "outcome": Text("Outcome", "The hoped-for result. Only --judge-model judges it.", 2),
    "tags": Names("Tags", "With commas between them. The option --tag chooses by them."),
}
