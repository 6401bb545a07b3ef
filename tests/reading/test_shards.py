"""Compression, WET, and the files of a folder that go unread."""

import json

import pytest

from segue.core.errors import SegueError
from segue.reading import binary
from tests.saving import records
from tests.shards import PACKERS, wet_entries

TEXTS = ["The mill grinds on Sundays.\nIts flour is sold at the café.", "Toads cross. We help."]
LINES = [json.dumps({"text": text}).encode() + b"\n" for text in TEXTS]


def texts_in(data, name):
    return [record.text for record in records(data, name)]


@pytest.mark.parametrize("ending", PACKERS)
def test_packed_files_are_read_whole_whatever_their_name(ending):
    joined = b"".join(map(PACKERS[ending].compress, LINES))
    assert texts_in(joined, f"a.jsonl.{ending}") == texts_in(joined, "stdin") == TEXTS


def test_zstd_may_begin_with_a_frame_to_skip():
    skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size"
    assert texts_in(skippable + PACKERS["zst"].compress(LINES[0]), "a.jsonl.zst") == TEXTS[:1]


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"?" + data[1:]])
def test_damage_to_a_later_part_is_never_taken_for_the_end(ending, damage):
    first, second = map(PACKERS[ending].compress, LINES)
    with pytest.raises(SegueError, match="jsonl is damaged"):
        records(first + damage(second), "a.jsonl")


@pytest.mark.parametrize("ending", ["zst", "xz", "bz2"])
def test_the_limit_on_swelling_spares_a_shard_of_repeats(ending):
    pack = PACKERS[ending].compress
    line = json.dumps({"text": "Again. " * 300}).encode() + b"\n"
    assert len(records(pack(line * 600), "a.jsonl")) == 600
    with pytest.raises(SegueError, match="over the limit of 500 times its size"):
        records(pack(b" " * 1_000_000) * 60, "a.jsonl")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("ending", [b"\r", b"\n"])
def test_json_lines_stream_under_either_name(monkeypatch, name, ending):
    monkeypatch.setattr(binary, "MAX_FILE_BYTES", 10)
    assert texts_in(b"".join(LINES).replace(b"\n", ending), name) == TEXTS


@pytest.mark.parametrize("name", ["a.warc.wet.gz", "stdin"])
def test_wet_gives_a_record_for_each_page(name):
    found = records(b"".join(wet_entries(TEXTS, gzipped=True)), name)
    assert [(r.text, r.fields["url"]) for r in found] == [
        (TEXTS[0], "https://example.org/0"),
        (TEXTS[1], "https://example.org/1"),
    ]
    assert found[0].id.startswith("<urn:uuid:")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-10], "cut short"),
        (lambda data: data.replace(b"We help", b"We help them"), "Content-Length"),
        (lambda data: data.replace(b"conversion", b"response"), "use their WET file"),
        (lambda data: b"Hello.", "no WET file"),
    ],
)
def test_what_is_no_sound_wet_is_named(change, cause):
    with pytest.raises(SegueError, match=cause):
        records(change(b"".join(wet_entries(TEXTS))), "a.wet")


@pytest.mark.parametrize("verb", [["score", "-f", "jsonl"], ["filter", "--dry-run"]])
@pytest.mark.parametrize(
    ("name", "data", "status"),
    [
        ("part-00003", LINES[1], 0),
        ("part-00003", b"\0\1", 1),
        ("b.jsonl.lz4", b"\x04\x22\x4d\x18", 1),
        ("data-00001-of-00002.arrow", b"\xff\xff", 1),
        ("b.jsonl", None, 1),
        ("a.jsonl.md5", b"d41d8", 0),
        ("_SUCCESS", b"", 0),
    ],
)
def test_a_shard_is_read_or_the_status_says_so(cli, tmp_path, verb, name, data, status):
    (tmp_path / "a.jsonl").write_bytes(LINES[0])
    if data is None:
        (tmp_path / name).symlink_to("nowhere")
    else:
        (tmp_path / name).write_bytes(data)
    result = cli(*verb, tmp_path, "-m", "fast")
    assert result.exit_code == status
    assert (f"skipped {tmp_path / name}" in result.stderr) == (data != LINES[1])


def test_skipped_files_past_a_hundred_are_counted(cli, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(LINES[0])
    for name in [*(f"{number}.png" for number in range(300)), "z.avro"]:
        (tmp_path / name).touch()
    result = cli("score", tmp_path, "-m", "fast")
    assert "z.avro" in result.stderr
    assert "skipped 201 more files" in result.stderr
