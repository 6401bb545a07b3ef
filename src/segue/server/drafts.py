"""What the page is told of a draft: its findings, a better order, or its file with comments."""

import re
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from zlib import crc32

from rapidfuzz.distance import Postfix, Prefix

from segue.annotation.annotator import segment
from segue.batch.rows import Row
from segue.core.blocks import Kind
from segue.core.errors import SegueError, SetupError
from segue.core.findings import Edit
from segue.core.results import Explanation
from segue.diagnosis.rules import named_rules
from segue.model import Model, load
from segue.ordering.options import OrderOptions
from segue.ordering.outline import Outline, outline_of
from segue.progress import collected_warnings
from segue.reading.markup import markup_of
from segue.reading.record import BadRecord, Record
from segue.reporting.html.places import Locator
from segue.reporting.html.text import TextView, advice_of, order_lines, render_part, shown_row
from segue.reporting.word import with_comments
from segue.server.answers import Answers, RequestData, parsed_body, records_in
from segue.server.schema import DraftOptions, read_options
from segue.server.uploads import name_of, read_one
from segue.server.wording import for_writers
from segue.signals.source import FOREIGN

_LISTS_STAY = (
    "The items of a list were not ordered. Order sentences does that where the draft is "
    "nothing but a list, with one sentence to an item."
)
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
        model, record, options = _draft(answers, asked)
        explained = _explained(model, record, options)
    text = record.text or ""
    row, places, locator = shown_row(explained, record), Places(text), Locator(explained, text)
    view = TextView(row, "draft")
    fixes = {str(number): move.fix for number, move in enumerate(explained.moves)}
    fixes["cause"] = explained.cause.fix if explained.cause else None
    mentions = ([locator.in_source(*own) for own in thread.mentions] for thread in row["threads"])
    return {
        "is_judged": explained.score is not None,
        "is_markdown": markup_of(record) in ("markdown", "mdx"),
        "language": explained.language,
        "source_use": _source_use(model, explained),
        "findings": [_finding(finding, row, places) for finding in row["findings"]],
        "moves": {key: {"edits": places.edits(fix.edits)} for key, fix in fixes.items() if fix},
        "sentences": [places.span(*span) for span in explained.offsets],
        "mentions": [
            [places.span(*own) for own in spans if own and own[0] < own[1]] for spans in mentions
        ],
        "verdict": render_part("result", view),
        "remarks": render_part("remarks", view, True),
        "threads": render_part("subjects", view),
        "figures": render_part("figures", view, True),
    }


def comments(answers: Answers, asked: RequestData) -> Row:
    """The body is a line of JSON with the page's settings, and then a Word file."""
    head, _, data = asked.body.partition(b"\n")
    file, _ = read_one(data, name := name_of(asked))
    with _in_writers_words():
        model, record, options = _draft(answers, RequestData(head, {}, False), file)
        explained = _explained(model, record, options)
        if explained.document.refusal:
            raise SegueError(explained.document.refusal)
        row = shown_row(explained, record)
        findings = [
            finding
            for finding, shown in zip(advice_of(explained), row["findings"], strict=True)
            if _key(shown, row) not in options.ignored
        ]
        reviewed = with_comments(data, findings, name)
    return {"comments": len(findings), "file": b64encode(reviewed).decode()}


def order(answers: Answers, asked: RequestData) -> Row:
    """The best order, with the edit that makes it, if it scores higher than the writer's own."""
    with _in_writers_words():
        model, record, options = _draft(answers, asked)
        (best,) = model.order_records([record], OrderOptions(paragraphs=options.paragraphs))
        # Scored as it will stand, paragraph breaks and all, so that the promise is kept.
        rewritten = replace(record, text=best.rewritten or record.text)
        before, after = model.score_records([record, rewritten])
        outline = outline_of(
            segment(record, model.chooser.scorer_for(record).language), options.paragraphs
        )
    noun = "paragraph" if options.paragraphs else "sentence"
    notes = [_LISTS_STAY] * _keeps_a_list(outline)
    score = after.score if best.rewritten else best.score
    if before.score is None:
        why = f"Nothing was ordered: {before.reason}."
    elif not outline.parts:
        why = f"Nothing was ordered: no two {noun}s here can change places."
    elif score is None or score < before.score + _LEAST_GAIN:
        ordered = f"{noun}s" + " around the list" * len(notes)
        why = f"Segue found no order of the {ordered} that reads better than yours."
    else:
        text = record.text or ""
        edits = [_difference(text, best.rewritten)] if best.rewritten else []
        lines = order_lines(best.order, best.sentences)
        return {
            "html": render_part("proposal", lines, noun, before.score, score, bool(edits), notes),
            "edits": Places(text).edits(edits),
        }
    return {"html": render_part("no_proposal", [why, *notes]), "edits": []}


def _keeps_a_list(outline: Outline) -> bool:
    """Whether the draft has list items that were not ordered among themselves."""
    document = outline.document
    free = {item for part in outline.parts for unit in part for item in unit}
    is_bare_list = not outline.by_paragraph and len(free) == len(document)
    return not is_bare_list and any(block.kind == Kind.ITEM for block in document.blocks)


def _draft(
    answers: Answers, asked: RequestData, file: Record | None = None
) -> tuple[Model, Record, DraftOptions]:
    """With a `file`, the body gives only its source and the options."""
    body = parsed_body(asked)
    options = read_options(DraftOptions, asked.query, body)
    records = records_in(body | {"text": ""} if file and isinstance(body, dict) else body, options)
    if len(records) != 1:
        raise SegueError("the page takes one text")
    if isinstance(record := records[0], BadRecord):
        raise SegueError(record.error)
    record = replace(file, source=record.source) if file else record
    return _for_source(answers, answers.model(options), record), record, options


def _explained(model: Model, record: Record, options: DraftOptions) -> Explanation:
    with collected_warnings() as notes:
        (explained,) = model.explain_records([record], named_rules(options.rules))
    warnings = dict.fromkeys([*explained.warnings, *notes])
    return replace(explained, warnings=tuple(map(for_writers, warnings)))


def _for_source(answers: Answers, chosen: Model, record: Record) -> Model:
    """A model that reads the record's source, if it has one."""
    if not record.source:
        return chosen
    code = chosen.chooser.scorer_for(record).language.code
    for model in (chosen, *answers.models.values()):
        if model.scorer.reads_source and model.language.code == code:
            return model
    return _summary_model() if code == "en" else chosen


def _source_use(model: Model, explained: Explanation) -> str:
    if explained.score is None or not model.scorer.reads_source:
        return "Not used, as no model for summaries can judge this draft:"
    if for_writers(FOREIGN) in explained.warnings:
        return "Seems not to be this draft's source:"
    return "Judged as a summary of:"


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


def _finding(finding: Row, row: Row, places: Places) -> Row:
    fix, other = finding["fix"], finding["other"]
    edits = places.edits(Edit(**edit) for edit in fix["edits"]) if fix else []
    return places.span(*finding["span"]) | {
        **{key: finding[key] for key in ("title", "severity", "message")},
        "key": _key(finding, row),
        "quote": render_part("quoted", finding["place"]),
        "other": other and render_part("quoted", other),
        "related": other and places.span(*finding["related"]),
        "fix": fix and {"title": fix["title"], "edits": edits},
    }


def _key(finding: Row, row: Row) -> str:
    """What a finding is ignored by: its words as read, which a Word file and its Markdown share."""
    place = finding["place"]
    words = [finding["rule"], place.quote[1], *(row["sentences"][i] for i in place.sentences)]
    return f"{crc32(ascii(words).encode()):x}"


def _difference(old: str, new: str) -> Edit:
    """The one edit from the first change to the last."""
    start = Prefix.similarity(old, new)
    same_end = Postfix.similarity(old[start:], new[start:])
    return Edit(start, len(old) - same_end, new[start : len(new) - same_end])
