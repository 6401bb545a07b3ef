"""The model-labelled texts in `labelled/`."""

import json
from pathlib import Path
from typing import Any

from segue.learning.corruptions import CLEAR
from segue.scorers.default.damage import Variant

_FOLDER = Path(__file__).with_name("labelled")


def labelled(name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (_FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()))


def written_lessons() -> list[list[Variant]]:
    """Sound texts, each with copies that are cut off after one faulty sentence."""
    return [
        [
            Variant("original", tuple(text["sentences"]), 0),
            *(
                Variant(f"written {v['kind']}", (*text["sentences"][: v["sentence"]], v["text"]), CLEAR)
                for v in text["variants"]
            ),
        ]
        for text in labelled("written")
    ]
