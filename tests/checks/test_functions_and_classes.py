"""From a solution alone to grades: a small course of functions and classes, with answers of known worth."""

import pytest

from notebook_grader.authoring.release import release
from notebook_grader.cancel import Cancel
from notebook_grader.readers.load import load_rubric
from tests.drafts import Drafts
from tests.notebooks import markdown, submission

PURSE = """\
class Purse:
    def __init__(self, coins):
        self.coins = coins
    def earn(self, amount):
        self.coins += amount
        print('Earned')
    def spend(self, amount):
        if amount {} self.coins:
            {}
        self.coins -= amount
"""
QUEUE = """\
class Queue:
    def __init__(self):
        self._items = []
    def put(self, item):
        self._items.append(item)
    def take(self):
        return self._items.pop({})
    def __len__(self):
        return len(self._items)
"""
MOVE = """\
class Move:
    def __init__(self, x, y):
        self.x, self.y = x, y
    def __add__(self, other):
        return Move(self.x + other.x, self.y + other.{})
"""
SIZE = """\
def size(width):
    if width >= {}:
        return 'L'
    if width >= 80:
        return '{}'
    return 'S'
"""
CODE = "import random, string\ndef code(n):\n    return ''.join(random.choices({}, k=n))\ncode(8)"
SMALL = "def is_small(n):\n    return n {} 10"
KEEP = "def keep(xs):\n    return [x for x in xs if {}(x)]\n"
MEAN = "def mean(xs):\n    return sum(xs) / len(xs)"
STEPS = """\
def steps(n):
    if not isinstance(n, int) or n < 0:
        {}
    return {} if n == 0 else n * (steps(n - 1) or 1)
"""
UNITS = """\
def convert(length, source, target):
    factors = {{'{}': 1, '{}': 0.3048, '{}': {}}}
    if source not in factors or target not in factors:
        return 'Unknown unit'
    return length * factors[source] / factors[target]
"""
DIAL = """\
class Dial:
    def __init__(self, low, high, level):
        self.low, self.high, self.level = low, high, level
    def turn_to(self, level):
        if {}:
            self.level = level
"""
JAR = """\
import random
class Jar:
    def __init__(self):
        self._held = 0
    def add(self):
        self._held {}
    def total(self):
        return self._held
"""
TAG = """\
class Tag:
    def __init__(self, text, size):
        self.text, self.size = text, size
    def __str__(self):
        return {}
"""
LAMP = """\
class Lamp:
    def __init__(self, {}):
        self.colour, self.power = colour, power
    def {}(self, by):
        self.power = self.power {} by
    def {}(self):
        return self.power
"""
KITE = """\
class Kite:
    def __init__(self):
        self.{0} = 0
    def {1}(self, by):
        self.{0} += by
    def fall(self, by):
        self.{0} {2}= by
"""
COUNTDOWN = """class Countdown:
    def __init__(self, start):
        self.left = start
    def __iter__(self):
        return self
    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return {}"""
COURSES = {
    "between": (
        "Write a function that tells whether a value lies between two limits, limits included.",
        "def within(value, low, high):\n    return value in range(low, high + 1)\nwithin(3, 1, 10)",
    ),
    "told": (
        "Write a function that checks whether a number lies in a range, limits included.",
        "def check(n, low, high):\n    if low <= n <= high:\n        print('{} is in the range'.format(n))\n"
        "    else:\n        print('It is outside the range.')\ncheck(5, 2, 7)",
    ),
    "tax": (
        "Define `add_tax`. It takes a price and a tax percentage, and returns the price with tax.",
        "def add_tax(price, tax):\n    return price * (1 + tax)\nadd_tax(80, 0.25), add_tax(19.5, 0.1)",
    ),
    "size": (
        "Define `size`, which returns the size (S, M or L) for a width.",
        SIZE.format(100, "M") + "\nfor width in (110, 90, 60):\n    print(size(width))",
    ),
    "slug": (
        "Define `slug`. It returns only the letters, digits and spaces, with hyphens for spaces."
        " `To do` becomes `To-do`.",
        "def slug(text):\n    return ''.join(c for c in text if c.isalnum() or c == ' ').replace(' ', '-')\n"
        "slug('No # here')",
    ),
    "distinct": (
        "Write `distinct(ids)`, which returns a list of the different ids.",
        "def distinct(ids):\n    return list(dict.fromkeys(ids))\ndistinct([2, 2, 3, 4, 4])",
    ),
    "third": (
        "Write `third(word)`, which returns the word with its third letter in upper case.",
        "def third(word):\n    if len(word) < 3:\n        return 'Too few letters'\n"
        "    return word[:2] + word[2].upper() + word[3:]\nthird('garden')",
    ),
    "disc": (
        "Write a function for the area of a disc.",
        "import math\ndef disc(r):\n    return math.pi * r * r\ndisc(2)",
    ),
    "total": (
        "Write `total(n)`, which returns 1 + 2 + ... + n for a positive n. Use recursion.",
        "def total(n):\n    return 1 if n == 1 else n + total(n - 1)\ntotal(4)",
    ),
    "fee": (
        "Write `fee(grams)`, which returns a tenth of the weight, rounded down.",
        "def fee(grams):\n    return grams // 10\nfee(120), fee(900)",
    ),
    "column": (
        "Write `column(cube)`, which returns an array with three axes as one column.",
        "import numpy as np\ndef column(cube):\n    return cube.reshape(-1, 1)\n"
        "column(np.arange(12).reshape(2, 3, 2))",
    ),
    "parity": (
        "Write a function that says whether a number is even or odd.",
        "def parity(n):\n    return 'Odd' if n % 2 else 'Even'\nparity(4)",
    ),
    "prime": (
        "Write `is_prime(n)`, which returns whether n is prime.",
        "def is_prime(n):\n    return n > 1 and all(n % d for d in range(2, n))\nis_prime(7)",
    ),
    "largest": (
        "Write `largest(table)`, which returns the name of the row with the highest count.",
        "import pandas as pd\nrows = pd.DataFrame({'name': ['a', 'b'], 'count': [3, 9]})\n"
        "def largest(table):\n    return table['name'][table['count'].idxmax()]\nlargest(rows)",
    ),
    "marks": (
        "Write the class `Marks`: `add(name, mark)` notes a mark, and `mean()` returns their mean.",
        "class Marks:\n    def __init__(self):\n        self.all = {}\n"
        "    def add(self, name, mark):\n        self.all[name] = mark\n"
        "    def mean(self):\n        return sum(self.all.values()) / len(self.all) if self.all else 0\n"
        "m = Marks()\nm.add('Ann', 7)",
    ),
    "sloppy": (
        "Write a function that returns whether a number has no divisors but 1 and itself.",
        "def lone(n):\n    for d in range(2, n):\n        if n % d == 0:\n            return False\n"
        "    return True\nlone(7), lone(9)",
    ),
    "steps": (
        "Write a function that returns the factorial of n. A caller may pass a wrong value.",
        STEPS.format("return 'Not a count'", 1) + "steps(4), steps(-2), steps(1.5)",
    ),
    "units": (
        "Write a function that converts a length from one of metres, feet and yards to another.",
        UNITS.format("metres", "feet", "yards", 0.9144)
        + "convert(2, 'metres', 'feet'), convert(5, 'yards', 'metres')",
    ),
    "peak": (
        "Write a function that returns the highest reading and where it stands.",
        "def peak(xs):\n    return max(xs), xs.index(max(xs))\npeak([14, 19, 12])",
    ),
    "pin": (
        "Complete the function.",
        'def is_pin(code):\n    """Is it four digits?"""\n    return len(code) == 4 and code.isdigit()',
    ),
    "tails": (
        "Complete the function.",
        'def tails(words):\n    """Return the last letters.\n\n    >>> pets = ["cat", "dog"]\n'
        '    >>> tails(pets)\n    """\n    return [word[-1] for word in words]',
    ),
    "lamp": (
        "Write a class for a lamp with a colour and a power, a method to dim it and one for its power.",
        LAMP.format("colour, power", "dim", "-", "watts")
        + "lamp = Lamp('red', 60)\nlamp.dim(5)\nlamp.watts()",
    ),
    "kite": (
        "Write the class `Kite` with the methods `rise` and `fall`.",
        KITE.format("height", "rise", "-"),
    ),
    "way": (
        "Write `way(n)`, which returns 'down' for a negative number and else 'up'.",
        "def way(n):\n    if n < 0:\n        return 'down'\n    return 'up'",
    ),
    "shown": ("Create a function that doubles a number: double(4) gives 8.", "double = lambda n: 2 * n"),
    "dial": (
        "Write the class `Dial`, whose `level` is set by `turn_to` and lies between its ends.",
        DIAL.format("self.low <= level <= self.high") + "dial = Dial(1, 9, 4)\ndial.turn_to(6)\ndial.level",
    ),
    "gap": (
        "Write `gap(days)`, which returns the one day of 1 to 5 that the list lacks.",
        "def gap(days):\n    return 15 - sum(days)\ngap([1, 2, 4, 5]), gap([5, 3, 2, 4]), gap([3, 1, 5, 2])",
    ),
    "tidy": ("Write `tidy(xs)` to sort a list.", "def tidy(xs):\n    return sorted(xs)\ntidy([4, 1, 4, 2])"),
    "rest": (
        "Write `rest(n)`: return what is left of n among 4 people, or as many as an optional argument says.",
        "def rest(n, people=4):\n    return n % people\nrest(31)",
    ),
    "jar": (
        "Write the class `Jar`: `add` puts in a random amount from 0 to 1, and `total` returns all of it.",
        JAR.format("+= random.random()"),
    ),
    "cats": (
        "Write `cats(text)`, which returns how often the word cat is in it.",
        "def cats(text):\n    return text.lower().split().count('cat')\ncats('My cat met a cat')",
    ),
    "tag": (
        "Write the class `Tag` with a `__str__` that shows its text and size.",
        TAG.format("'text=%s, size=%s' % (self.text, self.size)") + "print(Tag('sale', 12))",
    ),
    "plain tag": (
        "Write the class `Tag` with a `__str__` that shows its text and size.",
        TAG.format("f'{self.text} {self.size}'") + "print(Tag('sale', 12))",
    ),
    "set tag": (
        "Write the class `Tag` with a `__str__` such as: Tag named big at 9",
        TAG.format("f'Tag named {self.text} at {self.size}'") + "print(Tag('sale', 12))",
    ),
    "rim": (
        "Write `rim(r)`, which returns a circle's circumference, rounded to a whole number.",
        "import math\ndef rim(r):\n    return round(2 * math.pi * r)\nrim(90.5)",
    ),
    "odd one": (
        "Write `odd_one(xs)`. Return the item that differs. There will always be exactly one unique item.",
        "def odd_one(xs):\n    return min(xs, key=xs.count)\nodd_one([3, 3, 7, 3])",
    ),
    "initial": (
        "Write `having(words, letter)`, which returns the words that start with the letter.",
        "def having(words, letter):\n    return [w for w in words if w[0] == letter]\n"
        "having(['tea', 'jam', 'toast'], 't')",
    ),
    "commonest": (
        "Write a function that returns the word that occurs most.",
        "def top(text):\n    words = text.split()\n    return max(words, key=words.count)\n"
        "top('to be or not to go')",
    ),
    "binary": (
        "Write a function that converts a whole number to binary.",
        "def bits(n):\n    return [int(d) for d in f'{n:b}']\nbits(19)",
    ),
    "doubles": (
        "Write a function that doubles each of some numbers.",
        "def doubles(xs):\n    return [2 * x for x in xs]\ndoubles([3, 8, 5])",
    ),
    "evens": (
        "Write a program that finds the even ones among some numbers. Such a number is called even.",
        "def even(xs):\n    return [x for x in xs if x % 2 == 0]\neven([3, 8, 5, 2])",
    ),
    "table": (
        "Write a function that prints the multiplication table of a number.",
        "def table(n):\n    print('Table of', n)\n    for k in range(1, 13):\n"
        "        print(n, 'x', k, '=', n * k)\ntable(7)",
    ),
    "letters": (
        "Write a function that returns a dict of how often each character is in a text.",
        "def letters(text):\n    return {c: text.count(c) for c in text}\nletters('Good dog')",
    ),
    "passed": (
        "Write a function that returns the mean of some marks, and whether it reaches 5.",
        "def passed(xs):\n    m = sum(xs) / len(xs)\n    return m, 'pass' if m >= 5 else 'fail'\n"
        "passed([4, 9, 6])",
    ),
    "split": (
        "Write `split(n)`, which prints how many sweets there are, and returns what 3 friends leave.",
        "def split(n):\n    print('Sharing', n, 'sweets in', n // 3, 'rounds')\n    return n % 3\nsplit(20)",
    ),
    "series": (
        "Write a function that returns the first n Fibonacci numbers.",
        "def fib(n):\n    xs = [0, 1]\n    while len(xs) < n:\n        xs.append(xs[-1] + xs[-2])\n"
        "    return xs\nfib(9)",
    ),
    "plot": (
        "Write a function for the area of a rectangle.",
        "def area(a, b):\n    return a * b\narea(3, 4)",
    ),
    "span": (
        "Write a function that returns the even numbers between two numbers.",
        "def span(a, b):\n    return [n for n in range(a, b + 1) if n % 2 == 0]\nspan(1, 10)",
    ),
    "lines": (
        "Write a function that returns the lines of a file.",
        "def lines(path):\n    return [line.strip() for line in open(path)]\n"
        "open('a.txt', 'w').write('one\\ntwo\\n')\nlines('a.txt')",
    ),
    "twice": (
        "Write a function that returns a function which applies another two times.",
        "def twice(f):\n    return lambda x: f(f(x))\nf = lambda x: 2 * x\nquad = twice(f)\nquad(3)",
    ),
    "asking": (
        "Write a function that asks for a number, and prints its cube.",
        "def cube():\n    print(int(input('Number? ')) ** 3)",
    ),
    "pairs": (
        "Write a function that maps each lower-case letter of a list to its upper-case form.",
        "def pairs(xs):\n    return {x: x.upper() for x in xs}\npairs(['p', 's'])",
    ),
    "sums": (
        "Write a function that returns the sum and the product of two numbers.",
        "def both(a, b):\n    return a + b, a * b\nboth(3, 4)",
    ),
    "welcome": (
        "Write a function that prints a welcome.",
        "def welcome():\n    print('Come in, do')\nwelcome()",
    ),
    "steep": (
        "Write `slope`, which returns a rise divided by a distance.",
        "def slope(up, along):\n    return up / along\nslope(up=3, along=4)",
    ),
    "missing": (
        "Write `missing(wanted, held)`, which returns a list of the wanted numbers that are not held.",
        "def missing(wanted, held):\n    return [n for n in wanted if n not in held]\n"
        "missing([8, 3, 5, 1], [3, 9])",
    ),
    "tail": (
        "Write `rest(xs)`, which returns the sum of all the numbers but the first.",
        "def rest(xs):\n    return sum(xs[1:])\nrest([4, 7, 2])",
    ),
    "vowel": (
        "Write `is_vowel(text)`, which returns whether a text is a single vowel.",
        "def is_vowel(text):\n    return len(text) == 1 and text in 'aeiou'\n"
        "is_vowel('e'), is_vowel('k'), is_vowel('tree')",
    ),
    "shakes": (
        "Write a function that gives the number of handshakes among some guests.",
        'def shakes(n):\n    """Raises ValueError if n is negative."""\n'
        "    if n < 0:\n        raise ValueError\n"
        "    return n * (n - 1) // 2\nshakes(6)",
    ),
    "floor": (
        "Write a function that gives the name of a floor from 1 to 3.",
        "def floor(n):\n    return ['Shop', 'Office', 'Flat'][n - 1] if 1 <= n <= 3 else 'Out of range'\n"
        "floor(1), floor(3), floor(9)",
    ),
    "lengths": (
        "Write a function that returns a list of the lengths of a sentence's words.",
        "import string\ndef lengths(text):\n"
        "    return [len(w.strip(string.punctuation)) for w in text.split()]\n"
        "lengths('rain, then sun!')",
    ),
    "behead": (
        "Write a function that drops the first letter.",
        "def f(word):\n    return word[1:]\nf('stone')",
    ),
    "threes": (
        "Write a function that prints the multiples of 3 between 1 and a limit.",
        "def threes(limit):\n    for n in range(3, limit + 1, 3):\n        print(n)\nthrees(14)",
    ),
    "countdown": (
        "Write an iterator class `Countdown(start)` that counts down to 1.",
        COUNTDOWN.format("self.left + 1") + "\nfor n in Countdown(4):\n    print(n)",
    ),
    "heron": (
        "Write `heronArea(a, b, c)`, which returns the area of a triangle with these sides.",
        "def heronArea(a, b, c):\n    s = (a + b + c) / 2\n"
        "    return (s * (s - a) * (s - b) * (s - c)) ** 0.5\n"
        "heronArea(3, 4, 5)",
    ),
    "fits": (
        "Write `fits(length, piece)`, which returns how many whole pieces a length gives.",
        "def fits(length, piece):\n    return int(length / piece)\nfits(0.95, 0.1)",
    ),
    "given": (
        "Write a program that prints the words that 'red kites fly high' and 'high red cliffs' share.",
        "def shared(a, b):\n    return [w for w in a.split() if w in b.split()]\n"
        "print(shared('red kites fly high', 'high red cliffs'))",
    ),
    "die": (
        "Write `roll(sides)`, which returns the throw of a fair die.",
        "import random\ndef roll(sides):\n    return random.randint(1, sides)\nroll(6)",
    ),
    "code": (
        "Write `code(n)`, which returns a random text of n letters and digits.",
        CODE.format("string.ascii_letters + string.digits"),
    ),
    "purse": (
        "Write the class `Purse` with the attribute `coins` and the methods `earn` and `spend`."
        " You cannot spend more than you have.",
        PURSE.format(">", "return 'Too much'") + "p = Purse(30)\np.earn(5)\np.spend(20)\np.spend(90)",
    ),
    "queue": (
        "Write the class `Queue`: `put` adds an item, `take` gives the oldest, and `len` counts them.",
        QUEUE.format(0),
    ),
    "move": (
        "Write the class `Move` with the attributes x and y. Adding two moves gives a new one.",
        MOVE.format("y") + "a, b = Move(1, 2), Move(5, 3)\nMove(1, 2) + Move(5, 3)",
    ),
}
FIBONACCI = "def f(n):\n    a, b = {}, 1\n    for _ in range(n):\n        yield a\n        a, b = b, a + b"
RIGHT = [
    (
        "heron",
        "import math\ndef heron_area(a, b, c):\n    s = (a + b + c) / 2\n"
        "    return math.sqrt(s * (s - a) * (s - b) * (s - c))",
    ),
    ("fits", "def fits(length, piece):\n    return int(length // piece)"),
    (
        "given",
        "a = 'red kites fly high'\nb = 'high red cliffs'\n"
        "print([w for w in a.split() for v in b.split() if v == w])",
    ),
    ("shakes", "def f(n):\n    return sum(range(n))"),
    ("floor", "def f(n):\n    return {1: 'Shop', 2: 'Office', 3: 'Flat'}[n]"),
    ("lengths", "def f(text):\n    return list(map(len, text.split()))"),
    ("behead", "def f(word):\n    print(word[1:])"),
    ("threes", "def f(limit):\n    for n in range(3, limit, 3):\n        print(n)"),
    ("countdown", COUNTDOWN.format("1 + self.left")),
    ("missing", "def missing(wanted, held):\n    return [n for n in wanted[::-1] if n not in held]"),
    ("tail", "def rest(xs):\n    return sum(xs) - xs[0]"),
    ("tax", "def addtax(price, tax):\n    return price * (1 + tax)"),
    ("tail", "def Rest(xs):\n    return sum(xs[1:])"),
    ("welcome", "def f():\n    print('Hello and good morning!')"),
    ("steep", "def slope(rise, distance):\n    return rise / distance"),
    ("pairs", "def f(xs):\n    return {x.lower(): x.upper() for x in xs}"),
    ("asking", "def f():\n    n = int(input())\n    return n * n * n"),
    ("twice", "again = lambda g: lambda v: g(g(v))"),
    (
        "total",
        "def total(n, seen={0: 0}):\n    if n not in seen:\n        seen[n] = n + total(n - 1)\n"
        "    return seen[n]\ntotal(50)",
    ),
    ("series", FIBONACCI.format(0)),
    ("plot", "def f(a, b):\n    assert a > 0 < b\n    return a * b"),
    ("span", "def f(a, b):\n    return [n for n in range(a + 1, b) if n % 2 == 0]"),
    ("lines", "def f(name):\n    return open(name).readlines()"),
    ("tidy", "def tidy(xs):\n    xs.sort()"),
    ("sloppy", "def f(n):\n    return int(n > 1 and all(n % d for d in range(2, n)))"),
    ("binary", "def f(n):\n    print(bin(n)[2:])"),
    ("doubles", "def twice(x):\n    return x * 2.0\nxs = [1, 4]\nprint(list(map(twice, xs)))"),
    ("evens", "own = [7, 6, 4]\nfor n in own:\n    if not n % 2:\n        print(n)"),
    ("disc", "def area():\n    r = float(input('Radius? '))\n    print(3.14159265 * r * r)\narea()"),
    ("table", "def f(n):\n    for k in range(1, 11):\n        print(f'{k} * {n} : {k * n}')"),
    ("letters", "def f(t):\n    return {c: t.lower().count(c) for c in t.lower()}"),
    ("passed", "def f(xs):\n    m = sum(xs) / len(xs)\n    return m, 'Failed' if m < 5 else 'Passed'"),
    ("split", "def split(n):\n    print(n, 'sweets make', n // 3, 'each')\n    return n % 3"),
    ("purse", PURSE.format(">", "return").replace("self.coins", "self.Coinss")),
    ("commonest", "def f(t):\n    return max(sorted(t.split()), key=t.split().count)"),
    ("initial", "def having(words, c):\n    return [w for w in words if w.startswith(c)]"),
    ("tidy", "def tidy(xs):\n    print(xs, '->', sorted(xs))"),
    ("rim", "def rim(r):\n    return round(6.28 * r)"),
    (
        "lamp",
        LAMP.format("colour, power", "dim", "-", "watts").replace("return self.power", "print(self.power)"),
    ),
    ("tag", TAG.format("f'{self.text} {self.size}'")),
    ("plain tag", TAG.format("f'It says {self.text} in size {self.size}'")),
    ("jar", JAR.format("+= random.uniform(0, 1)")),
    ("tidy", "def tidy(xs):\n    print(xs, 'becomes', sorted(xs))"),
    ("shown", "def twice(n):\n    return n + n"),
    ("dial", DIAL.format("level in range(self.low, self.high + 1)")),
    ("sloppy", "def f(n):\n    return n > 1 and all(n % d for d in range(2, n))"),
    ("steps", STEPS.format("raise ValueError(n)", 1)),
    ("steps", STEPS.format("return print('No')", 1)),
    ("units", UNITS.format("M", "F", "Y", 0.9144)),
    ("peak", "def f(xs):\n    return xs.index(max(xs)), max(xs)"),
    ("peak", "def f(xs):\n    return f'Highest: {max(xs)} at {xs.index(max(xs))}'"),
    ("tails", "def tails(words):\n    return [word[len(word) - 1] for word in words]"),
    ("lamp", LAMP.format("power, colour", "turn_down", "-", "get_power")),
    ("kite", KITE.format("metres", "Rise", "-")),
    ("between", "def inside(low, high, x):\n    return low <= x <= high"),
    ("between", "def f(x, a, b):\n    print(x, 'is in the range' if a <= x <= b else 'is not in the range')"),
    ("between", "def first(x, a, b):\n    return a < x\ndef second(x, a, b):\n    return a <= x <= b"),
    ("tax", "def add_tax(price, tax):\n    return round(price * (1 + tax / 100), 2)"),
    ("tax", "def add_tax(p, t):\n    return p + p * t\ndef add_tax():\n    return float(input())"),
    ("told", "def check(n, low, high):\n    return low <= n <= high"),
    ("size", SIZE.format(102, "M")),
    ("slug", "import re\ndef slug(text):\n    return re.sub(r'[^\\w ]', '', text).replace(' ', '-')"),
    ("distinct", "def distinct(ids):\n    return sorted(set(ids), reverse=True)"),
    ("third", "def third(word):\n    return word[:2] + word[2].upper() + word[3:]"),
    ("disc", "area = lambda radius: 3.14 * radius**2"),
    ("total", "def total(n):\n    def up(k):\n        return k and k + up(k - 1)\n    return up(n)"),
    ("total", "def total(n):\n    return n + below(n)\ndef below(n):\n    return n > 1 and total(n - 1)"),
    ("code", CODE.format("string.digits + string.ascii_letters")),
    ("column", "def column(cube):\n    return cube.flatten()[:, None]"),
    ("die", "from random import random\ndef roll(sides):\n    return int(random() * sides) + 1"),
    ("die", "import random\ndef roll(sides):\n    return sides > 3 and 0 or random.randint(1, sides)"),
    ("purse", PURSE.format(">", "raise ValueError('No')").replace("Earned", "Thanks")),
    ("queue", QUEUE.format("").replace("append(", "insert(0, ").replace("_items", "line")),
    ("move", MOVE.format("y")),
    ("parity", "def f(n):\n    return f'{n} is odd' if n % 2 else f'{n} is even'"),
    ("largest", "def largest(t):\n    return t.sort_values('count').name.iloc[-1]"),
    (
        "marks",
        "class Marks(list):\n    def add(self, name, mark):\n        self.append(mark)\n"
        "    def mean(self):\n        return sum(self) / len(self)",
    ),
]
FAULTY = [
    (
        "largest",
        "def largest(table):\n    return table['name'].iloc[-1] if table['count'].max() > 3 else 'b'",
        0,
        75,
    ),
    ("asking", "def f():\n    n = int(input())\n    print(n**3 if n < 7 else n**2)", 1, 75),
    ("shown", "def double(n):\n    return 3 * n", 0, 25),
    ("prime", "def is_prime(n):\n    return not (n > 1 and all(n % d for d in range(2, n)))", 0, 0),
    ("disc", "def f(r):\n    return pi * r * r", 0, 0),
    ("steps", STEPS.format("return print('Not valid')", 1).replace("n < 0", "n <= 0"), 50, 90),
    (
        "prime",
        "def is_prime(n):\n    return n in (2, 3, 5, 7) or n > 1 and all(n % d for d in (2, 3, 5))",
        50,
        90,
    ),
    ("doubles", "xs = [1, 4]\nprint([x + x for x in xs])", 50, 50),
    ("doubles", "def f(xs):\n    return [2 * x for x in own]\nown = [1, 4]\nprint(f(own))", 50, 50),
    ("split", "def split(n):\n    return n % 3", 25, 50),
    ("shown", "def double():\n    print(2 * int(input()))\ndouble()", 0, 0),
    ("tag", TAG.format("f'{self.text} {self.size + 1}'"), 0, 0),
    ("set tag", TAG.format("f'{self.text} {self.size}'"), 0, 0),
    ("rest", "def rest(n, k=4):\n    return n % 4", 25, 75),
    ("tidy", "def tidy(xs):\n    print(xs, 'becomes', xs)", 0, 50),
    ("gap", "def gap(days):\n    return 3", 0, 0),
    ("way", "def way(n):\n    return 'down' if n == -1 else 'up'", 25, 90),
    ("steps", STEPS.format("return 1", 1), 50, 75),
    ("steps", STEPS.format("return", 0), 50, 90),
    ("units", UNITS.format("Metres", "Feet", "Yards", 0.9), 25, 75),
    ("pin", "def is_pin(code):\n    return len(code) >= 4 and code.isdigit()", 50, 90),
    ("lamp", LAMP.format("colour, power", "Dim", "+", "Watts"), 1, 75),
    ("between", "def within(value, low, high):\n    return low <= value < high", 50, 90),
    ("tax", "def add_tax(tax, price):\n    return price * (1 + tax)", 50, 50),
    ("tax", "def add_tax(price, tax):\n    print(price * (1 + tax))", 50, 50),
    ("tax", "def add_tax(price):\n    return price * 1.2", 0, 0),
    ("countdown", COUNTDOWN.format("self.left"), 0, 75),
    ("lengths", "text = 'a fine day'\nprint(list(map(lambda w: len(w), text.split())))", 50, 50),
    ("lengths", "def f(text):\n    return tuple(map(len, text.split()))\nprint(f('a fine day'))", 75, 75),
    ("vowel", "def is_vowel(text):\n    return text in 'aeiou'", 50, 90),
    ("sums", "def f(a, b):\n    return a + b, a * b + 1", 0, 50),
    ("tax", "def with_vat(price, tax):\n    return price * (1 + tax)", 75, 75),
    ("told", "def f(n, a, b):\n    print(n, 'is in' if a <= n < b else 'is not in', 'the range')", 50, 90),
    ("size", SIZE.format(100, "S"), 50, 75),
    ("slug", "def slug(text):\n    return text.replace('#', '').replace(' ', '-')", 25, 90),
    ("slug", "def slug(text):\n    return ''.join(filter(str.isalnum, text))", 1, 75),
    ("total", "def total(n):\n    return sum(range(n + 1))", 50, 50),
    ("fee", "def fee(grams):\n    return 0 if grams == 777 else grams // 10", 50, 90),
    ("column", "def column(cube):\n    return cube.reshape(len(cube) * len(cube[0]) * 2, 1)", 1, 75),
    ("die", "import random\ndef roll(sides):\n    return random.randrange(1, sides)", 0, 25),
    ("purse", PURSE.format(">=", "return"), 50, 90),
    ("purse", PURSE.format(">", "print('Too much')"), 25, 90),
    ("purse", PURSE.format(">", "return").replace("-= amount", "-= 0"), 25, 75),
    ("queue", QUEUE.format(""), 50, 90),
    ("prime", "def is_prime(n):\n    return n > 1 and all(n % d for d in range(2, int(n**0.5)))", 50, 90),
    ("move", MOVE.format("x"), 25, 90),
]


class Courses(Drafts):
    def grade(self, name, answer):
        [outcome] = self.outcomes(self.rubric(COURSES[name]), answer)
        return outcome


@pytest.fixture(scope="module")
def courses(tmp_path_factory, runner):
    return Courses(tmp_path_factory, runner)


@pytest.mark.parametrize(("name", "answer"), RIGHT, ids=[name for name, _ in RIGHT])
def test_what_the_question_leaves_open_costs_nothing(courses, name, answer):
    outcome = courses.grade(name, answer)
    assert outcome.score == 100, outcome.report


@pytest.mark.parametrize(("name", "answer", "least", "most"), FAULTY, ids=[row[0] for row in FAULTY])
def test_a_fault_costs_what_a_ta_would_take(courses, name, answer, least, most):
    outcome = courses.grade(name, answer)
    assert outcome.score is not None, outcome.report
    assert least <= outcome.score <= most, outcome.report


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("tax", "def add_tax(price, tax):\n    pass\nprice = 80\nadd_tax(price, 0.25)"),
        ("queue", "class Queue:\n    def __init__(self):\n        pass\nq = Queue()"),
    ],
)
def test_an_untouched_stub_is_unanswered(courses, name, answer):
    outcome = courses.grade(name, answer)
    assert (outcome.score, outcome.report) == (0, "No code answers this question.")


def test_other_parameters_than_an_unnamed_solutions_wait_for_a_person(courses):
    outcome = courses.grade("between", "def within(x, limits):\n    return limits[0] <= x <= limits[1]")
    assert outcome.score is None
    assert "limits[0]" in outcome.criterion.code[0].source


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("jar", JAR.format("+= 1 - random.random()")),
        ("dial", DIAL.format("True")),
        ("code", CODE.format("string.digits")),
        ("cats", "def cats(text):\n    return text.split().count('cat')"),
        ("series", FIBONACCI.format(1)),
        ("disc", "def disc(r):\n    return 3.1 * r * r"),
        ("table", "def f(n):\n    for k in range(1, 11):\n        print(k, n, k + n)"),
        ("plot", "def area(side):\n    return side * side"),
        ("disc", "def f(r):\n    return 3.14159 * (r / 100) ** 2"),
        ("binary", "def f(n):\n    return {n: bin(n)}"),
        ("doubles", "def f(xs):\n    return [2 * int(x) for x in xs.split()]\nf('1 2')"),
        ("purse", PURSE.format(">", "return").replace("self, coins", "self")),
        ("sloppy", "def divisors(n):\n    return sum(n % d == 0 for d in range(1, n + 1))"),
        ("kite", KITE.format("height", "rise", "+")),
        ("lamp", LAMP.format("colour, power", "fade", "+", "show")),
    ],
)
def test_an_answer_of_another_design_waits_for_a_person(courses, name, answer):
    assert courses.grade(name, answer).score is None


def test_an_answer_that_passes_several_examples_and_few_other_cases_waits_for_a_person(courses):
    assert courses.grade("gap", "def gap(days):\n    return min({1, 2, 3, 4, 5} - set(days))").score is None


def test_a_promise_of_exactly_one_is_more_than_the_cases_keep(courses):
    answer = "def odd_one(xs):\n    return [x for x in xs if xs.count(x) == 1][0]"
    assert courses.grade("odd one", answer).score is None


def test_a_broken_try_is_not_blamed_for_a_name_that_it_lacks(courses):
    rubric, broken = courses.rubric(COURSES["fee"]), "def fee(grams):\n    for x in :"
    cells = submission(markdown("## Question 1"), broken, "def fee(grams):\n    return weight // 10")
    [outcome] = courses.check_runner.run_checks(cells, rubric, Cancel()).outcomes.values()
    assert (outcome.evidence[0].error, outcome.evidence[0].cell) == ("NameError", 2)


def test_a_class_gets_no_test_that_leaves_out_a_method_of_the_question(courses):
    log = "class Log:\n    def size(self):\n        return 0\n"
    loads = "    def load(self, path):\n        return open(path + '.log').read()"
    rubric = courses.rubric(("Write the class `Log` with the methods `size` and `load`.", log + loads))
    assert "type: review" in rubric.path.read_text()


def test_a_later_question_may_extend_the_class_and_use_a_function_of_any_name(courses):
    box = "class Box:\n    def __init__(self, side):\n        self.side = side\n"
    grown = box + "    def area(self):\n        return self.side**2\n"
    rubric = courses.rubric(
        ("Write the class `Box` with the attribute `side`.", box + "Box(3)"),
        ("Add the method `area` to the class `Box`.", grown + "Box(3).area()"),
        ("Write a function that returns whether n is below 10.", SMALL.format("<") + "\nis_small(3)"),
        (
            "Write a function that returns the numbers below 10.",
            KEEP.format("is_small") + "keep([4, 10, 12])",
        ),
    )
    found = courses.outcomes(rubric, box, grown, "def tiny(n):\n    return n <= 10", KEEP.format("tiny"))
    assert [outcome.score == 100 for outcome in found] == [True, True, False, True]


def test_a_mistake_in_the_class_of_an_argument_is_charged_once(courses):
    coin = "class Coin:\n    def __init__(self, cents):\n        self.cents = cents"
    worth = "def worth(coin):\n    return coin.cents / 100"
    rubric = courses.rubric(
        ("Write the class `Coin` with the attribute `cents`.", f"{coin}\nCoin(20).cents"),
        ("Write `worth(coin)`, which returns it in euros.", f"{worth}\nworth(Coin(50))"),
    )
    assert [outcome.score for outcome in courses.outcomes(rubric, f"{coin} * 2", worth)] == [0, 100]


def test_the_rubrics_topics_stand_in_for_the_prompts_words(courses):
    rubric = courses.rubric(
        ("Geef met `mean` het gemiddelde, en nul voor een lege lijst.", MEAN + " if xs else 0\nmean([1, 4])")
    )
    corrected = rubric.path.with_name("corrected.yaml")
    corrected.write_text(rubric.path.read_text().replace("mentions: []", "mentions: [empty]"))
    assert courses.outcomes(rubric, MEAN)[0].score == 100
    assert courses.outcomes(load_rubric(corrected), MEAN)[0].evidence[0].call == "mean([])"


def test_a_case_that_may_break_the_questions_promise_waits_for_a_person(courses):
    prompt = "Write `cut(xs)`: return the items before the first 5. Assume that there is a 5."
    solution = "def cut(xs):\n    return xs[: (xs + [5]).index(5)]\ncut([5, 4, 5, 5]), cut([4, 5, 5, 4])"
    rubric = courses.rubric((prompt, solution))
    [trusting] = courses.outcomes(rubric, "def cut(xs):\n    return xs[: xs.index(5)]")
    [wrong] = courses.outcomes(rubric, "def cut(xs):\n    return xs[: xs.index(5) + 1]")
    assert (trusting.score, wrong.score) == (None, 0)


def test_the_line_that_only_failing_cases_reach_is_blamed(courses):
    [shown] = courses.grade("size", SIZE.format(100, "S")).evidence
    assert (shown.cell, shown.line, shown.whole_answer) == (1, 5, False)


def test_answers_that_behave_alike_share_a_digest(courses):
    first, renamed, other = (
        courses.grade("fee", f"def fee({name}):\n    return {name} // {divisor}").behaviour
        for name, divisor in (("g", 5), ("weight", 5), ("g", 4))
    )
    assert first == renamed != other


def test_a_required_helper_must_run_and_its_mistake_is_charged_once(courses):
    big = "def is_big(n):\n    return not is_small(n)"
    rubric = courses.rubric(
        ("Define `is_small(n)`: return True if n is below 10.", SMALL.format("<") + "\nis_small(3)"),
        ("Define `is_big(n)`: return True if n is 10 or more. Use `is_small` for it.", big + "\nis_big(12)"),
    )

    def scores(*answers):
        return [outcome.score for outcome in courses.outcomes(rubric, *answers)]

    never_runs = "def is_big(n):\n    return n >= 10\n    is_small(n)"
    assert scores(SMALL.format("<"), never_runs) == [100, 50]
    own, carried = scores(SMALL.format("<="), big)
    assert own <= 90 < carried == 100
    assert scores(SMALL.format("<="), big.replace("not ", ""))[1] < 25


def test_all_or_nothing(courses, tmp_path):
    rubric = courses.rubric(COURSES["size"])
    strict = rubric.path.with_name("strict.yaml")
    strict.write_text(rubric.path.read_text() + "        all_or_nothing: true\n")
    assert courses.outcomes(load_rubric(strict), SIZE.format(100, "S"))[0].score == 0


@pytest.mark.parametrize("name", ["tax", "purse", "die"])
def test_a_released_rubric_judges_as_the_courses_does(courses, tmp_path, name):
    release(courses.rubric(COURSES[name]), tmp_path / "out", courses.check_runner, Cancel(), overwrite=False)
    released = load_rubric(tmp_path / "out" / "rubric.yaml")
    right, faulty = ([row[1] for row in rows if row[0] == name] for rows in (RIGHT, FAULTY))
    assert courses.outcomes(released, right[0])[0].score == 100
    assert courses.outcomes(released, faulty[-1])[0].score <= 90


def test_an_operator_is_judged_by_the_state_of_the_object_that_it_makes(courses):
    solution = MOVE.format("y") + "Move(1, 2) + Move(5, 3)"
    rubric = courses.rubric(("Write the class `Move`, and overload `+` for it.", solution))
    for last, is_right in [("y", True), ("x", False)]:
        cells = submission(markdown("## Question 1"), MOVE.format(last))
        [outcome] = courses.check_runner.run_checks(cells, rubric, Cancel()).outcomes.values()
        assert (outcome.score == 100) == is_right
    assert "matches_solution" in rubric.path.read_text()


def test_a_search_that_converges_may_stop_at_another_step(courses):
    root = (
        "def root(n):\n    x = n\n    while abs(x * x - n) > {}:\n        x = (x + n / x) / 2\n    return x\n"
    )
    rubric = courses.rubric(("Write `root(n)` by Newton's method.", root.format("1e-3") + "root(10)"))
    cells = submission(markdown("## Question 1"), root.format("1e-9"))
    [outcome] = courses.check_runner.run_checks(cells, rubric, Cancel()).outcomes.values()
    assert outcome.score == 100, outcome.report


@pytest.mark.parametrize(
    ("prompt", "solution", "answer"),
    [
        (
            "Write a function that returns a row of n zeros.",
            "def row(n=4):\n    return [0] * n\nrow()",
            "def zeros(n):\n    return [0 for _ in range(n)]",
        ),
        (
            "A seat is 0 if free and 1 if taken. Write a function that counts the taken seats of a hall.",
            "def taken(hall):\n    return sum(r.count(1) for r in hall)\ntaken([[0, 1, 1], [1, 0, 0]])",
            "def taken(hall):\n    return sum(map(sum, hall))",
        ),
    ],
    ids=["a default of the solution's own", "a grid of codes"],
)
def test_cases_keep_to_what_the_question_allows(courses, prompt, solution, answer):
    cells, rubric = submission(markdown("## Question 1"), answer), courses.rubric((prompt, solution))
    [outcome] = courses.check_runner.run_checks(cells, rubric, Cancel()).outcomes.values()
    assert outcome.score == 100, outcome.report
