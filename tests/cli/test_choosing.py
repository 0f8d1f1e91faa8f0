"""`--scenario`, `--tag`, `--shard`, `--failed` and `--repeat`."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simmock import MockServer
from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.errors import InputError
from simmock.mockserver.state.selection import Selection, Shard
from tests.support import ROOT, checked, scripted
from tests.support.api import Api
from tests.support.cli import CLIENT, agent, run, simmock, write

pytestmark = pytest.mark.usefixtures("in_process")

PLATFORMS = pytest.mark.parametrize("platform", ["futureagi", "netra"])
FEE = {"fee": "$3"}


def unscripted(*names, **tags):
    fields = {"goal": "You want to know the fee.", "user_data": {"order": "A-1"}, "facts": FEE}
    scenarios = [{"name": name, "tags": tags.get(name, []), **fields} for name in names]
    return {"name": "plain", "scenarios": scenarios}


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        (["--scenario", "re*"], ["refund", "return [EU]"]),
        (["--scenario", "return [EU]", "--scenario", "plain/late"], ["return [EU]", "late"]),
        (["--tag", "smoke", "--tag", "slow"], ["refund", "late"]),
        (["--tag", "smoke", "--scenario", "r*"], ["refund"]),
        (["--tag", "shop", "--shard", "2/2"], ["return [EU]"]),
    ],
)
def test_only_what_was_chosen_is_handed_out(tmp_path, options, chosen):
    dataset = unscripted("refund", "return [EU]", "late", refund="smoke", late=["smoke", "slow"])
    result = run(tmp_path, dataset | {"tags": "shop"}, *agent(), options=options)
    assert (result.returncode, result.rules, result.scenarios) == (0, [], chosen)


@PLATFORMS
def test_shards_together_hold_the_conversations_of_a_whole_run(tmp_path, platform):
    other = write(tmp_path / "other.json", checked("other", size=1))

    def conversations(*options):
        dataset = unscripted(*"abcdefghijklm")
        result = run(tmp_path, dataset, *agent(platform=platform), options=[other, *options])
        assert result.returncode == 0, result.output
        return result.report["conversations"]

    shards = [conversations("--shard", f"{number}/3") for number in (1, 2, 3)]
    assert [len(shard) for shard in shards] == [5, 5, 4]
    together = [each for shard in shards for each in shard]
    assert sorted(together, key=lambda c: (c["dataset"], c["scenario"])) == conversations()


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(1, 9), st.randoms())
def test_shards_are_disjoint_complete_and_even_in_any_order_of_paths(sizes, total, random):
    datasets = [parse_dataset(scripted(f"d{n}", size)) for n, size in enumerate(sizes)]
    shards = []
    for number in range(1, total + 1):
        random.shuffle(datasets)
        if number > sum(sizes):
            with pytest.raises(InputError, match="is empty"):
                Selection(shard=Shard(number, total)).over(datasets)
        else:
            selection = Selection(shard=Shard(number, total)).over(datasets)
            shards.append([(d.name, place) for d in datasets for place in selection.places(d)])
    everything = [(f"d{n}", place) for n, size in enumerate(sizes) for place in range(size)]
    assert sorted(each for shard in shards for each in shard) == everything
    assert max(map(len, shards)) - min(map(len, shards)) <= 1


def test_a_client_that_also_runs_a_dataset_with_nothing_chosen_is_not_at_fault(tmp_path):
    options = [write(tmp_path / "o.json", checked("other")), "--scenario", "other/*"]
    result = run(tmp_path, checked(), *CLIENT, "Hi", "plain", "other", options=options)
    assert (result.returncode, result.rules, result.scenarios) == (0, [], ["s1"])
    sdk = [sys.executable, ROOT / "tests" / "sdks" / "programs" / "futureagi.py", "{}"]
    result = run(tmp_path, checked(), *sdk, options=options)  # it runs only `plain`
    assert (result.returncode, result.rules) == (1, ["run.something-runs"])


def test_netra_need_not_close_a_run_with_no_items():
    with MockServer(checked(), checked("other"), scenarios="other/*") as mock:
        assert Api(mock.url).initialize("plain")[1] == []
        assert mock.report().findings == []


def test_ids_do_not_depend_on_what_else_was_chosen():
    def items(**choice):
        with MockServer(checked(size=4), **choice).serving() as mock:
            body = {"name": "run", "datasetId": "plain"}
            started = Api(mock.url).post("/evaluations/test_run/multi-turn/initialize", body)
            return started.json()["data"]["items"]

    third = items()[2]
    assert items(scenarios="s3") == [third]
    first, second = items(scenarios="s3", repeat=2)
    assert (first, second["datasetItemId"]) == (third, third["datasetItemId"])
    assert second["testRunItemId"] != third["testRunItemId"]


def test_failed_runs_again_only_what_failed_and_may_rewrite_its_report(tmp_path):
    dataset, again = scripted(size=4, facts=FEE), ["--failed", tmp_path / "report.out"]
    assert run(tmp_path, dataset, *agent(2, 4)).returncode == 1
    assert run(tmp_path, dataset, *agent(2), options=again).scenarios == ["s2", "s4"]
    last = run(tmp_path, dataset, *agent(), options=again)
    assert (last.returncode, last.scenarios) == (0, ["s4"])
    none = simmock("run", tmp_path / "dataset.json", *again, "--", *agent())
    assert (none.returncode, "none failed" in none.stderr) == (2, True)


@PLATFORMS
def test_each_repeat_is_the_conversation_of_the_next_seed(tmp_path, platform):
    def transcripts(*options):
        result = run(tmp_path, unscripted("a", "b"), *agent(platform=platform), options=options)
        assert result.returncode == 0, result.output
        return {
            (c["scenario"], c["repeat"]): c["transcript"] for c in result.report["conversations"]
        }

    repeated = transcripts("--repeat", 6, "--seed", 7)
    assert list(repeated) == [(name, repeat) for name in "ab" for repeat in range(1, 7)]
    assert len({str(repeated["a", repeat]) for repeat in range(1, 7)}) > 1
    assert repeated["b", 1] == transcripts("--seed", 7)["b", 1]
    assert repeated["b", 3] == transcripts("--seed", 9, "--scenario", "b")["b", 1]
