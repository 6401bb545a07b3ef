"""Fits the weights of phrases, and then the network that names the kind of junk."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from recipes.fast.texts import Corpus
from recipes.junk.examples import Examples
from segue.core.arrays import Arrays, Floats
from segue.filtering.junk.checks import KINDS, JunkChecks
from segue.filtering.junk.measures import PHRASE_BITS, phrases
from segue.filtering.junk.words import Vocabulary

COUNTS = {
    "real": 330,
    "stitched": 210,
    "salad": 50,
    "mild_salad": 70,
    "loop": 25,
    "boilerplate": 30,
    "noise": 30,
}
"""For each language, from each half of its works. The last word of a name is its kind."""
ENGLISH_TIMES = 6
KEPT, WINDOW, _MOST_WINDOWS = 0.975, 8, 300
_PHRASE_SENTENCES, _PHRASE_STEP = 25_000, 0.05


def phrase_weights(world: Iterable[Examples], vocabulary: Vocabulary) -> Floats:
    """A logistic regression tells sentences from shuffles of their words."""

    def rows(sentences: tuple[str, ...]) -> csr_array:
        words = vocabulary.words(sentences)
        columns = phrases(words)
        lengths = np.bincount(words.sentences, minlength=len(sentences)) * columns.shape[1]
        values = np.repeat(2 / np.sqrt(np.maximum(lengths, 1)), lengths).astype(np.float32)
        edges = np.cumsum([0, *lengths], dtype=np.int32)
        return csr_array(
            (values, columns.ravel().astype(np.int32), edges), (len(sentences), 1 << PHRASE_BITS)
        )

    pairs = (zip(*islice(own.shuffles(), _PHRASE_SENTENCES), strict=True) for own in world)
    real, shuffled = zip(*(map(rows, own) for own in pairs), strict=True)
    table = vstack([*real, *shuffled], format="csr")
    model = SGDClassifier(
        "log_loss", alpha=1e-6, max_iter=5, tol=None, fit_intercept=False, random_state=0
    )
    return (
        model.fit(table, np.arange(table.shape[0]) >= table.shape[0] // 2).coef_[0] / _PHRASE_STEP
    )


def measured(world: Iterable[Examples], checks: JunkChecks) -> Iterator[tuple[Floats, int]]:
    """Each example's measures, and its kind, with 0 for real text."""
    for own in world:
        for kind, count in COUNTS.items():
            number = ("real", *KINDS).index(kind.rpartition("_")[2])
            for _ in range(count * (ENGLISH_TIMES if own.code == "en" else 1)):
                if len(sentences := getattr(own, kind)()) >= 2:
                    yield checks.measures(sentences, own.code), number


def cuts(checks: JunkChecks, dev: dict[str, Corpus]) -> Floats:
    """A language has few texts to set its cut by, so it goes halfway to that of all together."""

    def odds(code: str) -> list[float]:
        texts = [text.sentences for own in dev[code].files.values() for text in own]
        windows = [t[at : at + WINDOW] for t in texts for at in range(0, len(t) - 4, WINDOW // 2)]
        return [
            checks.judged(own, code)[0] for own in windows[:: 1 + len(windows) // _MOST_WINDOWS]
        ]

    each = list(map(odds, checks.languages))
    shared = np.quantile(np.concatenate(each), KEPT)
    return np.array([(np.quantile(own, KEPT) + shared) / 2 for own in each])


def network(rows: Floats, kinds: Floats) -> Arrays:
    """Three small networks side by side, as one whose log odds are their mean."""
    scaler = StandardScaler().fit(rows)
    models = [
        MLPClassifier((48,), alpha=0.1, batch_size=256, max_iter=25, random_state=seed).fit(
            scaler.transform(rows).astype(np.float32), kinds
        )
        for seed in range(3)
    ]
    hidden = np.hstack([model.coefs_[0] for model in models]) / scaler.scale_[:, None]
    return {
        "hidden": hidden,
        "hidden_bias": np.hstack([model.intercepts_[0] for model in models])
        - scaler.mean_ @ hidden,
        "output": np.vstack([model.coefs_[1] for model in models]) / len(models),
        "output_bias": np.mean([model.intercepts_[1] for model in models], axis=0),
    }
