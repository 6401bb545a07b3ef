"""How the time and memory of ordering grow with the number of source documents.

python -m benchmarks.source_scale --data DIR
"""

import resource
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import segue
from benchmarks.common import arguments, print_table
from benchmarks.duc2004 import Summary, read_summaries
from segue.core.arrays import Floats
from segue.core.errors import SegueWarning

SIZES = (10, 100, 500)
STORIES = 5
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def cost(method: str, size: int, stories: int, summaries: list[Summary]) -> tuple[Floats, float]:
    """Seconds for each story, with later clusters' documents added; and the peak in megabytes."""
    warnings.simplefilter("ignore", SegueWarning)
    model = segue.load("light")
    model.order(summaries[-1].shuffled.sentences, ["This loads everything."], method=method)
    seconds = np.zeros(stories)
    for story in range(stories):
        pool = [d for s in summaries[story:] + summaries[:story] for d in s.shuffled.documents]
        started = time.perf_counter()
        model.order(summaries[story].shuffled.sentences, pool[:size], method=method)
        seconds[story] = time.perf_counter() - started
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_BYTES / 1e6


def main() -> None:
    data = arguments(__doc__).parse_args().data
    summaries = list({summary.cluster: summary for summary in read_summaries(data)}.values())

    def measured(method: str, size: int, stories: int) -> tuple[Floats, float]:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # for a peak of its own
            return fresh.submit(cost, method, size, stories, summaries).result()

    rows = []
    for method in ("historical", "auto"):
        costs = {size: measured(method, size, STORIES) for size in SIZES}
        for size, (seconds, peak) in costs.items():
            ratio = seconds.mean() / costs[SIZES[0]][0].mean()
            rows.append([method, size, f"{seconds.mean():.2f}", f"{ratio:.1f}", f"{peak:.0f}"])
    print_table(["method", "documents", "seconds", "ratio", "peak MB"], rows)
    slowest = measured("historical", SIZES[0], len(summaries))[0].max()
    print(f"\nThe slowest of the {len(summaries)} clusters by historical: {slowest:.2f} s")


if __name__ == "__main__":
    main()
