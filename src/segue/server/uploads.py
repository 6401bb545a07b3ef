"""A file that is opened on the page -> the text to edit."""

import io
from dataclasses import replace
from itertools import islice

from segue.batch.rows import Row
from segue.core.errors import MalformedFile, SegueError, SetupError, named
from segue.progress import collected_warnings
from segue.reading.editable import editable
from segue.reading.formats import read_stream
from segue.reading.record import ReadOptions, Record
from segue.reading.tables.columns import NoTextColumn
from segue.server.answers import RequestData
from segue.server.wording import for_writers

_CONVERTED = ("plain", "html")  # "plain" with blocks: the prose of a Word or PDF file
_WORD_ENDINGS = (".docx", ".docm", ".dotx", ".dotm")
_LONGEST_NAME = 255
_NOT_ONE_TEXT = "is a table or a list of records, and the page takes a file of one text."


def open_draft(asked: RequestData) -> Row:
    """A file that people write by hand, markup and all; or the prose of any other, as Markdown."""
    name = name_of(asked)
    record, notes = read_one(asked.body, name)
    is_whole = record.blocks is None or record.markup not in _CONVERTED
    text = (record.text or "") if is_whole else editable(record)
    words = text if is_whole else "".join(block.text for block in record.blocks or ())
    if not words.removeprefix("\ufeff").strip():
        raise SegueError(f"{name} holds no text.")
    if not (is_whole or name.lower().endswith((*_WORD_ENDINGS, ".pdf"))):
        notes.append("the addresses of its links and the marks of its notes are not shown or saved")
    return {
        "text": text,
        "markup": record.markup if is_whole else "markdown",
        "is_converted": not is_whole or bool(record.fields) or record.document is not None,
        "is_word": name.lower().endswith(_WORD_ENDINGS),
        "warnings": [for_writers(note, name) for note in notes],
    }


def name_of(asked: RequestData) -> str:
    return asked.query.get("name", "The file")[-_LONGEST_NAME:]


def read_one(data: bytes, name: str) -> tuple[Record, list[str]]:
    """The file's one record, which has a `text`, and the reader's warnings."""
    stream: io.BufferedReader = io.BufferedReader(io.BytesIO(data))
    try:
        with collected_warnings() as notes:
            records = list(islice(read_stream(stream, name, ReadOptions()), 2))
    except SetupError:
        raise SegueError(f"{name} is of a kind that this server was not set up to read.") from None
    except NoTextColumn:
        raise SegueError(f"{name} {_NOT_ONE_TEXT}") from None
    except SegueError as error:
        message = error.args[0] if isinstance(error, MalformedFile) else str(error)
        raise SegueError(for_writers(named(name, message), name)) from None
    if not records:
        raise SegueError(f"{name} holds no text.")
    if len(records) > 1 or not isinstance(record := records[0], Record):
        raise SegueError(f"{name} {_NOT_ONE_TEXT}")
    if record.text is None:
        sentences = record.document.texts if record.document else record.sentences or ()
        record = replace(record, text=" ".join(sentences))
    return record, notes
