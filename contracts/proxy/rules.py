"""The rules that traffic can show when nobody provokes the server.

The server's have the ids and levels of `check-server`'s, and ask for a part of what those do.
"""

from collections.abc import Collection
from dataclasses import replace

from simmock.contracts.client.platforms import CAPABILITIES
from simmock.contracts.client.rules import catalogue as client_catalogue
from simmock.contracts.server.platforms import TRAITS
from simmock.mockserver.rules import CLIENT_RULES, Level, Rule


def _server(name: str, requirement: str, level: Level = "must") -> Rule:
    return Rule(f"server.{name}", level, requirement)


AVAILABLE = _server("flow.available", "Every request gets a whole answer, in time.")
HAPPY_PATH = _server(
    "flow.happy-path",
    "A valid request at the right time succeeds, with an answer that SDKs can use.",
)
ANSWERS = {
    aspect: _server(f"answers.{aspect}", requirement)
    for aspect, requirement in {
        "status": "Every status is one that openapi.yaml lists for the operation.",
        "content-type": "Every body is labelled with a content type that openapi.yaml lists.",
        "body": "Every body fits its schema in openapi.yaml, though it may hold more fields.",
        "headers": "A 401 has `WWW-Authenticate`.",
        "snake-case": "Field names are in snake_case.",
        "error-envelope": "An error has the `type` of its status, and one text in four fields.",
    }.items()
}

BOTH_KEYS = _server("auth.both-keys", "A request that lacks either key is refused.")
BAD_MESSAGE = _server(
    "refusals.bad-message", "A send that is blank or of a wrong shape is refused."
)
BAD_STATUS = _server("refusals.bad-status", "A PATCH of a wrong shape is refused.")
NEW_EXECUTION = _server("execution.separate", "Each execute starts a new execution.")
NO_REPEAT = _server("batch.no-repeat", "No call is handed out twice.")
HAS_MORE = _server("batch.has-more", "`has_more` is true exactly when another batch follows.")
BATCH_SIZE = _server("batch.size", "Every batch but the last holds ten calls, and none holds more.")
EVERY_SCENARIO = _server(
    "batch.every-scenario", "The batches hold at least a call for each of `total_scenarios`."
)
LATE_BATCH = _server("batch.late", "A call can be run even if the earlier ones have finished.")
USER_ROLE = _server("chat.user-role", "The simulated user's lines have the role `user`.")
HISTORY_GROWS = _server("chat.history-grows", "The history only grows, and ends with the output.")
SEND_UNOPENED = _server(
    "chat.send-before-initiate", "A send on a call that was never initiated is refused."
)
SEND_ENDED = _server("chat.send-after-end", "A send after `chat_ended` is refused.")
ECHO = _server("messages.echo", "A turn comes back in `input_message` with its roles and text.")

KEY_NEEDED = _server("auth.key-needed", "A request without a key is refused.", "should")
BAD_BODY = _server("refusals.bad-body", "A body of a wrong shape is refused.", "should")
ANSWER_TWICE = _server("refusals.answer-twice", "A second answer to a turn is refused.", "should")
ANSWER_STOPPED = _server(
    "refusals.answer-after-stop", "An answer after `stop` is refused.", "should"
)
NEW_IDS = _server("run.ids", "Each run and each of its items has a new id.")
NEW_TURN_IDS = _server("turn.unique-ids", "No `turnId` is given twice.")

CONVERSATIONS_END = Rule(
    "run.conversations-end", "must", "Every conversation that is handed out is played to its end."
)
READABLE = Rule("run.readable", "must", "The proxy can read, judge and record all that it should.")

_ON_BOTH = (AVAILABLE, HAPPY_PATH, ANSWERS["status"], ANSWERS["content-type"], ANSWERS["body"])
SERVER_RULES = {
    "futureagi": (
        *_ON_BOTH,
        *(ANSWERS["headers"], ANSWERS["snake-case"], ANSWERS["error-envelope"]),
        *(BOTH_KEYS, BAD_MESSAGE, BAD_STATUS, NEW_EXECUTION),
        *(NO_REPEAT, HAS_MORE, BATCH_SIZE, EVERY_SCENARIO, LATE_BATCH),
        *(USER_ROLE, HISTORY_GROWS, SEND_UNOPENED, SEND_ENDED, ECHO),
    ),
    "netra": (*_ON_BOTH, KEY_NEEDED, BAD_BODY, ANSWER_TWICE, ANSWER_STOPPED, NEW_IDS, NEW_TURN_IDS),
}


def catalogue(platforms: Collection[str] = ()) -> list[Rule]:
    """The rules for these platforms, or for both."""
    chosen = [name for name in CAPABILITIES if name in platforms or not platforms]
    of_clients = {rule for name in chosen for rule in client_catalogue(name)}
    of_servers = dict.fromkeys(rule for name in chosen for rule in SERVER_RULES[name])
    assumed = () if any(TRAITS[name].statuses_recorded for name in chosen) else ANSWERS.values()
    return [
        *(rule for rule in CLIENT_RULES if rule in of_clients),
        *(replace(rule, level="should") if rule in assumed else rule for rule in of_servers),
        CONVERSATIONS_END,
    ]
