"""Records -> parsed documents in which no word of the running text is missing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from segue.annotation.annotator import Annotator, segment
from segue.annotation.sentences import has_words, split_blocks
from segue.core.blocks import Kind
from segue.core.document import Document, Sentence, Token
from segue.core.errors import SegueError
from segue.core.limits import MAX_PARSED_WORDS
from segue.languages import ENGLISH
from segue.reading.markup import markup_of
from segue.reading.record import Record


def parsed(records: Sequence[Record], annotator: Annotator) -> list[Document]:
    """A parse that came with a record is not used: its tags and lemmas may follow other rules."""
    documents = list(map(_segmented, records))
    pieces = [[] if d.refusal else list(map(_pieces, d.texts)) for d in documents]
    in_pieces = [Document(tuple(Sentence(p) for each in own for p in each)) for own in pieces]
    results = []
    for document, own, done in zip(documents, pieces, annotator.annotate(in_pieces), strict=True):
        rest = iter(done.sentences)
        sentences = tuple(
            _whole(sentence, list(islice(rest, len(each))))
            for sentence, each in zip(document.sentences, own, strict=False)
        )
        results.append(
            replace(document, sentences=sentences, warnings=document.warnings + done.warnings)
        )
    return results


def _segmented(record: Record) -> Document:
    """Plain text marks no headings, so a line that only looks like one is a paragraph."""
    document = segment(record, ENGLISH)
    if any(sentence.mentions and not sentence.tokens for sentence in document.sentences):
        raise SegueError("an entity grid holds no text, and the indices need one")
    guessed = [block.kind == Kind.HEADING and bool(block.reason) for block in document.blocks]
    if not any(guessed) or record.blocks is not None or markup_of(record) != "plain":
        worded = tuple(sentence for sentence in document.sentences if has_words(sentence.text))
        return replace(document, sentences=worded)
    blocks = tuple(
        replace(block, kind=Kind.PARAGRAPH) if is_guessed else block
        for block, is_guessed in zip(document.blocks, guessed, strict=True)
    )
    sentences = split_blocks(blocks, record.text or "", ENGLISH)
    return replace(document, blocks=blocks, sentences=tuple(sentences))


def _pieces(text: str) -> list[str]:
    """The parser stops at a limit, which a learner's run-on sentence may pass."""
    words = text.split()
    starts = range(0, len(words), MAX_PARSED_WORDS)
    return [" ".join(words[start : start + MAX_PARSED_WORDS]) for start in starts]


def _whole(sentence: Sentence, pieces: Sequence[Sentence]) -> Sentence:
    """Of the mentions, only the entities and roles still hold."""
    tokens: list[Token] = []
    for piece in pieces:
        shift = len(tokens)
        tokens += [t._replace(head=t.head + shift) for t in piece.tokens] if shift else piece.tokens
    mentions = tuple(mention for piece in pieces for mention in piece.mentions)
    return replace(sentence, tokens=tuple(tokens), mentions=mentions)
