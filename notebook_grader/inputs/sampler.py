"""New calls of one function, whose arguments relate to each other as those of the examples do."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from math import isqrt
from random import Random
from typing import Any

from .calls import FunctionCall, SourceText, dimension, members
from .hints import Hints
from .numbers import Number
from .shapes import Collection, Converted, Position, shape_of
from .texts import Text, lacking_one_kind

_INDEX = re.compile(r"ind[ei]|idx|pos|start|end$")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T\d:]*|\d\d:\d\d(?::\d\d)?")


class Sampler:
    """Made from examples that pass the same parameters."""

    def __init__(self, examples: Sequence[FunctionCall], hints: Hints) -> None:
        self._examples, self._hints = examples, hints
        first = examples[0]
        positional = len(first.values) - len(first.keywords)
        self.names = [*map(hints.parameter, range(positional)), *first.keywords]
        self._columns = list(zip(*(example.values for example in examples), strict=True))
        self._assumed: list[str] = []
        pairs = list(permutations(range(len(self.names)), 2))
        self._inside = {a: b for a, b in pairs if self._shares(a, b)}
        self._shapes = [
            shape_of(self._columns[n], Position(hints, name, assumed=self._assumed))
            for n, name in enumerate(self.names)
        ]
        self._numbers = [n for n, shape in enumerate(self._shapes) if isinstance(shape, Number)]
        self._lengths = self._tied_lengths()
        self._counts = {a: b for a, b in pairs if self._is_count(a, b)}
        self._indexes = {a: b for a, b in self._counts.items() if self._is_index(a, b)}
        rising = [(a, b) for a, b in pairs if self._always_below(a, b)]
        # A number between two others is tested against them, so it may also lie outside.
        middle = {a for a, _ in rising} & {b for _, b in rising}
        # An object is made within its own limits.
        numbers = [pair for pair in pairs if set(pair) <= set(self._numbers) and not hints.is_method]
        compared = [(a, b) for a, b in numbers if hints.are_compared(self.names[a], self.names[b])]
        self._rivals = compared or [pair for pair in numbers if middle & set(pair)]
        self._rising = [pair for pair in rising if pair not in self._rivals]

    def _shares(self, a: int, b: int) -> bool:
        """Whether `a` is the kind of thing that `b` holds."""
        if all(isinstance(text, str) for text in (*self._columns[a], *self._columns[b])):
            return all(e.values[a] in e.values[b] and e.values[a] != e.values[b] for e in self._examples)
        held = {type(member) for value in self._columns[b] for member in members(value)}
        holds_text = any(isinstance(value, str) for value in self._columns[b])
        return not holds_text and all(type(value) in held for value in self._columns[a])

    def _tied_lengths(self) -> list[list[tuple[int, int]]]:
        """Groups of (argument, depth) that have one size in each example. Depth -1 is a number itself."""
        groups: dict[tuple[Any, ...], list[tuple[int, int]]] = {}
        for position, column in enumerate(self._columns):
            for depth in (0, 1):
                if None not in (sizes := tuple(dimension(value, depth) for value in column)):
                    groups.setdefault(sizes, []).append((position, depth))
        for position in self._numbers:
            if self._columns[position] in groups and re.match(r"n$|len|size|count", self.names[position]):
                groups[self._columns[position]].append((position, -1))
        return [group for group in groups.values() if len({position for position, _ in group}) > 1]

    def _is_count(self, a: int, b: int) -> bool:
        sizes = [dimension(value, 0) for value in self._columns[b]]
        return (
            a in self._numbers
            and not any((a, -1) in group for group in self._lengths)
            and all(
                type(count) is int and size is not None and 0 <= count <= size
                for count, size in zip(self._columns[a], sizes, strict=True)
            )
        )

    def _is_index(self, a: int, b: int) -> bool:
        """It is named or used as a place in `b`, and no example has it past the last one."""
        is_used = any(isinstance(use, ast.Subscript) for use in self._hints.uses(self.names[a]))
        return bool(is_used or _INDEX.search(self.names[a])) and all(
            e.values[a] != dimension(e.values[b], 0) for e in self._examples
        )

    def _always_below(self, a: int, b: int) -> bool:
        pairs = list(zip(self._columns[a], self._columns[b], strict=True))
        are_times = all(isinstance(value, str) and _TIME.fullmatch(value) for pair in pairs for value in pair)
        return (
            (are_times or {a, b} <= set(self._numbers))
            and all(type(x) is type(y) and x <= y for x, y in pairs)
            and any(x < y for x, y in pairs)
        )

    @property
    def assumed(self) -> list[str]:
        name = self.names
        found = [f"`{name[n]}` is sorted" for n in self.sorted_positions]
        found += [
            f"`{name[a]}` is {'below' if a in self._indexes else 'at most'} the length of `{name[b]}`"
            for a, b in self._counts.items()
        ]
        found += [f"`{name[a]}` is at most `{name[b]}`" for a, b in self._rising]
        found += [
            " and ".join(f"`{name[n]}`" for n, _ in group) + " have one size" for group in self._lengths
        ]
        return list(dict.fromkeys([*self._assumed, *found]))

    @property
    def _collections(self) -> list[Collection | None]:
        inner = (shape.inner if isinstance(shape, Converted) else shape for shape in self._shapes)
        return [shape if isinstance(shape, Collection) else None for shape in inner]

    @property
    def sorted_positions(self) -> list[int]:
        return [n for n, collection in enumerate(self._collections) if collection and collection.order]

    @property
    def order_may_be_chance(self) -> bool:
        """People write [1, 2, 3] without meaning that it is sorted, unless something is sought in it."""
        is_sorted = bool(self.sorted_positions) and len(self.names) == 1
        unsaid = bool(self._hints.prompt) and "order" not in self._hints.mentions
        all_numbers = bool(self._rising) and len(self._numbers) == len(self.names)
        return (is_sorted and unsaid) or all_numbers

    def forget_order(self) -> None:
        self._rising = []
        for collection in filter(None, self._collections):
            collection.order = 0

    def lacks_what_it_seeks(self, call: FunctionCall) -> bool:
        """It looks up something absent, which no example does."""
        return any(
            self._hints.is_looked_up(self.names[a])
            and all(_holds(example.values[b], example.values[a]) for example in self._examples)
            and not _holds(call.values[b], call.values[a])
            for a, b in self._inside.items()
        )

    def boundaries(self, call: FunctionCall) -> tuple[object, ...]:
        """Which edges it lies on: empty, one item, the first or the last, none or all."""
        found: list[object] = []
        for position, (value, shape) in enumerate(zip(call.values, self._shapes, strict=True)):
            if (length := dimension(value, 0)) is not None:
                is_near = isinstance(shape, Text) and any(abs(length - n) <= 1 for n in shape.lengths)
                found.append((value.isdigit(), length) if is_near else (type(value), min(length, 2)))
            elif isinstance(shape, Number) and position not in self._inside:
                found.append(value if value in (0, 1, *shape.edges) else None)
        for a, b in self._inside.items():
            held = members(call.values[b])
            found.append(tuple(call.values[a] in part for part in (held[:1], held[-1:], held)))
        found += [call.values[a] == call.values[b] for a, b in self._rivals]
        found += [call.values[a] == dimension(call.values[b], 0) for a, b in self._counts.items()]
        return tuple(found)

    def generate(self, random: Random, tries: int) -> Iterator[FunctionCall]:
        """The smallest come first."""
        for turn in range(tries):
            values = self._draw(random, turn // 4 if turn < 12 else None)
            if self._relations_hold(values):
                yield self._examples[0].with_values(values)

    def near_misses(self) -> list[FunctionCall]:
        """For a verdict on one argument: values of which few pass, or that lack just one thing."""
        values: list[Any] = []
        match self._shapes, self._columns:
            case [Number() as shape], [seen] if all(type(number) is int and number < 1000 for number in seen):
                # Squares come first, as they tell a test for primes that stops too soon.
                values = sorted(filter(shape.holds, range(200)), key=lambda n: isqrt(n) ** 2 != n)
            case [Text(lengths=[_, *_])], [seen]:  # Such as a password.
                values = [other for text in seen for other in lacking_one_kind(text)]
        return [self._examples[0].with_values([value]) for value in dict.fromkeys(values)]

    def around(self, constants: Sequence[float | str]) -> Iterator[FunctionCall]:
        """The examples with an argument on or beside each constant, where it is like that argument."""
        for example in self._examples[:2]:
            for position, shape in enumerate(self._shapes):
                if isinstance(shape, Number | Text):
                    calls = (example.with_value(position, value) for value in shape.around(constants))
                    yield from (call for call in calls if self._relations_hold(list(call.values)))

    def _draw(self, random: Random, length: int | None) -> list[Any]:
        sizes = {
            (n, 0): max(length, c.shortest)
            for n, c in enumerate(self._collections)
            if c and length is not None
        }
        for group in self._lengths:
            least = getattr(self._collections[group[0][0]], "shortest", 1) or 1
            sizes |= dict.fromkeys(group, sizes.get(group[0], random.randint(least, 4)))
        values = []
        for n, (shape, collection) in enumerate(zip(self._shapes, self._collections, strict=True)):
            if collection:
                drawn = collection.draw(random, sizes.get((n, 0)), sizes.get((n, 1)))
                values.append(shape.convert(drawn) if isinstance(shape, Converted) else drawn)
            else:
                values.append(sizes[n, -1] if (n, -1) in sizes else shape.draw(random))
        for a, b in self._inside.items():
            if random.random() < 0.6:
                values[a] = self._drawn_from(values[b], a, random, values[a])
        if self._rivals and random.random() < 0.5:
            a, b = random.choice(self._rivals)
            near = values[b] + random.choice([-1, 0, 0, 1])
            if (
                isinstance(shape := self._shapes[a], Number)
                and shape.holds(near)
                and type(near) is type(values[a])
            ):
                values[a] = near
        for a, b in self._counts.items():
            values[a] = random.randint(0, max((dimension(values[b], 0) or 0) - (a in self._indexes), 0))
        return _with_some_rows(values, random)

    def _drawn_from(self, holder: Any, position: int, random: Random, otherwise: Any) -> Any:
        example, shape = self._columns[position][0], self._shapes[position]
        if isinstance(holder, str):
            start = random.randrange(len(holder) or 1)
            return holder[start : start + len(example)].strip() or otherwise
        alike = [member for member in members(holder) if _form(member) == _form(example)]
        if not alike:
            return otherwise
        if not isinstance(shape, Number):
            return random.choice(alike)
        any_one = random.choice(alike)
        number = random.choice(
            [alike[0], alike[-1], any_one, any_one, any_one + 1, min(alike) - 1, max(alike) + 1]
        )
        return number if shape.holds(number) else otherwise

    def _relations_hold(self, values: list[Any]) -> bool:
        def size(position: int, depth: int) -> Any:
            return values[position] if depth < 0 else dimension(values[position], depth)

        return (
            all(values[a] <= values[b] for a, b in self._rising)
            and all(values[a] < size(b, 0) for a, b in self._indexes.items())
            and all(len({size(*part) for part in group}) == 1 for group in self._lengths)
            and all(isinstance(s := self._shapes[a], Number) and s.holds(values[a]) for a in self._counts)
        )


def _with_some_rows(values: list[Any], random: Random) -> list[Any]:
    """The same rows of every data frame, unless another argument may have to keep in step with them."""
    written = [
        value for value in values if isinstance(value, SourceText) and not value.source.startswith("lambda")
    ]
    count = min((value.rows for value in written), default=0)
    if count < 2 or any(dimension(value, 0) == count for value in values):
        return values
    third = max(1, count // 3)
    rows = random.choice([f"{third}:", f":-{third}", *["::2", "1::2"] * (count > 3)])
    return [value.part(rows) if value in written else value for value in values]


def _form(value: Any) -> tuple[object, ...]:
    """A letter stands for no word, and a word for no number."""
    return (str, value.isdigit(), len(value) == 1) if isinstance(value, str) else (type(value),)


def _holds(holder: Any, sought: Any) -> bool:
    return sought in (holder if isinstance(holder, str) else members(holder))
