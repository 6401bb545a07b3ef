"""What the encoder learns from two windows of sentences, each in its true order."""

from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

_IMPOSSIBLE = -1e4


def window_loss(
    single: Tensor, pair: Tensor, opens: bool | Tensor, closes: bool | Tensor
) -> Tensor:
    """The true order against every other order, and each head against its own question."""
    n = len(single)
    follows, before, _, link, lead = pair.unbind(-1)
    upper = torch.ones(n, n, dtype=torch.bool).triu(1)
    steps = torch.arange(n - 1)
    others = link.masked_fill(torch.eye(n, dtype=torch.bool), _IMPOSSIBLE)
    neighbours = cross_entropy(others[:-1], steps + 1) + cross_entropy(others.T[1:], steps)
    precedence = softplus(lead.T - lead)[upper].mean()
    opening = binary_cross_entropy_with_logits(single[:, 0], (torch.arange(n) == 0) * 1.0 * opens)
    # A piece that was cut short says nothing about its last sentence.
    is_last = torch.arange(n) == n - 1
    known = ~is_last | closes
    closing = binary_cross_entropy_with_logits(single[:, 1], is_last * 1.0, reduction="none")
    closing = (closing * known).sum() / known.sum()
    order = order_surprise(single[:, 2], follows, (before - before.T) * 2 / n, single[:, 3]) / n
    return order + 0.25 * neighbours + 1.0 * precedence + opening + 0.5 * closing


def contrast_loss(pair: Tensor, n_first: int) -> Tensor:
    """Gives `link` and `belongs` a scale that holds across texts, by contrast with another text."""
    n = len(pair)
    index = torch.arange(n)
    same = (index[:, None] < n_first) == (index[None] < n_first)
    distance = index[None] - index[:, None]
    adjacent, elsewhere = same & (distance == 1), same & (distance != 1) & (distance != 0)
    belongs, link = pair[..., 2], pair[..., 3]
    near = same & (distance != 0) & (distance.abs() <= 3)
    return 0.25 * (
        softplus(-link[adjacent]).mean()
        + 0.7 * softplus(link[elsewhere]).mean()
        + 0.3 * softplus(link[~same]).mean()
    ) + 0.2 * (softplus(-belongs[near]).mean() + softplus(belongs[~same]).mean())


def order_surprise(first: Tensor, follows: Tensor, before: Tensor, last: Tensor) -> Tensor:
    """Minus the log probability of the written order among all n!, summed over subsets."""
    n = len(first)
    paths = first[None] + torch.where(torch.eye(n, dtype=torch.bool), 0, _IMPOSSIBLE)
    for members, without in _subset_layers(n):
        arriving = (paths[:, :, None] + follows).logsumexp(1)
        paths = (arriving.gather(0, without) + members @ before).masked_fill(
            members == 0, _IMPOSSIBLE
        )
    written = first[0] + follows.diagonal(1).sum() + before.triu(1).sum() + last[-1]
    return (paths[0] + last).logsumexp(0) - written


@cache
def _subset_layers(n: int) -> list[tuple[Tensor, Tensor]]:
    """For each size: who is in each subset, and its row one size down with each member removed."""
    by_size = [[s for s in range(1 << n) if s.bit_count() == size] for size in range(n + 1)]
    row = {subset: index for subsets in by_size for index, subset in enumerate(subsets)}
    return [
        (
            torch.tensor([[float(s >> j & 1) for j in range(n)] for s in subsets]),
            torch.tensor(
                [[row[s ^ 1 << j] if s >> j & 1 else 0 for j in range(n)] for s in subsets]
            ),
        )
        for subsets in by_size[2:]
    ]
