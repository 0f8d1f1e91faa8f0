"""Runs, items and turns: what the SDKs need of them, and what else is assumed."""

import json

from simmock.contracts.server.driver import LONG_TEXT, ROUNDS_INTERLEAVED, UNICODE, sample
from simmock.contracts.server.exchanges import (
    NOTHING,
    Broken,
    Needs,
    Probe,
    Reply,
    expect,
    expect_distinct,
    expect_fields,
    shown,
)
from simmock.contracts.server.netra.api import Item, Netra, NetraRun, answering, read_id
from simmock.contracts.server.rulebook import Group, Settling

RUNS = Group("run")
ITEMS = Group("item")
TURNS = Group("turn")

_ITEMS_REPORTED = 30
_ITEMS_PLAYED = 3
_FAILURES = ("failed", "prescript_failed", "postscript_failed")


@RUNS.must("ids", "Each run has a new id, and each of its items its own two ids.")
def ids(api: Netra) -> None:
    first, second = api.item().run, NetraRun(api)
    expect_distinct(second.started, "Two runs have one id.", [first.id, second.id])
    for field in ("testRunItemId", "datasetItemId"):
        given = [read_id(first.started, f"{item.place}.{field}") for item in first.items]
        expect_distinct(first.started, f"Two items have one `{field}`.", given)
    expect(second.started, "Two runs differ in size.", len(first.items), len(second.items))


@RUNS.must("hooks", "A run takes a `context` and `lifecycleHooks`.")
def hooks(api: Netra) -> None:
    item = api.item()
    hook = {"configured": True, "name": "seed", "description": None}
    scenario = read_id(item.run.started, f"{item.place}.datasetItemId")
    described = dict.fromkeys(("beforeAll", "beforeEach", "afterEach", "afterAll"), hook)
    per_item = {"items": [{"datasetItemId": scenario, "before": hook, "after": hook}]}
    NetraRun(api, "A run with hooks", context={"env": "ci"}, lifecycleHooks=described | per_item)


@RUNS.must(
    "close", "A run can be closed as `failed`, or as `completed` even if every item has failed."
)
def close(api: Netra) -> None:
    api.own_item().open().run.close("failed", "Closing a run as `failed`")
    run = NetraRun(api)
    if len(run.items) > _ITEMS_REPORTED:
        raise Needs(f"a dataset of at most {_ITEMS_REPORTED} scenarios")
    for item in run.items:
        api.accepted(item.reporting("prescript_failed"))
    run.close("completed", "Closing a run whose items had all failed")


@RUNS.must("separate", "Closing one run leaves the others open.")
def separate(api: Netra) -> Settling:
    closed, other = api.own_item().open(), api.item().open()
    closed.run.close("failed")
    yield
    other.answer(what="An answer after another run was closed")


@RUNS.must(
    "older-sdks",
    "If it is served, the older SDKs' single call gives every first turn, ready to be answered.",
)
def older_sdks(api: Netra) -> None:
    reply = api.if_served(api.initializing("createRun"))
    read_id(reply, "data.id")
    reply.each("data.userMessages", str, "userMessage")
    for field in ("testRunItemId", "turnId"):
        given = reply.each("data.userMessages", str, field)
        expect_distinct(reply, f"Two first turns have one `{field}`.", given)
    expect(
        reply, "It gives the wrong number of first turns.", len(api.item().run.items), len(given)
    )
    api.accepted(answering(given[-1], api.line()), "An answer to one of its first turns")


@RUNS.should(
    "traces", "If traces are served, JSON and protobuf are accepted with the Bearer key alone."
)
def traces(api: Netra) -> None:
    keys = {"Authorization": api.KEYS["Authorization"]}
    no_spans = {"application/json": '{"resourceSpans": []}', "application/x-protobuf": ""}
    replies = [
        api.send(Probe.to(operation).but(keys=keys, content_type=label, body=body))
        for operation in ("exportNetraTraces", "exportNetraTelemetryTraces")
        for label, body in no_spans.items()
    ]
    if not (served := [reply for reply in replies if not reply.missing]):
        raise Needs("a server that has /v1/traces or /telemetry/v1/traces")
    for reply in served:
        if not reply.ok:
            raise Broken("An export of traces was not accepted.", reply, "200", alone=True)


@ITEMS.must(
    "first-turn",
    "Every item has a first turn with its own `datasetItemId`, by which the SDKs find its hooks.",
)
def first_turn(api: Netra) -> None:
    run = NetraRun(api)
    for item in sample(run.items):
        same = {"data.datasetItemId": read_id(run.started, f"{item.place}.datasetItemId")}
        expect_fields(item.first_turn(), "A first turn names another scenario.", same)


@ITEMS.must("report", "An item can be reported as failed before its first turn, or in mid-chat.")
def report(api: Netra) -> None:
    for status in _FAILURES[:2]:
        api.accepted(api.item().reporting(status), f"`{status}` before the first turn")
    item = api.item().open()
    api.accepted(item.reporting(), "`failed` after the first turn")


@ITEMS.must("report-after-stop", "A finished item still accepts `postscript_failed`.")
def report_after_stop(api: Netra) -> None:
    item = api.item()
    item.finish()
    api.accepted(item.reporting("postscript_failed"), "`postscript_failed` after `stop`")


@ITEMS.must("independent", "When one item fails or stops, the others go on.")
def independent(api: Netra) -> Settling:
    failing, other = NetraRun(api).some(2)
    failing.open()
    other.open()
    api.accepted(failing.reporting())
    stopping, staying = NetraRun(api).some(2)
    staying.open()
    list(stopping.open().talk())
    yield
    other.answer(what="An answer after another item had failed")
    staying.answer(what="An answer after another item had stopped")


@TURNS.must(
    "decision",
    "Each answer gets `stop`, or `continue` with a next turn that can be answered in its turn.",
)
def decision(api: Netra) -> None:
    for _ in range(_ITEMS_PLAYED):
        list(api.item().open().talk())


@TURNS.must("unique-ids", "No `turnId` is given twice, across turns, items and runs.")
def unique_ids(api: Netra) -> None:
    items = _several_items(api)

    def check(reply: Reply) -> None:
        given = [turn_id for item in items for turn_id in item.turn_ids]
        expect_distinct(reply, "A `turnId` was given twice.", given)

    for item in items:
        check(item.first_turn())
    for item in items:
        for reply in item.talk():
            check(reply)


@TURNS.must("isolated", "Conversations that are interleaved do not leak into each other.")
def isolated(api: Netra) -> None:
    items = _several_items(api)
    for item in items:
        item.expect_own(item.first_turn(), items)
    for item in items * ROUNDS_INTERLEAVED:
        if not item.stopped:
            item.expect_own(item.answer(what="An answer in an interleaved conversation"), items)


def _several_items(api: Netra) -> list[Item]:
    return [*NetraRun(api).items[:_ITEMS_PLAYED], api.item()]


@TURNS.must("any-text", "An answer may be any text, with any session id or none.")
def any_text(api: Netra) -> None:
    item = api.item().open()
    texts = {"Unicode": UNICODE, "Text of several lines": "One\n\n  two", "Long text": LONG_TEXT}
    for what, text in texts.items():
        with api.case():
            item = item.or_another()
            request = answering(item.turn_ids[-1], text, traceId="0" * 32)
            assert request.body
            in_utf8 = json.dumps(json.loads(request.body), ensure_ascii=False)
            item.answer(request.but(body=in_utf8), what)


@TURNS.should("empty-answer", "An empty, null or absent `message` is accepted.")
def empty_answer(api: Netra) -> None:
    for what, text in (("An empty", ""), ("A null", None), ("An absent", NOTHING)):
        with api.case():
            item = api.item().open()
            item.answer(answering(item.turn_ids[-1], text), f"{what} `message`")


@TURNS.must(
    "attachments", "An attachment has a `fileName`, and an absolute URL that needs no credentials."
)
def attachments(api: Netra) -> None:
    offered = 0
    for number, item in enumerate(sample(NetraRun(api).items)):
        offered += _download_all(api, item.first_turn(), "data.attachments")
        for reply in item.talk() if number < _ITEMS_PLAYED else ():
            offered += _download_all(api, reply, "data.userMessages.0.attachments")
    if not offered:
        raise Needs("a scenario with an attachment")


def _download_all(api: Netra, turn: Reply, place: str) -> int:
    if turn.find(place) in (NOTHING, None):
        return 0
    turn.each(place, str, "fileName")
    urls = turn.each(place, str, "downloadUrl")
    for url in sample(urls):
        _download(api, turn, url)
    return len(urls)


def _download(api: Netra, turn: Reply, url: str) -> None:
    if not url.lower().startswith(("http://", "https://")):
        raise Broken("A `downloadUrl` is not absolute.", turn, "an absolute URL", shown(url))
    # Only the server under test is ever contacted, and a key must not get into a curl line.
    plain = url.isascii() and url.isprintable() and api.target.redacted(url) == url
    if plain and url.startswith(f"{api.target.base_url}/"):
        path = url.removeprefix(api.target.base_url).replace("{", "%7B").replace("}", "%7D")
        request = Probe.to("downloadAttachment").but(template=path, keys={}, routed=False)
        reply = api.send(request)
        if reply.status >= 400:
            raise Broken("An attachment cannot be downloaded without keys.", reply, "200")
