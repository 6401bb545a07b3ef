"""Gathers chains for one run of the decoder. What shares a run changes its cost, and no digit."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from segue.pretrained.decoder.run import Chain, KVCache

_NEW_TOKENS = 192  # enough to pay for fetching the weights from memory
_KEYS = 3072
_PADDING = 5000  # pairs of a query and a key; about what a run of its own costs


@dataclass
class Batch:
    chains: dict[Chain, int] = field(default_factory=dict)
    """Each with the number of new tokens that it is the first to hold."""
    known: dict[Chain, KVCache] = field(default_factory=dict)
    new: set[Chain] = field(default_factory=set)

    def has_room_for(self, chain: Chain, known: Mapping[Chain, KVCache]) -> bool:
        """Attention pads every chain to the most queries and the most keys of any."""
        grown = self._with(chain, known)
        keys, queries = [sum(map(len, own)) for own in grown], list(grown.values())
        needed = sum(asking * seen for asking, seen in zip(queries, keys, strict=True))
        return (
            sum(self.chains.values()) < _NEW_TOKENS
            and len(keys) * max(keys) <= _KEYS
            and len(keys) * max(keys) * max(queries) - needed <= _PADDING
        )

    def add(self, chain: Chain, known: Mapping[Chain, KVCache]) -> None:
        self.chains = self._with(chain, known)
        self.new.update(self._unread(chain, known))
        self.known |= known

    def _with(self, chain: Chain, known: Mapping[Chain, KVCache]) -> dict[Chain, int]:
        """A chain that goes on from the last takes its place."""
        chains, queries = dict(self.chains), sum(len(s[-1]) for s in self._unread(chain, known))
        if chains and chain[: len(last := next(reversed(chains)))] == last:
            queries += chains.pop(last)
        return chains | {chain: queries}

    def _unread(self, chain: Chain, known: Mapping[Chain, KVCache]) -> list[Chain]:
        links = (chain[:end] for end in range(len(known) + 1, len(chain) + 1))
        return [link for link in links if link not in self.new]
