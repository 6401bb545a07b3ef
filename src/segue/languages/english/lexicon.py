"""How widely each word form is used. `recipes/lexicon.py` counts them in the open prose."""

import gzip
import math
from functools import cache
from pathlib import Path

LEXICON = Path(__file__).with_name("lexicon.txt.gz")


@cache
def _works() -> dict[str, int]:
    fields = gzip.decompress(LEXICON.read_bytes()).decode().split()
    return dict(zip(fields[::2], map(int, fields[1::2]), strict=True))


def works_using(form: str) -> int:
    """Case counts, and a capital only inside a sentence: "Mark" is the name, "mark" the word."""
    return _works().get(form, 0)


def is_ordinary(word: str) -> bool:
    """Whether it is more often a plain word than a name, however it is written here."""
    return works_using(word.lower()) > works_using(word.capitalize())


def rarity(word: str) -> float:
    """Inverse document frequency: 0 for "the", and about 8 for an unknown word."""
    return math.log(works_using("the") / (works_using(word.lower()) + 5))
