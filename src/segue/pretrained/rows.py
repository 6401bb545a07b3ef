"""A row of data for each network that Segue fetches. spaCy's pipelines stand in `languages/`.

A released row never changes, since saved models have learned from it. Add another beside it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Bert:
    """The architecture of an encoder: BERT's, or RoBERTa's."""

    layers: int
    width: int
    heads: int
    prefix: str = ""
    """What the names of its tensors begin with."""
    epsilon: float = 1e-12
    first_position: int = 0
    separators: int = 1
    """Between the two texts of a pair."""
    head: tuple[str, ...] = ()
    """Dense layers on the first token's last state. A tanh follows the first."""


@dataclass(frozen=True)
class Llama:
    """The architecture of a decoder."""

    layers: int
    width: int
    heads: int
    key_heads: int
    tapped_layers: tuple[int, int, int]
    """Those whose states are given out: the middle of a network knows most about meaning."""
    rope_base: float = 100_000.0


@dataclass(frozen=True, eq=False)
class Pretrained:
    source: Literal["huggingface", "conda-forge"]
    name: str
    revision: str
    checksums: Mapping[str, str]
    """The SHA-256 of each file. From conda-forge there is one, that of the `archive`."""
    megabytes: int
    licence: str
    folder_variable: str | None = None
    """Names a folder that holds the files, in place of any fetch."""
    architecture: Bert | Llama | None = None

    @property
    def pin(self) -> str:
        return f"{self.name}@{self.revision}"

    def __str__(self) -> str:
        return self.name


def spacy_package(name: str, version: str, sha256: str, megabytes: int, licence: str) -> Pretrained:
    """The official build: spaCy's pipelines are not on PyPI."""
    return Pretrained("conda-forge", name, version, {"archive": sha256}, megabytes, licence)


MINILM = Pretrained(
    "huggingface",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    megabytes=91,
    licence="Apache-2.0",
    folder_variable="SEGUE_MINILM_DIR",
    architecture=Bert(layers=6, width=384, heads=12),
)
MULTILINGUAL = Pretrained(
    "huggingface",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
    megabytes=480,
    licence="Apache-2.0",
    folder_variable="SEGUE_MULTILINGUAL_DIR",
    architecture=Bert(layers=12, width=384, heads=12),
)
GERMAN_BERT = Pretrained(
    "huggingface",
    "google-bert/bert-base-german-cased",
    "0b061b4f7ce140d10dce6b6bd8a77da8ec80931b",
    {
        "model.safetensors": "a89b4ca42f0a785b35a7c9da3044fdee3225424afb76a12c3c124de51a359c97",
        "tokenizer.json": "5f709ebb5a88adf9fccc25f05d7e9b41430a4ae8103017fa64fbf9030a415b90",
    },
    megabytes=439,
    licence="MIT",
    folder_variable="SEGUE_GERMAN_BERT_DIR",
    architecture=Bert(layers=12, width=768, heads=12, prefix="bert.", head=("bert.pooler.dense",)),
)
NLI = Pretrained(
    "huggingface",
    "cross-encoder/nli-MiniLM2-L6-H768",
    "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    {
        "model.safetensors": "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
        "tokenizer.json": "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6",
    },
    megabytes=330,
    licence="Apache-2.0",
    folder_variable="SEGUE_NLI_DIR",
    architecture=Bert(
        layers=6,
        width=768,
        heads=12,
        prefix="roberta.",
        epsilon=1e-5,
        first_position=2,
        separators=2,
        head=("classifier.dense", "classifier.out_proj"),
    ),
)
"""Its logits are for contradiction, entailment and neutral."""
SMOLLM = Pretrained(
    "huggingface",
    "HuggingFaceTB/SmolLM2-135M",
    "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    {
        "model.safetensors": "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
        "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    },
    megabytes=271,
    licence="Apache-2.0",
    folder_variable="SEGUE_SMOLLM_DIR",
    architecture=Llama(layers=30, width=576, heads=9, key_heads=3, tapped_layers=(11, 17, 23)),
)
SMOLLM_360M = Pretrained(
    "huggingface",
    "HuggingFaceTB/SmolLM2-360M",
    "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
    {
        "model.safetensors": "7aaff6661428bed033abba9522bec81938678642cca3181fe752b6ca9e1e540f",
        "tokenizer.json": SMOLLM.checksums["tokenizer.json"],
    },
    megabytes=726,
    licence="Apache-2.0",
    folder_variable="SEGUE_SMOLLM_360M_DIR",
    architecture=Llama(layers=32, width=960, heads=15, key_heads=5, tapped_layers=(12, 18, 25)),
)

ROWS = {row.pin: row for row in (MINILM, MULTILINGUAL, GERMAN_BERT, NLI, SMOLLM, SMOLLM_360M)}
"""By the name that a `model.json` gives them."""
