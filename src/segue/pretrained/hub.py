"""Pinned files of a pretrained model, from a folder that the user names or else the model hub."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from segue.core.errors import SetupError


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str
    folder_variable: str

    def file(self, name: str) -> Path:
        if folder := os.environ.get(self.folder_variable):
            if not (path := Path(folder, name)).is_file():
                raise SetupError(f"{self.folder_variable} names {folder}, which has no {name}")
            return path

        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        cached = try_to_load_from_cache(self.name, name, revision=self.revision)
        if isinstance(cached, str):
            return Path(cached)
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except Exception as error:  # the hub's client passes on its HTTP library's errors
            raise SetupError(
                f"could not fetch {name} of {self.name} ({type(error).__name__}). Connect to the "
                f"network once, or set {self.folder_variable} to a folder that holds the model's "
                "model.safetensors and tokenizer.json"
            ) from error

    @cached_property
    def weights(self) -> Any:
        """Mapped into memory, so that only the tensors and rows that are asked for are read."""
        from safetensors import SafetensorError, safe_open

        path = self.file("model.safetensors")
        try:
            return safe_open(path, "numpy")  # type: ignore[no-untyped-call,unused-ignore]
        except SafetensorError as error:
            raise SetupError(f"{path} is damaged ({error}); delete it and run again") from error

    @cached_property
    def tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        settings = json.loads(self.file("tokenizer.json").read_text(encoding="utf-8"))
        # Without added tokens, "[SEP]" in a user's text stays text.
        settings |= {"truncation": None, "padding": None, "added_tokens": []}
        tokenizer = Tokenizer.from_str(json.dumps(settings))
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # 1.0 and later
