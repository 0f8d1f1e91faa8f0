"""Changing a YAML file's data while keeping the rest of its text, byte for byte.

The parser's events say where each value starts and ends, so only the text of what differs is
replaced. Loading and dumping would move comments and re-indent the file, and is 40 times slower.

A comment belongs to the entry that it stands beside or directly above. It moves with that entry,
and goes when the entry goes.
"""

import re
import textwrap
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, Literal

import yaml

from ..text.printable import shared_start
from .base import as_list
from .writing import block_yaml, inline_yaml, unquoted

_BLOCK_STYLES = ("|", ">")
_GAP = re.compile(r"(.*?)((?:\n[ \t]*(?:#[^\n]*)?(?=\n))*)(\n?[ \t]*[\]}]?)\Z", re.DOTALL)
"""The text between two entries: the rest of the first one's line; comment lines and blank lines,
each after its line break; and the space before the second.
"""
_BEFORE_DASH = re.compile(r"(?:[\s:]+|#.*|[&!]\S*)*+")
_COLON = re.compile(r"\s*:|")
_COMMENT = re.compile(r"""(?>"[^"\n]*"|'[^'\n]*'|.)*?([ \t]+#.*)""")

_Holder = Literal["key", "dash", "brackets"]


def yaml_data(text: str) -> object:
    """What a file that loads holds. Unlike its reader, this tells `5` from `"5"`."""
    return _tree(text).value


def edited_yaml(text: str, data: object) -> str:
    """The text of a file that loads, changed to hold this data. Lines must end in LF."""
    text = text.removesuffix("\n") + "\n"
    root = _tree(text)
    if isinstance(root.value, list) and isinstance(data, dict):  # a bare list gains a header
        start = text.rfind("\n", 0, root.start) + 1
        key = "scenarios:\n" if root.is_block else "scenarios: "
        return edited_yaml(text[:start] + key + text[start:], data)
    middle = _Editor(text).written(root, data, root.start, "brackets", "")
    return text[: root.start] + middle + text[root.end :]


def _tree(text: str) -> "_Node":
    events = yaml.parse(text, yaml.CBaseLoader)
    first = next(each for each in events if isinstance(each, yaml.NodeEvent))
    return _Node(first, events, {}, text + "\n")


class _Node:
    """A value, and the span of its text."""

    is_block = False

    def __init__(self, event: Any, events: Any, anchors: dict[str, Any], text: str) -> None:
        self.event, self.start, self.end = event, event.start_mark.index, event.end_mark.index
        self.children: list[_Node] = []
        """A list's items, or a mapping's keys and values in turn."""
        if isinstance(event, yaml.AliasEvent):
            self.value = anchors[event.anchor or ""]
        elif isinstance(event, yaml.ScalarEvent):
            self._read_scalar(text)
        else:
            while not isinstance(inner := next(events), yaml.CollectionEndEvent):
                self.children.append(_Node(inner, events, anchors, text))
            self._close(inner, text)
        if event.anchor:
            anchors[event.anchor] = self.value

    def _read_scalar(self, text: str) -> None:
        self.value = written = self.event.value
        if self.event.implicit[0]:
            self.value = None if written in ("", "~", "null") else unquoted(written)
        if self.event.style in _BLOCK_STYLES:
            span = text[self.start : self.end]
            kept = span.removesuffix("\n") if written.endswith("\n\n") else span.rstrip("\n")
            self.end = self.start + len(kept)

    def _close(self, event: Any, text: str) -> None:
        self.is_block = bool(self.children) and not self.event.flow_style
        self.end = event.end_mark.index
        if self.is_block:  # its own end lies past the comments that follow it
            self.end = text.index("\n", self.children[-1].end)
        self.value = [each.value for each in self.children]
        self.entries: list[tuple[Any, _Node]] = [(None, each) for each in self.children]
        if isinstance(event, yaml.MappingEndEvent):
            self.entries = list(zip(self.children[::2], self.children[1::2], strict=True))
            own, self.inherited = {}, dict[str, Any]()
            for key, value in self.entries:
                if (name := key.name()) is not None:
                    own[name] = value.value
                else:
                    for source in as_list(value.value):
                        self.inherited = source | self.inherited
            self.value = own | self.inherited | own

    def name(self) -> str | None:
        """As a key. None for the `<<` that merges other mappings in."""
        name = str(getattr(self.event, "value", self.value))
        return None if name == "<<" and not getattr(self.event, "style", None) else name


class _Editor:
    """Writes the new text from front to back. Each method starts from the position `after`.

    A value that changes gives up its anchor. The first alias of it then takes the anchor over,
    with the old value, so that nothing else changes with it.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._anchors: dict[str, Any] = {}

    def written(
        self, node: _Node, new: object, after: int, holder: _Holder, indent: str, beside: str = ""
    ) -> str:
        if node.value == new:
            return self._kept(node, after) + beside
        if node.children and new and type(new) is type(node.value):
            return self._rebuilt(node, new, after) + beside
        style = getattr(node.event, "style", None)
        lead = self._text[after : node.start] or " "
        if node.is_block or style in _BLOCK_STYLES:  # their comment is on their first line
            comment = _COMMENT.match(self._text, after)
            lead, beside = " ", comment[1] if comment else ""
        if holder != "brackets" and new and isinstance(new, dict | list):
            wrapped = _indented({"k": new} if holder == "key" else [new], indent)
            lead, text = "", wrapped.removeprefix("k:" if holder == "key" else "-")
        elif style in _BLOCK_STYLES and isinstance(new, str):
            text = _block_scalar(new, style, self._text[node.start : node.end])
        else:
            text = inline_yaml(new, holder == "brackets")
        first_line, newline, rest = text.partition("\n")
        return lead + first_line + beside + newline + rest

    def _kept(self, node: _Node, after: int) -> str:
        text = self._text[after : node.end]
        if "&" not in text and "*" not in text:
            return text
        anchor, ends = node.event.anchor, [after, *(child.end for child in node.children)]
        text = "".join(map(self._kept, node.children, ends)) + self._text[ends[-1] : node.end]
        is_alias = isinstance(node.event, yaml.AliasEvent)
        if is_alias and (anchor, node.value) not in self._anchors.items():
            text = f"{self._text[after : node.start]}&{anchor} {inline_yaml(node.value, True)}"
        if anchor:
            self._anchors[anchor] = node.value
        return text

    def _rebuilt(self, node: _Node, new: object, after: int) -> str:
        """The collection's entries in their new order, each with its comments."""
        planned = _planned(node, new)
        starts, (besides, aboves, spaces) = self._layout(node, after)
        indent = " " * (starts[0] - self._text.rfind("\n", 0, starts[0]) - 1)
        _pass_on_comments(aboves, {index for index, _ in planned}, indent)
        usual_space = spaces[-2] if len(starts) > 1 or "\n" in spaces[0] else " "
        last_comma = "," if "," in besides[-1].partition("#")[0] else ""
        text = beside = besides[0]
        if anchor := node.event.anchor:
            text = re.sub(rf" ?&{re.escape(anchor)}", "", text, count=1)
        for number, (index, value) in enumerate(planned):
            above = "" if index is None else aboves[index]
            space = spaces[index] if index else usual_space
            space = space if number else spaces[0]
            if "\n" not in space and (above or "#" in beside or (number and node.is_block)):
                space = f"\n{indent}"
            comma = "," if number < len(planned) - 1 and not node.is_block else last_comma
            text += above + space
            if index is None:
                added = (
                    _indented(value, indent) if node.is_block else inline_yaml(value, True)[1:-1]
                )
                text, beside = text + added + comma, ""
                continue
            (key, old), start = node.entries[index], starts[index]
            holder: _Holder = "brackets" if not node.is_block else "key" if key else "dash"
            if key:
                text += self._kept(key, start)
                start = key.end
            inside = start + 1 if holder == "dash" else self._match(_COLON, start).end()
            beside = comma + re.sub(r"(#.*)|,", r"\1", besides[index + 1]).rstrip()
            written = self.written(old, value, inside, holder, indent, beside)
            text += self._text[start:inside] + (written if inside > start else written.lstrip(" "))
        needs_line = not node.is_block and "\n" not in spaces[-1] and (aboves[-1] or "#" in beside)
        return text + aboves[-1] + (f"\n{indent}" if needs_line else "") + spaces[-1]

    def _layout(self, node: _Node, after: int) -> tuple[list[int], list[list[str]]]:
        """Where each entry starts, with its key or dash; and the parts of the gaps around them."""
        starts, ends = [], [after]
        for key, value in node.entries:
            has_dash = node.is_block and not key
            start = (key or value).start
            starts.append(self._match(_BEFORE_DASH, ends[-1]).end() if has_dash else start)
            ends.append(value.end)
        spans = zip(ends, [*starts, node.end], strict=True)
        gaps = (self._match(_GAP, *span).groups() for span in spans)
        return starts, [list(parts) for parts in zip(*gaps, strict=True)]

    def _match(self, pattern: re.Pattern[str], *span: int) -> Any:
        return pattern.match(self._text, *span)


def _pass_on_comments(aboves: list[str], kept: set[int | None], indent: str) -> None:
    """Those above an entry that goes, but not directly above it, are about something else."""
    for index in range(len(aboves) - 1):
        if index not in kept:
            others = re.sub(rf"(\n {{0,{len(indent)}}}#.*)*\Z", "", aboves[index]).rstrip()
            aboves[index + 1] = others + aboves[index + 1]


def _planned(node: _Node, new: Any) -> list[tuple[int | None, Any]]:
    """Each new value, with the old entry that it takes over, or as a collection of its own."""
    if isinstance(new, list):
        origins = _origins(node.value, new)
        return [(origins.get(n), each if n in origins else [each]) for n, each in enumerate(new)]
    places = {key.name(): index for index, (key, _) in enumerate(node.entries)}
    # Only dropping a merge can drop one of its keys.
    inherited = node.inherited if node.inherited.keys() <= new.keys() else {}
    planned = [
        (places.get(key), value if key in places else {key: value})
        for key, value in new.items()
        if key in places or (key, value) not in inherited.items()
    ]
    for index, (key, sources) in enumerate(node.entries):
        if inherited and key.name() is None:
            planned.insert(index, (index, sources.value))
    return planned


def _origins(old: list[object], new: list[object]) -> dict[int, int]:
    """By its new place, where an item was: as it is, or much the same, or else in that place."""
    head = shared_start(old, new)
    tail = shared_start(reversed(old[head:]), reversed(new[head:]))
    origins = {n: n for n in range(head)} | {len(new) + n: len(old) + n for n in range(-tail, 0)}
    free = {index: str(old[index]) for index in range(head, len(old) - tail)}
    for likeness in (1, 0.8, 0.6):
        for place in (each for each in range(len(new)) if each not in origins):
            if alike := get_close_matches(str(new[place]), free.values(), 1, likeness):
                origins[place] = next(index for index in free if free[index] in alike)
                del free[origins[place]]
    return {place: place for place in free} | origins


def _block_scalar(new: str, style: str, old: str) -> str:
    """In the old one's style and margin, if those can hold the text."""
    lines = new.removesuffix("\n")
    if style == ">":
        lines = re.sub(r"\n+", r"\g<0>\n", lines)
    if margin := re.search(r"\n( +)\S", old):
        header = style if new.endswith("\n") else f"{style}-"
        block = f"{header}\n{textwrap.indent(lines, margin[1])}"
        with suppress(yaml.YAMLError):
            if new.strip() and yaml.load(block + "\n", yaml.CBaseLoader) == new:
                return block
    return inline_yaml(new, False)


def _indented(collection: object, indent: str) -> str:
    lines = block_yaml(collection, width=10**9).removesuffix("\n")
    return re.sub(r"\n(?=.)", f"\n{indent}", lines)
