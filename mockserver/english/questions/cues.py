"""The turns of phrase by which English asks. Every repetition that could backtrack is bounded."""

from simmock.mockserver.english.lexicon import word_list
from simmock.mockserver.english.text import compact_pattern as pattern

_ADVERBS = "(?:(?:please|kindly|also|just|first|still|only|now|then|quickly|briefly) ){0,3}"
_TELLING = "|".join(sorted(word_list("questions.telling")))
_TELL = rf"""(?:{_TELLING}|let(?:ting)? (?:me|us) (?:know|have)|(?:reply|respond) with|key in
    |help (?:me|us) with|walk me through|point me to|(?:drop|pop)(?= me| your)
    |check(?= what| which| it\b)|type(?! of)|pick(?! ?-?up))"""
_GET = "(?:have|get|ask(?: you)?(?: for)?|take|grab|know|collect)"
_I_WILL = rf"(?:i|we)(?:'ll|'d| will| would| do|'m going to)? {_ADVERBS}"

# Most sentences ask for nothing, and this tells so quickly.
MAY_ASK = pattern(rf"""^(?:\w+,? )?(?:{_TELL}|wh|how|just|only|to)|.*(?:\?|please|kindly|need|requir
    |know|confirm|verif|provid|tell|ould you|can you|if you|you can|help(?:ful| to| if)|your .* work
    |grab|(?:i|me) (?:get|have|take)|(?:like|have) to|with your|without|reply|free to|missing
    |approv|go-ahead|wait)""")
REQUEST = pattern(rf"""\b(?:
    (?:^|(?:please|kindly|(?:can|could|would|will) you(?: be able to)?|are you able to|you can
        |you could|mind|(?:need|ask|like) you to|if you|once you|you'll need to|free to) )
      {_ADVERBS}(?P<verb>{_TELL})\b(?: (?:me|us|over|out|back|along|in|with|about|to me)\b){{0,3}}
    |{_I_WILL}(?:(?:need|require)(?: to {_GET}| from you| is| are){{0,2}}\b(?! (?:you )?to\b)
      |(?:need|have|like) to (?:{_GET}\b(?! back)
        |(?:verify|confirm)(?= your| a few| a couple| some)))
    |(?:may|can|could|might|mind if) (?:i|we) {_ADVERBS}(?:{_GET}|confirm|verify)\b
    |(?:do|can|could) you {_ADVERBS}(?:happen to )?(?:have|know|find|remember|recall)\b
      (?! to\b| in mind)
    |(?:if you (?:have|know)|once (?:i|we) have|let me {_GET}|i'll {_ADVERBS}grab
      |(?:start|begin) (?:with|by \w+ing)|(?:can't|cannot) [^,]{{0,60}}without
      |^(?:how|what) about)(?= your)
    |(?:help|helpful|useful) (?:to|if i) (?:have|had|know|knew|get)\b
    |(?:i'm|we're) {_ADVERBS}missing
    |how do you spell|have you (?:got|(?:decided|thought) (?:on|about|of))\b
    |^(?:is there|are there|have|got|(?:just )?need)(?= (?:an?|any|the|your) ))""")
NEEDED = pattern(r"""(?:if [^,]{1,60}, |alternatively, )?(?:either |just )?((?:your|the|an?)
    [ ][^.;]{1,120}?) (?:(?:would|will) (?:work|do)\b(?! (?!too|as well|instead))
      |(?:is|are|will be|would be) (?:also )?(?:required|needed|necessary|helpful)\b)""")
# These lead up to a request, or take another back: "verify your identity with your PIN".
LEADS_UP = pattern(r"""(?=[cjnovw])(?:
    (?:verify|confirm) your (?:identity|account) (?:with|using|by \w+ing)(?= )
    |(?:once|when) you have(?= (?:the|your) (?:\w+ ){0,2}(?:ids?|number|code)\b)
    |(?:(?:n't|not|no) need\b[^,;—]{1,60}[,;—] ?|^)(?:just|only)(?= your [^,]{1,30}$))""")
WH = pattern(r"""\b(?:whats?|which|where|whereabouts|who|whom|whose|why|how
    |when(?! (?:you|i|we|it|they|the|your|ready)\b))\b""")
# A question that lacks its question mark.
UNMARKED_WH = pattern(r"""(?:\w+ ){0,2}?(?:what|which|when|where|who|whom|how)
    (?:'s (?:your|the)| (?:is|are|was) (?:your|the)| many| much
    |(?: \w+){0,4}? (?:do|does|did|would|will|should|shall|can|may|are|were) (?:you|i|we)\b)
    |(?:\w+ )?(?:what|which) (?!an? |means)\w+(?: \w+)?\.?$""")
YES_NO = pattern(r"""(?:(?:so|now|then|also|ok|okay) )?
    (?:(?:is|are|was|were|do|does|did|have|has|would|will|should|shall|can|could|may|am)(?:n't)?
    |want|ready|sounds?|ok|okay|correct|right|(?:how|what) about|how (?:does|is) that)\b""")
ANY_PARTICULAR = pattern(r"""\b(?:any|a|some) (?=particular|specific|special|prefer|certain)
    |^any (?!other|more|further)""")
# After "confirm", these want a yes and no data.
TO_CONFIRM = pattern(r""" ?(?:(?:that|if|whether|you|this|these|it|everything|yes)\b|\W*$
    |the (?:cancellation|changes?|request)\W*$|(?:the|all) (?:\w+ )?(?:details|above|following|info)
    |(?:your|the) (?:(?!wh|how|it |you )[^ ]{1,30} ){1,8}(?:is|are|was|as(?! it| shown)) \S)""")
AWAITS_YES = pattern(r"""\(yes(?:/| or )no\)|confirm (?:with|by \w+ing) (?:an? )?["']?yes
    |(?:once|when|if|as soon as) you(?:'ve| have)? (?:confirm|approve|agree)\w*
      (?: it| this)?(?:[,.!]|$| i\b)
    |confirm(?: it| this| that)?,? (?:(?:and|so|before) (?:i|we)\b|to (?:proceed|continue))
    |go-ahead|say the word|your (?:confirmation|approval|ok)(?:\W*$| before)
    |know (?:once|when|if) you(?:'re| are) ready
    |^(?:\w+,? ){0,2}to (?:confirm|be sure)[,:] you
    |^if you[^,]{0,30}(?:like|want|wish|decide)(?: me)? to[^,]{1,120}, (?:please |just )*
      (?:let (?:me|us) know|confirm)(?:\W*$|,? (?:and|so) )""")
WANTS_A_YES = pattern(r"(?:'d|would) like|want|wish|should|correct|works|yes|you need to")
NOT_DATA = pattern(r""" (?:just )?(?:(?:a|one|a few) (?:more )?(?:moment|minute|second)
      |(?:some|more) time)
    | (?:when|once) you(?:'re| are|'ve| have)| how (?:it|that) goes""")
FORBIDS = pattern(r"\b(?:never|not|no need|no longer)\b|n't\b")
# "Open the app and enter your email" is advice on what to do elsewhere.
ELSEWHERE = pattern(r"""\b(?:click|tap|go to|head to|navigate|(?:log|sign) ?in ?to|visit|prompted
    |open (?:the|your)|(?:on|in) (?:the|our) (?:\w+ )?(?:page|site|website|form|screen|app|box))""")
# "Anything else?" and its kin, with the rest of their sentence. They ask for nothing.
COURTESY = pattern(r"""(?:^(?:\w+, )?|,? or )(?:
    (?:(?:please )?let \w+ know )?(?:if|should) (?:you (?:have|need|require)|there)[^,]{0,50}?
      \b(?:else|further|other|more|additional|questions?|concerns|issues|help|assistance)\b
    |(?:(?:is|will) th\w+|can i|do you|would you|what|how|need|(?=anything))[^,?]{0,30}?
      (?:(?<!or something )\belse\b|\b(?:be|that) all\W*$
        |\b(?:other|more|further|any) (?:questions?|concerns|help|assistance))
    |what(?:'s| happens| comes)? next\W*$|how are you(?: doing)?(?: today)?\W*$).*""")
OFFERS_HELP = pattern(r"""\b(?:how|what)\b.{0,25}\b(?:help|assist|do for you)
    |\b(?:can|may) i (?:help|assist) you\W*$|\bany (?:\w+ )?changes\b|\bwhat you (?:mean|need)
    |\b(?:how|what) (?:would you|you(?:'d| would)) like (?:me )?to (?:proceed|continue|do\W*$)""")

# The parts of a sentence.
_QUOTED_OPTIONS = r"""["'][^"'?]{1,60}["'](?:,? (?:or )?["'][^"'?]{1,60}["'])+"""
ASIDE = pattern(rf"""\([^()]{{0,200}}\)|[:,]? (?:{_QUOTED_OPTIONS}
    |(?:for example|for instance|e\.g\.|such as)[^?;]{{0,200}}
    |if (?:possible|any|applicable|available|so|you (?:have|know|don't mind)(?: it| one)?)\b,?)""")
OPTIONS_ASIDE = pattern(rf"""(?:\(|(?:such as|for example|e\.g\.),? )(?:e\.g\.,? )?
    ([^()?]* or [^()?]*)|({_QUOTED_OPTIONS})""")
# A joint in the group carries the question on. Any other ends it.
JOINT = pattern(r"""(?=[ ,:;/—])(?:(
    (?:, ?|: | )(?:and/or|and|or|&|plus|as well as|along with)(?= )|[,:](?= |$)
    |(?<=\w\w)/(?=[a-z])    | (?=(?:to|until|till) wh(?:at|ich|ere|en)\b)(?<!\band )(?<!, )(?<!up )
    |(?: ?—| --?)(?= ?your ))
    |[;—]| --? | (?:but|because|since(?! when)|before|while|unless|so|in order to)(?= )| (?=once )
    | for (?:verification|security)
    | to(?<!want to)(?<!like to)(?<!need to)(?<!you to)(?<!able to)(?<! me to)
      (?<!ing to)(?<!wish to)
      (?= (?:verify|confirm|look|locate|pull|process|proceed|get started|continue|help|find|check
      |complete|ensure|make sure|access|assist|issue|update|open)\b))""")
STATEMENT = pattern(r"""(?:(?:then|now|also) )?(?:i|we|it|you|they|that|this|there|thanks?|let
    |please|which|usually|found|just|no|not|don't|do not|never)\b""")
HAS_VERB_OR_VALUE = pattern(r"\b(?:is|are|was|it|that|i)\b|^(?!(?:and )?the ).*(?<!for )you\b|\d\d")
PRONOUN = pattern(r""" ?(?:what(?: is|'s) )?(?:it|that|them|those|this)
    (?: (?:again|here|below|back|(?:with|to|for) me|handy|when .{1,30})){0,3}\W*$""")
ANTECEDENT = pattern(
    r".*?\b(?:your|the) (?=(?:\w+ ){0,2}(?:id|number|code)\b)|.*?\b(?:your|the|that|any) "
)
THE_CODE = pattern(r"""\b(?:the|that|this|your|what) (?:\S+[- ]digit |one-time |security
    |confirmation )?(?:pass)?code\b""")

# Lists and choices.
ANNOUNCES = pattern(r"following|details|information|info\b|things|questions|below|these")
SAID_BEFORE = pattern(r""" ?(?:this|these|that|the (?:following|above)) (?:details|information)\b
    | your identity\W*$""")
OFFERS_LIST = pattern(r"\breason[^,]*:$|\b(?:choose|prefer|select|pick|options|which (?:of|one))\b")
ITEM_REMARK = pattern(r"(?<!\d):|:(?!\d)| [-—] |—")
FILLED_ITEM = pattern(r":\s*[A-Z\d$€£#]\S*(?: \S+){0,5}$|:\s*\S+@")
PICKS = pattern(r"""\b(?:which|choose|choices?|select(?:ion)?|your preference(?=\W*$)|pick(?! ?-?up)
    |(?:one|any|either) of (?:these|those|them)|option number|what (?:works|suits)
    |wh(?:o|at) would you (?:like|prefer)(?=\W*$))\b""")
MENU = pattern(r"(?:please )?(?:reply|press|type|enter|send) \d for ")
MENU_ENTRY = pattern(r"\b\d for (?:(?! or \d| and \d)[^,.;]){1,60}")
BEFORE_OPTION = pattern(r""".*\b(?:like|prefer|want|rather|need|be|offer|either|is (?:it|this|that)
      |options are|we have|(?:shall|should) (?:i|we))(?: (?:me|us) to| to| for)?:? """)
TO_TYPE = pattern(r"""\b(?:(?i:type|reply|respond|answer|enter|say|send)(?: with)?(?: the word)?|or)
    [ ](?:["']([A-Za-z][A-Za-z ]{0,30})[.,]?["']|([A-Z]{1,12}|[Yy]es)\b)
    (?= (?:to|if|and|or|so|when|below|here)\b|[.,!?]|$)""")
