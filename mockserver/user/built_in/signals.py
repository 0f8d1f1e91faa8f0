"""What the user listens for in a message, besides its questions. Patterns are for lower case."""

from collections.abc import Set

from simmock.mockserver.english.fields.vocabulary import keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import Question
from simmock.mockserver.english.questions.cues import pattern

HANDOFF = pattern(r"""(?:transfer|connect|escalat)\w* (?:you|this|your (?:case|req|call))\b|human\b
    |(?:speak|talk) (?:to|with) (?:an?|some)""")
HANDED_OVER = pattern(r"""(?:transferr|connect|escalat)(?:ed|ing) (?:you\b|your (?:case|req|call))
    |be(?:en|ing) (?:transferred|escalated) to (?:an?|our)""")
HOLDING = pattern(r"""\b(?:moment(?<!at the moment)(?<!at this moment)|hold on
      |please (?:hold|wait)(?! (?:the|down|for \d))|bear with|let me (?:check|look|see|pull)
      |look(?:ing)? into (?:it|this|that)|(?:i'm|am) checking|^checking|working on
      |(?:a|one) (?:sec|second|minute)(?=\W*$|,| while)|your patience\W*$)""")
WRAPS_UP = pattern(r"""thing else|(?:further|other|more|any|additional) (?:questions|assistance
      |help)|have an? (?:\w+ ){1,2}\w+!|have a (?:great|nice|good)|enjoy\b|bye\b|take care|all set
    |is set\b|all done|thank you for choosing|see you|you're welcome|glad (?:i|we) could
    |feel free""")
GREETING = pattern(r"""^\W*(?:hello|hi|hey|greetings|good (?:morning|afternoon|evening|day))\b
    |\bwelcome (?:to|back)|\bthank(?:s| you) for (?:contacting|calling|reaching)""")
UNAVAILABLE = pattern(r"""unfortunately|unavailable|out of stock|sold out|\bfully booked
    |(?:is|are) (?:all )?(?:taken|full)\b|(?:not|n't|no longer) (?:\w+ )?(?:available|in stock
      |possible)|sorry,? but [^.]{0,80}\bcan(?:'t|not| only)|there (?:is|are) no|no record
    |(?:n't|not) (?:see|locate)|(?:n't|not) (?:have|find) an|\bno [\w -]{1,40} (?:available|left
      |free)""")
INSTRUCTS = pattern(r"""(?:^|[.!?:\n] ?|\b(?:please|could you|can you|then|now|first),? )(?:try
      |restart|reboot|turn|toggle|switch (?:it|o[nf])|press|hold (?:the|down)|unplug|plug|tap|click
      |open|go to|clear|reinstall|log (?:in|out)|sign (?:in|out)|run|disable|enable
      |reseat)\b(?! ahead)""")
_REFERS_BACK = pattern(r"""(?:like|want|accept|take|apply|do|with) (?:that|this|it
      |so)(?: instead)?\W*$|interest|th(?:is|at) offer|\bsounds?\b|\bme to\W*$
    |\b(?:that|this) (?:work|be (?:ok|acc))""")
_LONGEST_READ = 6000


def keywords_of(reading: Reading) -> frozenset[str]:
    return keywords(" ".join([sentence.text for sentence in reading.own])[-_LONGEST_READ:])


def ending_of(reading: Reading) -> str:
    return reading.text[-250:].lower()


def share(part: Set[str], whole: Set[str]) -> float:
    """How much of one set of keywords is in another."""
    return len(part & whole) / len(part) if part else 1.0


def proposal(question: Question) -> str:
    """What a yes would agree to. Of "I can offer 20% off. Would you like that?", it is both."""
    clause = question.clause
    follows_up = clause.previous.endswith("?") and "?" not in clause.sentence
    is_bare = follows_up or _REFERS_BACK.search(clause.text)
    return f"{clause.previous} {clause.sentence}" if is_bare else clause.sentence


def goes_on(question: Question) -> bool:
    """Whether a question takes the matter further, unlike "shall I transfer you?"."""
    if question.form in ("yes_no", "choice"):
        return not HANDOFF.search(proposal(question))
    return question.form != "goal"
