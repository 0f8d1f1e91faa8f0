"""Whether a tool's result looks like a success. docs/tools.md gives the rules in words."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, Literal

from simmock.mockserver.decoding import decoded

Look = Literal["ok", "failed", "unclear"]

_DEEPEST = 8
_SHORT_TEXT = 300
_SHORT_RECORD = 3

_FAILURE = re.compile(
    r"""\W*+(?: [\w.]*(?:error|exception) (?: \ ?[-:(\]>!] | \.?$ | \ \d | \ \w+ing\b )
    | (?:an?\ )?(?:\w+\ )?(?:error|exception)\ (?:has\ )?occurred | \d+\ validation\ error
    | traceback | fatal\b | fail(?:ed|ure)\b | (?:tool|request)\ (?:\S+\ )?(?:failed|timed\ out)
    | http\S*\ [45]\d\d\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"""\b(?: err | \w*errors? | \w*exception | traceback | fail\w* | unsuccessful | wrong | sorry
    | apolog\w+ | unfortunately | oops | unable | could\ ?n[o']t | not\ found | timed?\ ?out
    | denied | declined | rejected | refused | blocked | forbidden | unauthori[sz]ed | invalid
    | unavailable | unreachable | insufficient | exceed\w+ | exhausted | abort\w* | crash\w*
    | try\ again | retry | (?:pending|awaiting|waiting|requires?|needs?)\ (?:\w+\ ){0,2}
      (?:approval|confirmation|review|action|auth\w+) )\b""",
    re.VERBOSE,
)
_HINDRANCE = re.compile(
    r"""\b(?: no | not | cannot | \w+n't | never | nothing | false | unknown | missing | must
    | requires? | required | already | too | only | outside | out\ of | expired | locked | limit\w*
    | ineligible | incorrect | illegal | malformed | mismatch | duplicate | conflict | bad | down
    | un(?:supported|expected|recogni[sz]ed|authenticated|processable) | disabled | throttled
    | problem | skipped | interrupted | partial\w*$ | offline | busy | prohibited | violat\w+
    | please\ (?:provide|specify|verify) | (?:call|execution|operation)\ (?:was\ )?cancell?ed
    | connection\ (?:reset|closed|lost) | (?:^|status\ |code\ |returned\ )[45]\d\d(?=\ [a-z]|$) )\b""",
    re.VERBOSE,
)
_ALL_CLEAR = re.compile(
    r"\b(?:no|without|zero|0) (?:any )?(?:error|fail|exception|problem|issue)\w*"
    r"|\b(?:error|fail)\w*[ :=]+(?:0|none|free)\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")

# These are matched against a field's name, as `_words` gives it.
_ERROR = re.compile(
    r"(?:is |has |user |validation |tool )?(?:err(?:or)?|exception|fault|failure)s?"
    r"(?: (?:message|msg|code|type|details?|reason))?|errmsg|failed|traceback|timed out"
)
_SUCCESS = re.compile(r"(?:is |was )?(?:ok|success|successful|succeeded)")
_STATUS = re.compile(r"(?:http |response |result )?(?:status|state|outcome|code)(?: code)?|type")
_MESSAGE = re.compile(r"(?:status )?(?:message|msg)|detail|reason|warning|stderr")
_WRAPPER = re.compile(r"results?|output|response|content|text|data|body|(?:return )?value")
_DEED = re.compile(r"(?:\w+ )*(?:\w+ed|sent|paid|found|done|complete|valid|exists|success|ok)")


def look(result: str | None) -> Look:
    """None is a result that was never sent."""
    return _look(result, 0)


def readings(result: str) -> Iterator[Any]:
    """The result as it was sent, then decoded, then without each wrapper that holds all of it."""
    value: Any = result
    for _ in range(_DEEPEST):
        yield value
        match value:
            case str() if (inner := decoded(value)) != value:
                value = inner
            case [{"type": "text" | "input_text" | "output_text"}, *_]:
                blocks = (each for each in value if isinstance(each, dict))
                value = "\n".join(b["text"] for b in blocks if isinstance(b.get("text"), str))
            case {"type": "text", "text": inner} | {"content": [{"type": "text"}, *_] as inner}:
                value = inner
            case dict() if len(value) == 1 and _WRAPPER.fullmatch(_words(*value)):
                [value] = value.values()
            case _:
                return


def _look(value: Any, depth: int) -> Look:
    if isinstance(value, str):
        value = decoded(value)
    if isinstance(value, str):
        return _look_of_text(value)
    if depth > _DEEPEST:
        return "unclear"
    if isinstance(value, dict):
        return _worst(_look_of_field(key, value, depth) for key in value)
    if isinstance(value, list):
        return _worst(_look_of_item(item, len(value) == 1, depth) for item in value)
    return "unclear" if value is False else "ok"


def _look_of_text(text: str) -> Look:
    opening = text.lstrip()[:_SHORT_TEXT]
    if _FAILURE.match(opening):
        return "failed"
    first, *rest = (_ALL_CLEAR.sub("", _words(each)) for each in _SENTENCE_END.split(opening))
    read = [first, *rest] if len(text) <= _SHORT_TEXT else [first]
    return "unclear" if _HINDRANCE.search(first) or any(map(_TROUBLE.search, read)) else "ok"


def _look_of_field(key: str, record: dict[str, Any], depth: int) -> Look:
    name, value = _words(key), record[key]
    if _is_alarm(name, value):
        return "failed"
    if _WRAPPER.fullmatch(name):
        return _look(value, depth + 1)
    if _STATUS.fullmatch(name) and str(value).isdecimal():
        return "failed" if 400 <= Decimal(value) < 600 else "ok"
    if isinstance(value, dict | list) or _STATUS.fullmatch(name) or _MESSAGE.fullmatch(name):
        return _look(value, depth + 1)
    return "ok"


def _look_of_item(item: Any, is_alone: bool, depth: int) -> Look:
    return _look(item, depth + 1) if is_alone else "ok"


def _is_alarm(name: str, value: Any) -> bool:
    is_off = not value or (isinstance(value, str) and value.lower() in ("false", "no", "none", "0"))
    if _SUCCESS.fullmatch(name):
        return is_off
    return not is_off and bool(_ERROR.fullmatch(name))


def _worst(looks: Iterable[Look]) -> Look:
    return max(looks, key=("ok", "unclear", "failed").index, default="ok")


def _words(text: str) -> str:
    """Both `notFound` and `NOT_FOUND` give "not found"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", text).replace("\u2019", "'").lower()
