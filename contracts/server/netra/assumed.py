"""What a server is assumed to refuse and to accept, and what it may offer. No SDK needs it.

The shape of a run's results is unknown, so only what they show is judged. The user's own dataset is
only ever read.
"""

from collections.abc import Callable

from simmock.mockserver.spec import Json

from ...invariants import netra as observed
from ...invariants.exchanges import Broken, Reply, shown
from ..driver import SCRATCH_NAME, UNKNOWN_ID, WRONG_KEY, Request, each_refused, with_keys
from ..generated import expect_invalid_refused, valid_bodies, with_real_ids
from ..trials import Needs, Settling, provokes, should
from .api import Item, Netra, Run

_WRONG_KEYS = {"x-api-key": WRONG_KEY, "Authorization": f"Bearer {WRONG_KEY}"}


def _one_of_each(api: Netra) -> list[Request]:
    """A valid request for each operation of a simulation, and for those that only read."""
    item = api.own().open()
    return [
        *(api.initializing(), api.initializing("createRun"), api.item().opening()),
        *(item.saying(), item.reporting(), item.run.closing()),
        *(item.run.read(), api.request("listDatasets"), api.dataset_items()),
    ]


def _every_operation(api: Netra) -> list[Request]:
    adding = api.request("addDatasetItem", UNKNOWN_ID, input="Hi")
    return [*_one_of_each(api), api.request("createDataset", name=SCRATCH_NAME), adding]


@provokes(observed.KEY_NEEDED)
def auth_key_needed(api: Netra) -> None:
    attempts = {"no key": {}, "an empty `x-api-key`": {"x-api-key": ""}}
    each_refused(with_keys(_every_operation(api), attempts))


@should
def auth_right_key(api: Netra) -> None:
    """Every operation is refused with a wrong key, in either header or both."""
    alone = {f"only a wrong `{name}`": {name: value} for name, value in _WRONG_KEYS.items()}
    attempts = {"a wrong key in both headers": _WRONG_KEYS} | alone
    each_refused(with_keys(_every_operation(api), attempts))


@should
def auth_api_key_alone(api: Netra) -> None:
    """`x-api-key` is enough, as the SDKs send no more to Netra's own host."""
    keys = {"x-api-key": api.KEYS["x-api-key"]}
    api.initializing().having("only `x-api-key`", keys=keys).accepted()


@should
def refusals_unknown_id(api: Netra, item: Item, run: Run) -> None:
    """An unknown dataset, run, item or turn is refused."""
    cases = [
        api.initializing(datasetId=UNKNOWN_ID).having("an unknown dataset"),
        api.answering(UNKNOWN_ID, {"message": "Hi"}).having("an unknown turn"),
    ]
    for good in _one_of_each(api):
        for name in good.ids:
            cases.append(good.having(f"an unknown `{name}`", ids={**good.ids, name: UNKNOWN_ID}))
    if item.id not in (each.id for each in run.items):  # ids may be numbered within each run
        cases.append(api.request("firstTurn", run.id, item.id).having("another run's item"))
    each_refused(cases)


@provokes(observed.BAD_BODY)
def refusals_bad_body(api: Netra, own: Item) -> None:
    answer = own.open().saying()
    each_refused([api.initializing().spoilt("datasetId")])
    each_refused(map(answer.spoilt, ("turnId", "agentResponse")))
    each_refused([answer.having("a body that is not JSON", body='{"turnId', is_misshapen=True)])
    each_refused(good.spoilt("status", "bogus") for good in (own.reporting(), own.run.closing()))


@provokes(observed.ANSWER_TWICE)
def refusals_answer_twice(chat: Item) -> Settling:
    chat.play(again := chat.saying())
    again.send("A second answer to one turn")
    yield
    chat.say(what="The next answer after a refused one")


@provokes(observed.ANSWER_STOPPED)
def refusals_answer_after_stop(item: Item) -> None:
    item.finish()
    item.saying().send("An answer after `stop`")


@should
def refusals_answer_after_report(chat: Item, own: Item) -> None:
    """An answer is refused once its item or run has failed."""
    chat.reporting().accepted()
    each_refused([chat.saying().called("An answer after its item was reported")])
    own.open().run.close()
    own.saying().refused("An answer after its run was closed")


@should
def refusals_unharmed(api: Netra, own: Item) -> Settling:
    """A refused request changes nothing."""
    answer, report, close = own.open().saying(), own.reporting(), own.run.closing()
    bad = [good.but(keys=_WRONG_KEYS) for good in (answer, report, close)]
    bad.append(answer.spoilt("agentResponse", "text"))
    bad += [good.spoilt("status", "bogus") for good in (report, close)]
    item = api.chat() if any(each.send().ok for each in bad) else own  # other rules judge that
    yield
    item.say(what="An answer after refused requests")


@should
def results_run(run: Run) -> None:
    """If a run's results show its id and status, they are the right ones."""
    run.read().if_served()
    run.close()

    def check(reply: Reply) -> None:
        for place, value in {"data.id": run.id, "data.status": "failed"}.items():
            if isinstance(given := reply.find(place), str):
                reply.expect(f"`{place}` reads wrongly.", value.lower(), given.lower())

    run.read().eventually(check)


@should
def results_item(chat: Item) -> None:
    """If they show each item's status, a reported failure reads back."""
    if not isinstance(_shown_item(chat.run.read().if_served(), chat).get("status"), str):
        raise Needs("results that show each item's `status`")
    chat.reporting().accepted()

    def check(reply: Reply) -> None:
        status = str(_shown_item(reply, chat).get("status")).lower()
        reply.expect("A reported item reads wrongly.", "failed", status)

    chat.run.read().eventually(check)


@should
def results_transcript(api: Netra, chat: Item) -> Settling:
    """If they show a transcript, it holds its item's answers, once each."""
    if "transcript" not in _shown_item(chat.run.read().if_served(), chat):
        raise Needs("results that show each item's `transcript`")
    other = api.chat()
    other.say()
    chat.talk()
    yield

    def check(reply: Reply) -> None:
        turns = _objects(_shown_item(reply, chat).get("transcript"))
        ours = [text for turn in turns for text in turn.values() if text in chat.said + other.said]
        reply.expect("The transcript is not the conversation.", chat.said, ours)

    chat.run.read().eventually(check)


def _shown_item(results: Reply, item: Item) -> Json:
    items = _objects(results.find("data.items"))
    return next((each for each in items if each.get("testRunItemId") == item.id), {})


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


@should
def datasets_items_agree(api: Netra) -> None:
    """If a dataset can be read, a run has an item for each of its own."""
    listed, run = api.dataset_items().if_served().texts("data.*.id"), api.item().run
    ran = run.started.texts("data.items.*.datasetItemId")
    run.started.expect("The run's items are not the dataset's.", sorted(listed), sorted(ran))


@should
def datasets_round_trip(api: Netra) -> None:
    """If a dataset can be created, it is listed, and an added item reads back."""
    body = {"name": SCRATCH_NAME, "tags": ["simmock"], "turnType": "multi", "datasetType": "text"}
    created = api.request("createDataset", **body).if_served()
    created.expect_fields("data", name=SCRATCH_NAME)
    dataset = created.id("data.id")
    created.expect_new("a dataset's id", [dataset], [api.dataset_id])
    item = {"input": "The customer wants a refund.", "expectedOutput": None, "tags": None}
    added = api.request("addDatasetItem", dataset, **item).if_served()
    _expect_listed(api.request("getDatasetItems", dataset), added)
    _expect_listed(api.request("listDatasets"), created)


def _expect_listed(listing: Request, made: Reply) -> None:
    wanted = made.id("data.id")

    def check(reply: Reply) -> None:
        if wanted not in (listed := reply.texts("data.*.id")):
            message = f"{listing.operation} lacks what {made.request.operation} made."
            raise Broken(message, reply, f"a list with {shown(wanted)}", shown(listed))

    listing.but(optional=True).eventually(check)


def _as_the_sdks_send(schema: Json) -> None:
    """Nothing is known of what the real server makes of other fields, or of null."""
    if isinstance(kinds := schema.get("type"), list):
        schema["type"] = [kind for kind in kinds if kind != "null"]
    if fields := schema.get("properties"):
        fields.pop("lifecycleHooks", None)  # they name items, so a named rule sends them
        schema |= {"additionalProperties": False, "required": list(fields)}
        for each in fields.values():
            _as_the_sdks_send(each)


@should
def generated_valid(api: Netra, chat: Item) -> None:
    """Valid bodies that Schemathesis generates are accepted."""
    with api.case():
        for body in valid_bodies(chat.saying(), _as_the_sdks_send):
            chat = chat.or_another()
            chat.play(with_real_ids(chat.saying(), body), "A generated, valid answer")
    _send_a_few(api, api.initializing)
    _send_a_few(api, lambda: api.item().reporting())


def _send_a_few(api: Netra, good: Callable[[], Request]) -> None:
    """Each of these starts a run or uses up an item."""
    with api.case():
        for body in list(valid_bodies(good(), _as_the_sdks_send))[::4]:
            api.start_afresh()
            with_real_ids(good(), body).having("a generated, valid body").accepted()


@should
def generated_invalid(api: Netra, own: Item) -> None:
    """Invalid bodies that Schemathesis generates are refused."""
    for good in (api.initializing(), own.open().saying(), own.reporting(), own.run.closing()):
        expect_invalid_refused(good)
