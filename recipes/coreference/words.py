"""What the resolver knows of words beyond GUM, all read off MiniLM's input vectors."""

import json

import numpy as np
from safetensors.numpy import load_file
from sklearn.linear_model import LogisticRegression

from segue.core.arrays import Arrays, Floats
from segue.languages import ENGLISH
from segue.languages.language import words
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MINILM

VECTOR_WIDTH = 48
# Model-labelled seed words, from which a probe spreads gender and animacy to every other word.
MALE = words(
    "man boy father son brother uncle husband prince lord mr sir gentleman grandfather nephew "
    "monk boyfriend emperor john james william robert david michael george paul henry richard "
    "charles ahmed carlos ivan hans pierre bob jack steve mohammed luigi"
)
FEMALE = words(
    "woman girl mother daughter sister aunt wife princess lady mrs ms madame grandmother niece "
    "nun girlfriend empress mary elizabeth anna sarah jane susan emma alice margaret laura helen "
    "fatima carmen olga ingrid sophie kate lucy jessica linda rosa"
)
EITHER = words(
    "person child doctor teacher author student worker officer president lawyer friend artist "
    "scientist driver judge patient neighbor owner leader witness cousin parent spokesperson "
    "resident victim nurse minister people officials children smith jones johnson brown miller "
    "wilson garcia kennedy murphy chen schmidt clinton"
)
NEITHER = words(
    "house table car road river city country government court school university bank church army "
    "team party committee agency book letter report study theory idea problem law plan system "
    "method result year day time money price water food tree mountain island storm fire war "
    "meeting game film song language engine ship phone door hand disease death marriage family "
    "work life love name part london france china texas europe africa paris chicago microsoft "
    "nasa congress monday june things cars buildings data services rights hospital village office "
    "shop market dress kitchen football music science"
)
PRONOUN_GENDERS = {
    "masculine": (1, 0, 0),
    "feminine": (0, 1, 0),
    "neuter": (0, 0, 1),
    "plural": (0.3, 0.3, 0.4),
}


def word_arrays() -> Arrays:
    """For each whole word that MiniLM has: its main components, and its chances of each gender."""
    vocabulary = json.loads((folder_of(MINILM) / "tokenizer.json").read_bytes())["model"]["vocab"]
    whole = sorted(word for word in vocabulary if word.isalpha() and word.isascii())
    table = load_file(folder_of(MINILM) / "model.safetensors")["embeddings.word_embeddings.weight"]
    vectors = table[[vocabulary[word] for word in whole]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -VECTOR_WIDTH:]
    steps = np.round(7 * reduced / np.abs(reduced).max(axis=1, keepdims=True))
    return {
        "words": np.array(whole),
        "word_vectors": steps.astype(np.int8),
        "word_genders": np.round(100 * _genders(whole, vectors)).astype(np.int8),
    }


def _genders(whole: list[str], vectors: Floats) -> Floats:
    row_of = {word: row for row, word in enumerate(whole)}

    def chance(yes: frozenset[str], no: frozenset[str]) -> Floats:
        seeds = sorted((yes | no) & set(row_of))
        probe = LogisticRegression(C=100, class_weight="balanced")
        probe.fit(vectors[[row_of[word] for word in seeds]], [word in yes for word in seeds])
        return probe.predict_proba(vectors)[:, 1]

    person, male = chance(MALE | FEMALE | EITHER, NEITHER), chance(MALE, FEMALE)
    genders = np.column_stack([person * male, person * (1 - male), 1 - person])
    for pronoun, kind in ENGLISH.pronouns.items():
        genders[row_of[pronoun]] = PRONOUN_GENDERS[kind]
    genders[[row_of[word] for word in words("i me my you your we us our")]] = 0.5, 0.5, 0
    return genders
