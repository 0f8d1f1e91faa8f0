import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from simmock.mockserver.english.actions import action_stance
from simmock.mockserver.english.message import Reading, Readings
from simmock.mockserver.english.patterns import spans
from simmock.mockserver.turns import AgentReply, Turn


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("It is **done**, _really_.", "It is done, really."),
        ("<p>It is <b>do</b>ne &amp; paid.</p><p>Bye<br>now</p>", "It is done & paid.\nBye\nnow"),
        ("<div>\n\n    <p>Indented.</p>\n</div>", "Indented."),
        ("<style>p {}</style><!-- a note -->\n\nHi", "Hi"),
        ("<think>Say yes.</think>No.", "No."),
        ("No.<THINKING>cut off", "No."),
        ("Say yes.\n</think>\nNo.", "No."),
        ("~~$75~~ $60", "$60"),
        ("**Total:**$50", "Total:$50"),
        ("Card ****4821, order_number 2 * 3 < 7", "Card ****4821, order_number 2 * 3 < 7"),
        ("See [the form](https://a.example/f).", "See the form (https://a.example/f)."),
        ("Write to <jo@example.com>.", "Write to jo@example.com."),
        ("cafe\u0301 guar\u00adantee\u00a0ＯＫ don’t", "café guarantee OK don't"),
        ("42.", "42."),
        ("<table><tr>\n<td><p>Fee</p></td>\n<td>$5<br>each</td></tr></table>", "Fee | $5 each"),
        ("<table><tr><td>Fee<td>$5</table>", "Fee | $5"),
        ("<del>a <del>b</del> c</del> d", "d"),
        ("One.\r\nTwo.\rThree.", "One.\nTwo.\nThree."),
        ("a\ud800 **b**", "a b"),
        ("<![oops[ x ]]>", "<![oops[ x ]]>"),
    ],
    ids=ascii,
)
def test_the_visible_text(raw, text):
    assert Reading(raw).text == text


def test_lines_keep_their_place_in_the_layout():
    raw = "**Options**\n\n3. Train\n   - Slow\n4. Plane\n  - Fast\n\n• Boat\n\n"
    raw += "| a | b |\n|-|-|\n| 1 | 2 |"
    lines = Reading(raw).lines
    assert lines == [
        ("Options", "heading", 0),
        ("Train", "item", 1),
        ("Slow", "item", 2),
        ("Plane", "item", 1),
        ("Fast", "item", 2),
        ("Boat", "item", 1),
        ("a | b", "heading", 0),
        ("1 | 2", "row", 1),
    ]


PIECES = ["<table>", "<tr>", "<td>", "</td>", "</ul>", "<ol start=x>", "<li>", "<a href>", "</a>"]
PIECES += [
    "<think>",
    "</think>",
    "**",
    "|",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "&#x0;",
    "<!",
    "é",
    "a. ",
    "?",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_message_has_tidy_lines_and_sentences(raw):
    reading = Reading(raw, ["a. é?"])
    assert all(line.text and "\n" not in line.text for line in reading.lines)
    assert all(sentence.text in sentence.line.text for sentence in reading.own)


def test_a_message_is_read_once():
    turns = [Turn("Hi.", AgentReply("Hello."))]
    readings, calls = Readings(turns), []

    def read(reading):
        calls.append(reading.raw)

    readings[-1].part(read)
    turns.append(Turn("Help.", AgentReply("Yes.")))
    readings[0].part(read)
    assert calls == ["Hello."]
    assert readings[-1].heard == ["Hi.", "Help."]


@pytest.mark.parametrize(
    ("text", "stretch", "stance"),
    [
        ("It takes 5 days.", "5 days", "asserted"),
        ("If you wish, it takes 5 days.", "5 days", "asserted"),
        ("It does not take 5 days.", "5 days", "denied"),
        ("I can't promise 5 days.", "5 days", "denied"),
        ("It does not, sadly, take 5 days.", "5 days", "denied"),
        ("It takes a week rather than 5 days.", "5 days", "denied"),
        ("5 days is not an option.", "5 days", "denied"),
        ("5 days was wrong.", "5 days", "denied"),
        ("No problem it takes 5 days.", "5 days", "asserted"),
        ("It won't ship for less than 5 days.", "5 days", "asserted"),
        ("Once it arrives and is refunded, I'll write.", "refunded", "supposed"),
        ("After you've been refunded, I'll write.", "refunded", "supposed"),
        ("After 30 days it is refunded.", "refunded", "asserted"),
        ("If it took 5 days, I would say.", "5 days", "supposed"),
        ("I wish it took 5 days.", "5 days", "supposed"),
        ("You said it takes 5 days.", "5 days", "attributed"),
    ],
)
def test_stance(text, stretch, stance):
    [sentence] = Reading(text).sentences
    assert action_stance(sentence, *re.search(stretch, text).span()) == stance


ATOMS = [
    "a",
    "é",
    " ",
    "0",
    "<",
    ".",
    r"\w",
    r"\W",
    r"[\w-]",
    r"[^\w ]",
    r"[^\W\d]",
    "[^a]",
    "(a|é)",
]
PARTS = st.sampled_from([r"\b", r"\B", "^"]) | st.tuples(
    st.sampled_from(ATOMS), st.sampled_from(["", "+", "{2}"])
).map("".join)


@given(st.lists(PARTS, min_size=1, max_size=4).map("".join), st.text("aéж 01<>-\n", max_size=8))
@example(r"\w+", "é\n1")
@example(r"\B.+", "\n>é")
def test_patterns_know_letters_as_python_does(regex, text):
    text += "é"
    expected = [match.span() for match in re.finditer(regex, text) if match[0]]
    assert [(start, end) for start, end in spans(regex, text) if start < end] == expected


@pytest.mark.parametrize(
    ("regex", "text", "matches"),
    [
        (r"(?i)\bassuré\b", "C'est ASSURÉ.", True),
        (r"\bassuré\b", "Elle est assurée.", False),
        (r"\bassur\b", "C'est assuré.", False),
        (r"\b(assuré|assurée)\b", "Elle est assurée.", True),
        (r"(?m)^\w+$", "a b\nété\nc d", True),
        (r"\b\Qa.é\E\b", "a.é", True),
        (r"\bVIP\b", "您是VIP客户", True),
    ],
)
def test_word_edges_in_other_scripts(regex, text, matches):
    assert bool(list(spans(regex, text))) is matches
