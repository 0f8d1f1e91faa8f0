"""What the simulated user does on its turn, and when it leaves."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.english.fields import Field, fields_of, holds
from simmock.mockserver.english.fields.vocabulary import keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import Question, misread, questions_in
from simmock.mockserver.turns import Ending, UserLine
from simmock.mockserver.user.built_in.agenda import read_agenda, read_notes
from simmock.mockserver.user.built_in.answers import Answers
from simmock.mockserver.user.built_in.items import Agenda
from simmock.mockserver.user.built_in.knowledge import Knowledge
from simmock.mockserver.user.built_in.patience import Patience
from simmock.mockserver.user.built_in.signals import (
    HANDED_OVER,
    HOLDING,
    INSTRUCTS,
    ending_of,
    goes_on,
    keywords_of,
    proposal,
)
from simmock.mockserver.user.built_in.voice import Remark, Voice
from simmock.mockserver.user.built_in.wishes import Wishes

if TYPE_CHECKING:
    from simmock.mockserver.user.conversation import Conversation

_ENDINGS: dict[Move, Ending] = {
    "satisfied": "goal_achieved",
    "farewell": "goal_achieved",
    "accept_refusal": "goal_achieved",
    "abandoned": "abandoned",
    "out_of_turns": "max_turns",
}
_FALLBACK_MOVES: dict[str, Move] = {"argument": "insist", "rules out": "decline"}
_OF_HANDOFF = keywords("transfer human")
_PERSISTENT_INSISTS = 3


class SimulatedUser:
    """Speaks when no rule or script does, and so first catches up on the turns that they took."""

    def __init__(self, conversation: "Conversation") -> None:
        self._scenario = scenario = conversation.scenario
        self._turns = conversation.turns
        self._lines = conversation.lines
        self._progress = conversation.progress
        self._traits = scenario.persona.traits
        self._agenda = read_agenda(scenario.goal)
        self._wishes = Wishes(
            self._agenda, read_notes(scenario.user_data), scenario.success.refuses
        )
        self._fields = _all_fields(scenario, self._agenda)
        self._voice = Voice(scenario, self._agenda, conversation.seed)
        self._patience = Patience(self._traits.patience)
        self._heard = 0
        self._given: set[Field] = set()
        self._withheld: list[Field] = []
        self._moves: list[Move] = []

    def opening(self) -> UserLine:
        return self._say([Remark("opening", self._voice.opening())])

    def reply(self, at_limit: bool) -> UserLine:
        """Answer the latest turn. At the limit the line is a closing one."""
        reading, questions = self._catch_up()
        progress, wishes = self._progress, self._wishes
        is_new = self._patience.note(questions, self._given)
        if at_limit:
            return self._leave("out_of_turns")
        if progress.complete and not (
            is_new and any(q.form not in ("open", "goal") for q in questions)
        ):
            return self._say(self._next_wish()) if wishes.waiting else self._leave("satisfied")
        if parts := self._take_fallback(reading, questions) or self._meet_refusal(
            reading, questions
        ):
            self._patience.restore()
            return self._say(parts)
        self._patience.spend(
            reading, is_new or bool(self._withheld), progress.advances, self._turns
        )
        if self._patience.is_spent(self._turns_left):
            return self._leave("abandoned")
        if wishes.any_met and not (wishes.open or wishes.waiting):
            questions = [question for question in questions if question.form != "goal"]
        answers = Answers(reading, wishes, self._fields)
        parts = self._answer(reading, questions, answers) or self._take_the_lead(reading)
        return self._say(parts, answers.understood) if parts else self._leave("abandoned")

    def _catch_up(self) -> tuple[Reading, list[Question]]:
        for at in range(min(self._heard, len(self._turns) - 1), len(self._turns)):
            line, reading = self._turns[at].user, self._progress.readings[at]
            if at or self._scenario.script:  # an opening names a value only in passing
                lower = line.lower()
                self._given.update([f for f in self._fields if holds(lower, f.value)])
            self._wishes.hear_user(line, is_written=self._lines[at].move in ("script", "rule"))
            # Of two order numbers, the one in the current wish is meant.
            wish = self._wishes.current.text
            fields = sorted(self._fields, key=lambda f: f.value not in wish or "id" not in f.kinds)
            questions = questions_in(reading, fields)
            self._wishes.hear_agent(reading, questions)
        self._heard = len(self._turns)
        return reading, questions

    @property
    def _turns_left(self) -> int:
        return self._scenario.max_turns - len(self._turns)

    def _leave(self, otherwise: Move) -> UserLine:
        """Leave content if nothing is left to want, and else with the move given."""
        wishes, progress = self._wishes, self._progress
        is_judged_later = self._scenario.success.refuses or not progress.has_targets
        if progress.complete:
            return self._say([Remark("satisfied")])
        if wishes.open or wishes.waiting or not is_judged_later:
            return self._say([Remark(otherwise)])
        content: Move = "satisfied" if wishes.any_met else "farewell"
        return self._say([Remark("accept_refusal" if wishes.is_refused else content)])

    def _next_wish(self) -> list[Remark]:
        wishes = self._wishes
        if not wishes.waiting:
            return []
        lead_up = [i for i in self._agenda.lead_up(wishes.waiting[0])[:1] if not wishes.is_told(i)]
        said = " ".join(map(wishes.use, [*lead_up, wishes.waiting[0]]))
        if wishes.any_met and "also" not in said:
            said = re.sub(r"^(I(?:'d)?) (?=want|need|like)", r"\1 also ", said)
        return [Remark("next_wish", said)]

    def _take_fallback(self, reading: Reading, questions: list[Question]) -> list[Remark]:
        if not (due := self._wishes.due):
            return []
        said = " ".join(map(self._wishes.use, due[: 1 if due[0].is_wish else 2]))
        offers = [keywords(proposal(q)) for q in questions if q.form == "yes_no" and goes_on(q)]
        is_anything = len(due[0].gist) < 2 or "accept" in due[0].gist
        if due[0].is_concession and any(is_anything or due[0].gist & offer for offer in offers):
            self._wishes.is_refused = False
            return []  # the agent offers just what the user would settle for
        data = self._give(_fields_of(questions), is_all=False)
        if due[0].kind in ("detail", "argument") and not self._wishes.is_refused:
            return [*data, Remark("answer", said)]
        picks = [q for q in questions if q.form == "pick" and due[0].kind == "preference"]
        answers = Answers(reading, self._wishes, self._fields)
        for question in picks:
            answers.take(question)
        choice = [part for part in [answers.verdict] if part and part.move == "choose"]
        return [Remark(_FALLBACK_MOVES.get(due[0].kind, "fall_back"), said), *choice, *data]

    def _meet_refusal(self, reading: Reading, questions: list[Question]) -> list[Remark]:
        """Argue, insist or go on to the next wish, unless the agent shows a way forward."""
        wishes, is_expected = self._wishes, self._scenario.success.refuses
        if not wishes.is_refused or (not is_expected and any(map(self._leads_on, questions))):
            return []
        heard = reading.part(keywords_of)
        ruled_out = [
            i for i in wishes.usable() if i.kind == "rules out" and i.unwanted & _OF_HANDOFF & heard
        ]
        lead = [Remark("decline", wishes.use(item)) for item in ruled_out[:1]]
        arguments = wishes.untold("argument")
        arguments += [item for item in wishes.untold("detail") if len(item.keywords & heard) > 1]
        arguments = [item for item in arguments if len(item.keywords - wishes.current.keywords) > 1]
        if arguments and not is_expected:
            best = max(arguments, key=lambda i: len(i.keywords & heard - wishes.current.keywords))
            return [
                *lead,
                Remark("insist", self._voice.briefly(wishes.use(best).replace(" also ", " "))),
            ]
        insists = self._scenario.persona.insists
        if insists is None:
            insists = _PERSISTENT_INSISTS if self._agenda.is_persistent else self._traits.insists
            insists = 0 if wishes.waiting and not is_expected else insists
        if wishes.refusals[wishes.current] <= insists:
            wishes.use(wishes.current)
            return [*lead, Remark("insist", self._voice.briefly(wishes.current.without_reason))]
        return (
            lead + self._next_wish() if wishes.waiting else [Remark("accept_refusal")] * is_expected
        )

    def _leads_on(self, question: Question) -> bool:
        """After a refusal, an offer of something that the goal never names leads nowhere."""
        if question.form != "yes_no" or not goes_on(question):
            return goes_on(question)
        terms = f"{question.clause.previous} {question.clause.sentence}"
        is_substitute = "offer" in terms or "instead" in question.clause.sentence
        known = Knowledge(self._wishes)
        is_accepted = any(item.kind == "preference" for item in known.relevant(terms))
        return not is_substitute or is_accepted or bool(known.relevant(question.clause.text))

    def _answer(
        self, reading: Reading, questions: list[Question], answers: Answers
    ) -> list[Remark]:
        asked = _fields_of(questions)
        is_puzzled = self._moves.count("clarify") < self._traits.clarifications
        if is_puzzled and not self._withheld and self._turns_left >= 2 and set(asked) - self._given:
            self._withheld = asked
            return [Remark("clarify", self._voice.labels(asked))]
        for question in questions:
            answers.take(question)
        if wrong := self._misread(reading):
            answers.verdict = Remark("correct", self._voice.details(wrong))
        parts = [answers.verdict] if answers.verdict else []
        if parts and parts[0].move == "consent" and parts[0].text:
            return parts  # a word to type goes alone, as the agent may compare the whole message
        told = " ".join(
            [text for text in answers.said() if all(f.value not in text for f in wrong)]
        )
        asked = [field for field in asked if field not in wrong]
        parts += self._give(asked, is_all=not (parts or told or answers.lacking))
        if told:
            parts.append(
                Remark(
                    "restate"
                    if answers.told[:1] == [self._wishes.current] and not parts
                    else "answer",
                    told,
                )
            )
        if answers.lacking:
            parts += self._admit(answers.lacking, gave_some=bool(parts))
        if parts and parts[0].move == "only_asking":
            parts += self._next_wish()
        return self._with_own_question(parts, bool(asked)) if parts else []

    def _misread(self, reading: Reading) -> list[Field]:
        """A value that belongs to a wish still to come says nothing against what is read back."""
        waiting = self._wishes.waiting
        later = " ".join([i.text for i in self._agenda.spoken if i in waiting or i.wish in waiting])
        fields = [field for field in self._fields if field.value not in later]
        # An amount in the goal is part of its story, and is checked with the wishes.
        return misread(
            reading, [f for f in fields if "money" not in f.kinds or f not in self._agenda.known]
        )

    def _with_own_question(self, parts: list[Remark], gave_data: bool) -> list[Remark]:
        """An agent that ends every message with a question would never hear the user's own."""
        success = self._scenario.success
        is_served = self._progress.success_holds and (
            success.agent_says or success.tools_called or not gave_data
        )
        is_due = is_served or (self._patience.idle and not gave_data) or self._turns_left <= 2
        question = self._ask_about_facts() if is_due else []
        is_doubting = question and question[0].move == "doubt_fact"
        return [part for part in parts if not (is_doubting and part.move == "confirm")] + question

    def _give(self, fields: list[Field], is_all: bool) -> list[Remark]:
        parts = []
        if again := [field for field in fields if field in self._given]:
            move: Move = "object" if self._traits.objects_to_repeats else "give_again"
            parts.append(Remark(move, self._voice.details(again)))
        if fresh := [field for field in fields if field not in self._given]:
            # Beside anything else, a bare value would leave the agent to guess what it answers.
            is_bare = is_all and not again
            parts.append(
                Remark("give", self._voice.answer(fresh) if is_bare else self._voice.details(fresh))
            )
        if overdue := [field for field in self._withheld if field not in fields]:
            parts.append(Remark("come_round", self._voice.details(overdue)))
        self._withheld = []
        return parts

    def _admit(self, lacking: list[str], gave_some: bool) -> list[Remark]:
        parts = [Remark("unknown_rest" if gave_some else "unknown", self._voice.lacking(lacking))]
        unused = [field for field in self._fields if field not in self._given]
        if unused and self._traits.offers_alternatives and not gave_some:
            parts.append(Remark("offer", self._voice.labels(unused[:2])))
        return parts

    def _take_the_lead(self, reading: Reading) -> list[Remark]:
        """The agent asked nothing, so wait, go on or press. With no parts, the user leaves."""
        wishes, progress, ending = self._wishes, self._progress, reading.part(ending_of)
        last = self._moves[-1] if self._moves else None
        is_pressed, about_facts = self._turns_left <= 2, self._ask_about_facts()
        if HANDED_OVER.search(ending) and not progress.has_targets:
            return [Remark("farewell")]
        if wishes.open and last != "wait" and not is_pressed and HOLDING.search(ending):
            return [Remark("wait")]
        if wishes.open and last != "comply" and INSTRUCTS.search(reading.text[-600:].lower()):
            return [Remark("comply")]
        if not wishes.open and wishes.waiting:
            return self._next_wish() + about_facts * is_pressed
        is_invited = (last == "nudge" or "questions" in ending) and not is_pressed
        if about_facts and (progress.success_holds or not wishes.open or is_invited):
            return about_facts
        is_content = self._scenario.success.refuses or not progress.has_targets
        if not wishes.open and (is_content or wishes.is_refused):
            return []
        if wishes.is_granted and last != "check":
            return [Remark("check")]  # the agent says that it is done, but `success` does not hold
        return [
            Remark("nudge", self._voice.briefly(wishes.current.text)),
            *about_facts * is_pressed,
        ]

    def _ask_about_facts(self) -> list[Remark]:
        checks = self._progress.facts
        unsettled = [name for name, check in checks.items() if check.status != "stated"]
        if not unsettled:
            return []
        # One at a time while turns allow, and on to the next if the agent ignored the last.
        count = -(-len(unsettled) // max(self._turns_left - 1, 1))
        start = max(self._patience.idle - 1, 0) % len(unsettled)
        names = (unsettled[start:] + unsettled[:start])[:count]
        is_doubted = checks[names[0]].status == "contradicted"
        return [Remark("doubt_fact" if is_doubted else "ask_fact", self._voice.questions(names))]

    def _say(self, parts: list[Remark], understood: bool = True) -> UserLine:
        self._moves += [part.move for part in parts]
        said = [
            self._voice.say(move, text, is_first=not at) for at, (move, text) in enumerate(parts)
        ]
        return UserLine(" ".join(said), _ENDINGS.get(parts[0].move), parts[0].move, understood)


def _fields_of(questions: list[Question]) -> list[Field]:
    return list(dict.fromkeys([field for question in questions for field in question.fields]))


def _all_fields(scenario: Scenario, agenda: Agenda) -> Sequence[Field]:
    """The fields of `user_data`, then the other values that the goal gives."""
    own, goal = fields_of(scenario), scenario.goal.lower()
    # Of a list of records, such as "orders.2.id", the one that the goal names comes first.
    meant = {f.name.rpartition(".")[0] for f in own if "." in f.name and holds(goal, f.value)}
    taken = {field.value for field in own}
    known = [field for field in agenda.known if field.value not in taken]
    return [*sorted(own, key=lambda field: field.name.rpartition(".")[0] not in meant), *known]
