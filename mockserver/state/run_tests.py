"""What Future AGI's clients set up: agents, scenarios, and the run tests that join them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.logical import derived_id

if TYPE_CHECKING:
    from simmock.mockserver.state.runs import Run


class VendorScenario(NamedTuple):
    """What Future AGI calls a scenario: one of a dataset's scenarios, or many of them as rows."""

    id: str
    name: str
    listing: Listing | None
    """None for one that was never generated, and so cannot be executed."""
    positions: range = range(0)
    has_rows: bool = False
    kind: str = "dataset"


@dataclass(frozen=True)
class RunTest:
    id: str
    name: str
    scenarios: tuple[VendorScenario, ...]
    agent_name: str = "simmock"
    asks_for_evals: bool = False

    @cached_property
    def calls(self) -> list[tuple[VendorScenario, Listing, int]]:
        """For each call of an execution: its scenario, and where in which dataset that stands."""
        return [
            (scenario, scenario.listing, position)
            for scenario in self.scenarios
            if scenario.listing
            for position in scenario.positions
        ]


@dataclass(slots=True)
class RunTests:
    """One API key's. The loaded datasets are run tests too, but are not kept here."""

    agent_names: dict[str, str] = field(default_factory=dict)
    scenarios: dict[str, VendorScenario] = field(default_factory=dict)
    created: dict[str, RunTest] = field(default_factory=dict)
    """Oldest first."""
    deleted: set[str] = field(default_factory=set)
    newest_runs: "dict[str, Run]" = field(default_factory=dict)
    """By the run test's id."""
    uploaded_bytes: int = 0
    ids_given: int = 0

    def new_id(self, *parts: object) -> str:
        self.ids_given += 1
        return derived_id(*parts, self.ids_given)
