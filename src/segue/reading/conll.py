"""CoNLL-U: text that comes with its parse, so that the parser is skipped."""

import io
import re
from collections.abc import Iterator
from itertools import groupby

import conllu
from conllu.exceptions import ParseException

from segue.core.document import ChainSpan, Document, Sentence, Token
from segue.core.errors import SegueError
from segue.reading.decoding import read_lines
from segue.reading.record import BadRecord, ReadOptions, Record

_COLUMNS = 10
_BRACKET = re.compile(r"\((?P<opens>[^()]+)(?P<whole>\))?|(?P<closes>[^()]+)\)")
_ID_FIELDS = ("eid", "GRP")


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
    chains = _ChainReader()
    for number, lines in blocks:
        try:
            parsed = _parse(lines)
            tokens = _tokens(parsed)
        except (ParseException, SegueError) as error:
            raise SegueError(f"{name}:{number}: not valid CoNLL-U: {error}") from None
        text = parsed.metadata.get("text") or " ".join(token.text for token in tokens)
        paragraph += bool(sentences) and any(line.startswith("# newpar") for line in lines)
        spans = chains.read(parsed)
        sentences.append(Sentence(text, start, start + len(text), paragraph, tokens, chains=spans))
        start += len(text) + 1
    return Document(tuple(sentences), chains.warnings())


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


class _ChainReader:
    """CorefUD's brackets, as in `Entity=(e1-person(e2-place)` ... `Entity=e1)`.

    A mention that runs over a sentence break is cut there.
    """

    def __init__(self) -> None:
        self._id_field = 0
        self._carried: list[str] = []
        self._stray: list[str] = []

    def read(self, parsed: conllu.TokenList) -> tuple[ChainSpan, ...]:
        if declared := parsed.metadata.get("global.Entity"):
            fields = declared.split("-")
            self._id_field = next((i for i, name in enumerate(fields) if name in _ID_FIELDS), 0)
        spans, opened = [], list[tuple[str, int]]()
        end = 0
        for word in parsed:
            start, end = end, end + isinstance(word["id"], int)  # an empty node takes no room
            for bracket in _BRACKET.finditer((word.get("misc") or {}).get("Entity") or ""):
                chain = self._chain(bracket["opens"] or bracket["closes"])
                if bracket["opens"]:
                    opened.append((chain, start))
                    if not bracket["whole"]:
                        continue
                if matching := [index for index, (own, _) in enumerate(opened) if own == chain]:
                    spans.append(ChainSpan(opened.pop(matching[-1])[1], end, chain))
                elif chain in self._carried:
                    self._carried.remove(chain)
                else:
                    self._stray.append(chain)
        spans += [ChainSpan(start, end, chain) for chain, start in opened]
        self._carried += [chain for chain, _ in opened]
        return tuple(sorted(span for span in spans if span.start < span.end))

    def warnings(self) -> tuple[str, ...]:
        unmatched = self._stray + self._carried
        return (f"a bracket of Entity={unmatched[0]} has no partner",) if unmatched else ()

    def _chain(self, bracket: str) -> str:
        fields = bracket.split("-")
        name = fields[self._id_field] if self._id_field < len(fields) else fields[0]
        return name.partition("[")[0]  # e1[2/2] is the second part of a discontinuous mention
