"""A request's way from upload to answer. The event loop only waits, so it is always free."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from segue.core.errors import SegueError
from segue.core.json_text import json_text
from segue.core.limits import MAX_REQUEST_BYTES, MAX_REQUEST_SECONDS
from segue.progress import hearing_progress
from segue.server.answers import FailedRecord, RequestData, status_of
from segue.server.turns import OutOfTime, Stopped, Ticket, Turns

Work = Callable[[RequestData], Any]
UPLOAD_PAUSE_SECONDS, UPLOAD_BYTES_A_SECOND = 10, 20_000
SEND_PAUSE_SECONDS, _PIECE_BYTES = 20, 1 << 16
_NEWS_SECONDS = 0.2
_TRY_AGAIN = {"Retry-After": "1"}
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@dataclass(frozen=True)
class Limits:
    requests: int = 64
    """Held at once: uploading, waiting, running or being answered."""
    bytes: int = MAX_REQUEST_BYTES
    seconds: float = MAX_REQUEST_SECONDS
    """Of one request's own turns."""


class Queue:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.pending = 0
        """Only the event loop changes it."""
        self._threads = ThreadPoolExecutor(limits.requests, thread_name_prefix="segue")
        self._turns = Turns()

    async def answer(self, request: Request, work: Work) -> Response:
        """The work's result as JSON. The work stops if the client goes, or the server."""
        try:
            asked = await _read(request, self.limits.bytes)
            with self._working(partial(_respond, work, asked)) as response:
                # After the body, all that can come is word that the client has gone.
                gone: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
                try:
                    await asyncio.wait([response, gone], return_when=asyncio.FIRST_COMPLETED)
                finally:
                    gone.cancel()
                return response.result() if response.done() else _error("the client left", 400)
        except asyncio.CancelledError:
            return _error("the server is stopping", 503, _TRY_AGAIN)

    async def streamed(self, request: Request, work: Work) -> Response:
        """Lines of JSON: any number of `{"progress"}`, and then the result or `{"error"}`."""
        asked = await _read(request, self.limits.bytes)
        news: list[dict[str, Any]] = []

        def hear(doing: str, done: int, total: int) -> None:
            news[:] = [{"progress": {"doing": doing, "done": done, "total": total}}]

        def heard_work() -> Response:
            with hearing_progress(hear):
                return _respond(work, asked)

        async def lines() -> AsyncIterator[bytes]:
            with self._working(heard_work) as response:
                while not (await asyncio.wait([response], timeout=_NEWS_SECONDS))[0]:
                    if news:
                        yield f"{json_text(news.pop())}\n".encode()
                yield bytes(response.result().body) + b"\n"

        return StreamingResponse(lines(), headers=_HEADERS, media_type="application/x-ndjson")

    @contextmanager
    def _working(self, work: Callable[[], Response]) -> Iterator["asyncio.Future[Response]"]:
        ticket = Ticket(self.limits.seconds)

        def in_turns() -> Response:
            try:
                return self._turns.run(ticket, work)
            except OutOfTime:
                limit = f"{self.limits.seconds:g} seconds of work"
                return _error(f"the request is over the limit of {limit}; send less at once", 413)
            except Stopped:
                return _error("the work was stopped", 503)

        response = asyncio.wrap_future(self._threads.submit(in_turns))
        try:
            yield response
        finally:
            self._turns.stop(ticket)
            response.cancel()


@dataclass(frozen=True)
class Admission:
    """Middleware that holds a request's place in the queue until its answer has been sent."""

    app: ASGIApp
    queue: Queue

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        queue = self.queue
        if scope.get("method") != "POST":
            await self.app(scope, receive, send)
        elif queue.pending >= queue.limits.requests:
            full = f"the queue of {queue.limits.requests} requests is full; try again shortly"
            await _error(full, 503, _TRY_AGAIN)(scope, receive, send)
        else:
            queue.pending += 1
            try:
                await self.app(scope, receive, _PacedSend(send))
            finally:
                queue.pending -= 1


@dataclass
class _PacedSend:
    """Uvicorn would buffer a whole body. Given pieces, it waits for the client to read each."""

    send: Send
    is_stalled: bool = False

    async def __call__(self, message: Message) -> None:
        body, goes_on = message.get("body", b""), message.get("more_body", False)
        for start in range(0, len(body) or 1, _PIECE_BYTES):
            if self.is_stalled:
                return  # the answer stays unfinished, so Uvicorn closes the connection
            end = start + _PIECE_BYTES
            piece = {"body": body[start:end], "more_body": goes_on or end < len(body)}
            try:
                async with asyncio.timeout(SEND_PAUSE_SECONDS):
                    await self.send({**message, **piece} if body else message)
            except TimeoutError:
                self.is_stalled = True


async def _read(request: Request, most_bytes: int) -> RequestData:
    too_large = HTTPException(413, f"the request is over the limit of {most_bytes:,} bytes")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    now, body = asyncio.get_running_loop().time, bytearray()
    start = now()
    try:
        async with asyncio.timeout(UPLOAD_PAUSE_SECONDS) as deadline:
            async for piece in request.stream():
                body += piece
                if len(body) > most_bytes:
                    raise too_large
                due = start + len(body) / UPLOAD_BYTES_A_SECOND
                deadline.reschedule(min(now(), due) + UPLOAD_PAUSE_SECONDS)
        is_plain_text = request.headers.get("content-type", "").startswith("text/plain")
        return RequestData(bytes(body), dict(request.query_params), is_plain_text)
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    except TimeoutError:
        slow = f"the upload stalled, or came at under {UPLOAD_BYTES_A_SECOND:,} bytes a second"
        raise HTTPException(408, slow, {"Connection": "close"}) from None
    finally:
        body.clear()  # an error's traceback would hold it until the next collection


def _respond(work: Work, asked: RequestData) -> Response:
    try:
        return json_response(work(asked))
    except SegueError as error:
        return _error(str(error), status_of(error))
    except FailedRecord as failure:
        return json_response(failure.row, failure.status)


def _error(cause: str, status: int, headers: Mapping[str, str] | None = None) -> Response:
    return json_response({"error": cause}, status, headers)


def json_response(
    value: Any, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json_text(value), status, {**_HEADERS, **(headers or {})}, "application/json")
