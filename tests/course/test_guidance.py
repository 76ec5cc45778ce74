"""With a model, a class run settles what the tests leave open, and follows the TAs' marks."""

import json

from notebook_grader.course.gradebook import Gradebook
from notebook_grader.course.grading.guidance import class_guidance
from notebook_grader.course.marking.deductions import DeductionChange, change_deduction, listed
from notebook_grader.course.marking.marks import NewMark, set_marks
from notebook_grader.review.reviewer import Reviewer
from tests.model_servers import GeminiServer

RUBRIC = """
solution: solution.ipynb
questions:
  - {id: 1, points: 6, prompt: Add up some scores., tests: [{type: matches_result, value: total, open: true}]}
  - {id: 2, points: 4, tests: [{type: expect_value, call: "half(3)", equals: 1.5}]}
"""


def test_the_model_follows_the_marks_and_leaves_them_alone(course, workers, monkeypatch, tmp_path):
    course.rubric.write_text(RUBRIC)
    solution = "scores = [10, 20]\n# BEGIN SOLUTION\ntotal = sum(scores)\n# END SOLUTION\nprint(total)"
    course.hand_in("solution", solution, folder=".")
    course.hand_in("adeline", "adeline = [1, 8]\ntotal = max(adeline)\nprint(total)")
    course.hand_in("bob", "mine = [4, 7]\ntotal = min(mine)\nprint(total)")
    course.grade(workers)
    assert course.points() == {"adeline": "incomplete", "bob": "incomplete"}
    with Gradebook(course.gradebook) as book:
        assignment = book.assignment()
        change_deduction(assignment, DeductionChange(question="1", points=2, text="It adds nothing"), "ta")
        set_marks(assignment, [NewMark(student="adeline", question="1", deductions=(1,))], "ta")

    with GeminiServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.default = {"deductions": [{"number": 1, "quote": "min(mine)"}]}
        course.grade(workers, reviewer=Reviewer(cache=tmp_path / "verdicts"))

    (asked,) = server.requests
    work = asked.work["item1"]
    assert "sum(scores)" in asked.tasks["item1"]["solution"] and work["starter_code"] == "print(total)"
    assert [(each["percent"], each["remarks"]) for each in work["marked_by_ta"]] == [(67, "It adds nothing")]
    assert "adeline" not in asked.text
    assert course.points() == {"adeline": 8, "bob": 8} and len(workers.examined) == 2


def test_the_rubrics_deductions_are_on_the_tas_list_and_follow_it_until_a_ta_changes_them(course, workers):
    def graded(**deductions):
        entries = [{"text": text, "points": points} for text, points in deductions.items()]
        test = {"type": "expect_value", "call": "x", "equals": 1}
        question = {"id": 1, "points": 6, "tests": [test], "deductions": entries}
        course.rubric.write_text(json.dumps({"questions": [question]}))
        course.grade(workers)
        with Gradebook(course.gradebook) as book:
            shown = {each.text: each.points for each in listed(book.assignment(), "1")}
            assert [each.text for each in class_guidance(book.assignment(), None).deductions["1"]] == [*shown]
            return shown

    course.hand_in("ann", "x = 1")
    assert graded(Slow=1, Long=2, Odd=3, Rare=4) == {"Slow": 1, "Long": 2, "Odd": 3, "Rare": 4}
    with Gradebook(course.gradebook) as book:
        assignment = book.assignment()
        set_marks(assignment, [NewMark(student="ann", question="1", deductions=(1,))], "ta")
        change_deduction(assignment, DeductionChange(question="1", id=2, points=0.5), "ta")
        change_deduction(assignment, DeductionChange(question="1", id=3, remove=True), "ta")
    assert graded(Slow=2, Long=2, Odd=3, New=1) == {"Slow": 2, "Long": 0.5, "New": 1}
    assert course.points() == {"ann": 4}
    assert graded(Rare=4) == {"Slow": 2, "Long": 0.5, "Rare": 4}
