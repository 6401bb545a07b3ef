"""The one loader: a row -> its folder, its weights and its tokenizer. It fetches on first use."""

import json
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from segue.core.errors import SetupError
from segue.pretrained.fetching import cached_folder, fetch
from segue.pretrained.integrity import matches
from segue.pretrained.rows import Pretrained


def folder_of(row: Pretrained) -> Path:
    """The folder that the user names, or an installed package's, or else the cache's."""
    if row.folder_variable and (named := os.environ.get(row.folder_variable)):
        for name, checksum in row.checksums.items():
            if not Path(named, name).is_file():
                raise SetupError(f"{row.folder_variable} names {named}, which has no {name}")
            if not matches(Path(named, name), checksum):
                raise SetupError(
                    f"{Path(named, name)} is damaged, or is not the {name} of {row.pin}"
                )
        return Path(named)
    if row.source == "conda-forge" and (spec := find_spec(row.name)) and spec.origin:
        installed = Path(spec.origin).with_name(f"{row.name}-{row.revision}")
        if installed.is_dir():
            return installed
    return cached_folder(row) or fetch(row)


def pipeline_of(row: Pretrained) -> str:
    """What to hand to `spacy.load`. An installed pipeline serves in any version."""
    return row.name if find_spec(row.name) else str(folder_of(row))


@cache
def weights_of(row: Pretrained) -> Any:
    """Mapped into memory, so that only the tensors and rows that are asked for are read."""
    from safetensors import safe_open

    path = folder_of(row) / "model.safetensors"
    return safe_open(path, "numpy")  # type: ignore[no-untyped-call,unused-ignore]


@cache
def tokenizer_of(row: Pretrained) -> Any:
    from tokenizers import Tokenizer

    settings = json.loads((folder_of(row) / "tokenizer.json").read_bytes())
    # Without added tokens, "[SEP]" in a user's text stays text.
    settings |= {"truncation": None, "padding": None, "added_tokens": []}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # 1.0 and later
