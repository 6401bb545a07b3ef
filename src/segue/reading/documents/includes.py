"""A document that is kept in several files. Only files within its own folder are ever opened."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from segue.core.blocks import Part
from segue.core.errors import LimitError, SegueWarning
from segue.core.limits import MAX_MARKUP_CHARACTERS, MAX_NESTING
from segue.reading.decoding import read_text
from segue.reading.documents.nesting import too_deep
from segue.reading.documents.offsets import LINE_END

# A match with no `path` is there only to be passed over, such as a comment.
_COMMANDS = {
    "latex": r"""\\begin\{(verbatim|lstlisting|minted|comment)\}(?s:.*?)(?:\\end\{\1|\Z)
        | \\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z) | \\verb(\S).{0,300}?\2 | \\[\\%] | %.*
        | \\(?:input|include|subfile|(?:sub)?import\{(?P<folder>[^{}\n]*)\})\b
          (?:[ ]*\{|[ ]+)(?P<path>[^{}\\#\n%]{1,200}?)(?:\}|(?=\s)(?![^{}\n]{0,200}\}))""",
    "rst": r"^\.\.[ ]include::[ ]+(?P<path>[^\s<]+)(?P<options>\s*\n[ ]+:)?",
    "asciidoc": r"^include::(?P<path>[^\[\n]+)\[(?:leveloffset=[^\],]*|(?P<options>.+))?\]",
    "org": r'^\#\+(?i:include):[ ]*"(?P<path>[^"\n]+)"(?P<options>[ ]+[^\s:].*|.*:lines.*)?.*',
    "typst": r'^[ ]*\#include[ ]*\(?"(?P<path>[^"\n]+)"\)?',
    "markdown": r"""^(?:\{\{<[ ]*include|(?:```|:::)\{include\}|--8<--)[ ]+"?(?P<path>[^\s">]+)
        (?P<options>)""",  # never put in, since `order` writes Markdown back
}
_ENDINGS = {
    "latex": (".tex", ".ltx", ".latex"),
    "rst": (".rst", ".rest"),
    "asciidoc": (".adoc", ".asciidoc"),
    "org": (".org",),
    "typst": (".typ",),
    "markdown": (".md", ".qmd"),
}
_BODY, _BODY_END = re.compile(r"^[^%\n]*?\\begin\{document\}", re.M), "\\end{document}"
_SIGN = re.compile(r"include|INCLUDE|\\(?:input|sub|import)|--8<--")
_MOST_NAMED = 5


class Whole(NamedTuple):
    text: str
    parts: tuple[Part, ...]
    """Empty if nothing was put in."""
    warnings: tuple[str, ...]


def with_includes(text: str, markup: str, file: Path | None, encoding: str | None = None) -> Whole:
    """The text with each file in the place of its command. A text with no `file` gets none."""
    if markup not in _COMMANDS or not _SIGN.search(text):
        return Whole(text, (), ())
    joining = _Joining(markup, file, encoding)
    pieces: list[str] = []
    parts: list[Part] = []
    size = lines = 0
    for name, piece, line in joining.pieces(text, file, 0):
        parts.append(Part(size, name, lines - line))
        pieces.append(piece)
        size, lines = size + len(piece), lines + len(LINE_END.findall(piece))
    notes: tuple[str, ...] = ()
    if unread := list(dict.fromkeys(joining.unread)):
        names = ", ".join(unread[:_MOST_NAMED]) + ", ..." * (len(unread) > _MOST_NAMED)
        notes = (f"the text includes {len(unread)} file(s) that were not read: {names}",)
    return Whole("".join(pieces), tuple(parts) if len(parts) > 1 else (), notes)


def included_files(file: Path, encoding: str | None = None) -> list[str]:
    """For work that takes each file by itself. Warns of those that cannot be read."""
    endings = _ENDINGS.items()
    markup = next((markup for markup, own in endings if file.suffix.lower() in own), "markdown")
    if markup == "markdown":
        return []
    with file.open("rb") as stream:
        whole = with_includes(read_text(stream, str(file), encoding), markup, file, encoding)
    for message in whole.warnings:
        warnings.warn(f"{file}: {message}", SegueWarning, stacklevel=1)
    return list(dict.fromkeys(part.name for part in whole.parts[1:]))


class _Joining:
    def __init__(self, markup: str, file: Path | None, encoding: str | None) -> None:
        self.markup, self.main, self.encoding = markup, file, encoding
        self.seen = {file.resolve()} if file else set()
        self.unread: list[str] = []
        self.size = 0

    def pieces(self, text: str, file: Path | None, depth: int) -> Iterator[tuple[str, str, int]]:
        """Each with its file, and the lines before it there. Columns stay as in that file."""
        if depth > MAX_NESTING:
            raise too_deep()
        body = _BODY.search(text) if self.markup == "latex" else None
        start = body.end() if body and depth else 0  # a subfile has a preamble of its own
        stop = end if body and (end := text.find(_BODY_END, start)) >= 0 else len(text)
        line, padding = len(LINE_END.findall(text, 0, start)), ""
        for command in re.compile(_COMMANDS[self.markup], re.M | re.X).finditer(text, start, stop):
            is_prose = not body or command.start() >= body.end()
            if not (inner := self._file(command, file, is_prose)):
                continue
            before = (padding + text[start : command.start()]).rstrip(" \t")
            yield str(file), before + "\n" * (before[-1:] not in "\r\n"), line
            yield from self.pieces(self._read(inner), inner, depth + 1)
            line += len(LINE_END.findall(text, start, command.end()))
            start, padding = command.end(), ""
            if text[start : start + 1] not in "\r\n":
                yield str(file), "\n", line
                padding = " " * (start - text.rfind("\n", 0, start) - 1)
        yield str(file), padding + text[start : stop if depth else None], line

    def _file(self, command: re.Match[str], within: Path | None, is_prose: bool) -> Path | None:
        if not command["path"]:
            return None
        groups = command.groupdict()
        name = (groups.get("folder") or "") + command["path"].strip()
        if self.markup == "latex" and not re.search(r"\.[a-z]+$", name):
            name += ".tex"
        if not name.lower().endswith((*_ENDINGS[self.markup], ".txt")):
            return None
        if self.main and within and groups.get("options") is None:
            folders = [within.parent, self.main.parent]
            for folder in reversed(folders) if self.markup == "latex" else folders:
                if self._is_own(path := folder / name, self.main.parent):
                    is_new = path.resolve() not in self.seen
                    self.seen.add(path.resolve())
                    return path if is_new else None
        self.unread += [name] * is_prose
        return None

    @staticmethod
    def _is_own(path: Path, folder: Path) -> bool:
        try:
            return path.is_file() and path.resolve().is_relative_to(folder.resolve())
        except OSError:  # such as a name that is too long
            return False

    def _read(self, path: Path) -> str:
        with path.open("rb") as stream:
            text = read_text(stream, str(path), self.encoding).removeprefix("\ufeff")
        self.size += len(text)
        if self.size > MAX_MARKUP_CHARACTERS:
            raise LimitError(f"the text is over the limit of {MAX_MARKUP_CHARACTERS:,} characters")
        return text.rstrip() if self.markup == "latex" else text + "\n"
