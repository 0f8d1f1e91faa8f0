"""What a handler is given, how it turns a request away, and what a platform must provide."""

import dataclasses
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import KW_ONLY, dataclass
from typing import Any
from wsgiref.types import WSGIEnvironment

from ..rules import KNOWN_IDS, VALID_REQUEST, WITHIN_LIMITS, Rule
from ..settings import MAX_TURN_CHARACTERS
from ..spec import Json
from ..state.lifecycle import Event
from ..state.mock import Mock
from ..state.runs import Chat, RefusedTurn, Run
from ..state.workspace import Workspace
from ..text.printable import shorten
from ..turns import AgentReply
from ..user.conversation import Conversation
from .sdk import Sdk

_AT_ONCE = nullcontext()
_CODES = {
    400: "invalid",
    401: "authentication_failed",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "throttled",
}


@dataclass(eq=False)
class HttpError(Exception):
    """A request that will not be served. Each platform words it in its own envelope."""

    status: int
    message: str
    """What was wrong, and what to do."""
    _: KW_ONLY
    code: str | None = None
    field: str | None = None
    details: dict[str | None, str] = dataclasses.field(default_factory=dict)
    """A message for each field at fault, if there is more to say. None is the whole body."""
    result: Json | None = None
    """For the one refusal of Future AGI's whose `result` is not its text."""
    rule: Rule | None = VALID_REQUEST
    """None if the request is valid. The `ClientAuditor` then says if it came at a wrong time."""
    headers: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        other = "server_error" if self.status >= 500 else "error"
        self.code = self.code or _CODES.get(self.status, other)


@dataclass(slots=True)
class Exchange:
    """One request. By the time a handler sees it, `body` fits the spec."""

    mock: Mock
    workspace: Workspace
    environ: WSGIEnvironment
    args: dict[str, str]
    credentials: tuple[str, ...]
    raw_body: bytes
    body: Any = None
    result: Json | None = None
    """The handler's answer, if it gave one."""
    run: Run | None = None
    chat: Chat | None = None
    """What it is about, for the journal and the rules. The look-ups below set these."""

    def find_run(self, run_id: str, platform: str, noun: str, status: int = 404) -> Run:
        run = self.workspace.runs.get(run_id)
        if run is None or run.platform != platform:
            raise self.unknown_id(noun, run_id, status)
        self.run = run
        return run

    def find_chat(self, chat_id: str, platform: str, noun: str) -> Chat:
        chat = self.workspace.chats.get(chat_id)
        if chat is None or chat.run.platform != platform:
            raise self.unknown_id(noun, chat_id)
        self.run, self.chat = chat.run, chat
        while user_done := chat.user_done:
            with self.mock.unlocked():
                user_done.wait()
        return chat

    def open(self, chat: Chat, *, sees_tools: bool = True) -> Conversation:
        seed, user = self.mock.seed_of(chat.repeat), self.mock.user
        with self._waiting_for_user(chat) if self.mock.slow else _AT_ONCE:
            conversation = Conversation(chat.scenario, seed, user, sees_tools=sees_tools)
        self.workspace.open(chat, conversation)
        return conversation

    def play(self, chat: Chat, reply: AgentReply) -> Conversation:
        if len(reply.text) > MAX_TURN_CHARACTERS:
            message = f"The agent's text is longer than {MAX_TURN_CHARACTERS:,} characters."
            refusal = HttpError(413, message)
            self.keep_refused(chat, refusal, None)
            raise refusal
        conversation = chat.conversation
        assert conversation is not None, "the lifecycle allows no send before an open"
        conversation.stalls_until = chat.stalls_until or chat.run.stalls_until
        with self._waiting_for_user(chat) if self.mock.slow else _AT_ONCE:
            conversation.answer(reply)
        self.workspace.send(chat, conversation, len(self.raw_body))
        return conversation

    def keep_refused(self, chat: Chat, refusal: HttpError, reply: AgentReply | None) -> None:
        """Keep a turn that was turned away, so that the reports can show it with its cause."""
        if chat.allows(Event.SEND):
            chat.refused = RefusedTurn(reply, refusal.message)
            self.workspace.grow(chat, len(self.raw_body) if reply else 0)

    @contextmanager
    def _waiting_for_user(self, chat: Chat) -> Iterator[None]:
        user_done = chat.user_done = threading.Event()
        try:
            with self.mock.unlocked():
                yield
        finally:
            chat.user_done = None
            user_done.set()
        if chat.id not in self.workspace.chats:  # evicted meanwhile
            raise self.unknown_id("Conversation", chat.id)

    def locate(self, ids: Iterable[str]) -> None:
        """Find what the request is about when its handler may never run."""
        for each in ids:
            self.run = self.workspace.runs.get(each, self.run)
            if chat := self.workspace.chats.get(each):
                self.run, self.chat = chat.run, chat

    def unknown_id(self, noun: str, value: str, status: int = 404) -> HttpError:
        message = f"{noun} {shorten(value)} not found. Use an id that was given to this API key."
        if not self.workspace.evicted:
            return HttpError(status, message, rule=KNOWN_IDS)
        message += " The mock has also evicted old conversations to stay within its limits."
        return HttpError(status, message, rule=WITHIN_LIMITS)


Handler = Callable[[Exchange], Json | bytes]


@dataclass(frozen=True)
class Platform:
    handlers: dict[str, Handler]
    error_body: Callable[[HttpError], Json]
    sdk: Sdk | None = None
    """None for routes that hold no conversation."""
    prefixes: tuple[str, ...] = ()
    """An unknown path under these is the client's mistake, not some other API."""
    unserved: tuple[str, ...] = ()
    """Patterns of the routes that the vendor has and the mock lacks. Asking is no mistake."""
    named_ids: Callable[[Exchange], Iterable[str]] = lambda exchange: exchange.args.values()
    """The ids of the run or chat that a request names."""
