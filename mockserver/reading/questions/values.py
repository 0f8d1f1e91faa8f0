"""Fields that a question points at without naming them: by their values, or by their role."""

from collections.abc import Sequence

from simmock.mockserver.reading.fields import OPTION_KINDS, Field, holds
from simmock.mockserver.reading.fields.vocabulary import Word, concepts_of, read_words, vocabulary


def flags_named(words: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The yes/no fields that these words are about: "any pets?" for `pets_allowed`."""
    said = concepts_of(words) - vocabulary().roles | {word.stem for word in words}
    return [
        field
        for field in fields
        if "flag" in field.kinds
        for word in field.words
        if word.text not in vocabulary().beside_flags
        and (word.stem in said or not word.concepts.isdisjoint(said))
    ]


def chosen_among(options: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The field of which these words are possible values: `cuisine` for "Thai or Greek?"."""
    stems = {word.stem for word in options}
    offered = [word.example_of for word in options if word.example_of]

    def likeness(field: Field) -> tuple[float, int]:
        value = read_words(field.value[:80].lower())
        is_offered = bool(value) and all(word.stem in stems for word in value)
        is_option = field.kinds <= OPTION_KINDS | {"time"}
        names = field.concepts | {word.text for word in field.words}
        about = field.example_of | names if is_option else frozenset()
        siblings = sum(not about.isdisjoint(concepts) for concepts in offered)
        return 2 * is_offered + siblings, -len(field.words)

    best = max((f for f in fields if "flag" not in f.kinds), key=likeness, default=None)
    return [best] if best and likeness(best)[0] else []


def singling_out(items: Sequence[str], fields: Sequence[Field]) -> list[Field]:
    """The field whose value is in the fewest items of a list, and not in all of them."""
    held = {field: sum(holds(item, field.value) for item in items) for field in fields}
    return sorted((f for f in fields if 0 < held[f] < len(items)), key=held.__getitem__)[:1]


def subject_of(fields: Sequence[Field], *kinds: str) -> list[Field]:
    """The field that says what the user is after, of the first of these kinds that has one."""
    for kind in kinds:
        alike = [field for field in fields if kind in field.kinds]
        if alike:
            return [min(alike, key=lambda field: "subkind" in field.concepts)]
    return []
