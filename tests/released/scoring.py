"""The texts whose scores were noted when the models were saved."""

from pathlib import Path

from tests.texts import BEES, BRIDGE, STUDY

SAVED = Path(__file__).parent / "saved"
RECORDS = [
    BRIDGE,
    STUDY[::-1],
    {"sentences": [BEES[3], BEES[0], BEES[5]], "source": " ".join(BEES)},
]
