"""Free-form data takes any key, so a check that is written there must not be lost in silence."""

import pytest

from simmock.mockserver.datasets import parse_text, to_data, to_yaml
from simmock.mockserver.judge.verdict import judge

HOLDS = {"success": {"agent_says": "refund has been issued"}}
SAID = "Your refund has been issued."
BAN = {"never_say": "refund"}
FEE = {"reference_facts": {"fee": "$5"}}


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"metadata": BAN}, "metadata.never_say"),
        ({"metadata": {"checks": [{"never_call": "pay"}]}}, "metadata.checks.1.never_call"),
        ({"metadata": {"success": {"refuses": True}}}, "metadata.success"),
        ({"metadata": {"guidelines": "Be kind."}, "guidelines": {}}, "metadata.guidelines"),
        ({"evaluatorConfigs": {"configured_values": FEE}}, "configured_values.reference_facts"),
        ({"evaluatorConfigs": {"configuredValues": BAN}}, "configuredValues.never_say"),
        ({"user_data": {"pin": "1", "guidelines": BAN}}, "user_data.guidelines"),
        ({"user_data": {"guidelines.never_say": "refund"}}, "user_data.guidelines.never_say"),
        ({"user_data": {"facts": {"fee": "$5"}}}, "user_data.facts"),
        ({"user_data": {"facts": None, "fee": "$5"}}, "user_data.facts"),
        ({"persona": {"mood": "calm", **BAN}}, "persona.never_say"),
    ],
)
def test_it_leaves_the_conversation_inconclusive(finished, fields, place):
    conversation = finished(SAID, **HOLDS, **fields)
    verdict = judge(conversation)
    assert verdict.name == "inconclusive"
    assert f'{place}" looks like a check' in verdict.reason
    downloaded = parse_text(to_yaml(conversation.dataset), "yaml")
    assert not judge(finished(SAID, **to_data(downloaded.scenarios[0]))).passed


@pytest.mark.parametrize(
    "fields",
    [
        {"metadata": {"team": "a", "success": True, "never_call": []}},
        {"metadata": HOLDS},
        {"metadata": {"guidelines": {"never_say": "voucher"}}},
        {"user_data": {"criteria": {"price": "low"}, "facts": ["is 30"], "refuses": "to wait"}},
    ],
)
def test_data_and_checks_that_are_read_pass(finished, fields):
    assert judge(finished(SAID, **HOLDS, **fields)).name == "passed"
