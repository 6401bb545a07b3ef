"""How close in subject a sentence is to others: by meaning, by rare words, and by the encoder."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.diagnosis.draft import Draft
from segue.diagnosis.links import pair_signs

FAR = 100
"""Sentences are compared within this distance, so that time grows in line with length."""
_SIDE = 3
_FEW_WORDS = 3  # added to each sentence's weight, so that one shared word is no full overlap


def around(draft: Draft, index: int, reach: int = FAR) -> Ints:
    others = np.arange(max(index - reach, 0), min(index + reach + 1, draft.n))
    return others[others != index]


def overlap(draft: Draft, one: int, other: int) -> float:
    own, others = draft.weighted_words[one], draft.weighted_words[other]
    shared = sum(own[key] for key in own.keys() & others.keys())
    return shared / ((sum(own.values()) + _FEW_WORDS) * (sum(others.values()) + _FEW_WORDS)) ** 0.5


def closeness(draft: Draft, ones: Sequence[int], others: Sequence[int]) -> dict[str, Floats]:
    """Two tables, `ones` by `others`."""
    return {
        "meaning": draft.vectors[list(ones)] @ draft.vectors[list(others)].T,
        "words": np.array([[overlap(draft, one, other) for other in others] for one in ones]),
    }


def sides(draft: Draft, index: int) -> tuple[list[int], list[int]]:
    """The sentences of its paragraph just before and after it; or else its neighbours."""
    own = draft.paragraphs[index]
    before = [*range(max(index - _SIDE, own.start), index)]
    after = [*range(index + 1, min(index + 1 + _SIDE, own.stop))]
    previous, following = index - 1 if index else 1, index + 1 if index + 1 < draft.n else index - 1
    return before or [previous], after or [following]


def setting(draft: Draft, index: int) -> dict[str, float]:
    """What a sentence and its place are like, and how closely the text around it usually runs."""
    own, near = draft.paragraphs[index], around(draft, index, 15)
    steps = near[near > 0]
    return {
        **{name: float(values[index]) for name, values in draft.forms.items()},
        "opens": index == own.start,
        "closes": index + 1 == own.stop,
        "alone": len(own) == 1,
        "ends the text": index + 1 == draft.n,
        "before it": min(index - own.start, 3),
        "content words": np.log1p(len(draft.content[index])),
        "usual meaning": 5
        * float(np.mean(np.sum(draft.vectors[steps] * draft.vectors[steps - 1], 1))),
    }


def belonging(draft: Draft, index: int) -> dict[str, float]:
    """Whether it is at home here, and whether it would be more so elsewhere."""
    (before, after), own = sides(draft, index), draft.paragraphs[index]
    near = [at for at in before + after if at in own] or before + after
    others = around(draft, index)
    meanings = draft.vectors[others] @ draft.vectors[index]
    home = likeliest_home(draft, index)
    signs = {"text meaning": meanings.mean(), "best meaning": meanings.max()}
    tables = closeness(draft, [index, before[-1]], [*before, *after, home])
    for name, (row, skipping) in tables.items():
        by_sentence = dict(zip([*before, *after], row, strict=False))
        signs |= {
            f"best near {name}": max(by_sentence[at] for at in near),
            f"mean near {name}": np.mean([by_sentence[at] for at in near]),
            f"previous {name}": row[len(before) - 1],
            f"next {name}": row[len(before)],
            f"home {name}": row[-1],
            f"skipping {name}": skipping[len(before)] * (0 < index < draft.n - 1),
        }
    pairs = pair_signs(
        draft, np.array([before[-1], index, home]), np.array([index, after[0], index])
    )
    encoded = {
        f"{name} {label}": value
        for name in ("belongs", "follows")
        for label, value in zip(("previous", "next", "home"), pairs[name], strict=True)
    }
    return {name: 5 * float(value) for name, value in signs.items()} | encoded


def likeliest_home(draft: Draft, index: int) -> int:
    """The sentence outside its paragraph whose neighbourhood is most about its subject."""
    others = around(draft, index)
    meanings = draft.vectors[others] @ draft.vectors[index]
    smoothed = meanings + 0.25 * np.convolve(meanings, [1, 0, 1])[1:-1]
    own = draft.paragraphs[index]
    is_away = ((others < own.start) | (others >= own.stop)) & (abs(others - index) > 2)
    return int(others[np.argmax(smoothed - 10 * ~is_away)])


def parting(draft: Draft, index: int) -> dict[str, float]:
    """Whether what starts here hangs together, and apart from what came before."""
    before, after = sides(draft, index)
    after = [index, *(at for at in after if at in draft.paragraphs[index] and at > index)]
    signs: dict[str, float] = {}
    for name, table in closeness(draft, before + after, before + after).items():
        across, cut = table[: len(before), len(before) :], len(before)
        signs |= {
            f"mean {name} across": across.mean(),
            f"best {name} across": across.max(),
            f"{name} at the joint": across[-1, 0],
            f"{name} before": table[cut - 1, : cut - 1].max(initial=0),
            f"{name} after": table[cut, cut + 1 :].max(initial=0),
        }
    meanings = draft.vectors[around(draft, index)] @ draft.vectors[index]
    signs["text meaning"] = meanings.mean()
    pairs = pair_signs(draft, np.array([index - 1, index]), np.array([index, index + 1]))
    return {name: 5 * float(value) for name, value in signs.items()} | {
        **{f"{name} in": pairs[name][0] for name in ("belongs", "follows")},
        **{f"{name} out": pairs[name][1] for name in ("belongs", "follows")},
        "after it": len(after) - 1,
    }
