"""A user or a judge that takes its time holds up nobody else, and is asked once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from simmock.mockserver.judge.verdict import judge
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.turns import UserLine
from simmock.mockserver.user.conversation import UserFailure
from tests.support import checked, scripted

OPEN_ENDED = scripted(script=["Hello."], success={"agent_says": "done"})


class Gate:
    """Blocks whoever calls it until the test lets go."""

    def __init__(self, answer):
        self.answer, self.calls, self.reached, self.open = answer, 0, Event(), Event()

    def __call__(self, *arguments):
        self.calls += 1
        self.reached.set()
        assert self.open.wait(20)
        return self.answer(*arguments)


def with_user(api, reply):
    user = type("User", (), {"reply": staticmethod(reply), "opening": lambda self: reply(False)})
    api.mock.user, api.mock.slow = lambda conversation: user(), True


def test_a_slow_evaluator_blocks_no_request_and_runs_once(api):
    api.run()
    evaluator = Gate(lambda conversation: True)
    with ThreadPoolExecutor() as pool:
        report = pool.submit(build_report, api.mock, None, [evaluator])
        assert evaluator.reached.wait(20)
        assert api.get("/__mock__/health", timeout=5).ok
        evaluator.open.set()
    assert report.result() == build_report(api.mock, None, [evaluator])
    assert evaluator.calls == 1


def test_a_slow_judge_blocks_no_request_and_judges_once(api):
    api.run()
    api.mock.judge, api.mock.slow = Gate(judge), True
    with ThreadPoolExecutor() as pool:
        reports = [pool.submit(api.as_key("test-api-key").report) for _ in range(2)]
        assert api.mock.judge.reached.wait(20)
        assert api.as_key("other").run()
        api.mock.judge.open.set()
    assert reports[0].result() == reports[1].result() == api.report()
    assert api.mock.judge.calls == 1


def test_a_slow_judge_works_on_several_conversations_at_once(serve):
    api, all_three = serve(checked(size=3)), Barrier(3, timeout=20)
    api.run()
    api.mock.judge, api.mock.slow = lambda chat: (all_three.wait(), judge(chat))[1], True
    assert api.report()["passed"] is True


def test_a_slow_user_blocks_only_its_own_chat(serve):
    api = serve(OPEN_ENDED, scripted("other"))
    reply = Gate(lambda at_limit: UserLine("Bye.", "abandoned"))
    with_user(api, reply)
    [call] = api.calls()
    api.initiate(call)
    with ThreadPoolExecutor() as pool:
        sends = [pool.submit(api.as_key("test-api-key").say, call) for _ in range(2)]
        assert reply.reached.wait(20)
        assert api.run("other")
        assert [each["exit_reason"] for each in api.report()["conversations"]][1] == "unfinished"
        reply.open.set()
    assert sorted(send.result().status_code for send in sends) == [200, 400]
    assert reply.calls == 1


@pytest.mark.parametrize("script", [[], ["Hello."]])
def test_a_user_that_fails_ends_the_chat_and_the_agent_is_not_blamed(serve, script):
    def fail(at_limit):
        raise UserFailure("The model timed out.")

    api = serve(scripted(script=script, success={"agent_says": "done"}))
    with_user(api, fail)
    api.run(text="It is done.")
    [conversation] = api.report()["conversations"]
    assert (conversation["exit_reason"], conversation["passed"]) == ("error", False)
    assert "no fault of the agent" in conversation["reason"]
    assert "The model timed out." in conversation["reason"]
