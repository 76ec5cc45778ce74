import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from notebook_grader.cli.main import main
from tests.classes import DOUBLE, WRONG_DOUBLE, Course, held_until, processes_using, wait_until
from tests.notebooks import write_notebook


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course = Course(tmp_path)
    course.hand_in("ada")
    course.hand_in("bob", WRONG_DOUBLE)
    return course


def run(line, *more, exits=0):
    outcome = CliRunner().invoke(main, [*line.split(), *more], catch_exceptions=False)
    assert outcome.exit_code == exits, outcome.output
    return outcome


def points(output):
    return {result["student"]: result["points"] for result in map(json.loads, output.splitlines())}


def test_lone_notebooks_keep_their_order_and_need_no_gradebook(course):
    outcome = run("grade class/bob.ipynb class/ada.ipynb --jobs 1 --json --student-view")
    assert list(points(outcome.stdout).items()) == [("bob", 7), ("ada", 10)]
    assert "double(-3)" not in outcome.stdout
    assert not course.gradebook.exists()


def test_the_summary_names_a_question_that_half_of_the_class_fails(course):
    course.hand_in("cy", WRONG_DOUBLE)
    assert "Half of the class" not in run("grade class --jobs 1").stdout
    course.hand_in("di", WRONG_DOUBLE)
    assert "Half of the class or more lost points on question 1. " in run("grade class --jobs 1").stdout
    run("mark di --question 1 --points 2")
    assert "Half of the class" not in run("show").stdout


def test_a_class_is_graded_marked_and_calibrated(course):
    course.hand_in("cy\x1b[2J").write_text("")
    summary = run("grade class --jobs 1", exits=1)
    assert "3 submissions: 2 graded, 1 failed" in summary.stdout
    assert "is empty" in summary.stdout
    assert (summary.stderr, "\x1b" in summary.stdout) == ("", False)
    assert "ada" not in run("show --open").stdout

    run("mark bob --question 1 --points 5 --by Tam")
    refused = run("mark bob --question 1 --points 1 --by Uma", exits=2).stderr
    assert "Tam has marked" in refused
    run("mark bob --question 1 --by Uma --replace 1 --comment", "Mind the sign.")
    run("mark ada bob --question 2 --confirm")
    shown = run("show bob").stdout
    assert "Marked by a TA. Mind the sign." in shown
    assert "version 1: 5 / 6, by Tam" in shown
    agreement = json.loads(run("calibrate --json").stdout)["questions"]
    assert [(q["question"], q["compared"], q["mean_error"]) for q in agreement] == [("1", 1, -2), ("2", 2, 0)]

    next(Path("class").glob("cy*")).unlink()
    assert points(run("grade class --json").stdout) == {"ada": 10, "bob": 9}
    run("remove", *(set(course.points()) - {"ada", "bob"}))
    run("mark bob --question 1 --clear --by Uma")
    assert course.points() == {"ada": 10, "bob": 7}
    assert "Ruling 1 " in run("rule bob --test base.0:1").stdout
    assert course.points() == {"ada": 10, "bob": 10}
    run("rule --withdraw 1")
    assert points(run("show --json").stdout) == {"ada": 10, "bob": 7}


def test_a_zip_of_a_graded_class_fills_the_same_rows(course):
    with zipfile.ZipFile("class.zip", "w") as archive:
        for path in Path("class").iterdir():
            archive.write(path, path.name)
    assert points(run("grade class.zip --jobs 1 --json --gradebook marks.db").stdout) == {"ada": 10, "bob": 7}
    assert "not run again: 2" in run("grade class --gradebook marks.db").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("grade class --jobs 0", "--jobs"),
        ("grade class --budget -1", "--budget"),
        ("grade class --gradebook rubric.yaml", "is not a gradebook"),
        ("grade class/ada.ipynb --assignment one", "--assignment needs"),
        ("grade class --scheduler nonsense://", "cannot be reached"),
        ("show", "There is no gradebook"),
        ("mark ada --points 1 --clear", "Give one of"),
        ("rule ada", "Give one of"),
    ],
)
def test_a_wrong_call_exits_2(course, line, message):
    outcome = run(line, exits=2)
    assert (message in outcome.stderr, outcome.stdout) == (True, "")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_killed_run_leaves_nothing_behind_and_resumes(course, jobs):
    signals = course.allow_signals()
    for student in ("ada", "bob", "di"):
        course.hand_in(student, f"open({str(signals / student)!r}, 'a').write('x')\n{DOUBLE}")
    course.hand_in("cy", held_until(signals, "cy") + WRONG_DOUBLE)
    with zipfile.ZipFile("class.zip", "w") as archive:
        for path in sorted(Path("class").iterdir()):
            archive.write(path, path.name)
    command = [sys.executable, "-m", "notebook_grader", "grade", "class.zip", "--json", "--jobs", jobs]
    command += ["--rubric", "rubric.yaml"]

    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"TMPDIR": folder}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            try:
                stored = [json.loads(process.stdout.readline())["student"] for _ in range(2)]
                wait_until((signals / "cy").exists)
            finally:
                process.kill()
        wait_until(lambda: not processes_using(Path(folder)))
        assert [path for path in Path(folder).iterdir() if path.is_dir()] == []
        assert course.points().items() >= {"cy": "incomplete", **dict.fromkeys(stored, 10)}.items()

        before = {student: (signals / student).read_text() for student in stored}
        (signals / "go").touch()
        resumed = subprocess.run(command, capture_output=True, env=environment, check=True, text=True)
        assert (processes_using(Path(folder)), list(Path(folder).glob("notebook-grader-*"))) == ([], [])
    assert len(resumed.stdout.splitlines()) == 4
    assert points(resumed.stdout) == course.points() == {"ada": 10, "bob": 10, "cy": 7, "di": 10}
    assert {student: (signals / student).read_text() for student in stored} == before


def test_a_ruling_on_an_input_holds_for_all_who_fail_on_it(course):
    course.rubric.write_text("questions:\n- {id: 1, points: 10, prompt: Divide 10 by a number.}")
    for student, divisor in {"ada": "n", "bob": "n", "cy": "(n or 1)"}.items():
        write_notebook(Path(f"{student}.ipynb"), f"n = int(input('Number: '))\nprint(10 / {divisor})")
    run("grade ada.ipynb bob.ipynb cy.ipynb --jobs 1 --gradebook gradebook.sqlite")
    assert "does not fail" in run("rule cy --question 1 --input 0", exits=2).stderr
    assert "holds for 2 submissions" in run("rule --question 1 --input 0").stdout
    results = map(json.loads, run("show --json").stdout.splitlines())
    assert [result["questions"][0]["number_of_minor_errors"] for result in results] == [0, 0, 0]
    assert "['0'] is out of scope" in run("show ada").stdout


def test_a_temporary_folder_with_a_long_name_changes_no_grade(course, monkeypatch):
    (folder := course.folder / ("long" * 30)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert points(run("grade class --jobs 1 --json").stdout) == {"ada": 10, "bob": 7}


def test_tests_that_fail_alike_take_one_line_of_fix_first(course):
    course.hand_in("cy", "")
    fixes = run("grade class/cy.ipynb").stdout.partition("Fix first")[2]
    assert [line.split()[:3] for line in fixes.strip().splitlines()] == [["-6", "Question", "1:"]]
