"""Interleaved runs and items. Only what an SDK may do is done, so every step must succeed."""

from contracts.server.messages import Reply, expect_distinct
from contracts.server.netra.api import Item, Netra, Run
from contracts.server.rulebook import Group
from contracts.server.sequences import POSITIONS, Machine, chosen, explore, step

SEQUENCES = Group("sequences")

_RUNS = 3
_ITEMS_OF_A_RUN = 3


@SEQUENCES.must(
    "interleaved", "Any order in which SDKs may work on several runs and items is served."
)
def interleaved(api: Netra) -> None:
    explore(_Conversations, api)


class _Conversations(Machine[Netra]):
    def begin(self) -> None:
        self.runs: list[Run] = []
        self.items: list[Item] = []
        self.given_up: set[Item] = set()
        self._start()

    @step()
    def start(self) -> None:
        if len(self.runs) < _RUNS:
            self._start()

    @step(position=POSITIONS)
    def advance(self, position: int) -> None:
        self._advance(chosen(self.items, position))

    @step(position=POSITIONS)
    def advance_twice(self, position: int) -> None:
        for _ in range(2):
            self._advance(chosen(self.items, position))

    @step(position=POSITIONS)
    def report(self, position: int) -> None:
        item = chosen(self.items, position)
        if item not in self.given_up:
            begun = "failed" if item.turn_ids else "prescript_failed"
            status = "postscript_failed" if item.stopped else begun
            self.story.append(f"report {self._named(item)} as `{status}`")
            self.given_up.add(item)
            self.api.accepted(item.reporting(status))

    @step(position=POSITIONS)
    def close(self, position: int) -> None:
        run = chosen(self.runs, position)
        if run is not self.runs[-1] and not self.given_up.issuperset(run.items):
            self.story.append(f"close run {self.runs.index(run) + 1} as `failed`")
            self.given_up.update(run.items)
            run.close("failed")

    def _start(self) -> None:
        self.story.append(f"start run {len(self.runs) + 1}")
        self.runs.append(Run(self.api))
        self.items += self.runs[-1].items[:_ITEMS_OF_A_RUN]

    def _advance(self, item: Item) -> None:
        if item.stopped or item in self.given_up:
            return
        self.story.append(f"{'answer' if item.turn_ids else 'open'} {self._named(item)}")
        self._check(item, item.answer() if item.turn_ids else item.first_turn())

    def _check(self, item: Item, reply: Reply) -> None:
        item.expect_own(reply, self.items)
        given = [turn_id for each in self.items for turn_id in each.turn_ids]
        expect_distinct(reply, "A `turnId` was given twice.", given)

    def _named(self, item: Item) -> str:
        return f"item {item.run.items.index(item) + 1} of run {self.runs.index(item.run) + 1}"
