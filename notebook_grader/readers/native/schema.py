"""The rubric's JSON Schema, for editors."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import CoreSchema, core_schema

from ...checks.registry import TEMPLATES
from .format import (
    BaseEntry,
    ExtraEntry,
    QuestionEntry,
    ReviewParameters,
    RubricEntry,
    SubjectEntry,
    TestEntry,
)


class _AsTyped(GenerateJsonSchema):
    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        """We read `id: 1` and `inputs: [59, true]` as text, but an editor does not."""
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def field_title_should_be_set(self, schema: CoreSchema | Any) -> bool:
        return False


def rubric_schema() -> dict[str, Any]:
    """It covers the built-in test types, and lets those of other packages through."""
    checks: dict[str, type[BaseModel]] = {
        kind: check for template in TEMPLATES.values() for kind, check in template.checks.items()
    }
    checks["review"] = ReviewParameters
    groups = (BaseEntry, ExtraEntry, QuestionEntry, SubjectEntry)
    models: list[type[BaseModel]] = [RubricEntry, TestEntry, *groups, *checks.values()]
    _, generated = models_json_schema([(model, "validation") for model in models], schema_generator=_AsTyped)
    shapes = generated["$defs"]
    for group in groups:
        shapes[group.__name__]["properties"] |= {
            "tests": _list_of(TestEntry),
            "subjects": _list_of(SubjectEntry),
        }
    test = shapes[TestEntry.__name__]
    del test["additionalProperties"]
    test["properties"]["type"]["examples"] = sorted(checks)
    test["properties"]["parameters"] = {"type": ["array", "object"]}
    for check in set(checks.values()):
        shapes[check.__name__]["properties"] |= dict.fromkeys(test["properties"], True)
    test["allOf"] = [
        {
            "if": {"properties": {"type": {"const": kind}, "parameters": False}, "required": ["type"]},
            "then": _reference(check),
        }
        for kind, check in sorted(checks.items())
    ]
    root = shapes.pop(RubricEntry.__name__)
    extra = {"anyOf": [_reference(ExtraEntry), {"type": "null"}]}
    root["properties"] |= {
        "questions": _list_of(QuestionEntry) | {"description": "The questions, weighted by their points."},
        "base": _reference(BaseEntry) | {"description": "A tree of subjects and tests."},
        "bonus": extra | {"description": "Tests that add up to `weight` percent."},
        "penalty": extra | {"description": "Tests that take away up to `weight` percent."},
        "setup": {
            "type": "object",
            "description": "`required_files` and `setup_commands`, or these by language.",
        },
    }
    return {
        "$schema": _AsTyped.schema_dialect,
        **root,
        "title": "Rubric",
        "anyOf": [{"required": ["questions"]}, {"required": ["base"]}],
        "$defs": shapes,
    }


def _reference(model: type[BaseModel]) -> dict[str, str]:
    return {"$ref": f"#/$defs/{model.__name__}"}


def _list_of(model: type[BaseModel]) -> dict[str, Any]:
    return {"type": "array", "items": _reference(model)}
