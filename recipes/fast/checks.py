"""Fits the checks for junk: first the weights of phrases, then each check of a whole text."""

import zlib
from collections.abc import Iterator

import numpy as np
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.preprocessing import StandardScaler

from recipes.fast.junk import JunkMaker
from recipes.fast.texts import Corpus, some_length
from segue.annotation.annotator import segment
from segue.core.arrays import Arrays, Floats
from segue.languages import ENGLISH
from segue.models.fast.checks import SENTENCE_CHECKS, Checks, phrases
from segue.models.fast.wording import Lexicon, Texts, Wording
from segue.reading.record import Record

JUNK = {
    "unrelated": {"stitched": 5000, "stitched_alike": 4000, "teasers": 400, "babble": 600},
    "garbled": {"shuffled": 1200, "salad": 600, "spun": 300},
    "fragments": {"menu": 400, "headlines": 500, "page": 500},
    "repetitive": {"loop": 2000, "stuffed": 400},
}
"""For each check, how many texts of each kind it learns from."""
REAL_TEXTS, FOR_PHRASES = 12_000, 7
REAL_WEIGHT = 3
"""Of all the real texts together against all the junk: most of a corpus is sound."""
_HELD_OUT_ONE_IN, _AT_ONCE, _LONGEST = 6, 256, 600


def fit_checks(corpus: Corpus, lexicon: Lexicon) -> Arrays:
    """The phrases never see the works from which their two checks learn how far to trust them."""
    rng = np.random.default_rng(0)
    held_out, rest = (
        corpus.where(
            lambda t, side=side: side == bool(zlib.crc32(t.work.encode()) % _HELD_OUT_ONE_IN)
        )
        for side in (False, True)
    )
    weights = _phrase_weights(rest, lexicon, rng)
    for names, source in ((SENTENCE_CHECKS, held_out), (("unrelated", "repetitive"), corpus)):
        real = [Checks(own, weights) for own in _batches(_real(source, REAL_TEXTS, rng), lexicon)]
        for name in names:
            junk = (Checks(own, weights) for own in _batches(_junk(source, name, 1, rng), lexicon))
            rows = (np.vstack([own.measures(name) for own in side]) for side in (real, junk))
            weights[name] = _regression(*rows)
    return weights | {"phrases": weights["phrases"].astype(np.float16)}


def _phrase_weights(corpus: Corpus, lexicon: Lexicon, rng: np.random.Generator) -> Arrays:
    real = vstack(list(map(phrases, _batches(_real(corpus, 2 * REAL_TEXTS, rng), lexicon))))
    models = []
    for name in SENTENCE_CHECKS:
        junk = list(map(phrases, _batches(_junk(corpus, name, FOR_PHRASES, rng), lexicon)))
        rows = vstack([real, *junk], format="csr")
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
        model = SGDClassifier(
            loss="log_loss",
            alpha=3e-6,
            max_iter=4,
            tol=None,
            class_weight="balanced",
            random_state=0,
        )
        models.append(model.fit(rows, np.arange(rows.shape[0]) >= real.shape[0]))
    return {
        "phrases": np.column_stack([model.coef_[0] for model in models]),
        "phrase_bias": np.concatenate([model.intercept_ for model in models]),
    }


def _regression(real: Floats, junk: Floats) -> Floats:
    """Weights for the measures as they are, of which one is the constant 1."""
    rows, is_junk = np.vstack([real, junk]), np.arange(len(real) + len(junk)) >= len(real)
    scaler = StandardScaler().fit(rows)
    shares = {False: 1, True: len(real) / len(junk) / REAL_WEIGHT}
    model = LogisticRegression(C=0.3, class_weight=shares, solver="newton-cholesky")
    weights = model.fit(scaler.transform(rows), is_junk).coef_[0] / scaler.scale_
    weights[np.argmax((rows == 1).all(axis=0))] += model.intercept_[0] - weights @ scaler.mean_
    return weights


def _real(corpus: Corpus, count: int, rng: np.random.Generator) -> Texts:
    """Passages of every length, and a few of them typed with no capitals."""
    works = corpus.long_works(_LONGEST)
    texts = [corpus.passage(rng) for _ in range(count)]
    texts += [
        works[i][: some_length(rng, _LONGEST, 50)] for i in rng.integers(len(works), size=300)
    ]
    return [list(map(str.lower, text)) if rng.random() < 0.03 else text for text in texts]


def _junk(corpus: Corpus, check: str, times: int, rng: np.random.Generator) -> Texts:
    """As it is read: junk is seldom cut into the sentences that it was made of."""
    maker = JunkMaker(corpus, rng)
    made = (maker.make(kind) for kind, count in JUNK[check].items() for _ in range(count * times))
    read = (segment(Record(text=text), ENGLISH).texts for text in made)
    return [list(map(str.lower, t)) if rng.random() < 0.03 else t for t in read if len(t) >= 2]


def _batches(texts: Texts, lexicon: Lexicon) -> Iterator[Wording]:
    return (Wording(texts[at : at + _AT_ONCE], lexicon) for at in range(0, len(texts), _AT_ONCE))
