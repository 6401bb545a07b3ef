"""`segue fetch`"""

from typing import Annotated

from typer import Argument

from segue.cli import options as opt
from segue.cli.session import session


def fetch(
    models: Annotated[
        list[str] | None,
        Argument(metavar="MODEL...", help="Bundled names or folders; default if none is named."),
    ] = None,
    *,
    loading: opt.ModelOptions,
) -> None:
    """Fetch and check all that the models need, so that they run offline afterwards."""
    with session():
        from segue.pretrained.integrity import forget_checks
        from segue.pretrained.loading import folder_of
        from segue.reading.record import Record

        forget_checks()
        loaded = [loading.load(name) for name in models or ["default"]]
        for row in dict.fromkeys(row for model in loaded for row in model.scorer.pretrained):
            folder = folder_of(row)
            print(row.pin, f"{row.megabytes} MB", row.licence, folder, sep="\t")
        for model in loaded:  # builds what a model keeps in the cache, and shows that it runs
            model.score_records([Record(sentences=("Anna.", "Ben."))])
