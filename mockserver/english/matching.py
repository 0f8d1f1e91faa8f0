"""What one clause asks for, and which field holds that. The kinds must fit; words then decide."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

from .concepts import Word, concepts_of, keywords_of, kind_named, read_words
from .lexicon import entry, word_list
from .user_data import Field

_KIND_WANTED: dict[str, str] = entry("question_words")
_FITS: dict[str, dict[str, float]] = entry("fits")
_FITS_UNAIDED = 2
_FITS_FULLY = 4
_RIVALS = [set(group.split()) for group in entry("rules.rivals")]
_ROLES = set[str]().union(*_RIVALS)
# Any date may answer "what date?", but "tracking number" is not any number.
_NEEDS_ITS_QUALIFIER = ("id", "name", "count", "category", "method")
_OF_TIME = ("when", "since", "date", "time", "duration")
# A name said of one of these is the user's own: "the name on the account".
_OF_THE_USER = {"self", "given_name", "family_name", "account", "booking", "order"}
# "To" tells a direction only where no verb follows it: "to where", "sending it to".
_INFINITIVE = re.compile(r"\bto (?!wh(?:at|ich|ere|om)\b|and\b|on\b|today\b)(?=\w)")
_LONGEST_CLAUSE = 400
_ASKS_FOR_TASTE = re.compile(r"\b(?:in mind|interest|mood|prefer|(?:like|want)(?: \w+){0,3}\W*$)")


class Ask:
    """A clause, as the `kind` of answer wanted and the noun phrase in `focus`."""

    def __init__(self, clause: str, neighbour: "Ask | None" = None) -> None:
        words = read_words(_INFINITIVE.sub("so ", clause[:_LONGEST_CLAUSE]))
        kind, start = _question_word(words)
        phrase = [] if re.search(r"how m\w+ (?:will|would|are) ", clause) else words[start:]
        phrase = [word for word in _noun_phrase(phrase) if not word.is_padding]
        self.label = " ".join([word.text.replace("-", " ") for word in phrase[:6]])
        self.focus = [word for word in phrase if word.text != "of"]
        self.words = [word for word in words if word.is_telling]
        kind = kind or kind_named(phrase)
        if self.label == "number":
            kind = "number"  # a phone's, sooner than any other
        elif self.label in ("person", "name of person"):
            kind, self.focus = "person", []
        elif not kind and not phrase:  # in "what went wrong?" the verb tells
            kind = next((w.kind for w in words if w.kind in ("reason", "name", "money")), None)
        is_role = not kind and all(word.concepts & _ROLES for word in self.focus)
        if is_role and neighbour and concepts_of(neighbour.words) & _ROLES:
            kind = neighbour.kind  # "first and last name", "where from and to"
        self.kind: str = kind or "thing"
        """A key of `fits` in words.toml."""
        self._clause = clause
        self._idle = word_list("rules.of_place" if kind in _OF_TIME else "rules.of_time")
        self._qualifiers = [word for word in self.focus if word.qualifies]
        self._focus_concepts = concepts_of(self.focus) - self._idle
        self._concepts = concepts_of(self.words) - self._idle

    def answer_among(self, fields: Sequence[Field]) -> list[Field]:
        """The best field. "Your name" is the first and the last, and "which dates" are two."""
        best = max(filter(self._accepts, fields), key=self._score, default=None)
        if best is None:
            return self._implied(fields)
        halves = {"given_name", "family_name"}
        if re.search(r"\b(?:dates|cities|stations|airports)\b", self.label):
            halves = {"start", "finish", "origin", "destination"} - self._idle
        if not best.concepts & halves or self._focus_concepts & halves:
            return [best]
        others = [
            x for x in fields if x.kinds == best.kinds and x.concepts & halves - best.concepts
        ]
        return [best, *others[:1]]

    def _implied(self, fields: Sequence[Field]) -> list[Field]:
        """What a clause wants that names no field: the code just sent, a yes or no, or a taste."""
        if self._clause == "verification code":
            return [field for field in fields if field.label in ("code", "passcode")][:1]
        if self.kind != "thing":
            return []
        if self.focus or not _ASKS_FOR_TASTE.search(self._clause):
            return flags_named(self.words, fields)
        return [x for kind in ("category", "name") for x in fields if kind in x.kinds][:1]

    def is_sure_of(self, found: list[Field], fields: Sequence[Field]) -> bool:
        """Whether it names these fields, or wants a kind of value that only they hold."""
        said = keywords_of(self.words)
        if all(each.keywords <= said for each in found):
            return True
        return set(found) == {each for each in fields if self._fit(each) >= _FITS_FULLY}

    def _fit(self, field: Field) -> float:
        return max([_FITS[self.kind].get(kind, 0) for kind in field.kinds])

    def _score(self, field: Field) -> float:
        weights = [(self._weight(word), word.qualifies) for word in field.words]
        score = self._fit(field) + sum(
            (x or -0.3) if qualifies else x / 2 for x, qualifies in weights
        )
        if field.concepts & word_list("rules.secondary") - self._concepts - self._idle:
            score -= 0.6
        if "self" in field.concepts and not self._qualifiers:
            score += 2.5 if self.kind == "name" else 0.8
        return score

    def _weight(self, word: Word) -> float:
        """A word of a field's name counts 3 or more in the focus, and less elsewhere."""
        if any(word.stem == each.stem for each in self.focus):
            return 4
        if shared := word.concepts & self._focus_concepts:
            return 3 + 0.2 * len(shared) / len(word.concepts)  # the fewer senses, the closer
        if any(word.stem == each.stem for each in self.words):
            return 2
        return 1.5 if word.concepts & self._concepts else 0

    def _clashes(self, field: Field) -> bool:
        own, asked = field.concepts - self._idle, self._concepts
        has_rivals = any(own & x and asked & x and not own & asked & x for x in _RIVALS)
        return has_rivals or bool((own ^ asked) & word_list("rules.exclusive"))

    def _accepts(self, field: Field) -> bool:
        fit = self._fit(field)
        if not fit or self._clashes(field):
            return False
        if self.kind == "thing" and self.focus:
            head = self.focus[-2:]
            is_akin = (field.concepts | field.example_of) & concepts_of(head) - self._idle
            return bool(is_akin or {w.stem for w in head} & {w.stem for w in field.words})
        weights = [self._weight(word) for word in field.words if word.qualifies]
        if max(weights, default=0) >= 3:
            return True
        if fit < _FITS_UNAIDED:
            return any(weights) and not self._qualifiers and fit >= 1
        if "self" in field.concepts and "recipient" not in field.concepts:
            # "The account holder's name" is the user's own, and "your pet's name" is not.
            about = self._qualifiers or (
                self.words if self.kind == "person" and not any(weights) else []
            )
            return bool(not about or concepts_of(about) & _OF_THE_USER)
        if self.kind not in _NEEDS_ITS_QUALIFIER:
            return True
        if self._qualifiers:
            return not weights
        return not re.search(r"\b(?:your|whose) (?:\w+ )?name", self._clause)


read_ask = lru_cache(maxsize=2048)(Ask)


def _question_word(words: list[Word]) -> tuple[str | None, int]:
    """The kind that the question word wants, if it tells, and where a noun phrase may start."""
    for at, word in enumerate(words):
        kind = _KIND_WANTED.get(word.text)
        if kind in ("count", "money") or word.text in ("what", "what's", "which", "whose"):
            return kind, at + 1
        if kind:
            return kind, len(words)
        if word.kind:  # in "the city where you live" the noun asks
            break
    return None, 0


def _noun_phrase(words: list[Word]) -> list[Word]:
    phrase: list[Word] = []
    skipped = word_list("questions.before_a_noun")
    for word in dropwhile(lambda each: each.text in skipped or each.is_padding, words):
        opens_another = re.fullmatch(r"\w+ed|from|to|the|your|this|first", word.text)
        if word.is_grammar and word.text != "of":
            break
        if opens_another and phrase and phrase[-1].text != "of":
            break
        phrase.append(word)
    return phrase


def flags_named(words: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The yes/no fields that these words are about: "any pets?" for `pets_allowed`."""
    said = concepts_of(words) - _ROLES | {word.stem for word in words}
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

    def likeness(field: Field) -> tuple[int, int]:
        is_offered = {word.stem for word in read_words(field.value[:80])} <= stems
        about = field.example_of | field.concepts | {word.text for word in field.words}
        siblings = sum(bool(about & word.example_of) for word in options)
        return 2 * is_offered + siblings, -len(field.words)

    best = max(fields, key=likeness, default=None)
    return [best] if best and likeness(best)[0] else []
