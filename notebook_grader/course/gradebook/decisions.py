"""What people decide about a class. Each decision belongs to an action, and counts until that is undone."""

from datetime import datetime

from ...frozen import Frozen
from ...scoring.findings import Evidence

BY_RUBRIC = "the rubric"
"""Stands for a person in what the rubric decided."""
WHOLE = ""
"""In place of a question's id: the whole submission."""


class Decision(Frozen):
    action: int
    """The number that undoes it."""
    question: str
    by: str
    at: datetime


class Basis(Frozen):
    """What lay under a mark when it was given. If that changes, the mark is flagged."""

    lowest: float
    highest: float
    """Percentages: the score without the mark, if all that is pending fails and if it all passes."""
    tests: str
    """A digest of the prompt, the tests and the rulings on them."""
    was_run: bool = True
    """False for a submission that had failed, or had not been graded yet."""


class ManualGrade(Decision):
    """A person's mark for a question, or for the whole submission. The latest one stands."""

    version: int
    points: float | None
    """None leaves the automatic points."""
    deductions: tuple[int, ...] = ()
    """They come off `points` or, without those, off the most that the tests leave."""
    out_of: float
    """What the question was worth then. If that changes, the points are scaled."""
    comment: str
    answer: str
    """Which answer was marked: the `Entry.content` of its submission."""
    seen_flags: tuple[str, ...] = ()
    """The flags that this mark has dealt with."""
    basis: Basis | None = None
    for_group: bool = False
    """It was given to an answer group, and not to this student alone."""

    @property
    def sets_points(self) -> bool:
        return self.points is not None or bool(self.deductions)


class Ruling(Decision):
    """A person's say on one finding: a fault's input is in or out of scope, or a test has this score."""

    id: int
    fault: Evidence | None = None
    in_scope: bool = False
    test: str | None = None
    """A digest of the test, so that the ruling follows it when tests are moved."""
    score: float = 100
    reason: str = ""
    answer: str
    """As in `ManualGrade`."""


class Extension(Decision):
    """What a person said of a student's lateness. The latest one stands."""

    until: datetime | None = None
    waived: bool = False
    handed_in: datetime | None = None
    content: str | None = None
    """The submission that `handed_in` is the time of."""


class CodeComment(Decision):
    """A comment on a cell of an answer, or on one of its lines."""

    cell: int
    line: int | None
    code: str
    text: str
    answer: str


class RegradeAsked(Decision):
    text: str


class RegradeReply(Decision):
    """It answers every earlier request about its question."""

    text: str


class Separation(Decision):
    """This answer was taken out of its group, and is judged alone."""

    answer: str


class Removal(Decision):
    """The submission was taken out of the assignment."""


class Deduction(Decision):
    """An item on a question's list of deductions. The latest with its `id` stands."""

    id: int
    """Counted from 1 in each question."""
    points: float
    out_of: float
    text: str
    removed: bool = False


class GroupGrade(Decision):
    """The mark that later answers get when they fall into one of these groups. The latest one stands."""

    groups: dict[str, ManualGrade | None]
    """By group id. None where the members were left with no mark, or with different ones."""


class Share(Decision):
    """Who marks a question. The latest one stands."""

    markers: tuple[str, ...]
