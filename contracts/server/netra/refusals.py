"""What a server is assumed to refuse. The SDKs work whether or not it does."""

from ...invariants import netra as observed
from ...invariants.exchanges import Probe
from ..driver import SCRATCH_NAME, UNKNOWN_ID, WRONG_KEY, with_keys
from ..trials import Rulebook, Settling
from .api import Netra, NetraRun, answering, closing

RULES = Rulebook()

_WRONG_KEYS = {"x-api-key": WRONG_KEY, "Authorization": f"Bearer {WRONG_KEY}"}


def _one_of_each(api: Netra) -> list[Probe]:
    """A valid request for each operation of a simulation, and for those that only read."""
    opened, fresh = api.own_item().open(), api.item()
    return [
        api.initializing(),
        api.initializing("createRun"),
        fresh.opening(),
        opened.answering(),
        opened.reporting(),
        closing(opened.run.id, "failed"),
        opened.run.read(),
        Probe.to("listDatasets"),
        Probe.to("getDatasetItems", dataset_id=str(api.dataset_id)),
    ]


def _every_operation(api: Netra) -> list[Probe]:
    adding = Probe.to("addDatasetItem", {"input": "Hi"}, dataset_id=UNKNOWN_ID)
    return [*_one_of_each(api), Probe.to("createDataset", {"name": SCRATCH_NAME}), adding]


@RULES.provokes(observed.KEY_NEEDED)
def key_needed(api: Netra) -> None:
    attempts = {"no key": {}, "an empty `x-api-key`": {"x-api-key": ""}}
    api.provoke(with_keys(_every_operation(api), attempts))


@RULES.should(
    "auth.right-key", "Every operation is refused with a wrong key, in either header or both."
)
def right_key(api: Netra) -> None:
    alone = {f"only a wrong `{name}`": {name: value} for name, value in _WRONG_KEYS.items()}
    attempts = {"a wrong key in both headers": _WRONG_KEYS} | alone
    api.each_refused(with_keys(_every_operation(api), attempts))


@RULES.should(
    "auth.api-key-alone", "`x-api-key` is enough, as the SDKs send no more to Netra's own host."
)
def api_key_alone(api: Netra) -> None:
    keys = {"x-api-key": api.KEYS["x-api-key"]}
    api.accepted(api.initializing().but(keys=keys), "A run with only `x-api-key`")


@RULES.should("refusals.unknown-id", "An unknown dataset, run, item or turn is refused.")
def unknown_id(api: Netra) -> None:
    cases = [
        api.initializing(datasetId=UNKNOWN_ID).having("an unknown dataset"),
        answering(UNKNOWN_ID, api.line()).having("an unknown turn"),
    ]
    for good in _one_of_each(api):
        for name in good.ids:
            cases.append(good.having(f"an unknown `{name}`", ids={**good.ids, name: UNKNOWN_ID}))
    item, other = api.item(), NetraRun(api)
    if item.id not in (each.id for each in other.items):  # ids may be numbered within each run
        astray = {"run_id": other.id, "item_id": item.id}
        cases.append(item.opening().having("an item of another run", ids=astray))
    api.each_refused(cases)


@RULES.provokes(observed.BAD_BODY)
def bad_body(api: Netra) -> None:
    item = api.own_item().open()
    cases = [
        Probe.to("initializeRun", {"name": "x"}).having("no `datasetId`"),
        Probe.to("agentResponse", {"agentResponse": {}}).having("no `turnId`"),
        Probe.to("agentResponse", {"turnId": item.turn_id}).having("no `agentResponse`"),
        answering("x", "x").having("a body that is not JSON", body='{"turnId'),
        item.reporting("bogus").having("an unknown status"),
        closing(item.run.id, "bogus").having("an unknown status"),
    ]
    api.provoke(each.but(is_misshapen=True) for each in cases)


@RULES.provokes(observed.ANSWER_TWICE)
def answer_twice(api: Netra) -> Settling:
    item = api.item().open()
    again = item.answering()
    item.answer(again)
    api.send(again.called("A second answer to one turn"))
    yield
    item.answer(what="The next answer after a refused one")


@RULES.provokes(observed.ANSWER_STOPPED)
def answer_after_stop(api: Netra) -> None:
    item = api.item()
    item.finish()
    api.send(item.answering().called("An answer after `stop`"))


@RULES.should(
    "refusals.answer-after-report", "An answer is refused once its item or run has failed."
)
def answer_after_report(api: Netra) -> None:
    with api.case():
        item = api.item().open()
        api.accepted(item.reporting())
        api.refused(item.answering(), "An answer after its item was reported")
    item = api.own_item().open()
    item.run.close("failed")
    api.refused(item.answering(), "An answer after its run was closed")


@RULES.should("refusals.unharmed", "A refused request changes nothing.")
def unharmed(api: Netra) -> Settling:
    item = api.own_item().open()
    strangers = [item.answering(), item.reporting(), closing(item.run.id, "failed")]
    for request in (
        *(each.but(keys=_WRONG_KEYS) for each in strangers),
        answering(item.turn_id, "", agentResponse="text"),
        item.reporting("bogus"),
        closing(item.run.id, "bogus"),
    ):
        if api.send(request).ok:  # other rules judge that
            item = api.item().open()
            break
    yield
    item.answer(what="An answer after refused requests")
