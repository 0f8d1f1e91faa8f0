"""The turns of phrase by which English asks. Every repetition that could backtrack is bounded."""

import re


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compile a pattern in which a line break means nothing and a space is a space."""
    return re.compile(re.sub(r"\n *", "", source), flags)


_ADVERBS = r"""(?:(?:please|kindly|also|just|first|still|already|only|now|then|quickly|briefly
    |simply) ){0,3}"""
_TELL = r"""(?:provid(?:e|ing)|shar(?:e|ing)|giv(?:e|ing)|tell(?:ing)?|send(?:ing)?|(?:re-?)?enter
    |(?:re-?)?(?:confirm|verify)(?:ing)?|check(?= (?:what|which|it\b))|double[- ]check|specify
    |supply|state|type(?! of)|let(?:ting)? (?:me|us) (?:know|have)|(?:reply|respond) with|read
    |describe|list|select|choose|pick(?! ?-?up)|include|indicate|remind me|spell|paste|input
    |key in|repeat|(?:drop|pop)(?= (?:me|your|in))|point me to
    |look up|copy|quote|write down|pass|forward|upload|attach
    |clarify|explain|mention|advise|submit|name(?= (?:the|a|your))|identify|walk me through
    |help (?:me|us) (?:out )?with|suggest|shoot me|resend|inform me(?: of)?|note down)"""
_GET = r"(?:have|get|ask(?: you)?(?: for)?|take|grab|know|collect|request|trouble you for)"
REQUEST = pattern(rf"""
    (?:^|^mind |\b(?:please|kindly|(?:can|could|would|will) (?:you|u)(?: be able to)?
        |are you able to|so kind as to|you (?:can|could|mind)|(?:need|ask|like) you to|if you(?:'d)?
        |once you|you'll need to|go ahead and|feel free to|possible (?:for you )?to) )
      {_ADVERBS}(?P<verb>{_TELL})\b(?: (?:me|us|over|out|back|along|in|with|about|to me)\b){{0,3}}
    |\b(?:(?:can|could) you|if you could) {_ADVERBS}
      (?:find|locate|grab|get me|take(?= an? \w+ reading)|recall|remember)\b
    |\b(?:i|we)(?:'ll|'d| will| would| do|'m going to|'re going to| am going to)? {_ADVERBS}
      (?:need|require)(?: to {_GET}| from you| is| are){{0,2}}\b
      (?! (?:you )?to\b
        | (?:a|one|some|more|a few|a little|a bit) (?:more )?(?:moment|minute|second|time))
    |\b(?:(?:need|have|like|want) to|let me|let's) {_ADVERBS}(?:verify|confirm)
      (?= (?:a few|a couple|some)\b)
    |\b(?:i|we)(?:'ll|'d| will| would)? {_ADVERBS}(?:need|have|like) to (?:verify|confirm)(?= your)
    |\b(?:may|can|could|might|mind if) (?:i|we) {_ADVERBS}(?:{_GET}|confirm|verify|double-check)\b
    |\b(?:start|begin) (?:with|by (?:getting|taking|asking for|confirming|verifying))(?= your)
    |\b(?:do|would|did) you {_ADVERBS}(?:happen to )?(?:have|know|remember|recall)\b
      (?! to\b| in mind)
    |\b(?:if you (?:have|know)|once (?:i|we) have|as soon as i (?:get|have)
      |let me (?:get|grab|take|have)|i'll {_ADVERBS}grab)(?= your)
    |\bhave you (?:got|(?:decided|thought) (?:on|about|of))\b
    |\b(?:i|we)(?:'ll|'d| will| would)? {_ADVERBS}(?:like|love|have) to {_GET}\b(?! back)
    |\bdid you (?:get|catch|note)(?= .{{1,40}} (?:name|number)\?)
    |\bhow do (?:you|i) spell\b|^(?:just )?need(?= (?:the|your|an?) )
    |^(?:have|got)(?= (?:an?|any|the|your) .{{1,60}}\?)
    |\b(?:help|helpful|useful) (?:to|if i) (?:have|had|know|knew|get)\b
    |\b(?:i'm|we're|i am) {_ADVERBS}missing\b|\bmissing is\b
    |\b(?:can't|cannot|unable to) [^,]{{0,60}}without(?= your)
    |^(?:is|are) there(?= (?:an?|any) )|^(?:how|what) about(?= your)""")
NEEDED = pattern(r"""(?:if [^,]{1,60}, |alternatively, )?(?:either |just )?((?:your|the
        |an?) [^.;]{1,120}?) (?:(?:would|will) (?:work|do)\b(?! (?!too|as well|instead))
      |(?:is|are|will be|would be) (?:also )?(?:required|needed|necessary|helpful)\b)""")
WH = pattern(r"""\b(?:whats?|which|where|whereabouts|who|whom|whose|why|how
    |when(?! (?:you|i|we|it|they|the|your|ready)\b))\b""")
UNMARKED_WH = pattern(r"""(?:\w+ ){0,2}?(?:what|which|when|where|who|whom|how)
    (?:'s (?:your|the)| (?:is|are|was) (?:your|the)| many| much
    |(?: \w+){0,4}? (?:do|does|did|would|will|should|shall|can|may|are|were) (?:you|i|we)\b)
    |(?:\w+ )?(?:what|which) (?!an? |means)\w+(?: \w+)?\.?$|to whom\b
    |(?:what|which|when|where|how) (?:\w+ )?(?:you|u) (?:want|like|need|prefer)(?: \w+){0,3}$""")
YES_NO = pattern(r"""(?:(?:so|now|then|also|ok|okay|just to confirm) )?
    (?:(?:is|are|was|were|do|does|did|have|has|would|will|should|shall|can|could|may|am)(?:n't)?
    |want|ready|sounds?|ok|okay|correct|right|all good|agreed|proceed
    |(?:how|what) about|how (?:does|is) that|why don't we)\b""")
CONDITION = pattern(r"""(?:^ ?(?:that|if|whether|you|this|these|it|everything|yes)\b|^\W*$
      |^ ?the (?:cancellation|changes?|exchange|return|transfer|update|upgrade|request)\W*$
      |^ ?(?:the|all) (?:\w+ )?(?:details|above|following|information)\b)""")
READ_BACK = pattern(r""" ?(?:your|the) .{1,60}(?<! it)(?<! they)(?<! you)(?<! that) (?:
    is|are|was|ends in|as(?! it| shown)) \S""")
STATEMENT = pattern(r"""(?:(?:then|now|also) )?(?:i|we|it|you|they|that|this|there|thanks?|let
    |please|which|usually|found|starting|located|just|no|not|don't|do not|never)\b""")
QUOTED_OPTIONS = r"""["'][^"'?]{1,60}["'](?:,? (?:or )?["'][^"'?]{1,60}["'])+"""
ASIDE = pattern(
    r"(?::|,)? (?:either )?(?<!it )(?<!because )"
    + QUOTED_OPTIONS
    + r"""|\([^()]{0,200}\)
    |,? \b(?:for example|for instance|e\.g\.|i\.e\.|such as)[^?;]{0,200}
    |,? \b(?:if (?:possible|any|applicable|available|you (?:have|know|don't mind)(?: it| one)?)
      |by any chance|if so|when you (?:get|have) a (?:chance|moment))\b,?"""
)
JOINT = pattern(r"""(
    (?:, ?|: | )(?:and/or|and|or|&|plus|as well as|along with|together with|followed by)(?= )
    |[,:](?= |$)|(?<=[a-z])/(?=[a-z])
    |(?: ?—| --?)(?= ?your ))
    |[;—]| --? | (?:but|because|since(?! when)|before|while|unless|so|in order to)(?= )| (?=once )
    | for (?:verification|security)
    | to(?<!want to)(?<!like to)(?<!need to)(?<!you to)(?<!able to)(?<! me to)(?<! us to)
      (?<!ing to)(?<!plan to)(?<!wish to)(?<!have to)(?<! as to)(?<!prefer to)
      (?= (?:verify|confirm|look|locate|pull|process|proceed|get started|continue|help|find|check
      |complete|ensure|make sure|access|assist|issue|update|open|file|investigate|move)\b)""")
# Words that people leave out, cut short or put indirectly, and what they stand for.
SPELT_OUT = (
    (
        pattern(r"""^(?:\w+,? ){0,2}to (?:confirm|verify|clarify|double-check|be (?:sure|clear))
            [,: —-]{1,3}(?:that )?
            (you\b(?=.{0,300}\?|'d like| would like| want)[^?]{1,300}?)[.?]$"""),
        r"do \1?",
    ),
    (
        pattern(r"""\b(?:verify|confirm) (?:your (?:identity|account)|yourself|it's you
            |who you are)(?: with| using| by \w+ing(?: me| us)?)(?= )"""),
        "share",
    ),
    (
        pattern(r"""(?:\b(?:(?:don't|do not|won't) need|no need (?:for|to))\b[^,;—]{1,60}?
            (?:[,;]| ?—| -) ?|^(?=\w+ your [^?]{1,60}$))(?:just|only)
            (?= (?:your|the) (?!.{0,60} (?:is|are|was|can|may|will) ))"""),
        "; share",
    ),
    (
        pattern(r"""^(?:once|when) you have ((?:the|your) [^,]{1,60}), (?:please )?
            (?:let (?:me|us) know|\w+ (?:it|them))\b.*|.*\blet (?:me|us) know (?:when|once) you have
            [ ]((?:the|your) [^,]{1,60}).*"""),
        r"share \1\2",
    ),
    (re.compile(r"^(please \w+ your .*) instead\b"), r"\1"),
    (re.compile(r"(?<!and)(?<! or) first(?=, if|[.?!])"), ""),
    (re.compile(r"\bsource of (?:the )?(?:money|funds|payment)"), "payment method"),
    (re.compile(r"\bwhat(?= \w+ you (?:\w+ ){0,2}(?:pay|paying|owe)(?: for|\?))"), "how much"),
    (re.compile(r"\bs/n\b"), "serial number"),
    (re.compile(r"\b(check(?:ing)?)[ -]in (?:and|&) out\b"), r"\1 in and \1 out"),
    (re.compile(r"\b(from wh\w+(?: \w+)?) (?=(?:to|until|till) wh)"), r"\1 and "),
    (
        re.compile(r"\bmind sharing(?=\?| (?:the|a) (?:ride|cab|car|taxi))"),
        "want shared",
    ),
)
MAY_ASK = pattern(rf"""\?|\b(?:{_TELL}|need|needed|required?|necessary|helpful|missing|know|have
    |get|work|do|without|grab|take|start|begin|please
    |with your|press|reply|just|only|say|approve|agree|ready|a?wait(?:ing)?
    |what|which|when|where|who|whom|how)\b""")
HAS_VERB_OR_VALUE = re.compile(r"\b(?:is|are|was|(?<!for )(?<!reach )you|it|that|i)\b|\d\d")
INTERJECTION = pattern(r"""(?:sure|ok|okay|great|thanks|yes|alright|all right|please|sorry|hi
    |hello|perfect|also|and|now|next|finally|lastly|of course|no problem|)\W*""")
OPEN_QUESTION = pattern(r"""\b(?:any|a|some) (?=particular|specific|special
    |preferred|certain|preference)
    |^any (?!other|more|further)""")
# "Open the app and enter your email" is advice on what to do elsewhere.
ELSEWHERE = pattern(r"""\b(?:click|tap|go to|head to|navigate|log ?in(?:to| to)|sign in to|visit
    |open (?:the|your)|on (?:the|our) (?:\w+ )?(?:page|site|website|form|screen|label|box)
    |(?:in|inside) (?:the|our) (?:app|portal|box|package|form)|prompted|checkout, |try \w+ing)""")
ON_A_SCREEN = frozenset({"enter", "re-enter", "type", "select", "choose", "input", "include"})
NEEDS_LIST = re.compile(r"\b(?:i|we)(?:'ll| will)? (?:\w+ )?(?:need|require)\b[^:]{0,80}:$")
ANTECEDENT = pattern(r"\b(?:your|the) (?=(?:\w+ ){0,2}(?:id|number|code)\b)")
ANY_ANTECEDENT = re.compile(r"\b(?:your|that|the) ")
SAID_BEFORE = pattern(r""" ?(?:this|these|that|the (?:following|above)) (?:details|information)\b
    | your identity\W*$""")
PRONOUN = pattern(r""" ?(?:what(?: is|'s) )?(?:it|that|them|those|this)
    (?: (?:again|here|below|back|out|in|with me|to me|for me|over|handy|in (?:the|this) chat)){0,3}
    (?: when .{1,30})?\W*$| ?what does it say""")
_CODE = r"""(?:(?:\w+[- ]digit|one-time|verification|security|confirmation|login|sms|new) ){0,3}
    (?:(?:pass)?code|otp|(?<=one-time )(?:password|pin))\b"""
THE_CODE = pattern(rf"\b(?:the|that|this|your) {_CODE}|\bwhat code\b")
SENT_CODE = pattern(rf"""\b(?:(?:re)?sent|sending|texted|emailed|receive|get) (?:you |over )?
      (?:an?|the|your|another) {_CODE}
    |\b(?:an?|the|your|what) {_CODE}(?: [\w']+){{0,4}} (?:sent|texted|emailed|received?|got)\b
    |\bthe {_CODE} (?:from|in) (?:the|your|our) (?:text|sms|authenticator)""")
AWAITS_YES = pattern(r"""confirm (?:with|by \w+ing) (?:an? )?["']?yes
    |\(yes(?:/| or )no\)|\bsay the word\b|\bgive (?:me|us) the (?:go-ahead
      |green light|ok|okay)\b|\b(?:once|when|after|as soon as|if) you(?:'ve
      | have)? (?:confirm(?:ed)?|approved?|agreed?)(?: it| this| that)?(?:[,.!]|$| (?:i|we)\b)
    |(?:^|\b(?:please|kindly|just|you) )confirm(?: it| this| that)?,?(?: (?:and|so|then
        |before)(?: that| then)? (?:i|we)\b| to (?:proceed|continue))
    |\b(?:wait(?:ing)? for|awaiting) your (?:confirmation|approval|go-ahead|ok)\b(?! number| code)
    |\b(?:let (?:me|us) know|tell me) (?:once|when|whenever|if|as soon as) you(?:'re| are) ready""")
REPORT_BACK = pattern(r" (?:when you(?:'re| are|'ve| have) done|how (?:it|that) goes)")
APPROVAL = re.compile(r" your (?:confirmation|approval|consent|permission|go-ahead)\W*$")
OFFERS_LIST = re.compile(
    r"\breason[^,]*:$|\b(?:choose|prefer|select|pick (?:one|from)|options|which (?:of|one))\b"
)
PICKS = pattern(r"""\bwhich\b|\b(?:choose|choices?|select|selections?|your preference(?=\W*$)
      |pick(?! ?-?up))\b|\b(?:one|any|either) of (?:these|those|them|the (?:above|following))\b
    |\boption number|\bwhat (?:works|suits)|^(?:who|what|when) (?:\w+ )?(?:would|do) you (?:like
      |prefer)\W*$""")
# "Anything else?" and its kin, with the rest of their sentence. They ask for nothing.
COURTESY = pattern(r"""^(?:(?:and|but|otherwise|also|in the meantime),? )?
    (?:(?:please )?let \w+ know )?(?:if|should) (?:you (?:have|need|require|run|encounter
        |experience)|there(?:'s| is| are)|you(?:'d| would) like (?:any|further|more))[^,]{0,50}?\b
    (?:else|further|other|more|additional|questions?|concerns|issues|help|assistance)\b.*
    |(?:,? or |^(?:\w+, )?)(?:(?:is|will) th\w+|can i|do you|would you|(?:what|how)(?= else)
      |(?=anything)|if (?:you|there)|need\b)[^,?]{0,30}?(?:(?<!or )\b(?:any|some)thing (?:else|more
        |further)|(?<!thing )else\b|\b(?:be|that) all\W*$|\b(?:other|more|further|additional
        |any) (?:questions?|concerns|help|assistance))(?! (?:to|you(?:'d| would) like to) (?:add
        |change)).*|^(?:so,? )?(?:what(?:'s| is| happens| comes)? (?:next|now)
      |what (?:does )?th\w+ means?(?: for you)?|what to expect|how (?:does )?it works?
      |(?:the )?good news|how are you(?: doing)?(?: today)?|why (?:did|does|is) th\w+ \w+)\W*$""")
AWAITS_ORDER = pattern(r"""if you(?: [\w ]{1,25} and)?(?:(?:'d| would)? (?:like|want|wish|prefer
        |decide)(?: me)? to| have an?y? pref)[^,]{1,120}, (?:please |just )*(?:let (?:me|us) know
      |confirm)(?:\W*$|,? (?:and|so) )""")
MENU = re.compile(r"(?:please )?(?:reply|press|type|enter|send) \d for ")
MENU_ENTRY = re.compile(r"\b\d for (?:(?! or \d| and \d)[^,.;]){1,60}")
SUMS_UP = re.compile(r"(?:confirm|verify): (?!your (?!.{1,60} is )|the )")
WANTS_A_YES = re.compile(r"(?:'d|would) like|want|wish|should|correct|works|yes|you need to")
WHAT_IS = re.compile(r"what(?:'s| is| are| was) (?!the \w+ of )")
FORBIDS = re.compile(r"\b(?:never|not|no need|no longer)\b|n't\b")
TOPIC = re.compile(r"(?:and )?(?:for|regarding|as for|about|on) ")
ITEM_REMARK = re.compile(r"(?<!\d):|:(?!\d)| [-—] |—")
FILLED_ITEM = re.compile(r":\s*[A-Z\d$€£#]\S*(?: \S+){0,5}$|:\s*\S+@")
ANNOUNCES = re.compile(r"following|details|information|info\b|things|questions|below|these")
OPTIONS_ASIDE = pattern(rf"""(?:\(|(?:such as|for example|e\.g\.),? )(?:e\.g\.,? )?
    ([^()?]* or [^()?]*)|({QUOTED_OPTIONS})""")
MAY_OFFER_WORD = re.compile(r""" (?:["']|[A-Z]+\b(?<! I)|[Yy]es)""")
KEYWORD = re.compile(
    r"""\b(?i: (?P<or>or) | type|reply|respond|answer|enter|say|send|text|write )
    (?i:\ back|\ in|\ with){0,2} (?:\ the\ (?:word|phrase))?:?\ (?:
    ["'](?P<quoted>[A-Za-z][A-Za-z ]{0,30})[.,]?["'] | (?P<bare>[A-Z]{1,12}|[Yy]es)\b )
    (?:\ (?:below|here|now))? (?=\ (?:to|if|and|or|so|when|once)\b | [.,!?] | (?<=[.,].) | $)""",
    re.VERBOSE,
)
OFFERS_HELP = pattern(r"""\b(?:how|what)\b.{0,25}\b(?:help|assist|do for you|be of service
    |looking for today)|\b(?:can|may) i (?:help|assist) you\W*$
    |what (?:do you need|(?:would you|you(?:'d| would)) like to do)\W*$
    |\bhow (?:would you|you(?:'d| would)) like (?:me )?to (?:proceed|continue)
    |\bany (?:\w+ )?(?:changes|actions?)\b|^if you have an?y? preference
    |\b(?:rephrase|elaborate|what you mean|what you need)""")
BEFORE_OPTION = pattern(r""".*\b(?:like|prefer|want|rather|need|be|offer|either|is (?:it|this|that)
      |options are|we have|(?:shall|should) (?:i|we))(?: (?:me|us) to| to| for)?:? """)
