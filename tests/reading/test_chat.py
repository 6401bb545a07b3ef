"""Records as harnesses write them: chats, and fields at the end of a path."""

import json

import pytest

from segue.reading.fields import find_field
from segue.reading.record import as_record
from tests.saving import ESSAY, csv_of, parquet_of, records, xlsx_of

FIRST, LAST, ASKED = ESSAY
CALL = {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]}


def openai(wrap=lambda text: text):
    turns = [("system", ASKED), ("user", ASKED), ("assistant", FIRST), ("user", ASKED)]
    return [{"role": role, "content": wrap(text)} for role, text in [*turns, ("assistant", LAST)]]


CHATS = {
    "strings": {"messages": openai()},
    "parts": {"messages": openai(lambda t: [{"type": "image_url"}, {"type": "text", "text": t}])},
    "reasoning": {
        "messages": openai(
            lambda t: [{"type": "reasoning", "text": "Hmm."}, {"type": "output_text", "text": t}]
        )
    },
    "citations": {"messages": openai(lambda t: [{"text": part} for part in t.partition(" ")])},
    "tools": {"messages": [*openai(), CALL, {"role": "tool", "content": ASKED}]},
    "sharegpt": {
        "conversations": [
            {"from": "gpt" if turn["role"] == "assistant" else "human", "value": turn["content"]}
            for turn in openai()
        ]
    },
    "google": {"contents": [{"role": "model", "parts": [{"text": t}]} for t in (FIRST, LAST)]},
}


@pytest.mark.parametrize("kind", CHATS)
def test_a_chat_gives_the_assistants_turns(kind):
    record = as_record(CHATS[kind])
    answers = [turn.text for turn in record.turns if turn.role == "assistant"]
    assert (record.text, answers) == (LAST, [FIRST, LAST])


def test_parts_that_are_whole_texts_are_paragraphs():
    message = {"role": "assistant", "content": [{"type": "text", "text": t} for t in ESSAY]}
    assert as_record({"messages": [message]}).text == "\n\n".join(ESSAY)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (json.dumps({"prompt": ASKED, "messages": openai()}, indent=1), "a.json"),
        (json.dumps([{"prompt": ASKED, "messages": openai()}]), "a.json"),
        (parquet_of([{"prompt": ASKED, "messages": openai()}]), "a.parquet"),
        (csv_of([["prompt", "messages"], [ASKED, openai()]]), "a.csv"),
        (xlsx_of(One=[["id", "messages"], [1, json.dumps(openai())]]), "a.xlsx"),
        (json.dumps([{"messages": openai()[:2], "answer": LAST}]), "a.json"),
    ],
    ids=range(6),
)
def test_a_chat_in_any_table(data, name):
    assert [record.text for record in records(data, name)] == [LAST]


def test_every_turn_and_paths_on_the_command_line(cli, tmp_path):
    line = {"meta": {"keys": ["k"], "n": 2}, "chosen": openai()}
    (tmp_path / "a.jsonl").write_text(json.dumps(line))
    paths = ["--text-field", "chosen", "--id-field", "meta.keys.0", "--keep", "meta.n"]
    rows = cli("score", tmp_path, "-m", "overlap", "-f", "jsonl", "--every-turn", *paths).rows
    assert [(r["id"], r["n_sentences"], r["meta.n"]) for r in rows] == [
        ("k#1", 3, 2),
        ("k#2", 4, 2),
    ]


RESPONSE = {"choices": [{"message": {"role": "assistant", "content": LAST}}]}


@pytest.mark.parametrize(
    "path",
    [
        "response.choices.0.message.content",
        "Response.choices.-1.message",
        "response.choices[0].message.content",
    ],
)
@pytest.mark.parametrize(
    ("data", "name"),
    [
        (json.dumps({"response": RESPONSE}), "a.jsonl"),
        (json.dumps({"response": RESPONSE}), "a.json"),
        (json.dumps([{"response.choices": RESPONSE["choices"]}]), "a.json"),
        (parquet_of([{"response": RESPONSE}]), "a.parquet"),
        (csv_of([["id", "response"], [1, RESPONSE]]), "a.csv"),
    ],
    ids=range(5),
)
def test_a_path_leads_to_the_text(data, name, path):
    assert [record.text for record in records(data, name, text_field=path)] == [LAST]


def test_a_key_with_a_dot_comes_before_a_path():
    assert find_field({"a": {"b": 1}, "a.b": 2}, "a.b") == 2


@pytest.mark.parametrize(
    ("fields", "path", "cause"),
    [
        ({"text": None}, None, "'text' is null"),
        ({"a": {"b": None}}, "a.b", "'a.b' is null"),
        ({"a": {"b": 1}}, "a.c", "no 'a.c', since 'a' has 'b'"),
        ({"a": ["x"]}, "a.1", "no 'a.1', since 'a' is a list of 1, counted from 0"),
        ({"a": None}, "a.b", "no 'a.b', since 'a' is null"),
        ({"messages": openai()[:2]}, None, "'messages' has no turn of the assistant, only of 'sys"),
        ({"messages": [CALL]}, None, "the assistant writes no text in 'messages'"),
    ],
)
def test_a_missing_text_names_its_cause(fields, path, cause):
    (bad,) = records(json.dumps(fields), "a.jsonl", text_field=path)
    assert bad.error.startswith(f"a.jsonl:1: {cause}")
