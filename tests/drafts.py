"""Drafts without a model, for the rules and edits that need only the words."""

from segue.annotation.annotator import segment
from segue.core.assessment import EmptyAssessment
from segue.diagnosis.draft import Draft
from segue.languages import ENGLISH
from segue.reading.record import Record


def draft_of(text, markup="auto"):
    record = Record(text=text, markup=markup)
    return Draft(EmptyAssessment(segment(record, ENGLISH)), record)
