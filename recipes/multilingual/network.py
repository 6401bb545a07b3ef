"""What is trained on top of the frozen layers: a sentence's vector, and `light`'s heads."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.light.losses import contrast_loss, window_loss
from recipes.light.network import WIDTH, Heads
from segue.signals.encoder import FADING

CUES = 256
DROPOUT = 0.3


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
        self.pooling, self.heads = Pooling(), Heads()

    def forward(
        self, states: Tensor, lengths: Tensor, overlap: Tensor, opens: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Pairs of windows of one size -> the loss, and the heads' outputs."""
        vectors = self.pooling(states, lengths).view(len(opens), -1, 2 * WIDTH)
        single, pair = torch.vmap(self.heads)(vectors, overlap)
        size = vectors.shape[1] // 2
        order = [
            torch.vmap(window_loss)(single[:, at], pair[:, at, at], own, torch.zeros_like(own))
            for at, own in zip((slice(size), slice(size, None)), opens.T, strict=True)
        ]
        contrast = torch.vmap(contrast_loss, (0, None))(pair, size)
        loss = (sum(order) / 2 + contrast).mean() + 0.3 * _topic_loss(vectors[..., WIDTH:], size)
        return loss, single, pair


def _topic_loss(topics: Tensor, size: int) -> Tensor:
    """Gives the cosine one scale in every language: over 0.2 in one text, under it between two."""
    unit = functional.normalize(topics, dim=-1)
    odds = 8 * (unit @ unit.mT - 0.2)
    within = torch.cat([odds[:, :size, :size], odds[:, size:, size:]])
    upper = torch.ones(size, size, dtype=torch.bool).triu(1)
    between = odds[:, :size, size:]
    return functional.softplus(-within[:, upper]).mean() + functional.softplus(between).mean()
