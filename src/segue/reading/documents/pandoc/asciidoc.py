"""What Asciidoctor does before it parses, and pandoc does not."""

import re
from collections.abc import Iterator

from segue.progress import step, steps

_LINE = re.compile(
    r"""^(?: (?:include|ifn?def|ifeval|endif)::.* | //(?!//).*
           | /{4,}\n(?s:.*?)(?:^/{4,}|(?=\n\Z)) | \[comment\]\n--\n(?s:.*?)(?:^--$|(?=\n\Z))
           | :(?P<name>!?\w[\w-]*!?):(?:[ \t]+(?P<value>(?:.*\\\n)*.*))? )\n
      | (?<!\\)\{(?P<used>\w[\w-]*)\}""",
    re.VERBOSE | re.MULTILINE,
)
_USE = re.compile(r"\{(\w[\w-]*)\}")
_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n)|(?<=\]\]\n))(\w.*(?<!:)(?<![^.]\.))\n([-=~^])(\2{2,})\n")
# A link whose address is defined elsewhere, and a macro of an extension.
_OTHER_LINK = re.compile(r"\{[\w-]+\}[^\s\[\]{]{0,200}\[([^\[\]]+)\]")
_OTHER_MACRO = re.compile(
    r"\b(?!(?:https?|ftp|irc|file|link|mailto|xref|image|icon|footnote\w*|kbd|btn|menu|pass|stem"
    r"|latexmath|asciimath|anchor|indexterm2?):)[a-z]+:([\w./#-]+)\[[^\[\]]*\]"
)
_DELIMITER = re.compile(r"(```)\w*|--|\|={3,}|([-=*_.+])\2{3,}")
_CELL_FORMAT = re.compile(r"(?<!\S)(?:(\d)[+*])?[\d.+<^>]*[adehlmsv]?\|")
_COLUMNS = re.compile(r'\[.{0,200}\bcols="?([^"\]=]*).*')
_NO_TEXT = re.compile(r"\[\[[^\]]*\]\]|(?!image)[a-z]+::[^\s\[]*\[.*\]")
_LONGEST_VALUE = 500


def preprocessed(source: str) -> str:
    """Without directives and comments, and with each attribute's value in its place."""
    values: dict[str, str] = {}

    def replaced(match: re.Match[str]) -> str:
        step()
        if match["name"]:
            value = _USE.sub(lambda use: values.get(use[1], use[0]), match["value"] or "")
            values[match["name"]] = value.replace("\\\n", "")[:_LONGEST_VALUE]
        return values.get(match["used"], match[0]) if match["used"] else ""

    source = _UNDERLINED.sub(_as_heading, _LINE.sub(replaced, source))
    source = "\n".join(_well_formed(source.strip("\n").split("\n")))
    return _OTHER_MACRO.sub(r"`\1`", _OTHER_LINK.sub(r"\1", source))


def _well_formed(lines: list[str]) -> Iterator[str]:
    """Asciidoctor forgives a block that is never closed, and pandoc takes for ever over it."""
    opened: list[str] = []
    for number, line in enumerate(steps(lines)):
        is_code = bool(opened) and opened[-1].startswith(("----", "....", "++++", "```"))
        if opened and line == opened[-1]:
            opened.pop()
        elif is_code:
            pass
        elif delimiter := _DELIMITER.fullmatch(line):
            opened.append(delimiter[1] or line)
            yield from [] if lines[number - 1].startswith(("[", ".", "+")) else [""]
        elif opened[-1:] == ["|==="]:
            if not (line := _CELL_FORMAT.sub(lambda cell: " |" * int(cell[1] or 1), line).strip()):
                continue
        elif columns := _COLUMNS.fullmatch(line):
            count = sum(
                int(own or 1) for own in re.findall(r"(?:^|[,;])(?:(\d\d?)\*)?", columns[1])
            )
            line = f'[cols="{count}*"]' if count > 1 else ""
        elif _NO_TEXT.fullmatch(line):
            continue
        elif number and line.startswith("= "):  # a book's part
            line = f"={line}"
        yield line
    yield from (*reversed(opened), "", "\u00b7\n")  # a last attribute needs a block to belong to


def _as_heading(match: re.Match[str]) -> str:
    """The older form of a heading, whose underline pandoc takes for the start of a listing."""
    if abs(len(match[1]) - len(match[3]) - 1) > 2:
        return match[0]
    return f"{'=' * ('=-~^'.index(match[2]) + 1)} {match[1]}\n\n"
