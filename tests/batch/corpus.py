"""Files of many records, made from the tests' own texts."""

import json
from itertools import chain, islice, permutations

from tests import texts


def records(count):
    orders = chain(*(permutations(text) for text in texts.ALL))
    return [{"id": n, "text": " ".join(order)} for n, order in enumerate(islice(orders, count))]


def write(path, rows):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
