"""Writes the references that are generated from the code: `python -m notebook_grader.cli.reference docs`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from ..frozen import Frozen
from .main import main

_RUBRIC_PARTS = {
    "limits": "Limits",
    "allow": "Permissions",
    "late": "LatePolicy",
    "In a question": "QuestionEntry",
    "In every test": "TestEntry",
}
_WRITTEN_BY_RELEASE = ("sealed", "withheld")


def _commands() -> str:
    top = click.Context(main, info_name="notebook-grader", terminal_width=110)
    parts = ["# Commands\n\nEach prints this text with `--help`. `scripts/api` writes this page."]
    for name, command in sorted(main.commands.items()):
        text = command.get_help(click.Context(command, info_name=name, parent=top))
        parts.append(f"## {name}\n\n```text\n{text}\n```")
    return "\n\n".join(parts)


def _routes(paths: dict[str, dict[str, Any]]) -> str:
    rows = []
    for path, operations in sorted(paths.items()):
        for method, operation in operations.items():
            text = " ".join(operation["description"].split())
            rows.append(f"| `{method.upper()} {path}` | {text} | {min(operation['responses'])} |")
    introduction = "Every route of the [REST API](rest-api.md). `scripts/api` writes this page."
    return "\n".join(["# Routes", "", introduction, "", "| Route | Does | Status |", "|---|---|---|", *rows])


def _keys(shape: dict[str, Any]) -> str:
    """A table of the keys that the schema describes."""
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    for key, about in shape["properties"].items():
        if about is True or "description" not in about:
            continue
        default = about.get("default")
        shown = f"`{json.dumps(default)}`" if default and not isinstance(default, dict) else ""
        choices = ", ".join(f"`{each}`" for each in about.get("items", about).get("enum", ()))
        meaning = " ".join(about["description"].split()) + (f" From: {choices}." if choices else "")
        rows.append(f"| `{key}` | {'Required' if key in shape.get('required', ()) else shown} | {meaning} |")
    return "\n".join(rows)


def _rubric_keys(schema: dict[str, Any]) -> str:
    shapes = schema["$defs"]
    parts = [
        "# Rubric keys",
        "Every key of a [rubric](rubric.md), and of each [test type](test-types.md). A key with no default "
        "is off or empty. `scripts/api` writes this page.",
        f"## At the top\n\n{_keys(schema)}",
        *(f"## {title}\n\n{_keys(shapes[name])}" for title, name in _RUBRIC_PARTS.items()),
    ]
    for rule in shapes["TestEntry"]["allOf"]:
        kind, name = rule["if"]["properties"]["type"]["const"], rule["then"]["$ref"].rpartition("/")[2]
        if kind not in _WRITTEN_BY_RELEASE:
            parts += [
                f"## {kind}",
                " ".join(shapes[name].get("description", "").split()),
                _keys(shapes[name]),
            ]
    return "\n\n".join(filter(None, parts))


def write_references(folder: Path) -> None:
    # Reading docstrings takes a fifth of the time to import the models, so it is on only here, before that.
    Frozen.model_config["use_attribute_docstrings"] = True
    from ..readers.native.schema import rubric_schema
    from ..server.openapi import description

    openapi, schema = description(), rubric_schema()
    texts = {
        "commands.md": _commands(),
        "openapi.json": json.dumps(openapi, indent=1),
        "routes.md": _routes(openapi["paths"]),
        "rubric-keys.md": _rubric_keys(schema),
        "rubric.schema.json": json.dumps(schema, indent=2),
    }
    for name, text in texts.items():
        (folder / name).write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    write_references(Path(sys.argv[1]))
