"""The docs' tables of rules, written from the rules themselves."""

import re
from collections.abc import Iterable

from simmock.mockserver.rules import Rule


def rule_table(rules: Iterable[Rule]) -> str:
    rows = [("Rule", "Level", "Requirement"), ("---", "---", "---")]
    rows += [(f"`{r.id}`", r.level.upper(), r.requirement.replace("|", "\\|")) for r in rules]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def with_rule_table(page: str, name: str, rules: Iterable[Rule]) -> str:
    """The page, with a current table between `<!-- rules: NAME -->` and `<!-- end -->`."""
    opening = f"<!-- rules: {name} -->\n"
    place = re.search(f"{re.escape(opening)}(.*?)<!-- end -->", page, re.DOTALL)
    if place is None:
        raise ValueError(f"The page has no {opening.strip()} followed by <!-- end -->.")
    return page[: place.start(1)] + rule_table(rules) + page[place.end(1) :]
