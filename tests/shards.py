"""Shards of a corpus, as the tools that make them save them."""

import bz2
import gzip
import io
import lzma
import sys

from warcio.warcwriter import WARCWriter

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PACKERS = {"gz": gzip, "zst": zstd, "xz": lzma, "bz2": bz2}


def wet_entries(texts, gzipped=False):
    """The note on the crawl, and then a page for each text."""

    def written(kind, url, text):
        writer = WARCWriter(out := io.BytesIO(), gzip=gzipped)
        body = io.BytesIO(text.encode())
        writer.write_record(
            writer.create_warc_record(url, kind, body, warc_content_type="text/plain")
        )
        return out.getvalue()

    pages = (written("conversion", f"https://example.org/{n}", t) for n, t in enumerate(texts))
    return [written("warcinfo", "", "isPartOf: a crawl\r\n"), *pages]
