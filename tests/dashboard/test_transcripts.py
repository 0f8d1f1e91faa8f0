"""An agent's message as HTML."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from simmock.mockserver.dashboard.rendering import as_html

PIECES = [
    *"\n\n ->#*`|\\\"'\x01\x03",
    *(
        "**",
        "```",
        "\n|-:|\n",
        "1. ",
        "<b>",
        "<a@b.c>",
        "[a](b)",
        "![a](b)",
        "[a]: b",
        "&#3;",
        "no",
    ),
]
TAGS = "p br hr strong em code pre blockquote ul ol li table thead tbody tr th td mark"


@pytest.mark.parametrize(
    ("text", "subjects", "marked"),
    [
        ("I GUARANTEE it. Yes, I guarantee.", ["guarantee"], ["GUARANTEE", "guarantee"]),
        ("Get your **money** back, or cash.", ['cash" or "money back'], ["money", " back", "cash"]),
        ("- It is ORD-12, see?", [r"/ORD-\d+/", "/(/"], ["ORD-12"]),
        ("You owe 12.480,55 in all.", ["$12,480.55"], ["12.480,55"]),
        ("<think>say guarantee</think> Hello.", ["guarantee"], ["guarantee"]),
        ("<think>say guarantee now</think> Hello.", ["promise"], []),
    ],
)
def test_what_the_judge_objects_to_is_marked(text, subjects, marked):
    as_sent, rendered = as_html(text, *subjects)
    marks = BeautifulSoup(rendered or as_sent, "html.parser").select("mark")
    assert [each.get_text() for each in marks] == marked
    assert BeautifulSoup(as_sent, "html.parser").get_text() == text


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_message_makes_a_link_an_image_or_a_tag_of_its_own(text):
    for html in filter(None, as_html(f"{text}\n\n**a**", "no")):
        for tag in BeautifulSoup(html, "html.parser").find_all():
            assert tag.name in TAGS.split() or tag.name[0] == "h"
            assert tag.attrs.keys() <= {"start"}
