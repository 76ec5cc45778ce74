"""Drafts the test of a question whose solution reads input, or prints from loops or branches.

The question's wording is read here, once. What it is taken to ask for is written into the rubric.
"""

import ast
import math
import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ...analysis import prompt_words
from ...analysis.techniques import LOOPS, demanded
from ...analysis.vocabulary import COMPLAINT, NUMBER_WORDS
from ...compare.output import OutputPolicy, open_ends_in
from ...compare.printed.pairs import ends_of_between, with_decimal_points
from ...compare.tokens import numbers_in, tokens_in
from ...inputs.code import acts_as_a_set, called, code_of, literal
from ...inputs.wording import Bounds, has_both_signs, open_boundaries, stated_bounds
from ..context import Context
from ..question_draft import QuestionDraft
from . import demands
from .data import Slot, records_of, slots_of, texts_of
from .examples import example_inputs
from .numbers import is_stated
from .program import Program
from .recording import labels_on
from .same_behaviour import SameBehaviour
from .tries import whole_program

_OTHER_EFFECTS = {"open", "savefig", "plot"}


def draft_programs(solution: Context, prompt: str, entry: QuestionDraft) -> None:
    """Adds a `same_behaviour` test if the answer is a program in plain Python."""
    program = whole_program(solution)
    asks = program.asks(solution)
    test = _settings(program, prompt, asks=asks)
    own_data = _works_on_own_data(program, test.get("own_data", ()))
    is_program = asks or _prints_by_logic(
        solution, program, own_data, names_a_loop=any(each in LOOPS for each in test.get("uses", ()))
    )
    if not is_program or (entry.notes and not asks) or not _is_plain(solution, program):
        return
    if asks and (examples := example_inputs(solution, program, prompt)):
        test["inputs"] = examples
    if not (asks or "own_data" in test) and prompt_words.asks(prompt, "choice"):
        test["open"] = True  # With nothing to type or to set, the student's choice is in the code.
    suite = SameBehaviour(**test).suite(solution)
    if suite.blocked:
        return
    if suite.is_silent and "end" not in suite.cases[0].form:  # To ask again is all that it does.
        test = {"validates": "numbers"} | test | {"asks_again": True}
        suite = SameBehaviour(**test).suite(solution)
        if all(case.role != "refused" for case in suite.cases):
            return
    entry.notes.clear()  # The solution may have crashed on a guess at its input.
    roles = {case.role for case in suite.cases}
    printed = ["\n".join(case.prints) for case in suite.cases]
    needed = {
        "validates": bool(roles & {"refused", "invalid"}) or any(map(COMPLAINT.search, printed)),
        "asks_again": "refused" in roles,
        "repeats": "again" in roles,
        "ignores_case": suite.folds_case or (program.folds_case and "choice" in suite.cases[0].form),
    }
    if ends := _open_ends([number.value for number in numbers_in(printed[0])], prompt):
        test["open_ends"] = ends
    if suite.cases[1:] and {text.count("\n") + 1 for text in printed} & set(suite.open_limits):
        test["open_length"] = True
        suite = SameBehaviour(**test).suite(solution)
    if skip := labels_on(SameBehaviour(**test), solution, suite, _open_borders(prompt)):
        test["skip"] = skip
    entry.tests.append({"type": "same_behaviour", **{k: v for k, v in test.items() if needed.get(k, True)}})
    entry.comments.append("The program must behave like the solution, in any words. `check` shows the cases.")
    if suite.is_random:
        entry.notes.append("it draws random numbers, so answers that print something else wait for a person.")
    if suite.open_limits:
        entry.notes.append(
            f"state the number {suite.open_limits[0]:g}, or answers with another wait for a person."
        )


def _open_borders(prompt: str) -> set[float]:
    """The numbers that the question gives to neither side, as it does the ends of a lone "between"."""
    ends, numbers = ends_of_between(prompt), [n.value for n in numbers_in(OutputPolicy(prompt).body)]
    lone = {float(end) for end in ends if len(ends) == 2 and numbers.count(end) == 1}
    return open_boundaries(with_decimal_points(prompt)) | lone


def _works_on_own_data(program: Program, names: Collection[str]) -> bool:
    """On numbers that students make up, or on a list or dictionary from which it takes one result."""
    changed = {name for statement in program.statements for name in statement.changes}
    has_one_result = sum(called(node) == "print" for node in program.nodes) == 1
    return bool(names) and all(
        isinstance(slot.value, int | float)
        or (has_one_result and isinstance(slot.value, list | dict) and slot.name not in changed)
        for slot in slots_of(program)
        if slot.name in names
    )


def _open_ends(series: Sequence[Decimal], prompt: str) -> list[float]:
    """What the question leaves open, if the solution's series starts or ends within a step of it."""
    if len(series) < 3:
        return []
    has_start = series[0] > 1 and OutputPolicy(prompt).states(series[0])
    ends, step = open_ends_in(prompt) - ({0, 1} if has_start else set()), abs(series[1] - series[0])
    is_near = any(abs(n - end) <= step for n in (*series[:2], series[-1]) for end in ends)
    return sorted(map(_plain, ends)) if is_near else []


def _prints_by_logic(solution: Context, program: Program, own_data: bool, *, names_a_loop: bool) -> bool:
    """It prints from loops or branches outside any function, or from data that students make up.

    A loop that only builds a value is left to the comparison of values, unless that is joined to be printed.
    """
    loops = [s.node for s in program.statements if isinstance(s.node, ast.For | ast.While)]
    own = {name for s in program.statements if isinstance(s.node, ast.FunctionDef) for name in s.binds}
    printed = (
        value for node in program.nodes if called(node) == "print" for value in ast.iter_child_nodes(node)
    )
    is_series = names_a_loop or "join" in map(called, printed)
    has_logic = any(isinstance(s.node, ast.If | ast.Match) for s in program.statements) or any(
        is_series or called(node) in ("print", *own) for loop in loops for node in ast.walk(loop)
    )
    calls = [name for node in program.nodes if (name := called(node))]
    functions = {name for s in program.statements if s.is_declaration for name in s.binds}
    samples = [s for s in program.statements if not s.is_declaration and s.needs & functions]
    is_computed = own_data and "print" in calls and len(samples) < 2 and program.computes
    return (has_logic or is_computed) and any(run.output.strip() for _, run in solution.runs)


def _is_plain(solution: Context, program: Program) -> bool:
    """It uses no library, class or file, whose results are better compared as values."""
    code, used = code_of(solution.layout.segments), {n.id for n in program.nodes if isinstance(n, ast.Name)}
    for node in (node for nodes in code.nodes.values() for node in nodes):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = (getattr(node, "module", None) or alias.name).partition(".")[0]
                is_library = module not in sys.stdlib_module_names and module != "IPython"
                if (
                    is_library
                    and (program.inherited or (alias.asname or alias.name) in used)
                    and not program.asks(solution)
                ):
                    return False
    has_class = any(isinstance(node, ast.ClassDef) for node in program.nodes) and not program.asks(solution)
    return not has_class and not any(called(node) in _OTHER_EFFECTS for node in program.nodes)


def _settings(program: Program, prompt: str, *, asks: bool) -> dict[str, Any]:
    validates = (
        "everything"
        if demands.HANDLES_LETTERS.search(prompt)
        else "numbers"
        if demands.HANDLES_NUMBERS.search(prompt)
        else None
    )
    inputs = sum(called(node) == "input" for node in program.nodes)
    inputs = min(inputs, sum(called(node) in ("int", "float") for node in program.nodes) or inputs)
    bounds = (asks and stated_bounds("", prompt, only_number=inputs == 1)) or Bounds()
    branches = [node.test for node in program.nodes if isinstance(node, ast.If | ast.IfExp)]
    if not validates and any(
        abs(n) > 1 and n in bounds.excluded for t in branches for n in _numbers_under(t)
    ):
        bounds = Bounds()  # "Less than 5000" is where the solution branches, and no limit on its input.
    if asks and bounds.low == -math.inf and demands.FROM_ZERO.search(prompt):
        bounds = replace(bounds, low=0, high=100 if demands.TO_A_HUNDRED.search(prompt) else bounds.high)
    limits = {
        "lowest": bounds.low + (bounds.low in bounds.excluded),
        "highest": bounds.high - (bounds.high in bounds.excluded),
    }
    takes_arguments = program.has_function and prompt_words.asks(prompt, "definition")
    takes_arguments |= bool(demands.TAKES_ARGUMENTS.search(prompt))
    settings = {
        "own_data": [
            slot.name for slot in slots_of(program) if _is_made_up(slot, program, prompt, asks=asks)
        ],
        "asks": asks and bool(demands.ASKS_THE_USER.search(prompt)) and not takes_arguments,
        "prints": not prompt or prompt_words.asks(prompt, "print"),
        "validates": asks and not demands.ASSUMES_VALID.search(prompt) and validates,
        "negatives": asks
        and (bool(demands.HANDLES_NEGATIVES.search(prompt)) or (not validates and has_both_signs(prompt))),
        "asks_again": not prompt or bool(demands.ASKS_AGAIN.search(prompt)),
        "ignores_case": prompt_words.counts_capitals(prompt),
        "repeats": asks and (not prompt or bool(demands.REPEATS.search(prompt))),
        "uses": demanded(prompt, program.nodes),
        "open": bool(demands.LEAVES_OPEN.search(prompt)),
        "any_order": _builds_a_table(program) and not prompt_words.asks(prompt, "order"),
        "same_lines": bool(demands.ON_LINES.search(prompt)),
        "same_rounding": prompt_words.asks(prompt, "rounding"),
    }
    finite = {key: _plain(limit) for key, limit in limits.items() if math.isfinite(limit)}
    return {key: value for key, value in settings.items() if value} | finite


def _builds_a_table(program: Program) -> bool:
    """It fills a dictionary or a set, whose order is only that of its own way to fill it."""
    return acts_as_a_set(program.nodes) or any(
        (isinstance(node, ast.Dict) and not node.keys)
        or isinstance(node, ast.DictComp | ast.SetComp)
        or called(node) in ("dict", "set", "Counter", "defaultdict", "fromkeys")
        for node in program.nodes
    )


def _numbers_under(node: ast.AST) -> list[float]:
    return [value for value in map(literal, ast.walk(node)) if isinstance(value, int | float)]


def _plain(number: float | Decimal) -> float:
    return int(number) if number == int(number) else float(number)


def _is_made_up(slot: Slot, program: Program, prompt: str, *, asks: bool) -> bool:
    """The question does not state it. Where a program reads input, only records and secrets count."""
    if isinstance(slot.value, bool):
        return False  # Both values are tried anyway, if they reach other branches.
    is_passed = any(slot.node in node.args for node in program.nodes if isinstance(node, ast.Call))
    is_secret = is_passed and isinstance(slot.value, str) and len(slot.value.split()) == 1
    if asks and not (is_secret or records_of(slot.value)):
        return False
    tested = [node.left for node in program.nodes if isinstance(node, ast.Compare)]
    if isinstance(slot.value, str) and any(getattr(node, "id", None) == slot.name for node in tested):
        return True  # It is one of the choices that the question names.
    if prompt_words.asks(prompt, "example") and not slot.is_number:
        return True  # The question's data is only a sample.
    text = " ".join(texts_of(slot.value))
    spelt = " ".join(
        str(n) for n, word in enumerate(["zero", *NUMBER_WORDS]) if re.search(rf"\b{word}\b", prompt)
    )
    policy = OutputPolicy(f"{prompt} .")
    numbers = [number.value for number in numbers_in(text)]
    if isinstance(slot.value, int | float):
        is_elsewhere = any(literal(n) == slot.value and n is not slot.node for n in program.nodes)
        if is_elsewhere and prompt_words.asks(prompt, "choice"):
            return True  # The question's number is the other one.
        return str(slot.value) not in spelt.split() and not is_stated(Decimal(str(slot.value)), policy)
    return not all(
        map(policy.states, [*numbers, *(token.text for token in tokens_in(text) if token.is_word)])
    )
