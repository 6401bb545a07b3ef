"""Sentences and paragraphs that do not belong where they stand. `off-topic` and `scattered-topic`
share them out, by whether another part of the text is about their subject."""

from collections.abc import Iterator, Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search, Spot, columns
from segue.diagnosis.links import (
    Junction,
    changed_links,
    junction_features,
    pair_signs,
    sentence_features,
    usual_link,
    written,
)
from segue.diagnosis.topics import FAR, around, belonging, likeliest_home, setting

_FEWEST_SENTENCES, _FEWEST_WORDS = 3, 4
_AROUND = np.array([*range(-10, 0), *range(1, 11)])
_AT_HOME = 0.36  # the cosine that best parts scattered from foreign sentences in the drafts
_FEWEST_PARAGRAPHS, _FEWEST_AROUND, _SHORTEST_PARAGRAPH = 4, 9, 20  # paragraphs; sentences; words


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


INTRUDERS = Search("off-topic", _spots, _tables)
"""It learns from sentences planted in published text, in any language."""


def _placed(draft: Draft, spots: Sequence[Spot]) -> dict[str, Floats]:
    rows = (setting(draft, index) | belonging(draft, index) for (index,) in spots)
    return columns(rows) | {"intruder": INTRUDERS.odds(draft, spots)}


def _read(draft: Draft, spot: Spot) -> dict[str, float]:
    """How it reads here, and after the sentence that is most about its subject."""
    index, home = spot.sentence, likeliest_home(draft, spot.sentence)
    return changed_links(draft, {"own": (index, draft.lead_in(index), (draft.shown(home),))})


def _asides(draft: Draft) -> Iterator[Spot]:
    """A lead-in is about what follows it, and a manual names its options one after another."""
    return (
        s
        for s in _spots(draft)
        if not draft.texts[s.sentence].endswith(":") and not draft.code[s.sentence]
    )


STRAYS = Search("stray", _asides, _placed, _read)


def strays(draft: Draft) -> list[tuple[int, int | None, float]]:
    """Each with the sentence that it belongs with, if any, and the confidence."""
    if not STRAYS.is_fitted(draft):
        return [(index, None, confidence) for (index,), confidence in INTRUDERS.found(draft)]
    found = []
    for (index,), confidence in STRAYS.found(draft):
        home = likeliest_home(draft, index)
        is_home = home not in draft.paragraphs[index]
        is_home &= bool(draft.vectors[index] @ draft.vectors[home] >= _AT_HOME)
        is_farewell = index == draft.n - 1 and len(draft.paragraphs[index]) == 1
        if is_home or not is_farewell:
            found.append((index, home if is_home else None, confidence))
    return found


def _paragraphs(draft: Draft) -> Iterator[Spot]:
    """Not the last, which may be a sign-off or a notice, nor someone else's words."""
    paragraphs = list(dict.fromkeys(draft.paragraphs))
    for own in (
        paragraphs[:-1]
        if len(paragraphs) >= _FEWEST_PARAGRAPHS and draft.n >= _FEWEST_AROUND
        else ()
    ):
        is_long = sum(len(draft.words[at]) for at in own) >= _SHORTEST_PARAGRAPH
        if (
            is_long
            and not draft.texts[own.stop - 1].endswith(":")
            and not draft.in_list[own.start]
            and not draft.quoted[own.start : own.stop].all()
        ):
            yield Spot(own.start)


def _foreignness(draft: Draft, start: int) -> dict[str, float]:
    own, others = draft.paragraphs[start], around(draft, start, FAR + len(draft.paragraphs[start]))
    others = others[(others < own.start) | (others >= own.stop)]
    subject, vectors = _unit(draft.vectors[own].mean(axis=0)), draft.vectors[others]
    meanings, is_near = vectors @ subject, (others >= start - 4) & (others < own.stop + 4)
    centre = _unit(vectors.mean(axis=0))
    words = {key: weight for at in own for key, weight in draft.weighted_words[at].items()}
    uses = draft.statements.uses
    inside = {key: sum(key in draft.weighted_words[at] for at in own) for key in words}
    shared = {key for key in words if len(uses[key]) > inside[key]}
    nearby = {key for at in others[is_near] for key in draft.weighted_words[at]}
    rarities = {key: weight * len(uses[key]) ** 0.5 for key, weight in words.items()}
    total = sum(rarities.values()) + 1
    edges = pair_signs(
        draft, np.array([start - 1, own.stop - 1, start - 1]), np.array([start, own.stop, own.stop])
    )
    return {
        "best meaning": 10 * meanings.max(),
        "good meaning": 10 * np.sort(meanings)[-5:].mean(),
        "near meaning": 10 * meanings[is_near].max(initial=0),
        "central": 10 * subject @ centre,
        "usually central": 10 * np.median(vectors @ centre),
        "shared words": 10 * sum(rarities[key] for key in shared) / total,
        "near words": 10 * sum(rarities[key] for key in nearby & words.keys()) / total,
        "own words": np.log(total),
        "text length": np.log(len(others)),
        "after a heading": draft.gaps[start] >= Gap.HEADING,
        "before a heading": draft.gaps[own.stop] >= Gap.HEADING,
        "leads in": draft.gaps[own.stop] == Gap.BLOCK and draft.texts[own.stop - 1].endswith(":"),
        **dict(zip(("belongs in", "belongs out", "belongs over"), edges["belongs"], strict=True)),
    }


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


FOREIGN = Search(
    "foreign-paragraph",
    _paragraphs,
    lambda draft, spots: columns(_foreignness(draft, start) for (start,) in spots),
)
