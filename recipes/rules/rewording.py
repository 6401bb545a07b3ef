"""A sentence said again in slightly other words, denied, or with its connective reversed."""

import re

import numpy as np

_CONTRASTS = ("However", "Nevertheless", "In contrast", "On the other hand")
_AGREEMENTS = ("Therefore", "As a result", "Consequently", "Thus", "Moreover", "For example")
CONNECTIVE = re.compile(
    "(" + "|".join([*_CONTRASTS, *_AGREEMENTS, "Furthermore", "In addition", "Hence"]) + "), |But "
)
_LEAD_INS = ("In other words,", "As noted above,", "Again,", "It is worth noting that", "Indeed,")
_SYNONYMS = [
    group.split("/")
    for group in re.findall(
        r"\S+",
        """use/employ used/employed show/demonstrate shows/demonstrates big/large small/little
        many/numerous help/assist make/create made/created said/stated get/obtain need/require
        needs/requires start/begin began/started often/frequently important/significant new/novel
        also/additionally about/around but/yet because/since people/individuals way/manner
        find/discover found/discovered very/extremely different/distinct provide/offer can/may
        provides/offers allows/permits problem/issue method/technique want/wish good/fine
        try/attempt main/chief simple/plain work/effort went/travelled asked/inquired some/certain
        must/should several/various part/portion change/alter keep/retain called/named""",
    )
]
_SYNONYM_OF = {word: pair[1 - side] for pair in _SYNONYMS for side, word in enumerate(pair)}
_AUXILIARY = re.compile(r"\b(is|are|was|were|will|can|must)( not)? ")


def reworded(sentence: str, rng: np.random.Generator) -> str | None:
    """Two of: up to three synonyms, a lead-in, a clause moved or dropped, two words dropped."""
    text = sentence
    for change in rng.permutation(4)[:2]:
        words, clauses = text.split(), text[:-1].split(", ")
        if change == 0:
            known = [at for at, word in enumerate(words) if word in _SYNONYM_OF][:3]
            text = " ".join(_SYNONYM_OF[w] if at in known else w for at, w in enumerate(words))
        elif change == 1:
            text = f"{rng.choice(_LEAD_INS)} {_lowered(text)}"
        elif change == 2 and len(clauses) > 1:
            short = min(range(len(clauses)), key=lambda at: len(clauses[at]))
            aside = _lowered(clauses.pop(short))
            text = ", ".join(clauses + [aside] * (short == 0)) + text[-1]
        elif len(words) > 9:
            dropped = rng.choice(range(1, len(words) - 1), 2, replace=False)
            text = " ".join(word for at, word in enumerate(words) if at not in dropped)
    return None if text == sentence else text[0].upper() + text[1:]


def denied(sentence: str, rng: np.random.Generator) -> str | None:
    """Its first clause or all of it, with the sense reversed."""
    claim = sentence if rng.random() < 0.5 else sentence.rstrip(".").split(", ")[0] + "."
    text = _AUXILIARY.sub(lambda found: found[1] + (" " if found[2] else " not "), claim, count=1)
    return text if text != claim and len(text.split()) > 4 else None


def reversed_connective(sentence: str, rng: np.random.Generator) -> str:
    found = CONNECTIVE.match(sentence)
    assert found
    others = _AGREEMENTS if found[1] in (None, *_CONTRASTS) else _CONTRASTS
    return f"{rng.choice(others)}, {sentence[found.end() :]}"


def _lowered(text: str) -> str:
    is_name = len(text) > 1 and not re.match(
        r"(The|An?|This|These|It|We|They|He|She|In|If|You)\b", text
    )
    return text if is_name else text[0].lower() + text[1:]
