"""What the built-in evaluators read: their inputs, and what is worked out once for all of them."""

from collections.abc import Iterator
from functools import cached_property

from ..datasets.criteria import TABLES, ExpectedCall, Phrase
from ..english.message import Reading
from ..english.user_data import fields_of
from ..text.printable import counted
from .finished import FinishedConversation
from .phrases import label
from .progress import Progress
from .tools import CallCheck, CallMatching


class Evidence:
    """A conversation, with its inputs taken from the fields that `variables` names."""

    def __init__(self, conversation: FinishedConversation, **variables: str) -> None:
        self.conversation = conversation
        self.turns = conversation.turns
        self.scenario, self.progress = conversation.scenario, conversation.progress
        shared, own = conversation.dataset.guidelines, self.scenario.guidelines
        self.must_say = tuple(dict.fromkeys(shared.must_say + own.must_say))
        self.never_say = tuple(dict.fromkeys(shared.never_say + own.never_say))
        self.never_call = tuple(dict.fromkeys(shared.never_call + own.never_call))
        self.instructions = tuple(dict.fromkeys(shared.instructions + own.instructions))
        for name, entries in {n: self._entries(source) for n, source in variables.items()}.items():
            self._feed(name, entries)
        if variables:
            self.progress = Progress(self.scenario, self.turns)

    def readings(self) -> Iterator[tuple[int, Reading]]:
        """Each turn's number, which starts at 1, and the reading of its message."""
        return enumerate(self.progress.readings, 1)

    def never(self, deed: str, hint: str = "") -> str:
        return f"did not {deed} in {counted(len(self.turns), 'turn')}{hint}"

    @cached_property
    def tools(self) -> CallMatching:
        """Not from `progress`: calls that come in traces arrive after the conversation."""
        return CallMatching(self.scenario.success.tools_called, self.turns)

    @cached_property
    def call_checks(self) -> list[CallCheck]:
        return self.tools.checks() if self.scenario.success.tools_called else []

    def _entries(self, source: str) -> dict[str, Phrase]:
        """The named values that a source holds in this scenario."""
        field, _, entry = source.partition(".")
        if field in TABLES:
            data = {each.name: each.value for each in fields_of(self.scenario)}
            table = self.scenario.facts if field == "facts" else data
            return {name: value for name, value in table.items() if entry in ("", name)}
        holder = {"success": self.scenario.success, "guidelines": self}.get(field, self.scenario)
        held = getattr(holder, entry or field) or ()
        if isinstance(held, str):
            return {field: held}
        items = [item.name if isinstance(item, ExpectedCall) else item for item in held]
        return {label(item): item for item in items}

    def _feed(self, name: str, entries: dict[str, Phrase]) -> None:
        if name in TABLES:
            table = {key: label(value) for key, value in entries.items()}
            self.scenario = self.scenario.model_copy(update={name: table})
        elif name in ("must_say", "never_say"):
            setattr(self, name, tuple(entries.values()))
        else:
            calls = [ExpectedCall(name=each) for each in entries]
            fed = tuple(calls if name == "tools_called" else entries.values())
            success = self.scenario.success.model_copy(update={name: fed})
            self.scenario = self.scenario.model_copy(update={"success": success})
