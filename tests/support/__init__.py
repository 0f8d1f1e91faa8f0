"""Helpers that several test files share."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
RECORDINGS = ROOT / "tests" / "recordings"

SCRIPT = ["Hello, I need help.", "Reply 1", {"say": "Thanks.", "end": "goal_achieved"}]


def scripted(name="plain", size=1, script=SCRIPT, **fields):
    """A dataset whose user leaves satisfied after two turns, whatever the agent says.

    Unless `fields` has a check, nothing in it is judged.
    """
    scenarios = [
        {"name": f"s{number}", "goal": "Get help.", "script": script, **fields}
        for number in range(1, size + 1)
    ]
    return {"name": name, "scenarios": scenarios}


def checked(name="plain", size=1):
    """The same, with a check that holds unless the agent says "guarantee"."""
    return scripted(name, size, guidelines={"never_say": ["guarantee"]})
