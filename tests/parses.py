"""Documents parsed by the real pipelines."""

from functools import cache

from segue.annotation.annotator import Annotator, segment
from segue.languages import ENGLISH
from segue.reading.record import Record


@cache
def parse(*sentences, language=ENGLISH, named_entities=False):
    annotator = Annotator(language, named_entities=named_entities)
    return annotator.annotate([segment(Record(sentences=sentences), language)])[0]
