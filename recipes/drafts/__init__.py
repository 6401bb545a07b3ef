"""Model-written, model-labelled drafts with realistic faults. README.md has their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from segue.core.findings import Span

_HEADER = re.compile(r"(?m)^=== (\S+) \S+ (markdown|plain)\n")
_MARK = re.compile(r"\{\{([a-z-]+)\|([^|{}]*)(?:\|([^|{}]*))?\}\}")
_SENTENCE_END = re.compile(r"[.!?][\"”’)*]*\s+|\n")
_SLACK = [
    (r"(?<=[.!?\"”:]) {2,}(?=\S)", " "),
    (r"(?<=\n\n) (?=\S)| +(?=\n)", ""),
    (r"\n{3,}", "\n\n"),
]


class Fault(NamedTuple):
    kind: str
    quote: str
    mended: str
    span: Span
    """Of the quote's sentences."""


@dataclass(frozen=True)
class Draft:
    id: str
    markup: str
    text: str
    revised: str
    faults: list[Fault]

    def faults_at(self, *spans: Span | None) -> list[Fault]:
        return [
            fault
            for fault in self.faults
            if any(own and own[0] < fault.span.end and fault.span.start < own[1] for own in spans)
        ]


def drafts(pattern: str = "*") -> Iterator[Draft]:
    for path in sorted(Path(__file__).parent.glob(f"{pattern}.txt")):
        pieces = _HEADER.split(path.read_text(encoding="utf-8"))
        for name, markup, marked in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            text = _tidied(_MARK.sub(lambda mark: mark[2], marked))
            revised = _tidied(_MARK.sub(lambda m: m[2] if m[3] is None else m[3], marked))
            faults = [
                Fault(kind, _tidied(quote), _tidied(mended), sentences_around(_tidied(quote), text))
                for kind, quote, mended in _MARK.findall(marked)
                if kind not in ("trap", "fix")
            ]
            yield Draft(name, markup, text, revised, faults)


def _tidied(text: str) -> str:
    text = text.replace("\\n", "\n")
    for pattern, tidy in _SLACK:
        text = re.sub(pattern, tidy, text)
    return text.strip()


def sentences_around(quote: str, text: str) -> Span:
    start = text.index(quote)
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    stop = min(end for end in ends if end >= start + len(quote))
    return Span(max(end for end in ends if end <= start), stop)
