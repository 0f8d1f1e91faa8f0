"""What a server is assumed to refuse. The SDKs work whether or not it does."""

from collections.abc import Mapping

from simmock.contracts.server.driver import SCRATCH_NAME, UNKNOWN_ID, WRONG_KEY
from simmock.contracts.server.exchanges import Probe
from simmock.contracts.server.netra.api import Netra, NetraRun, answering, closing
from simmock.contracts.server.rulebook import Group, Settling

AUTH = Group("auth")
REFUSALS = Group("refusals")

_WRONG_KEYS = {"x-api-key": WRONG_KEY, "Authorization": f"Bearer {WRONG_KEY}"}


def _one_of_each(api: Netra) -> list[Probe]:
    """A valid request for each operation of a simulation, and for those that only read."""
    opened, fresh = api.own_item().open(), api.item()
    return [
        api.initializing(),
        api.initializing("createRun"),
        fresh.opening({}),
        opened.answering(),
        opened.reporting(),
        closing(opened.run.id, "failed"),
        opened.run.read(),
        Probe.to("listDatasets"),
        Probe.to("getDatasetItems", dataset_id=str(api.dataset_id)),
    ]


def _all_refused(api: Netra, attempts: Mapping[str, Mapping[str, str]]) -> None:
    adding = Probe.to("addDatasetItem", {"input": "Hi"}, dataset_id=UNKNOWN_ID)
    creating = Probe.to("createDataset", {"name": SCRATCH_NAME})
    api.refused_with_keys([*_one_of_each(api), creating, adding], attempts)


@AUTH.should("key-needed", "Every operation is refused without a key.")
def key_needed(api: Netra) -> None:
    _all_refused(api, {"no key": {}, "an empty `x-api-key`": {"x-api-key": ""}})


@AUTH.should("right-key", "Every operation is refused with a wrong key, in either header or both.")
def right_key(api: Netra) -> None:
    alone = {f"only a wrong `{name}`": {name: value} for name, value in _WRONG_KEYS.items()}
    _all_refused(api, {"a wrong key in both headers": _WRONG_KEYS} | alone)


@AUTH.should(
    "api-key-alone", "`x-api-key` is enough, as the SDKs send no more to Netra's own host."
)
def api_key_alone(api: Netra) -> None:
    keys = {"x-api-key": api.KEYS["x-api-key"]}
    api.accepted(api.initializing().but(keys=keys), "A run with only `x-api-key`")


@REFUSALS.should("unknown-id", "An unknown dataset, run, item or turn is refused.")
def unknown_id(api: Netra) -> None:
    cases = {
        "initializeRun with an unknown dataset": api.initializing(datasetId=UNKNOWN_ID),
        "agentResponse with an unknown turn": answering(UNKNOWN_ID, api.line()),
    }
    for request in _one_of_each(api):
        for name in request.ids:
            unknown = request.but(ids={**request.ids, name: UNKNOWN_ID})
            cases[f"{request.operation} with an unknown `{name}`"] = unknown
    item, other = api.item(), NetraRun(api)
    if item.id not in (each.id for each in other.items):  # ids may be numbered within each run
        astray = item.opening({}).but(ids={"run_id": other.id, "item_id": item.id})
        cases["firstTurn with an item of another run"] = astray
    for what, request in cases.items():
        with api.case():
            api.refused(request, what)


@REFUSALS.should("bad-body", "A body is refused if it lacks a field or has an unknown status.")
def bad_body(api: Netra) -> None:
    item = api.own_item().open()
    cases = {
        "A run with no `datasetId`": Probe.to("initializeRun", {"name": "x"}),
        "An answer with no `turnId`": Probe.to("agentResponse", {"agentResponse": {}}),
        "An answer that is not JSON": answering("x", "x").but(body='{"turnId'),
        "An answer with no `agentResponse`": Probe.to(
            "agentResponse", {"turnId": item.turn_ids[-1]}
        ),
        "An item's unknown status": item.reporting("bogus"),
        "A run's unknown status": closing(item.run.id, "bogus"),
    }
    for what, request in cases.items():
        with api.case():
            api.refused(request, what)


@REFUSALS.should("answer-twice", "A second answer to a turn is refused, and harms nothing.")
def answer_twice(api: Netra) -> Settling:
    item = api.item().open()
    again = item.answering()
    item.answer(again)
    api.refused(again, "A second answer to one turn")
    if not item.stopped:
        yield
        item.answer(what="The next answer after a refused one")


@REFUSALS.should("answer-after-stop", "An answer after `stop` is refused.")
def answer_after_stop(api: Netra) -> None:
    item = api.item()
    item.finish()
    api.refused(item.answering(), "An answer after `stop`")


@REFUSALS.should("answer-after-report", "An answer is refused once its item or run has failed.")
def answer_after_report(api: Netra) -> None:
    with api.case():
        item = api.item().open()
        api.accepted(item.reporting())
        api.refused(item.answering(), "An answer after its item was reported")
    item = api.own_item().open()
    item.run.close("failed")
    api.refused(item.answering(), "An answer after its run was closed")


@REFUSALS.should("unharmed", "A refused request changes nothing.")
def unharmed(api: Netra) -> Settling:
    item = api.own_item().open()
    strangers = [item.answering(), item.reporting(), closing(item.run.id, "failed")]
    for request in (
        *(each.but(keys=_WRONG_KEYS) for each in strangers),
        answering(item.turn_ids[-1], "", agentResponse="text"),
        item.reporting("bogus"),
        closing(item.run.id, "bogus"),
    ):
        if api.send(request).ok:  # other rules judge that
            item = api.item().open()
            break
    yield
    item.answer(what="An answer after refused requests")
