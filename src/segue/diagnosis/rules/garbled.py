"""`garbled`: wording that makes no sense."""

import re
from collections.abc import Iterator

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import Search, Spot
from segue.diagnosis.rule import Rank, Rule

_FEWEST_WORDS, _PLAIN_SHARE = 5, 0.6
_PLAIN_WORD = re.compile(r"[\"'(]*(?:[a-z'-]+|I)[\"').,;:!?]*")


def _spots(draft: Draft) -> Iterator[Spot]:
    """Code, names and figures are unlikely without being wrong."""
    for index, text in enumerate(draft.texts):
        words = text.split()[1:]
        plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words)
        if plain >= max(_FEWEST_WORDS - 1, _PLAIN_SHARE * len(words)):
            yield Spot(index)


def _context(draft: Draft, spot: Spot) -> dict[str, float]:
    assert draft.context
    signs = draft.context.written([spot.sentence])
    own = {name: float(signs[name][0]) for name in ("grammar", "likelihood", "surprise", "sense")}
    return own | {name: float(draft.forms[name][spot.sentence]) for name in ("length", "no stop")}


SEARCH = Search("garbled", _spots, context=_context)


def _check(draft: Draft) -> Iterator[Finding]:
    for (index,), confidence in SEARCH.found(draft):
        yield Finding(
            sentence=index,
            reason="its wording makes no sense",
            message="This wording makes no sense as it stands. Are words missing or out of order?",
            confidence=confidence,
            span=draft.span(index),
        )


RULE = Rule(
    id=SEARCH.rule,
    summary="Wording makes no sense.",
    check=_check,
    aspect="wording",
    severity="suggestion",
    by_default=False,
    rank=Rank.SENTENCE,
    needs="default",
)
