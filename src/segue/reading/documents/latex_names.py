"""What LaTeX's common macros and environments are to a reader."""

from typing import TypeVar

from segue.core.blocks import Kind

Value = TypeVar("Value")


def _all(value: Value, names: str) -> dict[str, Value]:
    return dict.fromkeys(names.split(), value)


SECTIONS = (
    "part",
    "chapter",
    "section",
    "subsection",
    "subsubsection",
    "paragraph",
    "subparagraph",
)
# pylatexenc's notation: * is an optional star, [ an optional argument and { a required one.
STYLES = (
    _all("{", "emph textbf textit texttt textsc textsf textsl textrm textup textnormal underline")
    | _all("{", "mbox text uline hl centerline")
    | _all("[{{", "textcolor colorbox href parbox foreignlanguage")
    | _all("[{", "hyperref")
)
"""Only their last argument is shown."""
CITATIONS = _all("*[[{", "cite citep parencite autocite footcite supercite citealp")
LITERALS = (
    _all("*[[{", "citet textcite citeauthor citeyear newcite Citet")
    | _all("*{", "ref eqref autoref Autoref cref Cref vref Vref pageref nameref subref labelcref")
    | _all("*{", "url path lstinline gls Gls ac acs acl")
    | {"verb": ""}
)
"""Their argument is a word of the sentence, and no LaTeX."""
QUANTITIES = (
    _all("[{", "num numlist si unit ang")
    | _all("[{[{", "SI qty")
    | _all("[{{", "numrange SIlist qtylist")
    | _all("[{{{", "SIrange qtyrange")
)
_SYMBOLS = """pico p nano n micro µ milli m centi c deci d hecto h kilo k mega M giga G tera T
    metre m meter m gram g kilogram kg tonne t litre L liter L second s minute min hour h day d
    kelvin K degreeCelsius °C celsius °C degree ° radian rad mole mol ampere A volt V ohm Ω watt W
    joule J newton N pascal Pa hertz Hz farad F tesla T electronvolt eV decibel dB byte B
    percent % per / squared ² cubed ³"""
UNITS = dict(zip(_SYMBOLS.split()[::2], _SYMBOLS.split()[1::2], strict=True))
"""Any other unit reads as its name."""
OMITTED_MACROS = (
    _all("a footnote", "footnote footnotetext endnote thanks marginpar")
    | _all("a comment", "todo")
    | _all("a caption", "caption")
    | _all("the title page", "title subtitle author date affiliation institute address email")
    | _all("keywords", "keywords")
    | _all("another file", "input include subfile")
)
OPAQUE_MACROS = {"includegraphics": Kind.FIGURE, "lstinputlisting": Kind.CODE}
SILENT = (
    _all("*[{", "label index vspace hspace bibliography bibliographystyle pagestyle nocite color")
    | _all("[{", "thispagestyle pagenumbering usepackage graphicspath selectlanguage phantom")
    | _all("{{", "setlength addtolength setcounter addtocounter markboth fontsize")
    | _all("{{{", "addcontentsline")
    | _all("[", "printbibliography footnotemark linebreak pagebreak")
    | _all(
        "",
        "maketitle tableofcontents listoffigures listoftables noindent indent centering "
        "raggedright newpage clearpage cleardoublepage appendix smallskip medskip bigskip hfill "
        "vfill relax tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge "
        "bf it em tt sc rm sf bfseries itshape ttfamily scshape normalfont selectfont protect "
        "xspace sloppy qed - / @ ",
    )
)
WORDS = {"LaTeX": "LaTeX", "TeX": "TeX", "ldots": "...", "dots": "..."}
ARGUMENTS = (
    _all("*[{", " ".join(SECTIONS))
    | _all("[{", " ".join([*OMITTED_MACROS, *OPAQUE_MACROS]))
    | STYLES
    | CITATIONS
    | QUANTITIES
    | {name: arguments for name, arguments in LITERALS.items() if arguments}
    | SILENT
)
SILENT |= _all("", "newcommand renewcommand providecommand newenvironment def documentclass")

VERBATIM = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "alltt", "comment")
ENVIRONMENTS = (
    _all(Kind.CODE, "verbatim Verbatim lstlisting minted alltt listing algorithm algorithmic")
    | _all(Kind.TABLE, "table tabular tabularx tabulary longtable tabbing wraptable sidewaystable")
    | _all(Kind.FIGURE, "figure wrapfigure subfigure sidewaysfigure tikzpicture picture")
    | _all(Kind.MATH, "equation align alignat flalign gather multline eqnarray displaymath")
    | _all(Kind.OMITTED, "comment thebibliography titlepage keywords keyword IEEEkeywords CCSXML")
)
LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
QUOTATIONS = ("quote", "quotation", "verse", "displayquote")
