"""After an edit to one question's tests, only those run, and the grades are those of a whole run."""

import json

import pytest

from notebook_grader.checks import check_runner
from notebook_grader.course.gradebook import Gradebook
from tests.classes import WRONG_DOUBLE, WRONG_HALF
from tests.notebooks import markdown, write_notebook


@pytest.fixture
def judged(monkeypatch):
    """The questions whose tests were applied."""
    questions, judge = set(), check_runner._judge

    def noting(check, context, prepared):
        questions.add(context.question_id)
        return judge(check, context, prepared)

    monkeypatch.setattr(check_runner, "_judge", noting)
    return questions


def regraded(course, workers, judged):
    """The questions that ran. The results must be those of running everything."""

    def results():
        with Gradebook(course.gradebook) as book:
            return list(book.assignment().results())

    judged.clear()
    course.grade(workers)
    ran, quick = set(judged), results()
    course.grade(workers, regrade=True)
    assert quick == results()
    return ran


def test_only_the_edited_question_runs(course, workers, judged):
    course.hand_in("ada", WRONG_DOUBLE)
    course.hand_in("ben", second=WRONG_HALF)
    course.grade(workers)
    course.edit_rubric('"half(3)", equals: 1.5', '"half(4)", equals: 2')
    assert regraded(course, workers, judged) == {"2"}
    assert course.points() == {"ada": 7, "ben": 10}
    course.edit_rubric('      - {type: expect_value, call: "double(-3)", equals: -6, hidden: true}\n', "")
    assert regraded(course, workers, judged) == {"1"}
    assert course.points() == {"ada": 10, "ben": 10}
    course.edit_rubric("questions:", "limits: {seconds: 7}\nquestions:")
    assert regraded(course, workers, judged) == {"1", "2"}


def test_tests_that_leave_something_behind_all_run(course, workers, judged):
    course.hand_in("ada")
    program = "      - {type: dont_fail, program_command: 'touch made'}\n  - id: 2"
    course.edit_rubric("  - id: 2", program)
    course.grade(workers)
    course.edit_rubric('"half(3)", equals: 1.5', '"half(4)", equals: 2')
    assert regraded(course, workers, judged) == {"1", "2"}


def test_a_mistake_carried_from_a_question_that_is_not_run_again_still_costs_once(course, workers, judged):
    def write(path, first, second):
        write_notebook(
            course.folder / path, markdown("# Question 1"), first, markdown("# Question 2"), second
        )

    def set_tests(first, **second):
        tests = [{"value": first}, {"value": "sum(squares) / 7", **second}]
        questions = [
            {"id": n, "points": 1, "tests": [{"type": "matches_result", **test}]}
            for n, test in enumerate(tests, 1)
        ]
        course.rubric.write_text(json.dumps({"solution": "solution.ipynb", "questions": questions}))

    write("solution.ipynb", "squares = [n * n for n in range(1, 9)]\ncount = 8", "sum(squares) / 7")
    write("class/ada.ipynb", "mine = [n * 2 for n in range(1, 9)]", "sum(mine) / 7")
    set_tests("squares")
    course.grade(workers)
    set_tests("squares", tolerance=0.001)
    assert regraded(course, workers, judged) == {"2"}
    assert course.points() == {"ada": 1}
    set_tests("count", tolerance=0.001)
    assert regraded(course, workers, judged) == {"1", "2"}


def test_cells_that_running_has_moved_stay_moved_unless_their_questions_are_edited(course, workers, judged):
    up, down = "for n in range(1, 4):\n    print(n)", "for n in range(3, 0, -1):\n    print(n)"
    own = "for n in range(1, 4):\n    print(4 - n)", "for n in reversed(range(3, 0, -1)):\n    print(n)"
    last = markdown("# Question 3"), "print('done')"
    solution = markdown("# Question 1"), up, markdown("# Question 2"), down, *last
    write_notebook(course.folder / "solution.ipynb", *solution)
    write_notebook(course.folder / "class/ada.ipynb", *own, *last)

    def expect(*outputs):
        questions = [
            {"id": n, "points": 1, "tests": [{"type": "expect_output", "expected_output": output}]}
            for n, output in enumerate(outputs, 1)
        ]
        course.rubric.write_text(json.dumps({"solution": "solution.ipynb", "questions": questions}))

    expect("1\n2\n3", "3\n2\n1", "other")
    course.grade(workers)
    expect("1\n2\n3", "3\n2\n1", "done")
    assert regraded(course, workers, judged) == {"3"}
    assert course.points() == {"ada": 3}
    expect("1\n2\n3\n4", "3\n2\n1", "done")
    assert regraded(course, workers, judged) == {"1", "2", "3"}
