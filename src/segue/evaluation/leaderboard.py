"""Any number of systems, ranked on the ids that all of them have."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

from segue.batch.rows import Row
from segue.core.arrays import TIE, Floats
from segue.core.errors import SetupError
from segue.evaluation.statistics import holm, mean_interval, wilcoxon_p

LEVEL = 0.05


class Answer(NamedTuple):
    score: float | None
    words: int = 0
    sentences: int = 0
    rules: Sequence[str] | None = None
    """Of each finding; None if nobody looked."""

    @property
    def counted(self) -> float:
        """No score counts as the lowest, or a system would gain by not answering."""
        return self.score or 0.0


Systems = Mapping[str, Mapping[str, Answer]]
"""Each system's answers, by id."""


def rank_systems(systems: Systems, seed: int = 0) -> Row:
    """`systems` best first, `pairs` with the better one as `a`, and the part of `length`."""
    ids = compared_ids(systems)
    names = sorted(systems, key=lambda name: -sum(systems[name][key].counted for key in ids))
    answers = {name: [systems[name][key] for key in ids] for name in names}
    scores = np.array([[answer.counted for answer in own] for own in answers.values()]).T
    words = np.array([[answer.words for answer in own] for own in answers.values()]).T
    pairs = _pairs(names, scores, seed)
    needed = _ids_needed(len(pairs))
    # Where no test could pass, a shared rank would read as a tie.
    beaten = Counter(
        pair["b"]
        for pair in pairs
        if (pair["difference"] > TIE if len(ids) < needed else pair["significant"])
    )
    # The zeros of answers with no score say nothing about length.
    whole = [all(own[key].score is not None for own in systems.values()) for key in ids]
    length, bonus = _length(words[whole], scores[whole])
    rules = sorted({rule for own in answers.values() for a in own for rule in a.rules or ()})
    has_faults = any(a.rules is not None for own in answers.values() for a in own)
    rows = [
        {
            "system": name,
            "rank": 1 + beaten[name],
            "mean": float(scores[:, at].mean()),
            **_bounds(scores[:, at], seed, 0),
            "words": float(words[:, at].mean()),
            "mean_at_equal_length": None
            if bonus is None
            else float(np.clip(scores[:, at].mean() - bonus[at] * np.mean(whole), 0, 1)),
            "answers": len(systems[name]),
            "unscored": sum(answer.score is None for answer in systems[name].values()),
            "faults": _faults(answers[name], rules) if has_faults else None,
        }
        for at, name in enumerate(names)
    ]
    n_ids = len({key for own in systems.values() for key in own})
    counts = {"n_ids": len(ids), "ids_left_out": n_ids - len(ids), "ids_needed": needed}
    return counts | {"systems": rows, "pairs": pairs, "length": length}


def compared_ids(systems: Systems) -> list[str]:
    """Those that every system has, and for which at least one has a score."""
    if len(systems) < 2:
        raise SetupError(f"a comparison needs two systems or more, and there is {len(systems)}")
    shared = set.intersection(*map(set, systems.values()))
    if not shared:
        firsts = ", ".join(repr(next(iter(own), "")) for own in list(systems.values())[:5])
        raise SetupError(
            f"the sets share no id or prompt: their first are {firsts}; see --id-field"
        )
    ids = [key for key in shared if any(own[key].score is not None for own in systems.values())]
    if not ids:
        raise SetupError("no text that the sets share has a score")
    return sorted(ids)


def _ids_needed(n_pairs: int) -> int:
    """With fewer, even a win on every id is not significant: its p is 2 / 2^n."""
    return next(n for n in count(1) if n_pairs * 2 / 2**n < LEVEL)


def paired_test(differences: Floats, seed: int) -> Row:
    """One pair gives a difference, but no interval and no test."""
    p_value = wilcoxon_p(differences) if len(differences) > 1 else None
    bounds = _bounds(differences, seed, -1)
    return {"difference": float(differences.mean()), **bounds, "p_value": p_value}


def _pairs(names: Sequence[str], scores: Floats, seed: int) -> list[Row]:
    pairs: list[Row] = [
        {"a": names[a], "b": names[b]}
        | paired_test(scores[:, a] - scores[:, b], seed)
        | {"p_holm": None, "significant": False}
        for a, b in combinations(range(len(names)), 2)
    ]
    if len(scores) > 1:
        corrected = holm(np.array([pair["p_value"] for pair in pairs])).tolist()
        for pair, p in zip(pairs, corrected, strict=True):
            pair |= {"p_holm": p, "significant": p < LEVEL and pair["low"] > 0}
    return pairs


def _bounds(values: Floats, seed: int, least: float) -> Row:
    low, high = mean_interval(values, seed, least) if len(values) > 1 else (None, None)
    return {"low": low, "high": high}


def _faults(answers: Sequence[Answer], rules: Sequence[str]) -> dict[str, float]:
    """In 100 sentences."""
    counts = Counter(rule for answer in answers for rule in answer.rules or ())
    sentences = sum(answer.sentences for answer in answers)
    return {rule: 100 * counts[rule] / max(sentences, 1) for rule in rules}


def _length(words: Floats, scores: Floats) -> tuple[Row, Floats | None]:
    """How scores go with length, and what each system gains by being longer than the average."""
    if not len(words):
        return dict.fromkeys(("across_systems", "within_ids", "gain_by_doubling")), None
    (n_ids, n_systems), lengths = words.shape, np.log1p(words)
    slope = _slope(lengths, scores)
    within_ids = (own - own.mean(axis=1, keepdims=True) for own in (lengths, scores))
    figures = {
        "across_systems": _spearman(words.mean(0), scores.mean(0)) if n_systems > 2 else None,
        "within_ids": _spearman(*(own.ravel() for own in within_ids)) if n_ids > 2 else None,
        "gain_by_doubling": None if slope is None else slope * float(np.log(2)),
    }
    return figures, None if slope is None else slope * (lengths.mean(axis=0) - lengths.mean())


def _slope(lengths: Floats, scores: Floats) -> float | None:
    """Of the score on length, with each id's and each system's own level taken out."""
    free = lengths - lengths.mean(axis=0) - lengths.mean(axis=1, keepdims=True) + lengths.mean()
    spread = float((free**2).sum())
    return float((free * scores).sum() / spread) if spread > TIE and len(free) > 2 else None


def _spearman(first: Floats, second: Floats) -> float | None:
    from scipy.stats import spearmanr

    is_flat = min(np.ptp(first), np.ptp(second)) < TIE
    return None if is_flat else float(spearmanr(first, second).statistic)
