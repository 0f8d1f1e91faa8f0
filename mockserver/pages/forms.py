"""The forms for a dataset and a scenario: their controls, and what a submission changes.

A form shows only some of what a file can hold, and shows it as text. So a control that comes
back as it was shown changes nothing, and one that was edited changes only its own key.
"""

import re
from contextlib import suppress
from copy import deepcopy
from typing import Any, ClassVar, get_args

from flask import request

from simmock.mockserver.datasets.checking import check_dataset, check_scenario
from simmock.mockserver.datasets.document import Document, GiveUp, Keys, Problem
from simmock.mockserver.datasets.limits import MAX_LONG_TURNS, MAX_TURNS
from simmock.mockserver.datasets.persona import Persona, PersonaName
from simmock.mockserver.datasets.spellings import METADATA, SCENARIO_KEYS, respell_scenario
from simmock.mockserver.errors import InputError
from simmock.mockserver.pages.fields import (
    Arguments,
    Evaluators,
    Flag,
    Lines,
    Names,
    Number,
    Pairs,
    Phrases,
    Result,
    Rows,
    Select,
    Text,
)

Data = dict[str, Any]

_MORE_ROWS = 3
_PHRASES = "One phrase a line. Write “a | b” for either of them, and “/a+/” for a regex."
_GUIDELINES = {
    "guidelines.must_say": Phrases("The agent must say at some point", _PHRASES, 2),
    "guidelines.never_say": Phrases("The agent must never say", "One phrase a line.", 2),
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
    """What is wrong with a submission, by the name of the control. "" is the form as a whole."""

    def __init__(self, problems: list[tuple[str, str]]) -> None:
        self.problems = problems


class Form:
    """`values` holds what the controls show: the data at first, and later what was sent."""

    noun: ClassVar[str]
    controls: ClassVar[dict[str, Text]]

    def __init__(self, data: Data) -> None:
        self.data = data
        self._expanded = data | self._in_long_form()
        self._shown = {name: each.show(self._old(name)) for name, each in self.controls.items()}
        self.values = dict(self._shown)
        self.problems: list[tuple[str, str]] = []
        if "version" in request.form:  # and not just a button on another page
            self.values = {name: each.sent(name) for name, each in self.controls.items()}

    def changes(self) -> Data:
        """The top-level keys that were edited. None stands for a key to remove."""
        changes: Data = {}
        problems = []
        for name, control in self.controls.items():
            if self.values[name] == self._shown[name]:
                continue
            key, _, inner = name.partition(".")
            try:
                value = control.read(self.values[name], self._old(name))
            except ValueError as error:
                problems.append((name, str(error)))
                continue
            if inner:
                value = changed(changes.get(key, self._expanded.get(key)) or {}, {inner: value})
            changes[key] = None if value == {} else value
        if problems:
            raise Mistakes(problems)
        return changes

    def rearrange(self, action: str) -> None:
        """Carry out a button that changes how a table is shown."""
        verb, _, name = action.partition(" ")
        control = self.controls.get(name)
        if verb == "switch" and isinstance(control, Pairs):
            try:
                self.values[name] = control.switched(self.values[name], self._old(name))
            except ValueError as error:
                raise Mistakes([(name, str(error))]) from None
        elif isinstance(control, Pairs | Rows):
            self.values[name].blank_rows += _MORE_ROWS

    def problems_of(self, name: str) -> list[str]:
        return [message for place, message in self.problems if place == name]

    def is_in_use(self, names: tuple[str, ...]) -> bool:
        """Whether a folded group of controls has something to show."""
        action = request.form.get("action", "").partition(" ")[2]
        return action in names or any(
            self.problems_of(name) or self.values[name] != self.controls[name].show(None)
            for name in names
        )

    def _in_long_form(self) -> Data:
        guidelines = self.data.get("guidelines")
        return {"guidelines": {"instructions": guidelines}} if isinstance(guidelines, str) else {}

    def _old(self, name: str) -> Any:
        key, _, inner = name.partition(".")
        value = self._expanded.get(key)
        return (value or {}).get(inner) if inner else value

    def _refuse(self, problems: list[Problem]) -> None:
        if problems:
            raise Mistakes([self._placed(each.keys, each.message) for each in problems[:50]])

    def _placed(self, keys: Keys, message: str) -> tuple[str, str]:
        if not keys and (missing := re.match(r"'(\w+)' is missing", message)):
            keys = (missing[1],)
        for pattern, words in _IN_THE_FORMS_WORDS.items():
            message = re.sub(pattern, words, message)
        names = (".".join(map(str, keys[:length])) for length in (2, 1))
        name = next((each for each in names if each in self.controls), "")
        rest = keys[name.count(".") + 1 :] if name else keys
        place = ", ".join(f"row {key + 1}" if isinstance(key, int) else key for key in rest)
        return name, f"{place}: {message}" if place else message


def changed(data: Data, changes: Data) -> Data:
    return {k: v for k, v in (data | changes).items() if v is not None or k not in changes}


class DatasetForm(Form):
    noun = "dataset"
    controls = {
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

    def edited(self) -> Data:
        header = changed(self.data, self.changes())
        document = Document("", header | {"scenarios": []})
        with suppress(GiveUp):
            check_dataset(document, None, None)
        self._refuse(document.problems)
        return header


class ScenarioForm(Form):
    noun = "scenario"
    controls = {
        "name": Text("Name", "Leave it empty to have it numbered."),
        "goal": Text(
            "Goal", "What the user wants, as in “You want a refund for damaged headphones.”", 2
        ),
        "persona.base": Select("Persona", options={n: n.title() for n in get_args(PersonaName)}),
        "persona.insists": Number("Insists", "How often it asks again after a refusal."),
        "max_turns": Number(
            "Max turns", f"Each is a message and its answer. {MAX_TURNS} if empty."
        ),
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
            short_form="name",
            needs=("name",),
        ),
        "success.refuses": Flag("The agent must refuse the request"),
        "accepted": Rows(
            "Sentences that a person found right",
            "One with a value counts only for a fact with that value. Empty a row to remove it.",
            columns={"sentence": Text("Sentence"), "value": Text("Value")},
            short_form="sentence",
            needs=("sentence",),
        ),
        **_GUIDELINES,
        "script": Rows(
            "Script",
            "The user's lines, from the opening on. {order_number} stands for that user data.",
            columns=_LINE,
            short_form="say",
            needs=("say", "end"),
        ),
        "rules": Rows(
            "Rules",
            "Set replies, which are tried first on every turn.",
            columns={"when": Phrases("When the agent says"), **_LINE, "times": Number("Times")},
            needs=("say", "end"),
        ),
        "behavior": Text("Behaviour", "How the user acts. Only --user-model obeys it.", 2),
        "criteria": Lines("Criteria", "One a line. Only --judge-model judges them.", 2),
        "outcome": Text("Outcome", "The hoped-for result. Only --judge-model judges it.", 2),
        "tags": Names("Tags", "With commas between them. The option --tag chooses by them."),
    }

    def __init__(self, written: Data) -> None:
        """The controls know our own names for the keys. The file may use a vendor's."""
        self._written = written
        super().__init__(in_our_names(written))

    @property
    def unshown(self) -> list[str]:
        shown = {name.partition(".")[0] for name in self.controls}
        traits = self._expanded["persona"].keys() - {"base", "insists"}
        return [
            *(key for key in self.data if key not in shown),
            *["the persona's traits"] * bool(traits),
        ]

    def edited(self, long_conversations: bool) -> Data:
        changes = self.changes()
        if list(changes.get("persona") or ()) == ["base"]:
            changes["persona"] = changes["persona"]["base"]
        fields = changed(self.data, changes)
        document = Document("", changed(fields, {"attachments": None}))  # those need the folder
        with suppress(GiveUp):
            check_scenario(document, "unnamed", long_conversations)
        self._refuse(document.problems)
        return as_written(self._written, changes)

    def _in_long_form(self) -> Data:
        written = self.data.get("persona") or {}
        persona = Persona.model_validate(written)
        is_ours = isinstance(written, dict) and written.keys() <= Persona.model_fields.keys()
        own = written if is_ours else persona.model_dump(mode="json", exclude_unset=True)
        return super()._in_long_form() | {"persona": own | {"base": persona.base}}


def as_written(written: Data, changes: Data) -> Data:
    """Each change goes where its key was written. Failing that, our own names take over."""
    fields, rest = changed(in_our_names(written), changes), deepcopy(written)
    places = respell_scenario(rest, (), Document(""))
    in_place = written
    for key, value in changes.items():
        in_place = _changed_at(in_place, places.place((key,)), value)
    if changed({}, in_our_names(in_place)) == changed({}, fields):
        return in_place
    notes = {k: v for k, v in (rest.get(METADATA) or {}).items() if k not in SCENARIO_KEYS}
    return changed(fields, {METADATA: notes or None})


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
