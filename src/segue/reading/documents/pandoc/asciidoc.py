"""What Asciidoctor does before it parses, and pandoc does not."""

import re

from segue.progress import step

_LINE = re.compile(
    r"""^(?: (?:include|ifn?def|ifeval|endif)::.* | //(?!//).*
           | /{4,}\n(?s:.*?)(?:^/{4,}|(?=\n\Z))
           | :(?P<name>!?\w[\w-]*!?):(?:[ \t]+(?P<value>(?:.*\\\n)*.*))? )\n
      | (?<!\\)\{(?P<used>\w[\w-]*)\}""",
    re.VERBOSE | re.MULTILINE,
)
_USE = re.compile(r"\{(\w[\w-]*)\}")
_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n)|(?<=\]\]\n))(\w.*(?<![.:]))\n([-=~^])(\2{2,})\n")
# A link whose address is defined elsewhere, and a macro of an extension.
_OTHER_LINK = re.compile(r"\{[\w-]+\}[^\s\[\]{]{0,200}\[([^\[\]]+)\]")
_OTHER_MACRO = re.compile(
    r"\b(?!(?:https?|ftp|irc|file|link|mailto|xref|image|icon|footnote\w*|kbd|btn|menu|pass|stem"
    r"|latexmath|asciimath|anchor|indexterm2?):)[a-z]+:([\w./#-]+)\[[^\[\]]*\]"
)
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
    return _OTHER_MACRO.sub(r"`\1`", _OTHER_LINK.sub(r"\1", source))


def _as_heading(match: re.Match[str]) -> str:
    """The older form of a heading, whose underline pandoc takes for the start of a listing."""
    if abs(len(match[1]) - len(match[3]) - 1) > 2:
        return match[0]
    return f"{'=' * ('=-~^'.index(match[2]) + 1)} {match[1]}\n\n"
