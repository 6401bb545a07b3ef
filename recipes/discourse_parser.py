"""Train the bundled discourse parser on GUM's training split, tuned on its development split.

python -m recipes.discourse_parser --data DIR
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from recipes.gum_relations import Annotated, read_relations
from segue.annotation.discourse import explicit, implicit
from segue.annotation.discourse.parser import WEIGHTS
from segue.core.arrays import Arrays
from segue.languages import ENGLISH

COSTS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
Examples = list[tuple[Sequence[str], int]]


def known_connectives(annotated: Sequence[Annotated]) -> list[str]:
    """Those seen twice in one piece, and those that the language lists."""
    seen: Counter[str] = Counter()
    for own in annotated:
        for (number, first), gold in own.explicit.items():
            if gold.connective[-1] == (number, first + len(gold.connective) - 1):
                tokens = own.document.sentences[number].tokens[first:][: len(gold.connective)]
                seen[" ".join(token.text.lower() for token in tokens)] += 1
    return sorted({phrase for phrase, count in seen.items() if count > 1} | {*ENGLISH.connectives})


def examples(annotated: Sequence[Annotated], connectives: Collection[str]) -> dict[str, Examples]:
    """For each of the parser's classifiers."""
    found: dict[str, Examples] = defaultdict(list)
    for own in annotated:
        for number, sentence in enumerate(own.document.sentences):
            for span in explicit.candidates(sentence.tokens, connectives):
                features = explicit.connective_features(span, sentence.tokens)
                gold = own.explicit.get((number, span.start))
                found["usage"].append((features, int(gold is not None)))
                if gold:
                    found["sense"].append((features, gold.sense))
                    found["reach"].append((features, int(gold.arg1[-1][0] < number)))
        profiles = [implicit.profile(sentence) for sentence in own.document.sentences]
        for number, sense in own.implicit.items():
            first, second = profiles[number - 1 : number + 1]
            sides = implicit.side_features(first, 1) + implicit.side_features(second, 2)
            found["implicit"].append(([*sides, *implicit.pair_features(first, second)], sense))
    return found


def fit(name: str, train: Examples, dev: Examples) -> Arrays:
    counter = CountVectorizer(analyzer=list, binary=True, min_df=2)
    (features, labels), (dev_features, dev_labels) = (zip(*e, strict=True) for e in (train, dev))
    rows, dev_rows = counter.fit_transform(features), counter.transform(dev_features)
    model = min(
        (LogisticRegression(C=cost, max_iter=500).fit(rows, labels) for cost in COSTS),
        key=lambda m: log_loss(dev_labels, m.predict_proba(dev_rows), labels=m.classes_),
    )
    majority = np.mean(np.array(dev_labels) == np.bincount(labels).argmax())
    print(f"{name}: C {model.C}, dev {model.score(dev_rows, dev_labels):.1%} ({majority=:.1%})")
    weights = model.coef_.T.copy()
    weights[counter.vocabulary_["always"]] += model.intercept_
    if len(model.classes_) == 2:
        weights = np.hstack([np.zeros_like(weights), weights])
    return {
        f"{name}_features": counter.get_feature_names_out().astype(str),
        f"{name}_weights": weights.astype(np.float16),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    train, dev = read_relations(data, "train"), read_relations(data, "dev")
    connectives = known_connectives(train)
    arrays = {"connectives": np.array(connectives)}
    held_out = examples(dev, connectives)
    for name, own in examples(train, connectives).items():
        arrays |= fit(name, own, held_out[name])
    np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
