"""Knows Segue's own reports, so that one saved beside the texts is not read as a text."""

import os
import re
from pathlib import Path

_HEAD_BYTES = 2000
# Rows that hold orders, or fields from --keep, are data to go on with, and are not listed.
_STARTS = (
    rb"<!doctype html>\n(?s:.*)&#183; Segue</title>",
    rb"id,score,[\w,]+,reason,error,signature(,cause)?(,aspects,language)?\n",
    rb'\{"id":.*"n_sentences":.*"signature": "model:[^"]*"(\}|, "(warnings|sentences)":)',
    rb"id,n_words,n_sentences,n_paragraphs,lemma_ttr,",
    rb'\{"id": [^{]*"n_paragraphs": \w+, "lemma_ttr":',
    rb"score +band +sentences +id\n",
    rb".+: [01]\.\d{3}, (coherent|uneven|disjointed)\n\n +1 ",
)
_START = re.compile(b"|".join(_STARTS))


def is_own_report(path: Path) -> bool:
    """Also the empty file into which the shell is about to send this very command's output."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        return bool(_START.match(head)) if head else os.path.samestat(path.stat(), os.fstat(1))
    except OSError:  # the reader will say why
        return False
