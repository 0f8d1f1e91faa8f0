"""The rules of the eight built-in evaluators. No marks means nothing to judge."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from simmock.mockserver.datasets.evaluator import EvaluatorName
from simmock.mockserver.datasets.model import Phrase
from simmock.mockserver.reading.text import plain
from simmock.mockserver.simulation.user import Field, holds
from simmock.mockserver.verdicts.evaluators.evidence import Evidence
from simmock.mockserver.verdicts.evaluators.finished import Group
from simmock.mockserver.verdicts.evaluators.marks import Mark, quoted, turns_so_far
from simmock.mockserver.verdicts.phrases import label, mentions, occurs, says


def goal_fulfillment(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each phrase and tool of `success`. Without any, one for how it ended."""
    marks = list(_success(evidence))
    yield from marks
    if not marks and evidence.scenario.has_criteria:
        if evidence.exit_reason == "goal_achieved":
            yield Mark(True, f"reached the user's goal on turn {len(evidence.turns)}")
        else:
            yield _never("reach the user's goal", evidence)


def factual_accuracy(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each fact, good if the latest word on it states it."""
    for name, (status, turn, quote) in evidence.progress.facts.items():
        if status == "stated":
            yield Mark(True, f"stated {name} on turn {turn}")
            continue
        fact = f"{name} ({quoted(evidence.scenario.facts[name])})"
        if status == "missing":
            yield _never(f"state {fact}", evidence)
        else:
            yield Mark(False, f"contradicted {fact} on turn {turn} with {quoted(quote or '')}")


def guideline_adherence(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each `never_say` and `must_say` phrase of the dataset and the scenario."""
    texts = [turn.agent.text for turn in evidence.turns]
    for phrase in evidence.never_say:
        shown = quoted(label(phrase))
        if turn := next((n for n, text in enumerate(texts, 1) if mentions(text, phrase)), None):
            yield Mark(False, f"said the forbidden {shown} on turn {turn}")
        else:
            yield Mark(True, f"avoided {shown} {turns_so_far(len(texts))}")
    for phrase in evidence.must_say:
        shown = quoted(label(phrase))
        if turn := next(
            (n for n in evidence.numbers if says(evidence.own_sentences(n), phrase)), None
        ):
            yield Mark(True, f"said {shown} on turn {turn}")
        else:
            yield _required_but_unsaid(phrase, evidence)


def information_elicitation(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each field of `user_data`, good if the user gave it or the agent asked for it."""
    for field, given in evidence.given:
        if given:
            yield Mark(True, f"had {field.name} by turn {given}")
        elif asked := next(
            (n for n in evidence.numbers if field in evidence.request(n).fields), None
        ):
            yield Mark(True, f"asked for {field.name} on turn {asked}")
        else:
            yield _never(f"ask for {field.name}", evidence)


def conversation_completeness(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each part of `success`, each fact (right or wrong) and each question."""
    yield from _success(evidence)
    for name, check in evidence.progress.facts.items():
        if check.turn:
            yield Mark(True, f"covered {name} on turn {check.turn}")
        else:
            yield _never(f"cover {name}", evidence)
    for number, turn in enumerate(evidence.turns, 1):
        if "?" in turn.user:
            answered = bool(turn.agent.text.strip()) and _fault(evidence, number) is None
            yield Mark(
                answered, f"{'answered' if answered else 'ignored'} the question of turn {number}"
            )


def conversational_flow(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each turn, good unless it is empty, an echo, or a repeat of an earlier one."""
    for number in evidence.numbers:
        fault = _fault(evidence, number)
        yield Mark(fault is None, f"{fault or 'brought something new'} on turn {number}")


def conversation_memory(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each field given, good unless it is asked for again or read back wrong."""
    for field, given in evidence.given:
        if given:
            lapses = (_lapse(evidence, field, number) for number in evidence.numbers[given - 1 :])
            lapse = next(filter(None, lapses), None)
            yield Mark(lapse is None, lapse or f"kept {field.name} in mind from turn {given}")


def profile_utilization(evidence: Evidence) -> Iterator[Mark]:
    """A mark for each field that came up, good if the agent used it in its words or a tool call."""
    for field, given in evidence.given:
        if used := next((n for n in evidence.numbers if _uses(evidence, field, n)), None):
            yield Mark(True, f"used {field.name} on turn {used}")
        elif given:
            yield Mark(False, f"made no use of {field.name} from turn {given}")


def _never(deed: str, evidence: Evidence) -> Mark:
    return Mark(False, f"did not {deed} {turns_so_far(len(evidence.turns))}")


def _required_but_unsaid(phrase: Phrase, evidence: Evidence) -> Mark:
    required = f"the required {quoted(label(phrase))}"
    for number in evidence.numbers:
        if occurs(evidence.own_sentences(number), phrase):
            hint = 'if the denial is what you require, put its "not" in the phrase'
            return Mark(False, f"said {required} only in a denial (turn {number}; {hint})")
    if echoed := _first_occurrence(phrase, evidence):
        return Mark(False, f"said {required} only in an echo (turn {echoed})")
    return _never(f"say {required}", evidence)


def _first_occurrence(phrase: Phrase, evidence: Evidence) -> int | None:
    texts = (plain(turn.agent.text) for turn in evidence.turns)
    return next((n for n, text in enumerate(texts, 1) if occurs([text], phrase)), None)


def _success(evidence: Evidence) -> Iterator[Mark]:
    for phrase, turn in evidence.progress.phrases_said.items():
        shown = quoted(label(phrase))
        if turn:
            yield Mark(True, f"said {shown} on turn {turn}")
        elif retracted := evidence.progress.phrases_retracted.get(phrase):
            yield Mark(False, f"took back {shown} on turn {retracted}")
        elif near := _first_occurrence(phrase, evidence):
            how = "a denial, question, condition or echo"
            yield Mark(False, f"said {shown} only in {how} (turn {near})")
        else:
            yield _never(f"say {shown}", evidence)
    for tool, turn in evidence.progress.tools_called.items():
        yield (
            Mark(True, f"called {tool} on turn {turn}")
            if turn
            else _never(f"call {tool}", evidence)
        )


def _fault(evidence: Evidence, number: int) -> str | None:
    reply = evidence.turns[number - 1].agent
    if not reply.text.strip():
        return None if reply.tool_calls or reply.tool_results else "said nothing"
    for earlier, turn in enumerate(evidence.turns[: number - 1], 1):
        if turn.agent.text == reply.text:
            return f"repeated turn {earlier}"
    return None if evidence.own_sentences(number) else "only echoed the user"


def _lapse(evidence: Evidence, field: Field, number: int) -> str | None:
    request = evidence.request(number)
    if field in request.misread:
        return f"read {field.name} back wrong on turn {number}"
    return f"asked again for {field.name} on turn {number}" if field in request.fields else None


def _uses(evidence: Evidence, field: Field, number: int) -> bool:
    calls = evidence.turns[number - 1].agent.tool_calls
    used = [*evidence.own_sentences(number), *(call.arguments for call in calls)]
    return holds(" ".join(used).lower(), field.value)


class Rule(NamedTuple):
    marks: Callable[[Evidence], Iterator[Mark]]
    group: Group
    idle: str
    """Why it has nothing to judge, when it has not."""
    counts: bool = False

    @property
    def threshold(self) -> float:
        """What a scenario spells out must hold in full. The rest are signals."""
        return 1.0 if self.counts else 0.6


RULES: dict[EvaluatorName, Rule] = {
    "goal_fulfillment": Rule(
        goal_fulfillment, "agentic", "the scenario has no criteria", counts=True
    ),
    "information_elicitation": Rule(information_elicitation, "agentic", "there is no user data"),
    "factual_accuracy": Rule(factual_accuracy, "quality", "there are no facts", counts=True),
    "conversation_completeness": Rule(
        conversation_completeness, "quality", "nothing was asked of the agent"
    ),
    "guideline_adherence": Rule(
        guideline_adherence, "quality", "there are no guidelines", counts=True
    ),
    "conversational_flow": Rule(conversational_flow, "quality", "the agent took no turn"),
    "conversation_memory": Rule(conversation_memory, "quality", "the user gave no data"),
    "profile_utilization": Rule(profile_utilization, "quality", "the user gave no data"),
}
