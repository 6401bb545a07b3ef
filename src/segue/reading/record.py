"""One unit of input, whatever file or call it came from."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from segue.core.document import Document
from segue.core.errors import SegueError

Split = Literal["auto", "lines"]


@dataclass(frozen=True)
class ReadOptions:
    split: Split = "auto"
    text_field: str | None = None
    id_field: str | None = None
    input_format: str | None = None
    """Overrides what a file's name, or the start of standard input, suggests."""


@dataclass(frozen=True)
class SourceDocument:
    """A document that a summary's sentences come from."""

    id: str
    text: str
    date: str | None = None


@dataclass(frozen=True)
class Record:
    """Holds a `text`, or `sentences` that are never split again, or an annotated `document`."""

    id: str | int = ""
    text: str | None = None
    sentences: tuple[str, ...] | None = None
    document: Document | None = None
    split: Split = "auto"
    source: str | None = None
    """The text that this one summarises."""
    documents: tuple[SourceDocument, ...] = ()
    permutations: tuple[tuple[int, ...], ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Every key or column, as it came."""
    markup: str | None = None
    """The Markdown or HTML that `text` was taken from."""


@dataclass(frozen=True)
class BadRecord:
    """Stands in for a record that could not be read, so that the batch goes on."""

    id: str | int
    error: str


Text = str | Sequence[str] | Mapping[str, Any] | Record
"""What the library's verbs take."""


def as_record(text: Text | Document) -> Record:
    if isinstance(text, Record):
        return text
    if isinstance(text, Document):
        return Record(document=text)
    if isinstance(text, str):
        return Record(text=text)
    if isinstance(text, Mapping):
        return record_from_fields(text, "", ReadOptions())
    if (spacy_tokens := sys.modules.get("spacy.tokens")) and isinstance(text, spacy_tokens.Doc):
        from segue.reading.spacy_doc import record_from_doc

        return record_from_doc(text)
    if isinstance(text, Iterable) and not isinstance(text, bytes | bytearray):
        sentences = tuple(text)
        if all(isinstance(sentence, str) for sentence in sentences):
            return Record(sentences=sentences)
        raise TypeError("every sentence in the list must be a string")
    raise TypeError(f"expected a text, a list of sentences or a record, not {type(text).__name__}")


def read_fields(fields: object, place: str, options: ReadOptions) -> Record | BadRecord:
    """A record from one row of a file. `place` names the file and line."""
    if not isinstance(fields, Mapping):
        return BadRecord(place, f"{place}: a record must be an object, not {_kind(fields)}")
    try:
        return record_from_fields(fields, place, options)
    except SegueError as error:
        return BadRecord(_id_of(fields, place, options), f"{place}: {error}")


def record_from_fields(fields: Mapping[str, Any], place: str, options: ReadOptions) -> Record:
    names = [options.text_field] if options.text_field else ["sentences", "text"]
    name = next((name for name in names if find_field(fields, name) is not None), None)
    if name is None:
        raise SegueError(
            f"no {' or '.join(map(repr, reversed(names)))} in a record with "
            f"{', '.join(map(repr, fields)) or 'no keys'}; --text-field names another key"
        )
    content = find_field(fields, name)
    if name == "sentences" or (options.text_field and not isinstance(content, str)):
        text, sentences = None, _strings(content, name)
    else:
        text, sentences = _string(content, name), None
    source = find_field(fields, "source")
    return Record(
        id=_id_of(fields, place, options),
        text=text,
        sentences=sentences,
        split=options.split,
        source=_source(source),
        documents=source_documents(find_field(fields, "documents")),
        permutations=_permutations(find_field(fields, "permutations")),
        fields=fields,
    )


def find_field(fields: Mapping[str, Any], name: str) -> Any:
    """The value under `name`, or under the one key that differs from it in case or spacing."""
    if fields.get(name) is not None:
        return fields[name]
    alike = [v for k, v in fields.items() if str(k).strip().lower() == name.strip().lower()]
    return alike[0] if len(alike) == 1 else None


def source_documents(documents: object) -> tuple[SourceDocument, ...]:
    """Each given as its text, or as an object with `text` and perhaps `id` and `date`."""
    if documents is None:
        return ()
    if not isinstance(documents, list | tuple):
        raise SegueError(f"'documents' must be a list, not {_kind(documents)}")
    return tuple(_source_document(item, number) for number, item in enumerate(documents))


def _source_document(item: object, number: int) -> SourceDocument:
    if isinstance(item, SourceDocument):
        return item
    fields = item if isinstance(item, Mapping) else {"text": item}
    name, date = find_field(fields, "id"), find_field(fields, "date")
    return SourceDocument(
        id=str(number if name is None else name),
        text=_string(find_field(fields, "text"), f"documents[{number}].text"),
        date=None if date is None else str(date),
    )


def _source(source: object) -> str | None:
    # Corpora also use this key for an origin, such as a number or an object.
    if isinstance(source, list | tuple) and all(isinstance(part, str) for part in source):
        return " ".join(source)
    return source if isinstance(source, str) else None


def _id_of(fields: Mapping[str, Any], place: str, options: ReadOptions) -> str | int:
    value = find_field(fields, options.id_field or "id")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return place
    return value if type(value) in (str, int) else str(value)


def _string(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise SegueError(f"{name!r} must be a string, not {_kind(value)}")
    return value


def _strings(value: object, name: str) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise SegueError(f"{name!r} must be a list of sentences, not {_kind(value)}")
    return tuple(_string(item, f"{name}[{index}]") for index, item in enumerate(value))


def _permutations(value: Any) -> tuple[tuple[int, ...], ...]:
    if value is None:
        return ()
    if isinstance(value, list | tuple) and all(
        isinstance(order, list | tuple) and all(type(index) is int for index in order)
        for order in value
    ):
        return tuple(map(tuple, value))
    raise SegueError("'permutations' must be a list of lists of sentence indices")


def _kind(value: object) -> str:
    kinds = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}
    return (
        "null"
        if value is None
        else kinds.get(type(value), f"a value of type {type(value).__name__}")
    )
