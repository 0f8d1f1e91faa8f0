"""The trials for Netra's API. Its observer says why so many of its rules are only a SHOULD."""

from . import exploring, optional, refusals, runs

RULES = runs.RULES | refusals.RULES | optional.RULES | exploring.RULES
