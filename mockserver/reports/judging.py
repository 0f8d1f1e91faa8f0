"""Judging each conversation once, outside the mock's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock

from ..judge.evaluators.custom import run_custom
from ..judge.finished import CustomEvaluator, FinishedConversation, Result
from ..judge.verdict import Judge, Verdict, judge, with_custom
from ..state.mock import Mock
from ..turns import ExitReason, ToolView, Turn
from .model import BROKEN_OFF

_JUDGED_AT_ONCE = 32


@dataclass(slots=True)
class Judgement:
    """A conversation as it stood at one moment, and all that has been said of it since."""

    conversation: FinishedConversation
    _verdict: Verdict | None = None
    _custom: list[tuple[CustomEvaluator, Result]] = field(default_factory=list)
    _lock: Lock = field(default_factory=Lock)

    def is_of(self, turns: Sequence[Turn], exit_reason: ExitReason, tools: ToolView) -> bool:
        """False once there has been another turn, an end, or a late trace."""
        then = self.conversation
        return (then.turns, then.exit_reason, then.tools) == (turns, exit_reason, tools)

    def verdict(self, chosen: Judge | None, evaluators: Sequence[CustomEvaluator] = ()) -> Verdict:
        # One that was broken off cannot pass anyway, so no model is paid to say so.
        broken_off = self.conversation.exit_reason in BROKEN_OFF
        with self._lock:
            if self._verdict is None:
                self._verdict = (judge if broken_off else chosen or judge)(self.conversation)
            return with_custom(self._verdict, [self._evaluation(each) for each in evaluators])

    def _evaluation(self, evaluator: CustomEvaluator) -> Result:
        for known, evaluation in self._custom:  # not a dict: a callable may be unhashable
            if known == evaluator:
                return evaluation
        self._custom.append((evaluator, run_custom(evaluator, self.conversation)))
        return self._custom[-1][1]


def verdicts(
    mock: Mock, judgements: Sequence[Judgement], evaluators: Sequence[CustomEvaluator]
) -> list[Verdict]:
    """A slow judge works on many at once. Users' own evaluators run on this thread alone."""
    if mock.slow and mock.judge and len(judgements) > 1:
        from multiprocessing.pool import ThreadPool  # its threads do not hold up an exit

        with ThreadPool(min(_JUDGED_AT_ONCE, len(judgements))) as pool:
            pool.map(lambda each: each.verdict(mock.judge), judgements, chunksize=1)
    return [each.verdict(mock.judge, evaluators) for each in judgements]
