"""One run of the decoder: lays out the new tokens of several sequences, and splits the results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from segue.core.arrays import Arrays, Floats, Ints
from segue.pretrained.decoder.graph import HEAD_WIDTH, cache_names, output_names
from segue.pretrained.rows import Llama

Segment = tuple[int, ...]
"""Tokens that are read and cached together, such as a sentence's."""
Chain = tuple[Segment, ...]
"""A segment, last, and all that is read before it."""

MOST_PLACES = 1024
OPENING_TOKENS = 10
_KEY_STEP = 16  # whole vectors of the processor, so that padding never changes how a sum is taken


@dataclass(frozen=True)
class Prediction:
    """What the network made of a segment, after all that came before it."""

    log_probabilities: Floats
    expected: Floats
    """The log-probability that it expected of each token: minus its entropy there."""
    states: Floats
    """Three rows: the mean state of the opening tokens, that of all, and the last token's."""

    def to_bytes(self) -> bytes:
        return self.states.tobytes() + self.log_probabilities.tobytes() + self.expected.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes, shape: Llama) -> Self:
        size = 3 * len(shape.tapped_layers) * shape.width
        states = np.frombuffer(data, np.float16, size).reshape(3, -1)
        read, expected = np.frombuffer(data, np.float32, offset=states.nbytes).reshape(2, -1)
        return cls(read, expected, states)


@dataclass(frozen=True)
class KVCache:
    """What later tokens need of a segment."""

    keys_and_values: Floats
    last_state: Floats
    """It predicts the next segment's first token."""


def run(
    session: Any,
    shape: Llama,
    embed: Callable[[Ints], Arrays],
    chains: Sequence[Chain],
    known: Mapping[Chain, KVCache],
) -> dict[Chain, tuple[Prediction, KVCache]]:
    """Reads each segment of `chains` that is not in `known`, once however many chains share it."""
    steps = list(dict.fromkeys(p[: end + 1] for p in chains for end in range(len(p))))
    old, new = [s for s in steps if s in known], [s for s in steps if s not in known]
    ends = np.cumsum([len(step[-1]) for step in old + new])
    rows = {s: np.arange(end - len(s[-1]), end) for s, end in zip(old + new, ends, strict=True)}
    first_new = int(rows[new[0]][0])
    tokens = np.concatenate([step[-1] for step in new])
    places = np.concatenate([np.arange(len(s[-1])) + sum(map(len, s[:-1])) for s in new])
    # `last` has a blank row for the start of a text, one for each old segment, then the new tokens.
    last_row = {(): 0} | {step: 1 + at for at, step in enumerate(old)}
    shift = len(last_row) - first_new
    last_row |= {step: rows[step][-1] + shift for step in new}
    previous = np.concatenate([[last_row[s[:-1]], *(rows[s][:-1] + shift)] for s in new])
    sequences = [np.concatenate([rows[p[: end + 1]] for end in range(len(p))]) for p in chains]
    names, key_heads = cache_names(shape), shape.key_heads
    cached = np.concatenate(
        [np.zeros((len(names), 0, HEAD_WIDTH), "f"), *(known[s].keys_and_values for s in old)], 1
    )
    log_probabilities, expected, states, last, *keys_and_values = session.run(
        output_names(shape),
        {
            **embed(tokens),
            "tokens": tokens[:, None],
            "places": places[None],
            "previous_rows": previous,
            "last": np.array([np.zeros(shape.width), *(known[s].last_state for s in old)], "f"),
            **_attention_layout(shape, sequences, first_new, places),
            **dict(zip(names, cached, strict=True)),
            **_rotary_tables(shape.rope_base),
        },
    )
    results = {}
    for step in new:
        start, end = rows[step][0] - first_new, rows[step][-1] + 1 - first_new
        own = states[start:end]
        pooled = np.array(
            [own[:OPENING_TOKENS].mean(axis=0), own.mean(axis=0), own[-1]], np.float16
        )
        kept = np.array([heads[start * key_heads : end * key_heads] for heads in keys_and_values])
        results[step] = (
            Prediction(
                log_probabilities[start:end, 0].copy(), expected[start:end, 0].copy(), pooled
            ),
            KVCache(kept, last[end - 1].copy()),
        )
    return results


@cache
def _rotary_tables(base: float) -> dict[str, Floats]:
    angles = np.arange(MOST_PLACES)[:, None] * base ** -np.linspace(0, 1, HEAD_WIDTH // 2, False)
    return {"cosines": np.cos(angles).astype("f"), "sines": np.sin(angles).astype("f")}


def _attention_layout(
    shape: Llama, sequences: list[Ints], first_new: int, places: Ints
) -> dict[str, Any]:
    """Pads the sequences to one shape for attention alone. A new token asks its query in the first
    sequence that holds it, and the heads that share a key head ask theirs together."""
    heads, key_heads = shape.heads, shape.key_heads
    asked, taken = [], first_new
    for rows in sequences:
        asked.append(rows[rows >= taken] - first_new)
        taken = max(taken, rows[-1] + 1)
    most_queries = max(map(len, asked))
    most_keys = -(-max(map(len, sequences)) // _KEY_STEP) * _KEY_STEP
    queries = np.array([np.resize(rows, most_queries) for rows in asked])
    keys = np.array([np.resize(rows, most_keys) for rows in sequences])
    query_rows = queries[:, None] * heads + np.arange(heads)[:, None]
    slots = np.arange(query_rows.size).reshape(query_rows.shape)
    unseen = np.arange(most_keys) > np.tile(places[queries], heads // key_heads)[:, None, :, None]
    return {
        "query_rows": query_rows.reshape(len(sequences), key_heads, -1),
        "key_rows": keys[:, None] * key_heads + np.arange(key_heads)[:, None],
        "mask": np.where(unseen, np.float32(-1e30), np.float32(0)),
        "attended_rows": np.vstack([s[:, : len(a)].T for s, a in zip(slots, asked, strict=True)]),
    }
