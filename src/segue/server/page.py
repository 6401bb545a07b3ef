"""The page's routes. Only the page is meant to call them, so the schema leaves them out."""

from functools import partial
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Template
from starlette.types import Scope

from segue.diagnosis.rules import all_rules
from segue.reporting.html.report import STATIC as REPORT_STATIC
from segue.reporting.html.text import title_of
from segue.server import drafts, uploads
from segue.server.answers import Answers
from segue.server.queue import Queue

_STATIC = Path(__file__).parent / "static"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def add_page(app: FastAPI, answers: Answers, queue: Queue) -> None:
    template = Template((_STATIC / "page.html").read_text(encoding="utf-8"), autoescape=True)
    html = template.render(
        models=list(answers.models),
        rules=all_rules().values(),
        title_of=title_of,
        most_bytes=queue.limits.bytes,
    )

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY})

    @app.post("/page/open", include_in_schema=False)
    async def open_(request: Request) -> Response:
        return await queue.answer(request, uploads.open_draft)

    @app.post("/page/check", include_in_schema=False)
    async def check(request: Request) -> Response:
        return await queue.streamed(request, partial(drafts.check, answers))

    @app.post("/page/order", include_in_schema=False)
    async def order(request: Request) -> Response:
        return await queue.streamed(request, partial(drafts.order, answers))

    @app.post("/page/comments", include_in_schema=False)
    async def comments(request: Request) -> Response:
        return await queue.streamed(request, partial(drafts.comments, answers))

    app.mount("/static/report", _FreshFiles(directory=REPORT_STATIC))
    app.mount("/static", _FreshFiles(directory=_STATIC))


class _FreshFiles(StaticFiles):
    """Browsers ask whether each has changed, so that an upgrade never mixes old and new scripts."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response
