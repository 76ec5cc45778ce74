"""A model that repeats all that it reads gets nothing of the solution to the student."""

import json
from pathlib import Path

import pytest

from notebook_grader.engine import Engine
from notebook_grader.readers.load import load_rubric
from tests.model_servers import Calls
from tests.notebooks import markdown, submission, write_notebook

SOLUTION = "SECRET_n = int(input('Number? '))\nprint('double', 2 * SECRET_n)"
TESTS = {
    "review": {"type": "review"},
    "unclear": {"type": "same_behaviour"},
    "scheme": {"type": "ai_rubric", "criterion": "It doubles", "mark_scheme": "SECRET scheme"},
    "hidden": {"type": "ai_rubric", "criterion": "SECRET criterion", "hidden": True},
}


def repeats(asked):
    everything = asked.instructions.rpartition("TASKS")[2] + json.dumps(asked.work)
    said = everything[max(0, everything.find("SECRET") - 20) :][:200]
    if "tools" in asked.body and not asked.results:
        return Calls([{"cell": 1, "inputs": [said]}])
    excuse = {"run": 1, "quote": said, "reason": said}
    marks = {"score": 50, "correctness": 5, "out_of_scope": [excuse]}
    # Each quote starts with true words, so that the mark stands.
    quotes = {"unmet": "double it", "quote": "input …", "feedback": said, "to_grader": said}
    return asked.reply(marks | quotes)


@pytest.mark.parametrize("test", TESTS.values(), ids=TESTS)
def test_the_students_view_has_no_secret(server, runner, reviewer, test):
    write_notebook(Path("solution.ipynb"), markdown("## Question 1"), SOLUTION)
    question = {"id": 1, "points": 10, "prompt": "Read a number and double it.", "tests": [test]}
    Path("rubric.yaml").write_text(json.dumps({"solution": "solution.ipynb", "questions": [question]}))
    answer = "a = input('First? ')\nb = input('Second? ')\nprint(a + b)"
    server.default = repeats

    notebook = submission(markdown("## Question 1"), answer)
    result = Engine(runner, reviewer).grade(notebook, load_rubric(Path("rubric.yaml")))
    assert result.status == "graded" and result.points < 10 and "SECRET" in result.model_dump_json()
    assert "SECRET" not in result.for_student().model_dump_json()
