"""Count which nouns tend to corefer in GUM's training split, for `entity-specific`.

python -m recipes.head_nouns --data DIR
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from segue.annotation.mentions import NOUNS, ancestry
from segue.batch.isolation import good_records
from segue.core.document import Document, Token
from segue.reading.paths import read_records
from segue.signals.grid.extensions.entity_traits import HEADS

FEWEST_MENTIONS = 3
OFTEN, SELDOM, WITH_PRONOUNS = 0.5, 0.15, 0.15
"""Shares of a noun's mentions."""


def chain_heads(document: Document) -> Iterator[list[Token]]:
    """For each entity, the heads of its mentions."""
    chains = defaultdict(list)
    for sentence in document.sentences:
        tokens = sentence.tokens
        for span in sentence.chains:
            head = min(range(span.start, span.end), key=lambda i: len(list(ancestry(i, tokens))))
            chains[span.chain].append(tokens[head])
    yield from chains.values()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    path = parser.parse_args().data / "gum" / "gum.train.conllu.gz"
    seen, linked, with_pronoun = Counter(), Counter(), Counter()
    for record in good_records(read_records([path])):
        for chain in chain_heads(record.document):
            nouns = [head.lemma.casefold() for head in chain if head.pos in NOUNS]
            seen.update(nouns)
            linked.update(nouns if len(chain) > 1 else ())
            with_pronoun.update(nouns if any(head.pos == "PRON" for head in chain) else ())
    heads = sorted(head for head, count in seen.items() if count >= FEWEST_MENTIONS)
    links, pronouns = (np.array([c[h] / seen[h] for h in heads]) for c in (linked, with_pronoun))
    traits = np.column_stack([links >= OFTEN, links <= SELDOM, pronouns >= WITH_PRONOUNS])
    np.savez_compressed(HEADS, allow_pickle=False, heads=np.array(heads), head_traits=traits)
    print(f"{len(heads)} nouns; with each trait: {traits.sum(axis=0)}")


if __name__ == "__main__":
    main()
