import pytest

from notebook_grader.analysis.vocabulary import asks_to_explain


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("What is the mean fare?", False),
        ("How much can you expect to win? Complete the function.", False),
        ("Call `describe` on the table.", False),
        ("Use the describe method.", False),
        ("Which is larger? Explain.", True),
        ("Is it wider, and why?", True),
        ("Plot the fares. What do you notice?", True),
    ],
)
def test_only_some_questions_need_words_beside_their_code(prompt, expected):
    assert asks_to_explain(prompt) == expected
