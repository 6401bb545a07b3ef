import pytest
import spacy
from spacy.tokens import Doc

from segue.annotation.coreference.chains import with_chains
from segue.reading.record import as_record


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture
def doc(nlp):
    return Doc(
        nlp.vocab,
        words=["The", "\n", "dog", "ran", "\n\n", "The", "beast", "hid"],
        spaces=[False, False, True, False, False, True, True, False],
        pos=["DET", "SPACE", "NOUN", "VERB", "SPACE", "DET", "NOUN", "VERB"],
        heads=[2, 0, 3, 3, 3, 6, 7, 7],
        deps=["det", "dep", "nsubj", "ROOT", "dep", "det", "nsubj", "ROOT"],
    )


def test_a_parsed_doc_keeps_its_sentences_offsets_and_tree(doc):
    sentences = as_record(doc).document.sentences
    assert [(s.text, s.start, s.end, s.paragraph) for s in sentences] == [
        ("The dog ran", 0, 11, 0),
        ("The beast hid", 13, 26, 1),
    ]
    assert [(t.text, t.head) for t in sentences[0].tokens] == [("The", 1), ("dog", 2), ("ran", 2)]


def test_span_groups_become_the_entities(doc, grid_model):
    doc.spans["coref_clusters_1"] = [doc[0:3], doc[5:7]]
    doc.spans["coref_head_clusters_1"] = [doc[2:3], doc[6:7]]
    doc.spans["ruler"] = [doc[6:7]]
    document = grid_model.annotate([as_record(doc)])[0]
    assert [s.chains for s in document.sentences] == [((0, 2, "coref_clusters_1"),)] * 2
    chained = with_chains(document, None)
    assert [m.entity for s in chained.sentences for m in s.mentions] == ["dog", "dog"]


def test_a_span_over_a_break_belongs_to_the_sentence_of_its_head(doc):
    doc.spans["coref"] = [doc[3:7]]
    assert [s.chains for s in as_record(doc).document.sentences] == [((2, 3, "coref"),), ()]


def test_a_doc_of_tokens_alone_is_its_text(nlp):
    assert as_record(nlp("Dogs bark. Cats hide.")).text == "Dogs bark. Cats hide."


def test_chains_without_a_parse_are_announced_as_unused(nlp):
    doc = Doc(nlp.vocab, words=["Dogs", "bark.", "They", "bite."], sent_starts=[1, -1, 1, -1])
    doc.spans["coref_1"] = [doc[0:1], doc[2:3]]
    assert "chains are not used" in as_record(doc).document.warnings[0]


def test_a_doc_with_sentences_alone_is_parsed_by_segue(nlp, grid_model):
    doc = Doc(nlp.vocab, words=["Dogs", "bark", "Cats", "hide"], sent_starts=[1, -1, 1, -1])
    document = grid_model.annotate([as_record(doc)])[0]
    assert document.texts == ["Dogs bark", "Cats hide"]
    assert all(sentence.tokens for sentence in document.sentences)
