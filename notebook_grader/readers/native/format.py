"""The keys of a rubric file. The reader checks against these models; the JSON Schema is made of them."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ...frozen import Frozen
from ...limits import Limits, Permissions
from ...rubric.criteria import REVIEW_WEIGHTS, ReviewPart
from ...rubric.deadline import LatePolicy

Weight = Annotated[float, Field(ge=0, le=1e9)]
Name = Annotated[str, Field(pattern=r"\S")]


class ReviewWeights(Frozen):
    """The shares of the standard review's three parts."""

    correctness: Weight = REVIEW_WEIGHTS["correctness"]
    runs: Weight = REVIEW_WEIGHTS["runs"]
    comments: Weight = REVIEW_WEIGHTS["comments"]

    @model_validator(mode="after")
    def _something_counts(self) -> Self:
        if not any(self.shares.values()):
            raise ValueError("give at least one part a weight above 0")
        return self

    @property
    def shares(self) -> dict[ReviewPart, float]:
        return {part: getattr(self, part) for part in REVIEW_WEIGHTS}


class ReviewParameters(Frozen):
    """The standard review: correctness, runs and comments."""

    weights: ReviewWeights | None = None
    """In place of the rubric's `review`, for this test."""


class TestEntry(Frozen):
    """The keys that every test has. Its other keys are the parameters of its type."""

    type: str = ""
    """The test function. By default, its name."""
    name: str = ""
    """What the result calls it."""
    description: str = ""
    """A note for whoever reads the rubric."""
    weight: Weight = 100
    """Its share among its siblings."""
    hidden: bool = False
    """Students see its score, and nothing else of it."""
    file: str | None = None
    """The one submitted notebook or source file that it is about. If that is missing, the test fails."""


class Group(Frozen):
    """Something that holds `tests`, `subjects` or both."""

    description: str = ""
    """A note for whoever reads the rubric."""
    subjects_weight: float | None = Field(default=None, ge=0, le=100)
    """The share of 100 that the subjects get when there are tests beside them."""


class BaseEntry(Group):
    weight: Weight = 100
    """It has no effect."""


class ExtraEntry(Group):
    weight: float = Field(ge=0, le=100)
    """The most that it adds or takes away, out of 100."""


class SubjectEntry(Group):
    name: str = ""
    subject_name: str = ""
    """Another spelling of `name`."""
    weight: Weight = 100


class AcceptedAnswer(Frozen):
    code: Name
    setup: str = ""
    """Code that must run before it, such as its own imports."""


class DeductionEntry(Frozen):
    points: float = Field(gt=0, le=1e9)
    """How many it takes off."""
    text: Name
    """The fault, as students are told it."""


class QuestionEntry(Group):
    id: Name
    """What the notebook calls it, such as 1, 3b or 1.10."""
    points: Weight
    """What it is worth."""
    prompt: str = ""
    """Its text, which helps to find the answer and is shown to the model."""
    inputs: tuple[str, ...] | None = None
    """What `input()` gets when the notebook is run from top to bottom. By default it is worked out."""
    validates_input: bool = False
    """The question asks for bad input to be handled, so the review may try some."""
    limits: Limits | None = None
    """Those given replace the rubric's, for this question."""
    deductions: tuple[DeductionEntry, ...] = Field(default=(), max_length=50)
    """Each `{points, text}`. A model chooses among them, where running has left an answer open."""
    also_accept: tuple[Name | AcceptedAnswer, ...] = Field(default=(), max_length=50)
    """Other right answers, each as code to run in place of the solution's, or as `{setup, code}`."""
    given_code: tuple[str, ...] = ()
    """The handout's code cells above the question. `release` writes them, so that they count as no answer."""
    given_text: tuple[str, ...] = ()
    """The handout's text among the question's cells."""


class RubricEntry(Frozen):
    """A rubric for notebook-grader."""

    title: str = ""
    """By default, the file's name."""
    description: str = ""
    """A note for whoever reads the rubric."""
    solution: Name | None = None
    """A notebook that earns full marks, relative to the rubric."""
    handout: Name | None = None
    """The notebook that students got, in the rubric's folder. A model sees its pictures and saved outputs."""
    other_solutions: tuple[Name, ...] = Field(default=(), max_length=20)
    """More notebooks in the rubric's folder. An answer may agree with any one of them."""
    files: tuple[Name, ...] = ()
    """Files, folders or patterns that each submission gets at the same relative path."""
    kernel: Name | None = None
    """The kernelspec to grade on, in place of the one that each notebook names."""
    limits: Limits = Limits()
    """What student code may use."""
    allow: Permissions = Permissions()
    """What student code may reach."""
    review: ReviewWeights = ReviewWeights()
    """The standard review's weights: `correctness` (45), `runs` (45) and `comments` (10)."""
    max_points: Weight | None = None
    """By default the sum of the questions' points or, without questions, 100."""
    due: Name | None = None
    """When the work is due, such as 2027-01-15 23:59. A date alone means the end of that day."""
    timezone: Name | None = None
    """The course's, such as Europe/Berlin. It is needed unless `due` names one."""
    late: LatePolicy | None = None
    """What late work loses."""
    extensions: dict[str, Name] = Field(default_factory=dict)
    """Later due dates, by a student's name in the gradebook or their LMS id."""
    test_library: str = ""
    """Other graders' name for the template. Tests are found by their type alone."""
    schema_address: str = Field(default="", alias="$schema")


CHILDREN: dict[type[Frozen], tuple[str, ...]] = {
    RubricEntry: ("questions", "base", "bonus", "penalty", "setup"),
    TestEntry: ("parameters",),
    **dict.fromkeys((BaseEntry, ExtraEntry, SubjectEntry, QuestionEntry), ("tests", "subjects")),
}
"""The keys that hold further entries, which are read one by one so that each knows its line."""
