"""The options for models and the tape, which `run` and `serve` share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from simmock.mockserver.models.options import ModelOptions

_OPTIONS = (
    click.option(
        "--user-model",
        metavar="NAME",
        help="Have this model play the user. `dataset` means each scenario's own `model`.",
    ),
    click.option(
        "--judge-model",
        metavar="NAME",
        help="Have this model judge. `dataset` means each evaluator's own `model`.",
    ),
    click.option(
        "--model-url",
        metavar="URL",
        help="Their OpenAI-compatible base URL. Default: OPENAI_BASE_URL, else OpenAI's.",
    ),
    click.option(
        "--model-timeout",
        type=float,
        default=ModelOptions.model_timeout,
        show_default=True,
        metavar="SECONDS",
        help="How long to wait for each of their answers.",
    ),
    click.option(
        "--model-concurrency",
        type=int,
        default=ModelOptions.model_concurrency,
        show_default=True,
        metavar="N",
        help="How many of their calls may run at once.",
    ),
    click.option(
        "--tape",
        type=click.Path(),
        metavar="DIR",
        help="Answer every model call from this folder, the agent's too, and contact nobody.",
    ),
    click.option(
        "--record", is_flag=True, help="Forward the calls that the tape lacks, and add them."
    ),
    click.option(
        "--tape-ignore",
        multiple=True,
        metavar="REGEX",
        help="Ignore this text when looking a call up, such as a date. Can be repeated.",
    ),
)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and hands them to the command as one argument, `models`."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        given = {field.name: arguments.pop(field.name) for field in fields(ModelOptions)}
        command(models=ModelOptions(**given), **arguments)

    for option in reversed(_OPTIONS):
        option(gathered)
    return gathered
