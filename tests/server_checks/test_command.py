"""`simmock check-server` as CI runs it: exit statuses, reports, and what keeps it safe."""

import json
import socket
from xml.etree import ElementTree

import pytest

from simmock.contracts.server.check import check_server
from simmock.contracts.server.target import Target
from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.errors import InputError
from tests.proxy.support import raw_upstream
from tests.server_checks.broken_futureagi import BROKEN
from tests.server_checks.proxy import KEYS, Answer, dataset, invoke, on_status, serving, target
from tests.support.tls import self_signed

BATCHES = ("--rule", "server.batch")


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(url, *args, env=KEYS):
        return invoke("check-server", url, "--dataset", "plain", "--lag", 0, *args, env=env)

    return run


@pytest.fixture
def nothing_is_sent(monkeypatch):
    def refuse(*args, **kwargs):
        pytest.fail("The check was about to send a request.")

    monkeypatch.setattr("requests.adapters.HTTPAdapter.send", refuse)


def test_a_failure_is_in_every_report(check, tmp_path):
    with serving(quirks=frozenset(["hidden-scenarios"])) as server:
        result = check(server.url, *BATCHES, "--json", "r.json", "--junit", "r.xml")
    assert result.exit_code == 1
    for part in ("FAIL  has-more", "actual    200 with 3 more calls", '"x-api-key: $FI_API_KEY"'):
        assert part in result.stdout
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["passed"] is False
    assert [(each["rule"], each["level"]) for each in report["findings"]] == [
        ("server.batch.has-more", "must"),
        ("server.batch.size", "must"),
    ]
    failed = ElementTree.parse(tmp_path / "r.xml").findall(".//testcase[failure]")
    assert [case.get("name") for case in failed] == ["server.batch.has-more", "server.batch.size"]


def test_a_should_fails_only_a_strict_check(check):
    rule = ("--rule", "*.numbers")
    with serving(BROKEN["messages.numbers"]) as server:
        lenient, strict = check(server.url, *rule), check(server.url, *rule, "--strict")
    assert (lenient.exit_code, strict.exit_code) == (0, 1)
    assert "warn  numbers" in lenient.stdout


def test_known_failures_are_excused_until_they_pass(check, tmp_path):
    (tmp_path / "known.txt").write_text("# Ours\n\nserver.batch.l*  # fixed in 2.1\n")
    options = (*BATCHES, "--known-failures", "known.txt")
    with serving(quirks=frozenset(["early-completion"])) as server:
        excused = check(server.url, *options)
    with serving() as server:
        fixed = check(server.url, *options)
    assert (excused.exit_code, fixed.exit_code) == (0, 1)
    assert "known late  fixed in 2.1" in excused.stdout
    assert "Take it off the known failures" in fixed.stdout


def test_a_check_in_which_no_rule_applied_does_not_pass(check):
    with serving(data=dataset(1)) as server:
        result = check(server.url, "--rule", "server.batch.late")
    assert result.exit_code == 1
    assert "needs a dataset of 11 scenarios or more" in result.stdout
    assert "No rule was exercised" in result.stdout


def test_the_budget_is_kept_and_running_out_is_never_excused(check, tmp_path):
    (tmp_path / "known.txt").write_text("server.batch.late\n")
    with serving() as server:
        result = check(server.url, "--max-requests", 30, "--known-failures", "known.txt")
    assert (result.exit_code, len(server.seen)) == (1, 30)
    assert "ERROR late" in result.stdout
    assert "budget of 30 requests ran out" in " ".join(result.stdout.split())


def test_list_needs_no_server(nothing_is_sent):
    result = invoke("check-server", "--list", "--platform", "netra", "--rule", "server.auth")
    assert result.exit_code == 0
    assert result.stdout.startswith("server.auth.key-needed  SHOULD\n")


@pytest.mark.parametrize(
    ("url", "args", "env", "cause"),
    [
        ("https://server.invalid", [], {}, "--allow-remote"),
        ("http://127.0.0.1.invalid", [], {}, "--allow-remote"),
        ("http://server.invalid\\@127.0.0.1", [], {}, "base URL"),
        ("http://user:hunter2@127.0.0.1", [], {}, "base URL"),
        ("127.0.0.1:8765", [], {}, "base URL"),
        ("http://127.0.0.1:99999", [], {}, "base URL"),
        ("http://127.0.0.1", [], {"FI_SECRET_KEY": None}, "Set FI_SECRET_KEY"),
        ("http://127.0.0.1", [], {"FI_API_KEY": "hunter2\n"}, "FI_API_KEY cannot go in a header"),
        ("http://127.0.0.1", ["--rule", "server.batch.lat"], {}, "'server.batch.late'?"),
        ("http://127.0.0.1", ["--skip", "*"], {}, "no rule"),
        ("http://127.0.0.1", ["--known-failures", "bad.txt"], {}, "bad.txt:2: 'nope' matches no"),
        ("http://127.0.0.1", ["--known-failures", "absent.txt"], {}, "Cannot read absent.txt"),
        ("http://127.0.0.1", ["--known-failures", "bad.txt", "--json", "bad.txt"], {}, "own"),
    ],
)
def test_bad_input_is_refused_before_anything_is_sent(
    check, nothing_is_sent, tmp_path, url, args, env, cause
):
    (tmp_path / "bad.txt").write_text("server.batch\nnope\n")
    result = check(url, *args, env=KEYS | env)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert "hunter2" not in result.output


def test_the_flag_allows_a_remote_url():
    remote = {"url": "https://server.invalid", "dataset": "plain", "environment": KEYS}
    Target(**remote, allow_remote=True).validate()
    with pytest.raises(InputError):
        Target(**remote).validate()


@pytest.mark.parametrize("platform", ["futureagi", "netra"])
@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"api_key": "another"}, "refused the keys in"),
        ({"data": parse_dataset({"name": "other", "scenarios": []})}, "'plain'"),
        ({"data": parse_dataset({"name": "plain", "scenarios": []})}, "no scenarios"),
        ({"tamper": lambda call: Answer(503)}, "not available"),
    ],
)
def test_a_server_that_cannot_be_checked_is_exit_2(check, platform, setup, cause):
    with serving(**setup) as server:
        result = check(server.url, "--platform", platform)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(("listens", "cause"), [(False, "refused"), (True, "within 0.1 s")])
def test_an_unreachable_or_silent_server_is_exit_2(check, listens, cause):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        result = check(f"http://127.0.0.1:{ours.getsockname()[1]}", "--timeout", 0.1)
    assert result.exit_code == 2
    assert "Cannot reach the server" in result.stderr
    assert cause in result.stderr


def test_keys_go_only_to_a_server_whose_certificate_is_trusted(check, tmp_path):
    tls, certificate = self_signed(tmp_path)
    with raw_upstream(b"HTTP/1.1 503 Busy\r\ncontent-length: 0\r\n\r\n", tls) as server:
        unknown = check(server.url)
        assert "certificate verify failed" in unknown.stderr
        assert server.requests == []
        trusted = check(server.url, env=KEYS | {"SSL_CERT_FILE": str(certificate)})
        assert "not available" in trusted.stderr
        assert KEYS["FI_API_KEY"].encode() in server.requests[0]


def test_neither_a_redirect_nor_a_proxy_gets_a_request(check):
    with serving() as elsewhere:
        moved = Answer(307, None, {"location": elsewhere.url + "/"})
        with serving(lambda call: moved) as server:
            proxies = {"HTTP_PROXY": elsewhere.url, "http_proxy": elsewhere.url}
            result = check(server.url, env=KEYS | proxies | {"NO_PROXY": "", "no_proxy": ""})
    assert (result.exit_code, elsewhere.seen) == (2, [])
    assert "Redirects are not followed" in result.stderr


def test_an_attachment_on_another_origin_is_not_fetched():
    with serving() as elsewhere:

        def offer(answer, call):
            answer.result["attachments"] = [{"fileName": "a", "downloadUrl": elsewhere.url + "/a"}]

        with serving(on_status(200, offer)) as server:
            report = check_server(target(server, "netra"), only=["server.turn.attachments"])
    assert (report.passed, elsewhere.seen) == (True, [])


@pytest.mark.parametrize(
    ("platform", "status"), [("futureagi", 500), ("netra", 500), ("netra", 401)]
)
def test_keys_that_a_server_quotes_are_in_no_output(check, tmp_path, platform, status):
    with serving(lambda call: Answer(status, call.headers)) as server:
        options = ("--platform", platform, "--examples", 1, "--json", "r.json", "--junit", "r.xml")
        result = check(server.url, *options)
    written = result.output + "".join(file.read_text() for file in tmp_path.iterdir())
    assert '"x-api-key": "$' in " ".join(written.split())
    assert not any(key in written for key in KEYS.values())


def test_an_answer_that_is_too_large_is_not_kept(check, monkeypatch):
    monkeypatch.setattr("simmock.mockserver.outbound.MAX_ANSWER_BYTES", 2**20)
    with serving(lambda call: Answer(200, raw=b" " * 2**21)) as server:
        result = check(server.url)
    assert result.exit_code == 2
    assert "larger than 1 MB" in result.stderr


def test_a_rate_limit_is_waited_out_and_one_that_stays_stops_the_check():
    def limited(every):
        def tamper(call):
            call.memory["requests"] = number = call.memory.get("requests", 0) + 1
            if number > 5 and number % every == 0:
                return Answer(429, {}, {"retry-after": "0"})
            return call.forward()

        return tamper

    with serving(limited(2)) as server:
        assert check_server(target(server), only=["server.batch"]).passed
    with serving(limited(1)) as server:
        report = check_server(target(server), only=["server.batch"])
    assert (report.passed, len(server.seen)) == (False, 5 + 4 + 4)  # the last four to tidy up
    assert "1 execution" in report.left_behind[0]


def test_a_slow_check_shows_progress_and_ends_on_what_it_left(check, monkeypatch):
    monkeypatch.setattr("simmock.cli.output._FIRST_PROGRESS_SECONDS", 0)
    monkeypatch.setattr("simmock.cli.output._PROGRESS_SECONDS", 0)
    with serving() as server:
        result = check(server.url, "--rule", "server.setup.agent", "--allow-changes")
    assert "rule 1 of 1, server.setup.agent; 4 of at most 5,000 requests" in result.stderr
    assert result.output.splitlines()[-1].startswith("Left on the server")
