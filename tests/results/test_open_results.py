"""Results that differ from the solution's, and yet may be what the question asks for."""

import pytest

from tests.notebooks import code


def test_a_result_of_typed_input_is_not_wrong(assignment):
    sheet = assignment("", ("Create an empty set called orders.", "orders = set()"))
    sheet.assert_marks({"orders = set()\norders.add(input('Product: '))": None, "orders = {1}": 0})


def test_a_result_that_reads_the_clock_is_open(assignment):
    sheet = assignment("import time", ("Show the year.", "print(time.strftime('%Y', time.localtime()))"))
    assert sheet.rubric.tests[0].test.parameters["open"]
    sheet.assert_marks({"print(time.strftime('%Y', time.localtime(10**8)))": None})


def test_a_text_may_be_finished_as_it_is_printed(assignment):
    sheet = assignment(
        "words = ['a', 'fine', 'day']",
        ("Join the words and end them.", "s = ' '.join(words) + '.'\nprint(s)"),
    )
    sheet.assert_marks({"t = ' '.join(words)\nprint(t + '.')": 10, "t = ' '.join(words)\nprint(t)": None})


def test_items_may_be_listed_once_each(assignment):
    given = "words = 'to be or not to be a bee'.split()"
    sheet = assignment(given, ("Find the words of two letters.", "[w for w in words if len(w) == 2]"))
    sheet.assert_marks({"{w for w in words if len(w) == 2}": None, "{w for w in words if len(w) > 2}": 0})


def test_a_function_may_ignore_letter_case_unless_told(assignment):
    source = "def has_owl(text):\n    return 'owl' in text{}\nhas_owl('Is there an owl here?')"
    sheet = assignment("", ("Write a function that tells if the word owl is in a text.", source.format("")))
    sheet.assert_marks({source.format(".lower()"): 10})


def test_a_functions_message_may_have_other_capitals(assignment):
    source = "def check(n):\n    return {!r} if n > 9 else {!r}\ncheck(12)"
    prompt = 'Write a function that returns "Too Big" above 9, and "All Good" in all other cases.'
    sheet = assignment("", (prompt, source.format("Too Big", "All Good")))
    sheet.assert_marks({source.format("Too big", "All good"): 10, source.format("All Good", "Too Big"): 0})


SHOP = """import numpy as np
import pandas as pd
sales = pd.DataFrame({
    'shop': ['east', 'west', 'east', 'west', 'east', 'west', 'east'],
    'item': ['tea', 'tea', 'jam', 'oil', 'oil', 'jam', 'tea'],
    'price': [3.1, 4.7, 2.9, 8.3, 7.7, None, 3.3],
})"""


def test_an_answer_of_another_form_is_no_proof_of_a_mistake(assignment):
    sheet = assignment(
        SHOP, ("Does the east shop sell only tea?", "sales[sales.shop == 'east'].item.unique()")
    )
    sheet.assert_marks(
        {
            "(sales[sales.shop == 'east'].item == 'tea').all()": None,
            "pd.crosstab(sales.shop, sales.item)": None,
            "sales.shop.unique()": 0,
            "sales.head()": 0,
        }
    )


def test_worked_out_numbers_count_in_any_layout(assignment):
    solution = "for _, rows in sales.groupby('shop'):\n    print(rows.price.describe())"
    sheet = assignment(SHOP, ("Describe the prices of each shop.", solution))
    sheet.assert_marks(
        {"sales.groupby('shop').price.describe()": 10, "sales.groupby('item').price.describe()": None}
    )


def test_the_groups_of_a_test_may_come_in_either_order(assignment):
    given = "from scipy.stats import ttest_ind, ttest_rel\na, b = [3, 5, 4, 8], [6, 9, 7, 12]"
    sheet = assignment(given, ("Test whether the means differ.", "ttest_ind(a, b)"))
    sheet.assert_marks({"t, p = ttest_ind(b, a)\nprint(f'{t:.3f}, {p:.4f}')": 10, "ttest_rel(a, b)": 0})
    sheet.assert_marks({"print(ttest_ind(a, b).pvalue)": 10, "print(ttest_ind(a, b).statistic, 0.05)": None})


def test_a_stated_denominator_is_not_free(assignment):
    sheet = assignment(SHOP, ("Find the sample standard deviation of the prices.", "sales.price.std()"))
    sheet.assert_marks({"np.std(sales.price)": None})


def test_a_look_before_the_change_is_not_the_result(assignment):
    solution = "print(sales.isna().sum())\nsales = sales.dropna()"
    sheet = assignment(SHOP, ("Remove the rows with gaps.", solution))
    sheet.assert_marks({"sales.dropna(inplace=True)\nsales.isna().sum()": 10, "del sales['price']": 0})


def test_a_function_that_only_fills_a_column_is_judged_by_the_column(assignment):
    solution = "def is_dear(price):\n    return price > 4\nsales['dear'] = sales.price.apply(is_dear)"
    sheet = assignment(SHOP, ("With a function, add a column that says if the price is over 4.", solution))
    by_row = "def over(row):\n    return row.price > {}\nsales['dear'] = sales.apply(over, axis=1)"
    sheet.assert_marks({by_row.format(4): 10, by_row.format(5): 0})


def test_feedback_rounds_numbers_as_far_as_they_stay_apart(assignment):
    sheet = assignment("", ("Divide 1000 by 7.", "1000 / 7"))
    assert "got 111.111, expected 142.857" in sheet.questions("1000 / 9")[0].feedback
    [evidence] = sheet.questions("1000 / 7 + 0.0004")[0].evidence
    assert (evidence.got, evidence.expected) == ("142.858", "142.857")


def saved(source, text):
    return code(source) | {"outputs": [{"output_type": "stream", "name": "stdout", "text": text}]}


def test_an_answer_that_was_saved_with_the_right_result_goes_to_a_person(assignment):
    sheet = assignment(SHOP, ("Find the mean price.", "sales.price.mean()"))
    assert sheet.points(saved("sales.price.max()", "5.0")) == [None]
    assert sheet.points(saved("sales.price.max()", "FutureWarning: the default will change")) == [None]
    assert sheet.points(saved("sales.price.max()", "8.3")) == [0]


@pytest.mark.parametrize(
    ("solution", "as_once"),
    [
        ("sales.price.fillna(1).sum()", "sales['price'].fillna(1, inplace=True)\nsales.price.sum()"),
        ("sales.item.str.replace('^t', 'p', regex=True)", "sales.item.str.replace('^t', 'p')"),
        ("sales.groupby('shop').price.mean()", "sales.groupby('shop').mean()"),
        ("sales.groupby('shop')[['item', 'price']].max()", "sales.groupby('shop')['item', 'price'].max()"),
    ],
)
def test_code_that_ran_with_an_older_pandas_is_judged_as_it_ran(assignment, solution, as_once):
    sheet = assignment(SHOP, ("Work on the sales.", solution))
    assert sheet.points(saved(as_once, "")) == [10]
    assert sheet.points(as_once) != [10]


def test_rows_need_only_a_column_that_tells_which(assignment):
    sheet = assignment(SHOP, ("Find the top 2 sales by price.", "top = sales.nlargest(2, 'price')\ntop"))
    sheet.assert_marks({"sales.nlargest(2, 'price').item": 10, "sales.nsmallest(2, 'price').item": 0})


def test_a_column_that_is_left_out_contradicts_nothing(assignment):
    sheet = assignment(SHOP, ("Sum up each shop.", "sales.groupby('shop').price.describe()"))
    sheet.assert_marks(
        {
            "sales.groupby('shop').price.describe().drop(columns='count')": 10,
            "sales.groupby('shop').price.agg(['mean', 'max'])": None,
            "sales.groupby('shop').price.agg(mean='sum')": 0,
        }
    )


def test_only_the_column_that_is_asked_for_counts(assignment):
    sheet = assignment(SHOP, ("Add the tax.", "sales['tax'] = sales.price.fillna(0) / 5"))
    sheet.assert_marks({"sales['price'] = sales.price.fillna(0)\nsales['tax'] = sales.price / 5": 10})


def test_the_first_few_of_a_ranking_stand_for_its_leader_or_all_of_it(assignment):
    totals = "sales.groupby('item').price.sum()"
    sheet = assignment(
        SHOP, ("Find the item that earns the most.", f"{totals}.sort_values(ascending=False).head(2)")
    )
    sheet.assert_marks({f"{totals}.idxmax()": 10, totals: 10, "sales": 0})


def test_an_array_with_fewer_columns_of_worked_out_numbers_goes_to_a_person(assignment):
    sheet = assignment(
        "import numpy as np\nm = np.arange(2, 14).reshape(4, 3)", ("Scale it.", "m / m.std(0)")
    )
    sheet.assert_marks({"(m / m.std(0))[:, 1:]": None, "m[:, 1:]": 0})


def test_a_list_of_groups_may_come_in_any_order(assignment):
    groups = "[sales.price[sales.shop == shop] for shop in {}]"
    sheet = assignment(SHOP, ("List each shop's prices.", groups.format(["east", "west"])))
    sheet.assert_marks({groups.format(["west", "east"]): 10, groups.format(["west", "west"]): 0})


def test_a_name_that_a_changed_library_keeps_from_being_set_costs_nothing(assignment):
    sheet = assignment(SHOP, ("Store the items in a variable called `items`.", "items = set(sales.item)"))
    assert sheet.points(saved("print(set(sales.item))\nitems = set(sales.item.append(sales.item))", "")) == [
        None
    ]


def test_a_mean_that_is_rounded_unasked_goes_to_a_person(assignment):
    sheet = assignment("ages = [41, 52, 60, 68]", ("Find the mean age.", "sum(ages) / len(ages)"))
    sheet.assert_marks({"import statistics\nmean = round(statistics.mean(ages))": None, "sum(ages) // 5": 0})


def test_a_formatted_number_is_that_number(assignment):
    totals = "(sales.groupby('item').price.mean() * 1000 / 3)"
    sheet = assignment(SHOP, ("Show each item's yearly total.", f"{totals}.map('${{:,.2f}}'.format)"))
    sheet.assert_marks({totals: 10, f"{totals}.map('${{:.2f}}'.format)": 10, f"{totals} + 0.05": 0})


def test_of_a_previewed_ranking_the_first_rows_will_do(assignment):
    counts = "sales.groupby('item').agg(n=('shop', 'size'), dearest=('price', 'max'))"
    solution = f"ranked = {counts}.sort_values('n', ascending=False)\nranked.head()"
    sheet = assignment(SHOP, ("Sort the items by their sales, descending.", solution))
    first_two = f"{counts}.sort_values(['n', 'dearest'], ascending={{}})[:2]"
    sheet.assert_marks(
        {first_two.format(False): 10, first_two.format([False, True]): 10, first_two.format(True): 0}
    )


def test_groups_under_other_names_go_to_a_person(assignment):
    column = "sales['dear'] = np.where(sales.price > {}, 'yes', 'no')"
    sheet = assignment(SHOP, ("Mark the prices over 4.", "sales['dear'] = sales.price > 4"))
    sheet.assert_marks({column.format(4): None, column.format(5): 0})


def test_a_critical_value_may_come_from_a_table(assignment):
    sheet = assignment(
        "from scipy import stats", ("Give the 95% interval.", "stats.norm.interval(0.95, 170, 2)")
    )
    by_hand = "low, high = 170 - {0} * 2, 170 + {0} * 2\nprint(170, low, high)"
    sheet.assert_marks({by_hand.format(1.96): 10, by_hand.format(1.645): 0})


@pytest.mark.parametrize(
    ("prompt", "solution", "marks"),
    [
        ("Greet the guest.", "line = 'Hello, ' + guest\nprint(line)", {"print('Hi ' + guest.upper())": None}),
        ("Show a slice of the name.", "guest[1:4]", {"guest[:2]": None}),
        ("Show the first 4 letters.", "guest[:4]", {"guest[1:5]": 0, "list(guest[:4])": None}),
        ("Remove the repeats.", "list(dict.fromkeys(seats))", {"sorted(set(seats))": 10, "seats": 0}),
        ("Put 6 at the end.", "seats.append(6)\nseats", {"seats.insert(0, 6)": 0}),
    ],
)
def test_what_only_the_solution_settles_costs_nothing(assignment, prompt, solution, marks):
    assignment("guest = 'Marlow'\nseats = [9, 4, 9, 7]", (prompt, solution)).assert_marks(marks)


def test_a_construct_that_the_question_names_is_needed(assignment):
    prompt = "Use a list comprehension to double the seats."
    sheet = assignment("seats = [9, 4, 7]", (prompt, "[2 * s for s in seats]"))
    sheet.assert_marks({"[s + s for s in seats]": 10, "list(map(lambda s: 2 * s, seats))": 7.5})


def test_a_list_around_the_value_is_not_the_value(assignment):
    sheet = assignment("box = [1, [2, ['key']]]", ("Get the word key out of the box.", "box[1][1][0]"))
    sheet.assert_marks({"box[-1][-1][0]": 10, "box[1][1]": 0})
