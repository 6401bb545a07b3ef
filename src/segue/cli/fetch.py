"""`segue fetch`"""

from typing import Annotated

from typer import Argument

from segue.cli import options as opt
from segue.cli.session import session
from segue.core.errors import SetupError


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
        from segue.pretrained.fetching import matches
        from segue.pretrained.loading import folder_of
        from segue.reading.record import Record

        loaded = [loading.load(name) for name in models or ["default"]]
        for row in dict.fromkeys(row for model in loaded for row in model.scorer.pretrained):
            folder = folder_of(row)
            # A conda archive is checked as it comes, and is not kept.
            for name, checksum in row.checksums.items() if row.source == "huggingface" else ():
                if not matches(folder / name, checksum):
                    raise SetupError(
                        f"{(folder / name).resolve()} is not the {name} of {row.pin}; "
                        "delete it and fetch again"
                    )
            print(row.pin, f"{row.megabytes} MB", row.licence, folder, sep="\t")
        for model in loaded:  # builds what a model keeps in the cache, and shows that it runs
            model.score_records([Record(sentences=("Anna.", "Ben."))])
