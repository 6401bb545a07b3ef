"""`off-topic`: a sentence that belongs nowhere in the text."""

from collections.abc import Iterator, Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.core.findings import Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import Search, Spot
from segue.diagnosis.links import (
    Junction,
    changed_links,
    junction_features,
    pair_signs,
    sentence_features,
    usual_link,
    written,
    written_link,
)
from segue.diagnosis.rule import Rank, Rule
from segue.languages.world import MEASURED

_FEWEST_SENTENCES, _FEWEST_WORDS = 3, 4
_AROUND = np.array([*range(-10, 0), *range(1, 11)])


def _spots(draft: Draft) -> Iterator[Spot]:
    if draft.n >= _FEWEST_SENTENCES:
        yield from (Spot(i) for i in range(draft.n) if len(draft.words[i]) >= _FEWEST_WORDS)


def _tables(draft: Draft, spots: Sequence[Spot]) -> dict[str, Floats]:
    at = np.ravel(spots)
    closed = Junction(
        at - 2, at - 1, np.maximum(draft.gaps[at], draft.gaps[at + 1]), at + 1, at + 2
    )
    links = {"into": written(draft, at), "out": written(draft, at + 1), "closed": closed}
    features = junction_features(draft, links) | sentence_features(draft, "own", at)
    features |= usual_link(draft, at)
    company = pair_signs(draft, at[:, None] + _AROUND, at[:, None])
    for name in ("belongs", "cosine"):
        values = np.where(company["exists"], company[name], np.nan)
        features |= {
            f"best {name}": np.nanmax(values, axis=1),
            f"mean {name}": np.nanmean(values, axis=1),
        }
    uses = draft.content_uses
    sizes = np.array([len(draft.content[index]) for index in at])
    shared = np.array([sum(uses[word] > 1 for word in draft.content[index]) for index in at])
    return features | {
        "shared words": np.log1p(shared),
        "lone words": np.log1p(sizes - shared),
        "share of lone words": (sizes - shared) / (sizes + 1),
        "text length": np.full(len(at), np.log(min(draft.n, 40))),
    }


def _context(draft: Draft, spot: Spot) -> dict[str, float]:
    """How it reads here, and whether the next sentence reads as well without it."""
    index = spot.sentence
    lead, own = draft.lead_in(index), draft.shown(index)
    has_next = index + 1 < draft.sections[index].stop
    skipping = {"next": (index + 1, (*lead, own), lead) if has_next else None}
    gaps = {
        "gap before": float(draft.gaps[index] > 0),
        "gap after": float(draft.gaps[index + 1] > 0),
    }
    return written_link(draft, index) | changed_links(draft, skipping) | gaps


SEARCH = Search("off-topic", _spots, _tables, _context)


def _check(draft: Draft) -> Iterator[Finding]:
    for (index,), confidence in SEARCH.found(draft):
        yield Finding(
            sentence=index,
            reason="does not seem to belong here",
            message="Nothing around this sentence is about its subject. Tie it in, or cut it.",
            confidence=confidence,
            span=draft.span(index),
            fix=draft.editor.deletion("Delete the sentence", index, index + 1),
        )


RULE = Rule(
    id=SEARCH.rule,
    summary="A sentence belongs nowhere in the text.",
    check=_check,
    aspect="topic",
    rank=Rank.SENTENCE,
    needs="light",
    languages=MEASURED,
)
