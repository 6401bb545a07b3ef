import csv
import json

import pytest

from tests.texts import ALL

CHAIN = ["apple berry", "berry cherry", "cherry damson"]
RATED = [
    {"sentences": ["apple berry", "cherry damson"], "marks": "1"},
    {"sentences": CHAIN, "marks": " 2.5"},
    {"sentences": ["Only one."], "marks": 3},
    {"sentences": CHAIN, "marks": ""},
]


@pytest.fixture
def evaluate(cli, tmp_path):
    def run(rows, *options):
        (tmp_path / "t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return cli("evaluate", tmp_path / "t.jsonl", "--model", "overlap", *options)

    return run


def test_a_records_own_permutations_are_used_and_a_bad_record_is_skipped(evaluate):
    rows = [
        {"sentences": CHAIN, "permutations": [[1, 0, 2], [2, 1, 0], [0, 1, 2]]},
        {"id": "odd", "sentences": CHAIN, "permutations": [[0, 0, 1]]},
        {"sentences": ["Only one."]},
    ]
    result = evaluate(rows, "--tasks", "discrimination", "-f", "jsonl")
    assert (result.rows[0]["documents"], result.rows[0]["discrimination"]) == (1, 0.5)
    assert list(result.rows[0]["intervals"]) == ["discrimination"]
    assert result.exit_code == 1 and "skipped odd" in result.stderr


def test_a_model_against_itself_meets_the_same_shuffles(evaluate):
    result = evaluate([{"sentences": text} for text in ALL], "--against", "overlap", "-f", "csv")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert len(rows) == 6
    assert all(row["value"] == row["against"] and float(row["p_value"]) == 1 for row in rows)


def test_ratings_under_another_name_with_texts_that_get_no_score(evaluate):
    result = evaluate(RATED, "--rating-field", "marks", "--against", "overlap")
    assert "p (bootstrap)" in result.stdout
    assert "3 documents\npairs: all pairs 3\n2 without a score" in result.stdout


def test_named_tasks_win_over_ratings(evaluate):
    rows = [{"sentences": text, "rating": number} for number, text in enumerate(ALL)]
    assert "all_pairs" in evaluate(rows, "-f", "jsonl").rows[0]
    assert "adjacent" in evaluate(rows, "--tasks", "adjacent", "-f", "jsonl").rows[0]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (RATED, ["--tasks", "ratings"], "no usable record has a 'rating'"),
        (RATED, ["--tasks", "ratings,adjacent"], "separate runs"),
        (RATED, ["--tasks", "speed"], "each task must be one of"),
        (RATED[:1], ["--rating-field", "marks"], "rated apart"),
        (RATED[2:3], [], "two or more sentences"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(evaluate, rows, options, cause):
    result = evaluate(rows, *options)
    assert result.exit_code == 2 and cause in result.stderr
