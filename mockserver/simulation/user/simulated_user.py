"""What the simulated user does on its turn, and when it leaves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.reading.fields import Field, holds
from simmock.mockserver.reading.fields.vocabulary import keywords
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.questions import Question, misread, questions_in
from simmock.mockserver.simulation.user.agenda import read_agenda, without_reason
from simmock.mockserver.simulation.user.answers import INSTRUCTS, Answers, Part
from simmock.mockserver.simulation.user.grammar import pattern
from simmock.mockserver.simulation.user.patience import Patience
from simmock.mockserver.simulation.user.voice import Voice, all_fields
from simmock.mockserver.simulation.user.wishes import HOLDING, Wishes, goes_on, keywords_of
from simmock.mockserver.turns import Ending, UserLine

if TYPE_CHECKING:
    from simmock.mockserver.simulation.conversation import Conversation

_HANDED_OVER = pattern(r"""\b(?:transferr|connect|escalat)(?:ed|ing) (?:you|your)
    |\b(?:been|being) (?:transferred|escalated) to (?:an?|our)""")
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
        self._progress = conversation.progress
        self._traits = scenario.persona.traits
        self._agenda = read_agenda(scenario.goal)
        self._wishes = Wishes(self._agenda)
        self._fields = all_fields(scenario, self._agenda)
        self._voice = Voice(scenario, self._agenda, conversation.seed)
        self._patience = Patience(self._traits.patience)
        self._heard = 0
        self._given: set[Field] = set()
        self._withheld: list[Field] = []
        self._moves: list[Move] = []

    def opening(self) -> UserLine:
        return self._say([Part("opening", self._voice.opening())])

    def reply(self, at_limit: bool) -> UserLine:
        """Answer the latest turn. At the limit the line is a closing one."""
        reading, questions = self._catch_up()
        is_new = self._patience.note(questions, self._given)
        if at_limit:
            is_over = self._progress.complete or (
                self._has_nothing_left and not self._progress.has_targets
            )
            stood = self._scenario.success.refuses and self._wishes.is_refused
            return self._say([self._parting() if is_over or stood else Part("out_of_turns")])
        awaited = is_new and any(q.form not in ("open", "goal") for q in questions)
        if self._progress.complete and not awaited:
            return self._say(self._next_wish() or [Part("satisfied")])
        if parts := self._change_course(reading, questions):
            self._patience.restore()
            return self._say(parts)
        self._patience.spend(
            reading, is_new or bool(self._withheld), self._progress.advances, self._turns
        )
        if self._patience.is_spent(self._turns_left):
            is_done = self._has_nothing_left and not self._progress.has_targets
            return self._say([self._parting() if is_done else Part("abandoned")])
        if self._has_nothing_left and self._wishes.any_granted:
            questions = [question for question in questions if question.form != "goal"]
        answers = Answers(reading, self._wishes, self._fields)
        parts = self._answer(reading, questions, answers)
        return self._say(parts or self._take_the_lead(reading), answers.understood)

    def _catch_up(self) -> tuple[Reading, list[Question]]:
        for at in range(min(self._heard, len(self._turns) - 1), len(self._turns)):
            line, reading = self._turns[at].user, self._progress.readings[at]
            if at or self._scenario.script:  # an opening names a value only in passing
                lower = line.lower()
                self._given.update([f for f in self._fields if holds(lower, f.value)])
            self._wishes.hear_user(line)
            questions = questions_in(reading, self._fields_by_relevance())
            self._wishes.hear_agent(reading, questions)
        self._heard = len(self._turns)
        return reading, questions

    def _fields_by_relevance(self) -> Sequence[Field]:
        """Of two order numbers, the one in the current wish comes first."""
        wish = self._wishes.current.text
        return sorted(self._fields, key=lambda f: f.value not in wish or "id" not in f.kinds)

    def _misread(self, reading: Reading) -> list[Field]:
        """A value that belongs to a wish still to come says nothing against what is read back."""
        waiting = self._wishes.waiting
        later = " ".join([i.text for i in self._agenda.items if i in waiting or i.wish in waiting])
        return misread(reading, [field for field in self._fields if field.value not in later])

    @property
    def _turns_left(self) -> int:
        return self._scenario.max_turns - len(self._turns)

    @property
    def _has_nothing_left(self) -> bool:
        return not (self._wishes.open or self._wishes.waiting)

    def _parting(self) -> Part:
        if self._wishes.is_refused and not self._progress.complete:
            return Part("accept_refusal")
        return Part(
            "satisfied" if self._progress.complete or self._wishes.any_granted else "farewell"
        )

    def _change_course(self, reading: Reading, questions: list[Question]) -> list[Part]:
        """The answer to a refusal, or to a message that makes a fallback's condition true."""
        wishes = self._wishes
        if due := wishes.due:
            said = " ".join(map(wishes.use, due[:1] if due[0].is_wish else due))
            data = self._give([field for question in questions for field in question.fields], False)
            if due[0].kind in ("detail", "argument") and not wishes.is_refused:
                return [*data, Part("answer", said)]
            return [Part(_FALLBACK_MOVES.get(due[0].kind, "fall_back"), said), *data]
        is_handed_over = _HANDED_OVER.search(reading.text[-400:]) and not questions
        if is_handed_over and not self._progress.has_targets:
            return [Part("farewell")]
        if not wishes.is_refused or (
            any(map(goes_on, questions)) and not self._scenario.success.refuses
        ):
            return []
        usable, heard = wishes.usable(), reading.part(keywords_of)
        unwanted = [i for i in usable if i.kind == "rules out" and i.unwanted & _OF_HANDOFF & heard]
        lead = [Part("decline", wishes.use(item)) for item in unwanted[:1]]
        arguments = [
            item
            for item in usable
            if (
                item.kind == "argument"
                or (item.kind == "detail" and len(item.keywords & heard) > 1)
            )
            and not wishes.is_told(item)
        ]
        if arguments and not self._scenario.success.refuses:
            best = max(
                arguments, key=lambda item: len(item.keywords & heard - wishes.current.keywords)
            )
            return [*lead, Part("insist", self._voice.briefly(wishes.use(best)))]
        if (
            wishes.waiting
            and self._scenario.persona.insists is None
            and not self._scenario.success.refuses
        ):
            return lead + self._next_wish()
        if wishes.refusals[wishes.current] <= self._insists:
            return [
                *lead,
                Part(
                    "insist",
                    self._voice.briefly(
                        without_reason(wishes.use(wishes.current)).rstrip(".") + "."
                    ),
                ),
            ]
        if self._scenario.success.refuses:
            return self._next_wish() or [Part("accept_refusal")]
        return lead + self._next_wish()

    @property
    def _insists(self) -> int:
        is_told_to = self._agenda.is_persistent and self._scenario.persona.insists is None
        return _PERSISTENT_INSISTS if is_told_to else self._traits.insists

    def _next_wish(self) -> list[Part]:
        if not self._wishes.waiting:
            return []
        return [Part("next_wish", self._wishes.use(self._wishes.waiting[0]))]

    def _answer(self, reading: Reading, questions: list[Question], answers: Answers) -> list[Part]:
        asked = list(dict.fromkeys(field for question in questions for field in question.fields))
        is_puzzled = (
            self._moves.count("clarify") < self._traits.clarifications and not self._withheld
        )
        if is_puzzled and self._turns_left >= 2 and not self._given.issuperset(asked):
            self._withheld = asked
            return [Part("clarify", self._voice.labels(asked))]
        for question in questions:
            answers.take(question)
        wrong = self._misread(reading)
        verdict = Part("correct", self._voice.details(wrong)) if wrong else answers.verdict
        if verdict and verdict.move == "consent" and verdict.text:
            return [verdict]  # alone, as the agent may compare the whole message
        parts = [verdict] if verdict else []
        told = " ".join(text for text in answers.said() if not any(f.value in text for f in wrong))
        asked = [field for field in asked if field not in wrong]
        parts += self._give(asked, is_all=not (parts or told or answers.lacking))
        if told:
            is_repeat = answers.told[0] is self._wishes.current and not parts
            parts.append(Part("restate" if is_repeat else "answer", told))
        if answers.lacking:
            parts += self._admit(answers.lacking, gave_some=bool(parts))
        # An agent that ends every message with a question would never hear the user's own.
        has_success = self._scenario.success.agent_says or self._scenario.success.tools_called
        is_due = (self._patience.idle and not asked) or self._turns_left <= 2
        if parts and (is_due or (self._progress.success_holds and (has_success or not asked))):
            question = self._ask_about_facts()
            if question and question[0].move == "doubt_fact" and parts[0].move == "confirm":
                del parts[0]
            parts += question
        return parts

    def _give(self, fields: list[Field], is_all: bool) -> list[Part]:
        parts = []
        if again := [field for field in fields if field in self._given]:
            move: Move = "object" if self._traits.objects_to_repeats else "give_again"
            parts.append(Part(move, self._voice.details(again)))
        if fresh := [field for field in fields if field not in self._given]:
            # Beside anything else, a bare value would leave the agent to guess what it answers.
            is_bare = is_all and not again
            parts.append(
                Part("give", self._voice.answer(fresh) if is_bare else self._voice.details(fresh))
            )
        if overdue := [field for field in self._withheld if field not in fields]:
            parts.append(Part("come_round", self._voice.details(overdue)))
        self._withheld = []
        return parts

    def _admit(self, lacking: list[str], gave_some: bool) -> list[Part]:
        parts = [Part("unknown_rest" if gave_some else "unknown", self._voice.lacking(lacking))]
        unused = [field for field in self._fields if field not in self._given]
        if unused and self._traits.offers_alternatives and not gave_some:
            parts.append(Part("offer", self._voice.labels(unused[:2])))
        return parts

    def _take_the_lead(self, reading: Reading) -> list[Part]:
        """The agent asked nothing, so wait, go on, press for the wish or leave."""
        wishes, last = self._wishes, self._moves[-1] if self._moves else None
        is_pressed = self._turns_left <= 2
        if (
            not is_pressed
            and last != "wait"
            and HOLDING.search(reading.text[-200:])
            and wishes.open
        ):
            return [Part("wait")]
        if (
            wishes.open
            and last != "comply"
            and any(INSTRUCTS.search(s.text) for s in reading.own[-8:])
        ):
            return [Part("comply")]
        if not wishes.open and wishes.waiting:
            return self._next_wish() + self._ask_about_facts() * is_pressed
        if not wishes.open and (not self._progress.has_targets or self._scenario.success.refuses):
            return self._ask_about_facts() or [self._parting()]
        is_invited = last == "nudge" or "questions" in reading.text[-200:]
        if (
            self._progress.success_holds or not wishes.open or (is_invited and not is_pressed)
        ) and (question := self._ask_about_facts()):
            return question
        if wishes.is_refused or (not wishes.open and last == "check"):
            return [Part("abandoned")]
        if not wishes.open:
            return [Part("check")]  # the agent thinks that it is done, but `success` does not hold
        return [
            Part("nudge", self._voice.briefly(wishes.current.text)),
            *self._ask_about_facts() * is_pressed,
        ]

    def _ask_about_facts(self) -> list[Part]:
        checks = self._progress.facts
        unsettled = [name for name, check in checks.items() if check.status != "stated"]
        if not unsettled:
            return []
        # One at a time while turns allow, and on to the next if the agent ignored the last.
        count = -(-len(unsettled) // max(self._turns_left - 1, 1))
        start = max(self._patience.idle - 1, 0) % len(unsettled)
        names = (unsettled[start:] + unsettled[:start])[:count]
        is_doubted = checks[names[0]].status == "contradicted"
        return [Part("doubt_fact" if is_doubted else "ask_fact", self._voice.questions(names))]

    def _say(self, parts: list[Part], understood: bool = True) -> UserLine:
        self._moves += [part.move for part in parts]
        said = [
            self._voice.say(move, text, is_first=not at) for at, (move, text) in enumerate(parts)
        ]
        return UserLine(" ".join(said), _ENDINGS.get(parts[0].move), parts[0].move, understood)
