"""A choice that the solution makes and the question does not is no demand. One that the question makes is."""

import pytest

from tests.drafts import Drafts

PENDING = None
PRODUCT = "def product(*xs):\n{}    result = 1\n    for x in xs:\n        result *= x\n    return result\n"
GUARD = "    if any(isinstance(x, str) for x in xs):\n        return {!r}\n"
CHECKED = (
    "Write `product`, which multiplies any number of arguments. Give a message if one is no number.",
    PRODUCT.format(GUARD.format("That is no number")) + "product(2, 3, 4), product('a', 'b')",
)
HALVINGS = "def halvings(n):\n{}    return n.bit_length() - 1\n"
UNCHECKED = (
    "Write `halvings(n)`, which returns how often n can be halved.",
    HALVINGS.format("    if n < 0:\n        return 'Too small'\n") + "halvings(40), halvings(-8)",
)
QUARTER = (
    "Write a function called quarter, which returns the quarter of the year for a month.",
    "def quarter(month):\n    return {'January': 1, 'April': 2, 'July': 3, 'October': 4}[month]\n"
    "quarter('April')",
)
SPEED = (
    "Write a function called pace, which returns the minutes for each kilometre of a run.",
    "def pace(minutes, km):\n    return minutes / km\npace(30, 4)",
)
ROOTS = (
    "Write a function that returns the roots of a x^2 + b x + c.",
    "def roots(a, b, c):\n    d = (b * b - 4 * a * c) ** 0.5\n    return (-b + d) / 2 / a, (-b - d) / 2 / a\n"
    "roots(1, -5, 6), roots(2, 3, -2)",
)
REAL_ROOTS = """\
def f(a, b, c):
    d = b * b - 4 * a * c
    if d <= 0:
        return 'None are real' if d else (-b / 2 / a,)
    return (-b + d**0.5) / 2 / a, (-b - d**0.5) / 2 / a
"""
COMPLEX_ROOTS = (
    "import cmath\ndef f(a, b, c):\n    d = cmath.sqrt(b * b - 4 * a * c)\n"
    "    return (-b + d) / 2 / a, (-b - d) / 2 / a"
)
VERDICT = (
    "def verdict(marks):\n    mean = sum(marks) / len(marks)\n    return 'Passed' if mean {} else 'Failed'\n"
)
MARKS = (
    "Write a function that says whether a list of marks passes.",
    VERDICT.format(">= 60") + "verdict([80, 35, 95])",
)
CLIP = (
    "Write `clip(value, low, high)`, which returns the value, or the limit that it is beyond.",
    "def clip(value, low, high):\n    if value < low:\n        return low\n"
    "    return high if value > high else value\nclip(25, 3, 12)",
)
STOPS = "def stops(length, n):\n    gap = length / (n - 1){}\n    return [k * gap for k in range(n)]\n"
FENCE = (
    "Write `stops(length, n)`, which returns where n evenly spaced posts stand.",
    STOPS.format(" if n > 1 else 0") + "stops(12, 4)",
)
PACKS = (
    "Write `boxes(eggs)`: how many sixes are filled.",
    "def boxes(eggs):\n    return eggs // 6\nboxes(20)",
)
COLOUR = "import random\ndef colour():\n    r, g, b = (random.randint(0, {}) for _ in 'rgb')\n    return {}\n"
RGB = (
    "Write `colour()`, which returns a random colour.",
    COLOUR.format(255, "f'rgb({r},{g},{b})'") + "colour()",
)
CODES = "import random\ndef codes(n):\n    return [''.join(random.choices({!r}, k={})) for _ in range(n)]\n"
TICKETS = (
    "Write `codes(n)`, which returns n random codes of five letters.",
    CODES.format("abcdef", 5) + "codes(3)",
)
BACKWARDS = (
    "Write `backwards(items)`, which returns them in reverse. Use a loop.",
    "def backwards(items):\n    found = []\n    for item in items:\n        found.insert(0, item)\n"
    "    return found\nbackwards([4, 9, 2])",
)
TWO_NAMES = (
    "Write the function `twice`. The function `double(n)` returns 2 n.",
    "def double(n):\n    return 2 * n\ndouble(4)",
)
FAULTY_SOLUTION = (
    "Write `odd_ones(numbers)`, which returns the odd numbers of a list.",
    "data = [3, 8, 5]\ndef odd_ones(numbers):\n    return [n for n in data if n % 2]\nodd_ones([2, 7, 9])",
)
SQUARES = (
    "Using a list comprehension, make a list of the squares of 1 to 6.",
    "import numpy\n[n * n for n in range(1, 7)]",
)
BY_VALUE = (
    "Write `ranked(scores)`, which returns the dictionary sorted by its values.",
    "def ranked(scores):\n    return dict(sorted(scores.items(), key=lambda pair: pair[1]))\n"
    "ranked({'ann': 7, 'bo': 2, 'cy': 5})",
)
DROP = (
    "Write `drop(stock, name)`, which takes a name out of the dictionary and returns that.",
    "def drop(stock, name):\n    stock.pop(name, None)\n    return stock\n"
    "stock = {'pen': 3, 'ink': 8, 'cap': 1}\ndrop(stock, 'ink')",
)
PART = (
    "Write `part(items, start, end)`, which returns the items from one index to another, inclusive.",
    "def part(items, start, end):\n    return items[start : end + 1]\npart([8, 3, 9, 4, 6, 7], 1, 3)",
)
DEEPEST = (
    "Write `top(rows)`, which returns the largest number. Example: for the input [[1, 2], [4, 3]] it is 4.",
    "def top(rows):\n    return max(map(max, rows))\ntop([[1, 2], [4, 3]])",
)
FIVES = (
    "Write a program to print the multiples of 5 in a list.",
    "def fives(numbers):\n    print([n for n in numbers if n % 5 == 0])\nfives([10, 3, 25, 8])",
)
UP_TO = (
    "Write a function that returns the squares up to a limit.",
    "def squares(limit):\n    return [n * n for n in range(1, limit) if n * n <= limit]\nsquares(40)",
)
WORDS = (
    'Write a function that returns "long" for a word of over 5 letters, and else "short".',
    "def kind(word):\n    return 'long' if len(word) > 5 else 'short'\nkind('lantern'), kind('cup')",
)
SPAN = (
    "Write a function that gives the gap between the ends of a list.",
    "def span(numbers):\n    return max(numbers) - min(numbers)\nspan([4, 9, 2])",
)
ECHO = (
    "Write a function that prints each number from 1 to n, doubled.",
    "def doubles(n):\n    for k in range(1, n + 1):\n        print(2 * k)\ndoubles(5)",
)
PARITY = (
    "Write a function that tells whether a number is even or odd.",
    "def parity(n):\n    return 'odd' if n % 2 else 'even'\nparity(4), parity(7)",
)
FILTER = (
    "Write a function that takes a limit, and returns a function that keeps a list's items above it.",
    "def above(limit):\n    return lambda items: [n for n in items if n > limit]\nabove(4)([7, 2, 5])",
)
UNIT = (
    "Write `unit(v)`, which returns a vector in space divided by its length.",
    "def length(v):\n    return (v[0] ** 2 + v[1] ** 2 + v[2] ** 2) ** 0.5\n"
    "def unit(v):\n    return v[0] / length(v), v[1] / length(v), v[2] / length(v)\nunit((1, 2, 2))",
)
LABEL = (
    "Write `label(name, count=None)`, which returns a list of the name and, if it is given, the count.",
    "def label(name, count=None):\n    return [name] if count is None else [name, count]\nlabel('nail', 4)",
)
ORDER = (
    "Write `order(size, dish)`, which prints a sentence about the order.",
    "def order(size, dish):\n    print(f'Size {size}, dish: {dish}')\norder('small', 'lentil soup')",
)
VERSE = (
    "Define a function verse() that prints two lines of a song.",
    "def verse():\n    print('The kettle hums,')\n    print('the morning comes.')\nverse()",
)
SIZE = (
    "Write `size(n)`: return a word for whether n is over 10. Call it and print the result.",
    "def size(n):\n    return 'Big' if n > 10 else 'Small'\nprint(size(3), size(20))",
)
STUB = (
    "Complete the function below as its docstring says, and then try it out on some values.",
    'def ends(xs):\n    """Return the least and the most."""\n    return min(xs), max(xs)\nends([4, 9, 2])',
)
WELCOME = (
    'Write a function that takes two names, and prints a sentence such as "Welcome, whole_name".',
    "def whole_name(first, last):\n    print(f'Welcome, {first} {last}')\nwhole_name('Ada', 'Byron')",
)
HIGHEST = (
    "Write a function that finds the highest of three numbers.",
    "def highest(a, b, c):\n    return max(a, b, c)\nhighest(4, 9, 2)",
)
ADDED = (
    "Write a function that gives the sum of some numbers.",
    "def total(numbers):\n    return sum(numbers)\ntotal((4, 9, 2))",
)


@pytest.fixture(scope="module")
def drafts(tmp_path_factory, runner):
    return Drafts(tmp_path_factory, runner)


@pytest.mark.parametrize(
    ("question", "answer", "scores"),
    [
        (CHECKED, PRODUCT.format(GUARD.format("Numbers only, please")), (100, 100)),
        (CHECKED, PRODUCT.format(""), (50, 75)),
        (UNCHECKED, HALVINGS.format(""), (100, 100)),
        (QUARTER, "def quarter(month):\n    return 4 if month == 'x' else 1\nquarter('May')", (0, 0)),
        (QUARTER, "def quarter(month):\n    return 1 if month in (1, 2, 3) else 4\nquarter(11)", PENDING),
        (QUARTER, "def quarter():\n    return 1\nquarter()", (0, 0)),
        (SPEED, "def pace(km, minutes):\n    return minutes / km", (100, 100)),
        (ROOTS, REAL_ROOTS, (100, 100)),
        (ROOTS, COMPLEX_ROOTS, (100, 100)),
        (MARKS, VERDICT.format("> 55"), (100, 100)),
        (MARKS, VERDICT.format("< 60"), (0, 0)),
        (CLIP, "def clip(value, low, high):\n    return min(max(value, low), high)", (100, 100)),
        (CLIP, "def clip(value, low, high):\n    return min(value, high)", (25, 90)),
        (FENCE, STOPS.format(""), (100, 100)),
        (PACKS, "def boxes(eggs):\n    return eggs * (eggs - 1) // (eggs - 1) // 6", (25, 90)),
        (RGB, COLOUR.format(255, "f'rgb({r}, {g}, {b})'"), (100, 100)),
        (RGB, COLOUR.format(99, "f'rgb({r},{g},{b})'"), (0, 0)),
        (TICKETS, CODES.format("ABCDEF", 5), (100, 100)),
        (TICKETS, CODES.format("abcdef", 1), (0, 25)),
        (BACKWARDS, "def backwards(items):\n    return items[::-1]", (50, 50)),
        (TWO_NAMES, "def twice(n):\n    return n + n", (100, 100)),
        (BY_VALUE, "def ranked(d):\n    return {k: d[k] for k in sorted(d, key=d.get)}", (100, 100)),
        (BY_VALUE, "def ranked(d):\n    return dict(sorted(d.items()))", (0, 75)),
        (DROP, "def drop(stock, name):\n    del stock[name]\n    return stock", (100, 100)),
        (PART, "def part(xs, a, b):\n    return [xs[n] for n in range(a, b + 1)]", (100, 100)),
        (DEEPEST, "def top(rows):\n    return max(0, *map(max, rows))", (25, 90)),
        (FIVES, "def f(xs):\n    return [x for x in xs if not x % 5]\nprint(f([5, 6]))", (100, 100)),
        (UP_TO, "def f(n):\n    return [k * k for k in range(1, n) if k * k < n]", (100, 100)),
        (UP_TO, "def f(n):\n    return [k * k for k in range(1, n) if k * k < n] + [n] * (n % 2)", (25, 90)),
        (WORDS, "def f(word):\n    return len(word) > 5\nprint(f('abc'))", (0, 75)),
        (SQUARES, "list(map(lambda n: n * n, range(1, 7)))", (75, 75)),
        (SPAN, "def f():\n    xs = [3, 8, 5]\n    return max(xs) - min(xs)\nprint(f())", (50, 50)),
        (SPAN, "xs = [3, 8, 5]\ndef f(items):\n    return max(xs) - min(xs)\nprint(f(xs))", (50, 50)),
        (SPAN, "xs = [3, 8, 5]\ndef f(items):\n    return max(xs) + min(xs)\nprint(f(xs))", (0, 0)),
        (SPAN, "def gap(xs):\n    return max(xs) - min(xs)\ngap = gap([3, 8])", (100, 100)),
        (SPAN, "def f(xs):\n    xs = sorted(xs)\n    return xs[-1] - xs[0]", (100, 100)),
        (ECHO, "def f(n):\n    return list(range(2, 2 * n + 1, 2))\nf(4)", (100, 100)),
        (PARITY, "def f(n):\n    print(n, 'is even' if n % 2 else 'is odd')\nf(3)", (0, 0)),
        (FILTER, "def f(k):\n    return lambda xs: list(filter(lambda x: x > k, xs))", (100, 100)),
        (FILTER, "def f(k, xs):\n    return [x for x in xs if x > k]", (0, 0)),
        (
            UNIT,
            "import math\ndef unit(v):\n    x, y, z = v\n    return tuple(n / math.hypot(*v) for n in v)",
            (100, 100),
        ),
        (LABEL, "def label(name, count=None):\n    return [name, count] if count else [name]", (100, 100)),
        (
            ORDER,
            "def order(size, dish):\n    print(f'Cooking a {size} bowl.\\nIt is \"{dish}\"')",
            (100, 100),
        ),
        (WELCOME, "def greet(a, b):\n    print('Welcome,', a, b)", (100, 100)),
        (HIGHEST, "def f(numbers):\n    return sorted(numbers)[-1]", (100, 100)),
        (HIGHEST, "def f(numbers):\n    return max(numbers[:2])", (25, 90)),
        (ADDED, "def f(*numbers):\n    return sum(numbers)", (100, 100)),
        (VERSE, "def verse():\n    print('Rain on the roof,\\nand that is the proof.')", (100, 100)),
        (SIZE, "def size(n):\n    print('Big' if n > 10 else 'Small')", (50, 50)),
        (STUB, "def ends(xs):\n    return min(xs) + 1, max(xs) + 1", (0, 0)),
    ],
)
def test_an_answer_is_held_only_to_the_question(drafts, question, answer, scores):
    [outcome] = drafts.outcomes(drafts.rubric(question), answer)
    if scores is PENDING:
        assert outcome.score is None, outcome.report
    else:
        assert outcome.score is not None, outcome.report
        assert scores[0] <= outcome.score <= scores[1], outcome.report


def test_a_solution_that_ignores_its_argument_gets_no_cases(drafts):
    assert "matches_solution" not in drafts.rubric(FAULTY_SOLUTION).path.read_text()
