"""The named cases, each with one thing in it that a client may trip on, and the saved ones."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from simmock.mockserver.errors import InputError
from simmock.mockserver.files import numbered, write_atomically
from simmock.mockserver.reports.stored import read_stored
from simmock.mockserver.settings import PlatformName
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.traffic import ProtocolStep

from .plan import ONE_TURN, Plan, Script
from .rules import EMPTY_CLOSING_LINE, ENDLESS_TURNS, SUSTAINED_TURNS

RETRY_AFTER_SECONDS = 3
_NAMES = {
    "space": "Refund scenarios",
    "question-mark": "ready?yes",
    "hash": "ticket#7",
    "percent": "100%a%20b",
    "punctuation": "a+b&c=d;e,f:g@h[i]'j'\"k\"\\l{m}|$n",
    "unicode": "Café-cafe\u0301-返金-🙂",
    "padded": " Padded ",
}
_TEXTS = {
    "accents": "Où est ma commande? Größe 42, señor. 返金をお願いします。 مرحبا",
    "astral": "🙂 Thanks 👩‍👩‍👧 𝒜𠀀",
    "escapes": 'A "quote", a \\ and \\n, {braces} %s $HOME `x`\n\ta\r\nb\x1b\x7f\x85\u2028\ufeff.',
    "long": "A long line: " + "é返🙂 " * 1200 + "and its end.",
}
ENDLESS = Fault.endless(ENDLESS_TURNS + 1)
"""The user leaves after one turn too many, so a client without a cap is not left hanging."""

AT_EVERY_STEP = {
    "500": Fault.error(500),
    "dropped": Fault.drop_after(),
    "truncated": Fault.truncate(),
    "not-json": Fault.not_json(),
}
AT_FIRST_REQUEST_AND_TURN = {
    "400": Fault.error(400),
    "429": Fault.error(429, retry_after=0),
    "502-html": Fault(kind="error", status=502, body="<html><h1>Bad Gateway</h1></html>"),
    "503": Fault.error(503),
    "unanswered": Fault.drop_before(),
    "empty-body": Fault.wrong_body(""),
    "empty-object": Fault.wrong_body("{}"),
}
_AT_FIRST_REQUEST = {"401": Fault.error(401), "404": Fault.error(404)}
"""Later on, a client might rightly conclude from these that it has no way to report."""


def cases(platform: PlatformName) -> dict[str, Plan]:
    """The plain case comes first. Next are those that make a client wait, to overlap the rest."""
    plain = Plan(platform=platform)
    return dict([("plain", plain), *_faults(plain), *_edge_cases(plain)])


def _faults(plain: Plan) -> Iterator[tuple[str, Plan]]:
    steps = plain.can.operations
    needed: list[ProtocolStep] = [step for step in steps if step not in ("report", "close")]
    for step in needed:
        busy = Fault.error(503 if step == "open" else 429, retry_after=RETRY_AFTER_SECONDS)
        yield f"retry-after.{step}", plain.with_fault(busy, step)
    for status in (302, 307):  # libraries follow these two by different rules
        for step in (needed[0], "turn"):
            yield f"redirect.{status}.{step}", plain.with_fault(Fault.redirect(None, status), step)

    # These stay for good, so that a client which retries still has to give up.
    longer = plain.but(scenarios=[Script(turns=3)])
    before = {"report": longer.with_fault(Fault.error(400), "turn", times=None), "close": plain}
    more = {
        needed[0]: AT_FIRST_REQUEST_AND_TURN | _AT_FIRST_REQUEST,
        "turn": AT_FIRST_REQUEST_AND_TURN | plain.can.turn_faults,
    }
    for step in steps:
        plan = before.get(step, longer)
        for label, fault in (AT_EVERY_STEP | more.get(step, {})).items():
            yield f"fault.{step}.{label}", plan.with_fault(fault, step, times=None)
    yield "fault.later-turn.500", longer.with_fault(Fault.error(500), "turn", 2, times=None)
    if "batch" in steps:
        eleven = plain.but(scenarios=[ONE_TURN] * 11)
        yield "fault.later-batch.500", eleven.with_fault(Fault.error(500), "batch", 2, times=None)

    # One bad moment: the other conversations still count, and a retry can succeed.
    three = plain.but(scenarios=longer.scenarios * 3)
    for step in needed:
        nth = 5 if step == "turn" else 1
        yield f"once.{step}.dropped", three.with_fault(Fault.drop_after(), step, nth)
    for status in (400, 500):
        yield f"once.turn.{status}", three.with_fault(Fault.error(status), "turn", 5)


def _edge_cases(plain: Plan) -> Iterator[tuple[str, Plan]]:
    for size in (10, 11, 20, 53) if "batch" in plain.can.operations else (11, 53):
        yield f"scenarios.{size}", plain.but(scenarios=[ONE_TURN] * size)
    yield "turns.mixed", plain.but(scenarios=[Script(turns=2 + n % 3) for n in range(8)])
    yield f"turns.{SUSTAINED_TURNS}", plain.but(scenarios=[Script(turns=SUSTAINED_TURNS)])
    yield "turns.endless", plain.with_fault(ENDLESS, "turn")
    for label, name in _NAMES.items():
        yield f"name.{label}", plain.but(name=name)
    has_closing_line = EMPTY_CLOSING_LINE in plain.can.rules
    for label, text in _TEXTS.items():
        late = Script(text=text, text_at=2, closing=text if has_closing_line else None)
        yield f"text.{label}", plain.but(scenarios=[Script(text=text), late])
    if has_closing_line:
        yield "text.empty-closing-line", plain.but(scenarios=[Script(closing="")])
    for variation in plain.can.variations:
        yield f"answers.{variation}", plain.but(variations=[variation])


class SavedCase(BaseModel):
    """It holds its whole plan, so it outlives any change to the generator."""

    version: Literal[1]
    rules: list[str] = []
    """What it broke when it was saved. A replay applies every rule."""
    plan: Plan


def save(plan: Plan, broken: list[str], folder: Path) -> Path:
    """The same plan gets the same file, and a file that holds anything else is left alone."""
    case = SavedCase(version=1, rules=broken, plan=plan).model_dump(exclude_none=True)
    # A `times` of null means "always", so a fault leaves out its defaults and not its nulls.
    case["plan"]["faults"] = [fault.model_dump(exclude_defaults=True) for fault in plan.faults]
    digest = sha256(json.dumps(case["plan"]).encode()).hexdigest()[:8]
    paths = numbered(folder / f"{plan.platform}-{broken[0].removeprefix('client.')}-{digest}.json")
    while (path := next(paths)).exists():
        with suppress(InputError):
            if _load(path) == plan:
                return path
    write_atomically(path, json.dumps(case, indent=2, ensure_ascii=False) + "\n")
    return path


def load(
    paths: Iterable[Path], platform: PlatformName | None
) -> tuple[PlatformName, dict[str, Plan]]:
    """The cases for one platform, from files and folders. Only a mixture needs it named."""
    plans = {}
    for path in paths:
        files = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: there is no saved case in this folder.")
        for file in files:
            if platform in (None, (plan := _load(file)).platform):
                plans[str(file)] = plan
    present = {plan.platform for plan in plans.values()}
    if not present:
        raise InputError(f"None of the saved cases is for {platform}.")
    if len(present) > 1:
        raise InputError("The saved cases are for both platforms. Choose one with --platform.")
    return present.pop(), plans


def _load(path: Path) -> Plan:
    return read_stored(path, SavedCase, "a saved case", "Give one that `fuzz-client` wrote.").plan
