"""`MockServer` without pytest's help."""

import os

import pytest

from simmock import Dataset, Fault, InputError, MockServer
from tests.support import checked, scripted
from tests.support.api import Api
from tests.support.cli import write


def test_it_sets_the_variables_for_the_length_of_the_block():
    with MockServer() as mock:
        assert os.environ["FI_BASE_URL"] == mock.url
        assert mock.url.startswith("http://127.0.0.1:")
    assert os.environ.get("FI_BASE_URL") != mock.url


def test_it_loads_paths_dicts_and_models(tmp_path):
    file = write(tmp_path / "d.json", checked("from a file"))
    with MockServer(file, checked("from a dict")) as mock:
        mock.load(Dataset(name="from a model", scenarios=[{"goal": "Pay."}]))
        for name in ("from a file", "from a dict", "from a model"):
            assert Api(mock.url).look_up(name).json()["result"]["run_test_id"] == mock.dataset_id(
                name
            )


def test_a_model_is_checked_as_a_file_would_be():
    dataset = Dataset(name="x", scenarios=[{"name": "s", "goal": "Pay.", "script": ["{nothing}"]}])
    with pytest.raises(InputError, match="nothing"):
        MockServer(dataset)


def test_leaving_the_block_verifies():
    with pytest.raises(AssertionError, match=r"client\.known-ids"), MockServer() as mock:
        Api(mock.url).look_up("unknown")


def test_verifying_does_not_hide_the_tests_own_error():
    def broken_test():
        with MockServer() as mock:
            mock.inject(Fault.drop_before())
            raise KeyError

    with pytest.raises(KeyError):
        broken_test()


def test_a_journal_that_lost_requests_is_not_handed_out_as_whole():
    with MockServer(checked(), journal_size=10) as mock:
        for _ in range(11):
            Api(mock.url).look_up()
        with pytest.raises(AssertionError, match="dropped its oldest 1 "):
            mock.journal()
        assert len(mock.journal(partial=True)) == 10


def test_own_evaluators_judge_the_report():
    with MockServer(checked()) as mock:
        Api(mock.url).run()
        assert mock.report([lambda conversation: len(conversation.turns) == 2]).passed is True
        assert mock.report([lambda conversation: False]).passed is False


@pytest.mark.parametrize(
    "mistake",
    [
        lambda mock: mock.expect("client.send-after-edn"),
        lambda mock: mock.inject(Fault.delay(1, on="send")),
        lambda mock: mock.journal("sendMesage"),
        lambda mock: mock.dataset_id("plian"),
        lambda mock: mock.reset(quirks=["camel"]),
    ],
)
def test_a_misspelt_name_is_an_error(mistake):
    with pytest.raises(InputError, match=r"Did you mean|Choose from"):
        mistake(MockServer(checked()))


def test_nothing_judged_passes_only_as_a_test_of_the_protocol():
    with MockServer(scripted(script=["Hi"], max_turns=1)) as mock:
        with pytest.raises(AssertionError, match="No conversation ran"):
            mock.report().assert_passed(protocol_only=True)
        Api(mock.url).run()
        with pytest.raises(AssertionError, match=r"`success`.*protocol_only=True"):
            mock.report().assert_passed()
        mock.report().assert_passed(protocol_only=True)


def test_protocol_only_ignores_verdicts_but_not_a_conversation_that_broke_off():
    with MockServer(scripted(facts={"fee": "$3"})) as mock:
        api = Api(mock.url)
        api.run()
        mock.report().assert_passed(protocol_only=True)
        api.set_status(*api.calls(), "failed")
        with pytest.raises(AssertionError, match="failed"):
            mock.report().assert_passed(protocol_only=True)


def test_it_chooses_and_gates_as_the_command_does(tmp_path):
    stored = tmp_path / "report.json"
    with MockServer(scripted(size=3, facts={"fee": "$3"}), scenarios=["s1", "s3"]) as mock:
        api = Api(mock.url)
        for call, fee in zip(api.calls(), ("$3", "$30"), strict=True):
            api.chat(call, f"The fee is {fee}.")
        stored.write_text(mock.report().model_dump_json())
        gates = [{}, {"min_pass_rate": 0.5}, {"min_pass_rate": 0.6}, {"baseline": stored}]
        assert [mock.report(**gate).passed for gate in gates] == [False, True, False, True]
        mock.choose(failed=stored, repeat=2)
        api.run()
        assert [each.scenario for each in mock.conversations() if each.run == 2] == ["s3", "s3"]
    with pytest.raises(TypeError, match="Did you mean 'tags'"):
        MockServer(tag="smoke")


def test_every_dataset_that_was_loaded_must_run_unless_it_was_not_chosen():
    with MockServer(checked("a"), checked("b")) as mock:
        Api(mock.url).run("a")
        for options in ({}, {"protocol_only": True}):
            with pytest.raises(AssertionError, match=r"run\.dataset-runs.*never ran 'b'"):
                mock.report(min_pass_rate=0).assert_passed(**options)
        mock.choose(scenarios="a/*")
        mock.report().assert_passed()


def test_every_scenario_that_was_chosen_must_run():
    with MockServer(checked(size=2), scenarios="s1") as mock:
        Api(mock.url).run()
        mock.choose(scenarios=["s1", "s2"])
        with pytest.raises(AssertionError, match="never ran s2 of 'plain'"):
            mock.report().assert_passed()
