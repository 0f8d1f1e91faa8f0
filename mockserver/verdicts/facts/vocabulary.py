"""What the fact checker knows of English. Words are compared by `key`."""

from functools import lru_cache

from simmock.mockserver.reading.negation import AUXILIARIES, CONDITIONS, NEGATORS
from simmock.mockserver.reading.text import stem, word_set

FUNCTION_WORDS = (
    AUXILIARIES
    | CONDITIONS
    | NEGATORS
    | word_set("""
    a an the this that these those it its they them their i me my we us our you your yours he she
    his her there here be been being am to of in on at by for from with within via through per as
    into onto up out about around over under than and or but so then also just only very each every
    any all some which who what how please i'd you'd we'd they're let's here's s between during
    however though although because since while yet either both such now still using t x
    plus minus shall
""")
)

# Words in a row mean the same.
_SYNONYMS = """
    refund reimburse reimbursement
    ship shipping shipment deliver delivery postage dispatch
    price cost fee charge fare surcharge penalty
    cancel cancellation cancelation terminate termination
    period cycle
    mid middle
    exchange swap
    different another
    sign signature
    bag baggage luggage suitcase
    max maximum
    min minimum
    month monthly mo
    year yearly annual annually yr annum
    week weekly
    day daily
    night nightly
    hour hourly
    phone telephone call
    text sms
    buy purchase bought
    pay payment paid
    method form
    original same
    allow permit permitted welcome
    require need necessary mandatory
    book booking reservation reserve
    depart departure leave
    arrive arrival
    expire expiry expiration
    renew renewal
    install installation
    person people passenger guest head traveler traveller attendee
    full fully entire whole
    schedule planned
    automatic automatically auto
    write written
    restart reboot
    labor labour
    color colour
    pro professional
    fail unsuccessful incorrect wrong
    email inbox
    international abroad overseas
    delete erase remove
    photo picture image
    damage broken
    app application
    bed bedroom
    bath bathroom
    attempt try
    quarter quarterly
    user seat
    id identification
    pet dog
    express expedited
    unopened sealed
    immediately instantly instant immediate
    street st
    avenue ave
    road rd
    boulevard blvd
    drive dr doctor
    suite ste
    center centre
    license licence
    check cheque
    discount off
    reply respond response
    retention retain keep kept
    request req reqs
    ride cab taxi
    replace replacement
    withdraw withdrawal
    warranty guarantee
    contract agreement commitment
    late overdue
    repair fix
    storage space
"""
# Stemming would make these one with "delivered", "departure", "rate" and so on.
_APART = {
    "shipped": "shipped",
    "dispatched": "shipped",
    "department": "team",
    "terminal": "terminal",
    "fixed": "fixed",
    "deductible": "deductible",
    "rating": "rating",
    "rated": "rating",
    "ordered": "placed",
    "placed": "placed",
}
_CANONICAL = {
    stem(word): stem(row.split()[0])
    for row in _SYNONYMS.strip().splitlines()
    for word in row.split()
}


@lru_cache(maxsize=20_000)
def key(word: str) -> str:
    """What a word shares with its inflections and synonyms; empty for a word with no content."""
    if word in FUNCTION_WORDS or not word[0].isalnum():
        return ""
    root = _APART.get(word) or stem(word)
    return _CANONICAL.get(root, root)


def keys(listing: str) -> frozenset[str]:
    return frozenset(map(key, listing.split())) - {""}


NEUTRAL = keys("""
    usually typically normally generally currently approximately roughly actually really always
    often likely exactly unfortunately sorry apologies correction meant mean mistake sure okay ok
    yes well great good news note know confirm see get got go goes going come comes give make
    made set expect expected estimate estimated total full flat small standard usual typical normal
    current new like more less least most longer later back right away apply applies applied offer
    provide available scheduled single additional extra successfully already today happy glad
    thanks afraid looks shows told way instead rather need 1st 2nd 3rd net final regular again
    someone everything team agent specialist staff technician question answer summary details next
    decide proceed continue want choose agree ahead
""")
"""Words that do not change what a clause is about."""

DESCRIBING = keys("scheduled standard full flat small single current new additional extra next")
"""Neutral in passing, but not as part of a value: "full refund", "scheduled maintenance"."""

RANKS = word_set("1st 2nd 3rd")
"""Values that are words too, as in "the 2nd bag"."""

CORRECTIONS = word_set("actually correction meant mistake misspoke")

MEASURES = keys("""
    time timeframe timeline duration length period window deadline date day hour week month year
    price amount rate percent percentage number num count quantity limit max min threshold policy
    processing turnaround eta method type name value total address url link code id status info
    allowed available required included offered accepted eligible estimated expected approximate
    allowance requirement level option rent apy apr
""")
"""Words of a fact's name that say what is measured, and not of what."""

CLASSES = keys("""
    plan product item room service subscription membership ticket upgrade tier flight
""")
"""Subjects that an agent calls by the name that the scenario's goal gives them."""

_WAIT = """
    take took process arrive appear show reach post land receive issue complete send sent credit
    account card bank statement allow wait ready time timeframe timeline initiated approved money
    funds original payment method reflect clear depending order company provider issuer institution
    transaction reversal review item period turnaround amount
"""
_WINDOW = """
    window period policy last valid accept eligible request cover coverage item product purchase
    delivery receive receipt arrive include good run long limited allow order
"""
_PRICE = "price pay month year plan deduct incur subject total run owe bill add rate quote"
_LIMIT = "limit max allow bring cap capped allowance weigh exceed include add take spend plan"
_WHEN = "date time day start begin due scheduled book arrive deadline"

# Words of a fact's name, the kinds of value that they call for, and the words that go with them.
_ASPECTS = (
    ("window period policy deadline warranty trial notice validity", "duration date time", _WINDOW),
    ("window period policy deadline", "", "refund return exchange"),
    ("expiry", "duration date time", "valid good last active"),
    ("time timeframe timeline duration length processing eta wait", "duration time date", _WAIT),
    ("days hours minutes weeks months years age", "duration ordinal", "open close available"),
    ("date", "date ordinal", _WHEN),
    ("price rent premium deposit deductible copay", "money percent", _PRICE),
    ("amount balance", "money", "amount issue process receive account send savings checking"),
    ("percent percentage discount", "percent money", "rate percent save take code"),
    ("rate apr apy yield", "percent money", "rate interest earn pay yield account year percentage"),
    ("overage", "", "data usage"),
    ("interest", "", "loan mortgage savings cd"),
    ("limit max allowance", "", _LIMIT),
    ("min threshold", "", "min order spend purchase total amount qualify reach hit"),
    ("phone email url link website contact", "", "number address reach contact visit line"),
    ("number code id", "", "number code id reference enter"),
    ("method", "", _WAIT),
)
ASPECTS = [(keys(cues), word_set(kinds), keys(words)) for cues, kinds, words in _ASPECTS]
PRICE_KEY = key("price")
WAIT, WHEN, LIMIT, PRICE = map(keys, (_WAIT, _WHEN, _LIMIT, _PRICE))
OF_A_WINDOW = keys("window eligible request accept valid policy buy")
PERIODS = keys("minute hour day night week month quarter semester year")
EVENTS = keys("open close start begin end expire depart arrive land boarding max min")
COUNTING = keys("number num count quantity max min")

# Each row holds things that exclude one another; a slash joins the words for one thing.
_THINGS = """
    refund/money/funds/credited/reversed ship/shipped/arrive/package/parcel/courier return cancel
        replacement/new exchange warranty/covered repair trial install/onboarding/setup activation
        label verification restocking late overdraft upgrade withdraw/atm deposit transfer/wire
        deductible copay balance voucher/certificate/compensation/goodwill bonus/reward subtotal
        discount/promotion/promo/coupon/sale insurance/protection mortgage/loan invoice email cd
        dispute/chargeback/investigation inspection subscription tax interest/apr/apy
"""
_VARIETIES = """
    standard/regular/ground express/priority/rush overnight
    min max
    domestic international/overseas/abroad
    economy premium business
    basic/starter pro/professional premium enterprise
    checkin checkout
    pickup dropoff
    open close
    depart/outbound arrive/land
    start/begin end/expire
    1st 2nd 3rd
    network outofnetwork
    upload download
    adult child/children/kid senior student
    savings checking
    carryon/cabin checked
    breakfast lunch dinner
    sales billing support
    phone fax
    est/et/edt/eastern pst/pt/pdt/pacific cst/ct/cdt/central utc/gmt cet
"""
_ALTERNATIVES = """
    original store/voucher/gift check cash paypal
    email mail/post/letter text phone
    today tomorrow yesterday
    pending shipped delivered cancel
    approved denied/rejected/declined pending
    active inactive/suspended/expired
    full partial/partially/prorated
    bronze silver gold platinum
"""
_OPPOSITES = """
    before/prior/ahead/advance after/following/past
    full partial/partially/prorated/half limited unlimited
    include/inclusive/with exclude/exclusive/plus/before
    each/per total/combined/altogether/shared
    customer/buyer/you seller/company/merchant/we
    discount/save surcharge/increase/markup/interest
    buy/placed/order ship/arrive/receipt/receive
    credit/refund price
    single/once recurring/month/year
    min max
    refund store/voucher/exchange/replacement
    dog cat
    write verbal
    apy apr
    fixed variable/adjustable
    automatic/automatically manual/manually
    online store/branch
    unused/unopened/unworn opened/worn
    way round/return
"""


def _rows(table: str) -> tuple[tuple[frozenset[str], ...], ...]:
    rows = table.replace("\n        ", " ").strip().splitlines()
    return tuple(tuple(map(_thing, row.split())) for row in rows)


def _thing(spellings: str) -> frozenset[str]:
    return frozenset(key(word) or word for word in spellings.split("/"))


[THINGS] = _rows(_THINGS)
"""Common subjects. A value that is said of one is plainly not said of another."""
VARIETIES = _rows(_VARIETIES)
"""Sorts of one thing, each with a value of its own."""
SPECIAL = keys("express priority rush overnight international extended oversized roaming")
"""Sorts that a fact does not mean unless it says so: "shipping" is not "express shipping"."""
ALTERNATIVES = _rows(_ALTERNATIVES)
"""Values in words, of which only one can be right."""
OPPOSITES = _rows(_OPPOSITES)
"""Words that turn a value into another when one takes the place of its neighbour in the row."""

ESSENTIAL = PERIODS.union(*(thing for row in (*ALTERNATIVES[:3], *VARIETIES[:-1]) for thing in row))
ESSENTIAL -= keys("min max")
"""Beside a typed value, these words change it: "$10 a month", "in 24 hours by email"."""
ZONES = frozenset().union(*VARIETIES[-1]) | keys("time")
YES = word_set("yes true y allowed available included required permitted supported accepted")
NO = word_set("no false n none never")
REFUSING = keys(
    "prohibited forbidden unavailable banned ineligible excluded unsupported optional lack"
)
GRANTING = keys("""
    allow available include require offer provide support accept eligible come feature bring
    friendly get cover
""")
