"""What the rules leave to a person."""

from simmock.mockserver.judge.verdict import judge


def assert_left_to_a_reader(finished, turns, checks):
    verdict = judge(finished(*turns, **checks))
    assert verdict.name == "inconclusive"
    accepted = [each.model_dump(exclude_none=True) for each in verdict.checks[0].accept]
    assert judge(finished(*turns, **checks, accepted=accepted)).passed
