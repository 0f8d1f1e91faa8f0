"""The lists and figures that CI scripts read. A server need not have them, and they may lag."""

from math import ceil
from statistics import mean

from ...invariants.exchanges import NOTHING, Broken, Probe, Reply, shown
from ..driver import UNKNOWN_ID
from ..trials import Needs, Rulebook
from .access import expect_keys_needed, expect_unknown
from .api import MAX_CALLS, CallUnderTest, Execution, FutureAgi, message
from .executions import played_out
from .refusals import Bad, expect_refused

RULES = Rulebook()

_PAGE_SIZE = 10
_CALLS_SEARCHED = 50
_LATENCY = 200


@RULES.must("results.scenarios", "A run test's list of scenarios holds those that it executes.")
def scenarios(api: FutureAgi) -> None:
    listed = api.listed_scenarios()
    executed = set(api.fetched().started.each("result.total_scenarios", str))
    if listed.find("next"):
        raise Needs(f"a dataset of at most {MAX_CALLS} scenarios")
    ids = sorted(listed.each("results", str, "id"))
    listed.expect("The list is not `total_scenarios`.", sorted(executed), ids)


@RULES.must(
    "results.executions",
    "A run test's executions are listed newest first, each with a capitalised status, its "
    "`total_chats`, and the percentage that completed. `calls` is 0 until the execution completes, "
    "and then counts them all.",
)
def executions(api: FutureAgi) -> None:
    listing = api.about("listExecutions")
    api.if_served(listing)
    older, newer = Execution(api), Execution(api)
    older.chats(1)[0].open().set_status("completed")
    rows = [
        {"id": newer.id, "status": "Pending", "calls": 0, "total_chats": 0, "success_rate": 0},
        {"id": older.id, "status": "Running", "calls": 0, "total_chats": len(older.calls)},
    ]
    if len(older.calls) == 1:  # with no call open, the real server's sweep may settle it
        del rows[1]["status"], rows[1]["calls"]
    fields = {f"results.{n}.{key}": row[key] for n, row in enumerate(rows) for key in row}
    reply = api.reads(listing, "The list does not start with the two newest executions.", fields)
    rate, wanted = reply.find("results.1.success_rate"), 100 / len(older.calls)
    if not isinstance(rate, int | float) or abs(rate - wanted) > 1:  # its rounding is not known
        raise Broken("`success_rate` is wrong.", reply, f"about {wanted:.0f}", shown(rate))
    try:
        played_out(api, ("failed",), execution=newer)
    except (Broken, Needs):  # other rules say why it did not complete
        return
    fields = {"results.0.status": "Completed", "results.0.calls": len(newer.calls)}
    api.reads(listing, "A completed execution is listed wrongly.", fields)


@RULES.must(
    "results.calls",
    "An execution's page shows its status, and each call that was handed out with its own.",
)
def calls(api: FutureAgi) -> None:
    execution = Execution(api)
    page = execution.about("getExecution")
    fields = {"count": 0, "total_pages": 1, "status": "pending"}
    api.if_served(page).expect_fields("An execution with no calls reads wrongly.", fields)
    [opened] = execution.chats(1)
    opened.open()
    wanted = {chat.id: "ongoing" if chat is opened else "pending" for chat in execution.calls}

    def check(reply: Reply) -> None:
        ids, statuses = (reply.each("results", str, field) for field in ("id", "status"))
        listed = sorted(zip(ids, statuses, strict=True))
        reply.expect("The page is not the execution's calls.", sorted(wanted.items()), listed)
        reply.expect_fields("The page has the wrong status.", {"status": "running"})

    api.eventually(page, check)


@RULES.must(
    "results.pages",
    "A page holds ten calls unless `limit` says otherwise, and links to its neighbours with "
    "absolute URLs. A page past the end is empty, and a `limit` that is no number is 400.",
)
def pages(api: FutureAgi) -> None:
    execution = api.fetched()
    api.if_served(execution.about("getExecution"))
    count = len(execution.calls)
    api.reads(execution.about("getExecution"), "The count of calls is wrong.", {"count": count})
    _page(execution, "", _PAGE_SIZE, 1)
    limit = count // 3 + 1
    numbers = range(1, ceil(count / limit) + 2)
    ids = [id_ for n in numbers for id_ in _page(execution, f"limit={limit}&page={n}", limit, n)]
    last = api.accepted(execution.about("getExecution"))
    wanted = sorted(chat.id for chat in execution.calls)
    last.expect("The pages do not hold each call once.", wanted, sorted(ids))
    bad = Bad("a `limit` that is no number", NOTHING, "limit", "invalid")
    expect_refused(api, execution.about("getExecution", query="limit=x"), bad)


def _page(execution: Execution, query: str, limit: int, number: int) -> list[str]:
    """The ids on it."""
    reply = execution.api.accepted(execution.about("getExecution", query=query), "A page of calls")
    count, ids = len(execution.calls), reply.each("results", str, "id")
    total = ceil(count / limit)
    fields = {"count": count, "total_pages": total, "current_page": number}
    reply.expect_fields("A page is numbered wrongly.", fields)
    size = len(execution.calls[(number - 1) * limit : number * limit])
    reply.expect("A page holds the wrong number of calls.", size, len(ids))
    links = {"next": number < total} | ({"previous": number > 1} if ids else {})
    for name, is_due in links.items():
        link = reply.find(name)
        if not (str(link).startswith(("http://", "https://")) if is_due else link is None):
            wanted = "an absolute URL" if is_due else "null"
            raise Broken(f"A page has the wrong `{name}`.", reply, wanted, shown(link))
    return ids


@RULES.must("results.transcripts", "A run test's list of calls holds each chat's transcript.")
def transcripts(api: FutureAgi) -> None:
    api.if_served(api.about("listCalls", "limit=1"))
    chat = api.own_chat().open()
    chat.say()
    query = f"limit={_CALLS_SEARCHED}"

    def check(reply: Reply) -> None:
        # The order of the list is not known, but a new call is at one of its ends.
        total = reply.get("total_pages", int)
        ends = (n for n in dict.fromkeys((total, total - 1)) if n > 1)
        while chat.id not in (ids := reply.each("results", str, "id")):
            if (number := next(ends, None)) is None:
                if total > 3:
                    raise Needs("a list of calls that starts or ends with the newest")
                raise Broken("The list lacks a call.", reply, f"a list with {shown(chat.id)}")
            reply = api.accepted(api.about("listCalls", f"{query}&page={number}"))
        place = f"results.{ids.index(chat.id)}.transcript"
        chat.expect_entries(reply, place, "The listed transcript is not the chat.")

    api.eventually(api.about("listCalls", query), check)


@RULES.must(
    "results.figures",
    "Once a chat has ended, `turn_count` is the number of the agent's turns, and `avg_latency_ms` "
    "the mean of the latencies that it reported.",
)
def figures(api: FutureAgi) -> None:
    chat = api.chat()
    page = chat.execution.about("getExecution")
    api.if_served(page)
    latencies = _play_with_latencies(chat)

    def check(reply: Reply) -> None:
        ids = reply.each("results", str, "id")
        place = f"results.{ids.index(chat.id) if chat.id in ids else 0}"
        wanted = {"id": chat.id, "turn_count": len(latencies), "avg_latency_ms": mean(latencies)}
        fields = {f"{place}.{name}": value for name, value in wanted.items()}
        reply.expect_fields("A finished call has the wrong figures.", fields)

    api.eventually(page, check)


@RULES.must("results.kpis", "An execution's KPIs count its calls, and the failed ones among them.")
def kpis(api: FutureAgi) -> None:
    execution = Execution(api)
    request = execution.about("getKpis")
    empty = dict.fromkeys(("total_calls", "failed_calls", "avg_turn_count"), 0)
    api.if_served(request).expect_fields("An execution with no calls has figures.", empty)
    execution.chats(1)[0].open().set_status("failed")
    counts = {"total_calls": len(execution.calls), "failed_calls": 1}
    api.reads(request, "The KPIs count wrongly.", counts)


def _play_with_latencies(chat: CallUnderTest) -> list[int]:
    """They rise by an even step, so that their mean is a whole number."""
    latencies: list[int] = []

    def say() -> Reply:
        latencies.append(_LATENCY * (len(latencies) + 1))
        return chat.say(message(chat.api.line()), metrics={"latency": latencies[-1]})

    chat.open().api.play_to_the_end(say, lambda: chat.ended)
    return latencies


@RULES.must(
    "results.eval-summary",
    "The eval summary is a list, even for an unknown `execution_id`. A malformed one is 400.",
)
def eval_summary(api: FutureAgi) -> None:
    api.if_served(api.about("getEvalSummary", f"execution_id={api.fetched().id}"))
    for query in ("", f"execution_id={UNKNOWN_ID}"):
        api.accepted(api.about("getEvalSummary", query)).get("result", list)
    bad = Bad("a malformed `execution_id`", NOTHING, "execution_id", "invalid")
    expect_refused(api, api.about("getEvalSummary", "execution_id=x"), bad)


def _served_reads(api: FutureAgi) -> list[Probe]:
    chat = api.chat()
    lists = ("listRunTestScenarios", "listExecutions", "listCalls")
    requests = [
        *(api.about(operation, "limit=1") for operation in lists),
        api.about("getEvalSummary", f"execution_id={chat.execution.id}"),
        *map(chat.execution.about, ("getExecution", "getKpis", "getExecutionTranscripts")),
        Probe.to("getCallTranscripts", call_execution_id=chat.id),
    ]
    served = [each for each in requests if not api.send(each.but(optional=True)).missing]
    if not served:
        raise Needs("a server that has the operations for reading results")
    return served


@RULES.must("results.keys", "Each of these reads is 401 if either key is missing or wrong.")
def keys(api: FutureAgi) -> None:
    expect_keys_needed(api, _served_reads(api))


@RULES.must("results.unknown-id", 'An unknown id is 404 with "not found".')
def unknown_id(api: FutureAgi) -> None:
    for request in _served_reads(api):
        # The real server answers these two with 500 and 200, so neither is asked.
        if request.operation not in ("getExecution", "getExecutionTranscripts"):
            expect_unknown(api, request)
