"""The staff's side of a course on a JupyterHub. The service checks who is staff."""

import asyncio
import json
from collections.abc import Callable

from ...authoring.accept import accept
from ...authoring.release import release, some
from ...authoring.report import Report
from ...cancel import Cancel
from ...course.scratch import scratch_folder
from ...errors import UsageError
from ...web.hub_messages import (
    ASSIGNMENT,
    Admission,
    AttemptFile,
    AttemptFileRequest,
    Attempts,
    AttemptsRequest,
    Due,
    HandoutFiles,
    Roster,
    Switches,
)
from ...web.problems import RelayedError
from ...web.routing import READ_FILES, RUN_CODE, WRITE_FILES, Routes
from ..hub.client import ask, route_of, send
from ..hub.transfer import gather_publication, read_handout
from ..jobs import Progress, Started
from ..services import Services
from .authoring import AuthoringRequest, start_step

_ASSIGNMENT = f"/hub{ASSIGNMENT}"

routes = Routes()


class PublishRequest(AuthoringRequest):
    handout: str | None = None
    """The folder that students get. By default, the files of the folder that was published before or, if
    there was none, what `release` makes of the rubric."""
    remake_handout: bool = False
    """Make the handout from the rubric, even if a folder was published before."""
    due: Due | None = None


class AcceptSubmitted(AuthoringRequest):
    student: str
    question: str


@routes.add("PUT", _ASSIGNMENT, status=202, needs=(READ_FILES, WRITE_FILES, RUN_CODE))
async def publish(services: Services, request: PublishRequest, course: str, name: str) -> Started:
    """Start sending a rubric and its handout to the service. A new assignment is hidden from students."""
    workspace, loop = services.workspace, asyncio.get_running_loop()
    rubric = await asyncio.to_thread(services.grading.rubric, await workspace.local(request.path))
    custom: dict[str, bytes] = {}
    if request.handout:
        custom = await asyncio.to_thread(read_handout, await workspace.local(request.handout))
        if not custom:
            raise UsageError(f"{request.handout} is not a folder with the students' copy in it.")
    elif not request.remake_handout:
        custom = await _published_custom_files(course, name)
    if rubric.handouts and not custom:
        raise UsageError(f"{request.path} is an nbgrader or Otter assignment: give the students' copy too.")

    def work(cancel: Cancel, report: Callable[[Progress], None]) -> None:
        made, generated = Report(summary=""), {}
        # Students check their work against rubric.yaml, so a folder that has none gets the public tests.
        if not rubric.handouts and "rubric.yaml" not in custom:
            graders = services.grading.graders(unconfined=request.unconfined)
            with graders as (check_runner, _), scratch_folder() as scratch:
                made = release(rubric, scratch, check_runner, cancel, overwrite=False)
                generated = read_handout(scratch)
        if custom:
            generated = {file: content for file, content in generated.items() if not file.endswith(".ipynb")}
            made = made.model_copy(update={"notes": ()})  # They are about the notebook that is left out.
        publication = gather_publication(rubric, generated | custom, request.due, custom_files=custom)
        cancel.check()
        asyncio.run_coroutine_threadsafe(send("PUT", route_of(course, name), publication), loop).result()
        facts = [f"Students get {some(list(publication.handout))}.", *made.facts]
        if custom and not request.handout:
            facts.append(f"Kept as published before: {some(list(custom))}.")
        done = {"summary": f"Published {name} in {course}.", "facts": tuple(facts), "written": ()}
        report(Progress(authored=made.model_copy(update=done)))

    return Started(id=services.jobs.start(work))


async def _published_custom_files(course: str, name: str) -> dict[str, bytes]:
    try:
        handout = await ask("GET", route_of(course, name, "/handout"), HandoutFiles)
    except RelayedError as error:
        if error.status != 404:
            raise
        return {}
    return {file: handout.files[file] for file in handout.custom_files}


@routes.add("POST", f"{_ASSIGNMENT}/accept", status=202, needs=(READ_FILES, WRITE_FILES, RUN_CODE))
async def accept_submitted(services: Services, request: AcceptSubmitted, course: str, name: str) -> Started:
    """Start adding a student's answer to those that a local rubric accepts. Then publish it again."""
    rubric = await asyncio.to_thread(services.grading.rubric, await services.workspace.local(request.path))
    attempts = await read_attempts(services, AttemptsRequest(student=request.student), course, name)
    if not attempts.receipts:
        raise UsageError(f"{request.student} has submitted nothing.")
    latest = attempts.receipts[0]
    wanted = AttemptFileRequest(student=request.student, attempt=latest.attempt, file=latest.notebook)
    notebook = json.loads((await read_attempt_file(services, wanted, course, name)).content)
    return start_step(
        services,
        request,
        lambda check_runner, _, cancel: accept(rubric, notebook, request.question, check_runner, cancel),
    )


@routes.add("DELETE", _ASSIGNMENT, status=204, needs=(WRITE_FILES,))
async def remove_assignment(services: Services, course: str, name: str) -> None:
    """Remove an assignment. Its submissions and marks return if the name is published again."""
    await send("DELETE", route_of(course, name))


@routes.add("POST", f"{_ASSIGNMENT}/switches", status=204, needs=(WRITE_FILES,))
async def switch(services: Services, request: Switches, course: str, name: str) -> None:
    """Show, hide, reopen or rename an assignment, or release or withdraw its grades."""
    await send("POST", route_of(course, name, "/switches"), request)


@routes.add("POST", f"{_ASSIGNMENT}/admission", status=204, needs=(WRITE_FILES,))
async def admit(services: Services, request: Admission, course: str, name: str) -> None:
    """Let one student submit once more to a closed assignment, or take that back."""
    await send("POST", route_of(course, name, "/admission"), request)


@routes.add("POST", f"{_ASSIGNMENT}/grading", status=202, needs=(WRITE_FILES,))
async def grade_again(services: Services, course: str, name: str) -> None:
    """Have the service try again what failed or is pending."""
    await send("POST", route_of(course, name, "/grading"))


@routes.add("GET", f"{_ASSIGNMENT}/roster", needs=(READ_FILES,))
async def read_roster(services: Services, course: str, name: str) -> Roster:
    """The course's students: who has not submitted, has an extension, or is let in."""
    return await ask("GET", route_of(course, name, "/roster"), Roster)


@routes.add("GET", f"{_ASSIGNMENT}/attempts", needs=(READ_FILES,))
async def read_attempts(services: Services, request: AttemptsRequest, course: str, name: str) -> Attempts:
    """The receipts of one student's attempts."""
    return await ask("POST", route_of(course, name, "/attempts"), Attempts, request)


@routes.add("GET", f"{_ASSIGNMENT}/attempts/file", needs=(READ_FILES,))
async def read_attempt_file(
    services: Services, request: AttemptFileRequest, course: str, name: str
) -> AttemptFile:
    """One file of an attempt, as it was handed in."""
    return await ask("POST", route_of(course, name, "/attempts/file"), AttemptFile, request)
