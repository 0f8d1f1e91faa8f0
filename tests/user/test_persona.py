import re
import tomllib
from typing import get_args

import pytest
import yaml

from simmock.mockserver.datasets.persona import Move, Persona
from simmock.mockserver.errors import InputError
from tests.support import ROOT
from tests.user.chat import say, scenario, start

PAGE = (ROOT / "docs" / "simulated-user.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "base", "label"),
    [
        (" Frustrated ", "frustrated", "frustrated"),
        ("Frustrated 😠", "frustrated", "frustrated"),
        ({"base": "(confused)"}, "confused", "confused"),
        ({"name": "Frustrated"}, "frustrated", "Frustrated"),
        ({"name": "friendly", "age": 36}, "friendly", "friendly"),
        ({"name": "friendly", "base": "confused"}, "confused", "friendly"),
        ("Impatient", "frustrated", "Impatient"),
        ("unfriendly", "frustrated", "unfriendly"),
        ("ｆｒｉｅｎｄｌｙ", "friendly", "friendly"),
        ("Hesitant", "confused", "Hesitant"),
        ("Analytical", "neutral", "Analytical"),
        ("CUSTOM", "neutral", "custom"),
        ({"base": "Friendly", "patience": "2"}, "friendly", "custom"),
        ({"base": "confused", "name": "Grandad"}, "confused", "Grandad"),
        ({"name": "Ada", "age": 36, "personality": "curt"}, "neutral", "Ada"),
        ("A retired teacher who dislikes computers", "neutral", "custom"),
    ],
)
def test_forms(written, base, label):
    persona = scenario(persona=written).persona
    assert (persona.base, persona.label) == (base, label)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("frustated", "Did you mean 'frustrated'"),
        ({"base": "freindly"}, "Did you mean 'friendly'"),
        (["friendly", "confused"], "such as 'friendly'"),
        ("friendly, confused", "such as 'friendly'"),
        ({"name": "Ada", "patiense": 2}, "Did you mean 'patience'"),
        ({"base": "neutral", "age": 3}, "unknown key 'age'"),
        ({"based_on": "Frustrated", "patience": 2}, "Did you mean 'base'"),
        ({"base": "neutral", "tone": "dry"}, "Choose from 'base', 'name'"),
        ({"lines": {"goodbye": "Bye"}}, "Choose from 'opening', 'restate'"),
        ({"base": "angry"}, "Choose from 'neutral', 'friendly'"),
        ({"insists": -1}, "insists"),
        ({"lines": {"next_wish": "And another thing."}}, "needs {goal}"),
        ({"patience": 0}, "patience"),
        ({"lines": {"openning": "Hi"}}, "Did you mean 'opening'"),
        ({"lines": {"opening": "{gaol}"}}, "only {goal}"),
        ({"lines": {"give": "Here you go."}}, "needs {details}"),
        ({"lines": {"wait": []}}, "empty line"),
    ],
)
def test_mistakes_are_refused(written, message):
    with pytest.raises(InputError, match=re.escape(message)):
        scenario(persona=written)


def test_built_in_lines_obey_the_rules_for_custom_ones_and_hold_no_number():
    table = tomllib.loads((ROOT / "mockserver/user/built_in/lines.toml").read_text("utf-8"))
    assert set(table["neutral"]) == set(get_args(Move))
    for lines in table.values():
        for move, variants in Persona(lines=lines).lines.items():
            assert len(set(variants)) > 1 or move == "answer"
            assert not re.search(r"(?i)\d|\b(one|two|three|first|second)\b", " ".join(variants))


def test_the_manual_names_every_move_and_trait():
    assert all(re.search(f"`{name}[`:]", PAGE) for name in (*get_args(Move), *Persona.model_fields))


def test_the_manuals_example_goes_as_shown():
    written = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    transcript = re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1]
    opening, *rest = [line.split(":", 1)[1].strip() for line in transcript.splitlines()]
    chat = start(**written)
    assert [chat.line, *[say(chat, line) for line in rest[::2]]] == [opening, *rest[1::2]]
    assert chat.ending == "goal_achieved"


@pytest.mark.parametrize("written", [{"extends": "friendly"}, {"name": "Ada", "mood": "Friendly"}])
def test_a_built_in_name_in_a_free_form_persona_is_its_base(written):
    assert Persona.model_validate(written).base == "friendly"
