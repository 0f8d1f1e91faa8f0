"""The named cases. Each has one thing in it that a client may trip on."""

from collections.abc import Iterator

from simmock.contracts.client.plan import Plan, Script
from simmock.contracts.client.platforms import PlatformName, aimed
from simmock.contracts.client.rules import ENDLESS_TURNS, SUSTAINED_TURNS
from simmock.mockserver.faults import Fault
from simmock.mockserver.state.traffic import ProtocolStep

Cases = Iterator[tuple[str, Plan]]

_SIZES = (10, 11, 20, 53)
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
PROXY_ERROR = Fault(kind="error", status=502, body="<html><h1>Bad Gateway</h1></html>")
ENDLESS = Fault.endless(ENDLESS_TURNS + 1)
"""The user leaves after one turn too many, so a client without a cap is not left hanging."""

_AT_EVERY_STEP = {
    "500": Fault.error(500),
    "dropped": Fault.drop_after(),
    "truncated": Fault.truncate(),
    "not-json": Fault.not_json(),
}
_AT_FIRST_REQUEST_AND_TURN = {
    "400": Fault.error(400),
    "429": Fault.error(429, retry_after=0),
    "502-html": PROXY_ERROR,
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
    groups = (_patience, _failures, _failures_among_others, _sizes, _edge_cases)
    return {"plain": plain} | {name: plan for group in groups for name, plan in group(plain)}


def _sizes(plain: Plan) -> Cases:
    for size in _SIZES if plain.can.has_batches else _SIZES[1::2]:
        yield f"scenarios.{size}", plain.but(scenarios=(Script(turns=1),) * size)
    yield "turns.mixed", plain.but(scenarios=tuple(Script(turns=2 + n % 3) for n in range(8)))
    yield f"turns.{SUSTAINED_TURNS}", plain.with_scripts(turns=SUSTAINED_TURNS)
    yield "turns.endless", _with(plain, ENDLESS, "turn")


def _edge_cases(plain: Plan) -> Cases:
    has_closing_line = plain.can.has_closing_line
    for label, name in _NAMES.items():
        yield f"name.{label}", plain.but(name=name)
    for label, text in _TEXTS.items():
        scripts = (Script(text=text), Script(text=text, text_at=2, closing=text))
        odd = plain.but(scenarios=scripts)
        yield f"text.{label}", odd if has_closing_line else odd.with_scripts(closing=None)
    if has_closing_line:
        yield "text.empty-closing-line", plain.with_scripts(closing="")
    for variation in plain.can.variations:
        yield f"answers.{variation}", plain.but(variations=(variation,))


def _patience(plain: Plan) -> Cases:
    for step in _steps(plain):
        status = 503 if step == "open" else 429
        yield f"retry-after.{step}", _with(plain, Fault.error(status, retry_after=3), step)
    for status in (302, 307):  # libraries follow these two by different rules
        for step in (_steps(plain)[0], "turn"):
            yield f"redirect.{status}.{step}", _with(plain, Fault.redirect(status=status), step)


def _failures(plain: Plan) -> Cases:
    """Each fault stays for good, so that a client which retries still has to give up."""
    steps, longer = _steps(plain), plain.with_scripts(turns=3)
    for step in steps:
        faults = _AT_EVERY_STEP | (_AT_FIRST_REQUEST_AND_TURN if step in (steps[0], "turn") else {})
        for label, fault in (faults | (_AT_FIRST_REQUEST if step == steps[0] else {})).items():
            yield f"fault.{step}.{label}", _with(longer, _for_good(fault), step)
    error = _for_good(Fault.error(500))
    yield "fault.later-turn.500", _with(longer, error, "turn", nth=2)
    failing = _with(longer, Fault.error(400, times=None), "turn")
    for label, fault in _AT_EVERY_STEP.items():
        yield f"fault.report.{label}", _with(failing, _for_good(fault), "report")
        if plain.can.closes_runs:
            yield f"fault.close.{label}", _with(plain, _for_good(fault), "close")
    for label, fault in plain.can.turn_faults.items():
        yield f"fault.turn.{label}", _with(longer, fault, "turn")


def _failures_among_others(plain: Plan) -> Cases:
    """One bad moment: the other conversations still count, and a retry can succeed."""
    three = plain.but(scenarios=(Script(turns=3),) * 3)
    faults = {"400": Fault.error(400), "500": Fault.error(500), "dropped": Fault.drop_after()}
    for label, fault in faults.items():
        yield f"once.turn.{label}", _with(three, fault, "turn", nth=5)
    for step in _steps(plain)[:-1]:
        yield f"once.{step}.dropped", _with(three, Fault.drop_after(), step)
    if plain.can.has_batches:
        eleven = plain.but(scenarios=(Script(turns=1),) * 11)
        yield "fault.later-batch.500", _with(eleven, Fault.error(times=None), "batch", nth=2)


def _steps(plan: Plan) -> list[ProtocolStep]:
    """Those that no conversation can do without."""
    return [step for step in plan.can.operations if step not in ("report", "close")]


def _for_good(fault: Fault) -> Fault:
    return fault.model_copy(update={"times": None})


def _with(plan: Plan, fault: Fault, step: ProtocolStep, nth: int = 1) -> Plan:
    return plan.but(faults=plan.faults + aimed(fault, plan.platform, step, nth))
