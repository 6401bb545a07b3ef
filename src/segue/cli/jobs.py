"""The option that spreads a command over several cores."""

from typing import Annotated

from typer import Option

Jobs = Annotated[
    int, Option("--jobs", "-j", min=1, max=1024, metavar="N", help="Worker processes to use.")
]
