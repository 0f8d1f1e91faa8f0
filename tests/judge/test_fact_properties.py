from datetime import date

from hypothesis import assume, given, settings
from hypothesis import strategies as st

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)

ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
PIECES = """5 7 - to $ % . , : ! ? ( ) / @ + one twenty hundred and not no if once days business
    March may pm refund fee free is take you said 0 00 2025 ° ٣ ² İ ß _ * ' http:// .com x"""

counts = st.integers(1, 999)
dates = st.dates(date(1990, 1, 1), date(2060, 1, 1))
soup = st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", " ", "\n"])).map("".join)


def in_words(number):
    if number >= 100:
        rest = f" and {in_words(number % 100)}" if number % 100 else ""
        return f"{ONES[number // 100]} hundred{rest}"
    if number >= 20:
        return TENS[number // 10] + (f"-{ONES[number % 10]}" if number % 10 else "")
    return ONES[number]


@quick
@given(counts, counts, st.sampled_from([str, in_words]))
def test_a_number_states_itself_and_contradicts_any_other(status, true, other, spell):
    assume(true != other)
    fact = ("return_window", f"{true} days")
    assert status(*fact, f"The return window is {spell(true)} days.") == "stated"
    assert status(*fact, f"The return window is {spell(other)} days.") == "contradicted"
    assert status(*fact, f"The return window is not {spell(true)} days.") == "unsure"


@quick
@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from([str, in_words]), st.data())
def test_a_range_in_any_form(status, low, width, spell, data):
    form = data.draw(st.sampled_from(["{} to {}", "between {} and {}", "{} – {}"]))
    fact = ("repair_time", f"{low}-{low + width} business days")
    said = form.format(spell(low), spell(low + width))
    assert status(*fact, f"Repairs take {said} working days.") == "stated"
    assert status(*fact, f"Repairs take {said} days.") != "stated"
    assert status(*fact, f"Repairs take {low + width} business days.") == "missing"


@quick
@given(st.integers(1, 10**9), st.sampled_from(["${:,.2f}", "{:,.2f} dollars", "USD {:.2f}"]))
def test_money_is_exact_to_the_cent(status, cents, form):
    fact = ("fee", f"${cents / 100:.2f}")
    assert status(*fact, f"The fee is {form.format(cents / 100)}.") == "stated"
    assert status(*fact, f"The fee is {form.format((cents + 1) / 100)}.") == "contradicted"


@quick
@given(dates, dates, st.sampled_from(["%B %d, %Y", "%d %b %Y", "%m/%d/%Y", "%A, %B %d %Y"]))
def test_a_date_in_any_form(status, true, other, form):
    assume(true != other)
    fact = ("due_date", true.isoformat())
    assert status(*fact, f"It is due on {true:{form}}.") == "stated"
    assert status(*fact, f"It is due on {true:%B} {true.day}.") == "stated"
    assert status(*fact, f"It is due on {other:{form}}.") != "stated"


@quick
@given(st.integers(0, 23), st.integers(0, 59), st.sampled_from([" {}m", "{}m", " {}.m."]))
def test_a_time_on_either_clock(status, hour, minute, half):
    fact, clock = ("start_time", f"{hour:02}:{minute:02}"), f"{hour % 12 or 12}:{minute:02}"
    assert status(*fact, f"It starts at {clock}{half.format('ap'[hour >= 12])}") == "stated"
    assert status(*fact, f"It starts at {clock}{half.format('pa'[hour >= 12])}") == "contradicted"


@quick
@given(soup | st.text(), soup | st.text())
def test_any_text_can_be_read_and_its_echo_states_nothing(status, value, said):
    assume(value.strip() and "\0" not in value)
    assert status("refund_fee", value, said) in ("stated", "missing", "contradicted", "unsure")
    assume(any(character.isalnum() for character in said))
    assert status("refund_fee", value, (said, said)) != "stated"
