"""The values of `--split` and `--markup`. Kept apart, so that `--help` loads no reader."""

from typing import Literal

Split = Literal["auto", "lines"]
Markup = Literal[
    "auto",
    "plain",
    "markdown",
    "mdx",
    "html",
    "rst",
    "latex",
    "asciidoc",
    "org",
    "typst",
    "wikitext",
]
