"""The answers worth giving to one prompt, from its wording and from what the code does with them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from . import wording
from .code import Literal
from .flow import Use
from .texts import lacking_one_kind
from .wording import Bounds

ROUNDS = 4
# A row for each round, a column for each prompt. Two rise and two fall, so that code which needs its
# inputs in an order cannot fail on most of them. Any three neighbours make a triangle.
_NUMBERS = ((7, 8, 9, 10, 12, 13), (6, 4, 3, 2, 4, 5), (3, 5, 6, 8, 9, 11), (9, 7, 5, 4, 3, 2))
_WORDS = ("hello", "Apples are fun", "level", "Hello World 2025")
_ODD_TEXTS = ("a", "Ab3#xY8_qz", "HELLO", "Hello", "12345", "ab ba")
_TIDYING = {"strip", "lower", "upper", "casefold", "title", "capitalize", "startswith"}
_DATES = ((2001, 3, 14, 9, 30), (1999, 12, 25, 18, 5), (2020, 7, 4, 12, 0), (2010, 10, 9, 23, 45))
_QUITS = ("q", "quit", "exit", "stop", "done", "end")
_MOST_CHOICES = 16


@dataclass(frozen=True)
class Candidates:
    usual: list[str]
    """Valid and ordinary."""
    edges: list[str] = field(default_factory=list)
    """Valid as far as anything says, but special: zero, a limit, a threshold."""
    invalid: list[str] = field(default_factory=list)
    """What the prompt rules out, but the code seems to have a branch for."""
    exits: list[str] = field(default_factory=list)
    menu: bool = False
    numeric: bool = False
    guessed: bool = False
    """The code looks into the text, and nothing says what form it should have."""
    bounds: Bounds | None = None
    """Of a single number."""
    tipping: list[str] = field(default_factory=list)
    """The numbers on either side of each threshold."""
    filler: tuple[str, ...] = ()
    """Arbitrary words, where the code does not work on the text: it may want a choice that was not found."""


@dataclass(frozen=True)
class Asked:
    """A prompt in its setting."""

    text: str = ""
    printed: str = ""
    question: str = ""
    limits: Bounds | None = None
    position: int = 0
    """How many other prompts came before it."""
    alike: int = 0
    """How many of those ask for the same kind of quantity."""
    only_number: bool = False
    validates: bool = False
    signed: bool = False
    """It may be negative, though its like seldom are: a growth in percent, say."""
    count: int | None = None
    """The number typed just before, which may say how many items this line holds."""
    nested: bool = False
    """It is one part of a line."""


def candidates(use: Use, asked: Asked) -> Candidates:
    words = as_typed(value for value in use.equals if isinstance(value, str))
    exits = as_typed(value for value in use.exits if use.kind or isinstance(value, str))
    if pattern := use.date_format or wording.date_format(asked.text):
        dates = [datetime(*date).strftime(pattern) for date in _DATES]
        found = Candidates(dates, [datetime(2000, 2, 29).strftime(pattern)])
    elif use.separator:
        found = _several(use, asked, use.separator)
    elif use.evaluated and (use.each or use.parts or use.sized):
        items = _several(replace(use, each=Use(kind="int")), asked, ", ")
        found = Candidates([f"[{text}]" for text in items.usual], guessed=True)
    elif use.kind or _is_number_kept_as_text(use, asked, words):
        found = _numbers(use, asked)
    else:
        return _text(use, asked, words, exits)
    letters = ["abc"] if asked.validates else []
    edges = [*found.edges, *words, *letters]
    return replace(found, edges=as_typed(edges, but=found.usual), exits=[*exits, *found.exits, *words])


def _is_number_kept_as_text(use: Use, asked: Asked, words: list[str]) -> bool:
    if use.each and use.each.kind and not use.each.methods:
        return True
    choices = [word for word in words if word not in use.exits]
    return not choices and not wording.usual_texts(asked.text) and wording.asks_number(asked.text)


def _numbers(use: Use, asked: Asked) -> Candidates:
    whole = use.kind == "int" or use.each is not None
    equals = [value for value in use.equals if not isinstance(value, str)]
    listed = [word for word in wording.offered(asked.text, asked.printed) if word.isdecimal()]
    keys = set(equals).difference(use.exits)
    is_numbered = len(set(equals)) > 1 and max(keys, default=0) - min(keys, default=0) < max(len(keys), 1)
    if not use.computed and (is_numbered or (equals and listed)):
        return _numbered_menu(use, equals, listed, asked)
    if use.binary:
        return Candidates(["101", "1100", "111", "10"], ["0", "1"], numeric=True)
    known = wording.quantity(asked.text)
    stated = wording.stated_bounds(asked.text, asked.question, only_number=asked.only_number) or asked.limits
    is_signed = asked.signed and 0 in use.thresholds
    bounds = _within(stated, known.bounds if known and not is_signed else Bounds(), digits=use.kind is None)
    plain = [row[asked.position % len(row)] for row in _NUMBERS]
    natural = [n + asked.alike**2 * (n >= 10) for n in known.usual] if known else []
    usual = _fit(natural or plain, bounds, whole)
    if use.key and not stated:
        others = [str(n) for n in (2, 0, 3)]
        return Candidates(["1"], as_typed(equals), others, as_typed(use.exits), numeric=True, guessed=True)
    live = [value for value in use.live if not isinstance(value, str)][:3]
    near = [n + step for n in (*live, *use.thresholds, *equals) for step in (0, 1, -1)]
    multiples = [*use.divisors, math.lcm(*use.divisors[:4])] if use.divisors else []
    sizes = (
        [usual[0] * 10 + 3, *[153] * (not asked.position)]
        if not use.counts and not (known and known.usual)
        else []
    )
    ends = [end for end in (bounds.low, bounds.high) if math.isfinite(end)]
    special = [
        0,
        1,
        *ends,
        *near,
        *multiples,
        2,
        -usual[0],
        *sizes,
        *([usual[0] + 0.5] if use.kind == "float" else []),
    ]
    special = [math.floor(n) if whole else n for n in special]
    outside = [n for n in special if not bounds.hold(n)]
    tested = [n for n in outside if n in near or (bounds.parity is not None and n in multiples)]
    valid = [n for n in special if bounds.hold(n)]
    tipping = as_typed(math.floor(n) if whole else n for n in near)
    return Candidates(
        usual=as_typed(usual),
        edges=as_typed([*valid, *(outside if asked.validates else ())], but=as_typed(usual)),
        invalid=[] if asked.validates else as_typed(tested),
        exits=tipping if use.loops else [],
        tipping=tipping,
        numeric=True,
        guessed=use.kind is None,
        bounds=bounds,
    )


def _numbered_menu(use: Use, equals: list[float], listed: list[str], asked: Asked) -> Candidates:
    exits = as_typed(use.exits)
    choices = as_typed([*equals, *listed])[:_MOST_CHOICES]
    other = as_typed([max(equals) + 1, max(equals) + 2], but=choices)[:1]
    return _menu(choices, exits, other, asked)


def _menu(choices: list[str], exits: list[str], other: list[str], asked: Asked) -> Candidates:
    usual = as_typed(choices, but=exits) or choices
    edges = as_typed([*choices, *(other if asked.validates else ())], but=usual)
    return Candidates(usual, edges, [] if asked.validates else other, exits, menu=True)


def _within(stated: Bounds | None, natural: Bounds, *, digits: bool) -> Bounds:
    """What is stated wins over what is natural. A number that is read digit by digit has no sign."""
    low = 0 if digits else natural.low
    if stated is None:
        return replace(natural, low=max(low, natural.low))
    return stated if math.isfinite(stated.low) or stated.high <= low else replace(stated, low=low)


def _fit(numbers: Sequence[float], bounds: Bounds, whole: bool) -> list[float]:
    """The numbers where the bounds allow them, and others in their place where not."""
    low = bounds.low if math.isfinite(bounds.low) else min(bounds.high, 0) - 20
    high = bounds.high if math.isfinite(bounds.high) else low + 20
    fitted: list[float] = []
    for number, share in zip(numbers, (0.5, 0.3, 0.8, 0.6), strict=True):
        inside = round(low + (high - low) * share, 2)
        tries = [number, number + 1, inside, round(inside), round(inside) + 1, low, high]
        fitted += [n for n in (round(n) if whole else n for n in tries) if bounds.hold(n)][:1]
    return fitted or [round(low)]


def _several(use: Use, asked: Asked, separator: str) -> Candidates:
    """Parts on one line."""
    indexed = max((index + 1 if index >= 0 else -index for index in use.parts), default=0)
    fixed = use.size or (max(indexed, 2) if indexed and not use.each else asked.count)
    size = min(fixed or max(indexed, 4, *use.lengths), 20)
    numbers = any(part.kind for part in (*use.parts.values(), use.each) if part)
    columns = []
    for index in range(size):
        part = use.parts.get(index) or use.each or Use()
        kind = part.kind or (use.each.kind if use.each else None)
        if (
            numbers
            and part == Use()
            and not kind
            and separator == " "
            and not wording.usual_texts(asked.text)
        ):
            kind = "int"
        hint = asked.text if kind and not wording.quantity(asked.text) else ""
        inner = replace(
            asked, text=hint, printed="", position=asked.position + index, count=None, nested=True
        )
        columns.append(candidates(replace(part, kind=kind), inner))
    if all(column.usual[0] in _WORDS for column in columns) and not asked.nested:
        return _words(columns, asked, separator, fixed=bool(fixed))
    rounds = max(ROUNDS, *(len(column.usual) for column in columns))
    rows = [
        [_item(column, asked.position + index, turn) for index, column in enumerate(columns)]
        for turn in range(rounds)
    ]
    edges = [[rows[0][0]] * size] if not any(column.menu for column in columns) else []
    for row in rows if any(column.menu for column in columns) else rows[:1]:
        for index in range(size) if fixed else [0]:
            edges += [[*row[:index], edge, *row[index + 1 :]] for edge in columns[index].edges[:3]]
    edges += [] if fixed or indexed > 1 else [rows[0][:1], ["1", "2", "4", "3"] if columns[0].numeric else []]
    lost = not use.size and (use.escapes or bool(use.each and use.each.escapes))
    guessed = lost or any(column.guessed for column in columns)
    return Candidates(
        as_typed(map(separator.join, rows)),
        as_typed(map(separator.join, filter(None, edges))),
        guessed=guessed,
    )


def _item(column: Candidates, position: int, turn: int) -> str:
    if column.usual[0] in _WORDS:
        return "abcdefghijklmnopqrstuvwxyz"[(position + turn) % 26]
    return column.usual[turn % len(column.usual)]


def _words(columns: list[Candidates], asked: Asked, separator: str, *, fixed: bool) -> Candidates:
    if wording.asks_number(asked.text) or wording.asks_any_items(f"{asked.text} {asked.question}"):
        rows = [list(map(str, row * 4))[: len(columns)] for row in _NUMBERS]
    else:
        lines = ("the quick brown fox", "red blue red green", "Anna saw a kayak", "abc xyz pq mn")
        rows = [(line.split() * 5)[: len(columns)] for line in lines]
    same = [rows[0][0]] * len(columns)
    edges = [same] if fixed else [same, rows[0][:1]]
    return Candidates(as_typed(map(separator.join, rows)), as_typed(map(separator.join, edges)), guessed=True)


def _text(use: Use, asked: Asked, words: list[str], exits: list[str]) -> Candidates:
    live = as_typed(value for value in use.live if isinstance(value, str))[:_MOST_CHOICES]
    if not words and use.key:
        words = live
    elif not words and use.loops:
        words = exits = live[:1]
    first = use.parts.get(0)
    words = words or (as_typed(first.equals) if first else [])
    letters = as_typed(use.each.equals) if use.each else []
    known = {word.lower() for word in (*words, *letters)}
    listed = wording.offered(asked.text, asked.printed)
    if known and not known & {word.lower() for word in listed}:
        listed = []
    choices = [*words, *(word for word in listed if word.lower() not in {w.lower() for w in words})]
    refusals = [wording.opposite(word) for word in choices if wording.polarity(word)]
    texts = wording.usual_texts(asked.text)
    hinted = [texts[(turn + asked.position) % len(texts)] for turn in range(len(texts))]
    sentinel = set(choices) <= set(exits) and (len(choices) < 2 or any(w.lower() in _QUITS for w in choices))
    if choices and (refusals or not sentinel):
        choices = as_typed([*choices, *refusals[:1]])[:_MOST_CHOICES]
        others = [*hinted, *(["9"] if choices[0].isdecimal() else ["other", "xyz"])]
        starts = tuple(choice.lower() for choice in choices if choice)
        other = [word for word in others if not word.lower().startswith(starts)][:1]
        found = _menu(choices, [*exits, *(refusals if use.loops else ())], other, asked)
        leaving = [*exits, *refusals, *(word for word in choices if word.lower() in _QUITS)]
        return replace(found, exits=as_typed(leaving))
    if letters and use.each and use.each.key:
        spelt = ["".join((letters * 3)[turn : turn + 3]) for turn in range(ROUNDS)]
        return Candidates(as_typed(spelt), letters[:1], exits=exits, guessed=True)
    if use.character:
        return Candidates(["a", "k", "E"], ["z", "7"], guessed=True)
    shown = wording.example(asked.text) or wording.file_name(asked.text, asked.question)
    usual = (
        [shown] if shown else hinted or [_WORDS[(turn + asked.position) % ROUNDS] for turn in range(ROUNDS)]
    )
    sized = [("Ab3#xY8_qz" * 10)[: n + step] for n in use.lengths if 0 < n < 99 for step in (0, 1, -1)]
    sized += lacking_one_kind(usual[0]) if sized else []  # A password has other rules beside its length.
    inside = [f"so {fragment} here" for fragment in use.fragments]
    joined = [*(f"Ab3{letter}xY8qz" for letter in letters[:-5:-1])]
    joined += ["".join(letters[::-1] * 2), letters[-1] * 3] if letters else []
    worked_on = use.escapes or use.computed or use.size or use.each or use.parts or use.sized
    inspected = worked_on or use.rivals or use.methods - {"strip"}
    edges = as_typed(
        [*exits, *live[:3], *inside, *joined, *sized, *(_ODD_TEXTS if inspected else ())], but=usual
    )
    return Candidates(
        usual,
        [edge for edge in edges if edge or edge in exits],
        exits=exits,
        guessed=bool(inspected),
        filler=() if worked_on or use.methods - _TIDYING else (*_WORDS, *_ODD_TEXTS),
    )


def as_typed(values: Iterable[Literal], but: Sequence[str] = ()) -> list[str]:
    """As they would be typed, each once."""
    typed = (v if isinstance(v, str) else str(int(v) if v == int(v) else round(v, 6)) for v in values)
    return [text for text in dict.fromkeys(typed) if text not in but and "\n" not in text]
