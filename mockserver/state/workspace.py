"""One API key's runs, journal, faults and findings."""

from collections import Counter, OrderedDict
from collections.abc import Container, Iterable, Sequence
from itertools import islice
from weakref import WeakValueDictionary

from ..rules import FAULTS_FIRE, LATE_FAILURE, WITHIN_LIMITS, Finding, Rule, added_up
from ..settings import Settings
from ..text.printable import counted
from ..user.conversation import Conversation
from .catalog import Catalog, Listing, Pick, derived_id
from .client_rules import ClientAuditor
from .faults import ArmedFault
from .journal import Journal
from .lifecycle import FINISHED, Event, State, step
from .runs import Chat, Run, RunTests
from .selection import EVERYTHING
from .traces import Round, Traces

_RUN_BYTES = 1000
_SCENARIO_BYTES = 50
"""A scenario costs little until it is handed out, but a report must list each one."""
_CHAT_BYTES = 700
_CONVERSATION_BYTES = 1000
_TURN_BYTES = 400
_READING_FACTOR = 10
"""A text that was read takes this many times its length, until the conversation is judged."""
_MESSAGES_PER_RULE = 20
_EARLIER_ATTEMPTS = 10


class Workspace:
    def __init__(self, settings: Settings, shared: Catalog) -> None:
        self._settings = settings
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
        self.breaches: dict[Rule, Counter[tuple[str, str]]] = {}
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
        case = message, run.id if run else ""
        if len(cases) >= _MESSAGES_PER_RULE and case not in cases:
            case = "Further cases are not listed.", ""
        cases[case] += 1

    def start_run(self, platform: str, listing: Listing, picks: list[Pick] | None = None) -> Run:
        """Without `picks`, it is a run of the whole dataset."""
        previous = self.newest_runs.get((listing.id, platform))
        number = previous.number + 1 if previous else 1
        run = Run(
            derived_id(self._settings.seed, listing.id, platform, number),
            platform,
            listing,
            listing.picks(EVERYTHING) if picks is None else picks,
            number,
            self._rounds.setdefault((platform, number), Round()),
        )
        self.runs[run.id] = self.newest_runs[listing.id, platform] = run
        self.chats_weight += _RUN_BYTES + _SCENARIO_BYTES * run.size
        return run

    def hand_out(self, run: Run, count: int) -> list[Chat]:
        """The run's next chats, in the dataset's order."""
        chats = [run.new_chat(position) for position in run.to_come[:count]]
        for chat in chats:
            run.chats[chat.position] = self.chats[chat.id] = chat
        self.chats_weight += _CHAT_BYTES * len(chats)
        run.statuses["pending"] += len(chats)
        run.handed_out += len(chats)
        return chats

    def open(self, chat: Chat, conversation: Conversation) -> None:
        if earlier := chat.conversation:
            self._set_aside(chat, earlier)
        chat.conversation = conversation
        chat.sent_messages.clear()
        self.runs.move_to_end(chat.run.id)
        self._user_spoke(chat, _CONVERSATION_BYTES)
        self.move(chat, Event.OPEN)

    def send(self, chat: Chat, conversation: Conversation, size: int) -> None:
        """A turn was played. `size` is that of the request that brought it."""
        reply = conversation.turns[-1].agent
        if reply.tool_calls:
            chat.run.round.shows_tools = True
        if conversation.is_being_read:
            size += _READING_FACTOR * len(reply.text)
        self._user_spoke(chat, _TURN_BYTES + size)
        if conversation.ending:
            if not self._settings.limits.keeps_readings:
                conversation.forget_readings()
            chat.set_status("completed")
            chat.ended_at = chat.clock
            self.move(chat, Event.LEAVE)

    def grow(self, chat: Chat, weight: int) -> None:
        chat.weight += weight
        self.chats_weight += weight

    def report(self, chat: Chat, status: str) -> None:
        """The client says that it is done with the chat, whether or not the user is."""
        heard_the_end = chat.state is State.ENDED and not self.auditor.is_in_doubt(chat.id)
        if heard_the_end and status != "completed":
            message = f"{chat.label} had ended when the client reported {status}."
            self.note(LATE_FAILURE, message, chat.run)
        chat.set_status(status)
        chat.ended_at = chat.clock
        self.move(chat, Event.REPORT)

    def move(self, chat: Chat, event: Event) -> None:
        chat.state = step(chat.state, event).to or chat.state
        self.talking.discard(chat)
        self.finished.pop(chat, None)
        if chat.state is State.TALKING:
            self.talking.add(chat)
        elif chat.state in FINISHED:
            self.finished[chat] = None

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
        chat.earlier_attempts[earlier], chat.weight = chat.weight, 0
        if len(chat.earlier_attempts) > _EARLIER_ATTEMPTS:
            oldest = next(iter(chat.earlier_attempts))
            self.chats_weight -= chat.earlier_attempts.pop(oldest)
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
        for conversation in filter(None, (*chat.earlier_attempts, chat.conversation)):
            self.traces.forget(conversation)
        self.chats_weight -= _CHAT_BYTES + chat.weight + sum(chat.earlier_attempts.values())
        self.evicted += 1
        if not (run.chats or run.to_come):
            self._forget(run)

    def _forget(self, run: Run) -> None:
        self.auditor.forget(run.id)
        if self.runs.pop(run.id, None):
            self.chats_weight -= _RUN_BYTES + _SCENARIO_BYTES * run.size

    def _user_spoke(self, chat: Chat, weight: int) -> None:
        chat.clock += 1
        chat.lines_said += 1
        chat.refused = None
        self.grow(chat, weight)


def findings_by_run(
    workspace: Workspace, under_way: Container[str] = ()
) -> list[tuple[Run | None, Finding]]:
    """Each with its run, if that is still held. The runs `under_way` have left nothing undone."""
    runs, auditor = workspace.runs, workspace.auditor
    found = [
        (runs.get(run_id), rule.broken(message, count))
        for rule, cases in workspace.breaches.items()
        for (message, run_id), count in cases.items()
    ]
    found += [(None, finding) for finding in _unfired(workspace.faults)]
    for run_id, seen in auditor.runs.items():
        if run_id not in under_way:
            found += [(runs.get(run_id), rule.broken(m)) for rule, m in auditor.left_undone(seen)]
    return found


def findings_of(
    workspaces: Sequence[Workspace], faults: Iterable[ArmedFault] = ()
) -> list[Finding]:
    """Gravest first, in an order that does not depend on when the requests arrived."""
    found = _unfired(faults) + [f for each in workspaces for _, f in findings_by_run(each)]
    if evicted := sum(workspace.evicted for workspace in workspaces):
        message = f"{evicted:,} conversations were evicted to bound memory, and cannot be judged. "
        message += "Reset the key between runs, or raise `simmock serve --keep`."
        found.append(WITHIN_LIMITS.broken(message))
    # The alphabet puts the levels in order: must, should, warning.
    return sorted(added_up(found), key=lambda each: (each.level, each.rule, each.message))


def _unfired(faults: Iterable[ArmedFault]) -> list[Finding]:
    return [
        FAULTS_FIRE.broken(
            f"The fault `{each.fault}` never fired. "
            f"The mock saw {counted(each.seen, 'such request')}."
        )
        for each in faults
        if not each.fired
    ]
