"""The path that the SDKs take, generated requests, and the rules about every answer."""

from collections.abc import Callable
from typing import Any

from simmock.contracts.server.driver import UNKNOWN_ID, sample
from simmock.contracts.server.exchanges import Probe
from simmock.contracts.server.generated import invalid_bodies, valid_bodies
from simmock.contracts.server.netra.api import Netra, NetraRun
from simmock.contracts.server.rulebook import Group, answer_rules
from simmock.mockserver.spec import Json

FLOW = Group("flow")
GENERATED = Group("generated")


@FLOW.must("happy-path", "Every operation of a simulation accepts what the SDKs send, in order.")
def happy_path(api: Netra) -> None:
    run = NetraRun(api)
    items = [item.open() for item in run.items[:2]]
    for item in items:
        item.answer()
    for item in items:
        api.accepted(item.reporting("postscript_failed" if item.stopped else "failed"))
    run.close("completed" if len(items) == len(run.items) else "failed")


@FLOW.must("every-item", "Each item can be answered after all have had their first turns.")
def every_item(api: Netra) -> None:
    for item in [item.open() for item in sample(NetraRun(api).items)]:
        item.answer()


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


def _with_real(body: Any, field: str, value: Any) -> Any:
    """A real id in place of a generated one, unless that is what makes the body invalid."""
    generated = body.get(field) if isinstance(body, dict) else None
    return body | {field: value} if generated and isinstance(generated, str) else body


def _starting(api: Netra) -> Callable[[Any], Probe]:
    return lambda body: Probe.to("initializeRun", _with_real(body, "datasetId", api.dataset_id))


@GENERATED.should("valid", "Valid bodies that Schemathesis generates are accepted.")
def valid(api: Netra) -> None:
    what = "A generated, valid {} request".format
    with api.case():
        item = api.item().open()
        for body in valid_bodies(api.target, "agentResponse", _as_the_sdks_send):
            item = item.or_another()
            request = Probe.to("agentResponse", _with_real(body, "turnId", item.turn_ids[-1]))
            item.answer(request, what("agentResponse"))
    builders = [
        ("initializeRun", _starting(api), _without_hooks),
        ("updateItemStatus", lambda body: api.item().patching(body), _as_the_sdks_send),
    ]
    for operation, build, narrow in builders:
        with api.case():
            # Each of these starts a run, so a few must do.
            for body in list(valid_bodies(api.target, operation, narrow))[::4]:
                api.start_afresh()
                api.accepted(build(body), what(operation))


@GENERATED.should("invalid", "Invalid bodies that Schemathesis generates are refused.")
def invalid(api: Netra) -> None:
    item = api.own_item().open()
    turn_id, run_id = item.turn_ids[-1], item.run.id
    builders: dict[str, Callable[[Any], Probe]] = {
        "initializeRun": _starting(api),
        "agentResponse": lambda b: Probe.to("agentResponse", _with_real(b, "turnId", turn_id)),
        "updateItemStatus": item.patching,
        "updateRunStatus": lambda body: Probe.to("updateRunStatus", body, run_id=run_id),
    }
    for operation, build in builders.items():
        api.all_refused(operation, map(build, invalid_bodies(api.target, operation)))


def _tour(api: Netra) -> None:
    api.send(api.initializing().but(keys={}))
    api.send(api.initializing(datasetId=UNKNOWN_ID))
    happy_path(api)


ANSWERS = answer_rules("should", _tour, status="Every status is 2xx or 4xx.")
