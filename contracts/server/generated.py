"""What Hypothesis generates: request bodies, through Schemathesis, and sequences of steps.

A body counts as valid only if no reading of the contract allows a refusal, and as invalid only if
none allows it to be taken. The lenient forms lie between, and are never sent.

A real simulated user never says the same twice, and Hypothesis gives up on a test whose choices
depend on such answers. So its state machine always has every step on offer, and a step does nothing
where it does not apply. Each sequence starts runs that may cost money. So there are a few long
ones, shrunk here in a few dozen tries where Hypothesis's own shrinker takes hundreds.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import jsonschema_rs
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from simmock.mockserver.spec import Json, bundled_spec

from ..fuzzing import shorter_lists
from ..invariants.exchanges import Broken
from .driver import Chat, Driver, Request, each_refused
from .wire import Stopped

_SECONDS_OF_EXAMPLES = 30
"""A slow server is given fewer examples, and not minutes of them."""

_QUIET = settings(
    database=None,
    deadline=None,
    derandomize=False,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)

_PLAIN_TEXT = r"^[^\x00]*[A-Za-z0-9][^\x00]*$"
_LARGEST_NUMBER = 10**9
_RUNS = 3
_CHATS = 4
"""Of each run, those that steps choose from. They are few, so that steps meet."""
_VARIANTS = 4
_STEPS = 50
_EXAMPLES_PER_SEQUENCE = 5
_SECONDS_OF_SHRINKING = 2 * _SECONDS_OF_EXAMPLES

_C = TypeVar("_C", bound=Chat)
_Narrowing = Callable[[Json], None] | None
"""Edits a body's schema, so that the operation's handler takes whatever fits."""


def valid_bodies(good: Request, narrow: _Narrowing = None) -> Iterator[Any]:
    return _bodies(good, narrow, valid=True)


def expect_invalid_refused(good: Request, status: int = 0, narrow: _Narrowing = None) -> None:
    """Sends it with invalid bodies. The first that is not refused says enough."""
    failures, what = good.api.state.failures, f"A generated, invalid {good.operation} request"
    earlier = len(failures)
    tolerant = jsonschema_rs.Draft202012Validator(_body_schema(good.operation, _widened))
    for body in _bodies(good, narrow, valid=False):
        # The real server takes `[]` for an empty body.
        if body != [] and not tolerant.is_valid(body) and len(failures) == earlier:
            each_refused([with_real_ids(good, body).called(what)], status)


def with_real_ids(good: Request, body: Any) -> Request:
    """The request with this body, but its own ids, unless an id is what makes the body invalid."""
    for name, real in good.fields().items():
        generated = body.get(name) if isinstance(body, dict) else None
        if name in ("datasetId", "turnId") and generated and isinstance(generated, str):
            body = body | {name: real}
    return good.carrying(body)


def _bodies(good: Request, narrow: _Narrowing, valid: bool) -> Iterator[Any]:
    target = good.api.target
    bodies = _generate(good.operation, narrow, target.seed, target.examples, valid)
    deadline = time.monotonic() + _SECONDS_OF_EXAMPLES
    return (body for body in bodies if time.monotonic() < deadline)


@lru_cache(maxsize=64)
def _generate(operation: str, narrow: _Narrowing, seed: int, count: int, valid: bool) -> list[Any]:
    """Smallest first, so that the first to fail is the easiest to read."""
    import schemathesis  # only in the `check` extra, and nothing else needs it

    schema = _body_schema(operation, _narrowed)
    if narrow:
        narrow(schema)
    body = {"required": True, "content": {"application/json": {"schema": schema}}}
    document = {
        "openapi": "3.1.0",
        "info": {"title": operation, "version": "1"},
        "paths": {"/": {"post": {"requestBody": body, "responses": {}}}},
    }
    # Without a config of its own, Schemathesis would adopt any schemathesis.toml nearby.
    loaded: Any = schemathesis.openapi.from_dict(document, config=schemathesis.Config())
    mode = schemathesis.GenerationMode.POSITIVE if valid else schemathesis.GenerationMode.NEGATIVE
    found: set[str] = set()

    @seeded(seed)
    @settings(_QUIET, max_examples=count)
    @given(loaded["/"]["POST"].as_strategy(generation_mode=mode))
    def collect(case: Any) -> None:
        try:
            text = json.dumps(case.body, allow_nan=False, ensure_ascii=False)
            text.encode()
        except (TypeError, ValueError):  # it has no body, or one that is not JSON text
            return
        # A database may refuse NUL wherever it stands.
        if not valid or "\\u0000" not in text:
            found.add(text)

    collect()
    return [json.loads(text) for text in sorted(found, key=lambda text: (len(text), text))]


def _body_schema(operation: str, edit: Callable[[Json], Json]) -> Json:
    return _rewritten(bundled_spec().operations[operation].body_schema or {}, edit)


def _rewritten(schema: Json, edit: Callable[[Json], Json]) -> Json:
    copy = dict(edit(schema))
    if "properties" in copy:
        copy["properties"] = {k: _rewritten(v, edit) for k, v in copy["properties"].items()}
    if "items" in copy:
        copy["items"] = _rewritten(copy["items"], edit)
    if "anyOf" in copy:
        copy["anyOf"] = [_rewritten(branch, edit) for branch in copy["anyOf"]]
    return copy


def _narrowed(schema: Json) -> Json:
    if "anyOf" in schema:
        return schema | {"anyOf": [each for each in schema["anyOf"] if "x-lenient" not in each]}
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if "string" in kinds and "enum" not in schema:
        # Languages disagree about which characters are blank, and a named rule sends numbers.
        return schema | {"type": [k for k in kinds if k != "number"], "pattern": _PLAIN_TEXT}
    if "number" in kinds:
        return schema | {"minimum": -_LARGEST_NUMBER, "maximum": _LARGEST_NUMBER}
    return schema | {"maxItems": 3} if "array" in kinds else schema


def _widened(schema: Json) -> Json:
    """A server that is lenient about a type may take any value of it."""
    is_described = "properties" in schema or "additionalProperties" in schema
    if "object" in schema.get("type", ()) and not is_described:
        return {}  # it is the caller's own data, and no refusal of any is on record
    if "x-lenient" not in schema:
        return schema
    return {"type": "number" if schema["type"] == "integer" else schema["type"]}


class Step(NamedTuple):
    action: str
    run: int = 0
    chat: int = 0
    variant: int = 0


class Walk(Generic[_C]):
    """One sequence of steps. It ends at its first failure.

    Every chat gets the action `send` at the end, since harm to it shows only on its next turn.
    """

    ACTIONS: ClassVar[Sequence[str]]
    """The methods that take a step on a chat. One that is listed twice is drawn twice as often."""
    NOUNS: ClassVar[tuple[str, str]]
    """For a run and for a chat."""
    AT_FIRST: ClassVar[int] = _CHATS
    """How many of a new run's chats are used."""

    def __init__(self, api: Driver[_C]) -> None:
        self.api = api
        self.runs: list[list[_C]] = []
        self.steps: list[Step] = []
        """Those that did something."""
        self.log: list[str] = []

    def failure(self, steps: list[Step], deadline: float, longest: float = inf) -> Broken | None:
        self.api.start_afresh()
        self.step = Step("start")
        try:
            self.start()
            for step in self._with_last_turns(steps):
                if len(self.log) >= longest or time.monotonic() > deadline:
                    break
                self._take(step)
        except Broken as broken:
            lines = "".join(f"\n  {number}. {line}" for number, line in enumerate(self.log, 1))
            broken.message += f" The shortest sequence found:{lines}"
            return broken
        return None

    def start(self, _: object = None) -> None:
        if len(self.runs) < _RUNS:
            self.note(f"start {self.NOUNS[0]} {len(self.runs) + 1}")
            self.runs.append(self.api.start_run()[: self.AT_FIRST])

    def note(self, deed: str) -> None:
        self.steps.append(self.step)
        self.log.append(deed)

    def _take(self, step: Step) -> None:
        run = min(step.run, len(self.runs) - 1)
        self.step, self.chats = step, self.runs[run]
        chat = min(step.chat, len(self.chats) - 1)
        self.run_name = f"{self.NOUNS[0]} {run + 1}"
        self.name = f"{self.NOUNS[1]} {chat + 1} of {self.run_name}"
        getattr(self, step.action)(self.chats[chat])

    def _with_last_turns(self, steps: list[Step]) -> Iterator[Step]:
        yield from steps
        for run, chats in enumerate(self.runs):
            yield from (Step("send", run, chat) for chat in range(len(chats[:_CHATS])))


def explore(kind: type[Walk[_C]], api: Driver[_C]) -> None:
    deadline = time.monotonic() + _SECONDS_OF_EXAMPLES
    for steps in _sequences(kind.ACTIONS, api):
        walk = kind(api)
        if time.monotonic() < deadline and (broken := walk.failure(steps, deadline)):
            raise _shrunk(walk, broken)


def _sequences(actions: Sequence[str], api: Driver[Any]) -> list[list[Step]]:
    sequences: list[list[Step]] = []
    choices = (st.sampled_from(range(count)) for count in (_RUNS, _CHATS, _VARIANTS))

    class Machine(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            sequences.append([])

        @rule(step=st.builds(Step, st.sampled_from(actions), *choices))
        def take(self, step: Step) -> None:
            sequences[-1].append(step)

    # Hypothesis spends its first example on the simplest sequence.
    count = 1 + max(api.target.examples // _EXAMPLES_PER_SEQUENCE, 1)
    limits = settings(_QUIET, max_examples=count, stateful_step_count=_STEPS)
    run_state_machine_as_test(seeded(api.target.seed)(Machine), settings=limits)
    return list(filter(None, sequences))


def _shrunk(failed: Walk[_C], broken: Broken) -> Broken:
    """A failure that cannot be had again, or within the budget, stands as it was found."""
    tried, deadline = [failed.steps[1:]], time.monotonic() + _SECONDS_OF_SHRINKING
    with suppress(Stopped):
        while time.monotonic() < deadline and (steps := _simpler(failed.steps[1:], tried)):
            tried.append(steps)
            walk = type(failed)(failed.api)
            # Its last turns may find a shorter failure of another shape.
            if found := walk.failure(steps, deadline, longest=len(failed.log)):
                failed, broken = walk, found
    return broken


def _simpler(steps: list[Step], tried: list[list[Step]]) -> list[Step]:
    """All on the first run; or else with a stretch of steps dropped, longest first."""
    candidates = [[step._replace(run=0) for step in steps], *shorter_lists(steps)]
    return next((each for each in candidates if each and each not in tried), [])
