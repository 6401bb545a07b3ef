"""`segue serve`"""

import gc
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from segue.cli import options as opt
from segue.cli.session import session
from segue.core.errors import SetupError
from segue.core.limits import MAX_REQUEST_BYTES, MAX_REQUEST_SECONDS
from segue.extras import needing

if TYPE_CHECKING:
    from fastapi import FastAPI

    from segue.model import Model
    from segue.server.access import Access
    from segue.server.queue import Limits


def serve(
    model: Annotated[
        list[str] | None,
        Option(
            "--model",
            "-m",
            metavar="NAME_OR_DIR",
            help="A model that requests may use. Repeat it for several; the first is the default.",
        ),
    ] = None,
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="Where to listen. Beyond this machine, set SEGUE_TOKEN."),
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    queue: Annotated[
        int, Option(min=1, metavar="N", help="Requests held at once; more get a 503.")
    ] = 64,
    jobs: opt.Jobs = None,
    max_bytes: Annotated[
        int, Option(min=1, metavar="N", help="The largest request; a larger one gets a 413.")
    ] = MAX_REQUEST_BYTES,
    max_seconds: Annotated[
        float, Option(min=0.01, metavar="S", help="The most work for one request; then a 413.")
    ] = MAX_REQUEST_SECONDS,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name that clients reach the server by, as behind a proxy."),
    ] = None,
    *,
    loading: opt.ModelOptions,
) -> None:
    """Serve a page for writers, and /score, /order and /explain for programs."""
    with session() as current:
        with needing("server", "segue serve"):
            from segue.server.access import Access, host_name, is_loopback
            from segue.server.queue import Limits
            from segue.server.running import listening, serve_until_stopped

        with listening(host, port) as listener:
            bound, port = listener.getsockname()[:2]
            address = f"[{host}]" if ":" in host else host
            named, token = opt.names(allow_host), os.environ.get("SEGUE_TOKEN", "").strip()
            hosts = tuple(filter(None, map(host_name, (*named, address))))
            access = Access(hosts if named or is_loopback(bound) else None, token or None)
            models = _ready_models(model or ["default"], loading)
            print(f"segue: serving on http://{address}:{port} (Ctrl-C stops it)", file=sys.stderr)
            if not (token or is_loopback(bound)):
                current.warn(f"whoever reaches {address} can use this server; set SEGUE_TOKEN")
            make_app = partial(_ready_app, models, Limits(queue, max_bytes, max_seconds), access)
            serve_until_stopped(make_app, listener, jobs or 1)


def _ready_app(models: "dict[str, Model]", limits: "Limits", access: "Access") -> "FastAPI":
    from segue.server.app import create_app

    for model in models.values():  # a worker process has loaded them afresh
        _warm_up(model)
    gc.freeze()  # or each full collection would go through the models, while every request waits
    return create_app(models, limits, access)


def _ready_models(names: list[str], loading: opt.ModelOptions) -> "dict[str, Model]":
    """A folder goes by its last part, so that no request names a path."""
    models: dict[str, Model] = {}
    for name in dict.fromkeys(names):
        if (short := Path(name).resolve().name) in models:
            raise SetupError(f"two models are named {short!r}; rename one's folder")
        models[short] = loading.load(name)
        _warm_up(models[short])
    return models


def _warm_up(model: "Model") -> None:
    """Whatever has to be fetched or loaded fails now, and not in a request."""
    from segue.reading.record import Record

    model.score_records([Record(sentences=("Segue reads texts.", "It scores them."))])
