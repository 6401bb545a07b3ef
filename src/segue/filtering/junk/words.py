"""Sentences -> words, by one vocabulary for all languages."""

import re
import struct
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from segue.core.arrays import Floats, Ints

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese."""
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u0670\u0900-\u0963\u0966-\u0dff\u200c"  # not in \w
_TOKEN = re.compile(rf"([{UNSPACED}]+)|((?:[^\W{UNSPACED}]|[{_MARKS}])+|\S)")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_LONGEST_PIECE, _LONGEST_UNSPACED_PIECE = 14, 4
_STEM_LETTERS, _STEM_SYLLABLES = 5, 2
_UNKNOWN_RARITY, _COMMON, _VERY_COMMON = 15.0, 11.5, 9.5
MARK, DIGIT, CAPITAL, LOWER = range(4)


class Words(NamedTuple):
    """One entry for each word or mark of a text. The first four are hashes."""

    keys: Ints
    stems: Ints
    cues: Ints
    """A common word stands for itself, and any other for its shape and last two letters."""
    kinds: Ints
    """Coarser than `cues`."""
    shapes: Ints
    pieces: Ints
    """The row of the longest piece that it begins with."""
    rarities: Floats
    known: Floats
    """The share of its letters that this piece covers."""
    sentences: Ints


class Vocabulary:
    def __init__(self, pieces: Sequence[str], rarities: Floats) -> None:
        """A rarity is minus the log of a frequency. Row 0 stands for no piece."""
        self._rows = {piece: row for row, piece in enumerate(pieces)}
        self._rarities: list[float] = rarities.tolist()
        self._entry = lru_cache(1 << 16)(self._entry_of)

    def words(self, sentences: Sequence[str]) -> Words:
        entries = [[*map(self._entry, self.split(sentence))] for sentence in sentences]
        table = np.frombuffer(b"".join(map(b"".join, entries))).reshape(-1, 8).T.copy()
        keys, stems, cues, kinds, shapes, pieces = table[:6].astype(np.int64)
        owners = np.repeat(np.arange(len(entries)), list(map(len, entries)))
        return Words(keys, stems, cues, kinds, shapes, pieces, table[6], table[7], owners)

    def split(self, sentence: str) -> Iterator[str]:
        """Where a script has no spaces, each word is the longest piece that fits."""
        for run, word in _TOKEN.findall(unicodedata.normalize("NFKC", sentence)):
            if word:
                yield word
                continue
            at = 0
            while at < len(run):
                yield (piece := self._start_of(run[at : at + _LONGEST_UNSPACED_PIECE]))
                at += len(piece)

    def _start_of(self, word: str) -> str:
        while len(word) > 1 and word not in self._rows:
            word = word[:-1]
        return word

    def _entry_of(self, written: str) -> bytes:
        word, first = written.lower(), written[0]
        if first.isalpha():
            shape = CAPITAL if first.isupper() else LOWER
        else:
            shape = DIGIT if first.isdigit() else MARK
        piece = self._start_of(word[:_LONGEST_PIECE])
        row = self._rows.get(piece, 0)
        rarity = self._rarities[row] if piece == word and row else _UNKNOWN_RARITY
        if shape == MARK:
            rarity = 0
        if shape == DIGIT:
            cue = kind = f"0 {min(len(word), 5)}"
        else:
            cue = f"{shape} {word}" if rarity < _COMMON else f"{shape}-{word[-2:]}"
            kind = cue if rarity < _VERY_COMMON else f"{shape}={word[-1] * (shape == LOWER)}"
        stem = word[: _STEM_SYLLABLES if _HANGUL.match(word) else _STEM_LETTERS]
        hashes = (crc32(own.encode(errors="replace")) for own in (word, stem, cue, kind))
        return struct.pack("8d", *hashes, shape, row, rarity, bool(row) * len(piece) / len(word))
