"""What the default model learns from: passages with their damaged copies."""

from itertools import islice
from pathlib import Path

from recipes.default.damage import Variant, variants
from recipes.default.passages import Passage, passages, seeded, sources
from recipes.prose import Split

ROUNDS = 120
_A_ROUND = {
    "narrative-storybooks": 4,
    "narrative-standardebooks": 2,
    "news-wikinews_cd": 3,
    "encyclopedic-wikipedia": 3,
    "summary-squality": 3,
    "answers-dolly": 2,
    "answers-oasst": 2,
    "forum-stackexchange": 2,
    "science-arxiv_abstracts": 2,
}
"""Passages from a file in each round, where it is more than one."""


def lessons(data: Path, split: Split, rounds: int = ROUNDS) -> list[tuple[Passage, list[Variant]]]:
    """Round by round, so that any start of the list holds every genre."""
    drawn = []
    for file, own in sources(data, split).items():
        share = _A_ROUND.get(file, 1)
        chosen = list(islice(passages(own, 4, 7), rounds * share))
        for at, passage in enumerate(chosen):
            texts = tuple(passage.document.texts)
            others = [p for p in chosen[: max(at, 4)] if p.source.id != passage.source.id]
            strangers = others[-1].document.texts if others else []
            copies = variants(texts, strangers, passage.neighbours, seeded(texts[0]))
            drawn.append((at // share, passage, copies))
    return [(passage, copies) for _, passage, copies in sorted(drawn, key=lambda d: d[0])]
