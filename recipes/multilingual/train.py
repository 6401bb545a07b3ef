"""Train the network on the kept states. Resumes from its checkpoint.

python -m recipes.multilingual.train --states build/states --checkpoint build/multilingual.pt
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from recipes.multilingual.network import Network
from recipes.multilingual.states import STEP
from segue.core.order_tables import all_pairs
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MULTILINGUAL
from segue.signals.overlap import Overlap
from segue.threads import thread_count

STEPS, PAIRS_A_STEP, _STEPS_A_CHECKPOINT = 2_800, 12, 400
WINDOW_SIZES = (5, 5, 6, 8, 8)
OPENING_SHARE, NEIGHBOUR_SHARE = 0.25, 0.15
LAYER_RATE, HEAD_RATE = 2e-4, 1e-3
WARM_UP_STEPS, DECAY_SHARE = 60, 0.7


class Corpus:
    """One language's kept states, from which pairs of windows are drawn."""

    def __init__(self, path: Path) -> None:
        kept = dict(np.load(path))
        self.sizes, self.opens, self.files = kept["sizes"], kept["opens"], kept["files"]
        self.works, self.starts = kept["works"], np.cumsum(self.sizes) - self.sizes
        self.shares = np.ones(len(self.sizes))
        edges = np.cumsum(kept["lengths"])[:-1]
        self.states, self.pieces = np.split(kept["states"], edges), np.split(kept["pieces"], edges)

    def draw_pair(self, size: int, rng: np.random.Generator) -> tuple[list[int], list[bool]]:
        """The sentences of two windows, mostly of two works of one source; whether each opens."""
        odds = self.sizes * (self.sizes >= size) * self.shares
        one = rng.choice(len(odds), p=odds / odds.sum())
        odds[one] = 0
        alike = odds * (self.files == self.files[one]) * (self.works != self.works[one])
        odds = alike if alike.any() else odds
        other = rng.choice(len(odds), p=odds / odds.sum())
        following = (one + 1) % len(odds)
        if rng.random() < NEIGHBOUR_SHARE and self.sizes[following] >= size:
            other = following  # it is often on the same topic
        sentences, opens = [], []
        for text in (one, other):
            from_opening = self.opens[text] and rng.random() < OPENING_SHARE
            start = 0 if from_opening else rng.integers(self.sizes[text] - size + 1)
            sentences += range(self.starts[text] + start, self.starts[text] + start + size)
            opens.append(bool(self.opens[text] and start == 0))
        return sentences, opens


def rarity_of(corpora: Sequence[Corpus]) -> np.ndarray:
    """Each word piece's inverse sentence frequency, from 0 to 1, where it is most frequent.

    The tokenizer's own frequencies cap it, for the common words of languages that are not here.
    """
    tokenizer = json.loads((folder_of(MULTILINGUAL) / "tokenizer.json").read_bytes())
    log_shares = np.array([log_share for _, log_share in tokenizer["model"]["vocab"]])
    unseen = np.clip((-log_shares - 5) / 8, 0, 1)
    frequency = np.zeros(len(log_shares))
    for corpus in corpora:
        counts = np.bincount(np.concatenate(list(map(np.unique, corpus.pieces))), None, len(unseen))
        frequency = np.maximum(frequency, (counts - 1) / len(corpus.pieces))
    seen = np.log(np.maximum(frequency, 1e-4)) / np.log(1e-4)
    return np.where(frequency > 0, seen, unseen).astype(np.float16)


def batch(
    corpora: Sequence[Corpus], rarity: np.ndarray, size: int, rng: np.random.Generator
) -> tuple[Tensor, ...]:
    """A pair of windows from each of the corpora."""
    states, overlaps, opens = [], [], []
    for corpus in corpora:
        sentences, own = corpus.draw_pair(size, rng)
        states += [corpus.states[index] for index in sentences]
        overlap = Overlap([corpus.pieces[index] for index in sentences], rarity)
        overlaps.append(overlap.features(all_pairs(2 * size))[0].reshape(2 * size, 2 * size, -1))
        opens.append(own)
    return (
        torch.from_numpy(np.vstack(states)) * STEP,
        torch.tensor(list(map(len, states))),
        torch.from_numpy(np.array(overlaps, dtype=np.float32)),
        torch.tensor(opens),
    )


@torch.no_grad()
def measure(network: Network, batches: Sequence[tuple[Tensor, ...]]) -> tuple[float, float, float]:
    """The loss; the percent of shuffles put below the original; the tau of a rough order."""
    network.eval()
    losses, wins, taus, rng = [], [], [], np.random.default_rng(0)
    orders = torch.tensor(np.array([range(8), *(rng.permutation(8) for _ in range(60))]))
    for own in batches:
        loss, single, pair = network(*own)
        for order in (orders, orders + 8):
            before = pair[:, order[:, :, None], order[:, None], 1]
            totals = (
                single[:, order[:, 0], 2]
                + pair[:, order[:, :-1], order[:, 1:], 0].sum(-1)
                + (before - before.mT).triu(1).sum((-1, -2)) / 4
                + single[:, order[:, -1], 3]
            )
            wins.append((totals[:, 1:] < totals[:, :1]).float().mean())
            lead = pair[:, order[0, :, None], order[0], 4]
            early = (lead - lead.mT).sum(-1)
            taus.append((early[:, :, None] - early[:, None]).sign().triu(1).sum((1, 2)).mean() / 28)
        losses.append(loss)
    network.train()
    return float(np.mean(losses)), 100 * float(np.mean(wins)), float(np.mean(taus))


def train(states: Path, checkpoint: Path, steps: int, without: Sequence[str]) -> None:
    torch.manual_seed(0)
    paths = {path.name.partition(".")[0]: path for path in sorted(states.glob("*.train.npz"))}
    corpora = [Corpus(path) for code, path in paths.items() if code not in without]
    # A work that is translated twenty times would otherwise be learned by heart.
    translations = Counter(work for corpus in corpora for work in set(corpus.works))
    for corpus in corpora:
        corpus.shares = np.array([translations[work] for work in corpus.works]) ** -0.7
    sizes = np.array([corpus.sizes @ corpus.shares for corpus in corpora])
    rarity, rng = rarity_of(corpora), np.random.default_rng(0)
    dev = {code: Corpus(states / f"{code}.dev.npz") for code in paths}
    dev_batches = {code: batch([own] * 36, rarity, 8, rng) for code, own in dev.items()}
    network = Network()
    with torch.no_grad():
        some = [own for corpus in corpora for own in corpus.states[:: len(corpus.states) // 30]]
        lengths = torch.tensor(list(map(len, some)))
        tuned = network.layers(torch.from_numpy(np.vstack(some)) * STEP, lengths)
        network.pooling.centre = tuned.mean(0)
    heads = [own for name, own in network.named_parameters() if not name.startswith("layers")]
    optimiser = torch.optim.AdamW(
        [{"params": network.layers.parameters(), "weight_decay": 0.02}, {"params": heads}],
        betas=(0.9, 0.98),
        weight_decay=0.1,
        fused=True,
    )
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]

    recent = []
    for step in range(done + 1, steps + 1):
        scale = min(step / WARM_UP_STEPS, 1, (steps - step + 1) / (DECAY_SHARE * steps))
        for group, rate in zip(optimiser.param_groups, (LAYER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * scale
        rng = np.random.default_rng(step)
        drawn = [corpora[i] for i in rng.choice(len(sizes), PAIRS_A_STEP, p=sizes / sizes.sum())]
        loss = network(*batch(drawn, rarity, int(rng.choice(WINDOW_SIZES)), rng))[0]
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        recent.append(loss.item())
        if step % _STEPS_A_CHECKPOINT == 0 or step == steps:
            found = {code: measure(network, [own]) for code, own in dev_batches.items()}
            dev_loss, right, tau = np.mean(list(found.values()), 0)
            print(
                f"step {step}  {time.process_time():.0f} s  loss "
                f"{np.mean(recent[-_STEPS_A_CHECKPOINT:]):.3f}  "
                f"dev {dev_loss:.3f} {right:.1f}% tau {tau:.3f}  "
                + " ".join(f"{code} {own:.1f}" for code, (_, own, _) in found.items()),
                flush=True,
            )
            state = {
                "network": network.state_dict(),
                "optimiser": optimiser.state_dict(),
                "step": step,
                "rarity": torch.from_numpy(rarity),
            }
            torch.save(state, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--states", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--without", nargs="*", default=[], help="languages to leave out")
    arguments = parser.parse_args()
    torch.set_num_threads(thread_count())
    train(arguments.states, arguments.checkpoint, arguments.steps, arguments.without)
