"""The model-labelled texts in `labelled/`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recipes.default.damage import Variant
from recipes.default.probing import SOUND, Example
from segue.learning.corruptions import CLEAR

_FOLDER = Path(__file__).with_name("labelled")
_KINDS = {"repetition": "restated"}  # in other words, unlike the near copies of `damage`


def labelled(name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (_FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()))


def written_lessons() -> list[tuple[str, list[Variant]]]:
    """Sound texts by id, each with copies that are cut off after one faulty sentence."""
    lessons = []
    for text in labelled("written"):
        original = tuple(text["sentences"])
        copies = [
            Variant(
                _KINDS.get(v["kind"], v["kind"]), (*original[: v["sentence"]], v["text"]), CLEAR
            )
            for v in text["variants"]
        ]
        lessons.append((text["id"], [Variant(SOUND, original, 0), *copies]))
    return lessons


def generated_work(text: dict[str, Any]) -> str:
    return f"opening {text['group']}"


def generated_examples() -> Iterator[Example]:
    """Their sound sentences count too, or a probe would learn to spot the generator."""
    for text in labelled("generated"):
        faults = {fault["sentence"]: fault["kind"] for fault in text["faults"]}
        for at in range(1, len(text["sentences"])):
            if at in faults or at < min(faults, default=at + 1):
                kind = faults.get(at, SOUND)
                yield Example(
                    "generated", generated_work(text), kind, tuple(text["sentences"][: at + 1])
                )
