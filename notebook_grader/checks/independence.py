"""Says when some questions' tests can be left out without changing what the others find."""

from collections.abc import Set

from ..locate.answers import locate
from ..rubric.criteria import Test
from ..rubric.model import Rubric
from ..submission.model import Submission

# These run only in trials, which leave no trace. Others may build a program, or run as a notebook's cell.
_LEAVE_NO_TRACE = {
    *("matches_result", "matches_solution", "same_behaviour", "review", "ai_rubric"),
    *("run_code", "expect_value", "forbidden_import", "forbidden_call", "forbidden_keyword"),
}


def tests_to_run(submission: Submission, rubric: Rubric, known: Set[str]) -> frozenset[str] | None:
    """The ids of the tests that must run although the `known` ones have their findings. None for all."""
    if not known or rubric.handouts or submission.is_program or submission.other_notebooks:
        return None
    if not all(_leaves_no_trace(placed.test) for placed in rubric.tests):
        return None
    # Where a cell may belong to another question, the scores of both decide.
    layout = locate(submission, rubric)
    cells = {cell for alternative in layout.alternatives for cell in alternative}
    in_doubt = {question for alternative in layout.alternatives for question in alternative.values()}
    in_doubt |= {name for name in layout.answers if any(s.cell in cells for s in layout.segments_of(name))}
    unknown = [placed for placed in rubric.tests if placed.id not in known]
    return (
        None if any(each.question in in_doubt for each in unknown) else frozenset(each.id for each in unknown)
    )


def _leaves_no_trace(test: Test) -> bool:
    reads_output = test.type == "expect_output" and not {"program_command", "inputs"} & test.parameters.keys()
    return not test.file and (test.type in _LEAVE_NO_TRACE or reads_output)
