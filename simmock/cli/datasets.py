"""`simmock init`, `lint` and `schema`: writing and checking datasets."""

import json
import shlex
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import click

from simmock.mockserver.errors import InputError
from simmock.mockserver.files import write_atomically
from simmock.mockserver.printable import listed, one_line

if TYPE_CHECKING:
    from simmock.mockserver.datasets import Dataset

_STARTER_NAME = "scenarios.yaml"


@click.command()
@click.argument("path", default=_STARTER_NAME, type=click.Path())
def init(path: str) -> None:
    """Write a starter dataset to PATH (default: scenarios.yaml)."""
    file = Path(path)
    if not file.suffix or file.is_dir():
        file /= _STARTER_NAME
    shown = one_line(str(file))
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{shown}: the starter dataset is YAML, so its name must end in .yaml")
    starter = (files("simmock.mockserver.datasets") / "starter.yaml").read_bytes()
    write_atomically(file, starter, overwrite=False)
    click.echo(f"Wrote {shown}. Edit it, then run your agent against it:\n")
    click.echo(f"  simmock run {shlex.quote(shown)} -- python your_agent.py")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@click.option(
    "--explain", is_flag=True, help="Also print each goal as the simulated user reads it."
)
def lint(paths: tuple[str, ...], explain: bool) -> None:
    """Check dataset files, or folders of them. Errors exit with 2; warnings do not."""
    from simmock.mockserver.datasets import load_datasets, warnings

    for dataset in load_datasets(paths):
        click.echo(one_line(_summary(dataset)))
        for warning in (*warnings(dataset), *_about_goals(dataset)):
            click.echo(f"  {click.style('warning', fg='yellow')}: {one_line(warning)}")
        if explain:
            click.echo("\n".join(_agendas(dataset)))


@click.command()
def schema() -> None:
    """Print a JSON Schema of the dataset format, for editors."""
    from simmock.mockserver.datasets.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))


def _summary(dataset: "Dataset") -> str:
    total = len(dataset.scenarios)
    judged = sum(dataset.has_checks(scenario) for scenario in dataset.scenarios)
    scenarios = f"{total:,} scenario{'' if total == 1 else 's'}"
    return f"{dataset.source}: {dataset.name!r}, {scenarios}, {judged:,} with criteria"


def _about_goals(dataset: "Dataset") -> Iterator[str]:
    """A script that ends the conversation leaves the simulated user nothing to say."""
    unscripted = [each for each in dataset.scenarios if not any(line.end for line in each.script)]
    if not unscripted:
        return
    from simmock.mockserver.user.built_in.agenda import read_agenda, seems_foreign

    if names := [repr(each.name) for each in unscripted if seems_foreign(each.goal)]:
        yield (
            f"{listed(names, 3)}: The goal does not seem to be in English, which is all that the "
            "rule-based user and judge read. Write a script, or use --user-model and --judge-model."
        )
    by_doubts: dict[tuple[str, ...], list[str]] = {}
    for scenario in unscripted:
        if doubts := read_agenda(scenario.goal).doubts():
            by_doubts.setdefault(tuple(doubts), []).append(repr(scenario.name))
    for reasons, names in by_doubts.items():
        yield (
            f"{listed(names, 3)}: The goal has {' and '.join(reasons)}, so the built-in user may "
            "have to guess, and a failure is then inconclusive. Add rules, or use --user-model."
        )


def _agendas(dataset: "Dataset") -> Iterator[str]:
    from simmock.mockserver.user.built_in.agenda import explain_agenda

    for scenario in dataset.scenarios:
        yield f"\n  {click.style(one_line(scenario.name), bold=True)}"
        for label, text in explain_agenda(scenario):
            yield f"    {label:16} {one_line(text)}"
