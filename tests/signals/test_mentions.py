import numpy as np

import segue
from segue.reading.record import Record
from segue.signals.group import Arrangement

SENTENCES = (
    "En 1903, Marie Curie a reçu le prix.",
    "En 1911, Curie en a reçu un second.",
    "Personne ne l'avait fait avant elle.",
)


def arranged(sentences, *orders):
    [assessment] = segue.load("multilingual").assess_records([Record(sentences=sentences)])
    return Arrangement(assessment.evidence, np.array(orders))


def test_a_short_name_or_a_year_counts_only_out_of_its_order():
    values = arranged(SENTENCES, [0, 1, 2], [1, 0, 2], [1, 2, 0]).values(["mentions"])
    assert values["late short name"].tolist() == [[0, 0, 0], [1, 0, 0], [1, 0, 0]]
    assert values["year goes back"].tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]


def test_the_words_name_the_evidence():
    written = arranged(SENTENCES[1::-1], [0, 1])
    assert written.words(["mentions"], "late short name", 0) == "'Curie' comes before the full name"
    assert written.words(["mentions"], "year goes back", 1) == "goes back from 1911 to 1903"
