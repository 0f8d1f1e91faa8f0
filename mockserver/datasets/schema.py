"""The format as a JSON Schema, for editors: the models, widened to what the loader accepts."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from simmock.mockserver.datasets.base import as_list
from simmock.mockserver.datasets.limits import MAX_LONG_TURNS, MAX_TURNS
from simmock.mockserver.datasets.model import SHORT_FORMS, Dataset
from simmock.mockserver.datasets.spellings import (
    DATASET_SPELLINGS,
    EVALUATOR_CONFIGS,
    EVALUATOR_INPUTS,
    METADATA,
    OTHER_TOOLS_KEYS,
    PROVIDER_CONFIG,
    PROVIDER_SPELLINGS,
    SCENARIO_SPELLINGS,
)

_TEXT = ["string", "number", "boolean"]  # an editor reads unquoted `6` and `true` as YAML does


def json_schema() -> dict[str, Any]:
    dataset = Dataset.model_json_schema(schema_generator=_AsWritten)
    parts = dataset.pop("$defs")
    _widen_scenario(parts)
    _add_matchers(parts)
    _add_spellings(dataset, DATASET_SPELLINGS)
    dataset["patternProperties"] = {OTHER_TOOLS_KEYS.pattern: {}}
    dataset["if"] = {"required": ["long_conversations"]}
    dataset["else"] = {
        "properties": dict.fromkeys(("scenarios", *DATASET_SPELLINGS), _short_ones())
    }
    evaluators = parts["EvaluatorChoice"]["properties"]["use"]["enum"]
    evaluators += [name.replace("_", " ").title() for name in evaluators]  # as Netra shows them
    for model, field in SHORT_FORMS.items():
        if model:
            part = parts[model.__name__]
            parts[model.__name__] = {"anyOf": [_short_form(part["properties"][field]), part]}
    return {
        "$schema": _AsWritten.schema_dialect,
        "title": "simmock dataset",
        "if": {"type": "array"},
        "then": {"allOf": [dataset["properties"]["scenarios"], _short_ones()]},
        "else": dataset,
        "$defs": parts,
    }


class _AsWritten(GenerateJsonSchema):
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

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _short_form(field: dict[str, Any]) -> dict[str, Any]:
    side: dict[str, Any] = field.get("anyOf", [field])[0]
    return side


def _short_ones() -> dict[str, Any]:
    limit = {"maximum": MAX_TURNS}
    return {"items": {"properties": {"max_turns": limit, "maxTurns": limit}}}


def _widen_scenario(parts: dict[str, Any]) -> None:
    scenario = parts["Scenario"]
    fields = scenario["properties"]
    fields["max_turns"] |= {"minimum": 1, "maximum": MAX_LONG_TURNS}
    for name, types in {"user_data": ["object", *_TEXT], "facts": ["object"]}.items():
        fields[name] = {"description": fields[name]["description"], "type": [*types, "null"]}
    fields[PROVIDER_CONFIG] = {
        "type": ["object", "null"],
        "properties": {key: fields[name] for key, name in PROVIDER_SPELLINGS.items()},
        "additionalProperties": False,
    }
    fields |= {key: {} for key in (*EVALUATOR_INPUTS, METADATA, EVALUATOR_CONFIGS)}
    parts["Guidelines"]["type"] = ["object", "string"]
    _add_spellings(scenario, SCENARIO_SPELLINGS)
    # Beside Future AGI's `situation`, a persona may have any keys.
    persona = fields["persona"]
    fields["persona"] = {"description": persona["description"]}
    scenario["if"] = {"required": ["situation"], "properties": {"persona": {"type": "object"}}}
    scenario["else"] = {"properties": {"persona": persona}}
    persona["anyOf"].append({"type": "string", "pattern": r"\S\s+\S"})  # a description
    names = _short_form(parts["Persona"]["properties"]["base"])["enum"]
    names.append("custom")
    names += [name.title() for name in names]  # as Netra shows them


def _add_matchers(parts: dict[str, Any]) -> None:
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


def _add_spellings(part: dict[str, Any], spellings: dict[str, str]) -> None:
    for spelling, name in spellings.items():
        part["properties"][spelling] = part["properties"][name]
    for name in [name for name in part["required"] if name in spellings.values()]:
        part["required"].remove(name)
        every = [name, *(spelling for spelling, meant in spellings.items() if meant == name)]
        part.setdefault("allOf", []).append({"oneOf": [{"required": [key]} for key in every]})
