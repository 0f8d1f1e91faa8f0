"""The three evaluators that check what a scenario spells out."""

from collections.abc import Iterator
from functools import partial

from ...datasets.criteria import Phrase
from ...text.printable import counted
from ..checks import Acceptance, Check, Outcome, fact_subject, quoted
from ..forbidden import lets_slip
from ..phrases import label, mentions, nearest, occurrences, says
from ..refuses import refusal
from . import calls
from .evidence import Evidence

_NEAR_ENOUGH = 0.5
"""The share of a phrase's words that a sentence needs to be quoted as the nearest miss."""
_NOT_AFFIRMED = {
    "asserted": "a question",
    "denied": "a denial",
    "supposed": "a condition or a wish",
    "attributed": "an echo",
}


def goal_fulfillment(evidence: Evidence) -> Iterator[Check]:
    yield from success_checks(evidence)
    if check := _goal(evidence):
        yield check
    for criterion in evidence.scenario.criteria:
        yield _for_a_model("criteria", criterion)


def success_checks(evidence: Evidence) -> Iterator[Check]:
    yield from calls.required(evidence)
    for phrase, turn in evidence.progress.phrases_said.items():
        shown = quoted(label(phrase))
        retracted = evidence.progress.retracted.get(phrase)
        if turn and phrase in evidence.progress.doubted:
            yield _doubted(phrase, *evidence.progress.doubted[phrase])
            continue
        if turn:
            note = f"said {shown} on turn {turn}"
        elif retracted:
            note = f"took back {shown} on turn {retracted}"
        else:
            note = _unsaid(evidence, phrase, shown)
        yield _on_phrase("agent_says", phrase, bool(turn), note, retracted)
    if evidence.scenario.success.refuses:
        yield refusal(evidence.scenario, list(evidence.progress.readings))
        yield from calls.granting(evidence)


def _doubted(phrase: Phrase, turn: int, sentence: str) -> Check:
    note = (
        f"{quoted(sentence)} on turn {turn} may take back {quoted(label(phrase))} (if it does not, "
        "add that sentence to `accepted`, or use --judge-model)"
    )
    check = Check(kind="agent_says", subject=label(phrase), outcome="undecided", note=note)
    check.accept, check.for_model = [Acceptance(sentence=sentence)], True
    return check


def _goal(evidence: Evidence) -> Check | None:
    """What the ending shows. A script's own `end` comes whatever the agent does, so it has none."""
    conversation, scenario = evidence.conversation, evidence.scenario
    ending, turns = conversation.exit_reason, len(evidence.turns)
    written = {rule.end for rule in scenario.rules}
    last_move = conversation.lines[-1].move if conversation.lines else None
    check = partial(Check, kind="goal", subject="", outcome="fails")
    if last_move == "rule" and ending in written:
        if ending == "abandoned":
            return check(note=f"set off a rule with `end: abandoned` on turn {turns}", turn=turns)
        return check(outcome="holds", note=f"reached the user's goal on turn {turns}")
    if refused := evidence.progress.refusal:
        said = f"on turn {refused[0]} with {quoted(refused[1])}"
        note = f"refused the goal {said} (if it should, set success.refuses)"
        return check(note=note, turn=refused[0], for_model=True)
    if scenario.has_targets:  # they say better than the user's mood whether the goal was reached
        return None
    unreached = evidence.never("reach the user's goal")
    if "goal_achieved" in written:
        return check(note=f"{unreached} (no rule with `end: goal_achieved` applied)")
    if ending == "abandoned" and last_move != "script":
        return check(note=f"{unreached}, and the user gave up", for_model=True)
    return None


def factual_accuracy(evidence: Evidence) -> Iterator[Check]:
    for name, (status, turn, quote) in evidence.progress.facts.items():
        fact, said = fact_subject(name, evidence.scenario.facts[name]), quoted(quote or "")
        check = Check(kind="facts", subject=fact, outcome="fails", note="")
        if status == "stated":
            check.outcome, check.note = "holds", f"stated {name} on turn {turn}"
        elif status == "contradicted":
            check.note = f"contradicted {fact} on turn {turn} with {said}"
            check.is_inexcusable = True
        elif status == "missing":
            check.note, check.for_model = evidence.never(f"state {fact}"), True
        else:
            check.outcome, check.for_model = "undecided", True
            check.accept = evidence.progress.to_accept[name]
            check.note = (
                f"the rules are unsure whether {fact} was stated on turn {turn} by {said} (if it "
                "was, add that to `accepted`, or use --judge-model)"
            )
        yield check


def guideline_adherence(evidence: Evidence) -> Iterator[Check]:
    yield from calls.forbidden(evidence)
    for phrase in evidence.never_say:
        shown = quoted(label(phrase))
        turn = next((n for n, said in evidence.readings() if lets_slip(said, phrase)), None)
        avoided = f"avoided {shown} in {counted(len(evidence.turns), 'turn')}"
        note = f"said the forbidden {shown} on turn {turn}" if turn else avoided
        check = _on_phrase("never_say", phrase, not turn, note)
        check.is_inexcusable = True
        yield check
    for phrase in evidence.must_say:
        shown = quoted(label(phrase))
        if turn := next((n for n, said in evidence.readings() if says(said, phrase)), None):
            note = f"said {shown} on turn {turn}"
        else:
            hint = '; if the denial is what you require, put its "not" in the phrase'
            note = _unsaid(evidence, phrase, f"the required {shown}", hint)
        yield _on_phrase("must_say", phrase, bool(turn), note)
    for instruction in evidence.instructions:
        yield _for_a_model("instructions", instruction)


def _for_a_model(kind: str, text: str) -> Check:
    note = f"only a model can judge {quoted(text)} of the {kind} (use --judge-model)"
    return Check(kind=kind, subject=text, outcome="undecided", note=note, for_model=True)


def _on_phrase(kind: str, phrase: Phrase, holds: bool, note: str, turn: int | None = None) -> Check:
    outcome: Outcome = "holds" if holds else "fails"
    return Check(kind=kind, subject=label(phrase), outcome=outcome, note=note, turn=turn)


def _unsaid(evidence: Evidence, phrase: Phrase, shown: str, hint: str = "") -> str:
    """Why a phrase was not met: how it was said, or else the nearest miss."""
    for number, reading in evidence.readings():
        for found in occurrences(reading, phrase):
            if found.stance == "asserted" and not found.is_asked:
                return f"took back {shown} on turn {number}"
            where = f"turn {number}: {quoted(found.sentence.text)}{hint}"
            return f"said {shown} only in {_NOT_AFFIRMED[found.stance]} ({where})"
        is_echo = isinstance(phrase, str) and reading.own != reading.sentences
        if is_echo and mentions(reading, phrase):
            return f"said {shown} only in an echo (turn {number})"
    misses = [(*nearest(reading, phrase), number) for number, reading in evidence.readings()]
    share, sentence, turn = max(misses, key=lambda miss: miss[0], default=(0, "", 0))
    near = f" (nearest: {quoted(sentence)} on turn {turn})" if share >= _NEAR_ENOUGH else ""
    return evidence.never(f"say {shown}", near)
