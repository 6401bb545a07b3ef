"""Source documents from files of their own, as `--documents` names them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from segue.core.errors import SetupError
from segue.reading.editable import plain_prose
from segue.reading.fields import find_field
from segue.reading.record import BadRecord, Record, SourceDocument

_DATE_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)([-_.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)"
)


def read_documents(
    records: Iterable[Record | BadRecord], summaries: Sequence[str] | None
) -> tuple[SourceDocument, ...]:
    """One for each record. A wildcard or a folder may take in the summary, which is left out."""
    own = {Path(path).resolve() for path in summaries or ()}
    documents = []
    for record in records:
        if isinstance(record, BadRecord):  # going on without it would change every order
            raise SetupError(f"--documents: {record.error}")
        if record.fields or Path(str(record.id)).resolve() not in own:
            documents.append(SourceDocument(str(record.id), _text(record), _date(record)))
    if not documents:
        raise SetupError("--documents holds no document, apart from the text being ordered")
    return tuple(documents)


def with_documents(
    records: Iterable[Record | BadRecord], documents: tuple[SourceDocument, ...]
) -> Iterator[Record | BadRecord]:
    for record in records:
        if isinstance(record, Record):
            record = replace(record, documents=record.documents + documents)
        yield record


def _text(record: Record) -> str:
    if record.text is not None:
        return plain_prose(record)
    return "\n\n".join(record.document.texts if record.document else record.sentences or ())


def _date(record: Record) -> str | None:
    if (date := find_field(record.fields, "date")) is not None:
        return str(date)
    named = _DATE_IN_NAME.search(Path(str(record.id)).name)
    return "-".join(named.group(1, 3, 4)) if named else None
