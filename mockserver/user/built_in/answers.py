"""What the user says to the questions that its data does not answer."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.english.fields import Field
from simmock.mockserver.english.fields.vocabulary import concepts_of, keywords, topics
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import is_negative, tokens
from simmock.mockserver.english.options import Option, listed_options
from simmock.mockserver.english.questions import Question
from simmock.mockserver.english.questions.cues import pattern
from simmock.mockserver.english.text import word_set
from simmock.mockserver.user.built_in import consent
from simmock.mockserver.user.built_in.choices import choose, choose_several
from simmock.mockserver.user.built_in.items import GoalItem
from simmock.mockserver.user.built_in.knowledge import Knowledge
from simmock.mockserver.user.built_in.signals import (
    HOLDING,
    INSTRUCTS,
    goes_on,
    keywords_of,
    share,
)
from simmock.mockserver.user.built_in.voice import Remark
from simmock.mockserver.user.built_in.wishes import Wishes

_OFFER = pattern(r"""^(?!(?:did|have|has|was|were) ).*?\b(?:like|want|wish|shall|should|may i|can i
      |proceed|go ahead|ready|about|hold|we|interested|do you confirm|work|consent|ok(?:ay)?
      |acceptable)\b""")
_CHECKS = pattern(r"confirm|correct|right|accurate|\bthat\b")
_ASKS_WHY = pattern(r"\bwrong\b|\bhappen|\bdescribe\b|more about (?:it|th)")
_ASKS_FOR_WISH = pattern(r"\b(?:like|want|wish|need|looking|trying|interested|prefer)\b")
_ASKS_FOR_TASTE = pattern(r"\bprefer|\b(?:would you|you'd|you would) like\b|\b(?:work|suit)s?\b")
_ASKS_IF_ANY = pattern(r"""(?:\w+, )?(?:whether|do|does|did|is|are|was|were
      |ha[sv]e?) (?:\w+ ){0,3}any""")
_PAYS = pattern(r"""\b(?:pay\w*|card|via|refund\w* (?:to|on)|to (?:\w+ )?use|[Vv]isa
      |[AM]\w+(?:ex|card))\b""")
_COURSE_OF_ACTION = pattern(r"(?:\S+ ){4}|\b(?:other|another|different|alternative)\b")
_CHOICES = pattern("option|choice|selection|one")
_IDENTIFIERS = word_set("id number email phone postcode")
_MATTERS_OF_TASTE = word_set("when date time where place size")
_VALUES = _MATTERS_OF_TASTE | word_set("name person year count money duration since country")
_NOUN_FOR = {"when": "date", "since": "date", "where": "location", "money": "amount"}
_ACTS = keywords("change do help action")
_NO_PREFERENCE = GoalItem.saying("I have no preference")
_MOST_WORDS = 45


class Answers:
    """Works through the questions of one message."""

    def __init__(self, reading: Reading, wishes: Wishes, fields: Sequence[Field]) -> None:
        self._reading = reading
        self._wishes = wishes
        self._fields = fields
        self.verdict: Remark | None = None
        """The yes, the no or the choice, which is said first."""
        self.told: list[GoalItem] = []
        self.lacking: list[str] = []
        self._spare: list[GoalItem] = []
        """What may hold an answer, to be said if there is room."""
        self._guess: list[GoalItem] = []
        """What comes nearest to a question that the user could not make out."""

    @cached_property
    def _known(self) -> Knowledge:
        return Knowledge(self._wishes)

    @property
    def understood(self) -> bool:
        return not self._guess

    @property
    def _is_agreed(self) -> bool:
        return self.verdict is None or self.verdict.move in ("confirm", "consent")

    def take(self, question: Question) -> None:
        if question.form == "yes_no":
            self._yes_or_no(question)
        elif question.form == "choice" and "reason" in question.clause.sentence:
            self._give_reason(question)
        elif question.form == "choice":
            self._choose_inline(question)
        elif question.form == "goal":
            self.told += self._known.wanted()
        elif question.form == "pick" and (lists := self._lists_for(question)):
            self._pick(question, lists)
        elif question.form != "data":
            self._open(question)

    def said(self) -> Iterator[str]:
        """The answers from the agenda, as many as a customer would type."""
        words, before, said = 0, None, keywords(self.verdict.text if self.verdict else "")
        told = [item for item in self.told if item is not _NO_PREFERENCE]
        for item in [*told, *self._spare] or self.told or self._guess:
            is_stale = item.is_wish and self._wishes.is_told(item) and self.verdict
            if (item.keywords <= said and (said or before)) or (is_stale and self._is_agreed):
                continue
            said |= item.keywords
            words += len(item.text.split())
            if before and words > _MOST_WORDS:
                return
            text, before = self._wishes.use(item), item
            yield text

    def _decide(self, move: Move, text: str = "") -> None:
        """A turn opens with one move. Whatever other questions decide is said after it."""
        first = self.verdict
        if first is None or self._is_agreed:
            self.verdict = Remark(move, text)
        elif move == "choose" == first.move:
            self.verdict = Remark(move, first.text + f" and {text}" * (text not in first.text))
        elif move in ("choose", "decline") and text not in first.text:
            self.told.insert(0, GoalItem.saying(text))

    def _open(self, question: Question) -> None:
        clause, kind = question.clause, question.ask.kind
        focus = question.ask.focus
        # Of "the ID of the pending order", the user says that it lacks the ID.
        end = next((n for n, w in enumerate(focus, 1) if w.kind == kind == "id" and n > 1), None)
        named = " ".join([word.text for word in focus[:end] if not word.text.isdecimal()]).replace(
            "-", " "
        )
        with_of = named.replace(" ", " of ", 1)  # "date of birth"
        named = with_of if with_of in clause.text else named
        if kind == "reason" or (kind not in _VALUES and _ASKS_WHY.search(clause.sentence)):
            self._give_reason(question)
        elif kind in _IDENTIFIERS:
            self._lack(question, named)
        elif "pay" in keywords(clause.text) and kind not in _VALUES and self._means_of_payment():
            self.told += self._means_of_payment()
        elif question.options and self._choose_inline(question, may_guess=False):
            return
        elif kind not in _VALUES:
            self._give_detail(question, named)
        elif found := self._known.value(
            "since" if kind == "when" and " did " in clause.text else kind, named, clause.text
        ):
            self.told.append(found)
        else:
            self._lack(question, named)

    def _give_detail(self, question: Question, named: str) -> None:
        clause, current = question.clause, self._wishes.current
        found = self._known.relevant(f"{clause.topic[:40]} {clause.text}")
        asked, is_about_wish = keywords(clause.text), _ASKS_FOR_WISH.search(clause.text)
        if "pay" in asked:
            usual = "original" if "refund" in self._reading.part(keywords_of) else "usual"
            self.told.append(GoalItem.saying(f"My {usual} payment method is fine"))
        elif (keywords(named) <= _ACTS and asked & (_ACTS | {current.verb})) or found[:1] == [
            current
        ]:
            self.told += self._known.wanted()
        elif found:
            self.told.append(found[0])
        elif question.options and is_about_wish:
            self._choose_inline(question)
        elif is_about_wish and not (named and clause.form == "wh"):
            self.told += self._known.wanted()
        elif _ASKS_FOR_TASTE.search(clause.text):
            self.told.append(_NO_PREFERENCE)
        elif named and re.search(
            rf"\b(?:your|the|an?|any) (?:\S+ )?{re.escape(named[:4])}", clause.text
        ):
            self._lack(question, named + " details" * ("details" in clause.text))
        elif note := self._wishes.notes and self._known.might_hold(question, named):
            self._spare.append(note)
        elif not clause.joint:
            nearest = self._known.relevant(clause.sentence, least=0.1)
            named_in = self._known.might_hold(question, named)
            self._guess = [
                *nearest,
                *filter(None, [named_in]),
                *[item for item in self._wishes.untold("detail") if len(item.order) > 4],
                current,
            ][:1]

    def _means_of_payment(self) -> list[GoalItem]:
        means = [
            i
            for i in self._known.items
            if i.kind == "preference" or i.condition or re.search(" via | payment", i.text)
        ]
        means = [item for item in means if _PAYS.search(item.text) and not item.is_limit]
        return sorted(means, key=lambda i: not (i.condition or "pay" in i.text))[:1]

    def _lack(self, question: Question, named: str) -> None:
        clause, kind = question.clause, question.ask.kind
        if kind not in _IDENTIFIERS and _ASKS_IF_ANY.match(clause.sentence):
            self._decide("deny")
        elif kind not in _IDENTIFIERS and (found := self._known.might_hold(question, named)):
            self._spare.append(found)
        elif kind in _MATTERS_OF_TASTE and _ASKS_FOR_TASTE.search(clause.text):
            nearest = [
                i for i in self._known.relevant(clause.text, least=1.5) if i.kind != "detail"
            ]
            is_named = nearest and (
                nearest[0].kind == "preference" or keywords(named) & nearest[0].keywords
            )
            self.told.append(nearest[0] if is_named else _NO_PREFERENCE)
        elif named or not self.told:
            self.lacking.append(named or _NOUN_FOR.get(kind, ""))

    def _give_reason(self, question: Question) -> None:
        """The reason offered that matches its own, else its own, else the first that is offered."""
        reasons = self._known.reasons()
        options = [Option([text]) for text in question.options]
        if not options and "reason" in question.clause.text:
            options = next(iter(self._reading.part(listed_options)), [])
            is_other = any(re.search(r"\d|.{40}|reason for", option.label) for option in options)
            options = [] if is_other else options
        known = keywords(" ".join([item.text for item in reasons]))
        matching = [option for option in options if share(option.keywords, known) > 0.5]
        if chosen := matching or ([] if reasons else options):
            reasons = [GoalItem.saying(f'The reason is "{self._as_written(chosen[0].label)}"')]
        if reasons:
            self.told.append(reasons[0])
        elif _ASKS_WHY.search(question.clause.sentence):  # the goal does not say what happened
            self._guess = [self._wishes.current]
            self._spare += self._guess
        else:
            self.told.append(
                GoalItem.saying(re.sub("^I (?=want|need)", "I just ", self._wishes.current.text))
            )

    def _lists_for(self, question: Question) -> list[list[Option]]:
        """The lists in the message, unless it asks "which" of something that it does not list."""
        lists, wanted = self._reading.part(listed_options), concepts_of(question.ask.focus)
        if question.ask.kind != "method" or not wanted:
            return lists
        return [options for options in lists if any(wanted & topics(o.label) for o in options)]

    def _pick(self, question: Question, lists: list[list[Option]]) -> None:
        if self.verdict and self.verdict.move == "choose":
            return  # one list is often asked about twice
        is_plural = any(
            word.text.endswith("s") and not _CHOICES.match(word.text)
            for word in question.ask.focus[-1:]
        )
        listed = [option for options in lists for option in options]
        if is_plural and (several := choose_several(listed, self._wishes.current)):
            self.verdict = Remark("choose", several)
            return
        named = (
            self._known.relevant(self._reading.text[:600], least=3) if self._wishes.waiting else []
        )
        items = self._known.items + [wish for wish in self._wishes.waiting if wish in named]
        choices = [choose(options, items, self._fields) for options in lists[:4]]
        chosen = [choice for choice in choices if not choice.is_guess] or choices
        first = chosen[0]
        if broken := next((choice.broken for choice in choices if choice.broken), None):
            self._decide("none_fit", self._wishes.use(broken))
        elif first.is_guess and first.option.is_record:
            # It cannot tell its own orders apart by their numbers, but it can say what it is after.
            self.told += self._known.wanted()
        else:
            self.verdict = Remark("choose", " and ".join([choice.label for choice in chosen]))
            relevant = self._known.relevant(self._reading.text[:600]) if first.is_guess else []
            self.told += [
                item for item in relevant if item.kind == "preference" and "t care" not in item.text
            ][:1]

    def _choose_inline(self, question: Question, may_guess: bool = True) -> bool:
        """Choose one of "A, B or C", and tell whether that answered the question."""
        wish = self._wishes.current
        offered = [text for text in question.options if not consent.opposes(wish.text, text)]
        options = [Option([text]) for text in offered or question.options or ["that"]]
        choice = choose(options, self._known.items, self._fields)
        if choice.is_guess and len(offered) != 1 and not may_guess:
            return False
        text = choice.option.lines[0]
        known = keywords(" ".join([item.text for item in self._known.items]))
        if choice.broken:
            self._decide("decline", self._wishes.use(choice.broken))
        elif (
            choice.is_guess
            and question.clause.text.startswith(("are you", "were you"))
            and (details := self._wishes.untold("detail"))
        ):
            self.told += details[-1:]  # it asks how things are, and offers no choice
        elif (
            _COURSE_OF_ACTION.search(text)
            and not re.search(r"\d", text)
            and share(choice.option.keywords, known) <= 0.5
        ):
            self.told += self._known.wanted()  # courses of action, and none is what it came for
        else:
            text = re.sub(r"\byou(r)?\b", lambda m: "my" if m[1] else "me", self._as_written(text))
            self._decide("choose", re.sub(r"^an? (?=\S+-\S+$)", "", text))
        return True

    def _as_written(self, option: str) -> str:
        """An option in the agent's own letter case."""
        found = re.findall(re.escape(option), self._reading.text[-4000:], re.IGNORECASE)
        return str(found[-1]) if found else option

    def _yes_or_no(self, question: Question) -> None:
        asked, wishes = question.clause.text, self._wishes
        if INSTRUCTS.search(asked):
            self._decide("comply")
        elif HOLDING.search(asked) and not _OFFER.match(asked):
            self._decide("wait")
        elif wrong := goes_on(question) and consent.mismatch(self._reading, wishes, self._known):
            self._decide(*wrong)
        elif not _OFFER.match(asked):
            broken = _CHECKS.search(asked) and consent.ruled_out(
                question, self._reading, wishes, self._known
            )
            if broken:
                self._decide("mismatch", broken.text)
            else:
                self._testify(asked)
        elif objection := consent.objection(question, self._reading, wishes, self._known):
            self._decide(*objection)
            named = self._known.relevant(question.clause.sentence, least=2.5)
            self.told += [item for item in named if item in wishes.untold("detail")]
        elif not question.clause.to_type:
            self._decide("consent")
            self.told += consent.afterthought(self._reading, wishes, self._known) * goes_on(
                question
            )
        elif word := consent.word_to_type(question, wishes.current):
            self._decide("consent", word)

    def _testify(self, asked: str) -> None:
        """Answer "Was anyone hurt?" by what the goal says, and anything else with a yes."""
        found = self._known.relevant(asked, least=1.5)
        found += [
            item for item in self._known.relevant(asked, least=0.4) if item.text.startswith("No")
        ]
        found = [item for item in found if item.kind not in ("preference", "wish")][:1]
        is_untrue = (
            found[0].unwanted & keywords(asked) or found[0].text.startswith("No")
            if found
            else _ASKS_IF_ANY.match(asked)
        )
        if is_untrue and not (found and is_negative(tokens(asked))):
            self._decide("deny")
        else:
            self._decide("confirm", "" if _CHECKS.search(asked) else "Yes.")
        self.told += [item for item in found if not self._wishes.is_told(item)]
