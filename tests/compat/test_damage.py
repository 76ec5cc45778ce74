"""Whatever is done to the cells of a right notebook, it keeps its points."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notebook_grader.readers.load import load_rubric
from tests.notebooks import code, markdown, submission, write_notebook
from tests.other_graders import answer, by_hand, check, hidden, locked, points, question, raw, shows

AREA = "def area(r):\n    if r < 0:\n        raise ValueError(r)\n    return math.pi * r**2"
TOTAL = "def total(radii):\n    result = 0\n    for r in radii:\n        result += area(r)\n    return result"
FIRST = "sizes = [\n    total(RADII),\n    0,\n]\nbig = max(sizes)"
SECOND = "sizes.append(1)\ncount = len(sizes) - sizes.count(1)"
ANSWERS = (AREA, TOTAL, FIRST, SECOND)


def stub(solution):
    head = solution.partition("\n")[0]
    body = "# YOUR CODE HERE\nraise NotImplementedError()"
    return f"{head}\n    " + body.replace("\n", "\n    ") if head.startswith("def") else body


def solved(solution):
    head, _, body = solution.partition("\n")
    return (
        f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        if head.startswith("def")
        else solution
    )


def nbgrader_cells(show, secret):
    return [
        markdown("# Circles"),
        code("import math"),
        locked("data", "RADII = [1, 2]\nUNIT = 1"),
        markdown("Write `area`, which refuses a negative radius."),
        answer("area", show(AREA)),
        check("area-1", "assert area(0) == 0\nassert round(area(UNIT), 2) == 3.14" + secret),
        markdown("Now add up the areas of several circles in `total`."),
        answer("total", show(TOTAL)),
        code("total([1])"),
        check("total-1", "saved = area\nassert total([]) == 0\nassert total([1]) == saved(1)", 2),
        markdown("Put the total and zero in `sizes`, and the larger in `big`."),
        answer("first", show(FIRST)),
        check("first-1", "assert big > 15\nassert len(sizes) == 2"),
        markdown("Append one to the list, and `count` the other members."),
        answer("second", show(SECOND)),
        check("second-1", "assert count == 2\nassert sizes[-1] == 1"),
    ]


def otter_master():
    tests = [
        "round(area(1), 2) == 3.14",
        "total([1]) == area(1)",
        "big > 15 and len(sizes) == 2",
        "count == 2",
    ]
    cells = [raw("# ASSIGNMENT CONFIG"), code("import math"), code("RADII = [1, 2]\nUNIT = 1")]
    for number, (solution, test) in enumerate(zip(ANSWERS, tests, strict=True), 1):
        marked = (
            solved(solution).replace("###", "#")
            if "def" in solution
            else f"# BEGIN SOLUTION\n{solution}\n# END SOLUTION"
        )
        cells += question(f"name: q{number}", code(marked), shows(test, "True"), prompt=f"Question {number}.")
    return cells


def otter_answers():
    cells = [
        code("import otter\ngrader = otter.Notebook()"),
        code("import math"),
        code("RADII = [1, 2]\nUNIT = 1"),
    ]
    for number, solution in enumerate(ANSWERS, 1):
        cells += [markdown(f"Question {number}."), code(solution), code(f'grader.check("q{number}")')]
    return cells


def is_answer(cell):
    return any(cell["source"].strip() and cell["source"] in solution for solution in ANSWERS)


def damage(cells, edit, at, to):
    """One edit, of those that students make. The halves of an answer are not moved apart."""
    at %= len(cells)
    cell, bare = cells[at], {**cells[at], "metadata": {}}
    lines = cell["source"].split("\n")
    is_whole = not is_answer(cell) or cell["source"] in ANSWERS
    is_single = cells.count(cell) == 1 and "YOUR CODE" not in cell["source"]
    cut = 1 + to % max(len(lines) - 1, 1)
    match edit:
        case "copy" if is_whole:
            cells.insert(at, cell)
        case "split" | "split and forget" if len(lines) > 1 and cell["cell_type"] == "code" and is_single:
            second = cell if edit == "split" else bare
            cells[at : at + 1] = [
                {**cell, "source": "\n".join(lines[:cut])},
                {**second, "source": "\n".join(lines[cut:])},
            ]
        case "delete" if not is_answer(cell):
            del cells[at]
        case "empty" if cell["metadata"].get("nbgrader", {}).get("locked"):
            cells[at] = {**cell, "source": ""}
        case "move" if is_whole:
            cells.insert(to % len(cells), cells.pop(at))
        case "change type" if is_whole and cell["cell_type"] == "code":
            cells[at] = {**cell, "cell_type": ("markdown", "raw")[to % 2]}
        case "forget":
            cells[at] = bare
        case "forget all":
            cells[:] = [{**each, "metadata": {}} for each in cells]
        case "type beside" if cell["source"] in ANSWERS and cell["metadata"]:
            cells[at] = {**cell, "source": stub(cell["source"])}
            cells.insert(at + to % 2, bare)


EDITS = (
    "copy",
    "split",
    "split and forget",
    "delete",
    "empty",
    "move",
    "change type",
    "forget",
    "forget all",
    "type beside",
)
edits = st.lists(
    st.tuples(st.sampled_from(EDITS), st.integers(0, 40), st.integers(0, 40)), min_size=1, max_size=5
)


@pytest.fixture(scope="module", params=["nbgrader", "otter"])
def course(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "circles.ipynb"
    if request.param == "otter":
        return load_rubric(write_notebook(path, *otter_master())), otter_answers()
    rubric = load_rubric(write_notebook(path, *nbgrader_cells(solved, "\n" + hidden("assert area(2) > 12"))))
    return rubric, nbgrader_cells(str, "")


@settings(max_examples=100)
@given(edits=edits)
def test_damage_never_costs_a_right_answer(engine, course, edits):
    rubric, cells = course[0], list(course[1])
    for edit in edits:
        damage(cells, *edit)
    result = engine.grade(submission(*cells), rubric)
    shown = [(cell["cell_type"], bool(cell["metadata"]), cell["source"]) for cell in cells]
    assert result.final_score == 100, (points(result), shown)


@settings(max_examples=20)
@given(edits=edits)
def test_damage_never_mends_a_wrong_answer(engine, course, edits):
    rubric, cells = course[0], list(course[1])
    for edit in edits:
        damage(cells, *edit)
    wrong = [
        {**cell, "source": cell["source"].replace("math.pi * r**2", "math.pi * r**2 * 2")} for cell in cells
    ]
    assert engine.grade(submission(*wrong), rubric).questions[0].points == 0


@pytest.fixture
def rubric(source):
    return source(*nbgrader_cells(solved, ""))


def test_an_untouched_notebook_has_no_repairs(rubric, grade):
    assert grade(rubric, *nbgrader_cells(str, "")).flags == ()


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("delete", 5, 0), "The test cell 'area-1' is missing. The instructor's ran in its place."),
        (("empty", 5, 0), "Cell 6, the test cell 'area-1', was changed. The instructor's ran in its place."),
        (("split", 4, 1), "Cell 6 counted as part of the answer cell 'area'."),
        (("type beside", 4, 1), "Cell 6 counted in place of the answer cell 'area'."),
        (("change type", 4, 0), "Cell 5, the answer cell 'area', was changed from code to markdown."),
        (("move", 4, 12), "Cell 13, the answer cell 'area', is out of order. It ran in the handout's order."),
    ],
)
def test_repairs_are_reported(rubric, grade, edit, said):
    cells = nbgrader_cells(str, "")
    damage(cells, *edit)
    assert grade(rubric, *cells).flags == (said,)


def test_a_copied_answer_cell_can_hold_another_answer(rubric, grade):
    cells = nbgrader_cells(str, "")
    cells[7] = answer("area", TOTAL)
    result = grade(rubric, *cells)
    assert result.final_score == 100
    assert [each.cells for each in result.questions[:2]] == [(4,), (7,)]


def test_a_cell_magic_that_was_made_text_still_runs(source, grade):
    writes, test = (
        answer("a", "%%writefile n.txt\nseven: 7!"),
        check("t", "assert '7' in open('n.txt').read()"),
    )
    assert grade(source(writes, test), writes | {"cell_type": "raw"}, test).final_score == 100


def test_an_answer_merged_into_its_test_cell_is_kept(rubric, grade):
    cells = nbgrader_cells(str, "")
    cells[4:6] = [check("area-1", f"{AREA}\n{cells[5]['source']}")]
    assert grade(rubric, *cells).final_score == 100


def test_a_notebook_written_from_scratch_is_graded(rubric, grade):
    assert grade(rubric, "import math", *ANSWERS).final_score == 100


def test_labels_place_the_answers_of_a_notebook_written_from_scratch(source, grade):
    rubric = source(*(by_hand(f"q{number}", "print()", cell=code) for number in (1, 2, 3)))
    result = grade(rubric, "# Question 3\nprint('c')", "# Question 1\nprint('a')")
    assert [each.cells for each in result.questions] == [(1,), (), (0,)]


def test_a_question_that_an_older_handout_lacks_is_pending(rubric, grade):
    result = grade(rubric, *nbgrader_cells(str, "")[:-3])
    assert points(result) == {"area-1": 1, "total-1": 2, "first-1": 1, "second-1": None}
    assert "older handout" in result.questions[-1].flags[0]


def test_a_written_answer_is_found_in_a_new_cell_and_in_a_code_cell(source, grade):
    rubric = source(markdown("Why is the sky blue?"), by_hand("why", "Scattering."))
    asked, blank = markdown("Why is the sky blue?"), by_hand("why", "YOUR ANSWER HERE")
    assert points(grade(rubric, asked, blank)) == {"why": 0}
    assert points(grade(rubric, asked, blank, markdown("The air scatters it."))) == {"why": None}
    assert points(grade(rubric, asked, markdown("The air scatters it."))) == {"why": None}
    assert points(grade(rubric, asked, by_hand("why", "The air scatters it.", cell=code))) == {"why": None}
    assert points(grade(rubric, markdown("Why is the sky blue?\nThe air does it."), blank)) == {"why": None}


def test_cells_of_one_answer_keep_the_students_order(source, grade):
    cells = question("name: q1", code("a = 1 # SOLUTION"), shows("a, b", "(3, 2)"))
    cells.insert(4, code("b = 2 # SOLUTION"))
    own = ["b = 0", "a = 1", "b = a + 1", "a = a + b"]
    assert grade(source(*cells), markdown("Do it."), *own, 'grader.check("q1")').final_score == 100
