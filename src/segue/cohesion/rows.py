"""Records -> one row of indices each."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from segue.annotation.annotator import Annotator
from segue.batch.rows import Row
from segue.cohesion.connectives import connective_shares
from segue.cohesion.entities import entity_indices
from segue.cohesion.lexical import Values, adjacent_overlap, givenness, type_token_ratios
from segue.cohesion.semantic import lsa_overlap
from segue.cohesion.units import parsed
from segue.cohesion.words import joined, lemmas_by_class
from segue.core.document import Document, Refusal
from segue.core.errors import SegueWarning, check_choice
from segue.languages import ENGLISH
from segue.reading.record import Markup, Record, Text, as_record
from segue.version import __version__

COUNTS = ("n_words", "n_sentences", "n_paragraphs")
_REASONS = {Refusal.OTHER_LANGUAGE: "the text is not in English"}


def indices(
    text: Text, *, markup: Markup = "auto", language: str | None = None, pipeline: str | None = None
) -> Row:
    """The indices of cohesion of an English text, by name. None where the text is too short.

    `language="en"` reads the text as English, whatever it looks like.
    `pipeline` names a spaCy pipeline to parse with.
    """
    [row] = index_records([as_record(text, markup)], language, pipeline)
    for message in row.pop("warnings", ()):
        warnings.warn(message, SegueWarning, stacklevel=2)
    return row


def index_records(
    records: Sequence[Record], language: str | None = None, pipeline: str | None = None
) -> list[Row]:
    if language:
        check_choice("the language of the indices", language, ("en",))
        records = [replace(record, language=language) for record in records]
    annotator = Annotator(ENGLISH, pipeline)
    signature = f"parser:{annotator.parser.name}|segue:{__version__}"
    return [
        _row(record, document, signature)
        for record, document in zip(records, parsed(records, annotator), strict=True)
    ]


def _row(record: Record, document: Document, signature: str) -> Row:
    values, notes = measure(document), list(document.warnings)
    reason = None if values["n_words"] else "the text has no words"
    if refusal := document.refusal:
        reason = _REASONS.get(refusal, refusal.value)
        values, notes = dict.fromkeys(values), [f"{reason}, so it has no indices"]
    row = {"id": record.id, **values, "reason": reason, "signature": signature}
    return row | {"warnings": notes} if notes else row


def measure(document: Document) -> Values:
    """The counts and indices of a parsed document, in the order of the columns."""
    texts, tokens = document.texts, [sentence.tokens for sentence in document.sentences]
    runs = groupby(range(len(document)), lambda index: document.sentences[index].paragraph)
    members = [list(run) for _, run in runs]
    sentences = list(map(lemmas_by_class, tokens))
    paragraphs = [joined([sentences[index] for index in own]) for own in members]
    text = joined(paragraphs)
    return {
        **dict(zip(COUNTS, (len(text["all"]), len(sentences), len(paragraphs)), strict=True)),
        **type_token_ratios(text),
        **adjacent_overlap(sentences, "sent"),
        **adjacent_overlap(paragraphs, "para"),
        **lsa_overlap(texts, members),
        **connective_shares(tokens, text),
        **givenness(text),
        **entity_indices(document),
    }


@cache
def numeric_columns() -> tuple[str, ...]:
    return tuple(measure(Document(())))
