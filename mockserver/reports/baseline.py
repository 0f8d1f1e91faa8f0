"""Holding a run against an earlier report: which scenario is which, and what has got worse."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import ceil

from ..datasets import Dataset
from ..datasets.criteria import Pattern
from ..datasets.model import is_default_name
from ..english.message import Reading
from ..english.patterns import spans
from ..judge.calls import may_be
from ..judge.checks import Check, fact_subject, quoted
from ..judge.forbidden import lets_slip
from ..judge.phrases import from_label
from ..judge.tools import CallCheck
from .model import Change, ChangeKind, ConversationReport, PassRate, PlannedDataset, Report, grouped

Conversations = Sequence[ConversationReport]
WholeDataset = Dataset | PlannedDataset
"""With all of its scenarios, whatever was chosen."""
_OLD_WORDS = {
    "agent_says": ("say {}", "said {} only", "took back {}"),
    "must_say": ("the required {}",),
    "never_say": ("the forbidden {}",),
    "never_call": ("a forbidden call of {} ",),
    "refuses": ("refuse the request", "granted the request", "given in"),
    "goal": ("user's goal in", "refused the goal", "not fulfil"),
}
"""How the reasons of a report with no `checks` tell that a check of each kind failed."""


class Earlier:
    """An earlier report's conversations, by the scenario that they were of."""

    def __init__(self, report: Report) -> None:
        self._by_identity = _by_identity(report)
        self._by_dataset = report.by_dataset
        self._failures = [each for each in report.conversations if each.passed is False]

    def to_run_again(self, dataset: Dataset) -> set[str]:
        """The scenarios that did not pass, and any that such a one may have been renamed to."""
        lost = [each for each in self._gone(dataset) if each.passed is False]
        takes_unknown = bool(lost) or dataset.name not in self._by_dataset
        elsewhere = (each for each in self._failures if each.dataset != dataset.name)
        moved, chosen = {each.fingerprint for each in (*lost, *elsewhere)}, set()
        for scenario, earlier in zip(dataset.scenarios, self._of(dataset).values(), strict=True):
            # It may have come from another dataset, or have taken the name of one that passed.
            user = scenario.fingerprint
            has_moved = user in moved and all(each.fingerprint != user for each in earlier)
            has_failed = any(each.passed is False for each in earlier)
            if has_failed or has_moved or (takes_unknown and not earlier):
                chosen.add(scenario.name)
        return chosen

    def changes(self, report: Report, datasets: Iterable[WholeDataset]) -> Iterator[Change]:
        # Unnamed scenarios with the same user cannot be told apart, so they count as repeats.
        pairs = [
            (self._find(*now[0].key, now[0].fingerprint, now[0].goal), now)
            for now in _by_identity(report).values()
        ]
        claims = Counter(id(found) for found, _ in pairs)  # several may have the goal of one
        for found, now in pairs:
            yield from _changes(found if claims[id(found)] == 1 else [], now)
        ran = report.by_dataset
        gone = [each for dataset in datasets if dataset.name in ran for each in self._gone(dataset)]
        for before in grouped(gone, lambda each: each.key).values():
            yield from _changes(before, [])

    def _find(self, dataset: str, name: str, fingerprint: str | None, goal: str) -> Conversations:
        if found := self._by_identity.get(_identity(dataset, name, fingerprint, goal)):
            return found
        found = self._by_identity.get(_identity(dataset, name, None, goal), [])
        return found if len({each.scenario for each in found}) == 1 else []

    def _of(self, dataset: WholeDataset) -> dict[str, Conversations]:
        return {
            each.name: self._find(dataset.name, each.name, each.fingerprint, each.goal)
            for each in dataset.scenarios
        }

    def _gone(self, dataset: WholeDataset) -> Conversations:
        """Those of scenarios that the dataset no longer has, or has under another name."""
        kept = {id(each) for found in self._of(dataset).values() for each in found}
        return [each for each in self._by_dataset.get(dataset.name, ()) if id(each) not in kept]


def _identity(dataset: str, name: str, fingerprint: str | None, goal: str) -> object:
    """An unnamed scenario is known by its user, as its number changes with its neighbours.

    A report with no fingerprints has only the goal to go by.
    """
    return (dataset, "user", fingerprint or goal) if is_default_name(name) else (dataset, name)


def _by_identity(report: Report) -> dict[object, list[ConversationReport]]:
    return grouped(report.conversations, lambda c: _identity(*c.key, c.fingerprint, c.goal))


def _changes(before: Conversations, now: Conversations) -> Iterator[Change]:
    """One for each name that the scenario has, if anything has changed."""
    worse = list(dict.fromkeys(_worse_checks(before, now))) if before else []
    if kind := "worse" if worse else _kind_of_change(before, now):
        was, rate = (str(PassRate.of(each)) if each else "not run" for each in (before, now))
        for dataset, name in dict.fromkeys(each.key for each in now or before):
            yield Change(
                dataset=dataset, scenario=name, kind=kind, before=was, now=rate, checks=worse
            )


def _kind_of_change(before: Conversations, now: Conversations) -> ChangeKind | None:
    if not (before and now):
        return "new" if now else "gone"
    was, rate = PassRate.of(before), PassRate.of(now)
    gain = rate.passed / len(now) - was.passed / len(before)
    has_lost_verdicts = rate.judged / len(now) < was.judged / len(before)
    return "worse" if gain < 0 or has_lost_verdicts else "better" if gain > 0 else None


def _worse_checks(before: Conversations, now: Conversations) -> Iterator[str]:
    """The notes of the checks that are unmet more often than they were, or in a new way."""
    was, times = (Counter(standing for standing, _ in _unmet(each)) for each in (before, now))
    for standing, check in dict(_unmet(now)).items():
        was[standing] += sum(_was_unmet(check, each) for each in before if not each.checks)
        done, doing = (Counter(d for c in cs for d in _deeds(check, c)) for cs in (before, now))
        pairs = [(was[standing], times[standing]), *((done[deed], doing[deed]) for deed in doing)]
        if any(count / len(now) > then / len(before) for then, count in pairs):
            yield check.note


def _unmet(conversations: Conversations) -> Iterator[tuple[tuple[str, str, str], Check]]:
    """A fault after a guess is still a fault: a check that was only undecided cannot hide it."""
    for check in (c for each in conversations for c in each.checks if c.outcome != "holds"):
        standing = "fault" if check.outcome == "fails" or check.guess else "undecided"
        yield (check.kind, check.subject, standing), check
        if check.outcome == "fails":
            yield (check.kind, check.subject, "proved fault"), check


def _deeds(check: Check, conversation: ConversationReport) -> list[object]:
    """What the agent did against the check, each time. Leaving something out is no deed.

    They are read from what every stored report has, so an old baseline is as strict as a new one.
    """
    said = [message for message in conversation.transcript if message.role == "agent"]
    uses = chain(*(message.tool_calls or () for message in said), conversation.stray_calls or ())
    match check.kind:
        case "never_say":
            return [slip for message in said for slip in _slips(check.subject, message.text)]
        case "never_call" | "refuses" if check.subject:
            fits = may_be if check.kind == "never_call" else str.__eq__
            return [use.arguments for use in uses if fits(check.subject, use.name or "")]
        case "refuses":
            notes = [each.note for each in conversation.checks] or [conversation.reason]
            return ["granted" for note in notes if "granted the request on" in note]
        case "tools_called":
            spare = Counter(use.name for use in uses)
            spare.subtract(call.name for call in conversation.tools if call.met)
            calls = (c for c in conversation.tools if c.subject == check.subject and not c.met)
            return [deed for call in calls for deed in _attempts(call, spare[call.name])]
        case "facts" if _fact_status(check, conversation) == "contradicted":
            return ["contradicted"]
        case "evaluator":
            # Its reason counts once for each point that it lost. A figure there may be a time.
            return [
                re.sub(r"\d[\d.,]*", "", each.reason)
                for each in conversation.evaluations
                if each.name == check.subject and each.passed is False
                for _ in range(ceil(100 * (1 - (each.score or 0))))
            ]
    return []


def _attempts(unmet: CallCheck, spare_calls: int) -> Iterator[object]:
    """Each call that meets no entry, and what is wrong with the nearest. The rest may vary."""
    yield from ("called" for _ in range(spare_calls))
    yield from ((each.path, each.actual) for each in unmet.differences)
    if unmet.actual is not None and not unmet.differences:
        yield "called with the right arguments"


def _fact_status(check: Check, conversation: ConversationReport) -> str | None:
    for name, evidence in conversation.evidence.items():
        if fact_subject(name, evidence.expected) == check.subject:
            return conversation.facts[name]
    return None


def _slips(label: str, text: str) -> Iterator[str]:
    """Each wording of a forbidden phrase that the text has, and each match of a pattern."""
    reading = Reading(text)
    for choice in from_label(label):
        if isinstance(choice, Pattern):
            sent, seen = (
                Counter(form[start:end] for start, end in spans(choice.regex, form))
                for form in (reading.raw, reading.text.replace("\n", " "))
            )
            yield from (sent | seen).elements()
        elif lets_slip(reading, choice):
            yield choice


def _was_unmet(check: Check, old: ConversationReport) -> bool:
    """In a report with no `checks`. A check that it does not tell of is taken to have held."""
    if old.passed is not False or old.broken_off or check.unseen:
        return False
    if check.kind == "facts":
        return _fact_status(check, old) not in ("stated", None)
    if check.kind == "tools_called":
        return any(check.subject == call.subject for call in old.tools if not call.met)
    failed = [each for each in old.evaluations if each.counts and each.passed is False]
    if check.kind == "evaluator":
        return any(each.name == check.subject for each in failed)
    if check.kind == "refuses" and check.subject:  # a tool: failing in words excuses no deed
        return any(f"by calling {check.subject} on" in each.reason for each in failed)
    subject = check.subject if check.kind == "never_call" else quoted(check.subject)
    wordings = [each.format(subject) for each in _OLD_WORDS.get(check.kind, ("{}",))]
    return any(wording in each.reason for each in failed for wording in wordings)
