"""Orders a document part by part, so that its headings, lists and opaque blocks stay in place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from segue.annotation.annotator import segment
from segue.annotation.sentences import has_words
from segue.core.document import Document
from segue.core.errors import LimitError, SegueError
from segue.core.limits import MAX_SENTENCES_TO_ORDER
from segue.core.results import Candidate, Ordering
from segue.ordering.arranging import arrange
from segue.ordering.options import OrderOptions
from segue.ordering.orderer import Orderer
from segue.ordering.outline import Outline, outline_of
from segue.ordering.rewriting import rewritten
from segue.reading.record import Record

Order = list[int]
_NOTHING_MOVES = "nothing can move: headings, list items and what leads into them stay in place"


class _Job(NamedTuple):
    record: Record
    outline: Outline | None
    """None for sentences that were given one by one."""


def order_records(
    model: Orderer, records: Sequence[Record], options: OrderOptions
) -> list[Ordering]:
    # Relevance is read from a text's start, which the order given must not decide.
    jobs = [_Job(replace(r, prompt=()), _outline(r, model, options)) for r in records]
    are_free = [_is_free(job) for job in jobs]
    free = [job.record for job, is_free in zip(jobs, are_free, strict=True) if is_free]
    results, orderings = iter(arrange(model, free, options) if free else ()), []
    for (record, outline), is_free in zip(jobs, are_free, strict=True):
        if outline is None:
            ordering = next(results) if is_free else _around_blanks(model, record, options)
        else:
            ordering = next(results) if is_free else _by_parts(model, record, outline, options)
            ordering = replace(ordering, rewritten=rewritten(record, outline, ordering.order))
        orderings.append(ordering)
    return orderings


def _outline(record: Record, model: Orderer, options: OrderOptions) -> Outline | None:
    if record.text is None or record.document is not None:
        return None
    document = segment(record, model.language)
    if len(document) > MAX_SENTENCES_TO_ORDER:
        limit = MAX_SENTENCES_TO_ORDER
        raise LimitError(f"{len(document):,} sentences are over the limit of {limit} to order")
    return outline_of(document, options.paragraphs and record.split != "lines")


def _is_free(job: _Job) -> bool:
    """Whether anything may go anywhere."""
    if job.outline is None:
        return len(_places(job.record)) == len(job.record.sentences or ())
    return job.outline.is_free


def _places(record: Record) -> list[int]:
    """Of the given sentences that count as such."""
    texts = record.sentences or ()
    counts = has_words if sum(map(has_words, texts)) < 2 else str.strip
    return [index for index, text in enumerate(texts) if counts(text)]


def _around_blanks(model: Orderer, record: Record, options: OrderOptions) -> Ordering:
    """Blank strings in a list of sentences keep their places."""
    texts = record.sentences or ()
    places = _places(record)
    part = replace(record, sentences=tuple(texts[index] for index in places))
    (own,) = arrange(model, [part], _pinned(options, [[index] for index in places], len(texts)))

    def filled(values: Sequence[Any], blanks: Sequence[Any]) -> list[Any]:
        placed = dict(zip(places, values, strict=True))
        return [placed.get(index, blank) for index, blank in enumerate(blanks)]

    def whole(order: Order) -> Order:
        return filled([places[index] for index in order], range(len(texts)))

    return replace(
        own,
        order=whole(own.order),
        sentences=filled(own.sentences, texts),
        candidates=[replace(c, order=whole(c.order)) for c in own.candidates],
        support=filled(own.support, [[] for _ in texts]) if own.support else [],
    )


def _pinned(options: OrderOptions, units: Sequence[Sequence[int]], size: int) -> OrderOptions:
    """`first` and `last` as indices of these units, if they lie among them."""
    for name, index in (("first", options.first), ("last", options.last)):
        if index is not None and not 0 <= index < size:
            raise SegueError(f"{name} must be an index from 0 to {size - 1}, not {index}")
    unit_of: dict[int | None, int] = {i: number for number, unit in enumerate(units) for i in unit}
    return replace(options, first=unit_of.get(options.first), last=unit_of.get(options.last))


def _by_parts(model: Orderer, record: Record, outline: Outline, options: OrderOptions) -> Ordering:
    size = len(outline.items)
    nothing = replace(record, text=None, blocks=None, document=Document(()))
    _pinned(options, [], size)
    parts = []
    for units in outline.parts:
        document = outline.excerpt(units)
        own = replace(_pinned(options, units, size), paragraphs=len(document) > len(units))
        parts += arrange(model, [replace(nothing, document=document)], own)
    # With nothing to move, the method still has its checks to make and its signature to give.
    like = parts[0] if parts else arrange(model, [nothing], _pinned(options, [], size))[0]
    orders = list(_orders(outline, parts))[: options.best]
    scores: list[float | None] = [None] * len(orders)
    if is_scored := options.method in ("auto", "model"):
        reordered = [replace(record, document=outline.reordered(order)) for order in orders]
        scores = [own.scores(own.written)[0] for own in model.assess_records(reordered)]
    candidates = [Candidate(order=o, score=s) for o, s in zip(orders, scores, strict=True)]
    candidates[1:] = sorted(candidates[1:], key=lambda candidate: -(candidate.score or 0))
    support = {
        item: own
        for units, part in zip(outline.parts, parts, strict=True)
        for unit, own in zip(part.order, part.support, strict=False)
        for item in units[unit]
    }
    warnings = chain(outline.document.warnings, *(part.warnings for part in parts))
    return replace(
        like,
        order=orders[0],
        sentences=[outline.text_of(item) for item in orders[0]],
        score=scores[0],
        language=outline.document.language,
        candidates=candidates if options.best > 1 else [],
        support=[support.get(item, []) for item in orders[0]] if support else [],
        signature=model.signature(record) if is_scored else like.signature,
        warnings=tuple(dict.fromkeys(warnings if parts else [*warnings, _NOTHING_MOVES])),
    )


def _orders(outline: Outline, parts: Sequence[Ordering]) -> Iterator[Order]:
    """Every part at its best, and then one part at a time in its runners-up, the closest first."""

    def whole(choices: Sequence[Order]) -> Order:
        order = list(range(len(outline.items)))
        for units, choice in zip(outline.parts, choices, strict=True):
            order[units[0][0] : units[-1][-1] + 1] = chain(*(units[unit] for unit in choice))
        return order

    best = [part.order for part in parts]
    yield whole(best)
    others = [
        ((part.score or 0) - (candidate.score or 0), index, candidate.order)
        for index, part in enumerate(parts)
        for candidate in part.candidates[1:]
    ]
    for _, index, order in sorted(others):
        yield whole([*best[:index], order, *best[index + 1 :]])
