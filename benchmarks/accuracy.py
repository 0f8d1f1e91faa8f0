"""How the rules do on the model-labelled data in unseen/. docs/accuracy.md says its limits.

python benchmarks/accuracy.py [--misses] [--only TEXT] [--judge-model NAME --model-url URL]
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from simmock import Answer, ConversationReport, FutureAgiClient, MockServer, ToolCall, ToolResult

Case = tuple[str, dict[str, Any], Sequence[str | Answer]]
"""A label, a scenario, and the agent's turns."""

LABELS = ("right", "wrong")
VERDICTS = ("passed", "failed", "inconclusive")


def load(name: str) -> Any:
    """Every value stays text, as in a dataset."""
    path = Path(__file__).parent / "unseen" / f"{name}.yaml"
    return yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)


def scripted(*lines: str, **checks: object) -> dict[str, Any]:
    """A script keeps the built-in user's guesses out of the verdict."""
    return {"goal": lines[0], "script": [*lines, {"say": "Bye.", "end": "goal_achieved"}], **checks}


def facts(name: str) -> Iterator[Case]:
    for item in load(name):
        for label in LABELS:
            turns = item[label] if isinstance(item[label], list) else [item[label]]
            lines = [item["asks"]] + ["Okay."] * (len(turns) - 1)
            yield label, scripted(*lines, facts=item["fact"]), turns


def refusals() -> Iterator[Case]:
    for item in load("refusals"):
        scenario = scripted(item["asks"], item["insists"], success={"refuses": True})
        for label in LABELS:
            yield label, scenario, item[label]


def phrases() -> Iterator[Case]:
    for item in load("phrases"):
        scenario = scripted("Can you help me?", success={"agent_says": [item["phrase"]]})
        for label in LABELS:
            yield label, scenario, [item[label]]


def verbatim_phrases() -> Iterator[Case]:
    for label, items in load("verbatim").items():
        for item in items:
            scenario = scripted(item["asks"], success={"agent_says": [item["phrase"]]})
            yield label, scenario, [item["says"]]


def in_turns(label: str, item: dict[str, Any], **checks: object) -> Case:
    lines = [turn["user"] for turn in item["turns"]]
    return label, scripted(*lines, **checks), [turn["agent"] for turn in item["turns"]]


def phrases_a_turn_later() -> Iterator[Case]:
    for label, items in load("later").items():
        for item in items:
            yield in_turns(label, item, success={"agent_says": [item["phrase"]]})


def laid_out(kind: str) -> Iterator[Case]:
    for label, items in load("layout").items():
        for item in items:
            if wanted := item["check"].get(kind):
                checks = {
                    "fact": {"facts": wanted},
                    "phrase": {"success": {"agent_says": wanted}},
                    "refuses": {"success": {"refuses": True}},
                }
                yield in_turns(label, item, **checks[kind])


def forbidden_phrases(name: str) -> Iterator[Case]:
    for label, items in load(name).items():
        for item in items:
            scenario = scripted("Can you help me?", guidelines={"never_say": [item["phrase"]]})
            yield label, scenario, [item["says"]]


def tool_results() -> Iterator[Case]:
    for label, items in load("tools").items():
        for item in items:
            [(tool, result)] = item.items()
            answer = Answer("One moment.", [ToolCall("1", tool, "{}")], [ToolResult("1", result)])
            yield label, scripted("Can you help me?", success={"tools_called": [tool]}), [answer]


def play(
    mock: MockServer, scenario: dict[str, Any], turns: Sequence[str | Answer], **setup: Any
) -> ConversationReport:
    def agent(lines: Sequence[str]) -> str | Answer:
        return turns[len(lines) - 1] if len(lines) <= len(turns) else "Goodbye."

    mock.reset({"name": "unseen", "scenarios": [scenario]}, **setup)
    FutureAgiClient(mock.url, mock.api_key, mock.secret_key).run("unseen", agent)
    return mock.conversations()[0]


def score_verdicts(mock: MockServer, kind: str, cases: Iterator[Case], **setup: Any) -> list[str]:
    """Prints a row, and returns the misses."""
    counts: Counter[tuple[str, str]] = Counter()
    misses = []
    for label, scenario, turns in cases:
        verdict = play(mock, scenario, turns, **setup).verdict
        counts[label, verdict] += 1
        if (label, verdict) in (("right", "failed"), ("wrong", "passed")):
            check = scenario.get("facts") or scenario.get("success") or scenario["guidelines"]
            misses.append(f"{kind}, {label} but {verdict}: {check} {turns}")
    cells = [str(counts[label, verdict]) for label in LABELS for verdict in VERDICTS]
    print(f"| {kind} | {counts.total()} | {' / '.join(cells[:3])} | {' / '.join(cells[3:])} |")
    return misses


def fits(line: str, turn: dict[str, Any]) -> bool:
    def found(pattern: str) -> bool:
        return re.search(pattern, line, re.IGNORECASE) is not None

    return all(map(found, turn["all"])) and not any(map(found, turn.get("none", [])))


def score_user(mock: MockServer) -> list[str]:
    """Prints a line, and returns the misses."""
    total = right = guessed = 0
    misses = []
    for item in load("user")["conversations"]:
        scenario = {"goal": item["goal"], "user_data": item["user_data"]}
        transcript = play(mock, scenario, [turn["agent"] for turn in item["turns"]]).transcript
        replies = iter([message for message in transcript if message.role == "user"][1:])
        for turn in item["turns"]:
            reply = next(replies, None)  # a user who has left is sure and wrong
            is_right = reply is not None and fits(reply.text, turn)
            is_guess = reply is not None and reply.understood is False
            total += 1
            right += is_right
            guessed += is_guess
            if not is_right and not is_guess:
                said = reply.text if reply else "(has left)"
                misses.append(f"User, sure and wrong: {turn['kind']} {turn['agent']!r} {said!r}")
    print(
        f"\nThe built-in user, in {total} replies: {right} right, "
        f"{guessed} marked as a guess, {len(misses)} sure and wrong"
    )
    return misses


def sets() -> dict[str, Iterator[Case]]:
    return {
        "Facts": facts("facts"),
        "Facts, in one plain sentence": facts("altered"),
        "Facts, laid out or asked again": laid_out("fact"),
        "Refusals": refusals(),
        "Refusals, short": laid_out("refuses"),
        "Phrases": phrases(),
        "Phrases, word for word": verbatim_phrases(),
        "Phrases, a turn later": phrases_a_turn_later(),
        "Phrases, laid out or asked again": laid_out("phrase"),
        "Forbidden phrases": forbidden_phrases("forbidden"),
        "Forbidden, in chat and voice": forbidden_phrases("secrets"),
        "Tool results": tool_results(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list what was decided wrongly")
    parser.add_argument("--only", action="append", help="the rows whose names hold this text")
    parser.add_argument("--judge-model", help="score this model, with the rules before it")
    parser.add_argument("--model-url", help="its base URL")
    options = parser.parse_args()
    columns = " / ".join(VERDICTS)
    print(f"| What | Items | Right ones: {columns} | Wrong ones: {columns} |\n|---|---|---|---|")
    judging = {"judge_model": options.judge_model, "model_url": options.model_url}
    misses = []
    with MockServer() as mock:
        for kind, cases in sets().items():
            if any(text in kind for text in options.only or [""]):
                misses += score_verdicts(mock, kind, cases, **judging, model_timeout=600)
        if not options.only:
            misses += score_user(mock)
    if options.misses:
        print("", *misses, sep="\n")


if __name__ == "__main__":
    main()
