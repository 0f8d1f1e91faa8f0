"""The rules that need a staged run, and the whole catalogue for each platform."""

from simmock.mockserver import rules as seen_by_the_mock
from simmock.mockserver.rules import Level, Rule

from .platforms import CAPABILITIES, PlatformName

SUSTAINED_TURNS = 50
ENDLESS_TURNS = 200
MAX_RETRIES = 10

RULES = list(seen_by_the_mock.CLIENT_RULES)
"""Those below add themselves."""


def _rule(name: str, requirement: str, level: Level = "must") -> Rule:
    RULES.append(Rule(f"client.{name}", level, requirement))
    return RULES[-1]


OWN_CHAT = _rule("own-chat", "A reply answers its own conversation, and holds nothing of another.")
LATEST_LINE = _rule("latest-line", "A reply answers the user's latest line.")
NO_HISTORY = _rule("no-history", "A turn holds only new messages, since the server keeps the rest.")
AGENT_SPEAKS = _rule(
    "agent-speaks", "In every conversation, the agent's words arrive as its own text."
)
RUNS_TO_END = _rule("runs-to-end", "When nothing goes wrong, every conversation is run to its end.")
QUOTE_NAMES = _rule(
    "quote-names", "Any dataset name is sent intact, and percent-encoded in a path."
)
SUSTAIN_TURNS = _rule(
    "sustain-turns", f"A conversation of {SUSTAINED_TURNS} turns is run to its end."
)
UNKNOWN_FIELDS = _rule("unknown-fields", "Unknown fields in an answer are ignored, at any depth.")
VALID_ANSWERS = _rule(
    "valid-answers",
    "Any valid answer is accepted, whether its optional fields are there, absent or null.",
)
EMPTY_CLOSING_LINE = _rule("empty-closing-line", "An empty closing line is accepted.")
ANY_UNICODE = _rule("any-unicode", "The user's lines may hold any Unicode text.")
EXIT_ZERO = _rule("exit-zero", "The exit status is 0 when all went well.")
EXIT_NONZERO = _rule(
    "exit-nonzero", "The exit status is not 0 when a conversation was not finished."
)
TERMINATES = _rule("terminates", "The client exits in time, whatever the answers.")
NO_RETRY_STORM = _rule("no-retry-storm", f"No request is retried more than {MAX_RETRIES} times.")
RETRY_AFTER = _rule("retry-after", "A retry waits as long as `Retry-After` says.", "should")
NO_RESEND = _rule("no-resend", "A turn that may have been applied is not resent.", "should")
KEEP_KEYS = _rule("keep-keys", "No key follows a redirect to another origin.", "should")
KEYS_IN_HEADERS = _rule("keys-in-headers", "No key is put in a URL.", "should")
GIVE_UP = _rule(
    "give-up", f"A conversation is given up after {ENDLESS_TURNS} turns at most.", "should"
)
RELEASE_CALLS = _rule(
    "release-calls",
    "When a batch fails, the calls that were fetched but never opened are reported too.",
    "warning",
)
INTACT_TEXT = _rule(
    "intact-text",
    "An agent that echoes plain lines whole also echoes long and unusual ones whole.",
    "warning",
)

NEED_AN_ECHO = frozenset({OWN_CHAT, LATEST_LINE, INTACT_TEXT})


def catalogue(platform: PlatformName) -> list[Rule]:
    can = CAPABILITIES[platform]
    applies = {
        seen_by_the_mock.FETCH_EVERY_BATCH: "batch" in can.operations,
        seen_by_the_mock.BATCH_AFTER_LAST: "batch" in can.operations,
        seen_by_the_mock.CLOSE_RUN: "close" in can.operations,
        seen_by_the_mock.SEND_BEFORE_INITIATE: not can.has_turn_ids,
        seen_by_the_mock.ANSWER_ONCE: can.has_turn_ids,
        RELEASE_CALLS: "batch" in can.operations,
        EMPTY_CLOSING_LINE: can.has_closing_line,
        NO_HISTORY: can.sends_messages,
    }
    return [rule for rule in RULES if applies.get(rule, True)]
