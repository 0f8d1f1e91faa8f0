"""Set expressions, and the one wording that each is read as. They apply in order."""

import re
from collections.abc import Callable
from typing import NamedTuple

from simmock.mockserver.english.text import word_set

CHANGED = word_set("""
    changed moved rescheduled switched shifted pushed delayed postponed updated raised increased
    reduced lowered dropped cut extended shortened went gone rose risen fell jumped
""")
"""After these, "from A to B" gives B and no range."""

MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_PERIOD = r"(?:business |working |full |calendar )?(?:minute|hour|day|week|month|year)\b"
_CLOCK = r"\d\d?(?::\d\d)?"
_AMOUNT = r"[$€£]?\d[\d,.]{0,15}+%?"
_FEE = r"(?:fee|charge|cost|penalty)s?\b"
_COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"}
_LASTING = "within|in|takes?|for|about|around|to|is|have|has|get|with|lasts?|after|least|than|under"


class Rewrite(NamedTuple):
    cues: str
    """The pattern is tried only on a sentence that has one of these words."""
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]


def _quarter_to(match: re.Match[str]) -> str:
    return f"{(int(match[1]) - 2) % 12 + 1}:45"


def _both_halves_of_day(match: re.Match[str]) -> str:
    """Give "9-5 pm" its missing "am", and "2-4 pm" its missing "pm"."""
    first, last = (int(match[group].partition(":")[0]) % 12 for group in (1, 2))
    half = match[3] if first <= last else "ap"[match[3] == "a"]
    return f"{match[1]} {half}m to {match[2]} {match[3]}m"


def _in_minutes(match: re.Match[str]) -> str:
    return f"{int(match[1]) * 60 + int(match[2])} minutes"


def _with_cents(match: re.Match[str]) -> str:
    return f"${match[1]}.{match[2]:0>2}"


BEFORE_DIGITS = (
    Rewrite("off time", r"\bone[- ](?:off|time)\b", "single"),
    Rewrite(
        "one",
        r"\b(the|this|that|which|no|any|each|every|another|new|other|popular|good) one\b"
        r"(?![- ](?:hundred|thousand|year|month|week|day|hour))"
        r"|(?<!-)(?<!for )\bone"
        r"(?= (?:of|moment|more|that|is|at|for|in|with|sec)\b|[- ]way)",
        r"\1 single",
    ),
    Rewrite("hundred thousand million", r"\ba (?=hundred|thousand|million)", "one "),
    Rewrite("second", r"\b(per|\d+)[- ]second\b", r"\1 sec"),
    Rewrite("dozen", r"\ba dozen\b", "12"),
    Rewrite("fortnight", r"\b(?:a )?fortnight\b", "2 weeks"),
    Rewrite("factor fa", r"\b(?:(?:two|2)[- ]factor(?: authentication)?|2fa)\b", "twofactor"),
)
"""These keep words such as "one" and "second" from being taken for the wrong number."""

_WORDS = (
    Rewrite("&", "&", " and "),
    Rewrite("e", r"\be-mail", "email"),
    Rewrite("fi", r"\bwi-fi\b", "wifi"),
    Rewrite("check checking checks", r"\bcheck(?:ing|s)?[- ](in|out)\b", r"check\1"),
    Rewrite("pick picked", r"\bpick(?:ed)?[- ](?:it )?up\b", "pickup"),
    Rewrite("drop dropped", r"\bdrop(?:ped)?[- ](?:it )?off\b", "dropoff"),
    Rewrite("carry", r"\bcarry[- ]on(s?)\b", r"carryon\1"),
    Rewrite("o", r"\bp\.o\.", "po"),
    Rewrite("until till", r"\bopen (?:until|till)\b", "open and close at"),
    Rewrite("credit", r"\b(?:store|travel|flight) credit\b", "voucher"),
    Rewrite("back hear", r"\b(?:get back to you|hear (?:back|from us))\b", "respond"),
    Rewrite("on up", r"\b(add|set|sign|top)-(on|up)", r"\1\2"),
    Rewrite("pre", r"\bpre-", "pre"),
    Rewrite("back", r"\bmoney[- ]back(?: guarantee)?\b|\b(?:get|receive) back\b", "refund"),
    Rewrite("back", rf"\b(?:get|receive) ({_AMOUNT}) back\b", r"get \1 refund"),
    Rewrite("back", r"\b(?:send|ship|bring) (?:it|them) back\b", "return"),
    Rewrite("non nonrefundable nontransferable", r"\bnon-?(?=[a-z]{1,20}able\b|smok)", "not "),
    Rewrite("any", r"\bany time\b", "anytime"),
    Rewrite("away", r"\b(?:right|straight) away\b", "immediately"),
    Rewrite("long", r"\b(?:as|so) long as\b", "if"),
    Rewrite("store stores stored", r"\b(?:stored|stores?(?= your| data))\b", "keep"),
    Rewrite("min", r"(?:(?<=per )|(?<=/))min\b", "minute"),
    Rewrite("/", r"(?<=[\da-z]) ?/ ?(?=(?:mo|yr|person|user|seat)\b|" + _PERIOD + ")", " per "),
    Rewrite("n s e w", r"(?<=\d )([nsew])\b\.?(?= \w)", lambda match: _COMPASS[match[1]]),
    Rewrite("complete %", r"\b(?:complete|100%)(?= refund)", "full"),
    Rewrite("nothing", r"\bnothing (?:scheduled|planned|booked)", "time"),
    Rewrite("no", r"\bno (?=(?:stop|layover|transfer)s?\b(?! fee))", "0 "),
    Rewrite("out", r"\bout for delivery\b", "outfordelivery"),
    Rewrite("out", r"\b(?:out of stock|sold out)\b", "not in stock"),
    Rewrite("ride cab taxi", r"\b((?:ride|cab|taxi) for \d)(?= to \d)", r"\1 people"),
    Rewrite("months", r"\bevery 12 months\b", "every year"),
    Rewrite("network", r"\bout[- ]of[- ]network\b", "outofnetwork"),
    Rewrite("interest", r"\b(?:no interest|interest[- ]free)\b", "0% interest"),
    Rewrite("life", r"\bfor life\b", "lifetime"),
    Rewrite(
        "used worn opened",
        r"\b(?:ha(?:s|ve)(?:n't| not)|not|never)(?: been)? (used|worn|opened)\b(?! to)",
        r"un\1",
    ),
    Rewrite("cap caps limit limits", r"\bno (?:cap|limit)s?\b", "unlimited"),
    Rewrite("v", r"\bv(?=\d{1,4}\.\d)", "version "),
)
_TIMES = (
    Rewrite("clock x", r"\b(?:a?round.the.clock|24x7)", "24/7"),
    Rewrite("hours", r"\b24 hours a day(?:,? (?:and )?7 days a week)?", "24/7"),
    Rewrite("every week", r"\b(?:every day(?: of the week)?|7 days a week)\b", "daily"),
    Rewrite("twice", r"\btwice\b", "2 times"),
    Rewrite("once", r"\bonce(?= (?:a|per|every) (?:day|week|month|year)| daily)", "1 times"),
    Rewrite("half", r"\bhalf past (\d\d?)\b", r"\1:30"),
    Rewrite("quarter", r"\bquarter past (\d\d?)\b", r"\1:15"),
    Rewrite("quarter", r"\bquarter to (\d\d?)\b", _quarter_to),
    Rewrite("noon midday", r"\b(?:12 )?(?:noon|midday)\b", "12 pm"),
    Rewrite("midnight", r"\b(?:12 )?midnight\b", "12 am"),
    Rewrite("m", r"(?<=[\d ])([ap])\.m\b\.?", r"\1m"),
    Rewrite(
        "open hours weekdays friday fri",
        r"(?<![\w:$-])([7-9]|1[01])(?: to |-)([1-6])\b(?![-:.]\d| ?[ap]m)",
        r"\1 am to \2 pm",
    ),
    Rewrite("clock", r"(?<=\d) o'clock", ":00"),
    Rewrite(
        "am pm m morning afternoon evening",
        r"(^|\b(?:at|for|by|is|from|until|to|around) )(\d\d?)[ .]([0-5]\d)(?= ?[ap]m\b| in the)",
        r"\1\2:\3",
    ),
    Rewrite("morning", rf"\b({_CLOCK}) (?:in the|this) morning", r"\1 am"),
    Rewrite("afternoon evening", rf"\b({_CLOCK}) (?:in the|this) (?:afternoon|evening)", r"\1 pm"),
    Rewrite("night tonight", rf"\b({_CLOCK}) (?:at night|tonight)", r"\1 pm"),
)
_RANGES = (
    Rewrite(
        " ".join(sorted(CHANGED)),
        rf"\b({'|'.join(sorted(CHANGED))})(?: back| up| down)?"
        r"( it| (?:the|your)(?: [a-z]{1,20}){1,3}?)?"
        rf" from (?:{MONTH} )?[$€£]?\d[\w:.,%]{{0,15}}+(?: [a-z]{{1,10}}){{0,2}}? to"
        rf"(?= (?:{MONTH} )?[$€£]?\d)",
        r"\2 \1 to",
    ),
    Rewrite("between", rf"\bbetween ({_AMOUNT}(?::\d\d)?) and (?=[$€£]?\d)", r"\1 to "),
    Rewrite("or", rf"\ban? ({_PERIOD}) or 2\b", r"1 to 2 \1s"),
    Rewrite("or", rf"\b(\d\d?) or (?=\d\d? {_PERIOD[:-2]})", r"\1 to "),
    Rewrite("days hours weeks", r"\b(\d+) ((?:business )?[a-z]{3,6}?)s? to (?=\d+ \2)", r"\1 to "),
    Rewrite(
        "am pm m noon midnight",
        rf"(?<![\w:])({_CLOCK}) ?(?:-|to) ?({_CLOCK}) ?([ap])m\b",
        _both_halves_of_day,
    ),
    Rewrite(
        MONTH_NAMES,
        rf"\b({MONTH}) (\d\d?)(?:st|nd|rd|th)? ?(?:-|to|through) ?(\d\d?(?:st|nd|rd|th)?)\b"
        r"(?! ?(?:[ap]m|:))",
        r"\1 \2 to \1 \3",
    ),
)
_AMOUNTS = (
    Rewrite("half", r"\bhalf an hour\b", "30 minutes"),
    Rewrite("half", r"\bhalf[- ](?:price|off)\b", "50% off"),
    Rewrite("half", r"\bhalf (?:of )?(?=the |your )", "50% of "),
    Rewrite("half", r"\b(\d+) and a half\b", r"\1.5"),
    Rewrite("half", r"\ban? (hour|day|week|month|year) and a half\b", r"1.5 \1"),
    Rewrite("minute hour day week month year", rf"\b({_LASTING}) an? (?={_PERIOD})", r"\1 1 "),
    Rewrite("ahead advance before", rf"\ban? (?={_PERIOD} (?:ahead|in advance|before))", "1 "),
    Rewrite("s", rf"\b(?:an?|1) ({_PERIOD})'s", r"1 \1"),
    Rewrite("hour hours", r"\b(\d\d?) hours?,? (?:and )?(\d\d?) min(?:ute)?s?\b", _in_minutes),
    Rewrite("minus", r"\bminus (?=\d+ ?(?:°|degrees))", "-"),
    Rewrite("cents", r"\b(\d+) dollars? and (\d\d?) cents\b", _with_cents),
    Rewrite("x × by", r'(?<=\d)"? ?(?:x|×|by) ?(?=\d)', " x "),
)
_NO_CHARGE = (
    Rewrite(
        "free",
        r"(?<!feel )(?<!toll )(?<!you're )(?<![-\w])free\b(?! to (?:ask|reach|contact))"
        r"(?: of charge)?",
        "$0",
    ),
    Rewrite("complimentary waived", r"\b(?:complimentary|waived)\b", "$0"),
    Rewrite("us", r"(?:(?<=is )|(?<='s )|(?<=are ))on us\b", "$0"),
    Rewrite("charged", r"\b(?:won't|will not) be charged(?= for| anything|$)", "pay $0"),
    Rewrite("charge", r"\b(?:don't|do not|won't) charge(?: you)?(?= for)", "charge $0"),
    Rewrite("none", rf"({_FEE}(?: is|:)) none\b", r"\1 $0"),
    Rewrite("nothing", r"\b(?:costs?|pay) (?:you )?nothing", "cost $0"),
    Rewrite(
        "anything", r"\b(?:won't|doesn't|don't) (?:cost|pay|charge) (?:you )?anything", "cost $0"
    ),
    Rewrite(
        "no without t not",
        r"\b(?:no|without(?: an?y?)?|(?:don't|do not|won't) (?:be )?charged? (?:you )?an?y?)"
        rf" ((?:[a-z]{{1,20}} ){{0,2}}?{_FEE})",
        r"$0 \1",
    ),
)
AFTER_DIGITS = _WORDS + _TIMES + _RANGES + _AMOUNTS + _NO_CHARGE
