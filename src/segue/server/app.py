"""The routes."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from segue.core.errors import SegueError
from segue.core.json_text import json_text
from segue.core.limits import MAX_REQUEST_BYTES
from segue.model import Model
from segue.reporting.html.report import STATIC as REPORT_STATIC
from segue.server import schema
from segue.server.answers import Answers, Asked, prose_of
from segue.server.worker import Worker
from segue.version import __version__

_STATIC = Path(__file__).parent / "static"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def create_app(models: Mapping[str, Model], queue: int) -> FastAPI:
    """`queue` is how many requests may be waiting or running at once."""
    # FastAPI's own documentation pages would load scripts from another host.
    app = FastAPI(title="Segue", version=__version__, docs_url=None, redoc_url=None)
    answers, worker = Answers(models), Worker(queue)

    async def answer(request: Request, work: Callable[[Asked], Any]) -> Response:
        is_plain_text = request.headers.get("content-type", "").startswith("text/plain")
        asked = Asked(await _read_body(request), dict(request.query_params), is_plain_text)
        return await worker.do(partial(_respond, work, asked))

    @app.post("/score", openapi_extra=schema.operation(schema.Options, schema.SCORE_ROW))
    async def score(request: Request) -> Response:
        """Score each text from 0 to 1: higher hangs together better."""
        return await answer(request, partial(answers.rows, "score"))

    @app.post("/order", openapi_extra=schema.operation(schema.OrderingOptions, schema.ORDER_ROW))
    async def order(request: Request) -> Response:
        """Put each text's sentences in order."""
        return await answer(request, partial(answers.rows, "order"))

    @app.post("/explain", openapi_extra=schema.operation(schema.Options, schema.EXPLAIN_ROW))
    async def explain(request: Request) -> Response:
        """Each link's strength, why the weak ones are weak, and what moves would help."""
        return await answer(request, partial(answers.rows, "explain"))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers at once, however full the queue is."""
        return {
            "status": "ok",
            "version": __version__,
            "models": list(models),
            "pending": worker.pending,
            "capacity": worker.capacity,
        }

    @app.post("/page/report", include_in_schema=False)
    async def report(request: Request) -> Response:
        return await answer(request, answers.report)

    @app.post("/page/read", include_in_schema=False)
    async def read(request: Request) -> Response:
        return await answer(request, prose_of)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "page.html", headers={"Content-Security-Policy": _POLICY})

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code, error.headers)

    app.mount("/static/report", StaticFiles(directory=REPORT_STATIC))
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app


async def _read_body(request: Request) -> bytes:
    too_large = HTTPException(413, f"the request is over the limit of {MAX_REQUEST_BYTES:,} bytes")
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > MAX_REQUEST_BYTES:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    return bytes(body)


def _respond(work: Callable[[Asked], Any], asked: Asked) -> Response:
    try:
        result = work(asked)
    except SegueError as error:
        result = {"error": str(error)}
    if not isinstance(result, dict) or "error" not in result:
        return _json(result)
    return _json(result, 500 if result["error"].startswith("internal error") else 422)


def _json(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", **(headers or {})}
    return Response(json_text(value), status, headers, "application/json")
