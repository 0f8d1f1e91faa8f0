"""Things that a valid dataset may say, but that will not do what its author hopes."""

import re
from collections.abc import Callable, Iterable, Iterator

from ..text.printable import listed
from .criteria import CALL_SYNTAX, Phrase
from .document import quote
from .model import Dataset, Scenario
from .persona import Traits

_EXAMPLES = 3
_TRAITS = ", ".join((*Traits._fields, "lines"))
_AS_A_LIST = re.compile(r"""[,;] |\||\n.|^-[a-z]|^["“].*["”]$|^/.*/$""")
_INSTRUCTIONS = "Guidelines in free text are inconclusive without --judge-model."


def warnings(dataset: Dataset, *more: Callable[[Scenario], Iterable[str]]) -> list[str]:
    """One line for each kind of warning, however many scenarios it applies to."""
    affected: dict[str, list[str]] = {}
    for scenario in dataset.scenarios:
        found = [*_about_free_text(scenario), *_about_lines(scenario)]
        found += _about_criteria(scenario, dataset)
        found += (warning for check in more for warning in check(scenario))
        for warning in found:
            affected.setdefault(warning, []).append(quote(scenario.name))
    grouped = (f"{listed(names, _EXAMPLES)}: {warning}" for warning, names in affected.items())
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


def _about_free_text(scenario: Scenario) -> Iterator[str]:
    if scenario.behavior or scenario.persona.description:
        yield (
            "The user is described in free text, which only --user-model obeys. Without a model, "
            f"choose a 'persona' or set its traits ({_TRAITS}), and add 'rules' for set replies."
        )
    if scenario.provider or scenario.model:
        yield "'model' plays the user only under `--user-model dataset`."
    if scenario.outcome:
        yield "'outcome' is free text, which only --judge-model judges."
    if scenario.guidelines.instructions:
        yield _INSTRUCTIONS
    if scenario.criteria:
        yield "'criteria' are in plain words, so the scenario can pass only with --judge-model."


def _about_lines(scenario: Scenario) -> Iterator[str]:
    if len(scenario.script) > scenario.max_turns + 1:
        yield (
            "The script is longer than max_turns allows (that many lines and a closing one), so "
            "its last lines are never said. Raise max_turns or shorten the script."
        )
    if any(line.end for line in scenario.script[:-1]):
        yield "The script goes on after a line with an 'end'. Those lines are never said."
    if any(attachment.turn > scenario.max_turns for attachment in scenario.attachments):
        yield "An attachment's 'turn' is past max_turns, so it is never sent."


def _about_criteria(scenario: Scenario, dataset: Dataset) -> Iterator[str]:
    if not dataset.has_checks(scenario):
        yield (
            "No criteria, so the conversation runs but is not judged. Add 'success', 'facts' or "
            "'guidelines'. A script's own 'end' checks nothing."
        )
    for place in scenario.misplaced:
        yield f"Can never pass: {quote(place)} is no place for a check. Move it, or rename it."
    if any(CALL_SYNTAX.search(call.name) for call in scenario.success.tools_called):
        yield (
            "Can never pass: 'tools_called' has a whole call where a tool's name belongs. Write it "
            "as {name: issue_refund, arguments: {order: 1}}."
        )
    phrases = (*scenario.success.agent_says, *scenario.guidelines.must_say)
    never_say = (*dataset.guidelines.never_say, *scenario.guidelines.never_say)
    if any(isinstance(each, str) and re.search(r"\{\w+\}", each) for each in phrases + never_say):
        yield "A phrase holds a {placeholder}, which is filled in only in scripts and rules' lines."
    for phrase in (each for each in never_say if isinstance(each, str) and _AS_A_LIST.search(each)):
        yield (
            f"'never_say' forbids {quote(phrase)} only as a whole, with its marks. Write several "
            "phrases as a list, such as [guarantee, promise], and a pattern as {regex: ...}."
        )
    if forbidden := _wordings(never_say):
        wanted = (*dataset.guidelines.must_say, *phrases, *scenario.facts.values())
        required = "\n".join(_wordings(wanted))
        if any(phrase in required for phrase in forbidden):
            yield "Can never pass: something that the agent must say holds a phrase of 'never_say'."


def _wordings(phrases: Iterable[Phrase]) -> list[str]:
    """The plain phrases, spaced so that `in` finds whole words in any letter case."""
    words = (re.findall(r"\w+|\S", p.casefold()) for p in phrases if isinstance(p, str))
    return [f" {' '.join(each)} " for each in words]
