"""One scorer in a process of its own, for `speed.py`. A peer's environment has no Segue in it.

Each line in is a list of documents. Each line out holds the CPU time from raw texts to scores,
and then, off the clock, the peer's values for every order of each document's sentences.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from itertools import accumulate, pairwise
from types import SimpleNamespace


class Segue:
    def __init__(self, name):
        import segue

        self.model = segue.load(name)

    def score(self, texts):
        return list(self.model.score_many(texts))

    def values(self, scored, sentences, orders):
        return None  # `speed.py` asks Segue's own evaluation


class SpacyPeer:
    measure: Callable[..., float]

    def values(self, doc, sentences, orders):
        """The one parse serves every order, cut at the sentences as they were given."""
        starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
        spans = [
            doc.char_span(start, start + len(sentence), alignment_mode="expand")
            for start, sentence in zip(starts, sentences, strict=False)
        ]
        whole = {"has_annotation": doc.has_annotation, "vector": doc[:1].vector}
        return [
            self.measure(SimpleNamespace(sents=[spans[i] for i in order], **whole))
            for order in orders
        ]


class Trunajod(SpacyPeer):
    def __init__(self, pipeline):
        import spacy

        self.nlp = spacy.load(pipeline)

    def score(self, texts):
        docs = list(self.nlp.pipe(texts))
        for doc in docs:
            if sum(1 for _ in doc.sents) > 1:
                self.measure(doc)
        return docs

    def measure(self, doc):
        """The entity graph's six variants, and then the grid's sixteen transitions."""
        from TRUNAJOD.entity_grid import EntityGrid, get_local_coherence

        grid = EntityGrid(doc)
        transitions = (getattr(grid, f"get_{a}{b}_transitions")() for a in "soxn" for b in "soxn")
        return [*get_local_coherence(grid), *transitions]


class TextDescriptives(SpacyPeer):
    def __init__(self, pipeline):
        import spacy
        import textdescriptives  # noqa: F401 (registers the component)

        self.nlp = spacy.load(pipeline)
        self.nlp.add_pipe("textdescriptives/coherence")

    def score(self, texts):
        return list(self.nlp.pipe(texts))

    def measure(self, doc):
        from textdescriptives.components.coherence import n_order_coherence

        return [float(sum(n_order_coherence(doc, order))) for order in (1, 2)]


class SentenceTransformers:
    """It has no splitter, so it is handed the sentences."""

    takes_sentences = True

    def __init__(self, name):
        from sentence_transformers import SentenceTransformer

        self.model = SentenceTransformer(name, device="cpu")

    def score(self, documents):
        sentences = [sentence for document in documents for sentence in document]
        vectors = self.model.encode(sentences, normalize_embeddings=True).astype(float)
        edges = list(accumulate(map(len, documents), initial=0))
        return [vectors[a:b] @ vectors[a:b].T for a, b in pairwise(edges)]

    def values(self, cosines, sentences, orders):
        return [[cosines[order[:-1], order[1:]].mean()] for order in orders]


def main():
    warnings.simplefilter("ignore")
    kinds = (Segue, Trunajod, TextDescriptives, SentenceTransformers)
    contestant = {kind.__name__: kind for kind in kinds}[sys.argv[1]](sys.argv[2])
    for documents in map(json.loads, sys.stdin):
        as_given = list if hasattr(contestant, "takes_sentences") else " ".join
        given = [as_given(sentences) for sentences, _ in documents]
        start = time.process_time()
        results = contestant.score(given)
        seconds = time.process_time() - start
        values = [contestant.values(r, *d) for r, d in zip(results, documents, strict=True)]
        print(json.dumps([seconds, values]), flush=True)


if __name__ == "__main__":
    main()
