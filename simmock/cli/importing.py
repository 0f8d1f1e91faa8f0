"""`simmock import`."""

from pathlib import Path
from typing import Any

import click

from simmock.cli.datasets import require_yaml
from simmock.cli.options import PATH
from simmock.mockserver.errors import InputError
from simmock.mockserver.text.printable import counted, listed, printable

_HEADER = """\
# Drafted by `simmock import`. Each `success` lists the tool calls that succeeded in the transcript.
# Delete the calls and arguments that a right agent could do without, and add what it must say.
"""


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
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
def import_(files: tuple[Path, ...], output: Path, name: str | None, unscripted: bool) -> None:
    """Turn transcripts into scenarios.

    Each FILE is a report from `run --json`, or holds messages as JSON or JSON Lines, in the style
    of OpenAI, Anthropic, Gemini, Bedrock, Vercel's AI SDK or ShareGPT.
    """
    from simmock.importing.drafting import NotImportable, draft_scenario
    from simmock.importing.transcripts import read_transcripts
    from simmock.mockserver.datasets import parse_dataset, to_yaml
    from simmock.mockserver.datasets.limits import MAX_TURNS
    from simmock.mockserver.datasets.writing import unique
    from simmock.mockserver.files import write_atomically

    require_yaml(output)
    scenarios: dict[str, dict[str, Any]] = {}
    for transcript in (each for file in files for each in read_transcripts(file)):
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
