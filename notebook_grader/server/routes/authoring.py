"""Preparing an assignment: `init`, `check` and `release`."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import Field

from ...authoring.accept import accept
from ...authoring.describe import describe
from ...authoring.draft import draft
from ...authoring.model_draft import refine
from ...authoring.release import preview, release
from ...authoring.report import DescribedQuestion, Report
from ...authoring.rubric_edits import set_on_question, set_on_test, strike
from ...authoring.validate import check
from ...cancel import Cancel
from ...checks.check_runner import CheckRunner
from ...course.gradebook import Gradebook
from ...errors import UsageError
from ...frozen import Frozen
from ...review.reviewer import Reviewer
from ...web.routing import READ_FILES, RUN_CODE, WRITE_FILES, Routes
from ..jobs import Progress, Started
from ..services import Services

routes = Routes()


class AuthoringRequest(Frozen):
    path: str
    """The rubric or, for a draft, the solution notebook or question paper. Relative to the server's root."""
    unconfined: bool = False
    """The user agrees to run the solution although this machine cannot fully confine it."""


class DraftRequest(AuthoringRequest):
    overwrite: bool = False
    """Replace what is there. Without it, the job ends with the reason `exists`."""


class InitRequest(DraftRequest):
    with_model: bool = False
    """Send the questions and the solution to the server's model, which proposes settings and deductions."""


class ReleaseRequest(DraftRequest):
    folder: str


class StrikeRequest(Frozen):
    path: str
    """The rubric."""
    test: str
    case: str
    """The test's id and the case's label, as a check reported them."""
    struck_out: bool


class RubricFile(Frozen):
    path: str
    """Relative to the server's root."""


class EditRequest(RubricFile):
    question: str | None = None
    test: str | None = None
    """The id of either the question or the test to change."""
    key: str = Field(pattern=r"^[a-z_]+$")
    value: bool | int | float | tuple[str, ...]


class AcceptRequest(Frozen):
    class_id: str
    student: str
    question: str
    unconfined: bool = False


class DescribedRubric(Frozen):
    questions: tuple[DescribedQuestion, ...]


@routes.add("GET", "/authoring/questions", needs=(READ_FILES,))
async def describe_rubric(services: Services, request: RubricFile) -> DescribedRubric:
    """A rubric's questions, with what each test compares. Nothing is run."""
    rubric = await asyncio.to_thread(services.grading.rubric, await services.workspace.local(request.path))
    return DescribedRubric(questions=tuple(describe(rubric)))


@routes.add("POST", "/authoring/edit", status=204, needs=(READ_FILES, WRITE_FILES))
async def edit_rubric(services: Services, request: EditRequest) -> None:
    """Set one key of a question or a test in the rubric's file. The rest of the file stays as it is."""
    path = await services.workspace.local(request.path)
    if (request.question is None) == (request.test is None):
        raise UsageError("Name either a question or a test.")
    change = set_on_question if request.test is None else set_on_test
    await asyncio.to_thread(change, path, request.test or request.question or "", request.key, request.value)


@routes.add("POST", "/authoring/preview", status=202, needs=(READ_FILES, WRITE_FILES, RUN_CODE))
async def preview_handout(services: Services, request: AuthoringRequest) -> Started:
    """Start writing handout-preview.ipynb beside the rubric."""
    rubric = await asyncio.to_thread(services.grading.rubric, await services.workspace.local(request.path))
    return start_step(
        services, request, lambda check_runner, _, cancel: preview(rubric, check_runner, cancel)
    )


@routes.add("POST", "/authoring/accept", status=202, needs=(READ_FILES, WRITE_FILES, RUN_CODE))
async def accept_answer(services: Services, request: AcceptRequest) -> Started:
    """Start adding a student's answer to those that the rubric accepts. Then grade the class again."""
    file, name = await services.classes.place_of(request.class_id)

    def read() -> tuple[str | None, dict[str, Any] | None]:
        with Gradebook(file) as gradebook:
            book = gradebook.assignment(name)
            return book.source.rubric if book.source else None, book.notebook(request.student)

    source, notebook = await asyncio.to_thread(read)
    if source is None:
        raise UsageError("This class was not graded with a rubric's file. Give a mark instead.")
    path = f"{services.workspace.relative(file.parent)}/{source}"
    rubric = await asyncio.to_thread(services.grading.rubric, await services.workspace.local(path))
    return start_step(
        services,
        AuthoringRequest(path=path, unconfined=request.unconfined),
        lambda check_runner, _, cancel: accept(rubric, notebook, request.question, check_runner, cancel),
    )


@routes.add("POST", "/authoring/init", status=202, needs=(READ_FILES, WRITE_FILES, RUN_CODE))
async def draft_rubric(services: Services, request: InitRequest) -> Started:
    """Start drafting rubric.yaml beside a solution notebook or a question paper."""
    source = await services.workspace.local(request.path)
    target = source.parent / "rubric.yaml"

    def step(check_runner: CheckRunner, reviewer: Reviewer, cancel: Cancel) -> Report:
        if request.with_model and not reviewer.describe().ready:
            raise UsageError(
                "No model is set up. For Gemini, put GEMINI_API_KEY=your-key in a .env file in the folder "
                "where Jupyter was started."
            )
        drafted = draft(source, target, check_runner, cancel, overwrite=request.overwrite)
        return refine(drafted, target, check_runner, reviewer, cancel) if request.with_model else drafted

    return start_step(services, request, step)


@routes.add("POST", "/authoring/check", status=202, needs=(READ_FILES, RUN_CODE))
async def check_rubric(services: Services, request: AuthoringRequest) -> Started:
    """Start measuring a rubric with its solution, the blank handout and mutants."""
    rubric = await asyncio.to_thread(services.grading.rubric, await services.workspace.local(request.path))
    return start_step(services, request, lambda *graders: check(rubric, *graders))


@routes.add("POST", "/authoring/release", status=202, needs=(READ_FILES, WRITE_FILES, RUN_CODE))
async def release_assignment(services: Services, request: ReleaseRequest) -> Started:
    """Start writing the students' notebook and self-check rubric."""
    rubric = await asyncio.to_thread(services.grading.rubric, await services.workspace.local(request.path))
    folder = await services.workspace.local(request.folder, must_exist=False)
    return start_step(
        services,
        request,
        lambda check_runner, _, cancel: release(
            rubric, folder, check_runner, cancel, overwrite=request.overwrite
        ),
    )


@routes.add("POST", "/authoring/strike", status=204, needs=(READ_FILES, WRITE_FILES))
async def strike_case(services: Services, request: StrikeRequest) -> None:
    """Add a case to a test's `skip` in the rubric's file, or take it off again."""
    path = await services.workspace.local(request.path)
    await asyncio.to_thread(strike, path, request.test, request.case, struck_out=request.struck_out)


def start_step(
    services: Services, request: AuthoringRequest, step: Callable[[CheckRunner, Reviewer, Cancel], Report]
) -> Started:
    workspace = services.workspace

    def work(cancel: Cancel, report: Callable[[Progress], None]) -> None:
        with services.grading.graders(unconfined=request.unconfined) as graders:
            found = step(*graders, cancel)
        as_the_browser_names_them = {
            "summary": workspace.shorten(found.summary),
            "problems": tuple(map(workspace.shorten, found.problems)),
            "written": tuple(workspace.relative(Path(name)) for name in found.written),
        }
        report(Progress(authored=found.model_copy(update=as_the_browser_names_them)))

    return Started(id=services.jobs.start(work))
