"""English word lists for the rules that compare two sentences' wording, or look at one's."""

import re

from segue.languages.english.stems import stem
from segue.languages.language import words

NEGATIONS = words("not no never none nothing nobody neither nor without nicht kein keine nie")
LIGHT_WORDS = NEGATIONS | words(
    "a an on in was am being do does did can could may might must shall should also very really "
    "just so then than too as if about into up out over all some any each these those them him "
    "me us our your one such now here how why where however again indeed fact course words other "
    "quite simply actually it's that's worth noting noted above mentioned earlier basically "
    "essentially"
)

ADVERB = re.compile(r"(?!basically|essentially)\w{3,}ly")
NUMBERS = words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million billion dozen half quarter twice first second third fourth fifth "
    "minus plus"
)
QUALIFIERS = NEGATIONS | words(
    "always often seldom sometimes almost about around over under least most more less all some "
    "any each every few little many several only just very too except unless if when whether until "
    "before after or can could may might must should would will perhaps maybe former"
)
NEGATING_PREFIXES = ("un", "in", "im", "dis", "non", "non-")
OPPOSITES = {
    frozenset(map(stem, pair.split("/")))
    for pair in words(
        "open/closed open/shut alive/dead true/false right/wrong good/bad better/worse best/worst "
        "more/less more/fewer most/least high/low higher/lower large/small larger/smaller "
        "big/small long/short fast/slow faster/slower easy/hard easy/difficult safe/dangerous "
        "rise/fall rose/fell increase/decrease increase/reduce win/lose won/lost succeed/fail "
        "accept/reject allow/forbid enable/disable include/exclude before/after first/last "
        "early/late always/rarely full/empty rich/poor strong/weak hot/cold young/old love/hate "
        "happy/sad public/private required/optional minimum/maximum add/remove left/right"
    )
}

# With one of these, both sentences can be true.
CONDITIONS = words(
    "if unless when whether while until otherwise some others sometimes may might could would "
    "should only but instead longer now later previously yet"
)

FILLER = re.compile(
    r"^(?:(?:and|so|also|again|once again|indeed|in fact|of course|in other words|basically"
    r"|essentially|as (?:noted|mentioned|said)(?: above| earlier| before)?"
    r"|it(?: is|'s) worth noting) )+|\b(?:the|that)\b"
)
REMINDER = re.compile(
    r"\W*(?:in (?:conclusion|summary|short)|to (?:sum up|summari[sz]e|conclude|recap)|all in all"
    r"|overall|remember|(?:warning|caution|danger|important|note)[:!])",
    re.IGNORECASE,
)

NEVER_LAST = words(
    "a an the and or but of because although whether than its their my our your whose which "
    "very into from with der die das ein eine und oder aber weil dass"
)
SELDOM_LAST = words(
    "to in on at by for as that if when while where who is are was were has have had will would "
    "can could should may might must be been we they he she I these those such some any each"
)

# These sum up what was said, or point at the text itself, and so need no earlier mention.
SUMMING_UP = words(
    "approach way method process case point time year week month day morning problem issue idea "
    "example situation reason thing kind type sort change result work paper study article post "
    "section chapter page guide document report book tutorial question answer step end purpose "
    "behavior behaviour technique feature information context fact finding effort project world "
    "following rest first second last other same latter former future past"
)
CLEFT = re.compile(r"It\b.*\b(?:that|to|whether|how|why|when|who|if)\b")
