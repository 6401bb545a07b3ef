import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.core.errors import SegueError, SegueWarning
from segue.reading.decoding import decode
from segue.reading.record import as_record
from tests.saving import records

WESTERN = "Zoë’s café sold “fresh” milk – for €2. It’s closed now."
RUSSIAN = "Старый мост закрыли в понедельник, потому что инспектор нашёл в нём трещины. " * 3


@pytest.mark.filterwarnings("error")
@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Cf"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_needs_no_guess(text, encoding):
    assert decode(f"A\r\n{text}".encode(encoding), "a") == f"A\r\n{text}"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WESTERN, "cp1252"),
        (WESTERN, "utf-16-le"),
        (WESTERN, "utf-16-be"),
        (WESTERN.replace("€", "$"), "mac-roman"),
        ("The café is closed.", "mac-roman"),
        ("The pump’s valve is shut. Open it.", "cp1252"),
        ("Most zamknięto w poniedziałek, ponieważ znaleziono pęknięcia.", "cp1250"),
        ("Über die Brücke geht es nach Köln. „Öl“ ist für Ärzte.", "cp1252"),
        (RUSSIAN, "cp1251"),
    ],
    ids=range(9),
)
def test_a_guess_is_right_and_is_announced(text, encoding):
    with pytest.warns(SegueWarning, match=f"a.txt is not valid UTF-8; read as {encoding}"):
        assert decode(text.encode(encoding), "a.txt") == text


def test_one_damaged_byte_does_not_garble_the_rest():
    with pytest.warns(SegueWarning, match="damaged"):
        assert decode(WESTERN.encode() + b"\xff", "a") == WESTERN + "\ufffd"


def test_joined_files_can_differ_in_encoding():
    line = f'{{"text": "{WESTERN}"}}\n'
    with pytest.warns(SegueWarning):
        found = records(line.encode() + line.encode("cp1252") + line.encode("utf-8-sig"), "a.jsonl")
    assert [record.text for record in found] == [WESTERN] * 3


def test_the_guess_goes_to_stderr_and_offsets_count_characters(cli, tmp_path):
    text = f"Title\r\n\r\n{WESTERN}\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    result = cli("explain", tmp_path, "-m", "overlap", "-f", "jsonl")
    assert "read as cp1252" in result.stderr
    (row,) = result.rows
    assert [text[start:end] for start, end in row["offsets"]] == row["sentences"]
    assert " ".join(row["sentences"]) == WESTERN


@pytest.mark.parametrize("value", [b"Bytes.", None, 3, ["One.", 2]])
def test_what_is_no_text_is_a_type_error(value):
    with pytest.raises(TypeError):
        as_record(value)


@pytest.mark.parametrize("verb", ["score", "explain", "order", "lint"])
def test_a_named_encoding_needs_no_guess(cli, tmp_path, verb):
    (tmp_path / "a.txt").write_bytes("The café is shut. We left.".encode("cp850"))
    assert "--encoding" in cli(verb, tmp_path, "-m", "fast").stderr
    assert "--encoding" not in cli(verb, tmp_path, "-m", "fast", "--encoding", "cp850").stderr


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("ending", "form"),
    [
        ("md", "{}"),
        ("csv", "text\n{}"),
        ("jsonl", '{{"text": "{}"}}'),
        ("json", '[{{"text": "{}"}}]'),
    ],
)
@pytest.mark.parametrize("saved_as", ["cp850", "utf-8", "utf-16"])
def test_a_named_encoding_counts_unless_the_file_is_unicode(ending, form, saved_as):
    (record,) = records(form.format("Café Süß.").encode(saved_as), f"a.{ending}", encoding="cp850")
    assert record.text == "Café Süß."


def test_a_wrong_encoding_is_announced_and_an_unknown_one_refused():
    with pytest.warns(SegueWarning, match="is not in ascii"):
        decode(b"caf\xe9", "a", "ascii")
    for name in ("klingon", "base64"):
        with pytest.raises(SegueError, match="unknown encoding"):
            records("A.", "a.txt", encoding=name)
