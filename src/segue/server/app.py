"""The routes."""

import mimetypes
from collections.abc import Mapping
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from segue.model import Model
from segue.server import schema
from segue.server.access import Access, Guard
from segue.server.answers import Answers
from segue.server.page import add_page
from segue.server.queue import Admission, Limits, Queue, json_response
from segue.version import __version__

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def create_app(models: Mapping[str, Model], limits: Limits, access: Access) -> FastAPI:
    for ending, media_type in _MEDIA_TYPES.items():  # on Windows, any program can spoil the table
        mimetypes.add_type(media_type, ending)
    # FastAPI's own documentation pages would load scripts from another host.
    app = FastAPI(title="Segue", version=__version__, docs_url=None, redoc_url=None)
    answers, queue = Answers(models), Queue(limits)
    app.add_middleware(Admission, queue=queue)
    app.add_middleware(Guard, access=access)  # the last one added is the first to see a request

    @app.post("/score", openapi_extra=schema.operation(schema.Options, schema.SCORE_ROW))
    async def score(request: Request) -> Response:
        """Score each text from 0 to 1: higher hangs together better."""
        return await queue.answer(request, partial(answers.rows, "score"))

    @app.post("/order", openapi_extra=schema.operation(schema.OrderingOptions, schema.ORDER_ROW))
    async def order(request: Request) -> Response:
        """Put each text's sentences in order."""
        return await queue.answer(request, partial(answers.rows, "order"))

    @app.post("/explain", openapi_extra=schema.operation(schema.Options, schema.EXPLAIN_ROW))
    async def explain(request: Request) -> Response:
        """Each link's strength, why the weak ones are weak, and what moves would help."""
        return await queue.answer(request, partial(answers.rows, "explain"))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers at once, however full the queue is."""
        return {
            "status": "ok",
            "version": __version__,
            "models": list(models),
            "pending": queue.pending,
            "capacity": limits.requests,
        }

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return json_response({"error": error.detail}, error.status_code, error.headers)

    add_page(app, answers, queue)
    return app
