"""Reading a run back. The shape of its results is unknown, so only what they show is judged."""

from simmock.contracts.server.exchanges import Broken, Needs, Reply, expect, shown
from simmock.contracts.server.netra.api import Item, Netra, NetraRun
from simmock.contracts.server.rulebook import Group, Settling

RESULTS = Group("results")


@RESULTS.should("run", "If a run's results show its id and status, they are the right ones.")
def run_reads_back(api: Netra) -> None:
    run = NetraRun(api)
    api.if_served(run.read())
    run.close("failed")

    def check(reply: Reply) -> None:
        for place, value in {"data.id": run.id, "data.status": "failed"}.items():
            if isinstance(given := reply.find(place), str):
                expect(reply, f"`{place}` reads wrongly.", value.lower(), given.lower())

    api.eventually(run.read(), check)


@RESULTS.should("item", "If they show each item's status, a reported failure reads back.")
def item_reads_back(api: Netra) -> None:
    item = api.item().open()
    if not isinstance(_shown_item(api.if_served(item.run.read()), item).get("status"), str):
        raise Needs("results that show each item's `status`")
    api.accepted(item.reporting())

    def check(reply: Reply) -> None:
        status = str(_shown_item(reply, item).get("status")).lower()
        expect(reply, "A reported item reads wrongly.", "failed", status)

    api.eventually(item.run.read(), check)


@RESULTS.should("transcript", "If they show a transcript, it holds its item's answers, once each.")
def transcript(api: Netra) -> Settling:
    item, other = api.item().open(), api.item().open()
    if "transcript" not in _shown_item(api.if_served(item.run.read()), item):
        raise Needs("results that show each item's `transcript`")
    other.answer()
    list(item.talk())
    yield

    def check(reply: Reply) -> None:
        shown_turns = _shown_item(reply, item).get("transcript")
        if not isinstance(shown_turns, list):
            raise Broken("The transcript is no list.", reply, "a list", shown(shown_turns))
        texts = [text for each in shown_turns if isinstance(each, dict) for text in each.values()]
        ours = [text for text in texts if text in item.said or text in other.said]
        expect(reply, "The transcript is not the conversation.", item.said, ours)

    api.eventually(item.run.read(), check)


def _shown_item(results: Reply, item: Item) -> dict[str, object]:
    items = results.find("data.items")
    for each in items if isinstance(items, list) else ():
        if isinstance(each, dict) and each.get("testRunItemId") == item.id:
            return each
    return {}
