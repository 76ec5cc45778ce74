import json

import pytest

from notebook_grader.authoring.release import release
from notebook_grader.cancel import Cancel
from notebook_grader.checks.results.specification import ResultSpecification
from notebook_grader.checks.sealed.canonical import is_guess_proof
from notebook_grader.checks.sealed.printed import SealedOutput
from notebook_grader.checks.sealed.value_forms import seal_value
from notebook_grader.runner.values import Array, Series, Table
from tests.notebooks import markdown, write_notebook

TOWNS = ["Ayr", "Bath", "Cork", "Derby"]
RAIN = [812.5, 655.25, 1203.75, 655.25]
TABLE = Table(["town", "rain"], [0, 1, 2, 3], [list(row) for row in zip(TOWNS, RAIN, strict=True)])
SORTED = Table(TABLE.columns, [1, 3, 0, 2], [TABLE.rows[n] for n in (1, 3, 0, 2)])


@pytest.mark.parametrize(
    ("expected", "settings", "got", "likeness", "hint"),
    [
        (76127, {}, 76127.0, "same", ""),
        (76127, {}, 761270, "different", "too large"),
        (76127, {}, 76128, "different", "another value"),
        (7.211102550927978, {}, 7.2111, "same", ""),
        (7.211102550927978, {}, 7.2, "unclear", "too few digits"),
        (7.211102550927978, {}, 7.359800721939872, "different", "another value"),
        (0.4123456, {"percent": True}, 41.23456, "same", ""),
        (7.211102550927978, {"tolerance": 0.1}, 7.2599999, "unclear", "near enough"),
        (list(range(10, 20)), {}, Array((10,), list(range(10, 20))), "same", ""),
        (list(range(10, 20)), {}, list(range(10, 21)), "different", "too many items"),
        (list(range(10, 20)), {}, list(range(19, 9, -1)), "different", "another order"),
        (list(range(10, 20)), {"exact": True}, tuple(range(10, 20)), "different", "type"),
        (list(range(10, 20)), {}, Table(["a", "b", "c"], [0, 1], [[1, 2, 3]] * 2), "unclear", "too few"),
        (TABLE, {}, Series("mm", TOWNS, RAIN), "same", ""),
        (TABLE, {"any_order": True}, SORTED, "same", ""),
        (
            TABLE,
            {"extra_columns": True},
            Table(["n", *TABLE.columns], TABLE.index, [[1, *r] for r in TABLE.rows]),
            "same",
            "",
        ),
        (
            SORTED,
            {"sorted_by": "rain"},
            Table(TABLE.columns, [0, 1, 2, 3], [TABLE.rows[n] for n in (3, 1, 0, 2)]),
            "same",
            "",
        ),
        (SORTED, {"sorted_by": "rain"}, TABLE, "different", "another order"),
        (Series("mm", TOWNS, RAIN), {}, Series("mm", TOWNS, [round(mm) for mm in RAIN]), "same", ""),
    ],
)
def test_a_sealed_value_tells_right_from_wrong_and_admits_doubt(expected, settings, got, likeness, hint):
    found = seal_value([expected], ResultSpecification(**settings), "salt").compare(got)
    assert found.likeness == likeness
    assert hint in found.reason


@pytest.mark.parametrize("value", ["b", "Germany", True, 16, 1000000, 7.25, ["a", "c", "b", "d"], (16, 35)])
def test_what_could_be_found_by_trying_is_not_sealed(value):
    assert not is_guess_proof([value])
    assert seal_value([value], ResultSpecification(), "salt") is None


@pytest.mark.parametrize(
    ("printed", "likeness"),
    [
        ("\n".join(f"n = {n}" for n in range(5, 16)), "same"),
        ("\n".join(map(str, range(5, 15))), "different"),
        ("From 5 to 15:\n" + "\n".join(map(str, range(5, 16))), "unclear"),
    ],
)
def test_sealed_output_is_judged_by_its_numbers(printed, likeness):
    assert SealedOutput.of("\n".join(map(str, range(5, 16))), "salt").compare(printed).likeness == likeness


DATA = "import random\nimport matplotlib.pyplot as plt\nages = [31, 47, 22, 58, 36, 64, 29]"
QUESTIONS = {
    "Put the sum of the primes below 1000 in `total`.": (
        "total = sum(n for n in range(2, 1000) if all(n % d for d in range(2, n)))",
        "total = sum(n for n in range(2, 1000) if not any(n % d == 0 for d in range(2, n // 2 + 1)))",
        "total = sum(range(1000))",
    ),
    "How many of `ages` are above 30?": (
        "len([age for age in ages if age > 30])",
        "print('There are', sum(age > 30 for age in ages))",
        "print(5)",
    ),
    "Plot the squares of `ages` against `ages`, with a title.": (
        "plt.plot(ages, [age**2 for age in ages])\nplt.title('Squares')",
        "figure, axes = plt.subplots()\naxes.scatter(ages, [a * a for a in ages])\naxes.set_title('Mine')",
        "plt.plot(ages, ages)\nplt.title('Mine')",
    ),
    "Draw a list of 20 random whole numbers from 1 to 6.": (
        "[random.randint(1, 6) for _ in range(20)]",
        "random.choices(range(1, 7), k=20)",
        "[random.random() for _ in range(20)]",
    ),
    "With a loop, print the multiples of 7 from 14 to 98.": (
        "for number in range(14, 99, 7):\n    print(number)",
        "for n in range(2, 15):\n    print('Next:', 7 * n)",
        "for number in range(14, 98, 7):\n    print(number)",
    ),
    "Ask for a whole number, and say whether it is even or odd.": (
        "number = int(input('Number: '))\nif number % 2:\n    print('odd')\nelse:\n    print('even')",
        "print('It is', 'even' if int(input()) % 2 == 0 else 'odd')",
        "print('It is', 'even' if int(input()) > 3 else 'odd')",
    ),
    "Which is a prime: a) 9, b) 11 or c) 15? Put its letter in `choice`.": (
        "choice = 'b'",
        "choice = 'b'",
        "choice = 'a'",
    ),
}


def cells(which):
    pairs = enumerate(QUESTIONS.items(), 1)
    return DATA, *(
        c for n, (text, code) in pairs for c in (markdown(f"## Question {n}\n{text}"), code[which])
    )


def test_each_kind_of_answer_is_self_checked_without_being_given_away(
    tmp_path, drafted, check_runner, graded
):
    report = release(drafted(*cells(0)), out := tmp_path / "out", check_runner, Cancel(), overwrite=False)
    assert report.facts[1] == "The self-check confirms 60 of them."
    assert report.notes[-1].endswith("question 7.")
    right, wrong, blank = (
        graded(notebook, out / "rubric.yaml")
        for notebook in (
            write_notebook(tmp_path / "right.ipynb", *cells(1)),
            write_notebook(tmp_path / "wrong.ipynb", *cells(2)),
            out / "assignment.ipynb",
        )
    )
    assert [(each.points, each.pending_points) for each in right.questions] == [(10, 0)] * 6 + [(0, 10)]
    assert [(each.points < 10, each.pending_points) for each in wrong.questions] == [(True, 0)] * 6 + [
        (True, 10)
    ]
    assert (blank.points, blank.pending_points) == (0, 0)
    assert "it is too large" in wrong.model_dump_json()
    readable = "".join(
        [*(path.read_text() for path in out.iterdir()), wrong.model_dump_json(), blank.model_dump_json()]
    )
    for secret in ("76127", "'b'", "all(n % d", "2209", "Squares"):
        assert secret not in readable


def test_a_result_made_of_the_given_data_is_not_taken_for_typed_in(tmp_path, drafted, check_runner):
    prompt = markdown("## Question 1\nMake an array of the list below.")
    rubric = drafted("import numpy as np", prompt, f"rain = {RAIN}", "np.array(rain)")
    report = release(rubric, tmp_path / "out", check_runner, Cancel(), overwrite=False)
    assert report.facts[1] == "The self-check confirms 10 of them."


def test_a_result_is_not_wrong_while_one_that_it_builds_on_is(tmp_path, drafted, check_runner, marks):
    def work(cubes):
        first = markdown(
            "## Question 1\nPut the squares of 11 to 30 in `squares`, and their cubes in `cubes`."
        )
        lists = f"squares = [n**2 for n in range(11, 31)]\ncubes = [{cubes} for n in range(11, 31)]"
        return "import math\nmath.pi", first, lists, markdown("## Question 2\nAdd up `cubes`."), "sum(cubes)"

    release(drafted(*work("n**3")), out := tmp_path / "out", check_runner, Cancel(), overwrite=False)
    assert marks(write_notebook(tmp_path / "ada.ipynb", *work("n * 3")), out / "rubric.yaml") == [
        (5, 0),
        (0, 10),
    ]


def test_the_handouts_own_code_is_not_flagged(tmp_path, drafted, check_runner, graded):
    cells = [f"rain = {RAIN}", "print(max(rain))", markdown("## Question 1\nAdd up `rain`."), "sum(rain)"]
    cells += [markdown("## Question 2\nSort `rain`."), "sorted(rain)"]
    release(drafted(*cells), out := tmp_path / "out", check_runner, Cancel(), overwrite=False)
    assert graded(write_notebook(tmp_path / "ada.ipynb", *cells), out / "rubric.yaml").flags == ()


def test_a_self_check_with_recorded_variables_from_an_earlier_release_still_grades(tmp_path, marks):
    test = {"type": "matches_solution", "cases": [{"call": "total", "returns": "17", "example": True}]}
    (rubric := tmp_path / "rubric.json").write_text(
        json.dumps({"questions": [{"id": 1, "points": 2, "tests": [test]}]})
    )
    assert marks(write_notebook(tmp_path / "work.ipynb", "total = 10 + 7"), rubric) == [(2, 0)]
