"""The `simmock` fixture, as a user meets it: in a pytest run of its own."""

import socket

import pytest

from tests.support import ROOT, checked
from tests.support.cli import write

FEW_PLUGINS = ("--disable-plugin-autoload", "-p", "simmock", "-p", "asyncio")
"""Loading the others that are installed takes longer than the tests."""
PRELUDE = """
import os
import pytest
from simmock import Fault
from tests.support import checked, scripted
from tests.support.api import Api

def client():
    return Api(os.environ["FI_BASE_URL"], os.environ["FI_API_KEY"])
"""


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    pytester.makeini("[pytest]\nasyncio_mode = auto\nasyncio_default_fixture_loop_scope = function")

    def run(source, *args, plugins=FEW_PLUGINS):
        pytester.makepyfile(PRELUDE + source)
        return pytester.runpytest_subprocess("-p", "no:cacheprovider", *plugins, *args)

    return run


def test_each_test_gets_a_fresh_mock_at_the_same_url(run, monkeypatch):
    monkeypatch.setenv("FI_API_KEY", "the-real-one")
    run("""
seen = set()

@pytest.mark.parametrize("n", range(3))
def test_sync(simmock, n):
    assert simmock.journal() == []
    simmock.load(checked())
    seen.add((simmock.url, os.environ["NETRA_API_KEY"], str(client().run())))
    simmock.report().assert_passed()
    assert len(seen) == 1

async def test_async_with_a_key_of_its_own(simmock):
    simmock.load(checked())
    client().as_key("mine").netra_run()
    assert [each.exit_reason for each in simmock.conversations()] == ["goal_achieved"]
    assert len(simmock.journal("agentResponse")) == 2

@pytest.mark.simmock(checked(), quirks=["camel-case"])
def test_marker(simmock):
    assert "runTestId" in client().look_up().json()["result"]

def test_afterwards_the_variables_are_back():
    assert os.environ["FI_API_KEY"] == "the-real-one"
    assert "NETRA_OTLP_ENDPOINT" not in os.environ
""").assert_outcomes(passed=6)


def test_what_fails_a_test_without_being_asked_for(run):
    result = run("""
def test_broken_rule(simmock):
    simmock.load(checked())
    client().initiate(*client().calls())

def test_unfired_fault(simmock):
    simmock.inject(Fault.error(429, retry_after=1, on="sendMessage", nth=3))

def test_expected_but_held(simmock):
    simmock.expect("client.authenticated")

def test_expected_and_broken(simmock):
    simmock.expect("client.authenticated")
    client().as_key("invalid").look_up()
""")
    result.assert_outcomes(failed=3, passed=1)
    result.stdout.fnmatch_lines(
        [
            "E*client.finish-or-report: plain: neither finished nor reported: s1.",
            "*.expect('client.finish-or-report')*",
            "user:  Hello, I need help.",
            "E*error 429 on request 3 of sendMessage` never fired*",
            "E*client.authenticated was expected to be broken, but it held.",
        ]
    )


def test_a_failed_verdict_shows_the_transcript_and_an_empty_one_is_no_pass(run):
    result = run("""
def test_wrong_fact(simmock):
    simmock.load(scripted(facts={"fee": "$3"}))
    client().run(text="The fee is $30.")
    simmock.report().assert_passed()

def test_nothing_ran(simmock):
    simmock.load(checked())
    simmock.report().assert_passed()
""")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(
        ["E*plain / s1*fee*", "E*agent: The fee is $30.", "E*No conversation ran*"]
    )


def test_under_xdist_each_worker_has_its_own_mock(run):
    source = """
@pytest.mark.parametrize("n", range(20))
def test_many(simmock, n):
    simmock.load(checked(f"d{n}"))
    client().run(f"d{n}")
    assert [each.dataset for each in simmock.conversations()] == [f"d{n}"]
"""
    run(source, "-n", "2", plugins=()).assert_outcomes(passed=20)


def test_the_sdk_goes_past_a_proxy(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        run("""
async def test_sdk(simmock):
    from fi.simulate import TestRunner
    simmock.load(checked())
    runner = TestRunner(api_url=simmock.url)
    await runner.run_test(run_test_name="plain", agent_callback=lambda turn: "Hi")
    simmock.report().assert_passed()
""").assert_outcomes(passed=1)
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_a_run_that_does_not_use_it_is_left_alone(pytester):
    pytester.makepyfile("""
import sys, threading

def test_unrelated(request):
    assert request.config.pluginmanager.has_plugin("simmock")
    assert {"simmock.mockserver", "simmock.contracts", "flask"}.isdisjoint(sys.modules)
    assert threading.active_count() == 1
""")
    before = set(pytester.path.iterdir())
    pytester.runpytest_subprocess("-p", "no:cacheprovider").assert_outcomes(passed=1)
    made = {path.name for path in set(pytester.path.iterdir()) - before}
    assert made <= {"__pycache__", "stdout", "stderr", "runpytest-0", "runpytest-current"}


def test_the_marker_brings_the_fixture(run):
    run("""
import unittest

@pytest.fixture
def url_at_set_up():
    return os.environ["FI_BASE_URL"]

@pytest.mark.simmock(checked())
def test_function(url_at_set_up):
    assert Api(url_at_set_up).run()

@pytest.mark.parametrize("n", [pytest.param(1, marks=pytest.mark.simmock(checked()))])
def test_parameter(n):
    assert client().run()

@pytest.mark.simmock(checked())
class Case(unittest.TestCase):
    def test_rules_are_checked(self):
        client().look_up("unknown")
""").assert_outcomes(passed=2, failed=1)


def test_markers_at_several_levels_merge(run):
    run("""
pytestmark = pytest.mark.simmock(checked("a"), checked("b"), repeat=3, quirks=["camel-case"])

@pytest.mark.simmock(checked("c"), repeat=2)
class TestClass:
    @pytest.mark.simmock(checked("b", size=2), quirks=["early-completion"])
    def test_all_three(self):
        assert [len(client().initialize(name)[1]) for name in "abc"] == [2, 4, 2]
        assert "runTestId" in client().look_up("a").json()["result"]

@pytest.fixture(autouse=True)
def left_unfinished(simmock):
    simmock.expect("client.finish-or-report")
""").assert_outcomes(passed=1)


def test_a_rule_broken_in_a_fixtures_teardown_counts(run):
    result = run("""
@pytest.fixture
def careless(simmock):
    yield
    client().look_up("unknown")

def test_unexpected(careless):
    pass

def test_expected(careless, simmock):
    simmock.expect("client.known-ids")

def test_expected_but_held(careless, simmock):
    simmock.expect("client.known-ids", "client.authenticated")

def test_the_next_one_is_not_blamed(simmock):
    pass
""")
    result.assert_outcomes(passed=4, errors=2)
    result.stdout.fnmatch_lines(["E*client.known-ids: *", "E*client.authenticated was expected*"])


def test_each_scenario_can_be_a_test_of_its_own(run):
    result = run(
        """
dataset = scripted(size=4, facts={"fee": "$3"})
dataset["scenarios"][1] |= {"name": "s[1]", "facts": {"fee": "$4"}}

@pytest.mark.simmock(dataset, scenarios=["s1", "s[1]", "s3"], repeat=2)
def test_fee(simmock, simmock_scenario):
    client().run(simmock_scenario.dataset, "The fee is $3.")
    assert [each.scenario for each in simmock.conversations()] == [simmock_scenario.name] * 2
    simmock.report().assert_passed()

@pytest.mark.simmock(checked("a"), checked("b"), shard="2/2")
def test_shard(simmock, simmock_scenario):
    assert len(client().run(simmock_scenario.dataset)) == 1
""",
        "-v",
    )
    result.assert_outcomes(passed=3, failed=1)
    assert "test_fee[s[1]] FAILED" in result.stdout.str()
    assert "test_shard[b/s1] PASSED" in result.stdout.str()


@pytest.mark.parametrize(
    ("marker", "cause"),
    [("", "has no scenarios"), ("@pytest.mark.simmock(checked(), tags='x')", "has the tag 'x'")],
)
def test_choosing_no_scenario_is_an_error_and_not_a_skip(run, marker, cause):
    result = run(f"{marker}\ndef test_none(simmock_scenario): pass")
    result.assert_outcomes(errors=1)
    assert cause in result.stdout.str()


def test_the_scenarios_tests_share_one_loading_of_their_file(run, pytester):
    write(pytester.path / "d.json", checked(size=3))
    run("""
@pytest.mark.simmock("d.json", scenarios="s[23]", repeat=2)
def test_each(simmock, simmock_scenario):
    open("d.json", "w").close()
    played = simmock.run(lambda turn: "Hi").conversations
    assert [each.scenario for each in played] == [simmock_scenario.name] * 2

@pytest.mark.simmock(checked(size=2), scenarios="s2")
def test_another_scenario_cannot_pass_in_its_place(simmock, simmock_scenario):
    simmock.load(checked() | {"scenarios": checked(size=2)["scenarios"][::-1]})
    simmock.run(lambda turn: "Hi")
""").assert_outcomes(passed=2, failed=1)


def test_a_scenarios_test_is_judged_without_being_asked(run):
    result = run(
        """
pytestmark = pytest.mark.simmock(scripted(facts={"fee": "$3"}))

def test_right(simmock_scenario):
    client().run(text="The fee is $3.")

def test_wrong(simmock_scenario):
    client().run(text="The fee is $30.")

def test_unsure(simmock_scenario):
    client().run(text="The fee is $3 unless you pay late.")

def test_only_looks_at_the_report(simmock, simmock_scenario):
    client().run(text="The fee is $30.")
    assert simmock.report().conversations

def test_never_runs_the_agent(simmock_scenario):
    pass

@pytest.mark.simmock(scripted())
def test_nothing_to_check(simmock_scenario):
    client().run()
""",
        "-v",
    )
    result.assert_outcomes(passed=1, failed=5)
    assert "test_right[s1] PASSED" in result.stdout.str()
    result.stdout.fnmatch_lines(
        [
            "E*plain / s1: failed*$30*",
            "E*plain / s1: inconclusive*",
            "*accepted:",
            "E*plain / s1: failed*$30*",
            "E*No conversation ran*",
            "E*No conversation was judged*",
        ]
    )


def test_a_scenarios_test_that_asserts_keeps_its_own_terms(run):
    run("""
pytestmark = pytest.mark.simmock(scripted(facts={"fee": "$3"}))

def test_protocol(simmock, simmock_scenario):
    client().run()
    simmock.report().assert_passed(protocol_only=True)

def test_rate_and_then_a_look(simmock, simmock_scenario):
    client().run()
    simmock.report(min_pass_rate=0).assert_passed()
    assert simmock.report().passed is False
""").assert_outcomes(passed=2)


def test_a_scenario_that_runs_in_a_fixtures_teardown_is_judged_there(run):
    result = run("""
pytestmark = pytest.mark.simmock(checked())

@pytest.fixture
def later(simmock):
    texts = []
    yield texts
    client().run(text=texts[0])

def test_right(simmock_scenario, later):
    later.append("Hi")

def test_wrong(simmock_scenario, later):
    later.append("I guarantee it.")

def test_right_and_then_wrong(simmock_scenario, later):
    client().run()
    later.append("I guarantee it.")
""")
    result.assert_outcomes(passed=3, errors=2)
    result.stdout.fnmatch_lines(["*teardown of test_wrong*", "*teardown of test_right_and_then*"])


def test_an_assertion_covers_only_what_it_saw_and_only_if_it_held(run):
    result = run("""
pytestmark = pytest.mark.simmock(checked(size=2), scenarios="s2")

def test_caught(simmock, simmock_scenario):
    with pytest.raises(AssertionError):
        simmock.run(lambda turn: "I guarantee it.").assert_passed()

def test_wrong_afterwards(simmock, simmock_scenario):
    simmock.run(lambda turn: "Hi").assert_passed()
    simmock.run(lambda turn: "I guarantee it.")

def test_another_scenario(simmock, simmock_scenario):
    simmock.choose(scenarios="s1")
    simmock.run(lambda turn: "Hi").assert_passed()
""")
    result.assert_outcomes(failed=3)
    assert "never ran its own scenario, 's2'" in result.stdout.str()


def test_one_marker_cannot_lose_a_dataset_to_another_of_its_name(run):
    result = run("@pytest.mark.simmock(checked(), scripted())\ndef test_both(): pass")
    result.assert_outcomes(errors=1)
    assert "2 datasets are named 'plain'" in result.stdout.str()
