"""What remembering spaCy's word rules saves, as a share of the processor time of scoring.

python -m benchmarks.word_rules --data DIR
"""

import time

import segue
from benchmarks.common import arguments, corpus, print_table
from segue.reading.record import Record

TEXTS = 150


def seconds(model: segue.Model, records: list[Record]) -> float:
    start = time.process_time()
    list(model.score_many(records))
    return time.process_time() - start


def main() -> None:
    records = corpus(arguments(__doc__).parse_args().data, "nips.dev")[:TEXTS]
    model = segue.load("grid")
    model.score("The parser loads now. It is not timed.")
    remembering = seconds(model, records)  # first, so that spaCy's own caches favour the other
    model.scorer.annotator.parser._rules = None
    plain = seconds(model, records)
    row = ["grid", f"{remembering:.2f}", f"{plain:.2f}", f"{1 - remembering / plain:.0%}"]
    print_table(("model", "seconds with", "seconds without", "saved"), [row])


if __name__ == "__main__":
    main()
