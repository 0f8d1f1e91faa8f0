"""What the built-in user does on its turn, and when it leaves.

It goes by the agent's words alone, since no customer sees a tool call.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...datasets.persona import Move
from ...english.lexicon import keywords
from ...english.message import Reading
from ...english.questions import Question, questions_in
from ...english.text import compact_pattern
from ...english.user_data import Field, fields_of, holds
from ...turns import Ending, UserLine
from . import voice
from .agenda import read_agenda
from .remarks import HANDOFF, Remark, proposal, remarks_on
from .wishes import Wishes, keywords_of

if TYPE_CHECKING:
    from ..conversation import Conversation

_ENDINGS: dict[Move, Ending] = {
    "satisfied": "goal_achieved",
    "farewell": "goal_achieved",
    "accept_refusal": "goal_achieved",
    "abandoned": "abandoned",
    "out_of_turns": "max_turns",
}
_OF_A_HANDOFF = keywords("transfer human")
_ASKS_PER_FACT = 2
_PERSISTENT_INSISTS = 3
_NEW_WORDS_OF_PROGRESS = 5
# These are matched against the end of a message, in lower case.
_HOLDING = compact_pattern(r"""\b(?:(?:a|one) (?:moment|second|minute)|hold on|please (?:hold|wait)
    |bear with|let me (?:check|look|see|pull)|looking into|checking)\b""")
_INSTRUCTS = compact_pattern(r"""(?:^|[.!?:\n] ?|\b(?:please|then|now|first),? )
    (?:try|restart|reboot|turn|press|unplug|tap|click|open|go to|clear|reinstall|log|sign)\b""")
_WRAPS_UP = compact_pattern(r"""thing else|(?:further|other|more) (?:questions|assist|help)|all set
    |take care(?! of)|good luck|enjoy|see you|look forward|^(?:done|\w+ed)[.!]""")
_GOODBYE = compact_pattern(r"\b(?:good ?)?bye\b|have an? (?:\w+ ){1,2}(?:day|stay|trip)")
_STORY = re.compile(r"(?!I am)\D{1,40}$")
_SETTLES = re.compile(r"\b(?:accept|agree|stay)\b")
_HANDED_OVER = compact_pattern(r"(?:transferr|connect|escalat)(?:ed|ing) (?:you|to an?)\b")


class BuiltInUser:
    """Speaks when no rule or script does, and so first catches up on the turns that they took."""

    def __init__(self, conversation: "Conversation") -> None:
        self._conversation = conversation
        self._scenario = scenario = conversation.scenario
        self._progress = conversation.progress
        self._traits = scenario.persona.traits
        agenda = read_agenda(scenario.goal)
        self._wishes = Wishes(agenda)
        own = fields_of(scenario)
        taken = {field.value for field in own}
        self._fields = [*own, *(field for field in agenda.known if field.value not in taken)]
        self._voice = voice.Voice(scenario, agenda.known, conversation.seed)
        self._heard = 0
        self._given: set[Field] = set()
        self._withheld: list[Field] = []
        self._moves: list[Move] = []
        self._facts_asked = Counter[str]()
        self._seen: set[object] = set()
        """The words, questions and advances of the agent's so far."""
        self._idle = 0

    def opening(self) -> UserLine:
        """The goal's first sentence, and its first wish with a short detail that follows it."""
        spoken = self._wishes.agenda.spoken
        first = spoken.index(self._wishes.current)
        story = [x for x in spoken[first + 1 :][:1] if x.kind == "detail" and _STORY.match(x.text)]
        items = dict.fromkeys([spoken[0], spoken[first], *story])
        self._wishes.tell(*items)
        return self._say([Remark("opening", " ".join([item.whole for item in items]), True)])

    def reply(self, at_limit: bool) -> UserLine:
        """Answer the latest turn. At the limit the line is a closing one."""
        reading, questions = self._catch_up()
        is_new = self._note_progress(reading, questions)
        if at_limit:  # no turn follows, so nothing can come of this line
            return self._say([self._leaving("out_of_turns")._replace(is_sure=True)])
        needs_answer = is_new and any(each.form in ("data", "yes_no") for each in questions)
        if self._has_all and not (needs_answer or self._wishes.waiting):
            return self._say([Remark("satisfied")])
        if remarks := self._meet_obstacle(reading, questions):
            return self._say(remarks)
        if self._idle >= self._traits.patience:
            return self._say([self._leaving("abandoned")])
        return self._say(self._answer(reading, questions) or self._take_the_lead(reading))

    def _catch_up(self) -> tuple[Reading, list[Question]]:
        turns, lines = self._conversation.turns, self._conversation.lines
        for at in range(min(self._heard, len(turns) - 1), len(turns)):
            reading, line = self._progress.readings[at], turns[at].user
            is_written = lines[at].move in ("script", "rule")
            if at or is_written:  # an opening names a value only in passing
                self._given.update(x for x in self._fields if holds(line.lower(), x.value))
            if is_written:
                self._wishes.hear_script(line, is_opening=not at)
            questions = questions_in(reading, self._meant_first())
            asks_more = any(each.form not in ("goal", "yes_no") for each in questions)
            self._wishes.hear_agent(reading, asks_more)
        self._heard = len(turns)
        return reading, questions

    def _meant_first(self) -> list[Field]:
        """Of two order numbers, the one that the wish names is meant, or whose record it names."""
        named = [each for each in self._fields if each.value in self._wishes.current.text]
        records = tuple(each.name.rpartition(".")[0] + "." for each in named)
        return sorted(self._fields, key=lambda x: (not x.name.startswith(records), x not in named))

    def _note_progress(self, reading: Reading, questions: Sequence[Question]) -> bool:
        """Count the turns that bring nothing new. Returns whether the agent asked anything new."""
        asked = {q.clause.text[:80] for q in questions if not q.fields and q.form != "goal"}
        asks_anew = bool(asked - self._seen) or not self._given.issuperset(_fields_of(questions))
        said, advances = reading.part(keywords_of), ("advances", self._progress.advances)
        explains = len(said - self._seen) >= _NEW_WORDS_OF_PROGRESS
        moved_on = asks_anew or explains or advances not in self._seen or bool(self._withheld)
        self._seen |= asked | said | {advances}
        self._idle = 0 if moved_on else self._idle + 1
        return asks_anew

    @property
    def _turns_left(self) -> int:
        return self._scenario.max_turns - len(self._conversation.turns)

    @property
    def _has_heard_success(self) -> bool:
        return all(self._progress.phrases_said.values())

    @property
    def _has_all(self) -> bool:
        """Whether it has heard each phrase and fact, and nothing else is still to be done."""
        success, facts = self._scenario.success, self._progress.facts
        is_done = self._wishes.is_met or not success.tools_called
        is_served = success.agent_says or (facts and is_done)
        is_told = self._has_heard_success and all(x.status == "stated" for x in facts.values())
        return bool(is_served and is_told) and not (success.refuses or self._progress.refusal)

    def _leaving(self, otherwise: Move) -> Remark:
        """Leave content if nothing is left to want, and else with the move given."""
        wishes, success, facts = self._wishes, self._scenario.success, self._progress.facts
        if success.refuses and wishes.refusals:
            return Remark("accept_refusal")
        lacks_a_fact = any(each.status in ("missing", "contradicted") for each in facts.values())
        if wishes.waiting or lacks_a_fact or not self._has_heard_success:
            return Remark(otherwise)
        if wishes.is_refused:
            return Remark(otherwise if self._scenario.has_targets else "accept_refusal")
        return Remark("satisfied" if wishes.is_met or success.agent_says or facts else otherwise)

    def _meet_obstacle(self, reading: Reading, questions: list[Question]) -> list[Remark]:
        """Fall back, argue, go on or insist, unless the agent shows a way forward."""
        wishes, is_expected = self._wishes, self._scenario.success.refuses
        leads_on = any(q.form != "goal" and not HANDOFF.search(proposal(q)) for q in questions)
        ruled_out = questions and wishes.ruling_out(reading.part(keywords_of) & _OF_A_HANDOFF)
        lead = [Remark("decline", wishes.tell(ruled_out))] if ruled_out else []
        if due := wishes.due(reading):
            self._idle = 0
            move: Move = "insist" if due.kind == "argument" else "fall_back"
            said = [Remark(move, wishes.tell(due), False)]
            said += self._give(_fields_of(questions), is_all=False, is_sure=False)
            is_offered = leads_on and questions[-1].form == "yes_no" and _SETTLES.search(due.text)
            return [Remark("consent", is_sure=False)] if is_offered else said
        if not wishes.is_refused or (leads_on and not is_expected):
            return []
        insists = self._scenario.persona.insists
        if insists is None:
            is_persistent = re.search("(?i)persist|insist", self._scenario.goal)
            insists = _PERSISTENT_INSISTS if is_persistent else self._traits.insists
            insists = 0 if wishes.waiting and not is_expected else insists
        if wishes.refusals <= insists and not _GOODBYE.search(_ending_of(reading)):
            self._idle = 0
            return [*lead, Remark("insist", wishes.current.text)]
        said = lead + (self._next_wish() or self._ask_about_facts())
        return said or [self._leaving("abandoned")]

    def _answer(self, reading: Reading, questions: list[Question]) -> list[Remark]:
        wishes, asked = self._wishes, _fields_of(questions)
        is_puzzled = self._moves.count("clarify") < self._traits.clarifications
        if is_puzzled and not self._withheld and self._turns_left >= 2 and set(asked) - self._given:
            self._withheld = asked
            return [Remark("clarify", voice.labels(asked), True)]
        is_underway = len(self._conversation.turns) > 1 or wishes.is_met
        others = [q for q in questions if not q.fields and not (q.form == "goal" and is_underway)]
        remarks = remarks_on(others, reading, wishes, self._fields) if others else []
        if remarks and remarks[0].move == "consent" and remarks[0].text:
            return remarks
        has_twin = any(a.label == b.label and b not in asked for a in asked for b in self._fields)
        is_sure = not has_twin and all(each.is_sure for each in questions)
        lacking = [each for each in remarks if each.move == "unknown"]
        said = [x for x in remarks if x not in lacking] + self._give(asked, not remarks, is_sure)
        said += [each._replace(move="unknown_rest") if said else each for each in lacking]
        unused = [field for field in self._fields if field not in self._given][:2]
        if said and said == lacking and unused and self._traits.offers_alternatives:
            said.append(Remark("offer", voice.labels(unused), True))
        # An agent that ends every message with a question would never hear the user's own.
        is_open = not self._scenario.success.agent_says and not (asked or wishes.waiting)
        is_invited = is_open and all(each.form in ("goal", "open") for each in questions)
        is_due = is_invited or wishes.is_met or self._idle or self._turns_left <= 2
        return said + self._ask_about_facts() if said and is_due else said

    def _give(self, fields: list[Field], is_all: bool, is_sure: bool) -> list[Remark]:
        said = []
        if again := [field for field in fields if field in self._given]:
            move: Move = "object" if self._traits.objects_to_repeats else "give_again"
            said.append(Remark(move, voice.details(again), is_sure))
        if fresh := [field for field in fields if field not in self._given]:
            # Beside anything else, a bare value would leave the agent to guess what it answers.
            said.append(Remark("give", voice.details(fresh, is_all and not again), is_sure))
        if overdue := [field for field in self._withheld if field not in fields]:
            said.append(Remark("come_round", voice.details(overdue), True))
        self._withheld = []
        return said

    def _take_the_lead(self, reading: Reading) -> list[Remark]:
        """The agent asked nothing, so wait, go on, press or leave."""
        wishes, ending, last = self._wishes, _ending_of(reading), self._moves[-1:]
        is_goodbye = bool(_GOODBYE.search(ending))
        if _HANDED_OVER.search(ending) and not self._scenario.has_targets:
            return [Remark("farewell")]
        may_wait = last != ["wait"] and self._turns_left > 2 and not wishes.is_met
        if may_wait and _HOLDING.search(ending):
            return [Remark("wait")]
        if last != ["comply"] and _INSTRUCTS.search(ending) and not _WRAPS_UP.search(ending):
            return [Remark("comply")]
        has_phrases = bool(self._scenario.success.agent_says)
        is_over = wishes.is_met or (has_phrases and self._has_heard_success)
        is_over = is_over or is_goodbye or bool(_WRAPS_UP.search(ending))
        if is_over and wishes.waiting:
            return self._next_wish()
        may_ask = is_over or not has_phrases or last == ["nudge"] or self._turns_left <= 2
        if may_ask and (about_facts := self._ask_about_facts(again=not is_goodbye)):
            return about_facts
        if is_goodbye or (is_over and self._has_heard_success):
            wishes.is_met = wishes.is_met or not is_goodbye
            return [self._leaving("abandoned")]
        if self._facts_asked and not (has_phrases or self._scenario.success.tools_called):
            return [self._leaving("abandoned")]
        if wishes.is_met and last != ["check"]:
            return [Remark("check")]  # the agent says that it is done, but not in those words
        return [Remark("nudge", wishes.current.text)]

    def _next_wish(self) -> list[Remark]:
        waiting = self._wishes.waiting[:1]
        return [Remark("next_wish", self._wishes.tell(wish), False) for wish in waiting]

    def _ask_about_facts(self, again: bool = True) -> list[Remark]:
        """One a turn while turns allow, and each at most twice."""
        checks, most = self._progress.facts, _ASKS_PER_FACT if again else 1
        unsettled = [name for name, check in checks.items() if check.status != "stated"]
        names = [name for name in unsettled if self._facts_asked[name] < most]
        names.sort(key=self._facts_asked.__getitem__)
        names = names[: -(-len(names) // max(self._turns_left - 1, 1))]
        if not names:
            return []
        self._facts_asked.update(names)
        move: Move = "doubt_fact" if checks[names[0]].status == "contradicted" else "ask_fact"
        asked = [voice.question_about(name, self._scenario.facts[name]) for name in names]
        return [Remark(move, " ".join(asked), True)]

    def _say(self, remarks: list[Remark]) -> UserLine:
        self._moves += [each.move for each in remarks]
        said = [self._voice.say(r.move, r.text, is_first=not at) for at, r in enumerate(remarks)]
        is_plain = self._wishes.leave_no_doubt
        is_sure = all(is_plain if each.is_sure is None else each.is_sure for each in remarks)
        return UserLine(" ".join(said), _ENDINGS.get(remarks[0].move), remarks[0].move, is_sure)


def _ending_of(reading: Reading) -> str:
    return reading.text[-250:].lower()


def _fields_of(questions: Sequence[Question]) -> list[Field]:
    return list(dict.fromkeys([field for question in questions for field in question.fields]))
