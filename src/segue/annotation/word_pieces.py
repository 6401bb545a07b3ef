"""MiniLM's word pieces, and the files of MiniLM that Segue uses unchanged."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from segue.arrays import Ints
from segue.errors import SetupError

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_FOLDER_VARIABLE = "SEGUE_MINILM_DIR"


def base_file(name: str) -> Path:
    """A file of the base model, from the folder that the user names or else the model hub."""
    if folder := os.environ.get(_FOLDER_VARIABLE):
        if not (path := Path(folder, name)).is_file():
            raise SetupError(f"{_FOLDER_VARIABLE} names {folder}, which has no {name}")
        return path

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(BASE_MODEL, name, revision=_REVISION), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(BASE_MODEL, name, revision=_REVISION))
    except Exception as error:  # the hub's client passes on its HTTP library's errors
        raise SetupError(
            f"could not fetch {name} of {BASE_MODEL} ({type(error).__name__}). Connect to the "
            f"network once, or set {_FOLDER_VARIABLE} to a folder that holds the model's "
            "model.safetensors and tokenizer.json"
        ) from error


def split_pieces(texts: Sequence[str], limit: int) -> tuple[list[Ints], list[bool]]:
    """Each text's piece ids, and whether it was over `limit` and so lost its middle."""
    pieces: list[Ints] = []
    shortened = []
    tail = limit // 4
    for text in texts:
        ids = _tokenizer().encode(text).ids
        shortened.append(len(ids) > limit)
        if shortened[-1]:
            ids = [*ids[: limit - tail], *ids[-tail:]]
        pieces.append(np.array(ids, dtype=np.int64))
    return pieces, shortened


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    settings = json.loads(base_file("tokenizer.json").read_text(encoding="utf-8"))
    # Without added tokens, "[SEP]" in a user's text stays text.
    settings |= {"truncation": None, "padding": None, "added_tokens": []}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # 1.0 and later
