"""The rules for Netra's API.

Its server is closed. So a MUST is only what the SDKs need in order to work, all that is assumed is
a SHOULD, any 2xx is a success, and any 4xx is a refusal.
"""

from simmock.contracts.server.netra import datasets, machine, refusals, results, runs, schema
from simmock.contracts.server.netra.api import Netra
from simmock.contracts.server.rulebook import rulebook

__all__ = ["RULES", "Netra"]

RULES = rulebook(
    schema.FLOW,
    refusals.AUTH,
    runs.RUNS,
    runs.ITEMS,
    runs.TURNS,
    refusals.REFUSALS,
    results.RESULTS,
    datasets.DATASETS,
    schema.GENERATED,
    machine.SEQUENCES,
    schema.ANSWERS,
)
