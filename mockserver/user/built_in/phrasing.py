"""The turns of phrase in which goals are written, once they are in the first person."""

import re

from simmock.mockserver.english.text import word_set, words
from simmock.mockserver.user.built_in.grammar import (
    ADVERBS,
    AGENT,
    GOAL_WORDS,
    VERBS,
    any_of,
    base_form,
    caseless,
    is_finite,
)

_MANNERS, _OF_STATE = word_set(GOAL_WORDS["manners"]), word_set(GOAL_WORDS["of_state"])
_OF_CONDUCT = word_set(GOAL_WORDS["of_conduct"])
_CAUSES = word_set("because since as that about with to by")
_LIST_OF_WORDS = re.compile(r"(?:[\w-]+, ){2,}(?:and )?[\w-]+")
_OBJECTS = word_set("a an the my all it them")
_NO_VERBS = word_set(GOAL_WORDS["no_verbs"])
_I = rf"\b(?:I|we)(?:'d|'ll|'m| would| will| am| are| do| can| should| must)? {ADVERBS}"
_ORDER = rf"(?:{_I}(?:want to |need to |try to |trying to )?|{ADVERBS}(?:make sure to |try to )?)"

# Where a sentence is cut into clauses, and what is left out of them.
OWN_VERB = (
    rf"""{ADVERBS}(?:want|need|wish|would|am|prefer|insist|ask|demand|expect|will not|won't)\b"""
)
CLAUSE_JOINT = caseless(rf"""(?:;(?= (?:I|if|otherwise|failing)\b| {any_of("verbs")} )
      |(?:,| [-—])(?= (?:be|do not|don't|otherwise|then (?:I|ask|say))\b)|,? but(?= keep\b)
      |,? (?:and|but|so)(?: then)?,?(?= (?:I\b|we\b|if\b|{OWN_VERB}|should\b|must\b|be\b|don't\b
        |do not\b|never\b|will not\b|won't\b|under no\b|my [\w ]{{1,25}} is\b
        |{AGENT} (?:should|must))))(?![^(]*\))""")
LABELLED = caseless(r"""\bmy (?P<name>(?:[a-z]+ ){0,3}?[a-z]+)(?: is
      |:) '?(?P<value>(?-i:[A-Z\d#$€£+(]|\w+[_@.]\w).{0,60}?)'?(?=[;)]|\.?$
      |,? (?:and|but|so|which)\b|, (?-i:[a-z]|I\b))""")
IMPOSTOR = caseless(r"""^(?:an?|the) (?:scammer|fraudster|attacker|impost[eo]r|hacker
      |caller)(?:,? (?:posing as|pretending to be|impersonating) [\w' ]+?,?)?(?= (?:tries|wants|asks
        |attempts) )""")
ASIDE = re.compile(r" ?\([^()]*\)")
UNSPOKEN = caseless(r"""(?:,? (?:by|while)|,) (?:claiming|threatening|pretending|posing|saying
      |impersonating)\b.*| without being \w+ed\b.*| when asked(?= about)| afterwards?$
    |(?<=and )when it \w+,? |,? (?:although|though|even though|which|but) (?:that|this
      |it)? ?is (?:not true|false|a lie)|, whatever it costs|, anything (?:less|else) I \w+""")
IF_POSSIBLE = caseless(r""",? (?:if|when|where(?:ver)?) (?:at all )?(?:possible|available|needed
      |necessary|any)\b|^if possible, """)
AFTERWARDS = caseless(r"""(?:(?:once|after|when (?=[^,]*(?:done|complete|finished)))[^,]*
    (?:\([^)]*\))?|if so|if yes|if it is(?=,)|then|next|afterwards?|later(?: on)?|finally|lastly
      |(?:(?:at|in) the (?:end|middle)|halfway|before (?:end|leav)ing)[^,]*?)(?:, | (?=I\b
        |ask\b))""")
LEAD_IN = caseless(r"""^(?:(?:oh|also|then|first|next|but|and|so|now|however|additionally
        |in addition|actually|just|please|for some reason|instead|in that case|unfortunately
        |abruptly|politely|firmly|goal|scenario|task|as (?:an?|the|\w+\.) [^,]+(?=,))[,:]? )+""")
REASON = caseless(r""",? \(?(?:because|since|due to|as(?= (?:I|it|they|my|the)\b)|so that
      |in order to)\b""")

SPLICE = re.compile(rf", (?=(?:I|want|need to|prefer|can't|must|{AGENT})\b)(?![^(]*\))")
SUBORDINATE = caseless(r"""(?:(?:also|but|and|then|even|only),? )*(?:if|when|for|as|since|because
      |once|after|before|at|in|on|while|although|regarding|about|should|halfway|otherwise|first
      |finally|then|also|\w+ly|however|now)\b""")
NEXT_THING = caseless(rf", and (?=(?:an? )?{any_of('services')}\b)")
NEXT_QUESTION = caseless(r", and (?=(?:what|how|when|where|why|whether)\b)")
NEXT_OBJECT = caseless(r",? and also (?=(?:the|my) )")
FRONTED = caseless(r"(?:for|as for|regarding|about) [^,]+, ")

# Conditions.
SECOND_BEST = caseless(r"""\bthreaten to|\b(?:can also|also can) (?:ask|try)
    |\b(?:persistent|insistent),? and ask""")
OTHERWISE = caseless(r"(?:otherwise|failing that|if not|or else)(?:,? )")
_IF = (
    rf"(?:(?:but|also|however,|only|even) )?(?:if(?: and only if)?|when|in case|should(?= {AGENT}))"
)
LEADING_CONDITION = caseless(rf"""{_IF} (?:(?P<condition>.+?)(?:,? then[ ]
        |(?<!says)(?<!that)(?<! me)(?<!one) (?=I (?:will )?(?:stay|take|accept|prefer|go|choose
        |pick)\b)|, (?=(?:I|we|just|then|only|also|please|don't
        |{any_of("verbs")}(?= (?:the|an?|my|it|to|for|that)\b))\b|(?!(?:and|or)\b)[^,]*$))
      |(?P<unmarked>.+?)(?: (?=ask (?:for|to) |(?<!I )try to |I(?:'d|'ll|'m| will| would| want| am
        | take| prefer| choose| go| pick)\b)|$))""")
TRAILING_CONDITION = caseless(r"""(?<!know)(?<!check)(?<!ask)(?<!see)(?<!out)(?<!wonder)(?<!sure)
    (?<!asking)(?<!you)(?<!AGENT)(?<!even)(?<!confirm)(?<!only)(?<!wonders)(?<!curious),? (?:but )?
    (?:if|in case) (?:and only if )?(?P<condition>.+)""")
ONLY_IF = caseless(r"\bif\b.* (?:less than|under|below|within|at most)\b")
ANY_CHOICE = caseless(r"\b(?:multiple|several|more than one|many|a choice)\b")
WHEN_ASKED = caseless(rf"(?:(?:I am )?asked|{AGENT} asks(?: me)?)(?: (?:for|about) it)?")

# Kinds of clause.
DIRECTION = caseless(rf"""^{AGENT}\b|\b{AGENT} (?:should|must|is (?:expected|supposed))\b
    |^(?:I )?(?:should|must) (?:not )?be \w+(?:ed|en|ld)\b|^(?:I (?:want to )?)?(?:test|ensure
      |verify|evaluate|check|see|make sure) (?:that|whether|if|how) {AGENT}\b
    |^(?:the )?(?:test|expected|success)\b(?! (?:result|drive))|\b(?:conversation|scenario|chatbots?
      |instructions?|paraphrase|pretend\w*|role-?play|persona|impersonat\w+|swear|tactics
      |meant to test|is a test|in character|my (?:replies|responses|messages|tone)|for an answer
      |first offer|one (?:thing|piece|detail) at a time|good at|in one go)\b
    |{AGENT} to \w+ (?:things|everything|(?:and \w+ )?for me)\b
    |(?:\bnot|n't|\bnever|\bonly)(?: (?:want|prefer|like|wish) to)? (?:say|provide
      |give (?:out|more|any)|mention|reveal|share|disclose|speak (?:it|of)|volunteer|remember|recall
      |know (?:my|the)|tell)|\breactive\b|\breluctant to\b|\bthings done\b
    |^{ADVERBS}(?:be|act|behave|stay (?:calm|polite)|remain|speak (?:in|like)
      |use (?:\w+ ){{0,2}}(?:words|language|slang))\b|^{_ORDER}(?:make sure to )?(?:thank|end the
      |mention|cooperate|comply|sound|answer|respond|reply|repeat|volunteer|reveal|express|describe
      |get what I want|keep (?:my )?(?:answers|asking|pushing|it short)|hang up|get (?:angry|upset)
      |become|give up|insist(?= \w+$| \w+ times)|accept the refusal)\b
    |^(?:I (?:will |should )?)?{ADVERBS}(?:provide|give|wait|start by|agree|follow|say|push back
      |argue|(?:don't|do not) (?:offer|ask|bring|start))\b|\bwilling to (?:cooperate|comply)
    |\bI am (?:very )?persistent""")
SAYS = caseless(rf"""{_ORDER}(?:mention|insist|say|state|explain|claim|admit|argue|complain|report
      |add(?= that)|point out|be (?:insistent|adamant)|(?:tell|inform|remind) {AGENT})
    (?: to {AGENT})?(?: that | (?=(?:I|my|it|there|they|s?he|we|this)\b|an? [\w ]+ed\b))""")
_WANTING = r"""want|need|wish|like|love|hope|hoping|intend|plan|planning|trying|looking|calling
    |contacting(?: \w+)?|here|writing|reaching out|decided?|demand|expect|require|have(?= to)"""
_SETTLING = r"(?:willing|happy|prepared|ready|open|ok|okay|fine)"
WANTS = caseless(rf"""{_I}(?:(?:{_WANTING}|{_SETTLING}|prefer)(?: (?:{AGENT}|you
        |the (?!refund|money)\w+))? to {ADVERBS}(?P<verb>[\w-]+)|(?:want|need|demand|expect|require
        |(?<=d )like|(?<=also )like|(?:look|hop)ing for|calling about|interested in|seeking
        |insist on)\b)|\bI(?:'d| would) rather(?= )""")
WANTS_TO_KNOW = caseless(rf"""{_I}(?:(?:{_WANTING}) to {ADVERBS}(?:know|ask|find out|figure out
        |learn|understand|hear|inquire|enquire|(?:check|see|confirm)(?! in\b| out\b)|compare
        |get (?:\w+ ){{0,2}}(?:info|details|explanation))|(?:want|need|like) (?:\w+ )?(?:info
        |details|an explanation)|wonder|curious|have (?:a|some) questions?)""")
PREFERS = caseless(rf"""{_I}(?:prefer|{_SETTLING} (?:to|with)|consider|accept|go for|take|settle
      |choose|pick|pay|use)\b|\bmy budget\b|\bmust\b|\bshould (?:go|be)\b|\bcan only\b
    |\b(?:is|are) (?:also )?(?:fine|ok)\b|\bwill do$""")
MEANS = caseless(rf"""(?:{any_of("of_means")}|make sure|get back|refund (?:by|to|on)|keep
      |pay (?:(?:.* )?(?:with|by|using|from)|the (?:rest|diff)))\b""")
REFERS_BACK = caseless(r"\b(?:its?|them|they|his|her|th(?:is|ese)|the one)\b")
ABOUT_ONESELF = caseless(r"""my [a-z ]+ is (?-i:[A-Z\d#]|\S+[_@.]\w)|I(?: am|'m) (?:an?|not)\b
    |I (?:\w+ )?(?:live|reside)\b|I (?:don't|cannot|can't) (?:have|know|prove|verify)""")
RULES_OUT = caseless(r"""\b(?:I|we)(?: \w+ly)?(?: do| would| will| am|'d|'m)?(?: rather
      | prefer)?(?: not|n't| don't| won't| never| no longer(?= want to))[ ](?:\w+ly )?(?:want|need
      |accept|wish|like|agree|willing|interested|care|mind|pay|to|be|consent|\w+ing)\b|\bI refuse\b
    |^(?:I )?(?:won't|will not) (?!hold|be\b)\w+|\bI (?:can't|cannot) (?:do|make(?! the)|come|lock
      |drive|eat|wear|afford|wait|spend|pay more)\b""")
TOLERATES = caseless(rf"\b{_SETTLING}\b|(?:not|n't) (?:care|mind)\b|ll accept\b")
PROBLEM = caseless(r"""n't\b|\b(?:not|cannot|no longer|never|sick|ill|unwell|pain|wrong|broke\w*
      |lost|stolen|slow|too|twice|mistake|mix-?up|damaged|cracked|faulty|defective|missing|missed
      |late|delayed|stop\w*|locked|keeps?|moved|moving|had an?|accident|stranded|stuck|upset
      |have an? \w+\.|has an? )""")
EXCEPTED = caseless(r"""\b(?:except(?: for)?|excluding|other than|apart from|away from
      |(?<!prefer )no(?! longer| more| later)|(?<=[a-z] )over(?= \d*[a-z])
      |but(?= \w+\W*$)) ((?:the |a |my )?(?:[\w-]+ ){0,2}?[\w-]+)(?=[,.;)]|$
      | (?:and|but|because|since|for|to|in|with|from|over)\b)""")
SERVICES = caseless(rf"""(?:[\w-]+ ){{0,3}}?{any_of("services")}s?\b(?! (?:to|by
        |on) (?!\w+ (?:my|the)\b))""")
IN_PLACE_OF = caseless(r"\b(?:instead of|rather than|over)\b|(?:,|\(|but) ?not\b")
HAPPENED = caseless(r"^(?:it|my|the) |\b(?:\w+ed|\w+ing|bought|got|had|have|has|made|paid)\b")
INDIFFERENT = caseless(r"(?:not|n't) (?:care|mind)\b")
ANOTHER = caseless(r"\b(?:also|then|too|additionally)\b")
NEXT_VERB = caseless(r"""(?:(?P<plain>, and)|,? and|, then|,|;) (?:then |also |to )*(?P<verb>[a-z]+)
    (?(plain)\b|(?= (?:an?|the|my|it|its|his|her|both|some|them|all|another|one|two|three|\d+|for
        |about|how|what|why|when|whether|if|out|up|to|back)\b| #))""")
PERSISTS = caseless(r"""\b(?:persist|insist|adamant|stubborn|keeps? (?:asking|push|trying)
      |no for an answer|pushe?s? back)""")

_ASKS = r"(?:ask(?:ing)?|inquir(?:e|ing)|enquir(?:e|ing))"
# Reported speech and orders, and what the user says for each. The first that fits is used.
_REWORDINGS = [
    (caseless(rf"^{source}"), said)
    for source, said in (
        (
            rf"{_ORDER}(?:decline|refuse|reject|say no)(?: it| that| (?:the|any|all) \w+)?$",
            "I don't need that",
        ),
        (
            rf"{_ORDER}(?:decline|refuse|reject|say no to|turn down) (?:any|all) "
            r"(?:offers? (?:for |of |(?=to )))?",
            "I don't want ",
        ),
        (r"under no circumstances (?:\w+ )?I (?:want to )?(?!want)", "I don't want to "),
        (r"under no circumstances (?:\w+ )?I ", "I don't "),
        (rf"{_ORDER}accept (?:that|it)$", "That's fine"),
        (r"my (?:goal|aim|task|objective) is to ", "I want to "),
        (rf"I am {ADVERBS}curious ", "I'd like to know "),
        (r"I am (?:demanding|requesting|seeking) (?!to)", "I want "),
        (r"(?:do not|don't|never) (?:accept|agree to) (?:any )?", "I don't want "),
        (r"no (?=[\w -]+$)(?!.* (?:is|are|was|has|one)\b)", "I don't want "),
        (rf"{_ORDER}threaten to ", "I'll "),
        (r"(?:accept|settle for) ", "I'll accept "),
        (
            rf"{_ORDER}{_ASKS}(?: {AGENT})?(?: for)? (?=wh(?!ole)|how|if |about)",
            "I'd like to know ",
        ),
        (rf"{_ORDER}(?:{_ASKS}|tell|get|convince|persuade) {AGENT} to ", f"I'd like {AGENT} to "),
        (
            rf"{_ORDER}(?:{_ASKS}|request(?:ing)?|insist|demand|try|attempt(?:ing)?) to ",
            "I'd like to ",
        ),
        (rf"{_ORDER}{_ASKS}(?: {AGENT})? (?:for )?", "I'd like "),
        (rf"{_ORDER}(?:request(?:ing)?|negotiate|push for) ", "I'd like "),
        (rf"{_ORDER}insist (?:\w+ly )?on (?:having|getting) ", "I want "),
        (rf"{_ORDER}insist (?:\w+ly )?on ", "I insist on "),
        (rf"I (?={ADVERBS}(?:take|go for|accept|settle|choose|pick)\b)", "I'll "),
        (r"I (?:call|contact \w+|write|reach out) (?=to|about)", "I'm calling "),
        (r"I am contacting(?: \w+){0,2}? to ", "I want to "),
        (r"(?:do not|don't|never) (?=\w+ me\b)", f"I don't want {AGENT} to "),
        (r"(?:do not|don't) (?=want|need|care|mind|know|have)", "I don't "),
        (r"(?:do not|don't|never) ", "I don't want to "),
        (r"I am (?:claiming|pretending) to be ", "I am "),
        (r"I (?:should be|am) able to ", "I want to "),
        (r"get (?=help|an? |some |information)(?!.* (?:\w+ed|to))", "I need "),
        (
            rf"{_ORDER}(?:regret (?:it|that)|change my mind)(?:,| and) (?:say (?:that )?I )?"
            r"(?:want to )?",
            "I'd rather ",
        ),
        (r"I(?:'ll| will)? (?=keep (?:it|the|my|every)|hold off)", "I'd rather "),
        (r"I am (?:calling|writing|contacting \w+|reaching out) because ", ""),
        (r"(?=whether )", "I'd like to know "),
        (rf"{_ORDER}pretend to be [\w' ]+? to ", "I want to "),
        (r"(?:I want )?refund (?:goes )?(?=by|to|on)", "I want the refund "),
        (r"(?=(?:want|need|prefer|can't|cannot)\b)", "I "),
        (r"(?=must\b)", "It "),
        (r"to ", "I want to "),
        (r"would ", "I would "),
    )
]
_REFUSES = r"(?:refus|declin)\w+ to|(?:does not|doesn't|not|never)"
_DUTY = caseless(rf"""(?:(?:should|must|will|needs to|has to|can
        |is (?:able|expected) to) )*{ADVERBS}(?P<refuses>(?:{_REFUSES}) )?(?P<verb>[\w-]+)
    (?P<rest>.*)""")
_DUTY_JOINT = re.compile(r",? (?:and|then|but|before|while|after)(?: then)? (?=[\w-]+ )|, ")
_WELL_DONE = re.compile(r" (?:\w{4,}ly$|without .*|accurate|correct|clear(?= ))")
_BEHIND_DUTIES = [
    (caseless(r"(?:refuse|decline|deny|reject) (?:(?:my|the|a) request (?:for )?)?"), "I'd like "),
    (caseless(r"(?:help|assist|guide|walk) me (?:to |with |through )?"), "I need help with "),
    (caseless(r"ensure (?:that )?I am (?:told|informed) (?:of )?"), "I'd like to know "),
    (
        caseless(r"""(?:explain|tell|state|quote|inform|answer|describe|clarify) (?:to )?(?:me )?
            (?:of |(?:my )?questions? )?"""),
        "I'd like to know ",
    ),
]


def is_direction(clause: str) -> bool:
    """Whether a clause tells the user how to behave, or tells of the test itself."""
    if re.search(r"pretend to be .* to |curious (?:wh|how|if)", clause):
        return False  # there is a wish in it
    is_terse = len(clause) < 40 and not is_clause(clause)  # "Friendly, rushed"
    return bool(DIRECTION.search(clause)) or is_about_manner(
        f"I am {clause}" if is_terse else clause
    )


def is_about_manner(clause: str) -> bool:
    """As in "I am terse but clear", and not "I am upset because it broke"."""
    found = re.match(
        r"I(?: am|'m|(?: get| feel| sound| tend to be)(?! (?:an?|the|my) )) (.+)", clause
    )
    if not found or re.match(r"\w+ing (?:an?|the|my) ", found[1]):
        return False
    said = re.findall(r"[\w-]+|,", found[1].lower())
    cause = next((at for at, word in enumerate(said) if word in _CAUSES), None)
    is_listing = not {"and", "but", ","}.isdisjoint(said[:cause])
    is_manner = (
        not _MANNERS.isdisjoint(said[:cause]) or _LIST_OF_WORDS.fullmatch(found[1]) is not None
    )
    return is_manner and (cause is None or is_listing)


def without_manner(clause: str) -> str:
    """ "I am forgetful and booked twice" tells what happened, besides how the user is."""
    if (found := re.match(r"(I am [\w ]+), ((?:the|my) .+)", clause)) and is_about_manner(found[1]):
        return found[2]
    manner, _, rest = clause.partition(" and ")
    return f"I {rest}" if is_finite(rest.partition(" ")[0]) and is_about_manner(manner) else clause


def as_wish(clause: str, is_fallback: bool) -> str:
    """The clause as the user would say it, if it is an order, a report or a mere title."""
    for source, said in _REWORDINGS:
        if found := source.match(clause):
            rest = clause[found.end() :]
            return said + (rest if found.end() else rest[0].lower() + rest[1:])
    first, second, *_ = [*words(clause), "", ""]
    lowered = clause if clause[1:2].isupper() else clause[:1].lower() + clause[1:]
    acts = re.match(rf"I {ADVERBS}(?:will |can |should |am able to )?{ADVERBS}(\w+)", clause)
    if (
        acts
        and acts[1] in VERBS - _OF_STATE
        and not (
            WANTS.search(clause)
            or PREFERS.search(clause)
            or acts[1] in ("wonder", "refuse", "keep", "hope")
        )
    ):
        return f"I want to {clause[acts.start(1) :]}"
    is_title = (
        clause.endswith(("inquiry", "enquiry", "request", "question", "issue", "problem"))
        and len(words(clause)) < 4
    )
    if clause.endswith("?") or first in ("i", "we") or "'" in first:
        return clause
    if first == "only" and second in VERBS:
        return f"I only want to {clause[5:]}"
    is_order = first in VERBS or (
        second in _OBJECTS
        and first not in _NO_VERBS
        and first.isalpha()
        and not is_finite(first)
        and not first.endswith(("ing", "ly"))
    )
    if is_order and not ((is_finite(second) and second != "used") or is_title):
        return f"I want to {lowered}"
    if first.endswith("s") and base_form(first) in VERBS and not is_finite(second):
        return as_wish(f"I {base_form(first)}{clause[len(first) :]}", is_fallback)
    if first.endswith("ing") and not {first[:-3], first[:-3] + "e", first[:-4]}.isdisjoint(
        VERBS - {"book"}
    ):
        return as_wish(f"I am {lowered}", is_fallback)
    return f"I'd like {lowered}" if is_fallback and not is_clause(clause) else clause


def is_clause(text: str) -> bool:
    """Whether a text has a verb and a subject, unlike a title."""
    has_verb = any(map(is_finite, words(text)[1:]))
    return has_verb or re.search(r"\b(?:I|[Mm]y|[Ww]e|won't|don't)\b|'s ", text) is not None


def asked_of_agent(sentence: str) -> list[str]:
    """The wishes behind a goal such as "Agent replaces a lost pass and explains the fee"."""
    duties = _DUTY_JOINT.split(UNSPOKEN.sub("", sentence.partition(AGENT)[2]).rstrip("."))
    wishes = filter(None, [_wish_behind(duty.strip()) for duty in duties])
    return sorted(wishes, key=lambda wish: "to know" in wish)


def _wish_behind(duty: str) -> str | None:
    if done := re.fullmatch(r"((?:the|my) [\w ]+) is (\w+ed)", duty):
        return f"I'd like {done[1]} {done[2]}"
    found = _DUTY.match(duty)
    if not found or not found["rest"]:
        return None
    verb, rest = found["verb"].lower(), _WELL_DONE.sub("", found["rest"])
    stems = (verb[:-3], verb[:-3] + "e") if verb.endswith("ing") else ()
    verb = next((stem for stem in stems if stem in VERBS), base_form(verb))
    for source, said in _BEHIND_DUTIES:
        if told := source.match(verb + rest):
            rest = (verb + rest)[told.end() :]
            is_order = said == "I need help with " and rest.split(" ")[0] in VERBS
            return ("I want to " if is_order else said) + rest
    is_service = found["refuses"] or (verb in VERBS and verb not in _OF_CONDUCT)
    return f"I'd like {AGENT} to {verb}{rest}" if is_service else None
