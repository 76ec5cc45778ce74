"""Drafts a `matches_result` test for each result that a question asks for."""

import ast
import re
from typing import Any

from ...analysis.placeholders import work_in
from ...analysis.scopes import DEFINITIONS
from ...analysis.techniques import LOOPS, demanded
from ...compare.figures import Detail, compare_figures
from ...inputs.code import called
from ...inputs.definitions import nodes_of
from ...runner.effects import Figure
from ..context import Context
from ..question_draft import QuestionDraft
from .answer_effects import AnswerEffects, literals_in
from .asked_for import asked_for, changed_tables, is_asked_to_draw
from .choices import READS_CLOCK, free_settings, is_open
from .draft_values import draft_value
from .find_other import imported_packages
from .own_data import data_of
from .prompt import QuestionText
from .reference import TEST_TYPE, Reference, reference_for

_COLOUR = re.compile(r"\b(?:red|green|blue|orange|purple|black|yellow)\b")
_SIZE_OF = re.compile(r"(.+)\.(shape|info\(\))")


def draft_results(solution: Context, prompt: str, entry: QuestionDraft) -> None:
    reference = reference_for(solution)
    defines = any(isinstance(statement, DEFINITIONS) for _, statement in reference.answer.statements)
    # What a function gives for the solution's own trial call, or a program for made-up input, is no result.
    is_only_tried = defines and QuestionText(prompt).asks("definition") and not works_on_a_table(solution)
    if is_only_tried or any(run.exchanges for _, run in solution.runs):
        return
    tests = drafted_tests(reference, QuestionText(prompt))
    uses = demanded(prompt, [*nodes_of(solution.segments)])
    if imported_packages(solution.layout.segments):  # A library mostly has a better way than a loop.
        uses = [each for each in uses if each not in LOOPS]
    tests = [test | {"uses": uses} if uses else test for test in tests]
    for position, test in enumerate(tests, 1):
        name = "Figure" if "figure" in test else test.get("variable") or "Result"
        numbered = f"{name} {position}" if len(tests) > 1 and "variable" not in test else name
        entry.tests.append({"name": numbered, "type": TEST_TYPE, **test})
    if any(test.get("open") for test in tests):
        entry.comments.append(
            "`open`: the question seems to leave a choice, so another result goes to a person."
        )


def is_made_up(solution: Context, prompt: str) -> bool:
    """Whether each student makes up all its results."""
    tests = drafted_tests(reference_for(solution), QuestionText(prompt))
    return bool(tests) and all("made_up" in test for test in tests)


def works_on_a_table(solution: Context) -> bool:
    """Whether it changes a table of earlier questions. A function that it defines is then a means to that."""
    return bool(changed_tables(reference_for(solution)))


def drafted_tests(reference: Reference, prompt: QuestionText) -> list[dict[str, Any]]:
    answer = reference.answer
    segments = [segment for segment, _ in answer.runs]
    packages = imported_packages(segments)
    has_results = answer.figures or answer.files or any(result.is_variable for result in answer.values)
    is_only_imports = work_in(segment.source for segment in segments) == "imports"
    if packages and (is_only_imports or (prompt.asks("imports") and not has_results and not answer.output)):
        return [{"imports": [name for name in packages if prompt.mentions(name)] or packages[:1]}]
    left_open = {"open": True} if is_open(answer, prompt) else {}
    tests: list[dict[str, Any]] = []
    for asked in asked_for(reference, prompt):
        effect = asked.result.effect
        if effect.is_model:
            tests += (
                [{"model": effect.name, **left_open}] if effect.name in (answer.predictions or {}) else []
            )
        elif not (
            (test := draft_value(asked, reference, prompt)).get("random") and READS_CLOCK.search(answer.code)
        ):
            tests.append(test)
    if _is_a_sentence(answer, prompt):
        tests = []
    may_differ = any(each.figures != reference.samples[0].figures for each in reference.samples)
    # Beside other results, a figure that the question does not speak of may only illustrate them.
    may_differ |= bool(tests) and not (prompt.asks("figure") or prompt.asks("target"))
    for position in _distinct_figures(answer.figures) if is_asked_to_draw(reference, prompt) else ():
        details = _details(answer.figures[position], answer.code, prompt.demands)
        test = {"figure": position + 1, **({"details": details} if details else {})}
        tests.append(
            test | ({"open": True} if may_differ else left_open) | _unasked_grid(answer.code, prompt)
        )
    asked_files = [name for name in answer.files if prompt.states(name.rpartition("/")[2])]
    for name in asked_files or ([] if tests else answer.files):
        tests.append({"writes": name, "any_order": not prompt.asks("order"), **left_open})
    summaries = [result.effect.source for result in answer.values if result.is_summary]
    tests = [
        each
        for test in tests or [{"value": source} for source in summaries[-1:]]
        for each in _counts(test, reference, prompt)
    ]
    if not tests and answer.output.strip() and not answer.stopped and not reference.samples:
        is_made_up = prompt.asks("choice") and not answer.values and not prompt.states(answer.output)
        tests.append({"prints": True, **({"made_up": "new"} if is_made_up else left_open)})
    choices = {"free": free_settings(answer, prompt), "own_data": _own_data(answer, prompt)}
    choices = {key: names for key, names in choices.items() if names}
    return [test if "made_up" in test else test | choices for test in tests]


def _own_data(answer: AnswerEffects, prompt: QuestionText) -> list[str]:
    """The data that the question does not state, or states only as an example."""
    names = (
        slot.name
        for slot in data_of(answer)
        if (slot.node and not all(map(prompt.states, literals_in(slot.node)))) or prompt.asks("example")
    )
    return list(dict.fromkeys(names))


def _is_a_sentence(answer: AnswerEffects, prompt: QuestionText) -> bool:
    """It only fills given values into a text that the question dictates."""
    is_filled = set(map(called, answer.nodes(ast.Call))) <= {"print", "format"} and not answer.nodes(
        ast.BinOp
    )
    shown = [result.effect.source for result in answer.values if result.is_visible]
    return is_filled and len(shown) > 1 and all(map(str.isidentifier, shown)) and prompt.states(answer.output)


def _counts(test: dict[str, Any], reference: Reference, prompt: QuestionText) -> list[dict[str, Any]]:
    """To "how many", the solution may show a table's shape or summary. Only the count is asked for."""
    table = _SIZE_OF.fullmatch(str(test.get("value")))
    if table and table[2] != "shape" and prompt.mentions("type") and not prompt.asks("count"):
        return [{"value": f"{table[1]}.dtypes", "any_order": True}]
    if not table or not prompt.asks("count") or (table[2] == "shape" and prompt.mentions("shape")):
        return [] if table and table[2] != "shape" else [test]
    axes = [0] * (prompt.asks("rows") or not prompt.asks("columns")) + [1] * prompt.asks("columns")
    shape = reference.values(table[0])[0]
    return [{"value": f"{table[1]}.shape[{axis}]"} for axis in axes if axis < len(shape)] or [test]


def _unasked_grid(code: str, prompt: QuestionText) -> dict[str, Any]:
    """Some calls draw many panels, where the question may ask for only one chart."""
    if prompt.asks("target") or prompt.asks("grids") or not prompt.text:
        return {}
    if "jointplot(" in code:
        return {"panel": 1}
    return {"open": True} if "pairplot(" in code or "scatter_matrix(" in code else {}


def _distinct_figures(figures: list[Figure]) -> list[int]:
    """An empty figure is only a step to a full one, and one that shows the same data again adds nothing."""
    full = [n for n, figure in enumerate(figures) if any(panel.layers for panel in figure.panels)]
    kept: list[int] = []
    lines: list[Detail] = ["lines"]
    for position in full or range(len(figures))[-1:]:
        if not any(compare_figures([figures[n]], figures[position], lines).share == 1 for n in kept):
            kept.append(position)
    return kept


def _details(figure: Figure, code: str, prompt: QuestionText) -> list[Detail]:
    """Those of the solution's figure that the question asks for, in words or by a picture to match."""
    panels, is_target = figure.panels, prompt.asks("target")
    titles = [text for text in (figure.title, *(panel.title for panel in panels)) if text]
    labels = [axis.label for panel in panels for axis in (panel.x, panel.y) if axis.label]
    layers = [layer for panel in panels for layer in panel.layers]
    bins = [len(layer.y) for layer in layers if layer.kind == "bars"]
    kinds = {layer.kind for layer in layers}
    is_scatter = (
        "points" in kinds
        and "bars" not in kinds
        and not any(p.x.categories or p.y.categories for p in panels)
    )
    wants_title = titles and (prompt.asks("title") or (is_target and "title" in code))
    wants_labels = labels and (prompt.asks("labels") or (is_target and re.search(r"[xy]label", code)))
    has_limits = re.search(r"[xy]lim|\.axis\(\[", code)
    found: dict[Detail, object] = {
        "title_text" if titles and all(map(prompt.quotes, titles)) else "title": wants_title,
        "labels_text" if labels and all(map(prompt.quotes, labels)) else "labels": wants_labels,
        "legend": prompt.asks("legend") and any(panel.has_legend for panel in panels),
        "grid": prompt.asks("grid") and any(panel.has_grid for panel in panels),
        "limits": has_limits and (prompt.asks("limits") or is_target),
        "scale": prompt.asks("scale") and any("log" in (panel.x.scale, panel.y.scale) for panel in panels),
        "axes": is_scatter and (prompt.asks("axes") or is_target),
        "lines": is_scatter and "line" in kinds and (prompt.asks("lines") or is_target),
        "bars": prompt.asks("bars") and bins,
        "bins": prompt.asks("bins") and bins and prompt.states(bins[0]),
        "colour": set(_COLOUR.findall(code)) & set(_COLOUR.findall(prompt.text.casefold())),
        "groups": prompt.asks("groups") and "hue" in code,
        "line_style": prompt.asks("line_style"),
        "markers": prompt.asks("markers") and any(layer.marker for layer in layers),
        "panels": len(panels) > 1 and prompt.asks("panels"),
        "positions": "add_axes" in code
        and all(prompt.states(at) for panel in panels for at in panel.position),
        "size": "figsize" in code and "size" in prompt.text and all(map(prompt.states, figure.size)),
    }
    return [detail for detail, counts in found.items() if counts]
