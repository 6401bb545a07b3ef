"""What is trained on top of the frozen layers: two more layers, a sentence's vector, the
alignment of two sentences' word pieces, and `light`'s heads."""

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from recipes.light.losses import contrast_loss, window_loss
from recipes.light.network import WIDTH, Heads, Layer, pack
from recipes.multilingual.states import FROZEN_LAYERS
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MULTILINGUAL
from segue.signals.encoder import FADING
from segue.signals.overlap import N_OVERLAP_FEATURES
from segue.signals.pairs.alignment import SHARPNESS, UNMATCHED

TUNED_LAYERS, CUES, ALIGNED = 2, 256, 48
DROPOUT = 0.3


class TunedLayers(nn.ModuleList):
    def __init__(self) -> None:
        with safe_open(folder_of(MULTILINGUAL) / "model.safetensors", "pt") as file:
            weights = {n: file.get_tensor(n) for n in file.keys() if "layer." in n}  # noqa: SIM118
        numbers = range(FROZEN_LAYERS, FROZEN_LAYERS + TUNED_LAYERS)
        super().__init__(Layer(weights, f"encoder.layer.{number}") for number in numbers)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        spans = np.split(np.arange(len(states)), lengths.cumsum(0)[:-1].tolist())
        index, _, owners = map(torch.from_numpy, pack(spans))
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -1e4)
        rows = states[index]
        for layer in self:
            rows = layer(rows, mask)
        in_turn = index.masked_fill(owners < 0, len(states)).flatten().argsort()[: len(states)]
        return rows.flatten(0, 1).index_select(0, in_turn)


class Alignment(nn.Module):
    """`segue.signals.pairs.alignment` computes the same, and says why."""

    def __init__(self) -> None:
        super().__init__()
        self.roles = nn.Linear(WIDTH, 4 * ALIGNED)  # query, key, own, offered
        with torch.no_grad():
            query, key, _, _ = self.roles.weight.split(ALIGNED)
            key.copy_(nn.init.orthogonal_(query))
            self.roles.bias.zero_()[2 * ALIGNED : 3 * ALIGNED] = -0.7

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """`lengths` has a row for each group of sentences. Gives groups by earlier by later."""
        roles = self.roles(functional.dropout(states, DROPOUT / 3, self.training))
        groups = roles.split(lengths.sum(1).tolist())
        found = torch.stack(list(map(self._matched, groups, lengths)))
        return torch.cat([found, found.transpose(1, 2)], -1)

    def _matched(self, roles: Tensor, lengths: Tensor) -> Tensor:
        query, key, own, offered = roles.split(ALIGNED, 1)
        query, key = functional.normalize(query), functional.normalize(key)
        sides = pad_sequence(torch.cat([key, offered], 1).split(lengths.tolist()), True)
        key, offered = functional.pad(sides, (0, 0, 1, 0))[None].split(ALIGNED, -1)
        mask = torch.where(torch.arange(key.shape[2]) > lengths[:, None], -1e4, 0.0)
        mask[:, 0] = UNMATCHED
        query = query.expand(1, len(lengths), -1, -1)
        attend = functional.scaled_dot_product_attention
        matches = attend(query, key, offered, mask[None, :, None], scale=SHARPNESS)[0]
        member = torch.repeat_interleave(lengths) == torch.arange(len(lengths))[:, None]
        return (member.float() @ (own + matches).relu()).log1p()


class Pooling(nn.Module):
    """Word pieces' states -> a vector for the sentence's place, beside one for its topic.

    A mean drowns the few words that say where a sentence stands, such as "however" and "he". So
    a layer first picks out cues, which are counted in the whole sentence and in its opening.
    """

    centre: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(WIDTH))
        self.cues = nn.Linear(WIDTH, CUES)
        self.place = nn.Linear(2 * WIDTH + 2 * CUES, WIDTH)
        self.topic = nn.Linear(WIDTH, WIDTH)
        with torch.no_grad():
            self.cues.bias.fill_(-0.5)
            self.topic.weight.copy_(torch.eye(WIDTH))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """`states` holds the sentences one after another."""
        starts = lengths.cumsum(0) - lengths
        owner = torch.repeat_interleave(lengths)
        fading = torch.exp((starts[owner] - torch.arange(len(states))) / FADING)[:, None]

        def summed(values: Tensor) -> Tensor:
            return values.new_zeros(len(lengths), values.shape[1]).index_add(0, owner, values)

        cues = self.cues(states).relu()
        mean = summed(states) / lengths[:, None] - self.centre
        pools = [mean, states[starts + 1], summed(cues).log1p(), summed(cues * fading)]
        place = self.place(functional.dropout(torch.cat(pools, 1), DROPOUT, self.training))
        topic = self.topic(functional.dropout(mean, DROPOUT / 2, self.training))
        return torch.cat([place.tanh(), topic], 1)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers, self.pooling = TunedLayers(), Pooling()
        self.alignment, self.heads = Alignment(), Heads(N_OVERLAP_FEATURES + 2 * ALIGNED)

    def forward(
        self, states: Tensor, lengths: Tensor, overlap: Tensor, opens: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Pairs of windows of one size -> the loss, and the heads' outputs."""
        states = self.layers(states, lengths)
        vectors = self.pooling(states, lengths).view(len(opens), -1, 2 * WIDTH)
        aligned = self.alignment(states - self.pooling.centre, lengths.view(len(opens), -1))
        single, pair = torch.vmap(self.heads)(vectors, torch.cat([overlap, aligned], -1))
        size = vectors.shape[1] // 2
        order = [
            torch.vmap(window_loss)(single[:, at], pair[:, at, at], own, torch.zeros_like(own))
            for at, own in zip((slice(size), slice(size, None)), opens.T, strict=True)
        ]
        contrast = torch.vmap(contrast_loss, (0, None))(pair, size)
        loss = (sum(order) / 2 + contrast).mean() + 0.3 * _topic_loss(vectors[..., WIDTH:], size)
        return loss, single, pair

    def arrays(self) -> dict[str, np.ndarray]:
        """By the names that `segue.signals` reads."""
        tuned = {str(FROZEN_LAYERS + at): layer for at, layer in enumerate(self.layers)}
        parts = {"layers": nn.ModuleDict(tuned), "pooling": self.pooling, "heads": self.heads}
        tensors = nn.ModuleDict(parts).state_dict() | self.alignment.state_dict(prefix="pooling.")
        return {name: own.numpy().astype(np.float16) for name, own in tensors.items()}


def _topic_loss(topics: Tensor, size: int) -> Tensor:
    """Gives the cosine one scale in every language: over 0.2 in one text, under it between two."""
    unit = functional.normalize(topics, dim=-1)
    odds = 8 * (unit @ unit.mT - 0.2)
    within = torch.cat([odds[:, :size, :size], odds[:, size:, size:]])
    upper = torch.ones(size, size, dtype=torch.bool).triu(1)
    between = odds[:, :size, size:]
    return functional.softplus(-within[:, upper]).mean() + functional.softplus(between).mean()
