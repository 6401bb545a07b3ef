"""Each format and compression is written back as it came."""

import gzip
import io
import json

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.filtering.conftest import texts
from tests.shards import PACKERS, wet_entries

LOW, HIGH, HIGHER = (json.dumps(row).encode() for row in texts([10, 50, 60]))
MARKED = LOW[:-1] + b', "segue_score": 0.1, "segue_reason": "below the cut"}'


@pytest.fixture
def split(run, tmp_path):
    def split(name, data, status=0):
        (tmp_path / name).write_bytes(data)
        result = run(name, "--overwrite")
        assert result.exit_code == status, result.stderr
        return [(tmp_path / folder / name).read_bytes() for folder in ("kept", "rest")]

    return split


@pytest.mark.parametrize("ending", PACKERS)
def test_compression(split, ending):
    packer = PACKERS[ending]
    outputs = split(f"a.jsonl.{ending}", packer.compress(b"\n".join([HIGH, LOW, HIGHER])))
    assert list(map(packer.decompress, outputs)) == [HIGH + b"\n" + HIGHER, MARKED + b"\n"]


@pytest.mark.parametrize("end", [b"\r", b"\r\n", b"\r\r\n"])
def test_line_endings(split, end):
    outputs = split("part-00003", end.join([HIGH, LOW, HIGHER, b""]))
    assert outputs == [HIGH + end + HIGHER + end, MARKED + end]


def test_a_first_line_that_is_a_list_costs_only_itself(split):
    assert split("a.jsonl", b'["x"]\n' + HIGH + b"\n", status=1)[0] == HIGH + b"\n"


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_json_array(split, name):
    odd = '{\n  "text": "70 Café, [ok]. On.",\n  "m": 1.10\n}'.encode()
    kept, rest = split(name, b"\xef\xbb\xbf[" + b" , ".join([odd, LOW, HIGH]) + b"]")
    assert (kept, rest) == (b"[\n" + odd + b",\n" + HIGH + b"\n]\n", b"[\n" + MARKED + b"\n]\n")
    assert split(name, b"[]") == [b"[]\n", b"[]\n"]


def test_a_dropped_line_keeps_its_own_bytes_through_two_runs(split):
    line = b'{"text": "One sentence only.", "m": 98765432109876543.21, "big": 1e999, "x": "\xe9"}'
    _, rest = split("a.jsonl", line + b"\n" + HIGH)
    assert rest.startswith(line[:-1] + b', "segue_score": null, "segue_reason": "no score')
    assert split("b.jsonl", rest)[1] == rest


def test_wet_is_copied_with_a_gzip_member_for_each_page(split):
    note, low, high = wet_entries(["10 Go. On.", "50 Go. On."], gzipped=True)
    kept, rest = split("a.warc.wet.gz", note + low + high)
    assert gzip.decompress(kept) == gzip.decompress(note + high)
    again = split("b.warc.wet.gz", rest)[1]
    *_, (headers, body) = (
        (page.rec_headers.headers, page.content_stream().read())
        for page in ArchiveIterator(io.BytesIO(again))
    )
    assert headers[:2] == [("Segue-Score", "0.1"), ("Segue-Reason", "below the cut")]
    assert (again, body) == (rest, b"10 Go. On.")


def test_nothing_is_kept_of_a_gzip_member_whose_checksum_fails(split, run, tmp_path):
    sound = gzip.compress(HIGHER + b"\n")
    changed = gzip.compress((HIGH + b"\n") * 1000, 0).replace(b"50 Go", b"55 Go", 1)
    kept, _ = split("a.jsonl.gz", sound + changed, status=1)
    assert gzip.decompress(kept) == HIGHER + b"\n"
    (tmp_path / "b.jsonl.gz").write_bytes(changed)
    assert run("b.jsonl.gz", "--overwrite").exit_code == 2
    assert run("a.jsonl.gz", "b.jsonl.gz").exit_code == 1
    assert gzip.decompress((tmp_path / "kept" / "b.jsonl.gz").read_bytes()) == b""


@pytest.mark.parametrize(
    ("name", "data", "status"),
    [
        ("b.csv", b"text\n50 Go. On.", 1),
        ("b.json", b'{\n"data": []\n}', 1),
        ("b.jsonl", HIGH.decode().encode("utf-16"), 1),
        ("README.md", b"About.", 0),
        ("dataset_info.json", b'{\n"name": "ours"\n}', 0),
    ],
)
def test_a_table_that_cannot_be_filtered_makes_the_status_1(run, tmp_path, name, data, status):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").write_bytes(HIGH)
    (tmp_path / "in" / name).write_bytes(data)
    result = run("in")
    assert (result.exit_code, f"skipped in/{name}" in result.stderr) == (status, True)
    assert (tmp_path / "kept" / "a.jsonl").read_bytes() == HIGH
