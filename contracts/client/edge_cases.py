"""What can be unusual about a plan without being the server's fault, and the rule for each."""

from collections.abc import Callable
from typing import NamedTuple

from simmock.contracts.client import rules
from simmock.contracts.client.plan import PLAIN_NAME, PLAIN_TURNS, Plan
from simmock.mockserver.rules import Rule


class EdgeCase(NamedTuple):
    rule: Rule
    removed: Callable[[Plan], Plan]


def _short(plan: Plan) -> Plan:
    scripts = (each.but(turns=min(each.turns, PLAIN_TURNS)) for each in plan.scenarios)
    return plan.but(scenarios=tuple(scripts))


def _plain_text(plan: Plan) -> Plan:
    scripts = (
        each.but(text=None, text_at=1, closing="" if each.closing == "" else None)
        for each in plan.scenarios
    )
    return plan.but(scenarios=tuple(scripts))


def _never_silent(plan: Plan) -> Plan:
    return plan.but(scenarios=tuple(s.but(closing=s.closing or None) for s in plan.scenarios))


def _only_known_fields(plan: Plan) -> Plan:
    return plan.but(variations=tuple(v for v in plan.variations if v != "unknown-fields"))


def _usual_fields(plan: Plan) -> Plan:
    return plan.but(variations=tuple(v for v in plan.variations if v == "unknown-fields"))


EDGE_CASES = (
    EdgeCase(rules.QUOTE_NAMES, lambda plan: plan.but(name=PLAIN_NAME)),
    EdgeCase(rules.UNKNOWN_FIELDS, _only_known_fields),
    EdgeCase(rules.VALID_ANSWERS, _usual_fields),
    EdgeCase(rules.ANY_UNICODE, _plain_text),
    EdgeCase(rules.EMPTY_CLOSING_LINE, _never_silent),
    EdgeCase(rules.SUSTAIN_TURNS, _short),
)


def edge_cases_of(plan: Plan) -> list[EdgeCase]:
    return [each for each in EDGE_CASES if each.removed(plan) != plan]
