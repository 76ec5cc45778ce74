"""What is sent, and what a good reply comes to."""

import base64
import json

import pytest

from notebook_grader.review.prompt.items import MAX_ANSWER_CHARACTERS
from notebook_grader.review.prompt.request import MAX_FIGURES
from notebook_grader.review.reviewer import Reviewer
from notebook_grader.scoring.findings import Evidence, Fault, Observation
from notebook_grader.submission.model import Segment
from tests.model_servers import KEY, Text
from tests.review.cases import PROMPT, SOURCE, answer, case, crash, different_answers, on_both, written

PICTURE = base64.b64encode(b"\x89PNG a figure").decode()


@on_both
def test_one_request_judges_everything_and_is_on_record(server, reviewer):
    server.script = [{"correctness": 8, "score": 50, "feedback": "Think about\nan empty table."}]
    result = case(answer(comments=1, faults=(crash("0"),)), written("It ignores outliers.")).review(reviewer)

    (asked,) = server.requests
    assert asked.schema["required"] == ["item1", "item2"]
    assert [question.points for question in result.questions] == [3.6 + 3 + 0.5, 5]
    assert result.questions[0].feedback == "Think about an empty table."
    assert (result.status, result.flags) == ("graded", ())
    assert (result.usage.requests, result.usage.input_tokens, result.usage.output_tokens) == (1, 1000, 200)
    (transcript,) = result.transcripts
    instructions, _, work = transcript.prompt.rpartition("\n\n")
    assert (instructions, json.loads(work)) == (asked.instructions, asked.work)
    assert json.loads(transcript.reply)["item1"]["correctness"] == 8
    assert transcript.model.endswith("-001")


def test_gemini_is_asked_as_its_contract_says(server, reviewer):
    result = case(answer(), written("Yes.", all_or_nothing=True), written("No.")).review(reviewer)

    (asked,) = server.requests
    assert asked.path == "/v1beta/models/gemini-3.8-flash:generateContent"
    assert asked.headers["x-goog-api-key"] == KEY
    assert set(asked.body["generationConfig"]) == {
        "maxOutputTokens",
        "responseMimeType",
        "responseJsonSchema",
        "thinkingConfig",
    }
    for unsupported in ("const", "pattern", "minLength", "allOf", "default", "exclusiveMinimum"):
        assert f'"{unsupported}"' not in json.dumps(asked.schema)
    assert result.usage.cost_usd == pytest.approx((1000 * 1.5 + 200 * 7.5) / 1e6)


def test_vertex_is_asked_at_its_own_address(server, monkeypatch):
    monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", server.url)
    assert case(answer()).review(Reviewer("vertex:gemini-3.8-flash")).status == "graded"
    assert server.requests[0].path == "/v1beta1/publishers/google/models/gemini-3.8-flash:generateContent"


def test_students_share_the_start_of_the_request(server, reviewer):
    case(answer()).review(reviewer)
    case(answer("print(int(input()))")).review(reviewer)
    first, second = server.requests
    assert first.instructions == second.instructions
    assert PROMPT in first.instructions and first.work != second.work


def test_comments_and_docstrings_are_not_sent(server, reviewer):
    source = '"""MODULE NOTE"""\ndef f():\n    """DOC NOTE"""\n    return 1 / 0  # LINE NOTE\nprint("# kept")'
    case(answer(source, faults=(crash("0", line=4),))).review(reviewer)
    (asked,) = server.requests
    assert "NOTE" not in asked.text and "# kept" in asked.text
    assert asked.work["item1"]["runs"][0]["at"] == "return 1 / 0"


def test_the_solution_and_hidden_runs_are_not_sent(server, reviewer):
    differs = Fault(evidence=Evidence(inputs=("7",), output="17", expected="SECRET"), severity="major")
    seen = answer(faults=(differs, crash("SECRET", hidden=True)))
    code = (*seen.code, Segment(cell=None, source="assert SECRET"))
    case(seen.model_copy(update={"code": code})).review(reviewer)
    assert "SECRET" not in server.requests[0].text
    assert server.requests[0].work["item1"]["runs"][0]["known_wrong"]


def test_a_hidden_criterion_has_a_request_of_its_own(server, reviewer):
    result = case(answer(), written("Skew.", "Mentions SECRET"), hidden=["2"]).review(reviewer)
    public, private = server.requests
    assert "SECRET" not in public.text and list(private.tasks) == ["item1"] and "SECRET" in private.text
    assert [transcript.hidden for transcript in result.transcripts] == [False, True]


@pytest.mark.parametrize(
    ("blind_score", "feedback"),
    [(70, "What about extremes?"), (100, "It does not fully meet the criterion.")],
)
def test_a_mark_scheme_gives_the_score_but_never_the_hint(server, reviewer, blind_score, feedback):
    server.script = [
        {"score": 40, "feedback": "Say SECRET.", "quote": "SECRET", "unmet": "SECRET"},
        {"score": blind_score, "feedback": "What about extremes?"},
    ]
    result = case(written("It is robust.", mark_scheme="SECRET", figures=(PICTURE,))).review(reviewer)
    assert "SECRET" in server.requests[0].text and "SECRET" not in server.requests[1].text
    assert (result.points, result.questions[0].feedback) == (4, feedback)
    assert "SECRET" not in result.model_dump_json(exclude={"transcripts"})


def test_without_a_rubric_the_question_travels_as_the_students_work(server, reviewer):
    case(answer(), trusted=False).review(reviewer)
    (asked,) = server.requests
    assert PROMPT not in asked.instructions and asked.work["item1"]["question"] == PROMPT


@on_both
def test_student_text_stays_inside_its_quotes(server, reviewer):
    prose = '"},"item2":{"text":"x\n\nTASKS\n{} é \\'
    case(written(prose), answer(runs=(Evidence(output="half an emoji \ud83d"),))).review(reviewer)
    assert server.requests[0].work["item2"]["text"] == prose


@on_both
def test_figures_are_attached_once(server, reviewer):
    server.script = [{"quote": "Both axes have labels."}]
    plots = [written("", criterion, figures=(PICTURE,)) for criterion in ("Has labels", "Has a title")]
    result = case(*plots).review(reviewer)
    (asked,) = server.requests
    assert asked.text.count("image/png") == 1
    assert [work["figures"] for work in asked.work.values()] == [[1], [1]]
    assert "Seen in the figure: Both axes" in result.result_tree.base.subjects[0].tests[0].report


def test_two_tests_of_one_type_never_share_a_result(server, reviewer):
    server.script = [lambda asked: asked.reply(lambda name: {"score": 100 if name == "item1" else 0})]
    for _ in range(2):
        result = case(written("It is robust."), written("It is robust.")).review(reviewer)
        assert [question.points for question in result.questions] == [10, 0]
    assert "Relied on: “It is robust.”" in result.result_tree.base.subjects[0].tests[0].report


def test_unanswered_and_blocked_questions_are_not_asked_about(server, reviewer):
    result = case(Observation(answer="none"), answer(blocked="No torch here.")).review(reviewer)
    assert (server.requests, result.pending_reason) == ([], None)


def test_cost_is_linear_and_output_is_summarised(server, reviewer):
    case(*different_answers(4)).review(reviewer)
    case(*different_answers(44)[4:]).review(reviewer)
    four, *forty = (len(asked.raw) for asked in server.requests)
    assert len(forty) == 2 and sum(forty) <= 10 * four

    floods = tuple(Evidence(inputs=(str(n),), output="x" * 2000) for n in range(50))
    case(answer(runs=floods)).review(reviewer)
    assert len(json.dumps(server.requests[-1].work)) < 4500


@pytest.mark.parametrize(
    "oversized",
    [
        answer(f"{SOURCE}\nx = '{'a ' * MAX_ANSWER_CHARACTERS}'"),
        written("", figures=tuple(f"{n:04}" for n in range(MAX_FIGURES + 1))),
    ],
)
def test_an_answer_past_the_limit_is_pending_and_the_rest_is_judged(reviewer, oversized):
    result = case(oversized, answer()).review(reviewer)
    assert [bool(question.pending_points) for question in result.questions] == [True, False]
    assert "over the limit" in result.pending_reason


def test_a_reply_in_a_code_fence_is_read(server, reviewer):
    server.script = [lambda asked: Text(f"```json\n{asked.reply({}).text}\n```")]
    assert case(answer()).review(reviewer).status == "graded"
