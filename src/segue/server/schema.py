"""What requests may hold, and how the OpenAPI schema describes them.

Records are only described here. The command line's own reader checks them.
"""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from segue.core.errors import SegueError
from segue.core.limits import MAX_ORDERS
from segue.ordering.options import METHODS, MOST_EFFORT
from segue.reading.record import Markup


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str | None = Field(None, description="One of the models that /health lists.")
    split: Literal["auto", "lines"] = "auto"
    markup: Markup = Field("auto", description="What the text is written in.")
    text_field: str | None = Field(None, description="The key that holds the text.")
    id_field: str | None = Field(None, description="The key that holds the id.")
    prompt_field: str | None = Field(None, description="The key that holds the prompt.")
    every_turn: bool = Field(False, description="A row for each turn of a chat, in a list.")
    keep: list[str] = Field([], max_length=100, description="Keys to carry into the results.")


class OrderingOptions(Options):
    method: str = Field("auto", json_schema_extra={"enum": list(METHODS)})
    first: int | None = Field(None, ge=0, description="The index of the item to fix first.")
    last: int | None = Field(None, ge=0, description="The index of the item to fix last.")
    best: int = Field(1, ge=1, le=MAX_ORDERS, description="How many orders to give.")
    effort: float = Field(1, ge=0, le=MOST_EFFORT, description="How much a language model reads.")
    paragraphs: bool = Field(False, description="Order whole paragraphs.")


class DraftOptions(Options):
    """The page's own."""

    rules: list[str] = ["default"]
    ignored: list[str] = []
    paragraphs: bool = False


Kind = TypeVar("Kind", bound=Options)


def read_options(kind: type[Kind], query: dict[str, Any], body: object) -> Kind:
    """From the query string, and from the body's top level, which wins."""
    given = dict(query)
    if isinstance(body, dict):
        given |= {key: body[key] for key in kind.model_fields if body.get(key) is not None}
    if isinstance(given.get("keep"), str):
        given["keep"] = given["keep"].split(",")
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        is_unknown = first["type"] == "extra_forbidden"
        cause = f"choose from {', '.join(kind.model_fields)}" if is_unknown else first["msg"]
        name = first["loc"][0] if first["loc"] else "?"
        raise SegueError(f"option {name!r}: {cause}{list_hint(name, body)}") from None


def list_hint(option: object, body: object) -> str:
    """Records often have a `model` or a `split` of their own."""
    is_in_body = isinstance(body, dict) and body.get(option) is not None
    return f". If {option!r} is the record's own key, send the record in a list" * is_in_body


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "null"}]}


def _object(required: str = "", /, **properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required.split()}


def _list(items: Any) -> dict[str, Any]:
    return {"type": "array", "items": items}


_STRING, _INTEGER = {"type": "string"}, {"type": "integer"}
_ID = {"type": ["string", "integer"]}
_SCORE = {"type": ["number", "null"], "minimum": 0, "maximum": 1}
_REASON = {"type": ["string", "null"]}
_RECORD = {
    "id": _ID,
    "text": _STRING,
    "sentences": _list(_STRING),
    "prompt": {"anyOf": [_STRING, _list(_object(role=_STRING, content=_STRING))]},
    "source": _STRING,
    "documents": _list(_object("text", id=_ID, date=_STRING, text=_STRING)),
}
_FIX = _or_null(
    _object(title=_STRING, edits=_list(_object(start=_INTEGER, end=_INTEGER, text=_STRING)))
)
_ERROR = _object("error", id=_ID, error=_STRING)
_COMMON = {
    "language": {"type": ["string", "null"]},
    "reason": _REASON,
    "id": _ID,
    "score": _SCORE,
    "signature": _STRING,
    "warnings": _list(_STRING),
}
_ASPECTS = {"type": "object", "additionalProperties": {"type": "number"}}
_SCORED = {**_COMMON, "aspects": _ASPECTS, "n_sentences": _INTEGER}
SCORE_ROW = _object("id score n_sentences signature", **_SCORED)
ORDER_ROW = _object(
    "id order sentences",
    **_COMMON,
    order=_list(_INTEGER),
    sentences=_list(_STRING),
    rewritten=_STRING,
    candidates=_list(_object(order=_list(_INTEGER), score=_SCORE)),
)
EXPLAIN_ROW = _object(
    "id score sentences links",
    **_SCORED,
    sentences=_list(_STRING),
    offsets=_list(_list(_INTEGER)),
    paragraphs=_list(_INTEGER),
    positions=_list(_list(_INTEGER)),
    parts=_list(_STRING),
    left_out=_list(
        _object(
            kind=_STRING, reason=_STRING, text=_STRING, offsets=_list(_INTEGER), before=_INTEGER
        )
    ),
    links=_list(_object(score=_SCORE, weak={"type": "boolean"}, reasons=_list(_STRING))),
    findings=_list(
        _object(
            **dict.fromkeys(("sentence", "length"), _INTEGER),
            **dict.fromkeys(("rule", "severity", "reason", "message"), _STRING),
            confidence={"type": "number"},
            span=_list(_INTEGER),
            related=_or_null(_list(_INTEGER)),
            fix=_FIX,
        )
    ),
    cause=_or_null(
        _object(aspect=_STRING, message=_STRING, order=_or_null(_list(_INTEGER)), fix=_FIX)
    ),
    moves=_list(
        _object(sentence=_INTEGER, length=_INTEGER, to=_INTEGER, gain={"type": "number"}, fix=_FIX)
    ),
)
_FAILURES = {
    "400": "The body is not JSON.",
    "401": "The server has a token, and the request does not.",
    "403": "The request's Host or Origin is not allowed.",
    "408": "The upload stalled.",
    "413": "The request is over a limit.",
    "422": "The record or an option is at fault.",
    "503": "The queue is full, or the server is stopping. Retry-After says when to try again.",
}


def operation(kind: type[Options], row: dict[str, Any]) -> dict[str, Any]:
    """The OpenAPI description of a verb's route."""

    def content(schema: Any) -> dict[str, Any]:
        return {"application/json": {"schema": schema}}

    options = kind.model_json_schema()["properties"]
    body = content({"oneOf": [_object(**_RECORD, **options), _list(_object(**_RECORD))]})
    answer = {"oneOf": [row, _list({"anyOf": [row, _ERROR]})]}
    failures = {
        status: {"description": text, "content": content(_ERROR)}
        for status, text in _FAILURES.items()
    }
    return {
        "parameters": [{"name": n, "in": "query", "schema": s} for n, s in options.items()],
        "requestBody": {"required": True, "content": body | {"text/plain": {"schema": _STRING}}},
        "responses": {
            "200": {"description": "A row for each record.", "content": content(answer)},
            **failures,
        },
    }
