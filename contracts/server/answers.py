"""Rules about every answer of a check. They come last, so that they judge all of its traffic."""

from simmock.contracts.server.driver import Driver
from simmock.contracts.server.rulebook import Group, Trial
from simmock.mockserver.rules import Level

REQUIREMENTS = {
    "status": "Every status is one that openapi.yaml lists for the operation, so none is 5xx.",
    "content-type": "Every body is labelled with a content type that openapi.yaml lists.",
    "body": "Every body fits its schema in openapi.yaml, though it may hold more fields.",
}


def answer_rules(level: Level, tour: Trial, **requirements: str) -> Group:
    """`tour` makes the traffic to judge where no other rule has."""
    group = Group("answers")
    for aspect, requirement in (REQUIREMENTS | requirements).items():
        name = aspect.replace("_", "-")
        group.rule(name, level, requirement)(_judging(name, tour))
    return group


def _judging(aspect: str, tour: Trial) -> Trial:
    def trial(api: Driver) -> None:
        api.tour_once(tour)
        api.failures += api.conformance.faults(aspect)

    return trial
