import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from notebook_grader.checks.registry import TEMPLATES
from notebook_grader.readers.native.schema import rubric_schema
from tests.notebooks import write_notebook

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {page.name: page.read_text(encoding="utf-8") for page in sorted(DOCS.glob("*.md"))}
BLOCKS = {name: re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text) for name, text in PAGES.items()}
RUBRICS = [
    pytest.param(language, text, id=name)
    for name, blocks in BLOCKS.items()
    for language, text in blocks
    if name == "rubric-formats.md" or (language == "yaml" and re.search(r"(?m)^(questions|base):", text))
]
SUFFIXES = {"yaml": "yaml", "json": "json", "markdown": "md"}
EXAMINE = """
from pathlib import Path
from notebook_grader.cancel import Cancel
from notebook_grader.checks.check_runner import CheckRunner
from notebook_grader.readers.load import load_rubric
from notebook_grader.submission.model import Submission
submission = Submission(student="s", path="a.ipynb", notebook=Path("a.ipynb"))
findings = CheckRunner(None).run_checks(submission, load_rubric(Path("rubric.yaml")), Cancel())
print([(outcome.score, outcome.report) for outcome in findings.outcomes.values()])
"""


@pytest.fixture(scope="module")
def schema():
    return jsonschema.Draft202012Validator(rubric_schema())


@pytest.mark.parametrize(("language", "text"), RUBRICS)
def test_every_example_loads_and_fits_the_schema(load, tmp_path, schema, language, text):
    (tmp_path / "data").mkdir()
    for name in re.findall(r"\w+\.ipynb", text):
        write_notebook(tmp_path / name, "pass")
    assert load(text, f"rubric.{SUFFIXES[language]}").tests
    if language != "markdown":
        schema.validate(yaml.safe_load(text))


def test_every_test_type_is_documented():
    kinds = [kind for template in TEMPLATES.values() for kind in template.checks]
    assert [kind for kind in kinds if kind not in PAGES["test-types.md"]] == []


@pytest.mark.parametrize("test", [{"type": "run_code"}, {"type": "run_code", "code": "x", "hiden": True}])
def test_the_schema_checks_parameters(schema, test):
    assert not schema.is_valid({"questions": [{"id": 1, "points": 1, "tests": [test]}]})


def test_the_template_of_another_package_is_found(tmp_path):
    (tmp_path / "course_style.py").write_text(dict(BLOCKS["test-types.md"])["python"])
    installed = tmp_path / "course_style-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: course-style\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(
        "[notebook_grader.templates]\nstyle = course_style:TEMPLATE\n"
    )
    (tmp_path / "rubric.yaml").write_text(
        "base: {tests: [{type: max_lines, lines: 1}, {type: max_lines, lines: 2}]}"
    )
    write_notebook(tmp_path / "a.ipynb", "x = 1\ny = 2")
    ran = subprocess.run([sys.executable, "-c", EXAMINE], cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout.strip() == "[(0.0, '2 lines.'), (100.0, '2 lines.')]", ran.stderr
