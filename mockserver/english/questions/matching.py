"""What one clause asks for, and which field holds that. The kinds must fit; words then decide."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

from ..concepts import Word, concepts_of, kind_named, read_words
from ..lexicon import entry, key, word_list
from ..user_data import OPTION_KINDS, Field

_KIND_WANTED: dict[str, str] = entry("question_words")
_WHICH = ("what", "what's", "which", "whose")
_FITS: dict[str, dict[str, float]] = entry("fits")
_FITS_UNAIDED = 2
_FITS_FULLY = 4
_RIVALS = [frozenset(group.split()) for group in entry("rules.rivals")]
ROLES = frozenset[str]().union(*_RIVALS)
# Any date may answer "what date?", but "tracking number" is not any number.
_NEEDS_ITS_QUALIFIER = ("id", "name", "count", "category", "method")
_OF_TIME = ("when", "since", "date", "time", "duration")
# A name said of one of these is the user's own: "the name on the account".
_OF_THE_USER = frozenset({"self", "given_name", "family_name", "account", "booking", "order"})
# "To" tells a direction only where no verb follows it: "to where", "sending it to".
_INFINITIVE = re.compile(r"\bto (?!wh(?:at|ich|ere|om)\b|and\b|on\b|today\b)(?=\w)")
_NO_NOUN = re.compile(r"how m\w+ (?:will|would|are) ")
_LONGEST_CLAUSE = 400


class Ask:
    """A clause, as the `kind` of answer wanted, the noun phrase in `focus`, and its `context`."""

    def __init__(self, clause: str, neighbour: "Ask | None" = None) -> None:
        words = read_words(_INFINITIVE.sub("so ", clause[:_LONGEST_CLAUSE]))
        kind, start = _question_word(words)
        takes_noun = kind in (None, "count", "money") and not _NO_NOUN.search(clause)
        self.focus = _noun_phrase(words[start:]) if takes_noun else []
        rest = (word for word in words if word not in self.focus)
        self.context = [w for w in rest if w.concepts or not (w.grammar or w.padding)]
        kind = kind or kind_named(self.focus)
        self.label = " ".join([w.text.replace("-", " ") for w in self.focus[:6] if not w.padding])
        self.focus = [word for word in self.focus if not word.padding and word.text != "of"]
        if [word.text for word in self.focus] == ["number"]:
            kind = "number"  # a phone's, sooner than any other
        elif [word.text for word in self.focus] in (["person"], ["name", "person"]):
            kind, self.focus = "person", []
        elif not (kind or self.focus):  # in "what went wrong?" the verb tells
            kinds = (word.kind for word in self.context)
            kind = next((each for each in kinds if each in ("reason", "name", "money", "id")), None)
        has_role = neighbour and concepts_of(neighbour.focus + neighbour.context) & ROLES
        if neighbour and has_role and not kind and all(w.concepts & ROLES for w in self.focus):
            kind = neighbour.kind  # "first and last name", "where from and to"
        self.kind: str = kind or "thing"
        """A key of `fits` in words.toml."""
        self._is_yours = bool(re.search(r"\b(?:your|whose) (?:\w+ )?name", clause))
        self._idle = word_list("rules.of_place" if kind in _OF_TIME else "rules.of_time")
        self._qualifiers = [word for word in self.focus if _qualifies(word)]
        self._focus_concepts = concepts_of(self.focus) - self._idle
        self._concepts = self._focus_concepts | concepts_of(self.context) - self._idle

    def answer_among(self, fields: Sequence[Field]) -> list[Field]:
        """The best field. "Your name" is the first and the last, and "which dates" are two."""
        scored = [(score, field) for field in fields if (score := self._score(field))]
        if not scored:
            return []
        _, best = max(scored, key=lambda pair: pair[0])
        halves: set[str] = set()
        if self.kind in ("name", "person"):
            halves = {"given_name", "family_name"}
        elif any(word.text in ("dates", "cities", "stations", "airports") for word in self.focus):
            halves = {"start", "finish", "origin", "destination"} - self._idle
        if not best.concepts & halves or self._focus_concepts & halves:
            return [best]
        others = [
            f for f in fields if f.kinds == best.kinds and f.concepts & halves - best.concepts
        ]
        return [best, *others[:1]]

    def is_sure_of(self, found: Sequence[Field], fields: Sequence[Field]) -> bool:
        """Whether it names these fields, or wants a kind of value that only they hold."""
        said, focus = _keys(self.focus + self.context), _keys(self.focus)
        if all(_keys([w for w in f.words if not w.kind] or f.words) <= said for f in found):
            return True
        of_the_kind = {each for each in fields if self._fit(each) >= _FITS_FULLY}
        with_the_name = {each for each in fields if focus and focus <= _keys(each.words)}
        return set(found) in (of_the_kind, with_the_name)

    def _fit(self, field: Field) -> float:
        return max([_FITS[self.kind].get(kind, 0) for kind in field.kinds])

    def _score(self, field: Field) -> float:
        fit = self._fit(field)
        if not fit or self._clashes(field.concepts - self._idle):
            return 0
        weights = [self._weight(word) for word in field.words if _qualifies(word)]
        if not self._accepts(field, fit, max(weights, default=None)):
            return 0
        score = fit + sum(weight or -0.3 for weight in weights)
        score += sum(self._weight(word) / 2 for word in field.words if not _qualifies(word))
        if field.concepts & word_list("rules.secondary") - self._concepts - self._idle:
            score -= 0.6
        if "self" in field.concepts and not self._qualifiers:
            score += 2.5 if self.kind == "name" else 0.8
        return max(score, 0.1)

    def _weight(self, word: Word) -> float:
        """A word of a field's name counts 3 or more in the focus, and less in the context."""
        if any(word.stem == each.stem for each in self.focus):
            return 4
        if shared := word.concepts & self._focus_concepts:
            return 3 + 0.2 * len(shared) / len(word.concepts)  # the fewer senses, the closer
        if any(word.stem == each.stem for each in self.context):
            return 2
        return 0 if word.concepts.isdisjoint(self._concepts) else 1.5

    def _clashes(self, concepts: frozenset[str]) -> bool:
        if (concepts ^ self._concepts) & word_list("rules.exclusive"):
            return True
        asked = self._focus_concepts if self._focus_concepts & ROLES else self._concepts
        return any(concepts & x and asked & x and not concepts & asked & x for x in _RIVALS)

    def _accepts(self, field: Field, fit: float, weight: float | None) -> bool:
        """`weight` is that of the best qualifier in the field's name, if it has one."""
        if self.kind == "thing" and self.focus:
            head = self.focus[-1 if self.focus[-1].concepts else -2 :]
            is_akin = (field.concepts | field.example_of) & concepts_of(head) - self._idle
            return bool(is_akin or {w.stem for w in head} & {w.stem for w in field.words})
        if self.kind == "thing":
            return bool(weight) and fit > 1 and "id" not in field.kinds
        if weight and weight >= 3:
            return True
        if fit < _FITS_UNAIDED:
            return bool(weight) and not self._qualifiers and fit >= 1
        is_own_name = "self" in field.concepts and "recipient" not in field.concepts
        if is_own_name and (about := self._qualifiers or (self.kind == "person" and self.context)):
            # "The account holder's name" is the user's own, and "your pet's name" is not.
            return bool(concepts_of(about) & _OF_THE_USER or (weight and not self._qualifiers))
        if self.kind == "name" and self._is_yours and not self._qualifiers:
            return is_own_name
        if self.kind not in _NEEDS_ITS_QUALIFIER:
            return True
        if self._qualifiers:
            return weight is None or (weight > 0 and self.kind != "id")
        return bool(weight or self.focus) or self.kind != "method"


read_ask = lru_cache(maxsize=2048)(Ask)


def _question_word(words: list[Word]) -> tuple[str | None, int]:
    """The kind that the question word wants, if it tells, and where the words after it start."""
    for at, word in enumerate(words):
        if word.text in _KIND_WANTED or word.text in _WHICH:
            return _KIND_WANTED.get(word.text), at + 1
        if word.kind:  # in "the city where you live" the noun asks
            break
    return None, 0


def _noun_phrase(words: list[Word]) -> list[Word]:
    phrase: list[Word] = []
    skipped = word_list("questions.before_a_noun")
    for word in dropwhile(lambda each: each.text in skipped or each.padding, words):
        is_verb = word.text.endswith("ed") and not word.kind
        opens_another = is_verb or word.text in ("from", "to", "the", "your", "this", "first")
        if word.text != "of" and word.grammar:
            break
        if opens_another and phrase and phrase[-1].text != "of" and not phrase[-1].padding:
            break
        phrase.append(word)
    return phrase


def _keys(said: Sequence[Word]) -> set[str]:
    return {key(word.text) or word.text for word in said}


def _qualifies(word: Word) -> bool:
    """Whether a word says which value is meant, and not only its kind as "date" does."""
    return word.kind is None or not word.concepts.issubset(word_list("rules.plain_nouns"))


def flags_named(words: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The yes/no fields that these words are about: "any pets?" for `pets_allowed`."""
    said = concepts_of(words) - ROLES | {word.stem for word in words}
    return [
        field
        for field in fields
        if "flag" in field.kinds
        for word in field.words
        if word.text not in word_list("rules.beside_flags") and said & {word.stem, *word.concepts}
    ]


def chosen_among(options: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The field of which these words are possible values: `cuisine` for "Thai or Greek?"."""
    stems = {word.stem for word in options}

    def likeness(field: Field) -> int:
        is_offered = {word.stem for word in read_words(field.value[:80])} <= stems
        about = field.example_of | field.concepts | {word.text for word in field.words}
        siblings = sum(not about.isdisjoint(word.example_of) for word in options)
        return 2 * is_offered + (siblings if field.kinds <= OPTION_KINDS | {"time"} else 0)

    candidates = sorted((f for f in fields if "flag" not in f.kinds), key=lambda f: len(f.words))
    best = max(candidates, key=likeness, default=None)
    return [best] if best and likeness(best) else []
