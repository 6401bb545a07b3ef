"""The vocabulary and its vectors, from the word pieces of the multilingual MiniLM."""

import json
import re
from collections import defaultdict

import numpy as np
from scipy.linalg import eigh

from recipes.fast.texts import Corpus
from segue.core.arrays import Arrays
from segue.filtering.junk import measures
from segue.filtering.junk.words import UNSPACED, Vocabulary
from segue.pretrained.loading import folder_of, weights_of
from segue.pretrained.rows import MULTILINGUAL

AXES, LEVELS = 64, 7
_SCRIPTS = re.compile(
    "[a-z\u00df-\u024f\u0400-\u04ff\u0600-\u06ff\u0900-\u097f\u1e00-\u1eff\u3040-\u9fff\uac00-\ud7a3]+"
)
_TEXTS_A_LANGUAGE, _SENTENCES_A_TEXT = 700, 16


def lexicon(world: dict[str, Corpus]) -> Arrays:
    """The axes are those on which texts differ most, and the sentences of one text least."""
    pieces, rarities, rows = _pieces()
    vocabulary = Vocabulary(pieces, rarities)
    table = weights_of(MULTILINGUAL).get_tensor("embeddings.word_embeddings.weight")[rows]
    table -= table.mean(axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    rng, within, between, centres = np.random.default_rng(0), [], [], []
    for corpus in world.values():
        means = []
        for _ in range(_TEXTS_A_LANGUAGE):
            sentences = corpus.text(rng).sentences[:_SENTENCES_A_TEXT]
            own = measures.topics(vocabulary.words(sentences), len(sentences), table)
            means.append(own.mean(axis=0))
            within.append(own - means[-1])
        centres.append(np.mean(means, axis=0))
        between.append(means - centres[-1])
    inner, outer = (np.cov(np.vstack(own).T) for own in (within, between))
    inner += 0.3 * np.trace(inner) / len(inner) * np.eye(len(inner))
    axes = eigh(outer, inner)[1][:, ::-1][:, :AXES].astype(np.float32)
    vectors = table @ axes
    scale = 3 * vectors.std() / LEVELS  # few levels, so that the file packs well
    return {
        "pieces": np.frombuffer(" ".join(pieces).encode(), dtype=np.uint8),
        "rarities": rarities,
        "vectors": np.round(vectors / scale).clip(-4 * LEVELS, 4 * LEVELS).astype(np.int8),
        "vector_scale": np.array(scale),
        "languages": np.array(list(world)),
        "centres": np.array(centres) @ axes,
    }


def _pieces():
    """Those that begin a word, in lower case. In scripts with no spaces, any piece may."""
    settings = json.loads((folder_of(MULTILINGUAL) / "tokenizer.json").read_bytes())
    forms = defaultdict(list)
    for row, (piece, score) in enumerate(settings["model"]["vocab"]):
        word = piece.removeprefix("▁").lower()
        if _SCRIPTS.fullmatch(word) and re.match(f"[▁{UNSPACED}]", piece):
            forms[word].append((score, row))
    pieces = sorted(forms)
    rarities = [-np.logaddexp.reduce([score for score, _ in forms[word]]) for word in pieces]
    rows = [max(forms[word])[1] for word in pieces]
    return ["", *pieces], np.round([0, *rarities], 1).astype(np.float16), [0, *rows]
