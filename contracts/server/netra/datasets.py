"""Managing datasets, which a server need not offer. The user's own dataset is only ever read."""

from simmock.contracts.server.driver import SCRATCH_NAME
from simmock.contracts.server.exchanges import Broken, Probe, Reply, expect, expect_fields, shown
from simmock.contracts.server.netra.api import Netra, read_id
from simmock.contracts.server.rulebook import Group

DATASETS = Group("datasets")


@DATASETS.should("items-agree", "If a dataset can be read, a run has an item for each of its own.")
def items_agree(api: Netra) -> None:
    reply = api.if_served(Probe.to("getDatasetItems", dataset_id=str(api.dataset_id)))
    run = api.item().run.started
    listed, ran = reply.each("data", str, "id"), run.each("data.items", str, "datasetItemId")
    expect(run, "The run's items are not the dataset's.", sorted(listed), sorted(ran))


@DATASETS.should(
    "round-trip", "If a dataset can be created, it is listed, and an added item reads back."
)
def round_trip(api: Netra) -> None:
    api.require_consent()  # no dataset can be deleted
    body = {"name": SCRATCH_NAME, "tags": ["simmock"], "turnType": "multi", "datasetType": "text"}
    created = api.if_served(Probe.to("createDataset", body))
    expect_fields(created, "The new dataset has another name.", {"data.name": SCRATCH_NAME})
    dataset_id = read_id(created, "data.id")
    if dataset_id == api.dataset_id:
        raise Broken("The new dataset has an old one's id.", created, "a new id")
    item = {"input": "The customer wants a refund.", "expectedOutput": None, "tags": None}
    added = api.if_served(Probe.to("addDatasetItem", item, dataset_id=dataset_id))
    _expect_listed(api, Probe.to("getDatasetItems", dataset_id=dataset_id), added)
    _expect_listed(api, Probe.to("listDatasets"), created)


def _expect_listed(api: Netra, listing: Probe, made: Reply) -> None:
    wanted = read_id(made, "data.id")

    def check(reply: Reply) -> None:
        if wanted not in (listed := reply.each("data", str, "id")):
            message = f"{listing.operation} lacks what {made.request.operation} made."
            raise Broken(message, reply, f"a list with {shown(wanted)}", shown(listed))

    api.if_served(listing)
    api.eventually(listing, check)
