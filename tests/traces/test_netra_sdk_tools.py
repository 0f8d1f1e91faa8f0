"""Tool calls made under the real `netra-sdk`, judged by `simmock run` and by the fixture."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import scripted
from tests.support.cli import run
from tests.support.sdks import QUIET, sdk_python

AGENT = Path(__file__).with_name("netra_agent.py")
REFUND = {
    "name": "issue_refund",
    "arguments": {"order_id": "ORD-20417", "amount": "129.90", "notify": "true"},
    "after": "verify_identity",
}
DATASET = scripted(size=6, success={"tools_called": [REFUND]})


def run_agent(folder, amount, version="1.2.2", **variables):
    python = sdk_python(f"netra-sdk=={version}")
    return run(folder, DATASET, python, AGENT, amount, env=QUIET | variables)


@pytest.mark.parametrize("version", ["1.2.2", "0.1.96"])
def test_the_right_call_passes(tmp_path, version):
    result = run_agent(tmp_path, "129.90", version)
    assert (result.returncode, result.rules) == (0, []), result.output


@pytest.mark.parametrize(("amount", "shown"), [("12.99", "12.99"), ("-1", "is negative")])
def test_a_wrong_argument_or_an_exception_fails(tmp_path, amount, shown):
    result = run_agent(tmp_path, amount)
    assert result.returncode == 1
    assert [each["passed"] for each in result.report["conversations"]] == [False] * 6
    assert shown in result.output


def test_with_tracing_off_the_failure_says_so(tmp_path):
    result = run_agent(tmp_path, "129.90", OTEL_SDK_DISABLED="true")
    assert result.returncode == 1
    assert "no trace arrived" in result.report["conversations"][0]["reason"]


def test_the_fixture_judges_calls_while_the_sdk_is_still_running(simmock):
    simmock.load(DATASET)
    command = [sdk_python("netra-sdk==1.2.2"), AGENT]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | simmock.env | QUIET, **pipes) as agent:

        def simulate(amount):
            print(amount, file=agent.stdin, flush=True)
            assert "finished\n" in agent.stdout
            return simmock.report()

        simulate("129.90").assert_passed()
        with pytest.raises(AssertionError, match=r"12\.99"):
            simulate("12.99").assert_passed()
