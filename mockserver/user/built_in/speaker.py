"""What the built-in user does on its turn, and when it leaves.

It goes by the agent's words alone, since no customer sees a tool call.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.english.fields import Field, fields_of, holds
from simmock.mockserver.english.lexicon import keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import Question, misread, questions_in
from simmock.mockserver.english.text import compact_pattern
from simmock.mockserver.turns import Ending, UserLine
from simmock.mockserver.user.built_in.agenda import read_agenda
from simmock.mockserver.user.built_in.answers import (
    HANDOFF,
    Remark,
    answer,
    proposal,
    with_the_goals_words,
)
from simmock.mockserver.user.built_in.voice import Voice
from simmock.mockserver.user.built_in.wishes import Wishes, keywords_of

if TYPE_CHECKING:
    from simmock.mockserver.user.conversation import Conversation

_ENDINGS: dict[Move, Ending] = {
    "satisfied": "goal_achieved",
    "farewell": "goal_achieved",
    "accept_refusal": "goal_achieved",
    "abandoned": "abandoned",
    "out_of_turns": "max_turns",
}
_OF_A_HANDOFF = keywords("transfer human")
_SPECIFIC = ("data", "open", "choice", "pick")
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
        self._voice = Voice(scenario, agenda, conversation.seed)
        self._heard = 0
        self._given: set[Field] = set()
        self._withheld: list[Field] = []
        self._moves: list[Move] = []
        self._facts_asked = Counter[str]()
        self._seen: set[object] = set()
        """The words, questions and advances of the agent's so far."""
        self._idle = 0

    def opening(self) -> UserLine:
        """The goal's first sentence, and its first wish with the detail that follows it."""
        spoken = self._wishes.agenda.spoken
        first = spoken.index(self._wishes.current)
        after = [item for item in spoken[first + 1 :][:1] if item.kind == "detail"]
        items = list(dict.fromkeys([spoken[0], spoken[first]]))
        self._wishes.tell(items)
        said = " ".join([item.whole or item.text for item in items])
        is_a_story = after and not re.search(r"^I am|\d", after[0].text)
        if is_a_story and len(f"{said} {after[0].text}".split()) <= 20:
            said += f" {self._wishes.tell(after)}"
        return self._say([Remark("opening", self._voice.without_identifiers(said), True)])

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
                self._given.update(
                    [each for each in self._fields if holds(line.lower(), each.value)]
                )
            if is_written:
                self._wishes.hear_script(line, is_opening=not at)
            questions = questions_in(reading, self._meant_first())
            self._wishes.hear_agent(reading, any(each.form in _SPECIFIC for each in questions))
        self._heard = len(turns)
        return reading, questions

    def _meant_first(self) -> list[Field]:
        """Of two order numbers, the one that the wish names is meant, or whose record it names."""
        named = [each for each in self._fields if each.value in self._wishes.current.text]
        records = {_record_of(each) for each in named} - {""}
        meant = [each for each in self._fields if _record_of(each) in records]
        return list(dict.fromkeys([*(f for f in named if "id" in f.kinds), *meant, *self._fields]))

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
        is_served = success.agent_says or not success.tools_called or self._wishes.is_met
        return bool(
            (success.agent_says or facts)
            and is_served
            and not (success.refuses or self._progress.refusal)
            and self._has_heard_success
            and all(check.status == "stated" for check in facts.values())
        )

    def _leaving(self, otherwise: Move) -> Remark:
        """Leave content if nothing is left to want, and else with the move given."""
        wishes, success = self._wishes, self._scenario.success
        has_facts = all(
            each.status in ("stated", "unsure") for each in self._progress.facts.values()
        )
        is_served = wishes.is_met or bool(success.agent_says or self._scenario.facts)
        if success.refuses and wishes.refusals:
            return Remark("accept_refusal")
        if wishes.waiting or not (has_facts and self._has_heard_success):
            return Remark(otherwise)
        if wishes.is_refused:
            return Remark(otherwise if self._scenario.has_targets else "accept_refusal")
        return Remark("satisfied" if is_served else otherwise)

    def _meet_obstacle(self, reading: Reading, questions: list[Question]) -> list[Remark]:
        """Fall back, argue, go on or insist, unless the agent shows a way forward."""
        wishes, is_expected = self._wishes, self._scenario.success.refuses
        leads_on = any(q.form != "goal" and not HANDOFF.search(proposal(q)) for q in questions)
        ruled_out = questions and wishes.ruling_out(reading.part(keywords_of) & _OF_A_HANDOFF)
        lead = [Remark("decline", wishes.tell([ruled_out]))] if ruled_out else []
        if due := wishes.due(reading):
            self._idle = 0
            move: Move = "insist" if due.kind == "argument" else "fall_back"
            said = [Remark(move, wishes.tell([due]), False), *self._give(_fields_of(questions))]
            is_offered = leads_on and questions[-1].form == "yes_no" and _SETTLES.search(due.text)
            return [Remark("consent", is_sure=False)] if is_offered else said
        if not wishes.is_refused or (leads_on and not is_expected):
            return []
        insists = self._scenario.persona.insists
        if insists is None:
            insists = _PERSISTENT_INSISTS if wishes.agenda.is_persistent else self._traits.insists
            insists = 0 if wishes.waiting and not is_expected else insists
        if wishes.refusals <= insists and not _GOODBYE.search(_ending_of(reading)):
            self._idle = 0
            wish = "" if ruled_out is wishes.current else wishes.current.text
            return [*lead, Remark("insist", self._voice.without_identifiers(wish))]
        said = lead + (self._next_wish() or self._ask_about_facts())
        return said or [self._leaving("abandoned")]

    def _answer(self, reading: Reading, questions: list[Question]) -> list[Remark]:
        wishes, asked = self._wishes, _fields_of(questions)
        is_puzzled = self._moves.count("clarify") < self._traits.clarifications
        if is_puzzled and not self._withheld and self._turns_left >= 2 and set(asked) - self._given:
            self._withheld = asked
            return [Remark("clarify", self._voice.labels(asked), True)]
        is_underway = len(self._conversation.turns) > 1 or wishes.is_met
        others = [q for q in questions if not q.fields and not (q.form == "goal" and is_underway)]
        remarks = _one_of_each([answer(q, reading, wishes, self._fields) for q in others[-3:]])
        if wrong := misread(reading, self._fields):
            remarks = [Remark("correct", self._voice.details(wrong), True)]
        if remarks and remarks[0].move == "consent" and remarks[0].text:
            return remarks[:1]  # a word to type goes alone: the agent may compare the message
        if remarks:
            remarks = with_the_goals_words(remarks, others, wishes)
        has_twin = any(a.label == b.label and b not in asked for a in asked for b in self._fields)
        is_sure = not has_twin and all(each.is_sure for each in questions if each.fields)
        data = self._give([each for each in asked if each not in wrong], not remarks, is_sure)
        lacking = [each for each in remarks if each.move == "unknown"]
        said = [each for each in remarks if each not in lacking] + data
        said += self._admit(lacking, gave_some=bool(said))
        # An agent that ends every message with a question would never hear the user's own.
        is_open = not self._scenario.success.agent_says and not (asked or wishes.waiting)
        is_invited = is_open and all(each.form in ("goal", "open") for each in questions)
        is_due = is_invited or wishes.is_met or self._idle or self._turns_left <= 2
        return said + self._ask_about_facts() if said and is_due else said

    def _give(
        self, fields: list[Field], is_all: bool = False, is_sure: bool = True
    ) -> list[Remark]:
        said = []
        if again := [field for field in fields if field in self._given]:
            move: Move = "object" if self._traits.objects_to_repeats else "give_again"
            said.append(Remark(move, self._voice.details(again), is_sure))
        if fresh := [field for field in fields if field not in self._given]:
            # Beside anything else, a bare value would leave the agent to guess what it answers.
            worded = self._voice.answer if is_all and not again else self._voice.details
            said.append(Remark("give", worded(fresh), is_sure))
        if overdue := [field for field in self._withheld if field not in fields]:
            said.append(Remark("come_round", self._voice.details(overdue), True))
        self._withheld = []
        return said

    def _admit(self, lacking: list[Remark], gave_some: bool) -> list[Remark]:
        if not lacking:
            return []
        move: Move = "unknown_rest" if gave_some else "unknown"
        said = [lacking[0]._replace(move=move, text=self._voice.lacking(lacking[0].text))]
        unused = [field for field in self._fields if field not in self._given]
        if unused and self._traits.offers_alternatives and not gave_some:
            said.append(Remark("offer", self._voice.labels(unused[:2]), True))
        return said

    def _take_the_lead(self, reading: Reading) -> list[Remark]:
        """The agent asked nothing, so wait, go on, press or leave."""
        wishes, ending, last = self._wishes, _ending_of(reading), self._moves[-1:]
        is_goodbye = bool(_GOODBYE.search(ending))
        if _HANDED_OVER.search(ending) and not self._scenario.has_targets:
            return [Remark("farewell")]
        if (
            last != ["wait"]
            and self._turns_left > 2
            and _HOLDING.search(ending)
            and not wishes.is_met
        ):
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
        return [Remark("nudge", self._voice.without_identifiers(wishes.current.text))]

    def _next_wish(self) -> list[Remark]:
        if not (waiting := self._wishes.waiting):
            return []
        return [Remark("next_wish", self._wishes.tell(waiting[:1]), False)]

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
        return [Remark(move, self._voice.questions(names), True)]

    def _say(self, remarks: list[Remark]) -> UserLine:
        self._moves += [each.move for each in remarks]
        said = [self._voice.say(r.move, r.text, is_first=not at) for at, r in enumerate(remarks)]
        is_plain = self._wishes.leave_no_doubt
        is_sure = all(is_plain if each.is_sure is None else each.is_sure for each in remarks)
        return UserLine(" ".join(said), _ENDINGS.get(remarks[0].move), remarks[0].move, is_sure)


def _ending_of(reading: Reading) -> str:
    return reading.text[-250:].lower()


def _record_of(field: Field) -> str:
    return field.name.rpartition(".")[0]


def _fields_of(questions: Sequence[Question]) -> list[Field]:
    return list(dict.fromkeys([field for question in questions for field in question.fields]))


def _one_of_each(remarks: list[Remark]) -> list[Remark]:
    """Several questions get one yes or no, one choice, one answer and one admission at most."""
    merged: dict[str, Remark] = {}
    for remark in remarks:
        sort = remark.move if remark.move in ("answer", "unknown", "choose") else "yes or no"
        earlier = merged.setdefault(sort, remark)
        if sort == "unknown" and remark.text not in earlier.text:
            earlier = earlier._replace(text=f"{earlier.text} or {remark.text}")
        merged[sort] = earlier._replace(is_sure=False) if remark.is_sure is False else earlier
    return sorted(merged.values(), key=lambda each: each.move == "answer")
