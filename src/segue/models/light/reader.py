"""Documents -> the evidence that the `light` scorer weighs. Training reads them the same way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segue.core.arrays import Floats
from segue.core.document import Document
from segue.core.lazy import cached_property
from segue.models.light.domain import DomainHeads
from segue.models.light.encoder import MAX_ENCODED_PIECES, Encoded, Encoder
from segue.models.light.evidence import Evidence
from segue.models.light.heads import HeadOutputs, Heads
from segue.models.storage import ModelState

ENCODER_FILE = "encoder.onnx"


class Reader:
    def __init__(self, state: ModelState) -> None:
        self.state, self.heads = state, Heads(state.arrays)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.state.files[ENCODER_FILE])

    def encode(self, documents: Sequence[Document]) -> list[Encoded]:
        encoded = self.encoder.encode([text for d in documents for text in d.texts])
        ends = np.cumsum([len(document) for document in documents]).tolist()
        return [
            encoded.select(range(end - len(d), end)) for d, end in zip(documents, ends, strict=True)
        ]

    def evidence(
        self, document: Document, encoded: Encoded, domain: DomainHeads | None
    ) -> Evidence:
        if shortened := sum(encoded.shortened):
            warning = (
                f"the encoder read only the start and end of {shortened} sentence(s) "
                f"of over {MAX_ENCODED_PIECES} word pieces"
            )
            document = replace(document, warnings=(*document.warnings, warning))
        return Evidence(document, HeadOutputs(self.heads, encoded), domain)

    def mean_vectors(self, texts: Sequence[str]) -> Floats:
        return np.hsplit(self.encoder.encode(texts).vectors, 2)[1]
