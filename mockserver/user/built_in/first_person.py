"""Saying a goal's sentence as the user would: "She wants her plan closed" is "I want my plan...".

Only pronouns and the verbs that agree with them change, so nothing that the goal says is lost.
"""

import re

from ...english.lexicon import any_of, keywords, word_list
from ...english.user_data import NAME

VERBS = word_list("user.verbs")
AFTERWARDS = (
    r"(?i:(?:(?:oh|and|then|also|afterwards?|after that|finally|\w+ the end),? )+"
    r"|(?:once|before|after) [^,]{1,30}, )"
)
AGENT = rf"(?:[Tt]he )?(?:support |AI )?(?i:{any_of('user.agents')})\b"
# They stand in for the two parties while the other pronouns are being changed.
_USER, _AGENT = "USERSELF", "AGENTSELF"
_WANTS = r"(?:wants|needs|wishes|asks|requests|would like|is (?:trying|looking|calling|asking))\b"
_THE_USER = re.compile(
    rf"""^(?: (?:(?:The|An?|This)\ )?(?:[\w-]+\ ){{0,2}}?(?i:{any_of("user.roles")})\b
              (?:,\ {NAME},|\ {NAME})?
              (?='s | \ and\ (?:his|her)
                 | \ (?:who\ )?(?:\w+s|\w+ed|was|had|would|will|can|cannot|\w+n't|forgot|lost)\b)
            | (?:(?:The|An?)(?:\ [\w-]+){{1,3}}? | {NAME})(?=\ {_WANTS}) )(?:\ who\b)?
        | \b[Tt]he\ (?:customer|user|caller|client)\b(?!\ support|\ service)""",
    re.VERBOSE,
)
_THE_AGENT = re.compile(rf"(?<=\w )the (?:support |service )?{any_of('user.agents')}\b")
_THEY_AS_A_PERSON = rf"(?i)\b(?:they|s?he)(?= (?:\w+ ){{0,2}}{any_of('user.of_a_person')}s?\b)"
_HER_AS_AN_OBJECT = rf"\bher\b(?! (?!{any_of('prepositions')}\b))"
_OF_YOU = {"you": _USER, "your": "my", "yours": "mine", "yourself": "myself", "you're": "I'm"}
_OF_YOU |= {"you've": "I've", "you'd": "I'd", "you'll": "I'll"}
_OF_THEM = {"his": "my", "her": "my", "their": "my", "him": "me"}
_OF_THEM |= {"himself": "myself", "herself": "myself"}
_AS_AN_OBJECT = rf"\b({any_of('user.before_an_object')}) {_USER}"
_OPENS_A_CLAUSE = rf"(?i)(^|[^\w ] ?|\b{any_of('user.conjunctions')} ){_USER}"
_BEFORE_A_VERB = (
    rf"{_USER}(?= (?:{any_of('user.adverbs')} )*"
    rf"(?:{any_of('auxiliaries')}|{any_of('user.verbs')}e?s?|\w+ed|\w+n't)\b)"
)
_WITH_I = {"is": "am", "are": "am", "were": "was"}
_WITH_I |= {"isn't": "am not", "aren't": "am not", "hasn't": "haven't", "doesn't": "don't"}
_WITH_YOU = _WITH_I | {"is": "are", "was": "were", "isn't": "aren't"}
_IRREGULAR = {"has": "have", "is": "is", "was": "was", "always": "always"}
_NO_ORDER = word_list("auxiliaries", "user.conjunctions")


def first_person(sentence: str, goal_before: str = "") -> str:
    """`goal_before` is the goal up to this sentence, which tells who "he" or "you" may be."""
    said, so_far = _THE_USER.sub(_USER, " ".join(sentence.split())), f"{goal_before} {sentence}"
    # In a goal that says "I", "you" is the agent already.
    if re.match(r"\W*Your?\b", so_far) or not re.search(r"\b(?:I|[Mm]y)\b", so_far):
        said = _swapped(_THE_AGENT.sub(_AGENT, said), so_far)
    said = re.sub(_AS_AN_OBJECT, r"\1 me", said.replace(f"{_USER}'s", "my"))
    said = re.sub(_BEFORE_A_VERB, "I", re.sub(_OPENS_A_CLAUSE, r"\1I", said))
    said = _agreeing(said.replace(_USER, "me")).replace(_AGENT, "you")
    return _as_a_wish(capitalised(re.sub(r"^(?:I pretend|Pretend) to be", "I am", said)))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _swapped(sentence: str, so_far: str) -> str:
    pronouns = _OF_YOU if re.search(r"(?i)\byour?\b", so_far) else _OF_THEM
    if pronouns is _OF_THEM:
        sentence = re.sub(_THEY_AS_A_PERSON, _USER, re.sub(_HER_AS_AN_OBJECT, "me", sentence))
        if not re.search(rf"(?i)\b{any_of('user.relatives')}\b[^'].*\bs?he\b", so_far):
            sentence = re.sub(r"(?i)\bs?he\b(?!')", _USER, sentence)
    return re.sub(r"\w+(?:'[a-z]+)?", lambda word: pronouns.get(word[0].lower(), word[0]), sentence)


def _agreeing(sentence: str) -> str:
    """A verb agrees with the "I" before it, and so does one that "and" joins to it."""
    said, subject, last = sentence.split(" "), "", ""
    for at, word in enumerate(said):
        bare = word.rstrip(".,;:!?")
        is_joined = last in ("and", "but", "then") and (base_of(bare) in VERBS or bare == "is")
        if subject and (last == subject or is_joined):
            forms = _WITH_I if subject == "I" else _WITH_YOU
            said[at] = word.replace(bare, forms.get(bare, base_of(bare)))
        subject = bare if bare in ("I", _AGENT) else subject
        last = last if bare in word_list("user.adverbs") else bare
    return " ".join(said)


def base_of(verb: str) -> str:
    """ "Wishes" gives "wish", and "tries" gives "try"."""
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    verb = re.sub(r"(?<=\w\w)ies$", "y", verb)
    return re.sub(r"(?:(?<=sh|ch|ss)e|(?<=[xo])e|(?<!s))s$", "", verb)


def _as_a_wish(sentence: str) -> str:
    """An order such as "Cancel the plan" is what the user wants."""
    found = re.match(rf"{AFTERWARDS}|(?:For|On|In) [^,]{{1,40}}, ", sentence)
    lead = found[0] if found else ""
    first, _, rest = sentence.removeprefix(lead).partition(" ")
    first, second = first.lower(), rest.lower().rstrip(".").partition(" ")[0]
    if first == "get" and second in ("a", "an", "help"):
        first = "need"
    if base_of(first) in ("want", "need", "decline", "refuse", "prefer"):
        return f"{lead}I {base_of(first)} {rest}"
    is_subject = second in word_list("auxiliaries") or (second != base_of(second) in VERBS)
    is_verb = first in VERBS or (second in ("a", "an", "the", "my") and keywords(first))
    if is_verb and not is_subject and first not in _NO_ORDER:
        return f"{lead}I want to {first} {rest}"
    return re.sub(
        r"^(?:Do not|Don't|Never) (?!want|know|have|\w+ed\b)", "I do not want to ", sentence
    )
