"""Runs, items and turns: what the SDKs need of them, and what else is assumed."""

import json

from ...invariants import netra as observed
from ...invariants.exchanges import NOTHING, Broken, Probe, Reply, shown
from ...invariants.observer import HAPPY_PATH
from ..driver import LONG_TEXT, ROUNDS_INTERLEAVED, UNICODE, sample
from ..trials import Needs, Rulebook, Settling
from .api import Item, Netra, NetraRun, answering

RULES = Rulebook()

_ITEMS_REPORTED = 30
_ITEMS_PLAYED = 3
_FAILURES = ("failed", "prescript_failed", "postscript_failed")


@RULES.provokes(HAPPY_PATH)
def happy_path(api: Netra) -> None:
    api.act_as_the_sdks()


@RULES.must("flow.every-item", "Each item can be answered after all have had their first turns.")
def every_item(api: Netra) -> None:
    for item in [item.open() for item in sample(NetraRun(api).items)]:
        item.answer()


@RULES.provokes(observed.RUN_IDS)
def ids(api: Netra) -> None:
    first, second = api.item().run, NetraRun(api)
    second.started.expect("Two runs differ in size.", len(first.items), len(second.items))


@RULES.must("run.hooks", "A run takes a `context` and `lifecycleHooks`.")
def hooks(api: Netra) -> None:
    item = api.item()
    hook = {"configured": True, "name": "seed", "description": None}
    scenario = item.run.started.id(f"{item.place}.datasetItemId")
    described = dict.fromkeys(("beforeAll", "beforeEach", "afterEach", "afterAll"), hook)
    per_item = {"items": [{"datasetItemId": scenario, "before": hook, "after": hook}]}
    NetraRun(api, "A run with hooks", context={"env": "ci"}, lifecycleHooks=described | per_item)


@RULES.must(
    "run.close", "A run can be closed as `failed`, or as `completed` even if every item has failed."
)
def close(api: Netra) -> None:
    api.own_item().open().run.close("failed", "Closing a run as `failed`")
    run = NetraRun(api)
    if len(run.items) > _ITEMS_REPORTED:
        raise Needs(f"a dataset of at most {_ITEMS_REPORTED} scenarios")
    for item in run.items:
        api.accepted(item.reporting("prescript_failed"))
    run.close("completed", "Closing a run whose items had all failed")


@RULES.must("run.separate", "Closing one run leaves the others open.")
def separate(api: Netra) -> Settling:
    closed, other = api.own_item().open(), api.item().open()
    closed.run.close("failed")
    yield
    other.answer(what="An answer after another run was closed")


@RULES.must(
    "run.older-sdks",
    "If it is served, the older SDKs' single call gives every first turn, ready to be answered.",
    observed.RUN_IDS,
    observed.TURN_IDS,
)
def older_sdks(api: Netra) -> None:
    reply = api.if_served(api.initializing("createRun"))
    given, wanted = reply.each("data.userMessages", str, "turnId"), len(api.item().run.items)
    reply.expect("It gives the wrong number of first turns.", wanted, len(given))
    api.accepted(answering(given[-1], api.line()), "An answer to one of its first turns")


@RULES.should(
    "run.traces", "If traces are served, JSON and protobuf are accepted with the Bearer key alone."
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
        reply.expect_accepted()


@RULES.must(
    "item.first-turn",
    "Every item has a first turn with its own `datasetItemId`, by which the SDKs find its hooks.",
)
def first_turn(api: Netra) -> None:
    run = NetraRun(api)
    for item in sample(run.items):
        same = {"data.datasetItemId": run.started.id(f"{item.place}.datasetItemId")}
        item.first_turn().expect_fields("A first turn names another scenario.", same)


@RULES.must(
    "item.report", "An item can be reported as failed before its first turn, or in mid-chat."
)
def report(api: Netra) -> None:
    for status in _FAILURES[:2]:
        api.accepted(api.item().reporting(status), f"`{status}` before the first turn")
    item = api.item().open()
    api.accepted(item.reporting(), "`failed` after the first turn")


@RULES.must("item.report-after-stop", "A finished item still accepts `postscript_failed`.")
def report_after_stop(api: Netra) -> None:
    item = api.item()
    item.finish()
    api.accepted(item.reporting("postscript_failed"), "`postscript_failed` after `stop`")


@RULES.must("item.independent", "When one item fails or stops, the others go on.")
def independent(api: Netra) -> Settling:
    failing, other = NetraRun(api).some(2)
    failing.open()
    other.open()
    api.accepted(failing.reporting())
    stopping, staying = NetraRun(api).some(2)
    staying.open()
    stopping.open().talk()
    yield
    other.answer(what="An answer after another item had failed")
    staying.answer(what="An answer after another item had stopped")


@RULES.must(
    "turn.decision",
    "Each answer gets `stop`, or `continue` with a next turn that can be answered in its turn.",
)
def decision(api: Netra) -> None:
    for _ in range(_ITEMS_PLAYED):
        api.item().open().talk()


@RULES.provokes(observed.TURN_IDS)
def unique_ids(api: Netra) -> None:
    for item in [item.open() for item in _several_items(api)]:
        item.talk()


@RULES.must("turn.isolated", "Conversations that are interleaved do not leak into each other.")
def isolated(api: Netra) -> None:
    items = _several_items(api)
    for item in items:
        item.expect_own(item.first_turn(), items)
    for item in items * ROUNDS_INTERLEAVED:
        if not item.stopped:
            item.expect_own(item.answer(what="An answer in an interleaved conversation"), items)


def _several_items(api: Netra) -> list[Item]:
    return [*NetraRun(api).items[:_ITEMS_PLAYED], api.item()]


@RULES.must("turn.any-text", "An answer may be any text, with any session id or none.")
def any_text(api: Netra) -> None:
    item = api.item().open()
    texts = {"Unicode": UNICODE, "Text of several lines": "One\n\n  two", "Long text": LONG_TEXT}
    for what, text in texts.items():
        with api.case():
            item = item.or_another()
            request = answering(item.turn_id, text, traceId="0" * 32)
            in_utf8 = json.dumps(request.fields(), ensure_ascii=False)
            item.answer(request.but(body=in_utf8), what)


@RULES.should("turn.empty-answer", "An empty, null or absent `message` is accepted.")
def empty_answer(api: Netra) -> None:
    for what, text in (("An empty", ""), ("A null", None), ("An absent", NOTHING)):
        with api.case():
            item = api.item().open()
            item.answer(answering(item.turn_id, text), f"{what} `message`")


@RULES.must(
    "turn.attachments",
    "An attachment has a `fileName`, and an absolute URL that needs no credentials.",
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
