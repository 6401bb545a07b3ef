"""Typst is a program, and pandoc fails on any package or function that it lacks.

So the code is taken out beforehand. What stays is the markup, and the content that calls enclose.
"""

import re
from dataclasses import dataclass, field

from segue.progress import step
from segue.reading.documents.prose import names_a_work

_COMMENT = r"//[^\n]* | /\*.*?(?:\*/|\Z)"
_RAW = r"(?P<fence>`{3,}).*?(?:(?P=fence)|\Z) | `[^`]*`?"
_MATH = r"\$(?P<math>(?>(?:[^$\\]+|\\.)*))\$?"
_LABEL = r"\w(?:[\w:.-]*\w)?"
_MARKUP = re.compile(
    rf"""(?P<kept>\\. | https?://[^\s\]<]+ | {_RAW}) | {_COMMENT} | {_MATH} | <{_LABEL}>
       | (?<!\w)@(?P<label>{_LABEL})(?:\[[^\[\]]*\])?
       | \#(?P<name>[\w-]+(?:\.[a-z][\w-]*)*|(?=[({{\["]))
       | (?P<bracket>[\[\]]) | (?P<sign>[@\#<])""",
    re.VERBOSE | re.DOTALL,
)
_CODE = re.compile(
    rf"""{_COMMENT} | {_RAW} | {_MATH} | "(?P<string>(?>(?:[^"\\]+|\\.)*))"? | <(?P<label>{_LABEL})>
       | (?P<word>[\w.-]+)(?P<colon>:)? | [][(){{}}\n;,]""",
    re.VERBOSE | re.DOTALL,
)
_COLUMNS = re.compile(r"columns:\s*(?:(\d\d?)\b|\(([^()]*)\))")
_STATEMENTS = ("import", "include", "let", "set", "show", "if", "for", "while", "context")
_KNOWN = ("emph", "strong", "footnote", "heading", "quote", "super")
_SILENT = ("bibliography", "outline", "metadata", "hide", "todo", "index")


@dataclass
class _Call:
    end: int
    contents: list[tuple[str, str]] = field(default_factory=list)
    """Each with the name of its argument, or with none."""
    literals: list[str] = field(default_factory=list)
    words: set[str] = field(default_factory=set)

    def under(self, *keys: str) -> list[str]:
        return [content for key, content in self.contents if key in keys]


def without_code(source: str) -> str:
    return _Stripping(source).markup(0, is_inner=False)[0]


class _Stripping:
    def __init__(self, source: str) -> None:
        self.source, self.labels = source, set(re.findall(rf"<({_LABEL})>", source))

    def markup(self, at: int, is_inner: bool = True) -> tuple[str, int]:
        """Up to the bracket that closes it."""
        source, pieces, depth = self.source, list[str](), 0
        while match := _MARKUP.search(source, at):
            step()
            pieces.append(source[at : match.start()])
            at, before = match.end(), source[max(match.start() - 12, 0) : match.start()]
            if bracket := match["bracket"]:
                depth += 1 if bracket == "[" else -1
                if depth < 0 and is_inner:
                    return "".join(pieces), at
            if sign := bracket or match["sign"]:
                pieces.append("\\" + sign)
            elif math := match["math"]:
                is_shown = math[0].isspace() and math[-1].isspace()
                pieces.append(f"\n\n```math\n{math}\n```\n\n" if is_shown else _raw(math))
            elif label := match["label"]:
                is_reference = label in self.labels or ":" in label[2:6]
                pieces.append(_raw(label) * (is_reference or names_a_work(before)))
            elif (name := match["name"]) is not None:
                call = self._code(at, is_statement=name in _STATEMENTS)
                is_alone = (
                    before.rstrip(" ")[-1:] in "\n" and source[call.end : call.end + 1] in "\n "
                )
                pieces.append(_shown(name, call, source[at : call.end], is_alone))
                at = call.end
            else:
                pieces.append(match["kept"] or "")
        return "".join(pieces) + source[at:], len(source)

    def _code(self, at: int, is_statement: bool) -> _Call:
        """A statement runs to its line's end, and a call as far as its brackets do."""
        call, keys = _Call(at), [""]
        while len(keys) > 1 or is_statement or self.source.startswith(("(", "[", "{"), call.end):
            step()
            if not (match := _CODE.search(self.source, call.end)):
                call.end = len(self.source)
                break
            if match[0] in ("\n", "]", ")", "}", ";") and len(keys) == 1:
                call.end = match.start()
                break
            call.end = match.end()
            if match[0] == "[":
                content, call.end = self.markup(call.end)
                call.contents.append((next(filter(None, keys[:3]), ""), content))
            elif match[0] in ("(", "{"):
                keys.append("")
            elif match[0] in (")", "}"):
                keys.pop()
            elif match[0] == "," or match["colon"]:
                keys[-1] = match["word"] if match["colon"] and len(keys) > 1 else ""
            elif match["word"]:
                call.words.add(match["word"])
            elif literal := match["string"] or match["label"]:
                call.literals.append(literal)
        call.end += self.source.startswith(";", call.end)
        return call


def _raw(text: str) -> str:
    return f"`{' '.join(text.replace('`', '').split())}`"


def _shown(name: str, call: _Call, code: str, is_alone: bool) -> str:
    contents = call.under("", "body")
    if name == "show":  # a template takes the abstract as an argument
        return "".join(f"{abstract}\n\n" for abstract in call.under("abstract"))
    if name in _SILENT or name in _STATEMENTS[:4]:
        return ""
    if name in ("figure", "table", "image"):
        inner, caption = "[]", "".join(call.under("caption"))
        if tables := [own.strip() for own in contents if own.lstrip().startswith("#figure(table(")]:
            inner = tables[0].removeprefix("#figure(").rpartition(", caption:")[0]
        elif name == "table" or "table" in call.words:
            typed = _COLUMNS.search(code)
            columns = int(typed[1] or typed[2].strip(", \n").count(",") + 1) if typed else 1
            inner = f"table(columns: {max(columns, 1)}, {', '.join(f'[{c}]' for c in contents)})"
        return f"\n\n#figure({inner}, caption: [{caption}])\n\n"
    if name in _KNOWN and contents:
        options = "(block: true)" * (name == "quote" and is_alone)
        return f"#{name}{options}[{' '.join(contents)}];"
    if contents:
        is_block = is_alone and any("\n" in content for content in contents)
        return "".join(f"#block[{c}];\n\n" for c in contents) if is_block else " ".join(contents)
    is_word = not is_alone and name not in ("cite", "h", "v", "linebreak", "lorem", "context")
    return _raw(" ".join(call.literals) or name) * is_word
