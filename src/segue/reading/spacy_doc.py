"""A spaCy `Doc`, with whatever it already has: sentences, a parse, coreference chains."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from segue.core.document import ChainSpan, Document, Sentence, Token

if TYPE_CHECKING:
    import spacy.tokens

_CHAIN_PREFIXES = ("coref_clusters", "coref")


def document_from_doc(doc: "spacy.tokens.Doc") -> Document | None:
    """None if it has no sentences. Segue adds what else it lacks. Offsets point into `doc.text`."""
    is_parsed = doc.has_annotation("DEP") and doc.has_annotation("POS")
    chains = _chains_by_sentence(doc) if is_parsed else {}
    if not doc.has_annotation("SENT_START"):
        return None
    text, sentences, paragraph = doc.text, list[Sentence](), 0
    for span in doc.sents:
        words = [word for word in span if not word.is_space]
        if not words:
            continue
        start, end = words[0].idx, words[-1].idx + len(words[-1])
        paragraph += bool(sentences) and text.count("\n", sentences[-1].end, start) > 1
        indices = [word.i for word in words]
        own = (
            ChainSpan(bisect_left(indices, s.start), bisect_left(indices, s.end), s.chain)
            for s in chains.get(span.start, ())
        )
        sentences.append(
            Sentence(
                " ".join(text[start:end].split()),
                start,
                end,
                paragraph,
                plain_tokens(words) if is_parsed else (),
                chains=tuple(sorted(s for s in own if s.start < s.end)),
            )
        )
    is_lost = _chain_keys(doc) and not is_parsed
    warnings = ("the Doc has no parse, so its coreference chains are not used",) if is_lost else ()
    return Document(tuple(sentences), warnings)


def plain_tokens(sentence: Iterable["spacy.tokens.Token"]) -> tuple[Token, ...]:
    """A word whose head lies in another sentence becomes a root of its own."""
    words = list(sentence)
    index_of = {word.i: index for index, word in enumerate(words)}
    return tuple(
        Token(
            word.text,
            word.lemma_ or word.text,
            word.pos_,
            word.tag_,
            word.dep_,
            index_of.get(word.head.i, index),
            str(word.morph),
            word.ent_type_,
        )
        for index, word in enumerate(words)
    )


def _chain_keys(doc: "spacy.tokens.Doc") -> list[str]:
    """spaCy's own resolver stores each chain twice, as heads and as whole spans."""
    listed = ([key for key in doc.spans if key.startswith(prefix)] for prefix in _CHAIN_PREFIXES)
    return next(filter(None, listed), [])


def _chains_by_sentence(doc: "spacy.tokens.Doc") -> dict[int, list[ChainSpan]]:
    """By the first token of the sentence that holds the mention's head."""
    chains = defaultdict(list)
    for key in _chain_keys(doc):
        for span in filter(len, doc.spans[key]):
            chains[span.root.sent.start].append(ChainSpan(span.start, span.end, key))
    return chains
