"""Respelling a sentence so that one meaning has one form: "five to seven" becomes "5 to 7"."""

import re
from collections.abc import Callable
from functools import cache

from text_to_num import alpha2digit

from mockserver.simulation.text import word_set

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_NUMBER_WORDS = word_set("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million first second third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth thirtieth
""")
_PERIOD = r"(?:business\ |working\ |full\ |calendar\ )?(?:minute|hour|day|week|month|year)\b"
_CLOCK = r"\d\d?(?::\d\d)?"
_AMOUNT = r"[$€£]?\d[\d,.]{0,15}+%?"
_FEE = r"(?:fee|charge|cost|penalty)s?\b"
_LETTERS = re.compile(r"[a-z]+|[-&]")

_Replacement = str | Callable[[re.Match[str]], str]


def _quarter_to(match: re.Match[str]) -> str:
    return f"{(int(match[1]) - 2) % 12 + 1}:45"


def _both_halves_of_day(match: re.Match[str]) -> str:
    """Give "9-5 pm" its missing "am", and "2-4 pm" its missing "pm"."""
    first, last = (int(match[group].partition(":")[0]) % 12 for group in (1, 2))
    half = match[3] if first <= last else "ap"[match[3] == "a"]
    return f"{match[1]} {half}m to {match[2]} {match[3]}m"


# Each rule is (words that call for it, pattern, replacement). They apply in this order.
_BEFORE_NUMBERS: tuple[tuple[str, str, _Replacement], ...] = (
    (
        "one",
        r"\b(the|this|that|which|no|any|each|every|another|new|other|popular|good)\ one\b"
        r"(?![-\ ](?:hundred|thousand|year|month|week|day|hour))"
        r"|(?<!-)\bone(?=\ (?:of|moment|more|that|is|at|for|in|with|last|sec)\b|[-\ ](?:time|way|off))",
        r"\1 single",
    ),
    ("hundred thousand million", r"\ba\ (?=hundred|thousand|million)", "one "),
    ("second", r"\b(a|one|per|\d+)[-\ ]second\b(?!\ [a-z])", r"\1 seconds"),
    ("dozen", r"\ba\ dozen\b", "12"),
    ("fortnight", r"\b(?:a\ )?fortnight\b", "2 weeks"),
)
_AFTER_NUMBERS: tuple[tuple[str, str, _Replacement], ...] = (
    ("&", "&", " and "),
    ("e", r"\be-mail", "email"),
    ("fi", r"\bwi-fi\b", "wifi"),
    ("check checking checks", r"\bcheck(?:ing|s)?[-\ ](in|out)\b", r"check\1"),
    ("pick picked", r"\bpick(?:ed)?[-\ ](?:it\ )?up\b", "pickup"),
    ("drop dropped", r"\bdrop(?:ped)?[-\ ](?:it\ )?off\b", "dropoff"),
    ("carry", r"\bcarry[-\ ]on(s?)\b", r"carryon\1"),
    ("pre", r"\bpre-", "pre"),
    ("back", r"\bmoney[-\ ]back\b", "refund"),
    ("back", r"\b(?:send|ship|bring)\ (?:it|them)\ back\b", "return"),
    ("non nonrefundable nontransferable", r"\bnon-?(?=\w+able\b|smok)", "not "),
    ("clock hours x", r"\b(?:a?round.the.clock|24\ hours\ a\ day(?:,?\ (?:and\ )?7\ days\ a\ week)?|24x7)", "24/7"),
    ("every week", r"\b(?:every\ day(?:\ of\ the\ week)?|7\ days\ a\ week)\b", "daily"),
    ("half", r"\bhalf\ an\ hour\b", "30 minutes"),
    ("half", r"\bhalf[-\ ](?:price|off)\b", "50% off"),
    ("half", r"\b(\d+)\ and\ a\ half\b", r"\1.5"),
    ("half", r"\ban?\ (hour|day|week|month|year)\ and\ a\ half\b", r"1.5 \1"),
    ("half", r"\bhalf\ past\ (\d\d?)\b", r"\1:30"),
    ("quarter", r"\bquarter\ past\ (\d\d?)\b", r"\1:15"),
    ("quarter", r"\bquarter\ to\ (\d\d?)\b", _quarter_to),
    ("noon midday", r"\b(?:12\ )?(?:noon|midday)\b", "12 pm"),
    ("midnight", r"\b(?:12\ )?midnight\b", "12 am"),
    ("m", r"(?<=[\d\ ])([ap])\.m\b\.?", r"\1m"),
    ("clock", r"(?<=\d)\ o'clock", ":00"),
    ("morning", rf"\b({_CLOCK})\ (?:in\ the|this)\ morning", r"\1 am"),
    ("afternoon evening night tonight", rf"\b({_CLOCK})\ (?:(?:in\ the|this)\ (?:afternoon|evening)|at\ night|tonight)", r"\1 pm"),
    ("am pm", r"(^|\b(?:at|for|by|is|from|until|to|around)\ )(\d\d?)[\ .]([0-5]\d)(?=\ ?[ap]m\b)", r"\1\2:\3"),
    ("twice", r"\btwice\b", "2 times"),
    ("once", r"\bonce(?=\ (?:a|per|every)\ (?:day|week|month|year)|\ daily)", "1 times"),
    ("v", r"\bv(?=\d+\.\d)", "version "),
    ("between", rf"\bbetween\ ({_AMOUNT}(?::\d\d)?)\ and\ (?=[$€£]?\d)", r"\1 to "),
    ("am pm", rf"(?<![\d:])({_CLOCK})\ ?(?:-|to)\ ?({_CLOCK})\ ?([ap])m\b", _both_halves_of_day),
    ("changed raised increased reduced lowered dropped", rf"(?<=ed\ )from\ ({_AMOUNT})\ to\b", r"to"),
    ("minute hour day week month year", rf"\b(within|in|takes?|for|about|around|to|is|have|has|get|with|lasts?|after|least|than|under|of)\ an?\ (?={_PERIOD})", r"\1 1 "),
    ("hour hours", r"\b(\d\d?)\ hours?,?\ (?:and\ )?(\d\d?)\ min(?:ute)?s?\b", lambda match: f"{int(match[1]) * 60 + int(match[2])} minutes"),
    ("cents", r"\b(\d+)\ dollars?\ and\ (\d\d?)\ cents\b", lambda match: f"${match[1]}.{match[2]:0>2}"),
    ("days hours weeks months", r"\b(\d+)\ ((?:business\ )?[a-z]+?)s?\ to\ (?=\d+\ \2)", r"\1 to "),
    ("free", r"(?<!feel\ )(?<!toll\ )(?<!you're\ )(?<![-\w])free\b(?!\ to\ (?:ask|reach|contact))(?:\ of\ charge)?", "$0"),
    ("complimentary waived", r"\b(?:complimentary|waived)\b", "$0"),
    ("nothing anything", r"\b(?:(?:costs?|pay)\ (?:you\ )?nothing|(?:won't|doesn't|don't)\ (?:cost|pay|charge)\ (?:you\ )?anything)", "cost $0"),
    ("no without t not", rf"\b(?:no|without(?:\ an?y?)?|(?:don't|do\ not|won't)\ charge\ an?y?)\ ((?:[a-z]+\ ){{0,2}}?{_FEE})", r"$0 \1"),
)  # fmt: skip
_DAY_RANGE = rf"\b({MONTH})\ (\d\d?)(?:st|nd|rd|th)?\ ?(?:-|to|through)\ ?(\d\d?(?:st|nd|rd|th)?)\b(?!\ ?(?:[ap]m|:))"
_AFTER_NUMBERS += (
    ("january february march april may june july august september october november december", _DAY_RANGE, r"\1 \2 to \1 \3"),
)  # fmt: skip


def respell(text: str) -> str:
    """The text in lower case, with numbers in digits and set expressions in one wording."""
    text = text.lower()
    present = set(_LETTERS.findall(text))
    text = _apply(_rules(early=True), text, present)
    if not _NUMBER_WORDS.isdisjoint(present):
        text = _number_run().sub(_in_digits, text)
    return _apply(_rules(early=False), text, present)


_Rules = dict[str, list[tuple[int, str, _Replacement]]]


@cache
def _rules(early: bool) -> _Rules:
    by_word: _Rules = {}
    for order, (cues, *rule) in enumerate(_BEFORE_NUMBERS if early else _AFTER_NUMBERS):
        for cue in cues.split():
            by_word.setdefault(cue, []).append((order, *rule))  # type: ignore[arg-type]
    return by_word


def _apply(rules: _Rules, text: str, present: set[str]) -> str:
    for _, pattern, replacement in sorted(
        {r for cue in present & rules.keys() for r in rules[cue]}
    ):
        text = _compiled(pattern).sub(replacement, text)
    return text


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@cache
def _number_run() -> re.Pattern[str]:
    word = f"(?:{'|'.join(sorted(_NUMBER_WORDS))})\\b"
    return re.compile(rf"\b(?<!\d ){word}(?:(?:[- ]| and | point ){word}){{0,12}}")


def _in_digits(run: re.Match[str]) -> str:
    # A hyphen joins "twenty-five", but parts "five-seven".
    spelt = re.sub(r"(?<!ty)-", " - ", run[0]).replace("ty-", "ty ")
    return alpha2digit(spelt, "en", 0)
