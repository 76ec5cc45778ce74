"""The numbers that a solution fixes, and which of them the question leaves open."""

import ast
import math
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from ...analysis.vocabulary import NUMBER_WORDS
from ...compare.output import OutputPolicy
from ...inputs.candidates import as_typed
from ...inputs.code import called, code_of, literal, read_literal
from ..context import Context
from .data import slots_of
from .program import Program
from .suite import ProgramCase

_MOST_CONSTANTS = 4
_YEARS = range(2010, 2100)


def is_stated(number: Decimal, policy: OutputPolicy) -> bool:
    """A limit of 60 may be written as `> 59`, 15% as 0.15, and 3 as "three"."""
    words = [word for n, word in enumerate(NUMBER_WORDS, 1) if n == number]
    return any(policy.states(each) for each in (number, number + 1, number - 1, number * 100, *words))


def constants_of(program: Program) -> tuple[str, ...]:
    """The likeliest to be asked for come first: `range(1, 11)` goes from 1 to 10."""
    ends = [(start, stop - 1, stop) if type(stop) is int else (start,) for start, stop, _ in _ranges(program)]
    numbers = [
        *(n for each in ends for n in each if type(n) is int and n),
        *sorted(program.numbers - {0, 1, 2}),
    ]
    return tuple(as_typed(numbers)[:_MOST_CONSTANTS])


def open_limits(
    program: Program, thresholds: dict[Decimal, bool], cases: Sequence[ProgramCase], policy: OutputPolicy
) -> tuple[float, ...]:
    """Its thresholds, the lengths of its tables and the rates that it sets, unless the question has them."""
    first = cases[0]
    numbers = {n for n, is_key in thresholds.items() if cases[1:] and not (is_key and "choice" in first.form)}
    is_shown = "".join(first.prints).strip().rpartition("\n")[2] in policy.prompt.splitlines()
    if not (is_shown or policy.open_length):
        stops = [(start, stop, step) for start, stop, step in _ranges(program) if type(stop) is int]
        numbers |= {
            Decimal(stop - (start == 1))
            for start, stop, step in stops
            if not (type(step) is int and policy.states(stop + step))
        }
    if first.entries:
        bound = Counter(name for statement in program.statements for name in statement.binds)
        rates = (s.value for s in slots_of(program) if s.is_number and bound[s.name] < 2)
        numbers |= {Decimal(str(rate)) for rate in rates}
    return tuple(float(n) for n in sorted(numbers) if n not in range(-2, 3) and not is_stated(n, policy))


def open_factors(program: Program, context: Context, policy: OutputPolicy) -> tuple[float, ...]:
    """What it multiplies or divides by and the question does not state, such as a rate of exchange.

    The year that it takes to be the present one counts too.
    """
    code, nodes = code_of(context.layout.segments), program.nodes
    scalings = [n for n in nodes if isinstance(getattr(n, "op", None), ast.Mult | ast.Div)]
    operands = (
        code.sole_value(s) for n in scalings for s in ast.iter_child_nodes(n) if isinstance(s, ast.expr)
    )
    numbers = {abs(n) for n in map(literal, operands) if isinstance(n, int | float) and n}
    # Halves, doubles, powers of ten and pi belong to a formula, and are nobody's choice.
    chosen = (n for n in numbers - {0.5, 2} if math.log10(n) % 1 and abs(n - math.pi) > 0.01)
    years = (n for n in program.numbers if n in _YEARS)
    return tuple(sorted(n for n in {*chosen, *years} if not is_stated(Decimal(str(n)), policy)))


def _ranges(program: Program) -> list[list[Any]]:
    """The start, stop and step of each `range`, with None for one that is worked out."""
    calls = [node.args for node in program.nodes if isinstance(node, ast.Call) and called(node) == "range"]
    return [[*[0] * (len(args) < 2), *map(read_literal, args), 1][:3] for args in calls if args]
