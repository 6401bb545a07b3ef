"""`segue filter`, with models whose score of a text is the number that it begins with."""

from dataclasses import replace

import pytest

from segue.model import Model
from tests.batch import corpus


class Asked(list):
    """Each model's name with each text that it scored. Past `limit`, Ctrl-C is pressed."""

    limit = 10**6


@pytest.fixture
def asked(monkeypatch):
    """`overlap` scores "30 Go. On." 0.3, and `fast` 0.7."""
    asked, original = Asked(), Model.score_records

    def score_records(self, records):
        if len(asked) >= asked.limit:
            asked.limit = Asked.limit
            raise KeyboardInterrupt
        asked.extend((self.name, record.text) for record in records)
        results = original(self, records)
        for index, record in enumerate(records):
            if record.text[:1].isdigit():
                percent = int(record.text.split()[0])
                score = (percent if self.name == "overlap" else 100 - percent) / 100
                results[index] = replace(results[index], score=score)
        return results

    monkeypatch.setattr(Model, "score_records", score_records)
    monkeypatch.setattr("segue.annotation.parser.Parser.parse", lambda _, texts: [()] * len(texts))
    return asked


@pytest.fixture
def run(cli, tmp_path, monkeypatch, asked):
    monkeypatch.chdir(tmp_path)
    return lambda *more: cli("filter", "-m", "overlap", "-o", "kept", "--dropped", "rest", *more)


def texts(numbers):
    return [{"n": n, "text": f"{n} Go. On."} for n in numbers]


def numbers_in(path):
    return [row.get("n") for row in corpus.read(path)]
