"""The option that spreads a command over several cores."""

from typing import Annotated

from typer import Option

JOBS = Option("--jobs", "-j", min=1, max=1024, metavar="N", help="Worker processes to use.")
Jobs = Annotated[int, JOBS]
