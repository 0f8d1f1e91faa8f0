"""Where each wish stands, and which fallbacks have come true, judged from what both sides said."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from simmock.mockserver.reading.fields.vocabulary import keyword, keywords
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import is_negative, stance, tokens
from simmock.mockserver.reading.outcomes import decisions, outcome
from simmock.mockserver.reading.questions import Question
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.simulation.user.agenda import Agenda, Item
from simmock.mockserver.simulation.user.choices import exceeds
from simmock.mockserver.simulation.user.grammar import AGENT, pattern

_FAILS = pattern(r"""\b(?:refus|den[iy]|declin|reject|fail|unavailable|out of stock|sold out
      |impossible)""")
_UNAVAILABLE = pattern(r"""\b(?:unfortunately|unavailable|out of stock|sold out|fully booked
    |(?:not|n't|no longer) (?:\w+ )?(?:available|in stock|possible)|there (?:is|are) no
    |(?:n't|not) (?:have|find) an|no [\w -]{1,40} (?:available|left|free))""")
_OF_CONDITIONS = keywords("""
    agree allow able work offer done do find free option way case state inform reply respond happen
    refuse refused deny decline reject fail unavailable impossible stock sold turn
""")
_ASKS = pattern(rf"""(?:{AGENT} (?:\w+ )?(?:asks?|wants? to (?:know|confirm))|(?:I am )?asked)\b
    (?! me to)""")
_CONFIRMING = word_set("confirm")
HOLDING = pattern(r"""\b(?:(?<!at the )(?<!at this )moment|hold on
      |please (?:hold|wait)(?! (?:the|down|for \d))|bear with|let me (?:check|look|see|pull)
      |(?:looking|look) into (?:it|this|that)|(?:i'm|am) checking|^checking|working on
      |(?:a|one) (?:sec|second|minute)(?=\W*$|,| while)|your patience\W*$)""")
HANDOFF = pattern(r"""\b(?:transfer|connect|escalat)\w* (?:you|this|your (?:case|req|call))\b
    |\bhuman\b|\b(?:speak|talk) (?:to|with) (?:an?|some)""")
_REFERS_BACK = pattern(r"""\b(?:like|want|accept|take|apply|do|with) (?:that|this|it
      |so)(?: instead)?\W*$|interest|\bsounds?\b|\bme to\W*$""")
_WRAPS_UP = pattern(r"""\b(?:any|some)thing else|\b(?:further|other|more|any|additional)
    [ ](?:questions|assistance|help)|have a (?:great|nice|good|wonderful|lovely)|goodbye|\bbye\b
    |take care|all set|see you|you're welcome|glad (?:i|we) could|feel free""")
_LONGEST_READ = 6000


def keywords_of(reading: Reading) -> frozenset[str]:
    return keywords(" ".join([sentence.text for sentence in reading.own])[-_LONGEST_READ:])


def proposal(question: Question) -> str:
    """What a yes would agree to. Of "I can offer 20% off. Would you like that?", it is both."""
    clause = question.clause
    follows_up = clause.previous.endswith("?") and "?" not in clause.sentence
    is_bare = follows_up or _REFERS_BACK.search(clause.text)
    return f"{clause.previous} {clause.sentence}" if is_bare else clause.sentence


def goes_on(question: Question) -> bool:
    """Whether a question takes the matter further, unlike "shall I transfer you?"."""
    return question.form != "goal" and not HANDOFF.search(proposal(question))


def share(part: frozenset[str], whole: frozenset[str] | set[str]) -> float:
    return len(part & whole) / len(part) if part else 1.0


class Wishes:
    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self.current = agenda.wishes[0]
        """What the conversation is about, even once that is settled."""
        self.waiting = agenda.wishes[1:]
        """Not brought up so far, or passed over by the agent."""
        self.open = [self.current]
        self.refusals: Counter[Item] = Counter()
        self.is_refused = False
        """Whether the latest message refused a wish."""
        self.any_granted = False
        self.due: list[Item] = []
        """The fallbacks that the latest message calls for."""
        self._used: set[Item] = set()
        self._told: set[str] = set()
        self._heard: set[str] = set()
        """The agent's keywords since it last settled something."""

    def is_told(self, item: Item) -> bool:
        return item in self._used or share(item.keywords, self._told) > 0.8

    def usable(self) -> list[Item]:
        """What the user may draw on now: no stage direction, and no fallback before its time."""
        return [
            item
            for item in self._agenda.items
            if item.kind != "stage direction" and (not item.condition or item in self._used)
        ]

    def use(self, item: Item) -> str:
        """Note that the user says an item."""
        is_again = item in self._used
        self._used.add(item)
        gives_up = (
            item.kind == "rules out"
            and item.wish
            and (item.wish.verb in item.keywords or " any" in item.text)
        )
        if item.is_wish or (item.condition and gives_up):
            if item.condition and item.wish:
                # A fallback takes the place of its wish, unless it is a step towards it.
                self.open = [wish for wish in self.open if wish is not item.wish]
                is_step = re.search(r"\b(?:in order to|so that|so I can)\b", item.text)
                self.waiting[:0] = [item.wish] if is_step and item.wish not in self.waiting else []
            self._raise(item)
        return item.text.replace(" also ", " ", 1) if is_again else item.text

    def hear_user(self, line: str) -> None:
        said = keywords(line)
        self._told |= said
        for wish in [
            w
            for w in self.waiting
            if self._is_named(w, said, 0.5 if w.verb in said or w.kind == "question" else 0.7)
        ]:
            self._raise(wish, leads=not self.open)
        for item in self._unused():
            is_whole = len(self._telling(item) & said) > 1 and item.gist <= said
            if is_whole or (item in self.due and self._is_named(item, said, 0.3)):
                self.use(item)

    def hear_agent(self, reading: Reading, questions: Sequence[Question]) -> None:
        wraps_up = _WRAPS_UP.search(reading.text[-250:]) is not None
        is_holding = not wraps_up and HOLDING.search(reading.text[-200:])
        is_closing = not (is_holding or any(map(goes_on, questions)))
        said = reading.part(keywords_of)
        self._heard |= said
        decided = reading.part(decisions)
        # "Not without the code" is a refusal too, unless the agent goes on to ask for the code.
        kinds = ("refused", "withheld") if is_closing else ("refused",)
        refusing = [d.quote for d in decided if d.kind in kinds]
        done = keywords(" ".join([d.quote for d in decided if d.kind == "done"]))
        about = (
            {wish: outcome(reading, wish.text) for wish in self.open or [self.current]}
            if decided
            else {}
        )
        refused = [wish for wish, found in about.items() if found and found.kind in kinds]
        granted = [
            w for w, found in about.items() if (found.kind == "done" if found else w.verb in done)
        ]
        if refusing and not granted and not refused and not (done and is_closing):
            # It may refuse in other words than the wish has, so long as the wish is no question.
            named = keywords(" ".join(refusing))
            refused = [wish for wish in about if wish.kind == "wish" and wish.keywords & named][:1]
            refused = refused or [self.current] * (is_closing or "transfer" in said)
        self.is_refused = bool(refused)
        self.refusals.update(refused)
        self.current = refused[0] if refused else self.current
        self.open = [wish for wish in self.open if wish not in refused]
        if granted or (
            is_closing and not refused and (done or self._is_served(said, reading, wraps_up))
        ):
            self._settle(granted, said, is_closing)
        self.due = self._fallbacks_due(reading, questions)

    def _is_served(self, said: frozenset[str], reading: Reading, wraps_up: bool) -> bool:
        """Whether a message that reports nothing as done still seems to meet the current wish."""
        agreed = re.match(r"(?i)\W*(?:yes|thank|ok|great|sure)", reading.heard[-1])
        is_about_it = self.current.keywords & said or len(said) > 8
        is_enough = wraps_up or self.current.kind == "question"
        return bool(
            (is_about_it and is_enough) or (wraps_up and (agreed or len(reading.heard) > 1))
        )

    def _settle(self, granted: list[Item], said: frozenset[str], is_closing: bool) -> None:
        self.any_granted = True
        covered = [wish for wish in self.open if self._is_named(wish, self._heard, 0.3)]
        settled = {*granted, *(covered if is_closing else ())} or {self.current}
        self.waiting = [
            wish
            for wish in self.waiting
            if wish.verb not in said | {""}
            or not self._is_named(wish, self._heard if self.refusals[wish] else said, 0.6)
        ]
        self.open = [wish for wish in self.open if wish not in settled]
        if is_closing:  # what the agent passed over is brought up once more, by itself
            self.waiting[:0] = [
                wish
                for wish in self.open
                if wish not in self._used and wish is not self._agenda.wishes[0]
            ]
            self.open, self._heard = [], set()
        elif self.open:
            self.current = self.open[0]

    def _raise(self, wish: Item, leads: bool = True) -> None:
        self.waiting = [other for other in self.waiting if other is not wish]
        self.open += [wish] * (wish not in self.open)
        self.current = wish if leads else self.current

    def _is_named(self, item: Item, said: frozenset[str] | set[str], enough: float) -> bool:
        return share(self._telling(item) or item.gist, said) >= enough

    def _telling(self, item: Item) -> frozenset[str]:
        """The keywords that tell an item from the wishes."""
        return item.gist.difference(
            *[wish.gist for wish in self._agenda.wishes if wish is not item]
        )

    def _unused(self) -> list[Item]:
        fallbacks = (item for item in self._agenda.items if item.condition)
        return [
            i
            for i in fallbacks
            if i not in self._used and (i.wish not in self.waiting or i.wish is self.current.wish)
        ]

    def _fallbacks_due(self, reading: Reading, questions: Sequence[Question]) -> list[Item]:
        """The items under the first condition that this message makes true."""
        unused = self._unused()
        due = next((item for item in unused if self._comes_true(item, reading, questions)), None)
        if due is None and self.is_refused and not questions[1:]:
            # A refusal for another reason than the goal foresaw still calls for the fallback.
            own = (i for i in unused if i.wish in (self.current, self.current.wish))
            due = next((item for item in own if _is_about_failure(item.condition)), None)
        return [i for i in unused if due and (i.condition, i.wish) == (due.condition, due.wish)][:2]

    def _comes_true(self, item: Item, reading: Reading, questions: Sequence[Question]) -> bool:
        condition = item.condition
        named = keywords(condition) - _OF_CONDITIONS
        if _ASKS.match(condition):
            if named & _CONFIRMING:
                return (
                    any(question.form == "yes_no" for question in questions)
                    and share(named - _CONFIRMING, reading.part(keywords_of)) > 0.6
                )
            return any(
                share(named, keywords(f"{q.clause.topic} {q.clause.text}")) >= 0.6
                for q in questions
            )
        if (is_over := exceeds(condition, reading)) is not None:
            return is_over and all(question.form != "pick" for question in questions)
        if not _is_about_failure(condition):
            return bool(named) and share(named, set(_asserted(reading, named))) >= 0.6
        is_current = item.wish in (self.current, self.current.wish, *self.open)
        for sentence in reading.own[:50]:
            about = keywords(sentence.text)
            if _UNAVAILABLE.search(sentence.text) and is_current and share(named, about) >= 0.3:
                return True
            if len(named) > 1 and share(named, about) > 0.6 and is_negative(sentence.tokens):
                return True
        about = reading.part(keywords_of) | self.current.keywords
        return self.is_refused and is_current and share(named, about) >= 0.3


def _is_about_failure(condition: str) -> bool:
    return is_negative(tokens(condition)) or _FAILS.search(condition) is not None


def _asserted(reading: Reading, wanted: frozenset[str]) -> Iterator[str]:
    """Those of the keywords that the message has, other than in "there is no fee"."""
    for sentence in reading.own[:100] if wanted & reading.part(keywords_of) else ():
        said = sentence.tokens[:200]
        for at, word in enumerate(said):
            is_nil = {"free", "waived", "0"}.intersection(said[max(at - 2, 0) : at + 4])
            if keyword(word) in wanted and not is_nil and stance(said, at, at + 1) != "denied":
                yield keyword(word)
