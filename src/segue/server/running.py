"""Listens on a port, in one process or in several."""

import os
import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from segue.batch.workers import ONE_THREAD
from segue.core.errors import SetupError

_GRACE_SECONDS = 2
"""After a signal to stop, requests have so long to finish. The rest get a 503."""
_LONGEST_LOAD_SECONDS = 60  # a process that loads a network cannot tell that it is alive


def listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SetupError(
            f"cannot listen on {host}, port {port}: {error.strerror}; try another --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer waits 40 ms
    return listener


def serve_until_stopped(
    make_app: Callable[[], FastAPI], listener: socket.socket, jobs: int
) -> None:
    """With several jobs, `make_app` must pickle. A process that dies is replaced."""
    config = uvicorn.Config(
        make_app,
        factory=True,
        workers=jobs,
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
        timeout_worker_healthcheck=_LONGEST_LOAD_SECONDS,
    )
    if jobs == 1:
        uvicorn.Server(config).run([listener])
    else:
        os.environ.update(ONE_THREAD)
        Multiprocess(config, [listener]).run()
