"""What the solution's author chose and the question does not dictate: made-up data, and settings."""

import ast
import copy
import re
from collections.abc import Collection, Iterator, Sequence

from ...analysis.scopes import defined_names
from ...analysis.syntax import parse
from ...inputs.code import called
from ...runner.steps import Step
from .answer_effects import AnswerEffects, AnswerResult, inspected, nodes_in
from .older_pandas import modernise
from .prompt import QuestionText

READS_CLOCK = re.compile(r"\b(?:time|now|today|perf_counter|process_time|utcnow|localtime|gmtime|ctime)\(")
_ESTIMATOR = re.compile(r"Classifier|Regress|SV[CR]|KMeans|Ridge|Lasso|NB\b")
_MAKES_CHOICES = re.compile(rf"\.fit|_split\(|sample\(|rand|\.q?cut\(|{_ESTIMATOR.pattern}")
_FILE_NAME = re.compile(r"/|\.\w{2,7}$")
_SPREADS = ("std", "var", "sem", "nanstd", "nanvar")


def made_up_data(answer: AnswerEffects) -> list[ast.Assign]:
    """The assignments of literal data that the rest of the answer works on."""
    used = {result.effect.name for result in answer.values if result.is_variable and not result.is_final}
    used |= {
        look[0] for result in answer.values if (look := inspected(result.effect.source)) and look[1] == "len"
    }
    assignments = [statement for _, statement in answer.statements if isinstance(statement, ast.Assign)]
    return [each for each in assignments if defined_names(each) & used and _data_kind(each.value)]


def _data_kind(node: ast.expr) -> str | None:
    """A counter that starts at zero, an empty list or a file's name is no data."""
    if (
        isinstance(node, ast.Call)
        and len(node.args) == 1
        and called(node) in ("array", "Series", "DataFrame")
    ):
        inner = _data_kind(node.args[0])
        return inner and f"{called(node)} of {inner}"
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None
    if not value or (isinstance(value, str) and _FILE_NAME.search(value)):
        return None
    return "number" if isinstance(value, int | float) else type(value).__name__


def tries_a_function(answer: AnswerEffects) -> bool:
    """It calls a function of its own on data that it writes out, where another answer may try other data."""
    own = {statement.name for _, statement in answer.statements if isinstance(statement, ast.FunctionDef)}
    calls = (call for call in answer.nodes(ast.Call) if called(call) in own)
    return any(_data_kind(argument) not in (None, "number") for call in calls for argument in call.args)


def free_settings(answer: AnswerEffects, prompt: QuestionText) -> list[str]:
    """The keyword arguments of a split, a sample or a model whose numbers the question does not state."""
    keywords = [keyword for call in answer.nodes(ast.Call) for keyword in call.keywords]
    free = [
        keyword.arg
        for keyword in keywords
        if keyword.arg not in (None, "axis") and _is_number(keyword.value)
        if not prompt.states(ast.literal_eval(keyword.value))
    ]
    free += [
        keyword.arg
        for keyword in keywords
        if keyword.arg in ("solver", "algorithm", "init") and not prompt.mentions(keyword.arg)
    ]
    chosen = sorted(set(filter(None, free)) - {"ddof"}) if _MAKES_CHOICES.search(answer.code) else []
    # pandas divides by n - 1 and NumPy by n, so a solution that does not say has made no choice.
    is_either = any(called(call) in _SPREADS for call in answer.nodes(ast.Call)) and "ddof" not in answer.code
    return chosen + ["ddof"] * (is_either and not prompt.asks("denominator"))


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def is_open(answer: AnswerEffects, prompt: QuestionText, written_out: AnswerResult | None = None) -> bool:
    """Whether a right answer may give other results. `written_out` is a result with no data behind it."""
    data = [node for each in made_up_data(answer) for node in nodes_in(each.value, ast.Constant)]
    data += _added_items(answer)
    if written_out and (statement := answer.statement_of(written_out)):
        lists = [node for kind in (ast.List, ast.Dict, ast.Set) for node in nodes_in(statement, kind)]
        items = [item for node in lists for item in nodes_in(node, ast.Constant)]
        data += items if len(items) > 2 else []  # A list of things that the author thought of.
    estimators = re.findall(r"\b[A-Z]\w+(?=\()", answer.code) if ".fit" in answer.code else []
    return (
        prompt.asks("choice")
        or tries_a_function(answer)
        or any(not prompt.states(node.value) for node in data)
        or any(not prompt.shares_a_word({name.casefold()}) for name in estimators)
        or bool(set(free_settings(answer, prompt)) - {"random_state", "seed", "ddof", "solver"})
    )


def _added_items(answer: AnswerEffects) -> list[ast.Constant]:
    """The texts and numbers that it puts into a collection, as `tools["k4"] = "saw"` does."""
    items: list[ast.expr] = []
    for _, statement in answer.statements:
        match statement:
            case ast.Assign(targets=[ast.Subscript(slice=ast.Constant())], value=item):
                items.append(item)
            case ast.Expr(ast.Call(ast.Attribute(attr="append" | "add" | "insert"), [*_, item])):
                items.append(item)
            case ast.Expr(
                ast.Call(ast.Attribute(attr="extend" | "update"), [ast.List(own) | ast.Dict(_, own)])
            ):
                items += own
    return [item for item in items if isinstance(item, ast.Constant) and item.value]


def with_solution_choices(
    cells: Sequence[Step],
    answer: AnswerEffects,
    solution: AnswerEffects,
    free: Collection[str],
    *,
    data: bool,
    has_run: bool,
) -> Iterator[list[Step]]:
    """The answer's cells, with the solution's `free` settings and, if `data` is set, its made-up data.

    Code that `has_run` for the student is also tried as an older pandas would read it.
    """
    ours, theirs = made_up_data(answer), made_up_data(solution)
    same_form = data and [_data_kind(each.value) for each in ours] == [
        _data_kind(each.value) for each in theirs
    ]
    values = {ast.dump(own): other.value for own, other in zip(ours, theirs, strict=False) if same_form}
    calls = {called(call): call for call in solution.nodes(ast.Call)}

    def rewritten(step: Step, ddof: int | None, is_older: bool = False) -> Step:
        before = parse(step.source) or ast.Module(body=[], type_ignores=[])
        tree = copy.deepcopy(before)
        for statement in tree.body:
            if isinstance(statement, ast.Assign):
                statement.value = values.get(ast.dump(statement), statement.value)
        for call in nodes_in(tree, ast.Call):
            if ddof is not None and called(call) in _SPREADS:
                kept = [keyword for keyword in call.keywords if keyword.arg != "ddof"]
                call.keywords = [*kept, ast.keyword("ddof", ast.Constant(ddof))]
            elif called(call) in calls:
                _take_settings(call, calls[called(call)], set(free) - {"ddof"})
        if is_older:
            modernise(tree, has_failed=bool(answer.stopped))
        is_same = ast.dump(tree) == ast.dump(before)
        return step if is_same else step.model_copy(update={"source": ast.unparse(tree)})

    if has_run:
        yield [rewritten(step, None, is_older=True) for step in cells]
    for ddof in (0, 1, None) if "ddof" in free else (None,):
        yield [rewritten(step, ddof) for step in cells]


def _take_settings(call: ast.Call, theirs: ast.Call, free: set[str]) -> None:
    """What the solution leaves at its default is the student's choice too, unless it is a switch."""
    if "test_size" in free:  # The same choice, under another name.
        free = {*free, "train_size"}
    if called(call) == "train_test_split" or (_ESTIMATOR.search(called(call) or "") and not theirs.args):
        named = {keyword.arg for keyword in theirs.keywords}
        own = (each for each in call.keywords if each.arg and each.arg not in named)
        free = free | {each.arg or "" for each in own if ast.unparse(each.value) not in ("True", "False")}
    kept = [keyword for keyword in call.keywords if keyword.arg not in free]
    call.keywords = [*kept, *(keyword for keyword in theirs.keywords if keyword.arg in free)]
