"""Record -> Document, in two steps: find the sentences, then parse those that need it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from segue.annotation.language_check import find_language, labelled, prose_of
from segue.annotation.mentions import find_mentions
from segue.annotation.normalise import normalise
from segue.annotation.parser import Parser, get_parser
from segue.annotation.sentences import (
    check_sentence_count,
    given_sentences,
    has_words,
    in_parts,
    split_blocks,
)
from segue.caching import Codec, cached
from segue.core.blocks import Kind
from segue.core.document import Document, Sentence, Token
from segue.core.errors import LimitError
from segue.core.limits import MAX_DOCUMENT_CHARACTERS, MAX_PARSED_WORDS
from segue.languages import Language, language_of
from segue.progress import steps
from segue.reading.documents.passes import left_out_warnings
from segue.reading.markup import blocks_of, markup_warnings
from segue.reading.record import Record

_MAX_PARSED_CHARACTERS = 12 * MAX_PARSED_WORDS
_SENTENCES_AT_ONCE = 2000
_PARSE = Codec[tuple[Token, ...]](
    lambda tokens: json.dumps(tokens).encode(),
    lambda data: tuple(Token(*fields) for fields in json.loads(data)),
)


def segment(record: Record, language: Language) -> Document:
    """The record's sentences and language, for a model of `language`. Nothing is parsed here."""
    size = len(record.text or "") + sum(map(len, record.sentences or ()))
    if size > MAX_DOCUMENT_CHARACTERS:
        raise LimitError(
            f"the text has {size:,} characters, over the limit of {MAX_DOCUMENT_CHARACTERS:,}"
        )
    document, forced = record.document, record.language
    if document is not None and document.refusal and (forced or not document.language):
        return document
    if document is not None and document.language:
        found: str | None = document.language
    elif document is not None or record.text is None:
        document = _given(record) if document is None else document
        found = find_language(" ".join(document.texts), language, forced)
    else:
        every = blocks_of(record)
        blocks = tuple(block for block in every if block.kind != Kind.OMITTED)
        found = find_language(prose_of(blocks), language, forced)
        by_line = record.split == "lines"
        sentences = split_blocks(blocks, record.text, language_of(forced or found), by_line)
        document = Document(
            tuple(in_parts(sentences, record.parts)),
            (*markup_warnings(record), *left_out_warnings(every)),
            blocks,
            tuple(block for block in every if block.kind == Kind.OMITTED),
        )
    return labelled(document, found, language, forced)


def _given(record: Record) -> Document:
    texts = record.sentences or ()
    check_sentence_count(len(texts))
    sentences = given_sentences(texts)
    if sum(map(has_words, texts)) < 2:
        kept = [sentence for sentence in sentences if has_words(sentence.text)]
    else:  # permutations count every sentence
        kept = sentences if record.permutations else [s for s in sentences if s.text.strip()]
    message = f"{len(texts) - len(kept)} of {len(texts)} sentences have no words, and are left out"
    return Document(tuple(kept), (message,) if len(kept) < len(texts) else ())


@dataclass(frozen=True)
class Annotator:
    language: Language
    pipeline: str | None = None
    named_entities: bool = False

    @property
    def parser(self) -> Parser:
        return get_parser(self.language, self.pipeline, self.named_entities)

    def annotate(self, documents: Sequence[Document]) -> list[Document]:
        """Give every sentence its tokens and mentions. Nothing is ever parsed twice."""
        unparsed = dict.fromkeys(
            sentence.text
            for document in documents
            if not (is_parsed(document) or document.refusal)
            for sentence in document.sentences
        )
        texts = list(unparsed)
        parses: dict[str, tuple[Token, ...]] = {}
        for start in range(0, len(texts), _SENTENCES_AT_ONCE):
            batch = texts[start : start + _SENTENCES_AT_ONCE]
            kind = f"parse by {self.parser.name}{', with names' * self.named_entities}"
            parsed = cached(kind, list(map(_parsable, batch)), self.parser.parse, _PARSE)
            parses.update(zip(batch, parsed, strict=True))

        def annotated(sentence: Sentence, was_parsed: bool) -> Sentence:
            if sentence.mentions:
                return sentence
            tokens = sentence.tokens if was_parsed else parses[sentence.text]
            return replace(sentence, tokens=tokens, mentions=find_mentions(tokens, self.language))

        return [
            document
            if document.refusal
            else replace(
                document,
                sentences=tuple(annotated(s, was_parsed) for s in steps(document.sentences)),
                warnings=document.warnings + (() if was_parsed else _cut_warnings(document)),
            )
            for document, was_parsed in zip(documents, map(is_parsed, documents), strict=True)
        ]


def is_parsed(document: Document) -> bool:
    return any(sentence.tokens or sentence.mentions for sentence in document.sentences)


def _parsable(text: str) -> str:
    text = " ".join(normalise(text[:_MAX_PARSED_CHARACTERS]).split()[:MAX_PARSED_WORDS])
    return text.capitalize() if text.isupper() else text  # parsers read capitals as names


def _cut_warnings(document: Document) -> tuple[str, ...]:
    cut = sum(
        len(text) > _MAX_PARSED_CHARACTERS or text.count(" ") >= MAX_PARSED_WORDS
        for text in document.texts
    )
    message = f"{cut} very long sentence(s) were parsed only as far as word {MAX_PARSED_WORDS}"
    return (message,) if cut else ()
