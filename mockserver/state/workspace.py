"""One API key's runs, journal, faults and findings."""

from collections import Counter, OrderedDict
from itertools import islice
from weakref import WeakValueDictionary

from ..rules import LATE_FAILURE, WITHIN_LIMITS, Rule
from ..settings import Settings
from ..user.conversation import Conversation
from .catalog import Catalog, Listing
from .client_rules import ClientAuditor
from .faults import ArmedFault
from .journal import Journal
from .lifecycle import FINISHED, Event, State, step
from .logical import derived_id
from .runs import Chat, RefusedTurn, Run, RunTests
from .strays import Round
from .traces import Traces

_RUN_BYTES = 1000
_SCENARIO_BYTES = 50
"""A scenario costs nothing until it is handed out, but a report must list each one."""
_CHAT_BYTES = 700
_CONVERSATION_BYTES = 1000
_TURN_BYTES = 400
_READING_FACTOR = 10
"""A text that was read takes this many times its length, until the conversation is judged."""
_MESSAGES_PER_RULE = 20
_EARLIER_ATTEMPTS = 10


class Workspace:
    def __init__(self, settings: Settings, shared: Catalog) -> None:
        self._seed = settings.seed
        self._keeps_readings = settings.limits.keeps_readings
        self.catalog = Catalog(under=shared)
        self.run_tests = RunTests()
        self.journal = Journal(settings.limits.journal_entries)
        self.traces = Traces()
        self.faults: list[ArmedFault] = []
        self.runs: OrderedDict[str, Run] = OrderedDict()
        """The one that last started or opened a chat comes last."""
        self.newest_runs: dict[tuple[str, str], Run] = {}
        """By dataset id and platform."""
        self._rounds: WeakValueDictionary[tuple[str, int], Round] = WeakValueDictionary()
        self.chats: dict[str, Chat] = {}
        """Those handed out, by id."""
        self.talking: set[Chat] = set()
        self.finished: OrderedDict[Chat, None] = OrderedDict()
        self.evicted = 0
        self.datasets_created = 0
        self.breaches: dict[Rule, Counter[tuple[str, str | None]]] = {}
        """Counted by message and the id of the run that it is about."""
        self.chats_weight = 0
        self.auditor = ClientAuditor(
            lambda rule, message, run_id: self.note(rule, message, self.runs.get(run_id)),
            self._name,
            trusts_has_more="hidden-scenarios" not in settings.quirks,
        )

    @property
    def weight(self) -> int:
        """Roughly the bytes that eviction could free."""
        return self.chats_weight + self.journal.weight + self.traces.weight

    def note(self, rule: Rule, message: str, run: Run | None = None) -> None:
        cases = self.breaches.setdefault(rule, Counter())
        case = message, run.id if run else None
        if len(cases) >= _MESSAGES_PER_RULE and case not in cases:
            case = "Further cases are not listed.", None
        cases[case] += 1

    def start_run(self, platform: str, listing: Listing) -> Run:
        previous = self.newest_runs.get((listing.id, platform))
        number = previous.number + 1 if previous else 1
        run_id = derived_id(self._seed, listing.id, platform, number)
        its_round = self._rounds.setdefault((platform, number), Round())
        run = Run(run_id, platform, listing, number, its_round)
        self.runs[run.id] = self.newest_runs[listing.id, platform] = run
        self.chats_weight += _weight_of(run)
        return run

    def hand_out(self, run: Run, count: int) -> list[Chat]:
        """The run's next chats, in the dataset's order."""
        chats = [run.new_chat(position) for position in run.to_come[:count]]
        for chat in chats:
            run.chats[chat.position] = self.chats[chat.id] = chat
            chat.weight = _CHAT_BYTES
        self.chats_weight += _CHAT_BYTES * len(chats)
        run.statuses["pending"] += len(chats)
        run.handed_out += len(chats)
        return chats

    def open(self, chat: Chat, conversation: Conversation) -> None:
        if earlier := chat.conversation:
            self._set_aside(chat, earlier)
        chat.conversation = conversation
        chat.sent_messages.clear()
        if chat.run.traces:
            chat.run.traces.open(chat.run, conversation)
        self.runs.move_to_end(chat.run.id)
        self._user_spoke(chat, _CONVERSATION_BYTES)
        self._move(chat, Event.OPEN)

    def send(self, chat: Chat, conversation: Conversation, size: int) -> None:
        """A turn was played. `size` is that of the request that brought it."""
        if conversation.turns[-1].agent.tool_calls:
            chat.run.round.shows_tools = True
        if conversation.is_being_read:
            size += _READING_FACTOR * len(conversation.turns[-1].agent.text)
        self._user_spoke(chat, _TURN_BYTES + size)
        if conversation.ending:
            if not self._keeps_readings:
                conversation.forget_readings()
            chat.set_status("completed")
            chat.ended_at = chat.clock
            self._move(chat, Event.LEAVE)

    def refuse(self, chat: Chat, turn: RefusedTurn, size: int) -> None:
        chat.refused = turn
        chat.weight += size
        self.chats_weight += size

    def report(self, chat: Chat, status: str) -> None:
        """The client says that it is done with the chat, whether or not the user is."""
        heard_the_end = chat.state is State.ENDED and not self.auditor.is_in_doubt(chat.id)
        if heard_the_end and status != "completed":
            message = f"{chat.label} had ended when the client reported {status}."
            self.note(LATE_FAILURE, message, chat.run)
        chat.ended_at = chat.clock
        self._move(chat, Event.REPORT)

    def resume(self, chat: Chat) -> None:
        self._move(chat, Event.RESUME)

    def evict_finished(self, count: int) -> None:
        for chat in list(islice(self.finished, count)):
            self._evict(chat)

    def evict_something(self) -> None:
        """Give up what is least needed: the journal, or the run that has been idle longest."""
        if self.traces.drop_unclaimed():
            return
        if self.journal.weight > self.chats_weight:
            for _ in range(len(self.journal.records) // 10 + 1):
                self.journal.drop_oldest()
        elif self.finished and len(self.runs) == 1:
            self.evict_finished(len(self.finished) // 10 + 1)
        else:
            run = next(iter(self.runs.values()))
            for chat in list(run.chats.values()):
                self._evict(chat)
            self.evicted += len(run.to_come)
            self._forget(run)

    def _name(self, id_: str) -> str:
        if chat := self.chats.get(id_):
            return chat.scenario.name
        return self.runs[id_].listing.dataset.name if id_ in self.runs else id_

    def _set_aside(self, chat: Chat, earlier: Conversation) -> None:
        """Keep the attempt for the report, unless a fault hid its opening from the client."""
        if not earlier.turns and self.auditor.is_in_doubt(chat.id):
            self.traces.forget(earlier)
            return
        chat.attempts += 1
        chat.earlier_attempts[earlier] = (
            chat.weight - _CHAT_BYTES - sum(chat.earlier_attempts.values())
        )
        if len(chat.earlier_attempts) > _EARLIER_ATTEMPTS:
            oldest = next(iter(chat.earlier_attempts))
            freed = chat.earlier_attempts.pop(oldest)
            chat.weight -= freed
            self.chats_weight -= freed
            self.traces.forget(oldest)
            if chat.attempts == _EARLIER_ATTEMPTS + 2:
                times = f"more than {_EARLIER_ATTEMPTS + 1} times"
                message = f"{chat.label} was opened {times}, and only its latest attempts are kept."
                self.note(WITHIN_LIMITS, message, chat.run)

    def _evict(self, chat: Chat) -> None:
        run = chat.run
        del run.chats[chat.position]
        self.chats.pop(chat.id, None)
        self.auditor.forget(chat.id)
        self.talking.discard(chat)
        self.finished.pop(chat, None)
        for conversation in (*chat.earlier_attempts, chat.conversation):
            self.traces.forget(conversation)
        self.chats_weight -= chat.weight
        self.evicted += 1
        if not (run.chats or run.to_come):
            self._forget(run)

    def _forget(self, run: Run) -> None:
        self.auditor.forget(run.id)
        if self.runs.pop(run.id, None):
            self.chats_weight -= _weight_of(run)

    def _user_spoke(self, chat: Chat, weight: int) -> None:
        chat.clock += 1
        chat.lines_said += 1
        chat.refused = None
        chat.weight += weight
        self.chats_weight += weight

    def _move(self, chat: Chat, event: Event) -> None:
        chat.state = step(chat.state, event).to or chat.state
        if chat.state is State.TALKING:
            self.talking.add(chat)
        else:
            self.talking.discard(chat)
        if chat.state in FINISHED:
            self.finished[chat] = None
        else:
            self.finished.pop(chat, None)


def _weight_of(run: Run) -> int:
    return _RUN_BYTES + _SCENARIO_BYTES * run.size
