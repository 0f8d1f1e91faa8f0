"""A platform as its clients see it: how to reach it, and what their traffic means."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from ..spec import Json
from ..state.traffic import Asked, ProtocolStep, Told


class Sdk(ABC):
    title: str
    steps: Mapping[str, ProtocolStep]
    """By operationId. The other operations set a run up or read its results."""
    program: str
    """It plays a dataset, and has places for `url`, `id` and `keys`."""
    key_lines: str

    def snippet(self, url: str, dataset_id: str, with_keys: bool) -> str:
        """`url` is a Python literal."""
        return self.program.format(url=url, id=dataset_id, keys=self.key_lines if with_keys else "")

    @abstractmethod
    def variables(self, url: str, api_key: str, secret_key: str) -> dict[str, str]:
        """The environment that points it at a server."""

    @abstractmethod
    def asked(self, operation: str, args: Mapping[str, str], body: Json) -> Asked:
        """Reads the request of a step."""

    @abstractmethod
    def told(self, operation: str, body: Any) -> Told:
        """Reads the answer to a step, as leniently as the SDK does, and raises where it would."""


def as_id(value: object) -> str:
    if not (value and isinstance(value, str)):
        raise TypeError
    return value
