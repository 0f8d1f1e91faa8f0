"""Changing a YAML file's data while keeping the rest of its text, byte for byte.

The parser's events say where each value starts and ends, so only the text of what differs is
replaced. Loading and dumping would move comments and re-indent the file, and is 40 times slower.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import yaml

from simmock.mockserver.datasets.document import Document, plain_copy
from simmock.mockserver.datasets.writing import block_yaml, inline_yaml

_MERGE = "<<"
_GONE: Any = object()
_Edit = tuple[int, int, str]
"""The start and end of a span, and the text to put there."""


@dataclass(slots=True)
class _YamlNode:
    event: Any
    start: int
    end: int
    value: Any = None
    children: list["_YamlNode"] = field(default_factory=list)
    """A list's items, or a mapping's keys and values in turn."""

    @property
    def is_alias(self) -> bool:
        return isinstance(self.event, yaml.AliasEvent)

    @property
    def is_block(self) -> bool:
        return bool(self.children) and not self.event.flow_style


def edited_yaml(text: str, data: Any) -> str:
    """The text of a file that loads, changed to hold this data. Lines must end in LF."""
    ended = text if text.endswith("\n") else text + "\n"
    events = (each for each in yaml.parse(ended, yaml.CBaseLoader) if not _is_framing(each))
    root = _node(next(events), events, {}, ended)
    if isinstance(root.value, list) and isinstance(data, dict):  # a bare list gains a header
        start = ended.rfind("\n", 0, root.start) + 1
        key = "scenarios:\n" if root.is_block else "scenarios: "
        return edited_yaml(ended[:start] + key + ended[start:], data)
    return _applied(_Editor(ended).change(root, data), ended, 0, len(ended))


def _applied(edits: Iterator[_Edit], text: str, done: int, stop: int) -> str:
    pieces: list[str] = []
    for start, end, new in edits:
        pieces += text[done:start], new
        done = max(done, end)
    return "".join([*pieces, text[done:stop]])


def _is_framing(event: Any) -> bool:
    return not isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent)


def _node(event: Any, events: Iterator[Any], anchors: dict[str, Any], text: str) -> _YamlNode:
    node = _YamlNode(event, event.start_mark.index, event.end_mark.index)
    if node.is_alias:
        node.value = anchors[event.anchor]
        return node
    if isinstance(event, yaml.ScalarEvent):
        node.value = None if event.value in ("", "~", "null") and event.implicit[0] else event.value
        if event.style in ("|", ">") and not event.value.endswith("\n\n"):
            node.end = node.start + len(text[node.start : node.end].rstrip("\n"))
        node.end -= text[node.start : node.end].endswith("\n")
    else:
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            node.children.append(_node(inner, events, anchors, text))
        # A block's own end lies past the comments that follow it.
        closing: Any = inner.end_mark
        node.end = node.children[-1].end if node.is_block else closing.index
        node.value = [child.value for child in node.children]
        if isinstance(event, yaml.MappingStartEvent):
            own = {_name(key): value.value for key, value in _pairs(node)}
            node.value = _inherited(own.pop(_MERGE, [])) | own
    if event.anchor:
        anchors[event.anchor] = node.value
    return node


def _pairs(mapping: _YamlNode) -> list[tuple[_YamlNode, _YamlNode]]:
    return list(zip(mapping.children[::2], mapping.children[1::2], strict=True))


def _name(key: _YamlNode) -> str:
    return str(key.value if key.is_alias else key.event.value)


def _inherited(sources: Any) -> dict[str, Any]:
    ordered = reversed(sources) if isinstance(sources, list) else [sources]
    return {key: value for source in ordered for key, value in source.items()}


class _Editor:
    """Yields edits in the order of the text.

    A value that changes gives up its anchor. The first alias of it then takes the anchor over,
    with the old value, so that nothing else changes with it.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._given_up: set[str] = set()

    def change(self, node: _YamlNode, new: Any, in_flow: bool = False) -> Iterator[_Edit]:
        if _same(node.value, new):
            yield from self._keep(node)
        elif not node.children or type(new) is not type(node.value) or not new:
            yield self._replace(node, inline_yaml(new, in_flow))
        else:
            if anchor := node.event.anchor:
                self._given_up.add(anchor)
                yield self._without_anchor(node)
            yield from (self._change_block if node.is_block else self._change_flow)(node, new)

    def _keep(self, node: _YamlNode) -> Iterator[_Edit]:
        anchor = node.event.anchor
        if node.is_alias and anchor in self._given_up:
            yield node.start, node.end, f"&{anchor} {inline_yaml(node.value, in_flow=True)}"
        if self._given_up:
            for child in node.children:
                yield from self._keep(child)
            self._given_up.discard(anchor)

    def _change_flow(self, node: _YamlNode, new: Any) -> Iterator[_Edit]:
        """The brackets stay, and so does the text of each entry that stays."""
        entries = []
        for key, old, value in _aligned(node, new):
            if old is None:
                entries.append(inline_yaml(value, in_flow=True)[1:-1])
            elif value is _GONE:
                self._give_up(old)
            else:
                edits = self.change(old, value, in_flow=True)
                entries.append(_applied(edits, self._text, (key or old).start, old.end))
        step = 2 if isinstance(new, dict) else 1
        ends, starts = node.children[step - 1 :: step], node.children[step::step]
        gaps = [self._text[a.end : b.start] for a, b in zip(ends, starts, strict=False)]
        joined = zip_longest(entries[1:], gaps[: len(entries) - 1], fillvalue=", ")
        text = entries[0] + "".join(gap + entry for entry, gap in joined)
        yield node.children[0].start, node.children[-1].end, text

    def _change_block(self, node: _YamlNode, new: Any) -> Iterator[_Edit]:
        """An entry is whole lines, but the first may share its line with the dash of a list."""
        first = self._entry_start(node, node.children[0], node.start)
        indent = " " * (first - self._text.rfind("\n", 0, first) - 1)
        done, is_first = first, True
        for key, old, value in _aligned(node, new):
            if old is None:
                lines = _indented(value, indent)
                yield done, done, lines + "\n" + indent if done == first else f"\n{indent}{lines}"
                continue
            start = first if is_first else self._entry_start(node, key or old, done)
            end = self._text.index("\n", old.end)  # past a comment on the same line
            if value is _GONE:
                self._give_up(old)
                yield self._deletion(start, end, indent)
            elif _fits_in_place(old, value):
                yield from self.change(old, value)
            else:
                self._give_up(old)
                lines = _indented({_name(key): value} if key else [value], indent)
                yield start, old.end, lines
            done, is_first = end, False

    def _entry_start(self, parent: _YamlNode, first: _YamlNode, after: int) -> int:
        """Where the entry's key or dash is."""
        if isinstance(parent.value, dict):
            return first.start
        dash = re.compile(r"(?:\s+|#.*|[&!]\S*)*+").match(self._text, after)
        assert dash, "the pattern matches the empty text too"
        return dash.end()

    def _deletion(self, start: int, end: int, indent: str) -> _Edit:
        line_start = start - len(indent)
        if self._text[line_start:start].strip():
            return start, end, ""  # the line's dash must stay
        return max(line_start - 1, 0), end + (line_start == 0), ""

    def _replace(self, node: _YamlNode, text: str) -> _Edit:
        self._give_up(node)
        return node.start, node.end, text if node.end > node.start else f" {text}"

    def _without_anchor(self, node: _YamlNode) -> _Edit:
        start = self._text.index(f"&{node.event.anchor}", node.start)
        end = start + 1 + len(node.event.anchor)
        if self._text[end] == " ":
            return start, end + 1, ""
        return start - (self._text[start - 1] == " "), end, ""

    def _give_up(self, node: _YamlNode) -> None:
        if node.event.anchor and not node.is_alias:
            self._given_up.add(node.event.anchor)
        for child in node.children:
            self._give_up(child)


def _aligned(node: _YamlNode, new: Any) -> Iterator[tuple[_YamlNode | None, _YamlNode | None, Any]]:
    """Each entry's key, old value and new value. One to add comes as a collection of its own."""
    if isinstance(new, dict):
        own = {_name(key): value for key, value in _pairs(node)}
        inherited = _inherited(own[_MERGE].value) if _MERGE in own else {}
        if inherited.keys() - new.keys():  # only dropping the merge can drop one of its keys
            inherited = {}
        kept = new | {_MERGE: own[_MERGE].value} if inherited else new
        added: dict[str | None, list[Any]] = defaultdict(list)  # by the key that they follow
        previous = None
        for name, value in new.items():
            if name in own:
                previous = name
            elif not _same(inherited.get(name, _GONE), value):
                added[previous].append((None, None, {name: value}))
        yield from added[None]
        for key, old in _pairs(node):
            yield key, old, kept.get(_name(key), _GONE)
            yield from added[_name(key)]
        return
    matcher = SequenceMatcher(None, [*map(_identity, node.value)], [*map(_identity, new)])
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        olds, news = node.children[start:end], new[new_start:new_end]
        for old, value in zip_longest(olds, news, fillvalue=_GONE):
            yield (None, None, [value]) if old is _GONE else (None, old, value)


def _identity(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def _same(old: Any, new: Any) -> bool:
    """The file's values are text, and a new one may be a number or a bool."""
    return bool(old == new or (isinstance(new, int) and old == plain_copy(Document("", new))))


def _fits_in_place(old: _YamlNode, new: Any) -> bool:
    if _same(old.value, new) or (old.children and new and type(new) is type(old.value)):
        return True
    is_one_line = not isinstance(new, dict | list) and "\n" not in str(new)
    return is_one_line and not old.is_block and old.end > old.start


def _indented(collection: Any, indent: str) -> str:
    return re.sub(r"\n(?=.)", f"\n{indent}", block_yaml(collection).removesuffix("\n"))
