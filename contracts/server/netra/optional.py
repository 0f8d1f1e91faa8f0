"""Reading runs back and managing datasets, which a server need not offer.

The shape of a run's results is unknown, so only what they show is judged. The user's own dataset is
only ever read.
"""

from ...invariants.exchanges import Broken, Probe, Reply, shown
from ..driver import SCRATCH_NAME
from ..trials import Needs, Rulebook, Settling
from .api import Item, Netra, NetraRun

RULES = Rulebook()


@RULES.should("results.run", "If a run's results show its id and status, they are the right ones.")
def run_reads_back(api: Netra) -> None:
    run = NetraRun(api)
    api.if_served(run.read())
    run.close("failed")

    def check(reply: Reply) -> None:
        for place, value in {"data.id": run.id, "data.status": "failed"}.items():
            if isinstance(given := reply.find(place), str):
                reply.expect(f"`{place}` reads wrongly.", value.lower(), given.lower())

    api.eventually(run.read(), check)


@RULES.should("results.item", "If they show each item's status, a reported failure reads back.")
def item_reads_back(api: Netra) -> None:
    item = api.item().open()
    if not isinstance(_shown_item(api.if_served(item.run.read()), item).get("status"), str):
        raise Needs("results that show each item's `status`")
    api.accepted(item.reporting())

    def check(reply: Reply) -> None:
        status = str(_shown_item(reply, item).get("status")).lower()
        reply.expect("A reported item reads wrongly.", "failed", status)

    api.eventually(item.run.read(), check)


@RULES.should(
    "results.transcript", "If they show a transcript, it holds its item's answers, once each."
)
def transcript(api: Netra) -> Settling:
    item, other = api.item().open(), api.item().open()
    if "transcript" not in _shown_item(api.if_served(item.run.read()), item):
        raise Needs("results that show each item's `transcript`")
    other.answer()
    item.talk()
    yield

    def check(reply: Reply) -> None:
        shown_turns = _shown_item(reply, item).get("transcript")
        if not isinstance(shown_turns, list):
            raise Broken("The transcript is no list.", reply, "a list", shown(shown_turns))
        texts = [text for each in shown_turns if isinstance(each, dict) for text in each.values()]
        ours = [text for text in texts if text in item.said or text in other.said]
        reply.expect("The transcript is not the conversation.", item.said, ours)

    api.eventually(item.run.read(), check)


def _shown_item(results: Reply, item: Item) -> dict[str, object]:
    items = results.find("data.items")
    for each in items if isinstance(items, list) else ():
        if isinstance(each, dict) and each.get("testRunItemId") == item.id:
            return each
    return {}


@RULES.should(
    "datasets.items-agree", "If a dataset can be read, a run has an item for each of its own."
)
def items_agree(api: Netra) -> None:
    reply = api.if_served(Probe.to("getDatasetItems", dataset_id=str(api.dataset_id)))
    run = api.item().run.started
    listed, ran = reply.each("data", str, "id"), run.each("data.items", str, "datasetItemId")
    run.expect("The run's items are not the dataset's.", sorted(listed), sorted(ran))


@RULES.should(
    "datasets.round-trip",
    "If a dataset can be created, it is listed, and an added item reads back.",
)
def round_trip(api: Netra) -> None:
    api.require_consent()  # no dataset can be deleted
    body = {"name": SCRATCH_NAME, "tags": ["simmock"], "turnType": "multi", "datasetType": "text"}
    created = api.if_served(Probe.to("createDataset", body))
    created.expect_fields("The new dataset has another name.", {"data.name": SCRATCH_NAME})
    dataset_id = created.id("data.id")
    if dataset_id == api.dataset_id:
        raise Broken("The new dataset has an old one's id.", created, "a new id")
    item = {"input": "The customer wants a refund.", "expectedOutput": None, "tags": None}
    added = api.if_served(Probe.to("addDatasetItem", item, dataset_id=dataset_id))
    _expect_listed(api, Probe.to("getDatasetItems", dataset_id=dataset_id), added)
    _expect_listed(api, Probe.to("listDatasets"), created)


def _expect_listed(api: Netra, listing: Probe, made: Reply) -> None:
    wanted = made.id("data.id")

    def check(reply: Reply) -> None:
        if wanted not in (listed := reply.each("data", str, "id")):
            message = f"{listing.operation} lacks what {made.request.operation} made."
            raise Broken(message, reply, f"a list with {shown(wanted)}", shown(listed))

    api.if_served(listing)
    api.eventually(listing, check)
