"""Sentences -> their words as numbers, by array operations on the bytes of a whole batch."""

import re
import string
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segue.annotation.normalise import normalise
from segue.core.arrays import Ints

Hashes = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_STEM_BYTES = 6
_DASHES = ("\u2013".encode(), "\u2014".encode())
# Only around these can `normalise` change the words of ASCII text: quotes, -LRB- and "did n't".
_TOKENISED = re.compile(r"['`-](?:(?<='')|(?<=``)|(?<=[Bb]-)|(?<=[^!-~][Nn]'))")


class Shape(IntEnum):
    SPACE = 0
    MARK = 1
    LOWER = 2
    CAPITAL = 3
    DIGIT = 4


def _shape_of(byte: int) -> Shape:
    if chr(byte) in string.punctuation:
        return Shape.MARK
    if chr(byte) in string.digits:
        return Shape.DIGIT
    if chr(byte) in string.ascii_uppercase:
        return Shape.CAPITAL
    return Shape.LOWER if byte > 127 or chr(byte).isalpha() else Shape.SPACE


_SHAPES = bytes(map(_shape_of, range(256)))


class Words(NamedTuple):
    """One entry for each word or punctuation mark of all the sentences. Hashes ignore case."""

    keys: Hashes
    stems: Hashes
    """Of the first letters, less a plural's "s": "bridges" and "bridge" share one."""
    endings: Hashes
    """The last two letters."""
    shapes: Ints
    """Of the first character."""
    numerals: Ints
    """For four characters that start with a digit, a number that sorts as they do; or else 0."""
    edges: Ints
    """Sentence i holds the words from `edges[i]` up to `edges[i + 1]`."""


def hash_words(sentences: Sequence[str]) -> Words:
    encoded = [_plain(sentence).encode() for sentence in sentences]
    text = b" ".join([b"", *encoded, bytes(16)])
    for dash in _DASHES:
        text = text.replace(dash, b" - ")  # as many bytes, so that no sentence moves
    shapes = np.frombuffer(text.translate(_SHAPES), dtype=np.uint8)
    in_word, is_mark = shapes >= Shape.LOWER.value, shapes == Shape.MARK.value
    starts = np.flatnonzero(is_mark[1:] | (in_word[1:] > in_word[:-1])) + 1
    ends = np.flatnonzero(is_mark[:-1] | (in_word[:-1] > in_word[1:])) + 1
    lengths = ends - starts

    # The eight bytes from every offset, as one number each.
    octets: Hashes = np.ndarray(len(text) - 7, "<u8", text.lower(), strides=(1,))
    head = octets[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]
    tail = octets[starts + 8] & _FIRST_BYTES[np.clip(lengths - 8, 0, 8)]
    endings = octets[ends - 2] & _FIRST_BYTES[2]
    is_plural = (endings >> 8 == ord("s")) & (endings & 255 != ord("s")) & (lengths > 3)
    first_shapes = shapes[starts]
    is_numeral = (first_shapes == Shape.DIGIT.value) & (lengths == 4)
    return Words(
        keys=mixed(head) + tail,
        stems=mixed(head & _FIRST_BYTES[np.minimum(lengths - is_plural, _STEM_BYTES)]),
        endings=endings,
        shapes=first_shapes.astype(np.int64),
        numerals=head.astype(np.uint32).byteswap() * is_numeral,
        edges=np.searchsorted(starts, np.cumsum([1, *(len(own) + 1 for own in encoded)])),
    )


def mixed(values: Hashes | Ints) -> Hashes:
    """Spreads each value over the high bits, alike on every machine."""
    return values.astype(np.uint64, copy=False) * _ODD


def _plain(sentence: str) -> str:
    if not sentence.isascii() or _TOKENISED.search(sentence):
        sentence = normalise(sentence)
    return sentence.capitalize() if sentence.isupper() else sentence
