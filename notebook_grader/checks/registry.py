"""The installed test functions: the templates that come with the grader, and those of other packages."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from .template import Check, Template

ENTRY_POINT_GROUP = "notebook_grader.templates"


class _ImportedOnUse(Mapping[str, type[Check]]):
    """A rubric uses few of the test functions, and importing them all would slow every command."""

    def __init__(self, places: Mapping[str, str]) -> None:
        self._places = places

    def __getitem__(self, name: str) -> type[Check]:
        return _imported(self._places[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


@cache
def _imported(place: str) -> type[Check]:
    check: type[Check] = resolve_name(f"{__package__}.{place}")
    return check


def _ours(**places: str) -> Template:
    return Template(_ImportedOnUse(places))


TEMPLATES: dict[str, Template] = {
    "ai": _ours(ai_rubric="builtin.ai_rubric:AiRubric"),
    "input_output": _ours(
        expect_output="builtin.expect_output:ExpectOutput",
        dont_fail="builtin.program_check:DontFail",
        expect_file_artifact="builtin.program_check:ExpectFileArtifact",
        expect_value="builtin.expect_value:ExpectValue",
        matches_result="builtin.matches_result:MatchesResult",
        matches_solution="builtin.matches_solution:MatchesSolution",
        run_code="builtin.run_code:RunCode",
        same_behaviour="programs.same_behaviour:SameBehaviour",
        sealed="sealed.sealed:Sealed",
        withheld="builtin.withheld:Withheld",
    ),
    "standard_review": _ours(review="builtin.standard_review:StandardReview"),
    "static_analysis": _ours(
        forbidden_import="builtin.forbidden:ForbiddenImport",
        forbidden_call="builtin.forbidden:ForbiddenCall",
        forbidden_keyword="builtin.forbidden_keyword:ForbiddenKeyword",
        ai_sorting_algorithm="builtin.ai_algorithm:AiSortingAlgorithm",
        ai_search_algorithm="builtin.ai_algorithm:AiSearchAlgorithm",
        ai_graph_algorithm="builtin.ai_algorithm:AiGraphAlgorithm",
    ),
}
FOR_READERS = _ours(
    nbgrader_test="compat.nbgrader_test:NbgraderTest",
    otter_case="compat.otter_case:OtterCase",
    otter_all="compat.otter_case:OtterAll",
)
"""What other graders' assignments are read into. Nobody writes these in a rubric."""


@cache
def check_types() -> Mapping[str, type[Check]]:
    """Every installed test function. Ours come first and cannot be replaced."""
    added = [point.load() for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda p: p.name)]
    templates: list[Any] = [*TEMPLATES.values(), FOR_READERS, *added]
    return ChainMap(*(template.checks for template in templates))
