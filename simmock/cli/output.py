"""What every command that judges shows and writes: its progress, and then its reports."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from shutil import get_terminal_size
from time import monotonic
from typing import TYPE_CHECKING, NoReturn, TypeGuard, TypeVar

import click

from simmock.cli.paths import TypedPath
from simmock.mockserver.errors import InputError
from simmock.mockserver.files import check_writable, is_stream, write_atomically
from simmock.mockserver.text.printable import printable, shorten

if TYPE_CHECKING:
    from simmock.contracts.reporting import CheckReport
    from simmock.mockserver.reports.model import Report

_REPORT_FILE = TypedPath(dir_okay=False, readable=False, writable=True, path_type=Path)
_FORMATS = {
    "json": "Write the report as JSON.",
    "junit": "Write the report as JUnit XML.",
    "markdown": "Write a summary for a pull request.",
    "html": "Write the report as one self-contained page.",
}
_NO_REPORT = re.compile(r"\.(?:snap|py|[cm]?[jt]s|sh)$|^[0-9a-f]{20}(?:-[\w-]+)?\.json$")
"""A snapshot, a program or a tape's entry, which a slip on the command line must not cost."""
_DATASET_KEY = re.compile(rb'"(scenarios|goal)"\s*:')
LISTINGS = ("--list", "--list-cases")
_FIRST_PROGRESS_SECONDS = 2
_PROGRESS_SECONDS = 5
_removed: dict[Path, os.stat_result] = {}
"""The old reports, whose owner and mode the new ones get."""

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_Report = TypeVar("_Report", "Report", "CheckReport")


@contextmanager
def progress_line(*, rewrite: bool = True) -> Iterator[Callable[[str], None]]:
    """Gives a function to call as often as you like, with what is going on.

    A terminal gets one line that is rewritten, and a log gets a line every few seconds. Pass
    `rewrite=False` if another program writes to the same terminal.
    """
    live, start = rewrite and sys.stderr.isatty(), monotonic()
    due = 0.0 if live else _FIRST_PROGRESS_SECONDS
    width = get_terminal_size().columns - 1

    def show(text: str) -> None:
        nonlocal due
        if (elapsed := monotonic() - start) >= due:
            due = elapsed + (0.1 if live else _PROGRESS_SECONDS)
            line = printable(f"simmock: {elapsed:.0f} s, {text}")
            click.echo(f"\r{shorten(line, width)}\x1b[K" if live else line, err=True, nl=not live)

    try:
        yield show
    finally:
        if live:
            click.echo("\r\x1b[K", err=True, nl=False)


@dataclass(frozen=True)
class ReportFiles:
    """Where the user wants each format."""

    json: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None

    def check(self, inputs: Iterable[Path | None] = ()) -> None:
        """Before a long run: each can be written, and would overwrite none of the inputs."""
        taken = {_real(path): "is read by this command" for path in inputs if path}
        for path in filter(None, vars(self).values()):
            if objection := taken.get(_real(path)) or _why_precious(path):
                raise InputError(f"{path} {objection}. Give each report a file of its own.")
            taken[_real(path)] = "is given twice"
            check_writable(path)

    def finish_with(
        self,
        report: _Report,
        shown: str,
        writers: Mapping[str, Callable[[_Report], str]],
        other_files: Mapping[Path, str] | None = None,
    ) -> NoReturn:
        """Write the files, print the report, and exit with its status."""
        files, step_summary = dict(other_files or {}), _step_summary()
        writers = {"json": lambda it: it.model_dump_json(indent=2) + "\n", **writers}
        for name, writer in writers.items():
            if (path := getattr(self, name)) and _real(path) != step_summary:
                files[path] = writer(report)
        problems = []
        for path, text in files.items():
            try:
                write_atomically(path, text, like=_removed.pop(_real(path), None))
            except InputError as error:  # the others are still worth having
                problems.append(str(error))
        if step_summary:
            _append(step_summary, writers["markdown"](report))
        click.echo(shown)
        if problems:
            raise InputError("\n".join(problems))
        click.get_current_context().exit(1 if report.passed is False else 0)


def _step_summary() -> Path | None:
    """The file that GitHub Actions shows on a run's page. Other commands write there too."""
    name = os.environ.get("GITHUB_STEP_SUMMARY")
    return _real(Path(name)) if name else None


def _append(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{text}")
    except OSError as error:  # a container may inherit the variable without the file
        message = f"simmock: cannot add to GITHUB_STEP_SUMMARY, {path}: {error.strerror}."
        click.echo(printable(message), err=True)


def bundled(keyword: str, kind: type, *options: Decorator) -> Decorator:
    """Adds the options, and hands them to the command together, as a dataclass."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def call(**given: object) -> None:
            own = {each.name: given.pop(each.name) for each in fields(kind) if each.name in given}
            command(**{keyword: kind(**own)}, **given)

        decorated: Callable[..., None] = call
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def report_options(*, html: bool = False) -> Decorator:
    names = [name for name in _FORMATS if html or name != "html"]
    options = (click.option(f"--{name}", type=_REPORT_FILE, help=_FORMATS[name]) for name in names)
    return bundled("reports", ReportFiles, *options)


class ReportingCommand(click.Command):
    """Removes the last run's reports first, so that none survives a crash, a kill or bad usage."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and {*ctx.help_option_names, *LISTINGS}.isdisjoint(args):
            self.remove_old_reports(args)
        return super().parse_args(ctx, args)

    def remove_old_reports(self, args: list[str]) -> None:
        lenient = click.Context(self, resilient_parsing=True, ignore_unknown_options=True)
        super().parse_args(lenient, list(args))
        reports, inputs = set[Path](), set[Path]()
        for parameter in self.params:
            value = lenient.params.get(parameter.name or "")
            paths = value if isinstance(value, tuple) else [value]
            kind = reports if parameter.type is _REPORT_FILE else inputs
            kind.update(_real(path) for path in paths if _is_ordinary(path))
        for path in reports - inputs - {_step_summary()}:
            if not (_may_be_a_dataset(path) or _NO_REPORT.search(path.name)):
                _remove(path)


def _remove(path: Path) -> None:
    try:
        _removed[path] = path.stat()
        path.unlink()
    except OSError:  # its folder is read-only, which `check_writable` goes on to report
        with suppress(OSError):
            os.truncate(path, 0)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_ordinary(path: object) -> TypeGuard[Path]:
    # Path.is_file() raises on an overlong name.
    return isinstance(path, Path) and os.path.isfile(path) and not is_stream(path)  # noqa: PTH113


def _may_be_a_dataset(path: Path) -> bool:
    """`--json data.yaml`, by someone who took the option for a flag, must not cost the file."""
    from simmock.mockserver.datasets.loading import is_dataset

    return is_dataset(path)


def _why_precious(path: Path) -> str | None:
    if _is_ordinary(path) and _may_be_a_dataset(path):
        # Scripts make a placeholder for a report, so a `.json` name alone shows no dataset.
        in_any_utf = path.read_bytes().replace(b"\0", b"") if os.access(path, os.R_OK) else b""
        if path.suffix.lower() != ".json" or _DATASET_KEY.search(in_any_utf):
            return "looks like a dataset"
    return "is no report" if _NO_REPORT.search(path.name) else None
