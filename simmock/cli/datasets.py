"""`simmock init`, `lint`, `schema` and `import`: writing and checking datasets."""

import json
import re
import shlex
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simmock.cli.paths import PATH, paths_argument
from simmock.mockserver.errors import InputError
from simmock.mockserver.files import write_atomically
from simmock.mockserver.text.printable import counted, listed, one_line, printable

if TYPE_CHECKING:
    from simmock.mockserver.datasets import Dataset, Scenario

_STARTER_NAME = "scenarios.yaml"


def require_yaml(path: Path) -> None:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(one_line(f"{path}: the dataset is YAML, so its name must end in .yaml"))


@click.command()
@click.argument("path", default=_STARTER_NAME, type=PATH)
def init(path: Path) -> None:
    """Write a starter dataset to PATH (default: scenarios.yaml)."""
    file = path if path.suffix and not path.is_dir() else path / _STARTER_NAME
    shown = one_line(file.as_posix())  # a backslash would be quoted in a way that cmd.exe lacks
    require_yaml(file)
    starter = (files("simmock.mockserver.datasets") / "starter.yaml").read_bytes()
    write_atomically(file, starter, overwrite=False)
    click.echo(f"Wrote {shown}. Edit it, then run your agent against it:\n")
    click.echo(f"  simmock run {shlex.quote(shown)} --agent your_module:your_function")
    click.echo(f"  simmock run {shlex.quote(shown)} -- python your_agent.py")


@click.command()
@paths_argument(metavar="PATH...")
@click.option(
    "--explain", is_flag=True, help="Also print each goal as the simulated user reads it."
)
def lint(paths: tuple[Path, ...], explain: bool) -> None:
    """Check dataset files, or folders of them. Errors exit with 2; warnings do not."""
    from simmock.mockserver.datasets import load_datasets, warnings

    for dataset in load_datasets(paths):
        size = counted(len(dataset.scenarios), "scenario")
        judged = sum(map(dataset.has_checks, dataset.scenarios))
        summary = f"{dataset.source}: {dataset.name!r}, {size}, {judged:,} with criteria"
        click.echo(one_line(summary))
        for warning in warnings(dataset, _about_goal):
            click.echo(f"  {click.style('warning', fg='yellow')}: {one_line(warning)}")
        if explain:
            click.echo("\n".join(_agendas(dataset)))


@click.command()
def schema() -> None:
    """Print a JSON Schema of the dataset format, for editors."""
    from simmock.mockserver.datasets.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))


def _about_goal(scenario: "Scenario") -> list[str]:
    if any(line.end for line in scenario.script):  # the simulated user has nothing to say
        return []
    return _doubts(re.sub(r"\d+", "1", scenario.goal))


@cache  # reading a goal is slow, and those of a large dataset often differ only in their numbers
def _doubts(goal: str) -> list[str]:
    from simmock.mockserver.user.built_in.agenda import read_agenda, seems_foreign

    doubts = []
    if seems_foreign(goal):
        doubts.append(
            "The goal does not seem to be in English, which is all that the rule-based user and "
            "judge read. Write a script, or use --user-model and --judge-model."
        )
    if reasons := read_agenda(goal).doubts():
        doubts.append(
            f"The goal has {' and '.join(reasons)}, so the built-in user may have to guess, and a "
            "failure is then inconclusive. Add rules, or use --user-model."
        )
    return doubts


def _agendas(dataset: "Dataset") -> Iterator[str]:
    from simmock.mockserver.user.built_in.agenda import explain_agenda

    for scenario in dataset.scenarios:
        yield f"\n  {click.style(one_line(scenario.name), bold=True)}"
        for label, text in explain_agenda(scenario):
            yield f"    {label:16} {one_line(text)}"


_HEADER = """\
# Drafted by `simmock import`. Each `success` lists the tool calls that succeeded in the transcript.
# Delete the calls and arguments that a right agent could do without, and add what it must say.
"""


@click.command("import")
@paths_argument(metavar="FILE...")
@click.option(
    "--output",
    "-o",
    required=True,
    type=PATH,
    metavar="FILE.yaml",
    help="The dataset to write. It is never overwritten.",
)
@click.option("--name", help="The dataset's name. By default, the output file's.")
@click.option(
    "--unscripted",
    is_flag=True,
    help="Write no script, so that the simulated user speaks from the goal and the data.",
)
def import_(paths: tuple[Path, ...], output: Path, name: str | None, unscripted: bool) -> None:
    """Turn transcripts into scenarios.

    Each FILE is a report from `run --json`, or holds messages as JSON or JSON Lines, in the style
    of OpenAI, Anthropic, Gemini, Bedrock, Vercel's AI SDK or ShareGPT.
    """
    from simmock.importing.drafting import NotImportable, draft_scenario
    from simmock.importing.transcripts import read_transcripts
    from simmock.mockserver.datasets import parse_dataset, to_yaml
    from simmock.mockserver.datasets.base import MAX_TURNS
    from simmock.mockserver.datasets.writing import unique

    require_yaml(output)
    scenarios: dict[str, dict[str, Any]] = {}
    for transcript in (each for path in paths for each in read_transcripts(path)):
        transcript.name = unique(transcript.name, scenarios, "-")
        if lost := [counted(count, name) for name, count in transcript.left_out.items()]:
            click.echo(printable(f"{transcript.place}: left out {', '.join(lost)}."), err=True)
        try:
            scenarios[transcript.name] = draft_scenario(transcript, scripted=not unscripted)
        except NotImportable as cause:
            click.echo(printable(f"{transcript.place}: skipped, because {cause}"), err=True)
    if not scenarios:
        raise InputError("There is no conversation to import, so nothing was written.")
    drafts = list(scenarios.values())
    long = any(draft["max_turns"] > MAX_TURNS for draft in drafts)
    data = {"name": name or output.stem, "long_conversations": long, "scenarios": drafts}
    dataset = parse_dataset(data, str(output))
    write_atomically(output, _HEADER + to_yaml(dataset), overwrite=False)
    summary = f"Wrote {counted(len(drafts), 'scenario')} to {output}, as {dataset.name!r}."
    if unjudged := [each.name for each in dataset.scenarios if not dataset.has_checks(each)]:
        summary += (
            f"\nNo tool call succeeded in {listed(unjudged)}. Add `success` or `facts` there, or "
            "nothing is judged."
        )
    click.echo(printable(summary))
