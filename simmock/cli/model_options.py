"""The options for models and the tape, which `run` and `serve` share."""

import click

from simmock.cli.output import bundled
from simmock.cli.paths import TypedPath
from simmock.mockserver.llm.options import ModelOptions

model_options = bundled(
    "models",
    ModelOptions,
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
        metavar="SECONDS",
        help="How long to wait for each of their answers.",
    ),
    click.option(
        "--model-concurrency",
        type=int,
        default=ModelOptions.model_concurrency,
        metavar="N",
        help="How many of their calls may run at once.",
    ),
    click.option(
        "--tape",
        type=TypedPath(),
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
