"""Grading one notebook."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field

from ...cancel import Cancel
from ...checks.call import RunsChecks
from ...checks.one_question import OneQuestion
from ...errors import UsageError
from ...frozen import Frozen
from ...pipeline import grade_submission
from ...rubric.model import Rubric
from ...scoring.result import Result
from ...submission.files.selection import lone_submission
from ...web.routing import READ_FILES, RUN_CODE, Routes
from ..consent import has_agreed
from ..jobs import Progress, Started
from ..services import Services
from ..workspace import ServerFiles

routes = Routes()


class RubricRequest(Frozen):
    path: str
    """The notebook, or a class's folder or zip, relative to the server's root."""
    rubric: str | None = None
    """Relative to the server's root. By default, the rubric.yaml between the root and the path."""


class GradeRequest(RubricRequest):
    notebook: dict[str, Any] | None = None
    """The notebook as it is on screen. By default, the saved file."""
    question: str | None = None
    """For a notebook: check only this question. The result lists it alone, and the rest is pending."""
    student_view: bool = False
    """Leave out what a student may not see."""
    unconfined: bool = False
    """The user agrees to run the code although this machine cannot fully confine it."""
    regrade: bool = False
    """For a class: run unchanged submissions too."""
    budget: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """For a class: the most that this run spends on the model, in dollars."""


class WarmRequest(Frozen):
    kernel: str | None = None
    language: str = "python"
    sources: tuple[str, ...] = ()
    """The notebook's code. It is not run: the installed libraries that it imports are preloaded."""


class QuestionSummary(Frozen):
    id: str
    prompt: str


class RubricSummary(Frozen):
    path: str
    title: str
    revision: str
    """Changes when the rubric, its solution or its files do."""
    kernel: str | None
    questions: tuple[QuestionSummary, ...]
    allows_network: bool
    allows_paths: tuple[str, ...]
    """What it lets student code reach beyond its own folder."""


class RubricInUse(Frozen):
    rubric: RubricSummary | None
    """None when there is none: the questions are then found in the notebook."""


class GradingStarted(RubricInUse, Started):
    class_id: str | None = None
    """For a class, its `id` in the routes under `classes`."""


async def start_notebook(services: Services, request: GradeRequest, path: Path) -> GradingStarted:
    workspace = services.workspace
    rubric = await services.rubric_for(path, request.rubric)
    content = await workspace.notebook(path) if request.notebook is None else request.notebook
    summary = summary_of(rubric, workspace)
    total = len(rubric.questions) if rubric else None

    def work(cancel: Cancel, report: Callable[[Progress], None]) -> None:
        progress = Progress(total=total)

        def show(result: Result, *, runs_done: bool = False) -> None:
            nonlocal progress
            shown = shown_result(result, request, summary, workspace)
            progress = Progress(results=(shown,), done=len(shown.questions), total=total, runs_done=runs_done)
            report(progress)

        report(progress)
        submission = lone_submission(path, rubric, shown_as=workspace.relative(path), content=content)
        unconfined = has_agreed(path, agrees_now=request.unconfined)
        with services.grading.graders(unconfined=unconfined) as (check_runner, reviewer):
            reviewer.report_retries(lambda why: report(progress.model_copy(update={"retry": why})))
            checks: RunsChecks = check_runner
            if request.question is not None:
                checks = OneQuestion(check_runner, request.question)
            result, _ = grade_submission(
                submission,
                rubric,
                checks,
                reviewer,
                cancel=cancel,
                on_progress=show,
                on_runs_done=partial(show, runs_done=True),
            )
        show(result, runs_done=True)

    return GradingStarted(id=services.jobs.start(work), rubric=summary)


@routes.add("GET", "/rubric", needs=(READ_FILES,))
async def read_rubric(services: Services, request: RubricRequest) -> RubricInUse:
    """Which rubric a notebook would be graded against."""
    path = await services.workspace.local(request.path, must_exist=False)
    rubric = await services.rubric_for(path, request.rubric)
    return RubricInUse(rubric=summary_of(rubric, services.workspace))


@routes.add("POST", "/warm", status=202, needs=(RUN_CODE,))
async def warm(services: Services, request: WarmRequest) -> Started:
    """Start a grading kernel ahead of need. It stops again when idle."""
    warm_up = partial(services.grading.warm, request.kernel, request.language, request.sources)
    return Started(id=services.jobs.start(lambda cancel, report: warm_up()))


def shown_result(
    result: Result, request: GradeRequest, rubric: RubricSummary | None, workspace: ServerFiles
) -> Result:
    error = result.error and workspace.shorten(result.error)
    result = result.model_copy(update={"rubric": rubric and rubric.path, "error": error})
    result = result.narrowed_to(request.question)
    if request.question is not None and result.status != "failed" and not result.questions:
        raise UsageError(f"There is no question {request.question} any more. Grade the whole notebook.")
    return result.for_student() if request.student_view else result


def summary_of(rubric: Rubric | None, workspace: ServerFiles) -> RubricSummary | None:
    if rubric is None or rubric.path is None:
        return None
    return RubricSummary(
        path=workspace.relative(rubric.path),
        title=rubric.title,
        revision=rubric.revision,
        kernel=rubric.kernel,
        questions=tuple(QuestionSummary(id=each.id, prompt=each.prompt) for each in rubric.questions),
        allows_network=rubric.allow.network,
        allows_paths=tuple(map(str, (*rubric.allow.read, *rubric.allow.write))),
    )
