"""Answers that tests leave unclear: what the model sees, and what its marks and deductions come to."""

import base64

import pytest

from notebook_grader.review.guidance import Guidance, MarkedAnswer
from notebook_grader.review.prompt.work_text import excerpt
from notebook_grader.rubric.model import ListedDeduction
from notebook_grader.scoring.findings import Criterion, Evidence, Outcome, Turn
from notebook_grader.submission.model import Segment
from tests.model_servers import Calls
from tests.review.cases import GOOD_RUN, PROMPT, SOURCE, answer, case, written

OWN, EXPECTED = (base64.b64encode(b"\x89PNG " + name).decode() for name in (b"own", b"expected"))
DEDUCTIONS = (ListedDeduction(share=0.3, text="No unit"), ListedDeduction(share=0.5, text="Wrong sum."))


def unclear(source="print(total)", *, behaviour="42", error=None, student="s1", fields=(), **options):
    """A test that ran, and could not decide."""
    code = (Segment(cell=1, source=source),)
    given = {"question": "1", "text": "Is right", "code": code, "output": "42", "expected": "SECRET"}
    made = case(written(""), student=student, **options)
    outcome = Outcome(
        score=None,
        report="It needs a person.",
        evidence=(Evidence(got="42", error=error),),
        flags=("It needs a person.",),
        behaviour=behaviour,
        criterion=Criterion(**given | dict(fields)),
    )
    made.findings = made.findings.model_copy(update={"criteria": {}, "outcomes": {"base.0:0": outcome}})
    return made


def test_an_answer_that_running_settled_is_not_sent(server, reviewer):
    result = case(answer(agreement=1), answer(agreement=0.5)).review(reviewer)
    assert (server.requests, result.status) == ([], "graded")


def test_a_right_answer_takes_one_request_which_shows_both_figures(server, reviewer):
    server.script = [{"feedback": "Like SECRET."}]
    result = unclear(fields={"figures": (OWN,), "expected_figures": (EXPECTED,)}).review(reviewer)
    (asked,) = server.requests
    assert (asked.work["item1"]["figures"], asked.tasks["item1"]["expected_figures"]) == ([1], [2])
    assert asked.images[1].endswith(b"expected") and asked.body["contents"][0]["parts"][3] == {
        "text": "Image 2:"
    }
    assert "\nexpected_figures: " in asked.instructions and "\nmark_scheme: " not in asked.instructions
    assert (result.points, result.flags, result.questions[0].evidence) == (10, (), ())
    assert "SECRET" not in result.for_student().model_dump_json()


def test_feedback_comes_from_a_request_that_saw_nothing_of_the_solution(server, reviewer):
    server.script = [
        {"score": 50, "feedback": "Write SECRET.", "quote": "print[total]"},
        {"score": 70, "feedback": "Check the sum."},
    ]
    result = unclear().review(reviewer)
    assert "SECRET" not in server.requests[1].text
    assert (result.points, result.questions[0].evidence[0].got) == (5, "42")
    assert result.result_tree.base.subjects[0].tests[0].report == "Check the sum."


@pytest.mark.parametrize(
    ("reply", "reason"),
    [({"sure": False}, "could not tell"), ({"score": 0, "quote": "nil"}, "cited nothing")],
)
def test_no_points_are_lost_or_won_without_grounds(server, reviewer, reply, reason):
    server.script = [reply]
    result = unclear().review(reviewer)
    assert (result.pending_points, len(server.requests)) == (10, 1) and reason in result.pending_reason


def test_a_group_is_judged_once_where_the_evidence_holds_for_each(server, reviewer):
    server.default = {"quote": "print(total)"}
    for student, source in (("ann", "a = 1\nprint(total)"), ("bob", "b = 2\nprint(total)")):
        result = unclear(source, student=student).review(reviewer)
    assert (len(server.requests), result.points) == (1, 10)
    assert "a = 1" not in result.model_dump_json()

    unclear("print(42)").review(reviewer)
    unclear("c = 3\nprint(total)", behaviour="other").review(reviewer)
    for name in "de":
        unclear(f"{name} = 4\nprint(total)", behaviour="crash", error="TypeError").review(reviewer)
    assert len(server.requests) == 5


def test_deductions_set_the_mark_and_the_feedback(server, reviewer):
    chosen = [{"number": number, "quote": "print(total)"} for number in (1, 2, 2)]
    server.script = [{"score": 95, "deductions": chosen, "feedback": "Write SECRET."}]
    result = unclear(deductions=DEDUCTIONS).review(reviewer)
    (asked,) = server.requests
    assert asked.tasks["item1"]["deductions"] == {"1": "No unit", "2": "Wrong sum."}
    assert (result.points, result.questions[0].feedback, result.flags) == (2, "No unit. Wrong sum.", ())


@pytest.mark.parametrize("chosen", [{"number": 3, "quote": "total"}, {"number": 1, "quote": "not there"}])
def test_a_deduction_needs_its_evidence(server, reviewer, chosen):
    server.script = [{"deductions": [chosen]}]
    assert unclear(deductions=DEDUCTIONS).review(reviewer).pending_points == 10


def test_a_fault_that_no_deduction_names_is_flagged(server, reviewer):
    server.default = {"score": 60}
    result = unclear(deductions=DEDUCTIONS).review(reviewer)
    assert result.points == 6 and "no deduction names" in result.flags[0]


def test_in_the_standard_review_a_deduction_costs_its_own_points(server, reviewer):
    server.script = [{"deductions": [{"number": 1, "quote": "120 / people"}]}]
    assert case(answer(comments=2), deductions=DEDUCTIONS).review(reviewer).points == 7


def test_marked_answers_guide_the_model_and_never_reach_the_student(server, reviewer):
    guided = reviewer.guided_by(Guidance(examples={"1": [MarkedAnswer("others_code = 1", 0)]}))
    typed = []
    server.script = [
        Calls([{"cell": 1, "inputs": ["others_code = 1"]}, {"cell": 1, "inputs": ["-7"]}]),
        {"correctness": 6, "feedback": "Unlike others_code."},
        {"correctness": 8, "feedback": "What if nobody comes?"},
    ]
    result = case(answer()).review(guided, lambda _, inputs: typed.append(inputs) or GOOD_RUN)
    assert server.requests[0].work["item1"]["marked_by_ta"] == [{"answer": "others_code = 1", "percent": 0}]
    assert (result.questions[0].correctness, result.questions[0].feedback) == (6, "What if nobody comes?")
    assert typed == [["-7"]] and "others_code" not in result.for_student().model_dump_json()


def test_starter_code_is_named_and_the_question_is_not_the_students_text(server, reviewer):
    first_line = SOURCE.partition("\n")[0]
    case(answer(prose=f"{PROMPT}\nI divide."), given_code=(f"{first_line}  # Read it",)).review(reviewer)
    work = server.requests[0].work["item1"]
    assert (work["starter_code"], work["text"]) == (first_line, "I divide.")


def test_typed_words_come_with_their_prompts(server, reviewer):
    run = Evidence(inputs=(" Apples",), dialogue=(Turn(output="30\nContinue? ", typed="Apples"),))
    case(answer(runs=(run,))).review(reviewer)
    (shown,) = server.requests[0].work["item1"]["runs"]
    assert (shown["inputs"], shown["prompts"]) == ([" Apples"], ["Continue?"])


def test_a_cut_keeps_the_line_that_differs():
    menu = [f"{number}. An option" for number in range(40)]
    assert excerpt("\n".join([*menu, "Total: 7", *menu]), 200, menu) == " … \nTotal: 7\n … "


@pytest.mark.parametrize("made", [unclear, lambda: case(answer())])
@pytest.mark.parametrize(("mark", "status"), [(2, "incomplete"), (7, "graded")])
def test_cells_that_may_be_another_questions_are_not_failed(server, reviewer, made, mark, status):
    server.default = {"correctness": mark, "score": 10 * mark}
    doubted = made()
    doubted.findings = doubted.findings.model_copy(update={"doubts": {"1": "Order alone chose cell 2."}})
    assert doubted.review(reviewer).status == status


@pytest.mark.parametrize("made", [unclear, lambda: case(answer(comments=2))])
@pytest.mark.parametrize(
    ("mark", "unmet", "points"),
    [
        (9, "each one's share", "all"),
        (8, "each one's share", "pending"),
        (7, "each one's share", "fewer"),
        (7, "use clear names", "pending"),
        (5, "", "pending"),
    ],
)
def test_a_loss_needs_a_clear_fault_and_unmet_words(server, reviewer, made, mark, unmet, points):
    server.default = {"correctness": mark, "score": 10 * mark, "unmet": unmet}
    result = made().review(reviewer)
    assert points == ("pending" if result.pending_points else "all" if result.points == 10 else "fewer")


def test_a_wrong_run_is_ground_enough(server, reviewer):
    server.default = {"correctness": 8, "wrong_runs": [1], "unmet": ""}
    assert case(answer(comments=2)).review(reviewer).points == 4.6


def test_code_that_seems_to_answer_another_question_is_no_zero(server, reviewer):
    server.default = {"attempted": False, "correctness": 0, "sure": False}
    assert case(answer()).review(reviewer).pending_points == 9


@pytest.mark.parametrize(
    ("unmet", "feedback"),
    [
        ("each one's share", "It does not fully do what is asked: “each one's share”"),
        ("each[one]s = share", "It does not fully meet the criterion."),
    ],
)
def test_feedback_on_a_figure_quotes_the_question_and_takes_no_request(server, reviewer, unmet, feedback):
    server.script = [{"score": 50, "unmet": unmet, "feedback": "Write SECRET.", "quote": "SECRET"}]
    result = unclear(fields={"figures": (OWN,), "expected_figures": (EXPECTED,)}).review(reviewer)
    assert (len(server.requests), result.points, result.questions[0].feedback) == (1, 5, feedback)
    assert "SECRET" not in result.for_student().model_dump_json()
