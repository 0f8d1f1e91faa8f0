"""Deciding whether a run or a check passed, and writing its report.

A check makes a `Policy` from its rules and the user's options, tries `policy.rules`, and hands one
`Outcome` for each to `policy.judge`, which gives a `CheckReport`. A run's `Report` comes from the
mock, and goes through the `gate` and its `snapshots`. Each writer (`terminal`, `junit`, `markdown`)
takes either kind.
"""

from simmock.contracts.reporting.policy import Policy
from simmock.contracts.reporting.results import CheckReport, Failure, Outcome, RuleResult, Traffic

__all__ = ["CheckReport", "Failure", "Outcome", "Policy", "RuleResult", "Traffic"]
