"""Running a user's own evaluator, whatever it does."""

import inspect
import reprlib
import traceback
from dataclasses import replace
from numbers import Real
from pathlib import Path

from ..text.printable import printable, shorten
from ..turns import ToolCall, ToolResult, Turn
from .checks import About
from .finished import CustomEvaluator, Evaluation, FinishedConversation, Result, Score
from .guesses import allowing_for_guesses

_LONGEST_REASON = 500
_NOT_JUDGED = Score(0, "Not judged.")


def run_custom(evaluator: CustomEvaluator, conversation: FinishedConversation) -> Result:
    named = getattr(evaluator, "func", evaluator)  # a functools.partial has no name of its own
    name = getattr(named, "__name__", type(named).__name__)
    score = _score(evaluator, conversation) if conversation.turns else _NOT_JUDGED
    reason = shorten(printable(score.reason), _LONGEST_REASON)
    shown = {"name": name, "group": "custom", "threshold": score.threshold, "reason": reason}
    swayed = _swayed_by_strays(evaluator, conversation, score)
    if score is _NOT_JUDGED and not swayed:
        return Result(Evaluation.of(None, score=None, counts=True, **shown), [])
    about, why = About("evaluator", name), " ".join(reason.split()).rstrip(".")
    if lost := conversation.lost_calls or swayed:  # it may have been misled either way
        note = f"the evaluator {name} did not see every tool call: {lost}"
        check = about.undecided(note, unseen=True)
    elif _fails(score):
        check = about.fails(f"failed the evaluator {name} ({why})")
        check = allowing_for_guesses(check, conversation)
    else:
        check = about.holds(f"passed {name}")
    return Result(Evaluation.of(check.outcome, score=score.value, counts=True, **shown), [check])


def _swayed_by_strays(
    evaluator: CustomEvaluator, conversation: FinishedConversation, score: Score
) -> str:
    """Why, if it would answer otherwise had the last turn made the calls that belong to none."""
    strays = conversation.tools.strays
    if not (strays and conversation.turns):
        return ""
    *earlier, (user, reply) = conversation.turns
    calls = [ToolCall(f"stray-{n}", each.name, each.arguments) for n, each in enumerate(strays)]
    results = [ToolResult(f"stray-{n}", each.result) for n, each in enumerate(strays)]
    reply = reply._replace(
        tool_calls=(*reply.tool_calls, *calls), tool_results=(*reply.tool_results, *results)
    )
    other = _score(evaluator, replace(conversation, turns=(*earlier, Turn(user, reply))))
    is_same = _fails(other) == _fails(score)
    return "" if is_same else strays[0].complaint


def _fails(score: Score) -> bool:
    return score is not _NOT_JUDGED and score.value < score.threshold


def _score(evaluator: CustomEvaluator, conversation: FinishedConversation) -> Score:
    try:
        answer = evaluator(conversation)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() and pytest.fail() raise no Exception
        return Score(0, _explain(error))
    if answer is None:
        return _NOT_JUDGED
    if inspect.iscoroutine(answer):
        answer.close()
        return Score(0, "It is async, and an evaluator must be a plain function.")
    value, reason, threshold = answer if isinstance(answer, Score) else Score(answer)  # type: ignore[arg-type]
    if not all(isinstance(each, Real) and 0 <= each <= 1 for each in (value, threshold)):
        wanted = "a bool, a number from 0 to 1, a Score of such numbers, or None"
        return Score(0, f"It returned {reprlib.repr(answer)}, and must return {wanted}.")
    against = f"{float(value):g} against a threshold of {float(threshold):g}"
    reason = reason or f"It returned {value if isinstance(value, bool) else against}."
    return Score(float(value), str(reason), float(threshold))


def _explain(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    described = traceback.format_exception_only(error)[0].strip()
    if isinstance(error, AssertionError):
        return f"An assertion failed at {place}: {described.partition(': ')[2] or frame.line}"
    return f"It raised {described} at {place}."
