"""`segue serve`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from segue.cli import options as opt
from segue.cli.session import session
from segue.core.errors import SetupError
from segue.extras import needing

if TYPE_CHECKING:
    import socket

    from segue.model import Model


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
        str, Option(metavar="ADDRESS", help="Where to listen. The server has no login.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    queue: Annotated[
        int, Option(min=1, metavar="N", help="Requests held at once; more get a 503.")
    ] = 64,
    *,
    loading: opt.ModelOptions,
) -> None:
    """Serve a page for writers, and /score, /order and /explain for programs."""
    with session():
        with needing("server", "segue serve"):
            import uvicorn

            from segue.server.app import create_app

        with _listening(host, port) as listener:
            app = create_app(_ready_models(model or ["default"], loading), queue)
            address = f"[{host}]" if ":" in host else host
            url = f"http://{address}:{listener.getsockname()[1]}"
            print(f"segue: serving on {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
            config = uvicorn.Config(app, log_level="warning", access_log=False)
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> "socket.socket":
    import socket

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SetupError(
            f"cannot listen on {host}, port {port}: {error.strerror}; try another --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer waits 40 ms
    return listener


def _ready_models(names: list[str], loading: opt.ModelOptions) -> "dict[str, Model]":
    """A folder goes by its last part, so that no request names a path."""
    from segue.reading.record import Record

    models: dict[str, Model] = {}
    for name in dict.fromkeys(names):
        if (short := Path(name).resolve().name) in models:
            raise SetupError(f"two models are named {short!r}; rename one's folder")
        models[short] = loading.load(name)
        # Whatever has to be fetched or loaded fails now, and not in a request.
        models[short].score_records([Record(sentences=("Segue reads texts.", "It scores them."))])
    return models
