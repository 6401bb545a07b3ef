"""Fine-tune MiniLM and its heads on windows of prose. Resumes from its checkpoint.

python -m recipes.light.finetune --data DIR --checkpoint build/encoder.pt
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn

from recipes.light import DEFINITE_PIECES
from recipes.light.losses import contrast_loss, window_loss
from recipes.light.network import MAX_PIECES, Encoder, Heads
from recipes.prose import Text, read_prose
from segue.annotation.normalise import normalise
from segue.core.order_tables import all_pairs
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MINILM
from segue.pretrained.word_pieces import split_pieces
from segue.signals.overlap import Overlap

STEPS = 7_000
PAIRS_A_STEP = 4
WINDOW_SIZES = (5, 6, 8, 8, 9, 10)
OPENING_SHARE = 0.35
NEIGHBOUR_SHARE = 0.35
ENCODER_RATE, HEAD_RATE = 1.5e-4, 1e-3
WARM_UP_STEPS, DECAY_SHARE = 150, 0.5
VOCABULARY_SIZE = 30_522

Pieces = list[NDArray[np.int64]]


class Window(NamedTuple):
    pieces: Pieces
    opens: bool
    closes: bool


class Windows:
    """Draws pairs of windows from one file: genres, then files, by the root of their size."""

    def __init__(self, files: dict[str, list[Text]]) -> None:
        self.files = [
            [text for text in texts if len(text.sentences) >= 4] for texts in files.values()
        ]
        self.pieces = {text.id: pieces_of(text) for texts in self.files for text in texts}
        lengths = [np.array([len(text.sentences) for text in texts]) for texts in self.files]
        self.text_odds = [length / length.sum() for length in lengths]
        genres = np.array([texts[0].genre for texts in self.files])
        same_genre = genres[:, None] == genres[None]
        size = np.array([length.sum() for length in lengths], dtype=float)
        odds = np.sqrt(same_genre @ size) * size**0.8 / (same_genre @ size**0.8)
        self.file_odds = odds / odds.sum()

    def rarity(self) -> NDArray[np.float32]:
        """Each word piece's inverse sentence frequency, scaled to [0, 1]."""
        sentences = [ids for pieces in self.pieces.values() for ids in pieces]
        counts = Counter(piece for ids in sentences for piece in set(ids.tolist()))
        frequency = np.array([counts[piece] + 1 for piece in range(VOCABULARY_SIZE)])
        return np.asarray(1 - np.log(frequency) / np.log(len(sentences) + 1), dtype=np.float32)

    def draw_pair(self, rng: np.random.Generator) -> tuple[Window, Window]:
        file = rng.choice(len(self.files), p=self.file_odds)
        texts = self.files[file]
        one, other = rng.choice(len(texts), 2, replace=False, p=self.text_odds[file])
        if rng.random() < NEIGHBOUR_SHARE:  # the next record is often on the same topic
            other = (one + 1) % len(texts)
        return self._draw(texts[one], rng), self._draw(texts[other], rng)

    def _draw(self, text: Text, rng: np.random.Generator) -> Window:
        pieces = self.pieces[text.id]
        size = min(len(pieces), rng.choice(WINDOW_SIZES))
        share = OPENING_SHARE * min(1, 25 / len(pieces))  # or long texts' openings are memorised
        start = 0 if text.opens and rng.random() < share else rng.integers(len(pieces) - size + 1)
        return Window(
            pieces[start : start + size],
            opens=text.opens and start == 0,
            closes=text.closes and start + size == len(pieces),
        )


def pieces_of(text: Text) -> Pieces:
    return split_pieces([normalise(sentence.text) for sentence in text.sentences], MAX_PIECES)[0]


class Network(nn.Module):
    rarity: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(load_file(folder_of(MINILM) / "model.safetensors"))
        self.heads = Heads()
        self.register_buffer("rarity", torch.zeros(VOCABULARY_SIZE))

    def forward(self, pairs: list[tuple[Window, Window]]) -> Tensor:
        groups = [one.pieces + other.pieces for one, other in pairs]
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            vectors = self.encoder([ids for group in groups for ids in group])
        losses = []
        for windows, group, own in zip(
            pairs, groups, vectors.split(list(map(len, groups))), strict=True
        ):
            overlap = Overlap(group, self.rarity.numpy(), DEFINITE_PIECES)
            shared, _ = overlap.features(all_pairs(len(group)))
            overlap = torch.from_numpy(shared).float().view(len(group), len(group), -1)
            single, pair = self.heads(own, overlap)
            cut = len(windows[0].pieces)
            losses.append(2 * contrast_loss(pair, cut))
            for window, span in zip(windows, (slice(cut), slice(cut, None)), strict=True):
                losses.append(
                    window_loss(single[span], pair[span, span], window.opens, window.closes)
                )
        return torch.stack(losses).sum() / (2 * len(pairs))


def finetune(data: Path, checkpoint: Path, steps: int, without_genre: str | None = None) -> Network:
    torch.manual_seed(0)
    files = {
        name: [text for text in texts if not text.reserved]
        for name, texts in read_prose(data, "train").items()
        if texts[0].genre != without_genre
    }
    train, dev = Windows(files), Windows(read_prose(data, "dev"))
    dev_rng = np.random.default_rng(0)
    dev_batches = [[dev.draw_pair(dev_rng) for _ in range(PAIRS_A_STEP)] for _ in range(25)]
    network = Network()
    network.rarity = torch.from_numpy(train.rarity())
    rates = (ENCODER_RATE, HEAD_RATE)
    optimiser = torch.optim.AdamW(
        [{"params": part.parameters()} for part in (network.encoder, network.heads)],
        betas=(0.9, 0.98),
        weight_decay=0.02,
        fused=True,
    )
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]

    started, recent = time.monotonic(), []
    for step in range(done + 1, steps + 1):
        scale = min(step / WARM_UP_STEPS, 1, (steps - step + 1) / (DECAY_SHARE * steps))
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * scale
        rng = np.random.default_rng(step)
        loss = network([train.draw_pair(rng) for _ in range(PAIRS_A_STEP)])
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        recent.append(loss.item())
        if step % 100 == 0 or step == steps:
            report = f"step {step}  {time.monotonic() - started:.0f} s  loss {np.mean(recent):.3f}"
            recent = []
            if step % 500 == 0 or step == steps:
                with torch.no_grad():
                    report += (
                        f"  dev {np.mean([network(batch).item() for batch in dev_batches]):.3f}"
                    )
            print(report, flush=True)
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "step": step}, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--without-genre", help="leave a genre out, for the ablation")
    arguments = parser.parse_args()
    arguments.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    finetune(arguments.data, arguments.checkpoint, arguments.steps, arguments.without_genre)
