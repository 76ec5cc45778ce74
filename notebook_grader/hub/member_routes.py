"""What everybody in a course may do. Whose work it is comes from the token alone."""

import asyncio
import logging
import sqlite3

from tornado.web import HTTPError

from ..scoring.result import RegradeRequest, Result
from ..web.hub_messages import (
    ASSIGNMENT,
    CheckUpload,
    CourseListing,
    HandoutFiles,
    NewRegradeRequest,
    Overview,
    Receipt,
    SelfCheckStatus,
    TooLargeError,
    Upload,
    UploadRules,
)
from ..web.routing import Routes
from .assignment_status import grade_of, listing_for, staff_listing
from .context import RequestContext
from .course import Course
from .regrade_requests import ask_for_regrade

log = logging.getLogger(__name__)

for_members = Routes()


@for_members.add("GET", "/courses")
async def overview(context: RequestContext) -> Overview:
    return Overview(courses=tuple([await _listing(context, course) for course in context.courses()]))


async def _listing(context: RequestContext, course: Course) -> CourseListing:
    user, is_staff = context.user.name, context.is_staff(course)
    enrolled = await context.service.hub.members(course.students) if is_staff else []

    def read() -> CourseListing:
        assignments = (
            listing_for(
                course,
                assignment,
                user,
                context.at,
                is_student=context.is_student(course),
                staff=staff_listing(course, assignment, enrolled) if is_staff else None,
            )
            for assignment in course.assignments.values()
            if assignment.is_shown(to_staff=is_staff)
        )
        allowance = context.service.checks[course.name].allowance(user)
        return CourseListing(
            name=course.name,
            is_staff=is_staff,
            allowance=allowance,
            regrade_requests=course.settings.regrade_requests,
            assignments=tuple(assignments),
        )

    return await asyncio.to_thread(read)


@for_members.add("GET", ASSIGNMENT)
async def outline(context: RequestContext, course: str, name: str) -> UploadRules:
    _, assignment = context.assignment(course, name)
    return UploadRules(
        notebooks=assignment.notebooks,
        course_files=assignment.course_files,
        max_upload_mb=context.service.settings.max_upload_mb,
    )


@for_members.add("GET", f"{ASSIGNMENT}/handout")
async def handout(context: RequestContext, course: str, name: str) -> HandoutFiles:
    found, assignment = context.assignment(course, name)
    paths = found.published(name).handout
    files = await asyncio.to_thread(lambda: {file: path.read_bytes() for file, path in paths.items()})
    return HandoutFiles(files=files, custom_files=assignment.custom_files)


@for_members.add("POST", f"{ASSIGNMENT}/check", status=202)
async def start_check(context: RequestContext, request: CheckUpload, course: str, name: str) -> None:
    found, _ = context.assignment(course, name)
    _refuse_oversized(context, request)
    checks = context.service.checks[course]
    await checks.start(name, context.user.name, request, counted=not context.is_staff(found))


@for_members.add("GET", f"{ASSIGNMENT}/check")
async def read_check(context: RequestContext, course: str, name: str) -> SelfCheckStatus:
    context.assignment(course, name)
    return await context.service.checks[course].read(name, context.user.name)


@for_members.add("DELETE", f"{ASSIGNMENT}/check", status=204)
async def cancel_check(context: RequestContext, course: str, name: str) -> None:
    context.assignment(course, name)
    await context.service.checks[course].cancel(context.user.name)


@for_members.add("POST", f"{ASSIGNMENT}/submissions", status=201)
async def submit(context: RequestContext, request: Upload, course: str, name: str) -> Receipt:
    found, _ = context.assignment(course, name)
    if not context.is_student(found):
        raise HTTPError(403, "Only the students of %s can submit.", course)
    _refuse_oversized(context, request)
    take = context.service.submissions[course].take
    try:
        receipt = await asyncio.to_thread(take, name, context.user.name, request, context.at)
    except (OSError, sqlite3.Error) as error:
        log.exception("A submission to %s in %s could not be stored", name, course)
        raise HTTPError(
            507, "The service could not store your work, so it is not submitted. Tell staff."
        ) from error
    context.service.grading[course].grade_new(name)
    context.noted |= {"receipt": receipt.id, "sha256": receipt.sha256}
    return receipt


@for_members.add("GET", f"{ASSIGNMENT}/grade")
async def grade(context: RequestContext, course: str, name: str) -> Result:
    return await asyncio.to_thread(grade_of, *context.assignment(course, name), context.user.name, context.at)


@for_members.add("POST", f"{ASSIGNMENT}/regrade-requests", status=201)
async def request_regrade(
    context: RequestContext, request: NewRegradeRequest, course: str, name: str
) -> RegradeRequest:
    found, assignment = context.assignment(course, name)
    context.noted["question"] = request.question
    return await asyncio.to_thread(ask_for_regrade, found, assignment, context.user.name, context.at, request)


def _refuse_oversized(context: RequestContext, upload: Upload) -> None:
    if sum(map(len, upload.files.values())) > (most := context.service.settings.max_upload_mb) * 2**20:
        raise TooLargeError(most)
