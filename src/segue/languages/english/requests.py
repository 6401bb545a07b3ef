"""Words of prompts and replies that name no subject."""

import re

from segue.languages.language import words

OPEN_REQUEST = words(
    "a an another any anything about can could continue compose create fact for fun give go on i "
    "interesting is joke like make me more new of please poem random say share short some "
    "something story subject surprise tale tell topic up us want whatever write you your choice"
)
"""A prompt that has no other words leaves the subject to the reply."""
REFUSAL = re.compile(
    r"\bI(?: can't| cannot| won't|(?: am|'m) (?:unable|not able)| do(?:n't| not) (?:know|have))"
)
