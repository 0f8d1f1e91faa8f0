"""How a person words a value of their own, or a question about a fact."""

import re
from collections.abc import Sequence
from functools import lru_cache

from simmock.mockserver.english.fields import Field
from simmock.mockserver.english.text import name_words

Form = tuple[str, str]
"""The words before a value, and the words after it."""

PRIVATE_KINDS = frozenset({"id", "email", "phone", "postcode"})
_BARE: Form = ("", "")
_CAPITALS = re.compile(r"\b(?:id|pin|dob|ssn|vin|imei|iban|url|cvv|sku|os|pnr|mrn|eta|apr|sim)\b")
_REWORDED = dict.fromkeys(("from", "from location", "from city"), "starting point")
_REWORDED |= dict.fromkeys(("to", "to location", "to city", "where to"), "destination")
_REWORDED["phone"] = "phone number"
_COUNT_OF = re.compile(r"(?:number of |num |number )?((?:\w+ )?\w+)s")
_FLAG_VERB = re.compile(r"^(?:is|has|needs|wants|add) ")
_LENGTHS = frozenset({"period", "window", "duration", "length", "term"})
_SPAN = re.compile(r"(?:minute|hour|day|week|month|year)s?\b")
_PRICES = frozenset({"fee", "cost", "price", "charge", "amount", "deposit", "premium", "fare"})
_HAPPENS = frozenset({"opens", "closes", "starts", "ends", "expires", "arrives", "renews"})


def listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def spoken(label: str) -> str:
    return _CAPITALS.sub(lambda match: match[0].upper(), label)


@lru_cache(maxsize=4096)
def named(field: Field) -> Form:
    """The form that says which value this is: "my order number is A-17"."""
    if "flag" in field.kinds:
        return _yes_or_no(field)
    if re.search(r"last (?:four|4)", field.label):
        return "the last four digits are ", ""
    if field.label.endswith(" ending"):
        return f"my {field.label.removesuffix('ing')}s in ", ""
    label = re.sub(r"^(?:user|customer) (?=email|phone)", "", field.label)
    label = _REWORDED.get(label, label)
    is_self = _is_own_name(field)
    if is_self and label.endswith("name") and not label.startswith(("first", "last", "full")):
        label = "name"
    if "count" in field.kinds and _is_plural(label):
        label = f"number of {label}"
    if "id" in field.kinds and " and " in field.value and not label.endswith("s"):
        label += "s"
    owner = "my" if is_self or "birth" in label or field.kinds & PRIVATE_KINDS else "the"
    return f"{owner} {spoken(label)} {'are' if _is_plural(label) else 'is'} ", ""


def brief(fields: Sequence[Field]) -> list[Form]:
    """The forms of a short answer, or none if it would be unclear which value is which."""
    if any(field.kinds & PRIVATE_KINDS or _is_own_name(field) for field in fields):
        return []
    if len(fields) == 1 and fields[0].kinds.isdisjoint(("flag", "count")):
        return [_BARE]
    forms = [_among_others(field) for field in fields]
    told_apart = {(form, field.kinds) for form, field in zip(forms, fields, strict=True)}
    return forms if len(told_apart) == len(fields) else []


def _among_others(field: Field) -> Form:
    """The fewest words that tell a value from the others: "from Porto", "at 7 pm", "2 bags"."""
    if "flag" in field.kinds:
        return _yes_or_no(field)
    if "count" in field.kinds:
        return _counted(field)
    if "time" in field.kinds and field.value[0].isdigit():
        return "at ", ""
    if "place" in field.kinds and field.label.split()[0] in ("from", "origin"):
        return "from ", ""
    if "place" in field.kinds and field.label.split()[0] in ("to", "destination"):
        return "to ", ""
    return ("in ", "") if "city" in field.concepts else _BARE


def _counted(field: Field) -> Form:
    is_one = field.value.lower() in ("1", "one")
    if things := _COUNT_OF.fullmatch(field.label):
        return "", f" {things[1]}{'' if is_one else 's'}"
    return (
        ("", " of us")
        if field.label in ("party size", "group size") and not is_one
        else named(field)
    )


def _yes_or_no(field: Field) -> Form:
    """ "Yes to the insurance". A value spelt True or False has to be quoted as well."""
    about, value = _FLAG_VERB.sub("", field.label), field.value.lower()
    if value in ("yes", "no"):
        return "", f" to the {about}"
    return f"{'yes' if value == 'true' else 'no'} to the {about} (", ")"


def _is_own_name(field: Field) -> bool:
    return "self" in field.concepts and "person" in field.kinds


def _is_plural(label: str) -> bool:
    return label.endswith("s") and not label.endswith(("ss", "us", "os")) and " of " not in label


@lru_cache(maxsize=4096)
def question_about(name: str, value: str) -> str:
    """A question with every word of the fact's name, as an agent may be listening for those."""
    words = name_words(name) or ["details"]
    first, last, label = words[0], words[-1], spoken(" ".join(words))
    rest = label.partition(" ")[2]
    if first in ("what", "when", "where", "how", "who", "why", "whether"):
        return f"Can you tell me {label}?"
    if first in ("is", "has", "can", "does", "will") and rest:
        return f"Does it have {rest}?" if first == "has" else f"{first.title()} it {rest}?"
    if last in _HAPPENS:
        return f"Can you tell me when {'the' if rest else 'it'} {label}?"
    if last.endswith(("ed", "able", "ible")) and last != "speed":
        return f"Is {'the' if rest else 'it'} {label}?"
    if last == "time" and _SPAN.search(value):
        return f"What's the {label}? How long does it take?"
    if last in _LENGTHS and _SPAN.search(value):
        return f"How long is the {label}?"
    if last in _PRICES:
        return f"How much is the {label}?"
    return f"What are the {label}?" if _is_plural(label) else f"What's the {label}?"
