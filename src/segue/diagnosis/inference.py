"""Pairs of sentences on one subject, and whether the later restates the earlier or denies it.

An inference model takes two sentences to tell of one moment, so "Stop it" denies "Start it". The
heads on its last state have learned from pairs within one document, where that is not so.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segue.caching import cached
from segue.core.arrays import Floats
from segue.core.evidence import INFERENCE_HEADS
from segue.diagnosis.draft import Draft
from segue.diagnosis.echoes import are_opposed, has_new_code, new_particulars
from segue.diagnosis.judging import columns
from segue.diagnosis.topics import FAR, overlap
from segue.diagnosis.words import is_negated
from segue.languages.english import claims
from segue.pretrained.encoder.network import encoder
from segue.pretrained.rows import NLI
from segue.pretrained.word_pieces import split_pieces

_LEAST_COSINE, _NEAREST, _MOST_PIECES, _FEWEST_WORDS = 0.42, 2, 64, 5


class Pair(NamedTuple):
    sentence: int
    earlier: int


def near_pairs(draft: Draft) -> list[Pair]:
    """Claims only: no questions, lead-ins or quotations."""
    pairs = []
    is_claim = np.array([_is_claim(draft, index) for index in range(draft.n)])
    for index in np.flatnonzero(is_claim).tolist():
        first = max(index - FAR, 0)
        cosines = draft.vectors[first:index] @ draft.vectors[index] * is_claim[first:index]
        for at in np.argsort(-cosines, kind="stable")[:_NEAREST].tolist():
            if cosines[at] > _LEAST_COSINE and draft.document.share_box(index, first + at):
                pairs.append(Pair(index, first + at))
    return pairs


def _is_claim(draft: Draft, index: int) -> bool:
    is_statement = re.search(r"[.!]['\)]*$", draft.texts[index]) and ': "' not in draft.texts[index]
    return (
        bool(is_statement) and not draft.quoted[index] and len(draft.words[index]) >= _FEWEST_WORDS
    )


def pair_tables(draft: Draft, pairs: Sequence[Pair]) -> dict[str, Floats]:
    return columns(_surface(draft, *pair) for pair in pairs)


def _surface(draft: Draft, index: int, earlier: int) -> dict[str, float]:
    own, other = draft.weighted_words[index], draft.weighted_words[earlier]
    text, said = draft.texts[index], draft.texts[earlier]
    uses, unit = draft.statements.uses, draft.units[index].index
    return {
        "meaning": 10 * float(draft.vectors[index] @ draft.vectors[earlier]),
        "words": 5 * overlap(draft, index, earlier),
        "covered": 3 * sum(own[key] for key in own.keys() & other.keys()) / (sum(own.values()) + 1),
        "new words": 3 * sum(uses[key][0] == unit for key in own) / (len(own) + 1),
        "distance": np.log(index - earlier),
        "adjacent": index - earlier == 1,
        "same paragraph": earlier in draft.paragraphs[index],
        "same section": earlier in draft.sections[index],
        "opens": index == draft.paragraphs[index].start,
        "earlier opens": earlier == draft.paragraphs[earlier].start,
        "in list": draft.in_list[index],
        "length": 2 * np.log(len(text)),
        "longer": 2 * np.log(len(text) / len(said)),
        "new particulars": bool(new_particulars(draft, index, earlier)),
        "old particulars": bool(new_particulars(draft, earlier, index)),
        "new code": has_new_code(draft, index, earlier),
        "one is negated": is_negated(draft.words[index]) != is_negated(draft.words[earlier]),
        "opposites": are_opposed(draft.words[index], draft.words[earlier]),
        "excused": claims.may_both_hold(said, text),
        "sweeping": bool(claims.SWEEPING.search(said)),
        "connective": draft.forms["connective"][index],
    }


def pair_inferences(draft: Draft, pair: Pair) -> dict[str, float]:
    [state] = states([(draft.texts[pair.earlier], draft.texts[pair.sentence])])
    denies, entails, neither = encoder(NLI).head(state)
    heads = draft.evidence.weights[INFERENCE_HEADS] @ np.append(state, 1)
    return _surface(draft, *pair) | {
        "denies": denies - np.logaddexp(entails, neither),
        "entails": entails - np.logaddexp(denies, neither),
        **dict(zip(("contradicts", "restates"), heads, strict=True)),
    }


def states(pairs: Sequence[tuple[str, str]]) -> list[Floats]:
    def read(new: Sequence[tuple[str, str]]) -> list[Floats]:
        pieces = (split_pieces(pair, _MOST_PIECES, NLI)[0] for pair in new)
        return [
            encoder(NLI).states(first.tolist(), second.tolist())[0][0] for first, second in pieces
        ]

    return cached(NLI.pin, pairs, read)
