"""The English by which a text points at its own parts: "see step 4", "the table below"."""

import re

from segue.languages.language import words

_LABELS = (
    "table|figure|fig\\.?|section|step|appendix|annex|attachment|exhibit|listing|chapter|clause"
)
_NUMBER = r"\d{1,2}(?:[.-]\d{1,2})*(?![\d%,]\d|\d)|(?-i:[A-H]\d?|I{1,3}|IV)\b"
LABEL = re.compile(rf"(?i)(?<![\w-])(?P<kind>{_LABELS}) (?P<number>{_NUMBER})")
CAPTION = re.compile(rf"{LABEL.pattern}(?:$|[.:)]| ?[-–—|]| \(| (?-i:[A-Z]))")
"""A label that opens a line, and so names a part."""
SAME_LABEL = {"fig": "figure", "fig.": "figure", "annex": "appendix", "clause": "section"}
ELSEWHERE_AFTER = re.compile(
    r"(?i)(?:\([a-z\d]\)|[a-z]\b)*(?:(?:,| and| to|-|–) ?\d+)*\)?,? (?:of|in|from|on|at|"
    r"to(?= \d+ [A-Z]| the)) (?!this\b)"
)
ELSEWHERE_BEFORE = re.compile(
    r"(?i)(?:\b(?:their|his|her|its|whose|your|supplement\w*|attached|enclosed|online|a|an|the)|'s|"
    r"\b(?:1[89]|20)\d\d[a-z]?[,;]|\],) $"
)
ANOTHER_DOCUMENT = re.compile(
    r"\b(?:Act|Code|Constitution|RFC|CFR|U\.?S\.?C|[Aa]ttach(?:ed|ing)|[Ee]nclosed|handbook|"
    r"manual|booklet|"
    r"contract|lease|agreement|standard|specification|statute|law|et al)\b"
)
LARGER_WORK = re.compile(r"(?i)\b(?:chapter \d|(?:this|next|previous|last) (?:chapter|book))")

BACK = words("above earlier previously previous preceding aforementioned")
SIDE = (
    r"(?P<side>above|below|earlier|later|previously|further (?:down|on)|"
    r"at the (?:end|foot|bottom|top)(?= of this |[.,;)]))\b"
)
_SIDE_ENDS = r"(?! (?:the|a|an|it|its|this|that|them|you|your|each|sea|\d+)\b)"
_PARTICIPLE = (
    r"(?: (?:that )?(?:I|we)(?:'ve| have)? [a-z]+(?: you)?| shown| given| listed| described|"
    r" quoted|"
    r" provided| printed| reproduced| pasted| included| set out)?"
)
KINDS = {
    "table": words("table grid matrix"),
    "figure": words(
        "figure diagram chart graph plot map screenshot image picture photo photograph "
        "illustration drawing flowchart"
    ),
    "list": words("list checklist steps bullets timeline schedule agenda"),
    "code": words("snippet listing script command code template"),
    "display": words("page sample form menu example outline breakdown excerpt transcript recipe"),
}
PART = re.compile(
    rf"(?i)\b(?:the|this|these|my|our) (?:(?P<following>following) )?(?P<about>(?:[\w-]+ ){{0,2}}?)"
    rf"(?P<noun>[a-z]{{3,}})(?(following)|"
    rf"(?: of (?!contents)[\w-]+)?{_PARTICIPLE} {SIDE}{_SIDE_ENDS})"
)
"""As in "the sequence diagram above"."""

SEEN_IN = re.compile(
    r"(?i)\b(?:see|shown in|see in|see from|(?:column|row|panel) of) the (?:[\w-]+ )?"
    r"(?P<noun>table|chart|graph|diagram|flowchart|screenshot)\b(?! (?:of|in|on|at|from|for)\b)"
)
"""A pointer with no number and no side."""

_NAME = r"[A-Z][\w'-]*(?: (?:[\w'-]+ ){0,3}?[\w'-]+)??"
_CITES = (
    r"(?:[Ss]ee|[Rr]efer to|[Rr]ead|[Cc]onsult|[Ss]kip to|[Jj]ump to|(?:described|discussed|"
    r"explained|covered|listed|given|defined|detailed|outlined|set out|shown|noted|documented|"
    r"summari[sz]ed|reported) (?:in|under))"
)
_CITED = rf"(?P<cites>{_CITES} )?"
_WHERE = rf"(?:,? \(?{SIDE})?"
_NO_NAME = "the|of|in|a|below|above|for|later|earlier|to|at|is"
SECTIONS = [
    re.compile(
        rf'{_CITED}\b[Tt]he "?(?P<name>(?:(?!(?:{_NO_NAME}) )[\w\'-]+ ){{0,3}}?[\w\'-]+)"? '
        rf"(?:section|heading)\b{_WHERE}"
    ),
    re.compile(
        rf'(?P<cites>\b[Tt]he )section (?:on|about|called|titled|headed|entitled) "?'
        rf"(?P<name>[\w'-]+(?: (?!(?:{_NO_NAME}|and)\b)[\w'-]+){{0,3}})\"?{_WHERE}"
    ),
    re.compile(
        rf'(?P<cites>{_CITES}(?<! in)(?<!ead) )?"(?P<name>[A-Z][^"]{{2,40}}?)[.,]?"{_WHERE}'
    ),
    re.compile(rf"(?P<cites>[Ss]ee |under )(?P<name>{_NAME}),? \(?(?P<side>above|below)\b"),
    re.compile(r"(?i)\b(?P<cites>in|see) the (?P<name>appendix|glossary)\b(?P<side>(?!))?"),
]
"""A match is a pointer if it has `cites` or `side`."""
UNNAMED = words(
    "next previous last first second third final following preceding same relevant appropriate "
    "other later earlier above current corresponding whole entire comments comment main right new"
)

_SAID = (
    "mentioned|noted|described|discussed|explained|stated|said|shown|outlined|introduced|"
    "recommended|covered|saw|seen|established|defined|listed|quoted|argued|suggested|"
    "reported|admitted|cited|gave|given|promised"
)
RECALL = re.compile(
    rf"(?i)\b(?:as (?:I |we |you )?(?:have |was |already )*(?:{_SAID}) "
    rf"(?:above|earlier|previously|before|in the introduction|at the (?:start|outset|beginning))|"
    rf"(?:(?:that |which )?(?:I|we)(?:'ve| have)? (?:{_SAID})(?: you)? (?:above|"
    rf"earlier(?! (?:this|today|in the (?:day|week|year)))|at the (?:top|outset)))|"
    rf"(?<!said )(?:{_SAID})(?<!said) above|aforementioned|above-mentioned)\b"
)
FORETELL = re.compile(
    r"(?i)\b(?:(?:return|come back|get back|get) to|describ\w+|discuss\w*|explain\w*|cover\w*|"
    r"show\w*|report\w*|examine[sd]?|list\w*|include\w*|more (?:on|about)|its own section)\b"
    r"[^.;:]{0,60}?\b(?:(?<!ed )(?<!figure )(?<!table )below(?! (?:him|her|it|the|them)\b)|"
    r"later(?=[.,;)]| in this| on[.,)])|"
    r"further (?:down|on)|"
    r"at the end(?=[.,)]| of this)|in (?:a later|the (?:next|final|last)) section|"
    r"in the (?:discussion|conclusion))"
)
SIGNPOSTS = words(
    "mention note describ discuss explain stat said shown show outlin introduc recommend cover saw "
    "report admitt cit gav given promis top outset limitation problem issu strateg behavior "
    "behaviour approach method reason drawback exampl figur tabl seen establish defin list quot "
    "argu suggest earlier previous later aforemention section end return com report examin includ "
    "detail conclusion introduction start final last next see"
)
"""Stems that point, and say nothing of the subject."""
