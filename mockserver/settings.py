"""How one mock behaves, and how much it will hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from .errors import InputError

PlatformName = Literal["futureagi", "netra"]
PLATFORM_NAMES: tuple[PlatformName, ...] = get_args(PlatformName)

Quirk = Literal[
    "hidden-scenarios", "early-completion", "send-fails-call", "stuck-execution", "camel-case"
]
QUIRKS: tuple[Quirk, ...] = get_args(Quirk)

MB = 1024 * 1024
MAX_BODY_BYTES = 8 * MB
MAX_KEY_CHARACTERS = 1024
MAX_TURN_CHARACTERS = 2_000_000
"""Reading a turn holds up every other client, for up to a second a million characters."""


@dataclass(frozen=True)
class Limits:
    keys: int = 10_000
    finished_conversations: int = 3_000
    """Raised to twice the loaded scenarios, so that a whole run always fits."""
    memory_bytes: int = 256 * MB
    upload_bytes: int = 64 * MB
    journal_entries: int = 1_000
    """For each key."""
    journal_body_bytes: int = 16 * 1024
    keeps_readings: bool = False
    """They take ten times the text's memory. Without them, a verdict reads the text again."""


ROOMY = Limits(
    finished_conversations=1_000_000,
    memory_bytes=2048 * MB,
    journal_entries=10_000,
    journal_body_bytes=MB,
    keeps_readings=True,
)
"""For a mock that lives for one command or test, whose verdict needs every conversation."""


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    api_key: str | None = None
    secret_key: str | None = None
    quirks: frozenset[Quirk] = frozenset()
    token: str | None = None
    """Guards the control API and the dashboard. Without one they answer on loopback alone."""
    limits: Limits = Limits()
    dataset_folder: Path = Path("simmock-datasets")
    """Where the dashboard writes a new dataset."""
    served_paths: tuple[Path, ...] = ()
    """The files and folders that the same command will load after a restart."""

    def __post_init__(self) -> None:
        if unknown := sorted(self.quirks.difference(QUIRKS)):
            raise InputError(f"Unknown quirk {unknown[0]!r}. Choose from {', '.join(QUIRKS)}.")

    def accepts(self, key: str, secret: str | None = None) -> bool:
        """Whether the credentials are right. Netra has no secret."""
        if self.api_key is None:
            return not (key.startswith("invalid") or (secret or "").startswith("invalid"))
        return key == self.api_key and (
            secret is None or self.secret_key is None or secret == self.secret_key
        )
