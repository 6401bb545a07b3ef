"""Time as a multiple of a peer's in the same run, what the integers cost, and memory."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast
from unittest.mock import patch

import numpy as np

import segue
from benchmarks.default.run import Rows, Run, scores
from recipes.default.rated import read_rated
from segue.pretrained.decoder.language_model import LanguageModel
from segue.threads import thread_count

FIRST_RELEASE = Path(__file__).parents[2] / "tests" / "released" / "saved" / "context-1"
"""A model that reads as release 0.1 did."""
_REPEATS, _SEQUENCE, _LONG_TEXT = 3, 192, 150
_MEASURING = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def rows(run: Run) -> Rows:
    model, light = run.models
    sentences = [sentence for window in run.prose_windows() for sentence in window]
    page = sentences[: np.searchsorted(np.cumsum([len(s.split()) for s in sentences]), 500) + 1]
    verbs: dict[str, Callable[[segue.Model], object]] = {
        "score of 500 words": lambda own: own.score(page),
        "order of 8 sentences": lambda own: own.order(sentences[:8]),
    }
    first = segue.load(FIRST_RELEASE)
    for name, verb in verbs.items():
        ours, old, quick = (_seconds(partial(verb, m), m) for m in (model, first, light))
        yield [
            f"{name}: seconds; times as fast as 0.1; as {light.name}",
            f"{ours:.1f}; {old / ours:.2f}; {quick / ours:.2f}",
        ]
    yield _peak_memory(model, sentences[:_LONG_TEXT])


def integers(run: Run) -> Rows:
    yield _beside_pytorch(run.models[0], [s for window in run.prose_windows() for s in window])
    yield from _beside_floats(run)


def _language_model(model: segue.Model) -> Any:
    context = cast(Any, model.scorer).groups.get("context")
    return context and context.reader.model


def _seconds(work: Callable[[], object], model: segue.Model) -> float:
    """Processor time: the best of a few runs, with nothing cached from the one before."""
    times = []
    for _ in range(_REPEATS):
        if reader := _language_model(model):
            reader.forget()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _beside_pytorch(model: segue.Model, page: list[str]) -> list[object]:
    import torch
    from transformers import AutoModelForCausalLM

    torch.set_num_threads(thread_count())
    reader = _language_model(model)
    network = AutoModelForCausalLM.from_pretrained(
        reader.row.name, revision=reader.row.revision, dtype=torch.float32
    )
    tokens = reader.tokens(" ".join(page))[:_SEQUENCE]

    @torch.inference_mode()
    def theirs() -> object:
        """What Segue takes from a pass too: log-probabilities and their entropy."""
        log_odds = network(torch.tensor([tokens])).logits.log_softmax(-1)
        return (log_odds.exp() * log_odds).sum(-1)

    ours, peer = _seconds(lambda: reader.read([(tokens,)]), model), _seconds(theirs, model)
    rate = f"{peer / ours:.2f} ({len(tokens) / ours:.0f} tokens/s a core)"
    return ["the language model's rate, as a multiple of PyTorch's", rate]


def _peak_memory(model: segue.Model, sentences: list[str]) -> list[object]:
    """On Linux, which counts it in KiB. A child inherits its parent's peak, so a small process
    stands between."""
    command = [sys.executable, "-c", _MEASURING, sys.executable, "-m", "segue"]
    command += ["score", "-", "--split", "lines", "--model", model.name]
    done = subprocess.run(
        command, input="\n".join(sentences).encode(), check=True, capture_output=True
    )
    peak = int(done.stdout.split()[-1]) / 2**20
    return [f"peak memory on {len(sentences)} sentences", f"{peak:.2f} GiB"]


def _beside_floats(run: Run) -> Rows:
    rated, default = read_rated(run.data, "openmeva-roc", run.size(20)), run.models[0]
    integers = scores(default, rated.records)
    exact = LanguageModel(_language_model(default).row, exact=True)
    with patch("segue.signals.context.group.language_model", lambda *_: exact):
        floats = scores(segue.load(default.name), rated.records)
    figures = f"{rated.spearman(integers):.3f}; {rated.spearman(floats):.3f}"
    yield [f"Spearman on {len(floats)} of OpenMEVA: integers; floats", figures]
    yield ["mean difference in score", f"{np.nanmean(np.abs(integers - floats)):.3f}"]
