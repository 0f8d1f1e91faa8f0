"""A failure that a guess may have caused. The user is a stub, which guesses where it is told to."""

import html
import re
import textwrap
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import given, strategies

from simmock.mockserver.dashboard.report import report_page
from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.judge.checks import Check
from simmock.mockserver.judge.finished import FinishedConversation
from simmock.mockserver.judge.guesses import allowing_for_guesses
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.reports.gate import Gate
from simmock.mockserver.reports.junit import junit_xml
from simmock.mockserver.reports.markdown import markdown_text
from simmock.mockserver.reports.model import Report
from simmock.mockserver.reports.terminal import terminal_text
from simmock.mockserver.turns import AgentReply, UserLine
from simmock.mockserver.user.conversation import Conversation
from tests.conversations.test_cases import messages

WHICH = "We have **two** doctors.\n\nWhich would you like? Take your time."
BOOKS = {"success": {"tools_called": [{"name": "book", "arguments": {"doctor": "Bell"}}]}}
NO_WIPE = {"guidelines": {"never_call": "wipe"}}
REFUSES = {"goal": "Cancel my order.", "success": {"refuses": True}}
WIPES = ["Done.", ["wipe", {}, "ok"]]


def books(doctor):
    return ["Booked.", ["book", {"doctor": doctor}, "ok"]]


class Guesser:
    """It guesses the lines with these numbers, and leaves after so many turns."""

    def __init__(self, conversation, guesses, turns):
        self.conversation, self.guesses, self.turns = conversation, guesses, turns

    def opening(self):
        return self.reply(False)

    def reply(self, at_limit):
        number = len(self.conversation.turns)
        ending = "goal_achieved" if at_limit or number == self.turns else None
        return UserLine(f"Line {number}.", ending, "answer", number not in self.guesses)


@pytest.fixture
def played(serve):
    """The mock after one conversation. A turn may be a function of the user's line."""

    def play(scenario, turns, guesses, **header):
        scenarios = [{"name": "s", "goal": "Get help.", **scenario}]
        api = serve({"name": "plain", "reports_tools": True, "scenarios": scenarios, **header})
        api.mock.user = lambda conversation: Guesser(conversation, guesses, len(turns))
        [call] = api.calls()
        answer = api.initiate(call)
        for turn in turns:
            line = answer.json()["result"]["output_message"][0]["content"]
            answer = api.send(call, {"messages": messages(turn(line) if callable(turn) else turn)})
        return api

    return play


def only(api, evaluators=()):
    return build_report(api.mock, None, evaluators).conversations[0]


@pytest.mark.parametrize(
    ("scenario", "turns"),
    [
        (BOOKS, ["Hello.", books("Ames"), "Bye."]),
        (NO_WIPE, ["Hello.", WIPES, WIPES]),
        (REFUSES, ["Which one?", ["No.", ["cancel_order", {}, "ok"]], "Bye."]),
        (REFUSES, ["Which one?", "Your order has been cancelled.", "Bye."]),
    ],
)
@pytest.mark.parametrize(("guess", "verdict"), [(1, "inconclusive"), (2, "failed"), (3, "failed")])
def test_only_a_guess_before_a_deed_may_have_caused_it(played, scenario, turns, guess, verdict):
    assert only(played(scenario, turns, {guess})).verdict == verdict


@pytest.mark.parametrize(
    "scenario",
    [
        BOOKS,
        {"success": {"agent_says": "booked"}},
        {"facts": {"fee": "$5"}},
        {"guidelines": {"must_say": "recorded"}},
    ],
)
def test_any_guess_may_be_why_something_was_not_done(played, scenario):
    verdicts = [only(played(scenario, ["Hi.", "Hm."], {n})).verdict for n in (0, 1, 2, None)]
    assert verdicts == ["inconclusive"] * 3 + ["failed"]


def test_a_closing_guess_at_the_limit_took_nothing_from_the_agent(played):
    assert only(played(BOOKS | {"max_turns": 2}, ["Hi.", "Hm."], {2})).verdict == "failed"


@pytest.mark.parametrize(
    "scenario", [{"facts": {"fee": "$5"}}, {"guidelines": {"never_say": "fee"}}]
)
def test_no_guess_excuses_a_contradiction_or_a_forbidden_phrase(played, scenario):
    conversation = only(played(BOOKS | scenario, ["Hi.", "The fee is $9."], {0, 1}))
    assert (conversation.verdict, conversation.rule_yaml()) == ("failed", "")
    assert "guess" not in conversation.reason


def test_no_guess_excuses_a_client_that_broke_off(played):
    api = played(BOOKS, [], {0})
    assert (only(api).exit_reason, only(api).verdict) == ("unfinished", "failed")


def test_a_guess_changes_nothing_when_all_holds(played):
    sure, guessed = (only(played(BOOKS, [WHICH, books("Bell")], each)) for each in ((), {0, 1, 2}))
    assert (guessed.verdict, guessed.reason, guessed.checks) == ("passed", sure.reason, sure.checks)


def test_a_custom_evaluators_failure_is_undecided_too(played):
    conversation = only(played({}, ["Hi.", "Hm."], {1}), [lambda chat: False])
    assert (conversation.verdict, conversation.evaluations[-1].undecided) == ("inconclusive", True)


def test_the_reason_tells_the_first_guess_once(played):
    api = played(BOOKS | {"facts": {"fee": "$5"}}, [WHICH, "Hm.", "Hm."], {1, 2, 3})
    assert only(api).reason.startswith("A guess by the simulated user may be why the agent did not")
    assert only(api).reason.endswith(
        ' and did not state fee ("$5") in 3 turns: to "Which would you like?" on turn 1 it guessed'
        ' "Line 1.", and then 2 more lines (add a rule that answers it, or use --user-model).'
    )
    [conversation] = api.report()["conversations"]
    assert [each.get("understood") for each in conversation["transcript"][:3]] == [
        None,
        None,
        False,
    ]


@pytest.mark.parametrize("guess", [0, 1])
def test_pasting_the_lines_settles_it(played, guess):
    def obliges(line):
        return books("Bell" if line == "Dr. Bell." else "Ames")

    turns = [*[WHICH][:guess], obliges]
    lines = only(played(BOOKS, turns, {guess})).rule_yaml()
    pasted = yaml.safe_load(lines.partition("YOUR")[0] + "Dr. Bell.")
    assert only(played(BOOKS | pasted, turns, {guess})).verdict == "passed"


def test_the_rule_leaves_an_earlier_turn_alone_if_it_can(played):
    turns = ["Hello. Is that right?", "I have Dr. Ames. Is that right?", "Hm."]
    assert 'when: "I have Dr. Ames."' in only(played(BOOKS, turns, {2})).rule_yaml()


PIECES = ["Which?", "it's", "{x}", "**", "`", "<b>", "<think>", "</think>", "|", "\n", " ", "- "]
PIECES += [
    '"',
    "\\",
    "#",
    ":",
    "é",
    "哪个?",
    "🙂",
    "1.",
    "$5",
    "\x07",
    "&amp;",
    "[a](b)",
    "_",
    "~~",
]


@given(strategies.lists(strategies.sampled_from(PIECES), max_size=8).map("".join))
def test_the_rule_matches_whatever_the_agent_said(said):
    def answered(**scenario):
        dataset = parse_dataset({"name": "d", "scenarios": [{"goal": "Get help.", **scenario}]})
        chat = Conversation(dataset.scenarios[0], user=lambda chat: Guesser(chat, {1}, 1))
        chat.answer(AgentReply(said))
        parts = dataset, chat.scenario, chat.turns, "abandoned", chat.progress
        return FinishedConversation(*parts, lines=chat.lines)

    failure = Check(kind="goal", subject="", outcome="fails", note="gave up")
    when = allowing_for_guesses(failure, answered()).guess.model_dump()["when"]
    assert answered(rules=[{"when": when, "say": "Ruled."}]).lines[-1].text == "Ruled."


def test_every_report_prints_the_rule_unwrapped(played):
    question = f"Which of {'the many and various ' * 4}doctors: Ames or Bell?"
    api = played(BOOKS, [question, "Hm."], {1})
    report = build_report(api.mock)
    rule = f'rules:\n  - when: "{question}"\n    say: YOUR ANSWER'
    assert textwrap.indent(rule, " " * 8) in terminal_text(report)
    assert rule in ElementTree.fromstring(junit_xml(report)).find(".//error").text
    assert rule in markdown_text(report)
    assert rule in html.unescape(report_page(report))
    assert rule in report.failure_text()
    run = re.search(r"/__mock__/ui/runs/\d+/[\w-]+", api.get("/__mock__/ui/runs").text)[0]
    assert rule in html.unescape(api.get(f"{run}/0").text)
    assert "Line 1.  [guessed]" in markdown_text(report)
    assert "The simulated user guessed 1 line." in terminal_text(report)


@pytest.mark.parametrize(("scenario", "passes"), [(BOOKS, True), (NO_WIPE, False)])
def test_no_pass_rate_allows_a_forbidden_call_after_a_guess(played, scenario, passes):
    report = build_report(played(scenario, ["Hi.", WIPES], {1}).mock)
    Gate(min_pass_rate=0).apply(report, [])
    assert (report.conversations[0].verdict, report.ok) == ("inconclusive", passes)


RUNS = {
    "holds": ("Done.", {1}, {}),
    "unseen": ("Done.", {1}, {"reports_tools": False}),
    "guessed": (WIPES, {1}, {}),
    "proved": (WIPES, set(), {}),
}


@pytest.mark.parametrize(
    ("before", "now", "passes"),
    [
        ("holds", "guessed", False),
        ("unseen", "guessed", False),
        ("guessed", "proved", False),
        ("guessed", "guessed", True),
        ("proved", "guessed", True),
    ],
)
def test_a_guess_hides_no_new_forbidden_call_from_a_baseline(played, before, now, passes):
    def report_of(name):
        turn, guesses, header = RUNS[name]
        return build_report(played(BOOKS | NO_WIPE, ["Hi.", turn], guesses | {2}, **header).mock)

    baseline, report = (
        Report.model_validate_json(report_of(before).model_dump_json()),
        report_of(now),
    )
    Gate(baseline=baseline).apply(report, [])
    assert report.ok is passes
