"""Every rule can fail, and says how."""

from random import Random

import pytest

from simmock.contracts.reporting.output import terminal_text
from simmock.contracts.server.check import check_server, server_rules
from tests.server_checks import broken_futureagi, broken_netra
from tests.server_checks.proxy import KEYS, Answer, dataset, editing, pasted, serving, target

BROKEN = {"futureagi": broken_futureagi.BROKEN, "netra": broken_netra.BROKEN}


def broken_server(platform, name):
    fault = BROKEN[platform][name]
    return serving(quirks=frozenset([fault])) if isinstance(fault, str) else serving(fault)


def check_one(server, platform, name, **options):
    report = check_server(target(server, platform, **options), only=[f"server.{name}"], strict=True)
    return report, report.rules[0]


@pytest.mark.parametrize("platform", BROKEN)
def test_every_rule_has_a_broken_server(platform):
    names = [rule.id.removeprefix("server.") for rule in server_rules(platform)]
    assert sorted(BROKEN[platform]) == sorted(names)


@pytest.mark.parametrize(("platform", "name"), [(p, name) for p in BROKEN for name in BROKEN[p]])
def test_a_broken_server_trips_its_rule(platform, name):
    with broken_server(platform, name) as server:
        report, result = check_one(server, platform, name)
    assert (result.status, report.passed) == ("failed", False)
    assert {finding.rule for finding in report.findings} == {f"server.{name}"}
    for failure in result.failures:
        assert failure.expected != failure.actual
        assert failure.reproduce[-1].startswith("curl ")


@pytest.mark.parametrize(
    ("quirk", "name"),
    [
        ("hidden-scenarios", "batch.has-more"),
        ("early-completion", "batch.late"),
        ("send-fails-call", "chat.send-after-end"),
        ("stuck-execution", "execution.completes"),
        ("camel-case", "answers.snake-case"),
    ],
)
def test_a_quirk_is_caught_by_a_rule_that_names_it(quirk, name):
    with serving(data=dataset(25), quirks=frozenset([quirk])) as server:
        _, result = check_one(server, "futureagi", name)
    assert quirk in result.requirement
    assert quirk in result.failures[0].message


def test_camel_case_breaks_one_rule_and_stands_in_the_way_of_none():
    with serving(quirks=frozenset(["camel-case"])) as server:
        report = check_server(target(server), skip=["server.generated", "server.sequences"])
    assert {finding.rule for finding in report.findings} == {"server.answers.snake-case"}


@pytest.mark.parametrize(
    ("platform", "steps"),
    [
        ("futureagi", ["start execution 1", "initiate", "send on", "batch", "send on"]),
        ("netra", ["start run 1", "open item", "start run 2", "answer item"]),
    ],
)
def test_a_failing_sequence_is_shrunk_to_the_shortest(platform, steps):
    with broken_server(platform, "sequences.interleaved") as server:
        _, result = check_one(server, platform, "sequences.interleaved")
    story = result.failures[0].message.splitlines()[1:]
    assert len(story) == len(steps), story
    assert all(step in line for step, line in zip(steps, story, strict=True)), story


def test_a_shorter_failure_of_another_shape_is_preferred():
    with serving(quirks=frozenset(["send-fails-call"])) as server:
        _, result = check_one(server, "futureagi", "sequences.interleaved")
    assert len(result.failures[0].message.splitlines()[1:]) == 3


def test_a_failure_that_happens_once_is_still_reported():
    def once(result, call):
        if call.memory.setdefault("first", call) is call:
            result["message_history"] = []

    with serving(editing("sendMessage", once)) as server:
        _, result = check_one(server, "futureagi", "sequences.interleaved")
    assert result.status == "failed"


def test_a_broken_happy_path_is_one_failure_and_the_rest_could_not_be_tried():
    with serving(editing("fetchBatch", lambda result, call: result.clear())) as server:
        report = check_server(target(server), only=["server.flow", "server.chat"])
    assert [finding.rule for finding in report.findings] == [
        "server.flow.happy-path",
        "check.complete",
    ]


@pytest.mark.parametrize("platform", BROKEN)
@pytest.mark.parametrize(
    "nonsense",
    [b"", b"[]", b"\xff\x00<html>", b'{"result": 1, "data": [7]}', b"[" * 900 + b"]" * 900],
    ids=["empty", "list", "binary", "shapes", "deep"],
)
def test_nonsense_fails_the_check_and_nothing_else(platform, nonsense):
    with serving(lambda call: Answer(200, raw=nonsense)) as server:
        report = check_server(target(server, platform, examples=1))
    assert report.rules[0].status == "failed"
    assert not report.passed
    assert report.model_dump_json()


def garbling(random):
    """Replaces one value in some of the answers."""
    junk = [None, True, 0, -1.5, "", "\ud800\0\x1b[2J", "a/b {c}", [], [None], [[]], {}, {"a": {}}]

    def garbled(value):
        if not (value and isinstance(value, dict | list)) or random.random() < 0.15:
            return random.choice(junk)
        place = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[place] = garbled(value[place])
        return value

    def tamper(call):
        answer = call.forward()
        call.memory["answers"] = call.memory.get("answers", 0) + 1
        if call.memory["answers"] > 5 and random.random() < 0.15:
            answer.json = garbled(answer.json)
        return answer

    return tamper


@pytest.mark.parametrize("platform", BROKEN)
def test_garbled_answers_fail_the_check_and_nothing_else(platform):
    with serving(garbling(Random(0))) as server:
        report = check_server(target(server, platform, examples=1))
    assert not report.passed
    assert "\x1b[2J" not in terminal_text(report)
    assert report.model_dump_json()


@pytest.mark.parametrize(
    ("platform", "name", "shown"),
    [
        ("futureagi", "batch.late", "is not running"),
        ("futureagi", "auth.both-keys", '"transcript": []'),
        ("futureagi", "messages.any-text", "Caf\\u00e9"),
        ("futureagi", "chat.isolated", "(ref 1)"),
        ("futureagi", "refusals.bad-status", '"status": "failed"'),
        ("netra", "turn.decision", '"STOP"'),
        ("netra", "item.report-after-stop", "HTTP/1.1 409"),
    ],
)
def test_the_curl_lines_reproduce_the_failure(platform, name, shown):
    with broken_server(platform, name) as server:
        _, result = check_one(server, platform, name)
        assert shown in pasted(result.failures[0])
    assert not any(key in result.failures[0].text() for key in KEYS.values())


def test_a_servers_ids_stay_text_in_the_curl_lines(tmp_path):
    hostile = "'$(touch pwned)\"`touch pwned`"
    tamper = editing("getRunTestId", lambda result, call: result.update(run_test_id=hostile))
    with serving(tamper) as server:
        _, result = check_one(server, "futureagi", "flow.happy-path")
        assert "HTTP/1.1 404" in pasted(result.failures[0], cwd=tmp_path)
    assert not list(tmp_path.iterdir())
