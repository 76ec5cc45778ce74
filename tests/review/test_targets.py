"""What a question shows besides its words reaches the model."""

import base64
import io
import json
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from notebook_grader.authoring.draft import draft
from notebook_grader.cancel import Cancel
from notebook_grader.checks.check_runner import CheckRunner
from notebook_grader.course.lms.gradescope.autograder import build_autograder
from notebook_grader.engine import Engine
from notebook_grader.errors import RubricError
from notebook_grader.readers.load import load_rubric
from notebook_grader.readers.notebook_questions import rubric_from_notebook
from notebook_grader.review.prompt.pictures import small_png
from notebook_grader.review.prompt.targets import Targets
from notebook_grader.server.hub.transfer import gather_publication
from notebook_grader.submission.model import Submission
from tests.notebooks import markdown, submission

NOBODY = Submission(student="", path="")
RED, BLUE = (255, 0, 0), (0, 0, 255)


def picture(colour, kind="PNG", size=(8, 8)):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, kind)
    return base64.b64encode(file.getvalue()).decode()


def colours(pictures):
    images = (io.BytesIO(each if isinstance(each, bytes) else base64.b64decode(each)) for each in pictures)
    return [Image.open(image, formats=["PNG"]).convert("RGB").getpixel((0, 0)) for image in images]


def text(source, **attached):
    attachments = {f"{name}.png": {"image/png": picture(colour)} for name, colour in attached.items()}
    return {"cell_type": "markdown", "source": source, "attachments": attachments}


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": [{"data": data} for data in outputs]}


def saved(name, *cells):
    Path(name).write_text(json.dumps({"cells": cells}))
    return Path(name).absolute()


def rubric(content):
    Path("rubric.yaml").write_text(content)
    return load_rubric(Path("rubric.yaml"))


def shown(used, notebook=NOBODY):
    targets = [Targets(notebook, used).of(question) for question in used.questions]
    return [(target.text, colours(target.pictures)) for target in targets]


SHEET = (
    text("## Question 1\nDraw the plot below."),
    code("# Your code here", {"image/png": [picture(RED)[:8] + "\n", picture(RED)[8:]]}, 3),
    text("## Question 2\nCreate the following matrix:"),
    code("", {"text/plain": ["[[1, 2],\n", " [3, 4]]"]}),
    text("## Question 3\nDraw this flag."),
    text("![image.png](attachment:image.png)", image=BLUE),
    code(""),
)
SHOWN = [("", [RED]), ("[[1, 2],\n [3, 4]]", []), ("", [BLUE])]


def test_a_rubric_drafted_from_a_question_sheet_shows_its_targets(server, runner, reviewer):
    draft(saved("sheet.ipynb", *SHEET), Path("rubric.yaml"), CheckRunner(runner), Cancel(), overwrite=True)
    drafted = load_rubric(Path("rubric.yaml"))
    assert shown(drafted) == SHOWN

    cells = markdown("## Question 1"), "print('/')", markdown("## Question 2"), "[[1, 2], [3, 4]]"
    Engine(runner, reviewer).grade(submission(*cells), drafted)
    (asked,) = server.requests
    assert (asked.tasks["item1"]["question_figures"], colours(asked.images)) == ([1], [RED])
    assert asked.tasks["item2"]["question_output"] == SHOWN[1][0]


def test_a_handouts_stub_and_worked_example_are_part_of_the_question(server, runner, reviewer):
    stub, more = "def area(r):\n    pass", "Then round it to two places."
    saved(
        "sheet.ipynb",
        text("## Question 1\nFill it in."),
        code(stub),
        code("area(1)", {"text/plain": "3.14"}),
        text(more),
    )
    used = rubric("handout: sheet.ipynb\nquestions: [{id: 1, points: 1, prompt: Fill it in.}]")
    Engine(runner, reviewer).grade(submission(stub.replace("pass", "return 3 * r"), markdown(more)), used)
    (asked,) = server.requests
    assert asked.tasks["item1"]["question_output"] == ">>> area(1)\n3.14"
    assert asked.tasks["item1"]["question"].endswith(more) and "text" not in asked.work["item1"]
    assert asked.work["item1"]["starter_code"] == "def area(r):"


def test_with_no_rubric_they_come_from_the_notebook_and_with_one_never():
    own = Submission(student="s", path="s.ipynb", notebook=saved("s.ipynb", *SHEET, code("flag = 1")))
    assert shown(rubric_from_notebook(own), own) == SHOWN
    assert shown(rubric("questions: [{id: 1, points: 1, prompt: Draw the plot below.}]"), own) == [("", [])]


def test_each_question_gets_its_own_picture_of_a_name_whatever_its_id():
    link = "![](attachment:image.png)"
    pasted = f"![](data:image/jpeg;base64,{picture('white', 'JPEG')})"
    cells = [text(f"## Question 1\nA square. {link}", image=RED), code("a = 1", {"text/plain": "SECRET"})]
    cells += [text(f"## Question 2\nA circle. {link}", image=BLUE), code("", {"text/plain": "SECRET"})]
    saved("solution.ipynb", *cells, text(f"## Question 3\nA line. {pasted}"), code("c = 1"))
    prompts = {"1": f"A circle. {link}", "b": f"A square. {link}", "3": "A line. ![](data:)"}
    questions = [{"id": name, "points": 1, "prompt": prompt} for name, prompt in prompts.items()]
    used = rubric(json.dumps({"solution": "solution.ipynb", "questions": questions}))
    assert shown(used) == [("", [BLUE]), ("", [RED]), ("", [(255, 255, 255)])]


def test_a_linked_picture_is_read_from_the_rubrics_folder_only(tmp_path):
    (folder := Path("course")).mkdir()
    for path in (folder / "a plot.png", Path("outside.png")):
        path.write_bytes(base64.b64decode(picture(RED)))
    links = ["![](a%20plot.png)", "![](../outside.png)", f"<img src='{Path('outside.png').absolute()}'>"]
    paper = "".join(f"Question {n} [1 mark]\nDraw this. {link}\n\n" for n, link in enumerate(links, 1))
    (folder / "paper.md").write_text(paper)
    assert shown(load_rubric(folder / "paper.md")) == [("", [RED]), ("", []), ("", [])]


@pytest.mark.parametrize(("name", "advice"), [("gone.ipynb", "is not there"), ("../x.ipynb", "move")])
def test_a_handout_must_be_in_the_rubrics_folder(name, advice):
    with pytest.raises(RubricError, match=f"`handout`: .*{advice}"):
        rubric(f"handout: {name}\nquestions: [{{id: 1, points: 1}}]")


def test_the_handout_goes_with_the_rubric_to_a_hub_and_to_gradescope():
    saved("sheet.ipynb", *SHEET)
    used = rubric("handout: sheet.ipynb\nquestions: [{id: 1, points: 1}]")
    assert "sheet.ipynb" in gather_publication(used, {"hw.ipynb": b"{}"}, None).model_dump_json()
    build_autograder(used, Path("autograder.zip"), allows_gaps=False, minutes=10)
    with zipfile.ZipFile("autograder.zip") as archive:
        packed = json.loads(archive.read("autograder.json"))["rubric"]["handout_file"]
        assert archive.read(packed) == Path("sheet.ipynb").read_bytes()


def test_a_plot_is_reviewed_beside_the_one_that_the_solution_shows(server, runner, reviewer):
    saved("solution.ipynb", text("## Question 1"), code("x = 1", {"image/png": picture(RED)}))
    used = rubric("solution: solution.ipynb\nquestions: [{id: 1, points: 10, prompt: Match the plot below.}]")
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\nplt.show()"
    assert (
        Engine(runner, reviewer).grade(submission(markdown("## Question 1"), plot), used).status == "graded"
    )

    (asked,) = server.requests
    assert (asked.work["item1"]["figures"], asked.tasks["item1"]["expected_figures"]) == ([1], [2])
    assert colours(asked.images)[1] == RED


def test_a_large_picture_is_made_small_and_a_damaged_one_is_left_out():
    small = small_png(picture(RED, size=(3000, 1500)))
    assert Image.open(io.BytesIO(base64.b64decode(small))).size == (1024, 512)
    assert [small_png(each) for each in ("", "é", picture(RED)[:60], picture(RED, "TIFF"))] == [None] * 4
