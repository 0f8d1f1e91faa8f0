"""The rules that the proxy applies: the client's, the observers', and three of its own."""

from collections.abc import Collection

from simmock.mockserver.rules import CLIENT_RULES, Rule

from ..client.platforms import PlatformName
from ..client.rules import catalogue as client_catalogue
from ..invariants.futureagi import FutureAgiObserver
from ..invariants.netra import NetraObserver
from ..invariants.observer import Observer, server_rule

OBSERVERS: dict[PlatformName, type[Observer]] = {
    "futureagi": FutureAgiObserver,
    "netra": NetraObserver,
}

AVAILABLE = server_rule("flow.available", "Every request gets a whole answer, in time.")
CONVERSATIONS_END = Rule(
    "run.conversations-end", "must", "Every conversation that is handed out is played to its end."
)
READABLE = Rule("run.readable", "must", "The proxy can read, judge and record all that it should.")


def catalogue(platforms: Collection[str] = ()) -> list[Rule]:
    """The rules for these platforms, or for both. One that both have is at Future AGI's level."""
    chosen = [name for name in OBSERVERS if name in platforms or not platforms]
    of_clients = {rule for name in chosen for rule in client_catalogue(name)}
    of_servers: dict[str, Rule] = {}
    for name in chosen:
        for rule in OBSERVERS[name].RULES:
            of_servers.setdefault(rule.id, rule)
    in_order = [rule for rule in CLIENT_RULES if rule in of_clients]
    return [*in_order, AVAILABLE, *of_servers.values(), CONVERSATIONS_END]
