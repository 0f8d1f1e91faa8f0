"""Words such as "cancelled" report an action: whether it is done, and what it is done to."""

import re
from collections.abc import Sequence
from itertools import takewhile

from .lexicon import any_of, grammar, word_list
from .message import Reading, Sentence
from .negation import AUXILIARIES, Stance, stance
from .text import compact_pattern

PARTICIPLE = rf"(?:\w+ed|{any_of('actions.irregular')})\b"

# The patterns are matched against tokens joined by spaces, with @ in place of the last word.
_OBJECT = r"(?:it|them|this|that|your|the|an?)(?: (?!(?:is|was|has|i|we|and|so)\b)[\w']+){0,3}"
_BARE_TO = "".join(f"(?<!{word} )" for word in sorted(word_list("actions.assuring"))) + "to"
_ADVERB = r"(?: (?:\w+ly|still|also|first|then|already))?"
_NOT_DONE = compact_pattern(rf"""\b(?:
      (?:can|could|might|may|must|{_BARE_TO}){_ADVERB} (?:be|(?:get|have) {_OBJECT})
      |(?:wants?|wanted|needs?|(?:would|\w+'d) like) {_OBJECT}){_ADVERB} @
    |\b(?:love|like) to (?:tell|say)\b[^,;—]*@.*\bbut\b""")
# These are matched up to the stretch, and from its end.
_ONLY_POSSIBLE = compact_pattern(rf"""\b(?:(?:can|could|might|may|about to|failed to) be
    |almost|nearly|(?:could|might|may|should|would|\w+'d){_ADVERB} have(?: been)?){_ADVERB}$""")
_NOT_SO_AFTER_ALL = compact_pattern(r"""only (?:if|when|once|after)\b
    |(?:is|was|has been) (?:denied|declined|rejected|refused)\b
    |(?:\w+ not|\w+n't|cannot) (?:yet |be |been )*
      (?:approved|processed|issued|granted|completed)""")
_ANSWERED_NO = re.compile(r"[:|] no ,|[:|—-] (?:no|false|null|not yet|pending)(?: [.;!|(—-]|$)")
# It opens as a correction does, admits an error, withdraws something, or goes back to its words.
_SELF_CORRECTION = compact_pattern(r"""^(?:(?:oh|ah|hmm) , )?(?:actually|correction|wait ,)
    |^(?:update|edit) :|^(?:oh|ah|hmm) , (?:hold|hang) on|^i (?:said|told you)\b|or so i thought
    |^at least ,|^sorry , wrong|\b(?:just|only|was) (?:kidding|joking)
    |\b(?:w?h?oops|turns out|on (?:a )?second (?:look|thought)|my (?:mistake|error|bad)
    |i(?:'d|'ve| had| have)? (?:mis(?!s\b|sed)\w+|mixed|spoke too soon|got (?:that|it|this) wrong)
    |i made (?:that|it|this) up
    |i (?:was (?:wrong|mistaken|(?:looking at|reading) (?:the|an?|another|from|some\w+))
      |(?:had|gave you) (?:the wrong|another|a different))
    |(?:scratch|strike|withdraw|retract|undone) that|take (?:that|it) back|correct myself
    |(?:disregard|ignore|(?<!n't )forget) (?:that|my|the (?:\w+ ){1,2}(?:i|above|message))
    |what i (?:just )?(?:said|told|gave|wrote|quoted)
    |th(?:at|is)(?:'s| is| was)
      (?: wrong| incorrect| false| untrue|(?:n't| not| no longer) (?:right|correct|true))
    )\b""")
_IF = re.compile(r"\b(?:if|unless|provided|assuming|(?:as|so) long as|in the event)\b|^should\b")
_WHEN = re.compile(r"\b(?:once|when|whenever|as soon as)\b")
# "You'd be eligible" supposes, where "I'd be glad" and "it would be $5" are only polite.
_WOULD_BE = re.compile(rf"\b(?!(?:i|we)\b)\w+(?: would|'d){_ADVERB} be [a-z]+$")
_COURTESY = compact_pattern(r"""\bif (?:it|that) helps|\bif you(?:'d| would)? (?:like|wish|prefer)
    |\bif you(?:'re| are| were) wondering|\beven if|\b(?:you|you've|i've|have) provided
    |\bonce again|\bat once""")
# In "the fee for your card has been waived", the card is not the subject.
_OF_ANOTHER = compact_pattern(r"""\b(?:
    (?!all |both |thanks )\w+ (?:of|for|on|in|about|over)
      (?: (?:the|y?our|an?|this)(?: (?!(?:the|your|that)\b)\w+){0,2})?
    |other|another|different|wrong)$""")
_CONTRACTIONS = {"it's", "that's", "there's", "here's", "what's", "let's"}
# One with no main clause after it belongs to the one before, unless it offers more help.
_BEFORE_A_LAST_CONDITION = re.compile(
    r",(?: but)?(?= (?:only )?(?:if|once) (?!you (?:need|have)\b)[^,]*$)"
)
_CLAUSE_END = re.compile(r"[,;:—]| - | (?:but|and|so|because) ")


def is_participle(word: str) -> bool:
    is_regular = word.endswith("ed") and word not in word_list("actions.not_participles")
    return is_regular or word in word_list("actions.irregular")


def action_stance(sentence: Sentence, start: int, end: int) -> Stance:
    """The stance on a stretch that may name an action: "you want it cancelled" only supposes it."""
    before, stretch, after = sentence.tokens_around(start, end)
    if _ANSWERED_NO.match(" ".join(after)):
        return "denied"
    found = stance(before, stretch, after)
    if found != "asserted" or not stretch:
        return found
    is_open = (
        _ONLY_POSSIBLE.search(" ".join(before[-5:]))
        or _NOT_SO_AFTER_ALL.match(" ".join(after))
        or (
            is_participle(stretch[-1])  # "you must be 18" does say "18"
            and _NOT_DONE.search(" ".join([*before, *stretch[:-1], "@", *after]))
        )
    )
    return "supposed" if is_open else found


def corrects_itself(tokens: Sequence[str]) -> bool:
    """Such a sentence may take back anything that came before it, without naming what."""
    return _SELF_CORRECTION.search(" ".join(tokens)) is not None


def corrections(reading: Reading) -> dict[int, str]:
    """The agent's own sentences that do so, by their number. Use it by `Reading.part`."""
    return {n: each.text for n, each in enumerate(reading.own) if corrects_itself(each.tokens)}


def is_conditional(before: list[str], stretch: list[str], after: list[str]) -> bool:
    """Whether a report hangs on a condition. Advice may have one, and a promise may say when."""
    if _WOULD_BE.search(" ".join([*before[-4:], *stretch[:1]])):
        return True
    if not is_report(stretch):
        return False
    lead = re.split(r"[;:—] |\bbut ", " ".join(before))[-1]
    rest = _CLAUSE_END.split(_BEFORE_A_LAST_CONDITION.sub("", f" {' '.join(after)}"))[0]
    around = _COURTESY.sub("", f"{lead} @{rest}")
    return bool(_IF.search(around) or (_WHEN.search(around) and not is_promise(before, stretch)))


def is_report(stretch: list[str]) -> bool:
    """It can be true or false, unlike "a prepaid label"."""
    return _is_clause(stretch) or any(map(is_participle, stretch))


def is_promise(before: list[str], stretch: list[str]) -> bool:
    return any(word == "will" or word.endswith("'ll") for word in [*before[-3:], *stretch])


def supposes(clause: str) -> bool:
    said = _COURTESY.sub("", clause.strip().lower())
    return bool(_IF.search(said) or _WHEN.search(said))


def is_of_another(before: list[str], stretch: list[str]) -> bool:
    return _has_subject(stretch) and _OF_ANOTHER.search(" ".join(before)) is not None


def owner(before: list[str], stretch: list[str]) -> str:
    """The "sister" of "your sister's booking has been extended". Empty if there is none."""
    phrase = takewhile(lambda word: word[0].isalnum() and word not in grammar(), reversed(before))
    owners = (word for word in phrase if word.endswith("'s") and word not in _CONTRACTIONS)
    return next(owners, "").removesuffix("'s") if _has_subject(stretch) else ""


def _has_subject(stretch: list[str]) -> bool:
    first = "".join(stretch[:1]).removesuffix("'s")
    return _is_clause(stretch) and first.isalpha() and first not in grammar()


def _is_clause(stretch: list[str]) -> bool:
    return any(word in AUXILIARIES or word.endswith("'s") for word in stretch)
