"""The control API's own spec: hand-written paths, with schemas taken from the models."""

from importlib.resources import files

import yaml
from pydantic.json_schema import models_json_schema

from ...reports.model import Report
from ...spec import Json
from ...state.faults import Fault
from ...state.journal import JournalEntry


def control_spec() -> Json:
    text = files(__package__).joinpath("paths.yaml").read_text(encoding="utf-8")
    document: Json = yaml.load(text, yaml.CSafeLoader)
    _, generated = models_json_schema(
        [(Report, "serialization"), (JournalEntry, "serialization"), (Fault, "validation")],
        ref_template="#/components/schemas/{model}",
    )
    document["components"]["schemas"] |= generated["$defs"]
    return document
