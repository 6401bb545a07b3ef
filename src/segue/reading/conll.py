"""CoNLL-U: text that comes with its parse, so that the parser is skipped."""

import io
from collections.abc import Iterator
from itertools import groupby

import conllu
from conllu.exceptions import ParseException

from segue.document import Document, Sentence, Token
from segue.errors import SegueError
from segue.reading.decoding import read_lines
from segue.reading.record import BadRecord, ReadOptions, Record

_COLUMNS = 10


def read_conllu(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    """One record for each `# newdoc`, or one for the whole file."""
    for document_id, blocks in _documents(stream, name):
        try:
            yield Record(id=document_id, document=_document(blocks, name))
        except SegueError as error:
            yield BadRecord(document_id, str(error))


def _documents(
    stream: io.BufferedReader, name: str
) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    """Each document's id, and its blocks of lines with the number of their first."""
    document_id, blocks = name, list[tuple[int, list[str]]]()
    numbered = enumerate((line.strip() for line in read_lines(stream, name)), start=1)
    for filled, group in groupby(numbered, key=lambda item: bool(item[1])):
        if not filled:
            continue
        numbers, lines = zip(*group, strict=True)
        if marker := next((line for line in lines if line.startswith("# newdoc")), None):
            if blocks:
                yield document_id, blocks
            document_id, blocks = marker.partition("=")[2].strip() or f"{name}:{numbers[0]}", []
        if not all(line.startswith("#") for line in lines):
            blocks.append((numbers[0], list(lines)))
    if blocks:
        yield document_id, blocks


def _document(blocks: list[tuple[int, list[str]]], name: str) -> Document:
    sentences: list[Sentence] = []
    start = paragraph = 0
    for number, lines in blocks:
        try:
            parsed = _parse(lines)
            tokens = _tokens(parsed)
        except (ParseException, SegueError) as error:
            raise SegueError(f"{name}:{number}: not valid CoNLL-U: {error}") from None
        text = parsed.metadata.get("text") or " ".join(token.text for token in tokens)
        paragraph += bool(sentences) and any(line.startswith("# newpar") for line in lines)
        sentences.append(Sentence(text, start, start + len(text), paragraph, tokens))
        start += len(text) + 1
    return Document(tuple(sentences))


def _parse(lines: list[str]) -> conllu.TokenList:
    for line in lines:
        if not line.startswith("#") and line.count("\t") < _COLUMNS - 3:
            raise SegueError(f"a word's line needs {_COLUMNS} columns, parted by tabs")
    return conllu.parse("\n".join(lines))[0]


def _tokens(parsed: conllu.TokenList) -> tuple[Token, ...]:
    words = [word for word in parsed if isinstance(word["id"], int)]
    tokens = []
    for index, word in enumerate(words):
        head = word["head"]
        if head is None or word["upos"] == "_":
            raise SegueError(f"word {word['id']} lacks its HEAD or UPOS; a parse is needed")
        if word["id"] != index + 1 or not 0 <= head <= len(words):
            raise SegueError(f"word {word['id']} has an ID or HEAD that is out of range")
        tokens.append(
            Token(
                text=word["form"],
                lemma=word["form"] if word["lemma"] == "_" else word["lemma"],
                pos=word["upos"],
                tag=word["xpos"] or "",
                dep=word["deprel"],
                head=head - 1 if head else index,
                morph="|".join(f"{key}={value}" for key, value in (word["feats"] or {}).items()),
            )
        )
    return tuple(tokens)
