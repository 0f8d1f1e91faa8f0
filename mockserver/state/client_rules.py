"""The client's lifecycle rules, judged from its requests and their answers alone.

The mock, `check-client` and the proxy all show their traffic to a `ClientAuditor`. It knows nothing
of the server but what the answers said, so a client is judged by what it was told.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .. import rules
from ..rules import Rule
from ..text.printable import counted, listed
from .lifecycle import FINISHED, Event, State, step
from .traffic import Asked, Told

_OPEN_STATUSES = ("pending", "queued", "ongoing", "analyzing")
_BREACHES = {
    rules.SEND_BEFORE_INITIATE: "came before the conversation was opened",
    rules.SEND_AFTER_END: "came after the conversation had ended, or was reported or closed",
    rules.INITIATE_ONCE: "opened it again",
    rules.ANSWER_ONCE: "answered a turn that was already answered",
}


@dataclass(slots=True, eq=False)
class SeenRun:
    id: str
    chats: dict[str, "SeenChat"] = field(default_factory=dict)
    handed_out: int = 0
    has_more: bool = False
    needs_closing: bool = False
    is_closed: bool = False
    failed_fetches: int = 0
    failed_reports: int = 0
    """After one has failed, a client may take the server for gone."""
    unheard: bool = False
    """The answer that announced it was lost, and the client has not named it since."""
    exempt: bool = False
    """It was cancelled, or the server gave an id twice, so nothing is held against the client."""

    def left_open(self) -> list["SeenChat"]:
        if self.unheard or self.exempt or self.failed_reports:
            return []
        return [c for c in self.chats.values() if c.state not in FINISHED and not c.unheard]

    def count_failure(self, asked: Asked, change: int = 1) -> None:
        if asked.step == "batch":
            self.failed_fetches += change
        elif asked.step == "report" or (asked.step == "close" and asked.status == "failed"):
            self.failed_reports += change


@dataclass(slots=True, eq=False)
class SeenChat:
    id: str
    run: SeenRun
    state: State = State.WAITING
    turn_ids: tuple[str, ...] = ()
    status: str | None = None
    """The last one that the client set."""
    awaited: Asked | None = None
    """An open or a turn that has not been answered yet."""
    in_doubt: bool = False
    """The client could not learn what its last request did, so any next step is fair."""
    unheard: bool = False
    """The answer that handed it out was lost, or one that may have ended it was unreadable."""

    def move(self, event: Event) -> None:
        self.state = step(self.state, event).to or self.state

    def rule_against(self, asked: Asked) -> Rule | None:
        is_open = asked.step == "open"
        if self.run.is_closed:
            return rules.SEND_AFTER_END
        if rule := step(self.state, Event.OPEN if is_open else Event.SEND).breaks:
            return rule
        if is_open and self.awaited and self.awaited.step == "open":
            return rules.INITIATE_ONCE
        if asked.turn_id and (self.awaited or asked.turn_id != self.turn_ids[-1]):
            return rules.ANSWER_ONCE
        return None


class ClientAuditor:
    """Show it each valid request with `request`, and then what became of it with `answer`."""

    def __init__(
        self,
        note: Callable[[Rule, str, str], None],
        name: Callable[[str], str],
        *,
        trusts_has_more: bool = True,
    ) -> None:
        """`note` takes a broken rule, a message and the run's id. `name` names a run or a chat."""
        self._note, self._name = note, name
        self._trusts_has_more = trusts_has_more
        self.runs: dict[str, SeenRun] = {}
        self.chats: dict[str, SeenChat] = {}
        self.turns: dict[str, SeenChat] = {}

    def chat_of(self, asked: Asked) -> SeenChat | None:
        if asked.turn_id is None:
            return self.chats.get(asked.chat_id or "")
        return self.turns.get(asked.turn_id)

    def run_of(self, asked: Asked) -> SeenRun | None:
        chat = self.chat_of(asked)
        return chat.run if chat else self.runs.get(asked.run_id or "")

    def is_in_doubt(self, chat_id: str) -> bool:
        return chat_id in self.chats and self.chats[chat_id].in_doubt

    def request(self, asked: Asked) -> None:
        if chat := self.chat_of(asked):
            run = chat.run
            chat.unheard = run.unheard = False
            if asked.step == "report":
                return
            if (rule := chat.rule_against(asked)) and not (chat.in_doubt or run.exempt):
                place = f"{self._name(run.id)} / {self._name(chat.id)}"
                self._note(rule, f"{asked.operation} on {place} {_BREACHES[rule]}.", run.id)
            chat.awaited = asked
        elif named := self.run_of(asked):
            named.unheard = False
            named.needs_closing &= asked.step != "close"

    def answer(self, asked: Asked, status: int | None, told: Told | None) -> None:
        """`status` is None if no answer came, and `told` if it was an error or was unreadable."""
        chat, run_id = self.chat_of(asked), asked.run_id or ""
        succeeded = status is not None and 200 <= status < 300
        if chat is None and succeeded and asked.step == "open":  # it began before we listened
            chat = self._add_chat(self._run(run_id), asked.chat_id or "")
        if chat:
            if chat.awaited is asked:
                chat.awaited = None
            if succeeded:
                self._answer_on_chat(asked, chat, told)
            else:
                chat.in_doubt |= status is None or (status >= 500 and status != 503)
                chat.run.count_failure(asked)
        elif asked.step == "start" and told:
            self._start(told)
        elif run_id and (succeeded or run_id in self.runs):
            self._answer_on_run(asked, self._run(run_id), told)

    def lose(self, asked: Asked, told: Told | None) -> Callable[[], None]:
        """The last answer has not reached the client. Call the result if it does after all."""
        chat = self.chat_of(asked)
        run = self.runs.get(told.run_id) if told and told.run_id else self.run_of(asked)
        announced = [self.chats[each] for each in told.chat_ids] if told else []
        was_in_doubt = bool(chat and chat.in_doubt)

        def mark(lost: bool) -> None:
            if chat:
                chat.in_doubt = lost or was_in_doubt
            if run and asked.step == "start":
                run.unheard = lost
            elif run:
                run.count_failure(asked, 1 if lost else -1)
                for each in announced:
                    each.unheard = lost

        mark(True)
        return lambda: mark(False)

    def left_undone(self, run: SeenRun) -> Iterator[tuple[Rule, str]]:
        """The rules that are broken if the client does nothing more."""
        if run.unheard or run.exempt:
            return
        name = self._name(run.id)
        if run.has_more and not run.failed_fetches:
            taken = counted(run.handed_out, "call")
            yield rules.FETCH_EVERY_BATCH, f"{name}: the client stopped fetching after {taken}."
        left = [c for c in run.left_open() if not run.failed_fetches or c.state is State.TALKING]
        if left:
            names = listed([self._name(chat.id) for chat in left])
            yield rules.FINISH_OR_REPORT, f"{name}: neither finished nor reported: {names}."
        if run.needs_closing and not run.failed_reports:
            yield rules.CLOSE_RUN, f"{name}: the run was never closed with a status."

    def forget(self, id_: str) -> None:
        """A chat, or a run whose chats are already forgotten."""
        self.runs.pop(id_, None)
        if chat := self.chats.pop(id_, None):
            del chat.run.chats[id_]
            self._forget_turns(chat)

    def _answer_on_chat(self, asked: Asked, chat: SeenChat, told: Told | None) -> None:
        if asked.step == "report":
            chat.status = asked.status
            if asked.status not in _OPEN_STATUSES:
                chat.move(Event.REPORT)
            elif asked.status == "ongoing":
                chat.move(Event.RESUME)
            return
        if asked.step == "open" or chat.state is State.WAITING:
            self._forget_turns(chat)
            chat.move(Event.OPEN)
        chat.in_doubt = chat.unheard = told is None
        if told and told.ended:
            chat.move(Event.LEAVE)
        elif told and (turn_id := told.lines[0].turn_id):
            self._add_turn(chat, turn_id)

    def _answer_on_run(self, asked: Asked, run: SeenRun, told: Told | None) -> None:
        is_extra = asked.step == "batch" and run.handed_out and not run.has_more
        if is_extra and told and told.chat_ids:
            self._trusts_has_more = False  # so asking until refused is the only way round it
        if is_extra and self._trusts_has_more and not (run.failed_fetches or run.exempt):
            message = f"fetchBatch on {self._name(run.id)} came after `has_more` was false."
            self._note(rules.BATCH_AFTER_LAST, message, run.id)
        elif told is None:
            run.count_failure(asked)
        elif asked.step == "batch":
            self._hand_out(run, told)
        elif asked.step == "cancel":
            run.exempt = True
        elif asked.step == "close":
            run.is_closed = True
            if asked.status == "failed":
                for chat in run.chats.values():
                    chat.move(Event.REPORT)

    def _start(self, told: Told) -> None:
        is_repeat = told.run_id in self.runs
        run = self._run(told.run_id)
        run.needs_closing, run.exempt = told.needs_closing, is_repeat
        self._hand_out(run, told)
        for line in told.lines:
            chat = self.chats[line.chat_id]
            chat.move(Event.OPEN)
            self._add_turn(chat, line.turn_id)

    def _hand_out(self, run: SeenRun, told: Told) -> None:
        run.has_more = told.has_more
        run.handed_out += len(told.chat_ids)
        for chat_id in told.chat_ids:
            if earlier := self.chats.get(chat_id):
                run.exempt = earlier.run.exempt = True
            else:
                self._add_chat(run, chat_id)

    def _run(self, run_id: str) -> SeenRun:
        return self.runs.setdefault(run_id, SeenRun(run_id))

    def _add_chat(self, run: SeenRun, chat_id: str) -> SeenChat:
        chat = self.chats[chat_id] = run.chats[chat_id] = SeenChat(chat_id, run)
        return chat

    def _add_turn(self, chat: SeenChat, turn_id: str) -> None:
        if earlier := self.turns.get(turn_id):
            chat.run.exempt = earlier.run.exempt = True
        self.turns[turn_id] = chat
        chat.turn_ids += (turn_id,)

    def _forget_turns(self, chat: SeenChat) -> None:
        for turn_id in chat.turn_ids:
            self.turns.pop(turn_id, None)
        chat.turn_ids = ()
