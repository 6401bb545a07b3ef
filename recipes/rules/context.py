"""Fits the classifiers that have the language model read what the tables propose.

python -m recipes.rules.context --data ../shared/corpora

Reading is slow, so each classifier is linear, and sound text is sampled: every
proposal that the tables believe in is read, and the others the more rarely the weaker they are.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np

import segue
from recipes.cache import disk_cache
from recipes.rules.documents import Source, passage_of, read_sources
from recipes.rules.fitting import (
    FALSE_ALARMS,
    SEARCHES,
    Examples,
    Spot,
    arguments,
    draft_of,
    fit_linear,
    is_cure,
    save,
    threshold_for,
)
from recipes.rules.planting import Planter
from recipes.rules.tables import WORDS
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import READ_A_SENTENCE, Classifier
from segue.model import Model


class Plan(NamedTuple):
    fault: str
    plantings: int
    screened: float
    """Sentences in 1,000 words of sound text that the tables propose, to learn from."""
    certain: int
    """So many of the strongest are all read. The n-th is read with a chance of `certain` / n."""
    in_use: float = np.inf
    """Fewer are proposed to the fitted classifier, which finds nearly as much in less time."""
    documents: int = 400
    excerpts: int = 0
    """Sound passages from mid-text. Without them, any weak opening would look like a fault."""
    alarm_share: float = 1
    """Of the rule's false alarms, if halving them costs little recall."""


PLANS = {
    "misplaced-sentence": Plan(
        "moved sentence", 350, 20, 110, in_use=5, excerpts=300, alarm_share=0.5
    ),
    "misplaced-paragraph": Plan("moved paragraph", 200, 5, 80, in_use=2),
    "garbled": Plan("garbled", 100, np.inf, 10_000, documents=60),
}
COST = 0.1
_EXCERPT, _PLAUSIBLE = 8, -1.3  # sentences; about the odds at which the tables screen in use


class Proposal(NamedTuple):
    """One sentence's best candidates, each with the tables' odds."""

    draft: Draft
    spot: Spot
    candidates: list[tuple[Any, float]]


def proposals_of(rule: str, draft: Draft, spot: Spot, above: float) -> Iterable[Proposal]:
    proposed = SEARCHES[rule].proposed(draft, above, READ_A_SENTENCE)
    for sentence, own in groupby(proposed, key=lambda pair: pair[0].sentence):
        yield Proposal(draft, spot._replace(sentence=sentence), list(own))


def examples_of(
    rule: str, model: Model, sources: Sequence[Source], drafts: Sequence[Draft], thousands: float
) -> Examples:
    plan, search, examples = PLANS[rule], SEARCHES[rule], Examples()
    rng = np.random.default_rng(0)
    sound = [
        proposal
        for source, draft in zip(sources, drafts, strict=True)
        for proposal in proposals_of(rule, draft, Spot(source.id, "", 0), -np.inf)
    ]
    sound.sort(key=lambda proposal: -proposal.candidates[0][1])
    sound = sound[: int(min(len(sound), plan.screened * thousands))]
    screen = sound[-1].candidates[0][1] if search.tables else -np.inf
    chances = np.minimum(1, plan.certain / np.arange(1, len(sound) + 1))
    drawn = [pair for pair in zip(sound, chances, strict=True) if rng.random() < pair[1]]
    # In the texts' order, so that what the language model remembers is of use.
    for (draft, spot, candidates), chance in sorted(drawn, key=lambda pair: pair[0].spot):
        for candidate, odds in (pair for pair in candidates if pair[1] >= screen):
            examples.add(search.read(draft, candidate, odds), [False], [spot], 1 / chance)
    excerpts = filter(None, (passage_of(source, _EXCERPT) for source in sources))
    for excerpt in islice(excerpts, plan.excerpts):
        draft, spot = draft_of(model, excerpt), Spot(excerpt.id, "excerpt", 0)
        for candidate, odds in search.proposed(draft, _PLAUSIBLE, READ_A_SENTENCE):
            examples.add(search.read(draft, candidate, odds), [False], [spot])
    plantings = (
        (planted, original)
        for source, original in 2 * list(zip(sources, drafts, strict=True))
        if (planted := Planter(source, sources, rng).plant(plan.fault))
    )
    for planted, original in islice(plantings, plan.plantings):
        draft = draft_of(model, planted.source)
        draft.focus, spot = planted.at[:1], Spot(planted.source.id, plan.fault, planted.at[0])
        for candidate, odds in search.proposed(draft, screen, READ_A_SENTENCE):
            is_right = is_cure(rule, planted, original, candidate)
            examples.add(search.read(draft, candidate, odds), [is_right], [spot])
    return examples


def fitted(rule: str, plan: Plan, examples: Examples, thousands: float) -> Classifier:
    classifier, spots, weights = fit_linear(examples, COST), examples.spots, examples.weights
    proposing, screen = np.vstack(examples.rows)[:, examples.names.index("tables")], -np.inf
    if SEARCHES[rule].tables:
        screen = threshold_for(proposing, spots, weights, plan.in_use * thousands)
    odds = examples.odds(classifier)
    odds[proposing < screen] = odds.min()
    allowed = FALSE_ALARMS[rule] * plan.alarm_share * thousands
    threshold = threshold_for(odds, spots, weights, allowed)
    return replace(classifier, threshold=threshold, screen=screen)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default", help="a bundled one")
    parser.add_argument("--rules", nargs="+", choices=PLANS, default=list(PLANS))
    args = parser.parse_args()
    model = segue.load(args.model)
    with disk_cache():
        for rule in args.rules:
            plan = PLANS[rule]
            if args.model == "large":  # it finds a fifth more among the weaker proposals
                plan = plan._replace(in_use=plan.screened)
            sources = list(islice(read_sources(args.data, "dev", WORDS), plan.documents))
            thousands = sum(source.words for source in sources) / 1000
            drafts = [draft_of(model, source) for source in sources]
            examples = examples_of(rule, model, sources, drafts, thousands)
            save(args.model, {f"{rule}/context": fitted(rule, plan, examples, thousands)})


if __name__ == "__main__":
    main()
