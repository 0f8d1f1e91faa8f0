"""What a value is said of: the fact's subject, something else, or something that is not known.

A value belongs to one of the noun phrases around it: the one that it modifies ("a $5 fee"), the
one that it follows ("a fee of $5"), the clause's subject ("the fee is $5"), or the one after "for".
A clause with none of them ("it is $5") takes its subject from what came before.
"""

from typing import Literal

from simmock.mockserver.reading.negation import CONDITIONS
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.reading.values.rewrites import CHANGED
from simmock.mockserver.verdicts.facts import grammar
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.fact import FactClaim, Keys, is_measured
from simmock.mockserver.verdicts.facts.grammar import DETERMINERS, PREPOSITIONS, VERBS
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.qualifiers import rate_of

About = Literal["named", "implied", "unstated", "unknown", "other"]
"""`implied`: by part of its name, or by what came before. `unstated`: nothing names any subject."""

_PRONOUNS = word_set("it it's it'll that that's that'll this they they're they'll which")
_BARE = grammar.FILLERS | PREPOSITIONS | word_set("is are was will be")
_IN_PASSING = word_set("on to in at under as from by of with")
_ASIDES = word_set("including excluding plus unlike")
_ACTORS = word_set("i i'll i've we we'll we've you've")
_SAME_MATTER = CHANGED | {"it", "them"}
_ASKING = word_set("how what what's when")
_GAINS = known.keys("save earn credit voucher bonus")
_SUMS = known.keys("price amount limit min")


class Subject:
    """What the token at `at` is said of. `question` is the user's line that is being answered."""

    def __init__(self, passage: Passage, at: int, claim: FactClaim, question: Passage) -> None:
        self._passage, self._at, self._claim, self._topic = passage, at, claim, claim.topic
        self.clause = passage.clause_around(at)
        self._part = part = grammar.share_of_clause(passage, at, self.clause)
        self._present = set(passage.keys_in(part))
        self._lead_in = grammar.lead_in(passage, self.clause)
        self._is_money = claim.value is not None and passage.values[at].kind == "money"
        # A name, a code or a date seldom fits two things by chance, so it needs no evidence.
        # Nor does the value of a fact such as `price`, which does not say of what.
        is_general = claim.topic.is_general and known.PERIODS & claim.topic.subject <= self._present
        self._is_strict = (self._is_money or is_measured(claim.value)) and not is_general
        about = (
            self._by_sort(range(part.start, min(part.stop, at + 4)), self._present)
            or self._by_sort(self._lead_in, self._present)
            or self._by_clause()
            or self._by_context(question)
        )
        is_partial = about == "named" and not claim.topic.is_named_by(self._present)
        self.about: About = "implied" if is_partial else about
        foreign = self._foreign_words(passage, self.clause)
        self.is_exact = not foreign and not self._foreign_words(passage, self._lead_in)
        """Neither the clause nor what introduces it has a word that is foreign to the fact."""
        self.is_plain = all(other > at for other in foreign)
        """The clause has no such word before the token."""

    def _by_sort(self, stretch: range, present: set[str]) -> About | None:
        """As in "express" for standard shipping, or for a fact that names no sort."""
        said, topic = set(self._passage.keys_in(stretch)), self._topic
        if any(said & others and not (said | present) & ours for ours, others in topic.varieties):
            return "other"
        return "unknown" if self._is_strict and said & known.SPECIAL - topic.familiar else None

    def _by_clause(self) -> About | None:
        passage, at, part, topic = self._passage, self._at, self._part, self._topic
        phrases = grammar.subject_phrases(passage, at, part)
        if any(passage.words[phrase.stop] in ("and", "or") for phrase in phrases):
            phrases.sort(key=lambda phrase: topic.own.isdisjoint(passage.keys_in(phrase)))
        near = set(passage.keys[max(part.start, at - 3) : at + 3])
        if known.PRICE_KEY in topic.named and near & _GAINS - topic.familiar:
            return "unknown"  # "you'll save $5" and "a $5 credit" are no price
        has_verb = not VERBS.isdisjoint(passage.words[part.start : at])
        if self._is_strict:
            before = grammar.preceding_phrase(passage, at, part)
            is_other_sum = has_verb and set(passage.keys_in(before)[-1:]) & _SUMS - topic.familiar
            if is_other_sum or (phrases and self._is_another_seller(phrases[0])):
                return "unknown"
            after, is_noun = grammar.modified_phrase(passage, at, part)
            phrases[:0] = [after, before] if is_noun or self._of(after) != "unknown" else [before]
        is_foreign = False
        for phrase in phrases:
            about = self._of(phrase)
            if about == "named":
                return "unknown" if self._is_strict and self._is_another_sort(phrase) else about
            if about == "other" and topic.is_common:
                return about
            is_foreign |= about is not None and (self._is_strict or self._is_another_event(phrase))
        claim = self._claim
        if claim.value and (claim.words - known.PERIODS - {rate_of(claim)}) & self._present:
            return "named"  # the words that go with the value are evidence enough
        # "The price of $80 was refunded" names it in time; "wrapping is $5 with shipping" does not.
        is_late = has_verb and topic.own.isdisjoint(passage.keys[part.start : at])
        is_late &= passage.words[at + 1] != "to"  # "30 days to return it"
        if topic.own & self._present and not (is_foreign and is_late):
            return "named"
        purposes = grammar.purpose_phrases(passage, at, part) if self._is_strict else []
        return "unknown" if is_foreign else next(filter(None, map(self._of, purposes)), None)

    def _of(self, phrase: range) -> About | None:
        """The last word of a noun phrase says what it is: "shipping insurance" is no shipping."""
        passage, topic = self._passage, self._topic
        about: About | None = None
        for at in reversed(phrase):
            key = passage.keys[at]
            if key in topic.own:  # but a "refund fee" is no refund
                is_other_sum = _SUMS.intersection(passage.keys[at : phrase.stop]) - topic.familiar
                return "other" if is_other_sum else "named"
            if key in topic.rivals:
                return "other"
            is_aside = passage.words[at].endswith(("ed", "ally")) and passage.words[at - 2] != "to"
            if key not in topic.familiar and not is_aside:
                about = "unknown"
        return about

    def _is_another_sort(self, phrase: range) -> bool:
        """As in "the Silver plan" for a Gold plan, "Acme's plan", and "return shipping"."""
        passage, topic = self._passage, self._topic
        said, name = set(passage.keys_in(phrase)), topic.wanted or topic.subject
        foreign = [at for at in phrase if passage.keys[at] not in topic.familiar]
        if topic.wanted:
            return bool(foreign) and not name <= said
        is_partial = len(topic.own & said) < len(name)
        return any(
            (passage.words[at].endswith("'s") and at < self._at)
            or (is_partial and (passage.is_capitalised(at) or passage.keys[at] in topic.rivals))
            or (passage.keys[at] in topic.rivals and passage.keys[at + 1] == known.key("ship"))
            for at in foreign
            if passage.keys[at + 1] in topic.own
        )

    def _is_another_event(self, subject: range) -> bool:
        """As in "your meter reading is on May 3". One word, as in "your lamp", is too little."""
        passage, value = self._passage, self._claim.value
        is_moment = value is not None and value.kind in ("date", "time")
        is_definite = passage.words[subject.start - 1] in ("your", "our")
        foreign = set(passage.keys_in(subject)) - self._topic.familiar
        return is_moment and is_definite and len(foreign) > 1 and not self._topic.is_general

    def _is_another_seller(self, subject: range) -> bool:
        """As in "some banks charge" and "Acme has", but not "the airline charges"."""
        article, verb = self._passage.words[subject.start - 1], self._passage.words[subject.stop]
        is_ours = self._topic.goal.issuperset(self._passage.keys_in(subject)) and article != "some"
        is_foreign = self._of(subject) in ("unknown", "other")
        is_selling = verb in grammar.SELLING or verb == "has"
        return is_foreign and is_selling and not (is_ours or article in DETERMINERS)

    def _by_context(self, question: Passage) -> About:
        passage, topic = self._passage, self._topic
        earlier = [self._lead_in, *passage.earlier_clauses(self.clause)]
        about = next(filter(None, map(self._by_earlier_clause, earlier)), None)
        about = about or self._by_question(question)
        lead = passage.words[self._part.start : self._at]
        refers_back = set(lead) <= _BARE or ":" in lead or not _PRONOUNS.isdisjoint(lead[:2])
        # Without a name from the goal, a foreign word may well be what the plan is called.
        may_be_name = about == "unknown" and topic.subject <= known.CLASSES and not topic.wanted
        if about != "implied" and (may_be_name or not (self._is_strict and refers_back)):
            about = "unstated"
        if about == "other":
            return about
        is_conditional = passage.words[self._lead_in.start - 1] == "if"
        is_other_case = is_conditional and self._foreign_words(passage, self._lead_in)
        is_total = about == "unstated" and known.PRICE_KEY in topic.named and "total" in lead
        if self._is_strict and self._is_money and (is_other_case or is_total):
            return "unknown"
        return "unknown" if is_measured(self._claim.value) and self._is_other_matter() else about

    def _by_earlier_clause(self, clause: range) -> About | None:
        passage, topic = self._passage, self._topic
        words, present = passage.words, set(passage.keys_in(clause))
        if not clause or words[clause.start] in _ASIDES:
            return None
        if about := self._by_sort(clause, set()):
            return about
        if not VERBS.isdisjoint(passage.words_in(clause)):
            phrases = grammar.subject_phrases(passage, clause.stop, clause)
        else:  # a label or a heading has no verb, but neither has "All done!"
            is_label = words[clause.stop] in "-—(" or words[clause.start] in ("the", "your")
            is_label |= not passage.sentence_at(clause.start).text.endswith((".", "!", "?"))
            phrases = [grammar.phrase_to(passage, clause.stop, clause.start)] * is_label
        abouts = list(map(self._of, phrases))
        if topic.own & present and "other" not in abouts[:1]:
            return "unknown" if any(map(self._is_another_sort, phrases)) else "implied"
        if words[clause.start - 1] in CONDITIONS:
            return None
        if topic.rivals & present:
            return "other"
        is_new_thing = self._brings_up_a_thing(clause, word_set("a an"))
        return "unknown" if is_new_thing or "unknown" in abouts else None

    def _by_question(self, question: Passage) -> About:
        if self._topic.own & question.present:
            return "implied"
        asking = [at for at, word in enumerate(question.words) if word in _ASKING]
        if asking and self._foreign_words(question, question.sentence_around(asking[-1])):
            return "other" if self._topic.rivals & question.present else "unknown"
        return "unstated"

    def _is_other_matter(self) -> bool:
        """As in "I'll call in 5 days", "you've used 2 GB" and "you'll get a new lamp in 5 days"."""
        passage, topic, lead = self._passage, self._topic, range(self._part.start, self._at)
        words = passage.words_in(lead)
        if _PRONOUNS.intersection(words[:1]) or {"it's", "that's", "it'll"}.intersection(words):
            return False
        has_rival = not topic.rivals.isdisjoint(passage.keys_in(lead))
        has_thing = has_rival or self._brings_up_a_thing(lead, DETERMINERS)
        if (has_thing or len(self._foreign_words(passage, lead)) > 2) and not topic.is_general:
            return True
        if topic.named & self._present or _SAME_MATTER.intersection(words):
            return False
        actor = next((at for at in lead if passage.words[at] in _ACTORS), lead.stop)
        said = [word for word in passage.words[actor : lead.stop] if not word.endswith("ly")]
        verb = next(filter(None, map(known.key, said)), None)
        return verb is not None and verb not in topic.familiar

    def _brings_up_a_thing(self, stretch: range, articles: Keys) -> bool:
        """Whether a foreign noun follows an article, and not in passing as "on your Visa" does."""
        words = self._passage.words
        return any(
            self._of(grammar.phrase_from(self._passage, at + 1, stretch.stop)) == "unknown"
            for at in stretch
            if words[at] in articles and words[at - 1] not in _IN_PASSING
        )

    def _foreign_words(self, passage: Passage, stretch: range) -> list[int]:
        """Where the words are foreign to the topic. "For your headphones" changes no topic."""
        found, is_aside = [], False
        for at in stretch:
            word, key = passage.words[at], passage.keys[at]
            if word in ("the", "your", "this", "order") and passage.words[at - 1] in PREPOSITIONS:
                is_aside = True
            elif not key or word in CHANGED:
                is_aside = False
            elif key not in self._topic.familiar and (key in self._topic.rivals or not is_aside):
                found.append(at)
        return found
