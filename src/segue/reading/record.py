"""One unit of input, whatever file or call it came from."""

import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from segue.core.blocks import Block, Part
from segue.core.document import Document
from segue.core.errors import SegueError, check_choice
from segue.reading.chat import (
    CHAT_KEYS,
    MOST_PROMPT_TURNS,
    Prompt,
    Turn,
    answered_turns,
    as_prompt,
    is_chat,
    turns_of,
)
from segue.reading.choices import Markup as Markup
from segue.reading.choices import Split as Split
from segue.reading.decoding import check_encoding
from segue.reading.fields import find_content, find_field, kind_of
from segue.reading.spacy_doc import document_from_doc
from segue.reading.values import parse_cell

MARKUPS = get_args(Markup)
_CHAT_AS_TEXT = re.compile(r"\s*\[\s*\{")


@dataclass(frozen=True)
class ReadOptions:
    split: Split = "auto"
    text_field: str | None = None
    id_field: str | None = None
    prompt_field: str | None = None
    input_format: str | None = None
    """Overrides what a file's name, or the start of standard input, suggests."""
    markup: Markup = "auto"
    every_turn: bool = False
    encoding: str | None = None
    """Of files that are not in Unicode. Without it, that is guessed."""
    includes: Literal["warn", "read", "ignore"] = "warn"
    """What becomes of the files that a document includes. Only a file on disk may `read` them."""

    def __post_init__(self) -> None:
        if self.encoding:
            check_encoding(self.encoding)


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
    markup: Markup = "auto"
    """What `text` is written in."""
    blocks: tuple[Block, ...] | None = None
    """Those of `text`, if its reader has already found them."""
    parts: tuple[Part, ...] = ()
    """Where `text` comes from, if from several files or cells."""
    warnings: tuple[str, ...] = ()
    """What its reader has to say."""
    prompt: Prompt = ()
    """The turns that the text answers, oldest first."""
    turns: tuple[Turn, ...] = ()
    """If it is a chat, its turns. `text` is the last."""
    language: str | None = None
    """The code of the language that the user says it is in. Without one, it is detected."""

    @property
    def written(self) -> str:
        """What offsets point into."""
        return " ".join(self.sentences or ()) if self.text is None else self.text


@dataclass(frozen=True)
class BadRecord:
    """Stands in for a record that could not be read, so that the batch goes on."""

    id: str | int
    error: str
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """Its keys or columns, if they could be read."""


Text = str | Sequence[str] | Mapping[str, Any] | Record
"""What the library's verbs take."""
Asked = str | Sequence[Any] | None
"""A prompt as they take it: a string, or a list of messages."""


def as_record(text: Text | Document, markup: Markup = "auto", prompt: Asked = None) -> Record:
    if prompt is not None:
        if not (isinstance(prompt, str) or is_chat(prompt) or prompt in ([], ())):
            raise TypeError(f"a prompt is a string or a list of messages, not {kind_of(prompt)}")
        return replace(as_record(text, markup), prompt=as_prompt(turns_of(prompt)))
    if markup != "auto":
        check_choice("markup", markup, MARKUPS)
        return replace(as_record(text), markup=markup, blocks=None)
    if isinstance(text, Record):
        return text
    if isinstance(text, Document):
        return Record(document=text)
    if isinstance(text, str):
        return Record(text=text)
    if isinstance(text, list | tuple) and is_chat(text):
        text = {"messages": text}
    if isinstance(text, Mapping):
        return record_from_fields(text, "", ReadOptions())
    if (spacy_tokens := sys.modules.get("spacy.tokens")) and isinstance(text, spacy_tokens.Doc):
        document = document_from_doc(text)
        return Record(text=text.text) if document is None else Record(document=document)
    if isinstance(text, Iterable) and not isinstance(text, bytes | bytearray):
        sentences = tuple(text)
        if all(isinstance(sentence, str) for sentence in sentences):
            return Record(sentences=sentences)
        raise TypeError("every sentence in the list must be a string")
    raise TypeError(f"expected a text, a list of sentences or a record, not {type(text).__name__}")


def read_fields(fields: object, place: str, options: ReadOptions) -> Record | BadRecord:
    """A record from one row of a file. `place` names the file and line."""
    if not isinstance(fields, Mapping):
        return BadRecord(place, f"{place}: a record must be an object, not {kind_of(fields)}")
    try:
        return record_from_fields(fields, place, options)
    except SegueError as error:
        return BadRecord(_id_of(fields, place, options), f"{place}: {error}", fields)


def record_from_fields(fields: Mapping[str, Any], place: str, options: ReadOptions) -> Record:
    name, content = find_content(fields, options.text_field)
    turns = answered_turns(content, name) if is_chat(content) else ()
    if turns:
        text, sentences = turns[-1].text, None
    elif name == "sentences" or (options.text_field and not isinstance(content, str)):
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
        markup=options.markup,
        prompt=_prompt(fields, text, turns[:-1], options),
        turns=turns,
    )


def each_turn(record: Record | BadRecord, options: ReadOptions) -> list[Record | BadRecord]:
    """With `every_turn`, a chat gives a record for each turn of the assistant, counted from 1."""
    if not (options.every_turn and isinstance(record, Record) and record.turns):
        return [record]
    answers = [at for at, turn in enumerate(record.turns) if turn.role == "assistant"]
    records: list[Record | BadRecord] = []
    for number, at in enumerate(answers, start=1):
        text, before = record.turns[at].text, record.turns[max(at - MOST_PROMPT_TURNS, 0) : at]
        prompt = _prompt(record.fields, text, before, options)
        records.append(
            replace(record, id=f"{record.id}#{number}", text=text, prompt=prompt, turns=())
        )
    return records


def find_prompt(fields: Mapping[str, Any], prompt_field: str | None) -> list[Turn]:
    """Corpora also use the key for a number or an object, which is then no prompt."""
    given = find_field(fields, prompt_field or "prompt")
    if isinstance(given, str) and _CHAT_AS_TEXT.match(given):  # as in a table's cell
        with suppress(SegueError):
            given = chat if is_chat(chat := parse_cell(given)) else given
    return turns_of(given)


def _prompt(
    fields: Mapping[str, Any], text: str | None, before: Sequence[Turn], options: ReadOptions
) -> Prompt:
    """`before` are the earlier turns of the text's own chat."""
    if any(turn.role == "user" for turn in before):
        named = options.prompt_field and find_prompt(fields, options.prompt_field)
        return as_prompt(named or before)
    if turns := [*find_prompt(fields, options.prompt_field), *before]:
        return as_prompt(turns)
    # A chat beside the text is its prompt, if it holds that text or still awaits an answer.
    chats = (value for key, value in fields.items() if key in CHAT_KEYS and is_chat(value))
    turns = turns_of(next(chats, None))
    if (own := Turn("assistant", text or "")) in turns:
        return as_prompt(turns[: turns.index(own)])
    return as_prompt(turns) if turns and turns[-1].role != "assistant" else ()


def source_documents(documents: object) -> tuple[SourceDocument, ...]:
    """Each given as its text, or as an object with `text` and perhaps `id` and `date`."""
    if documents is None:
        return ()
    if not isinstance(documents, list | tuple):
        raise SegueError(f"'documents' must be a list, not {kind_of(documents)}")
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
        raise SegueError(f"{name!r} must be a string, not {kind_of(value)}")
    return value


def _strings(value: object, name: str) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise SegueError(f"{name!r} must be a list of sentences, not {kind_of(value)}")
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
