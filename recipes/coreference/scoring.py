"""MUC, B-cubed and CEAF-e by `scorch`, with predicted mentions and without singletons."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scorch import scores

from recipes.coreference.gum import Span, found_spans, gold_mentions, match
from segue.annotation.coreference.resolver import Antecedents, Resolver, first_mentions
from segue.core.document import Document

METRICS = {"MUC": scores.muc, "B-cubed": scores.b_cubed, "CEAF-e": scores.ceaf_e}
Labels = Sequence[Hashable | None]
"""For each of a document's mentions, its chain, if it has one."""


def resolver_labels(resolver: Resolver, document: Document) -> Labels:
    _, links = Antecedents(resolver, document).link(np.arange(len(document))[None])
    return first_mentions(links).tolist()


def conll_scores(
    gold: Sequence[Document],
    documents: Sequence[Document],
    labels: Sequence[Labels],
    exact: bool = False,
) -> dict[str, float]:
    """F1 over all the documents' chains together, as the reference scorer pools them."""
    key, response = defaultdict(set), defaultdict(set)
    for number, (truth, document, own) in enumerate(zip(gold, documents, labels, strict=True)):
        theirs = _without_singletons(gold_mentions(truth))
        ours = _without_singletons(zip(found_spans(document, truth), own, strict=True))
        matched = match([span for span, _ in ours], [span for span, _ in theirs], exact)
        for index, (_, chain) in enumerate(theirs):
            key[number, chain].add((number, index))
        for index, (_, chain) in enumerate(ours):
            response[number, chain].add((number, matched.get(index, -1 - index)))
    chains = list(key.values()), list(response.values())
    f1 = {name: 100 * metric(*chains)[2] for name, metric in METRICS.items()}
    return f1 | {"CoNLL": float(np.mean(list(f1.values())))}


def _without_singletons(
    mentions: Iterable[tuple[Span, Hashable | None]],
) -> list[tuple[Span, Hashable]]:
    chained = [(span, chain) for span, chain in mentions if chain is not None]
    sizes = Counter(chain for _, chain in chained)
    return [(span, chain) for span, chain in chained if sizes[chain] > 1]
