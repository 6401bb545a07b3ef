"""The article text of web pages, beside trafilatura (`pip install trafilatura`).

The measure is that of Zyte's article extraction benchmark: shingles of four words, with precision
and recall averaged over pages.
"""

import gzip
import json
import re
import time
from collections import Counter
from collections.abc import Callable
from statistics import fmean

from benchmarks.common import arguments, print_table
from segue.core.blocks import Kind
from segue.reading.documents.html.blocks import html_blocks


def segue_text(page: str) -> str:
    """All but the title, as in the reference texts."""
    blocks = (b for b in html_blocks(page) if b.kind not in (Kind.OMITTED, Kind.FIGURE))
    return "\n".join(block.text for block in blocks if block.level != 1)


def segue_prose(page: str) -> str:
    return "\n".join(block.text for block in html_blocks(page) if block.is_prose)


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(len(words) - 3, 1)))


def precision_and_recall(found: str, article: str) -> tuple[float, float]:
    own, true = shingles(found), shingles(article)
    right = (own & true).total()
    return right / own.total(), right / true.total()


def measure(extract: Callable[[str], str], pages: list[dict[str, str]]) -> list[str]:
    start = time.process_time()
    texts = [extract(page["html"]) for page in pages]
    seconds = time.process_time() - start
    pairs = map(precision_and_recall, texts, (page["article"] for page in pages))
    precision, recall = map(fmean, zip(*pairs, strict=True))
    f1 = 2 * precision * recall / (precision + recall)
    return [f"{precision:.3f}", f"{recall:.3f}", f"{f1:.3f}", f"{len(pages) / seconds:.0f}"]


def main() -> None:
    import trafilatura

    options = arguments(__doc__).parse_args()
    with gzip.open(options.data / "web" / "html.jsonl.gz", "rt", encoding="utf-8") as lines:
        pages = list(map(json.loads, lines))
    extractors: dict[str, Callable[[str], str]] = {
        "Segue, every block but the title": segue_text,
        "Segue, sentences alone": segue_prose,
        "trafilatura": lambda page: trafilatura.extract(page, include_comments=False) or "",
    }
    print_table(
        ("extractor", "precision", "recall", "F1", "pages a second"),
        ((name, *measure(extract, pages)) for name, extract in extractors.items()),
    )


if __name__ == "__main__":
    main()
