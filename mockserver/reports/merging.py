"""Making one report of the reports of shards, as if the run had never been split."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ..llm.tally import CallCount, ModelUsage
from ..rules import (
    COMMAND_SUCCEEDS,
    EVERY_SHARD,
    KEEPS_VERDICTS,
    PASS_RATE,
    SOMETHING_JUDGED,
    Finding,
    added_up,
)
from ..text.printable import listed
from .model import Plan, Report
from .stored import read_report

_OF_THE_WHOLE = (PASS_RATE.id, KEEPS_VERDICTS.id, SOMETHING_JUDGED.id)
"""A shard cannot decide these. Every other finding of a shard's stands."""
_MISSING_SHOWN = 10


def merged(paths: Sequence[Path]) -> Report:
    """No gate has been applied to it. Unless the files make a whole run, it has a finding."""
    files = [(path, read_report(path)) for path in paths]
    files.sort(key=lambda file: file[1].plan.shard if file[1].plan else 0)
    shards, gaps = [shard for _, shard in files], list(_gaps(files))
    plan = next((shard.plan for shard in shards if shard.plan), None)
    places = {key: place for place, key in enumerate(plan.chosen if plan else ())}
    conversations = [each for shard in shards for each in shard.conversations]
    conversations.sort(key=lambda c: (c.dataset, places.get(c.key, len(places))))
    for each in conversations:
        each.excused = None
    usages = [shard.models for shard in shards if shard.models]
    report = Report(
        conversations=conversations,
        findings=[*map(EVERY_SHARD.broken, gaps), *added_up(_findings(files))],
        not_run=_in_all([shard.not_run for shard in shards]),
        journal_dropped=sum(shard.journal_dropped for shard in shards),
        protocol_only=all(shard.protocol_only for shard in shards),
        has_snapshots=all(shard.has_snapshots for shard in shards),
        models=_total(usages) if usages else None,
        plan=plan and plan.model_copy(update={"shard": 1, "shards": 1}),
    )
    if plan and not gaps:
        report.findings += map(EVERY_SHARD.broken, _lost(report, plan))
    report.findings += report.nothing_judged()
    return report


def _lost(report: Report, plan: Plan) -> Iterator[str]:
    started = (each for each in plan.datasets if each.name not in report.not_run)
    chosen = {d.name: [each.name for each in d.scenarios if each.chosen] for d in started}
    repeats = plan.options.get("--repeat")
    for missed in report.lacking(chosen, repeats if isinstance(repeats, int) else 1):
        yield f"No report has a conversation of {missed}."


def _gaps(files: list[tuple[Path, Report]]) -> Iterator[str]:
    """Each way in which the files fall short of being one whole run."""
    plans = [(path, shard.plan) for path, shard in files if shard.plan]
    for path in (path for path, shard in files if not shard.plan):
        yield f"{path} has no `plan`, so it may be any part of a run. Write it with `run --json`."
    if not plans:
        return
    first_path, first = plans[0]
    seen: dict[int, Path] = {}
    for path, plan in plans:
        if differences := list(_differences(first, plan)):
            yield f"{first_path} and {path} are of different runs: {'; '.join(differences)}."
        elif plan.shard in seen:
            yield f"Shard {plan.shard}/{plan.shards} is repeated: {seen[plan.shard]} and {path}."
        seen.setdefault(plan.shard, path)
    # With fewer scenarios than shards, the last shards are empty and write no report.
    needed = range(1, min(first.shards, len(first.chosen) or first.shards) + 1)
    missing = (f"{number}/{first.shards}" for number in needed if number not in seen)
    yield from (f"Shard {each} is missing." for each in islice(missing, _MISSING_SHOWN))


def _differences(one: Plan, other: Plan) -> Iterator[str]:
    if one.shards != other.shards:
        yield f"one has {one.shards} shards, and the other {other.shards}"
    for name in one.options | other.options:
        if one.options.get(name) != other.options.get(name):
            yield f"{name} is {one.options.get(name)} and {other.options.get(name)}"
    ours, theirs = ({(each.name, each.digest) for each in p.datasets} for p in (one, other))
    if changed := sorted({repr(name) for name, _ in ours ^ theirs}):
        yield f"their datasets differ in {listed(changed)}"
    elif one.chosen != other.chosen:
        yield "they chose different scenarios"


def _findings(files: list[tuple[Path, Report]]) -> Iterator[Finding]:
    for path, shard in files:
        is_part = not shard.plan or shard.plan.shards > 1
        for each in (each for each in shard.findings if each.rule not in _OF_THE_WHOLE):
            # The cause of a command's failure is in the log of that one job.
            place = f"{path}: " if is_part and each.rule == COMMAND_SUCCEEDS.id else ""
            yield each.model_copy(update={"message": place + each.message})


def _total(usages: list[ModelUsage]) -> ModelUsage:
    return ModelUsage(
        user=_all_calls([each.user for each in usages]),
        judge=_all_calls([each.judge for each in usages]),
        agent=_all_calls([each.agent for each in usages]),
        replayed=sum(each.replayed for each in usages),
        recorded=sum(each.recorded for each in usages),
        unused=_in_all([each.unused for each in usages]),
    )


def _all_calls(counts: list[CallCount]) -> CallCount:
    return CallCount(**{name: sum(vars(each)[name] for each in counts) for name in vars(counts[0])})


def _in_all(lists: list[list[str]]) -> list[str]:
    return sorted(set(lists[0]).intersection(*lists))
