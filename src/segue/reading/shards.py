"""Shards: the files that a corpus is cut into. One that goes unread is a failure, not a remark."""

import codecs
import io
import re
import warnings
from pathlib import Path

from segue.core.errors import SegueError, SkippedFile, SkippedShard
from segue.reading import wet
from segue.reading.compression import unpacked
from segue.reading.decoding import HEAD_BYTES

_NAME = re.compile(
    r"\.(jsonl?|ndjson|parquet|[ct]sv|xlsx|conllu|wet|warc|arrow|feather|avro|orc|tfrecords?|mds"
    r"|tar|tgz|zip|7z|gz|zstd?|xz|bz2|lz4|br|snappy)\b|^(part|shard|chunk)[-_.]?\d|\d-of-\d"
)
_ABOUT_THE_DATA = re.compile(
    r"\.(crc|md5|sha\d+|idx|lock)$|(^|[-_.])(infos?|state|stats|meta(data)?|manifest|config|index"
    r"|schema|dict)\.json$"
)
_FIRST_KEY = re.compile(rb'\{\s*"[^"\n]*"\s*:')
_MOST_NAMED = 100


def is_named_as_shard(path: str) -> bool:
    name = Path(path).name.lower()
    return bool(_NAME.search(name)) and not _ABOUT_THE_DATA.search(name)


def head_of(stream: io.BufferedReader) -> bytes:
    return stream.peek(HEAD_BYTES)[:HEAD_BYTES].removeprefix(codecs.BOM_UTF8).lstrip()


def format_by_content(path: str) -> str | None:
    """Spark, Hive and `split` write shards whose names have no ending."""
    try:
        with Path(path).open("rb") as stream:
            head = head_of(unpacked(stream, path))
    except (SegueError, OSError):
        return None
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if head.startswith(wet.SIGN):
        return "wet"
    return "json" if _FIRST_KEY.match(head.removeprefix(b"[").lstrip()) else None


def report_skipped(notes: list[SkippedFile]) -> None:
    """Names the shards first, and counts what is too much to name."""
    notes = sorted(notes, key=lambda note: not isinstance(note, SkippedShard))
    if rest := notes[_MOST_NAMED:]:
        notes[_MOST_NAMED:] = [type(rest[0])(f"skipped {len(rest):,} more files")]
    for note in notes:
        warnings.warn(note, stacklevel=2)
