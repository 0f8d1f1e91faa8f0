"""A scenario's goal, as the user would say it."""

import re
from functools import cache, lru_cache

from simmock.mockserver.reading.fields.vocabulary import load_table
from simmock.mockserver.reading.text import sentences

_TOKEN = re.compile(r"([^\W\d_]+(?:'[a-z]+)?)")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b")
_IRREGULAR = {"is": "am", "are": "am", "were": "was", "has": "have", "does": "do", "goes": "go"}
_IRREGULAR |= {"isn't": "am not", "aren't": "am not", "weren't": "wasn't", "hasn't": "haven't"}
_IRREGULAR |= {"doesn't": "don't"}
_AUXILIARIES = frozenset({*_IRREGULAR, "was", "had", "would", "will", "can", "cannot", "can't"})
_PAST = frozenset({"bought", "lost", "forgot", "got", "paid", "made", "sent", "left", "found"})
_OWN = {"his": "my", "their": "my", "your": "my", "hers": "mine", "theirs": "mine"}
_OWN |= {"yours": "mine", "him": "me", "them": "me"}
_OWN |= dict.fromkeys(("himself", "herself", "themselves", "themself", "yourself"), "myself")
_CONTRACTED = {"": "I", "s": "I'm", "re": "I'm", "ve": "I've", "d": "I'd", "ll": "I'll"}
_NOT_NOUNS = frozenset(
    {"", "a", "an", "the", "to", "that", "for", "with", "about", "and", "in", "on", "twice", "by"}
    | {"of", "at", "if", "when", "how", "what", "why", "back", "up", "know", "get", "find"}
)
_TAKES_A_PERSON = re.compile(r"(?:charg|bill|tell|told|help|call|email|contact|giv|gave|owe|let)")
_TAKES_SUBJECT = frozenset({"", "and", "but", "because", "that", "if", "when", "so", "as", "since"})
_WISHES = frozenset({"want", "need", "would", "wish"})
_DETERMINERS = frozenset(
    {"the", "my", "some", "two", "three", "of", "for", "new", "ordered", "bought"}
)
_NOT_NAMES = frozenset(
    {"i", "he", "she", "they", "you", "you're", "you've", "they're", "she's", "he's", "it", "the"}
    | {"a", "an", "their", "his", "her", "your", "there", "after", "hello", "hi", "please", "agent"}
)
_NOT_NAMED_SO = frozenset({"package", "internet", "account", "card", "payment", "app", "refund"})
_OURS = {"they": "we", "their": "our", "them": "us", "theirs": "ours", "themselves": "ourselves"}
_OURS |= {"they're": "we're", "they've": "we've", "they'd": "we'd"}
_AGENT_ACTS = re.compile(
    r"((?:^|\b(?:that|if|whether|how|sure|ensure|verify) )you(?: \w+ly| never| always)?) ([\w']+)"
    r"(?:((?:(?! I | that | which ).){0,80}? and) (\w+))?"
)
_TITLE_ENDS = ("inquiry", "enquiry", "request", "question", "issue", "problem")


@cache
def _words(group: str) -> frozenset[str]:
    return frozenset(load_table("goal")[group].split())


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    role, agent = "|".join(sorted(_words("roles"))), "|".join(sorted(_words("agents")))
    name = r"(?-i:[A-Z][a-z]+(?: [A-Z][a-z]+)?)"
    described = rf"(?:(?:an?|the|this) (?:[\w-]+,? ){{0,3}}?)?(?:{role})\b"
    # Whatever the noun, only a person is a "who" or wants something.
    anyone = (
        rf"(?:an?|the)(?: (?!(?:{agent})\b)[\w-]+){{1,3}}?(?= (?:who|whose|wants|would like)\b)"
    )
    introduction = (
        rf"(?:(?:you are|you're|act as|play|simulate|as) (?:{name}, )?)?(?:{described}|{anyone})"
        rf"(?:(?: named| called|,) {name},?)?(?:,? (?:who|that)\b)?(?!'s)"
    )
    return (
        re.compile(introduction, re.IGNORECASE),
        re.compile(r"(?:\b(?:the|this) |^(?=\w+'s))(?:customer|user|caller)\b('s)?", re.IGNORECASE),
        re.compile(rf"(?:\bthe (?:support |AI )?|^)(?:{agent})\b('s)?", re.IGNORECASE),
    )


@lru_cache(maxsize=1024)
def in_first_person(goal: str) -> str:
    """Turn "The customer wants a refund for their order" into "I want a refund for my order."."""
    goal = " ".join(goal.replace("’", "'").split())
    if _FIRST_PERSON.search(goal) and not _patterns()[1].match(goal):
        return _finished(goal)
    speaker = _Speaker()
    return " ".join(_finished(speaker.say(sentence)) for sentence in sentences(goal))


def _finished(sentence: str) -> str:
    closed = sentence.rstrip("\"')").endswith((".", "!", "?"))
    return sentence[:1].upper() + sentence[1:] + ("" if closed else ".")


def _base_form(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    if verb.endswith(("sses", "shes", "ches", "xes")):
        return verb[:-2]
    return verb[:-1] if verb.endswith("s") and not verb.endswith(("ss", "was")) else verb


def _is_finite(word: str) -> bool:
    """Whether a word is a verb that follows its subject: "wants", "is", "ordered"."""
    inflected = word.endswith("s") and _base_form(word) in _words("verbs")
    return inflected or word in _AUXILIARIES or word in _PAST or word.endswith("ed")


class _Speaker:
    """Rewrites a goal sentence by sentence, remembering whom a pronoun could mean."""

    def __init__(self) -> None:
        self._name: str | None = None
        self._begun = False
        self._others_named = False
        self._things_named = False
        self._is_pair = False

    def say(self, sentence: str) -> str:
        if pair := _as_pair(sentence):
            self._is_pair = True
        sentence = pair or self._with_subject(sentence)
        _, the_user, the_agent = _patterns()
        sentence = the_user.sub(lambda match: "their" if match[1] else "\0", sentence)
        if self._name:
            sentence = re.sub(
                rf"\b{self._name}\b('s)?", lambda m: "their" if m[1] else "\0", sentence
            )
        parts = _TOKEN.split(sentence.replace("\0", "I"))
        self._rewrite(parts)
        self._begun = True
        said = the_agent.sub(lambda match: "your" if match[1] else "you", "".join(parts))
        said = re.sub(r"^I (ask|call|contact|request)\b", r"I'm \1ing", said)
        said = _AGENT_ACTS.sub(_agent_acts, said)
        verb = r"\byou (is|has|does|needs|\w+s(?= (?:the|me|my|a)\b))\b"
        return re.sub(verb, lambda match: f"you {_for_you(match[1])}", said)

    def _with_subject(self, sentence: str) -> str:
        """The sentence with "I" where it begins by naming the user, or by leaving them out."""
        first, second, third, *_ = [*sentence.split(" ", 3), "", ""]
        word, lowered = first.lower().rstrip(","), sentence[:1].lower() + sentence[1:]
        introduced = None if self._is_another(sentence) else _patterns()[0].match(sentence)
        if introduced and (said := _after_introduction(sentence, introduced.end())):
            return said
        is_title = second not in _DETERMINERS | _NOT_NOUNS and sentence.endswith(_TITLE_ENDS)
        if word == "get" and second.rstrip(".") in ("help", "a", "an", "some", "information"):
            return f"I {'also ' * self._begun}need {sentence[4:]}"
        if word in _words("verbs") and not (_is_finite(second) or is_title or "?" in sentence):
            return f"I {'also ' * self._begun}want to {lowered}"
        if word == "to" or (word.endswith("ing") and _is_gerund(word)):
            return f"I {'want' if word == 'to' else 'am'} {lowered}"
        if word.endswith("s") and _base_form(word) in _words("verbs") - {"return", "order"}:
            return f"I {lowered}"
        if (
            self._begun
            or word.removesuffix("'s") in _NOT_NAMES | _words("roles")
            or sentence.endswith("?")
        ):
            return sentence
        if first.istitle() and word not in _words("verbs") and word not in _NOT_NAMED_SO:
            if _is_finite(second) and second not in _words("of_things"):
                self._name = first
                return sentence
            if second.istitle() and _is_finite(third):
                self._name = f"{first}(?: {second})?"
                return sentence
        is_clause = any(word in _AUXILIARIES for word in sentence.split())
        return sentence if is_clause else f"I need help with this: {lowered}"

    def _is_another(self, sentence: str) -> bool:
        return self._begun and not sentence.lower().startswith(("you", "the c", "the u", "c", "u"))

    def _rewrite(self, parts: list[str]) -> None:
        """Change pronouns and their verbs in place. Words are at the odd positions."""
        is_subject = False
        for at in range(1, len(parts), 2):
            word = parts[at].lower()
            before = parts[at - 2].lower() if at > 1 and parts[at - 1] == " " else ""
            after = [following.lower() for following in parts[at + 2 : at + 8 : 2]] or [""]
            if parts[at + 1] != " ":
                after = [""]
            if own := self._pronoun(word, before, after):
                parts[at] = own
                if own == "I" and not (self._is_pair and before == "and"):
                    is_subject = True
                    _agree(parts, at + 2)
            elif is_subject and word in ("and", "but") and _continues_subject(after):
                _agree(parts, at + 2)
            elif word in ("which", "it", "who", "that", "because"):
                is_subject = False
            self._others_named |= word in _words("others")
            self._things_named |= before in _DETERMINERS and _is_plural(word, after[0])

    def _pronoun(self, word: str, before: str, after: list[str]) -> str | None:
        pronoun, _, contraction = word.partition("'")
        # Once a mother or a friend is named, "she" is the user only in "she wants".
        is_unclear = self._others_named and pronoun in ("he", "she", "him", "his", "her")
        if is_unclear and (before or _base_form(after[0]) not in _WISHES):
            return "my" if pronoun in ("his", "her") and after[0] in _words("others") else None
        if pronoun == "they" and self._things_named and _words("of_things").intersection(after):
            return None
        if word == "them" and self._things_named and not _TAKES_A_PERSON.match(before):
            return None
        if self._is_pair and word in _OURS:
            return _OURS[word]
        if word == "her":
            return "me" if after[0] in _NOT_NOUNS else "my"
        if pronoun in ("i", "he", "she", "they", "you"):
            if pronoun in ("i", "you") and not contraction and _is_object(before, after[0]):
                return "me"
            return _CONTRACTED.get(contraction)
        return _OWN.get(word)


def _is_plural(word: str, after: str) -> bool:
    return any(w.endswith("s") and not w.endswith(("ss", "us", "is", "as")) for w in (word, after))


def _is_gerund(word: str) -> bool:
    return not {word[:-3], word[:-3] + "e", word[:-4]}.isdisjoint(_words("verbs") - {"book"})


def _is_object(before: str, after: str) -> bool:
    if before in _TAKES_SUBJECT:
        return False
    return bool(_TAKES_A_PERSON.match(before)) or after in _NOT_NOUNS - {"know", "get", "find"}


def _continues_subject(after: list[str]) -> bool:
    verb = next((word for word in after if word not in _words("adverbs")), "")
    return _is_finite(verb) and after[1:2] not in (["are"], ["were"], ["of"])


def _as_pair(sentence: str) -> str | None:
    """Turn "The passenger and her husband missed..." into "My husband and I missed..."."""
    other = rf"(?:[\w-]+ ){{0,2}}?(?:{'|'.join(sorted(_words('others')))})s?"
    pair = re.match(rf"((?:[\w-]+ ){{1,4}}?)and (?:his|her|their) ({other})(?= )", sentence)
    if not pair or pair[1].split()[0].lower() in _words("verbs"):
        return None
    is_user = _patterns()[0].fullmatch(pair[1].strip()) or pair[1].istitle()
    return f"My {pair[2]} and I{sentence[pair.end() :]}" if is_user else None


def _after_introduction(sentence: str, end: int) -> str | None:
    """What follows "You are a customer who" or "The user", with "I" before it."""
    rest = sentence[end:]
    first = rest.split(" ", 2)[1] if rest.startswith(" ") else ""
    if rest.startswith(", I "):
        return rest[2:]
    if sentence[:end].endswith(("who", "that")) or _is_finite(first) or first in _words("adverbs"):
        return f"I{rest}"
    if first.endswith("ing"):
        return f"I am{rest}"
    if first == "whose":
        clauses = re.sub(r" (wants|needs|would|asks)\b", r" and I \1", rest, count=1)
        return clauses.replace(" whose", "their", 1)
    if first == "with":
        return rest.replace(" with", "I have", 1)
    is_verb = first in ("should", "must", "did", "didn't", "could") or first.endswith("s")
    return f"I{rest}" if is_verb else None


def _agree(parts: list[str], at: int) -> None:
    """Make the verb at or after this position agree with "I"."""
    while at < len(parts) and (parts[at] in _words("adverbs") or parts[at].endswith("ly")):
        at += 2
    if at < len(parts) and parts[at - 1] == " ":
        parts[at] = _base_form(parts[at])


def _agent_acts(match: re.Match[str]) -> str:
    """Turn "that you refuses and offers" into "that you refuse and offer"."""
    subject, verb, between, second = match.groups("")
    rest = f"{between} {_for_you(second) if _is_finite(second) else second}" if second else ""
    return f"{subject} {_for_you(verb)}{rest}"


def _for_you(verb: str) -> str:
    irregular = {"is": "are", "are": "are", "isn't": "aren't", "was": "were", "were": "were"}
    return irregular.get(verb) or (verb if verb in ("aren't", "weren't") else _base_form(verb))
