"""Features of a mention and a possible antecedent: agreement, strings and syntax.

None depends on the order of the sentences. Saved models hold weights for exactly these columns.
"""

from collections.abc import Sequence

import numpy as np

from segue.annotation.coreference.lexicon import Meanings
from segue.annotation.coreference.profiles import Profile
from segue.core.arrays import Floats, Ints

_HEAD, _ALL, _MODIFIERS, _NAMES, _NUMBERS = range(5)
_COMPARED_SETS = np.array(
    [
        (_HEAD, _ALL),
        (_ALL, _HEAD),
        (_ALL, _ALL),
        (_MODIFIERS, _MODIFIERS),
        (_MODIFIERS, _ALL),
        (_NAMES, _NAMES),
        (_NUMBERS, _NUMBERS),
    ]
).T
_PERSON_AND_NUMBER = slice(1, 3)
_TOKEN_GAPS = np.array([1, 2, 4, 8, 16])


class PairFeatures:
    """The profiles of one document's mentions, packed so that many pairs are compared at once."""

    def __init__(self, profiles: Sequence[Profile], sentence_of: Ints, meanings: Meanings) -> None:
        ids = {"": 0}
        self._traits = np.array(
            [[ids.setdefault(trait, len(ids)) for trait in p.traits] for p in profiles], np.int32
        )
        self._sets = np.array([p.word_sets for p in profiles], np.uint64)
        self._places = np.array([p.places for p in profiles], np.int32)
        self._is_pronoun = np.array([[p.is_pronoun] for p in profiles])
        self._sentence_of, self._meanings = sentence_of, meanings

    @property
    def heads(self) -> Ints:
        """Equal for mentions with the same head, or pronouns of one person, number and gender."""
        return self._traits[:, 0]

    def of(self, anaphors: Ints, antecedents: Ints) -> Floats:
        ours, theirs = self._traits[anaphors], self._traits[antecedents]
        known = (ours > 0) & (theirs > 0)
        our_words = self._sets[:, _COMPARED_SETS[0]][anaphors]
        their_words = self._sets[:, _COMPARED_SETS[1]][antecedents]
        shared = our_words & their_words
        differs = known & (ours != theirs)
        gender = np.log(_products(self._meanings.gender, anaphors, antecedents) + 0.02) + 1
        columns = [
            known & (ours == theirs),
            differs,
            (shared > 0) & (shared == our_words),
            (shared > 0) & (shared == their_words),
            shared > 0,
            (shared == 0) & (our_words > 0) & (their_words > 0),
            self._syntax(anaphors, antecedents),
            _products(self._meanings.head, anaphors, antecedents),
            gender,
            # Agreement binds a pronoun far more than a noun, so it has columns of its own.
            self._is_pronoun[anaphors] * np.hstack([gender, 2 * differs[:, _PERSON_AND_NUMBER]]),
        ]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def _syntax(self, anaphors: Ints, antecedents: Ints) -> Ints:
        """How the two stand in their sentence's tree, if they share a sentence."""
        together = np.flatnonzero(self._sentence_of[anaphors] == self._sentence_of[antecedents])
        ours, theirs = self._places[anaphors[together]], self._places[antecedents[together]]
        facts = np.column_stack(
            [
                (ours[:, :3, None] == theirs[:, None, :3]).reshape(-1, 9),
                ours[:, 0] < theirs[:, 4],
                ours[:, 3] <= theirs[:, 0],
                (ours[:, 3] - theirs[:, 4])[:, None] <= _TOKEN_GAPS,
            ]
        )
        syntax = np.zeros((len(anaphors), facts.shape[1]), dtype=np.int8)
        syntax[together] = facts
        return syntax


def _products(vectors: Floats, left: Ints, right: Ints) -> Floats:
    return np.einsum("ij,ij->i", vectors[left], vectors[right])[:, None]
