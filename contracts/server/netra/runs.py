"""Runs, items and turns: what the SDKs need of them."""

from ...invariants import netra as observed
from ...invariants.exchanges import NOTHING, Broken, Reply, shown
from ...invariants.observer import HAPPY_PATH
from ..driver import ROUNDS_INTERLEAVED, TEXTS, sample
from ..generated import Walk, explore
from ..trials import Needs, Settling, must, provokes, should, watching
from .api import Item, Netra, Run

_ITEMS_REPORTED = 30
_ITEMS_PLAYED = 3


@provokes(HAPPY_PATH)
def flow_happy_path(api: Netra) -> None:
    api.act_as_the_sdks()


@must
def flow_every_item(run: Run) -> None:
    """Each item can be answered after all have had their first turns."""
    for item in [item.open() for item in sample(run.items)]:
        item.say()


@provokes(observed.RUN_IDS)
def run_ids(item: Item, run: Run) -> None:
    run.started.expect("Two runs differ in size.", len(item.run.items), len(run.items))


@must
def run_hooks(api: Netra, item: Item) -> None:
    """A run takes a `context` and `lifecycleHooks`."""
    hook = {"configured": True, "name": "seed", "description": None}
    described = dict.fromkeys(("beforeAll", "beforeEach", "afterEach", "afterAll"), hook)
    per_item = {"items": [{"datasetItemId": item.scenario(), "before": hook, "after": hook}]}
    Run(api, "A run with hooks", context={"env": "ci"}, lifecycleHooks=described | per_item)


@must
def run_close(own: Item, run: Run) -> None:
    """A run can be closed as `failed`, or as `completed` even if every item has failed."""
    own.open().run.close("failed", "Closing a run as `failed`")
    if len(run.items) > _ITEMS_REPORTED:
        raise Needs(f"a dataset of at most {_ITEMS_REPORTED} scenarios")
    for item in run.items:
        item.reporting("prescript_failed").accepted()
    run.close("completed", "Closing a run whose items had all failed")


@must
def run_separate(own: Item, chat: Item) -> Settling:
    """Closing one run leaves the others open."""
    own.open().run.close()
    yield
    chat.say(what="An answer after another run was closed")


@watching(observed.RUN_IDS, observed.TURN_IDS)
@must
def run_older_sdks(api: Netra) -> None:
    """If it is served, the older SDKs' single call gives every first turn, ready to be answered."""
    reply = api.initializing("createRun").if_served()
    given, wanted = reply.texts("data.userMessages.*.turnId"), len(api.item().run.items)
    reply.expect("It gives the wrong number of first turns.", wanted, len(given))
    api.answering(given[-1], {"message": "Hi"}).accepted("An answer to one of its first turns")


@should
def run_traces(api: Netra) -> None:
    """If traces are served, JSON and protobuf are accepted with the Bearer key alone."""
    keys = {"Authorization": api.KEYS["Authorization"]}
    no_spans = {"application/json": '{"resourceSpans": []}', "application/x-protobuf": ""}
    replies = [
        api.request(operation).but(keys=keys, content_type=label, body=body).send()
        for operation in ("exportNetraTraces", "exportNetraTelemetryTraces")
        for label, body in no_spans.items()
    ]
    if not (served := [reply for reply in replies if not reply.missing]):
        raise Needs("a server that has /v1/traces or /telemetry/v1/traces")
    for reply in served:
        reply.expect_accepted()


@must
def item_first_turn(run: Run) -> None:
    """Every item has a first turn with its own `datasetItemId`, by which the SDKs find its
    hooks."""
    for item in sample(run.items):
        item.initiate().expect_fields("data", datasetItemId=item.scenario())


@must
def item_report(api: Netra) -> None:
    """An item can be reported as failed before its first turn, or in mid-chat."""
    for status in ("failed", "prescript_failed"):
        api.item().reporting(status).accepted(f"`{status}` before the first turn")
    api.chat().reporting().accepted("`failed` after the first turn")


@must
def item_report_after_stop(item: Item) -> None:
    """A finished item still accepts `postscript_failed`."""
    item.finish()
    item.reporting("postscript_failed").accepted("`postscript_failed` after `stop`")


@must
def item_independent(api: Netra) -> Settling:
    """When one item fails or stops, the others go on."""
    failing, other, stopping, staying = (item.open() for item in api.own_pair() + api.own_pair())
    failing.reporting().accepted()
    stopping.talk()
    yield
    other.say(what="An answer after another item had failed")
    staying.say(what="An answer after another item had stopped")


@must
def turn_decision(api: Netra) -> None:
    """Each answer gets `stop`, or `continue` with a next turn that can be answered in its turn."""
    for _ in range(_ITEMS_PLAYED):
        api.chat().talk()


@provokes(observed.TURN_IDS)
def turn_unique_ids(api: Netra, run: Run) -> None:
    for item in [item.open() for item in (*run.items[:_ITEMS_PLAYED], api.item())]:
        item.talk()


@must
def turn_isolated(api: Netra, run: Run) -> None:
    """Conversations that are interleaved do not leak into each other."""
    items = [*run.items[:_ITEMS_PLAYED], api.item()]
    for item in items:
        item.expect_own(item.initiate(), items)
    for item in items * ROUNDS_INTERLEAVED:
        if not item.ended:
            item.expect_own(item.say(what="An answer in an interleaved conversation"), items)


@must
def turn_any_text(api: Netra, chat: Item) -> None:
    """An answer may be any text, with any session id or none."""
    for what, text in TEXTS.items():
        with api.case():
            chat = chat.or_another()
            request = api.answering(chat.turn_id, {"message": text}, traceId="0" * 32)
            chat.play(request.carrying(request.fields(), ensure_ascii=False), what)


@should
def turn_empty_answer(api: Netra) -> None:
    """An empty, null or absent `message` is accepted."""
    for said in ({"message": ""}, {"message": None}, {}):
        with api.case():
            api.answering(api.chat().turn_id, said).accepted(f"The answer {shown(said)}")


@must
def turn_attachments(api: Netra, run: Run) -> None:
    """An attachment has a `fileName`, and an absolute URL that needs no credentials."""
    offered = 0
    for number, item in enumerate(sample(run.items)):
        offered += _download_all(api, item.initiate(), "data.attachments")
        if number < _ITEMS_PLAYED:
            for reply in item.talk():
                offered += _download_all(api, reply, "data.userMessages.0.attachments")
    if not offered:
        raise Needs("a scenario with an attachment")


def _download_all(api: Netra, turn: Reply, place: str) -> int:
    if turn.find(place) in (NOTHING, None):
        return 0
    turn.texts(f"{place}.*.fileName")
    urls = turn.texts(f"{place}.*.downloadUrl")
    for url in sample(urls):
        if not url.lower().startswith(("http://", "https://")):
            raise Broken("A `downloadUrl` is not absolute.", turn, "an absolute URL", shown(url))
        # Only the server under test is ever contacted, and a key must not get into a curl line.
        plain = url.isascii() and url.isprintable() and api.target.redacted(url) == url
        if plain and url.startswith(f"{api.target.base_url}/"):
            path = url.removeprefix(api.target.base_url).replace("{", "%7B").replace("}", "%7D")
            download = api.request("downloadAttachment").but(template=path, keys={}, routed=False)
            if (reply := download.send()).status >= 400:
                raise Broken("An attachment cannot be downloaded without keys.", reply, "200")
    return len(urls)


@watching(observed.TURN_IDS)
@must
def sequences_interleaved(api: Netra) -> None:
    """Any order in which SDKs may work on several runs and items is served."""
    explore(_Items, api)


class _Items(Walk[Item]):
    """Only what an SDK may do is done, so every step must succeed."""

    ACTIONS = (*["advance"] * 7, "report", "close", "start")
    NOUNS = ("run", "item")

    def advance(self, item: Item) -> None:
        if not (item.ended or item.is_given_up):
            self.note(f"{'answer' if item.turn_id else 'open'} {self.name}")
            reply = item.say() if item.turn_id else item.initiate()
            item.expect_own(reply, [each for items in self.runs for each in items])

    def send(self, item: Item) -> None:
        if item.turn_id:
            self.advance(item)

    def report(self, item: Item) -> None:
        if not item.is_given_up:
            begun = "failed" if item.turn_id else "prescript_failed"
            status = "postscript_failed" if item.ended else begun
            self.note(f"report {self.name} as `{status}`")
            item.is_given_up = True
            item.reporting(status).accepted()

    def close(self, item: Item) -> None:
        if item not in self.runs[-1] and not all(each.is_given_up for each in item.run.items):
            self.note(f"close {self.run_name} as `failed`")
            for each in item.run.items:
                each.is_given_up = True
            item.run.close()
