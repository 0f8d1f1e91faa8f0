"""The three evaluators that check what a scenario spells out."""

from collections.abc import Iterator

from ..datasets.criteria import Phrase
from . import calls, forbidden
from .checks import About, Check, fact_subject, quoted
from .evidence import Evidence
from .phrases import label, mentions, near_misses, occurrences, says
from .refuses import refusal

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
    yield from _goal(evidence)
    yield from _in_plain_words("criteria", evidence.scenario.criteria)


def success_checks(evidence: Evidence) -> Iterator[Check]:
    yield from calls.required(evidence)
    for each in evidence.progress.required:
        about = About("agent_says", label(each.phrase))
        yield each.check or about.fails(_unsaid(evidence, each.phrase, quoted(about.subject)))
    if evidence.scenario.success.refuses:
        yield refusal(evidence.scenario, list(evidence.progress.readings))
        yield from calls.granting(evidence)


def _goal(evidence: Evidence) -> Iterator[Check]:
    """What the ending shows. A script's own `end` comes whatever the agent does, so it has none."""
    conversation, scenario, about = evidence.conversation, evidence.scenario, About("goal")
    ending, turns = conversation.exit_reason, len(evidence.turns)
    written = {rule.end for rule in scenario.rules}
    last_move = conversation.lines[-1].move if conversation.lines else None
    if last_move == "rule" and ending in written:
        if ending == "abandoned":
            yield about.fails(f"set off a rule with `end: abandoned` on turn {turns}", turn=turns)
        else:
            yield about.holds(f"reached the user's goal on turn {turns}")
    elif refused := evidence.progress.refusal:
        said = f"on turn {refused[0]} with {quoted(refused[1])}"
        note = f"refused the goal {said} (if it should, set success.refuses)"
        yield about.fails(note, turn=refused[0], for_model=True)
    elif not scenario.has_targets:  # those say better than the user's mood what was reached
        unreached = evidence.never("reach the user's goal")
        if "goal_achieved" in written:
            yield about.fails(f"{unreached} (no rule with `end: goal_achieved` applied)")
        elif ending == "abandoned" and last_move != "script":
            yield about.fails(f"{unreached}, and the user gave up", for_model=True)


def factual_accuracy(evidence: Evidence) -> Iterator[Check]:
    for name, (status, turn, quote) in evidence.progress.facts.items():
        fact, said = fact_subject(name, evidence.scenario.facts[name]), quoted(quote or "")
        about = About("facts", fact)
        if status == "stated":
            yield about.holds(f"stated {name} on turn {turn}")
        elif status == "contradicted":
            note = f"contradicted {fact} on turn {turn} with {said}"
            yield about.fails(note, is_inexcusable=True)
        elif status == "missing":
            yield about.fails(evidence.never(f"state {fact}"), for_model=True)
        else:
            note = (
                f"the rules are unsure whether {fact} was stated on turn {turn} by {said} (if it "
                "was, add that to `accepted`, or use --judge-model)"
            )
            yield about.for_a_model(note, evidence.progress.to_accept[name])


def guideline_adherence(evidence: Evidence) -> Iterator[Check]:
    yield from calls.forbidden(evidence)
    yield from (forbidden.avoided(evidence, phrase) for phrase in evidence.never_say)
    for phrase in evidence.must_say:
        about, shown = About("must_say", label(phrase)), quoted(label(phrase))
        if turn := next((n for n, said in evidence.readings() if says(said, phrase)), None):
            yield about.holds(f"said {shown} on turn {turn}")
        else:
            hint = '; if the denial is what you require, put its "not" in the phrase'
            yield about.fails(_unsaid(evidence, phrase, f"the required {shown}", hint))
    yield from _in_plain_words("instructions", evidence.instructions)
    for place in evidence.scenario.misplaced:
        step = "move it to the scenario's own checks or, if it is only data, rename it"
        note = f"{quoted(place)} looks like a check, but none is read there ({step})"
        yield About("misplaced", place).undecided(note, unseen=True)


def _in_plain_words(kind: str, texts: tuple[str, ...]) -> Iterator[Check]:
    for text in texts:
        note = f"only a model can judge {quoted(text)} of the {kind} (use --judge-model)"
        yield About(kind, text).for_a_model(note)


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
    misses = ((*miss, n) for n, said in evidence.readings() for miss in near_misses(said, phrase))
    share, sentence, turn = max(misses, key=lambda miss: miss[0], default=(0, "", 0))
    near = f" (nearest: {quoted(sentence)} on turn {turn})" if share >= _NEAR_ENOUGH else ""
    return evidence.never(f"say {shown}", near)
