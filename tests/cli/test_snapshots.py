"""`--snapshot` and `--update`."""

import resource
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, scripted
from tests.support.cli import CLIENT, agent, run, simmock, write

pytestmark = pytest.mark.usefixtures("in_process")

FEES = scripted(size=3, facts={"fee": "$3"})
UPDATE = ["--update"]


@pytest.fixture
def snapshot(tmp_path):
    def snapshot(*command, dataset=None, options=()):
        options = ["--snapshot", tmp_path / "snapshots", *options]
        result = run(tmp_path, dataset or scripted(), *command, options=options)
        result.saved = b"".join(file.read_bytes() for file in tmp_path.glob("snapshots/*"))
        return result

    return snapshot


def test_a_missing_or_changed_one_fails_until_it_is_updated(snapshot):
    assert snapshot(*CLIENT, "Hi").rules == ["snapshot.missing"]
    assert snapshot(*CLIENT, "Hi", options=UPDATE).returncode == 0
    assert snapshot(*CLIENT, "Hi").returncode == 0
    changed = snapshot(*CLIENT, "Hello")
    assert (changed.returncode, changed.rules) == (1, ["snapshot.changed"])
    assert "-agent: Hi\n+agent: Hello" in changed.report["findings"][0]["message"]


def test_one_left_over_is_a_warning_until_an_update_drops_it(snapshot):
    snapshot(*CLIENT, "Hi", dataset=scripted(size=2), options=UPDATE)
    result = snapshot(*CLIENT, "Hi")
    assert (result.returncode, result.rules) == (0, ["snapshot.unused"])
    assert b'"s2"' not in snapshot(*CLIENT, "Hi", options=UPDATE).saved


@pytest.mark.parametrize(
    "command",
    [
        [*CLIENT, " "],
        [*CLIENT, "Error: 401"],
        [*CLIENT, "Well, the fee is $3.", "plain", ""],
        agent(2),
    ],
    ids=["broken-off", "only-errors", "command-fails", "one-fails"],
)
def test_a_run_that_fails_changes_none(snapshot, command):
    dataset = FEES | {"scenarios": [*FEES["scenarios"], scripted(size=4)["scenarios"][3]]}
    good = snapshot(*CLIENT, "The fee is $3.", dataset=dataset, options=UPDATE).saved
    result = snapshot(*command, dataset=dataset, options=UPDATE)
    assert (result.returncode, result.saved) == (1, good)
    assert "no snapshot was changed" in result.stdout


def test_a_failure_that_the_pass_rate_allows_keeps_its_snapshot(snapshot):
    snapshot(*CLIENT, "The fee is $3.", dataset=FEES, options=UPDATE)
    result = snapshot(*agent(2), dataset=FEES, options=[*UPDATE, "--min-pass-rate", 0.5])
    assert (result.returncode, result.rules) == (0, ["snapshot.not-updated"])
    assert snapshot(*CLIENT, "The fee is $3.", dataset=FEES).rules == ["snapshot.changed"] * 2


def test_scenarios_that_were_not_chosen_keep_theirs(snapshot):
    snapshot(*agent(), dataset=FEES, options=[*UPDATE, "--shard", "2/2"])
    in_shards = snapshot(*agent(), dataset=FEES, options=[*UPDATE, "--shard", "1/2"]).saved
    assert snapshot(*agent(), dataset=FEES, options=["--scenario", "s2"]).rules == []
    assert snapshot(*agent(), dataset=FEES, options=UPDATE).saved == in_shards


def test_a_full_disk_leaves_the_good_one_whole(snapshot, tmp_path):
    good = snapshot(*CLIENT, "Hi", options=UPDATE).saved
    options = ["dataset.json", "--snapshot", "snapshots", *UPDATE, "--", *CLIENT, "Hello " * 500]

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    no_caches = {"PYTHONDONTWRITEBYTECODE": "1"}
    result = simmock("run", *options, cwd=tmp_path, preexec_fn=little_room, env=no_caches)
    assert (result.returncode, "Cannot write snapshots/" in result.stderr) == (2, True)
    assert [file.read_bytes() for file in (tmp_path / "snapshots").iterdir()] == [good]


@pytest.mark.parametrize(
    ("before", "now", "shown"),
    [
        ("a\n" * 10_000 + "old", "a\n" * 10_000 + "new", "-old\n+new"),
        ("a\nb\n" * 5_000, "b\nc\na\n" * 3_500, "+c"),
        ("word " * 4_000 + "old", "word " * 4_000 + "new", "word new"),
    ],
    ids=["late-line", "many-lines", "long-line"],
)
def test_the_diff_of_a_long_message_is_short_and_shows_the_change(snapshot, before, now, shown):
    snapshot(*CLIENT, before, options=UPDATE)
    [finding] = snapshot(*CLIENT, now).report["findings"]
    assert shown in finding["message"]
    assert len(finding["message"]) < 2_000


def test_version_1_still_opens(tmp_path):
    options = ["--snapshot", Path(__file__).parent / "snapshots-v1"]
    assert run(tmp_path, scripted(), *CLIENT, "Hi", options=options).returncode == 0


def test_a_damaged_one_is_named_before_the_run_and_can_be_rewritten(snapshot, tmp_path):
    good = snapshot(*CLIENT, "Hi", options=UPDATE).saved
    [file] = (tmp_path / "snapshots").iterdir()
    file.write_text('{"version": 2}')
    dataset = write(tmp_path / "d.json", scripted())
    result = simmock("run", dataset, "--snapshot", file.parent, "--", "echo", "ran")
    assert (result.returncode, result.stdout, file.name in result.stderr) == (2, "", True)
    assert snapshot(*CLIENT, "Hi", options=UPDATE).saved == good


CREATES_ITS_DATASET = """
import os, sys
from tests.support.api import Api
api = Api(os.environ["NETRA_OTLP_ENDPOINT"])
made = api.post("/evaluations/dataset", {"name": "made"}).json()["data"]["id"]
for name in "abcd":
    item = {"input": "Hi", "scenarioName": name, "script": ["Hi", {"end": "goal_achieved"}]}
    api.post(f"/evaluations/dataset/{made}/items", item)
api.netra_run(made)
api.netra_run("plain")
"""


def test_a_shard_keeps_the_other_snapshots_of_a_dataset_that_the_client_creates(snapshot):
    command, dataset = [sys.executable, "-c", CREATES_ITS_DATASET], scripted(size=2)
    whole = snapshot(*command, dataset=dataset, options=UPDATE)
    shard = snapshot(*command, dataset=dataset, options=[*UPDATE, "--shard", "1/2"])
    assert (len(whole.endings), len(shard.endings), shard.returncode) == (6, 3, 0)
    assert shard.saved == whole.saved


def test_a_script_alone_is_held_to_its_snapshot_and_gets_no_verdict(snapshot, tmp_path):
    assert run(tmp_path, scripted(), *CLIENT, "Hi").rules == ["run.something-judged"]
    snapshot(*CLIENT, "Hi", options=UPDATE)
    same = snapshot(*CLIENT, "Hi")
    assert (same.returncode, same.verdicts, same.report["passed"]) == (0, ["not_judged"], None)
    assert same.report["has_snapshots"] is True


TRACED = """
import os, sys
from tests.support.api import Api
from tests.traces import otlp

api = Api(os.environ["NETRA_OTLP_ENDPOINT"], os.environ["NETRA_API_KEY"])
otlp.play_run(api, 1000)
otlp.export(api, *(otlp.tool(otlp.ELSEWHERE, name) for name in sys.argv[1:]))
"""


def test_a_call_that_belongs_to_no_turn_does_not_slip_past(snapshot, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    client = sys.executable, "-c", TRACED
    refused = snapshot(*client, "close_account", options=UPDATE)
    assert (refused.returncode, refused.saved) == (1, b"")
    assert snapshot(*client, "get_order", options=UPDATE).returncode == 0
    result = snapshot(*client, "close_account")
    assert (result.returncode, result.rules) == (1, ["snapshot.incomplete"])
    assert "close_account belongs to no turn" in result.report["findings"][0]["message"]
