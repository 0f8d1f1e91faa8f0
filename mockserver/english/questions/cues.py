"""The turns of phrase by which English asks. Every repetition that could backtrack is bounded."""

from ..lexicon import any_of
from ..text import compact_pattern as pattern

_ADVERBS = "(?:(?:please|kindly|also|just|first|still|only|now|then|quickly|briefly) ){0,3}"
_TELLING = any_of("questions.telling")
_TELL = rf"(?:{_TELLING}|let (?:me|us) (?:know|have)|(?:reply|respond) with|type(?! of)|walk)"
_GET = "(?:have|get|ask(?: you)?(?: for)?|take|grab|know|collect)"
_I_WILL = rf"(?:i|we)(?:'ll|'d| will| would| do|'m going to)? {_ADVERBS}"

# Most sentences ask for nothing, and this tells so quickly.
MAY_ASK = pattern(rf"""^(?:\w+,? )?(?:{_TELL}|wh|how|just|to|any|altern)|.*(?:\?|please|kindly|need
    |requir|know|confirm|verif|provid|tell|ould you|can you|if you|you can|reply|wait
    |(?:i|me) (?:get|have|take)|(?:like|have) to|with your|free to|approv|go-ahead)""")
REQUEST = pattern(rf"""\b(?:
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
NEEDED = pattern(r"""(?:if [^,]{1,60}, |alternatively, )?((?:your|the|an?) [^.;]{1,120}?)
    [ ](?:(?:would|will) (?:also )?(?:work|do)\W*$|(?:is|are|will be) (?:required|needed)\b)""")
ALTERNATIVE = pattern(r"\bor\b|^(?:alternatively|otherwise|if you (?:don't|do not|prefer|can't))")
# This leads up to a request: "verify your identity with your PIN".
LEADS_UP = pattern(r"(?:verify|confirm) your (?:identity|account) (?:with|using|by \w+ing)(?= )")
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
SEEKS_A_YES = pattern(r"\b(?:proceed|go ahead|correct|right)\b")
# These look as if a yes would do, but want a value.
ASKS_IF_ANY = pattern(r"""(?:are|were|did|do|does|have|has) (?:you|s?he|they|your \w+)
    [ ](?!want|need|like|tried)(?:\w+ ){1,2}?(?:an?|any) |(?=.*\b(?:any|some)(?:thing|one)\b)
    |(?:can|could) you \w+(?: me)?(?: to| through)? |have you (?:decided|thought) \w+ """)
GUESSES = pattern(r"(?:(?:are|do|did|will|would) you|is) (?!.*\b(?:me to|us to|refund|sent)\b)")
ASKS_FOR_TASTE = pattern(r"\b(?:in mind|interest|mood|prefer|(?:like|want)(?: \w+){0,3}\W*$)")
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
ASIDE = pattern(r"""\([^()]{0,200}\)
    |[:,]? (?:(?:for example|e\.g\.|such as|["'](?=.{1,200} or ["']))[^?;]{0,200}
    |if (?:possible|any|applicable|available|so|you (?:have|know|don't mind)(?: it| one)?)\b,?)""")
OPTIONS_ASIDE = pattern(r"""(?:\((?:e\.g\.,? )?|such as |: (?=["']))([^()?]* or [^()?]*)""")
# A joint in the group carries the question on. Any other ends it.
JOINT = pattern(r"""(?=[ ,:;/—])(?:(
    (?:, ?|: | )(?:and/or|and|or|&|plus|as well as|along with)(?= )|[,:](?= |$)
    |(?<=\w\w)/(?=[a-z])|(?: ?—| --?)(?= ?your )
    | (?=(?:to|until|till) wh(?:at|ich|ere|en)\b)(?<!\band )(?<!, )(?<!up ))
    |[;—]| --? | (?:but|because|since(?! when)|before|while|unless|so|in order to)(?= )| (?=once )
    | for (?:verification|security)
    | to(?<!want to)(?<!like to)(?<!need to)(?<!you to)(?<!able to)(?<! me to)
      (?<!ing to)(?<!wish to)
      (?= (?:verify|confirm|look|locate|pull|process|proceed|get started|continue|help|find|check
      |complete|ensure|make sure|access|assist|issue|update|open)\b))""")
INTERJECTION = pattern(rf"{any_of('questions.interjections')}?\W*$")
STATEMENT = pattern(r"""(?:(?:then|now|also) )?(?:i|we|it|you|they|that|this|there|thanks?|let
    |please|which|usually|found|just|no|not|don't|do not|never)\b""")
HAS_VERB_OR_VALUE = pattern(r"\b(?:is|are|was|it|that|i)\b|^(?!(?:and )?the ).*(?<!for )you\b|\d\d")
PRONOUN = pattern(r""" ?(?:what(?: is|'s) )?(?:it|that|them|those|this)
    (?: (?:again|here|below|back|(?:with|to|for) me|handy|when .{1,30})){0,3}\W*$""")
ANTECEDENT = pattern(
    r".*?\b(?:your|the) (?=(?:\w+ ){0,2}(?:id|number|code)\b)|.*?\b(?:your|the|that|any) "
)
SENT = pattern("sent|texted|emailed|receive")
THE_CODE = pattern(r"""\b(?:the|that|this|your|what) (?:\S+[- ]digit |one-time |security
    |confirmation )?(?:pass)?code\b""")

# Lists and choices.
SAID_BEFORE = pattern(r""" ?(?:this|these|that|the (?:following|above)) (?:details|information)\b
    | your identity\W*$""")
ANNOUNCES = pattern(r"following|details|information|info\b|things|questions|below|these")
OFFERS_LIST = pattern(r"\breason[^,]*:$|\b(?:choose|prefer|select|pick|options|which (?:of|one))\b")
ITEM_REMARK = pattern(r"(?<!\d):|:(?!\d)| [-—] |—")
FILLED_ITEM = pattern(r":\s*[A-Z\d$€£#]\S*(?: \S+){0,5}$|:\s*\S+@")
SHORT_LIST = pattern(r"(?: or|, [^,]{1,60},? and)(?: \S+){1,7}$")
PICKS = pattern(r"""\b(?:which|choose|choices?|select(?:ion)?|your preference(?=\W*$)|pick(?! ?-?up)
    |(?:one|any|either) of (?:these|those|them)|option number|what (?:works|suits)
    |wh(?:o|at) would you (?:like|prefer)(?=\W*$))\b""")
BEFORE_OPTION = pattern(r""".*\b(?:like|prefer|want|rather|need|be|offer|either|is (?:it|this|that)
      |options are|we have|(?:shall|should) (?:i|we))(?: (?:me|us) to| to| for)?:? """)
TYPING = pattern(r"\b(?i:type|reply|respond|answer|enter|say|send)(?: with)?(?: the word)?")
TO_TYPE = pattern(rf"""(?:{TYPING.pattern}|\bor)
    [ ]["']?((?<=["'])[A-Za-z][A-Za-z ]{{0,30}}(?=[.,]?["'])
      |(?:[A-Z]{{1,12}}|[Yy]es|\d)\b)[.,]?["']?
    (?= (?:to|for|if|and|or|so|when|below|here)\b|[.,!?]|$)""")
