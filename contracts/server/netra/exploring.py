"""Generated bodies, and generated sequences of steps on several runs and items."""

from collections.abc import Callable

from simmock.mockserver.spec import Json

from ...invariants import netra as observed
from ...invariants.exchanges import Probe
from ..generated import Narrowing, expect_invalid_refused, valid_bodies, with_real_ids
from ..sequences import MEMBERS, RUNS, Step, Walk, chosen, explore
from ..trials import Rulebook
from .api import Item, Netra, NetraRun, closing

RULES = Rulebook()


def _as_the_sdks_send(schema: Json) -> None:
    """Nothing is known of what the real server makes of other fields, or of null."""
    if isinstance(kinds := schema.get("type"), list):
        schema["type"] = [kind for kind in kinds if kind != "null"]
    if "properties" in schema:
        schema |= {"additionalProperties": False, "required": list(schema["properties"])}
        for each in schema["properties"].values():
            _as_the_sdks_send(each)


def _without_hooks(schema: Json) -> None:
    """They name the dataset's items, so a named rule sends them."""
    del schema["properties"]["lifecycleHooks"]
    _as_the_sdks_send(schema)


@RULES.should("generated.valid", "Valid bodies that Schemathesis generates are accepted.")
def valid(api: Netra) -> None:
    what = "A generated, valid {} request".format
    with api.case():
        item = api.item().open()
        for body in valid_bodies(api.target, "agentResponse", _as_the_sdks_send):
            item = item.or_another()
            item.answer(with_real_ids(item.answering(), body), what("agentResponse"))
    builders: list[tuple[str, Callable[[], Probe], Narrowing]] = [
        ("initializeRun", api.initializing, _without_hooks),
        ("updateItemStatus", lambda: api.item().reporting(), _as_the_sdks_send),
    ]
    for operation, good, narrow in builders:
        with api.case():
            # Each of these starts a run or uses up an item, so a few must do.
            for body in list(valid_bodies(api.target, operation, narrow))[::4]:
                api.start_afresh()
                api.accepted(with_real_ids(good(), body), what(operation))


@RULES.should("generated.invalid", "Invalid bodies that Schemathesis generates are refused.")
def invalid(api: Netra) -> None:
    item = api.own_item().open()
    close = closing(item.run.id, "failed")
    for good in (api.initializing(), item.answering(), item.reporting(), close):
        expect_invalid_refused(api, good)


@RULES.must(
    "sequences.interleaved",
    "Any order in which SDKs may work on several runs and items is served.",
    observed.TURN_IDS,
)
def interleaved(api: Netra) -> None:
    explore(_Conversations, api)


class _Conversations(Walk[Netra]):
    """Only what an SDK may do is done, so every step must succeed."""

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
        self.log.append(f"{'answer' if item.turn_id else 'open'} {self._named(item)}")
        reply = item.answer() if item.turn_id else item.first_turn()
        item.expect_own(reply, self.items)

    def report(self, step: Step) -> None:
        item = self._item(step)
        if item not in self.given_up:
            begun = "failed" if item.turn_id else "prescript_failed"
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
            if item.turn_id
        ]

    def _item(self, step: Step) -> Item:
        return chosen(chosen(self.runs, step.run).items, step.member)

    def _named(self, item: Item) -> str:
        return f"item {item.run.items.index(item) + 1} of run {self.runs.index(item.run) + 1}"
