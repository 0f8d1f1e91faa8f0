"""Changing a YAML file's data while keeping the rest of its text, byte for byte.

The parser's events say where each value starts and ends, so only the text of what differs is
replaced. Loading and dumping would move comments and re-indent the file, and is 40 times slower.

A comment belongs to the entry that it stands beside or directly above. It moves with that entry,
and goes when the entry goes.
"""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple

import yaml

from .writing import block_yaml, inline_yaml, unquoted

_MERGE = "<<"
_BLOCK_STYLES = ("|", ">")
_GAP = re.compile(r"(.*?)((?:\n[ \t]*(?:#[^\n]*)?(?=\n))*)(\n?[ \t]*[\]}]?)", re.DOTALL)
_BEFORE_DASH = re.compile(r"(?:[\s:]+|#.*|[&!]\S*)*+")
_COLON = re.compile(r"\s*:|")
_COMMENT = re.compile(r"""(?>"[^"\n]*"|'[^'\n]*'|.)*?([ \t]+#.*)""")

_Holder = Literal["key", "dash", "brackets"]


@dataclass(slots=True)
class _Node:
    event: Any
    start: int
    end: int
    value: Any = None
    children: list["_Node"] = field(default_factory=list)
    """A list's items, or a mapping's keys and values in turn."""

    @property
    def is_block(self) -> bool:
        return bool(self.children) and not self.event.flow_style

    @property
    def entries(self) -> list[tuple["_Node | None", "_Node"]]:
        if isinstance(self.event, yaml.MappingStartEvent):
            return list(zip(self.children[::2], self.children[1::2], strict=True))
        return [(None, item) for item in self.children]

    @property
    def keys(self) -> list[str]:
        return [str(getattr(key.event, "value", key.value)) for key in self.children[::2]]


class _Gap(NamedTuple):
    """The text between two entries."""

    beside: str
    """The rest of the first one's line."""
    above: str
    """Comment lines and blank lines, each after its line break."""
    space: str


def yaml_data(text: str) -> Any:
    """What a file that loads holds. Unlike its reader, this tells `5` from `"5"`."""
    return _tree(text).value


def edited_yaml(text: str, data: Any) -> str:
    """The text of a file that loads, changed to hold this data. Lines must end in LF."""
    text = text.removesuffix("\n") + "\n"
    root = _tree(text)
    if isinstance(root.value, list) and isinstance(data, dict):  # a bare list gains a header
        start = text.rfind("\n", 0, root.start) + 1
        key = "scenarios:\n" if root.is_block else "scenarios: "
        return edited_yaml(text[:start] + key + text[start:], data)
    middle = _Editor(text).written(root, data, root.start, "brackets", "")
    return text[: root.start] + middle + text[root.end :]


def _tree(text: str) -> _Node:
    kinds = (yaml.NodeEvent, yaml.CollectionEndEvent)
    events = (each for each in yaml.parse(text, yaml.CBaseLoader) if isinstance(each, kinds))
    return _node(next(events), events, {}, text + "\n")


def _node(event: Any, events: Iterator[Any], anchors: dict[str, Any], text: str) -> _Node:
    node = _Node(event, event.start_mark.index, event.end_mark.index)
    if isinstance(event, yaml.AliasEvent):
        node.value = anchors[str(event.anchor)]
    elif isinstance(event, yaml.ScalarEvent):
        node.value = event.value
        if event.implicit[0]:
            node.value = None if event.value in ("", "~", "null") else unquoted(event.value)
        if event.style in _BLOCK_STYLES and not event.value.endswith("\n\n"):
            node.end = node.start + len(text[node.start : node.end].rstrip("\n"))
        node.end -= text[node.start : node.end].endswith("\n")
    else:
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            node.children.append(_node(inner, events, anchors, text))
        # A block's own end lies past the comments that follow it.
        closing: Any = inner.end_mark
        node.end = text.index("\n", node.children[-1].end) if node.is_block else closing.index
        node.value = [value.value for _, value in node.entries]
        if isinstance(event, yaml.MappingStartEvent):
            own = dict(zip(node.keys, node.value, strict=True))
            inherited = _inherited(own.pop(_MERGE, []))
            node.value = own | {key: inherited[key] for key in inherited if key not in own}
    if event.anchor:
        anchors[event.anchor] = node.value
    return node


def _inherited(sources: Any) -> dict[str, Any]:
    ordered = reversed(sources) if isinstance(sources, list) else [sources]
    return {key: value for source in ordered for key, value in source.items()}


class _Editor:
    """Writes the new text from front to back. Each method starts from the position `after`.

    A value that changes gives up its anchor. The first alias of it then takes the anchor over,
    with the old value, so that nothing else changes with it.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._anchors: dict[str, Any] = {}

    def written(
        self, node: _Node, new: Any, after: int, holder: _Holder, indent: str, beside: str = ""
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
        anchor, ends = node.event.anchor, [after, *(child.end for child in node.children)]
        text = "".join(map(self._kept, node.children, ends)) + self._text[ends[-1] : node.end]
        is_alias = isinstance(node.event, yaml.AliasEvent)
        if is_alias and (anchor, node.value) not in self._anchors.items():
            text = f"{self._text[after : node.start]}&{anchor} {inline_yaml(node.value, True)}"
        if anchor:
            self._anchors[anchor] = node.value
        return text

    def _rebuilt(self, node: _Node, new: Any, after: int) -> str:
        """The collection's entries in their new order, each with its comments."""
        entries, planned = node.entries, _planned(node, new)
        starts, gaps = self._layout(node, after)
        indent = " " * (starts[0] - self._text.rfind("\n", 0, starts[0]) - 1)
        _pass_on_comments(gaps, {index for index, _ in planned}, indent)
        usual_space = gaps[-2].space if len(entries) > 1 or "\n" in gaps[0].space else " "
        last_comma = "," if "," in gaps[-1].beside.partition("#")[0] else ""
        text = beside = gaps[0].beside
        if anchor := node.event.anchor:
            text = re.sub(rf" ?&{re.escape(anchor)}", "", text, count=1)
        for number, (index, value) in enumerate(planned):
            above = "" if index is None else gaps[index].above
            space = gaps[index].space if index else usual_space
            space = space if number else gaps[0].space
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
            (key, old), start = entries[index], starts[index]
            holder: _Holder = "brackets" if not node.is_block else "key" if key else "dash"
            if key:
                text += self._kept(key, start)
                start = key.end
            inside = start + 1 if holder == "dash" else _end_of(_COLON, self._text, start)
            beside = comma + re.sub(r"(#.*)|,", r"\1", gaps[index + 1].beside).rstrip()
            written = self.written(old, value, inside, holder, indent, beside)
            text += self._text[start:inside] + (written if inside > start else written.lstrip(" "))
        _, above, space = gaps[-1]
        needs_line = not node.is_block and "\n" not in space and (above or "#" in beside)
        return text + above + (f"\n{indent}" if needs_line else "") + space

    def _layout(self, node: _Node, after: int) -> tuple[list[int], list[_Gap]]:
        """Where each entry starts, with its key or dash, and the gaps around the entries."""
        starts, ends = [], [after]
        for key, value in node.entries:
            has_dash = node.is_block and not key
            start = (key or value).start
            starts.append(_end_of(_BEFORE_DASH, self._text, ends[-1]) if has_dash else start)
            ends.append(value.end)
        spans = zip(ends, [*starts, node.end], strict=True)
        found = (_GAP.fullmatch(self._text, *span) for span in spans)
        return starts, [_Gap(*each.groups()) for each in found if each]


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _pass_on_comments(gaps: list[_Gap], kept: set[int | None], indent: str) -> None:
    """Those above an entry that goes, but not directly above it, are about something else."""
    for index, following in enumerate(gaps[1:]):
        if index not in kept:
            others = re.sub(rf"(\n {{0,{len(indent)}}}#.*)*\Z", "", gaps[index].above).rstrip()
            gaps[index + 1] = following._replace(above=others + following.above)


def _planned(node: _Node, new: Any) -> list[tuple[int | None, Any]]:
    """Each new value, with the old entry that it takes over, or as a collection of its own."""
    if isinstance(new, list):
        origins = _origins(node.value, new)
        return [(origins.get(n), each if n in origins else [each]) for n, each in enumerate(new)]
    own = {key: index for index, key in enumerate(node.keys)}
    sources = node.entries[own[_MERGE]][1].value if _MERGE in own else []
    inherited = _inherited(sources)
    if inherited.keys() - new.keys():  # only dropping the merge can drop one of its keys
        inherited = {}
    planned: list[tuple[int | None, Any]] = [
        (own[key], value) if key in own else (None, {key: value})
        for key, value in new.items()
        if key in own or (key, value) not in inherited.items()
    ]
    if inherited:
        planned.insert(own[_MERGE], (own[_MERGE], sources))
    return planned


def _origins(old: list[Any], new: list[Any]) -> dict[int, int]:
    """By its new place, where an item was: as it is, or much the same, or else in that place."""
    origins: dict[int, int] = {}
    shift, first, last = len(old) - len(new), 0, len(new) - 1
    while first < min(len(old), len(new)) and old[first] == new[first]:
        origins[first], first = first, first + 1
    while min(last, last + shift) >= first and old[last + shift] == new[last]:
        origins[last], last = last + shift, last - 1
    free = {index: str(old[index]) for index in range(first, last + shift + 1)}
    for likeness in (1, 0.8, 0.6):
        for place in (each for each in range(first, last + 1) if each not in origins):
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


def _indented(collection: Any, indent: str) -> str:
    lines = block_yaml(collection, width=10**9).removesuffix("\n")
    return re.sub(r"\n(?=.)", f"\n{indent}", lines)
