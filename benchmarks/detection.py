"""How often the language is told rightly, and what telling it costs `fast`.

python -m benchmarks.detection --data DIR
"""

import argparse
import gzip
import json
import time
from collections import Counter
from pathlib import Path

import segue
from recipes.multilingual.texts import WORLD, read_world
from recipes.prose import Split, windows_of
from segue.annotation.annotator import segment
from segue.languages import ENGLISH, detect_language
from segue.reading.record import Record


def excerpts(data: Path, split: Split, code: str, size: int, count: int) -> list[str]:
    windows = windows_of(read_world(data, split, code), size, count)
    return [" ".join(sentence.text for sentence in window) for window in windows]


def modern_english(data: Path, split: Split) -> list[str]:
    """Forum posts, manuals and blogs, in Markdown and with their code."""
    texts = []
    for path in sorted((data / "prose-modern").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            texts += [r["text"] for r in map(json.loads, lines) if r["split"] == split]
    return texts


def main(data: Path, split: Split) -> None:
    right = {}
    for code in WORLD:
        found = Counter(map(detect_language, excerpts(data, split, code, 3, 200)))
        right[code] = 100 * found[code] / found.total()
        print(code, f"{right[code]:.1f}%", {k: n for k, n in found.items() if k != code})
    print(f"three sentences: mean {sum(right.values()) / len(right):.1f}%")

    english = {f"{n} sentences": excerpts(data, split, "en", n, 3000) for n in (2, 3, 8)}
    for name, texts in (english | {"with markup and code": modern_english(data, split)}).items():
        wrong = [text for text in texts if segment(Record(text=text), ENGLISH).language != "en"]
        print(f"English, {name}: {len(wrong)} of {len(texts)} taken for another", *wrong[:3])

    texts, model = english["8 sentences"], segue.load("fast")
    seconds = []
    for work in (model.score_many, model.score_many, lambda texts: map(detect_language, texts)):
        start = time.process_time()
        list(work(texts))
        seconds.append(time.process_time() - start)
    print(f"detection takes {100 * seconds[2] / seconds[1]:.0f}% of the time of fast")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    main(**vars(parser.parse_args()))
