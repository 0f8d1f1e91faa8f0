"""`simmock run --agent`, with the rest of `run`'s options."""

import json
import re

import pytest

from tests.support import ROOT, checked, scripted
from tests.support.cli import simmock, write
from tests.support.model_server import KEY, ModelServer

AGENTS = """
import itertools, os, sys, threading, time
assert len(sys.argv) == 1
counter = itertools.count()

async def polite(turn):
    assert not {"fi", "netra", "flask"} & sys.modules.keys()
    return "The fee is $3."

def wrong_at_first(turn):
    return "The fee is $3." if next(counter) > 1 else "The fee is $30."

def raises(turn):
    return {}["price"]

def hangs(turn):
    time.sleep(99)

def dies(turn):
    os._exit(0)

def leaves_a_thread(turn):
    threading.Thread(target=time.sleep, args=[999]).start()
    return "The fee is $3."

not_one = 5
"""


@pytest.fixture
def play(tmp_path):
    (tmp_path / "shop.py").write_text(AGENTS)
    write(tmp_path / "d.json", scripted(size=2, facts={"fee": "$3"}))

    def play(name, *options, report="r.json", **keywords):
        args = ["d.json", "--agent", name, "--json", report, *options]
        result = simmock("run", *args, cwd=tmp_path, **keywords)
        if (tmp_path / report).exists():
            result.report = json.loads((tmp_path / report).read_bytes())
            result.verdicts = [each["verdict"] for each in result.report["conversations"]]
        return result

    return play


def test_the_manuals_example_passes(tmp_path):
    page = (ROOT / "docs" / "agents.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    (tmp_path / "shop.py").write_text(blocks["python"])
    (tmp_path / "shop.yaml").write_text(blocks["yaml"])
    result = simmock(*blocks["sh"].split()[1:], cwd=tmp_path)
    assert (result.returncode, "1 passed" in result.stdout) == (0, True)


def test_every_dataset_is_played_with_no_sdk_and_the_same_bytes_each_time(play, tmp_path):
    (tmp_path / "requests.py").write_text("raise ImportError")
    write(tmp_path / "other.json", checked("a/b"))
    assert play("shop:polite", "other.json").verdicts == ["passed"] * 3
    assert play(f"{tmp_path}/shop.py:polite", "other.json", report="again.json").returncode == 0
    assert (tmp_path / "r.json").read_bytes() == (tmp_path / "again.json").read_bytes()


def test_repeats_shards_and_gates_apply(play, tmp_path):
    for shard in "12":
        options = ["--shard", f"{shard}/2", "--repeat", 4, "--min-pass-rate", 0.75]
        result = play("shop:wrong_at_first", *options, report=f"{shard}.json")
        assert (result.returncode, result.verdicts.count("passed")) == (0, 3)
    merged = simmock("report", "1.json", "2.json", "--min-pass-rate", 0.8, cwd=tmp_path)
    assert (merged.returncode, "6 of 8 judged" in merged.stdout) == (1, True)


def test_an_exception_shows_its_traceback_and_no_gate_excuses_it(play):
    result = play("shop:raises", "--min-pass-rate", 0)
    assert (result.returncode, result.verdicts) == (1, ["failed", "failed"])
    assert re.findall(r'File ".*?(\w+\.py)"', result.stderr) == ["shop.py"]
    assert 'return {}["price"]' in result.stderr
    assert "the agent raised KeyError: 'price' (shop.py:" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("args", "status", "said"),
    [
        (["shop:hangs", "--timeout", 0.5], 1, "The agent was stopped after 0.5 seconds"),
        (["shop:dies"], 1, "client.finish-or-report"),
        (["shop:leaves_a_thread"], 0, "2 passed"),
    ],
)
def test_a_run_ends_whatever_the_agent_does(play, args, status, said):
    result = play(*args)
    assert (result.returncode, said in result.stdout) == (status, True)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["shp:polite"], "No module named 'shp'"),
        (["shop:plite"], "no attribute 'plite'"),
        (["none.py:polite"], "none.py"),
        (["shop:not_one"], "An agent is a function"),
        (["shop"], "Give MODULE:FUNCTION"),
        ([""], "either --agent"),
        (["shop:polite", "--", "true"], "either --agent"),
        (["shop:polite", "--quirk", "camel-case"], "A quirk tests your client"),
    ],
)
def test_a_wrong_name_is_a_message_and_exit_2(play, args, cause):
    result = play(*args)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert cause in result.stderr


def test_a_module_that_fails_to_import_shows_where(play, tmp_path):
    (tmp_path / "broken.py").write_text("import nowhere\n")
    result = play("broken:agent")
    assert (result.returncode, 'broken.py", line 1' in result.stderr) == (2, True)


def test_each_repeat_is_recorded_and_replays_with_the_model_stopped(play, tmp_path):
    (tmp_path / "llm.py").write_text(
        "import openai\n"
        "client = openai.OpenAI()\n"  # on import, it already has the tape's URL
        "def agent(turn):\n"
        "    answer = client.chat.completions.create(model='m', messages=[turn.new_message])\n"
        "    return f'The fee is $3. {answer.choices[0].message.content}'\n"
    )
    options = ["--tape", "tape", "--repeat", 2]
    with ModelServer() as model:
        env = {"OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": KEY}
        recorded = play("llm:agent", *options, "--record", env=env).report["conversations"]
    replayed = play("llm:agent", *options, env=env)
    assert (replayed.returncode, replayed.report["conversations"]) == (0, recorded)
    assert len({each["transcript"][1]["text"] for each in recorded}) == len(recorded) == 4
