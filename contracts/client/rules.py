"""The rules that need a staged run, and what each platform's protocol has to try them on."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from simmock.mockserver import rules as core
from simmock.mockserver.rules import Level, Rule
from simmock.mockserver.settings import PlatformName
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.traffic import ProtocolStep

SUSTAINED_TURNS = 50
ENDLESS_TURNS = 200
MAX_RETRIES = 10

RULES = list(core.CLIENT_RULES)
"""Those below add themselves."""


def _rule(name: str, requirement: str, level: Level = "must") -> Rule:
    RULES.append(Rule(f"client.{name}", level, requirement))
    return RULES[-1]


def _all_but(*lacking: Rule) -> list[Rule]:
    return [rule for rule in RULES if rule not in lacking]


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

NEED_AN_ECHO = {OWN_CHAT, LATEST_LINE, INTACT_TEXT}

Variation = Literal[
    "unknown-fields", "extra-fields", "absent-fields", "null-fields", "reordered", "attachments"
]


class Capabilities(NamedTuple):
    rules: list[Rule]
    operations: Mapping[ProtocolStep, tuple[str, ...]]
    """A step has one for each generation of the API."""
    variations: tuple[Variation, ...]
    """The ways in which its answers can differ and stay valid."""
    turn_faults: dict[str, Fault] = {}
    """By name, wrong answers to a turn that only this platform can give."""


_NO_NEXT_LINE = Fault.wrong_body('{"data": {"decision": "continue", "userMessages": []}}')
_ABOUT_BATCHES = core.FETCH_EVERY_BATCH, core.BATCH_AFTER_LAST, RELEASE_CALLS

CAPABILITIES: dict[PlatformName, Capabilities] = {
    "futureagi": Capabilities(
        rules=_all_but(core.ANSWER_ONCE, core.CLOSE_RUN),
        operations={
            "look-up": ("getRunTestId",),
            "start": ("executeRunTest",),
            "batch": ("fetchBatch",),
            "open": ("sendMessage",),
            "turn": ("sendMessage",),
            "report": ("updateCall",),
        },
        variations=("unknown-fields", "extra-fields", "absent-fields", "reordered"),
    ),
    "netra": Capabilities(
        rules=_all_but(*_ABOUT_BATCHES, core.SEND_BEFORE_INITIATE, EMPTY_CLOSING_LINE, NO_HISTORY),
        operations={
            "start": ("initializeRun", "createRun"),
            "open": ("firstTurn",),
            "turn": ("agentResponse",),
            "report": ("updateItemStatus",),
            "close": ("updateRunStatus",),
        },
        variations=("unknown-fields", "absent-fields", "null-fields", "reordered", "attachments"),
        turn_faults={"no-next-line": _NO_NEXT_LINE},
    ),
}
