"""Fits the classifiers that read only the sentence encoder's tables.

python -m recipes.rules.tables --data ../shared/corpora
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

import segue
from recipes.cache import disk_cache
from recipes.rules.documents import Source, passage_of, read_sources
from recipes.rules.fitting import (
    FALSE_ALARMS,
    SEARCHES,
    Examples,
    Spot,
    arguments,
    draft_of,
    fit_networks,
    is_cure,
    save,
    with_threshold,
)
from recipes.rules.planting import RULE_OF, Planter
from segue.diagnosis.draft import Draft
from segue.model import Model

RULES = (
    "misplaced-sentence",
    "misplaced-paragraph",
    "off-topic",
    "abrupt-shift",
    "unclear-reference",
)
# How often each fault is planted in a document, and which other rules must learn that it is not
# theirs: an intruder is not to be moved, and a misplaced sentence not to be deleted.
PLANTINGS = {
    "moved sentence": (2, ["off-topic"]),
    "swapped neighbours": (0.3, []),
    "moved paragraph": (1.5, []),
    "intruder": (1, ["misplaced-sentence"]),
    "no antecedent": (1, []),
    "new name": (0.2, []),
    "spliced": (0.6, []),
}
WORDS, PENALTY = 300, 1.5
_SHARE_OF_MOVES = 0.3


def examples_of(
    model: Model, sources: Sequence[Source], is_whole: bool, rules: Sequence[str] = RULES
) -> dict[str, Examples]:
    """With `is_whole`, every candidate of the sound documents, for their false alarms."""
    rng, examples = np.random.default_rng(0), {rule: Examples() for rule in rules}
    for number, source in enumerate(sources):
        if not is_whole and number % 4 == 3:  # people also check passages, and lists of sentences
            source = passage_of(source, int(rng.integers(4, 11))) or source
        sound, planter = draft_of(model, source), Planter(source, sources, rng)
        share = 1 if is_whole else _SHARE_OF_MOVES
        for rule in rules:
            _gather(examples[rule], rule, sound, Spot(source.id, "", 0), lambda _: False, share)
        for kind, (often, others) in PLANTINGS.items():
            for _ in range(int(often + rng.random()) * (RULE_OF[kind] in rules)):
                if planted := planter.plant(kind):
                    draft = draft_of(model, planted.source)
                    draft.focus = planted.at[:1]
                    for rule in (RULE_OF[kind], *others):
                        is_right = partial(is_cure, rule, planted, sound)
                        _gather(
                            examples[rule], rule, draft, Spot(source.id, kind, 0), is_right, share
                        )
    return examples


def _gather(
    examples: Examples,
    rule: str,
    draft: Draft,
    spot: Spot,
    is_right: Callable[[Any], bool],
    share: float,
) -> None:
    """The candidates in the draft's focus. Of the many wrong moves, only a share."""
    search, rng = SEARCHES[rule], np.random.default_rng(len(draft.editor.source))
    labels = {c: is_right(c) for c in search.candidates(draft) if c.sentence in draft.focus}
    is_many = rule.startswith("misplaced")
    if drawn := [c for c, right in labels.items() if right or not is_many or rng.random() < share]:
        assert search.tables
        spots = (spot._replace(sentence=candidate.sentence) for candidate in drawn)
        examples.add(search.tables(draft, drawn), [labels[c] for c in drawn], spots)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--train", type=int, default=2000, help="documents to learn from")
    parser.add_argument("--dev", type=int, default=400, help="documents to set thresholds on")
    parser.add_argument("--model", default="light", help="a bundled one")
    args = parser.parse_args()
    model = segue.load(args.model)
    train = list(islice(read_sources(args.data, "train", WORDS), args.train))
    dev = list(islice(read_sources(args.data, "dev", WORDS), args.dev))
    with disk_cache():
        learning, checking = examples_of(model, train, False), examples_of(model, dev, True)
    thousands = sum(source.words for source in dev) / 1000
    save(
        args.model,
        {
            f"{rule}/tables": with_threshold(
                fit_networks(learning[rule], PENALTY),
                checking[rule],
                FALSE_ALARMS[rule] * thousands,
            )
            for rule in RULES
        },
    )


if __name__ == "__main__":
    main()
