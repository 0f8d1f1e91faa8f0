import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path
from typing import get_args

import jsonschema_rs
import pytest

from simmock import Fault, InputError, reference
from simmock.client_checks import fuzz_client
from simmock.contracts.client import strategies
from simmock.contracts.client.cases import load, save
from simmock.contracts.client.plan import Plan, Script
from simmock.contracts.client.rules import CAPABILITIES
from simmock.contracts.client.staging import varied
from simmock.contracts.client.strategies import endless_plans
from simmock.mockserver.spec import bundled_spec
from simmock.mockserver.state.faults import FaultKind
from tests.client_checks.specimen import specimen
from tests.support import scripted

STORED = Path(__file__).with_name("stored-94bf756")
VERSION_1 = STORED / "every-field.json"
PLATFORMS = ["futureagi", "netra"]


def shrunk(folder, *traits, platform="futureagi", **options):
    options = {"max_examples": 25, "save_to": folder} | options
    assert not fuzz_client(specimen(*traits), platform, **options).passed
    return list(load([folder], platform)[1].values())


@pytest.fixture
def draws(monkeypatch):
    """Stands in for a long search, where the point is what becomes of the plans that it finds."""
    return lambda *plans: monkeypatch.setattr(strategies, "endless_plans", lambda *_: iter(plans))


def test_a_failure_above_ten_scenarios_shrinks_to_eleven(tmp_path):
    eleven = Plan(platform="futureagi", scenarios=(Script(turns=1),) * 11)
    assert shrunk(tmp_path, "batches=1", max_examples=10) == [eleven]


@pytest.mark.parametrize(
    ("platform", "trait", "character"),
    [("futureagi", "ascii-only", "é"), ("netra", "no-astral", "🙂")],
)
def test_a_failure_on_text_shrinks_to_one_character(tmp_path, platform, trait, character):
    [plan] = shrunk(tmp_path, trait, platform=platform)
    assert (plan.texts(), len(plan.scenarios), plan.faults) == ([character], 1, ())


def test_a_cap_on_turns_shrinks_to_one_turn_more(tmp_path, draws):
    scripts = Script(), Script(turns=33, text="é"), Script()
    draws(Plan(platform="netra", name="a b", scenarios=scripts))
    [plan] = shrunk(tmp_path, "cap=7", platform="netra")
    assert plan == Plan(platform="netra", scenarios=(Script(turns=8),))


def test_a_failure_on_a_fault_shrinks_to_that_fault(tmp_path):
    [plan] = shrunk(tmp_path, "swallows=start", platform="netra")
    assert [(fault.on, fault.nth, fault.times) for fault in plan.faults] == [
        ("initializeRun", 1, 1)
    ]
    assert plan.scenarios == (Script(turns=1),)


def test_distinct_failures_are_each_shrunk_and_their_repeats_are_not(tmp_path, draws):
    plain = Plan(platform="futureagi", variations=("reordered",))
    draws(
        plain.but(scenarios=(Script(), Script(text="a返b"))).with_fault(Fault.error(), "report"),
        plain.but(name="a?b"),
        plain.but(scenarios=(Script(turns=1),) * 10),
        plain.but(scenarios=(Script(closing="ß"),)),
    )
    plans = shrunk(tmp_path, "ascii-only", "leaves-question-marks", "counts")
    facts = sorted((plan.name, len(plan.scenarios), *plan.texts()) for plan in plans)
    assert facts == [("?", 1), ("plain", 1, "é"), ("plain", 10)]


def test_a_hang_is_shrunk_and_confirmed(tmp_path, draws):
    three = Plan(platform="netra", scenarios=(Script(turns=1),) * 3)
    draws(three.with_fault(Fault.drop_after(), "open"))
    [plan] = shrunk(tmp_path, "hangs=dropped", platform="netra", timeout=1.5)
    assert (len(plan.scenarios), len(plan.faults)) == (1, 1)


def test_a_failure_is_reported_even_with_no_time_to_shrink_it(tmp_path):
    assert any(
        len(plan.scenarios) > 10
        for plan in shrunk(tmp_path, "batches=1", shrink_time=0, max_examples=10)
    )


def test_the_search_stops_when_its_time_is_up():
    assert "1 plan " in fuzz_client(specimen(), max_examples=10**6, max_time=1e-9).title


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("style", ["reference", "retries=10 concurrent batches-first old tidy"])
def test_a_right_client_has_no_finding(platform, style):
    client = reference.run if style == "reference" else specimen(*style.split())
    report = fuzz_client(client, platform, strict=True, seed=len(style), max_examples=15, jobs=4)
    assert (report.passed, report.findings) == (True, [])


@pytest.mark.parametrize("seed", range(4))
def test_a_quarter_of_the_budget_holds_a_large_and_a_non_ascii_plan(seed):
    calm = [plan for plan in islice(endless_plans("netra", seed), 50) if not plan.faults]
    assert any(len(plan.scenarios) > 10 for plan in calm)
    assert any(not text.isascii() for plan in calm for text in plan.texts())


def test_the_whole_budget_holds_every_edge_case_and_kind_of_fault():
    plans = list(islice(endless_plans("futureagi", 0), 200))
    assert {rule for plan in plans for rule in plan.edge_cases()} == set(plans[0].plainer())
    assert any(script.turns > 20 for plan in plans for script in plan.scenarios)
    kinds = {fault.kind for plan in plans for fault in plan.faults}
    assert kinds == set(get_args(FaultKind)) - {"delay"}


def test_a_seed_gives_the_same_plans_in_any_process_and_leaves_no_file(tmp_path):
    program = """
from itertools import islice
from simmock.contracts.client.strategies import endless_plans
print(ascii([plan.model_dump() for plan in islice(endless_plans("futureagi", 7), 12)]))
"""
    env = os.environ | {"PYTHONHASHSEED": "12345"}
    there = subprocess.check_output([sys.executable, "-c", program], env=env, cwd=tmp_path)
    here = [plan.model_dump() for plan in islice(endless_plans("futureagi", 7), 12)]
    assert there.decode().strip() == ascii(here)
    assert here != [plan.model_dump() for plan in islice(endless_plans("futureagi", 8), 12)]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("platform", "variations"),
    [
        (p, chosen)
        for p, can in CAPABILITIES.items()
        for chosen in [*zip(can.variations), can.variations]
    ],
)
def test_varied_answers_differ_but_stay_valid(serve, platform, variations):
    api = serve(scripted())
    api.run() if platform == "futureagi" else api.netra_run()
    changed = False
    for entry in api.mock.journal():
        answer = bundled_spec().operations[entry.operation].responses["200"]
        body = varied(variations, "http://127.0.0.1:1/file", entry.operation, entry.response)
        jsonschema_rs.validate(answer["content"]["application/json"]["schema"], body)
        changed |= json.dumps(body) != json.dumps(entry.response)
    assert changed


def test_a_version_1_case_still_replays():
    assert fuzz_client(specimen(), replay=VERSION_1).passed
    report = fuzz_client(specimen("swallows=turn"), replay=VERSION_1)
    assert [finding.rule for finding in report.findings] == ["client.exit-nonzero"]


@pytest.mark.parametrize(
    ("rule", "trait"),
    [
        ("any-unicode", "ascii-only"),
        ("exit-nonzero", "swallows=turn"),
        ("fetch-every-batch", "batches=1"),
        ("quote-names", "leaves-question-marks"),
    ],
)
def test_a_case_saved_by_an_earlier_release_still_shows_its_fault(rule, trait):
    [file] = STORED.glob(f"*-{rule}-*.json")
    assert fuzz_client(specimen(), replay=file).passed
    report = fuzz_client(specimen(trait), replay=file)
    assert f"client.{rule}" in [finding.rule for finding in report.findings]


def test_every_plan_survives_being_saved(tmp_path):
    for plan in [
        *islice(endless_plans("netra", 0), 40),
        *load([VERSION_1], None)[1].values(),
    ]:
        path = save(plan, ["client.any"], tmp_path)
        assert load([path], None) == (plan.platform, {str(path): plan})


def test_saving_again_adds_nothing_and_overwrites_nothing(tmp_path):
    for _ in range(2):
        shrunk(tmp_path, "pessimist", max_examples=1)
    [file] = tmp_path.iterdir()
    file.write_text("edited")
    fuzz_client(specimen("pessimist"), max_examples=1, save_to=tmp_path)
    assert (file.read_text(), len(list(tmp_path.iterdir()))) == ("edited", 2)


def test_a_finding_outlives_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    report = fuzz_client(specimen("pessimist"), max_examples=1, save_to=tmp_path / "file" / "sub")
    assert "Cannot write" in report.findings[0].message


def test_a_folder_of_cases_for_both_platforms_needs_one_named(tmp_path):
    with pytest.raises(InputError, match="no saved case in this folder"):
        fuzz_client(specimen(), replay=tmp_path)
    save(Plan(platform="netra"), ["client.any"], tmp_path)
    with pytest.raises(InputError, match="None of the saved cases is for futureagi"):
        fuzz_client(specimen(), "futureagi", replay=tmp_path)
    save(Plan(platform="futureagi"), ["client.any"], tmp_path)
    with pytest.raises(InputError, match="Choose one with --platform"):
        fuzz_client(specimen(), replay=tmp_path)
    assert fuzz_client(specimen(), "netra", replay=tmp_path).title == "Client on netra, 1 case"


def case(**plan):
    return json.dumps({"version": 1, "plan": {"platform": "netra"} | plan})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a saved case"),
        ('{"version": 2, "plan": 1}', "has version 2"),
        (case(name="a/b"), "cannot be looked up"),
        (case(scenarios=[]), "plan.scenarios"),
        (case(scenarios=[{"text": " "}]), "visible character"),
        (case(faults=[{"kind": "error", "on": "fetchBatch"}]), "an operation of its own"),
        (case(faults=[{"kind": "redirect", "on": "firstTurn", "location": "/x"}]), "location"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_case_is_refused_by_name(tmp_path, content, cause):
    file = tmp_path / "bad.json"
    file.write_text(content)
    with pytest.raises(InputError, match=rf"bad\.json:.*{cause}"):
        fuzz_client(specimen(), replay=file)
