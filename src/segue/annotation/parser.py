"""spaCy, behind plain tokens. Nothing else in Segue parses."""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from segue.annotation.fetching import default_pipeline
from segue.document import Token
from segue.errors import SetupError
from segue.languages import Language

if TYPE_CHECKING:
    import spacy.tokens

_BATCH_SENTENCES = 64


class Parser:
    """Parses each sentence alone, so that its parse cannot depend on the order of the text."""

    def __init__(self, language: Language, pipeline: str | None, named_entities: bool) -> None:
        import spacy

        location = pipeline or default_pipeline(language)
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
                    f"and a tagger, such as those of {language.pipeline}"
                )

    def parse(self, sentences: Sequence[str]) -> list[tuple[Token, ...]]:
        with self._lock, self._nlp.memory_zone():
            docs = self._nlp.pipe(map(self._one_sentence, sentences), batch_size=_BATCH_SENTENCES)
            return [plain_tokens(doc) for doc in docs]

    def _one_sentence(self, text: str) -> "spacy.tokens.Doc":
        from spacy.attrs import SENT_START

        doc = self._nlp.make_doc(text)
        starts = doc.to_array([SENT_START]).astype("int64")
        starts[1:] = -1
        return doc.from_array([SENT_START], starts.astype("uint64"))  # type: ignore[arg-type]


@cache
def get_parser(language: Language, pipeline: str | None, named_entities: bool) -> Parser:
    return Parser(language, pipeline, named_entities)


def plain_tokens(sentence: Iterable["spacy.tokens.Token"]) -> tuple[Token, ...]:
    """A word whose head lies in another sentence becomes a root of its own."""
    words = list(sentence)
    index_of = {word.i: index for index, word in enumerate(words)}
    return tuple(
        Token(
            word.text,
            word.lemma_ or word.text,
            word.pos_,
            word.tag_,
            word.dep_,
            index_of.get(word.head.i, index),
            str(word.morph),
            word.ent_type_,
        )
        for index, word in enumerate(words)
    )
