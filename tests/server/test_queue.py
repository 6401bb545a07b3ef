"""No request starves another, and no work outlives its client or the server."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
import warnings
from contextlib import ExitStack
from http.client import HTTPResponse, IncompleteRead
from itertools import count

import httpx2
import pytest

import segue
from segue.core.errors import SegueWarning
from segue.progress import between_steps, collected_warnings, step, steps
from segue.server import queue
from tests.texts import BEES

SMALL, ENDLESS = {"sentences": BEES}, {"id": "endless", "text": "It goes on. And on."}


class Endless:
    """A model that takes steps for ever on one id, and notes who is at work."""

    def __init__(self):
        self.model, self.at_work, self.stepped = segue.load("overlap"), set(), []

    def score_records(self, records):
        me = threading.get_ident()
        self.at_work.add(me)
        try:
            for _ in steps(count() if records[0].id == "endless" else ()):
                self.stepped.append(me)
                time.sleep(0.02)
            return self.model.score_records(records)
        finally:
            self.at_work.remove(me)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def begun(client, body, route="/score", missing=0):
    """A connection that has sent a request, or all but its end."""
    data = json.dumps(body).encode()
    connection = socket.create_connection((client.base_url.host, client.base_url.port), 60)
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(data) + missing}"
    connection.sendall(f"{head}\r\n\r\n".encode() + data)
    return connection


def pending(client):
    return client.get("/health").json()["pending"]


def test_long_requests_take_turns_and_end_when_their_clients_go(running):
    model = Endless()
    with running({"endless": model}) as client:
        with ExitStack() as connections:
            for _ in range(3):
                connections.enter_context(begun(client, ENDLESS))
            until(lambda: len(model.at_work) == 3)
            assert client.post("/score", json=SMALL).json()["n_sentences"] == len(BEES)
            model.stepped.clear()
            until(lambda: len(set(model.stepped)) == 3)
        until(lambda: not model.at_work and not pending(client))


def test_work_past_its_time_is_refused(running):
    with running({"endless": Endless()}, seconds=0.05) as client:
        response = client.post("/score", json=[SMALL | ENDLESS])
    assert response.status_code == 413
    assert "over the limit of 0.05 seconds of work" in response.json()["error"]


def test_a_full_queue_answers_503_while_health_still_answers(running):
    with running({"endless": Endless()}, requests=2) as client:
        with begun(client, ENDLESS), begun(client, SMALL, missing=1):
            until(lambda: pending(client) == 2)
            refused = client.post("/score", json=SMALL)
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        until(lambda: not pending(client))
        assert client.post("/score", json=SMALL).status_code == 200


def test_a_stalled_upload_times_out(running, monkeypatch):
    monkeypatch.setattr(queue, "UPLOAD_PAUSE_SECONDS", 0.1)
    with running({"endless": Endless()}) as client, begun(client, SMALL, missing=1) as connection:
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 408")
        assert not pending(client)


def test_an_unread_answer_holds_its_place_until_it_is_read_or_times_out(running, monkeypatch):
    body = SMALL | {"keep": "blob", "blob": "x" * 15_000_000}  # more than sockets buffer
    monkeypatch.setattr(queue, "SEND_PAUSE_SECONDS", 600)
    with running({"endless": Endless()}, requests=1) as client:
        with begun(client, body) as connection:
            answer = HTTPResponse(connection)
            answer.begin()
            assert client.post("/score", json=SMALL).status_code == 503
            assert json.load(answer)["blob"] == body["blob"]
        until(lambda: not pending(client))

        monkeypatch.setattr(queue, "SEND_PAUSE_SECONDS", 0.1)
        with begun(client, body) as connection:
            answer = HTTPResponse(connection)
            answer.begin()
            until(lambda: not pending(client))
            with pytest.raises(IncompleteRead):
                answer.read()


def test_warnings_of_other_work_are_not_collected():
    def other_work():
        with collected_warnings() as theirs:
            warnings.warn("theirs", SegueWarning, stacklevel=1)
        assert theirs == ["theirs"]
        warnings.warn("nobody's", SegueWarning, stacklevel=1)

    with pytest.warns(match="nobody's"), between_steps(other_work), collected_warnings() as ours:
        step()
        warnings.warn("ours", SegueWarning, stacklevel=1)
    assert ours == ["ours"]


def test_sigterm_ends_a_busy_server_of_two_processes():
    command = [sys.executable, "-m", "segue", "serve", "--port", "0", "-m", "fast", "-j", "2"]
    body = [{"sentences": [f"It is step {n} of many." for n in range(100)]}] * 6000
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http\S+", server.stderr.readline())[0]
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.post("/score", json=SMALL).is_success
                # The body is more than a socket buffers, so by now the server is reading it.
                with begun(client, body, "/order") as connection:
                    server.send_signal(signal.SIGTERM)
                    assert connection.makefile("rb").read().startswith(b"HTTP/1.1 503")
            assert "Traceback" not in server.communicate(timeout=60)[1]
        finally:
            server.terminate()
