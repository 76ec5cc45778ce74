"""Running settles the matches that the text leaves open."""

import json

import pytest

from notebook_grader.cancel import Cancel
from notebook_grader.checks.check_runner import CheckRunner
from notebook_grader.locate.answers import locate
from notebook_grader.readers.load import load_rubric
from notebook_grader.runner.session import Session
from notebook_grader.scoring.score import score
from tests.drafts import Drafts
from tests.notebooks import markdown, submission, write_notebook

UP, DOWN = "for n in range(1, 4):\n    print(n)", "for n in range(3, 0, -1):\n    print(n)"
OWN_UP = "for n in reversed(range(3, 0, -1)):\n    print(n)"
OWN_DOWN = "for n in range(1, 4):\n    print(4 - n)"


@pytest.fixture
def graded(runner, tmp_path):
    """The cells of the two questions by the text alone, and their cells and points after running."""
    write_notebook(tmp_path / "solution.ipynb", markdown("# Question 1"), UP, markdown("# Question 2"), DOWN)
    questions = [
        {"id": name, "points": 1, "tests": [{"type": "expect_output", "expected_output": text}]}
        for name, text in (("1", "1\n2\n3"), ("2", "3\n2\n1"))
    ]
    path = tmp_path / "rubric.json"
    path.write_text(json.dumps({"solution": "solution.ipynb", "questions": questions}))

    def grade(*cells):
        rubric, given = load_rubric(path), submission(*cells)
        layout = locate(given, rubric)
        result = score(given, rubric, CheckRunner(runner).run_checks(given, rubric, Cancel()))
        by_text = [[segment.cell for segment in layout.segments_of(name)] for name in "12"]
        return by_text, [(list(q.cells), q.points, q.pending_points) for q in result.questions]

    return grade


def test_two_answers_that_look_like_each_other_are_swapped(graded):
    assert graded(OWN_DOWN, OWN_UP) == ([[0], [1]], [([1], 1, 0), ([0], 1, 0)])


def test_a_label_is_not_overruled_to_earn_points(graded):
    by_text, after = graded(f"# Question 1\n{OWN_DOWN}", f"# Question 2\n{OWN_UP}")
    assert (by_text, after) == ([[0], [1]], [([0], 0, 0), ([1], 0, 0)])


def test_two_answers_whose_numbers_are_exchanged_are_swapped(graded):
    by_text, after = graded("# Question 1\n" + DOWN, "# Question 2\n" + UP)
    assert (by_text, after) == ([[0], [1]], [([1], 1, 0), ([0], 1, 0)])


def test_a_second_try_at_one_question_may_be_the_answer_to_another(graded):
    assert graded(UP, OWN_DOWN)[1] == [([0], 1, 0), ([1], 1, 0)]


def test_a_wrong_answer_loses_its_points_once_no_other_code_may_be_the_answer(graded):
    assert graded("print('up')", DOWN)[1] == [([0], 0, 0), ([1], 1, 0)]


def test_a_match_that_stays_in_doubt_loses_no_points(graded):
    broken = f"# Question 1\n{UP}\n# Question 2\nprint(3"
    assert graded(broken)[1] == [([0], 0, 1), ([0], 0, 1)]


def test_a_blank_is_settled_once_no_spare_code_answers_it(graded):
    by_text, after = graded(f"# Question 1\n{UP}", "print(1, 2, 3, sep='\\n')")
    assert after[1][1:] == (0, 0) and by_text[0][0] == 0


def test_a_question_that_builds_on_the_one_before_is_not_taken_for_a_blank(runner, tmp_path_factory):
    drafts, drain = (
        Drafts(tmp_path_factory, runner),
        "def drain(items):\n    while items:\n        print(items.pop())\n",
    )
    rubric = drafts.rubric(
        ("Write `drain(items)`, which prints and removes each item.", drain + "drain([4, 7, 1])"),
        (
            "Start from that. Show that draining a copy leaves [5, 6] as it is.",
            "kept = [5, 6]\ndrain(kept[:])\nkept",
        ),
        ("Print the product of 6 and 7.", "print(6 * 7)"),
    )
    cells = drain + "drain([2])", drain + "mine = [5, 6]\ndrain(mine.copy())\nprint(mine)"
    given = submission(markdown("## Question 1"), *cells, markdown("## Question 3"), "print(7 * 6)")
    second = score(given, rubric, drafts.check_runner.run_checks(given, rubric, Cancel())).questions[1]
    assert second.points + second.pending_points == second.max_points


def test_an_endless_loop_is_waited_for_once(runner, tmp_path, monkeypatch):
    write_notebook(tmp_path / "solution.ipynb", markdown("# Question 1"), UP, markdown("# Question 2"), DOWN)
    questions = [
        {"id": name, "points": 1, "tests": [{"type": "expect_output", "expected_output": text}]}
        for name, text in (("1", "1\n2\n3"), ("2", "3\n2\n1"))
    ]
    path = tmp_path / "rubric.json"
    path.write_text(
        json.dumps({"solution": "solution.ipynb", "limits": {"seconds": 1}, "questions": questions})
    )
    sources, run = [], Session.run
    monkeypatch.setattr(Session, "run", lambda s, step, *a: sources.append(step.source) or run(s, step, *a))
    endless = "while True:\n    pass"
    CheckRunner(runner).run_checks(submission(OWN_DOWN, OWN_UP, endless), load_rubric(path), Cancel())
    assert sources.count(OWN_UP) > 1
    assert sources.count(endless) == 1
