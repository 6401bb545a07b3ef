"""Train the bundled coreference resolver on GUM's training split.

python -m recipes.coreference.train --data DIR
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.coreference.gum import found_spans, gold_mentions, match, read_gum, reparsed
from recipes.coreference.scoring import conll_scores, resolver_labels
from recipes.coreference.words import word_arrays
from segue.annotation.annotator import Annotator
from segue.annotation.coreference.candidates import RANK_BANDS, Candidates, read_in
from segue.annotation.coreference.lexicon import Lexicon
from segue.annotation.coreference.pairs import PairFeatures
from segue.annotation.coreference.profiles import Profile, profiles_of
from segue.annotation.coreference.resolver import BUNDLED, Resolver
from segue.core.arrays import Arrays
from segue.core.document import Document
from segue.languages import ENGLISH

MENTION_WIDTH, PAIR_WIDTH = 96, 64
LEAST_DOCUMENTS_A_CUE = 5
EPOCHS, BATCH_MENTIONS, LEARNING_RATE, WEIGHT_DECAY = 3, 256, 6e-3, 0.05
# Words are soon learned by heart, while agreement and syntax are slow to be learned.
PACES = {"cue": 0.5, "pair": 4}
CUE_DROPOUT, STATE_DROPOUT, HIDING = 0.15, 0.2, 0.7
THRESHOLDS = (-2.0, -1.5, -1.0, -0.5, 0.0)


class Example(NamedTuple):
    """One parse of one document. Each row is a mention, each column one of its candidates."""

    cues: Tensor
    meanings: Tensor
    earlier: Tensor
    sentence_bands: Tensor
    pairs: Tensor
    is_right: Tensor
    is_pronoun: Tensor


class Network(nn.Module):
    """`Antecedents` computes the same from the exported arrays."""

    def __init__(self, n_cues: int, n_meanings: int, n_pair_features: int) -> None:
        super().__init__()

        def initial(*shape: int, scale: float) -> nn.Parameter:
            return nn.Parameter(torch.randn(shape) * scale)

        self.cue = initial(n_cues, MENTION_WIDTH, scale=0.05)
        self.meaning = initial(n_meanings, MENTION_WIDTH, scale=0.1)
        self.anaphor = initial(MENTION_WIDTH, PAIR_WIDTH, scale=0.1)
        self.antecedent = initial(MENTION_WIDTH, PAIR_WIDTH, scale=0.1)
        self.pair = initial(n_pair_features, PAIR_WIDTH, scale=0.15)
        self.bias = initial(PAIR_WIDTH, scale=0)
        self.new = initial(MENTION_WIDTH, scale=0.05)
        self.any_band = initial(PAIR_WIDTH, 1, scale=0.1)
        self.band = initial(PAIR_WIDTH, int(RANK_BANDS[-1]) + 1, scale=0.01)

    def loss(self, example: Example, rows: slice) -> Tensor:
        """The negative log of the probability of all right antecedents together."""
        kept = torch.rand(example.cues.shape) > CUE_DROPOUT
        present = ((example.cues >= 0) & kept) / (1 - CUE_DROPOUT)
        cues = functional.embedding_bag(
            example.cues.clamp(0), self.cue, mode="sum", per_sample_weights=present
        )
        states = functional.dropout((cues + example.meanings @ self.meaning).relu(), STATE_DROPOUT)
        earlier, is_right = example.earlier[rows], example.is_right[rows]
        # A pronoun's easiest antecedent is the pronoun before it. So that it also learns to find
        # its noun, other pronouns are often hidden from it.
        pronouns = example.is_pronoun[earlier] & example.is_pronoun[rows, None]
        must_find_noun = (is_right & ~pronouns).any(1) & (torch.rand(len(earlier)) < HIDING)
        earlier = earlier.masked_fill(pronouns & must_find_noun[:, None], -1)
        hidden = (
            example.pairs[rows].float() @ self.pair
            + (states[rows] @ self.anaphor + self.bias)[:, None]
            + functional.embedding(earlier.clamp(0), states @ self.antecedent)
        )
        bands = torch.stack([example.sentence_bands[rows], _RANK_BANDS.expand_as(earlier)], -1)
        scores = (hidden.relu() @ (self.any_band + self.band)).gather(-1, bands).sum(-1)
        scores = torch.column_stack(
            [scores.masked_fill(earlier < 0, -1e4), states[rows] @ self.new]
        )
        is_right = torch.column_stack([is_right, ~is_right.any(1)])
        return (scores.logsumexp(1) - scores.masked_fill(~is_right, -1e4).logsumexp(1)).sum()

    def exported(self) -> Arrays:
        weights = dict(self.state_dict())
        weights["band"] = weights["band"] + weights.pop("any_band")
        return {name: value.numpy().astype(np.float16) for name, value in weights.items()}


_RANK_BANDS = torch.tensor(RANK_BANDS)


def common_cues(documents: Sequence[Sequence[Profile]]) -> np.ndarray:
    counts = Counter(cue for own in documents for cue in {c for p in own for c in p.cues})
    return np.array(sorted(cue for cue, n in counts.items() if n >= LEAST_DOCUMENTS_A_CUE))


def example(
    document: Document, gold: Document, profiles: Sequence[Profile], lexicon: Lexicon
) -> Example:
    counts = np.array([len(sentence.mentions) for sentence in document.sentences])
    reading = read_in(np.arange(len(document))[None], counts)
    meanings = lexicon.meanings(profiles)
    features = PairFeatures(profiles, reading.position, meanings)
    earlier, bands = Candidates(reading, features.heads).of(reading.mention)
    pairs = features.of(np.repeat(reading.mention, earlier.shape[1]), earlier.ravel())
    spans, names = zip(*gold_mentions(gold), strict=True)
    matched = match(found_spans(document, gold), spans)
    chains = np.array([names[matched[i]] if i in matched else f"-{i}" for i in reading.mention])
    cues = [torch.tensor(row, dtype=torch.long) for row in lexicon.cues(profiles).tolil().rows]
    return Example(
        nn.utils.rnn.pad_sequence(cues, batch_first=True, padding_value=-1),
        torch.tensor(np.hstack(meanings)),
        torch.tensor(earlier),
        torch.tensor(bands),
        torch.tensor(pairs.reshape(*earlier.shape, -1), dtype=torch.bfloat16),
        torch.tensor((chains[:, None] == chains[earlier]) & (earlier >= 0)),
        torch.tensor([profile.is_pronoun for profile in profiles]),
    )


def fit(examples: Sequence[Example], n_cues: int) -> Arrays:
    torch.manual_seed(0)
    network = Network(n_cues, examples[0].meanings.shape[-1], examples[0].pairs.shape[-1])
    batches = [
        (own, slice(start, start + BATCH_MENTIONS))
        for own in examples
        for start in range(0, len(own.cues), BATCH_MENTIONS)
    ]
    groups = [
        {"params": [own], "lr": LEARNING_RATE * PACES.get(name, 1)}
        for name, own in network.named_parameters()
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [group["lr"] for group in groups], EPOCHS * len(batches), pct_start=0.1
    )
    for _ in range(EPOCHS):
        for index in torch.randperm(len(batches)).tolist():
            optimiser.zero_grad()
            (network.loss(*batches[index]) / BATCH_MENTIONS).backward()
            optimiser.step()
            schedule.step()
    return network.exported()


def with_best_threshold(arrays: Arrays, gold: Sequence[Document]) -> Arrays:
    """How much better than no antecedent a candidate must be, chosen on the development split."""
    documents = reparsed(gold)

    def conll(candidate: Arrays) -> float:
        resolver = Resolver(candidate)
        f1 = conll_scores(gold, documents, [resolver_labels(resolver, d) for d in documents])
        print(f"threshold {candidate['threshold']}: CoNLL F1 {f1['CoNLL']:.1f}")
        return f1["CoNLL"]

    return max((arrays | {"threshold": np.array(t, np.float16)} for t in THRESHOLDS), key=conll)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=BUNDLED / "en.npz")
    parser.add_argument("--no-vectors", action="store_true", help="to measure what they add")
    options = parser.parse_args()
    gold = read_gum(options.data, "train")
    # Each text is seen in spaCy's parse and in its gold one, so that CoNLL-U input works too.
    documents = reparsed(gold) + Annotator(ENGLISH).annotate(gold)
    profiles = [[p for s in d.sentences for p in profiles_of(s)] for d in documents]
    arrays = {"cues": common_cues(profiles), **word_arrays()}
    if options.no_vectors:
        arrays["word_vectors"][:], arrays["word_genders"][:] = 0, 33
    lexicon = Lexicon(arrays)
    examples = [example(*own, lexicon) for own in zip(documents, gold * 2, profiles, strict=True)]
    arrays |= fit(examples, len(arrays["cues"]))
    arrays = with_best_threshold(arrays, read_gum(options.data, "dev"))
    options.output.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(options.output, **arrays)


if __name__ == "__main__":
    main()
