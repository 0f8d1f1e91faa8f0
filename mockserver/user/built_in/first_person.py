"""Saying a goal's sentence as the user would: "She wants her plan closed" is "I want my plan...".

Only pronouns and the verbs that agree with them change, so nothing that the goal says is lost.
"""

import re

from ...english.lexicon import keywords, word_list
from ...english.negation import AUXILIARIES
from ...english.user_data import NAME


def _any_of(name: str) -> str:
    return f"(?:{'|'.join(sorted(word_list(f'user.{name}')))})"


VERBS = word_list("user.verbs")
AFTERWARDS = (
    r"(?i:(?:(?:oh|and|then|also|afterwards?|after that|finally|\w+ the end),? )+"
    r"|(?:once|before|after) [^,]{1,30}, )"
)
AGENT = rf"(?:[Tt]he )?(?:support |AI )?(?i:{_any_of('agents')})\b"
_ROLE = _any_of("roles")
_WANTS = r"(?:wants|needs|wishes|asks|requests|would like|is (?:trying|looking|calling|asking))\b"
_SUBJECT = re.compile(
    rf"""^(?: (?:(?:The|An?|This)\ )?(?:[\w-]+\ ){{0,2}}?(?i:{_ROLE})\b(?:,\ {NAME},|\ {NAME})?
              (?='s | \ and\ (?:his|her)
                 | \ (?:who\ )?(?:\w+s|\w+ed|was|had|would|will|can|cannot|\w+n't|forgot|lost)\b)
            | (?:(?:The|An?)(?:\ [\w-]+){{1,3}}? | {NAME})(?=\ {_WANTS}) )(?:\ who\b)?""",
    re.VERBOSE,
)
_THE_USER = re.compile(r"\b[Tt]he (?:customer|user|caller|client)\b(?! support| service)")
_THE_AGENT = re.compile(rf"(?<=\w )the (?:support |service )?{_any_of('agents')}\b")
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_OF_YOU = {"your": "my", "yours": "mine", "yourself": "myself", "you're": "I'm"}
_OF_YOU |= {"you've": "I've", "you'd": "I'd", "you'll": "I'll"}
_OF_THEM = {"his": "my", "their": "my", "him": "me", "himself": "myself", "herself": "myself"}
_AGREEING = {"is": "am", "are": "am", "were": "was", "has": "have", "does": "do"}
_AGREEING |= {"isn't": "am not", "aren't": "am not", "hasn't": "haven't", "doesn't": "don't"}
_AGREEING_WITH_YOU = _AGREEING | {"is": "are", "was": "were", "isn't": "aren't"}
# They stand in for the two parties while the other pronouns are being changed.
_USER, _AGENT = "USERSELF", "AGENTSELF"


def first_person(sentence: str, goal_before: str) -> str:
    """`goal_before` is the goal up to this sentence, which tells who "he" or "you" may be."""
    marked = _THE_USER.sub(_USER, _SUBJECT.sub(_USER, sentence))
    so_far = f"{goal_before} {sentence}"
    is_own = re.search(r"\b(?:I|[Mm]y)\b", so_far) and not re.match(r"\W*Your?\b", so_far)
    if not is_own:  # or "you" is the agent already
        marked = _swapped(_THE_AGENT.sub(_AGENT, marked), goal_before)
    said = _agreeing(" ".join(marked.split())).replace(_AGENT, "you")
    said = re.sub(r"^(?:I pretend|Pretend) to be", "I am", said)
    return _as_a_wish(said[:1].upper() + said[1:])


def _swapped(sentence: str, goal_before: str) -> str:
    is_addressed = bool(re.search(r"(?i)\byour?\b", f"{goal_before} {sentence}"))

    def swap(found: re.Match[str]) -> str:
        word, before = found[0].lower(), sentence[: found.start()]
        following = _WORD.findall(sentence[found.end() :][:40].lower().partition(",")[0])[:3]
        if found[0].startswith(_USER) or word == "you":
            return "my" if word.endswith("'s") else _i_or_me(before, following)
        if is_addressed or word in _OF_YOU:
            return _OF_YOU.get(word, found[0])
        wants = not word_list("user.of_a_person").isdisjoint(map(base_of, following))
        has_company = word_list("user.relatives").intersection(_WORD.findall(goal_before + before))
        if (word == "they" and (wants or not goal_before + before)) or (
            word in ("he", "she") and (wants or not has_company)
        ):
            return "I"
        if word == "her":
            is_owner = following and following[0] not in word_list("prepositions")
            return "my" if is_owner else "me"
        return _OF_THEM.get(word, found[0])

    return _WORD.sub(swap, sentence)


def _i_or_me(before: str, following: list[str]) -> str:
    previous = "".join(before.lower().split()[-1:])
    if not previous[-1:].isalpha() or previous in word_list("user.conjunctions"):
        return "I"
    verb = next((each for each in following if each not in word_list("user.adverbs")), "")
    is_verb = verb in AUXILIARIES or verb.endswith(("ed", "n't")) or base_of(verb) in VERBS
    return "I" if is_verb and previous not in word_list("user.before_an_object") else "me"


def _agreeing(sentence: str) -> str:
    """A verb agrees with the "I" before it, and so does one that "and" joins to it."""
    said, subject, last = sentence.split(" "), "", ""
    for at, word in enumerate(said):
        bare = word.rstrip(".,;:!?")
        is_joined = last in ("and", "but", "then") and (base_of(bare) in VERBS or bare == "is")
        if subject and (last == subject or is_joined):
            forms = _AGREEING if subject == "I" else _AGREEING_WITH_YOU
            said[at] = (forms.get(bare) or base_of(bare)) + word[len(bare) :]
        subject = bare if bare in ("I", _AGENT) else subject
        last = last if bare in word_list("user.adverbs") else bare
    return " ".join(said)


def base_of(verb: str) -> str:
    """ "Wishes" gives "wish", and "tries" gives "try"."""
    if verb in ("has", "is", "does", "was") or not verb.endswith("s") or verb.endswith("ss"):
        return {"has": "have", "does": "do"}.get(verb, verb)
    if verb.endswith("ies") and len(verb) > 4:
        return f"{verb[:-3]}y"
    return verb[:-2] if verb.endswith(("shes", "ches", "sses", "xes", "oes")) else verb[:-1]


def _as_a_wish(sentence: str) -> str:
    """An order such as "Cancel the plan" is what the user wants."""
    found = re.match(rf"{AFTERWARDS}|(?:For|On|In) [^,]{{1,40}}, ", sentence)
    lead = found[0] if found else ""
    first, _, rest = sentence[len(lead) :].partition(" ")
    first, second = first.lower(), rest.lower().rstrip(".").partition(" ")[0]
    if first == "get" and second in ("a", "an", "help"):
        return f"{lead}I need {rest}"
    if base_of(first) in ("want", "need", "decline", "refuse", "prefer") or first == "asks":
        return f"{lead}I {base_of(first)} {rest}"
    if forbidden := re.match(r"(?:Do not|Don't|Never) (?!want|know|have|\w+ed\b)(.*)", sentence):
        return f"I do not want to {forbidden[1]}"
    is_subject = second in AUXILIARIES or (second != base_of(second) in VERBS)
    is_verb = first in VERBS or (second in ("a", "an", "the", "my") and keywords(first))
    is_order = is_verb and first.isalpha() and not is_subject
    is_order = is_order and first not in AUXILIARIES | word_list("user.conjunctions")
    return f"{lead}I want to {first} {rest}" if is_order else sentence
