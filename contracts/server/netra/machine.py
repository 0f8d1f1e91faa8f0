"""Interleaved runs and items. Only what an SDK may do is done, so every step must succeed."""

from simmock.contracts.server.exchanges import Reply, expect_distinct
from simmock.contracts.server.netra.api import Item, Netra, NetraRun
from simmock.contracts.server.rulebook import Group
from simmock.contracts.server.sequences import Machine, chosen, explore, step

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
        self.runs: list[NetraRun] = []
        self.items: list[Item] = []
        self.given_up: set[Item] = set()
        self._start()

    @step()
    def start(self) -> None:
        if len(self.runs) < _RUNS:
            self._start()

    @step(most_repeats=2, run=_RUNS, position=_ITEMS_OF_A_RUN)
    def advance(self, **place: int) -> None:
        self._advance(self._item(**place))

    @step(run=_RUNS, position=_ITEMS_OF_A_RUN)
    def open(self, **place: int) -> None:
        if not (item := self._item(**place)).turn_ids:
            self._advance(item)

    @step(run=_RUNS, position=_ITEMS_OF_A_RUN)
    def report(self, **place: int) -> None:
        item = self._item(**place)
        if item not in self.given_up:
            begun = "failed" if item.turn_ids else "prescript_failed"
            status = "postscript_failed" if item.stopped else begun
            self.log.append(f"report {self._named(item)} as `{status}`")
            self.given_up.add(item)
            self.api.accepted(item.reporting(status))

    @step(run=_RUNS)
    def close(self, run: int) -> None:
        picked = chosen(self.runs, run)
        if picked is not self.runs[-1] and not self.given_up.issuperset(picked.items):
            self.log.append(f"close run {self.runs.index(picked) + 1} as `failed`")
            self.given_up.update(picked.items)
            picked.close("failed")

    def teardown(self) -> None:
        """Harm to a conversation shows only on its next turn."""
        for number, run in enumerate(self.runs if self.log else ()):
            for position, item in enumerate(run.items[:_ITEMS_OF_A_RUN]):
                if item.turn_ids:
                    self.advance(run=number, position=position)

    def _item(self, run: int, position: int) -> Item:
        return chosen(chosen(self.runs, run).items, position)

    def _start(self) -> None:
        self.log.append(f"start run {len(self.runs) + 1}")
        self.runs.append(NetraRun(self.api))
        self.items += self.runs[-1].items[:_ITEMS_OF_A_RUN]

    def _advance(self, item: Item) -> None:
        if item.stopped or item in self.given_up:
            return
        self.log.append(f"{'answer' if item.turn_ids else 'open'} {self._named(item)}")
        self._check(item, item.answer() if item.turn_ids else item.first_turn())

    def _check(self, item: Item, reply: Reply) -> None:
        item.expect_own(reply, self.items)
        given = [turn_id for each in self.items for turn_id in each.turn_ids]
        expect_distinct(reply, "A `turnId` was given twice.", given)

    def _named(self, item: Item) -> str:
        return f"item {item.run.items.index(item) + 1} of run {self.runs.index(item.run) + 1}"
