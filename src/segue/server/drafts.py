"""What the page is told of a draft: its findings with their fixes, or a better order."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from rapidfuzz.distance import Postfix, Prefix

from segue.batch.rows import Row
from segue.core.errors import SegueError, SetupError
from segue.core.findings import Edit, Finding
from segue.model import Model, load
from segue.ordering.options import OrderOptions
from segue.reading.record import BadRecord, Record
from segue.reporting.html.report import report_row
from segue.reporting.html.templating import as_sentence
from segue.reporting.html.text import TextView, order_lines, render_part, title_of
from segue.server.answers import Answers, RequestData, parsed_body, records_in
from segue.server.schema import Options, OrderingOptions, read_options
from segue.server.wording import for_writers

_LONGEST_QUOTE = 300
_LEAST_GAIN = 0.005  # any less would not show in the score
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Places:
    """Offsets as a browser counts them, for which an emoji is two characters."""

    def __init__(self, text: str) -> None:
        self._wide = [match.start() for match in _TWO_UNITS.finditer(text)]

    def span(self, start: int, end: int) -> Row:
        return {"from": self._place(start), "to": self._place(end)}

    def edits(self, edits: Iterable[Edit]) -> list[Row]:
        return [self.span(edit.start, edit.end) | {"insert": edit.text} for edit in edits]

    def _place(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)


def check(answers: Answers, asked: RequestData) -> Row:
    """Findings and moves as data, and the rest as the HTML of the page's panels."""
    with _in_writers_words():
        model, record, _ = _draft(answers, asked, Options)
        model = _for_source(answers, model, record)
        (explained,) = model.explain_records([record])
    text = record.text or ""
    row, places = report_row(explained), Places(text)
    row["warnings"] = list(map(for_writers, explained.warnings))
    view = TextView(row, "draft")
    fixes = {str(number): move.fix for number, move in enumerate(explained.moves)}
    fixes["cause"] = explained.cause.fix if explained.cause else None
    return {
        "findings": [_finding(finding, text, places) for finding in explained.findings],
        "moves": {key: {"edits": places.edits(fix.edits)} for key, fix in fixes.items() if fix},
        "sentences": [places.span(*span) for span in explained.offsets],
        "verdict": render_part("verdict", view, bool(record.source), model.scorer.reads_source),
        "remarks": render_part("remarks", view, True),
        "figures": render_part("figures", view, True),
    }


def order(answers: Answers, asked: RequestData) -> Row:
    """The best order, with the edit that makes it, if it scores higher than the writer's own."""
    with _in_writers_words():
        model, record, options = _draft(answers, asked, OrderingOptions)
        assert isinstance(options, OrderingOptions)
        model = _for_source(answers, model, record)
        (best,) = model.order_records([record], OrderOptions(paragraphs=options.paragraphs))
        noun = "paragraph" if options.paragraphs else "sentence"
        if best.order == sorted(best.order):
            return {"html": render_part("no_proposal", noun, len(best.order)), "edits": []}
        # Scored as it will stand, paragraph breaks and all, so that the promise is kept.
        rewritten = replace(record, text=best.rewritten or record.text)
        before, after = (result.score for result in model.score_records([record, rewritten]))
    after = after if best.rewritten else best.score
    if before is None or after is None or after < before + _LEAST_GAIN:
        return {"html": render_part("no_proposal", noun, len(best.order)), "edits": []}
    text = record.text or ""
    edits = [_difference(text, best.rewritten)] if best.rewritten else []
    lines = order_lines(best.order, best.sentences)
    return {
        "html": render_part("proposal", lines, noun, before, after, bool(edits)),
        "edits": Places(text).edits(edits),
    }


def _draft(
    answers: Answers, asked: RequestData, kind: type[Options]
) -> tuple[Model, Record, Options]:
    body = parsed_body(asked)
    options = read_options(kind, asked.query, body)
    records = records_in(body, options)
    if len(records) != 1:
        raise SegueError("a report is on one record")
    if isinstance(record := records[0], BadRecord):
        raise SegueError(record.error)
    return answers.model(options), record, options


def _for_source(answers: Answers, chosen: Model, record: Record) -> Model:
    """A model that reads the record's source, if it has one."""
    if not record.source:
        return chosen
    for model in (chosen, *answers.models.values()):
        if model.scorer.reads_source and model.language.code == chosen.language.code:
            return model
    return _summary_model() if chosen.language.code == "en" else chosen


@cache
def _summary_model() -> Model:
    return load("summary")


@contextmanager
def _in_writers_words() -> Iterator[None]:
    try:
        yield
    except SetupError:
        raise SegueError("The server could not load the model that this needs.") from None
    except SegueError as error:
        raise SegueError(for_writers(str(error))) from None


def _finding(finding: Finding, text: str, places: Places) -> Row:
    start, end = finding.span
    fix = finding.fix
    return places.span(start, end) | {
        "rule": finding.rule,
        "title": title_of(finding.rule),
        "severity": finding.severity,
        "message": as_sentence(finding.message or finding.reason),
        "quote": text[start : min(end, start + _LONGEST_QUOTE)],
        "related": finding.related and places.span(*finding.related),
        "fix": fix and {"title": fix.title, "edits": places.edits(fix.edits)},
    }


def _difference(old: str, new: str) -> Edit:
    """The one edit from the first change to the last."""
    start = Prefix.similarity(old, new)
    same_end = Postfix.similarity(old[start:], new[start:])
    return Edit(start, len(old) - same_end, new[start : len(new) - same_end])
