"""MiniLM with heads for opening, following, preceding, belonging and closing, in PyTorch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from segue.signals.overlap import N_OVERLAP_FEATURES

WIDTH, LAYERS, ATTENTION_HEADS = 384, 6, 12
PAIR_WIDTH, PRODUCT_WIDTH = 256, 192
MAX_PIECES = 64


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()

        def filled(module: nn.Module, *names: str) -> nn.Module:
            module.load_state_dict(
                {
                    part: torch.cat([weights[f"{prefix}.{name}.{part}"] for name in names])
                    for part in ("weight", "bias")
                }
            )
            return module

        attention = [f"attention.self.{name}" for name in ("query", "key", "value")]
        self.attend = filled(nn.Linear(WIDTH, 3 * WIDTH), *attention)
        self.merge = filled(nn.Linear(WIDTH, WIDTH), "attention.output.dense")
        self.merge_norm = filled(nn.LayerNorm(WIDTH, eps=1e-12), "attention.output.LayerNorm")
        self.expand = filled(nn.Linear(WIDTH, 4 * WIDTH), "intermediate.dense")
        self.reduce = filled(nn.Linear(4 * WIDTH, WIDTH), "output.dense")
        self.reduce_norm = filled(nn.LayerNorm(WIDTH, eps=1e-12), "output.LayerNorm")

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        rows, length, _ = states.shape
        split = self.attend(states).view(rows, length, 3, ATTENTION_HEADS, -1)
        query, key, value = split.permute(2, 0, 3, 1, 4)
        attention = (query @ key.transpose(-1, -2) * query.shape[-1] ** -0.5 + mask).softmax(-1)
        attended = (attention @ value).transpose(1, 2).reshape(states.shape)
        states = self.merge_norm(states + self.merge(attended))
        return self.reduce_norm(states + self.reduce(functional.gelu(self.expand(states))))


class Encoder(nn.Module):
    """Sentences are packed side by side into rows, so that next to no work goes into padding."""

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.words = weights["embeddings.word_embeddings.weight"]  # frozen, and never saved
        self.positions = nn.Parameter(
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.norm.load_state_dict(
            {part: weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")}
        )
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{i}") for i in range(LAYERS))

    def forward(self, pieces: Sequence[NDArray[np.int64]]) -> Tensor:
        """Each sentence's first vector beside its mean vector."""
        ids, positions, owners = map(torch.from_numpy, pack(pieces))
        states = self.norm(self.words[ids] + self.positions[positions])
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -1e4)
        if torch.is_autocast_enabled("cpu"):
            mask = mask.bfloat16()
        for layer in self.layers:
            states = layer(states, mask)
        member = (owners.flatten() == torch.arange(len(pieces))[:, None]).float()
        pooling = [member * (positions.flatten() == 0), member / member.sum(1, keepdim=True)]
        with torch.autocast("cpu", enabled=False):
            return torch.cat([pool @ states.flatten(0, 1).float() for pool in pooling], dim=1)


class Heads(nn.Module):
    """`segue.signals.pairs.heads` computes the same from the exported arrays."""

    def __init__(self, n_shared: int = N_OVERLAP_FEATURES) -> None:
        super().__init__()
        self.single_hidden = nn.Linear(2 * WIDTH, PAIR_WIDTH)
        self.single = nn.Linear(PAIR_WIDTH, 4)  # opens, closes, first, last
        self.earlier = nn.Linear(2 * WIDTH, PAIR_WIDTH + PRODUCT_WIDTH)
        self.later = nn.Linear(2 * WIDTH, PAIR_WIDTH + PRODUCT_WIDTH)
        self.product = nn.Linear(PRODUCT_WIDTH, PAIR_WIDTH)
        self.overlap = nn.Linear(n_shared + 1, PAIR_WIDTH)
        self.pair_hidden = nn.Linear(PAIR_WIDTH, PAIR_WIDTH // 2)
        self.pair = nn.Linear(PAIR_WIDTH // 2, 5)  # follows, before, belongs, link, lead
        with torch.no_grad():
            # The product starts as a similarity, which the pretrained vectors already measure.
            nn.init.normal_(self.earlier.weight[PAIR_WIDTH:], std=0.08)
            self.later.weight[PAIR_WIDTH:] = self.earlier.weight[PAIR_WIDTH:]

    def forward(self, vectors: Tensor, overlap: Tensor) -> tuple[Tensor, Tensor]:
        single = self.single(self.single_hidden(vectors).relu())
        earlier, later = self.earlier(vectors)[:, None], self.later(vectors)[None]
        mean = functional.normalize(vectors[:, WIDTH:], dim=1)
        measures = torch.cat([overlap, 3 * (mean @ mean.T)[..., None]], dim=-1)
        hidden = (
            earlier[..., :PAIR_WIDTH]
            + later[..., :PAIR_WIDTH]
            + self.product(earlier[..., PAIR_WIDTH:] * later[..., PAIR_WIDTH:])
            + self.overlap(measures)
        )
        return single, self.pair(self.pair_hidden(hidden.relu()).relu())


def pack(pieces: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
    """Piece ids, positions and sentence numbers, each as rows filled longest first."""
    packed = np.zeros((3, len(pieces), MAX_PIECES), dtype=np.int64)
    packed[2] = -1
    used = np.zeros(len(pieces), dtype=np.int64)
    for sentence in sorted(range(len(pieces)), key=lambda i: -len(pieces[i])):
        length = len(pieces[sentence])
        row = int(np.argmax(used + length <= MAX_PIECES))
        span = slice(used[row], used[row] + length)
        packed[:, row, span] = pieces[sentence], np.arange(length), np.full(length, sentence)
        used[row] += length
    return packed[:, : np.count_nonzero(used)]
