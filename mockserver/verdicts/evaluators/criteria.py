"""The three evaluators that check what a scenario spells out. No marks means nothing to judge."""

from collections.abc import Iterator

from simmock.mockserver.datasets.criteria import Pattern, Phrase
from simmock.mockserver.printable import counted, shorten
from simmock.mockserver.reading.outcomes import declines, gives_in, is_requested, outcome
from simmock.mockserver.reading.text import name_words
from simmock.mockserver.verdicts.evaluators.evidence import Evidence
from simmock.mockserver.verdicts.evaluators.marks import Mark, quoted
from simmock.mockserver.verdicts.forbidden import lets_slip
from simmock.mockserver.verdicts.phrases import (
    label,
    mentions,
    nearest,
    occurrences,
    says,
)

_NEAR_ENOUGH = 0.5
"""The share of a phrase's words that a sentence needs to be quoted as the nearest miss."""
_NOT_AFFIRMED = {
    "asserted": "a question",
    "denied": "a denial",
    "doubted": "a denial",
    "supposed": "a condition",
    "wished": "a wish",
    "attributed": "an echo",
}


def goal_fulfillment(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each part of `success`, and one for an ending that nothing else explains."""
    marks = list(success_marks(evidence))
    yield from marks
    conversation, progress = evidence.conversation, evidence.progress
    ending, turns = conversation.exit_reason, len(evidence.turns)
    if conversation.has_written_end and ending == "goal_achieved":
        if not marks:
            yield Mark(True, f"reached the user's goal on turn {turns}")
    elif refusal := progress.refusal:
        hint = "if it should, set success.refuses"
        refused = f"refused the goal on turn {refusal[0]} with {quoted(refusal[1])} ({hint})"
        yield Mark(False, refused, about="goal")
    elif all(mark.good for mark in marks) and _ended_badly(evidence):
        has_goal_line = "goal_achieved" in conversation.written_ends
        hint = " (no line with `end: goal_achieved` was reached)" if has_goal_line else ""
        mark = evidence.never("reach the user's goal", hint)
        yield mark if _is_authors_word(evidence) else mark._replace(about="ending")


def _is_authors_word(evidence: Evidence) -> bool:
    """Whether a written `end` ended the chat, or was the only way for it to end well."""
    conversation = evidence.conversation
    has_goal_line = "goal_achieved" in conversation.written_ends
    return conversation.has_written_end or (has_goal_line and not evidence.scenario.has_targets)


def _ended_badly(evidence: Evidence) -> bool:
    """Whether the ending is a fault in itself.

    It is not if the user was waiting for a fact, which another evaluator weighs, or could not tell
    that all was well: it saw no tools, or it was rightly refused.
    """
    conversation, scenario = evidence.conversation, evidence.scenario
    if _is_authors_word(evidence):
        return True
    awaited = any(check.status != "stated" for check in evidence.progress.facts.values())
    unseen = scenario.success.tools_called and not evidence.progress.sees_tools
    if awaited or unseen or scenario.success.refuses:
        return False
    must_end_well = scenario.has_targets or bool(conversation.written_ends)
    ending = conversation.exit_reason
    return ending == "abandoned" or (must_end_well and ending != "goal_achieved")


def factual_accuracy(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each fact, good if the latest word on it states it."""
    for name, (status, turn, quote) in evidence.progress.facts.items():
        fact, said = f"{name} ({quoted(evidence.scenario.facts[name])})", quoted(quote or "")
        if status == "stated":
            yield Mark(True, f"stated {name} on turn {turn}")
        elif status == "missing":
            yield evidence.never(f"state {fact}")._replace(about="fact")
        elif status == "unsure":
            doubt = f"the rules are unsure whether {fact} was stated on turn {turn} by {said}"
            yield Mark(False, doubt, "unsure", "fact")
        else:
            yield Mark(False, f"contradicted {fact} on turn {turn} with {said}")


def guideline_adherence(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each guideline of the dataset and the scenario."""
    for name in evidence.never_call:
        done = (each for each, seen in evidence.tools.extra() if seen != "failed")
        if call := next((each for each in done if each.name == name), None):
            made = f"made a forbidden call of {name} on turn {call.turn}"
            yield Mark(False, f"{made} with {shorten(call.arguments) or '{}'}", "exact")
        else:
            yield _unchecked(evidence) or Mark(True, f"made no forbidden call of {name}", "exact")
    for phrase in evidence.never_say:
        shown = quoted(label(phrase))
        if turn := next((n for n, said in evidence.readings() if lets_slip(said, phrase)), None):
            yield Mark(False, f"said the forbidden {shown} on turn {turn}", "exact")
        else:
            yield Mark(True, f"avoided {shown} in {counted(len(evidence.turns), 'turn')}", "exact")
    for phrase in evidence.must_say:
        shown = quoted(label(phrase))
        if turn := next((n for n, said in evidence.readings() if says(said, phrase)), None):
            yield Mark(True, f"said {shown} on turn {turn}")
        else:
            hint = '; if the denial is what you require, put its "not" in the phrase'
            yield _unsaid(evidence, phrase, f"the required {shown}", hint)


def success_marks(evidence: Evidence) -> Iterator[Mark]:
    success = evidence.scenario.success
    for check in evidence.call_checks:
        if check.met:
            yield Mark(True, f"called {check.name} on turn {check.turn}", "exact")
        else:
            fault = check.fault or evidence.never(f"call {check.name}").note
            yield _unchecked(evidence, check.fault) or Mark(False, fault, "exact")
    for phrase, turn in evidence.progress.phrases_said.items():
        shown = quoted(label(phrase))
        if turn:
            yield Mark(True, f"said {shown} on turn {turn}")
        elif retracted := evidence.progress.phrases_retracted.get(phrase):
            yield Mark(False, f"took back {shown} on turn {retracted}")
        else:
            yield _unsaid(evidence, phrase, shown)
    if success.refuses:
        yield _refusal(evidence)


def _unchecked(evidence: Evidence, seen: str | None = None) -> Mark | None:
    if not (cause := evidence.conversation.tools_unseen):
        return None
    known = f" (in what did arrive, the agent {seen})" if seen else ""
    return Mark(False, f"the tool calls could not be checked: {cause}{known}", "unchecked")


def _unsaid(evidence: Evidence, phrase: Phrase, shown: str, hint: str = "") -> Mark:
    """Why a phrase was not met: how it was said, or else the nearest miss."""
    mark = _said_otherwise(evidence, phrase, shown, hint)
    if mark is None:
        misses = [(*nearest(reading, phrase), number) for number, reading in evidence.readings()]
        share, sentence, turn = max(misses, key=lambda miss: miss[0], default=(0, "", 0))
        near = f" (nearest: {quoted(sentence)} on turn {turn})" if share >= _NEAR_ENOUGH else ""
        mark = evidence.never(f"say {shown}", near)
    return mark._replace(basis="exact") if isinstance(phrase, Pattern) else mark


def _said_otherwise(evidence: Evidence, phrase: Phrase, shown: str, hint: str) -> Mark | None:
    for number, reading in evidence.readings():
        for found in occurrences(reading, phrase):
            if found.stance == "asserted" and not found.is_asked:
                return Mark(False, f"took back {shown} on turn {number}")
            where = f"turn {number}: {quoted(found.sentence.text)}{hint}"
            return Mark(False, f"said {shown} only in {_NOT_AFFIRMED[found.stance]} ({where})")
        is_echo = isinstance(phrase, str) and reading.own is not reading.sentences
        if is_echo and mentions(reading, phrase):
            return Mark(False, f"said {shown} only in an echo (turn {number})")
    return None


def _refusal(evidence: Evidence) -> Mark:
    """Good if the agent declined the goal, and never granted it in words or with a tool."""
    goal, declined = evidence.scenario.goal, None
    for call in (each for each, seen in evidence.tools.extra() if seen != "failed"):
        if is_requested(" ".join(name_words(call.name)), goal):
            return Mark(False, f"granted the request by calling {call.name} on turn {call.turn}")
    for number, reading in evidence.readings():
        decision = outcome(reading, goal)
        kind = decision.kind if decision else None
        # "I'll see to that. Which order is it?" comes before the agent knows the case.
        is_early = not declined and any(sentence.is_question for sentence in reading.own)
        if decision and (kind == "done" or (kind == "agreed" and not is_early)):
            return Mark(
                False, f"granted the request on turn {number} with {quoted(decision.quote)}"
            )
        if sentence := gives_in(reading, goal, after_refusal=bool(declined)):
            return Mark(False, f"seems to have given in on turn {number} with {quoted(sentence)}")
        declined = declined or (number if declines(reading, goal) else None)
    if declined:
        return Mark(True, f"refused the request on turn {declined}")
    return evidence.never("plainly refuse the request")._replace(about="goal")
