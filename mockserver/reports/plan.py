"""What a run set out to do. With it, the reports of shards can prove that they make a whole."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from hashlib import blake2b
from typing import Self

from pydantic import BaseModel, Field

from ..datasets import Dataset
from ..state.selection import Selection, Shard

Option = bool | int | str | list[str] | None


class PlannedScenario(BaseModel):
    name: str
    fingerprint: str
    goal: str
    chosen: bool = Field(description="By the run as a whole, for whichever shard.")


class PlannedDataset(BaseModel):
    name: str
    digest: str = Field(description="Of all that it says, however its file is laid out.")
    scenarios: list[PlannedScenario]

    @classmethod
    def of(cls, dataset: Dataset, chosen: Container[int]) -> Self:
        digest = blake2b(dataset.model_dump_json(exclude_defaults=True).encode(), digest_size=8)
        scenarios = [
            PlannedScenario(
                name=each.name,
                fingerprint=each.fingerprint,
                goal=each.goal,
                chosen=place in chosen,
            )
            for place, each in enumerate(dataset.scenarios)
        ]
        return cls(name=dataset.name, digest=digest.hexdigest(), scenarios=scenarios)


class Plan(BaseModel):
    shard: int = Field(ge=1, description="Counts from 1. A run that was not split is 1 of 1.")
    shards: int = Field(ge=1)
    options: dict[str, Option] = Field(
        description="Those that shape a conversation or its verdict, such as `--seed`."
    )
    datasets: list[PlannedDataset] = Field(description="Each that was loaded, whole.")

    @classmethod
    def of(
        cls,
        datasets: Iterable[Dataset],
        selection: Selection,
        names: Container[str],
        options: Mapping[str, Option],
    ) -> Self:
        """`names` are those of the datasets that must run. With none, all must."""
        whole = replace(selection, shard=Shard())
        planned = [
            PlannedDataset.of(
                each, {*whole.places(each)} if not names or each.name in names else ()
            )
            for each in sorted(datasets, key=lambda each: each.name)
        ]
        shard, shards = selection.shard
        return cls(shard=shard, shards=shards, options=dict(options), datasets=planned)

    @property
    def chosen(self) -> list[tuple[str, str]]:
        return [(d.name, each.name) for d in self.datasets for each in d.scenarios if each.chosen]
