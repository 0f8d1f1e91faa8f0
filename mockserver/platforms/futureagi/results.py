"""Reading executions, their calls and their scores."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import mean
from sys import float_info

from ...addresses import UUID_PATTERN
from ...datasets.criteria import Guidelines
from ...spec import Json
from ...state.lifecycle import State
from ...state.logical import derived_id, logical_time
from ...state.runs import Chat, Run
from ...turns import AgentReply
from ..base import Exchange, HttpError
from . import messages
from .executions import calls_of, find_execution, read_status, run_test_of, scenario_of
from .paging import PageQuery, query_of
from .run_tests import find_run_test

_VOICE_AND_RATING_KPIS = (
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


def get_status(exchange: Exchange) -> Json:
    run_test = find_run_test(exchange)
    run = exchange.workspace.run_tests.newest_runs.get(run_test.id)
    if run is None:
        error = "This run test has not been executed yet."
        return {"run_test_id": run_test.id, "status": "not_found", "error": error}
    return {
        "run_test_id": run_test.id,
        "execution_id": run.id,
        "status": read_status(run, "status"),
        "total_calls": run.handed_out,
        "completed_calls": run.statuses["completed"],
        "failed_calls": run.statuses["failed"],
    }


def _executions(exchange: Exchange) -> list[Run]:
    """The run test's, newest first."""
    wanted, runs = find_run_test(exchange).id, exchange.workspace.runs.values()
    own = (run for run in runs if run.run_test and run.run_test.id == wanted)
    return sorted(own, key=lambda run: run.number, reverse=True)


def list_executions(exchange: Exchange) -> Json:
    query = PageQuery(exchange)
    runs = [run for run in _executions(exchange) if query.matches(_scenario_names(run), run.status)]
    return query.envelope(len(runs)) | {"results": list(map(_shown_execution, query.cut(runs)))}


def _scenario_names(run: Run) -> str:
    return ", ".join(scenario.name for scenario in run_test_of(run).scenarios)


def _shown_execution(run: Run) -> Json:
    calls = calls_of(run)
    user_lines = sum(len(chat.conversation.turns) + 1 for chat in calls if chat.conversation)
    return {
        "id": run.id,
        "status": read_status(run, "list").capitalize(),
        "scenarios": _scenario_names(run),
        "start_time": logical_time(),
        "duration": sum(map(_duration, calls)),
        "error_reason": None,
        "success_rate": _percentage(run.statuses["completed"], run.handed_out),
        "avg_response_time": 0.0,
        "calls": run.handed_out if run.status == "completed" else 0,
        **_attempts(run),
        "agent_version": "v1",
        "agent_definition": run_test_of(run).agent_name,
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
    query, run = PageQuery(exchange), find_execution(exchange)
    status = read_status(run, "page")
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
    query = PageQuery(exchange)
    page = _page_of_calls(exchange, query, _executions(exchange), messages.full_transcript)
    return page if page["count"] else page | {"total_pages": 0}  # as recorded, in this list only


def _page_of_calls(
    exchange: Exchange, query: PageQuery, runs: list[Run], transcript: Callable[[Chat], list[Json]]
) -> Json:
    calls = [chat for run in runs for chat in calls_of(run)]
    calls = [chat for chat in calls if query.matches(chat.scenario.name, chat.status)]
    rows = [_shown_call(chat, transcript(chat)) for chat in query.cut(calls)]
    for row, outputs in zip(rows, _eval_outputs(exchange, query.cut(calls)), strict=True):
        row["eval_outputs"] = outputs
    return query.envelope(len(calls)) | {"results": rows}


def _shown_call(chat: Chat, transcript: list[Json]) -> Json:
    return {
        "id": chat.id,
        "status": chat.status,
        "scenario": chat.scenario.name,
        "scenario_id": scenario_of(chat).id,
        "test_execution_id": chat.run.id,
        "ended_reason": chat.reason,
        "transcript": transcript,
        "turn_count": _turn_count(chat),
        "avg_latency_ms": _latency(chat),
        "overall_score": None,
        "simulation_call_type": "text",
        "duration_seconds": _duration(chat),
        "start_time": logical_time(chat.started_at or 0),
    }


def get_kpis(exchange: Exchange) -> Json:
    run = find_execution(exchange)
    calls = calls_of(run)
    return {
        "total_calls": run.handed_out,
        "failed_calls": run.statuses["failed"],
        **_attempts(run),
        "total_duration": sum(map(_duration, calls)),
        "avg_turn_count": _mean(map(_turn_count, calls)),
        "avg_chat_latency_ms": _mean(map(_latency, calls)),
        "avg_total_tokens": _mean(map(_tokens, calls)),
        **dict.fromkeys(("avg_input_tokens", "avg_output_tokens", *_VOICE_AND_RATING_KPIS), 0.0),
        "scenario_graphs": {},
        "agent_type": "text",
        "is_inbound": True,
    }


def _replies(chat: Chat) -> list[AgentReply]:
    """The real server works a call's figures out only when its chat ends."""
    turns = chat.conversation.turns if chat.conversation and chat.state is State.ENDED else ()
    return [turn.agent for turn in turns]


def _turn_count(chat: Chat) -> int | None:
    return len(_replies(chat)) if chat.state is State.ENDED else None


def _latency(chat: Chat) -> int | None:
    reported = [reply.latency_ms for reply in _replies(chat) if reply.latency_ms is not None]
    return round(_mean(reported)) if reported else None


def _tokens(chat: Chat) -> float | None:
    reported = [reply.tokens for reply in _replies(chat) if reply.tokens is not None]
    return min(sum(reported), float_info.max) if reported else None  # JSON has no infinity


def _duration(chat: Chat) -> int:
    if chat.started_at is None or chat.ended_at is None:
        return 0
    return max(chat.ended_at - chat.started_at, 0)


def _mean(values: Iterable[float | None]) -> float:
    known = [float(value) for value in values if value is not None]
    return round(mean(known), 2) if known else 0.0


def _percentage(part: int, whole: int) -> float:
    return round(100 * part / whole, 1) if whole else 0.0


def get_eval_summary(exchange: Exchange) -> Json:
    wanted = query_of(exchange).get("execution_id")
    if wanted is not None and not re.fullmatch(UUID_PATTERN, wanted.lower()):
        raise HttpError(400, "`execution_id` must be a UUID.", field="execution_id")
    runs = [run for run in _executions(exchange) if wanted is None or wanted.lower() == run.id]
    outputs: dict[str, list[Json]] = defaultdict(list)
    for of_a_call in _eval_outputs(exchange, [chat for run in runs for chat in calls_of(run)]):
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


def _eval_outputs(exchange: Exchange, chats: list[Chat]) -> list[dict[str, Json]]:
    """For each chat, by the evaluator's id. One that had nothing to judge is left out."""
    from ...reports.building import conversation_reports  # slow to load

    judged = [chat for chat in chats if chat.state is State.ENDED and _has_evals(chat)]
    reports = conversation_reports(exchange.mock, judged) if judged else []
    evaluations = {chat: report.evaluations for chat, report in zip(judged, reports, strict=True)}
    return [
        {
            derived_id("evaluator", each.name): {
                "name": each.name,
                "type": "score",
                "value": each.score,
                "passed": bool(each.passed),
                "reason": each.reason,
            }
            for each in evaluations.get(chat, ())
            if each.score is not None
        }
        for chat in chats
    ]


def _has_evals(chat: Chat) -> bool:
    """A bare script asks for nothing to be judged, like a run test with no evals set up."""
    dataset, scenario = chat.dataset, chat.scenario
    has_guidelines = not dataset.guidelines == scenario.guidelines == Guidelines()
    asked = run_test_of(chat.run).asks_for_evals or dataset.evaluators
    return bool(asked or scenario.has_targets or scenario.criteria or has_guidelines)


def get_execution_transcripts(exchange: Exchange) -> Json:
    """These two routes hold the transcripts of voice calls, so for chats they are empty."""
    wanted = exchange.args["test_execution_id"]
    run = exchange.workspace.runs.get(wanted)
    calls = [
        _no_transcript(chat) | {"scenario_name": chat.scenario.name}
        for chat in (calls_of(run) if run and run.run_test else ())
    ]
    totals = {"total_calls": len(calls), "total_transcripts": 0}
    return {"test_execution_id": wanted, "calls": calls, **totals}


def get_call_transcripts(exchange: Exchange) -> Json:
    chat = exchange.find_chat(exchange.args["call_execution_id"], "futureagi", "Call")
    return _no_transcript(chat)


def _no_transcript(chat: Chat) -> Json:
    call = {"call_execution_id": chat.id, "phone_number": "", "status": chat.status}
    return call | {"transcripts": [], "total_transcripts": 0}
