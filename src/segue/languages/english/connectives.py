"""English connectives that state how a sentence follows from the one before."""

import re

CONTRAST = "a contrast"
SENSES = {
    CONTRAST: "however, nevertheless, nonetheless, in contrast, by contrast, conversely, "
    "on the other hand, on the contrary, even so, despite this, despite that, in spite of this, "
    "in spite of that, all the same, still, but, yet",
    "a consequence": "as a result, therefore, thus, hence, consequently, accordingly, so, "
    "for this reason, for that reason, because of this, as a consequence",
    "more of the same": "in addition, moreover, furthermore, additionally, similarly, likewise, "
    "in the same way, what is more, besides",
    "an example": "for example, for instance, in other words, in particular",
}
"""The first of each sense stands for it."""
SENSE_OF = {word: sense for sense, own in SENSES.items() for word in own.split(", ")}
_WORDS = "|".join(sorted(SENSE_OF, key=len, reverse=True))
OPENING = re.compile(
    rf"(?i)({_WORDS})(?:,|(?<=thus|ence|fore|less)|(?<=but|yet)|(?<=^so)) (?!far\b|another\b)"
)
INSERTED = re.compile(
    rf"[^,;:]{{2,60}}?(?:,(?= (?:{_WORDS}),)|(?= (?:therefore|nevertheless|nonetheless|"
    rf"consequently|thus|likewise) )) ({_WORDS})(?<!but)(?<!yet)(?<! so),? "
)
PLAIN = frozenset({"but", "yet", "so", "still"})
"""Writers seldom get these wrong."""
