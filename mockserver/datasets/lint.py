"""Things that a valid dataset may say, but that will not do what its author hopes."""

import re
from collections.abc import Iterable, Iterator

from simmock.mockserver.datasets.criteria import CALL_SYNTAX, Phrase
from simmock.mockserver.datasets.document import quote
from simmock.mockserver.datasets.model import Dataset, Scenario
from simmock.mockserver.datasets.persona import Persona
from simmock.mockserver.printable import listed

_EXAMPLES = 3
_TRAITS = ", ".join(
    name for name in Persona.model_fields if name not in ("base", "name", "description")
)

_BEHAVIOR = (
    "'behavior' is free text, which only --user-model obeys. Without a model, choose a 'persona' "
    f"or set its traits ({_TRAITS}), and add 'rules' for set replies."
)
_DESCRIPTION = (
    "The persona is described in free text, which only --user-model obeys. Without a model, give "
    f"it a 'base' or set its traits ({_TRAITS})."
)
_MODEL = "'model' plays the user only under `--user-model dataset`. Otherwise it is only recorded."
_OUTCOME = "'outcome' is free text, which only --judge-model judges."
_INSTRUCTIONS = "Guidelines in free text are inconclusive without --judge-model."
_CRITERIA = "'criteria' are in plain words, so the scenario can pass only with --judge-model."
_CALL_AS_NAME = (
    "Can never pass: 'tools_called' has a whole call where a tool's name belongs. Write it as "
    "{name: issue_refund, arguments: {order: 1}}."
)
_NO_CRITERIA = (
    "No criteria, so the conversation runs but is not judged. Add 'success', 'facts' or "
    "'guidelines'. A script's own 'end' checks nothing."
)
_LONG_SCRIPT = (
    "The script is longer than max_turns allows (that many lines and a closing one), so its last "
    "lines are never said. Raise max_turns or shorten the script."
)
_AFTER_END = "The script goes on after a line with an 'end'. Those lines are never said."
_FORBIDDEN = "Can never pass: something that the agent must say holds a phrase of 'never_say'."
_UNFILLED = "A phrase holds a {placeholder}, which is filled in only in scripts and rules' lines."
_LATE_ATTACHMENT = "An attachment's 'turn' is past max_turns, so it is never sent."


def warnings(dataset: Dataset) -> list[str]:
    """One line for each kind of warning, however many scenarios it applies to."""
    affected: dict[str, list[str]] = {}
    for scenario in dataset.scenarios:
        for warning in (*_about_wishes(scenario), *_about_criteria(scenario, dataset)):
            affected.setdefault(warning, []).append(scenario.name)
    grouped = [
        f"{listed([*map(quote, names)], _EXAMPLES)}: {warning}"
        for warning, names in affected.items()
    ]
    return [*_about_dataset(dataset), *grouped]


def _about_dataset(dataset: Dataset) -> Iterator[str]:
    if "/" in dataset.name or dataset.name in (".", ".."):
        yield (
            f"The platforms cannot look up the name {quote(dataset.name)}, because it becomes part "
            "of a URL's path. Rename the dataset, or ask for it by its id."
        )
    if dataset.id and not dataset.uuid:
        yield "The 'id' is not a UUID, so only Netra finds it. On Future AGI, use the name."
    if not dataset.scenarios:
        yield "There are no scenarios, and a run that checks nothing never passes."
    if any(choice.provider or choice.model for choice in dataset.evaluators or ()):
        yield "An evaluator's 'model' judges only under `--judge-model dataset`."
    if dataset.guidelines.instructions:
        yield _INSTRUCTIONS
    yield from dataset.doubts


def _about_wishes(scenario: Scenario) -> Iterator[str]:
    if scenario.behavior:
        yield _BEHAVIOR
    if scenario.persona.description:
        yield _DESCRIPTION
    if scenario.provider or scenario.model:
        yield _MODEL
    if scenario.outcome:
        yield _OUTCOME
    if scenario.guidelines.instructions:
        yield _INSTRUCTIONS
    if scenario.criteria:
        yield _CRITERIA
    if len(scenario.script) > scenario.max_turns + 1:
        yield _LONG_SCRIPT
    if any(line.end for line in scenario.script[:-1]):
        yield _AFTER_END
    if any(attachment.turn > scenario.max_turns for attachment in scenario.attachments):
        yield _LATE_ATTACHMENT


def _about_criteria(scenario: Scenario, dataset: Dataset) -> Iterator[str]:
    if not dataset.has_checks(scenario):
        yield _NO_CRITERIA
    if any(CALL_SYNTAX.search(call.name) for call in scenario.success.tools_called):
        yield _CALL_AS_NAME
    phrases = (*scenario.success.agent_says, *scenario.guidelines.must_say)
    if any(isinstance(phrase, str) and re.search(r"\{\w+\}", phrase) for phrase in phrases):
        yield _UNFILLED
    if forbidden := _wordings((*dataset.guidelines.never_say, *scenario.guidelines.never_say)):
        must_say = (*dataset.guidelines.must_say, *scenario.guidelines.must_say)
        required = "\n".join(
            _wordings((*must_say, *scenario.success.agent_says, *scenario.facts.values()))
        )
        if any(phrase in required for phrase in forbidden):
            yield _FORBIDDEN


def _wordings(phrases: Iterable[Phrase]) -> list[str]:
    """The plain phrases, spaced so that `in` finds whole words in any letter case."""
    words = (re.findall(r"\w+|\S", p.casefold()) for p in phrases if isinstance(p, str))
    return [f" {' '.join(each)} " for each in words]
