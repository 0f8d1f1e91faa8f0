"""What the built-in evaluators read: their inputs, and what is worked out once for all of them."""

from collections.abc import Mapping
from functools import cached_property

from simmock.mockserver.datasets.model import Phrase, Scenario, Success
from simmock.mockserver.reading.echoes import own_sentences
from simmock.mockserver.simulation.user import Field, Request, fields_of, holds, read_request
from simmock.mockserver.verdicts.evaluators.finished import FinishedConversation
from simmock.mockserver.verdicts.phrases import label
from simmock.mockserver.verdicts.progress import Progress


class Evidence:
    """A conversation, with its inputs taken from the fields that `variables` names."""

    def __init__(self, conversation: FinishedConversation, variables: Mapping[str, str]) -> None:
        self.turns = conversation.turns
        self.exit_reason = conversation.exit_reason
        self.scenario, self.progress = conversation.scenario, conversation.progress
        shared, own = conversation.dataset.guidelines, self.scenario.guidelines
        self.must_say = tuple(dict.fromkeys(shared.must_say + own.must_say))
        self.never_say = tuple(dict.fromkeys(shared.never_say + own.never_say))
        self._own: dict[int, list[str]] = {}
        self._requests: dict[int, Request] = {}
        if variables:
            self._feed({name: self._entries(source) for name, source in variables.items()})

    def own_sentences(self, number: int) -> list[str]:
        """What the agent said on a turn, less any echo."""
        if number not in self._own:
            heard = [turn.user for turn in self.turns[:number]]
            self._own[number] = own_sentences(self.turns[number - 1].agent.text, heard)
        return self._own[number]

    def request(self, number: int) -> Request:
        """What the agent asked for on a turn."""
        if number not in self._requests:
            reply = self.turns[number - 1].agent
            text = reply.text if self.own_sentences(number) else ""
            self._requests[number] = read_request(text, self.scenario)
        return self._requests[number]

    @property
    def numbers(self) -> range:
        """The turns' numbers, which start at 1."""
        return range(1, len(self.turns) + 1)

    @cached_property
    def given(self) -> list[tuple[Field, int | None]]:
        """Each field of the user's data, and the turn on which the user first said its value."""
        lines = [turn.user.lower() for turn in self.turns]
        return [
            (field, next((n for n, line in enumerate(lines, 1) if holds(line, field.value)), None))
            for field in fields_of(self.scenario)
        ]

    def _entries(self, source: str) -> dict[str, Phrase]:
        """The named values that a source holds in this scenario."""
        field, _, entry = source.partition(".")
        if field in ("facts", "user_data"):
            table = _table(self.scenario, field)
            return {name: value for name, value in table.items() if entry in ("", name)}
        holder = {"success": self.scenario.success, "guidelines": self}.get(field, self.scenario)
        held = getattr(holder, entry or field) or ()
        return {field: held} if isinstance(held, str) else {label(item): item for item in held}

    def _feed(self, inputs: dict[str, dict[str, Phrase]]) -> None:
        lists = {name: tuple(entries.values()) for name, entries in inputs.items()}
        self.must_say = lists.get("must_say", self.must_say)
        self.never_say = lists.get("never_say", self.never_say)
        success = Success(
            agent_says=lists.get("agent_says", self.scenario.success.agent_says),
            tools_called=lists.get("tools_called", self.scenario.success.tools_called),
        )
        tables: dict[str, object] = {
            name: {key: label(value) for key, value in inputs[name].items()}
            for name in ("facts", "user_data")
            if name in inputs
        }
        self.scenario = self.scenario.model_copy(update={"success": success, **tables})
        self.progress = Progress(self.scenario, self.turns)


def _table(scenario: Scenario, name: str) -> dict[str, str]:
    if name == "facts":
        return scenario.facts
    return {field.name: field.value for field in fields_of(scenario)}
