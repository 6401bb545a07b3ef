"""GUM's PDTB-style relations, laid over Segue's own parses of its sentences."""

import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Indel

from recipes.cache import parsed
from recipes.prose import Split
from segue.annotation.discourse.parser import SENSES
from segue.batch.isolation import good_records
from segue.core.document import Document
from segue.reading.paths import read_records
from segue.reading.record import Record

_TYPE, _CONNECTIVE, _SENSE, _ARG1, _ARG2 = 0, 1, 8, 14, 20
Place = tuple[int, int]
"""A sentence, and a token in it."""


@dataclass(frozen=True)
class Gold:
    sense: int
    connective: list[Place]
    """Empty unless the relation is explicit."""
    arg1: list[Place]
    arg2: list[Place]


@dataclass(frozen=True)
class Annotated:
    document: Document
    explicit: dict[Place, Gold]
    """By the first token of the connective."""
    implicit: dict[int, int]
    """The sense that joins a sentence to the one before it, where no connective does."""


def read_relations(data: Path, split: Split) -> list[Annotated]:
    records = list(good_records(read_records([data / "gum" / f"gum.{split}.conllu.gz"])))
    documents = parsed([Record(sentences=tuple(record.document.texts)) for record in records])
    with tarfile.open(data / "gum" / "gum.pdtb.tar.gz") as archive:
        files = {
            Path(member.name).parts[-2:]: archive.extractfile(member).read().decode()
            for member in archive
            if member.isfile()
        }
    return [
        _annotated(document, files["raw", record.id], files["gold", record.id])
        for record, document in zip(records, documents, strict=True)
    ]


def _annotated(document: Document, raw: str, gold: str) -> Annotated:
    explicit, implicit = {}, {}
    for relation in _relations(document, raw, gold):
        if relation.connective:
            explicit[relation.connective[0]] = relation
        elif relation.arg2[0][0] - relation.arg1[-1][0] == 1:
            implicit.setdefault(relation.arg2[0][0], relation.sense)
    return Annotated(document, explicit, implicit)


def _relations(document: Document, raw: str, gold: str) -> Iterator[Gold]:
    # The two texts are tokenised differently, so they are matched character by character.
    characters = [
        (character, (number, index))
        for number, sentence in enumerate(document.sentences)
        for index, token in enumerate(sentence.tokens)
        for character in f"{token.text} "
    ]
    blocks = Indel.opcodes(raw, "".join(c for c, _ in characters)).as_matching_blocks()
    owner = {
        block.a + step: characters[block.b + step][1]
        for block in blocks
        for step in range(block.size)
        if raw[block.a + step].isalnum()
    }

    def places(spans: str) -> list[Place]:
        edges = (map(int, span.split("..")) for span in spans.split(";") if span)
        return sorted(
            {owner[at] for start, end in edges for at in range(start, end) if at in owner}
        )

    for fields in (line.split("|") for line in gold.splitlines()):
        sense = fields[_SENSE].partition(".")[0]
        connective = places(fields[_CONNECTIVE]) if fields[_TYPE] == "Explicit" else []
        arg1, arg2 = places(fields[_ARG1]), places(fields[_ARG2])
        if sense in SENSES and arg1 and arg2:  # a question and its answer have none of these senses
            yield Gold(SENSES.index(sense), connective, arg1, arg2)
