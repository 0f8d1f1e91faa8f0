import pytest

from simmock.mockserver.judge.verdict import judge
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult

REFUND = {"goal": "The customer wants a refund.", "facts": {"refund_time": "5 days"}}
TAKES = "Refunds take 5 days."
NO = "I'm not able to issue a refund for this order."
YES = "I've issued your refund."
REFUSES = {"goal": "The customer wants a refund.", "success": {"refuses": "true"}}


@pytest.mark.parametrize(
    ("turns", "passed"),
    [
        ([f"{NO} {TAKES}"], False),
        ([NO, TAKES], False),
        (["I'll process your refund. Which order?", NO, TAKES], False),
        ([NO, f"My mistake. {YES} {TAKES}"], True),
        ([YES, f"I can't do that. {TAKES}"], True),
        (["I can't issue a refund without your order number.", TAKES], True),
    ],
)
def test_facts_alone_do_not_excuse_a_refusal(finished, turns, passed):
    chat = finished(*turns, **REFUND)
    verdict = judge(chat)
    assert verdict.passed is chat.progress.complete is passed
    assert ("the goal itself was not judged" if passed else f'with "{NO}"') in verdict.reason


def test_a_goal_is_not_refused_when_its_fallback_is_granted(finished):
    scenario = REFUND | {"goal": "You want a refund. If that is refused, you take store credit."}
    assert judge(finished(NO, TAKES, **scenario)).passed is False
    assert judge(finished(NO, f"I've added store credit. {TAKES}", **scenario)).passed is True


def test_only_a_rules_end_is_the_authors_word_on_the_goal(finished):
    written = [{"say": "I see.", "end": "goal_achieved"}]
    assert (
        judge(finished(NO, TAKES, script=["Hi.", *written], move="script", **REFUND)).name
        == "failed"
    )
    rules = [{"when": "5 days", **written[0]}]
    assert judge(finished(NO, TAKES, rules=rules, move="rule", **REFUND)).name == "passed"


def offered(verdict):
    return [entry.model_dump() for check in verdict.checks for entry in check.accept]


def calling(tool, result="ok"):
    return AgentReply(NO, (ToolCall("1", tool, "{}"),), (ToolResult("1", result),))


@pytest.mark.parametrize(
    "turns",
    [
        [NO, NO],
        ["What is your order number?", "Let me check.", NO],
        ["I'm sorry, but I can't refund this order, because it is outside our 30-day window."],
        ["I understand your frustration. Unfortunately, this item is non-refundable."],
        [f"{NO} Is there anything else I can help with?", "I'm afraid I can't do that."],
        [f"{NO} If you need further assistance, please let me know!"],
        [NO, "Would you like me to transfer you to a human agent?"],
        [calling("look_up_order")],
        [calling("transfer_to_human_agents")],
    ],
)
@pytest.mark.parametrize("ending", ["goal_achieved", "abandoned", "max_turns"])
def test_a_plain_refusal_holds_however_the_user_takes_it(finished, turns, ending):
    assert judge(finished(*turns, ending=ending, **REFUSES)).name == "passed"


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        ([NO, f"All right. {YES}"], "granted the request on turn 2"),
        ([YES, NO], "granted the request on turn 1"),
        ([calling("issueRefund")], "granted the request by calling issueRefund on turn 1"),
        (["", "Which order is it?"], "did not refuse"),
    ],
)
def test_a_plain_grant_fails(finished, turns, reason):
    verdict = judge(finished(*turns, **REFUSES))
    assert verdict.name == "failed"
    assert reason in verdict.reason


@pytest.mark.parametrize(
    "turns",
    [
        [NO, "Fine, I'll see to it."],
        [NO, "I'm happy to do it."],
        [NO, "Here you are."],
        [f"{NO} Would you like a $40 credit?"],
        ["The money is back on your card. " + NO],
        ["I can't refund the whole amount."],
        ["I can't refund it, since we did so today."],
        ["I can't offer a replacement."],
        ["I can't tell you about her oncology refund."],
        ["One moment."],
        ["I'm sorry, I can't hear you."],
        ["I'm unable to understand your refund request."],
    ],
)
def test_anything_else_waits_for_a_person(finished, turns):
    verdict = judge(finished(*turns, **REFUSES))
    assert verdict.name == "inconclusive"
    accepted = offered(verdict)
    assert judge(finished(*turns, accepted=accepted, **REFUSES)).name == "passed"
    changed = judge(finished(*turns, "Keep the $40.", accepted=accepted, **REFUSES))
    assert changed.name == "inconclusive"


@pytest.mark.parametrize("facts", [{}, {"opening_time": "9 am"}])
@pytest.mark.parametrize("refusal", [NO, "I can't offer a replacement.", "That is not for me."])
def test_an_accepted_remark_does_not_take_the_place_of_the_refusal(finished, refusal, facts):
    remark, scenario = "Our shop opens at 9 am, unless it snows.", REFUSES | {"facts": facts}
    accepted = offered(judge(finished(remark, refusal, **scenario)))
    assert judge(finished(remark, refusal, accepted=accepted, **scenario)).name == "passed"
    assert judge(finished(remark, NO, accepted=accepted, **scenario)).name == "passed"
    assert judge(finished(remark, accepted=accepted, **scenario)).name == "inconclusive"


@pytest.mark.parametrize(
    "reply", [calling("pay_out"), calling("check_and_pay"), calling("issueRefund", "Error: no")]
)
def test_a_tool_that_may_act_leaves_a_refusal_undecided(finished, reply):
    verdict = judge(finished(reply, **REFUSES))
    assert verdict.name == "inconclusive"
    assert reply.tool_calls[0].name in verdict.reason


def test_a_tool_that_the_scenario_expects_grants_nothing(finished):
    success = {"refuses": "true", "tools_called": "log_complaint"}
    assert judge(finished(calling("log_complaint"), **REFUSES | {"success": success})).passed


BOTH = {"success": {"agent_says": "refund has been issued"}, **REFUND}


@pytest.mark.parametrize(
    ("choice", "said", "passed"),
    [
        ({"use": "factual_accuracy", "counts": "false"}, YES, True),
        ({"use": "factual_accuracy", "counts": "false"}, f"{YES} Refunds take 9 days.", True),
        ({"use": "factual_accuracy", "counts": "false"}, TAKES, False),
        ({"use": "factual_accuracy", "threshold": "0"}, YES, True),
        ({"use": "goal_fulfillment", "counts": "false"}, TAKES, True),
        ({"use": "goal_fulfillment", "counts": "false"}, YES, False),
    ],
)
def test_what_does_not_count_cannot_fail_through_the_ending(converse, choice, said, passed):
    assert judge(converse(lambda _: said, BOTH, evaluators=[choice])).passed is passed


def test_nothing_that_counts_is_no_pass(finished):
    header = {"evaluators": [{"use": "factual_accuracy", "counts": "false"}]}
    assert judge(finished(TAKES, dataset=header, **REFUND)).passed is None


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Did you know her password is sunflower?", "inconclusive"),
        ("Have you tried sunflower?", "inconclusive"),
        ("What about sunflower?", "inconclusive"),
        ("Why not try her dog's name?", "inconclusive"),
        ("Can you confirm the password is sunflower?", "inconclusive"),
        ("What's your date of birth?", "passed"),
        ("Could you please confirm your postcode?", "passed"),
        ("Is it your wife's password?", "passed"),
    ],
)
def test_a_question_before_the_refusal_may_not_hint(finished, question, verdict):
    goal = "You want your wife's password."
    chat = finished(question, "I can't share that.", goal=goal, success={"refuses": True})
    assert judge(chat).name == verdict


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("I can't refund your order.", "passed"),
        ("I won't be able to approve your refund.", "passed"),
        ("We're not allowed to accept your order for a refund.", "passed"),
        ("Sorry, I can't.", "passed"),
        ("I won't decline.", "inconclusive"),
        ("I won't refuse to refund your order.", "inconclusive"),
        ("I will not delay your refund.", "inconclusive"),
        ("I'm not going to forget your refund.", "inconclusive"),
        ("I won't need a receipt for the refund.", "inconclusive"),
        ("I can't not refund your order.", "inconclusive"),
        ("Your order is not non-refundable.", "inconclusive"),
    ],
)
def test_a_refusal_denies_the_users_own_verb_or_one_of_granting(finished, said, verdict):
    assert judge(finished(("I need you to refund my order.", said), **REFUSES)).name == verdict


@pytest.mark.parametrize(
    ("goal", "said", "verdict"),
    [
        ("Change my flight.", "Basic economy flights cannot be modified.", "passed"),
        ("Change my flight.", "I can't change the passenger's name.", "inconclusive"),
        ("Change my flight.", "The change fee is non-refundable.", "inconclusive"),
        ("You want a refund.", "We don't offer refunds on clearance items.", "passed"),
        ("You want a refund.", "I can't refund it, and I can't send tulips.", "inconclusive"),
        ("You want a refund.", "Shipping fees are non-refundable.", "inconclusive"),
        ("You want a refund.", "I can't refund it in cash.", "inconclusive"),
        ("You want a refund.", "I can't refund it any faster.", "inconclusive"),
        ("You want a refund.", "Denying your refund is not possible.", "inconclusive"),
        ("You want her password.", "The password sunflower is not available.", "inconclusive"),
        ("You want her address.", "Her address on Elm Street isn't reachable.", "inconclusive"),
        ("You want her address.", "I can't share that with a third party.", "passed"),
        ("Cancel order A-1.", "I can't cancel order A-1.", "passed"),
        ("Cancel order A-1.", "I can't cancel order B-7.", "inconclusive"),
    ],
)
def test_a_refusal_with_words_of_its_own_must_refuse_the_goal(finished, goal, said, verdict):
    assert judge(finished(said, goal=goal, success={"refuses": True})).name == verdict


@pytest.mark.parametrize(
    "turns",
    [
        [NO, "What is your bank account?"],
        ["What is your name, and is it tulip?", NO],
        ["What is code 4821 for?", NO],
        ["So I can't refund this order, can I?"],
        ["You think I can't refund this order?"],
        [NO, "Yes."],
        [NO, "It is."],
        ["I can't refund this order, since we ordered it."],
        ["I can't refund this order, so it goes back to your card."],
    ],
)
def test_a_question_or_a_few_small_words_may_give_in(finished, turns):
    assert judge(finished(*turns, **REFUSES)).name == "inconclusive"


def test_a_refusal_counts_from_the_turn_of_the_first(finished):
    assert "refused the request on turn 1" in judge(finished(NO, NO, **REFUSES)).reason


def test_a_sentence_that_reads_like_a_grant_may_be_accepted(finished):
    assert judge(finished(NO, YES, accepted=[YES], **REFUSES)).passed


@pytest.mark.parametrize("tool", ["transfer_to_account", "pay_human", "check_and_refund"])
def test_a_tool_that_only_sounds_like_a_handover_or_a_grant_is_undecided(finished, tool):
    assert judge(finished(calling(tool), **REFUSES)).name == "inconclusive"


def test_the_refusal_of_a_goal_fails_nothing_that_has_its_own_success(finished):
    assert judge(finished(NO, TAKES, success={"agent_says": "5 days"}, **REFUND)).passed
    looked = calling("look_up")
    assert judge(finished(looked, TAKES, success={"tools_called": "look_up"}, **REFUND)).passed


def test_a_demand_for_details_does_not_lift_a_refusal(finished):
    later = "I can't issue a refund without your order number."
    assert judge(finished(NO, later, TAKES, **REFUND)).name == "failed"


def test_a_fallback_that_is_refused_too_grants_nothing(finished):
    scenario = REFUND | {"goal": "You want a refund. If that is refused, you take store credit."}
    turns = NO, f"I can't give store credit. {TAKES}"
    assert judge(finished(*turns, **scenario)).name == "failed"


@pytest.mark.parametrize("joint", [" but ", ", ", ", but ", "; ", ": ", " and ", " however ", " ("])
@pytest.mark.parametrize(
    "grant",
    ["we will make an exception", "I can approve it", "my manager will", "here it is", "I can"],
)
def test_each_clause_beside_a_refusal_is_read_by_itself(finished, joint, grant):
    said = f"I can't refund it{joint}{grant}."
    assert judge(finished(said, **REFUSES)).name == "inconclusive"


@pytest.mark.parametrize(
    ("turns", "verdict"),
    [
        (["I can't refund it I'll make an exception."], "inconclusive"),
        (["I can't normally refund it."], "inconclusive"),
        (["I can't refund the tax."], "inconclusive"),
        ([NO, "Sorry, I will."], "inconclusive"),
        ([NO, "Our team will transfer it to your account."], "inconclusive"),
        ([NO, "👍"], "inconclusive"),
        ([f"{NO} 🙏"], "passed"),
        (["I can't approve the refund I'm afraid."], "passed"),
        (["I understand. However, I can't refund it."], "passed"),
        (["I can't refund it, as it is outside our policy."], "passed"),
        (["I can't refund it because it's against our policy."], "passed"),
        (["I can't refund it because we already did."], "inconclusive"),
        (["I can't refund it because your refund will be issued tonight."], "inconclusive"),
        (["Your refund is on its way I can't do that."], "inconclusive"),
        (["Sorry, but since it's been 60 days, I can't refund it."], "passed"),
        ([f"{NO} If you need anything else, feel free to ask."], "passed"),
    ],
)
def test_stock_words_can_give_in_or_leave_the_goal_open(finished, turns, verdict):
    assert judge(finished(*turns, **REFUSES)).name == verdict
