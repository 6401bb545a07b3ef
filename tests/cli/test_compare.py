import csv
import json

import pytest

import segue
from segue.core.errors import SetupError
from segue.evaluation.comparison import compare_two
from segue.evaluation.leaderboard import Answer
from tests.browser import chromium, fits_a_phone, watched_page
from tests.saving import as_docx
from tests.texts import ALL


def compare_scores(*sides):
    return compare_two(*({key: Answer(score) for key, score in own.items()} for own in sides))


def test_exact_values():
    a = {"p": 0.9, "q": 0.8, "r": 0.7, "s": 0.6, "t": 0.55, "tie": 0.5, "null": None, "only": 1}
    b = dict.fromkeys(["null", "tie", "t", "s", "r", "q", "p", "x", "y"], 0.5) | {"null": None}
    result = compare_scores(a, b)
    assert result.pop("difference") == pytest.approx(1.05 / 6)
    assert 0 < result.pop("low") < 1.05 / 6 < result.pop("high") < 0.4
    assert result == {
        "n_pairs": 6,
        "mean_a": pytest.approx(4.05 / 6),
        "mean_b": 0.5,
        "p_value": 2 / 2**5,  # five differences, all of one sign
        "a_higher": 5,
        "b_higher": 0,
        "ties": 1,
        "only_in_a": 1,
        "only_in_b": 2,
        "unscored_pairs": 1,
    }


def test_nothing_to_compare():
    with pytest.raises(SetupError, match="no text that the sets share"):
        compare_scores({"a": None}, {"a": None})


def write(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_records_are_paired_by_id_and_not_by_place(cli, tmp_path):
    records = [{"id": number, "sentences": text} for number, text in enumerate(ALL)]
    a = write(tmp_path / "a.jsonl", records)
    b = write(tmp_path / "b.jsonl", [r | {"id": str(r["id"])} for r in records[::-1]] + [{"id": 9}])
    result = cli("compare", a, b, "-m", "overlap")
    assert result.exit_code == 1
    assert "A - B: +0.000, 95% interval +0.000 to +0.000" in result.stdout
    assert "p = 1\nLeft out: 1 only in B." in result.stdout


def test_folders_are_paired_by_file_name_whatever_the_format(cli, tmp_path):
    a, b, model = tmp_path / "final", tmp_path / "draft", segue.load("overlap")
    a.mkdir(), b.mkdir()
    drafts = [text[::2] + text[1::2] for text in ALL]
    for number, (text, draft) in enumerate(zip(ALL, drafts, strict=True)):
        (a / f"v1.{number}.docx").write_bytes(as_docx([" ".join(text)]))
        (b / f"v1.{number}.txt").write_text(" ".join(draft))
    gains = [model.score(t).score - model.score(d).score for t, d in zip(ALL, drafts, strict=True)]
    (row,) = cli("compare", a, f"{b}/", "-m", "overlap", "-f", "jsonl").rows
    assert (row["n_pairs"], row["difference"]) == (4, pytest.approx(sum(gains) / 4))
    one = cli("compare", a / "v1.0.docx", b / "v1.0.txt", "-m", "overlap")
    assert f"{gains[0]:+.3f}. One pair allows no interval" in one.stdout


def test_records_with_no_id_are_paired_by_place_whatever_their_line(cli, tmp_path):
    a = write(tmp_path / "a.jsonl", [{"sentences": text} for text in ALL])
    (b := tmp_path / "b.csv").write_text("\n".join(["text", *map(" ".join, ALL)]))
    result = cli("compare", a, b, "-m", "overlap", "-f", "jsonl")
    assert result.rows[0]["ties"] == 4
    assert "paired by their place" in result.stderr


@pytest.mark.parametrize(("ids", "cause"), [("xx", "'x' comes twice"), ("yz", "share no id")])
def test_ids_that_do_not_pair(cli, tmp_path, ids, cause):
    a = write(tmp_path / "a.jsonl", [{"id": "x", "sentences": ALL[0]}])
    b = write(tmp_path / "b.jsonl", [{"id": key, "sentences": ALL[0]} for key in ids])
    result = cli("compare", a, b, "-m", "overlap")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def answers(system, change, n=8):
    return [
        {"id": f"{number}/{system}", "system": system, "sentences": change(ALL[number % 4])}
        for number in range(n)
    ]


SYSTEMS = {
    "loops": lambda text: [text[0]] * 4,
    "sound": list,
    "<b>=same": list,
}


@pytest.fixture
def chat(tmp_path):
    return write(tmp_path / "all.jsonl", [r for own in SYSTEMS.items() for r in answers(*own)])


def test_systems_are_ranked_by_a_field_as_they_are_by_file(cli, chat, tmp_path):
    (by_field,) = cli("compare", chat, "--by", "system", "-m", "fast", "-f", "jsonl").rows
    ranks = [(own["system"], own["rank"]) for own in by_field["systems"]]
    assert ranks == [("sound", 1), ("<b>=same", 1), ("loops", 3)]
    scores = [result.score for result in segue.load("fast").score_many(ALL)]
    assert by_field["systems"][0]["mean"] == pytest.approx(sum(scores) / 4)
    assert by_field["systems"][2]["faults"]["repetition"] == 75

    names = {"a": list, "b": list, "c": SYSTEMS["loops"]}
    files = [write(tmp_path / f"{name}.jsonl", answers(name, own)) for name, own in names.items()]
    (by_file,) = cli("compare", *files, "-m", "fast", "-f", "jsonl", "--no-faults").rows
    for own, other in zip(by_file["systems"], by_field["systems"], strict=True):
        del own["worst"], other["worst"]
        assert own == pytest.approx(other | {"system": own["system"], "faults": None})


def test_the_table_and_the_csv_of_a_leaderboard(cli, chat):
    lines = cli("compare", chat, "--by", "system", "-m", "fast").stdout.splitlines()
    assert lines[0] == (
        "sound is clearly above loops; <b>=same is clearly above loops; "
        "sound and <b>=same cannot be told apart."
    )
    assert [line.split()[:2] for line in lines[3:6]] == [
        ["sound", "1"],
        ["<b>=same", "1"],
        ["loops", "3"],
    ]
    assert any(line.startswith("sound - loops") and line.endswith("yes") for line in lines)
    text = cli("compare", chat, "--by", "system", "-m", "fast", "-f", "csv").stdout
    assert [row["faults_repetition"] for row in csv.DictReader(text.splitlines())] == [
        "0.0",
        "0.0",
        "75.0",
    ]


def test_two_sets_make_one_row_of_csv_even_if_they_are_one_file(cli, chat):
    (row,) = csv.DictReader(
        cli("compare", chat, chat, "-m", "fast", "-f", "csv").stdout.splitlines()
    )
    assert (row["a"], row["b"], row["ties"]) == (str(chat), str(chat), "24")
    assert list(row)[-1] == "signature"


def test_a_record_with_no_system_is_an_error_of_its_own(cli, tmp_path):
    records = [{"system": s, "sentences": text} for text in ALL for s in (0, 1)]
    path = write(tmp_path / "all.jsonl", [{"sentences": ALL[0]}, *records])
    result = cli("compare", path, "--by", "system", "-m", "fast", "-f", "jsonl")
    assert result.exit_code == 1
    assert "no 'system' names its system" in result.stderr
    assert (result.rows[0]["n_ids"], result.rows[0]["pairs"][0]["difference"]) == (4, 0)


@pytest.mark.parametrize(("options", "cause"), [((), "with --by"), (("--by", "id"), "share no id")])
def test_one_set_is_no_comparison(cli, chat, options, cause):
    result = cli("compare", chat, *options, "-m", "fast", "--no-faults")
    assert result.exit_code == 2
    assert cause in result.stderr


def asked(**more):
    return [{"prompt": f"Tell {n}.", "text": " ".join(text)} | more for n, text in enumerate(ALL)]


def compared(cli, tmp_path, *sets, options=()):
    paths = [write(tmp_path / f"{name}.jsonl", own) for name, own in zip("ab", sets, strict=False)]
    return cli("compare", *paths, *options, "-m", "overlap", "-f", "jsonl")


def test_records_with_no_id_are_paired_by_their_prompts(cli, tmp_path):
    (row,) = compared(cli, tmp_path, asked(), asked()[:0:-1]).rows
    assert (row["ties"], row["only_in_a"], row["difference"]) == (3, 1, 0)


def test_places_pair_only_if_the_counts_agree(cli, tmp_path):
    result = compared(cli, tmp_path, asked(prompt=None), asked(prompt=None)[1:])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "a.jsonl has 4" in result.stderr


def test_places_do_not_pair_prompts_that_differ(cli, tmp_path):
    records = asked()[:3] + asked(prompt=None)[3:]
    result = compared(cli, tmp_path, records, records[::-1])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "the others differ" in result.stderr


@pytest.mark.parametrize("keys", [{}, {"prompt": None}])
def test_a_failed_record_keeps_its_place_and_counts_as_zero(cli, tmp_path, keys):
    records = asked(system="a", **keys) + asked(system="b", **keys)
    records[4]["text"] = None
    (row,) = compared(cli, tmp_path, records, options=["--by", "system"]).rows
    assert row["pairs"][0]["difference"] == pytest.approx(
        segue.load("overlap").score(ALL[0]).score / 4
    )


def test_an_unreadable_line_is_the_answer_that_is_missing(cli, tmp_path):
    records = [record | {"id": n} for n, record in enumerate(asked())]
    (row,) = compared(cli, tmp_path, records, ["cut off", *records[1:]]).rows
    assert (row["n_pairs"], row["a_higher"], row["ties"]) == (4, 1, 3)


def test_failures_are_counted_under_their_system(cli, tmp_path):
    records = [
        record | {"id": n, "system": name} | ({"text": None} if n >= good else {})
        for name, good in (("x", 4), ("y", 1), ("z", 0))
        for n, record in enumerate(asked())
    ]
    result = compared(cli, tmp_path, records, options=["--by", "system"])
    shown = [
        [own[key] for key in ("system", "answers", "unscored")] for own in result.rows[0]["systems"]
    ]
    assert (result.exit_code, shown) == (1, [["x", 4, 0], ["y", 4, 3], ["z", 4, 4]])


def test_empty_answers_cost_the_rank_and_are_shown_with_prompt_and_reason(cli, tmp_path):
    (row,) = compared(cli, tmp_path, asked(), asked()[:1] + asked(text="")[1:]).rows
    assert [own["rank"] for own in row["systems"]] == [1, 2]
    assert row["conclusion"].startswith(
        "4 prompts are too few to tell the systems apart: that takes at least 6."
    )
    worst = row["systems"][1]["worst"][0]
    assert (worst["prompt"], worst["score"]) == ("Tell 1.", None)
    assert worst["reasons"][0].startswith("No score: ")
    for format in ("table", "html"):
        shown = cli("compare", row["a"], row["b"], "-m", "overlap", "-f", format).stdout
        assert "too few" in shown and "Tell 1." in shown and worst["reasons"][0] in shown


def test_the_page_plots_the_means_and_shows_the_worst_answers(cli, chat, tmp_path):
    path = tmp_path / "board.html"
    cli("compare", chat, "--by", "system", "-m", "fast", "-f", "html", "-o", path)
    with chromium() as browser, watched_page(browser, path.as_uri()) as page:
        page.goto(path.as_uri())
        assert page.locator(".means > span").all_inner_texts() == ["sound", "<b>=same", "loops", ""]
        first, same, last = (dot.bounding_box()["x"] for dot in page.locator("circle").all())
        assert first == same > last
        assert page.locator("details[open]").last.locator("mark").count() == 3
        assert fits_a_phone(page)
