"""A student's side of a course on a JupyterHub. The service decides; these routes carry the files."""

import asyncio
from pathlib import Path

from ...frozen import Frozen
from ...scoring.result import RegradeRequest, Result
from ...web.hub_messages import (
    ASSIGNMENT,
    AssignmentListing,
    CheckUpload,
    CourseListing,
    HandoutFiles,
    NewRegradeRequest,
    Overview,
    Receipt,
    SelfCheckStatus,
    Upload,
    UploadRules,
)
from ...web.routing import READ_FILES, WRITE_FILES, Routes
from ..classes import class_id
from ..hub.client import CLASS_KIND, ask, route_of, send
from ..hub.fetch import Fetched, is_outdated, untouched_notebooks, write_handout
from ..hub.transfer import gather_work, notebooks_in
from ..services import Services

_ASSIGNMENT = f"/hub{ASSIGNMENT}"

routes = Routes()


class OwnAssignment(AssignmentListing):
    folder: str
    """Where it is fetched to, relative to the server's root."""
    own_notebooks: tuple[str, ...]
    """Those that are in that folder."""
    untouched: tuple[str, ...]
    """Those of them whose cells are as they were fetched."""
    handout_changed: bool
    """Staff have corrected the handout since it was fetched."""
    class_id: str


class OwnCourse(CourseListing):
    assignments: tuple[OwnAssignment, ...]


class OwnCourses(Frozen):
    courses: tuple[OwnCourse, ...]


class WorkRequest(Frozen):
    notebook: str
    """Its name in the assignment's folder. It is sent as saved."""


class CourseCheckRequest(WorkRequest):
    question: str | None = None
    """Check only this question. It counts as a check all the same."""


@routes.add("GET", "/hub/courses", needs=(READ_FILES,))
async def list_courses(services: Services) -> OwnCourses:
    """The user's courses, with their assignments, receipts and checks left."""
    overview = await ask("GET", "/courses", Overview)

    def own(course: str, listed: AssignmentListing) -> OwnAssignment:
        folder = f"{course}/{listed.name}"
        return OwnAssignment(
            **dict(listed),
            folder=folder,
            own_notebooks=tuple(notebooks_in(services.workspace.root / folder)),
            untouched=tuple(untouched_notebooks(services.workspace.root / folder)),
            handout_changed=is_outdated(services.workspace.root / folder, listed.handout_version),
            class_id=class_id(CLASS_KIND, course, listed.name),
        )

    courses = (
        OwnCourse(**dict(course) | {"assignments": [own(course.name, each) for each in course.assignments]})
        for course in overview.courses
    )
    return OwnCourses(courses=await asyncio.to_thread(tuple, courses))


@routes.add("POST", f"{_ASSIGNMENT}/fetch", needs=(READ_FILES, WRITE_FILES))
async def fetch_handout(services: Services, course: str, name: str) -> Fetched:
    """Write the handout's new and corrected files. Nothing that the user has changed is replaced."""
    handout = await ask("GET", route_of(course, name, "/handout"), HandoutFiles)
    return await asyncio.to_thread(write_handout, await _folder(services, course, name), handout.files)


@routes.add("POST", f"{_ASSIGNMENT}/check", status=202, needs=(READ_FILES,))
async def start_course_check(services: Services, request: CourseCheckRequest, course: str, name: str) -> None:
    """Have the service run the handout's tests, and ask the course's model."""
    work = await _work(services, request, course, name)
    await send("POST", route_of(course, name, "/check"), CheckUpload(**dict(work), question=request.question))


@routes.add("GET", f"{_ASSIGNMENT}/check", needs=(READ_FILES,))
async def read_course_check(services: Services, course: str, name: str) -> SelfCheckStatus:
    """The latest check. It waits up to ten seconds for a result."""
    return await ask("GET", route_of(course, name, "/check"), SelfCheckStatus)


@routes.add("DELETE", f"{_ASSIGNMENT}/check", status=204)
async def cancel_course_check(services: Services, course: str, name: str) -> None:
    """Stop the user's check in this course."""
    await send("DELETE", route_of(course, name, "/check"))


@routes.add("POST", f"{_ASSIGNMENT}/submissions", status=201, needs=(READ_FILES,))
async def submit(services: Services, request: WorkRequest, course: str, name: str) -> Receipt:
    """Hand the work in. Sending what was last handed in gives that receipt again."""
    upload = await _work(services, request, course, name)
    return await ask("POST", route_of(course, name, "/submissions"), Receipt, upload)


@routes.add("GET", f"{_ASSIGNMENT}/grade", needs=(READ_FILES,))
async def read_grade(services: Services, course: str, name: str) -> Result:
    """The user's own grade, once it is released."""
    return await ask("GET", route_of(course, name, "/grade"), Result)


@routes.add("POST", f"{_ASSIGNMENT}/regrade-requests", status=201, needs=(WRITE_FILES,))
async def request_regrade(
    services: Services, request: NewRegradeRequest, course: str, name: str
) -> RegradeRequest:
    """Ask staff to look at one question of a released grade again. Their reply comes with the grade."""
    return await ask("POST", route_of(course, name, "/regrade-requests"), RegradeRequest, request)


async def _folder(services: Services, course: str, name: str) -> Path:
    return await services.workspace.local(f"{course}/{name}", must_exist=False)


async def _work(services: Services, request: WorkRequest, course: str, name: str) -> Upload:
    outline = await ask("GET", route_of(course, name), UploadRules)
    return await asyncio.to_thread(
        gather_work, await _folder(services, course, name), request.notebook, outline
    )
