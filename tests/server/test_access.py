"""Every request here goes to the test's own server on loopback; only its headers name others."""

import socket

import pytest

import segue
from segue.server import running as server

TEXT = {"text": "It rained. The match was put off."}


@pytest.fixture(scope="module")
def models():
    return {"overlap": segue.load("overlap")}


@pytest.mark.parametrize(
    ("hosts", "answered", "refused"),
    [
        (
            (),
            [("localhost:1", None), ("[::1]:1", None), ("LOCALHOST:1", "http://localhost:1")],
            [
                ("other.example", None),
                ("localhost.other.example", None),
                ("[", None),
                ("other.example", "http://other.example"),
                ("localhost:1", "http://other.example"),
                ("localhost:1", "http://localhost:2"),
                ("localhost:1", "null"),
            ],
        ),
        (
            ("ours.example",),
            [("ours.example:8", None), ("127.0.0.1:1", "https://ours.example")],
            [("other.example", None), ("ours.example", "https://other.example")],
        ),
        (None, [("any.example", "http://any.example")], [("any.example", "http://other.example")]),
    ],
)
def test_foreign_hosts_and_origins_are_refused(running, models, hosts, answered, refused):
    with running(models, hosts) as client:
        for host, origin in (*answered, *refused):
            headers = {"Host": host} | ({"Origin": origin} if origin else {})
            response = client.post("/score", json=TEXT, headers=headers)
            assert response.status_code == (403 if (host, origin) in refused else 200), headers
        assert "--allow-host" in response.json()["error"]


def test_a_token_guards_all_but_health(running, models):
    with running(models, token="s3:cret") as client:
        for wrong in ("", "Bearer", "Bearer s3", "Basic !", "s3:cret", b"Bearer \xff"):
            response = client.post("/score", json=TEXT, headers={"Authorization": wrong})
            assert response.status_code == 401
        assert client.post(
            "/score", json=TEXT, headers={"Authorization": "Bearer s3:cret"}
        ).is_success
        assert 'Basic realm="' in client.get("/").headers["www-authenticate"]
        assert client.get("/", auth=("anyone", "s3:cret")).is_success
        assert client.get("/health").is_success


@pytest.mark.parametrize(("token", "is_warned"), [("", True), ("s3cret", False)])
def test_listening_beyond_loopback_with_no_token_gets_a_warning(cli, monkeypatch, token, is_warned):
    monkeypatch.setenv("SEGUE_TOKEN", token)
    monkeypatch.setattr(server, "listening", lambda *_: socket.socket())  # unbound: 0.0.0.0
    monkeypatch.setattr(server, "serve_until_stopped", lambda *_: None)
    result = cli("serve", "-m", "overlap", "--host", "0.0.0.0")
    assert (result.exit_code, "set SEGUE_TOKEN" in result.stderr) == (0, is_warned)
