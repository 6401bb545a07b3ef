"""The cut, resuming, dry runs, and the folders that `segue filter` writes."""

import gzip
import json
import shutil

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from segue.filtering.formats.picking import picked
from tests.batch import corpus
from tests.filtering.conftest import numbers_in, texts


def test_kept_lines_are_copied_byte_for_byte_and_the_rest_say_why(run, tmp_path):
    good = [
        b'\xef\xbb\xbf{ "text":"40 Caf\xc3\xa9. On.","x":1.10 }\r\n',
        b'{"text": "90 Caf\xe9. On."}',
    ]
    bad = [
        b'{"x":1e2,"text":"39 Go. On."} \n',
        b"\n",
        b'{"text": "Alone."}\n',
        b"{broken\n",
        b"{}\n",
    ]
    (tmp_path / "in" / "deep").mkdir(parents=True)
    (tmp_path / "in" / "a.jsonl").write_bytes(data := b"".join([good[0], *bad, good[1]]))
    (tmp_path / "in" / "deep" / "b.json.gz").write_bytes(gzip.compress(data))
    (tmp_path / "in" / "README.md").write_text("About.")
    (tmp_path / "in" / "info.json").write_text('{\n"name": "ours"\n}')
    result = run("in")
    assert (result.exit_code, result.stderr.count("skipped")) == (1, 2)
    assert (tmp_path / "kept" / "a.jsonl").read_bytes() == b"".join(good)
    assert gzip.decompress((tmp_path / "kept/deep/b.json.gz").read_bytes()) == b"".join(good)
    low, alone, broken, empty = corpus.read(tmp_path / "rest" / "a.jsonl")
    assert low == {
        "x": 100,
        "text": "39 Go. On.",
        "segue_score": 0.39,
        "segue_reason": "below the cut",
    }
    assert alone["segue_reason"] == "no score: one sentence has no links to judge"
    assert (broken["segue_line"], broken["segue_score"]) == ("{broken", None)
    assert empty["segue_reason"].startswith("error: in/a.jsonl:6: no 'text'")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    for line in ("kept 4 33.3%", "below the cut 2 16.7%", "error 4 33.3%", "all 12 100.0%"):
        assert line in lines
    assert f"0.40-0.45 2 33.3% {'#' * 36} <- the cut" in lines


def test_a_file_with_no_record_gives_an_empty_one(run, tmp_path):
    (tmp_path / "a.jsonl").write_text("")
    parquet.write_table(pyarrow.Table.from_pylist(texts([50]))[:0], tmp_path / "b.parquet")
    assert run("a.jsonl", "b.parquet").exit_code == 0
    assert (tmp_path / "kept" / "a.jsonl").read_bytes() == b""
    assert parquet.read_table(tmp_path / "kept" / "b.parquet").shape == (0, 2)


def test_parquet_keeps_its_schema_and_compression(run, tmp_path):
    numbers = [*range(100)] * 7
    table = pyarrow.Table.from_pylist(texts(numbers)).replace_schema_metadata({"by": "us"})
    table = table.append_column("at", pyarrow.array(range(700), pyarrow.timestamp("ns")))
    parquet.write_table(table, tmp_path / "in.parquet", row_group_size=300, compression="zstd")
    assert run("in.parquet").exit_code == 0
    kept = parquet.ParquetFile(tmp_path / "kept" / "in.parquet")
    assert kept.read().equals(table.filter([n >= 40 for n in numbers]))
    assert kept.schema_arrow.metadata == {b"by": b"us"}
    assert kept.metadata.row_group(0).column(0).compression == "ZSTD"
    rest = parquet.read_table(tmp_path / "rest" / "in.parquet")
    assert rest["segue_score"].to_pylist() == [n / 100 for n in range(40)] * 7
    shutil.move(tmp_path / "rest", tmp_path / "again")
    run("again", "--overwrite", "--min-score", "0.2")
    assert parquet.read_table(tmp_path / "rest" / "in.parquet").schema == rest.schema


@pytest.mark.parametrize(
    ("more", "kept"),
    [
        ("--min-score 0.7", [70, 80, 90]),
        ("--min-score 0.85 --unscored keep", [90, None]),
        ("--keep-share 0.3", [70, 80, 90]),
        ("--keep-share 0.3 --unscored keep", [80, 90, None]),
        ("--keep-share 0", []),
        ("--keep-share 1", [*range(10, 100, 10)]),
        ("--min-score 0.55 --confirm fast --band 0.2", [40, 80, 90]),
        (
            "--min-score 0.55 --confirm fast --band 0.2 --confirm-min-score 0.4",
            [40, 50, 60, 80, 90],
        ),
        ("--keep-share 0.4 --confirm fast --band 0.15", [50, 60, 80, 90]),
    ],
)
def test_the_cut(run, tmp_path, more, kept):
    rows = [*texts(range(10, 100, 10)), {"n": None, "text": "Alone."}]
    corpus.write(tmp_path / "in.jsonl", rows)
    assert run("in.jsonl", *more.split()).exit_code == 0
    assert numbers_in(tmp_path / "kept" / "in.jsonl") == kept
    assert numbers_in(tmp_path / "rest" / "in.jsonl") == [
        r["n"] for r in rows if r["n"] not in kept
    ]


@pytest.mark.parametrize("limit", [30, 50, 70, 110])
def test_a_resumed_run_scores_and_writes_each_record_once(run, asked, tmp_path, limit):
    corpus.write(tmp_path / "a.jsonl", texts(range(50)))
    corpus.write(tmp_path / "b.jsonl", texts(range(50, 100)))
    arguments = ["a.jsonl", "b.jsonl", "--min-score", "0.5", "--confirm", "fast", "--band", "0.205"]
    asked.limit = limit
    assert (run(*arguments).exit_code, (tmp_path / "kept").exists()) == (130, False)
    (tmp_path / ".kept.12345678.partial").mkdir()  # as a kill while copying leaves it
    first, again = run(*arguments, "--resume"), run(*arguments, "--resume")
    assert (first.exit_code, again.stdout) == (0, first.stdout)
    passes = [("overlap", range(100)), ("fast", range(30, 71))]
    assert asked == [(name, f"{n} Go. On.") for name, numbers in passes for n in numbers]
    assert numbers_in(tmp_path / "kept" / "a.jsonl") == [*range(30, 50)]
    assert numbers_in(tmp_path / "kept" / "b.jsonl") == [50, *range(71, 100)]
    assert numbers_in(tmp_path / "rest" / "b.jsonl") == [*range(51, 71)]
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "a.jsonl",
        "b.jsonl",
        "kept",
        "rest",
    ]


def test_other_content_is_never_resumed(run, asked, tmp_path):
    corpus.write(tmp_path / "in.jsonl", texts(range(100)))
    asked.limit = 30
    run("in.jsonl")
    corpus.write(tmp_path / "in.jsonl", texts(reversed(range(100))))
    assert "the checksum of in.jsonl was" in run("in.jsonl", "--resume").stderr
    run("in.jsonl")
    corpus.write(tmp_path / "in.jsonl", texts([50, 5]))
    run("in.jsonl", "--resume")
    assert numbers_in(tmp_path / "kept" / "in.jsonl") == [50]


def test_a_damaged_file_costs_only_what_follows_the_damage(run, tmp_path):
    (tmp_path / "in").mkdir()
    data = corpus.write(tmp_path / "in" / "c.jsonl", texts([50] * 500)).read_bytes()
    (tmp_path / "in" / "a.jsonl.gz").write_bytes(gzip.compress(data, 0)[:-2000])
    (tmp_path / "in" / "b.parquet").write_text("not Parquet")
    result = run("in")
    assert (result.exit_code, result.stderr.count("segue: error: in/")) == (1, 2)
    saved = gzip.decompress((tmp_path / "kept" / "a.jsonl.gz").read_bytes())
    assert saved.endswith(b"\n")
    assert data.startswith(saved)
    assert (tmp_path / "kept" / "c.jsonl").read_bytes() == data


def test_a_dry_run_shows_both_sides_and_writes_nothing(run, asked, tmp_path):
    corpus.write(tmp_path / "in.jsonl", texts(range(100)))
    kept, dropped = run("in.jsonl", "--dry-run").stdout.split("Dropped, nearest")
    assert [n for n in range(100) if f"    {n} Go." in kept] == [40, 41, 42, 43]
    assert [n for n in range(100) if f"    {n} Go." in dropped] == [36, 37, 38, 39]
    assert "0.400  in.jsonl:41" in kept
    asked.clear()
    run("in.jsonl", "--dry-run", "--sample", "20")
    assert len(set(asked)) == len(asked) == 20
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("in.jsonl -o mine", "such as notes.txt"),
        ("in.jsonl --dropped kept/rest", "overlaps"),
        (".", "overlaps"),
        ("in.jsonl ./in.jsonl", "named twice"),
        ("mine/notes.txt", "only JSON Lines, JSON arrays"),
        ("object.json", "one record a line"),
        ("in.jsonl --text-field body", "every record failed"),
        ("-", "not a pipe"),
        ("in.jsonl --keep-share 0.5 --min-score 0.5", "takes no least score"),
    ],
)
def test_what_cannot_work_is_refused(run, tmp_path, more, cause):
    corpus.write(tmp_path / "in.jsonl", texts([50]))
    (tmp_path / "object.json").write_text(json.dumps({"data": texts([50])}, indent=1))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("Keep me.")
    result = run(*more.split())
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not (tmp_path / "kept").exists()


def test_a_run_on_other_inputs_does_not_erase_the_first(run, tmp_path):
    for folder in ("jan", "feb"):
        (tmp_path / folder).mkdir()
        corpus.write(tmp_path / folder / "a.jsonl", texts([50 if folder == "jan" else 60]))
    assert [run("jan").exit_code, run("jan", "--min-score", "0.2").exit_code] == [0, 0]
    result = run("feb")
    assert (result.exit_code, "add --overwrite" in result.stderr) == (2, True)
    assert numbers_in(tmp_path / "kept" / "a.jsonl") == [50]
    assert run("feb", "--overwrite").exit_code == 0
    assert numbers_in(tmp_path / "kept" / "a.jsonl") == [60]
    corpus.write(tmp_path / "kept" / "a.jsonl", texts([60, 70]))
    assert run("feb").exit_code == 2


def test_an_input_that_is_a_link_into_the_output_is_refused(run, tmp_path):
    corpus.write(tmp_path / "a.jsonl", texts([50]))
    run("a.jsonl")
    (tmp_path / "view").mkdir()
    (tmp_path / "view" / "a.jsonl").symlink_to("../kept/a.jsonl")
    result = run("view", "--min-score", "1", "--overwrite")
    assert (result.exit_code, "overlaps" in result.stderr) == (2, True)
    assert numbers_in(tmp_path / "view" / "a.jsonl") == [50]


@given(st.sets(st.integers(1, 30)), st.sets(st.integers(1, 30)))
def test_picking_gives_what_is_both_there_and_wanted(there, wanted):
    found = picked(((n, -n) for n in sorted(there)), sorted(wanted))
    assert list(found) == [(n, -n) for n in sorted(there & wanted)]
