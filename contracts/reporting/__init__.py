"""Deciding whether a check of a server or a client passed, and writing its report.

A check makes a `Policy` from its rules and the user's options, tries `policy.rules`, and hands one
`Outcome` for each to `policy.judge`. That gives a `CheckReport`, which `output` writes.
"""

from .outcomes import CheckReport, Failure, Outcome, RuleResult, Traffic
from .policy import Policy

__all__ = ["CheckReport", "Failure", "Outcome", "Policy", "RuleResult", "Traffic"]
