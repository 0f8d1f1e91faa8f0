"""A scenario's goal, read once into the things that the user wants, knows and would settle for."""

import re
from collections.abc import Iterator
from functools import lru_cache

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.english.fields import kind_named
from simmock.mockserver.english.fields.prose import pairs_in
from simmock.mockserver.english.fields.vocabulary import (
    keywords,
    read_words,
)
from simmock.mockserver.english.text import sentences, word_set, words
from simmock.mockserver.user.built_in import phrasing
from simmock.mockserver.user.built_in.grammar import (
    AGENT,
    GOAL_WORDS,
    PAIR,
    VERBS,
    in_first_person,
)
from simmock.mockserver.user.built_in.items import Agenda, GoalItem, ItemKind, as_sentence
from simmock.mockserver.user.built_in.known_values import take_identity, values_in_goal
from simmock.mockserver.user.built_in.limits import budget_in

_LONGEST_GOAL = 5000
_MOST_ITEMS = 60


def explain_agenda(scenario: Scenario) -> list[tuple[str, str]]:
    """The agenda as labelled lines of plain text, for people to check."""
    agenda = read_agenda(scenario.goal)
    return [
        ("fallback", f"If {item.condition.replace(AGENT, 'the agent')}: {item.text}")
        if item.condition
        else (item.kind, item.text)
        for item in agenda.items
    ] + [("known value", f"{known.label}: {known.value}") for known in agenda.known]


def seems_foreign(goal: str) -> bool:
    """Whether a goal seems not to be in English, which is all that the user reads."""
    said = words(goal[:_LONGEST_GOAL])
    english, foreign = (word_set(GOAL_WORDS["common"][name]) for name in ("english", "foreign"))
    letters = [letter for letter in "".join(said) if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 2:  # not the Latin script
        return True
    return sum(w in foreign for w in said) > sum(w in english or w in VERBS for w in said)


@lru_cache(maxsize=1024)
def read_agenda(goal: str) -> Agenda:
    goal = goal[:_LONGEST_GOAL]
    if seems_foreign(goal):
        return Agenda([GoalItem("wish", as_sentence(" ".join(goal.split())))])
    agenda = Agenda(is_persistent=phrasing.PERSISTS.search(goal) is not None)
    if "1)" in goal and "2)" in goal:  # a list within a line
        goal = re.sub(
            r"(?:[^.:]*:|[,;]?(?: and)?) ?\(?(?<!\w)\d\) (\w)", lambda m: f". {m[1].upper()}", goal
        ).lstrip(". ")
    said = in_first_person(phrasing.IMPOSTOR.sub("The user", goal))
    for number, sentence in enumerate(said):
        identity, sentence = take_identity(sentence)
        agenda.known += identity
        agenda.known += values_in_goal(sentence, agenda.known)
        for item in _items_in(sentence, agenda) if len(agenda.items) < _MOST_ITEMS else ():
            item.wish = next(
                (i for i in reversed(agenda.items) if i.is_wish and not i.condition), None
            )
            item.sentence = number
            agenda.items.append(item)
    if not any(item.is_wish and not item.condition for item in agenda.items):
        _imply_a_wish(agenda, said)
    return agenda


def read_notes(user_data: object) -> list[GoalItem]:
    """The sentences of plain-text data in which no field is found, such as "He is a beagle"."""
    said = sentences(user_data[:_LONGEST_GOAL]) if isinstance(user_data, str) else []
    notes = [text for text in said if not any(pairs_in(text))]
    return [
        GoalItem.saying(" ".join(in_first_person(t)) if "you" in t.lower() else t) for t in notes
    ]


def _items_in(sentence: str, agenda: Agenda) -> Iterator[GoalItem]:
    sentence = phrasing.ASIDE.sub(lambda m: "" if _is_aside_silent(m[0]) else m[0], sentence)
    sentence = phrasing.IF_POSSIBLE.sub("", phrasing.UNSPOKEN.sub("", sentence))
    sentence = re.sub(r"\{([^{}]*)\}", lambda m: f"({m[1]})".replace("'", ""), sentence)
    sentence = sentence.replace(" > ", " over ").rstrip(".!; ")
    condition = "that is refused" if phrasing.SECOND_BEST.search(sentence) else ""
    for at, clause in enumerate(_clauses(sentence)):
        waits = phrasing.AFTERWARDS.match(clause)
        clause = clause[waits.end() :] if waits else clause
        clause = f"I {clause}" if at and re.match(phrasing.OWN_VERB, clause) else clause
        own, clause = _split_condition(clause, agenda)
        if at and condition and not own and re.match("I (?:can|will) ", clause):
            continue  # what the user would go on to do by itself
        condition = own or (
            ""
            if f"but {clause}" in sentence and "not want" in clause.replace("n't", "not")
            else condition
        )
        if not clause or _only_names_a_value(clause):
            continue
        kind, text = _classify(
            clause, agenda, bool(condition), bool(waits) or sentence.startswith(("Also", "Oh"))
        )
        if re.match("I need (?!to)", text) and f"{text[2:]} so I" in sentence.replace(",", ""):
            kind = "detail"  # "I need money, so I want to return it"
        is_first = kind == "wish" and not any(item.is_wish for item in agenda.items)
        is_limit = budget_in(text) and phrasing.ONLY_IF.search(text)
        is_choice = kind == "preference" and phrasing.ANY_CHOICE.search(condition)
        if is_limit or is_choice or phrasing.WHEN_ASKED.fullmatch(condition):
            kind, condition = "preference" if kind == "wish" and not is_first else kind, ""
        parts = _wishes_in(text) if kind in ("wish", "question") and not condition else [text]
        whole, is_later = as_sentence(text) * (len(parts) > 1), bool(waits) or "I then" in text
        for part in parts:
            part = part.replace(AGENT, "the agent") if kind == "stage direction" else part
            own_kind = _kind_of_wish(part) if whole else kind
            condition_of_part = "" if kind == "stage direction" else condition
            yield GoalItem(own_kind, as_sentence(part), condition_of_part, None, whole, is_later)


def _only_names_a_value(clause: str) -> bool:
    """As "my zip code is 40213" does. "My bill is $412" is part of the story too."""
    found = phrasing.LABELLED.fullmatch(clause)
    return found is not None and kind_named(read_words(found["name"].lower())) not in (
        None,
        "money",
    )


def _clauses(sentence: str) -> list[str]:
    pair = PAIR.match(sentence)  # the "and" of "My son and I" joins no clauses
    start = pair.end() if pair else 0
    first, *rest = phrasing.CLAUSE_JOINT.split(sentence[start:])
    clauses = []
    for joined in (sentence[:start] + first, *rest):
        # A mere comma may join two clauses, unless the first one leads up to the second.
        spliced = phrasing.SPLICE.split(joined.strip(" ,"))
        if phrasing.SUBORDINATE.match(spliced[0]) and not phrasing.FRONTED.match(spliced[0]):
            spliced[:2] = [", ".join(spliced[:2])]
        clauses += spliced
    return clauses


def _is_aside_silent(aside: str) -> bool:
    return bool(
        phrasing.DIRECTION.search(aside)
        or re.search(r"(?i)\bif\b|i\.e\.|\((?:insist|say|mention)", aside)
    )


def _split_condition(clause: str, agenda: Agenda) -> tuple[str, str]:
    if found := phrasing.OTHERWISE.match(clause):
        budget = budget_in(agenda.items[-1].text) if agenda.items else None
        condition = f"it costs more than ${budget:g}" if budget else "that is not possible"
        return condition, clause[found.end() :]
    if found := phrasing.LEADING_CONDITION.match(clause):
        # "If it costs more than that" means the limit given before.
        budgets = [f"than ${budget:g}" for item in agenda.items if (budget := budget_in(item.text))]
        condition = found["condition"] or found["unmarked"]
        if found.end() == len(clause) and budget_in(condition):
            return "", f"I only want it if {condition}"
        if found.end() == len(clause) and agenda.items and agenda.items[-1].kind == "question":
            return "", f"I'd like to know whether {condition}"  # "Also if it can be repaired."
        return condition.replace("than that", (budgets or ["than that"])[-1]), clause[found.end() :]
    found = phrasing.TRAILING_CONDITION.search(clause)
    if found and ", or " in clause:  # "Friday, or Saturday if that is full" only ranks the two
        return "", clause[: found.start()]
    if not found or (budget_in(clause) and phrasing.ONLY_IF.search(clause)):
        return "", clause
    return found["condition"], clause[: found.start()]


def _classify(
    clause: str, agenda: Agenda, is_fallback: bool, is_later: bool = False
) -> tuple[ItemKind, str]:
    """What kind of item a clause is, and how the user would say it."""
    clause = phrasing.without_manner(phrasing.LEAD_IN.sub("", clause))
    if fronted := phrasing.FRONTED.match(clause):
        kind, text = _classify(clause[fronted.end() :], agenda, is_fallback)
        return kind, fronted[0] + text
    if told := phrasing.SAYS.match(clause):
        kind, text = _classify(
            clause[told.end() :].replace(" and that ", " and "), agenda, is_fallback
        )
        return "argument" if kind == "detail" else kind, text
    if phrasing.is_direction(clause):
        return "stage direction", clause
    earlier = [item for item in agenda.items if item.is_wish]
    last = phrasing.WANTS.search(earlier[-1].text) if earlier else None
    if last and last["verb"] and (thing := re.fullmatch(r"((?:my|the)(?: \w+){1,3}) too", clause)):
        clause = f"I also want to {last['verb']} {thing[1]}"
    text = phrasing.as_wish(clause, is_fallback)
    return _kind_of(text, earlier, is_fallback, is_later), text


def _kind_of(text: str, earlier: list[GoalItem], is_fallback: bool, is_later: bool) -> ItemKind:
    wanting, choosy = phrasing.WANTS.search(text), phrasing.PREFERS.search(text)
    is_choosy = choosy and (not wanting or choosy.start() <= wanting.start())
    if _kind_of_wish(text) == "question":
        return "question"
    if phrasing.RULES_OUT.search(text):
        return "preference" if phrasing.INDIFFERENT.search(text) else "rules out"
    if not (wanting or is_choosy):
        return "detail" if keywords(text) else "stage direction"
    if is_fallback:
        verb = wanting.start("verb") if wanting and wanting["verb"] else None
        is_means = phrasing.MEANS.match(text, verb) if verb else is_choosy
        return "preference" if is_means else "wish"
    if not wanting or is_choosy:
        return "preference"
    if earlier and AGENT in wanting[0] and wanting["verb"] not in VERBS:
        return "stage direction"  # "I want the agent to honour the policy"
    return "preference" if earlier and _elaborates(text, wanting, earlier[-1], is_later) else "wish"


def _kind_of_wish(text: str) -> ItemKind:
    return "question" if phrasing.WANTS_TO_KNOW.search(text) or text.endswith("?") else "wish"


def _elaborates(text: str, wanting: re.Match[str], wish: GoalItem, is_later: bool) -> bool:
    """Whether "I want..." only says more about the wish before it."""
    rest, item = text[wanting.end() :], GoalItem("wish", text)
    if wanting["verb"] and phrasing.MEANS.match(text, wanting.start("verb")):
        return True
    if is_later or phrasing.ANOTHER.search(text[: wanting.end()]):
        return False
    if rest == " it":
        return True
    if not wanting["verb"]:
        is_new_thing = not re.match(r" (?:the (?!tr)|my )", rest) and phrasing.SERVICES.match(
            rest.lstrip()
        )
        return not is_new_thing or item.keywords <= wish.keywords
    is_same_thing = (item.keywords & wish.keywords) - {item.verb} and not re.search(r"\d", rest)
    is_bare = re.match(r" (?:it|them|in|on|at|with|by|before|after|and)\b|$", rest)
    return item.verb in wish.keywords and bool(is_bare or is_same_thing)


def _wishes_in(text: str) -> list[str]:
    """ "I want to cancel A and return B" is two wishes, which the agent may settle one by one."""
    wanting = phrasing.WANTS.search(text)
    first, *rest = phrasing.NEXT_QUESTION.split(text)
    if rest and _kind_of_wish(first) == "question":
        return [first, *(f"I'd like to know {asked}" for asked in rest)]
    if not wanting or not wanting["verb"]:
        first, *rest = phrasing.NEXT_THING.split(text)
        return [first, *(f"I want {thing}" for thing in rest)]
    lead = text[wanting.start() : wanting.start("verb")].replace(" also", "").replace(" first", "")
    text = phrasing.NEXT_OBJECT.sub(f", and {wanting['verb']} ", text)
    outside = phrasing.ASIDE.sub(lambda aside: "_" * len(aside[0]), text)
    reason_at = len(phrasing.REASON.split(outside)[0])
    cuts = [
        (joint.start(), joint.start("verb"))
        for joint in phrasing.NEXT_VERB.finditer(outside, wanting.end() + 1)
        if joint["verb"] in VERBS and (joint["plain"] or joint.start() < reason_at)
        if not phrasing.MEANS.match(text, joint.start("verb"))
    ]
    starts, ends = [0, *(start for _, start in cuts)], [*(end for end, _ in cuts), len(text)]
    return [lead * bool(start) + text[start:end] for start, end in zip(starts, ends, strict=True)]


def _imply_a_wish(agenda: Agenda, said: list[str]) -> None:
    """A goal that only tells a problem, or what the agent should do, still has a wish in it."""
    spoken = [
        item for item in agenda.items if item.kind != "stage direction" and not item.condition
    ]
    asked = [
        wish for sentence in said if AGENT in sentence for wish in phrasing.asked_of_agent(sentence)
    ]
    if spoken and not (asked and spoken[0].kind == "preference"):
        first = spoken[0]
        if not phrasing.is_clause(first.text):  # a mere title, such as "Password reset"
            lowered = (
                first.text[:1].lower() + first.text[1:] if first.text[1:2].islower() else first.text
            )
            agenda.items[agenda.items.index(first)] = GoalItem(
                "wish", f"I need help with this: {lowered}"
            )
        first.kind = "wish"
        return
    for at, text in enumerate(asked or ["I need some help"]):
        agenda.items.insert(at, GoalItem(_kind_of_wish(text), as_sentence(text)))
