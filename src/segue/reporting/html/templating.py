"""The templates' environment. Whatever it is given stays text."""

import re
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from segue.reading.line_breaks import OTHER_STOPS
from segue.reporting.escaping import printable
from segue.reporting.terminal import BANDS, band, score_text


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "band": band,
        "counted": _counted,
        "linked": _linked,
        "percent": "{:.1%}".format,
        "score": partial(score_text, digits=2),
        "sentence": as_sentence,
        "two": "{:.2f}".format,
    }
    environment.globals["bands"] = sorted(BANDS)
    return environment


def as_sentence(words: str) -> str:
    is_ended = words.rstrip("\"'”’»)").endswith((*".?!…", *OTHER_STOPS))
    return words[:1].upper() + words[1:] + "." * (not is_ended)


def _shown(value: Any) -> Any:
    return value if isinstance(value, Markup) or not isinstance(value, str) else printable(value)


def _linked(message: str, key: str) -> Markup:
    """Each "sentence 3" in the message leads to that sentence."""

    def link(match: re.Match[str]) -> str:
        index = int(match[1]) - 1
        return f'<a href="#{key}-s{index}" data-sentence="{index}">{match[0]}</a>'

    return Markup(re.sub(r"\b[Ss]entence ([0-9]{1,7})\b", link, str(escape(printable(message)))))


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}" + "s" * (count != 1)
