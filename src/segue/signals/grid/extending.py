"""A grid model's extensions: how they are trained, chosen and stored."""

from collections.abc import Sequence

from segue.annotation.entity_grid import GridOptions
from segue.core.arrays import Arrays, arrays_under
from segue.core.document import Document
from segue.core.errors import SegueError
from segue.languages import Language
from segue.learning.feature_blocks import Block, accuracy, compressed, helpful
from segue.learning.multiple_ranks import Example
from segue.progress import track
from segue.signals.grid.extensions import Extension, find_extensions


def stored_extensions(
    names: Sequence[str], language: Language, options: GridOptions, arrays: Arrays
) -> list[Extension]:
    """Those that have nothing in `arrays` are untrained."""
    kinds = find_extensions(names, language)
    return [kind(language, options, arrays_under(f"{kind.name}.", arrays)) for kind in kinds]


def to_store(extensions: Sequence[Extension]) -> Arrays:
    return {f"{e.name}.{key}": array for e in extensions for key, array in e.arrays.items()}


def with_words(document: Document) -> Document:
    if any(sentence.mentions and not sentence.tokens for sentence in document.sentences):
        raise SegueError("a grid file has no words, and the extended features need them")
    return document


def train_extensions(
    untrained: Sequence[Extension],
    documents: Sequence[Document],
    base: Sequence[Example],
    *,
    choose: bool = False,
) -> tuple[list[Extension], list[Block]]:
    """Each with its features for the orders of `base`. With `choose`, only those that help."""

    def block(extension: Extension) -> Block:
        pairs = zip(extension.training_representations(documents), base, strict=True)
        return compressed([own.vectors(example.orders) for own, example in pairs], base)

    extensions, blocks = [], []
    for extension in track(untrained, "training the extensions"):
        candidates = [(c, block(c)) for c in extension.trained(list(map(with_words, documents)))]
        if len(candidates) > 1:
            candidates.sort(key=lambda candidate: -accuracy(base, [candidate[1]]))
        extensions.append(candidates[0][0])
        blocks.append(candidates[0][1])
    kept = helpful(base, blocks) if choose else range(len(blocks))
    return [extensions[index] for index in kept], [blocks[index] for index in kept]
