"""Keep the records that score at least a threshold: filter_corpus.py IN.csv OUT.jsonl THRESHOLD"""

import csv
import json
import sys
from itertools import tee
from pathlib import Path

import segue

source, target, threshold = Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3])
model = segue.load("light")
with source.open(encoding="utf-8", newline="") as rows, target.open("w", encoding="utf-8") as out:
    records, to_score = tee(csv.DictReader(rows))  # only one batch is in memory at a time
    for record, result in zip(records, model.score_many(to_score), strict=True):
        if result.score is not None and result.score >= threshold:
            out.write(json.dumps(record | {"coherence": result.score}) + "\n")
        else:
            print(f"dropped {result.id}: {result.reason or f'scored {result.score:.2f}'}")
