"""An equation in Office Math, spelled out on one line."""

from segue.reading.ooxml import Element, attribute, local_name

_SHAPES = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "rad": "\u221a{e}",
    "func": "{fName} {e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
}
_PARTS = ("e", "num", "den", "sup", "sub", "fName", "lim")


def spelled_out(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name in ("del", "moveFrom") or name.endswith("Pr"):
        return ""
    if name in _SHAPES:
        parts = {local_name(child): _grouped(spelled_out(child)) for child in element}
        return _SHAPES[name].format_map(dict.fromkeys(_PARTS, "") | parts)
    pieces = list(filter(None, map(spelled_out, element)))
    if name == "d":
        between = _sign(element, "sepChr", "|").join(pieces)
        return _sign(element, "begChr", "(") + between + _sign(element, "endChr", ")")
    if name == "nary":
        return " ".join([_sign(element, "chr", "\u222b"), *pieces])
    return (" " if name in ("m", "mr", "eqArr", "oMathPara") else "").join(pieces)


def _sign(element: Element, name: str, usual: str) -> str:
    given = attribute(element.find(f"{{*}}{local_name(element)}Pr/{{*}}{name}"))
    return usual if given is None else given[:1]


def _grouped(text: str) -> str:
    return text if text.isalnum() or len(text) < 2 or text[0] + text[-1] == "()" else f"({text})"
