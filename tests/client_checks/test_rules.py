"""Each rule is tripped by a client that is wrong in one small way, and by none that is right."""

import time
from contextlib import suppress

import pytest

from simmock import FutureAgiClient, reference
from simmock.client_checks import check_client
from simmock.contracts.client.rules import RULES
from tests.client_checks import broken_clients as everyday
from tests.client_checks.specimen import Failed, Specimen, specimen

F, N = "futureagi", "netra"

BROKEN = [
    (F, "reports=FAILED", "once", "valid-request finish-or-report"),
    (F, "forgets-keys=report", "once", "authenticated finish-or-report"),
    (N, "invents-an-id", "plain", "known-ids"),
    (F, "batches=2", "scenarios", "fetch-every-batch exit-nonzero"),
    (F, "counts", "scenarios", "batch-after-last exit-zero"),
    (F, "opens-twice", "once", "initiate-once"),
    (F, "last-word", "plain", "send-after-end"),
    (N, "last-word", "plain", "send-after-end"),
    (F, "reports=completed", "once", "finish-or-report"),
    (F, "never-reports=endless", "turns.endless", "finish-or-report"),
    (N, "never-reports=truncated", "fault.turn", "finish-or-report"),
    (F, "abandons-the-rest", "once", "finish-or-report"),
    (N, "skips-one", "turns.mixed", "finish-or-report exit-nonzero"),
    (F, "cap=49", "turns.50", "sustain-turns"),
    (N, "needs-optional", "answers", "valid-answers"),
    (F, "needs-a-closing-line", "text", "empty-closing-line"),
    (N, "no-astral", "text", "any-unicode"),
    (N, "pessimist", "name", "exit-zero"),
    (N, "last-one-counts", "once", "exit-nonzero"),
    (N, "retries=10 resends impatient", "retry-after once", "retry-after no-resend"),
    (F, "follows=x-secret-key", "redirect", "keep-keys"),
    (F, "cap=201", "turns.endless", "give-up"),
    (N, "leaves-run-open", "once", "close-run"),
    (F, "batches-first forgets-held-calls", "fault.*batch", "release-calls"),
    *(
        (F, trait, "name", "quote-names")
        for trait in (
            "quotes-nothing",
            "quotes-as-a-form",
            "quotes-twice",
            "leaves-question-marks",
            "leaves-hashes",
            "leaves-percents",
            "trims-names",
        )
    ),
    (N, "fixed-name", "name", "quote-names"),
    *((F, f"strict-at-depth={depth}", "answers", "unknown-fields") for depth in range(3)),
    *((N, f"strict-at-depth={depth}", "answers", "unknown-fields") for depth in range(3)),
    (F, "needs-optional", "answers", "valid-answers"),
    (F, "ascii-only", "text", "any-unicode"),
    (F, "latin-1", "text", "any-unicode"),
    (N, "cap=49", "turns.50", "sustain-turns"),
    (F, "cap=1", "plain", "runs-to-end"),
    (F, "speaks-first", "plain", "send-before-initiate"),
    (N, "answers-twice", "plain", "answer-once"),
    (N, "opens-twice", "plain", "initiate-once"),
    *(
        (F, f"swallows={step}", f"fault.{step}", "exit-nonzero")
        for step in ("look-up", "start", "batch", "open", "turn")
    ),
    (F, "retries=11", "fault.turn.500", "no-retry-storm"),
    (N, "spins=not-json", "fault.start", "no-retry-storm"),
    (F, "spins=500", "fault.report", "no-retry-storm"),
    (F, "retries=1 resends", "once.turn", "no-resend"),
    (N, "follows=authorization", "redirect", "keep-keys"),
    (N, "hangs=truncated", "fault.turn.truncated", "terminates"),
]
"""Each is held to the plain case and to those that matter to it. Right clients get them all."""

EVERYDAY = [
    (everyday.SharesTheLine, (F, N), "turns.mixed", "own-chat"),
    (everyday.AnswersTheFirstLine, (F, N), "plain", "latest-line"),
    (everyday.RepliesAsATool, (F,), "plain", "agent-speaks"),
    (everyday.SendsNull, (N,), "plain", "agent-speaks"),
    (everyday.ReadsLatin1, (N,), "text.accents", "any-unicode"),
    (everyday.CutsReplies, (F,), "text.long", "intact-text"),
    (everyday.KeepsOneLineOfText, (N,), "text.escapes", "intact-text"),
    (everyday.SendsTwice, (F,), "plain", "latest-line"),
    (everyday.SendsTwice, (N,), "plain", "answer-once send-after-end"),
    (everyday.StopsAfterOneTurn, (F, N), "plain", "finish-or-report exit-nonzero"),
    (everyday.CachesTheReply, (F, N), "turns.mixed", "own-chat latest-line"),
    (everyday.SendsTheRepr, (F,), "text.escapes", "intact-text"),
    (everyday.AnswersItself, (F,), "plain", "latest-line"),
    (everyday.ResendsTheHistory, (F,), "plain", "no-history"),
    (everyday.DropsTheLast, (F, N), "plain", "finish-or-report exit-nonzero"),
    (everyday.FailsWhatEnded, (F, N), "plain", "runs-to-end exit-nonzero"),
    (everyday.StartsTwice, (F,), "plain", "fetch-every-batch"),
    (everyday.StartsTwice, (N,), "plain", "finish-or-report close-run"),
    (everyday.SwapsReplies, (F, N), "turns.mixed", "own-chat"),
    (everyday.GoesOnAfterSilence, (F,), "text.empty*", "send-after-end empty-closing-line"),
    (everyday.ClosesFirst, (N,), "plain", "send-after-end runs-to-end"),
    (everyday.StopsAfterFiveTurns, (F, N), "turns.50", "sustain-turns exit-nonzero"),
    (everyday.PutsTheKeyInTheQuery, (F, N), "plain", "keys-in-headers"),
    (everyday.ShrugsAt401, (F, N), "fault.*.401", "exit-nonzero"),
    (everyday.EscapesHtml, (N,), "text.escapes", "intact-text"),
]

AGENTS = {
    "canned": lambda lines: "How can I help?",
    "shouts": lambda lines: lines[-1].upper(),
    "quotes-every-line": " / ".join,
    "quotes-a-part": lambda lines: f"About {lines[-1][:11]}",
    "echoes-at-times": lambda lines: lines[-1] if len(lines) % 2 else "Go on.",
}


def broken_rules(report):
    return {each.rule.removeprefix("client.") for each in report.rules if each.failures}


@pytest.mark.parametrize(("platform", "traits", "cases", "expected"), BROKEN)
def test_a_broken_client_trips_its_rules_and_no_others(platform, traits, cases, expected):
    timeout = 0.5 if "hangs" in traits else 60
    client, cases = specimen(*traits.split()), ["plain", *cases.split()]
    report = check_client(client, platform, cases=cases, strict=True, timeout=timeout)
    assert broken_rules(report) == set(expected.split())
    assert report.passed is (expected == "release-calls")


@pytest.mark.parametrize(
    ("kind", "platform", "cases", "expected"),
    [(kind, each, *rest) for kind, platforms, *rest in EVERYDAY for each in platforms],
)
def test_an_everyday_bug_is_caught(kind, platform, cases, expected):
    report = check_client(everyday.client(kind), platform, cases=cases, strict=True)
    assert broken_rules(report) == set(expected.split())
    assert report.passed is (expected == "intact-text")


@pytest.mark.parametrize("agent", AGENTS)
def test_a_right_client_passes_however_its_agent_echoes(agent):
    def client(env):
        sender = FutureAgiClient(env["FI_BASE_URL"], env["FI_API_KEY"], env["FI_SECRET_KEY"])
        sender.run(env["SIMMOCK_DATASET"], AGENTS[agent])

    report = check_client(client, cases=["turns.mixed", "text", "once.turn"], strict=True)
    assert (report.passed, report.findings) == (True, [])
    if agent == "canned":
        [own_chat] = [each for each in report.rules if each.rule == "client.own-chat"]
        assert (own_chat.status, "an agent that echoes" in own_chat.note) == ("skipped", True)


def test_every_rule_has_a_broken_client():
    clients = BROKEN + EVERYDAY
    tripped = {f"client.{rule}" for *_, rules in clients for rule in rules.split()}
    assert tripped == {rule.id for rule in RULES}


@pytest.mark.parametrize(
    ("platform", "traits"),
    [
        (F, "retries=10 concurrent batches-first tidy follows cap=200"),
        (N, "retries=10 concurrent old tidy follows cap=200"),
        (F, "stops batches-first cap=50 reports=cancelled"),
        (F, "stops concurrent cap=50"),
        (N, "stops cap=51"),
    ],
)
def test_a_right_client_of_any_style_passes_every_rule(platform, traits):
    report = check_client(specimen(*traits.split()), platform, strict=True, jobs=4)
    assert {each.status for each in report.rules} == {"passed"}, report.findings


@pytest.mark.parametrize("platform", [F, N])
def test_the_reference_client_passes_every_rule(platform):
    report = check_client(reference.run, platform, strict=True, jobs=4)
    assert {each.status for each in report.rules} == {"passed"}, report.findings


@pytest.mark.parametrize("platform", [F, N])
def test_a_retry_after_a_lost_answer_breaks_no_must(platform):
    client = specimen("retries=10", "resends")
    report = check_client(client, platform, cases=["once", "fault.*.dropped", "fault.*.truncated"])
    assert (report.passed, broken_rules(report)) == (True, {"no-resend"})


def test_a_client_that_reads_the_call_before_it_goes_on_is_not_resending():
    class Careful(Specimen):
        def request(self, step, method, path, body=None):
            with suppress(Failed):
                return super().request(step, method, path, body)
            super().request("read", "GET", path.removesuffix("chat/send-message/"))
            return super().request(step, method, path, body)

    report = check_client(lambda env: Careful(env, []).run(), cases="once.turn.dropped")
    assert {each.rule: each.status for each in report.rules}["client.no-resend"] == "passed"


def test_a_client_that_never_heard_the_end_may_not_exit_with_zero():
    """Its blind retries carry the conversation to its end on the server."""
    client = specimen("retries=10", "resends", "swallows=turn", "never-reports")
    assert "exit-nonzero" in broken_rules(check_client(client, cases="fault.turn.dropped"))


def test_an_oddity_is_not_blamed_for_what_fails_without_it():
    report = check_client(specimen("cap=1"), cases="text.astral")
    statuses = {each.rule: each.status for each in report.rules}
    assert (statuses["client.runs-to-end"], statuses["client.any-unicode"]) == ("failed", "skipped")


def test_a_run_that_was_left_unplayed_does_not_pass_for_run_to_its_end():
    report = check_client(everyday.client(everyday.StartsTwice), N, cases="plain")
    assert {each.rule: each.status for each in report.rules}["client.runs-to-end"] == "skipped"


def test_should_rules_fail_only_under_strict():
    client = specimen("follows=x-api-key")
    assert check_client(client, cases="redirect").passed
    assert not check_client(client, cases="redirect", strict=True).passed


@pytest.mark.parametrize("status", [0, 1])
@pytest.mark.parametrize(
    "options", [{}, {"rules": ["client.no-retry-storm"]}, {"skip": ["client.runs-to-end"]}]
)
def test_a_client_that_makes_no_request_never_passes(status, options):
    report = check_client(lambda env: status, **options)
    assert not report.passed
    assert any("made no request" in finding.message for finding in report.findings)


def test_a_client_for_the_other_platform_is_told_so():
    report = check_client(lambda env: reference.run(env | {"SIMMOCK_PLATFORM": N}))
    assert not report.passed
    assert any("Give --platform netra" in finding.message for finding in report.findings)


def test_a_hang_ends_the_check_and_the_function():
    runs, stopped = [], []

    def hangs(env):
        runs.append(env)
        try:
            specimen()(env)
            while True:
                time.sleep(0.01)
        finally:
            stopped.append(env)

    report = check_client(hangs, timeout=0.3)
    assert (broken_rules(report), len(runs)) == ({"terminates"}, 1)
    assert "1 of " in report.title
    time.sleep(0.2)
    assert stopped == runs


def test_a_coroutine_function_and_its_exception_count():
    async def client(env):
        specimen()(env)
        raise ValueError("No luck.")

    with pytest.raises(AssertionError, match=r"(?s)client\.exit-zero.*ValueError: No luck\."):
        check_client(client, cases="plain").assert_passed()
