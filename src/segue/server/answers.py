"""A request's body -> its answer, by the command line's own readers and tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException

from segue.batch.rows import Row, RowTask
from segue.batch.running import run
from segue.core.errors import LimitError, SegueError
from segue.core.limits import MAX_REQUEST_RECORDS
from segue.core.results import Explanation, Ordering, Score
from segue.model import Model
from segue.ordering.options import OrderOptions
from segue.progress import steps
from segue.reading.decoding import decode
from segue.reading.record import BadRecord, ReadOptions, Record, each_turn, read_fields
from segue.reading.values import parse_json
from segue.server.schema import Options, OrderingOptions, list_hint, read_options

_RESULTS = {"score": Score, "order": Ordering, "explain": Explanation}


@dataclass(frozen=True)
class RequestData:
    """What a request holds, free of the connection."""

    body: bytes
    query: dict[str, str]
    is_plain_text: bool


class FailedRecord(Exception):
    """A request's only record has an error in the place of a result."""

    def __init__(self, row: Row, status: int) -> None:
        self.row, self.status = row, status


def status_of(error: Exception) -> int:
    return 413 if isinstance(error, LimitError) else 422 if isinstance(error, SegueError) else 500


@dataclass(frozen=True)
class Answers:
    models: Mapping[str, Model]
    """By the names that requests use. The first is the default."""

    def rows(self, verb: str, asked: RequestData) -> Row | list[Row]:
        """A row for a record, or a list of rows for a list of records."""
        body = parsed_body(asked)
        options = read_options(OrderingOptions if verb == "order" else Options, asked.query, body)
        work = getattr(self.model(options, body), f"{verb}_records")
        if isinstance(options, OrderingOptions):
            own = options.model_dump(exclude=set(Options.model_fields))
            work = partial(work, options=OrderOptions(**own))
        status = 422  # that of a record which could not be read

        def noting_status(records: Sequence[Record]) -> Any:
            nonlocal status
            try:
                return work(records)
            except Exception as error:
                status = status_of(error)
                raise

        task = RowTask(noting_status, tuple(options.keep), _RESULTS[verb])
        rows = list(run(task, records_in(body, options)))
        if isinstance(body, list) or options.every_turn:
            return rows
        if "error" in rows[0]:
            raise FailedRecord(rows[0], status)
        return rows[0]

    def model(self, options: Options, body: object = None) -> Model:
        name = options.model or next(iter(self.models))
        if name not in self.models:
            served = ", ".join(self.models) + list_hint("model", body)
            raise SegueError(f"this server has no model {name[:80]!r}; it has {served}")
        return self.models[name]


def parsed_body(asked: RequestData) -> Any:
    try:
        text = decode(asked.body, "the body")
        # A browser's fetch() calls any string plain text.
        if asked.is_plain_text and not text.lstrip().startswith(('{"', '[{"')):
            return {"text": text}
        return parse_json(text)
    except SegueError as error:
        raise HTTPException(400, str(error)) from None


def records_in(body: Any, options: Options) -> list[Record | BadRecord]:
    reading = ReadOptions(**options.model_dump(include={f.name for f in fields(ReadOptions)}))
    listed = body if isinstance(body, list) else [body]
    if len(listed) > MAX_REQUEST_RECORDS:
        raise HTTPException(
            413, f"{len(listed):,} records are over the limit of {MAX_REQUEST_RECORDS:,} a request"
        )
    records = (read_fields(item, f"request:{n}", reading) for n, item in enumerate(listed, 1))
    return [turn for record in steps(records) for turn in each_turn(record, reading)]
