"""What a user's server and the hub's service say to each other. The service trusts none of it."""

from datetime import datetime
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field, StringConstraints, model_validator
from tornado.web import HTTPError

from ..frozen import Frozen
from ..relative_paths import UnsafePathError, safe_relative_path
from ..rubric.dates import read_zone
from ..rubric.deadline import LatePolicy
from ..scoring.result import Result

NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
"""The name of a course or an assignment. It serves as a folder's name and as part of an address."""
ASSIGNMENT = "/courses/{course}/assignments/{name}"
MAX_SUBMITTED_FILES = 1_000
MAX_PUBLISHED_FILES = 20_000
MAX_PUBLISHED_MB = 256


class TooLargeError(HTTPError):
    def __init__(self, limit_mb: float, largest: str | None = None) -> None:
        advice = f" The largest file is {largest}." if largest else ""
        super().__init__(
            413,
            "%s",
            f"The upload is over the limit of {limit_mb:g} MB, so nothing was taken.{advice} "
            "Clear a notebook's outputs, or move large files out of the folder.",
        )


def _stays_inside(name: str) -> str:
    try:
        path = safe_relative_path(name)
    except UnsafePathError as error:
        raise ValueError(f"a file {error}") from None
    if not path.parts or str(path) != name:
        raise ValueError("a file's name must be a plain path inside the assignment's folder")
    return name


def _can_be_a_tree(files: dict[str, bytes]) -> dict[str, bytes]:
    if both := files.keys() & {str(parent) for name in files for parent in PurePosixPath(name).parents}:
        raise ValueError(f"{min(both)} is both a file and a folder")
    return files


def _is_a_zone(name: str) -> str:
    read_zone(name)
    return name


FileName = Annotated[str, AfterValidator(_stays_inside)]
Files = Annotated[dict[FileName, bytes], AfterValidator(_can_be_a_tree)]


class _WithFiles(Frozen):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class Upload(_WithFiles):
    """A student's work. Whose it is and when it came are for the service to say."""

    notebook: FileName
    files: Files = Field(max_length=MAX_SUBMITTED_FILES)
    """The notebook, and what goes with it."""

    @model_validator(mode="after")
    def _holds_the_notebook(self) -> Self:
        if self.notebook not in self.files:
            raise ValueError("the notebook is not among the files")
        return self


class CheckUpload(Upload):
    question: str | None = None
    """Check only this question. The result lists it alone."""


class Due(Frozen):
    at: AwareDatetime
    zone: Annotated[str, AfterValidator(_is_a_zone)]
    late: LatePolicy | None = None
    """Left out, an earlier one stays."""


class Publication(_WithFiles):
    rubric: FileName
    """Among `source`: a file, or an nbgrader assignment's folder."""
    tests: str
    """A digest of the tests as their author's server read them. The service must read the same."""
    due: Due | None = None
    """For a rubric without `due`. Left out, an earlier one stays."""
    source: Files = Field(max_length=MAX_PUBLISHED_FILES)
    handout: Files = Field(max_length=MAX_PUBLISHED_FILES)
    custom_files: tuple[str, ...] = ()
    """The handout's files that staff chose. The rest were made from the rubric."""


class HandoutFiles(_WithFiles):
    files: Files
    custom_files: tuple[str, ...]


class UploadRules(Frozen):
    """What a student's server needs to know to gather an upload."""

    notebooks: tuple[str, ...]
    course_files: tuple[str, ...]
    """The service has its own copy of these."""
    max_upload_mb: float


class Receipt(Frozen):
    id: str
    student: str
    attempt: int
    at: datetime
    notebook: str
    sha256: str
    """Of the notebook's file."""
    files: dict[str, str]
    """The SHA-256 of each file that came with it."""

    @property
    def digests(self) -> dict[str, str]:
        """The SHA-256 of every file, the notebook included."""
        return {self.notebook: self.sha256, **self.files}


class AttemptsRequest(Frozen):
    student: str


class Attempts(Frozen):
    receipts: tuple[Receipt, ...]
    """The latest first."""


class AttemptFileRequest(AttemptsRequest):
    attempt: int
    file: str


class AttemptFile(_WithFiles):
    content: bytes
    """In URL-safe base64."""


class SelfCheckStatus(Frozen):
    result: Result | None
    """None while it is still running, and once it is cancelled."""
    cancelled: bool = False


class Switches(Frozen):
    """What is left out stays as it is."""

    visible: bool | None = None
    released: bool | None = None
    """Releasing grades also closes the assignment. Withdrawing them leaves it closed."""
    closed: bool | None = None
    """False lets everybody submit again, and withdraws the grades."""
    regrade_requests: bool | None = None
    """Whether students may ask for a regrade."""
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)] | None = (
        None
    )
    """In place of the rubric's, also after it is published again."""

    @model_validator(mode="after")
    def _grades_need_a_closed_assignment(self) -> Self:
        if self.released and self.closed is False:
            raise ValueError("an assignment whose grades are released cannot be open")
        return self


class NewRegradeRequest(Frozen):
    question: str = Field(max_length=200)
    text: str = Field(max_length=2_000)
    """What should be looked at again, and why."""


class Admission(Frozen):
    student: str
    let_in: bool = True
    """Whether the student may submit once more, although the assignment is closed."""


class Roster(Frozen):
    students: tuple[str, ...]
    missing: tuple[str, ...]
    """Those who have submitted nothing."""
    extensions: dict[str, datetime]
    """The due dates that are later than the class's."""
    in_rubric: tuple[str, ...]
    """Those whose extension is in the rubric, and so can only be taken back there."""
    let_in: tuple[str, ...]
    """Those who may submit once more."""


class StaffListing(Frozen):
    submitted: int
    missing: int
    """Students of the course who have submitted nothing."""
    waiting: int
    unsettled: int
    """Graded, but failed, flagged or with points pending."""
    has_custom_handout: bool
    given_due: Due | None
    """The due date that was given when publishing, and not in the rubric."""


class OwnDeadline(Frozen):
    """What lateness costs one student. A penalty is in percent of the points, and None means on time."""

    policy: LatePolicy | None
    """None when staff have waived the penalty."""
    penalty_now: float | None
    """For work that is submitted now, by the service's clock."""
    penalty: float | None
    """For their latest attempt."""


GradeState = Literal["none", "released", "grading", "reopened", "withdrawn"]
"""The last three say why a grade is out of view: it is being worked out, the student may submit again,
or staff have withdrawn the class's grades."""


class AssignmentListing(Frozen):
    """An assignment, as one user sees it."""

    name: str
    title: str
    notebooks: tuple[str, ...]
    handout_version: str
    has_hidden_tests: bool
    """The course's grading runs more than a check does."""
    visible: bool
    released: bool
    closed: bool
    due: datetime | None
    """With the user's own extension."""
    deadline: OwnDeadline | None
    takes_submissions: bool
    has_grade: bool
    grade_state: GradeState
    grade_version: str | None
    """It changes whenever the user's released grade does."""
    takes_regrade_requests: bool
    receipts: tuple[Receipt, ...]
    """The user's own, the latest first."""
    tally: StaffListing | None
    """For staff."""


class SelfCheckAllowance(Frozen):
    checks_left: int
    checks_per_day: int
    next_check_at: datetime | None
    """When none is left."""
    model: bool
    """Whether a check gets a model's feedback now."""
    dollars_left: float | None
    """Of the course's budget. None without a model or a budget."""


class CourseListing(Frozen):
    name: str
    is_staff: bool
    allowance: SelfCheckAllowance
    regrade_requests: int
    """How many each student may make for one assignment."""
    assignments: tuple[AssignmentListing, ...]


class Overview(Frozen):
    courses: tuple[CourseListing, ...]
