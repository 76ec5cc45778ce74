"""A graded submission, as every interface shows it."""

from datetime import datetime
from typing import Literal, Self

from ..frozen import Frozen
from .findings import Evidence, Transcript, Usage

HIDDEN_NAME = "Hidden test"
HIDDEN_GROUP = "Hidden tests"


class Scored(Frozen):
    name: str
    weight: float
    """Its share of its parent, out of 100. For a category, the weight that the rubric gave."""
    score: float | None
    """0 to 100, or None while any of it is pending."""
    points: float
    """Earned so far, in the rubric's points."""
    pending_points: float
    max_points: float


class TestResult(Scored):
    __test__ = False  # Keeps pytest from collecting it.

    id: str
    type: str
    report: str
    evidence: tuple[Evidence, ...] = ()
    hidden: bool = False

    def for_student(self) -> Self:
        if not self.hidden:
            return self
        report = "Pending." if self.score is None else "Passed." if self.score == 100 else "Not passed."
        return self.model_copy(
            update={"name": HIDDEN_NAME, "type": "hidden", "report": report, "evidence": ()}
        )


class SubjectResult(Scored):
    question: str | None = None
    subjects: tuple["SubjectResult", ...] = ()
    tests: tuple[TestResult, ...] = ()

    def for_student(self) -> Self:
        subjects = tuple(
            subject.for_student().model_copy(update={"name": HIDDEN_GROUP} if subject.is_secret() else {})
            for subject in self.subjects
        )
        return self.model_copy(
            update={"subjects": subjects, "tests": tuple(test.for_student() for test in self.tests)}
        )

    def is_secret(self) -> bool:
        """Whether all of its tests are hidden. Its name is then hidden too, as it may give them away."""
        only_hidden = all(test.hidden for test in self.tests) and all(s.is_secret() for s in self.subjects)
        return only_hidden and self.question is None

    def paths(self, path: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
        """For each test's id, the names of the subjects above the test, and then its own."""
        found = {test.id: (*path, test.name) for test in self.tests}
        for subject in self.subjects:
            found |= subject.paths((*path, subject.name))
        return found


class ResultTree(Frozen):
    base: SubjectResult
    bonus: SubjectResult | None = None
    penalty: SubjectResult | None = None

    def categories(self) -> dict[str, SubjectResult]:
        return {name: category for name, category in self if category}


class GradeStepResult(Frozen):
    """A criteria tree, scored."""

    final_score: float | None
    """0 to 100, or None while pending tests could still change it."""
    lowest_score: float
    highest_score: float
    result_tree: ResultTree


class Focus(Frozen):
    """A test that lost points."""

    path: tuple[str, ...]
    points_lost: float
    test: str
    """The test's id in the result tree."""
    question: str | None = None


class AppliedDeduction(Frozen):
    """One of a question's reusable deductions, which a TA gave to this answer."""

    points: float
    """How many it takes off."""
    text: str


class LineComment(Frozen):
    """A TA's comment on a cell, or on one line of it."""

    cell: int
    line: int | None = None
    code: str = ""
    """The text of that line."""
    text: str


class RegradeRequest(Frozen):
    """A student's request that a TA look at one question again."""

    question: str
    text: str
    at: datetime
    reply: str | None = None
    """None until a TA has dealt with it. Empty if they did so without words."""
    replied_at: datetime | None = None


class Fix(Frozen):
    """One cause of lost points."""

    points: float
    """What mending it gives back."""
    questions: tuple[str, ...]
    name: str
    """Of the test that lost most, to serve as a title where there is no question."""
    text: str
    tests: tuple[str, ...]
    """Their ids in the result tree."""
    cell: int | None = None
    line: int | None = None


class QuestionResult(Frozen):
    id: str
    prompt: str = ""
    notebook: str | None = None
    """The file that its cells are in, where a submission has several."""
    cells: tuple[int, ...]
    points: float
    max_points: float
    pending_points: float
    feedback: str
    correctness: float | None = None
    number_of_minor_errors: int | None = None
    number_of_major_errors: int | None = None
    descriptive_comments: int | None = None
    """Like `correctness` and the error counts, None for a question without the standard review."""
    evidence: tuple[Evidence, ...] = ()
    flags: tuple[str, ...] = ()
    marked: bool = False
    """A person set its points. Its tests still show what they came to."""
    comment: str = ""
    """From a person, for the student."""
    deductions: tuple[AppliedDeduction, ...] = ()
    line_comments: tuple[LineComment, ...] = ()
    regrade_requests: tuple[RegradeRequest, ...] = ()


class Lateness(Frozen):
    is_late: bool
    due: datetime | None = None
    """This student's due date, with any extension."""
    submitted_at: datetime | None = None
    extended: bool = False
    penalty: float | None = 0
    """The points that were taken off the total. None while nobody knows how late it is."""
    note: str
    """All of this in words, for the student."""


class Result(Frozen):
    format: Literal[1] = 1
    student: str
    path: str
    status: Literal["graded", "incomplete", "failed"]
    error: str | None = None
    rubric: str | None = None
    """The file that it was graded against; None when it was graded without a rubric."""
    own_tests: bool = False
    """The tests came from the notebook itself, where the student can change them."""
    points: float | None = None
    max_points: float | None = None
    pending_points: float | None = None
    final_score: float | None = None
    questions: tuple[QuestionResult, ...] = ()
    result_tree: ResultTree | None = None
    focus: tuple[Focus, ...] = ()
    """Each test that lost points, most first."""
    fixes: tuple[Fix, ...] = ()
    """The same losses by cause, most first. Any student may read them."""
    flags: tuple[str, ...] = ()
    """Things that a TA should look at."""
    pending_reason: str | None = None
    """Why the model left points pending, and what to do about it."""
    usage: Usage = Usage()
    transcripts: tuple[Transcript, ...] = ()
    runner: Literal["fork", "kernel"] | None = None
    marked: bool = False
    """A person set the total, so it need not be the sum of the questions."""
    late: Lateness | None = None
    """Only in a gradebook, and only where there is a due date or the LMS marked it late."""
    comment: str = ""
    """From a person, for the student."""

    def narrowed_to(self, question: str | None) -> Self:
        """Lists only that question. With None, it stays whole."""
        listed = tuple(each for each in self.questions if question in (None, each.id))
        return self.model_copy(update={"questions": listed})

    def for_student(self) -> Self:
        """The same marks, with no part of any hidden test and nothing that is meant for staff."""
        if self.result_tree is None:
            return self
        categories = self.result_tree.categories()
        questions = tuple(
            question.model_copy(
                update={"evidence": tuple(e for e in question.evidence if not e.hidden), "flags": ()}
            )
            for question in self.questions
        )
        tree = ResultTree(**{name: category.for_student() for name, category in categories.items()})
        paths = {k: v for name, each in tree.categories().items() for k, v in each.paths((name,)).items()}
        focus = tuple(item.model_copy(update={"path": paths[item.test]}) for item in self.focus)
        return self.model_copy(
            update={
                "questions": questions,
                "result_tree": tree,
                "focus": focus,
                "flags": (),
                "transcripts": (),
            }
        )
