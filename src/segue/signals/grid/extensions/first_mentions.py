"""How entities are introduced: "a bridge" comes before "the bridge", and that before "it"."""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array

from segue.core.arrays import Floats, Ints
from segue.core.document import Document, Mention, Role, Sentence
from segue.core.order_tables import Tables
from segue.core.results import Term
from segue.languages import Language
from segue.signals.grid.extensions.marks import FORMS, mention_form
from segue.signals.representation import Representation

_NAMES = (*FORMS, "subject", "in full", "modifiers", "late in its sentence")


class FirstMentions(Representation):
    """For each entity of several sentences, the features of whichever mention comes first."""

    size = len(_NAMES)

    def __init__(self, document: Document, language: Language) -> None:
        found: defaultdict[str, dict[int, Mention]] = defaultdict(dict)
        for number, sentence in enumerate(document.sentences):
            for mention in sentence.mentions:
                if mention.entity is not None:
                    found[mention.entity].setdefault(number, mention)
        recurring = {entity: own for entity, own in found.items() if len(own) > 1}
        entries = [entry for own in recurring.values() for entry in own.items()]
        self.n, self._entities = len(document), list(recurring)
        self._sizes = np.array([len(own) for own in recurring.values()], dtype=np.int64)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._entity = np.repeat(np.arange(len(recurring)), self._sizes)
        self._sentence = np.array([number for number, _ in entries], dtype=np.int64)
        rows = [_features(m, document.sentences[number], language) for number, m in entries]
        features = np.array(rows, dtype=np.float64).reshape(-1, self.size)
        # Each is measured against its entity's mean, so that a usual mention adds nothing.
        means = np.add.reduceat(features, self._starts) / self._sizes[:, None]
        self._features = features - means[self._entity]

    def vectors(self, orders: Ints) -> Floats:
        return self._firsts(orders)[0] @ self._features / (orders.shape[1] - 1)

    def link_values(self, orders: Ints, weights: Floats) -> Floats:
        is_first, places = self._firsts(orders)
        order, entry = np.nonzero(is_first)
        values = np.zeros((len(orders), orders.shape[1] - 1))
        if values.size:
            link = np.maximum(places[order, entry] - 1, 0)
            np.add.at(values, (order, link), (self._features @ weights)[entry] / values.shape[1])
        return values

    def tables(self, weights: Floats) -> Tables:
        """Exact for an entity of two sentences. With more, each pair carries a share."""
        shares = self._features @ weights / (self._sizes[self._entity] - 1) / max(self.n - 1, 1)
        at, shape = (self._sentence, self._entity), (self.n, len(self._entities))
        before = csr_array((shares, at), shape) @ csr_array((np.ones(len(shares)), at), shape).T
        return Tables.of(self.n, before=before.toarray() * (1 - np.eye(self.n)))

    def terms(self, weights: Floats) -> list[Term]:
        values = self._features[self._starts] @ weights / max(self.n - 1, 1)
        return [
            Term(number, f"{entity}: first mention", value, f"'{entity}' is introduced only later")
            for entity, number, value in zip(
                self._entities, self._sentence[self._starts].tolist(), values.tolist(), strict=True
            )
        ]

    def _firsts(self, orders: Ints) -> tuple[Ints, Ints]:
        """For each order and mention: whether it is its entity's first, and its place."""
        place_of = np.full((len(orders), self.n), self.n)
        np.put_along_axis(place_of, orders, np.arange(orders.shape[1]), axis=1)
        places = place_of[:, self._sentence]
        earliest = np.minimum.reduceat(places, self._starts, axis=1)
        return (places == earliest[:, self._entity]) & (places < self.n), places


def _features(mention: Mention, sentence: Sentence, language: Language) -> list[float]:
    tokens = sentence.tokens
    below = [
        token.pos
        for index, token in enumerate(tokens[mention.start : mention.end], mention.start)
        if token.head == mention.head != index and token.pos not in ("DET", "PUNCT")
    ]
    form = mention_form(mention, tokens, language)
    return [
        *(form == each for each in FORMS),
        mention.role == Role.SUBJECT,
        form == "name" and ("PROPN" in below or "NOUN" in below),
        np.log1p(len(below)),
        mention.head / len(tokens),
    ]
