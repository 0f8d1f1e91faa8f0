"""Generated bodies, and generated sequences of steps on several runs and items."""

from collections.abc import Callable

from simmock.mockserver.spec import Json

from ...invariants import netra as observed
from ..driver import Request
from ..generated import expect_invalid_refused, valid_bodies, with_real_ids
from ..sequences import Walk, explore
from ..trials import must, should, watching
from .api import Item, Netra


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
    _send_a_few(api, lambda: api.unopened().reporting())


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


@watching(observed.TURN_IDS)
@must
def sequences_interleaved(api: Netra) -> None:
    """Any order in which SDKs may work on several runs and items is served."""
    explore(_Items, api)


class _Items(Walk[Item]):
    """Only what an SDK may do is done, so every step must succeed."""

    ACTIONS = (*["advance"] * 7, "report", "close", "start")
    TURN, NOUNS = "answer", ("run", "item")

    def advance(self, item: Item) -> None:
        if not (item.ended or item.is_given_up):
            self.note(f"{'answer' if item.turn_id else 'open'} {self.name}")
            reply = item.say() if item.turn_id else item.initiate()
            item.expect_own(reply, [each for items in self.runs for each in items])

    def answer(self, item: Item) -> None:
        if item.turn_id:
            self.advance(item)

    def report(self, item: Item) -> None:
        if not item.is_given_up:
            begun = "failed" if item.turn_id else "prescript_failed"
            status = "postscript_failed" if item.ended else begun
            self.note(f"report {self.name} as `{status}`")
            item.is_given_up = True
            item.reporting(status).accepted()

    def close(self, item: Item) -> None:
        if item not in self.runs[-1] and not all(each.is_given_up for each in item.run.items):
            self.note(f"close {self.run_name} as `failed`")
            for each in item.run.items:
                each.is_given_up = True
            item.run.close()
