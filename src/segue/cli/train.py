"""`segue train`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from segue.cli import options as opt
from segue.cli.learning_options import GridOptions, PermutationCount, Permutations, RatingOptions
from segue.cli.session import session

_CHOSEN = "Chosen by cross-validation unless given."


def train(
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The new model's folder.")
    ],
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    ranks: Annotated[
        str | None, Option(metavar="C", help=f"standard, raw, or a number of strata. {_CHOSEN}")
    ] = None,
    metric: Annotated[
        str | None, Option(metavar="NAME", help=f"tau, continuity or edit. {_CHOSEN}")
    ] = None,
    cost: Annotated[float | None, Option(metavar="X", help=f"SVMrank's -c. {_CHOSEN}")] = None,
    weighting: Annotated[
        bool, Option(help="Give pairs with the original half of the weight, or weigh all alike.")
    ] = True,
    permutations: Permutations = "auto",
    n_permutations: PermutationCount = 50,
    seed: opt.Seed = 0,
    length: Annotated[int | None, Option(metavar="N", help="Grid: the longest transition.")] = None,
    salience: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Grid: the mentions that make an entity salient; 0 turns salience off.",
        ),
    ] = None,
    features: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help="Grid: add entity-specific, discourse-roles, related-entities, fields, cues or "
            "sentence-vectors, parted by commas. auto chooses by cross-validation, and "
            "none keeps the plain grid.",
        ),
    ] = None,
    learn_from: Annotated[
        str,
        Option(
            metavar="WHAT",
            help="orders (each text against its shuffles), ratings, pairs, references (alignment "
            "to each cluster's human summaries), or auto: pairs or ratings if there are any.",
        ),
    ] = "auto",
    *,
    grid: GridOptions,
    ratings: RatingOptions,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Train on your own well-ordered texts, or on rated ones, building on --model."""
    with session() as current:
        from segue import training
        from segue.batch.isolation import good_records
        from segue.learning.multiple_ranks import SOURCE_SHARE
        from segue.models.storage import CARD, check_destination
        from segue.reading.judgements import read_pairs

        check_destination(output)
        records = current.read(paths, reading, join_grids=True)
        options = vars(loading) | vars(grid) | vars(ratings)
        options["pairs"] = read_pairs(ratings.pairs) if ratings.pairs else ()
        trained = training.train(
            good_records(records),
            model=model,
            ranks=int(ranks) if ranks and ranks.isdecimal() else ranks,
            metric=metric,
            cost=cost,
            source_share=SOURCE_SHARE if weighting else None,
            permutations=permutations,
            n_permutations=n_permutations,
            seed=seed,
            length=length,
            salience=salience,
            features=opt.names(features),
            learn_from=learn_from,
            **options,
        )
        trained.save(output)
        signal = trained.state.settings.get("training", {}).get("learned_from", "orders")
        print(
            f"segue: learned from {signal} and saved the model; {output / CARD} describes it",
            file=sys.stderr,
        )
