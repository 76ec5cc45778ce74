"""A rubric, whatever file it was read from."""

from functools import cached_property
from pathlib import Path
from uuid import uuid4

from pydantic import Field

from ..frozen import Frozen
from ..limits import Limits, Permissions
from .criteria import CriteriaTree, PlacedTest
from .deadline import Deadline
from .handout import Handout
from .programs import Language, Setup


class ListedDeduction(Frozen):
    """A fault that a model may charge, with what students are told."""

    share: float = Field(ge=0, le=1)
    """Of the question's points."""
    text: str


class Question(Frozen):
    id: str
    prompt: str = ""
    names: tuple[str, ...] = ()
    """Functions and variables that its tests use, which help to find the answer's cells."""
    inputs: tuple[str, ...] | None = None
    """What `input()` gets when the notebook is run from top to bottom; worked out when absent."""
    validates_input: bool = False
    """The question asks for bad input to be handled, so letters may be tried where a number is asked."""
    limits: Limits | None = None
    deductions: tuple[ListedDeduction, ...] = ()
    given_code: tuple[str, ...] = ()
    """The handout's code cells above it, where there is no solution to know them from."""
    given_text: tuple[str, ...] = ()
    """The handout's text among its cells, which is no written answer."""


class OtherSolution(Frozen):
    """A further right answer to one question, or a notebook of them. It travels inside the rubric."""

    name: str
    """The notebook's path, relative to the rubric, or what to call the answer."""
    question: str | None = None
    """None for a notebook."""
    cells: tuple[tuple[str, str], ...]
    """Each cell's kind and source. For one question: its set-up, then the answer."""

    @property
    def code(self) -> str:
        return "\n".join(source for kind, source in self.cells if kind == "code")

    @property
    def content(self) -> dict[str, object]:
        return {"cells": [{"cell_type": kind, "source": source} for kind, source in self.cells]}


class Rubric(Frozen):
    title: str
    path: Path | None = None
    """None when there was no rubric: the questions then come from the notebook and are untrusted."""
    tree: CriteriaTree
    questions: tuple[Question, ...] = ()
    max_points: float = Field(default=100, ge=0)
    solution: Path | None = None
    handout_file: str | None = None
    """The notebook that students got, relative to the rubric. A model sees its pictures and outputs."""
    other_solutions: tuple[OtherSolution, ...] = ()
    solution_in_use: OtherSolution | None = None
    """Set while tests compare with one of the other solutions, in place of the first."""
    files: dict[str, Path] = Field(default_factory=dict)
    """Course files by their path relative to the submission. They win over the student's copies."""
    kernel: str | None = None
    """The kernelspec to grade on, in place of the one that each notebook names."""
    limits: Limits = Limits()
    allow: Permissions = Permissions()
    setup: dict[Language, Setup] = Field(default_factory=dict)
    """For tests that start a program."""
    deadline: Deadline | None = None
    handouts: tuple[Handout, ...] = ()
    """The notebooks that students were given, where the rubric was read from them."""
    assignment: str | None = None
    """Its folder's name under each student's, in nbgrader's `submitted`."""
    private: tuple[Path, ...] = ()
    """What else student code must never read, wherever it lies: the gradebook and the class's files."""
    notes: tuple[str, ...] = ()
    """Settings of another grader that are not applied. Each run and export repeats them."""
    revision: str = Field(default_factory=lambda: uuid4().hex)
    """Differs for each load, so what was worked out from the solution is never reused after an edit."""

    @cached_property
    def tests(self) -> tuple[PlacedTest, ...]:
        return tuple(self.tree.tests())

    def question(self, question_id: str | None) -> Question | None:
        return next((question for question in self.questions if question.id == question_id), None)

    def limits_for(self, question_id: str | None) -> Limits:
        question = self.question(question_id)
        return (question and question.limits) or self.limits
