"""From a mock's state to a report. The state is copied under the lock, and judged outside it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from ..garbage_collection import collector_paused
from ..judge.checks import PASSED
from ..judge.finished import CustomEvaluator, FinishedConversation
from ..judge.progress import Progress
from ..llm.tally import TAPE_ANSWERS
from ..state.audit import findings_of
from ..state.lifecycle import FINISHED
from ..state.mock import Mock
from ..state.runs import Chat
from ..state.selection import Slot
from ..state.workspace import Workspace
from ..text.masking import masked_value, secrets_in_environment
from ..turns import AgentReply, ExitReason
from ..user.conversation import Conversation
from .model import ConversationReport, FactEvidence, Message, Report, ToolUse

if TYPE_CHECKING:  # slow to load, and serving needs none of it
    from ..judge.verdict import Verdict
    from .judging import Judgement


class _Attempt(NamedTuple):
    """One conversation of a chat, copied so that the client may go on meanwhile."""

    chat: Chat
    number: int
    judgement: "Judgement"
    cause: str
    """Why it was broken off, as far as the mock knows."""
    refused: AgentReply | None = None
    """The turn that the mock would not take, if that is where it stopped."""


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
        chats = sorted((c for run in runs for c in run.all_chats().values()), key=_report_order)
        started = {
            run.listing.dataset.name for each in workspaces for run in each.newest_runs.values()
        }
        started |= {chat.dataset.name for chat in chats}  # a run test may draw on several
        loaded = {listing.dataset.name for each in workspaces for listing in each.catalog}
        attempts = [attempt for chat in chats for attempt in _attempts(chat)]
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
        if any(finding.rule == TAPE_ANSWERS.id for finding in report.findings):
            for each in (each for each in report.conversations if each.exit_reason == "failed"):
                each.reason += " The cause may be a model call that the tape could not answer."
    return report


def conversation_reports(mock: Mock, chats: Iterable[Chat]) -> list[ConversationReport]:
    """Each chat's latest attempt. The state may change meanwhile, as the lock is released."""
    with mock.lock:
        return _reports(mock, [_latest_attempt(chat) for chat in chats], ())


def conversation_report(mock: Mock, chat: Chat) -> ConversationReport:
    return conversation_reports(mock, [chat])[0]


def unjudged_report(chat: Chat) -> ConversationReport:
    """Its transcript, for as long as its verdict is not to be had. It needs the mock's lock."""
    from ..judge.verdict import Verdict

    report = _report(_latest_attempt(chat), Verdict((), {}, ()))
    return masked_value(report, chat.credentials + secrets_in_environment(os.environ))


def _report_order(chat: Chat) -> tuple[str, Slot, str, int]:
    return chat.dataset.name, chat.slot, chat.run.platform, chat.run.number


def _attempts(chat: Chat) -> Iterator[_Attempt]:
    first = chat.attempts - len(chat.earlier_attempts)
    for number, earlier in enumerate(chat.earlier_attempts, first):
        yield _attempt(chat, number, earlier, "failed", "")
    yield _latest_attempt(chat)


def _latest_attempt(chat: Chat) -> _Attempt:
    conversation, is_over = chat.conversation, chat.state in FINISHED
    cause, refused = _why_the_client_left(chat) if is_over else "", None
    if chat.refused and conversation and not conversation.ending:
        refused, turn = chat.refused.reply, len(conversation.turns) + 1
        cause = f"The mock refused the agent's turn {turn}. {chat.refused.cause}"
    cut_short: ExitReason = "failed" if is_over else "unfinished"
    return _attempt(chat, chat.attempts, conversation, cut_short, cause)._replace(refused=refused)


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


def _attempt(
    chat: Chat, number: int, conversation: Conversation | None, cut_short: ExitReason, cause: str
) -> _Attempt:
    from .judging import Judgement

    scenario = chat.scenario
    lines = tuple(conversation.lines) if conversation else ()
    turns = tuple(conversation.turns[: len(lines) - 1]) if conversation else ()
    ending = lines[-1].ending if lines else None
    if conversation and conversation.error:  # it never spoke, whatever the client made of that
        cut_short = "error"
    traced, view = chat.seen(conversation, turns)
    known: Judgement | None = conversation.judgement if conversation else None
    if known is None or not known.is_of(traced, ending or cut_short, view):
        # One that may go on keeps its own progress, which the server's thread is using.
        progress = conversation.progress if conversation and ending else Progress(scenario, turns)
        exit_reason = ending or cut_short
        seed = conversation.seed if conversation else 0
        known = Judgement(
            FinishedConversation(
                chat.dataset, scenario, traced, exit_reason, progress, view, lines, seed
            )
        )
    if conversation:
        conversation.judgement = known
        cause = conversation.error or ("" if ending else cause)
    return _Attempt(chat, number, known, cause)


def _reports(
    mock: Mock, attempts: Sequence[_Attempt], evaluators: Sequence[CustomEvaluator]
) -> list[ConversationReport]:
    from .judging import verdicts

    keys = secrets_in_environment(os.environ)
    with mock.unlocked():
        given = verdicts(mock, [attempt.judgement for attempt in attempts], evaluators)
        return [
            masked_value(_report(attempt, verdict), attempt.chat.credentials + keys)
            for attempt, verdict in zip(attempts, given, strict=True)
        ]


def _report(attempt: _Attempt, verdict: "Verdict") -> ConversationReport:
    conversation, run = attempt.judgement.conversation, attempt.chat.run
    scenario = conversation.scenario
    return ConversationReport(
        dataset=conversation.dataset.name,
        scenario=scenario.name,
        fingerprint=scenario.fingerprint,
        platform=run.platform,
        run=run.number,
        repeat=attempt.chat.slot.repeat,
        attempt=attempt.number,
        goal=scenario.goal,
        persona=scenario.persona.label,
        behavior=scenario.behavior,
        provider=scenario.provider,
        model=scenario.model,
        exit_reason=conversation.exit_reason,
        verdict=verdict.name,
        passed=PASSED[verdict.name],
        reason=" ".join(
            filter(None, (verdict.reason, attempt.cause, _tracing_hint(attempt, verdict)))
        ),
        transcript=list(_transcript(attempt)),
        facts={name: check.status for name, check in verdict.facts.items()},
        evidence={
            name: FactEvidence(expected=scenario.facts[name], turn=check.turn, quote=check.quote)
            for name, check in verdict.facts.items()
        },
        tools=list(verdict.tools),
        checks=list(verdict.checks),
        evaluations=list(verdict.evaluations),
    )


def _tracing_hint(attempt: _Attempt, verdict: "Verdict") -> str:
    conversation = attempt.judgement.conversation
    on_calls = (check for check in verdict.checks if check.kind == "tools_called")
    misses_call = any(check.outcome == "fails" or check.guess for check in on_calls)
    traced_no_tool = not (conversation.tool_calls or conversation.tools.gap)
    if attempt.chat.run.traces and traced_no_tool and misses_call:
        return "Its traces hold no tool span at all. If it has tools, put Netra's @task on them."
    return ""


def _transcript(attempt: _Attempt) -> Iterator[Message]:
    turns = attempt.judgement.conversation.turns
    for number, line in enumerate(attempt.judgement.conversation.lines):
        understood = None if line.understood else False
        yield Message(role="user", text=line.text, move=line.move, understood=understood)
        if number < len(turns):
            yield _agents_message(turns[number].agent)
    if attempt.refused:
        yield _agents_message(attempt.refused, refused=True)


def _agents_message(reply: AgentReply, refused: bool | None = None) -> Message:
    return Message(
        role="agent",
        text=reply.text,
        refused=refused,
        tool_calls=_tool_uses(reply) or None,
        latency_ms=reply.latency_ms,
        tokens=reply.tokens,
        model=reply.model,
    )


def _tool_uses(reply: AgentReply) -> list[ToolUse]:
    uses = [ToolUse(**call._asdict()) for call in reply.tool_calls]
    unanswered = {use.id: use for use in reversed(uses)}
    for call_id, content in reply.tool_results:
        if use := unanswered.pop(call_id, None):
            use.result = content
        else:
            uses.append(ToolUse(id=call_id, name=None, arguments=None, result=content))
    return uses
