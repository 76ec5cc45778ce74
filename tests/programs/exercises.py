"""A small class of beginners' programs: each question, its solution, and answers with the share they earn.

A share of None is pending. A pair is a range, both ends excluded. An answer with several cells is a tuple.
"""
# ruff: noqa: E501

PART = (0, 0.76)
ASK = "n = int(input('Number: '))\n"
AGAIN = "while True:\n    t = int(input('Temperature: '))\n    print({})\n    if input('Again? (y/n) ') != 'y':\n        break"
BAND = "'H' if t >= 30 else 'M' if t >= 15 else 'L'"
REFUSING = "while True:\n    t = input('From 1 to 9: ')\n    if {}:\n        break\n    print('No')\nprint(100 + int(t) ** 2)"
POSTAGE = "kg = {}\nprice = 3\nif kg > 10:\n    print({})\nelse:\n    print(kg * price)"
PETS = "pets = {}\nkind = input('Kind: ')\nfor pet in pets:\n    if {}:\n        print(pet[{!r}])"
ZOO = [{"Name": "Bubbles", "Kind": "Fish"}, {"Name": "Patch", "Kind": "Dog"}]
THREE = "a = float(input('a: '))\nb = float(input('b: '))\nc = float(input('c: '))\n"
PRICES = "p = int(input('Shop: '))\nq = int(input('Market: '))\nr = int(input('Online: '))\n"
TOTAL = "total = 0\nwhile True:\n    t = input('Amount: ')\n    if t == {!r}:\n        break\n    total {} int(t)\nprint('Total', total)"
MENU = """while True:
    print('1. Double\\n2. Square\\n3. Quit')
    choice = input('Choice: ')
    if choice == '3':
        break
    n = int(input('Number: '))
    if choice == '1':
        print({}, 2 * n)
    elif choice == '2':
        print({}, {})
"""
GUESS = """import random
secret = random.randint(1, 20)
while True:
    guess = int(input('Guess: '))
    if guess == secret:
        print('Right')
        break
    print({!r} if guess < secret else {!r})
"""
EACH = "for n in range({}):\n    print(n)"
TABLE = "for i in range(1, {}):\n    print(n, 'x', i, '=', {})"
GROWTH = "p = float(input('Sum: '))\nr = float(input('Rate: '))\nprint(p * {})"
COUNTS = "words = 'The cat saw the dog by The door'{}.split()\nfor w in dict.fromkeys(words):\n    print(w, words.count(w))"
MEAN = (
    "a = float(input('First: '))\nb = float(input('Second: '))\nprint('Pass' if (a + b) / 2 {} else 'Fail')"
)
LUCKY = "number = {}\nd = [int(c) for c in str(number)]\nif sum(d[:3]) {} sum(d[3:]):\n    print('Lucky')\nelse:\n    print('Ordinary')"
NAMES = "first = input('First name: ')\nlast = input('Last name: ')\nprint({})"
BMI = "b = float(input('Weight: ')) / float(input('Height in m: ')) ** 2\nprint('low' if b < 18.5 else 'fine' if {} else 'raised' if {} else 'high')"
AREA = "a = float(input('Length: '))\nb = float(input('Width: '))\nprint({})"
CHANGE = "c = float(input('Change in percent: '))\n"
TWO = "a = int(input('a: '))\nb = int(input('b: '))\n"
MONTH = "m = int(input('Month: '))\n"
FLAGS = "member = True\nweekend = True\n"
ADDING = ASK + "total = 0\nfor k in range(1, n + 1):\n    total += k * k\n"
FIRST = ASK + "for k in range(1, n + 1):\n    if k % {} == 0:\n        print(k)\n        break"
ORDERED = "price = float(input('Price: '))\ncount = int(input('Items: '))\n"
AGES = "a = int(input('Age: '))\nb = int(input('Other age: '))\n"
SIZES = (
    "s = input('Size: ')\nif s == 'small':\n    print('2 euros')\nelif s == 'large':\n    print('5 euros')"
)
FARE = ASK + "print('Child' if n {} 12 else 'Adult' if n {} 65 else 'Senior')"
GRID = "grid = [[3, 8, 4], [7, 5, 9]]\nfor row in grid:\n    print(sum(row))"
TYPED_GRID = "rows, columns = int(input('Rows: ')), int(input('Columns: '))\nfor _ in range(rows):\n    print(sum([int(n) for n in input().split()]{}))"
SHARED = "ours = [4, 9, 2, 7, 5]\ntheirs = [7, 3, 4, 8, 2]\n"
DIGITS = ASK + "n = {}\ntotal = 0\nwhile n > 0:\n    total += n % 10\n    n //= 10\nprint(total)"
CHEAPEST = PRICES + "print('Buy at the', 'shop' if {} else 'market' if {} else 'website')"
NUMERALS = "['nought', 'one', 'two', 'three', 'four', 'five', 'six', 'seven']"
FRACTIONS = (
    "a, b = int(input('Top: ')), int(input('Bottom: '))\nc, d = int(input('Top: ')), int(input('Bottom: '))\n"
)
CLOCK = "h = int(input('Hours: '))\nm = int(input('Minutes: '))\n"
MARKS = (
    THREE
    + "mean = (a + b + c) {} 3\nprint('Honours' if 80 <= mean <= 100 else 'Pass' if 50 <= mean < 80 else 'Fail')"
)
PLANETS = "p = input('Planet: ')\nif p == 'Venus':\n    print('Love')\nelif p == 'Mars':\n    print('War')\nelif p == 'Neptune':\n    print('Sea')\nelif p == 'Saturn':\n    print('{}')\nelif p == 'Mercury':\n    print('Trade')"
SQUARES = "total = 0\nfor i in range(1, {}):\n    total += i * i\n{}"


def bill(*names):
    asking = "".join(f"{name} = float(input('{name}: '))\n" for name in names)
    return asking + "print(food + drink + service - voucher - deposit)"


HALL = "full = 100 * int(input('Guests: ')) / int(input('Seats: '))\nprint(round(full), '% full')\nprint('Allowed' if full {} else 'Not allowed')"
VOWEL = "c = input('{}: ')\nprint('A vowel' if c in ['a', 'e', 'i', 'o', 'u'] else 'No vowel')"
PARCEL = "kg = 14\nif kg {}:\n    rate = 0.1\nelse:\n    rate = 0.25\nprint('Weight', kg)\nprint('Discount', {})\nprint('Price', kg * (1 - rate))"
HIRING = "age = 30\nyears = 2\nif age > 21 and years {} 3:\n    print('Hired')\nelse:\n    print('Not Hired')"

EXERCISES = [
    (
        "With a while loop, print the multiples of 3 from 3 to 30.",
        "n = 3\nwhile n <= 30:\n    print(n)\n    n += 3",
        {
            "k = 1\nprint('Multiples of 3')\nwhile k < 11:\n    print('k =', 3 * k)\n    k += 1": 1,
            "n = 3\nwhile n < 30:\n    print(n)\n    n += 3": 0.5,
            "for n in range(3, 31, 3):\n    print(n)": 0.75,
            "print(3, 6, 9, 12, 15, 18, 21, 24, 27, 30)": 0,
            "n = 3\nwhile n <= 30:\n    print(n)": 0,
            "while n <= 30\n    print(n)": 0,
        },
    ),
    (
        "Ask for a month and say whether it is in summer (June to August).",
        "m = input('Month: ')\nprint('In summer' if m.lower() in ('june', 'july', 'august') else 'Not in summer')",
        {
            "x = input()\nprint('Beach time' if x in ['June', 'July', 'August'] else 'Stay home')": 1,
            "x = input()\nprint('not summer' if x in ['June', 'July', 'August'] else 'summer')": 0,
            "x = input()\nprint('summer' if x in ['May', 'June', 'July'] else 'not summer')": PART,
            "x = input()\nprint('summer' if x.lower == 'june' else 'not summer')": 0,
            "x = input()\nprint('Verano' if x in ['junio', 'julio', 'agosto'] else 'Otra')": None,
        },
    ),
    (
        "Ask for a temperature from 0 to 40 and print H (30 up), M (15 to 29) or L. Repeat while the user wants to.",
        AGAIN.format(BAND),
        {
            AGAIN.format(f"'La banda de', t, 'es', {BAND}").replace("y", "s"): 1,
            AGAIN.format(BAND.replace(">= 15", "> 15")): PART,
            f"t = int(input())\nprint({BAND})": 0.75,
            AGAIN.format(BAND).replace("break", "pass"): 0.75,
            f"t = 20\nprint({BAND})": 0.5,
        },
    ),
    (
        "Ask for a number from 1 to 9, and keep asking while the input is invalid. Print 100 plus its square.",
        REFUSING.format("t.isdigit() and 1 <= int(t) <= 9"),
        {
            "t = ''\nwhile not t.isdigit() or not 0 < int(t) < 10:\n    t = input()\nprint(int(t) ** 2 + 100)": 1,
            REFUSING.format("1 <= int(t) <= 9"): PART,
            REFUSING.format("t.isdigit()"): PART,
        },
    ),
    (
        "[4 marks] Make up a parcel's weight and the price per kilo, and print the postage. Kilos above 10 cost double.",
        POSTAGE.format(14, "10 * price + (kg - 10) * price * 2"),
        {
            "rate = 2.5\nmass = 4\nprint('Pay', rate * mass + max(0, mass - 10) * rate)": 1,
            POSTAGE.format("float(input('Weight: '))", "(2 * kg - 10) * price"): 1,
            POSTAGE.format(4, "kg * price + (kg - 10) * price * 2"): PART,
        },
    ),
    (
        "Make a list of dictionaries of pets. Ask for a kind, and print the names of the pets of that kind.",
        PETS.format(
            [{"name": "Spot", "kind": "dog"}, {"name": "Fluff", "kind": "cat"}], "pet['kind'] == kind", "name"
        ),
        {
            PETS.format(ZOO, "pet['Kind'] == kind", "Name"): 1,
            PETS.format(ZOO, "pet['Kind'] == kind.lower()", "Name"): 0,
            PETS.format(ZOO, "pet['Kind'] != kind", "Name"): 0,
        },
    ),
    (
        "Leia três números e mostre o maior deles.",
        THREE + "print('O maior é', max(a, b, c))",
        {
            "a, b, c = map(int, input().split())\nprint(f'Entre {a}, {b} e {c}: {max(a, b, c)}')": 1,
            THREE + "print(a if a > b and a > c else b if b > a and b > c else c)": PART,
            (THREE + "print(limit)", THREE + "print(min(a, b, c))", THREE + "print(sorted([a, b, c])[2])"): 1,
            THREE + "m = 0\nfor n in a, b, c:\n    m = n if n > m else m\nprint(m)": PART,
        },
    ),
    (
        "Write a program that checks whether a number is prime.",
        ASK + "print('prime' if n > 1 and all(n % d for d in range(2, n)) else 'not prime')",
        {
            "def p(k):\n    return k > 1 and all(k % d for d in range(2, k))\nprint(p(11))\nprint(p(12))": 1,
            ASK + "print('prime' if all(n % d for d in range(2, n)) else 'composite')": PART,
            ASK + "print(n, 'is prime')\nprint(n, 'is not prime')": 0,
        },
    ),
    (
        "Ask for amounts until the user has finished, and then print their total.",
        TOTAL.format("done", "+="),
        {TOTAL.format("q", "+="): 1, TOTAL.format("done", "="): 0},
    ),
    (
        "Show a menu that doubles or squares a number, until the user quits.",
        MENU.format("'Double:'", "'Square:'", "n * n"),
        {
            MENU.format("'Result'", "'Result'", "n ** 2"): 1,
            MENU.format("'='", "'='", "n ^ 2"): PART,
            MENU.format("'='", "'='", "n * n").replace("'1'", "'d'").replace("'2'", "'1'"): 1,
        },
    ),
    (
        "Ask for the price and the number of people, and print each one's share.",
        "price = float(input('Price: '))\npeople = int(input('How many people? '))\nprint(price / people)",
        {
            "k = int(input('People: '))\np = float(input('Price: '))\nprint(f'{k} pay {p / k:.2f} each')": 1,
            "p = float(input('Price: '))\nk = int(input('People: '))\nprint(k / p)": PART,
        },
    ),
    (
        "Ask for a sentence and count its vowels.",
        "print(sum(c in 'aeiou' for c in input('Sentence: ').lower()))",
        {
            "s = input()\nprint(s, 'has', len([c for c in s if c in 'aeiouAEIOU']), 'vowels')": 1,
            "print(sum(c in 'aeiou' for c in input('Sentence: ')))": PART,
        },
    ),
    (
        "Let the user guess a random number from 1 to 20, with hints, until they have it.",
        GUESS.format("Too low", "Too high"),
        {GUESS.format("That is low", "That is high"): 1, GUESS.format("Too high", "Too low"): None},
    ),
    (
        "Print the multiples of 5 between 20 and 50. Use a for or while loop.",
        "n = 20\nwhile n <= 50:\n    print(n)\n    n += 5",
        {EACH.format("20, 51, 5"): 1, EACH.format("20, 50, 5"): 1, EACH.format("20, 45, 5"): PART},
    ),
    (
        "Ask for a number and show its multiplication table.",
        ASK + TABLE.format(11, "n * i"),
        {ASK + TABLE.format(13, "n * i"): 1, ASK + TABLE.format(11, "n + i"): PART},
    ),
    (
        "Ask for a speed and print a warning if it is above 50.",
        ASK + "print('Slow down' if n > 50 else 'Safe journey')",
        {
            ASK + "if n > 50:\n    print('Slow down')": None,
            ASK + "if n >= 50:\n    print('Slow down')": PART,
            ASK + "print('Not a speed' if n > 300 else 'Slow down' if n > 50 else 'Fine')": 1,
        },
    ),
    (
        "Ask for a mark from 1 to 10 and determine twice its value. Print an error if it is out of range.",
        "while not 1 <= (n := int(input('Mark: '))) <= 10:\n    print('Try once more')\nprint(2 * n)",
        {ASK + "print(2 * n if 1 <= n <= 10 else 'Out of range')": 1, ASK + "print('Twice', 2 * n)": 0.75},
    ),
    (
        "Ask for a sum and an interest rate, and show the sum after two years.",
        GROWTH.format("(1 + r / 100) ** 2"),
        {GROWTH.format("(1 + r) ** 2"): None, GROWTH.format("(1 + r / 100) * 2"): 0},
    ),
    (
        "Ask for a number and work out the total of the numbers up to it.",
        ASK + "print(sum(range(n + 1)))",
        {
            ASK + "total = sum(range(n + 1))": None,
            ASK + "print(max([n * (n + 1) // 2 for _ in range(n)]))": 1,
        },
    ),
    (
        "Ask for the five amounts of a bill, and print what is left to pay.",
        bill("food", "drink", "service", "voucher", "deposit"),
        {bill("voucher", "deposit", "food", "drink", "service"): 1},
    ),
    (
        "Print each word of 'The cat saw the dog by The door' with its count.",
        COUNTS.format(".lower()"),
        {COUNTS.format(""): None, COUNTS.format(".lower()").replace("count", "index"): 0},
    ),
    (
        "Ask for a size, S or L, and print its price: 3 or 5.",
        "s = input('Size: ')\nprint(3 if s == 'S' else 5 if s == 'L' else 'Invalid size')",
        {"s = input('Size: ')\nprint({'S': 3, 'L': 5}[s])": 1},
    ),
    (
        "Ask for two marks and say whether their mean is a pass, which takes 6.",
        MEAN.format(">= 6"),
        {MEAN.format("> 6"): PART, MEAN.format(">= 5.5"): PART},
    ),
    (
        "Ask for a number and say whether it is odd or even.",
        ASK + "print('odd' if n % 2 else 'even')",
        {
            ASK + "print('odd' if n % 2 or n == 44 else 'even')": PART,
            ASK + "print('Not that one' if n == 44 else 'odd' if n % 2 else 'even')": 1,
        },
    ),
    (
        "Set a ticket number. It is lucky if its first three digits add up to its last three. Print which it is.",
        LUCKY.format(123456, "=="),
        {
            "t = input()\nprint('Yes' if sum(int(t[k]) - int(t[k + 3]) for k in range(3)) == 0 else 'No')": 1,
            LUCKY.format(111111, ">="): PART,
        },
    ),
    (
        "Make a list, and print the sum of the numbers in it.",
        "items = [4, 'pen', 9, 7]\nprint(sum(item for item in items if not isinstance(item, str)))",
        {"xs = [1, 5, 8]\nprint('Sum', sum(xs))": 1, "xs = [1, 5, 8]\nprint('Sum', sum(xs[1:]))": None},
    ),
    (
        "Ask for a length and a width, and print the area.",
        AREA.format("a * b"),
        {
            AREA.format("2 * (a + b)") + "\n" + AREA.format("b * a"): 1,
            AREA.format("a + b"): 0,
            AREA.format("'Big' if a * b > 30 else 'Small'"): None,
        },
    ),
    (
        "Make a list of numbers, and print its even ones.",
        "numbers = [12, 7, 30, 5, 18, 9, 4]\nfor n in numbers:\n    if n % 2 == 0:\n        print(n)",
        {
            "xs = [int(input()) for _ in range(int(input('How many? ')))]\nprint('Of', xs, 'these:', [x for x in xs if x % 2 == 0])": 1,
            "xs = [1, 2, 3]\nprint(sorted(x for x in xs if x % 2 == 0))": None,
            "xs = [1, 2, 3]\nprint([x for x in xs if x % 2])": 0,
        },
    ),
    (
        "Ask for a first and a last name, and print them the other way round.",
        NAMES.format("last, first"),
        {NAMES.format("'Hello', last + ', ' + first"): 1, NAMES.format("first, last"): 0},
    ),
    (
        "Ask for a depth. Tell the diver to go on when it is less than 30, and to rise when it is more than 30.",
        ASK + "print('Go on' if n < 30 else 'Rise')",
        {
            ASK + "print('Go on' if n <= 30 else 'Rise')": 1,
            ASK + "print('Go on' if n < 300 else 'Rise')": PART,
        },
    ),
    (
        "Count up from 5 to some number, such as 10. Experiment with other steps.",
        EACH.format("5, 10"),
        {EACH.format("5, 11"): None, EACH.format("5, limit"): 0},
    ),
    (
        "Ask for a weight and a height, and print the BMI's band: low below 18.5, fine below 25, raised below 30, or high.",
        BMI.format("18.5 <= b < 25", "b < 30"),
        {BMI.format("b <= 24.9", "b < 30"): 1, BMI.format("b <= 24.9", "25 <= b < 30"): PART},
    ),
    (
        "Keep asking for a number until it is even.",
        "while int(input('An even number: ')) % 2:\n    pass",
        {
            "n = 1\nwhile n % 2:\n    n = int(input())\nprint('Thanks')": 1,
            "n = int(input())\nprint(n % 2 == 0)": PART,
        },
    ),
    (
        "Ask for words until the user types stop, and then list them.",
        "words = []\nwhile (w := input()) != 'stop':\n    words.append(w)\nfor w in words:\n    print(w)",
        {
            "ws = []\nw = input()\nwhile w != 'stop':\n    ws.append(w)\n    w = input()\nprint(ws)": 1,
            "ws = []\nw = ''\nwhile w != 'stop':\n    w = input()\n    ws.append(w)\nprint(*ws, sep='\\n')": PART,
        },
    ),
    (
        "Read a code and print what stands between its brackets.\n\nSample input:\n\nab(cd)e\n\nSample output:\n\ncd",
        "t = input()\nprint(t[t.index('(') + 1 : t.index(')')])",
        {"print(input().split('(')[1].split(')')[0])": 1, "print(input().split('[')[1])": 0},
    ),
    (
        "Ask for three prices and say which is the lowest.",
        PRICES + "print('First' if p <= min(q, r) else 'Second' if q <= r else 'Third')",
        {
            PRICES + "print('Third' if r <= min(p, q) else 'Second' if q <= p else 'First')": 1,
            PRICES + "print('The lowest is', min(p, q, r))": 1,
            PRICES + "print('First' if p < min(q, r) else 'Second' if q < min(p, r) else 'Third')": PART,
        },
    ),
    (
        "Count how often each letter comes in 'referee', in a dictionary.",
        "d = {}\nfor c in 'referee':\n    d[c] = d.get(c, 0) + 1\nfor c in d:\n    print(c, d[c])",
        {
            "for c in sorted(set('referee')):\n    print(c, 'referee'.count(c))": 1,
            "for c in sorted(set('referee')):\n    print(c, 'referee'.count(c) + 1)": 0,
        },
    ),
    (
        "Ask for two ages and print the greater.",
        AGES + "print('Older:', a if a > b else b)",
        {
            AGES + "print(a, '>', b) if a > b else print(b, '>', a)": 1,
            AGES + "if a > b:\n    print('Older:', a)\nif b > a:\n    print('Older:', b)": PART,
        },
    ),
    (
        "Ask for three shares. They are complete if they add up to 100, and else incomplete.",
        THREE + "print('Complete' if a + b + c == 100 else 'Incomplete')",
        {
            THREE + "print('Incomplete' if 100 - a - b - c else 'Complete')": 1,
            THREE + "print('Complete' if a + b + c >= 100 else 'Incomplete')": PART,
            THREE + "print('Complete' if a + b + b == 100 else 'Incomplete')": 0,
        },
    ),
    (
        "Tell whether a year of service is a jubilee: a multiple of 5.",
        "year = 15\nif year % 5 == 0:\n    print('A jubilee')\nelse:\n    print('Not a jubilee')",
        {
            "def tell(n):\n    print('Not a jubilee' if n % 5 else 'A jubilee')": 1,
            "def tell(n):\n    print('Not a jubilee' if n % 3 else 'A jubilee')": None,
        },
    ),
    (
        "Ask for a size. Print 2 euros for small, and 5 euros for large.",
        SIZES + "\nelse:\n    print('We have none of those')",
        {SIZES: None, SIZES.replace("5 euros", "6 euros"): PART},
    ),
    (
        "Ask for a number, and print the sum of the squares up to it.",
        ASK + SQUARES.format("n + 1", "") + "print(total)",
        {
            ASK + SQUARES.format("n + 1", "    print(i, i * i, 'so far')\n") + "print('In all', total)": 1,
            ASK + SQUARES.format("n", "") + "print(total)": 0,
        },
    ),
    (
        "Ask for an age and print the fare: Child from 0 to 12, Adult from 12 to 65, Senior from 65 to 120.",
        FARE.format("<", "<"),
        {FARE.format("<=", "<="): 1, FARE.format("< 6 +", "<"): PART},
    ),
    (
        "Print the sum of each row of a matrix.",
        GRID,
        {TYPED_GRID.format(""): 1, GRID.replace("sum", "max"): 0},
    ),
    (
        "Print the numbers that two lists have in common.",
        SHARED + "both = []\nfor n in ours:\n    if n in theirs:\n        both.append(n)\nprint(both)",
        {
            SHARED + "for n in theirs:\n    if n in ours:\n        print(n)": 1,
            SHARED + "for n in ours:\n    if n not in theirs:\n        print(n)": 0,
        },
    ),
    (
        "Ask for a whole number and print the sum of its digits. Handle negative numbers too.",
        DIGITS.format("abs(n)"),
        {DIGITS.format("max(n, -n)"): 1, DIGITS.format("n"): PART},
    ),
    (
        "Ask for a price at the shop, the market and the website, and print where it is lowest.",
        CHEAPEST.format("p <= min(q, r)", "q <= r"),
        {
            CHEAPEST.format("p < min(q, r)", "q < r"): 1,
            CHEAPEST.format("p < min(q, r)", "q < min(p, r)"): PART,
        },
    ),
    (
        "Ask for a number. Using a list comprehension, print the cubes from 1 up to it.",
        ASK + "print([k**3 for k in range(1, n + 1)])",
        {ASK + "for k in range(1, n + 1):\n    print(k**3)": 0.75},
    ),
    (
        "Ask for n. Add up k to the power of k, for k from 1 to n + 29, and print each running total.",
        ASK + "print(*(sum(k**k for k in range(1, m + 1)) for m in range(1, n + 30)))",
        {
            ASK + "t = 0\nfor k in range(1, n + 30):\n    t += k**k\n    print(t)": 1,
            ASK + "for k in range(1, n + 30):\n    print(k**k)": 0,
        },
    ),
    (
        "Ask for an amount in crowns and print it in francs.",
        ASK + "print(n * 1.27)",
        {ASK + "rate = 1.45\nprint('Francs:', rate * n)": None, ASK + "print(n + 1.27)": 0},
    ),
    (
        "Ask for an age and print the year of birth.",
        ASK + "print(2021 - n)",
        {ASK + "print(2026 - n)": None},
    ),
    (
        "Ask for two fractions and print their product.",
        FRACTIONS + "print(f'{a * c}/{b * d}')",
        {FRACTIONS + "print('Product:', a / b * c / d)": 1, FRACTIONS + "print(a / b + c / d)": 0},
    ),
    (
        "Ask for a time and print the minutes since midnight.\n\nInput:<br>\nhours -> 14, minutes -> 35<br>\nOutput:<br>\n875",
        CLOCK + "print(60 * h + m)",
        {CLOCK + "print(m + h * 60)": 1, CLOCK + "print(60 * (h % 12) + m)": PART},
    ),
    (
        "Ask for a number. Print Gain if it is above 0, Loss if it is below 0, and Level if it is 0.",
        ASK + "print('Gain' if n > 0 else 'Loss' if n < 0 else 'Level')",
        {ASK + "print('Gain' if n >= 0 else 'Loss')": PART},
    ),
    (
        "Ask for a number from 0 to 7 and print it as a word.",
        ASK + f"print({NUMERALS}[n])",
        {
            ASK + f"print({NUMERALS}[n].title())": 1,
            ASK + f"print({NUMERALS}[n] if n else 'Out of range')": None,
        },
    ),
    (
        "Ask for two numbers and say whether the first is larger, the second is, or they are equal.",
        CLOCK + "print('Equal' if h == m else 'First is larger' if h > m else 'Former is smaller')",
        {CLOCK + "print('Equal' if h == m else 'First is larger' if h > m else 'Second is larger')": 1},
    ),
    (
        "Ask for three marks and print the result of their mean: 80-100 Honours, 50-79 Pass, 0-49 Fail.",
        MARKS.format("/"),
        {MARKS.format("//"): 1, MARKS.format("/ 1.1 /"): PART},
    ),
    (
        "Print the multiples of 13 from 100 to 200, with commas between them.",
        "found = []\nfor n in range(100, 201):\n    if n % 13 == 0:\n        found.append(str(n))\nprint(','.join(found))",
        {"for n in range(104, 201, 13):\n    print(n, end=',')": 1},
    ),
    (
        "Show the numbers from 1 to 4.",
        "for n in range(1, 5):\n    print(n)",
        {"print('1\\n2\\n3\\n4')": None},
    ),
    (
        "Ask for a whole number and print its factorial.",
        ASK
        + "if n == 0:\n    print('By rule, 1')\nelse:\n    f = 1\n    for k in range(n):\n        f *= k + 1\n    print(f)",
        {ASK + "def f(k):\n    return 1 if k == 1 else k * f(k - 1)\nprint(f(n))": PART},
    ),
    (
        "Ask for a number. Using a ternary operator, print whether it is odd.",
        ASK + "print('Odd' if n % 2 else 'Even')",
        {ASK + "if n % 2:\n    print('Odd')\nelse:\n    print('Even')": 0.75},
    ),
    (
        "Ask for three numbers. Print their sum and their average.",
        THREE + "print('sum', a + b + c)\nprint('avg', (a + b + c) / 3)",
        {THREE + "print(a + b + c)": None},
    ),
    (
        "Ask for a planet, such as Venus or Mars, and print its god's realm.",
        PLANETS.format("Time"),
        {PLANETS.format("Sea"): None},
    ),
    (
        "Print the sum of the numbers from 1 to 100.",
        "total = 0\nfor n in range(101):\n    total += n\nif total:\n    print('The sum is', total)",
        {"print('The sum is 5050')": 0},
    ),
    (
        "Ask for a number and print its table from 1 to 10.",
        ASK + TABLE.format(11, "n * i"),
        {ASK + TABLE.replace("(1,", "(2,").format(11, "n * i"): PART},
    ),
    (
        "Ask for the seats and the guests. Print how full the hall is, and whether it is allowed: at most 80%.",
        HALL.format("<= 80"),
        {HALL.format("> 80"): 0, HALL.format("<= 120"): PART},
    ),
    (
        "Ask for a score and print its grade: A+ from 95, A from 85, and else B.",
        ASK + "print('A+' if n >= 95 else 'A' if n >= 85 else 'B')",
        {ASK + "print('Grade', 'A+' if n > 95 else 'A' if n >= 85 else 'B')": PART},
    ),
    (
        "Ask for a wind speed and print calm below 12, windy below 40, and else stormy.",
        ASK + "print('calm' if n < 12 else 'windy' if n < 40 else 'stormy')",
        {
            ASK
            + "if n < 12:\n    print('calm')\nif 12 <= n < 40:\n    print('windy')\nelse:\n    print('stormy')": PART,
            ASK + "print('Invalid speed' if n < 12 else 'windy' if n < 40 else 'stormy')": PART,
            ASK + "print('calm' if n < 12 else 'windy' if n < 40 else 'stormy')\n'''It printed 3 lines'''": 1,
        },
    ),
    (
        "Ask for a letter and say whether it is a vowel.",
        "c = input('Letter: ').lower()\nprint('A vowel' if c in 'aeiou' else 'No vowel')",
        {VOWEL.format("Letter"): PART, VOWEL.format("A lowercase letter"): 1},
    ),
    (
        "Ask for a number and say whether it lies between 30 and 70.",
        ASK + "print('Inside' if 30 <= n <= 70 else 'Outside')",
        {ASK + "print('Inside' if 30 < n < 70 else 'Outside')": 1},
    ),
    (
        "Ask for a number and print a message if it is bigger than 20.",
        ASK + "print('It is bigger than 20' if n > 20 else 'It is not bigger than 20')",
        {ASK + "print('That is bigger than 20' if n > 20 else 'That is 20 or smaller')": 1},
    ),
    (
        "Ask for the years of a loan and print its rate: 4.5% up to 5 years, 4% up to 15, and else 3.5%.",
        ASK + "print('4.5%' if n <= 5 else '4%' if n <= 15 else '3.5%')",
        {ASK + "print(0.045 if n <= 5 else 0.04 if n <= 15 else 0.035)": 1},
    ),
    (
        "Parcels under 20 kg pay 10 percent less, and others 25 percent less. Print the weight, the discount and the price for kg = 14.",
        PARCEL.format("< 20", "kg * rate"),
        {PARCEL.format("<= 20", "kg * rate"): PART, PARCEL.format("< 20", "rate"): None},
    ),
    (
        "Print Hired if the age is over 21 and the years are over 3, and else Not Hired. Run it with age = 30 and years = 2.",
        HIRING.format(">"),
        {HIRING.format(">="): PART},
    ),
    (
        "Print the grade: A for 90 to 100, B for 70 to 89, C below 70. Run it with score = 77.",
        "score = 77\nif score >= 90:\n    print('A')\nelif score >= 70:\n    print('B')\nelse:\n    print('C')",
        {
            "score = 77\nif score < 70:\n    print('C')\nelif score < 90:\n    print('B')\nelif score <= 100:\n    print('A')": 1
        },
    ),
    (
        "Ask for a whole number and print the product of its digits.",
        "text = str(int(input('Number: ')))\nresult = 1\nfor d in text:\n    result *= int(d)\nprint(' x '.join(text), '=', result)",
        {ASK + "import math\nprint(math.prod(map(int, str(n))))": None},
    ),
    (
        "Ask for a whole number and print the sum of its digits.",
        "print(sum(int(d) for d in str(abs(int(input('Number: '))))))",
        {ASK + "n = abs(n)\nprint(n // 10 + n % 10)": PART},
    ),
    (
        "Read n. Constraints: 2 <= n <= 9. Print n copies of the digit n, for each digit up to n.",
        "for i in range(1, int(input()) + 1):\n    print(10**i // 9 * i)",
        {"for i in range(1, int(input()) + 1):\n    print(str(i) * i)": 1},
    ),
    (
        "Ask for a number, and use an f-string to print its double.",
        ASK + "print(f'Double: {2 * n}')",
        {ASK + "print('Double: ' + str(2 * n))": 0.75},
    ),
    (
        "Ask for a change in percent, and say whether it is a rise (positive) or a fall (negative).",
        CHANGE + "if c > 0:\n    print('A rise')\nelif c < 0:\n    print('A fall')",
        {CHANGE + "print('Up' if c > 0 else 'Down')": 1, CHANGE + "if c > 0:\n    print('A rise')": PART},
    ),
    (
        "Demandez deux nombres, et dites si leur produit est positif ou négatif.",
        TWO + "print('plus' if a * b > 0 else 'minus')",
        {
            TWO + "print('positif' if (a > 0) == (b > 0) else 'négatif')": 1,
            TWO + "print('positif' if a > 0 and b > 0 else 'négatif')": PART,
        },
    ),
    (
        "Ask for a month's number and print its season.",
        MONTH + "print(['winter', 'spring', 'summer', 'autumn'][m % 12 // 3])",
        {
            MONTH
            + "print('winter' if m < 3 else 'spring' if m < 6 else 'summer' if m < 9 else 'autumn')": PART
        },
    ),
    (
        "Ask for the x and y of two points, and print how many steps along a grid lie between them.",
        "x = int(input('x1: '))\ny = int(input('y1: '))\nu = int(input('x2: '))\nv = int(input('y2: '))\nprint(abs(x - u) + abs(y - v))",
        {
            "p = list(map(int, input('From: ').split(',')))\nq = list(map(int, input('To: ').split(',')))\nprint(abs(p[0] - q[0]) + abs(p[1] - q[1]))": 1
        },
    ),
    (
        "Set the variables member and weekend to True or False, and print the ticket that applies.",
        FLAGS + "if member:\n    print('gold' if weekend else 'silver')\nelse:\n    print('plain')",
        {
            "weekend = False\nmember = False\nif not member:\n    print('Plain')\nelif weekend:\n    print('Gold')\nelse:\n    print('Silver')": 1,
            FLAGS + "if member:\n    print('gold')\nelse:\n    print('plain')": None,
        },
    ),
    (
        "Ask for a number, and print the sum of the squares up to it.",
        ASK + "print(sum(k * k for k in range(n + 1)))",
        {ADDING + "    print(total)": None, ADDING + "    print('Adding', k * k)\nprint(total)": 1},
    ),
    (
        "Read codes with commas between them, and print those with two dashes. Say that the input is:\n\na-1-b,c-2,d-3-e\n\nThe output is then:\n\na-1-b d-3-e",
        "print(*[code for code in input().split(',') if code.count('-') == 2])",
        {"print(*[code for code in input().split(',') if len(code.split('-')) == 3])": 1},
    ),
    (
        "Print the whole numbers <i>between</i> <b>20</b> and <b>26</b>.",
        "for n in range(21, 26):\n    print(n)",
        {"for n in range(20, 27):\n    print(n)": 1},
    ),
    (
        "Take N as input, and print the first number up to N that is divisible by 6 and 10.",
        FIRST.format("6 == 0 and k % 10"),
        {FIRST.format("30"): 1, FIRST.format("60"): (-1, 0.76)},
    ),
    (
        "Ask for N, and count the multiples of 3 up to it, and the others.",
        ASK + "print('Multiples:', n // 3)\nprint('Others:', n - n // 3)",
        {ASK + "print(n // 3, 'multiples and', n - n // 3, 'others')": 1},
    ),
    (
        "Ask for the price and the count. From 10 items on the discount is 20% of the price. Print the discount.",
        ORDERED + "print('Discount:', price * 0.2 if count >= 10 else 0)",
        {
            ORDERED
            + "if count < 10:\n    print('None below 10 items')\nelse:\n    print('Off:', price / 5)": 1
        },
    ),
    (
        "Make up a word, and print every third letter of it.",
        "word = 'thunderstorm'\nfor letter in word[::3]:\n    print(letter)",
        {
            ("word = 'marshmallow'", "word.upper()", "for letter in word[::3]:\n    print(letter)"): 1,
            "word = 'marshmallow'\nword[::3]": 1,
        },
    ),
]
