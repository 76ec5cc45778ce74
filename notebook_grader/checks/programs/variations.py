"""More cases like the usual ones.

Typed values and data vary alike. They are drawn by the sampler that draws a function's arguments.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice, product, zip_longest
from random import Random
from typing import Any

from ...compare.tokens import numbers_in
from ...inputs.calls import FunctionCall
from ...inputs.candidates import Asked, Candidates, as_typed
from ...inputs.code import Code, code_of, read_literal
from ...inputs.default_inputs import Site
from ...inputs.flow import use_of
from ...inputs.hints import Hints
from ...inputs.sampler import Sampler
from ...inputs.topics import Stated
from ...inputs.typed import is_number
from ...inputs.word_lists import closed_list
from ...inputs.wording import Bounds
from ..context import Context
from .data import Slot, records_of
from .suite import ProgramCase

# Exercises single these out: squares, primes, palindromes, leap years and sums of powers.
_NOTABLE = (15, 16, 17, 21, 25, 28, 30, 49, 97, 100, 121, 153, 370, 1221, 1634, 1900, 2000, 2023, 2024, 3725)
_WIDE_RANGES = (("10", "50"), ("100", "500"), ("1", "160"))
_MOST_ORDERS = 27
_LONG = 1000
_LEAST_SUM = 20
_MOST_OWN = 12
_MONTHS = 12
_ASSUMED = Stated(mentions=("non_empty", "two_or_more", "counts_from_one"))
_UNSIGNED = re.compile(r"(?<![\w.-])(?=\d)")


def drawn_like(examples: Sequence[Sequence[Any]], count: int) -> list[tuple[Any, ...]]:
    """Up to `count` rows of values like the examples, with collections of the same build."""
    calls = [FunctionCall("", tuple(row)) for row in examples]
    sampler = Sampler(calls, Hints("", "", (), _ASSUMED))
    sampler.forget_order()
    builds = [_builds(row) for row in examples]
    rows = (call.values for call in sampler.generate(Random("drawn"), 8 * count))
    return list(islice((row for row in rows if _builds(row) in builds), count))


def _builds(row: Sequence[Any]) -> list[object]:
    """A question may fix a list's length, and seldom says what to do with more repeats or other types."""
    lists = [
        list(v.values()) if isinstance(v, dict) else v for v in row if isinstance(v, list | tuple | dict)
    ]
    inner = (item for items in lists for item in items if isinstance(item, list | tuple))
    return [
        *((Counter(map(type, items)), _most_repeats(items)) for items in lists),
        max(map(_most_repeats, inner), default=1) > 1,
    ]


def _most_repeats(items: Sequence[Any]) -> int:
    return max(map(items.count, items), default=0)


class Variations:
    """With `keeps_texts`, typed text has a format that only the usual cases are sure to have."""

    def __init__(
        self,
        usual: Sequence[ProgramCase],
        sites: Sequence[Site],
        slots: Sequence[Slot],
        solution: Context,
        *,
        keeps_texts: bool = False,
    ) -> None:
        self._usual, self._sites, self._keeps_texts = usual, sites, keeps_texts
        self._stated = [float(number.value) for number in numbers_in(solution.prompt)][:12]
        code = code_of(solution.layout.segments)
        self._data = {n: site for n, slot in enumerate(slots) if (site := _site_of(slot, code))}

    def _varying(self, case: ProgramCase) -> dict[int, Site]:
        """By position in `case.texts`. A number that says how many values follow stays as it is."""
        typed = dict(enumerate(case.entries, len(case.data)))
        sites = {n: self._sites[entry.slot] for n, entry in typed.items() if entry.kind != "end"}
        keeps_counts = len(typed) > 1 and not self._is_range(case)
        sites = self._data | {n: site for n, site in sites.items() if not (keeps_counts and site.use.counts)}
        # A value may be other than the code suggests, such as a text of digits or two numbers on a line.
        return {
            n: s for n, s in sites.items() if not s.options.numeric or type(_value(case, n)) in (int, float)
        }

    def _is_range(self, case: ProgramCase) -> bool:
        return [self._sites[entry.slot].use.counts for entry in case.entries] == [True, True]

    def in_turn(self, thresholds: Mapping[Decimal, bool]) -> Iterator[ProgramCase]:
        """The first case with each choice and telling number, and with its numbers in every order."""
        first = self._usual[0]
        sites = self._varying(first)
        numbers = [n for n, site in sites.items() if site.options.numeric and not site.options.menu]
        for position, site in sites.items():
            is_data, options = position in self._data, site.options
            texts = [*options.usual * options.menu, *options.edges] if is_data else []
            if options.menu and not options.numeric:
                others = options.invalid if is_data or len(first.entries) == 1 else []
                texts = closed_list(as_typed(site.use.equals)) or [*texts, *others]
            elif is_data and isinstance(items := _value(first, position), list | tuple):
                texts = [repr(items[::-1]), repr(type(items)([*items[1:], items[0]]))]
                texts += [repr(items[1:])] * (len(items) > 2 and len(items) not in self._stated)
            elif numbers == [position] and not (is_data and first.data[1:]):
                texts += as_typed(n for n in (*self._stated, *range(1, 13), *_NOTABLE) if _holds(site, n))
            is_quoted = is_data and isinstance(read_literal(first.data[position]), str)
            if is_quoted and not any(map(str.isdigit, first.data[position])):
                texts = [text for text in texts if not text.isdigit()]  # Its letters would print as a number.
            # Not every month has a 30th.
            days = {
                n: "15" for n in numbers if len(texts) == _MONTHS and first.texts[n] in ("29", "30", "31")
            }
            for text in texts:
                yield first.with_texts(days | {position: repr(text) if is_quoted else text})
        if not first.data and all(_holds(sites[n], -1) for n in numbers):
            lists = [n for n in sites if n not in numbers and len(numbers_in(first.texts[n])) > 1]
            yield first.with_texts({n: _UNSIGNED.sub("-", first.texts[n]) for n in lists or numbers})
        if (
            first.form == ["text", "text"] and not self._keeps_texts
        ):  # One may be made of the other's letters.
            yield first.with_texts({1: first.texts[0][1:] + first.texts[0][:1]})
        rows = _orders([first.texts[n] for n in numbers], thresholds) if numbers[1:] else []
        for row in (*rows, *_WIDE_RANGES * (self._is_range(first) and len(numbers) == 2)):
            if all(_holds(sites[n], float(text)) for n, text in zip(numbers, row, strict=True)):
                yield first.with_texts(dict(zip(numbers, row, strict=True)))

    def drawn(self, count: int) -> Iterator[ProgramCase]:
        """Each usual case in turn with other values, of which some lie at a threshold."""
        random, each = Random("limits"), count // len(self._usual) + 1
        for row in zip_longest(*(self._drawn_from(case, each, random) for case in self._usual)):
            yield from filter(None, row)

    def _drawn_from(self, case: ProgramCase, count: int, random: Random) -> Iterator[ProgramCase]:
        varying = self._varying(case)
        sites = {n: site for n, site in varying.items() if self._is_drawn(case, n, site)}
        menus = [(n, site) for n, site in varying.items() if site.options.menu]
        # A choice that is made again and again, as a vote is, would otherwise go round in turn.
        tallied = {n: site.options.usual for n, site in menus if sum(s is site for _, s in menus) > 2}
        alike = [other for other in self._usual if _slots(other) == _slots(case)]
        examples = [[_value(other, n) for n in sites] for other in alike]
        examples += [[2 * v if type(v) in (int, float) else v for v in row] for row in examples]
        for row in drawn_like(examples, count) if sites else ():
            texts = {}
            for (position, site), value in zip(sites.items(), row, strict=True):
                if site.options.numeric and site.options.tipping and random.random() < 1 / 3:
                    value = read_literal(random.choice(site.options.tipping))
                if not site.options.numeric or _holds(site, value):
                    texts[position] = repr(value) if position in self._data else _typed(value, site)
            yield case.with_texts(texts | {n: random.choice(keys) for n, keys in tallied.items()})

    def _is_drawn(self, case: ProgramCase, position: int, site: Site) -> bool:
        if site.options.menu or position in self._data or site.options.numeric:
            return not site.options.menu
        has_parts = bool(site.use.size or site.use.parts or site.use.evaluated or site.use.date_format)
        if site.use.separator:  # Only a plain list, whose length no other prompt has asked for.
            is_plain = all(
                str(part).strip(" -").replace(".", "").isalnum() for part in _value(case, position)
            )
            has_parts = has_parts or not is_plain or bool(case.entries[1:])
        return not (self._keeps_texts or has_parts)


def _site_of(slot: Slot, code: Code) -> Site | None:
    """Data as if a prompt had asked for it. None for records, and for what the cells above give."""
    if slot.node is None or records_of(slot.value):
        return None
    use, limits = use_of(code, slot.node), None
    if slot.is_number:
        use.kind, use.computed = "int" if isinstance(slot.value, int) else "float", True
        if use.kind == "int" and slot.value >= _LONG and not use.thresholds:  # A ticket keeps its digits.
            limits = Bounds(low := 10 ** (len(str(slot.value)) - 1), 10 * low - 1)
    site = Site(use, Asked(limits=limits), steers=False, located=True)
    if not (slot.is_number or isinstance(slot.value, str)):
        site.options = Candidates([])
    return site


def _slots(case: ProgramCase) -> list[tuple[int, str, bool]]:
    return [(e.slot, e.kind, is_number(e.text)) for e in case.entries]


def _value(case: ProgramCase, position: int) -> Any:
    if position < len(case.data):
        return read_literal(case.data[position])
    entry = case.entries[position - len(case.data)]
    return entry.value if entry.separator or entry.kind == "number" else entry.text


def _typed(value: Any, site: Site) -> str:
    return (site.use.separator or "").join(map(str, value)) if isinstance(value, list) else str(value)


def _orders(usual: Sequence[str], thresholds: Mapping[Decimal, bool]) -> list[Sequence[str]]:
    """Numbers of one size go in every order, with ties, and all on a threshold."""
    sizes, random = [abs(float(text)) for text in usual], Random("orders")
    if max(sizes) > 5 * min(sizes):
        return []
    rows: list[Sequence[str]] = (
        list(product(usual, repeat=len(usual)))
        if len(usual) ** len(usual) <= _MOST_ORDERS
        else [random.choices(usual, k=len(usual)) for _ in range(_MOST_ORDERS)]
    )
    rows += [
        row for n, is_key in thresholds.items() if is_key for row in _adding_up(n, len(usual), thresholds)
    ]
    return rows + [[text] * len(usual) for text in as_typed(float(n) for n in sorted(thresholds) if n > 1)]


def _adding_up(total: Decimal, count: int, thresholds: Collection[Decimal]) -> list[Sequence[str]]:
    """Numbers whose sum is a threshold, as a triangle's angles are. Each in turn is a smaller threshold."""
    if not _LEAST_SUM <= total <= _LONG or total % 1 or count > 4:
        return []
    rows: list[Sequence[str]] = []
    for first in (total // (count + 2), *(n for n in thresholds if 2 < n < total and not n % 1)):
        row = [first, *((total - first) // (count + n) for n in range(count - 2))]
        row.append(total - sum(row))
        rows += [[str(int(n)) for n in (*row[turn:], *row[:turn])] for turn in range(count)]
    return rows


def _holds(site: Site, number: float) -> bool:
    bounds, is_whole = site.options.bounds, number == int(number)
    if bounds is None:  # An index, whose valid values only the solution knows.
        return site.use.key and is_whole and 0 < number <= 12
    return bounds.hold(number) and (site.use.kind == "float" or is_whole)


def at_own_limits(cases: Sequence[ProgramCase], limits: Collection[Decimal]) -> list[ProgramCase]:
    """The first case with a number on each side of an answer's own limits, within the range of `cases`."""
    first, found = cases[0], []
    alike = [case.texts for case in cases if case.role in ("usual", "edge") and case.form == first.form]
    for position, column in enumerate(zip(*alike, strict=True)):
        values = list(map(read_literal, column))
        if first.form[position] in ("data", "number") and all(type(v) in (int, float) for v in values):
            near = (int(limit) + step for limit in sorted(limits) for step in (0, 1, -1))
            new = (n for n in near if max(min(values), 2) < n < max(values) and n not in values)
            found += [first.with_texts({position: str(n)}) for n in new if n not in first.numbers]
    return [case.model_copy(update={"kind": -1}) for case in dict.fromkeys(found)][:_MOST_OWN]
