"""Reads passages with any row whose architecture is a `Llama`, each shared beginning once."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from threading import Lock
from typing import Any, cast

import ml_dtypes  # noqa: F401  teaches NumPy the bfloat16 that the weights are stored in
import numpy as np
from cachetools import LRUCache

from segue.caching import Codec, cached
from segue.core.arrays import Arrays, Floats, Ints
from segue.core.cache import cache_folder
from segue.core.lazy import cached_property
from segue.pretrained.decoder.batch import Batch
from segue.pretrained.decoder.graph import GRAPH_VERSION, decoder_graph, rotated
from segue.pretrained.decoder.run import Chain, KVCache, Prediction, Segment, run
from segue.pretrained.integrity import is_sealed, sealing
from segue.pretrained.loading import tokenizer_of, weights_of
from segue.pretrained.rows import Llama, Pretrained
from segue.pretrained.runtime import start_session
from segue.progress import steps
from segue.threads import thread_count

END_OF_TEXT = 0
MOST_TOKENS = 160
"""Of one sentence. A longer one loses its middle."""
_TOKENS_KEPT = 2500  # 46 KB each at 135M parameters, and 82 KB at 360M
_PREDICTIONS_KEPT = 6000  # 11 KB; 17 KB


class LanguageModel:
    """With a `shortlist`, a token competes only with so many of the commonest. That spares most
    of the last layer's work, and lifts a log-probability alike in context and alone.

    `exact` runs it in 32-bit floats, to measure the integers against.
    """

    def __init__(self, row: Pretrained, shortlist: int | None = None, exact: bool = False) -> None:
        self.row, self.shortlist, self.exact = row, shortlist, exact
        self.shape = cast(Llama, row.architecture)
        self.tokens_read = 0
        self._form = f"{'exact' if exact else 'integer'}{shortlist or ''}"
        self._lock = Lock()
        self._predictions: LRUCache[Chain, Prediction] = LRUCache(_PREDICTIONS_KEPT)
        self._kv_caches: LRUCache[Chain, KVCache] = LRUCache(
            _TOKENS_KEPT * self.shape.key_heads, lambda own: own.keys_and_values.shape[1]
        )

    def tokens(self, text: str) -> Segment:
        return tuple(tokenizer_of(self.row).encode(text).ids)

    def clipped(self, text: str) -> Segment:
        tokens, tail = self.tokens(text), MOST_TOKENS // 4
        if len(tokens) <= MOST_TOKENS:
            return tokens
        return tokens[: MOST_TOKENS - tail] + tokens[-tail:]

    def read(self, chains: Sequence[Chain]) -> list[Prediction]:
        """What it makes of each chain's last segment. That follows from the chain alone."""
        kind = f"{self._form} prediction {GRAPH_VERSION} {self.row.pin}"
        codec = Codec(Prediction.to_bytes, partial(Prediction.from_bytes, shape=self.shape))
        return cached(kind, chains, self._read, codec)

    def forget(self) -> None:
        with self._lock:
            self._predictions.clear()
            self._kv_caches.clear()

    def _read(self, chains: Sequence[Chain]) -> list[Prediction]:
        with self._lock:
            found = {c: self._predictions[c] for c in chains if c in self._predictions}
        asked = set(chains)
        for batch, known in steps(self._runs(sorted(asked - found.keys()))):
            results = run(self.session, self.shape, self._embed, batch, known)
            with self._lock:
                for chain, (prediction, kv_cache) in results.items():
                    self._predictions[chain], self._kv_caches[chain] = prediction, kv_cache
                    self.tokens_read += len(chain[-1])
            found |= {chain: results[chain][0] for chain in asked & results.keys()}
        return [found[chain] for chain in chains]

    def _runs(self, chains: list[Chain]) -> Iterator[tuple[list[Chain], dict[Chain, KVCache]]]:
        """Sorted chains in batches, each with what is cached of their beginnings."""
        batch = Batch()
        for chain in chains:
            if batch.chains and not batch.has_room_for(
                chain, self._cached_beginnings(chain, batch)
            ):
                yield list(batch.chains), batch.known
                batch = Batch()
            batch.add(chain, self._cached_beginnings(chain, batch))
        if batch.chains:
            yield list(batch.chains), batch.known

    def _cached_beginnings(self, chain: Chain, batch: Batch) -> dict[Chain, KVCache]:
        """Its beginnings, up to the first that has to be read again."""
        found = {}
        for link in (chain[:end] for end in range(1, len(chain))):
            with self._lock:
                kv_cache = batch.known.get(link) or self._kv_caches.get(link)
            if link in batch.new or kv_cache is None:
                break
            found[link] = kv_cache
        return found

    def _embed(self, tokens: Ints) -> Arrays:
        rows = self._embeddings[tokens].astype(np.float32)
        targets = {"targets": rotated(rows * self._gains)} if self.shortlist else {}
        return {"embedded": rotated(rows)} | targets

    def _weight(self, name: str) -> Floats:
        return weights_of(self.row).get_tensor(name).astype(np.float32)

    @cached_property
    def _gains(self) -> Floats:
        return self._weight("model.norm.weight")

    @cached_property
    def _embeddings(self) -> Any:
        return weights_of(self.row).get_tensor("model.embed_tokens.weight")

    @cached_property
    def session(self) -> Any:
        """Threads share out rows and columns, never one sum, so no digit depends on them."""
        name = f"smollm2-{self.row.revision[:8]}-{self._form}-{GRAPH_VERSION}.onnx"
        path = cache_folder() / name
        if not is_sealed(path):
            graph = decoder_graph(self.shape, self._weight, self.exact, self.shortlist)
            with sealing(path) as unfinished:
                unfinished.write_bytes(graph.SerializeToString())
            del graph
        return start_session(path, thread_count())


_shared = cache(LanguageModel)


def language_model(row: Pretrained, shortlist: int | None = None) -> LanguageModel:
    """One for the process, whatever models use it."""
    return _shared(row, shortlist)
