"""An agent's message as a person would see it: Markdown is rendered, and HTML stays text."""

import re
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from simmock.mockserver.printable import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LONGEST_RENDERED = 20_000
_HAS_MARKDOWN = re.compile(r"\*\*|`|\|.*\n[ |:]*-{2}|^ {0,3}(?:[-*#]|#+|\d+\.) ", re.MULTILINE)


def rendered_markdown(text: str) -> Markup | None:
    """None for text that is better shown as it is."""
    if len(text) > _LONGEST_RENDERED or not _HAS_MARKDOWN.search(text):
        return None
    return Markup(_renderer().render(printable(re.sub(r"\r\n?", "\n", text))))


@cache
def _renderer() -> "MarkdownIt":
    """Only the rules named here run, so there are no links, images or raw HTML."""
    from markdown_it import MarkdownIt

    rules = ["table", "list", "heading", "fence", "blockquote", "emphasis", "backticks", "newline"]
    renderer = MarkdownIt("zero", {"breaks": True}).enable(rules)
    # A cell's alignment would be an inline style, which the pages' policy forbids.
    renderer.add_render_rule("th_open", lambda *_: "<th>")
    renderer.add_render_rule("td_open", lambda *_: "<td>")
    return renderer
