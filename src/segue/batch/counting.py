"""About how many records some files hold, from a glance: enough to tell the time left."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from segue.progress import is_showing_progress

_LINE_FORMATS = (".jsonl", ".ndjson", ".csv", ".tsv")
_SAMPLES, _SAMPLE_BYTES = 16, 1 << 16
_MOST_FILES_OPENED = 50


def expected_records(paths: Sequence[str] | None) -> int | None:
    """None where no bar is drawn, or where the input cannot be measured, as a pipe cannot."""
    return estimate_records(paths) if paths and is_showing_progress() else None


def estimate_records(paths: Sequence[str]) -> int | None:
    files: list[Path] = []
    for path in map(Path, paths):
        if not (path.is_file() or path.is_dir()):
            return None
        files += [path] if path.is_file() else sorted(filter(Path.is_file, path.rglob("[!.]*")))
    sample = files[:: len(files) // _MOST_FILES_OPENED + 1]
    try:
        return round(sum(map(_records_in, sample)) * len(files) / max(len(sample), 1))
    except (OSError, ValueError, ImportError, zlib.error):  # the reader will name the cause
        return None


def _records_in(file: Path) -> float:
    name, size = file.name.lower(), file.stat().st_size
    if name.endswith(".parquet"):
        from pyarrow.parquet import read_metadata

        return read_metadata(file).num_rows
    if not size or not name.removesuffix(".gz").endswith(_LINE_FORMATS):
        return 1
    with file.open("rb") as stream:
        if name.endswith(".gz"):
            packed, unpacker = stream.read(_SAMPLES * _SAMPLE_BYTES), zlib.decompressobj(wbits=31)
            lines = unpacker.decompress(packed, 16 * len(packed)).count(b"\n")
            unread = len(unpacker.unconsumed_tail) + len(unpacker.unused_data)
            return lines * size / max(len(packed) - unread, 1)
        lines = read = 0
        for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
            stream.seek(start)
            piece = stream.read(_SAMPLE_BYTES)
            lines, read = lines + piece.count(b"\n"), read + len(piece)
        return lines * size / read
