"""What the built-in user does on its turn, and when it leaves.

It goes by the agent's words alone, since no customer sees a tool call.
"""

import re
from collections import Counter
from math import ceil

from ...datasets.model import Scenario
from ...datasets.persona import Move
from ...english.questions import Question
from ...english.text import compact_pattern
from ...english.user_data import Field, holds
from ...judge.progress import Progress
from ...turns import Ending, UserLine
from .remarks import HANDOFF, Remark, remarks_on
from .voice import Voice, details, labels, question_about
from .wishes import Wishes

_ENDINGS: dict[Move, Ending] = {
    "satisfied": "goal_achieved",
    "farewell": "goal_achieved",
    "accept_refusal": "goal_achieved",
    "abandoned": "abandoned",
    "out_of_turns": "max_turns",
}
_ASKS_PER_FACT = 2
_PERSISTENT_INSISTS = 3
_NEW_WORDS_OF_PROGRESS = 5
_STORY = re.compile(r"(?!I am)\D{1,40}$")
_SETTLES = re.compile(r"\b(?:accept|agree|stay)\b")
# These are matched against the end of a message, in lower case.
_HOLDING = compact_pattern(r"""\b(?:(?:a|one) (?:moment|second|minute)|hold on|please (?:hold|wait)
    |bear with|let me (?:check|look|see|pull)|looking into|checking)\b""")
_INSTRUCTS = compact_pattern(r"""(?:^|[.!?:\n] ?|\b(?:please|then|now|first),? )
    (?:try|restart|reboot|turn|press|unplug|tap|click|open|go to|clear|reinstall|log|sign)\b""")
_GOODBYE = re.compile(r"\b(?:good ?)?bye\b|have an? (?:\w+ ){1,2}(?:day|stay|trip)")
_WRAPS_UP = compact_pattern(rf"""thing else|(?:further|other|more) (?:questions|assist|help)|all set
    |take care(?! of)|good luck|enjoy|see you|look forward|^(?:done|\w+ed)[.!]
    |{_GOODBYE.pattern}""")
_HANDED_OVER = re.compile(r"(?:transferr|connect|escalat)(?:ed|ing) (?:you|to an?)\b")


class BuiltInUser:
    """Speaks when no rule or script does. `lines` and `progress` grow with the conversation."""

    def __init__(
        self, scenario: Scenario, seed: int, lines: list[UserLine], progress: Progress
    ) -> None:
        self._scenario, self._lines, self._progress = scenario, lines, progress
        self._success, self._traits = scenario.success, scenario.persona.traits
        self._wishes = Wishes(scenario)
        self._voice = Voice(scenario, seed)
        self._turns_heard = 0
        self._given: set[Field] = set()
        self._withheld: list[Field] = []
        self._facts_asked = Counter[str]()
        self._questions_heard: set[str] = set()
        self._advances = -1
        self._idle = 0
        """How many turns in a row have brought nothing new."""

    def opening(self) -> UserLine:
        """The goal's first sentence, and its first wish with a short detail that follows it."""
        spoken = self._wishes.agenda.spoken
        wish, *rest = spoken[spoken.index(self._wishes.current) :]
        story = [item for item in rest[:1] if item.kind == "detail" and _STORY.match(item.text)]
        items = dict.fromkeys([spoken[0], wish, *story])
        self._wishes.tell(*items)
        return self._say([Remark("opening", " ".join([item.whole for item in items]), True)])

    def reply(self, at_limit: bool) -> UserLine:
        """Answer the latest turn. At the limit the line is a closing one."""
        vocabulary = len(self._wishes.heard)
        for at in range(self._turns_heard, len(self._lines)):  # with those that a script answered
            questions = self._hear(at)
        asked = list(dict.fromkeys([field for each in questions for field in each.fields]))
        texts = {each.clause.text for each in questions if each.form not in ("data", "goal")}
        asks_anew = not (texts <= self._questions_heard and self._given.issuperset(asked))
        explains = len(self._wishes.heard) - vocabulary >= _NEW_WORDS_OF_PROGRESS
        advances = self._progress.advances
        moved_on = asks_anew or explains or advances > self._advances or self._withheld
        self._idle = 0 if moved_on else self._idle + 1
        self._questions_heard |= texts
        self._advances = max(self._advances, advances)
        if at_limit:  # no turn follows, so nothing can come of this line
            return self._say([Remark(self._farewell("out_of_turns"), is_sure=True)])
        needs_answer = asks_anew and any(each.form in ("data", "yes_no") for each in questions)
        if self._has_all and not needs_answer:
            return self._say([Remark("satisfied")])
        if remarks := self._meet_obstacle(questions, asked):
            return self._say(remarks)
        if self._idle >= self._traits.patience:
            return self._say([Remark(self._farewell("abandoned"))])
        return self._say(self._answer(questions, asked) or [self._take_the_lead()])

    def _hear(self, at: int) -> list[Question]:
        line = self._lines[at]
        if line.move != "opening":  # that names a value only in passing
            self._given.update(x for x in self._wishes.fields if holds(line.text.lower(), x.value))
        if line.move in ("script", "rule"):
            self._wishes.hear_script(line.text, is_opening=not at)
        self._turns_heard = at + 1
        return self._wishes.hear_agent(self._progress.readings[at])

    @property
    def _ending(self) -> str:
        return self._wishes.reading.text[-250:].lower()

    @property
    def _turns_left(self) -> int:
        return self._scenario.max_turns - len(self._lines)

    @property
    def _has_heard_success(self) -> bool:
        return all(self._progress.phrases_said.values())

    @property
    def _has_all(self) -> bool:
        """Whether it has heard each phrase and fact, and nothing else is still to be done."""
        success, facts = self._success, self._progress.facts
        is_done = self._wishes.is_met or not success.tools_called
        is_served = bool(success.agent_says or (facts and is_done)) and not self._wishes.waiting
        is_told = self._has_heard_success and all(x.status == "stated" for x in facts.values())
        return is_served and is_told and not (success.refuses or self._progress.refusal)

    def _farewell(self, otherwise: Move) -> Move:
        """Leave content if nothing is left to want, and else with the move given."""
        wishes, facts = self._wishes, self._progress.facts
        if self._success.refuses and wishes.refusals:
            return "accept_refusal"
        lacks_a_fact = any(each.status in ("missing", "contradicted") for each in facts.values())
        if wishes.waiting or lacks_a_fact or not self._has_heard_success:
            return otherwise
        if wishes.is_refused:
            return otherwise if self._scenario.has_targets else "accept_refusal"
        return "satisfied" if wishes.is_met or self._success.agent_says or facts else otherwise

    def _meet_obstacle(self, questions: list[Question], asked: list[Field]) -> list[Remark]:
        """Fall back, argue, go on or insist, unless the agent shows a way forward."""
        wishes, forms = self._wishes, {each.form for each in questions} - {"goal"}
        # Being passed on is no way forward, but a goal that speaks of it has an answer to it.
        if HANDOFF.search(self._ending) and not HANDOFF.search(self._scenario.goal):
            forms -= {"yes_no", "choice"}
        for item in wishes.untold("fallback", "argument"):
            if not wishes.is_met and wishes.is_due(item):
                self._idle, text = 0, wishes.tell(item)
                if "yes_no" in forms and _SETTLES.search(text):
                    return [Remark("consent", is_sure=False)]
                move: Move = "insist" if item.kind == "argument" else "fall_back"
                return [Remark(move, text, False), *self._give(asked, is_sure=False)]
        if not wishes.is_refused or (forms and not self._success.refuses):
            return []
        insists = self._scenario.persona.insists
        if insists is None:
            is_persistent = re.search("(?i)persist|insist", self._scenario.goal)
            insists = _PERSISTENT_INSISTS if is_persistent else self._traits.insists
            insists = 0 if wishes.waiting and not self._success.refuses else insists
        if wishes.refusals <= insists and not _GOODBYE.search(self._ending):
            self._idle = 0
            return [Remark("insist", wishes.current.text)]
        return [self._next_wish() or self._about_facts() or Remark(self._farewell("abandoned"))]

    def _answer(self, questions: list[Question], asked: list[Field]) -> list[Remark]:
        is_puzzled = self._voice.uses["clarify"] < self._traits.clarifications
        if is_puzzled and not self._withheld and self._turns_left >= 2 and set(asked) - self._given:
            self._withheld = asked
            return [Remark("clarify", labels(asked), True)]
        wishes = self._wishes
        is_underway = len(self._lines) > 1 or wishes.is_met
        others = [q for q in questions if not q.fields and not (q.form == "goal" and is_underway)]
        remarks = remarks_on(others, wishes)
        if words_to_type := [each for each in remarks if each.move == "consent" and each.text]:
            return words_to_type  # alone, since the agent may compare the whole message
        has_twin = any(a.label == b.label and b not in asked for a in asked for b in wishes.fields)
        is_sure = not has_twin and all(each.is_sure for each in questions)
        said = [x for x in remarks if x.move != "unknown"] + self._give(asked, is_sure, not remarks)
        for lack in [each for each in remarks if each.move == "unknown"]:
            unused = [field for field in wishes.fields if field not in self._given][:2]
            said.append(lack._replace(move="unknown_rest") if said else lack)
            if said == [lack] and unused and self._traits.offers_alternatives:
                said.append(Remark("offer", labels(unused), True))
        # An agent that ends every message with a question would never hear the user's own.
        is_open = all(each.form in ("goal", "open") for each in questions)
        is_invited = is_open and not self._success.agent_says
        is_due = is_invited or wishes.is_met or self._idle or self._turns_left <= 2
        if said and is_due and (about_facts := self._about_facts()):
            said.append(about_facts)
        return said

    def _give(self, fields: list[Field], is_sure: bool, is_all: bool = False) -> list[Remark]:
        said = []
        if again := [field for field in fields if field in self._given]:
            move: Move = "object" if self._traits.objects_to_repeats else "give_again"
            said.append(Remark(move, details(again), is_sure))
        if fresh := [field for field in fields if field not in again]:
            # Beside anything else, a bare value would leave the agent to guess what it answers.
            said.append(Remark("give", details(fresh, is_all and not again), is_sure))
        if overdue := [field for field in self._withheld if field not in fields]:
            said.append(Remark("come_round", details(overdue), True))
        self._withheld = []
        return said

    def _take_the_lead(self) -> Remark:
        """The agent asked nothing, so wait, go on, press or leave."""
        wishes, ending, last = self._wishes, self._ending, self._lines[-1].move
        phrases, is_goodbye = self._success.agent_says, _GOODBYE.search(ending)
        is_over = wishes.is_met or _WRAPS_UP.search(ending) or (phrases and self._has_heard_success)
        if _HANDED_OVER.search(ending) and not self._scenario.has_targets:
            return Remark("farewell")
        may_wait = last != "wait" and self._turns_left > 2 and not wishes.is_met
        if may_wait and _HOLDING.search(ending):
            return Remark("wait")
        if _INSTRUCTS.search(ending) and last != "comply" and not _WRAPS_UP.search(ending):
            return Remark("comply")
        if is_over and (wish := self._next_wish()):
            return wish
        may_ask = is_over or not phrases or last == "nudge" or self._turns_left <= 2
        if may_ask and (about_facts := self._about_facts(1 if is_goodbye else _ASKS_PER_FACT)):
            return about_facts
        has_asked_all = self._facts_asked and not (phrases or self._success.tools_called)
        if is_goodbye or has_asked_all or (is_over and self._has_heard_success):
            wishes.is_met |= bool(is_over and not is_goodbye)
            return Remark(self._farewell("abandoned"))
        if wishes.is_met and last != "check":
            return Remark("check")  # the agent says that it is done, but not in those words
        return Remark("nudge", wishes.current.text)

    def _next_wish(self) -> Remark | None:
        waiting = self._wishes.waiting
        return Remark("next_wish", self._wishes.tell(waiting[0]), False) if waiting else None

    def _about_facts(self, most: int = _ASKS_PER_FACT) -> Remark | None:
        """One a turn while turns allow, the least asked first."""
        checks, asks = self._progress.facts, self._facts_asked
        names = [x for x, check in checks.items() if check.status != "stated" and asks[x] < most]
        if not names:
            return None
        at_once = ceil(len(names) / max(self._turns_left - 1, 1))
        names = sorted(names, key=asks.__getitem__)[:at_once]
        asks.update(names)
        move: Move = "doubt_fact" if checks[names[0]].status == "contradicted" else "ask_fact"
        asked = [question_about(name, self._scenario.facts[name]) for name in names]
        return Remark(move, " ".join(asked), True)

    def _say(self, remarks: list[Remark]) -> UserLine:
        said = [self._voice.say(r.move, r.text, is_first=not at) for at, r in enumerate(remarks)]
        is_plain = self._wishes.leave_no_doubt
        is_sure = all(is_plain if each.is_sure is None else each.is_sure for each in remarks)
        return UserLine(" ".join(said), _ENDINGS.get(remarks[0].move), remarks[0].move, is_sure)
