"""The discourse parser on GUM's test split, from Segue's own parses, beside the majority class.

python -m benchmarks.discourse_parser --data DIR
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from benchmarks.common import arguments, print_table
from recipes.discourse_parser import examples, fit
from recipes.gum_relations import Annotated, read_relations
from segue.annotation.discourse.classifier import Classifier
from segue.annotation.discourse.parser import DiscourseParser, Relations, bundled_arrays
from segue.core.arrays import Ints
from segue.learning.multiple_ranks import FOLDS

TASKS = {
    "usage": "a candidate is a connective",
    "sense": "explicit sense, of 4",
    "reach": "Arg1 is in an earlier sentence",
    "implicit": "implicit sense, of 6",
}


def accuracy_rows(
    parser: DiscourseParser, train: Sequence[Annotated], test: Sequence[Annotated]
) -> Iterator[list[object]]:
    seen, unseen = (examples(split, parser.connectives) for split in (train, test))
    for name, task in TASKS.items():
        majority = Counter(label for _, label in seen[name]).most_common(1)[0][0]
        gold = np.array([label for _, label in unseen[name]])
        found = np.array([getattr(parser, name).scores(f).argmax() for f, _ in unseen[name]])
        yield [task, *_beside_majority(gold, found, np.full_like(gold, majority))]


def cross_validated_row(train: Sequence[Annotated], dev: Sequence[Annotated]) -> list[object]:
    """The test split has too few implicit relations to show a small gain."""
    cases = [examples([own], ())["implicit"] for own in train]
    tuning, rows = examples(dev, ())["implicit"], []
    for fold in range(FOLDS):
        seen = [case for at, own in enumerate(cases) if at % FOLDS != fold for case in own]
        classifier = Classifier(fit("implicit", seen, tuning), "implicit")
        majority = Counter(label for _, label in seen).most_common(1)[0][0]
        for own in cases[fold::FOLDS]:
            rows += [(label, classifier.scores(f).argmax(), majority) for f, label in own]
    return ["the same, cross-validated on the training split", *_beside_majority(*np.array(rows).T)]


def _beside_majority(gold: Ints, found: Ints, majority: Ints) -> list[object]:
    ours, theirs = gold == found, gold == majority
    differing = int((ours != theirs).sum())
    p = binomtest(int((ours & ~theirs).sum()), differing).pvalue if differing else 1
    figures = (
        f"{100 * np.mean(gold == own):.1f} / {100 * f1_score(gold, own, average='macro'):.1f}"
        for own in (found, majority)
    )
    return [len(gold), *figures, f"{p:.1g}"]


def end_to_end_rows(parser: DiscourseParser, test: Sequence[Annotated]) -> Iterator[list[object]]:
    """Counts are of what is right, found and wanted."""
    counts = {name: np.zeros(3) for name in ("connective and sense", "Arg1 words", "Arg2 words")}
    for own in test:
        counts["connective and sense"][2] += len(own.explicit)
        for number, relations in enumerate(Relations(own.document, parser).explicit):
            for relation in relations:
                gold = own.explicit.get((number, relation.connective.start))
                counts["connective and sense"][:2] += bool(gold and gold.sense == relation.sense), 1
                if gold:
                    for name, found, wanted in (
                        ("Arg1 words", relation.arg1, gold.arg1),
                        ("Arg2 words", relation.arg2, gold.arg2),
                    ):
                        words = _words(own, number, found)
                        counts[name] += len(words & set(wanted)), len(words), len(wanted)
    for name, (right, found, wanted) in counts.items():
        shares = right / found, right / wanted, 2 * right / (found + wanted)
        yield [name, *(f"{100 * share:.1f}" for share in shares)]


def _words(own: Annotated, number: int, span: frozenset[int] | None) -> set[tuple[int, int]]:
    number -= span is None
    tokens = own.document.sentences[number].tokens if number >= 0 else ()
    return {
        (number, index)
        for index, token in enumerate(tokens)
        if (span is None or index in span) and any(map(str.isalnum, token.text))
    }


def main() -> None:
    data = arguments(__doc__).parse_args().data
    parser = DiscourseParser(bundled_arrays())
    train, test = read_relations(data, "train"), read_relations(data, "test")
    header = ("decision", "cases", "accuracy / macro F1", "majority class", "p (McNemar)")
    cross_validated = cross_validated_row(train, read_relations(data, "dev"))
    print_table(header, [*accuracy_rows(parser, train, test), cross_validated])
    print_table(("explicit, from text", "precision", "recall", "F1"), end_to_end_rows(parser, test))


if __name__ == "__main__":
    main()
