"""Waiting for traces. The clock is the test's own, and moves only when the mock sleeps."""

import threading

import pytest

from simmock import MockServer
from simmock.mockserver.platforms import telemetry
from simmock.mockserver.platforms.telemetry import wait_for_traces
from tests.support import scripted
from tests.support.api import Api
from tests.traces.otlp import (
    FIRST,
    FORBIDS_REFUND,
    NEEDS_REFUND,
    SECOND,
    calls,
    converse,
    export,
    root,
    tool,
)


class Clock:
    def __init__(self):
        self.now, self.due = 0.0, []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        while self.due and self.due[0][0] <= self.now:
            self.due.pop(0)[1]()

    def waited(self, api, **options):
        before = self.now
        wait_for_traces(api.mock, 6, **options)
        return round(self.now - before, 1)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(telemetry, "time", Clock())
    return telemetry.time


def test_missing_traces_are_waited_for_once_and_only_if_someone_will_look(serve, clock):
    ordinary, needy = converse(serve(scripted())), converse(serve(NEEDS_REFUND))
    assert [clock.waited(ordinary), clock.waited(ordinary, always=True)] == [0, 6]
    assert [clock.waited(needy), clock.waited(needy)] == [6, 0]


@pytest.mark.parametrize(
    "dataset",
    [
        FORBIDS_REFUND,
        scripted(success={"refuses": True}),
        scripted() | {"guidelines": {"never_call": "refund"}},
        scripted(tags="refund")
        | {"evaluators": {"use": "goal_fulfillment", "variables": {"tools_called": "tags"}}},
    ],
)
def test_every_check_on_tools_waits_for_traces(serve, clock, dataset):
    assert clock.waited(converse(serve(dataset))) == 6


def test_a_client_that_names_no_trace_is_not_waited_for(serve, clock):
    assert clock.waited(converse(serve(NEEDS_REFUND), (None, None)), always=True) == 0


def test_a_wait_lingers_until_exports_are_quiet_and_not_again(serve, clock):
    api = converse(serve(FORBIDS_REFUND))
    export(api, root(FIRST), root(SECOND))
    clock.due = [(0.5, lambda: export(api, tool())), (1.0, lambda: export(api, tool(SECOND)))]
    assert [clock.waited(api), clock.waited(api)] == [1.8, 0]
    assert len(calls(api)) == 2


def test_a_client_that_is_never_quiet_is_given_up_on(serve, clock):
    api = converse(serve(FORBIDS_REFUND))
    clock.due = [(n / 2, lambda: export(api, root(FIRST), root(SECOND))) for n in range(20)]
    assert clock.waited(api) == 6


def test_the_fixture_waits_for_a_late_trace():
    with MockServer(NEEDS_REFUND) as server:
        api = converse(Api(server.url, server.api_key))
        late = threading.Timer(0.3, export, (api, tool(), root(FIRST), root(SECOND)))
        late.start()
        server.report().assert_passed()
        late.join()
