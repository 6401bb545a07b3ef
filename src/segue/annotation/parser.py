"""spaCy, behind plain tokens. Nothing else in Segue parses."""

import json
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from segue.annotation.word_rules import COMPONENTS, WordRules
from segue.core.document import Token
from segue.core.errors import SetupError
from segue.languages import Language
from segue.pretrained.loading import pipeline_of
from segue.progress import steps
from segue.reading.spacy_doc import plain_tokens

if TYPE_CHECKING:
    import spacy.language
    import spacy.tokens

_BATCH_SENTENCES = 64
_SENTENCES_AT_ONCE = 128
LASTING_WORDS = 20_000
"""The first words met stay in spaCy's caches. Later ones are freed, so that memory stays flat."""


class Parser:
    """Parses each sentence alone, so that its parse cannot depend on the order of the text."""

    def __init__(self, language: Language, pipeline: str | None, named_entities: bool) -> None:
        import spacy

        location = pipeline or (language.pipeline and pipeline_of(language.pipeline))
        if not location:
            raise SetupError(
                f"Segue has no parser of its own for {language.name}: install a spaCy pipeline "
                "with Universal Dependencies labels, and name it with --pipeline"
            )
        try:
            self._nlp = spacy.load(
                location, exclude=["senter", *([] if named_entities else ["ner"])]
            )
        except (OSError, ValueError, AttributeError) as error:
            raise SetupError(
                f"could not load the spaCy pipeline {location!r}: name an installed pipeline or "
                f"its folder ({str(error).splitlines()[0]})"
            ) from error
        meta = self._nlp.meta
        self.name = f"{meta['lang']}_{meta['name']}-{meta['version']}"
        self._lock = threading.Lock()  # a memory zone belongs to one caller at a time
        probe = self._nlp("Segue reads texts.")
        for annotation, meaning in (("DEP", "dependency parse"), ("POS", "parts of speech")):
            if not probe.has_annotation(annotation):
                raise SetupError(
                    f"the spaCy pipeline {location!r} gives no {meaning}; Segue needs a parser "
                    "and a tagger, such as those of en_core_web_sm"
                )
        self._rules = WordRules(self._nlp) if WordRules.suit(self._nlp) else None
        _multiply_with_numpy(self._nlp)

    def parse(self, sentences: Sequence[str]) -> list[tuple[Token, ...]]:
        return [
            tokens
            for start in steps(range(0, len(sentences), _SENTENCES_AT_ONCE))
            for tokens in self._parse(sentences[start : start + _SENTENCES_AT_ONCE])
        ]

    def _parse(self, sentences: Sequence[str]) -> list[tuple[Token, ...]]:
        nlp = self._nlp
        with self._lock, nlp.memory_zone() if len(nlp.vocab) > LASTING_WORDS else nullcontext():
            for _, component in nlp.pipeline:
                getattr(component, "cache", {}).clear()  # a lemmatizer's grows without end
            docs = nlp.pipe(
                map(self._one_sentence, sentences),
                batch_size=_BATCH_SENTENCES,
                disable=COMPONENTS if self._rules else [],
            )
            return self._rules.tokens(list(docs)) if self._rules else list(map(plain_tokens, docs))

    def _one_sentence(self, text: str) -> "spacy.tokens.Doc":
        from spacy.attrs import SENT_START

        doc = self._nlp.make_doc(text)
        starts = doc.to_array([SENT_START]).astype("int64")
        starts[1:] = -1
        return doc.from_array([SENT_START], starts.astype("uint64"))  # type: ignore[arg-type]


def pipeline_language(pipeline: str) -> str | None:
    """The code that a pipeline states, read without loading it. `Parser` reports a bad one."""
    from spacy.util import get_package_path, is_package

    folder = get_package_path(pipeline) if is_package(pipeline) else Path(pipeline)
    try:
        return json.loads((folder / "meta.json").read_bytes())["lang"]
    except (OSError, ValueError, KeyError):
        return None


@cache
def get_parser(language: Language, pipeline: str | None, named_entities: bool) -> Parser:
    return Parser(language, pipeline, named_entities)


def _multiply_with_numpy(nlp: "spacy.language.Language") -> None:
    """NumPy's BLAS is about twice as fast as the one that spaCy brings."""
    from thinc.api import Model, NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                if type(layer.ops) is NumpyOps:
                    layer.ops = ops
