"""Changing the person of a goal: "She wants her refund" becomes "I want my refund"."""

import re
from functools import cache

from simmock.mockserver.english.fields.prose import NAME
from simmock.mockserver.english.fields.vocabulary import load_table
from simmock.mockserver.english.questions.cues import pattern
from simmock.mockserver.english.text import normalised, sentences, word_set

AGENT = "AGENT"
"""Stands for the agent in a goal, until `addressed` makes it "you"."""

GOAL_WORDS = load_table("goal", __package__)
VERBS = word_set(GOAL_WORDS["verbs"])
_MEN, _WOMEN = (word_set(f"{GOAL_WORDS[sex]} {GOAL_WORDS['others']}") for sex in ("men", "women"))
_BELONGINGS = word_set("own account policy card plan order booking subscription")
_OF_THINGS = word_set(GOAL_WORDS["of_things"])


def any_of(group: str) -> str:
    """A pattern for any word of a list in goal.toml."""
    return f"(?:{'|'.join(GOAL_WORDS[group].split())})"


def caseless(source: str) -> re.Pattern[str]:
    return pattern(source, re.IGNORECASE)


ADVERBS = rf"(?:(?:{any_of('adverbs')}|(?!apply|reply|supply)\w{{2,}}ly) )*"
_IRREGULAR = {"is": "am", "are": "am", "were": "was", "has": "have", "does": "do", "goes": "go"}
_IRREGULAR |= {"isn't": "am not", "aren't": "am not", "weren't": "wasn't", "hasn't": "haven't"}
_IRREGULAR |= {"doesn't": "don't"}
_FINITE = word_set("was had would will can cannot can't should must did didn't could bought lost")
_FINITE |= word_set("forgot got paid made sent left found") | set(_IRREGULAR)
_OWN = dict.fromkeys(("his", "her", "their", "your"), "my") | {"him": "me", "them": "me"}
_OWN |= dict.fromkeys(("hers", "theirs", "yours"), "mine")
_OWN |= dict.fromkeys(("himself", "herself", "themselves", "themself", "yourself"), "myself")
_OURS = {"they": "we", "their": "our", "them": "us"}
_CONTRACTED = {"": "I", "s": "I'm", "re": "I'm", "ve": "I've", "d": "I'd", "ll": "I'll"}
_BEFORE_OBJECT = caseless(r"""(?:to|for|with|from|at|by|of|on|about|(?:charg|bill|tell|told|help
        |call|email|contact|giv|gave|owe|let|ask|send|sent|offer|refund|transfer|cost|\w*grad|inform
        |show|allow|connect|compensat|reimburs|put|get|mov|switch|enrol|guid|walk|sav)(?:e[sd]?|s
        |ing|red)?)$""")
_NO_NOUN = word_set("a an the to that for with about and in on twice by of at if when how what up")
_PRONOUN = caseless(r"""\b(?:you(?:rs?|rself)?|s?he|hi[ms]|hers?|they|them|theirs?
      |\w+sel(?:f|ves))\b('\w+)?""")
_QUOTED = re.compile(r"""(?<!\w)(?:'[^']{8,}'|"[^"]+")(?!\w)""")
_THE_AGENT = caseless(rf"""(?:\b(?:the|this|our) (?:(?:customer |service |support |virtual |AI )*)|^
      |(?<=, )|(?<=\bif )|(?<=when )|(?<=until )){any_of("agents")}\b(?: agent| assistant)?""")
_DESCRIBED = rf"(?:(?:an?|the|this) (?:[\w-]+,? ){{0,3}}?|\w+ )??(?P<role>{any_of('roles')})\b"
_INTRODUCTION = caseless(rf"""(?:(?:you are|you're|act as|play|simulate|as) (?:(?-i:{NAME}), )?)?
    (?:{_DESCRIBED}(?! (?:service|support|account|id)\b)|(?:an?|the)(?: (?!{AGENT})[\w-]+){{1,4}}?
    (?=,? (?:who|whose|wants|would like|needs|asks|calls|tries|attempts|requests|reports|complains
        |demands|is (?:call|try|look|ask)ing)\b))(?:(?: named| called|,)? (?P<name>(?-i:{NAME})),?)?
    (?P<who>,? (?:who|that)\b)?(?!')""")
_ORDER_TO_AGENT = caseless(rf"""{ADVERBS}(\w+) (?!that|whether|if|how)(?:\w+ ){{0,3}}?(?:the
      |an?) (?:user|customer|caller|patient)\b""")
_ONLY_VERBS = "|".join(sorted(VERBS - word_set(GOAL_WORDS["also_nouns"])))
_TIDYINGS = [
    (caseless(r"\b(do|ca|wo|does|did|is)nt\b"), r"\1n't"),
    (caseless(r"\bwanna\b"), "want to"),
    (caseless(r"(?<!the)(?<! a) '?(?:cause|cuz|coz)(?= (?:I|you|your|my|it|the)\b)"), " because"),
    (caseless(r"\bits(?= (?:too|not|an?|the)\b)"), "it's"),
    (caseless(r"(?<!\()\b(because|since) (?=no longer|not )"), r"\1 it is "),
    (caseless(r"\b(because|since) (ordered|bought) "), r"\1 it was \2 "),
    (caseless(rf"\b(wants?|needs?|(?:'d|would) like) (?=(?:{_ONLY_VERBS})\b)"), r"\1 to "),
]
_COMPANION = rf"(?:\w+ )?(?:{'|'.join(sorted(_MEN | _WOMEN))})"
_COUPLE = re.compile(rf"^I and (?:his|her|their) ({_COMPANION})\b")
PAIR = re.compile(rf"My {_COMPANION} and I\b")
_LATER_VERB = re.compile(rf"(?:,| and| but| so| or) {ADVERBS}([\w']+)\b(?! (?:are|were|of)\b)")
_NEW_SUBJECT = re.compile(rf"\b(?:which|that|who|it|because|they|{AGENT})\b(?! (?:and|but)\b|,)")


@cache
def base_form(verb: str) -> str:
    """The form that goes with "I"."""
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if verb.endswith(("ss", "was")):
        return verb
    return re.sub(r"(?:(?<=ss|sh|ch)|(?<=x))es$|s$", "", re.sub(r"(?<=..)ies$", "y", verb))


def is_finite(word: str) -> bool:
    """Whether a word is a verb that follows its subject: "wants", "is", "ordered"."""
    is_inflected = word.endswith("s") and base_form(word) in VERBS and word not in VERBS
    return is_inflected or word in _FINITE or word.endswith("ed")


def _tidied(sentence: str) -> str:
    """A hasty sentence in standard English."""
    for hasty, standard in _TIDYINGS:
        sentence = hasty.sub(standard, sentence)
    return sentence


def in_first_person(goal: str) -> list[str]:
    """The goal's sentences, with "I" for the user and `AGENT` for the agent."""
    said = [" ".join(text.split()).lstrip("-*• ") for text in sentences(normalised(goal))]
    said = [_THE_AGENT.sub(AGENT, _tidied(text)) for text in said if re.search(r"[^\W\d]", text)]
    if said and (order := _ORDER_TO_AGENT.match(said[0])) and order[1].lower() in VERBS:
        said[0] = f"{AGENT} should {said[0][0].lower()}{said[0][1:]}"
    whole = _QUOTED.sub("", " ".join(said))
    if re.search(r"\b(?:I|[Mm]y|me)\b", whole) and not re.match(r"(?i)you|the (?:cus|use)", whole):
        return [re.sub(r"\b[Yy]ou(r)?\b", lambda m: AGENT + "'s" * bool(m[1]), s) for s in said]
    speaker = _Speaker(is_addressed=re.search(r"(?i)\byour?\b", whole) is not None)
    return list(map(speaker.say, said))


def addressed(text: str) -> str:
    """The text as it is said to the agent."""

    def agree(match: re.Match[str]) -> str:
        verb = {"is": "are", "was": "were", "isn't": "aren't"}.get(match[2])
        return f"you {match[1]}{verb or (base_form(match[2]) if is_finite(match[2]) else match[2])}"

    text = re.sub(rf"{AGENT} ({ADVERBS})([\w']+)", agree, text.replace(f"{AGENT}'s", "your"))
    return text.replace(AGENT, "you")


class _Speaker:
    """Rewrites a goal sentence by sentence, remembering whom a pronoun could mean."""

    def __init__(self, is_addressed: bool) -> None:
        self._is_addressed = is_addressed
        """Whether the goal calls the user "you", so that "she" is always somebody else."""
        self._names = ["(?:the|this) (?:customer|user|caller)", "^(?:customer|user|caller)"]
        self._earlier = ""

    def say(self, sentence: str) -> str:
        sentence = self._with_subject(sentence)
        the_user = re.compile(
            rf"(?i)\b(?:{'|'.join(self._names)})\b('s)?(?! (?:id|service|support|care)\b)"
        )
        sentence = the_user.sub(lambda match: "my" if match[1] else "I", sentence)
        sentence = re.sub(
            r"(\w+) I\b", lambda m: f"{m[1]} me" if _BEFORE_OBJECT.match(m[1]) else m[0], sentence
        )
        sentence = _COUPLE.sub(r"My \1 and I", sentence)
        sentence = _PRONOUN.sub(self._pronoun, sentence)
        self._earlier += f" {sentence}"
        return sentence if PAIR.match(sentence) else _agreeing(sentence)

    def _with_subject(self, sentence: str) -> str:
        """The sentence with "I" where it begins by introducing the user."""
        is_first = not self._earlier
        if is_first and (owner := re.match(rf"(?i)(?:the|an?) ({any_of('roles')})'s", sentence)):
            self._names.append(f"the {owner[1]}")
            return f"My{sentence[owner.end() :]}"
        if (is_first or sentence.startswith("You")) and (found := _INTRODUCTION.match(sentence)):
            rest = sentence[found.end() :]
            word = rest.split(" ", 2)[1] if rest.startswith(" ") else ""
            self._names += [f"the {found['role']}"] if found["role"] else []
            self._names += [found["name"]] if found["name"] and not self._is_addressed else []
            if word == "whose":
                rest = re.sub(r" (wants|needs|would|asks)\b", r" and I \1", rest, count=1)
                return rest.replace(" whose", "my", 1)
            if word == "with" or word.endswith("ing"):
                return re.sub(
                    r",? (?:who )?(?=wants|needs|would|asks)",
                    " and ",
                    f"I am{rest}".replace("am with", "have", 1),
                    count=1,
                )
            if (
                found["who"]
                or is_finite(word)
                or re.fullmatch(rf"and|{ADVERBS}", f"{word} ")
                or word == "and"
            ):
                return "I" + re.sub(r"^ and(?! (?:his|her|their) )", "", rest)
            return rest[2:] if rest.startswith(", ") and sentence.startswith("As") else sentence
        named = (
            re.match(
                rf"(?:(?:M[rs]s?|Dr)\.? )?({NAME})(?:, [^,]+,)? {ADVERBS}(and(?= h[ie])|[\w']+)",
                sentence,
            )
            if is_first
            else None
        )
        if (
            named
            and not self._is_addressed
            and (is_finite(named[2]) or named[2] == "and")
            and named[2] not in _OF_THINGS
        ):
            first = named[1].split()[0]
            if first.lower() not in VERBS | word_set(GOAL_WORDS["not_names"]):
                self._names += [named[1], first]
                return f"I {sentence[named.start(2) :]}"
        return sentence

    def _pronoun(self, match: re.Match[str]) -> str:
        word, _, contraction = match[0].lower().partition("'")
        lead = match.string[: match.start()]
        before = lead.rsplit(" ", 2)[-2] if lead.endswith(" ") else ""
        after = re.findall(r"[\w'-]+|[,.;]", match.string[match.end() : match.end() + 30]) or ["."]
        if word.startswith("you") != self._is_addressed or (
            not self._is_addressed and _means_another(word, self._earlier + lead, before, after)
        ):
            return match[0]
        is_object = after[0] in _NO_NOUN or not after[0][0].isalnum()
        is_object |= (
            word == "you" and bool(_BEFORE_OBJECT.match(before)) and not is_finite(after[0])
        )
        if word in ("her", "you") and is_object and not contraction:
            return "me"
        if word in _OURS and PAIR.match(self._earlier.strip() or match.string):
            return _OURS[word]
        return _OWN.get(word) or (_CONTRACTED.get(contraction, "I") if "sel" not in word else word)


def _means_another(word: str, earlier: str, before: str, after: list[str]) -> bool:
    if word in ("they", "them"):  # they may be things: "the shoes... they arrived damaged"
        things = re.search(
            r"(?i)\b(?:the|my|some|two|of|for|new|ordered|bought) (?:[\w-]+ ){0,2}?\w+[^\Wsui]s\b",
            earlier,
        )
        is_thing = _OF_THINGS.intersection(after[:3]) or (
            before in ("because", "as", "since", "but")
            and after[0] in ("are", "were")
            and after[1:2] != ["charged"]
        )
        return bool(
            things
            and (
                is_thing
                if word == "they"
                else not re.match("charg|bill|t[eo]l|help|call|giv|gave|let", before)
            )
        )
    others = _MEN if word in ("he", "him", "his", "himself") else _WOMEN
    if word.startswith("the") or others.isdisjoint(re.findall(r"\w+", earlier)):
        return False
    # Once a mother or a friend is named, "she" is the user only in "she wants" or "her son".
    if word in ("his", "her"):
        return (_MEN | _WOMEN | _BELONGINGS).isdisjoint(after[:2])
    return word == "him" or base_form(after[0]) not in (
        "want",
        "need",
        "would",
        "wish",
        "ask",
        "prefer",
    )


def _agreeing(sentence: str) -> str:
    """Make the verbs of "I" agree with it, the later ones in "I want X and asks for Y" too."""
    pieces = re.split(r"(?=\bI[ '])", sentence)
    for at, piece in enumerate(pieces):
        if first := re.match(rf"I(?: {ADVERBS}|(?='))([\w']+)", piece):
            end = new.start() if (new := _NEW_SUBJECT.search(piece, first.end())) else len(piece)
            own = _LATER_VERB.sub(_agree_later, piece[first.end() : end])
            rest = re.sub(
                rf"((?:and|but) {ADVERBS}(?:want|need|ask|wishe|insist|demand))s\b",
                r"\1",
                piece[end:],
            )
            pieces[at] = piece[: first.start(1)] + base_form(first[1]) + own + rest
    return "".join(pieces)


def _agree_later(match: re.Match[str]) -> str:
    return match[0].removesuffix(match[1]) + (
        base_form(match[1]) if is_finite(match[1]) else match[1]
    )
