import threading
from contextlib import contextmanager

import httpx2
import pytest
import uvicorn

import segue
from segue.server.access import Access
from segue.server.app import create_app
from segue.server.queue import Limits
from segue.server.running import listening


@contextmanager
def _running(models, hosts=(), token=None, **limits):
    app = create_app(models, Limits(**limits), Access(hosts, token))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with listening("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def running():
    """Starts a real server in this process, and gives a client of it."""
    return _running


@pytest.fixture(scope="module")
def client(grid_model):
    with _running({"grid": grid_model, "overlap": segue.load("overlap")}) as client:
        yield client
