"""Reading executions, their calls and their scores, a page at a time."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from math import ceil
from statistics import mean
from sys import float_info
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode
from wsgiref.util import request_uri

from ...addresses import UUID_PATTERN
from ...rules import KNOWN_IDS
from ...spec import Json
from ...state.catalog import derived_id, logical_time
from ...state.lifecycle import State
from ...state.runs import Chat, Run
from ...text.printable import shorten
from ...turns import AgentReply
from ..base import Exchange, HttpError
from .calls import find_call, transcript
from .run_tests import executions_of, find_execution, find_run_test

_T = TypeVar("_T")

_PAGE_SIZE = 10
_UNMEASURED_KPIS = (
    "avg_input_tokens",
    "avg_output_tokens",
    "avg_score",
    "avg_response",
    "avg_csat_score",
    "avg_agent_latency",
    "avg_user_interruption_count",
    "avg_user_interruption_rate",
    "avg_user_wpm",
    "avg_bot_wpm",
    "avg_talk_ratio",
    "avg_ai_interruption_count",
    "avg_ai_interruption_rate",
    "avg_stop_time_after_interruption",
    "agent_talk_percentage",
    "customer_talk_percentage",
)


def _query(exchange: Exchange) -> dict[str, str]:
    """A repeated parameter has its last value."""
    return dict(parse_qsl(exchange.environ.get("QUERY_STRING", ""), keep_blank_values=True))


class _PageQuery:
    def __init__(self, exchange: Exchange) -> None:
        self._environ, self._given = exchange.environ, _query(exchange)
        self._number, self._limit = self._whole("page", 1), self._whole("limit", _PAGE_SIZE)

    def matches(self, name: str, status: str | None = None) -> bool:
        """Whether a row is among those that `search` and `status` ask for."""
        found = self._given.get("search", "").strip().casefold() in name.casefold()
        return found and (status is None or self._given.get("status", "").lower() in ("", status))

    def cut(self, rows: list[_T]) -> tuple[Json, list[_T]]:
        """All of the page but its `results`, and the rows that are on it."""
        number, pages = self._number, max(ceil(len(rows) / self._limit), 1)
        page = {
            "count": len(rows),
            "next": self._link(number + 1) if number < pages else None,
            "previous": self._link(number - 1) if number > 1 else None,
            "total_pages": pages,
            "current_page": number,
        }
        return page, rows[(number - 1) * self._limit : number * self._limit]

    def _link(self, number: int) -> str:
        query = urlencode(self._given | {"page": number})
        return f"{request_uri(self._environ, include_query=False)}?{query}"

    def _whole(self, name: str, default: int) -> int:
        given = self._given.get(name, str(default)).strip()
        number = int(given) if re.fullmatch(r"[-+]?[0-9]{1,9}", given) else None
        if number is None or number < 1:
            message = f"`{name}` cannot be {shorten(given, 60)!r}. Send 1 to 999999999."
            raise HttpError(400, message, code=None if number is None else "min_value", field=name)
        return number


def list_scenarios(exchange: Exchange) -> Json:
    query = _PageQuery(exchange)
    scenarios = [each for each in find_run_test(exchange).scenarios if query.matches(each.name)]
    page, shown = query.cut(scenarios)
    return page | {"results": [{"id": s.id, "name": s.name, "row_count": s.rows} for s in shown]}


def get_status(exchange: Exchange) -> Json:
    run_test = find_run_test(exchange)
    run = exchange.workspace.run_tests.newest_runs.get(run_test.id)
    if run is None:
        error = "This run test has not been executed yet."
        return {"run_test_id": run_test.id, "status": "not_found", "error": error}
    return {
        "run_test_id": run_test.id,
        "execution_id": run.id,
        "status": _read_status(run, "status"),
        "total_calls": run.handed_out,
        "completed_calls": run.statuses["completed"],
        "failed_calls": run.statuses["failed"],
    }


def list_executions(exchange: Exchange) -> Json:
    query, run_test = _PageQuery(exchange), find_run_test(exchange)
    runs = executions_of(exchange, run_test)
    page, shown = query.cut([run for run in runs if query.matches(_names(run), run.status)])
    return page | {"results": [_shown_execution(run, run_test.agent_name) for run in shown]}


def _names(run: Run) -> str:
    """Its scenarios' as they were then. A dataset may have been edited since."""
    return ", ".join(each.name for each in run.run_test.scenarios) if run.run_test else ""


def _shown_execution(run: Run, agent_name: str) -> Json:
    calls = run.chats.values()
    user_lines = sum(len(chat.conversation.lines) for chat in calls if chat.conversation)
    return {
        "id": run.id,
        "status": _read_status(run, "list").capitalize(),
        "scenarios": _names(run),
        "start_time": logical_time(),
        "duration": sum(map(_duration, calls)),
        "error_reason": None,
        "success_rate": _percentage(run.statuses["completed"], run.handed_out),
        "avg_response_time": 0.0,
        "calls": run.handed_out if run.status == "completed" else 0,
        **_attempts(run),
        "agent_version": "v1",
        "agent_definition": agent_name,
        "total_chats": run.handed_out,
        "agent_type": "text",
        "total_number_of_fagi_agent_turns": user_lines,
        "source_type": "agent_definition",
    }


def _attempts(run: Run) -> Json:
    attempted = run.handed_out - run.statuses["pending"] - run.statuses["queued"]
    connected = run.statuses["completed"]
    return {
        "calls_attempted": attempted,
        "connected_calls": connected,
        "calls_connected_percentage": _percentage(connected, attempted),
    }


def get_execution(exchange: Exchange) -> Json:
    query, run = _PageQuery(exchange), find_execution(exchange)
    status = _read_status(run, "page")
    page = _page_of_calls(exchange, query, [run], lambda chat: [])
    if not page["results"]:  # as recorded: of the lists, only this one has no way back
        page["previous"] = None
    return page | {
        "column_order": [],
        "error_messages": [],
        "status": status,
        "provider": None,
        "agent_type": "text",
    }


def list_calls(exchange: Exchange) -> Json:
    query, runs = _PageQuery(exchange), executions_of(exchange, find_run_test(exchange))
    page = _page_of_calls(exchange, query, runs, transcript)
    return page if page["count"] else page | {"total_pages": 0}  # as recorded, in this list only


def _page_of_calls(
    exchange: Exchange, query: _PageQuery, runs: list[Run], transcript: Callable[[Chat], list[Json]]
) -> Json:
    calls = (chat for run in runs for chat in run.chats.values())
    page, shown = query.cut([c for c in calls if query.matches(c.scenario.name, c.status)])
    rows = {chat: _shown_call(chat, transcript(chat)) for chat in shown}
    for chat, outputs in _eval_outputs(exchange, shown).items():
        rows[chat]["eval_outputs"] = outputs
    return page | {"results": list(rows.values())}


def _shown_call(chat: Chat, transcript: list[Json]) -> Json:
    return {
        "id": chat.id,
        "status": chat.status,
        "scenario": chat.scenario.name,
        "scenario_id": chat.scenario_id,
        "test_execution_id": chat.run.id,
        "ended_reason": chat.reason,
        "transcript": transcript,
        "turn_count": _turn_count(chat),
        "avg_latency_ms": _latency(chat),
        "eval_outputs": {},
        "overall_score": None,
        "simulation_call_type": "text",
        "duration_seconds": _duration(chat),
        "start_time": logical_time(chat.started_at or 0),
    }


def get_kpis(exchange: Exchange) -> Json:
    run = find_execution(exchange)
    calls = run.chats.values()
    return {
        "total_calls": run.handed_out,
        "failed_calls": run.statuses["failed"],
        **_attempts(run),
        "total_duration": sum(map(_duration, calls)),
        "avg_turn_count": _mean(map(_turn_count, calls)),
        "avg_chat_latency_ms": _mean(map(_latency, calls)),
        "avg_total_tokens": _mean(map(_tokens, calls)),
        **dict.fromkeys(_UNMEASURED_KPIS, 0.0),
        "scenario_graphs": {},
        "agent_type": "text",
        "is_inbound": True,
    }


def _turn_count(chat: Chat) -> int | None:
    return len(_replies(chat)) or None


def _replies(chat: Chat) -> list[AgentReply]:
    """The real server works a call's figures out only when its chat ends."""
    turns = chat.conversation.turns if chat.conversation and chat.state is State.ENDED else ()
    return [turn.agent for turn in turns]


def _latency(chat: Chat) -> int | None:
    reported = [reply.latency_ms for reply in _replies(chat) if reply.latency_ms is not None]
    return round(_mean(reported)) if reported else None


def _tokens(chat: Chat) -> float | None:
    reported = [reply.tokens for reply in _replies(chat) if reply.tokens is not None]
    return min(sum(reported), float_info.max) if reported else None  # JSON has no infinity


def _duration(chat: Chat) -> int:
    return max(chat.ended_at - chat.started_at, 0) if chat.started_at and chat.ended_at else 0


def _mean(values: Iterable[float | None]) -> float:
    known = [float(value) for value in values if value is not None]
    return round(mean(known), 2) if known else 0.0


def _percentage(part: int, whole: int) -> float:
    return round(100 * part / whole, 1) if whole else 0.0


def get_eval_summary(exchange: Exchange) -> Json:
    wanted = _query(exchange).get("execution_id")
    if wanted is not None and not re.fullmatch(UUID_PATTERN, wanted.lower()):
        raise HttpError(400, "`execution_id` must be a UUID.", field="execution_id")
    runs = executions_of(exchange, find_run_test(exchange))
    if wanted:
        runs = [run for run in runs if run.id == wanted.lower()]
    outputs: dict[str, list[Json]] = defaultdict(list)
    calls = [chat for run in runs for chat in run.chats.values()]
    for of_a_call in _eval_outputs(exchange, calls).values():
        for eval_id, output in of_a_call.items():
            outputs[eval_id].append(output)
    return {"status": True, "result": [_summary(*each) for each in outputs.items()]}


def _summary(eval_id: str, outputs: list[Json]) -> Json:
    passed = sum(output["passed"] for output in outputs)
    return {
        "id": eval_id,
        "name": outputs[0]["name"],
        "output_type": "score",
        "total_calls": len(outputs),
        "average_score": _mean(output["value"] for output in outputs),
        "pass_count": passed,
        "fail_count": len(outputs) - passed,
        "pass_rate": _percentage(passed, len(outputs)),
    }


def _eval_outputs(exchange: Exchange, chats: list[Chat]) -> dict[Chat, Json]:
    """By the evaluator's id, for each ended chat that has something to judge."""
    from ...reports.building import conversation_reports  # slow to load

    judged = [chat for chat in chats if chat.state is State.ENDED and _has_evals(chat)]
    reports = conversation_reports(exchange.mock, judged) if judged else []
    return {
        chat: {
            derived_id("evaluator", each.name): {
                "name": each.name,
                "type": "score",
                "value": each.score or 0.0,
                "passed": bool(each.passed),
                "reason": each.reason,
            }
            for each in report.platform_results.values()
        }
        for chat, report in zip(judged, reports, strict=True)
    }


def _has_evals(chat: Chat) -> bool:
    """A bare script asks for nothing to be judged, like a run test with no evals set up."""
    run_test = chat.run.run_test
    asked = (run_test and run_test.asks_for_evals) or chat.dataset.evaluators
    return bool(asked) or chat.dataset.has_checks(chat.scenario)


def rerun_calls(exchange: Exchange) -> Json:
    """A conversation always gets the same scores, so only the status shows that it was asked."""
    body = exchange.body
    wanted = {each.lower() for each in body.get("call_execution_ids", ())}
    if not (wanted or body.get("select_all")):
        message = "Choose the calls, with `select_all: true` or `call_execution_ids`."
        raise HttpError(400, message, details={None: message})
    run = find_execution(exchange)
    if body["rerun_type"] != "eval_only":
        raise HttpError(400, "A chat takes only `eval_only`. To chat again, start a new execution.")
    if run.status == "pending":
        raise HttpError(400, "The execution is pending, so it has nothing to rerun yet.")
    chosen = [chat.id for chat in run.chats.values() if body.get("select_all") or chat.id in wanted]
    if not chosen:
        raise HttpError(400, "None of these calls is in this execution.", rule=KNOWN_IDS)
    run.rerun_seen_by = set()
    return {
        "message": "The evals are being run again.",
        "test_execution_id": run.id,
        "rerun_type": "eval_only",
        "total_processed": len(chosen),
        "successful_reruns": chosen,
        "failed_reruns": [],
        "success_count": len(chosen),
        "failure_count": 0,
        "dispatch_error": None,
    }


def _read_status(run: Run, reader: str) -> str:
    """The mock has no clock, so a rerun is `evaluating` until one of the reads is repeated."""
    if run.rerun_seen_by is None or reader in run.rerun_seen_by:
        run.rerun_seen_by = None
        return run.status
    run.rerun_seen_by.add(reader)
    return "evaluating"


def get_execution_transcripts(exchange: Exchange) -> Json:
    """These two routes hold the transcripts of voice calls, so for chats they are empty."""
    wanted = exchange.args["test_execution_id"]
    run = exchange.workspace.runs.get(wanted)
    chats = run.chats.values() if run and run.run_test else []
    calls = [_no_transcript(chat) | {"scenario_name": chat.scenario.name} for chat in chats]
    totals = {"total_calls": len(calls), "total_transcripts": 0}
    return {"test_execution_id": wanted, "calls": calls, **totals}


def get_call_transcripts(exchange: Exchange) -> Json:
    return _no_transcript(find_call(exchange))


def _no_transcript(chat: Chat) -> Json:
    call = {"call_execution_id": chat.id, "phone_number": "", "status": chat.status}
    return call | {"transcripts": [], "total_transcripts": 0}
