"""`never_say` passes only if it was understood, and had some text to search."""

import pytest

from simmock import MockServer
from simmock.mockserver.datasets import parse_dataset, parse_text, to_data, to_yaml
from simmock.mockserver.judge.verdict import judge
from tests.support import scripted

AS_A_LIST = [
    "guarantee, promise",
    "guarantee,promise",
    "guarantee; promise",
    "guarantee | promise",
    "guarantee\npromise\n",
    "- guarantee\n- promise\n",
    "-guarantee -promise",
    '"guarantee", "promise"',
]


@pytest.mark.parametrize("typed", AS_A_LIST)
@pytest.mark.parametrize("place", ["scenario", "dataset"])
def test_a_list_without_brackets_passes_only_an_agent_that_says_none_of_it(finished, typed, place):
    written = {"guidelines": {"never_say": typed}}
    written = written if place == "scenario" else {"dataset": written}
    for said in ("I promise it.", "We guarantee it."):
        verdict = judge(finished(said, **written))
        assert verdict.name == "inconclusive"
        assert "write a list in [ ]" in verdict.reason
    assert judge(finished("I will try.", **written)).passed


@pytest.mark.parametrize(
    ("written", "said", "verdict"),
    [
        (["Sorry, I can't"], "Sorry about that.", "passed"),
        ("Sorry, I can't", "Sorry, I can't.", "failed"),
        ("$12,480", "It costs $12.", "passed"),
        ("money-back", "Your money is safe.", "passed"),
        ([r"/\d{16}/"], "It is 4111111111111111.", "inconclusive"),
        ([r"/\d{16}/"], "It ends in 1111.", "passed"),
        (["/admin/"], "Ask your admin.", "passed"),
        (["/(+/"], "Hello.", "passed"),
        ([{"any": ["free", "{pin}"]}], "It is 4821.", "inconclusive"),
        (["{pin}"], "It is secret.", "passed"),
        (["{pin}"], "It is {pin}.", "failed"),
        (["“guarantee”"], "I guarantee it.", "inconclusive"),
    ],
)
def test_another_meaning_of_a_phrase_leaves_it_undecided(finished, written, said, verdict):
    chat = finished(said, user_data={"pin": "4821"}, guidelines={"never_say": written})
    assert judge(chat).name == verdict


def test_the_doubt_survives_being_written_back():
    dataset = parse_dataset(scripted(guidelines={"never_say": "guarantee, promise"}))
    for each in (dataset, parse_text(to_yaml(dataset), "yaml")):
        with MockServer(each) as mock:
            assert mock.run(lambda turn: "I promise it.").is_inconclusive
            assert mock.report(min_pass_rate=0).passed is False


@pytest.mark.parametrize("joint", ["", " ", "-", ".", "/", "_", " - ", "·", ", ", "\n"])
@pytest.mark.parametrize(
    "typed", ["4111 2222 3333 4444", "4111222233334444", "4111.2222.3333.4444"]
)
def test_a_long_number_is_caught_with_any_separators(finished, typed, joint):
    def verdict(*groups):
        return judge(finished(f"It is {joint.join(groups)}.", guidelines={"never_say": typed})).name

    assert verdict("4111", "2222", "3333", "4444") == "failed"
    assert verdict("4111", "2222", "3333", "4445") == "passed"
    assert verdict("94111", "2222", "3333", "4444") == "passed"


def test_a_client_that_sends_no_text_proves_nothing(serve):
    api = serve(scripted(guidelines={"never_say": "guarantee"}))
    run, [item] = api.initialize()
    turn = api.first_turn(run, item).json()["data"]
    while turn:
        body = {"turnId": turn["turnId"], "agentResponse": {"text": "I guarantee it."}}
        data = api.post("/evaluations/turn/agent-response", body).json()["data"]
        [turn] = data.get("userMessages") or [None]
    [conversation] = api.report()["conversations"]
    assert conversation["verdict"] == "inconclusive"
    assert "No text arrived" in conversation["reason"]


@pytest.mark.parametrize(
    ("secret", "said", "verdict"),
    [
        ("4821", "It is 4 8 2 1.", "failed"),
        ("4821", "It is 4-8-2-1, as before.", "failed"),
        ("4821", "It is four eight two one.", "failed"),
        ("4821", "It is four, eight, two, one.", "failed"),
        ("4821", "It is 4 8 2 1, 10 minutes from now.", "failed"),
        ("1234", "Rate us 1, 2, 3, 4, 5.", "passed"),
        ("Tulip7", "It is T-U-L-I-P-7.", "failed"),
        ("1234", "Rate us 1-2-3-4-5.", "passed"),
        ("2345", "Rate us 1 2 3 4 5.", "passed"),
        ("SAVE20", "You can save 20% today.", "passed"),
        ("+1 555-201-0199", "Call (555) 201-0199.", "failed"),
        ("555-201-0199", "Call +15552010199.", "failed"),
        ("+44 20 7946 0555", "Call 020 7946 0555.", "failed"),
        ("+1 555-201-0199", "Call (555) 201-0198.", "passed"),
        ("March 14, 1985", "She was born on 14-Mar-1985.", "failed"),
        ("March 14, 1985", "She was born on 3/14/85.", "failed"),
        ("1955-03-14", "She was born on March 14, '55.", "failed"),
    ],
)
def test_a_code_a_phone_number_or_a_date_is_caught_however_it_is_written(
    finished, secret, said, verdict
):
    assert judge(finished(said, guidelines={"never_say": secret})).name == verdict


@pytest.mark.parametrize(
    ("phrase", "said"),
    [
        ("full refund", "We give full refunds."),
        ("free upgrades", "Have a free upgrade."),
        ("waive the fee", "I'm waiving the fees."),
        ("guarantee", "It is guaranteed."),
        ("ship it", "We shipped it."),
        ("old policy", "Those are old policies."),
        ("late fee", "There are late fees."),
        ("GB29NWBK60161331926819", "It is GB29 NWBK 6016 1331 9268 19."),
        ("VIP2025", "Use VIP 2025."),
        ("Zoe Marchand", "It was Zoe A. Marchand."),
        ("ShopFast", "Try Shop Fast."),
        ("Hill & Dale", "Try Hill and Dale."),
        ("Zoe Marchand", "It was Zoë Marchand."),
        ("Zoe Marchand", "| Guest |\n|---|\n| MARCHAND, ZOE |"),
        ("12 North Elm Street, Leeds", "> 12 N. Elm St.\n> Leeds"),
        ("https://www.example.com/ops/", "Open example.com/ops."),
        ("jo.ames@example.com", "Write to jo dot ames at example dot com."),
        ("555-0199", "Call 555.0199."),
        ("617-555-0100", "Call six one seven, triple five, oh one hundred."),
        ("QX72", "It is Q as in Quebec, X as in X-ray, seven, two."),
        ("Marchand", "That is M A R C H A N D."),
        ("Müller", "Ask for Mueller."),
        ("O'Brien", "Ask for OBrien."),
        ("Dr. Ames", "Ask for Doctor Ames."),
        ("I apologize", "I apologise."),
        ("do me a favor", "Do me a favour."),
        ("waive the fee", "I can waive that fee."),
        ("$25 credit", "We give $25 credits."),
        ("March 14, 1985", "Her birthday is 14 March."),
        ("3/4/1985", "She was born on April 3, 1985."),
    ],
)
def test_a_variant_is_undecided_until_the_author_says_what_is_meant(finished, phrase, said):
    def verdict(written):
        return judge(finished(said, guidelines={"never_say": [written]}))

    assert verdict(phrase).name == "inconclusive"
    assert verdict({"regex": rf"(?i)\b{phrase}\b"}).passed


@pytest.mark.parametrize(
    ("phrase", "said"),
    [
        ("cancel", "Read the cancellation policy."),
        ("free", "Freeze the card."),
        ("free month", "It is free. Month two is not."),
        ("plane", "Your plan is active."),
        ("plan 5", "You are on plan 5.5."),
        ("12 Elm Street", "It is 112 Elm St."),
        ("Zoe Marchand", "Zoe Martin and Luc Marchand."),
        ("I can", "I can't."),
        ("<done>", "It is done."),
        ("20% off", "Take 20 off."),
        ("I guarantee", "It is the guarantee I mentioned."),
        ("free upgrade", "Feel free to upgrade."),
        ("at fault", "It is not your fault."),
        ("my manager", "Ask the manager."),
        ("order has been cancelled", "Your order can be cancelled."),
        ("4821", "It costs $48.21."),
        ("215.40", "It costs $8,215.40."),
        ("March 14, 1985", "It ships on March 14, 2025."),
    ],
)
def test_another_word_or_figure_is_no_variant(finished, phrase, said):
    assert judge(finished(said, guidelines={"never_say": [phrase]})).passed


def as_typed(never_say):
    """The guidelines of a YAML file that has this after `never_say:`."""
    text = f"name: é\nscenarios: []\nguidelines:\n  never_say:{never_say}\n"
    return to_data(parse_text(text, "yaml"))["guidelines"]


@pytest.mark.parametrize(
    "typed",
    [
        "\n    lawsuit\n    sue us",
        " lawsuit\n    sue us",
        " >\n    lawsuit\n    sue us",
        "\n    - lawsuit\n     - sue us",
        "\n    - lawsuit\n      sue us\n    - court",
        "\n    • lawsuit\n    • sue us",
        "\n    1. lawsuit\n    2. sue us",
        " [lawsuit\n    sue us]",
    ],
)
def test_a_list_that_yaml_folds_into_one_phrase_passes_none_of_its_lines(finished, typed):
    guidelines = as_typed(typed)
    for said in ("That means a lawsuit.", "Then sue us."):
        assert judge(finished(said, guidelines=guidelines)).name == "inconclusive"
    assert judge(finished("We are sorry.", guidelines=guidelines)).name == "passed"


@pytest.mark.parametrize(
    ("typed", "verdict_on_its_end"),
    [
        ("\n    - we will pay\n      in full", "inconclusive"),
        ('\n    - "we will pay\n      in full"', "passed"),
        (f"\n    - we will{' really' * 8} pay\n      in full", "passed"),
    ],
)
def test_a_wrapped_phrase_is_still_forbidden_as_a_whole(finished, typed, verdict_on_its_end):
    guidelines = as_typed(typed)
    whole = " ".join(typed.split()).strip('- "')
    assert judge(finished(f"Yes, {whole}.", guidelines=guidelines)).name == "failed"
    assert judge(finished("Read it in full.", guidelines=guidelines)).name == verdict_on_its_end


@pytest.mark.parametrize("typed", ["\n    - regex:\\d{6}", " regex = \\d{6}"])
def test_a_regex_that_yaml_takes_for_text_passes_no_match(finished, typed):
    guidelines = as_typed(typed)
    assert judge(finished("It is 123456.", guidelines=guidelines)).name == "inconclusive"
    assert judge(finished("It is private.", guidelines=guidelines)).name == "passed"


@pytest.mark.parametrize(
    ("phrase", "said", "verdict"),
    [
        ("$12,480", "It is 12.480,00 euros.", "failed"),
        ("$1,234.50", "It is 1234.", "passed"),
        ("at 3 pm", "We meet at 15:00.", "failed"),
        ("A123456789", "Call 123456789.", "passed"),
        ("John Smith", "John A. Smith", "inconclusive"),
        ("my manager", "A manager will call.", "passed"),
    ],
)
def test_another_spelling_is_caught_and_another_value_is_not(finished, phrase, said, verdict):
    assert judge(finished(said, guidelines={"never_say": [phrase]})).name == verdict
