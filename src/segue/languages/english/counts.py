"""The English by which a text announces a count, and then counts off."""

import re

from segue.languages.english.quantities import ORDINALS
from segue.languages.language import words

COUNTED = words(
    "ways options reasons things steps causes factors points problems issues risks approaches "
    "methods strategies limitations contributions findings questions goals aims objectives changes "
    "kinds types categories parts phases stages principles rules tips lessons mistakes benefits "
    "advantages disadvantages drawbacks downsides concerns objections arguments alternatives "
    "choices possibilities explanations hypotheses predictions themes recommendations requirements "
    "conditions criteria components features modes levels areas priorities actions requests asks "
    "items ideas examples techniques habits challenges threats catches caveats assumptions "
    "constraints considerations differences sources checks decisions proposals updates "
    "observations implications consequences effects functions purposes fixes remedies solutions "
    "measures tasks experiments studies analyses signs routes paths scenarios cases suggestions "
    "reminders takeaways improvements failures gaps weaknesses strengths exceptions trials gifts "
    "wishes secrets crises virtues settings worries complaints goals advantages favours favors "
    "topics commitments designs"
)
"""Nouns whose number is a promise to go through them."""
NO_PROMISE = re.compile(
    r"(?i)(?:\b(?:than|about|around|least|most|up to|first|last|next|top|other|remaining|another|"
    r"or|to|and|every|each|within|after|between|if you have)|-) $"
)
ASIDE_COUNT = re.compile(r"(?i)\b(?:for|with) $")
"""As in "For two people, allow:". Only a noun such as "reasons" then announces."""
ONE_OF = re.compile(r"(?i)\bof (?:(?:the|these|our|its|my) )?$")
SUMS_UP = re.compile(r"(?i)\b(?:these|those|all|all of these|the above|the) $")
OPEN_ENDED = re.compile(
    r"(?i)\b(?:including|such as|for example|e\.g\.|etc|among|most important)\b"
)

_ORDINAL = "|".join(ORDINALS)
ORDINAL = re.compile(
    rf"(?i)(?:^|[;:,.] |\band |\bbut )(?:and |but |then,? )?(?:(?:the|a|my|our|his|her|its|your|"
    rf"in the|on the) )?"
    rf"(?P<word>{_ORDINAL})(?:ly)?\b(?!-| (?:time|of all|of the|half|place|floor|day|week|year|"
    rf"quarter)\b)"
)
LATER_ORDINAL = re.compile(
    rf"(?i)(?:(?:^|[;:,.] |\band |\bbut )(?:(?:the|a|my|our|his|her|its|in the|on the) )?|\b"
    rf"(?=\w+(?:ly|[,.:]| is| was| one| (?:{'|'.join(sorted(noun[:-1] for noun in COUNTED))}))))"
    rf"(?P<word>{_ORDINAL})(?:ly)?\b"
)
"""Once the counting has begun, looser wording carries it on."""
NUMBERED = re.compile(
    r"(?i)^(?:(?:option|step|reason|tip|rule|phase|stage|lesson) )?#?(\d\d?)\b|\((\d)\)"
)
ONE = re.compile(r"(?i)(?:^|[:;] )(?:for one\b|(?:in )?one\b(?! of| day| morning| evening| night))")
THE_OTHER = re.compile(r"(?i)(?:^|[;,] |\band )(?:in )?the other\b(?! two| three| hand| day)")
LAST = re.compile(r"(?i)(?:^|\band,? )(?:finally|lastly|last(?=,| but)|the (?:last|final))\b")
CLOSES_A_RUN = re.compile(rf"{LAST.pattern}|^And ")
MORE = re.compile(
    r"(?i)\b(?:another|also|next|then|in addition|additionally|moreover|furthermore|besides|"
    r"alternatively|otherwise|further|as well|on top of|later|after that|once|plus|other|or)\b"
)
ONE_MORE = re.compile(
    r"(?i)\b(?:another|also|next|in addition|additionally|moreover|furthermore|besides|"
    r"alternatively|second|third|final(?:ly)?|then there)\b"
)
FIRST = re.compile(
    r"(?:^|: )(?P<word>First(?:ly)?(?=,)(?!, (?:a (?:quick|little|bit|word|note)|some|let|"
    r"though)\b)|"
    r"On (?:the )?one hand)"
)
SEQUEL = re.compile(
    r"(?i)\b(?:second(?:ly)?|then|finally|lastly|another|also|afterwards?|after that|in addition|"
    r"additionally|moreover|furthermore)\b|^(?:next|later|once|now|after|when)\b"
)
CLOSING = re.compile(
    r"(?i)\W*(?:conclusions?|summary|final|in (?:short|summary|closing)|wrap|bottom line|next|"
    r"recommend|what (?:I|to|next|now)|which|my |our |the verdict|verdict|decision|overall|"
    r"references|further|bonus|discussion|when to|putting|comparison|would I|so,? )"
)
ASIDE = re.compile(
    r"(?i)(?:which|who|whose|where|when|while|but|so|because|since|unless|if|although|though|"
    r"with|without|as|not|each|all|both|then|rather|plus|especially|i\.e|e\.g|[a-z]+(?:ing|ed)\b)\b"
)
"""Opens a piece of a series that is no member of it."""
