"""What a class will cost, worked out before anything is run or sent."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from ..checks.blank import is_blank
from ..checks.registry import check_types
from ..errors import SubmissionError
from ..frozen import Frozen
from ..locate.answers import locate
from ..readers.notebook_questions import rubric_from_notebook
from ..rubric.criteria import PlacedTest
from ..rubric.model import Rubric
from ..scoring.findings import Criterion, Findings, Observation
from ..submission.model import Submission
from .client.prices import Price, likely_input_tokens
from .prompt.presenter import Presenter
from .prompt.request import batches, request_for, too_large

_SAMPLE = 12
_ONE_UNCLEAR_IN = 10
"""Measured on classes that the tests had not been developed on: see docs/figures.md."""
_MAY_BE_UNCLEAR = {"matches_result", "matches_solution", "same_behaviour"}
_RUN_TOKENS_PER_ITEM = 200
_OUTPUT_TOKENS_PER_ITEM = 120
_THINKING_TOKENS_PER_REQUEST = 600


class Estimate(Frozen):
    model: str
    submissions: int
    requests: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    """None when the model's price is unknown."""

    def __str__(self) -> str:
        cost = "cost unknown" if self.cost_usd is None else f"about ${max(self.cost_usd, 0.01):,.2f}"
        return (
            f"Estimate for {self.submissions:,} submissions with {self.model}: {self.requests:,} requests, "
            f"{self.input_tokens + self.output_tokens:,} tokens, {cost}. That allows for tests leaving one "
            f"answer in {_ONE_UNCLEAR_IN} unclear. Cached verdicts cost nothing; figures and hints cost more."
        )


def estimate(
    model: str, price: Price | None, rubric: Rubric | None, submissions: Sequence[Submission]
) -> Estimate | None:
    if rubric and not any(_is_judged_by_model(t) or t.test.type in _MAY_BE_UNCLEAR for t in rubric.tests):
        return None
    is_unclear = cycle([True] + [False] * (_ONE_UNCLEAR_IN - 1))
    size = min(_SAMPLE, len(submissions))
    requests = input_tokens = output_tokens = 0
    for submission in (submissions[position * len(submissions) // size] for position in range(size)):
        try:
            used = rubric or rubric_from_notebook(submission)
            findings = _without_running(submission, used, is_unclear)
        except SubmissionError:
            continue  # It will fail, and cost nothing.
        items = Presenter(submission, used, findings).items()
        for batch in batches([item for item in items if not too_large(item)]):
            requests += 1
            input_tokens += likely_input_tokens(request_for(batch)) + _RUN_TOKENS_PER_ITEM * len(batch)
            output_tokens += _THINKING_TOKENS_PER_REQUEST + _OUTPUT_TOKENS_PER_ITEM * len(batch)
    requests, input_tokens, output_tokens = (
        round(total * len(submissions) / max(size, 1)) for total in (requests, input_tokens, output_tokens)
    )
    return Estimate(
        model=model,
        submissions=len(submissions),
        requests=requests,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost_usd=price.of(input_tokens, output_tokens) if price else None,
    )


def _is_judged_by_model(placed: PlacedTest) -> bool:
    return check_types()[placed.test.type].judged_by_model


def _without_running(submission: Submission, rubric: Rubric, is_unclear: Iterator[bool]) -> Findings:
    layout = locate(submission, rubric)
    observations, criteria = {}, {}
    for placed in rubric.tests:
        code = layout.segments_of(placed.question) if placed.question else layout.segments
        answer = layout.answers.get(placed.question or "")
        prose = answer.prose if answer else ""
        if not prose and is_blank(code):
            continue
        if not (_is_judged_by_model(placed) or (placed.test.type in _MAY_BE_UNCLEAR and next(is_unclear))):
            continue
        if placed.test.type == "review":
            observations[placed.question or ""] = Observation(answer="code", code=code, prose=prose)
        else:
            text, scheme = (str(placed.test.parameters.get(key, "")) for key in ("criterion", "mark_scheme"))
            criteria[placed.id] = Criterion(
                question=placed.question, text=text, mark_scheme=scheme, code=code, prose=prose
            )
    return Findings(language=layout.language, observations=observations, criteria=criteria)
