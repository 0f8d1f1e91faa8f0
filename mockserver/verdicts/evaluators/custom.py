"""Running a user's own evaluator, whatever it does."""

import inspect
import reprlib
import traceback
from numbers import Real
from pathlib import Path

from simmock.mockserver.printable import printable, shorten
from simmock.mockserver.verdicts.checks import Check
from simmock.mockserver.verdicts.finished import (
    CustomEvaluator,
    Evaluation,
    FinishedConversation,
    Score,
)
from simmock.mockserver.verdicts.guesses import allowing_for_guesses

_LONGEST_REASON = 500
_USUAL_THRESHOLD = Score(0).threshold


CustomResult = tuple[Evaluation, Check | None]


def run_custom(evaluator: CustomEvaluator, conversation: FinishedConversation) -> CustomResult:
    score = _score(evaluator, conversation) if conversation.turns else None
    named = getattr(evaluator, "func", evaluator)  # a functools.partial has no name of its own
    evaluation = Evaluation(
        name=getattr(named, "__name__", type(named).__name__),
        group="custom",
        score=float(score.value) if score else None,
        threshold=float(score.threshold) if score else _USUAL_THRESHOLD,
        passed=bool(score.value >= score.threshold) if score else None,
        counts=True,
        reason=shorten(printable(score.reason), _LONGEST_REASON) if score else "Not judged.",
    )
    if score is None:
        return evaluation, None
    name, why = evaluation.name, " ".join(evaluation.reason.split()).rstrip(".")
    check = Check(kind="evaluator", subject=name, outcome="holds", note=f"passed {name}")
    if lost := conversation.lost_calls:  # it may have been misled either way
        check.outcome, check.unseen = "undecided", True
        check.note = f"the evaluator {name} did not see every tool call: {lost}"
    elif not evaluation.passed:
        check.outcome, check.note = "fails", f"failed the evaluator {name} ({why})"
    check = allowing_for_guesses(check, conversation)
    evaluation.passed, evaluation.undecided = check.outcome == "holds", check.outcome == "undecided"
    return evaluation, check


def _score(evaluator: CustomEvaluator, conversation: FinishedConversation) -> Score | None:
    try:
        answer = evaluator(conversation)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() and pytest.fail() raise no Exception
        return Score(0, _explain(error))
    if inspect.iscoroutine(answer):
        answer.close()
        return Score(0, "It is async, and an evaluator must be a plain function.")
    return None if answer is None else _as_score(answer)


def _as_score(answer: object) -> Score:
    value, reason, threshold = (
        answer if isinstance(answer, Score) else (answer, "", _USUAL_THRESHOLD)
    )
    if not (isinstance(value, Real) and _is_share(value) and _is_share(threshold)):
        wanted = "a bool, a number from 0 to 1, a Score of such numbers, or None"
        return Score(0, f"It returned {reprlib.repr(answer)}, and must return {wanted}.")
    shown = (
        value
        if isinstance(value, bool)
        else f"{float(value):g} against a threshold of {float(threshold):g}"
    )
    return Score(float(value), str(reason or f"It returned {shown}."), threshold)


def _is_share(number: object) -> bool:
    return isinstance(number, Real) and not number < 0 and number <= 1


def _explain(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    described = traceback.format_exception_only(error)[0].strip()
    if isinstance(error, AssertionError):
        return f"An assertion failed at {place}: {described.partition(': ')[2] or frame.line}"
    return f"It raised {described} at {place}."
