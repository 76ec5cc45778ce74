"""A course as its users run it, through their own servers."""

import hashlib
import json
from datetime import UTC, datetime

from notebook_grader.readers.load import load_rubric
from notebook_grader.server.hub.transfer import gather_publication, gather_work, read_handout
from notebook_grader.web.hub_messages import CheckUpload, Due, UploadRules
from tests.hub.course import (
    FLOORED,
    ON_THE_HUB,
    RIGHT,
    RUBRIC,
    SOLUTION,
    HubAssignment,
    answers,
    finished,
    secrets_in,
    upload,
)
from tests.hubs import until
from tests.notebooks import write_notebook
from tests.other_graders import answer, check, hidden

pytestmark = ON_THE_HUB


def test_from_publishing_to_a_released_grade(hub):
    hw = HubAssignment(hub, "intro", "week-1", "tess")

    def ask(user, method, rest, body=None):
        status, reply = hub.server(user, method, f"/hub{hw.route}{rest}", body)
        assert status < 300, reply
        return reply

    def listed(user):
        courses = hub.server(user, "GET", "/hub/courses")[1]["courses"]
        return next((each for each in courses[0]["assignments"] if each["name"] == hw.name), None)

    source = hub.home("tess") / "week 1"
    write_notebook(source / "hw-solution.ipynb", *SOLUTION)
    (source / "rubric.yaml").write_text(RUBRIC.replace("solution.ipynb", "hw-solution.ipynb\nfiles: [n.txt]"))
    (source / "n.txt").write_text("2")
    job = finished(hub, "tess", hub.server("tess", "PUT", f"/hub{hw.route}", {"path": "week 1/rubric.yaml"}))
    assert job["state"] == "done", job
    assert listed("ada") is None
    ask("tess", "POST", "/switches", {"visible": True})

    assert sorted(ask("ada", "POST", "/fetch", {})["written"]) == ["hw.ipynb", "n.txt", "rubric.yaml"]
    folder = hub.home("ada") / "intro" / "week-1"
    assert not secrets_in([path.read_text() for path in folder.iterdir()])
    double = "from helper import times\ndef double(n):\n    return times(int(open('n.txt').read()), n)"
    work = write_notebook(folder / "hw.ipynb", *answers(double, FLOORED[3])).read_bytes()
    (folder / "helper.py").write_text("def times(a, b):\n    return a * b")
    (folder / "n.txt").write_text("3")
    (folder / "rubric.yaml").unlink()
    again = ask("ada", "POST", "/fetch", {})
    assert (again["written"], again["kept"]) == (["rubric.yaml"], ["hw.ipynb", "n.txt"])
    assert (folder / "hw.ipynb").read_bytes() == work

    ask("ada", "POST", "/check", {"notebook": "hw.ipynb"})
    checked = until(lambda: ask("ada", "GET", "/check")["result"])
    assert (checked["points"], checked["pending_points"]) == (7, 3)

    receipt = ask("ada", "POST", "/submissions", {"notebook": "hw.ipynb"})
    assert receipt["sha256"] == hashlib.sha256(work).hexdigest()
    assert list(receipt["files"]) == ["helper.py"]
    assert listed("ada")["receipts"] == [receipt]
    assert hw.graded(receipt)["points"] == 7

    marking = f"/classes/{listed('tess')['class_id']}"
    assert hub.server("ada", "GET", f"{marking}/table")[0] == 403
    [row] = hub.server("tess", "GET", f"{marking}/table")[1]["rows"]
    mark = {
        "question": "2",
        "points": 5,
        "comment": "Nearly.",
        "students": [{"student": "ada", "version": 0}],
    }
    assert hub.server("tess", "POST", f"{marking}/mark", mark)[0] == 200
    assert hub.server("tess", "POST", f"{marking}/mark", mark | {"points": 1})[1]["reason"] == "conflict"
    assert (row["student"], listed("ada")["has_grade"]) == ("ada", False)
    ask("tess", "POST", "/switches", {"released": True})
    grade = ask("ada", "GET", "/grade")
    assert (grade["points"], grade["questions"][1]["comment"]) == (9, "Nearly.")

    (folder / "video.bin").write_bytes(bytes(2**20))
    status, refusal = hub.server("ada", "POST", f"/hub{hw.route}/submissions", {"notebook": "hw.ipynb"})
    assert status == 413
    assert "limit of 1 MB" in refusal["message"]
    assert "intro/week-1/video.bin" in refusal["message"]


def test_the_extension_alone_does_self_checks(hub):
    write_notebook(hub.home("solo") / "hw.ipynb", *FLOORED)
    (hub.home("solo") / "rubric.yaml").write_text(RUBRIC.replace("solution: solution.ipynb", ""))
    job = finished(hub, "solo", hub.server("solo", "POST", "/jobs", {"path": "hw.ipynb"}))
    assert job["results"][0]["points"] == 7
    assert hub.server("solo", "GET", "/hub/courses")[0] == 404


def test_the_latest_attempt_counts_and_a_repeat_keeps_its_receipt(hw):
    first, second = hw.submit("ada", RIGHT), hw.submit("ada", FLOORED)
    assert hw.submit("ada", FLOORED) == second
    assert hw.graded(second)["points"] == 7
    third = hw.submit("ada", RIGHT)
    assert hw.graded(third)["points"] == 10
    assert hw.listing("ada")[1]["receipts"] == [third, second, first]


def test_publishing_again_grades_again(hw, publication):
    receipt = hw.submit("ada", FLOORED)
    assert hw.graded(receipt)["points"] == 7
    hw.ok("tess", "PUT", "", publication(RUBRIC.replace("3765.5", "3765")))
    assert hw.graded(receipt)["points"] == 10
    assert hw.listing("ada")[1]["visible"]


def test_release_closes_submissions_unless_there_is_an_extension(publish):
    hw = publish(RUBRIC.replace("2099", "2020"))
    assert hw.graded(hw.submit("ada", RIGHT))["points"] == 8
    hw.graded(hw.submit("ben", FLOORED))
    hw.marking("extend", students=["ben"], until="2099-01-01 12:00 UTC")
    assert hw.ok("tess", "GET", "/roster") == {
        "students": ["ada", "ben"],
        "missing": [],
        "extensions": {"ben": "2099-01-01T12:00:00Z"},
        "in_rubric": [],
        "let_in": [],
    }
    hw.switch(released=True)

    assert hw.ok("ada", "GET", "/grade")["points"] == 8
    assert hw.send("ada", "POST", "/submissions", upload(FLOORED))[0] == 409
    assert hw.graded(hw.submit("ben", RIGHT))["points"] == 10
    assert (hw.send("ben", "GET", "/grade")[0], hw.listing("ben")[1]["grade_state"]) == (404, "reopened")
    hw.marking("extend", students=["ben"], until="2021-01-01 12:00 UTC")
    assert hw.ok("ben", "GET", "/grade")["points"] == 8


def test_a_due_date_given_when_publishing_stays(hw, publication):
    due = Due(at=datetime(2098, 5, 1, 12, tzinfo=UTC), zone="Europe/Paris")
    assert (
        "`due` of its own"
        in hw.send("tess", "PUT", "", publication().model_copy(update={"due": due}))[1]["message"]
    )
    undated = publication(
        "\n".join(line for line in RUBRIC.split("\n") if not line.startswith(("due", "late")))
    )
    hw.ok("tess", "PUT", "", undated.model_copy(update={"due": due}))
    hw.ok("tess", "PUT", "", undated)
    assert hw.listing("ada")[1]["due"] == "2098-05-01T12:00:00Z"


def test_metrics_and_the_audit_log(hub, hw):
    receipt = hw.submit("ada", RIGHT)
    hw.graded(receipt)
    hw.send("ben", "POST", "/switches", {"released": True})
    hw.marking("mark", question="1", points=1, students=[{"student": "ada", "version": 0}])

    metrics = hub.service(None, "GET", "/metrics", token=hub.token)[1]
    assert 'notebook_grader_request_seconds_count{route="submit",status="201"}' in metrics
    assert 'notebook_grader_queued{course="intro",kind="submission"}' in metrics
    lines = map(json.loads, (hub.state / "audit.jsonl").read_text().splitlines())
    entries = [entry for entry in lines if entry["assignment"] == hw.name]
    assert [(entry["user"], entry["action"], entry["status"]) for entry in entries] == [
        ("tess", "publish", 204),
        ("tess", "switch", 204),
        ("ada", "submit", 201),
        ("ben", "switch", 403),
        ("tess", "mark", 200),
    ]
    assert (entries[2]["sha256"], entries[4]["request"]["points"]) == (receipt["sha256"], 1)


def test_an_nbgrader_assignment_of_two_notebooks(hub, tmp_path):
    def cells(name, body, *more):
        test = "\n".join([f"assert {name}(8) == 4", *more])
        return answer(name, f"def {name}(n):\n    {body}"), check(f"test_{name}", test, 5)

    secret = hidden("assert {}(7531) == 3765.5")
    for name in ("one", "two"):
        body = "### BEGIN SOLUTION\n    return n / 2\n    ### END SOLUTION"
        write_notebook(tmp_path / f"source/ps/{name}.ipynb", *cells(name, body, secret.format(name)))
        write_notebook(tmp_path / f"release/ps/{name}.ipynb", *cells(name, "pass"))
    (tmp_path / "nbgrader_config.py").write_text("c.Execute.timeout = 45")
    rubric, hw = load_rubric(tmp_path / "source/ps"), HubAssignment(hub, "intro", "ps", "tess")
    assert (
        hw.send("tess", "PUT", "", gather_publication(rubric, read_handout(tmp_path / "source/ps"), None))[0]
        == 400
    )
    hw.ok("tess", "PUT", "", gather_publication(rubric, read_handout(tmp_path / "release/ps"), None))
    hw.switch(visible=True)

    write_notebook(tmp_path / "own/one.ipynb", *cells("one", "return n / 2"))
    write_notebook(tmp_path / "own/renamed.ipynb", *cells("two", "return n // 2"))
    work = gather_work(tmp_path / "own", "one.ipynb", UploadRules(**hw.ok("ada", "GET", "")))
    hw.ok("ada", "POST", "/check", work)
    assert hw.checked("ada")["points"] == 10
    assert hw.graded(hw.ok("ada", "POST", "/submissions", work))["points"] == 5
    hw.switch(released=True)
    assert not secrets_in(hw.ok("ada", "GET", "/grade"))


def test_one_question_is_checked_alone(hw):
    def start(question):
        return hw.send("ben", "POST", "/check", CheckUpload(**dict(upload(FLOORED)), question=question))[0]

    assert (start("9"), start("1")) == (409, 202)
    assert [(each["id"], each["points"]) for each in hw.checked("ben")["questions"]] == [("1", 4)]
