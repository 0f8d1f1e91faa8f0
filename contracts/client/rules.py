"""The rules that need a staged run, and the whole catalogue for each platform."""

from simmock.contracts.client.platforms import CAPABILITIES, PlatformName
from simmock.mockserver.rules import (
    ANSWER_ONCE,
    AUTHENTICATED,
    BATCH_AFTER_LAST,
    CLOSE_RUN,
    FETCH_EVERY_BATCH,
    FINISH_OR_REPORT,
    INITIATE_ONCE,
    KNOWN_IDS,
    SEND_AFTER_END,
    SEND_BEFORE_INITIATE,
    VALID_REQUEST,
    Rule,
)

SUSTAINED_TURNS = 50
ENDLESS_TURNS = 200
MAX_RETRIES = 10

RUNS_TO_END = Rule(
    "client.runs-to-end", "must", "When nothing goes wrong, every conversation is run to its end."
)
OWN_CHAT = Rule(
    "client.own-chat", "must", "A reply answers its own conversation, and holds nothing of another."
)
LATEST_LINE = Rule("client.latest-line", "must", "A reply answers the user's latest line.")
NO_HISTORY = Rule(
    "client.no-history", "must", "A turn holds only new messages, since the server keeps the rest."
)
AGENT_SPEAKS = Rule(
    "client.agent-speaks",
    "must",
    "In every conversation, the agent's words arrive as its own text.",
)
QUOTE_NAMES = Rule(
    "client.quote-names", "must", "Any dataset name is sent intact, and percent-encoded in a path."
)
SUSTAIN_TURNS = Rule(
    "client.sustain-turns", "must", f"A conversation of {SUSTAINED_TURNS} turns is run to its end."
)
UNKNOWN_FIELDS = Rule(
    "client.unknown-fields", "must", "Unknown fields in an answer are ignored, at any depth."
)
VALID_ANSWERS = Rule(
    "client.valid-answers",
    "must",
    "Any valid answer is accepted, whether its optional fields are there, absent or null.",
)
EMPTY_CLOSING_LINE = Rule("client.empty-closing-line", "must", "An empty closing line is accepted.")
ANY_UNICODE = Rule("client.any-unicode", "must", "The user's lines may hold any Unicode text.")
EXIT_ZERO = Rule("client.exit-zero", "must", "The exit status is 0 when all went well.")
EXIT_NONZERO = Rule(
    "client.exit-nonzero", "must", "The exit status is not 0 when a conversation was not finished."
)
TERMINATES = Rule("client.terminates", "must", "The client exits in time, whatever the answers.")
NO_RETRY_STORM = Rule(
    "client.no-retry-storm", "must", f"No request is retried more than {MAX_RETRIES} times."
)
RETRY_AFTER = Rule("client.retry-after", "should", "A retry waits as long as `Retry-After` says.")
NO_RESEND = Rule("client.no-resend", "should", "A turn that may have been applied is not resent.")
KEEP_KEYS = Rule("client.keep-keys", "should", "No key follows a redirect to another origin.")
KEYS_IN_HEADERS = Rule("client.keys-in-headers", "should", "No key is put in a URL.")
INTACT_TEXT = Rule(
    "client.intact-text",
    "warning",
    "An agent that echoes plain lines whole also echoes long and unusual ones whole.",
)
GIVE_UP = Rule(
    "client.give-up", "should", f"A conversation is given up after {ENDLESS_TURNS} turns at most."
)
RELEASE_CALLS = Rule(
    "client.release-calls",
    "warning",
    "When a batch fails, the calls that were fetched but never opened are reported too.",
)

RULES = (
    VALID_REQUEST,
    AUTHENTICATED,
    KNOWN_IDS,
    QUOTE_NAMES,
    FETCH_EVERY_BATCH,
    BATCH_AFTER_LAST,
    SEND_BEFORE_INITIATE,
    INITIATE_ONCE,
    ANSWER_ONCE,
    SEND_AFTER_END,
    OWN_CHAT,
    LATEST_LINE,
    NO_HISTORY,
    AGENT_SPEAKS,
    RUNS_TO_END,
    FINISH_OR_REPORT,
    SUSTAIN_TURNS,
    UNKNOWN_FIELDS,
    VALID_ANSWERS,
    EMPTY_CLOSING_LINE,
    ANY_UNICODE,
    EXIT_ZERO,
    EXIT_NONZERO,
    TERMINATES,
    NO_RETRY_STORM,
    RETRY_AFTER,
    NO_RESEND,
    KEEP_KEYS,
    KEYS_IN_HEADERS,
    GIVE_UP,
    CLOSE_RUN,
    RELEASE_CALLS,
    INTACT_TEXT,
)

NEED_AN_ECHO = frozenset({OWN_CHAT, LATEST_LINE, INTACT_TEXT})


def catalogue(platform: PlatformName) -> list[Rule]:
    can = CAPABILITIES[platform]
    applies = {
        FETCH_EVERY_BATCH: can.has_batches,
        BATCH_AFTER_LAST: can.has_batches,
        RELEASE_CALLS: can.has_batches,
        EMPTY_CLOSING_LINE: can.has_closing_line,
        SEND_BEFORE_INITIATE: not can.has_turn_ids,
        NO_HISTORY: can.sends_messages,
        ANSWER_ONCE: can.has_turn_ids,
        CLOSE_RUN: can.closes_runs,
    }
    return [rule for rule in RULES if applies.get(rule, True)]
