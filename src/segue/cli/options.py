"""Options that several commands share. A dataclass is a group, which a command takes whole."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from typer import Argument, Option

from segue.cli.outputs import protect
from segue.reading.choices import Markup, Split

if TYPE_CHECKING:
    from segue.model import Model
    from segue.reading.record import ReadOptions

Paths = Annotated[
    list[str] | None,
    Argument(
        metavar="PATH...", help="Files, folders, or - for standard input.", show_default=False
    ),
]
ModelName = Annotated[
    str,
    Option(
        "--model",
        "-m",
        metavar="NAME_OR_DIR",
        help="default, large, light, fast, summary, grid, a baseline (graph, lsa, overlap), "
        "or a folder from `segue train`.",
    ),
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="PATH", help="Write results here, whole or not at all."),
]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, max=1024, metavar="N", help="Worker processes to use."),
]
Resume = Annotated[
    bool, Option("--resume", help="Go on where a stopped run with this --output left off.")
]
Engine = Annotated[Literal["local", "ray"], Option(help="Work on this machine, or on Ray.")]
RayAddress = Annotated[
    str | None, Option(metavar="ADDRESS", help="Join this Ray cluster, and start none.")
]
Keep = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="Carry a key or column into the results. Repeat it, or part names by commas.",
    ),
]
Seed = Annotated[int, Option(min=0, metavar="N", help="Seeds every random choice.")]


@dataclass(frozen=True)
class InputOptions:
    """How files become records. The fields have the names of `ReadOptions`."""

    split: Annotated[Split, Option(help="Find the sentences, or take one a line.")] = "auto"
    markup: Annotated[
        Markup,
        Option(
            metavar="NAME",
            help=f"What texts are written in: {', '.join(get_args(Markup))}. "
            "auto goes by a file's name, or signs of Markdown.",
        ),
    ] = "auto"
    text_field: Annotated[
        str | None, Option(metavar="NAME", help="The key, column or dotted path of the text.")
    ] = None
    id_field: Annotated[
        str | None, Option(metavar="NAME", help="The key, column or dotted path of the id.")
    ] = None
    prompt_field: Annotated[
        str | None,
        Option(metavar="NAME", help="The key, column or dotted path of what the text answers."),
    ] = None
    every_turn: Annotated[
        bool, Option("--every-turn", help="In a chat, take each assistant turn, not only the last.")
    ] = False
    input_format: Annotated[
        str | None,
        Option(
            metavar="KIND",
            help="Read the input as this kind of file (txt, md, csv, ...), whatever its name.",
        ),
    ] = None
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="Of files that are not in Unicode, such as cp1252 or cp850."),
    ] = None

    def for_readers(self) -> "ReadOptions":
        from segue.reading.record import ReadOptions

        return ReadOptions(**vars(self))


@dataclass(frozen=True)
class ModelOptions:
    """What every model of a command is loaded with."""

    language: Annotated[
        str | None,
        Option(
            metavar="CODE", help="The language of the texts. Without it, each one's is detected."
        ),
    ] = None
    pipeline: Annotated[
        str | None, Option(metavar="NAME_OR_DIR", help="A spaCy pipeline to parse with.")
    ] = None

    def load(self, name: str) -> "Model":
        from segue.model import load

        protect(name, self.pipeline)
        return load(name, pipeline=self.pipeline, language=self.language)


def format_option(note: str = "") -> Any:
    """Its value is None unless given: see `outputs.format_for`."""
    help = f"How results are written: by default as the ending of --output says, or a table. {note}"
    return Option("--format", "-f", help=help.strip(), show_default=False)


def by_flag(*groups: object, **others: object) -> dict[str, object]:
    """The values of some options, each under its flag."""
    values = {name: value for group in groups for name, value in vars(group).items()} | others
    return {f"--{name.replace('_', '-')}": value for name, value in values.items()}


def names(listed: list[str] | None) -> tuple[str, ...]:
    """The values of an option that may be repeated, or hold several parted by commas."""
    return tuple(
        name.strip() for value in listed or () for name in value.split(",") if name.strip()
    )
