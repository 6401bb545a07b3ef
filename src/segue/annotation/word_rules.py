"""spaCy's attribute ruler and lemmatizer, run once for each kind of word and then remembered.

They cost as much as the neural network, yet nearly all their rules see only a word's spelling, tag
and dependency label. A sentence that a longer rule might match goes through them as usual.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from segue.core.document import Token
from segue.reading.spacy_doc import plain_tokens

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

COMPONENTS = ["attribute_ruler", "lemmatizer"]
MOST_REMEMBERED = 60_000

_NETWORKS = {"tok2vec", "tagger", "parser", "ner"}
_KEY: list[int | str] = ["ORTH", "TAG", "DEP"]
_KNOWN_FROM_KEY = {*_KEY, "TEXT", "LOWER", "IS_SPACE"}

_Key = tuple[int, ...]
_Analysis = tuple[str, str, str, str, str, str]


class WordRules:
    def __init__(self, nlp: "Language") -> None:
        from spacy.matcher import Matcher

        self._vocab = nlp.vocab
        self._ruler: Any
        self._lemmatizer: Any
        self._ruler, self._lemmatizer = map(nlp.get_pipe, COMPONENTS)
        # spaCy looks each candidate lemma up in a list of tens of thousands.
        lemmas = self._lemmatizer.lookups.get_table("lemma_index", {})
        for part_of_speech in list(lemmas):
            lemmas[part_of_speech] = frozenset(lemmas[part_of_speech])
        self._longer_rule_starts = Matcher(nlp.vocab)
        self._longer_rule_starts.add("start", [p[:1] for p in _patterns(nlp) if len(p) > 1])
        self._known: dict[_Key, _Analysis | None] = {}
        """None for a word that can start a longer rule."""

    @staticmethod
    def suit(nlp: "Language") -> bool:
        """Whether remembering gives this pipeline's own results, as with the official English."""
        return (
            nlp.lang == "en"
            and [name for name in nlp.pipe_names if name not in _NETWORKS] == COMPONENTS
            and all(nlp.get_pipe_meta(name).factory == name for name in nlp.pipe_names)
            and all(set(word) <= _KNOWN_FROM_KEY for pattern in _patterns(nlp) for word in pattern)
        )

    def tokens(self, docs: Sequence["Doc"]) -> list[tuple[Token, ...]]:
        """Of sentences that have been through every other component."""
        keys = [list(map(tuple, doc.to_array(_KEY).tolist())) for doc in docs]
        if len(self._known) > MOST_REMEMBERED:
            self._known.clear()
        self._learn(list({key for own in keys for key in own if key not in self._known}))
        return [self._tokens(doc, own) for doc, own in zip(docs, keys, strict=True)]

    def _tokens(self, doc: "Doc", keys: list[_Key]) -> tuple[Token, ...]:
        analyses: list[Any] = [self._known[key] for key in keys]
        if None in analyses:
            return plain_tokens(self._lemmatizer(self._ruler(doc)))
        strings = self._vocab.strings
        heads = doc.to_array("HEAD").astype("int64").tolist()
        entities = doc.to_array("ENT_TYPE").tolist()
        return tuple(
            Token(text, lemma, pos, tag, dep, index + head, morph, strings[kind] if kind else "")
            for index, ((text, lemma, pos, tag, dep, morph), head, kind) in enumerate(
                zip(analyses, heads, entities, strict=True)
            )
        )

    def _learn(self, keys: list[_Key]) -> None:
        from spacy.tokens import Doc

        if not keys:
            return
        words, tags, deps = ([self._vocab.strings[n] for n in c] for c in zip(*keys, strict=True))
        doc = Doc(self._vocab, words, tags=tags, deps=deps, heads=list(range(len(keys))))
        starts = {start for _, start, _ in self._longer_rule_starts(doc, allow_missing=True)}
        self._ruler.set_annotations(doc, [m for m in self._ruler.match(doc) if m[3] - m[2] == 1])
        for index, word in enumerate(plain_tokens(self._lemmatizer(doc))):
            self._known[keys[index]] = None if index in starts else (*word[:5], word.morph)


def _patterns(nlp: "Language") -> list[list[dict[str, Any]]]:
    ruler: Any = nlp.get_pipe(COMPONENTS[0])
    return [pattern for rule in ruler.patterns for pattern in rule["patterns"]]
