"""Deciding whether a check of a server or a client passed, and writing its report.

A check makes a `Policy` from its rules and the user's options, tries `policy.rules`, and hands one
`Outcome` for each to `policy.judge`. That gives a `CheckReport`, which `output` writes.
"""

from simmock.contracts.reporting.policy import Policy
from simmock.contracts.reporting.results import CheckReport, Failure, Outcome, RuleResult, Traffic

__all__ = ["CheckReport", "Failure", "Outcome", "Policy", "RuleResult", "Traffic"]
