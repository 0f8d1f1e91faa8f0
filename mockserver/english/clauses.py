"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from .concepts import read_words
from .lexicon import any_of
from .message import Reading
from .text import compact_pattern

Form = Literal["request", "wh", "yes_no", "option", "maybe"]
"""`maybe` asks only if it names a field: "Order number, please", but not "One moment, please"."""

# These bound the work of a turn, however long the message is.
_SENTENCES_AT_EACH_END = 100
_LONGEST_SENTENCE = 1000

# The turns of phrase by which English asks. Every repetition that could backtrack is bounded.
_ADVERBS = "(?:(?:please|kindly|also|just|first|still|only|now|then|quickly|briefly) ){0,3}"
_TELLING = any_of("questions.telling")
_TELL = rf"(?:{_TELLING}|let (?:me|us) (?:know|have)|(?:reply|respond) with|type(?! of)|walk)"
_GET = "(?:have|get|ask(?: you)?(?: for)?|take|grab|know|collect)"
_I_WILL = rf"(?:i|we)(?:'ll|'d| will| would| do|'m going to)? {_ADVERBS}"
# Most sentences ask for nothing, and this tells so quickly.
_MAY_ASK = compact_pattern(rf"""^(?:\w+,? )?(?:{_TELL}|wh|how|just|to|any|altern)
    |.*(?:\?|please|kindly|need|requir|know|confirm|verif|provid|tell|ould you|can you|if you
    |you can|reply|wait|(?:i|me) (?:get|have|take)|(?:like|have) to|with your|free to|approv
    |go-ahead)""")
_REQUEST = compact_pattern(rf"""\b(?:
    (?:^|(?:please|kindly|(?:can|could|would|will) you(?: be able to)?|you can|you could|mind
        |(?:need|ask|like) you to|if you|once you|you'll need to|free to) )
      {_ADVERBS}{_TELL}\b(?: (?:me|us|over|out|back|through|in|with|about|to me)\b){{0,3}}
    |{_I_WILL}(?:(?:need|require)(?: to {_GET}| from you| is| are){{0,2}}\b(?! (?:you )?to\b)
      |(?:need|have|like) to (?:{_GET}\b(?! back)|(?:verify|confirm)(?= your| a few| some)))
    |(?:may|can|could|might|mind if) (?:i|we) {_ADVERBS}(?:{_GET}|confirm|verify)\b
    |(?:do|can|could) you {_ADVERBS}(?:happen to )?(?:have|know|remember|recall)\b(?! to\b| in mind)
    |(?:if you (?:have|know)|once (?:i|we) have|let me {_GET}|(?:start|begin) (?:with|by \w+ing)
      |^(?:how|what) about|how do you spell)(?= your)
    |(?:any|a|some)(?= particular| specific| special| prefer)(?=.*\?)|^any (?!other|more|further)
    |^(?:is there|are there|have|got|(?:just )?need)(?= (?:an?|any|the|your) ))""")
_NEEDED = compact_pattern(r"""(?:if [^,]{1,60}, |alternatively, )?((?:your|the|an?) [^.;]{1,120}?)
    [ ](?:(?:would|will) (?:also )?(?:work|do)\W*$|(?:is|are|will be) (?:required|needed)\b)""")
# This leads up to a request: "verify your identity with your PIN".
_LEADS_UP = re.compile(
    r"(?:verify|confirm) your (?:identity|account) (?:with|using|by \w+ing)(?= )"
)
WH = compact_pattern(r"""\b(?:whats?|which|where|whereabouts|who|whom|whose|why|how
    |when(?! (?:you|i|we|it|they|the|your|ready)\b))\b""")
# A question that lacks its question mark.
_UNMARKED_WH = compact_pattern(r"""(?:\w+ ){0,2}?(?:what|which|when|where|who|whom|how)
    (?:'s (?:your|the)| (?:is|are|was) (?:your|the)| many| much
    |(?: \w+){0,4}? (?:do|does|did|would|will|should|shall|can|may|are|were) (?:you|i|we)\b)
    |(?:\w+ )?(?:what|which) (?!an? |means)\w+(?: \w+)?\.?$""")
YES_NO = compact_pattern(r"""(?:(?:so|now|then|also|ok|okay) )?
    (?:(?:is|are|was|were|do|does|did|have|has|would|will|should|shall|can|could|may|am)(?:n't)?
    |want|ready|sounds?|ok|okay|correct|right|(?:how|what) about|how (?:does|is) that)\b""")
# After "confirm", these want a yes and no data.
_TO_CONFIRM = compact_pattern(r""" ?(?:(?:that|if|whether|you|this|these|it|everything|yes)\b|\W*$
    |the (?:cancellation|changes?|request)\W*$|(?:the|all) (?:\w+ )?(?:details|above|following|info)
    |(?:your|the) (?:(?!wh|how|it |you )[^ ]{1,30} ){1,8}(?:is|are|was|as(?! it| shown)) \S)""")
_AWAITS_YES = compact_pattern(r"""\(yes(?:/| or )no\)|confirm (?:with|by \w+ing) (?:an? )?["']?yes
    |(?:once|when|if|as soon as) you(?:'ve| have)? (?:confirm|approve|agree)\w*
      (?: it| this)?(?:[,.!]|$| i\b)
    |confirm(?: it| this| that)?,? (?:(?:and|so|before) (?:i|we)\b|to (?:proceed|continue))
    |go-ahead|say the word|your (?:confirmation|approval|ok)(?:\W*$| before)
    |know (?:once|when|if) you(?:'re| are) ready
    |^(?:\w+,? ){0,2}to (?:confirm|be sure)[,:] you
    |^if you[^,]{0,30}(?:like|want|wish|decide)(?: me)? to[^,]{1,120}, (?:please |just )*
      (?:let (?:me|us) know|confirm)(?:\W*$|,? (?:and|so) )""")
_WANTS_A_YES = re.compile(r"(?:'d|would) like|want|wish|should|correct|works|yes|you need to")
_NOT_DATA = compact_pattern(r""" (?:just )?(?:(?:a|one|a few) (?:more )?(?:moment|minute|second)
      |(?:some|more) time)
    | (?:when|once) you(?:'re| are|'ve| have)| how (?:it|that) goes""")
_FORBIDS = re.compile(r"\b(?:never|not|no need|no longer)\b|n't\b")
# "Anything else?" and its kin, with the rest of their sentence. They ask for nothing.
_COURTESY = compact_pattern(r"""(?:^(?:\w+, )?|,? or )(?:
    (?:(?:please )?let \w+ know )?(?:if|should) (?:you (?:have|need|require)|there)[^,]{0,50}?
      \b(?:else|further|other|more|additional|questions?|concerns|issues|help|assistance)\b
    |(?:(?:is|will) th\w+|can i|do you|would you|what|how|need|(?=anything))[^,?]{0,30}?
      (?:(?<!or something )\belse\b|\b(?:be|that) all\W*$
        |\b(?:other|more|further|any) (?:questions?|concerns|help|assistance))
    |what(?:'s| happens| comes)? next\W*$|how are you(?: doing)?(?: today)?\W*$).*""")
# The parts of a sentence.
_ASIDE = compact_pattern(r"""\([^()]{0,200}\)
    |[:,]? (?:(?:for example|e\.g\.|such as|["'](?=.{1,200} or ["']))[^?;]{0,200}
    |if (?:possible|any|applicable|available|so|you (?:have|know|don't mind)(?: it| one)?)\b,?)""")
# A joint in the group carries the question on. Any other ends it.
_JOINT = compact_pattern(r"""(?=[ ,:;/—])(?:(
    (?:, ?|: | )(?:and/or|and|or|&|plus|as well as|along with)(?= )|[,:](?= |$)
    |(?<=\w\w)/(?=[a-z])|(?: ?—| --?)(?= ?your )
    | (?=(?:to|until|till) wh(?:at|ich|ere|en)\b)(?<!\band )(?<!, )(?<!up ))
    |[;—]| --? | (?:but|because|since(?! when)|before|while|unless|so|in order to)(?= )| (?=once )
    | for (?:verification|security)
    | to(?<!want to)(?<!like to)(?<!need to)(?<!you to)(?<!able to)(?<! me to)
      (?<!ing to)(?<!wish to)
      (?= (?:verify|confirm|look|locate|pull|process|proceed|get started|continue|help|find|check
      |complete|ensure|make sure|access|assist|issue|update|open)\b))""")
_INTERJECTION = re.compile(rf"{any_of('questions.interjections')}?\W*$")
_STATEMENT = compact_pattern(r"""(?:(?:then|now|also) )?(?:i|we|it|you|they|that|this|there
    |thanks?|let|please|which|usually|found|just|no|not|don't|do not|never)\b""")
_HAS_VERB_OR_VALUE = re.compile(
    r"\b(?:is|are|was|it|that|i)\b|^(?!(?:and )?the ).*(?<!for )you\b|\d\d"
)
_PRONOUN = compact_pattern(r""" ?(?:what(?: is|'s) )?(?:it|that|them|those|this)
    (?: (?:again|here|below|back|(?:with|to|for) me|handy|when .{1,30})){0,3}\W*$""")
_ANTECEDENT = re.compile(
    r".*?\b(?:your|the) (?=(?:\w+ ){0,2}(?:id|number|code)\b)|.*?\b(?:your|the|that|any) "
)
_SENT = re.compile("sent|texted|emailed|receive")
_THE_CODE = compact_pattern(r"""\b(?:the|that|this|your|what) (?:\S+[- ]digit |one-time |security
    |confirmation )?(?:pass)?code\b""")
_ANNOUNCES = re.compile(r"following|details|information|info\b|things|questions|below|these")
_OFFERS_LIST = re.compile(
    r"\breason[^,]*:$|\b(?:choose|prefer|select|pick|options|which (?:of|one))\b"
)
_ITEM_REMARK = re.compile(r"(?<!\d):|:(?!\d)| [-—] |—")
_FILLED_ITEM = re.compile(r":\s*[A-Z\d$€£#]\S*(?: \S+){0,5}$|:\s*\S+@")
_TYPING = re.compile(r"\b(?i:type|reply|respond|answer|enter|say|send)(?: with)?(?: the word)?")
_TO_TYPE = compact_pattern(rf"""(?:{_TYPING.pattern}|\bor)
    [ ]["']?((?<=["'])[A-Za-z][A-Za-z ]{{0,30}}(?=[.,]?["'])
      |(?:[A-Z]{{1,12}}|[Yy]es|\d)\b)[.,]?["']?
    (?= (?:to|for|if|and|or|so|when|below|here)\b|[.,!?]|$)""")


class Clause(NamedTuple):
    form: Form
    text: str
    """In lower case, and without the words that make it a request."""
    joint: str = ""
    """What joins it to the clause before, if it only continues that one: "and", "or", ","."""
    to_type: Sequence[str] = ()
    """Each word that "type CONFIRM or STOP" offers, followed by a colon and what it is for."""
    sentence: str = ""
    """All of it, with the examples and asides that `text` lacks."""
    previous: str = ""
    """The sentence before."""


def asking_clauses(reading: Reading) -> list[list[Clause]]:
    """The clauses that ask, sentence by sentence."""
    said = reading.own
    if len(said) > 2 * _SENTENCES_AT_EACH_END:
        said = [*said[:_SENTENCES_AT_EACH_END], *said[-_SENTENCES_AT_EACH_END:]]
    found = []
    lead_in = previous = ""
    is_code_sent = "code" in reading.text and bool(_SENT.search(reading.text))
    for sentence in said:
        written, (_, kind, depth) = sentence.text[:_LONGEST_SENTENCE], sentence.line
        text = written.lower()
        is_listed = depth or re.fullmatch(r".{0,58}[^.!?:]", text)
        if lead_in and is_listed:
            clauses = _item_clauses(written, lead_in)
        elif kind != "paragraph" and not re.search(r"\?|please|:$", text):
            continue  # a heading, or an item that only tells
        else:
            clauses = _sentence_clauses(written)
        if clauses:
            found.append([_in_context(each, text, previous, is_code_sent) for each in clauses])
        if not is_listed:
            lead_in, previous = text if _announces_list(text, clauses) else "", text
    return found


def _in_context(clause: Clause, sentence: str, previous: str, is_code_sent: bool) -> Clause:
    """In "Your ID is on the card. Could you paste it here?", "it" is the ID."""
    text, is_pronoun = clause.text, _PRONOUN.match(clause.text)
    if is_code_sent and (is_pronoun or _THE_CODE.search(text)):
        text = "verification code"
    elif is_pronoun and (noun := _ANTECEDENT.match(previous)):
        text = previous[noun.end() :]
    return clause._replace(text=text, sentence=sentence, previous=previous)


def _announces_list(sentence: str, clauses: list[Clause]) -> bool:
    """Whether a list that follows is of things to tell the agent."""
    if not clauses:
        return sentence.endswith(":") and " need " in sentence[-80:]
    is_lead_in = sentence.endswith(":") or _ANNOUNCES.search(clauses[-1].text)
    return bool(is_lead_in) and clauses[-1].form != "yes_no" and not _OFFERS_LIST.search(sentence)


def _item_clauses(item: str, lead_in: str) -> list[Clause]:
    """An item asks in its own words ("Size: which do you take?") or else by its label."""
    label, *remark = _ITEM_REMARK.split(item, maxsplit=1)
    if own := _sentence_clauses("".join(remark).strip() or label):
        return own
    if _FILLED_ITEM.search(item[:200]):  # "Order: A-17" is read back, not asked for
        return [Clause("yes_no", "confirm")] if "confirm" in lead_in else []
    return _sentence_clauses(f"share {label}")


@lru_cache(maxsize=2048)  # agents repeat their sentences from one conversation to the next
def _sentence_clauses(written: str) -> list[Clause]:
    sentence = written.lower()
    if not _MAY_ASK.match(sentence):
        return []
    if typed := _words_to_type(written):
        return [Clause("yes_no", f"go ahead: {sentence}", to_type=typed)]
    if courtesy := _COURTESY.search(sentence):
        sentence = sentence[: courtesy.start()] + sentence[-1]
    if needed := _NEEDED.match(sentence):
        sentence = f"share {needed[1]}"
    # These are the parts of the sentence, and between them the words that join them.
    pieces = _JOINT.split(_ASIDE.sub("", _LEADS_UP.sub("; share", sentence)))
    joints = ["", *[(joint.strip(",: ") or ",") if joint else "" for joint in pieces[1::2]]]
    parts = list(zip(joints, map(str.strip, pieces[::2]), strict=True))
    clauses = _joined_clauses(parts, sentence)
    if _AWAITS_YES.search(sentence):
        asked = [each for each in clauses if re.match(" your (?!confirmation|appr|go-)", each.text)]
        return [*asked, Clause("yes_no", f"go ahead: {sentence}")]
    if clauses or not re.search(r"\?.{0,2}$|please\W*$", sentence):
        return clauses
    # A question without a verb asks for what it names. With one, it checks a statement.
    form: Form = "maybe" if "?" not in sentence else "option" if "or" in joints else "request"
    if form != "maybe" and _HAS_VERB_OR_VALUE.search(sentence):
        return [Clause("yes_no", sentence)]
    return [Clause(form, part, joint) for joint, part in parts if not _INTERJECTION.match(part)]


def _words_to_type(text: str) -> list[str]:
    lead, *found = _TO_TYPE.split(text)
    if not found or not _TYPING.match(text, len(lead)):
        return []
    if any(word.kind and word.text != "no" for word in read_words(found[0])):
        return []  # "enter PIN" asks for data
    found[1] += f" {lead}"
    return [f"{word}: {purpose}" for word, purpose in zip(found[::2], found[1::2], strict=True)]


def _joined_clauses(parts: list[tuple[str, str]], sentence: str) -> list[Clause]:
    clauses: list[Clause] = []
    going_on: Form | None = None
    for joint, part in parts:
        if clause := _opening_clause(part, sentence):
            is_option = going_on == clause.form == "yes_no" and joint == "or"
            clauses.append(Clause("option", part, joint) if is_option else clause)
            going_on = clauses[-1].form
        elif not joint or (going_on != "yes_no" and _STATEMENT.match(part)):
            going_on = None
        elif going_on and not _INTERJECTION.match(part):
            # After a comma or an "or" comes one more thing asked for, or else one to choose.
            lists = " or " not in sentence or re.search(r"\bwhat(?:'s| is| are) ", sentence)
            is_asked = going_on == "request" or joint == "and" or (going_on == "wh" and lists)
            going_on = going_on if is_asked else "option"
            clauses.append(Clause(going_on, part, joint))
    return clauses


def _opening_clause(part: str, sentence: str) -> Clause | None:
    """The clause that this part of a sentence begins, if it asks by itself."""
    is_question = "?" in sentence[-3:]
    wh = WH.search(part) if is_question or _UNMARKED_WH.match(part) else None
    request = _REQUEST.search(part)
    if not request or (wh and wh.start() < request.start()):
        if is_question and YES_NO.match(part):
            return Clause("yes_no", part)
        return Clause("wh", part) if wh else None
    wanted = part[request.end() :]
    if _FORBIDS.search(part[: request.start()][-30:]) or _NOT_DATA.match(wanted):
        return None
    leads_to_list = not wanted and not re.search(r": (?!your (?!.{1,60} is )|the )", sentence)
    if re.search("confirm|verify", request[0]) and _TO_CONFIRM.match(wanted) and not leads_to_list:
        return Clause("yes_no", wanted)
    if wanted.startswith((" if ", " whether ", " yes", ' "yes')):
        return Clause("yes_no", wanted) if _WANTS_A_YES.search(wanted) else None
    return Clause("request", wanted)
