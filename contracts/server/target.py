"""The server to check, and how much may be asked of it."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from simmock.mockserver.addresses import BaseUrl
from simmock.mockserver.errors import InputError
from simmock.mockserver.outbound import check_key
from simmock.mockserver.text.decoding import HALF
from simmock.mockserver.text.masking import SHORTEST_KEY, masked

_KEY_VARIABLES = {"futureagi": ("FI_API_KEY", "FI_SECRET_KEY"), "netra": ("NETRA_API_KEY",)}


@dataclass(frozen=True)
class Target:
    url: str
    dataset: str
    _: KW_ONLY
    platform: str = "futureagi"
    allow_remote: bool = False
    allow_changes: bool = False
    """Whether to try the rules that are about creating, cancelling and rerunning."""
    seed: int = 0
    max_requests: int = 5000
    timeout: float = 60
    """Seconds for one answer."""
    lag: float = 10
    """Seconds for which a read-back may be out of date."""
    examples: int = 20
    """How many bodies to generate for each operation, and a fifth as many sequences."""
    environment: Mapping[str, str] = field(default_factory=lambda: os.environ, repr=False)
    """Where the keys are."""

    @property
    def base_url(self) -> str:
        url = self.url.rstrip("/")
        return url.removesuffix("/telemetry") if self.platform == "netra" else url  # as its SDKs do

    @property
    def key_variables(self) -> tuple[str, ...]:
        return _KEY_VARIABLES[self.platform]

    @property
    def is_local(self) -> bool:
        return BaseUrl.of_platform(self.url).is_local

    def validate(self) -> None:
        if not (self.is_local or self.allow_remote):
            raise InputError(
                f"{BaseUrl.of_platform(self.url).host} is not a loopback address. A check starts "
                "about fifty runs and plays hundreds of turns, which cost money on a hosted "
                "server. To go ahead, add --allow-remote."
            )
        if not self.dataset or HALF.search(self.dataset):
            raise InputError("--dataset needs the name of a dataset on the server.")
        for name in self.key_variables:
            if not self.environment.get(name):
                raise InputError(f"Set {name} to a key that the server accepts.")
            check_key(name, self.environment[name])

    def near_misses(self, name: str) -> dict[str, tuple[str, str]]:
        """Keys that a careless comparison takes for this variable's, by how they differ.

        Before each stand the words that a shell expands to it, so that no output need hold it.
        """
        key = self.environment[name]
        misses = {
            "cut short": (f"${{{name}%?}}", key[:-1]),
            "with a letter added": (f"${{{name}}}x", key + "x"),
            "in another case": (f'$(printf %s "${name}" | tr a-zA-Z A-Za-z)', key.swapcase()),
        }
        return {how: miss for how, miss in misses.items() if miss[1] not in ("", key)}

    def revealed(self, header: str) -> str:
        """A header's value, with the key in place of the shell's words for it."""
        return re.sub("|".join(map(re.escape, self._keys)), lambda at: self._keys[at[0]], header)

    def redacted(self, text: str) -> str:
        """A server may quote a key back. The shell's words for it take its place."""
        words = {key: words for words, key in self._keys.items()}
        words |= {json.dumps(key)[1:-1]: words[key] for key in words}
        patterns = [
            rf"\b{key}\b" if key.isalnum() and len(key) < SHORTEST_KEY else re.escape(key)
            for key in sorted(words, key=len, reverse=True)
        ]
        named = re.sub("|".join(patterns), lambda at: words[at[0]], text)
        return masked(named, self._keys.values())  # one that is encoded or cut short

    @cached_property
    def _keys(self) -> dict[str, str]:
        """Every key that may be sent, by the shell's words for it."""
        near = dict(miss for name in self.key_variables for miss in self.near_misses(name).values())
        return near | {f"${name}": self.environment[name] for name in self.key_variables}
