"""A request's body -> its answer, by the command line's own readers and tasks."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import partial
from itertools import islice
from typing import Any

from starlette.exceptions import HTTPException

from segue.batch.rows import Row, RowTask
from segue.batch.running import run
from segue.core.errors import SegueError
from segue.core.limits import MAX_REQUEST_RECORDS
from segue.core.results import Explanation, Ordering, Score
from segue.model import Model
from segue.ordering.options import OrderOptions
from segue.progress import collected_warnings, steps
from segue.reading.decoding import decode
from segue.reading.formats import read_stream
from segue.reading.record import BadRecord, ReadOptions, Record, each_turn, read_fields
from segue.reading.typescript import editable
from segue.reading.values import parse_json
from segue.reporting.html.report import ReportTask, render_text
from segue.server.drafts import after_move
from segue.server.schema import Options, OrderingOptions, read_options

_RESULTS = {"score": Score, "order": Ordering, "explain": Explanation}


@dataclass(frozen=True)
class Asked:
    """What a request holds, free of the connection."""

    body: bytes
    query: dict[str, str]
    is_plain_text: bool


@dataclass(frozen=True)
class Answers:
    models: Mapping[str, Model]
    """By the names that requests use. The first is the default."""

    def rows(self, verb: str, asked: Asked) -> Row | list[Row]:
        """A row for a record, or a list of rows for a list of records."""
        body = parsed_body(asked)
        options = read_options(OrderingOptions if verb == "order" else Options, asked.query, body)
        work = getattr(self.model(options), f"{verb}_records")
        if isinstance(options, OrderingOptions):
            own = options.model_dump(exclude=set(Options.model_fields))
            work = partial(work, options=OrderOptions(**own))
        task = RowTask(work, tuple(options.keep), _RESULTS[verb])
        rows = list(run(task, records_in(body, options)))
        return rows if isinstance(body, list) or options.every_turn else rows[0]

    def report(self, asked: Asked) -> Row:
        """The page's report on a draft, and the draft as each suggested move would leave it."""
        body = parsed_body(asked)
        options = read_options(Options, asked.query, body)
        records = records_in(body, options)
        if len(records) != 1:
            raise SegueError("a report is on one record")
        (row,) = ReportTask(self.model(options))(records)
        if "error" in row:
            raise SegueError(row["error"])
        text = records[0].text if isinstance(records[0], Record) else None
        return {
            "html": render_text(row, "draft", with_buttons=text is not None),
            "score": row["score"],
            "drafts": [after_move(text, row, move) for move in row["moves"] if text is not None],
        }

    def model(self, options: Options) -> Model:
        name = options.model or next(iter(self.models))
        if name not in self.models:
            raise SegueError(
                f"this server has no model {name[:80]!r}; it has {', '.join(self.models)}"
            )
        return self.models[name]


def prose_of(asked: Asked) -> Row:
    """The text of a file that was dropped on the page. `kind` is its name's ending."""
    name = f"upload.{asked.query.get('kind', 'txt')[:10]}"
    with collected_warnings() as caught:
        stream: io.BufferedReader = io.BufferedReader(io.BytesIO(asked.body))
        records = list(islice(read_stream(stream, name, ReadOptions()), 2))
    if len(records) != 1:
        raise SegueError("the page takes a file of one text; for a table, use `segue explain`")
    if isinstance(record := records[0], BadRecord):
        raise SegueError(record.error)
    sentences = record.document.texts if record.document else record.sentences or ()
    return {
        "text": " ".join(sentences) if record.text is None else editable(record),
        "warnings": caught,
    }


def parsed_body(asked: Asked) -> Any:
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
