"""What users rely on beside accuracy: real text is not called disjointed, and junk is."""

from itertools import islice

import numpy as np
from scipy.stats import spearmanr

from benchmarks.default.orders import shuffled
from benchmarks.default.run import Rows, Run, mean, scores
from recipes.default.passages import cut, seeded, sources
from recipes.rewording import shuffled_words
from segue.annotation.sentences import split_text
from segue.core.results import UNEVEN_FROM
from segue.languages.english import ENGLISH
from segue.pretrained.rows import SMOLLM
from segue.reading.record import Record

LENGTHS = (3, 5, 8, 15, 30, 60)
_GIVEN, _CONTINUED, _NEW_TOKENS = 3, 3, 100


def bands(run: Run) -> Rows:
    sets = {
        **run.windows,
        "all real windows": [window for own in run.windows.values() for window in own],
        "shuffles of prose/": [other for text in run.prose_windows() for other in shuffled(text)],
    }
    for name, texts in sets.items():
        shares = (100 * np.mean(scores(model, texts) < UNEVEN_FROM) for model in run.models)
        yield [name, len(texts), *(f"{share:.0f}" for share in shares)]


def lengths(run: Run) -> Rows:
    """The same texts cut at each length, so that genre plays no part."""
    texts = []
    for own in list(sources(run.data, "test").values())[::2]:
        documents = (source.document() for source in own)
        texts += islice((d for d in documents if len(d) >= LENGTHS[-1]), run.size(1))
    records = [Record(document=cut(text, length)) for text in texts for length in LENGTHS]
    tables = [scores(model, records).reshape(len(texts), -1) for model in run.models]
    for at, length in enumerate(LENGTHS):
        medians = (f"{np.median(table[:, at]):.2f}" for table in tables)
        yield [f"median score at {length} sentences", len(texts), *medians]
    each = (spearmanr(LENGTHS * len(texts), table.ravel()).statistic for table in tables)
    yield ["Spearman with length", len(records), *(f"{value:.2f}" for value in each)]


def junk(run: Run) -> Rows:
    real, bases = run.prose_windows(), [text[:5] for text in run.prose_windows(run.size(2))]
    words, rng = " ".join(map(" ".join, real)).replace(".", "").split(), seeded("junk")
    kinds = {
        "word salad": [
            [shuffled_words(" ".join(rng.choice(words, 14)), rng) for _ in text] for text in bases
        ],
        "shuffled words": [[shuffled_words(s, rng) for s in text] for text in bases],
        "one sentence five times": [[text[0]] * 5 for text in bases],
    }
    lines = [np.quantile(scores(model, real), 0.05) for model in run.models]
    for name, texts in kinds.items():
        below = (scores(m, texts) < line for m, line in zip(run.models, lines, strict=True))
        yield [name, len(texts), *(f"{100 * own.mean():.0f}" for own in below)]


def continuations(run: Run) -> Rows:
    """Three real sentences, and three more by the language model itself."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    texts = run.prose_windows(run.size(3))
    tokenizer = AutoTokenizer.from_pretrained(
        SMOLLM.name, revision=SMOLLM.revision, padding_side="left"
    )
    tokenizer.pad_token = tokenizer.eos_token
    network = AutoModelForCausalLM.from_pretrained(
        SMOLLM.name, revision=SMOLLM.revision, dtype=torch.float32
    )
    given = tokenizer([" ".join(t[:_GIVEN]) for t in texts], padding=True, return_tensors="pt")
    ways = {
        "greedy": {"do_sample": False},
        "sampled": {"do_sample": True, "top_k": 0, "top_p": 0.95},
    }
    for name, way in ways.items():
        torch.manual_seed(0)
        made = network.generate(**given, max_new_tokens=_NEW_TOKENS, **way)
        pairs = []
        for text, tokens in zip(texts, made[:, given["input_ids"].shape[1] :], strict=True):
            written = " ".join(tokenizer.decode(tokens, skip_special_tokens=True).split())
            if more := [s.text for s in split_text(written, ENGLISH)][:-1][:_CONTINUED]:
                pairs += [[*text[:_GIVEN], *more], text[: _GIVEN + len(more)]]
        each = (scores(model, pairs) for model in run.models)
        yield [name, len(pairs) // 2, *(mean(own[::2] > own[1::2]) for own in each)]
