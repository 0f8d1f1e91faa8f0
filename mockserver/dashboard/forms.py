"""The forms for a dataset and a scenario: their fields, and what a submission changes.

A form shows only some of what a file can hold, and shows it as text. So a field that comes back as
it was shown changes nothing, and one that was edited changes only its own key.
"""

import re
from contextlib import suppress
from copy import deepcopy
from typing import Any, ClassVar, NamedTuple, get_args

from flask import request

from ..datasets.checking import check_dataset, check_scenario
from ..datasets.document import Document, GiveUp, Keys, plain_copy
from ..datasets.limits import MAX_LONG_TURNS, MAX_TURNS
from ..datasets.persona import Persona, PersonaName
from ..datasets.spellings import METADATA, SCENARIO_KEYS, respell_scenario
from ..datasets.writing import block_yaml
from ..errors import InputError
from .fields import (
    Arguments,
    Count,
    Data,
    Evaluators,
    Flag,
    Lines,
    Names,
    Pairs,
    Phrases,
    Result,
    Rows,
    Select,
    Table,
    Text,
    as_text,
    changed,
)
from .site import fingerprint

_MORE_ROWS = 3
_PHRASES = "One phrase a line. Write “a | b” for either of them, and “/a+/” for a regex."
_GUIDELINES = {
    "guidelines.must_say": Phrases("The agent must say at some point", _PHRASES, 2),
    "guidelines.never_say": Phrases("The agent must never say", "One a line.", 2, forbidden=True),
    "guidelines.never_call": Names(
        "The agent must never call", "Tools, with commas between them. Expected calls are allowed."
    ),
    "guidelines.instructions": Lines(
        "Guidelines in plain words", "One a line. Only --judge-model judges them.", 2
    ),
}
_ENDINGS = {"": "Goes on", "goal_achieved": "Goal achieved", "abandoned": "Gives up"}
_LINE = {"say": Text("The user says"), "end": Select("Then", options=_ENDINGS)}
_IN_THE_FORMS_WORDS = {
    r"give the dataset 'long_conversations: true'": "edit the dataset and allow long conversations",
    r"'(goal|name)' is missing": "must not be blank",
    r"'when' is missing": "needs something in “When the agent says”",
    r"\buser_data\b": "the user data",
    r" Quote (text|one) that [^.]*\.": "",
}


class Mistakes(InputError):
    """What is wrong with a submission, by the name of the field. "" is the form as a whole."""

    def __init__(self, problems: list[tuple[str, str]]) -> None:
        super().__init__("\n".join(message for _, message in problems))
        self.problems = problems


class Clash(NamedTuple):
    """A value that was changed both in the form and in the file."""

    label: str
    question: str
    """The name of its buttons. An answer holds only for the two versions that were shown."""
    versions: dict[str, str]
    answer: str | None


class Form:
    """`values` holds what the fields show: the data at first, and later what was sent."""

    noun: ClassVar[str]
    fields: ClassVar[dict[str, Text]]

    def __init__(self, data: Data) -> None:
        self.data = data
        self._expanded = data | self._in_long_form()
        self._shown = {name: each.show(self._old(name)) for name, each in self.fields.items()}
        self.values = dict(self._shown)
        if request.method == "POST":
            self.values = {name: each.sent(name) for name, each in self.fields.items()}
        self.problems: list[tuple[str, str]] = []
        self.clashes: list[Clash] = []

    def rearrange(self, action: str) -> None:
        """Carry out a button that changes how a table is shown."""
        verb, _, name = action.partition(" ")
        table = self.fields.get(name)
        if verb == "switch" and isinstance(table, Pairs):
            try:
                self.values[name] = table.switched(self.values[name], self._old(name))
            except ValueError as error:
                raise Mistakes([(name, str(error))]) from None
        elif isinstance(table, Table):
            self.values[name].blank_rows += _MORE_ROWS

    def problems_of(self, name: str) -> list[str]:
        return [message for place, message in self.problems if place == name]

    def is_in_use(self, names: tuple[str, ...]) -> bool:
        """Whether a folded group of fields has something to show."""
        action = request.form.get("action", "").partition(" ")[2]
        return action in names or any(
            self.problems_of(name) or self.values[name] != self.fields[name].show(None)
            for name in names
        )

    @property
    def is_undecided(self) -> bool:
        return any(each.answer is None for each in self.clashes)

    def _changes(self) -> Data:
        """The top-level keys that were edited."""
        changes: Data = {}
        problems = []
        for name in (name for name in self.fields if self.values[name] != self._shown[name]):
            key, _, inner = name.partition(".")
            try:
                value = self.fields[name].read(self.values[name], self._old(name))
            except ValueError as error:
                problems.append((name, str(error)))
                continue
            if inner:
                value = changed(changes.get(key, self._expanded.get(key)) or {}, {inner: value})
            changes[key] = None if value == {} else value
        if problems:
            raise Mistakes(problems)
        return changes

    def _merged(self, old: Any, mine: Any, theirs: Any, keys: Keys = ()) -> Any:
        """The file's value, with what the person changed. A list counts as one value."""
        if mine in (old, theirs):
            return theirs
        if theirs == old:
            return mine
        if all(isinstance(each, dict | None) for each in (old, mine, theirs)):
            old, mine, theirs = old or {}, mine or {}, theirs or {}
            merged = {
                key: self._merged(old.get(key), mine.get(key), theirs.get(key), (*keys, key))
                for key in mine | old
                if old.get(key) != mine.get(key)
            }
            if not keys and self.is_undecided:
                raise Mistakes([("", "The file has changed too. Choose below, and save again.")])
            return changed(theirs, merged) or None
        name, place = self._place(keys)
        label = ": ".join(filter(None, (name and self.fields[name].label, place)))
        question = f"keep-{fingerprint((keys, mine, theirs))}"
        shown = {
            whose: block_yaml(value) if isinstance(value, dict | list) else as_text(value)
            for whose, value in (("mine", mine), ("theirs", theirs))
        }
        self.clashes.append(Clash(label, question, shown, request.form.get(question)))
        return mine if request.form.get(question) == "mine" else theirs

    def _in_long_form(self) -> Data:
        guidelines = self.data.get("guidelines")
        is_text = not isinstance(guidelines, dict | None)
        return {"guidelines": {"instructions": guidelines}} if is_text else {}

    def _old(self, name: str) -> Any:
        key, _, inner = name.partition(".")
        value = self._expanded.get(key)
        return (value or {}).get(inner) if inner else value

    def _refuse(self, document: Document) -> None:
        problems = []
        for keys, message, _ in document.problems[:50]:
            missing = None if keys else re.match(r"'(\w+)' is missing", message)
            name, place = self._place((missing[1],) if missing else keys)
            worded = message
            for pattern, words in _IN_THE_FORMS_WORDS.items():
                worded = re.sub(pattern, words, worded)
            problems.append((name, f"{place}: {worded}" if place else worded))
        if problems:
            raise Mistakes(problems)

    def _place(self, keys: Keys) -> tuple[str, str]:
        """The name of the field that shows this value, and where in the field it is."""
        names = (".".join(map(str, keys[:length])) for length in (2, 1))
        name = next((each for each in names if each in self.fields), "")
        rest = keys[name.count(".") + 1 :] if name else keys
        return name, ", ".join(f"row {key + 1}" if isinstance(key, int) else key for key in rest)


class DatasetForm(Form):
    noun = "dataset"
    fields = {
        "name": Text("Name", "Future AGI's run_test_name. Netra takes it as dataset_id too."),
        "description": Text("Description", rows=2),
        "tags": Names("Tags", 'With commas between them. Quote one that holds a comma: "EU, UK".'),
        "id": Text("Id", "Optional. The hosted dataset's id lets existing code run unchanged."),
        "long_conversations": Flag(f"Allow long conversations, of up to {MAX_LONG_TURNS} turns"),
        "reports_tools": Flag(
            "The agent's tool calls reach the mock: if none is seen, none was made"
        ),
        "evaluators": Evaluators(
            "Evaluators",
            "Facts, success and guidelines can fail a conversation even if their evaluator is off. "
            "One that the file tunes keeps its settings while it stays ticked.",
        ),
        **_GUIDELINES,
    }

    def applied_to(self, header: Data) -> Data:
        mine = changed(self.data, self._changes())
        document = Document("", mine | {"scenarios": []})
        with suppress(GiveUp):
            check_dataset(document, None, None)
        self._refuse(document)
        return dict(self._merged(self.data, mine, header))


class ScenarioForm(Form):
    noun = "scenario"
    long_conversations = False
    fields = {
        "name": Text("Name", "Leave it empty to have it numbered."),
        "goal": Text(
            "Goal", "What the user wants, as in “You want a refund for damaged headphones.”", 2
        ),
        "persona.base": Select("Persona", options={n: n.title() for n in get_args(PersonaName)}),
        "persona.insists": Count("Insists", "How often it asks again after a refusal."),
        "max_turns": Count("Max turns", f"Each is a message and its answer. {MAX_TURNS} if empty."),
        "user_data": Pairs(
            "User data",
            "What the user can tell the agent, such as order_number. The JSON box also takes plain "
            "text.",
            takes_text=True,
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
            needs=("name",),
        ),
        "success.refuses": Flag("The agent must refuse the request"),
        "accepted": Rows(
            "Sentences that a person found right",
            "One with a value counts only for a fact with that value. Empty a row to remove it.",
            columns={"sentence": Text("Sentence"), "value": Text("Value")},
            needs=("sentence",),
        ),
        **_GUIDELINES,
        "script": Rows(
            "Script",
            "The user's lines, from the opening on. {order_number} stands for that user data.",
            columns=_LINE,
            needs=("say", "end"),
        ),
        "rules": Rows(
            "Rules",
            "Set replies, which are tried first on every turn.",
            columns={"when": Phrases("When the agent says"), **_LINE, "times": Count("Times")},
            needs=("say", "end"),
        ),
        "behavior": Text("Behaviour", "How the user acts. Only --user-model obeys it.", 2),
        "criteria": Lines("Criteria", "One a line. Only --judge-model judges them.", 2),
        "outcome": Text("Outcome", "The hoped-for result. Only --judge-model judges it.", 2),
        "tags": Names("Tags", "With commas between them. The option --tag chooses by them."),
    }

    def __init__(self, written: Data) -> None:
        """The fields know our own names for the keys. The file may use a vendor's."""
        super().__init__(in_our_names(written))

    @property
    def unshown(self) -> list[str]:
        shown = {name.partition(".")[0] for name in self.fields}
        traits = self._expanded["persona"].keys() - {"base", "insists"}
        keys = [key for key in self.data if key not in shown]
        return [*keys, "the persona's traits"] if traits else keys

    def applied_to(self, written: Data) -> Data:
        changes = self._changes()
        if list(changes.get("persona") or ()) == ["base"]:
            changes["persona"] = changes["persona"]["base"]
        old, mine, theirs = self.data, changed(self.data, changes), in_our_names(written)
        document = Document("", changed(mine, {"attachments": None}))  # those need the folder
        with suppress(GiveUp):
            check_scenario(document, "unnamed", self.long_conversations)
        self._refuse(document)
        if all(old.get(key) != theirs.get(key) or key not in old for key in ("name", "goal")):
            old = changed(old, {"goal": None})  # it may be another scenario, so let the person see
        merged = self._merged(old, mine, theirs)
        edited = (key for key in theirs | merged if theirs.get(key) != merged.get(key))
        return as_written(written, {key: merged.get(key) for key in edited})

    def _in_long_form(self) -> Data:
        written = self.data.get("persona") or {}
        persona = Persona.model_validate(plain_copy(Document("", written)))
        is_ours = isinstance(written, dict) and written.keys() <= Persona.model_fields.keys()
        own = written if is_ours else persona.model_dump(mode="json", exclude_unset=True)
        return super()._in_long_form() | {"persona": own | {"base": persona.base}}


def as_written(written: Data, changes: Data) -> Data:
    """Each change goes where its key was written. Failing that, our own names take over."""
    ours, rest = changed(in_our_names(written), changes), deepcopy(written)
    places = respell_scenario(rest, (), Document(""))
    in_place = written
    for key, value in changes.items():
        in_place = _changed_at(in_place, places.place((key,)), value)
    if changed({}, in_our_names(in_place)) == changed({}, ours):
        return in_place
    notes = {k: v for k, v in (rest.get(METADATA) or {}).items() if k not in SCENARIO_KEYS}
    return changed(ours, {METADATA: notes or None})


def in_our_names(written: Data) -> Data:
    return respell_scenario(deepcopy(written), (), Document("")).fields


def _changed_at(holder: Any, keys: Keys, value: Any) -> Any:
    key, *inner = keys
    if isinstance(key, int):
        items = holder if isinstance(holder, list) else [holder]
        return [*items[:key], _changed_at(items[key], tuple(inner), value), *items[key + 1 :]]
    if inner:
        value = _changed_at(holder.get(key) or {}, tuple(inner), value)
    return changed(holder, {key: value})
