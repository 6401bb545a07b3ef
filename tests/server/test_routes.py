import json
import mimetypes
import os
import re
import signal
import subprocess
import sys

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segue
from segue.server import answers
from tests.saving import ESSAY, PLAIN, csv_of
from tests.texts import BEES, KITTEN

RECORDS = [
    {"id": "essay", "text": PLAIN},
    {"id": 2, "sentences": KITTEN[::-1]},
    {"id": "short", "text": "One sentence."},
]


@pytest.mark.parametrize("verb", ["score", "order", "explain"])
def test_the_answers_are_the_command_lines(client, cli, tmp_path, verb):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    rows = cli(verb, tmp_path, "-m", "grid", "-f", "jsonl").rows
    assert client.post(f"/{verb}", json=RECORDS).json() == rows
    assert client.post(f"/{verb}", json=RECORDS[0]).json() == rows[0]
    route = client.get("/openapi.json").json()["paths"][f"/{verb}"]["post"]
    described = route["responses"]["200"]["content"]["application/json"]["schema"]["oneOf"][0]
    assert set(described["required"]) <= set(described["properties"]) & set(rows[0])


def test_options_come_from_the_query_or_the_body(client):
    expected = segue.load("overlap").order(BEES, first=3, best=2)
    by_query = client.post("/order?model=overlap&first=3&best=2", json={"sentences": BEES})
    by_body = client.post(
        "/order", json={"sentences": BEES, "model": "overlap", "first": 3, "best": 2}
    )
    assert by_query.json() == by_body.json()
    assert by_body.json()["order"] == expected.order
    assert len(by_body.json()["candidates"]) == 2
    row = client.post("/score?text_field=body&keep=mark", json={"body": PLAIN, "mark": 3}).json()
    assert (row["n_sentences"], row["mark"]) == (13, 3)


def test_a_kept_field_never_takes_a_results_key(client):
    body = {"sentences": BEES, "error": "e", "support": "s"}
    assert client.post("/score?keep=error", json=body).json()["input_error"] == "e"
    assert client.post("/order?keep=support", json=body).json()["input_support"] == "s"


def test_plain_text_is_one_record(client):
    plain = {"content": PLAIN.encode(), "headers": {"content-type": "text/plain"}}
    assert (
        client.post("/score", **plain).json() == client.post("/score", json={"text": PLAIN}).json()
    )


def test_a_bad_record_in_a_list_costs_only_itself(client):
    bad, good = client.post("/score", json=[{"id": "x", "text": 3}, RECORDS[0]]).json()
    assert bad == {
        "id": "x",
        "error": "request:1: 'text' must be a string, not a value of type int",
    }
    assert good["n_sentences"] == 13


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/score", '{"text": ', 400, "not valid JSON"),
        ("/score", "", 400, "not valid JSON"),
        ("/score", "[" * 5000, 400, "nested over the limit"),
        ("/score", b"\x89PNG\0\0\0", 400, "not text"),
        ("/score", '"Only a string."', 422, "must be an object"),
        ("/score", '{"path": "essay.txt"}', 422, "no 'text' or 'sentences'"),
        ("/score", '{"text": "A.", "model": "../models/mine"}', 422, "it has grid, overlap"),
        ("/score", '{"text": "A.", "model": "gpt-4o"}', 422, "send the record in a list"),
        ("/score", '{"text": "A.", "split": "train"}', 422, "send the record in a list"),
        ("/score?model=lsa", '{"text": "A."}', 422, "no model 'lsa'"),
        ("/score?pipeline=mine", '{"text": "A."}', 422, "option 'pipeline': choose from model"),
        ("/explain", '{"sentences": "A. B."}', 422, "must be a list of sentences"),
        ("/order?best=0", '{"text": "A."}', 422, "option 'best'"),
        ("/order?method=x", '{"text": "A."}', 422, "method must be one of"),
        ("/order?first=9", '{"sentences": ["A.", "B."]}', 422, "from 0 to 1"),
        ("/order", json.dumps({"sentences": ["A."] * 501}), 413, "over the limit of 500"),
        ("/page/open?name=a.docx", "Only text.", 422, "no DOCX file"),
        ("/page/open?name=a.csv", csv_of([["text"], ["A."], ["B."]]), 422, "one text"),
        ("/nowhere", "{}", 404, "Not Found"),
    ],
    ids=range(19),
)
def test_a_bad_request_gets_its_cause(client, route, body, status, cause):
    response = client.post(route, content=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


_KEYS = st.sampled_from(["id", "text", "sentences", "documents", "date", "first", "keep", "split"])
_LEAVES = st.none() | st.floats() | st.integers() | st.text(st.characters(), max_size=9)
_VALUES = st.recursive(_LEAVES, lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner))


@given(
    st.sampled_from(["score", "order", "explain", "page/check"]), st.dictionaries(_KEYS, _VALUES)
)
def test_no_record_is_a_server_error(client, route, fields):
    body = json.dumps({"text": ESSAY[0], **fields})
    assert client.post(f"/{route}?model=overlap", content=body).status_code in (200, 422)


def test_the_size_of_a_request_is_limited(running, monkeypatch):
    monkeypatch.setattr(answers, "MAX_REQUEST_RECORDS", 2)
    with running({"overlap": segue.load("overlap")}, bytes=1000) as client:
        for body in (b" " * 1001, iter([b" " * 600] * 2), b"[{}, {}, {}]"):
            response = client.post("/score", content=body)
            assert response.status_code == 413
            assert "over the limit" in response.json()["error"]


def test_each_turn_of_a_chat_can_have_a_row(client):
    turns = [{"role": "assistant", "content": text} for text in ("One.", "One. Two.")]
    rows = client.post("/score?every_turn=true", json={"id": "c", "messages": turns}).json()
    assert [(row["id"], row["n_sentences"]) for row in rows] == [("c#1", 1), ("c#2", 2)]


def test_scripts_have_their_type_whatever_the_system_says(running):
    mimetypes.add_type("text/plain", ".js")
    with running({"overlap": segue.load("overlap")}) as client:
        assert client.get("/static/page.js").headers["content-type"].startswith("text/javascript")


def test_the_command_serves_on_loopback_logs_no_text_and_ends_quietly(cli, tmp_path):
    segue.load("overlap").save(tmp_path / "mine")
    command = [sys.executable, "-m", "segue", "serve", "--port", "0", "-m", tmp_path / "mine"]
    server = subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    try:
        url, port = re.search(r"http://127\.0\.0\.1:(\d+)", server.stderr.readline()).group(0, 1)
        with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
            assert client.get("/health").json()["models"] == ["mine"]
            assert client.post("/score", json=RECORDS[0]).status_code == 200
        taken = cli("serve", "--port", port, "-m", "overlap")
        assert taken.exit_code == 2
        assert "try another --port" in taken.stderr
    finally:
        os.kill(server.pid, signal.SIGINT)
    assert server.communicate(timeout=60) == ("", "")


def test_without_the_extra_the_command_names_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "segue.server.running")
    assert "pip install 'fastapi>=" in cli("serve", "--port", "0").stderr


def test_markup_is_an_option(client):
    page = f"<h1>Bees</h1><p>{BEES[0]}<p>{BEES[1]}"
    row = client.post("/explain?markup=html", json={"text": page}).json()
    assert (row["sentences"], row["left_out"][0]["text"]) == (BEES[:2], "Bees")
    assert client.post("/score?markup=xml", json={"text": page}).status_code == 422
