"""Hypothesis strategies for whole plans.

Every draw is a choice among fewer than 100. Into larger ranges, and into `text()`, Hypothesis mixes
constants from whichever modules happen to be loaded, and a seed would no longer fix the plans.
"""

from collections.abc import Iterator
from itertools import count
from typing import TypeVar

import hypothesis
from hypothesis import strategies as st

from simmock.mockserver.settings import PlatformName
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.traffic import ProtocolStep

from ..fuzzing import temporary_hypothesis_storage
from .cases import AT_EVERY_STEP, AT_FIRST_REQUEST_AND_TURN, ENDLESS
from .plan import PLAIN_NAME, Plan, Script, is_findable, is_sayable
from .rules import CAPABILITIES, EMPTY_CLOSING_LINE, MAX_RETRIES

_T = TypeVar("_T")

_ROUND = 10
"""After ten, Hypothesis turns to near copies of what it drew, and a run costs too much for that."""
_SIZES = (1, 11, 2, 10, 1, 12, 3, 9, 1, 11, 2, 20, 1, 21, 5, 11, 19, 30, 31)
_TURNS = (1, 2, 1, 3, 2, 4)
_LONG_TURNS = (10, 11, 20, 21, 26, 33, 49, 50)
_URL_SYNTAX = (" ", "?", "#", "%20", "%", "%2F", "+", "&", ";", ".", "\\")
_FRAGMENTS = (
    *("é", "a", " ", "返", "🙂", "'", '"', "\\", "\\n", "\n", "\r\n", "\t", "{name}", "${x}", "%s"),
    *("<b>", "`", "null", "true", "0", "1.50", "{}", '{"a": 1}', "-", "status", "ß", "İ", "ﬁ"),
    *("e\u0301", "\u00a0", "\u200d", "\u2028", "\u202e", "\ufeff", "\ufffd", "\x1b", "\x7f"),
    *("\x85", "👩‍👩‍👧", "\U0010ffff"),
)
_BLOCKS = (0x20, 0xA0, 0x390, 0x5D0, 0x627, 0x905, 0x2000, 0x3041, 0x4E00, 0xFF01, 0x1F600, 0x20000)

_REPEATABLE = (
    *(AT_EVERY_STEP | AT_FIRST_REQUEST_AND_TURN).values(),
    Fault.error(429),
    *map(Fault.wrong_body, ("null", "[]")),
)
_TIMES = (1, 1, 1, 2, MAX_RETRIES + 1)
"""The last is just enough to prove a storm. A fault that stayed for good could make a right client
back off on each of many conversations, and run out of time."""
_ONCE = (
    *(Fault.error(status, retry_after=1) for status in (429, 503)),
    *(Fault.redirect(status=status) for status in (307, 302, 308)),
)


def _sometimes(usual: _T, unusual: st.SearchStrategy[_T], one_in: int) -> st.SearchStrategy[_T]:
    return st.integers(1, one_in).flatmap(lambda n: unusual if n == one_in else st.just(usual))


def _joined(*kinds: st.SearchStrategy[str]) -> st.SearchStrategy[str]:
    return st.lists(st.one_of(kinds), min_size=1, max_size=8).map("".join)


_fragments = st.sampled_from(_FRAGMENTS)
_characters = st.builds(lambda a, b: chr(a + b), st.sampled_from(_BLOCKS), st.integers(0, 79))
_texts = st.builds(
    lambda text, times: (text if is_sayable(text) else f"{text}a") * times,
    _joined(_fragments, _characters),
    _sometimes(1, st.just(200), 12),
)
_names = _joined(st.sampled_from(_URL_SYNTAX), _fragments, _characters).map(
    lambda name: name if is_findable(name) else f"{name.replace('/', '')}a"
)
_turns = _sometimes(_TURNS, st.just(_LONG_TURNS), 8).flatmap(st.sampled_from)


@st.composite
def _plans(draw: st.DrawFn, platform: PlatformName) -> Plan:
    """Most scenarios are alike, and a few stand out, which keeps a large dataset cheap."""
    can, size = CAPABILITIES[platform], draw(st.sampled_from(_SIZES))
    scripts = [Script(turns=draw(st.integers(1, 2)))] * size
    closings = st.none() | st.just("") | _texts if EMPTY_CLOSING_LINE in can.rules else st.none()
    odd = st.builds(Script, turns=_turns, text=st.none() | _texts, text_at=_turns, closing=closings)
    for _ in range(draw(st.integers(0, 3))):
        scripts[draw(st.integers(0, size - 1))] = draw(odd)
    variations = st.sets(st.sampled_from(can.variations), min_size=1)
    plan = Plan(platform=platform).but(
        name=draw(_sometimes(PLAIN_NAME, _names, 3)),
        scenarios=scripts,
        variations=sorted(draw(_sometimes(set(), variations, 3))),
    )
    return draw(_sometimes(plan, _with_faults(plan), 2))


@st.composite
def _with_faults(draw: st.DrawFn, plan: Plan) -> Plan:
    size = len(plan.scenarios)
    if draw(st.integers(1, 12)) == 12:
        return plan.with_fault(ENDLESS, "turn", draw(st.integers(1, size)))
    steps: list[ProtocolStep] = ["turn", "turn", *plan.can.operations]
    for _ in range(draw(st.integers(1, 2))):
        step = draw(st.sampled_from(steps))
        special = tuple(plan.can.turn_faults.values()) if step == "turn" else ()
        fault = draw(st.sampled_from(_REPEATABLE + special + _ONCE))
        times = draw(st.sampled_from(_TIMES)) if fault in _REPEATABLE else 1
        most = {"batch": -(-size // 10), "open": size, "turn": size + 1}.get(step, 1)
        plan = plan.with_fault(fault, step, draw(st.integers(1, most)), times)
    return plan


def endless_plans(platform: PlatformName, seed: int) -> Iterator[Plan]:
    """No plan twice. They are drawn ahead of running them, so that several can run at once."""
    drawn: dict[Plan, None] = {}

    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_ROUND,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(_plans(platform))
    def collect(plan: Plan) -> None:
        drawn[plan] = None

    for number in count():
        known = len(drawn)
        with temporary_hypothesis_storage():
            hypothesis.seed(f"{seed}/{number}")(collect)()
        yield from list(drawn)[known:]
