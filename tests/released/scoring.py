"""The texts that the saved models learned from, and those whose scores were noted then."""

from pathlib import Path

from tests.texts import ALL, BEES, BRIDGE, STUDY

SAVED = Path(__file__).parent / "saved"
RECORDS = [
    BRIDGE,
    STUDY[::-1],
    {"sentences": [BEES[3], BEES[0], BEES[5]], "source": " ".join(BEES)},
]
TEXTS = [text[start : start + 4] for text in ALL for start in range(3)]
RATED = [
    {"sentences": text[::step], "source": " ".join(text), "rating": step, "cluster": number}
    for number, text in enumerate(ALL)
    for step in (1, -1)
]
