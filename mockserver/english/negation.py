"""Negation and modality: whether the speaker says a stretch of a sentence as true."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from simmock.mockserver.english.text import word_set

Stance = Literal["asserted", "denied", "doubted", "supposed", "wished", "attributed"]
"""`doubted`: "I can't say that...". `supposed`: "once...", "I'll check that...".
`wished`: "I wish...". `attributed`: "you said that...". Questions are left to `is_asked`."""

REACH = 24
"""How many tokens to either side can bear on a stretch. A bound keeps reading linear."""

TOKEN = r"[^\W_]++(?:'[^\W_]++)?+|[,;:()—.!?|]|(?<=\ )-(?=\ )"
_TOKEN = re.compile(TOKEN)

NEGATORS = word_set("""
    no not never none nothing neither nor cannot unable without hardly nobody
    can't won't don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't ain't
    couldn't wouldn't shouldn't mustn't cant wont dont doesnt didnt isnt arent hasnt havent
    false untrue incorrect doubt unsure unclear unlikely impossible ineligible refuse
""")
CONDITIONS = word_set("if once when whenever unless until till after before assuming provided")
STOPS = word_set(". ! ? ; — - |")
AUXILIARIES = word_set("""
    is are was were has have had will would can could may might must should do does did
    it's that's there's you'll we'll i'll it'll they'll i've we've you've you're we're i'm
""")
_BREAKS = STOPS | word_set(", : ( ) but however though although so because since while and yet")
_NOUN_NEGATORS = word_set("no without")
_SUBJECT_NEGATORS = word_set("no none nothing neither nobody")
# "No problem" and "don't hesitate" deny nothing.
_HARMLESS = word_set("""
    problem problems worry worries worrying only forget hesitate hassle trouble questions
    matter rush fret panic delay further busy
""")
# "It won't ship until May 3" and "it cannot exceed 23 kg" affirm what follows.
_LIMITS = word_set("until till unless than exceed exceeds exceeding after before beyond past over")
_LIMITS |= word_set("above under below except only just without outside")
_KNOWING = word_set("""
    say tell confirm verify promise guarantee sure certain know think believe see find
    record evidence confirmation indication show showing claim state mean appear seem look
""")
_NEW_SUBJECTS = word_set("i we they their if when")
_LINKING = word_set("that true case way")
_PREPOSITIONS = word_set("for on at in within to from with by of between")
_INQUIRING = word_set("check checking verify confirm ask asking wondering out")
_OF_TIME = word_set("after before until till")
_RESUMING = word_set("i've we've then")  # the main clause has begun, comma or no comma
_GUESSING = word_set("suppose imagine pretend maybe perhaps")
_SUPPOSING = CONDITIONS | word_set("whether ensure")
_WISHING = word_set("wish wished hope hoped hoping hopefully ideally")
_SAYING = word_set(
    "said say mentioned wrote asked asking ask claim claimed told stated heard saying"
)
_REJECTED = word_set("wrong incorrect false outdated unavailable impossible untrue discontinued")
_ACCEPTED = word_set("""
    correct right true accurate available possible option offered accepted supported case
    apply applies applicable something valid guaranteed
""")
_PAIRS_THAT_DENY = {("rather", "than"), ("instead", "of"), ("used", "to")}
_FORMERLY = word_set("previously formerly")
_CUES = NEGATORS | _SUPPOSING | _GUESSING | _SAYING | _FORMERLY
_CUES |= _WISHING | word_set(
    "than instead used soon sure love like that saying stating case should"
)
# After a "no" that only answers a question, as in "No it costs $5".
_OPENING = word_set(", it it's the they their they're there there's you your we i its this that")

_RETRACTING = word_set("no nope sure certain know idea true wrong false check confirm kidding")
_RETRACTION = r"""(?x)
    [^.!?]*? (?: \?\ (?:no|nope)\ [,.—-]
    | (?:[.!?,;—]|\bbut) \ (?:(?:but|though|honestly|actually|sorry|well|,)\ )*+
      (?: (?:i'm|i\ am)\ not\ (?:\w+ly\ )?(?:sure|certain) | not\ sure
        | i\ (?:\w+ly\ )?(?:don't|do\ not)\ know | (?:i\ have\ )?no\ idea
        | i\ (?:can't|cannot)\ (?:confirm|be\ sure|say\ for\ sure)
        | (?:i'd|i'll|i|i\ would)\ (?:have|need)\ to\ (?:double\ )?(?:check|confirm)
        | (?:that's|that\ is|that\ was)\ (?:wrong|false|(?:not|no\ longer)\ true)
        | just\ kidding )
      (?:\ (?:about|that|this|it|though|yet))*+ (?:\ [.!,]|$) )
"""
# These two are matched against a clause's tokens joined by spaces, up to the stretch.
_WISHED = r"""(?x)
    \b(?: (?:would|\w+'d)\ love\ to\ (?:be\ able\ to\ )?
      (?:tell\ you|say|confirm)(?!\ (?:about|more))
    | (?<!you\ )wish(?:ed)?(?!\ (?:to|you)\b)
    | hop(?:e|ed|ing|efully)(?!\ (?:this|that)\ helps) | ideally )\b
"""
_STILL_OPEN = r"""(?x)
    \b(?: (?:^|(?:will|\w+'ll|(?:need|have|going)\ to|please)\ )(?:confirm|verify|check)
      (?:\ (?:in|on|with|via)(?:\ \w+){1,3})?\ that
    | (?:will|\w+'ll)\ (?:get|receive|send)\ .*\ (?:saying|stating|confirming)
    | in\ case(?!\ of) | (?<!how\ )(?<!what\ )should\ you | (?:possible|likely|chance)\ that )\b
"""
_ASKING = AUXILIARIES | word_set("anything what how which shall and so but need")


def tokens(text: str) -> list[str]:
    """The words in lower case, and the punctuation that parts clauses."""
    return _TOKEN.findall(text.lower())


def stance(words: Sequence[str], start: int, end: int) -> Stance:
    """The speaker's stance on `words[start:end]`."""
    after = words[end : end + 7]
    if not (NEGATORS.isdisjoint(after) and _REJECTED.isdisjoint(after)) and _is_rejected(after):
        return "denied"
    if _is_taken_back(words[end : end + REACH]):
        return "doubted"
    before = words[max(0, start - REACH) : start]
    if _CUES.isdisjoint(before):
        return "asserted"
    if _is_attributed(before):
        return "attributed"
    clause = _last_clause(before)
    if _is_over(clause):
        return "doubted"
    condition = _condition([*clause, *words[start : start + 1]])
    negation = _negation(clause)
    if negation == "doubted" and CONDITIONS.isdisjoint(clause[:1]):
        return negation  # "I don't know if...", and not "if you don't see..."
    return condition or negation or _modality(" ".join(clause))


def is_asked(words: Sequence[str], end: int) -> bool:
    """Whether the stretch that ends at `end` is inside a question, in one sentence's tokens."""
    if "?" not in words[-2:]:
        return False
    rest = words[end : end + REACH]
    # In "Your refund has been issued, is there anything else?" the question starts later.
    return not any(a in ",;—-" and b in _ASKING for a, b in pairwise(rest[:-2]))


def is_negative(clause: Sequence[str]) -> bool:
    """Whether anything in the clause is negated."""
    return not NEGATORS.isdisjoint(clause) and any(
        word in NEGATORS and not _is_harmless(clause, at) for at, word in enumerate(clause)
    )


def _modality(clause: str) -> Stance:
    if re.search(_WISHED, clause):
        return "wished"
    return "supposed" if re.search(_STILL_OPEN, clause) else "asserted"


def _is_taken_back(after: Sequence[str]) -> bool:
    """As in "Is it 5 days? I'm not sure." and "..., but that's not true"."""
    return not _RETRACTING.isdisjoint(after) and bool(re.match(_RETRACTION, " ".join(after)))


def _is_over(clause: Sequence[str]) -> bool:
    """As in "it previously cost...", and not "as previously mentioned"."""
    return not _FORMERLY.isdisjoint(clause) and {"as", "you", "i"}.isdisjoint(clause)


def _last_clause(before: Sequence[str]) -> Sequence[str]:
    for at in reversed(range(len(before))):
        if before[at] == "that" and _is_now_that(before[max(0, at - 3) : at]):
            return before[at + 1 :]
        if before[at] in _BREAKS and not (before[at] == "yet" and is_negative(before[at - 1 : at])):
            return _across_aside(before, at)
    return before


def _is_now_that(lead: Sequence[str]) -> bool:
    """As in "no one can use it now that...", and not "I can't confirm right now that..."."""
    if len(lead) < 2 or lead[-1] != "now":
        return False
    return lead[-2] not in _KNOWING | {"right", "just", "for"} and "tell" not in lead


def _across_aside(before: Sequence[str], at: int) -> Sequence[str]:
    """The clause after the break at `at`. In "does not, sadly, take" it began earlier."""
    if before[at] == "and":  # "once it arrives and ..." is one condition
        earlier = _last_clause(before[:at])
        if not CONDITIONS.isdisjoint(earlier[:1]):
            return [earlier[0], *before[at + 1 :]]
    if before[at] == ",":
        for opening in range(at - 2, max(0, at - 6), -1):
            lead = before[opening - 1]
            if before[opening] == "," and lead != "no" and (lead in NEGATORS or lead == "that"):
                return [*_last_clause(before[:opening]), *before[at + 1 :]]
    return before[at + 1 :]


def _negation(clause: Sequence[str]) -> Stance | None:
    for at in reversed(range(len(clause))):
        if tuple(clause[at : at + 2]) in _PAIRS_THAT_DENY and "be" not in clause[at - 1 : at]:
            return "denied" if AUXILIARIES.isdisjoint(clause[at + 2 :]) else None
        if clause[at] in NEGATORS and not _is_harmless(clause, at):
            return _reach_of_negator(clause[:at], clause[at], clause[at + 1 :])
    return None


def _reach_of_negator(lead: Sequence[str], word: str, between: Sequence[str]) -> Stance | None:
    if word in ("doubt", "unsure", "unclear") or not _KNOWING.isdisjoint(between[:4]):
        return "doubted" if _LIMITS.isdisjoint(between) else None
    if not _LIMITS.isdisjoint(between) or ("would", "you") in pairwise(between):
        return None
    if not _LINKING.isdisjoint(between[:3]) or tuple(between[:1]) in (("longer",), ("need",)):
        return "denied"
    if not _NEW_SUBJECTS.isdisjoint(between[1:]):
        return None
    if word in _NOUN_NEGATORS and any(token.isdigit() for token in between[1:]):
        return None  # "no insurance 2 adults March 11th"
    if word in _SUBJECT_NEGATORS and AUXILIARIES.isdisjoint(lead) and "with" not in lead[-1:]:
        return "denied"
    if word in _NOUN_NEGATORS:
        doubled = word == "without" and is_negative(lead)
        return "denied" if not doubled and _PREPOSITIONS.isdisjoint(between) else None
    # In "items that are not opened can be returned" a second verb ends the negation.
    return "denied" if AUXILIARIES.isdisjoint(between[2:]) else None


def _is_harmless(clause: Sequence[str], at: int) -> bool:
    following = [word for word in clause[at + 1 : at + 4] if word not in ("a", "to", "need")]
    if clause[at] == "doubt":
        return not _NOUN_NEGATORS.isdisjoint(clause[max(0, at - 2) : at])
    if following[:1] == ["doubt"] or (at > 0 and clause[at - 1] == "why"):
        return True
    return not _HARMLESS.isdisjoint(following[:1]) or (
        clause[at] == "no" and not _OPENING.isdisjoint(following[:1])
    )


def _condition(clause: Sequence[str]) -> Stance | None:
    """The clause comes with the first token of the stretch itself."""
    for at, word in enumerate(clause[:-1]):
        previous, rest = clause[at - 1] if at else "", clause[at + 1 :]
        if word in ("if", "whether") and _asks_the_user(clause[max(0, at - 2) : at], rest):
            return "supposed"
        if word in _GUESSING or (word in ("if", "whether") and previous in _INQUIRING):
            return "doubted"
        if word in _OF_TIME and (not rest[0].isalpha() or rest[0].endswith("ing")):
            continue  # "after 30 days" and "after checking" set no condition
        opens = word in _SUPPOSING or (previous, word) in (("as", "soon"), ("make", "sure"))
        if opens and _RESUMING.isdisjoint(rest[2:]):
            return "supposed"
    return None


def _asks_the_user(lead: Sequence[str], rest: Sequence[str]) -> bool:
    """As in "please confirm if..." and "checking if you want...", which put something forward."""
    is_request = "confirm" in lead and {"confirm", "please", "kindly", "you"}.issuperset(lead)
    return is_request or tuple(rest[:2]) in (("you", "want"), ("you'd", "like"))


def _is_attributed(before: Sequence[str]) -> bool:
    for at in reversed(range(1, len(before))):
        if before[at] in STOPS or before[at] in ("but", "and", "yes", "so", ","):
            return False
        if before[at] in _SAYING:
            lead = before[max(0, at - 3) : at]
            if not {"you", "you're", "you've", "user", "customer"}.isdisjoint(lead[-2:]):
                return {"as", "like", "would", "do"}.isdisjoint(lead) and _reports(before[at + 1 :])
    return False


def _reports(said: Sequence[str]) -> bool:
    """In "the order you mentioned has shipped", what follows the verb is the speaker's own."""
    return not said or said[0] not in AUXILIARIES | {"about", "for", "earlier"} or len(said) < 2


def _is_rejected(after: Sequence[str]) -> bool:
    """As in "... is not an option" and "... was wrong"."""
    for at, word in enumerate(after):
        if word in _BREAKS or word in CONDITIONS or word in ("that", "which", "with", "for"):
            return False
        if word in _REJECTED:
            return at > 0 and after[at - 1] in AUXILIARIES
        if word in NEGATORS:
            return not _ACCEPTED.isdisjoint(after[at + 1 : at + 4])
    return False
