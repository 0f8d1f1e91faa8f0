"""What the built-in evaluators read: their inputs, and what is worked out once for all of them."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from simmock.mockserver.datasets.criteria import ExpectedCall, Phrase, Success
from simmock.mockserver.english.fields import fields_of
from simmock.mockserver.english.message import Reading
from simmock.mockserver.printable import counted
from simmock.mockserver.verdicts.finished import CallCheck, FinishedConversation
from simmock.mockserver.verdicts.phrases import label
from simmock.mockserver.verdicts.progress import Progress
from simmock.mockserver.verdicts.tools import CallMatching


class Evidence:
    """A conversation, with its inputs taken from the fields that `variables` names."""

    def __init__(self, conversation: FinishedConversation, variables: Mapping[str, str]) -> None:
        self.conversation = conversation
        self.turns = conversation.turns
        self.scenario, self.progress = conversation.scenario, conversation.progress
        shared, own = conversation.dataset.guidelines, self.scenario.guidelines
        self.must_say = tuple(dict.fromkeys(shared.must_say + own.must_say))
        self.never_say = tuple(dict.fromkeys(shared.never_say + own.never_say))
        self.never_call = tuple(dict.fromkeys(shared.never_call + own.never_call))
        self.instructions = tuple(dict.fromkeys(shared.instructions + own.instructions))
        self.sees_calls = conversation.tools.shown or conversation.dataset.reports_tools
        if variables:
            self._feed({name: self._entries(source) for name, source in variables.items()})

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
        if field in ("facts", "user_data"):
            data = {each.name: each.value for each in fields_of(self.scenario)}
            table = self.scenario.facts if field == "facts" else data
            return {name: value for name, value in table.items() if entry in ("", name)}
        holder = {"success": self.scenario.success, "guidelines": self}.get(field, self.scenario)
        held = getattr(holder, entry or field) or ()
        if isinstance(held, str):
            return {field: held}
        items = [item.name if isinstance(item, ExpectedCall) else item for item in held]
        return {label(item): item for item in items}

    def _feed(self, inputs: dict[str, dict[str, Phrase]]) -> None:
        lists = {name: tuple(entries.values()) for name, entries in inputs.items()}
        self.must_say = lists.get("must_say", self.must_say)
        self.never_say = lists.get("never_say", self.never_say)
        written = self.scenario.success
        calls = tuple(ExpectedCall(name=name) for name in inputs.get("tools_called", ()))
        success = Success(
            agent_says=lists.get("agent_says", written.agent_says),
            tools_called=calls if "tools_called" in inputs else written.tools_called,
            refuses=written.refuses,
        )
        tables: dict[str, object] = {
            name: {key: label(value) for key, value in inputs[name].items()}
            for name in ("facts", "user_data")
            if name in inputs
        }
        self.scenario = self.scenario.model_copy(update={"success": success, **tables})
        self.progress = Progress(
            self.scenario,
            self.turns,
            sees_tools=self.progress.sees_tools,
            readings=self.progress.readings,
        )
