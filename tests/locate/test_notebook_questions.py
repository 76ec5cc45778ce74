"""Finding the questions when there is no rubric."""

import pytest

from notebook_grader.analysis.labels import read_label
from notebook_grader.locate.answers import locate
from notebook_grader.locate.outline.outline import outline
from notebook_grader.readers.notebook_questions import rubric_from_notebook
from notebook_grader.submission.notebook import read_notebook
from tests.notebooks import markdown, submission


def found(*cells):
    given = submission(*cells)
    layout = locate(given, rubric_from_notebook(given))
    return {name: sorted({s.cell for s in layout.segments_of(name)}) for name in layout.answers}


@pytest.mark.parametrize(
    "label",
    [
        *("## Question {}", "**Q{}.** Sum it", "Exercise #{}: Sum it", "{}. Sum it", "{}) Sum it", "### {}"),
        *("<h3 style='color:red'>Problem {}</h3>", "__Task-{}__", "({}) Sum it", "Q.No.{} Sum it", "Ans {}:"),
        *(
            "# Aufgabe {}",
            "Ejercicio N° {}",
            "Questão 0{}",
            "Задание №{}",
            "第{}题",
            "{}、求和",
            "문제 {}",
            "Bài {}:",
        ),
        *(
            "Zadanie {}",
            "### {}. feladat",
            "> **Problem {} (5 points)**",
            "---\nPart {}\n======",
            "🔹 Task {}",
        ),
    ],
)
def test_styles_of_label(label):
    cells = markdown(label.format(4)), "x = 1", "print(x)", markdown(label.format(5)), "print(x)"
    assert found(*cells) == {"4": [1, 2], "5": [4]}


@pytest.mark.parametrize(
    "label",
    [
        *(
            "#Q{}",
            "# ---- Question {} ----",
            "'''\n{}. Sum it\n'''",
            '"""Problem {}"""',
            "#{}",
            "#@title Task {}",
        ),
        "import os\n# Exercise {}",
    ],
)
def test_styles_of_label_in_code(label):
    assert found(f"{label.format(4)}\nx = 1", "print(x)", f"{label.format(5)}\nprint(x)") == {
        "4": [0, 1],
        "5": [2],
    }


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("Question 3(b)", (3, "b")),
        ("Q3 b) Sum it", (3, "b")),
        ("Problem 2, part c", (2, "c")),
        ("Exercise 1.10", (1, 10)),
        ("1(ii) Sum it", (1, "ii")),
        ("Question two", (2,)),
        ("Problem IV", (4,)),
        ("第十二题", (12,)),
        ("\uff13\uff0e合計", (3,)),
        ("Question 2 a program that adds", (2,)),
        *((line, None) for line in ("q1 = 5", "p1.append(3)", "2 + 2 is 4", "Program a robot", "e.g. this")),
        *((line, None) for line in ("2024-01-05", "0 | 1 | 1", "10 points", "x.sort()", "Tasks are hard")),
    ],
)
def test_reading_a_label(line, path):
    label = read_label(line)
    assert (label and label.path) == path


def test_lists_and_steps_are_not_questions():
    assert found(
        markdown("# Homework 3\nRules:\n1. Work alone.\n2. Hand in on time."),
        markdown("1. Sum a list:\n1. read it\n2. add it\n3. print it"),
        "# 1. read\nx = [1]\n# 2. add\nprint(sum(x))",
        markdown("2. Sort it.\n```\n3. not this\n```"),
        "print(sorted(x))",
        markdown("1. It is quick.\n2. It is stable."),
        markdown("3. Reverse it."),
        "# 100 numbers at most\nprint(x[::-1])",
    ) == {"1": [2], "2": [4], "3": [7]}


def test_parts_need_code_between_them():
    assert found(
        markdown("## Question 1\na) Read it.\nb) Print it."),
        "print(input())",
        markdown("## Question 2\nUse this list."),
        "x = [1, 2]",
        markdown("(a) Sum it."),
        "print(sum(x))",
        markdown("(b) Sort it."),
        "print(sorted(x))",
    ) == {"1": [1], "2a": [5], "2b": [7]}


def test_restarted_numbering():
    cells = [markdown("# Sets"), "# Task 1\nf()", "# Task 2\nf()", markdown("# Lists"), "# Task 1\nf()"]
    assert found(*cells, "# Extra 1\nf()") == {"sets/1": [1], "sets/2": [2], "lists/1": [4], "extra/1": [5]}


def test_tasks_inside_problems():
    cells = [markdown("# Problem 1"), "# Task 1\nf()", "# Task 2\nf()"]
    cells += [markdown("# Problem 2"), "# Task 1\nf()", "# Task 2\nf()"]
    assert found(*cells) == {"1.1": [1], "1.2": [2], "2.1": [4], "2.2": [5]}


def test_numbers_that_run_on_through_parts():
    cells = [markdown("# Part 1"), "# Q1\nf()", "# Q2\nf()", markdown("# Part 2"), "# Q3\nf()"]
    assert found(*cells) == {"1": [1], "2": [2], "3": [4]}


def test_a_change_of_style_a_copied_number_and_a_lost_one():
    assert found(
        "# Question 1\nf()",
        "# 2.\nf()",
        "# Question 3: Write a loop that counts up.\nf()",
        "# Question 3: Write a loop that counts down.\nf()",
        "# Question 5\nf()",
        "# Write a program that prints a square.\nf()",
        "# Question 7\nf()",
    ) == {str(number): [number - 1] for number in range(1, 8)}


def test_questions_listed_above_all_the_code():
    listed = markdown("1. Print the largest number.\n2. Reverse a word.")
    assert found(listed, "print(max(1, 2))", "word = input()", "print(word[::-1])") == {"1": [1], "2": [2, 3]}
    assert found(listed, "#2\nprint('ab'[::-1])", "#1\nprint(max(1, 2))") == {"2": [1], "1": [2]}


def test_assignments_listed_above_all_the_code():
    names = ["area", "volume", "speed", "weight"]
    listed = markdown(
        "\n".join(f"### Assignment {n}: {name}\nWrite `{name}`." for n, name in enumerate(names, 1))
    )
    assert list(found(listed, *(f"def {name}(x):\n    return x" for name in names)).values()) == [
        [1],
        [2],
        [3],
        [4],
    ]


def test_prompts_without_numbers():
    assert found(
        markdown("# Homework"),
        "import math",
        markdown("Write a function that doubles."),
        "def double(x):\n    return 2 * x",
        markdown("Let's test it:"),
        "double(2)",
        markdown("Why is a tuple hashable?"),
        markdown("It cannot change."),
        markdown("**Go through the word backwards.**"),
        "print('ab'[::-1])",
        markdown("### Great job!"),
    ) == {"1": [3, 5], "2": [], "3": [9]}


def test_prompts_in_a_language_that_is_not_known():
    cells = markdown("Laske summa."), "print(1 + 2)", markdown("Käännä sana."), "print('ab'[::-1])"
    assert found(*cells) == {"1": [1], "2": [3]}


def test_no_words_at_all():
    assert found("import math", "x = input()", "print(x)", "x = 2\nprint(x)") == {"1": [1, 2], "2": [3]}


def test_an_empty_notebook_has_one_unanswered_question():
    assert found() == found("", markdown("")) == {"1": []}


def test_prompts_and_marks():
    rubric = rubric_from_notebook(
        submission(
            markdown("## Question 1 [2.5 marks]\nWhat is a set?\n\n**Answer:** A bag without repeats."),
            markdown("## Question 2 (6 points)\nUse the list `x`."),
            "# a) Write a program that adds the list up\nprint(sum(x))",
            "# b)\n# The built-in sort is stable\nprint(sorted(x))",
            markdown("## Question 3\nPlot a line through 50 points"),
            "plot()",
        )
    )
    assert [subject.weight for subject in rubric.tree.base.subjects] == [2.5, 3, 3, 10]
    assert (rubric.max_points, rubric.path) == (18.5, None)
    first, part_a, part_b, _ = (question.prompt for question in rubric.questions)
    assert "What is a set?" in first
    assert "bag" not in first
    assert "Use the list" in part_a
    assert "adds the list up" in part_a
    assert "stable" not in part_b


def test_a_lessons_own_code_answers_nothing():
    cells = [
        cell
        for number in (1, 2)
        for cell in (
            markdown(f"## {number}. Topic"),
            "print(0)",
            markdown(f"### Exercise {number}"),
            "print(1)",
        )
    ]
    assert found(*cells) == {"1": [3], "2": [7]}
    cells[2] = cells[6] = markdown("### Exercise\nPrint one.")
    cells[0] = cells[4] = markdown("## Topic")
    assert found(*cells) == {"1": [3], "2": [7]}


def test_an_unanswered_prompt_without_a_number_still_counts():
    asks = [markdown(f"Write a program that prints {word}.") for word in ("one", "two", "three")]
    assert found(asks[0], "print(1)", asks[1], "", asks[2], "", "print(3)") == {"1": [1], "2": [], "3": [6]}


def test_tasks_in_comments_below_questions_of_theory():
    theory = markdown("Q1. What is a list?\nAns. A sequence.\n\nQ2. Why use sets?\nAns. They are fast.")
    tasks = [f"# Write a program that prints the number {n}\nprint({n})" for n in (1, 2)]
    assert found(theory, *tasks) == {"1": [], "2": [], "extra-1": [1], "extra-2": [2]}


def test_a_lone_letter_labels_a_part():
    assert found(markdown("# Question 2"), "# a\nf(1)", "# b\nf(2)", markdown("# Question 3"), "f(3)") == {
        "2a": [1],
        "2b": [2],
        "3": [4],
    }


def test_a_sentence_that_starts_with_a_number_labels_nothing():
    remarks = [markdown(f"{number} is a number.") for number in ("42", "42.0")]
    cells = [markdown("Question 1"), "f(1)", markdown("Question 2"), "f(2)", remarks[0], "f(3)", remarks[1]]
    assert found(*cells) == {"1": [1], "2": [3, 5]}


def test_a_heading_without_a_number_that_sets_a_task():
    cells = [markdown("# Question 1"), "f(1)", markdown("# Question 2"), "f = abs\nf(2)"]
    assert found(*cells, markdown("# Debugging\nYour task is to mend this."), "f(3)")["extra-1"] == [5]
    assert found(*cells, markdown("# Remarks\nIt also works on 3."), "f(3)")["2"] == [3, 5]


def test_the_scene_that_a_question_sets_is_no_answer():
    given = submission(markdown("## Question 1\n\nA book costs 25 dollars.\n\nWrite a function for n books."))
    rubric = rubric_from_notebook(given)
    assert "25 dollars" in rubric.questions[0].prompt and not locate(given, rubric).answers["1"].prose


def test_each_prompt_under_one_label_is_a_question():
    assert found(
        markdown("# Challenge 1\nThese are the club's loans."),
        "loans = read_csv('loans.csv')",
        markdown("Some dates look odd. Let's see how many. Count the missing ones."),
        "missing = loans.isna().sum()\nmissing",
        markdown("What share of all loans is that?"),
        "missing / len(loans)",
        markdown("# Challenge 2\nCreate a figure."),
        "fig = figure()",
        markdown("Plot the loans on it."),
        "fig.plot(loans)",
    ) == {"1.1": [3], "1.2": [5], "2": [7, 9]}


def test_a_further_function_or_program_is_a_question_however_it_is_worded():
    story = "Kirjasto perii nyt joka lainasta sakkoa: kaksi euroa per viikko, jos kirja on myöhässä."
    assert found(
        markdown("## Question 1\nWrite `fine`."),
        "def fine(days):\n    return days\nfine(2)",
        markdown("Next we want its inverse, from euros back to days."),
        "def days(fine):\n    return fine",
        markdown("Or, more briefly:"),
        "days = lambda fine: fine",
        markdown("## Question 2\nGreet the reader."),
        "print('Hello', input())",
        markdown(story),
        "print(2 * int(input()))",
    ) == {"1.1": [1], "1.2": [3, 5], "2.1": [7], "2.2": [9]}


def test_a_heading_of_the_labels_rank_starts_a_question_in_any_language():
    cells = [
        markdown("## 1"),
        "print(1)",
        markdown("## Lisätehtävä"),
        "print(2)",
        markdown("## Kertaus"),
        "print(3)",
    ]
    assert found(*cells, markdown("## 4"), "print(4)") == {"1": [1], "2": [3], "3": [5], "4": [7]}


def test_tasks_in_comments_among_tasks_in_text():
    assert found(
        markdown("Write a function that doubles."),
        "# Return twice the number that was given\ndef double(x):\n    return 2 * x",
        "# Print what it makes of the number two\nprint(double(2))",
        "# Ask for two numbers and print their sum\nprint(int(input()) + int(input()))",
        "# Square a number that the user has typed\nprint(int(input()) ** 2)",
        "# Read a word and print it in capitals\nprint(input().upper())",
        markdown("Print a greeting."),
        "print('Hello')",
    ) == {"1": [1, 2], "2": [3], "3": [4], "4": [5], "5": [7]}


def test_numbered_tasks_at_the_end_of_a_long_lesson():
    lesson = [cell for n in range(8) for cell in (markdown(f"Print the number {n}."), f"print({n})")]
    tasks = [markdown("1 - Write a greeting."), "f()", markdown("2 - Write a farewell."), "g()"]
    assert found(*lesson, *tasks) == {"1": [17], "2": [19]}


ADD = "def add(x):\n    return x + 1"


@pytest.mark.parametrize("label", ["## Exercise {}\n", ""])
@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Using recursion", "def add_again(x):\n    return add_again(x - 1) + 1 if x else 1"),
        ("### Проверка", "add(1)"),
    ],
)
def test_another_way_or_a_trial_is_no_further_question(label, text, source):
    first, second = (markdown(f"{label.format(n)}Write a function.") for n in (1, 2))
    assert found(first, ADD, markdown(text), source, second, "def f(): ...") == {"1": [1, 3], "2": [5]}


def test_titles_above_many_programs_are_no_questions():
    programs = [f"print({n} * int(input()))" for n in range(5)]
    cells = markdown("## Loops"), *programs[:3], markdown("## Lists"), *programs[3:]
    assert list(found(*cells).values()) == [[1], [2], [3], [5], [6]]


def test_a_function_that_calls_a_finished_one_is_a_new_answer():
    assert found(ADD, "add(1)", "def twice(x):\n    return add(add(x))") == {"1": [0, 1], "2": [2]}


def test_questions_of_theory_below_the_code_do_not_number_it():
    cells = markdown("Print one."), "print(1)", markdown("Print two."), "print(2)"
    assert list(found(*cells, markdown("1. What is a list?\n2. Why use sets?")).values())[:2] == [[1], [3]]


def test_a_list_words_the_questions_whose_numbers_are_comments_below_it():
    given = submission(
        *(markdown("# Loops\n1. Count up.\n2. Count down."), "# 1\nup = 1", "# 2\ndown = 2"),
        *(markdown("# Texts\n1. Shout it.\n2. Whisper it."), "# 1\nloud = 3", "# 2\nsoft = 4"),
    )
    prompts = [question.prompt for question in rubric_from_notebook(given).questions]
    assert len(prompts) == 4
    assert all(
        text in prompt for text, prompt in zip(["up", "down", "Shout", "Whisper"], prompts, strict=True)
    )


def test_examples_in_a_questions_text_are_not_questions():
    second = "**Q2** Reverse a word.\n\nEx 1: ab gives ba\n\nEx 2: on gives no\n\nEx 3: a gives a"
    cells = markdown("**Q1** Print one."), "print(1)", markdown(second), "print('ab'[::-1])"
    assert found(*cells) == {"1": [1], "2": [3]}


def test_a_bonus_under_a_question_is_a_question():
    cells = markdown("## Question 1\nAdd."), "a = 1 + 1", markdown("## Question 2\nHalve."), "b = a / 2"
    assert list(found(*cells, markdown("### Bonus\nCube it."), "c = a**3").values()) == [[1], [3], [5]]


def test_a_box_to_tick_sets_a_task():
    boxes = (
        "# [ ] print a short and friendly greeting\nprint('Hi')",
        "# [ ] the same greeting again, but twice over\nprint('Hi' * 2)",
    )
    cells = markdown("## Task 1\nAdd."), "a = 1 + 1", markdown("## Task 2\nHalve."), "b = a / 2"
    assert list(found(*boxes, *cells).values()) == [[0], [1], [3], [5]]


def test_marked_work_above_the_first_label_is_a_question():
    marked = "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    opening = markdown("## Welcome\nCells hold code.\n\nSet the word."), marked("word = 'hi'")
    first = markdown("## Task 1\nAdd."), marked("a = 1 + 1")
    cells = *opening, *first, markdown("## Task 2\nHalve."), marked("b = a / 2")
    assert list(found(*cells).values()) == [[1], [3], [5]]


def test_a_box_sets_a_task_though_its_code_calls_the_answer_above():
    boxes = (
        "# [ ] define a function that prints its argument twice\ndef twice(text):\n    print(text, text)",
        "# [ ] ask the user for a word, and pass it to twice()\ntwice(input())",
    )
    assert list(found(*boxes).values()) == [[0], [1]]


def test_a_heading_that_only_introduces_its_parts_is_not_listed_with_them():
    opening = markdown("## 1. Sums\nSome theory.\n\n### 1.1 Add\nAdd two numbers.")
    given = submission(opening, "a = 1 + 1", markdown("### 1.2 Halve\nHalve it."), "b = a / 2")
    read = outline(read_notebook(given), guess=False)
    assert {name: read.listed_with(at[0]) for name, at in read.questions.items()} == {"1.1": [], "1.2": []}


def test_the_instructors_asserts_are_no_question():
    first = markdown("Write a function that doubles a number."), "def double(n):\n    return 2 * n"
    checks = markdown("Check that it gives these values:"), "assert double(2) == 4\nprint('ok')"
    second = markdown("Write a function that halves a number."), "def half(n):\n    return n / 2"
    assert list(found(*first, *checks, *second).values()) == [[1, 3], [5]]


def test_a_number_that_is_used_twice_heads_two_questions():
    prompts = "## Problem 1: Add two numbers.", "## Problem 1: Print a star.", "## Problem 2: Halve ten."
    cells = zip(map(markdown, prompts), ["print(1 + 1)", "print('*')", "print(10 / 2)"], strict=True)
    assert found(*(cell for pair in cells for cell in pair)) == {"1": [1], "1.2": [3], "2": [5]}


def test_the_numbering_starts_again_below_questions_of_theory():
    theory = markdown("Question 1: What is a tuple?"), markdown("Question 2: Why are loops useful?")
    first, second = markdown("Question 1: Write a greeting."), markdown("Question 2: Print a star.")
    answers = found(*theory, first, "print('Hi')", second, "print('*')")
    assert (answers["part-2/1"], answers["part-2/2"]) == ([3], [5])


def test_parts_that_work_on_their_questions_input_are_one_program():
    first = markdown("## Question 1\nAsk for a number. Print (a) its double and (b) its half.")
    cells = first, "n = int(input())", "# a)\nprint(2 * n)", "# b)\nprint(n / 2)"
    assert found(*cells, markdown("## Question 2\nGreet."), "print('Hi')") == {"1": [1, 2, 3], "2": [5]}


def test_numbering_starts_again_after_a_series_whose_first_question_has_no_code():
    def sheet(title, first):
        return (
            markdown(f"# {title}"),
            markdown("#1. Guess"),
            *first,
            markdown("#2. Go"),
            "2",
            markdown("#3. On"),
            "3",
        )

    assert len(found(*sheet("Sheet A", ()), *sheet("Sheet B", ("1",)))) == 6


def test_numbering_starts_again_below_a_section_that_was_left_blank():
    def sheet(title, *tasks):
        return [
            markdown(f"## {title}"),
            *(markdown(f"### Question {n}\n{t}") for n, t in enumerate(tasks, 1)),
        ]

    *blank, last = sheet("Printing", "Print your name.", "Print today's date.")
    title, first, second = sheet("Loops", "Count down from ten.", "Write a table of squares.")
    questions = found(*blank, last, title, first, "print(10)", second, "print(4)")
    assert (questions["loops/1"], questions["loops/2"], len(questions)) == ([5], [7], 4)


@pytest.mark.parametrize(("label", "name"), [("{}", "2"), ("4-{}", "4.2"), ("4-5-{}", "4.5.2")])
def test_a_tag_in_the_code_keeps_the_prompt_above_it(label, name):
    first, second = label.format(1), label.format(2)
    cells = (
        *(markdown(f"### {first}. Greeting\nPrint a greeting."), f"# Q{first} tag\nprint('Hi')"),
        *(markdown(f"### {second}. Sums\nAdd two numbers."), f"# Q{second} tag\nprint(1 + 2)"),
    )
    _, question = rubric_from_notebook(submission(*cells)).questions
    assert (question.id, "Add two numbers." in question.prompt) == (name, True)
