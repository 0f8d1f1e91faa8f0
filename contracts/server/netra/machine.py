"""Interleaved runs and items. Only what an SDK may do is done, so every step must succeed."""

from simmock.contracts.server.exchanges import expect_distinct
from simmock.contracts.server.netra.api import Item, Netra, NetraRun
from simmock.contracts.server.rulebook import Group
from simmock.contracts.server.sequences import MEMBERS, RUNS, Step, Walk, chosen, explore

SEQUENCES = Group("sequences")


@SEQUENCES.must(
    "interleaved", "Any order in which SDKs may work on several runs and items is served."
)
def interleaved(api: Netra) -> None:
    explore(_Conversations, api)


class _Conversations(Walk[Netra]):
    ACTIONS = (*["advance"] * 7, "report", "close", "start")

    def begin(self) -> None:
        self.runs: list[NetraRun] = []
        self.items: list[Item] = []
        self.given_up: set[Item] = set()
        self.start(Step("start", 0, 0))

    def start(self, step: Step) -> None:
        if len(self.runs) < RUNS:
            self.log.append(f"start run {len(self.runs) + 1}")
            self.runs.append(NetraRun(self.api))
            self.items += self.runs[-1].items[:MEMBERS]

    def advance(self, step: Step) -> None:
        item = self._item(step)
        if item.stopped or item in self.given_up:
            return
        self.log.append(f"{'answer' if item.turn_ids else 'open'} {self._named(item)}")
        reply = item.answer() if item.turn_ids else item.first_turn()
        item.expect_own(reply, self.items)
        given = [turn_id for each in self.items for turn_id in each.turn_ids]
        expect_distinct(reply, "A `turnId` was given twice.", given)

    def report(self, step: Step) -> None:
        item = self._item(step)
        if item not in self.given_up:
            begun = "failed" if item.turn_ids else "prescript_failed"
            status = "postscript_failed" if item.stopped else begun
            self.log.append(f"report {self._named(item)} as `{status}`")
            self.given_up.add(item)
            self.api.accepted(item.reporting(status))

    def close(self, step: Step) -> None:
        run = chosen(self.runs, step.run)
        if run is not self.runs[-1] and not self.given_up.issuperset(run.items):
            self.log.append(f"close run {self.runs.index(run) + 1} as `failed`")
            self.given_up.update(run.items)
            run.close("failed")

    def probes(self) -> list[Step]:
        return [
            Step("advance", self.runs.index(item.run), item.run.items.index(item))
            for item in self.items
            if item.turn_ids
        ]

    def _item(self, step: Step) -> Item:
        return chosen(chosen(self.runs, step.run).items, step.member)

    def _named(self, item: Item) -> str:
        return f"item {item.run.items.index(item) + 1} of run {self.runs.index(item.run) + 1}"
