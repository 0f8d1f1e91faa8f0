"""The options that name models and a tape, as `run`, `serve` and `MockServer` take them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from ..errors import InputError

FROM_DATASET = "dataset"
"""In place of a model's name: use the `model` of each scenario or evaluator."""
MAX_CONCURRENCY = 256


class ModelKeywords(TypedDict, total=False):
    user_model: str | None
    judge_model: str | None
    model_url: str | None
    model_timeout: float
    model_concurrency: int
    tape: str | Path | None
    record: bool
    tape_ignore: str | Sequence[str]


@dataclass(frozen=True)
class ModelOptions:
    user_model: str | None = None
    judge_model: str | None = None
    model_url: str | None = None
    model_timeout: float = 60
    model_concurrency: int = 8
    tape: str | Path | None = None
    record: bool = False
    tape_ignore: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        for option, value in {
            "--user-model": self.user_model,
            "--judge-model": self.judge_model,
            "--tape": self.tape,
        }.items():
            if value is not None and not str(value).strip():
                raise InputError(f"{option} is empty. Is it a variable that is not set?")
        if self.tape is None and (self.record or self.tape_ignore):
            raise InputError(f"{'--record' if self.record else '--tape-ignore'} needs --tape DIR.")
        if self.model_url and not self.has_roles:
            raise InputError(
                "--model-url needs --user-model or --judge-model. The agent's own calls go to "
                "OPENAI_BASE_URL or ANTHROPIC_BASE_URL."
            )
        if not 0 < self.model_timeout <= 3600:
            raise InputError("--model-timeout must be above 0 and at most 3600 seconds.")
        if not 1 <= self.model_concurrency <= MAX_CONCURRENCY:
            raise InputError(f"--model-concurrency must be from 1 to {MAX_CONCURRENCY}.")
        self.ignored_patterns()

    @property
    def has_roles(self) -> bool:
        """Whether a model plays the user or judges."""
        return bool(self.user_model or self.judge_model)

    def ignored_patterns(self) -> list[re.Pattern[str]]:
        given = [self.tape_ignore] if isinstance(self.tape_ignore, str) else self.tape_ignore
        try:
            return [re.compile(pattern) for pattern in given]
        except re.error as error:
            raise InputError(f"--tape-ignore {error.pattern!r}: not a regex ({error}).") from None
