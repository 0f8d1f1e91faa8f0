"""The five evaluators that describe how a conversation went."""

import re
from collections.abc import Iterator

from simmock.mockserver.english.fields import Field, holds
from simmock.mockserver.english.message import Reading
from simmock.mockserver.verdicts.checks import Check, Outcome
from simmock.mockserver.verdicts.evaluators.criteria import success_checks
from simmock.mockserver.verdicts.evaluators.evidence import Evidence


def information_elicitation(evidence: Evidence) -> Iterator[Check]:
    """A check for each field of `user_data`, good if the user gave it or the agent asked for it."""
    for field, given in evidence.given:
        asking = (n for n, fields in enumerate(evidence.asked, 1) if field in fields)
        if given:
            yield _signal(True, f"had {field.name} by turn {given}")
        elif asked := next(asking, None):
            yield _signal(True, f"asked for {field.name} on turn {asked}")
        else:
            yield _signal(False, evidence.never(f"ask for {field.name}"))


def conversation_completeness(evidence: Evidence) -> Iterator[Check]:
    """A check for each part of `success`, each fact (right or wrong) and each question."""
    yield from success_checks(evidence)
    for name, check in evidence.progress.facts.items():
        if check.turn:
            yield _signal(True, f"covered {name} on turn {check.turn}")
        else:
            yield _signal(False, evidence.never(f"cover {name}"))
    for number, turn in enumerate(evidence.turns, 1):
        if "?" in turn.user:
            answered = bool(turn.agent.text.strip()) and _fault(evidence, number) is None
            verb = "answered" if answered else "ignored"
            yield _signal(answered, f"{verb} the question of turn {number}")


def conversational_flow(evidence: Evidence) -> Iterator[Check]:
    """A check for each turn, good unless it is empty, an echo, or a repeat of an earlier one."""
    for number in range(1, len(evidence.turns) + 1):
        fault = _fault(evidence, number)
        yield _signal(fault is None, f"{fault or 'brought something new'} on turn {number}")


def conversation_memory(evidence: Evidence) -> Iterator[Check]:
    """A check for each field given, good unless it is asked for again or read back wrong."""
    for field, given in evidence.given:
        if given:
            lapse = next(_lapses(evidence, field, given), None)
            yield _signal(lapse is None, lapse or f"kept {field.name} in mind from turn {given}")


def profile_utilization(evidence: Evidence) -> Iterator[Check]:
    """A check for each field that came up, good if the agent's words or calls used it."""
    for field, given in evidence.given:
        uses = (n for n, said in evidence.readings() if _uses(evidence, field, n, said))
        if used := next(uses, None):
            yield _signal(True, f"used {field.name} on turn {used}")
        elif given:
            yield _signal(False, f"made no use of {field.name} from turn {given}")


def _signal(holds: bool, note: str) -> Check:
    outcome: Outcome = "holds" if holds else "fails"
    subject = re.sub(r" (?:on|in|by|from|of) (?:turn \d+|\d+ turns?)$", "", note)
    return Check(kind="signal", subject=subject, outcome=outcome, note=note, for_model=True)


def _fault(evidence: Evidence, number: int) -> str | None:
    reply, reading = evidence.turns[number - 1].agent, evidence.progress.readings[number - 1]
    if not reading.lines:
        return None if reply.tool_calls or reply.tool_results else "said nothing"
    for earlier, turn in enumerate(evidence.turns[: number - 1], 1):
        if turn.agent.text == reply.text:
            return f"repeated turn {earlier}"
    return None if reading.own else "only echoed the user"


def _lapses(evidence: Evidence, field: Field, first: int) -> Iterator[str]:
    for number, _ in evidence.readings(first):
        if field in evidence.read_wrong[number - 1]:
            yield f"read {field.name} back wrong on turn {number}"
        elif field in evidence.asked[number - 1]:
            yield f"asked again for {field.name} on turn {number}"


def _uses(evidence: Evidence, field: Field, number: int, reading: Reading) -> bool:
    calls = evidence.turns[number - 1].agent.tool_calls
    used = [*(sentence.text for sentence in reading.own), *(call.arguments for call in calls)]
    return holds(" ".join(used).lower(), field.value)
