"""The options that check-server, check-client, fuzz-client and proxy share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from simmock.cli.options import repeatable
from simmock.cli.output import ReportFiles, bundled, report_options
from simmock.cli.paths import TypedPath

if TYPE_CHECKING:
    from simmock.contracts.reporting import CheckReport, Policy
    from simmock.mockserver.rules import Rule


@dataclass(frozen=True)
class CheckOptions:
    only: tuple[str, ...]
    skip: tuple[str, ...]
    list_rules: bool
    strict: bool
    known_failures: Path | None
    reports: ReportFiles

    def policy(self, catalogue: "Sequence[Rule]") -> "Policy":
        """Under `--list`, this prints the chosen rules and exits."""
        from simmock.contracts.reporting import Policy
        from simmock.contracts.reporting.output import described

        self.reports.check(inputs=[self.known_failures])
        policy = Policy(catalogue, self.only, self.skip, self.strict, self.known_failures)
        if self.list_rules:
            click.echo("\n".join(map(described, policy.rules)))
            click.get_current_context().exit(0)
        return policy

    def finish(self, report: "CheckReport") -> NoReturn:
        from simmock.contracts.reporting.output import junit_xml, markdown_text, terminal_text

        writers = {"junit": junit_xml, "markdown": markdown_text}
        self.reports.finish_with(report, terminal_text(report), writers)


check_options = bundled(
    "checks",
    CheckOptions,
    repeatable("--rule", "GLOB", "Check only the rules that match.", "only"),
    repeatable("--skip", "GLOB", "Leave out these rules.", "skip"),
    click.option("--list", "list_rules", is_flag=True, help="List the chosen rules, and stop."),
    click.option("--strict", is_flag=True, help="Fail on SHOULD rules as well."),
    click.option(
        "--known-failures",
        type=TypedPath(dir_okay=False, path_type=Path),
        help="Rules that are expected to fail, one glob a line. One that passes fails the check.",
    ),
    report_options(),
)
