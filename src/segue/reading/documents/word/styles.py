"""What a paragraph or a run looks like, once its styles and its numbering are applied."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from segue.core.blocks import Block, Guess, Kind
from segue.reading.documents.prose import MONOSPACE
from segue.reading.ooxml import Element, Package, attribute, is_on, local_name

Properties = dict[str, str]
_ATTRIBUTES = {"rFonts": "ascii", "framePr": "dropCap"}
_NESTED = ("pPr", "rPr", "numPr")
_TOGGLES = ("b", "vanish")
_INHERITED = (*_TOGGLES, "rFonts", "sz", "vertAlign", "outlineLvl", "numId", "ilvl", "framePr")
_LEVELS = tuple("012345678")
_LONGEST_LINEAGE = 30
_HEADING = re.compile(r"heading ?([1-9])$")
_LIST = re.compile(r"list (bullet|number|continue)(?: ([1-9]))?$")
_CODE = re.compile(r"\b(code|preformatted|macro|verbatim)\b")
_ROLES = {
    re.compile(rf"\b({names})\b"): block
    for names, block in {
        "toc|index|table of figures": Block("", Kind.OMITTED, reason="a table of contents"),
        "subtitle": Block("", Kind.HEADING, level=2),
        "title|heading": Block("", Kind.HEADING, level=1),
        "caption": Block("", Kind.OMITTED, reason="a caption"),
        "header|footer": Block("", Kind.OMITTED, reason=Guess("a header or footer")),
        "footnote|endnote": Block("", Kind.OMITTED, reason="a footnote"),
        "bibliography": Block("", Kind.OMITTED, reason="a reference"),
        "author|date": Block("", Kind.OMITTED, reason="a byline"),
        "code|preformatted|macro": Block("", Kind.CODE),
        "quote|quotations?|block text": Block("", Kind.QUOTE),
    }.items()
}
_PLAIN = Block("")


class Look(NamedTuple):
    is_bold: bool
    is_monospace: bool
    size: float
    """In half points."""


class RunStyle(NamedTuple):
    look: Look
    is_hidden: bool
    is_raised: bool


class _Style(NamedTuple):
    names: list[str]
    """Its own, and those of the styles that it is based on."""
    properties: Properties


def properties_of(holder: Element | None) -> Properties:
    """Each child's value by its name. A switch with no value is on."""
    found: Properties = {}
    for child in () if holder is None else holder:
        if (name := local_name(child)) not in _NESTED:
            value = attribute(child, _ATTRIBUTES.get(name, "val"))
            if value is not None or name not in _ATTRIBUTES:
                found[name] = "on" if value is None else value
        elif name == "numPr" or local_name(holder) != "pPr":  # not the paragraph mark's own look
            found |= properties_of(child)
    return found


class Styles:
    def __init__(self, package: Package, document: str) -> None:
        self._own: dict[str, Properties] = {}
        self._defaults: Properties = {}
        self._usual = ""
        self._resolved: dict[str, _Style] = {}
        part = package.related(document, "styles")
        for child in package.children(part, "styles") if part else ():
            if local_name(child) == "docDefaults":
                self._defaults = properties_of(child.find("{*}rPrDefault"))
            elif key := attribute(child, "styleId"):
                self._own[key] = properties_of(child)
                if attribute(child, "type") == "paragraph" and is_on(
                    attribute(child, "default") or "off"
                ):
                    self._usual = key
        self._numbering = _Numbering(package, package.related(document, "numbering"))

    def role(self, own: Properties) -> Block:
        """The block, as yet without text, that a paragraph with these properties is."""
        key = own.get("pStyle", self._usual)
        names, inherited = self._style(key)
        applied = inherited | own
        if (outline := applied.get("outlineLvl", "")) in _LEVELS:
            return Block("", Kind.HEADING, level=int(outline) + 1)
        for name in names if outline != "9" else names[:1]:
            if heading := _HEADING.match(name):
                return Block("", Kind.HEADING, level=int(heading[1]))
            for pattern, block in _ROLES.items():
                if pattern.search(name):
                    return block
        named = next(filter(None, map(_LIST.match, names)), None)
        depth = int(named[2] or 1) if named else 1
        if level := self._numbering.level(applied.get("numId", ""), applied.get("ilvl"), key):
            depth = max(depth, level.depth)
            return Block("", Kind.ITEM, 0, depth, level.numbered, continues=level.is_blank)
        if named and applied.get("numId") != "0":
            return Block("", Kind.ITEM, 0, depth, named[1] == "number", named[1] == "continue")
        return _PLAIN

    def run(self, paragraph: Properties, own: Properties) -> RunStyle:
        outer = self._style(paragraph.get("pStyle", self._usual)).properties
        names, inner = self._style(own.get("rStyle", ""))

        def value(name: str, absent: str = "") -> str:
            holders = (own, inner, outer, self._defaults)
            return next((holder[name] for holder in holders if name in holder), absent)

        def toggled(name: str) -> bool:
            """Set by both the paragraph's style and the run's, it is off again."""
            both = all(is_on(holder.get(name, "off")) for holder in (inner, outer))
            return is_on(value(name, "off")) and (name in own or not both)

        is_code = MONOSPACE.search(value("rFonts")[:100]) or any(map(_CODE.search, names))
        is_bold, is_hidden = map(toggled, _TOGGLES)
        look = Look(is_bold, bool(is_code), _half_points(value("sz")))
        return RunStyle(look, is_hidden, value("vertAlign") == "superscript")

    def _style(self, key: str) -> _Style:
        if key not in self._resolved:
            names: list[str] = []
            properties: Properties = {}
            for own in self._lineage(key):
                names.append(own.get("name", "")[:100].lower())
                properties = {name: own[name] for name in _INHERITED if name in own} | properties
            # Some programs name Word's own styles without defining them.
            spelled = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", key[:100]).lower()
            self._resolved[key] = _Style(names or [spelled], properties)
        return self._resolved[key]

    def _lineage(self, key: str) -> Iterator[Properties]:
        for _ in range(_LONGEST_LINEAGE):
            if key in self._own:
                yield self._own[key]
                key = self._own[key].get("basedOn", "")


def _half_points(size: str) -> float:
    """Strict files may give a unit."""
    found = re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]{1,4})?)(pt)?", size)
    return float(found[1]) * (2 if found[2] else 1) if found else 22


class _Level(NamedTuple):
    depth: int
    numbered: bool
    is_blank: bool
    """With no marker, it continues the item before it."""
    style: str | None


class _Numbering:
    def __init__(self, package: Package, part: str | None) -> None:
        self._shapes: dict[str, dict[str, _Level]] = {}
        self._lists: dict[str, tuple[str, dict[str, _Level]]] = {}
        self._links: dict[str, str] = {}
        for child in package.children(part, "numbering") if part else ():
            own, levels = properties_of(child), dict(_levels(child))
            if local_name(child) == "num":
                self._lists[attribute(child, "numId") or ""] = own.get("abstractNumId", ""), levels
            elif shape := attribute(child, "abstractNumId"):
                self._shapes[shape] = levels
                if "styleLink" in own:
                    self._shapes[f"style {own['styleLink']}"] = levels
                if "numStyleLink" in own:
                    self._links[shape] = f"style {own['numStyleLink']}"

    def level(self, number: str, index: str | None, style: str) -> _Level | None:
        if number in ("", "0"):
            return None
        shape, overrides = self._lists.get(number, ("", {}))
        levels = self._shapes.get(self._links.get(shape, shape), {}) | overrides
        index = index or next((i for i, level in levels.items() if level.style == style), "0")
        depth = int(index) + 1 if index in _LEVELS else 1
        return levels.get(index, _Level(depth, False, False, None))


def _levels(definition: Element) -> Iterator[tuple[str, _Level]]:
    for level in definition.iter("{*}lvl"):
        if (index := attribute(level, "ilvl") or "") in _LEVELS:
            own = properties_of(level)
            form = own.get("numFmt", "decimal")
            is_blank = own.get("lvlText", "x").strip(" ") == "" and "lvlPicBulletId" not in own
            numbered = form not in ("bullet", "none")
            yield index, _Level(int(index) + 1, numbered, is_blank, own.get("pStyle"))
