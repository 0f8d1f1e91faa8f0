"""The format as a JSON Schema, for editors: the models, widened to what the loader accepts."""

import ast
import inspect
from itertools import pairwise

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from . import spellings
from .base import MAX_LONG_TURNS, MAX_TURNS, Part, as_list
from .model import Dataset

_TEXT = ["string", "number", "boolean"]  # an editor reads unquoted `6` and `true` as YAML does
_FEW_TURNS = {
    "items": {"properties": {key: {"maximum": MAX_TURNS} for key in ("max_turns", "maxTurns")}}
}


def json_schema() -> JsonSchemaValue:
    dataset = Dataset.model_json_schema(schema_generator=_AsWritten)
    parts = dataset.pop("$defs")
    _widen_scenario(parts["Scenario"])
    _add_matchers(parts)
    _add_spellings(dataset, spellings.DATASET_SPELLINGS)
    dataset["patternProperties"] = {spellings.OTHER_TOOLS_KEYS.pattern: {}}
    dataset["if"] = {"required": ["long_conversations"]}
    dataset["else"] = {"properties": {"scenarios": _FEW_TURNS, "dataset": _FEW_TURNS}}
    for model in (each for each in Part.__subclasses__() if each.short_form):
        part = parts[model.__name__]
        field = part["properties"][model.short_form]
        text = field.get("anyOf", [field])[0]
        parts[model.__name__] = {"anyOf": [text, part]}
        if names := text.get("enum"):
            if model.__name__ == "Persona":
                names.append("custom")
            names += [name.replace("_", " ").title() for name in names]  # as Netra shows them
    return {
        "$schema": _AsWritten.schema_dialect,
        "title": "simmock dataset",
        "if": {"type": "array"},
        "then": {"allOf": [dataset["properties"]["scenarios"], _FEW_TURNS]},
        "else": dataset,
        "$defs": parts,
    }


class _AsWritten(GenerateJsonSchema):
    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        """With the text under each field, which pydantic would read at every launch."""
        result = super().model_schema(schema)
        for field, below in pairwise(ast.walk(ast.parse(inspect.getsource(schema["cls"])))):
            if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
                described = result["properties"][ast.unparse(field.target)]
                described["description"] = ast.literal_eval(below.value)
        return result

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": _TEXT}

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        result = super().function_before_schema(schema)
        if schema["function"]["function"] is as_list:
            return {"anyOf": [result, result["items"]]}
        return result

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        result = self.generate_inner(schema["schema"])
        sides = result["anyOf"] if list(result) == ["anyOf"] else [result]
        return self.get_union_of_schemas([*sides, {"type": "null"}])

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _widen_scenario(scenario: JsonSchemaValue) -> None:
    fields = scenario["properties"]
    fields["max_turns"] |= {"minimum": 1, "maximum": MAX_LONG_TURNS}
    for name, types in {"user_data": ["object", *_TEXT], "facts": ["object"]}.items():
        fields[name] = {"description": fields[name]["description"], "type": [*types, "null"]}
    fields[spellings.PROVIDER_CONFIG] = {
        "type": ["object", "null"],
        "properties": {key: fields[name] for key, name in spellings.PROVIDER_SPELLINGS.items()},
        "additionalProperties": False,
    }
    fields |= {key: {} for key in spellings.NETRAS_HOLDERS}
    _add_spellings(scenario, spellings.SCENARIO_SPELLINGS)
    # Beside Future AGI's `situation`, a persona may have any keys.
    persona = fields["persona"]
    fields["persona"] = {"description": persona["description"]}
    scenario["if"] = {"required": ["situation"], "properties": {"persona": {"type": "object"}}}
    scenario["else"] = {"properties": {"persona": persona}}
    persona["anyOf"].append({"type": "string", "pattern": r"\S\s+\S"})  # a description


def _add_matchers(parts: JsonSchemaValue) -> None:
    """A mapping whose only key is `regex` or `any_order` says how to compare, at any depth."""
    value = {"$ref": "#/$defs/ExpectedValue"}
    matchers = {
        "regex": {"type": _TEXT, "description": "A regular expression in RE2 syntax."},
        "any_order": {"type": "array", "items": value, "description": "These, in any order."},
    }
    parts["ExpectedValue"] = {
        "if": {"maxProperties": 1},
        "then": {"properties": matchers, "additionalProperties": value},
        "else": {"additionalProperties": value},
        "items": value,
    }
    fields = parts["ExpectedCall"]["properties"]
    fields["arguments"]["additionalProperties"] = value
    fields["result"] = {"description": fields["result"]["description"], "minProperties": 1, **value}


def _add_spellings(part: JsonSchemaValue, meanings: dict[str, str]) -> None:
    """Each of these parts has one required key, which must be there in just one spelling."""
    part["properties"] |= {key: part["properties"][name] for key, name in meanings.items()}
    [name] = set(part["required"]).intersection(meanings.values())
    part["required"].remove(name)
    every = [name, *(spelling for spelling, meant in meanings.items() if meant == name)]
    part["oneOf"] = [{"required": [key]} for key in every]
