"""What the user says to the agent's questions, from its data and its agenda."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.reading.fields import Field, kinds_in
from simmock.mockserver.reading.fields.prose import NAME
from simmock.mockserver.reading.fields.vocabulary import (
    concepts_of,
    exemplified,
    keywords,
    read_words,
    vocabulary,
)
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.options import Option, listed_options
from simmock.mockserver.reading.questions import Question
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.simulation.user import phrasing
from simmock.mockserver.simulation.user.agenda import Item
from simmock.mockserver.simulation.user.choices import choose, opposes, over_budget
from simmock.mockserver.simulation.user.grammar import pattern
from simmock.mockserver.simulation.user.wishes import HANDOFF, Wishes, keywords_of, proposal, share

_OFFER = pattern(r"""\b(?:like|want|wish|shall|should|may i|can i|proceed|go ahead|ready|about|hold
      |we|interested)\b""")
_PAST = pattern(r"(?:did|have|has|was|were) ")
_GOES_AHEAD = pattern(r"""\b(?:y|yes|ok|confirm|proceed|continue|go ahead|agree|accept|approve
      |authori[sz]e)\b""")
_ONLY_TELLS = pattern(r"""\b(?:know|explain|tell|check|look|hear|details?|information|see|review
      |walk|wait|hold|summary|find|search|calculate)\b""")
_SELLS = pattern(r"\bto (?:also )?(?:add|purchase|buy|include|sign up|subscribe|enrol+)\b")
_ABOUT_THE_WISH = pattern(r"\b(?:like|want|wish|need|looking|trying|interested|prefer)\b")
_SPECIFIC = word_set("""
    id number email phone postcode name person date year time when count money duration since place
    where country size
""")
_NUMBER = "(?:\\d\\d?|one|two|three|four|five|six|seven|eight|nine|ten)"
_PLACE = pattern(r"\b(?:to|from|in|at) (?:the |anywhere )?(?-i:[A-Z])(?!\w+ \d)")
_SHOWN_BY = {"where": _PLACE, "place": _PLACE, "count": pattern(rf"\b(?:for )?{_NUMBER}\b(?!:)")}
_DAY = r"""(?:(?:on|next|this|last) )?(?:\w+day(?<!holiday)(?<!birthday)|tomorrow|(?<=last )night
    |(?-i:[A-Z][a-z]{2,8}) \d\d?(?:st|nd|rd|th)?)\b"""
_PHRASES = dict.fromkeys(
    ("when", "date", "since"),
    pattern(rf"\b{_DAY}(?: (?:at \d[\d:]* ?(?:[ap]m)?|morning|afternoon|evening))?"),
)
_PHRASES |= dict.fromkeys(
    ("where", "place"),
    re.compile(rf"\b(?:to|from|in|at) (?:{NAME}|[A-Z]{{3}}\b)(?! \d| [a-z]+ Street)"),
)
_NAME_OF_KIND = {
    "when": "date",
    "since": "date",
    "where": "address",
    "count": "number",
    "money": "amount",
    "person": "name",
}
_MATTERS_OF_TASTE = word_set("when date time where place size")
_ASKS_FOR_TASTE = pattern(r"""\bprefer|\bwould you like\b|\byou(?:'d| would) like\b|\bworks?\b
    |\bsuits?\b|\bconvenient""")
_ASKS_IF_ANY = pattern(r"""^(?:\w+, )?(?:do|does|did|is|are|was|were|have|has) (?:\w+ ){0,3}any
    (?!thing (?:else|more))""")
_CHECKS = pattern(r"confirm|correct|right|accurate|\bthat\b")
INSTRUCTS = pattern(r"""(?:^|\b(?:please|could you|can you|then|now|first),? )(?:try|restart|reboot
      |turn|toggle|switch (?:it|o[nf])|press|hold (?:the|down)|unplug|plug|tap|click|open|go to
      |clear|reinstall|log (?:in|out)|sign (?:in|out)|run|disable|enable|reseat)\b(?! ahead)""")
_VAGUE_TOPICS = word_set("""
    booking order product case journey self people user service transaction account sale contact
    phone
""")
_MOST_WORDS = 45


class Part(NamedTuple):
    """One move of a turn, and what fills its line."""

    move: Move
    text: str = ""


class Answers:
    """Works through the questions of one message."""

    def __init__(self, reading: Reading, wishes: Wishes, fields: Sequence[Field]) -> None:
        self._reading = reading
        self._wishes = wishes
        self._fields = fields
        # What belongs to the current wish comes first, and nothing from a wish not yet raised.
        usable = [i for i in wishes.usable() if i not in wishes.waiting]
        self._items = sorted(
            usable, key=lambda i: (not i.condition, wishes.current not in (i, i.wish))
        )
        self.verdict: Part | None = None
        """The yes, the no or the choice, which is said first."""
        self.told: list[Item | str] = []
        self.lacking: list[str] = []
        self.understood = True

    def take(self, question: Question) -> None:
        if question.form == "yes_no":
            self._yes_or_no(question)
        elif question.form == "choice":
            self._choose_inline(question)
        elif question.form == "goal":
            self._restate()
        elif question.form == "pick" and (lists := self._lists_for(question)):
            self._pick(question, lists)
        elif question.form != "data":
            self._open(question)

    def said(self) -> Iterator[str]:
        """The answers from the agenda, as many as a customer would type."""
        words = 0
        for told in dict.fromkeys(self.told):
            if self.verdict and not isinstance(told, str) and told.text == self.verdict.text:
                continue
            words += len((told if isinstance(told, str) else told.text).split())
            if words > _MOST_WORDS and told is not self.told[0]:
                return
            yield told if isinstance(told, str) else self._wishes.use(told)

    def _decide(self, move: Move, text: str = "") -> None:
        """A turn opens with one move. Whatever other questions decide is said after it."""
        first = self.verdict
        if first and move == "consent" and first.move not in ("confirm", "consent"):
            return
        if first is None or first.move in ("confirm", "consent"):
            self.verdict = Part(move, text)
        elif move == "choose" == first.move:
            self.verdict = Part(move, first.text + f" and {text}" * (text not in first.text))
        elif text and text not in first.text:
            self.told.insert(0, f"{text.rstrip('.')}.")

    def _restate(self) -> None:
        current = self._wishes.current
        is_settled = current not in self._wishes.open or (
            current.condition and current.wish in self._wishes.waiting
        )
        if is_settled and self._wishes.waiting:
            current = self._wishes.waiting[0]
        more = [i for i in self._wishes.usable() if i.wish is current and i.kind == "preference"]
        more = [
            i for i in more if not (self._wishes.is_told(i) or phrasing.TOLERATES.search(i.text))
        ][:1]
        # A fuller wording of the wish makes the first one needless.
        is_fuller = (
            more
            and more[0].verb == current.verb
            and share(current.keywords, more[0].keywords) > 0.7
        )
        self.told += more if is_fuller else [current, *more]

    def _relevant(self, text: str, kind: str = "thing", least: float = 1) -> list[Item]:
        """The items that bear on a question, best first. A word that few items have counts most."""
        asked, topics = keywords(text), _topics(text) - _VAGUE_TOPICS
        items = [*self._items, *self._wishes.waiting]
        spread = Counter(word for item in items for word in item.keywords & asked)

        def score(item: Item) -> float:
            by_words = sum(1.5 / spread[word] for word in item.keywords & asked)
            by_topic = min(len(item.topics & topics), 1) * (1 if item.kind != "detail" else 0.6)
            is_elsewhere = item.wish in self._wishes.waiting or item in self._wishes.waiting
            return (by_words + by_topic + 1.2 * _shows(item, kind)) * (0.7 if is_elsewhere else 1)

        scored = [(score(item), item) for item in items]
        return [item for points, item in sorted(scored, key=lambda p: -p[0]) if points >= least]

    def _open(self, question: Question) -> None:
        clause, ask = question.clause, question.ask
        named = " ".join(word.text for word in ask.focus).replace("-", " ")
        if ask.kind == "reason" or re.search(r"\bwrong\b|\bhappen|\bdescribe\b", clause.sentence):
            self._give_reason(question)
        elif question.options and not self._choose_inline(question, or_first=False):
            return
        elif ask.kind in _SPECIFIC:
            self._give_value(question, named)
        else:
            self._give_detail(question, named)

    def _give_value(self, question: Question, named: str) -> None:
        """A date, a place, a count or the like, if the goal has one for it."""
        clause, kind = question.clause, question.ask.kind
        kind = "since" if kind == "when" and " did " in clause.text else kind
        about = f"{clause.topic if len(clause.topic) < 40 else ''} {named or clause.text}"
        found = [
            i for i in self._relevant(about, kind) if _holds_the_answer(i, kind, keywords(named))
        ]
        if not found:
            self._lack(question, named)
        elif self._wishes.is_told(found[0]) and (
            phrase := _phrase(found[0].text, kind, clause.text)
        ):
            self.told.append(f"{phrase[0].upper()}{phrase[1:]}.")
        else:
            self.told.append(found[0])

    def _give_detail(self, question: Question, named: str) -> None:
        clause, current = question.clause, self._wishes.current
        found = self._relevant(f"{clause.topic if len(clause.topic) < 40 else ''} {clause.text}")
        asked = keywords(clause.text)
        is_about_wish = _ABOUT_THE_WISH.search(clause.text) or not named
        if "pay" in asked and not any("payment" in item.topics for item in found):
            is_refund = "refund" in self._reading.part(keywords_of)
            self.told.append(f"My {'original' if is_refund else 'usual'} payment method is fine.")
        elif found and found[0] is not current:
            self.told.append(found[0])
        elif found or (is_about_wish and (not named or asked & _acts(current))):
            self._restate()
        elif question.options:
            self._choose_inline(question)
        elif _ASKS_FOR_TASTE.search(clause.text):
            self.told.append("I have no preference.")
        elif clause.form == "request" and named and not is_about_wish:
            self._lack(
                question, named + " details" * bool(re.search("details|information", clause.text))
            )
        else:
            self.understood = False
            unsaid = [item for item in self._items if not self._wishes.is_told(item)]
            self.told += [*self._relevant(clause.sentence, least=0.1), *unsaid, current][:1]

    def _lack(self, question: Question, named: str) -> None:
        if _ASKS_IF_ANY.search(question.clause.sentence):
            self._decide("deny")
        elif question.ask.kind in _MATTERS_OF_TASTE and _ASKS_FOR_TASTE.search(
            question.clause.text
        ):
            self.told.append("I have no preference.")
        else:
            self.lacking.append(named or _NAME_OF_KIND.get(question.ask.kind, ""))

    def _give_reason(self, question: Question) -> None:
        """Why the user wants it: one of the reasons offered, a "because", or what has happened."""
        reasons = [
            found[1].strip(" .)") + "."
            for item in self._items
            if (
                found := re.search(
                    r"\b(?:because|since|as(?= I| it| they| my))\b(?! of) ([^()]+)", item.text
                )
            )
            and self._wishes.current in (item, item.wish)
        ]
        details = [
            item
            for item in self._items
            if item.kind in ("detail", "argument") and phrasing.PROBLEM.search(item.text)
        ]
        details = [item for item in details if item.wish in (None, self._wishes.current)]
        own: list[Item | str] = [*(r[0].upper() + r[1:] for r in reasons), *details]
        lists = self._reading.part(listed_options) if not question.options else []
        options = [Option([text]) for text in question.options] or (
            lists[-1]
            if lists
            and "reason" in question.clause.sentence
            and "option"
            in self._reading.part(keywords_of) | {"option" * question.clause.sentence.endswith(":")}
            else []
        )
        if options:
            known = keywords(" ".join(told if isinstance(told, str) else told.text for told in own))
            best = max(
                options,
                key=lambda option: (
                    share(option.keywords, known) > 0.5 if option.keywords else False
                ),
            )
            if not own or share(best.keywords, known) > 0.5:
                own = [f'The reason is "{self._as_written(best.label)}".']
        self.told += own[:1] or [self._wishes.current]

    def _lists_for(self, question: Question) -> list[list[Option]]:
        """The lists in the message, unless it asks "which" of something that it does not list."""
        lists, focus = self._reading.part(listed_options), question.ask.focus
        if question.ask.kind != "method" or not (topics := concepts_of(focus)):
            return lists
        return [options for options in lists if any(topics & _topics(o.label) for o in options)]

    def _pick(self, question: Question, lists: list[list[Option]]) -> None:
        if self.verdict and self.verdict.move == "choose":
            return  # one list is often asked about twice
        items = [item for item in self._items if item.kind != "argument"]
        choices = [(choose(options, items, self._fields), options) for options in lists[:4]]
        if ruled_out := next(
            (choice.reason for choice, _ in choices if choice.option is None), None
        ):
            self._decide("none_fit", self._wishes.use(ruled_out))
            return
        is_own = not any(re.search(r"[$€£]|\d:\d\d", line) for o in lists[0] for line in o.lines)
        if (
            choices[0][0].is_guess
            and is_own
            and re.search(r"\d", lists[0][0].label)
            and not lists[0][0].times
        ):
            # They are the user's own orders or the like, and it can only say what it is after.
            self._restate()
            return
        if len(choices) > 1 and not all(choice.is_guess for choice, _ in choices):
            choices = [pair for pair in choices if not pair[0].is_guess]
        labels = [_named(choice.option, options) for choice, options in choices if choice.option]
        self.verdict = Part("choose", " and ".join(labels))
        if choices[0][0].is_guess:
            self.told += [
                i
                for i in self._relevant(self._reading.text[:600].lower())
                if i.kind == "preference"
            ][:1]

    def _choose_inline(self, question: Question, or_first: bool = True) -> bool:
        """Choose one of "A, B or C". Tells whether the question is still open."""
        wish = self._wishes.current
        offered = [text for text in question.options if not opposes(wish.text, text)]
        options = [Option([text]) for text in offered or question.options]
        if not options:
            return True
        choice = choose(options, self._items, self._fields)
        is_guess = choice.is_guess and len(offered) != 1
        if is_guess and not or_first:
            return True
        known = frozenset[str]().union(*[item.keywords for item in self._items])
        if choice.option is None:
            self._decide("decline", self._wishes.use(choice.reason or wish))
        elif (
            len(choice.option.lines[0].split()) > 4 and share(choice.option.keywords, known) <= 0.5
        ):
            self._restate()  # courses of action, of which none is what it came for
        else:
            text = self._as_written(choice.option.lines[0])
            text = re.sub(r"\byou(r)?\b", lambda match: "my" if match[1] else "me", text)
            self._decide("choose", re.sub(r"^an? (?=\S+-\S+$)", "", text))
        return False

    def _as_written(self, option: str) -> str:
        """An option in the agent's own letter case."""
        text = self._reading.text[-4000:]
        at = text.lower().rfind(option.lower())
        return text[at : at + len(option)] if at >= 0 and text.isascii() else option

    def _yes_or_no(self, question: Question) -> None:
        clause, wish = question.clause, self._wishes.current
        offer = proposal(question)
        is_offer = bool(
            _OFFER.search(clause.text) or "do you confirm" in clause.text
        ) and not _PAST.match(clause.text)
        typed = clause.to_type
        word = next(
            (
                w
                for w, use in typed
                if (_GOES_AHEAD.search(use) or keywords(use) & _acts(wish))
                and not opposes(wish.text, use)
            ),
            None,
        )
        if objection := self._objection(question, is_offer, word):
            self._decide(*objection)
        elif word:
            self._decide("consent", word.title() if word == "yes" else word)
        elif typed:
            self.told.append(wish)
        elif INSTRUCTS.search(clause.text):
            self._decide("comply")
        elif is_offer:
            self._decide("consent")
            self.told += self._afterthoughts(offer)
        else:
            self._testify(clause.text)

    def _objection(self, question: Question, is_offer: bool, word: str | None) -> Part | None:
        wishes, asked, offer = self._wishes, question.clause.text, proposal(question)
        terms = keywords(f"{question.clause.previous} {offer}")
        for item in (item for item in self._items if item.kind != "detail"):
            against = item.unwanted - wishes.current.gist or item.unwanted
            if item.kind == "rules out":
                is_ruled_out = (
                    share(against, keywords(offer)) >= 0.5 and not wishes.current.gist >= against
                )
            else:  # "to my card rather than as credit", of which the agent names only the latter
                instead = item.gist - item.unwanted - wishes.current.gist
                is_ruled_out = share(against, terms) >= 0.5 and (
                    keywords(asked) & against or not instead <= terms
                )
            if (against and is_ruled_out and is_offer) or over_budget(item.text, self._reading):
                return Part("decline", wishes.use(item))
        if _PAST.match(asked):
            return None
        everything = " ".join(wish.text for wish in dict.fromkeys([wishes.current, *wishes.open]))
        is_substitute = "instead" in asked and not self._relevant(offer.partition("instead")[0])
        if is_substitute or (not word and opposes(everything, offer)):
            return Part("decline", wishes.use(wishes.current))
        if not is_offer or HANDOFF.search(offer):
            return None
        only_asks = all(
            item.kind == "question" for item in [*self._items, *wishes.waiting] if item.is_wish
        )
        if only_asks and not _ONLY_TELLS.search(asked):
            return Part("only_asking")
        sells = _SELLS.search(asked)
        return Part("no_thanks") if sells and not self._relevant(asked[sells.start() :]) else None

    def _testify(self, asked: str) -> None:
        """Answer "Was anyone hurt?" by what the goal says, and anything else with a yes."""
        found = [item for item in self._relevant(asked, least=1.5) if item.kind != "preference"][:1]
        is_denied = found[0].unwanted & keywords(asked) if found else _ASKS_IF_ANY.search(asked)
        self._decide("deny") if is_denied else self._decide(
            "confirm", "" if _CHECKS.search(asked) else "Yes."
        )
        self.told += [item for item in found if not self._wishes.is_told(item)]

    def _afterthoughts(self, offer: str) -> list[Item | str]:
        """What the agent should hear before it acts: a preference, or more to do in the same go."""
        wishes, said = self._wishes, self._reading.part(keywords_of)
        if HANDOFF.search(offer):
            return []
        unmet = [
            item
            for item in self._relevant(self._reading.text[-300:].lower(), least=1.4)
            if item.kind == "preference"
            and not wishes.is_told(item)
            and share(item.keywords - wishes.current.keywords, said) < 1
            and not phrasing.TOLERATES.search(item.text)
            and item.wish in (None, wishes.current, *wishes.open)
        ]
        alike = [
            w
            for w in wishes.waiting[:1]
            if w.verb == wishes.current.verb and not w.waits and w.kind == "wish"
        ]
        return [*(unmet[:1] or alike)]


def _topics(text: str) -> frozenset[str]:
    said = read_words(text[:300].lower())
    return (concepts_of(said) | exemplified(said)) - vocabulary().roles


def _acts(wish: Item) -> frozenset[str]:
    return frozenset({wish.verb, *keywords("change do help")}) - {""}


def _shows(item: Item, kind: str) -> bool:
    """Whether an item has a value of the kind that a question wants."""
    if kind in _SHOWN_BY:
        return _SHOWN_BY[kind].search(item.text) is not None or kind in kinds_in(item.text.lower())
    wanted = {"when": {"date", "time"}, "since": {"date", "duration"}}.get(kind, {kind})
    return kind in _SPECIFIC and kind != "id" and not wanted.isdisjoint(kinds_in(item.text.lower()))


def _phrase(text: str, kind: str, asked: str) -> str:
    """The few words of a sentence that answer "when?" or "where?", if only one phrase does."""
    if kind not in _PHRASES:
        return ""
    found = [match[0] for match in _PHRASES[kind].finditer(text)]
    if kind in ("where", "place") and len(found) > 1:
        is_origin = "origin" in concepts_of(read_words(asked)) and not re.search(r"\bto\W*$", asked)
        found = [phrase for phrase in found if phrase.startswith("from" if is_origin else "to")]
    return found[0] if len(found) == 1 else ""


def _holds_the_answer(item: Item, kind: str, named: frozenset[str]) -> bool:
    """A date of birth is not any date, and a wish that mentions an order has no order number."""
    qualifiers = named - keywords("date time day number name id amount place location city")
    if kind in ("id", "number", "email", "phone", "postcode"):
        return False
    if kind in ("name", "person"):
        return bool(re.search(r"\bname\b.* (?:to|is) [A-Z]", item.text))
    is_private = concepts_of(read_words(" ".join(named))) & vocabulary().exclusive
    is_named = bool(qualifiers & item.keywords)
    return (
        _shows(item, kind) and not is_private and (is_named or kind != "count" or not qualifiers)
    ) or (is_named and kind not in ("count", "money") and not item.is_wish)


def _named(option: Option, options: Sequence[Option]) -> str:
    """An option's label, or its number where labels do not tell them apart."""
    is_unique = sum(other.label == option.label for other in options) == 1
    return (
        option.label
        if is_unique and len(option.label) < 80
        else f"Option {options.index(option) + 1}"
    )
