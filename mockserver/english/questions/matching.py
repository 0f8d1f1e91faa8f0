"""Which field answers an ask. The kinds must fit; shared words then decide."""

from collections.abc import Sequence

from simmock.mockserver.english.fields import OPTION_KINDS, Field
from simmock.mockserver.english.fields.concepts import Word, concepts_of, read_words
from simmock.mockserver.english.lexicon import entry, key, word_list
from simmock.mockserver.english.questions.asks import Ask

_FITS: dict[str, dict[str, float]] = entry("fits")
_RIVALS = [frozenset(group.split()) for group in entry("rules.rivals")]
ROLES = frozenset[str]().union(*_RIVALS)
# Any date may answer "what date?", but "tracking number" is not any number.
_NEEDS_ITS_QUALIFIER = frozenset({"id", "name", "count", "category", "method"})
_OF_TIME = frozenset({"when", "since", "date", "time", "duration"})
_FITS_UNAIDED = 2
_FITS_FULLY = 4
# A name said of one of these is the user's own: "the name on the account".
_OF_THE_USER = frozenset({"self", "given_name", "family_name", "account", "booking", "order"})


class Matcher:
    """Weighs fields against one ask. `hints` are nearby words, which only break ties."""

    def __init__(self, ask: Ask, hints: Sequence[Word] = ()) -> None:
        self._ask = ask
        self._fits = _FITS[ask.kind]
        idle = word_list("rules.of_place" if ask.kind in _OF_TIME else "rules.of_time")
        self._context = {word.stem for word in ask.context}
        self._focus = {word.stem for word in ask.focus}
        if not self._context.isdisjoint(("from", "out-of")) and "to" not in self._context:
            idle |= {"destination"}  # "where are you flying from?"
        self._idle = idle
        self._qualifiers = [word for word in ask.focus if _qualifies(word)]
        self._focus_concepts = concepts_of(ask.focus) - idle
        self._concepts = self._focus_concepts | concepts_of(ask.context) - idle
        hints = () if self._qualifiers else hints
        self._hints = concepts_of(hints) - idle | {word.stem for word in hints}

    def best(self, fields: Sequence[Field]) -> list[Field]:
        scored = [(score, field) for field in fields if (score := self._score(field)) > 0]
        if not scored:
            return []
        best = max(scored, key=lambda pair: pair[0])[1]
        return [best, *self._other_halves(best, [f for f in fields if f.kinds == best.kinds])]

    def _other_halves(self, best: Field, candidates: list[Field]) -> list[Field]:
        """ "Your name" is the first and the last; "which dates" are the start and the end."""
        if self._ask.kind in ("name", "person"):
            halves = {"given_name", "family_name"}
        elif any(
            word.text in ("dates", "cities", "stations", "airports") for word in self._ask.focus
        ):
            halves = {"start", "finish", "origin", "destination"} - self._idle
        else:
            return []
        named = [w for w in best.words if w.stem in self._focus and w.concepts & halves]
        if named or not best.concepts & halves or self._focus_concepts & halves - {"start"}:
            return []
        return [f for f in candidates if f.concepts & halves - best.concepts][:1]

    def _score(self, field: Field) -> float:
        fit = max([self._fits.get(kind, 0) for kind in field.kinds])
        if not fit or self._clashes(field.concepts - self._idle):
            return 0
        score, in_focus, in_context, qualified = fit, False, False, False
        for word in field.words:
            weight = self._weight(word)
            if _qualifies(word):
                qualified = True
                in_focus |= weight >= 3
                in_context |= weight >= 1
                score += weight or -0.3
            else:
                score += weight / 2
        if not self._accepts(field, fit, in_focus, in_context, qualified):
            return 0
        if field.concepts & word_list("rules.secondary") - self._concepts - self._idle:
            score -= 0.6
        if "self" in field.concepts and not self._qualifiers:
            score += 2.5 if self._ask.kind == "name" else 0.8
        return max(score, 0.1)

    def _weight(self, word: Word) -> float:
        if word.stem in self._focus:
            return 4.5 if word.stem == self._ask.focus[-1].stem and not word.kind else 4
        if shared := word.concepts & self._focus_concepts:
            return 3 + 0.2 * len(shared) / len(word.concepts)  # the fewer senses, the closer
        if word.stem in self._context:
            return 2
        if not word.concepts.isdisjoint(self._concepts):
            return 1.5
        return 0.7 if word.stem in self._hints or not word.concepts.isdisjoint(self._hints) else 0

    def _clashes(self, concepts: frozenset[str]) -> bool:
        if (concepts ^ self._concepts) & word_list("rules.exclusive"):
            return True
        asked = self._focus_concepts if self._focus_concepts & ROLES else self._concepts
        groups = _RIVALS if concepts & ROLES else ()
        return any(
            concepts & each and asked & each and not concepts & asked & each for each in groups
        )

    def _accepts(
        self, field: Field, fit: float, in_focus: bool, in_context: bool, qualified: bool
    ) -> bool:
        ask = self._ask
        if ask.kind == "thing":
            if ask.focus:
                return self._names_the_head(field)
            in_context |= not field.example_of.isdisjoint(self._concepts)
            return in_context and fit > 1 and "id" not in field.kinds
        if fit < _FITS_UNAIDED:
            return in_focus or (in_context and not self._qualifiers and fit >= 1)
        is_self = "self" in field.concepts and "recipient" not in field.concepts
        if ask.kind == "person" and is_self and ask.context and not in_context:
            return not self._concepts.isdisjoint(_OF_THE_USER)
        if ask.kind not in _NEEDS_ITS_QUALIFIER or in_focus:
            return True
        if self._qualifiers:
            if "self" in field.concepts:
                return self._is_of_the_user()
            if ask.kind == "category" and not self._focus_concepts:
                return True  # the kind of something unknown, which may be this
            return not qualified or (in_context and ask.kind != "id")
        if ask.kind == "name" and ask.yours:
            return "self" in field.concepts
        return in_context or ask.kind != "method" or bool(ask.focus)

    def _is_of_the_user(self) -> bool:
        """Tell "the account holder's first name" from "your first pet's name"."""
        known = [word.concepts for word in self._qualifiers if word.concepts]
        return not any(map(_OF_THE_USER.isdisjoint, known or [self._concepts]))

    def _names_the_head(self, field: Field) -> bool:
        """Whether "which X" is this field. In "dietary requirements", X is the word that tells."""
        focus = self._ask.focus
        is_empty = not focus[-1].concepts and field.kinds <= OPTION_KINDS
        return any(self._names(word, field) for word in focus[-2 if is_empty else -1 :])

    def _names(self, head: Word, field: Field) -> bool:
        concepts = head.concepts - self._idle
        if not field.example_of.isdisjoint(concepts):
            return True
        if any(word.stem == head.stem or word.concepts & concepts for word in field.words):
            return True
        is_phrase = " " in field.value and not field.kinds.isdisjoint(("name", "text"))
        return is_phrase and any(w.stem == head.stem for w in read_words(field.value[:80]))


def is_sure(ask: Ask, found: Sequence[Field], fields: Sequence[Field]) -> bool:
    """Whether the ask names these fields, or wants a kind of value that only they hold."""
    said, focus = _keys(ask.focus + ask.context), _keys(ask.focus)
    if all(_keys([w for w in each.words if not w.kind] or each.words) <= said for each in found):
        return True
    fits = _FITS[ask.kind]
    of_the_kind = [f for f in fields if any(fits.get(kind, 0) >= _FITS_FULLY for kind in f.kinds)]
    with_the_name = [each for each in fields if focus and focus <= _keys(each.words)]
    return set(found) in (set(of_the_kind), set(with_the_name))


def _keys(said: Sequence[Word]) -> set[str]:
    return {key(word.text) or word.text for word in said}


def _qualifies(word: Word) -> bool:
    """Whether a word says which value is meant, and not only its kind as "date" does."""
    return word.kind is None or not word.concepts.issubset(word_list("rules.plain_nouns"))
