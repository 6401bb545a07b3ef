"""CoNLL-U: text that comes with its parse, so that the parser is skipped."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import conllu
from conllu.exceptions import ParseException
from conllu.parser import parse_token_and_metadata

from segue.core.document import ChainSpan, Document, Sentence, Token
from segue.core.errors import MalformedFile, SegueError
from segue.core.limits import MAX_FILE_BYTES
from segue.reading.decoding import read_lines
from segue.reading.record import BadRecord, ReadOptions, Record

_STANDARD = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_NEEDED = ("form", "upos", "head", "deprel")
_DECLARED = re.compile(r"#\s*global\.columns\s*=(.*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc")
_BRACKET = re.compile(r"\((?P<opens>[^()]+)(?P<whole>\))?|(?<![^()])(?P<closes>[^()]++)\)")
_ID_FIELDS = ("eid", "GRP")


class _Lines(NamedTuple):
    """One sentence's."""

    number: int
    lines: Sequence[str]
    columns: tuple[str, ...]
    """CoNLL-U Plus declares its own."""


def read_conllu(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    """One record for each `# newdoc`, or one for the whole file."""
    for document_id, blocks in _documents(read_lines(stream, name, options.encoding), name):
        try:
            yield Record(id=document_id, document=_document(blocks, name))
        except SegueError as error:
            yield BadRecord(document_id, str(error))


def _documents(lines_in: Iterator[str], name: str) -> Iterator[tuple[str, list[_Lines]]]:
    document_id, blocks, size = name, list[_Lines](), 0
    columns: tuple[str, ...] = _STANDARD
    numbered = enumerate((line.strip() for line in lines_in), start=1)
    for filled, group in groupby(numbered, key=lambda item: bool(item[1])):
        first, lines = 0, []
        for number, line in group if filled else ():
            first = first or number
            if declared := _DECLARED.match(line):
                columns = tuple(declared[1].lower().split())
            elif _NEW_DOCUMENT.match(line):
                if blocks:
                    yield document_id, blocks
                document_id, blocks = line.partition("=")[2].strip() or f"{name}:{first}", []
                size = 0
            else:
                lines.append(line)
            if (size := size + len(line)) > MAX_FILE_BYTES:
                raise SegueError(f"{document_id} is over the limit of {MAX_FILE_BYTES:,} bytes")
        if not all(line.startswith("#") for line in lines):
            blocks.append(_Lines(first, lines, columns))
    if blocks:
        yield document_id, blocks


def _document(blocks: list[_Lines], name: str) -> Document:
    sentences: list[Sentence] = []
    start = paragraph = 0
    chains = _ChainReader()
    for number, lines, columns in blocks:
        try:
            parsed = _parse(lines, columns)
            tokens = _tokens(parsed)
        except (ParseException, ValueError) as error:
            raise MalformedFile(f"{name}:{number}: not valid CoNLL-U", str(error)) from None
        text = parsed.metadata.get("text") or " ".join(token.text for token in tokens)
        paragraph += bool(sentences) and any(line.startswith("# newpar") for line in lines)
        spans = chains.read(parsed)
        sentences.append(Sentence(text, start, start + len(text), paragraph, tokens, chains=spans))
        start += len(text) + 1
    return Document(tuple(sentences), chains.warnings())


def _parse(lines: Sequence[str], columns: tuple[str, ...]) -> conllu.TokenList:
    """Any columns are first put in the standard's order, with "_" for those that are absent."""
    if missing := [column.upper() for column in _NEEDED if column not in columns]:
        raise SegueError(f"global.columns lacks {' and '.join(missing)}; a parse is needed")
    comments = [line for line in lines if line.startswith("#")]
    words = []
    for number, line in enumerate((line for line in lines if not line.startswith("#")), start=1):
        cells = dict(zip(columns, line.split("\t"), strict=False))
        if not all(column in cells for column in _NEEDED):
            raise SegueError(f"a word's line needs {len(columns)} columns, parted by tabs")
        cells.setdefault("id", str(number))
        # The library would part columns at two spaces as well.
        words.append("\t".join(" ".join(cells.get(c, "").split()) or "_" for c in _STANDARD))
    return parse_token_and_metadata("\n".join([*comments, *words]))


def _tokens(parsed: conllu.TokenList) -> tuple[Token, ...]:
    words = [word for word in parsed if isinstance(word["id"], int)]
    if not words:
        raise SegueError("the sentence has no words")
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
        self._carried: Counter[str] = Counter()
        self._stray: list[str] = []

    def read(self, parsed: conllu.TokenList) -> tuple[ChainSpan, ...]:
        if declared := parsed.metadata.get("global.Entity"):
            fields = declared.split("-")
            self._id_field = next((i for i, name in enumerate(fields) if name in _ID_FIELDS), 0)
        spans, opened = [], defaultdict[str, list[int]](list)
        end = 0
        for word in parsed:
            start, end = end, end + isinstance(word["id"], int)  # an empty node takes no room
            for bracket in _BRACKET.finditer((word.get("misc") or {}).get("Entity") or ""):
                chain = self._chain(bracket["opens"] or bracket["closes"])
                if bracket["opens"]:
                    opened[chain].append(start)
                    if not bracket["whole"]:
                        continue
                if opened[chain]:
                    spans.append(ChainSpan(opened[chain].pop(), end, chain))
                elif self._carried[chain]:
                    self._carried[chain] -= 1
                else:
                    self._stray.append(chain)
        unclosed = [ChainSpan(start, end, chain) for chain in opened for start in opened[chain]]
        self._carried.update(span.chain for span in unclosed)
        spans += unclosed
        return tuple(sorted(span for span in spans if span.start < span.end))

    def warnings(self) -> tuple[str, ...]:
        unmatched = [*self._stray, *self._carried.elements()]
        return (f"a bracket of Entity={unmatched[0]} has no partner",) if unmatched else ()

    def _chain(self, bracket: str) -> str:
        fields = bracket.split("-")
        name = fields[self._id_field] if self._id_field < len(fields) else fields[0]
        return name.partition("[")[0]  # e1[2/2] is the second part of a discontinuous mention
