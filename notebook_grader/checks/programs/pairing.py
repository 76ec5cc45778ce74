"""The ways to give an answer a case's values: typed in some order, or put in its variables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, permutations, product

from ...inputs.code import called
from .data import Slot, read_literal, records_of, slots_of
from .playing import Script
from .suite import ProgramCase, ProgramSuite, TypedLine
from .tries import Program

MOST_PAIRINGS = 12
_MOST_REORDERED = 4
_MOST_SLOTS = 6
_EXTRA = 1000
_FILLER_TEXT = "ente plea inpu type your the of in for is an digi info ingr de do da del el la um uma un una"
_FILLERS = frozenset(_FILLER_TEXT.split())
"""Starts of words that two prompts may share without asking for the same thing."""


@dataclass(frozen=True)
class Pairing:
    variables: Mapping[int, Slot | None] = field(default_factory=dict)
    """By position in `Suite.variables`: the answer's slot for it, or None if the answer asks for it."""
    entries: Mapping[int, Slot] = field(default_factory=dict)
    """By prompt of the solution: the slot that the answer has in place of asking."""
    order: Sequence[int] = ()
    """The solution's prompts, in the order in which the answer asks."""
    extras: Sequence[str] = ()
    """What to type where the answer asks for numbers that the solution fixes."""
    counts: bool = False
    """The answer asks for the length of a list before its items."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """For each entry of the solution's menu, the answer's key for it."""

    def script(self, case: ProgramCase) -> Script:
        data = {slot: read_literal(case.data[n]) for n, slot in self.variables.items() if slot}
        data |= {self.entries[e.slot]: _as_value(e) for e in case.entries if e.slot in self.entries}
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
        for position in (position for position, slot in self.variables.items() if slot is None):
            entries += _as_entries(read_literal(case.data[position]), ~position, counted=self.counts)
        entries += [TypedLine(text=text, slot=_EXTRA + n) for n, text in enumerate(self.extras)]
        if self.order:
            rank = {slot: position for position, slot in enumerate(self.order)}
            entries.sort(key=lambda entry: (entry.round, rank.get(entry.slot, len(rank))))
        return Script(case, tuple(entries), data)

    @property
    def slots(self) -> list[Slot]:
        return [slot for slot in (*self.variables.values(), *self.entries.values()) if slot]


def _as_entries(value: object, slot: int, *, counted: bool) -> list[TypedLine]:
    if not isinstance(value, list):
        return [TypedLine(text=str(value), kind="text" if isinstance(value, str) else "number", slot=slot)]
    items = TypedLine(text=" ".join(map(str, value)), slot=slot, separator=" ")
    return [TypedLine(text=str(len(value)), slot=slot), items] if counted else [items]


def _can_be_typed(value: object) -> bool:
    items = value if isinstance(value, list) else ()
    return isinstance(value, int | float | str) or (
        bool(items) and all(type(n) in (int, float) for n in items)
    )


def _as_value(entry: TypedLine) -> object:
    value = read_literal(entry.text)
    return value if isinstance(value, int | float) else entry.text


def pairings(suite: ProgramSuite, program: Program, asked: Sequence[str]) -> list[Pairing]:
    """The likeliest first. `asked` has the words of each prompt that the answer shows."""
    first = suite.cases[0]
    typed = {entry.slot: entry for entry in first.entries if entry.kind != "end"}
    slots = [
        *slots_of(program),
        *(Slot(name) for name in program.inherited if name not in map(called, program.nodes)),
    ][:_MOST_SLOTS]
    fits: dict[int, list[Slot | None]] = {}
    for position, (variable, source) in enumerate(zip(suite.variables, first.data, strict=True)):
        value = read_literal(source)
        may_ask = variable.is_free and len(asked) > len(typed) and _can_be_typed(value)
        # A number that the question states must stay. A list or text that it states is only an example.
        may_differ = variable.is_free or not isinstance(value, int | float)
        own = [
            s for s in slots if s.takes(value) and (may_differ or s.value == value or s.name == variable.name)
        ]
        fits[~position] = [*own, *([None] if may_ask else [])]
    if not asked:
        fits |= {n: [slot for slot in slots if slot.takes(_as_value(entry))] for n, entry in typed.items()}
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
        if any(not slot and first.data[n].startswith("[") for n, slot in variables.items()):
            found.append(
                (fit + 1.5 * (len(asked) > len(set(order))), Pairing(variables, entries, counts=True))
            )
        if 0 < (more := len(asked) - len(set(order))) < 3 and first.rounds == 1:
            found += [
                (fit - 0.5, Pairing(variables, entries, (), each))
                for each in permutations(suite.constants, more)
            ]
    return [pairing for _, pairing in sorted(found, key=lambda pair: -pair[0])[:MOST_PAIRINGS]]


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
    if not is_plain or not 1 < len(sources) == len(asked):
        return
    if len(sources) <= _MOST_REORDERED:
        others = list(islice(permutations(sources), 1, None))
    else:  # With too many orders to try, each prompt gets the value whose words are most like its own.
        left = list(sources)
        others = [tuple(left.pop(_likeliest([labels[s] for s in left], words)) for words in asked)]
    yield from (
        (order, fit(order)) for order in others if fit(order) >= fit(sources) and list(order) != sources
    )


def _likeliest(labels: Sequence[str], words: str) -> int:
    return max(range(len(labels)), key=lambda position: _likeness(labels[position], words))


def _likeness(first: str, second: str) -> float:
    stems = [{word[:4] for word in re.findall(r"[^\W\d_]+|\d", text.casefold())} for text in (first, second)]
    return len(stems[0] & stems[1] - _FILLERS)
