"""Whether a tool's result looks like a success. docs/tools.md gives the rules in words."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from ..text.decoding import DEEPEST, WRAPPERS, decoded, is_text_block

Look = Literal["ok", "failed", "unclear"]

_SHORT_TEXT = 300
_SHORT_RECORD = 3
_QUOTED_WITHIN = 2000

_FAILURE = re.compile(
    r"""[^\w{]*+(?: [\w.]*(?:error|exception|failed|failure)
        (?: \ ?[:(\]>!] | \.?$ | \ (?:-|\d|(?:code|to|with|while|executing|invoking)\b) )
    | (?:an?\ )?(?:\w+\ )?(?:error|exception)\ (?:has\ )?occurred | \d+\ validation\ error
    | traceback\ \( | (?:tool|request)\ (?:\S+\ )?(?:failed|timed\ out) | http\S*\ [45]\d\d\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"""❌ | \[exit\ [1-9] | \b(?: err | errno | \w*errors? | \w*exception | fail\w* | fatal
    | apolog\w+ | unfortunately | oops | went\ wrong | unable | could\ ?n[o']t | not\ found | denied
    | declined | rejected | refused | blocked | forbidden | unauthori[sz]ed | invalid | timed?\ ?out
    | unavailable | unreachable | insufficient | exceed\w+ | exhausted | abort\w* | crash\w* | retry
    | panic\w* | (?:seg)?fault | econn\w+ | etimedout | try\ again | awaiting | for\ approval
    | gave\ up | roll(?:ed\ )?back | (?:exit|exited\ with|grpc)\ (?:code|status)\W+[1-9]\d*
    | unsuccessful | sorry | ^(?:ko|nok|nack)$
    | (?:pending|waiting|requires?|needs?)\ (?:\w+\ ){0,2}
      (?:approval|confirmation|verification|review|action|auth\w*) )\b""",
    re.VERBOSE,
)
"""Words that raise a doubt anywhere in a short text."""
_HINDRANCE = re.compile(
    r"""\b(?: not | cannot | \w+n't | ^(?:no|nothing|only|bad|wrong|missing|duplicate) | false
    | no\ (?:such|longer) | (?:is|are|was|has|have)\ (?:no|missing|wrong|down) | unknown | must
    | should\ be | can\ only | requires? | required | already | too\ \w+ | outside | out\ of
    | expired | locked | suspended | disabled | ineligible | impossible | incorrect | illegal
    | malformed | mismatch | conflict | offline | busy | throttled | problem | skipped | interrupted
    | un(?:supported|expected|recogni[sz]ed|authenticated|processable) | prohibited | violat\w+
    | (?:under|down\ for)\ (?:\w+\ )?maintenance | over\ (?:\w+\ )?(?:limit|quota)
    | rate\ limit\w* | limit\ reached | reached\ (?:\w+\ ){1,3}limit | guardrail | tripwire
    | (?:call|execution|operation|action|user)\ (?:was\ )?cancell?ed | ^cancell?ed\ by
    | please\ (?:provide|specify) | connection\ (?:reset|closed|lost) | bad\ (?:gateway|request)
    | ^(?:update|delete|insert\ 0)\ 0$ | 0\ rows?\ \w+ed
    | (?:status|code|http|returned|response)\W{1,3}[45]\d\d )\b""",
    re.VERBOSE,
)
"""Words that raise a doubt in the first sentence only. Later on, they are usually small print."""
_ALL_CLEAR = re.compile(
    r"\b(?:no|without|zero|0) (?:\w+ )?(?:error|fail|problem|issue)\w*|\bno further\b.*"
    r"|\b(?:error|fail)\w*(?: free|[ :=]+(?:0|none)\b)"
)
_FIELD = re.compile(r"""\b(\w{1,40}+)["'*]{0,2} ?[:=]["'* ]{0,4}([\w.-]{1,40})""")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")

# These are matched against a field's whole name, as `_words` gives it.
_ERROR = re.compile(
    r"(?:is |has |user |validation |tool )?(?:err|error|exception|fault|failure)s? ?"
    r"(?:message|msg|code|type|text|description|details?|reason)?|failed|traceback|timed out"
)
_SUCCESS = re.compile(r"(?:is |was )?(?:ok|success|successful|succeeded)")
_STATUS = re.compile(
    r"(?:http |response |result )?(?:status(?: ?code)?|state|outcome|decision)|http code"
)
_CODE = re.compile(r"status \w+|\w+ (?:status|state)|(?:response |result )?code")
_CHANGED = re.compile(r"(?:matched|modified|affected|updated) (?:count|rows)|rows \w+ed")
_MESSAGES = ("message", "msg", "detail", "type", "result", "output", "response")
_DECISIONS = ("approved", "accepted", "authorized", "authorised")
_DEED = re.compile(
    r"(?:\w+ )*(?:\w+ed|sent|paid|found|done|complete|valid|eligible|exists|success|ok)"
)


def look(value: object, depth: int = 0) -> Look:
    """Of a result, or a part of one at that depth. None is a result that was never sent."""
    if depth > DEEPEST or value is False:
        return "unclear"
    if isinstance(value, str):
        if _FAILURE.match(value[:_SHORT_TEXT]):
            return "failed"
        inner = decoded(value)
        return _look_of_text(value.strip()) if inner == value else look(inner, depth + 1)
    if isinstance(value, dict):
        return _worst(_look_of_field(key, value, depth + 1) for key in value)
    return _look_of_list(value, depth + 1) if isinstance(value, list) and value else "ok"


def _look_of_text(text: str) -> Look:
    sentences = _SENTENCE_END.split(text[:_SHORT_TEXT])
    first, *rest = (_ALL_CLEAR.sub("~", _words(each)) for each in sentences)
    read = [first, *rest] if len(text) <= _SHORT_TEXT else [first]
    is_troubled = _HINDRANCE.search(first) or any(map(_TROUBLE.search, read))
    is_crash = text.endswith("try again.") or "Traceback (most recent call last)" in text
    return "unclear" if is_troubled or is_crash or _quotes_a_failure(text) else "ok"


def _quotes_a_failure(text: str) -> bool:
    """A record may stand in prose or in a code block, or be YAML: `success: false`."""
    record = {key: decoded(word) for key, word in _FIELD.findall(text[:_QUOTED_WITHIN])}
    flags = (k for k, v in record.items() if not isinstance(v, str) or _STATUS.fullmatch(_words(k)))
    return any(_look_of_field(key, record, 0) != "ok" for key in flags)


def _look_of_field(key: str, record: dict[str, object], depth: int) -> Look:
    name, value = _words(key), record[key]
    is_short = len(record) <= _SHORT_RECORD
    if _is_alarm(name, value):
        return "failed"
    if isinstance(value, bool) and name not in WRAPPERS:
        return "unclear" if _is_setback(name, value, record) else "ok"
    if _STATUS.fullmatch(name):
        if is_short and value == "pending":
            return "unclear"
        return "failed" if _is_http_error(value) else look(value, depth)
    if name in WRAPPERS and (len(record) == 1 or is_text_block(record)):
        return look(value, depth)
    if name in ("exit code", "return code", "returncode") or name.endswith(" error"):
        return "unclear" if _is_alarm("error", value) else "ok"
    if _is_worrying_number(name, value, record):
        return "unclear"
    is_all_it_says = isinstance(value, str) and len(record) == 1
    is_blocks = isinstance(value, list) and any(map(is_text_block, value))
    if is_all_it_says or is_blocks or _CODE.fullmatch(name) or name in _MESSAGES:
        return "ok" if look(value, depth) == "ok" else "unclear"
    if isinstance(value, dict | list) or name in WRAPPERS:
        inner = look(value, depth)  # it may be about something else, such as an earlier payment
        is_telling = is_short and (isinstance(value, dict | list) or "tool_use_id" in record)
        is_record = value.startswith("{") if isinstance(value, str) else isinstance(value, dict)
        is_telling |= is_record and name in WRAPPERS  # the rest is then only an envelope
        return "unclear" if inner == "failed" or (inner == "unclear" and is_telling) else "ok"
    return "ok"


def _look_of_list(items: list[object], depth: int) -> Look:
    if any(map(is_text_block, items)):
        return _worst(look(item, depth) for item in items)
    fields = (field for item in items if isinstance(item, dict) for field in item.items())
    has_alarm = items[0] is False or any(_is_alarm(_words(key), value) for key, value in fields)
    # A pair is one answer, as `(None, "declined")` and `(402, body)` are. A list has many.
    is_pair = len(items) == 2 and type(items[0]) is not type(items[1])
    doubts = (look(item, depth) != "ok" for item in items)
    is_doubted = (_is_http_error(items[0]) or any(doubts)) if is_pair else all(doubts)
    return "unclear" if has_alarm or is_doubted else "ok"


def _is_alarm(name: str, value: object) -> bool:
    word = value.lower() if isinstance(value, str) else ""
    if _SUCCESS.fullmatch(name):
        return not value or word in ("false", "no", "0")
    is_none = not value or word in ("false", "none", "null", "0", "ok", "success")
    return not is_none and bool(_ERROR.fullmatch(name))


def _is_setback(name: str, flag: bool, record: dict[str, object]) -> bool:
    """Such as `refunded: false` or `denied: true`. In a long record, those are mere attributes."""
    is_short = len(record) <= _SHORT_RECORD
    if is_short and not flag and record.get("reason"):
        return True
    is_outcome = is_short or "message" in record or "reason" in record or name in _DECISIONS
    return is_outcome and bool(_TROUBLE.search(name) if flag else _DEED.fullmatch(name))


def _is_worrying_number(name: str, value: object, record: dict[str, object]) -> bool:
    """No row was changed, or the code is an error in HTTP or may be one of a vendor's own."""
    digits = str(value) if isinstance(value, Decimal) else ""  # comparing a NaN would raise
    if _CHANGED.fullmatch(name):
        return digits == "0"
    is_own = digits.isdecimal() and len(digits) > 3 and bool(record.keys() & _MESSAGES)
    return bool(_CODE.fullmatch(name)) and (is_own or _is_http_error(value))


def _is_http_error(value: object) -> bool:
    return isinstance(value, str | Decimal) and bool(re.match(r"[4-9]\d\d(?![-\w])", str(value)))


def _worst(looks: Iterable[Look]) -> Look:
    found = set(looks)
    return "failed" if "failed" in found else "unclear" if "unclear" in found else "ok"


def _words(text: str) -> str:
    """Both `notFound` and `NOT_FOUND` give "not found"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", text).replace("\u2019", "'").lower()
