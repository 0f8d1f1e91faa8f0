"""Holding a run against an earlier report: which scenario is which, and what has got worse."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Literal

from ..datasets import Dataset, Scenario
from ..datasets.criteria import Pattern
from ..datasets.model import is_default_name
from ..english.message import Reading
from ..english.patterns import spans
from ..judge.checks import Check, fact_subject, quoted
from ..judge.forbidden import lets_slip
from .model import Change, ConversationReport, PassRate, Report
from .plan import PlannedDataset, PlannedScenario
from .stored import read_report

Conversations = Sequence[ConversationReport]
WholeDataset = Dataset | PlannedDataset
"""With all of its scenarios, whatever was chosen."""

_NOT_RUN = "not run"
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
        self._by_key: dict[tuple[str, object], list[ConversationReport]] = defaultdict(list)
        self._by_dataset: dict[str, list[ConversationReport]] = defaultdict(list)
        for each in report.conversations:
            self._by_dataset[each.dataset].append(each)
            self._by_key[each.dataset, _identity(each)].append(each)

    def of(self, dataset: str, name: str, fingerprint: str | None, goal: str) -> Conversations:
        """An unnamed scenario is known by its user, as its number changes with its neighbours."""
        if not is_default_name(name):
            return self._by_key.get((dataset, name), [])
        found = self._by_key.get((dataset, ("user", fingerprint)))
        if found is None:  # a report with no fingerprints has only the goal to go by
            found = self._by_key.get((dataset, ("goal", goal)), [])
            return found if len({each.scenario for each in found}) == 1 else []
        return found

    def _of_scenario(
        self, dataset: WholeDataset, scenario: Scenario | PlannedScenario
    ) -> Conversations:
        return self.of(dataset.name, scenario.name, scenario.fingerprint, scenario.goal)

    def gone(self, dataset: WholeDataset) -> Conversations:
        """Those of scenarios that the dataset no longer has, or has under another name."""
        kept = {id(c) for each in dataset.scenarios for c in self._of_scenario(dataset, each)}
        return [each for each in self._by_dataset.get(dataset.name, ()) if id(each) not in kept]

    def to_run_again(self, dataset: Dataset) -> set[str]:
        """The scenarios that did not pass, and any that such a one may have been renamed to."""
        has_lost_one = any(each.passed is False for each in self.gone(dataset))
        takes_unknown = has_lost_one or dataset.name not in self._by_dataset
        names = set()
        for scenario in dataset.scenarios:
            earlier = self._of_scenario(dataset, scenario)
            if any(each.passed is False for each in earlier) or (takes_unknown and not earlier):
                names.add(scenario.name)
        return names

    def changes(self, report: Report, datasets: Iterable[WholeDataset]) -> Iterator[Change]:
        current = Earlier(report)
        unnamed = (each for each in report.conversations if is_default_name(each.scenario))
        users = {(each.dataset, each.goal, each.fingerprint) for each in unnamed}
        users_with_goal = Counter((dataset, goal) for dataset, goal, _ in users)
        for (dataset, name), (first, *_) in _by_scenario(report.conversations).items():
            # Unnamed scenarios with the same user cannot be told apart, so they count as repeats.
            before, now = (
                each.of(dataset, name, first.fingerprint, first.goal) for each in (self, current)
            )
            is_matched_by_goal = is_default_name(name) and before and not before[0].fingerprint
            if is_matched_by_goal and users_with_goal[dataset, first.goal] > 1:
                before = []
            worse = _worse_checks(before, now) if before else []
            if kind := _kind_of_change(before, now, bool(worse)):
                yield Change(
                    dataset=dataset,
                    scenario=name,
                    kind=kind,
                    before=_told(before),
                    now=_told(now),
                    checks=worse,
                )
        ran = {each.dataset for each in report.conversations}
        gone = [each for dataset in datasets if dataset.name in ran for each in self.gone(dataset)]
        for (dataset, name), before in _by_scenario(gone).items():
            yield Change(
                dataset=dataset, scenario=name, kind="gone", before=_told(before), now=_NOT_RUN
            )


def failed_scenarios(path: Path) -> Callable[[Dataset], set[str]]:
    """What `--failed` chooses from a dataset."""
    return Earlier(read_report(path)).to_run_again


def _identity(conversation: ConversationReport) -> object:
    if not is_default_name(conversation.scenario):
        return conversation.scenario
    if conversation.fingerprint:
        return "user", conversation.fingerprint
    return "goal", conversation.goal


def _by_scenario(conversations: Conversations) -> dict[tuple[str, str], list[ConversationReport]]:
    groups = defaultdict(list)
    for each in conversations:
        groups[each.dataset, each.scenario].append(each)
    return groups


def _rate(conversations: Conversations) -> PassRate:
    rate = PassRate(dataset="", scenario="")
    for each in conversations:
        rate.add(each.verdict)
    return rate


def _told(conversations: Conversations) -> str:
    return str(_rate(conversations)) if conversations else _NOT_RUN


def _kind_of_change(
    before: Conversations, now: Conversations, has_worse_check: bool
) -> Literal["worse", "better", "new"] | None:
    if not before:
        return "new"
    if has_worse_check:
        return "worse"
    was, rate = _rate(before), _rate(now)
    if Fraction(rate.judged, len(now)) < Fraction(was.judged, len(before)):
        return "worse"  # it has lost a verdict
    gain = Fraction(rate.passed, len(now)) - Fraction(was.passed, len(before))
    return "better" if gain > 0 else "worse" if gain < 0 else None


def _worse_checks(before: Conversations, now: Conversations) -> list[str]:
    """The notes of the checks that are unmet more often than they were, or in a new way."""
    unmet = [(each, check) for c in now for check in c.checks for each in _standings(check)]
    counts = Counter(standing for standing, _ in unmet)
    earlier = Counter(each for c in before for check in c.checks for each in _standings(check))
    notes = []
    for standing, check in dict(unmet).items():
        was = earlier[standing] + sum(_was_unmet(check, each) for each in before if not each.checks)
        pairs = [(was, counts[standing])]
        if standing[-1] == "fault":
            done, doing = (Counter(d for c in cs for d in _deeds(check, c)) for cs in (before, now))
            pairs += [(done[deed], times) for deed, times in doing.items()]
        if any(Fraction(times, len(now)) > Fraction(then, len(before)) for then, times in pairs):
            notes.append(check.note)
    return list(dict.fromkeys(notes))


def _deeds(check: Check, conversation: ConversationReport) -> list[object]:
    """What the agent did against the check, each time. Leaving something out is no deed.

    They are read from what every stored report has, so an old baseline is as strict as a new one.
    """
    said = [message for message in conversation.transcript if message.role == "agent"]
    match check.kind:
        case "never_say":
            return [slip for message in said for slip in _slips(check.subject, message.text)]
        case "never_call" | "refuses" if check.subject:
            uses = (use for message in said for use in message.tool_calls or ())
            return [use.arguments for use in uses if use.name == check.subject]
        case "refuses":
            notes = [each.note for each in conversation.checks] or [conversation.reason]
            return ["granted" for note in notes if "granted the request on" in note]
        case "tools_called":
            calls = (c for c in conversation.tools if c.subject == check.subject and not c.met)
            return [(each.path, each.actual) for call in calls for each in call.differences]
        case "facts":
            wrong = (n for n, status in conversation.facts.items() if status == "contradicted")
            evidence = conversation.evidence
            return [n for n in wrong if fact_subject(n, evidence[n].expected) == check.subject]
    return []


def _slips(label: str, text: str) -> Iterator[str]:
    """Each wording of a forbidden phrase that the text has, and each match of a pattern."""
    reading = Reading(text)
    for wording in label.split('" or "'):
        if lets_slip(reading, wording):
            yield wording
        if wording.startswith("/") and wording.endswith("/"):
            with suppress(ValueError):  # it is only text between slashes
                regex = Pattern(regex=wording[1:-1]).regex
                sent, seen = (
                    Counter(form[start:end] for start, end in spans(regex, form))
                    for form in (reading.raw, reading.text.replace("\n", " "))
                )
                yield from (sent | seen).elements()


def _standings(check: Check) -> list[tuple[str, str, str]]:
    """A fault after a guess is still a fault: a check that was only undecided cannot hide it."""
    if check.outcome == "holds":
        return []
    if check.outcome == "fails":
        return [(check.kind, check.subject, "fault"), (check.kind, check.subject, "proved fault")]
    return [(check.kind, check.subject, "fault" if check.guess else "undecided")]


def _was_unmet(check: Check, old: ConversationReport) -> bool:
    """In a report with no `checks`. A check that it does not tell of is taken to have held."""
    if old.passed is not False or old.broken_off or check.unseen:
        return False
    if check.kind == "facts":
        unmet = (name for name, status in old.facts.items() if status != "stated")
        return any(check.subject == fact_subject(n, old.evidence[n].expected) for n in unmet)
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
