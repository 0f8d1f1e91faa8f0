"""Changing a YAML file's data, and none of its other text."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simmock.mockserver.datasets.document import Document
from simmock.mockserver.datasets.editing import edited_yaml, yaml_data
from simmock.mockserver.datasets.read_yaml import read_yaml

FILE = """\
# The shop's tests
---
name: Shop  # as hosted
tags: [ a,  "EU, UK" ]
x-defaults: &defaults
  persona: friendly
  max_turns: 4

scenarios:
# About one
- name: one
  goal: a goal that runs
    over two lines
  outcome: ~
  user_data: &customer
      zip: 01234   # with its zero
      country: NO
  facts: &fees {fee: 1.10, at: 12:30}
  script:
    - &hello Hello.
    # The end
    - {say: Bye., end: goal_achieved}

# About two
- <<: *defaults
  name: two
  goal: |
    A block
    of text

  behavior:
  user_data: *customer
  facts: {<<: *fees, day: 2024-01-15}
  script: [*hello]
- &third
  goal: >-
    Folded
  user_data: *customer
- *third
# The last word
"""

UNUSUAL = """\
# The shop's tests
%YAML 1.1
---
"name":   !!str 12   # tagged
x-a: &a
  !!map
  k: &k key
  kept: |+
    text

x-b: &b {q: 1, name: é😀}
scenarios:   # the list
    -   # a dash alone
        goal: 'it''s
          long'
        <<: [*a, *b]
    - - nested
      - - deeper
    -
      script: [
          one,   # first
          {say: two},
        ]
      empty: {}
    - goal: | # a header
        block
      none: []
...
# The last word
"""


def data_of(text):
    document = Document("")
    read_yaml(text, document)
    assert not document.problems
    assert yaml_data(text) == document.data
    return unshared(yaml_data(text))


def unshared(value):
    if isinstance(value, dict):
        return {key: unshared(item) for key, item in value.items()}
    return [unshared(item) for item in value] if isinstance(value, list) else value


def edit(change, text=FILE):
    data = data_of(text)
    change(data)
    edited = edited_yaml(text, copy.deepcopy(data))
    assert data_of(edited) == data
    return edited


def test_the_same_data_gives_the_same_text():
    assert edit(lambda data: None) == FILE


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        (lambda d: d.update(name="Store"), "name: Shop  #", "name: Store  #"),
        (lambda d: d["tags"].append("NO"), '"EU, UK" ]', "\"EU, UK\",  'NO' ]"),
        (lambda d: d["scenarios"][0].pop("outcome"), "  outcome: ~\n", ""),
        (
            lambda d: d["scenarios"][1].update(goal="Short."),
            "|\n    A block\n    of text",
            "|-\n    Short.",
        ),
        (lambda d: d["scenarios"][1].update(behavior="Calm."), "behavior:", "behavior: Calm."),
        (
            lambda d: d["scenarios"][1].update(persona="confused"),
            "[*hello]\n",
            "[*hello]\n  persona: confused\n",
        ),
        (
            lambda d: d["scenarios"].append({"goal": "New."}),
            "- *third\n",
            "- *third\n- goal: New.\n",
        ),
        (lambda d: d["scenarios"].pop(), "- *third\n", ""),
    ],
)
def test_only_the_changed_value_is_rewritten(change, before, after):
    assert edit(change) == FILE.replace(before, after)


LIST = "a:  # all\n  # on one\n  - one  # 1\n  # on two\n  - two  # 2\n  - three  # 3\nb: c\n"
FLOW = "a: [  # all\n  # on one\n  one,  # 1\n  # on two\n  two,  # 2\n  three,  # 3\n]\nb: c\n"


@pytest.mark.parametrize(("text", "item"), [(LIST, "  - {}"), (FLOW, "  {},")])
@pytest.mark.parametrize(
    "items",
    [
        ["two", "three"],
        ["one", "three"],
        ["one", "two"],
        ["three", "two", "one"],
        ["new", "one", "two", "three"],
        ["one", "new", "two", "three", "last"],
        ["twos", "three"],
        ["new", "ones", "threes"],
    ],
)
def test_a_comment_stays_with_its_item(text, item, items):
    above = {"one": "  # on one\n", "two": "  # on two\n"}
    beside = {"one": "  # 1", "two": "  # 2", "three": "  # 3"}
    lines = "".join(
        above.get(was, "") + item.format(each) + beside.get(was, "") + "\n"
        for each in items
        for was in [each.removesuffix("s")]
    )
    first, rest = text.partition("\n")[0], text.partition("# 3\n")[2]
    assert edit(lambda data: data.update(a=items), text) == f"{first}\n{lines}{rest}"


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("a: |  # why\n    x\n  # more\n", "y\nz\n", "a: |  # why\n    y\n    z\n  # more\n"),
        ("a: >-  # why\n  x\n  y\n", "y\nz 😀", "a: >-  # why\n  y\n\n  z 😀\n"),
        ("a: |  # why\n  x\n", " y", "a: ' y'  # why\n"),
        ("a: x  # why\n", ["x", "y"], "a:  # why\n- x\n- y\n"),
        ("a:  # why\n- x\n", "y", "a: y  # why\n"),
        ("a:\n- say: 'No #1'  # why\n  end: x\n", ["y"], "a:\n- y  # why\n"),
        ("a: [x,  # 1\n    y]\n", ["x"], "a: [x  # 1\n    ]\n"),
        ("a:\n# Part 1\n\n# on x\n- x\n- y\n", ["y"], "a:\n# Part 1\n- y\n"),
        ("a:\n- x: y\n  # z: y\n- w\n", [{"x": "y"}], "a:\n- x: y\n  # z: y\n"),
        ("a:\n- x  # 1\n- x  # 2\n", ["y", "x"], "a:\n- y  # 1\n- x  # 2\n"),
    ],
)
def test_comments_outlive_a_change_of_shape(before, new, after):
    assert edit(lambda data: data.update(a=new), before) == after


def test_editing_an_anchored_value_leaves_its_aliases_as_they_were():
    edited = edit(lambda data: data["scenarios"][0]["user_data"].update(country="SE"))
    assert "  user_data:\n      zip: 01234   # with its zero\n      country: SE\n" in edited
    assert "user_data: &customer {zip: '01234', country: 'NO'}\n" in edited
    assert edited.count("*customer") == 1


@pytest.mark.parametrize("merges", ["<<: *a, <<: *b", "<<: [*a, *b]", "'<<': x, <<: *b"])
def test_every_merge_is_kept_and_a_quoted_key_is_no_merge(merges):
    text = f"a: &a {{x: 1}}\nb: &b {{x: 2, y: 2}}\nc: {{{merges}, z: old}}\n"
    assert edit(lambda data: data["c"].update(z="new"), text) == text.replace("old", "new")


def test_deleting_a_scenario_keeps_the_comments_around_it_and_the_anchors_in_it():
    edited = edit(lambda data: data["scenarios"].pop(0))
    assert all(text in edited for text in ("# About two", "# The last word", "&fees", "&hello"))


texts = st.text(" \n\t,:#-\"'&*[{é😀\u2028a1", max_size=6) | st.just("word " * 40)
keys = st.sampled_from(["goal", "name", "zip", "a b", "1", "é: #", "<<"])
values = st.recursive(
    texts, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2)
)


def collections_in(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from collections_in(item)


@settings(max_examples=200)
@given(st.sampled_from([FILE, UNUSUAL]), st.data())
def test_any_edits_give_a_file_that_holds_the_new_data(text, draws):
    def change(data):
        for _ in range(draws.draw(st.integers(1, 3))):
            part = draws.draw(st.sampled_from(list(collections_in(data))))
            places = list(part) if isinstance(part, dict) else range(len(part))
            action = draws.draw(
                st.sampled_from(["add", "set", "remove", "turn"] if part else ["add"])
            )
            if action == "remove" and part is not data:
                del part[draws.draw(st.sampled_from(places))]
            elif action == "turn" and isinstance(part, list):
                part.reverse()
            elif action == "set":
                part[draws.draw(st.sampled_from(places))] = draws.draw(values)
            elif isinstance(part, dict):
                part[draws.draw(keys)] = draws.draw(values)
            else:
                part.insert(draws.draw(st.integers(0, len(part))), draws.draw(values))

    edited = edit(change, edit(change, text))
    assert edited.startswith("# The shop's tests\n")
    assert edited.endswith("# The last word\n")


@pytest.mark.parametrize("text", ["# Note\n---\n- goal: é  # why\n", "[\n  {goal: é}\n]"])
def test_a_bare_list_can_gain_a_header(text):
    data = {"name": "Shop", "scenarios": [{"goal": "é"}]}
    edited = edited_yaml(text, data)
    assert data_of(edited) == data
    assert all(line in edited for line in text.splitlines())
