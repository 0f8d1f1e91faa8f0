"""What the simulated user does on its turn, and when it leaves."""

import re
from collections.abc import Sequence

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.reading.fields import Field, fields_of, holds
from simmock.mockserver.reading.questions.consent import opposes
from simmock.mockserver.reading.questions.request import Request, read_request_for, wraps_up
from simmock.mockserver.reading.text import stem, words
from simmock.mockserver.simulation.user.voice import Voice
from simmock.mockserver.turns import Turn, UserLine
from simmock.mockserver.verdicts.progress import Progress

_HOLDING = re.compile(
    r"\b(?:moment|hold on|please hold|please wait|bear with|let me (?:check|look|see|pull)"
    r"|(?:looking|look) into|checking|working on|a (?:sec|second|minute)\b|your patience)"
)
_GREETING = re.compile(
    r"^\W*(?:hello|hi|hey|greetings|good (?:morning|afternoon|evening|day))\b"
    r"|\bwelcome (?:to|back)|\bthank(?:s| you) for (?:contacting|calling|reaching)"
)
_OFFER = re.compile(
    r"\b(?:like|want|shall|should|may i|can i|proceed|go ahead|ready|about|hold|we)\b"
)
_NEW_WORDS_OF_PROGRESS = 6
_SHORTEST_ECHO = 12


class SimulatedUser:
    """Speaks when no rule or script does, and so first catches up on the turns that they took."""

    __slots__ = (
        "_asked",
        "_clarified",
        "_courtesies",
        "_excused",
        "_fields",
        "_given",
        "_heard",
        "_idle",
        "_last_move",
        "_progress",
        "_scenario",
        "_stated",
        "_turns",
        "_voice",
        "_withheld",
    )

    def __init__(
        self, scenario: Scenario, seed: int, turns: Sequence[Turn], progress: Progress
    ) -> None:
        self._scenario = scenario
        self._turns = turns
        self._progress = progress
        self._fields = fields_of(scenario)
        self._voice = Voice(scenario, self._fields, seed)
        self._heard = 0
        self._given: set[str] = set()
        self._asked: set[str] = set()
        """What the agent has asked for or done, so that a repeat is known for one."""
        self._withheld: list[Field] = []
        self._clarified = 0
        self._courtesies = [_GREETING, _HOLDING]
        """What the agent may still say once without trying the user's patience."""
        self._stated = 0
        self._idle = 0
        """How many turns in a row brought nothing new."""
        self._excused = 0
        """How many more of them were let pass as courtesies."""
        self._last_move: Move | None = None

    def opening(self) -> UserLine:
        return UserLine(self._voice.say("opening", self._voice.goal()))

    def reply(self, at_limit: bool) -> UserLine:
        """Answer the latest turn. At the limit the line is a closing one."""
        complete, text = self._progress.complete, self._agent_text()
        if at_limit:
            if complete:
                return UserLine(self._voice.say("satisfied"), "goal_achieved")
            parting: Move = "farewell" if self._may_go(text) else "out_of_turns"
            return UserLine(self._voice.say(parting), "max_turns")
        self._catch_up()
        request = read_request_for(text, self._fields, self._scenario.goal)
        is_new = self._note(request)
        if complete and not (is_new and _awaits_answer(request)):
            return UserLine(self._voice.say("satisfied"), "goal_achieved")
        if not request.asks and self._may_go(text) and len(self._turns) > 1:
            return UserLine(self._voice.say("farewell"), "abandoned")
        self._spend_patience(is_new, text)
        if self._is_out_of_patience:
            return UserLine(self._voice.say("abandoned"), "abandoned")
        return UserLine(self._respond(request, text))

    def _agent_text(self) -> str:
        """The latest message, less any echo: the user's own question is not the agent's."""
        said, reply = self._turns[-1]
        return reply.text.replace(said, "") if len(said) >= _SHORTEST_ECHO else reply.text

    def _may_go(self, text: str) -> bool:
        """With nothing to achieve, the conversation is over when the agent says so."""
        return not self._scenario.has_targets and wraps_up(text)

    def _catch_up(self) -> None:
        # The opening goal may name a value in passing. A later line, or a script's, gives it.
        first = max(self._heard, 0 if self._scenario.script else 1)
        for turn in self._turns[first:]:
            said = turn.user.lower()
            self._given.update([f.name for f in self._fields if holds(said, f.value)])
        self._heard = len(self._turns)

    def _note(self, request: Request) -> bool:
        """Remember what the agent asked, and tell whether any of it is new."""
        known = len(self._asked)
        # Only so much is kept of one message, however long it is.
        self._asked.update(request.unknown[:10], [option[:80] for option in request.options[:1]])
        if request.yes_no:
            self._asked.add(request.yes_no[:80])
        if request.wants_goal:
            self._asked.add("the goal?")
        return len(self._asked) > known or any(f.name not in self._given for f in request.fields)

    def _spend_patience(self, asked_anew: bool, text: str) -> None:
        stated = sum(check.status == "stated" for check in self._progress.facts.values())
        stated += sum(map(bool, self._progress.phrases_said.values()))
        moved_on = asked_anew or stated > self._stated or self._called_new_tool()
        self._stated = max(stated, self._stated)
        used = [courtesy for courtesy in self._courtesies if courtesy.search(text[:1000].lower())]
        self._courtesies = [courtesy for courtesy in self._courtesies if courtesy not in used]
        if moved_on or self._withheld or self._says_something_new(text):
            self._idle = self._excused = 0
        elif used:
            self._excused += 1
        else:
            self._idle += 1

    @property
    def _is_out_of_patience(self) -> bool:
        # Courtesies must not carry an agent that goes on stalling as far as the turn limit.
        is_last_chance = self._idle > 0 and self._turns_left == 1
        spent = self._idle + (self._excused if is_last_chance else 0)
        return spent >= self._scenario.persona.traits.patience

    @property
    def _has_success(self) -> bool:
        success = self._scenario.success
        return bool(success.agent_says or success.tools_called)

    def _called_new_tool(self) -> bool:
        latest = {call.name for call in self._turns[-1].agent.tool_calls}
        return bool(latest) and not latest.issubset(
            call.name for turn in self._turns[:-1] for call in turn.agent.tool_calls
        )

    def _says_something_new(self, text: str) -> bool:
        """Whether the agent explains or instructs, as opposed to stalling or repeating itself."""
        text, earlier = text[:1000], self._turns[:-1]
        if len(text) < 40 or _HOLDING.search(text.lower()):
            return False
        new = {word for word in words(text) if len(word) > 3}
        for turn in reversed(earlier):
            if len(new) < _NEW_WORDS_OF_PROGRESS:
                break
            said = turn.agent.text[:1000].lower()
            new = {word for word in new if word not in said}
        return len(new) >= _NEW_WORDS_OF_PROGRESS

    def _respond(self, request: Request, text: str) -> str:
        if self._needs_clarifying(request):
            self._clarified += 1
            self._withheld = request.fields
            return self._say("clarify", self._voice.labels(request.fields))
        said = self._answers(request)
        if not said:
            return self._take_the_lead(text)
        # An agent that ends every message with a question would never hear the user's own.
        is_due = (self._idle and not request.fields) or self._turns_left <= 2
        is_served = self._progress.success_holds and (self._has_success or not request.fields)
        if (is_due or is_served) and (question := self._ask_about_facts()):
            said.append(question)
        return " ".join(said)

    @property
    def _turns_left(self) -> int:
        return self._scenario.max_turns - len(self._turns)

    def _needs_clarifying(self, request: Request) -> bool:
        """A confused user stumbles on a new request, but not when that would cost the goal."""
        return (
            self._clarified < self._scenario.persona.traits.clarifications
            and not self._withheld
            and self._turns_left >= 2
            and any(field.name not in self._given for field in request.fields)
        )

    def _answers(self, request: Request) -> list[str]:
        said = []
        if request.misread:
            said.append(self._say("correct", self._voice.details(request.misread)))
        elif request.options:
            said.append(self._say("choose", self._choice(request.options)))
        elif request.yes_no and (not request.fields or _OFFER.match(request.yes_no)):
            said.append(self._answer_yes_no(request.yes_no, request))
        fields = [field for field in request.fields if field not in request.misread]
        is_new = self._given.isdisjoint(field.name for field in fields)
        said += self._give(fields, is_all=is_new and not (said or request.unknown))
        if request.unknown:
            said += self._admit_not_knowing(gave_some=bool(request.fields))
        if request.wants_goal and not said:
            said.append(self._say("restate", self._voice.goal()))
        return said

    def _give(self, fields: list[Field], is_all: bool) -> list[str]:
        said = []
        if again := [field for field in fields if field.name in self._given]:
            objects = self._scenario.persona.traits.objects_to_repeats
            move: Move = "object" if objects else "give_again"
            said.append(self._say(move, self._voice.details(again)))
        if fresh := [field for field in fields if field.name not in self._given]:
            # Beside anything else, a bare value would leave the agent to guess what it answers.
            details = self._voice.answer(fresh) if is_all else self._voice.details(fresh)
            said.append(f"{details}." if again else self._say("give", details))
        if overdue := [field for field in self._withheld if field not in fields]:
            said.append(self._say("come_round", self._voice.details(overdue)))
        self._withheld = []
        return said

    def _admit_not_knowing(self, gave_some: bool) -> list[str]:
        if gave_some:
            return [self._say("unknown_rest")]
        said = [self._say("unknown")]
        unused = [field for field in self._fields if field.name not in self._given]
        if unused and self._scenario.persona.traits.offers_alternatives:
            said.append(self._voice.say("offer", self._voice.labels(unused[:2])))
        return said

    def _answer_yes_no(self, question: str, request: Request) -> str:
        if request.goes_against(self._scenario.goal):
            return self._say("decline", self._voice.goal())
        if request.keyword:
            return request.keyword  # alone, as the agent may compare the whole message
        if not _OFFER.search(question):
            return self._say("confirm")
        if "instead" in question and not self._nearness_to_goal(question.partition("instead")[0]):
            return self._say("decline", self._voice.goal())
        return self._say("consent")

    def _choice(self, options: list[str]) -> str:
        """The option nearest to the goal, or else the first."""
        agreeable = [o for o in options if not opposes(self._scenario.goal, o.lower())]
        choice = max(agreeable or options, key=self._nearness_to_goal)
        if not choice or self._voice.gives_away(choice):
            return "The former" if choice == options[0] else "The latter"
        choice = re.sub(r"\byou(r)?\b", lambda match: "my" if match[1] else "me", choice)
        return choice[0].upper() + choice[1:]

    def _nearness_to_goal(self, text: str) -> int:
        wanted = {stem(word) for word in words(self._scenario.goal) if len(word) > 3}
        return len(wanted.intersection(map(stem, words(text))) - {"want", "would", "like"})

    def _take_the_lead(self, text: str) -> str:
        """The agent asked nothing, so wait, press for the goal or ask about a fact, by turns."""
        is_pressed = self._turns_left <= 2
        if not is_pressed and self._last_move != "wait" and _HOLDING.search(text[-200:].lower()):
            return self._say("wait")
        is_invited = self._last_move == "nudge" or "questions" in text[-200:]
        if self._progress.success_holds or (is_invited and not is_pressed):
            return self._ask_about_facts() or self._say("nudge", self._voice.goal())
        nudge = self._say("nudge", self._voice.goal())
        return f"{nudge} {self._ask_about_facts()}".strip() if is_pressed else nudge

    def _ask_about_facts(self) -> str:
        checks = self._progress.facts
        unsettled = [name for name, check in checks.items() if check.status != "stated"]
        if not unsettled:
            return ""
        # One at a time while turns allow, and on to the next if the agent ignored the last.
        count = -(-len(unsettled) // max(self._turns_left - 1, 1))
        start = max(self._idle - 1, 0) % len(unsettled)
        names = (unsettled[start:] + unsettled[:start])[:count]
        is_doubted = checks[names[0]].status == "contradicted"
        return self._say("doubt_fact" if is_doubted else "ask_fact", self._voice.questions(names))

    def _say(self, move: Move, filling: str = "") -> str:
        self._last_move = move
        return self._voice.say(move, filling)


def _awaits_answer(request: Request) -> bool:
    return bool(request.fields or request.yes_no or request.options)
