import pytest

from segue.core.document import ChainSpan, Token
from segue.reading.paths import read_records
from segue.reading.record import BadRecord
from tests.treebank import CHAINED, conllu

PLAIN = "Dogs/NOUN/2/nsubj bark/VERB/0/root"


@pytest.fixture
def read(tmp_path):
    def records(text, encoding="utf-8"):
        (tmp_path / "a.conllu").write_bytes(text.encode(encoding))
        return list(read_records([tmp_path / "a.conllu"]))

    return records


def chains(record):
    return [[tuple(span) for span in sentence.chains] for sentence in record.document.sentences]


def test_words_come_with_their_parse_and_without_ranges_or_empty_nodes(read):
    [record] = read(
        "# text = Dogs don't.\n"
        "1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_\n"
        "2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "2\tdo\tdo\tAUX\t_\t_\t0\troot\t_\t_\n"
        "3\tn't\t_\tPART\t_\t_\t2\tadvmod\t_\t_\n"
        "3.1\tbark\t_\t_\t_\t_\t_\t_\t_\tEntity=(e9)\n"
    )
    [sentence] = record.document.sentences
    assert (sentence.text, sentence.chains) == ("Dogs don't.", ())
    assert sentence.tokens == (
        Token("Dogs", "dog", "NOUN", "NNS", "nsubj", 1, "Number=Plur"),
        Token("do", "do", "AUX", "", "root", 1),
        Token("n't", "n't", "PART", "", "advmod", 1),
    )


def test_documents_and_paragraphs_follow_their_comments(read):
    a, b = read(conllu("# newdoc id = a", PLAIN, PLAIN, "# newpar", PLAIN, "# newdoc", PLAIN))
    assert (a.id, b.id.rpartition(":")[2]) == ("a", "12")
    places = [(s.paragraph, s.start, s.end) for s in a.document.sentences]
    assert places == [(0, 0, 9), (0, 10, 19), (1, 20, 29)]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (conllu("Dogs/NOUN/9/nsubj"), "out of range"),
        (conllu("Dogs/NOUN/_/nsubj"), "lacks its HEAD or UPOS"),
        (conllu("Dogs/NOUN/x/nsubj"), "not valid CoNLL-U"),
        ("1 Dogs _ NOUN _ _ 0 root _ _\n\n", "parted by tabs"),
    ],
)
def test_a_broken_document_names_its_line_and_spares_the_next(read, broken, cause):
    bad, good = read("# newdoc id = a\n" + broken + conllu("# newdoc id = b", PLAIN))
    assert isinstance(bad, BadRecord)
    assert "a.conllu:1:" in bad.error and cause in bad.error
    assert good.document.texts == ["Dogs bark"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_read_the_same(read, encoding):
    assert read(CHAINED.replace("\n", "\r\n"), encoding) == read(CHAINED)


def test_nested_mentions_with_attributes(read):
    [record] = read(
        conllu(
            "His/PRON/2/nmod:poss/(e2-person-2(e1-person-1) son/NOUN/0/root "
            "himself/PRON/2/nmod/(e2-person-1)e2)"
        )
    )
    assert record.document.sentences[0].chains == (
        ChainSpan(0, 1, "e1"),
        ChainSpan(0, 3, "e2"),
        ChainSpan(2, 3, "e2"),
    )


def test_the_header_tells_which_attribute_is_the_chain(read):
    sentence = "The/DET/2/det/(person-1 man/NOUN/0/root/person-1) Bob/PROPN/2/appos/(person-2)"
    [record] = read(conllu("# global.Entity = entity-GRP", sentence))
    assert chains(record) == [[(0, 2, "1"), (2, 3, "2")]]


def test_the_parts_of_a_discontinuous_mention_share_a_chain(read):
    [record] = read(conllu("A/NOUN/0/root/(e1[1/2]) or/X/1/dep B/NOUN/1/conj/(e1[2/2])"))
    assert chains(record) == [[(0, 1, "e1"), (2, 3, "e1")]]


def test_a_mention_over_a_sentence_break_is_cut_there(read):
    [record] = read(conllu("A/NOUN/0/root/(e1 B/X/1/dep", "C/X/0/root/e1)"))
    assert (chains(record), record.document.warnings) == ([[(0, 2, "e1")], []], ())


@pytest.mark.parametrize("bracket", ["(e1", "e1)"])
def test_a_bracket_without_a_partner_is_announced(read, bracket):
    [record] = read(conllu(f"A/NOUN/0/root/{bracket}"))
    assert record.document.warnings == ("a bracket of Entity=e1 has no partner",)


@pytest.mark.parametrize(
    "columns",
    ["ID FORM UPOS HEAD DEPREL MISC MY:OWN", "FORM MY:OWN DEPREL MISC HEAD UPOS"],
)
def test_conllu_plus_is_read_by_its_own_columns(read, columns):
    words = [
        {
            "ID": 1,
            "FORM": "Dogs",
            "UPOS": "NOUN",
            "HEAD": 2,
            "DEPREL": "nsubj",
            "MISC": "Entity=(e)",
        },
        {"ID": 2, "FORM": "bark", "UPOS": "VERB", "HEAD": 0, "DEPREL": "root", "MISC": "_"},
    ]
    lines = "".join("\t".join(str(w.get(c, "*")) for c in columns.split()) + "\n" for w in words)
    found = read(f"# global.columns = {columns}\n# newdoc\n{lines}\n# newdoc\n{lines}")
    [plain] = read(conllu("Dogs/NOUN/2/nsubj/(e) bark/VERB/0/root"))
    assert [record.document for record in found] == [plain.document] * 2


def test_conllu_plus_without_a_parse(read):
    [bad] = read("# global.columns = ID FORM UPOS\n1\tDogs\tNOUN\n")
    assert "lacks HEAD and DEPREL; a parse is needed" in bad.error
