"""Time as a multiple of a peer's in the same run, what the integers cost, and memory."""

import subprocess
import sys
import time
from collections.abc import Callable
from unittest.mock import patch

import numpy as np

import segue
from benchmarks.default.run import Rows, Run, scores
from recipes.default.rated import read_rated
from segue.pretrained.decoder.language_model import LanguageModel, language_model
from segue.pretrained.rows import SMOLLM
from segue.threads import thread_count

_REPEATS, _SEQUENCE, _LONG_TEXT = 3, 192, 150
_MEASURING = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def rows(run: Run) -> Rows:
    default, light = run.models
    sentences = [sentence for window in run.prose_windows() for sentence in window]
    page = sentences[: np.searchsorted(np.cumsum([len(s.split()) for s in sentences]), 500) + 1]
    slow, quick = _seconds(lambda: default.score(page)), _seconds(lambda: light.score(page))
    yield [
        "score of 500 words, as a multiple of light's time",
        f"{slow / quick:.1f} ({slow:.1f} s)",
    ]
    eight = sentences[:8]
    ordering, scoring = (
        _seconds(lambda: default.order(eight)),
        _seconds(lambda: default.score(eight)),
    )
    yield [
        "order of 8 sentences, in scores of them",
        f"{ordering / scoring:.1f} ({ordering:.1f} s)",
    ]
    yield _beside_pytorch(page)
    yield _peak_memory(sentences[:_LONG_TEXT])
    yield from _beside_floats(run)


def _seconds(work: Callable[[], object]) -> float:
    """The best of a few runs, with nothing remembered from the one before."""
    times = []
    for _ in range(_REPEATS):
        language_model(SMOLLM).forget()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _beside_pytorch(page: list[str]) -> list[object]:
    import torch
    from transformers import AutoModelForCausalLM

    torch.set_num_threads(thread_count())
    network = AutoModelForCausalLM.from_pretrained(
        SMOLLM.name, revision=SMOLLM.revision, dtype=torch.float32
    )
    tokens = language_model(SMOLLM).tokens(" ".join(page))[:_SEQUENCE]

    @torch.inference_mode()
    def theirs() -> object:
        """What Segue takes from a pass too: log-probabilities and their entropy."""
        log_odds = network(torch.tensor([tokens])).logits.log_softmax(-1)
        return (log_odds.exp() * log_odds).sum(-1)

    ours, peer = _seconds(lambda: language_model(SMOLLM).read([(tokens,)])), _seconds(theirs)
    rate = f"{peer / ours:.2f} ({len(tokens) / ours:.0f} tokens/s on {thread_count()} threads)"
    return ["the language model's rate, as a multiple of PyTorch's", rate]


def _peak_memory(sentences: list[str]) -> list[object]:
    """On Linux, which counts it in KiB. A child inherits its parent's peak, so a small process
    stands between."""
    command = [sys.executable, "-c", _MEASURING, sys.executable, "-m", "segue"]
    command += ["score", "-", "--split", "lines"]
    done = subprocess.run(
        command, input="\n".join(sentences).encode(), check=True, capture_output=True
    )
    peak = int(done.stdout.split()[-1]) / 2**20
    return [f"peak memory on {len(sentences)} sentences", f"{peak:.2f} GiB"]


def _beside_floats(run: Run) -> Rows:
    rated, default = read_rated(run.data, "openmeva-roc", run.size(20)), run.models[0]
    integers = scores(default, rated.records)
    exact = LanguageModel(SMOLLM, exact=True)
    with patch("segue.signals.context.group.language_model", lambda _: exact):
        floats = scores(segue.load(), rated.records)
    figures = f"{rated.spearman(integers):.3f}; {rated.spearman(floats):.3f}"
    yield [f"Spearman on {len(floats)} of OpenMEVA: integers; floats", figures]
    yield ["mean difference in score", f"{np.nanmean(np.abs(integers - floats)):.3f}"]
