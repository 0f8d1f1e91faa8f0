"""Tool calls that belong to no turn, and whether a client has shown any tool at all."""

import time

import pytest

from simmock.mockserver.settings import MB, Limits
from simmock.mockserver.state.traces import MOST_STRAYS
from simmock.mockserver.turns import Stray, ToolView
from tests.support import scripted
from tests.traces.otlp import ELSEWHERE, FIRST, converse, export, play, play_run, root, tool, views

NONE, MAYBE, CERTAIN = [], [False], [True]


def blame(api):
    return [[stray.is_certain for stray in view.strays] for view in views(api)]


def shown(api):
    return [view.shown for view in views(api)]


def test_the_only_conversation_made_it(api):
    play_run(api, 1000)
    assert views(api) == [ToolView(shown=False, is_traced=True)]
    export(api, tool(ELSEWHERE, arguments={"a": 1}, parent=""))
    assert views(api) == [ToolView(True, "", True, (Stray("refund", '{"a": 1}', "ok", True),))]


@pytest.mark.parametrize("start", [0, 999, 1010, 1500, 2050, 2101, 2**64 - 1])
def test_a_thread_may_outlive_its_conversation_so_a_stray_may_be_anyones(serve, start):
    api = serve(scripted(size=3))
    play_run(api, 1000, 1050, 2000)
    export(api, tool(ELSEWHERE, start=start))
    assert blame(api) == [MAYBE] * 3


def test_calls_in_a_shared_trace_are_strays_of_all_who_share_it(serve):
    api = converse(serve(scripted(size=2)), (FIRST, FIRST))
    export(api, tool(), root(FIRST))
    assert blame(api) == [MAYBE, MAYBE]


def test_a_call_of_a_turn_that_is_not_yet_in_leaves_finished_conversations_alone(serve):
    api = serve(scripted(size=2))
    run, (first, second) = api.initialize()
    export(api, *play(api, run, first, 1000))
    api.first_turn(run, second)
    export(api, tool(ELSEWHERE, start=2000))
    assert blame(api) == [NONE, MAYBE]
    api.close_run(run)
    assert blame(api) == [MAYBE, MAYBE]


def test_one_from_before_the_first_run_is_kept_but_is_not_certain(api):
    export(api, tool(ELSEWHERE))
    play_run(api, 1000)
    assert blame(api) == [MAYBE]


@pytest.mark.parametrize("start", [0, 1010])
def test_one_from_an_earlier_run_does_not_reach_a_later_run(api, start):
    play_run(api, 1000)
    export(api, tool(ELSEWHERE, start=start))
    play_run(api, 1000)
    assert (blame(api), shown(api)) == ([CERTAIN, NONE], [True, False])


def test_one_from_a_later_run_does_not_reach_an_earlier_run(api):
    play_run(api, 1000)
    play_run(api, 1000)
    export(api, tool(ELSEWHERE))
    assert blame(api) == [NONE, CERTAIN]


def test_its_own_time_counts_when_it_arrives_during_the_next_run(api):
    play_run(api, 1000)
    late = tool(ELSEWHERE, start=time.time_ns())
    play_run(api, 2000)
    export(api, late)
    assert blame(api) == [CERTAIN, NONE]


def test_runs_that_overlap_share_it(serve):
    api = serve(scripted(), scripted("other"))
    run, [item] = api.initialize()
    play_run(api, 1000, dataset="other")
    export(api, *play(api, run, item, 2000), tool(ELSEWHERE))
    assert blame(api) == [MAYBE, MAYBE]


@pytest.mark.parametrize("whole_mock", [True, False])
def test_what_arrives_after_a_reset_from_before_it_is_left_out(api, whole_mock):
    trace = play_run(api, 1000)
    late = tool(trace, start=time.time_ns())
    if whole_mock:
        api.mock.reset([listing.dataset for listing in api.mock.catalog])
    else:
        api.post("/__mock__/reset")
    play_run(api, time.time_ns())
    export(api, late)
    assert blame(api) == [NONE]
    export(api, tool(ELSEWHERE, start=time.time_ns()))
    assert blame(api) == [CERTAIN]


def test_a_reset_hides_no_call_of_a_client_whose_clock_is_behind(api):
    play_run(api, 1000)
    clock = time.time_ns()
    api.post("/__mock__/reset")
    play_run(api, clock)
    export(api, tool(ELSEWHERE, start=clock + 1))
    assert blame(api) == [MAYBE]


def test_an_evicted_stray_leaves_a_gap_in_its_own_run_alone(serve):
    api = serve(scripted(), limits=Limits(memory_bytes=MB))
    play_run(api, 1000)
    export(api, tool(ELSEWHERE, extra={"output": "x" * 2 * MB}))
    play_run(api, 2000)
    first, second = views(api)
    assert (first.strays, second.gap) == ((), "")
    assert "more traces came than the mock can hold" in first.gap


def test_too_many_that_could_be_anyones_are_cut_short_with_a_gap(serve):
    api = serve(scripted(size=2))
    play_run(api, 1000, 2000)
    export(api, *(tool(ELSEWHERE) for _ in range(2 * MOST_STRAYS)))
    assert [len(view.strays) for view in views(api)] == [MOST_STRAYS + 1] * 2
    assert all("belong to no turn" in view.gap for view in views(api))


def test_an_unreadable_export_may_have_held_one(api):
    converse(api, ["0" * 32] * 2)
    assert not views(api)[0].is_traced
    export(api, body=b"{")
    assert views(api)[0].is_traced
    play_run(api, 1000)
    assert views(api)[1].gap == ""
    export(api, body=b"{")
    assert "not valid OTLP" in views(api)[1].gap


def call_a_tool_on_future_agi(api):
    [call] = api.calls()
    api.initiate(call)
    used = {"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    api.send(call, {"messages": [{"role": "user", "content": "Hi", "tool_calls": [used]}]})


def test_on_netra_first_runs_vouch_for_each_other_and_for_nothing_else(serve):
    api = serve(scripted(), scripted("other"))
    other_key = api.as_key("another-key")
    play_run(other_key, 1000)
    play_run(api, 1000, dataset="other")
    export(api, tool(play_run(api, 2000)))
    play_run(api, 3000)
    api.run()
    assert (shown(api), shown(other_key)) == ([True, True, False, False], [False])


def test_on_future_agi_first_runs_vouch_for_each_other_and_for_nothing_else(serve):
    api = serve(scripted(), scripted("other"))
    api.run("other")
    assert shown(api) == [False]
    call_a_tool_on_future_agi(api)
    api.run()
    play_run(api, 1000)
    assert shown(api) == [True, True, False, False]
