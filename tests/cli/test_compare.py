import json

import pytest

import segue
from segue.core.errors import SetupError
from segue.evaluation.comparison import compare_scores
from tests.saving import as_docx
from tests.texts import ALL


def test_exact_values():
    a = {"p": 0.9, "q": 0.8, "r": 0.7, "s": 0.6, "t": 0.55, "tie": 0.5, "null": None, "only": 1}
    b = dict.fromkeys(["null", "tie", "t", "s", "r", "q", "p", "x", "y"], 0.5)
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
    with pytest.raises(SetupError, match="in no pair"):
        compare_scores({"a": None}, {"a": 0.5})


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
    assert "do not show a difference.\nLeft out: 1 only in B." in result.stdout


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
