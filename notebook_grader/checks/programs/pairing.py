"""The ways to give an answer a case's values: typed in some order, or put in its variables."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice, permutations, product
from typing import Any

from ...inputs.candidates import as_typed
from ...inputs.code import called, read_literal
from ...inputs.typed import as_value, is_number
from .data import Slot, records_of, slots_of
from .playing import Script
from .program import Program
from .suite import ProgramCase, ProgramSuite, TypedLine

MOST_PAIRINGS = 12
_MOST_REORDERED = 6
_MOST_SLOTS = 6
_FILLER_TEXT = "ente plea inpu type your the of in for is an digi info ingr de do da del el la um uma un una"
_FILLERS = frozenset(_FILLER_TEXT.split())
"""Starts of words that two prompts may share without asking for the same thing."""

Retyping = Callable[[list[TypedLine]], list[TypedLine]]


@dataclass(frozen=True)
class Pairing:
    variables: Mapping[int, Slot | None] = field(default_factory=dict)
    """By position in `Suite.variables`: the answer's slot for it, or None if the answer asks for it."""
    entries: Mapping[int, Slot] = field(default_factory=dict)
    """By prompt of the solution: the slot that the answer has in place of asking."""
    order: Sequence[int] = ()
    """The solution's prompts, in the order in which the answer asks."""
    retyped: Retyping = list
    """Changes the entries, where the answer asks in another way."""
    counts: int = 0
    """For how many of its lists the answer asks for the size before the items."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """For each entry of the solution's menu, the answer's key for it."""

    def script(self, case: ProgramCase) -> Script:
        data = {slot: read_literal(case.data[n]) for n, slot in self.variables.items() if slot}
        for entry in case.entries:
            if slot := self.entries.get(entry.slot):
                data[slot] = entry.value if slot.is_like([0]) else as_value(entry.text)
        entries = [entry for entry in case.entries if entry.slot not in self.entries]
        entries = [
            e.model_copy(update={"text": self.choices.get(e.text, e.text)}) if e.kind == "choice" else e
            for e in entries
        ]
        # A value to look up is typed as it now stands in the data.
        fields = {
            f.casefold(): f for slot, value in data.items() for r in records_of(slot.styled(value)) for f in r
        }
        if fields:
            entries = [
                e.model_copy(update={"text": fields.get(e.text.casefold(), e.text), "kind": "text"})
                if e.kind == "choice"
                else e
                for e in entries
            ]
        counts = self.counts
        for position in (position for position, slot in self.variables.items() if slot is None):
            value = read_literal(case.data[position])
            entries += _as_entries(value, ~position, counted=counts > 0)
            counts -= isinstance(value, list)
        if self.order:
            rank = {slot: position for position, slot in enumerate(self.order)}
            entries.sort(key=lambda entry: (entry.round, rank.get(entry.slot, len(rank))))
        return Script(case, tuple(self.retyped(entries)), data)

    @property
    def slots(self) -> list[Slot]:
        return [slot for slot in (*self.variables.values(), *self.entries.values()) if slot]


def _as_entries(value: object, slot: int, *, counted: bool) -> list[TypedLine]:
    if not isinstance(value, list | tuple):
        return [TypedLine(text=str(value), kind="text" if isinstance(value, str) else "number", slot=slot)]
    rows = _rows(value)
    sizes = [len(rows), len(rows[0])] if rows is value else [len(value)]
    lines = [TypedLine(text=" ".join(map(str, row)), slot=slot, separator=" ") for row in rows]
    return [TypedLine(text=str(size), slot=slot) for size in sizes * counted] + lines


def _rows(items: Sequence[Any]) -> Sequence[Sequence[Any]]:
    return items if items and all(isinstance(row, list) for row in items) else [items]


def _can_be_typed(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(row and all(type(n) in (int, float) for n in row) for row in _rows(value))
    return type(value) in (int, float, str)


def _stands_for(slot: Slot, entry: TypedLine) -> bool:
    return slot.takes(entry.value) or slot.takes(as_value(entry.text))


def pairings(suite: ProgramSuite, program: Program, asked: Sequence[str]) -> list[Pairing]:
    """The likeliest first. `asked` has the words of each prompt that the answer shows."""
    first = suite.cases[0]
    typed = {entry.slot: entry for entry in first.entries if entry.kind != "end"}
    slots = [
        *slots_of(program),
        *(Slot(name) for name in program.inherited if name not in map(called, program.nodes)),
    ][:_MOST_SLOTS]
    # A variable of the solution's that it sets and never reads changes nothing, as the cases will show.
    unread = set[str]().union(*(s.binds for s in program.statements)) - {
        node.id for node in program.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    slots += [Slot(variable.name) for variable in suite.variables if variable.name in unread]
    fits: dict[int, list[Slot | None]] = {}
    for position, (variable, source) in enumerate(zip(suite.variables, first.data, strict=True)):
        value = read_literal(source)
        may_ask = len(asked) > len(typed) and _can_be_typed(value)
        # A number that the question states must stay. A list or text that it states is only an example.
        may_differ = variable.is_free or type(value) not in (int, float)
        own = [
            s for s in slots if s.takes(value) and (may_differ or s.value == value or s.name == variable.name)
        ]
        fits[~position] = [*own, *([None] if may_ask else [])]
    if not asked:
        fits |= {n: [slot for slot in slots if _stands_for(slot, entry)] for n, entry in typed.items()}
    labels = dict(enumerate(suite.prompts)) | {
        ~n: variable.name for n, variable in enumerate(suite.variables)
    }
    found = []
    for chosen in islice(product(*fits.values()), 2000):
        bound = {source: slot for source, slot in zip(fits, chosen, strict=True) if slot}
        if len(set(bound.values())) < len(bound):
            continue
        fit = sum(
            _likeness(labels[source], slot.name) - (slot.node is None) for source, slot in bound.items()
        )
        order = [source for source in (*typed, *fits) if source not in bound]
        fit -= abs(len(asked) - len(set(order))) if suite.variables else 0
        variables = {~source: bound.get(source) for source in fits if source < 0}
        entries = {source: slot for source, slot in bound.items() if source >= 0}
        for other, gain in _orders(suite, list(dict.fromkeys(order)), labels, asked):
            found.append((fit + gain, Pairing(variables, entries, other)))
        lists = sum(not slot and first.data[n].startswith("[") for n, slot in variables.items())
        gain = 1.5 * (len(asked) > len(set(order)))
        found += [(fit + gain, Pairing(variables, entries, counts=n)) for n in range(lists, 0, -1)]
        if first.rounds == 1:
            retypings = _retypings(suite, len(asked), len(set(order)))
            found += [(fit - 0.5, Pairing(variables, entries, (), each)) for each in retypings]
    return [pairing for _, pairing in sorted(found, key=lambda pair: -pair[0])[:MOST_PAIRINGS]]


def _retypings(suite: ProgramSuite, asked: int, typed: int) -> Iterator[Retyping]:
    """For an answer that asks for more values than the solution."""
    if asked <= typed:
        return
    if any(entry.separator for entry in suite.cases[0].entries):
        yield _one_by_one
    if typed and asked % typed == 0 and not suite.asks_again:  # Each part of the answer asks anew.
        yield lambda entries: entries * (asked // typed)
    for numbers in permutations(suite.constants, asked - typed) if asked - typed < 3 else ():
        yield partial(_with_constants, numbers)


def _one_by_one(entries: list[TypedLine]) -> list[TypedLine]:
    parts = ((e, part) for e in entries for part in (e.text.split(e.separator) if e.separator else [e.text]))
    return [entry.model_copy(update={"text": part.strip(), "separator": None}) for entry, part in parts]


def rescaled(slot: int, factor: float, entries: list[TypedLine]) -> list[TypedLine]:
    """With the numbers for one of the solution's prompts in another unit."""
    return [
        entry.model_copy(update={"text": as_typed([float(entry.text) * factor])[0]})
        if entry.slot == slot and is_number(entry.text)
        else entry
        for entry in entries
    ]


def _with_constants(numbers: Sequence[str], entries: list[TypedLine]) -> list[TypedLine]:
    """The answer asks for numbers that the solution fixes."""
    return entries + [TypedLine(text=text) for text in numbers]


def _orders(
    suite: ProgramSuite, sources: Sequence[int], labels: Mapping[int, str], asked: Sequence[str]
) -> Iterator[tuple[Sequence[int], float]]:
    """Another order is tried only if the prompts' words do not speak against it: a - b is not b - a."""

    def fit(order: Sequence[int]) -> float:
        return sum(_likeness(labels[source], words) for source, words in zip(order, asked, strict=False))

    yield (), fit(sources)
    is_plain = all(
        len({(entry.round, entry.slot) for entry in case.entries}) == len(case.entries)
        and {entry.slot for entry in case.entries} <= set(sources)
        for case in suite.cases
        if case.role == "usual"
    )
    if is_plain and 1 < len(sources) == len(asked) <= _MOST_REORDERED:
        fits = ((order, fit(order)) for order in islice(permutations(sources), 1, None))
        yield from (pair for pair in fits if pair[1] >= fit(sources))


@lru_cache(maxsize=256)
def _likeness(first: str, second: str) -> float:
    stems = [{word[:4] for word in re.findall(r"[^\W\d_]+|\d", text.casefold())} for text in (first, second)]
    return len(stems[0] & stems[1] - _FILLERS)
