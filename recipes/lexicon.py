"""Count the English word forms of the open prose, for the rules that tell a coinage from a word.

python -m recipes.lexicon --data DIR
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

from recipes.prose import work_splits
from segue.languages.english.lexicon import LEXICON

_FEWEST_WORKS = 3
# A capital at the start of a sentence or in a heading does not make a name.
_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z]+\b|(?<![\w'’])[a-z]+\b")
_HEADING = re.compile(r"(?m)^#.*")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    split_of = work_splits(data)
    forms: defaultdict[str, set[str]] = defaultdict(set)
    for path in [*data.glob("prose/*.jsonl.gz"), *data.glob("prose-modern/*.jsonl.gz")]:
        if path.name.startswith("german"):
            continue
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                if record.get("split", split_of(record["id"])) == "train":
                    work = record["id"].partition("#")[0]
                    forms[work].update(_WORD.findall(_HEADING.sub("", record["text"])))
    works = Counter(form for own in forms.values() for form in own)
    rows = (f"{form} {n}\n" for form, n in sorted(works.items()) if n >= _FEWEST_WORKS)
    LEXICON.write_bytes(gzip.compress("".join(rows).encode(), mtime=0))


if __name__ == "__main__":
    main()
