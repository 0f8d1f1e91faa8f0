"""The five evaluators that only inform. Data that the agent had no need of counts for nothing."""

import re
from collections.abc import Iterator

from ..english.questions import questions_in
from ..english.user_data import Field, fields_of, holds
from .checks import About, Check
from .criteria import success_checks
from .evidence import Evidence


def elicitation(evidence: Evidence) -> Iterator[Check]:
    for field, asked in _turns_asking(evidence).items():
        if asked:
            yield _signal(True, f"asked for {field.name} on turn {asked[0]}")
        elif _is_needed(evidence, field):
            given = _turn_given(evidence, field)
            had = f"had {field.name} by turn {given}"
            yield _signal(bool(given), had if given else evidence.never(f"ask for {field.name}"))


def completeness(evidence: Evidence) -> Iterator[Check]:
    yield from success_checks(evidence)
    for name, fact in evidence.progress.facts.items():
        covered = f"covered {name} on turn {fact.turn}"
        yield _signal(bool(fact.turn), covered if fact.turn else evidence.never(f"cover {name}"))


def flow(evidence: Evidence) -> Iterator[Check]:
    texts = [turn.agent.text for turn in evidence.turns]
    for number, reading in evidence.readings():
        reply, fault = evidence.turns[number - 1].agent, ""
        if not reading.lines:
            fault = "" if reply.tool_calls or reply.tool_results else "said nothing"
        elif (first := texts.index(reply.text) + 1) < number:
            fault = f"repeated turn {first}"
        elif not reading.own:
            fault = "only echoed the user"
        yield _signal(not fault, f"{fault or 'brought something new'} on turn {number}", number)


def memory(evidence: Evidence) -> Iterator[Check]:
    for field, asked in _turns_asking(evidence).items():
        if given := _turn_given(evidence, field):
            if again := next((n for n in asked if n >= given), None):
                yield _signal(False, f"asked again for {field.name} on turn {again}", again)
            else:
                yield _signal(True, f"kept {field.name} in mind from turn {given}")


def utilization(evidence: Evidence) -> Iterator[Check]:
    outputs = []
    for turn, reading in zip(evidence.turns, evidence.progress.readings, strict=True):
        arguments = [call.arguments for call in turn.agent.tool_calls]
        outputs.append(" ".join([*(sentence.text for sentence in reading.own), *arguments]))
    for field in fields_of(evidence.scenario):
        if used := _first_with(field, outputs):
            yield _signal(True, f"used {field.name} on turn {used}")
        elif _is_needed(evidence, field) and (given := _turn_given(evidence, field)):
            yield _signal(False, f"made no use of {field.name} from turn {given}")


def _signal(is_good: bool, note: str, turn: int | None = None) -> Check:
    about = About("signal", re.sub(r" (?:on|in|by|from) (?:turn \d+|\d+ turns?)$", "", note))
    return (about.holds if is_good else about.fails)(note, turn=turn, for_model=True)


def _is_needed(evidence: Evidence, field: Field) -> bool:
    """Only an expected call's arguments prove that."""
    return bool(_first_with(field, [call.expected for call in evidence.call_checks]))


def _turns_asking(evidence: Evidence) -> dict[Field, list[int]]:
    fields = fields_of(evidence.scenario)
    asked = [
        (number, question.fields)
        for number, reading in evidence.readings()
        for question in questions_in(reading, fields)
    ]
    return {field: [number for number, wanted in asked if field in wanted] for field in fields}


def _turn_given(evidence: Evidence, field: Field) -> int | None:
    return _first_with(field, [turn.user for turn in evidence.turns])


def _first_with(field: Field, texts: list[str]) -> int | None:
    return next((n for n, text in enumerate(texts, 1) if holds(text.lower(), field.value)), None)
