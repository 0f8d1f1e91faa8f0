"""From a mock's state to a report. The state is copied under the lock, and judged outside it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import zip_longest
from threading import Lock

from ..garbage_collection import collector_paused
from ..judge.calls import left_out
from ..judge.custom import run_custom
from ..judge.finished import CustomEvaluator, FinishedConversation, Result
from ..judge.progress import Progress
from ..judge.verdict import Judge, Verdict, judge, with_custom
from ..llm.tally import TAPE_ANSWERS
from ..state.lifecycle import FINISHED
from ..state.mock import Mock
from ..state.runs import Chat
from ..state.workspace import Workspace, findings_of
from ..text.masking import masked_value, secrets_in_environment
from ..turns import AgentReply, ExitReason
from ..user.conversation import Conversation
from .model import BROKEN_OFF, ConversationReport, FactEvidence, Message, Report, ToolUse

_JUDGED_AT_ONCE = 32


def build_report(
    mock: Mock,
    workspaces: Sequence[Workspace] | None = None,
    evaluators: Sequence[CustomEvaluator] = (),
) -> Report:
    """For the given keys' workspaces, or for the whole mock."""
    with mock.lock, nullcontext() if mock.slow or evaluators else collector_paused():
        shared_faults = mock.faults if workspaces is None else []
        workspaces = mock.all_workspaces if workspaces is None else workspaces
        runs = [run for each in workspaces for run in each.runs.values() if not run.is_orphan]
        chats = [chat for run in runs for chat in run.all_chats().values()]
        chats.sort(key=lambda c: (c.dataset.name, c.place, c.repeat, c.run.platform, c.run.number))
        started = {
            run.listing.dataset.name for each in workspaces for run in each.newest_runs.values()
        }
        started |= {chat.dataset.name for chat in chats}  # a run test may draw on several
        loaded = {listing.dataset.name for each in workspaces for listing in each.catalog}
        attempts = [each for chat in chats for each in _attempts(chat)]
        asked = set(workspaces)
        keys = tuple(key for key, each in mock.workspaces.items() if each in asked)
        report = Report(
            findings=masked_value(findings_of(workspaces, shared_faults), keys),
            not_run=masked_value(sorted(loaded - started), keys),
            journal_dropped=sum(each.journal.dropped for each in workspaces),
            conversations=_reports(mock, attempts, evaluators),  # last: it lets go of the lock
        )
    if mock.models:  # after judging, which may call a model
        report.findings += mock.models.findings()
        report.models = mock.models.usage()
    if TAPE_ANSWERS.id in report.broken_rules:
        for each in report.conversations:
            if each.exit_reason == "failed":
                each.reason += " The cause may be a model call that the tape could not answer."
    return report


def conversation_reports(mock: Mock, chats: Iterable[Chat]) -> list[ConversationReport]:
    """Each chat's latest attempt. The state may change meanwhile, as the lock is released."""
    with mock.lock:
        return _reports(mock, list(map(_Attempt, chats)), ())


def conversation_report(mock: Mock, chat: Chat) -> ConversationReport:
    return conversation_reports(mock, [chat])[0]


def unjudged_report(chat: Chat) -> ConversationReport:
    """Its transcript, for as long as its verdict is not to be had. It needs the mock's lock."""
    return _Attempt(chat).report(Verdict([], {}, []), secrets_in_environment(os.environ))


def _attempts(chat: Chat) -> list["_Attempt"]:
    return [_Attempt(chat, ago) for ago in reversed(range(len(chat.earlier_attempts) + 1))]


def _reports(
    mock: Mock, attempts: Sequence["_Attempt"], evaluators: Sequence[CustomEvaluator]
) -> list[ConversationReport]:
    """A slow judge works on many at once. Users' own evaluators run on this thread alone."""
    keys = secrets_in_environment(os.environ)
    with mock.unlocked():
        if mock.slow and mock.judge and len(attempts) > 1:
            from multiprocessing.pool import ThreadPool  # its threads do not hold up an exit

            with ThreadPool(min(_JUDGED_AT_ONCE, len(attempts))) as pool:
                pool.map(lambda each: each.judgement.verdict(mock.judge, ()), attempts, chunksize=1)
        verdicts = [each.judgement.verdict(mock.judge, evaluators) for each in attempts]
        return [each.report(it, keys) for each, it in zip(attempts, verdicts, strict=True)]


class _Judgement:
    """A conversation as it stood at one moment, and all that has been said of it since."""

    def __init__(self, finished: FinishedConversation) -> None:
        self.finished = finished
        self.as_of = finished.turns, finished.exit_reason, finished.tools
        self._verdict: Verdict | None = None
        self._custom: list[tuple[CustomEvaluator, Result]] = []
        self._lock = Lock()

    def verdict(self, chosen: Judge | None, evaluators: Sequence[CustomEvaluator]) -> Verdict:
        if self.finished.exit_reason in BROKEN_OFF:
            chosen = None  # it cannot pass anyway, so no model is paid to say so
        with self._lock:
            self._verdict = self._verdict or (chosen or judge)(self.finished)
            return with_custom(self._verdict, [self._result(each) for each in evaluators])

    def _result(self, evaluator: CustomEvaluator) -> Result:
        for known, result in self._custom:  # not a dict: a callable may be unhashable
            if known == evaluator:
                return result
        self._custom.append((evaluator, run_custom(evaluator, self.finished)))
        return self._custom[-1][1]


def _judgement(chat: Chat, conversation: Conversation | None, cut_short: ExitReason) -> _Judgement:
    """The same one each time, until there is another turn, an end, or a late trace."""
    finished = partial(FinishedConversation, chat.dataset, chat.scenario)
    if conversation is None:
        view = chat.seen(None, ())[1]
        return _Judgement(finished((), cut_short, Progress(chat.scenario, ()), view))
    lines = tuple(conversation.lines)
    turns, ending = tuple(conversation.turns[: len(lines) - 1]), lines[-1].ending
    traced, view = chat.seen(conversation, turns)
    # After an error the user never spoke, whatever the client made of that.
    exit_reason = ending or ("error" if conversation.error else cut_short)
    known: _Judgement | None = conversation.judgement
    if known is None or known.as_of != (traced, exit_reason, view):
        # One that may go on keeps its own progress, which the server's thread is using.
        progress = conversation.progress if ending else Progress(chat.scenario, turns)
        known = _Judgement(finished(traced, exit_reason, progress, view, lines, conversation.seed))
        conversation.judgement = known
    return known


class _Attempt:
    """One conversation of a chat, copied so that the client may go on meanwhile."""

    def __init__(self, chat: Chat, ago: int = 0) -> None:
        conversation = list(chat.earlier_attempts)[-ago] if ago else chat.conversation
        is_over = ago or chat.state in FINISHED
        self.judgement = _judgement(chat, conversation, "failed" if is_over else "unfinished")
        self._chat, self._number = chat, chat.attempts - ago
        self._refused: AgentReply | None = None
        """The turn that the mock would not take, if that is where it stopped."""
        self._cause = ""
        """Why it was broken off, as far as the mock knows."""
        if conversation and (conversation.error or conversation.ending or ago):
            self._cause = conversation.error or ""
        elif conversation and chat.refused:
            self._refused, turn = chat.refused.reply, len(conversation.turns) + 1
            self._cause = f"The mock refused the agent's turn {turn}. {chat.refused.cause}"
        elif is_over:
            self._cause = _why_the_client_left(chat)

    def report(self, verdict: Verdict, keys: tuple[str, ...]) -> ConversationReport:
        chat, finished = self._chat, self.judgement.finished
        scenario = finished.scenario
        hint = _tracing_hint(finished, verdict) if chat.run.traces else ""
        unmet = {check.subject for check in verdict.checks if check.outcome != "holds"}
        strays = [
            ToolUse(id=None, name=each.name, arguments=each.arguments)
            for each in finished.tools.strays
            if each.name in unmet
        ]
        report = ConversationReport(
            dataset=finished.dataset.name,
            scenario=scenario.name,
            fingerprint=scenario.fingerprint,
            platform=chat.run.platform,
            run=chat.run.number,
            repeat=chat.repeat,
            attempt=self._number,
            goal=scenario.goal,
            persona=scenario.persona.label,
            behavior=scenario.behavior,
            provider=scenario.provider,
            model=scenario.model,
            exit_reason=finished.exit_reason,
            verdict=verdict.name,
            passed=verdict.passed,
            reason=" ".join(filter(None, (verdict.reason, self._cause, hint))),
            transcript=list(self._transcript()),
            stray_calls=strays or None,
            left_out=left_out(finished),
            facts={name: fact.status for name, fact in verdict.facts.items()},
            evidence={
                name: FactEvidence(expected=scenario.facts[name], turn=fact.turn, quote=fact.quote)
                for name, fact in verdict.facts.items()
            },
            tools=verdict.tools,
            checks=verdict.checks,
            evaluations=verdict.evaluations,
        )
        return masked_value(report, chat.credentials + keys)

    def _transcript(self) -> Iterator[Message]:
        finished = self.judgement.finished
        for line, turn in zip_longest(finished.lines, finished.turns):
            understood = None if line.understood else False
            yield Message(role="user", text=line.text, move=line.move, understood=understood)
            if turn:
                yield _agents_message(turn.agent)
        if self._refused:
            yield _agents_message(self._refused, refused=True)


def _why_the_client_left(chat: Chat) -> str:
    if chat.told_cause and chat.status == "failed":
        return f"It reported: {chat.told_cause}"
    if chat.run.platform == "futureagi" and chat.status in ("completed", "failed"):
        # The SDK sends `failed` for the first turn, and for a request that went wrong.
        or_else = ", or a request failed" if chat.status == "failed" else ""
        return (
            f"The agent probably raised an exception{or_else}: Future AGI's SDK catches that, and "
            f"sets the call to {chat.status}. Look for the error in the command's output."
        )
    if chat.status == "failed" and chat.conversation and chat.reason is not None:
        said = f'"{chat.reason}"' if chat.reason else "no message"
        return f"The agent probably raised an exception: Netra's SDK reported {said}."
    return f"The client set it to {chat.status}{f': {chat.reason}' if chat.reason else '.'}"


def _tracing_hint(finished: FinishedConversation, verdict: Verdict) -> str:
    on_calls = (check for check in verdict.checks if check.kind == "tools_called")
    misses_call = any(check.outcome == "fails" or check.guess for check in on_calls)
    if misses_call and not (finished.tool_calls or finished.tools.gap):
        return "Its traces hold no tool span at all. If it has tools, put Netra's @task on them."
    return ""


def _agents_message(reply: AgentReply, refused: bool | None = None) -> Message:
    uses = [ToolUse(**call._asdict()) for call in reply.tool_calls]
    unanswered = {use.id: use for use in reversed(uses)}
    for call_id, content in reply.tool_results:
        if use := unanswered.pop(call_id, None):
            use.result = content
        else:
            uses.append(ToolUse(id=call_id, name=None, arguments=None, result=content))
    return Message(
        role="agent",
        text=reply.text,
        refused=refused,
        tool_calls=uses or None,
        latency_ms=reply.latency_ms,
        tokens=reply.tokens,
        model=reply.model,
    )
