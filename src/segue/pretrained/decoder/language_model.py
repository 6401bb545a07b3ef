"""Reads passages with SmolLM2, each shared beginning once, in memory that stays flat."""

from collections.abc import Iterator, Sequence
from functools import cache
from threading import Lock
from typing import Any

import ml_dtypes  # noqa: F401  teaches NumPy the bfloat16 that the weights are stored in
import numpy as np
from cachetools import LRUCache

from segue.atomic import replacing
from segue.caching import Codec, cached
from segue.core.arrays import Floats, Ints
from segue.core.cache import cache_folder
from segue.core.lazy import cached_property
from segue.pretrained.decoder.batch import Batch
from segue.pretrained.decoder.graph import GRAPH_VERSION, decoder_graph
from segue.pretrained.decoder.run import Chain, Memory, Prediction, Segment, run
from segue.pretrained.loading import tokenizer_of, weights_of
from segue.pretrained.rows import Pretrained
from segue.pretrained.runtime import start_session
from segue.progress import steps
from segue.threads import thread_count

END_OF_TEXT = 0
MOST_TOKENS = 160
"""Of one sentence. A longer one loses its middle."""
_TOKENS_KEPT = 2500  # 46 KB each
_PREDICTIONS_KEPT = 6000  # 11 KB each
_PREDICTION = Codec(Prediction.to_bytes, Prediction.from_bytes)


class LanguageModel:
    """`exact` runs it in 32-bit floats, to measure the integers against."""

    def __init__(self, row: Pretrained, exact: bool = False) -> None:
        self.row, self.exact = row, exact
        self.tokens_read = 0
        self._lock = Lock()
        self._predictions: LRUCache[Chain, Prediction] = LRUCache(_PREDICTIONS_KEPT)
        self._memories: LRUCache[Chain, Memory] = LRUCache(_TOKENS_KEPT, len)

    def tokens(self, text: str) -> Segment:
        return tuple(tokenizer_of(self.row).encode(text).ids)

    def clipped(self, text: str) -> Segment:
        tokens, tail = self.tokens(text), MOST_TOKENS // 4
        if len(tokens) <= MOST_TOKENS:
            return tokens
        return tokens[: MOST_TOKENS - tail] + tokens[-tail:]

    def read(self, chains: Sequence[Chain]) -> list[Prediction]:
        """What it makes of each chain's last segment. That follows from the chain alone."""
        kind = f"{'exact' if self.exact else 'integer'} prediction {GRAPH_VERSION} {self.row.pin}"
        return cached(kind, chains, self._read, _PREDICTION)

    def forget(self) -> None:
        with self._lock:
            self._predictions.clear()
            self._memories.clear()

    def _read(self, chains: Sequence[Chain]) -> list[Prediction]:
        with self._lock:
            found = {c: self._predictions[c] for c in chains if c in self._predictions}
        asked = set(chains)
        for batch, known in steps(self._runs(sorted(asked - found.keys()))):
            results = run(self.session, self._embed, batch, known)
            with self._lock:
                for chain, (prediction, memory) in results.items():
                    self._predictions[chain], self._memories[chain] = prediction, memory
                    self.tokens_read += len(memory)
            found |= {chain: results[chain][0] for chain in asked & results.keys()}
        return [found[chain] for chain in chains]

    def _runs(self, chains: list[Chain]) -> Iterator[tuple[list[Chain], dict[Chain, Memory]]]:
        """Sorted chains in batches, each with what is remembered of their beginnings."""
        batch = Batch()
        for chain in chains:
            if batch.chains and not batch.has_room_for(chain, self._remembered(chain, batch)):
                yield list(batch.chains), batch.known
                batch = Batch()
            batch.add(chain, self._remembered(chain, batch))
        if batch.chains:
            yield list(batch.chains), batch.known

    def _remembered(self, chain: Chain, batch: Batch) -> dict[Chain, Memory]:
        """Its beginnings, up to the first that has to be read again."""
        found = {}
        for link in (chain[:end] for end in range(1, len(chain))):
            with self._lock:
                memory = batch.known.get(link) or self._memories.get(link)
            if link in batch.new or memory is None:
                break
            found[link] = memory
        return found

    def _embed(self, tokens: Ints) -> Floats:
        return self._embeddings[tokens].astype(np.float32)

    @cached_property
    def _embeddings(self) -> Any:
        return weights_of(self.row).get_tensor("model.embed_tokens.weight")

    @cached_property
    def session(self) -> Any:
        """Threads share out rows and columns, never one sum, so no digit depends on them."""
        form = "exact" if self.exact else "integer"
        name = f"smollm2-{self.row.revision[:8]}-{form}-{GRAPH_VERSION}.onnx"
        if not (path := cache_folder() / name).exists():
            graph = decoder_graph(
                lambda n: weights_of(self.row).get_tensor(n).astype("f"), self.exact
            )
            with replacing(path) as partial:
                partial.write_bytes(graph.SerializeToString())
            del graph
        return start_session(path, thread_count())


@cache
def language_model(row: Pretrained) -> LanguageModel:
    """One for the process, whatever models use it."""
    return LanguageModel(row)
