import re

from hypothesis import example, given
from hypothesis import strategies as st

from segue.annotation.normalise import normalise
from segue.models.fast.hashed_words import Shape, hash_words


def test_words_and_marks_are_found_with_their_shapes():
    words = hash_words(["Dr. Lee paid $3—twice!", "", "café"])
    assert words.edges.tolist() == [0, 9, 9, 10]
    assert "".join(Shape(shape).name[0] for shape in words.shapes) == "CMCLMDMLML"


def test_keys_ignore_case_and_stems_ignore_endings():
    words = hash_words(["Bridge bridge bridges cat cats glass glas international internationally"])
    assert [words.keys.tolist().index(key) for key in words.keys] == [0, 0, 2, 3, 4, 5, 6, 7, 8]
    assert [words.stems.tolist().index(stem) for stem in words.stems] == [0, 0, 0, 3, 3, 5, 6, 7, 7]


TOKENISED = st.sampled_from(["did", " ", "\t", "n't", "N'T", "'", "`", "-LRB-", "-rsb-", "'s", "."])
ASCII = st.lists(TOKENISED | st.characters(max_codepoint=127), max_size=20).map("".join)


@given(st.lists(ASCII, max_size=5))
@example(["He did n't -LRB- ever", "`` Go '' , DID\tN'T"])
def test_words_are_those_of_a_regular_expression(sentences):
    found = [re.findall(r"[a-z0-9]+|[^\sa-z0-9]", normalise(s).lower()) for s in sentences]
    words = hash_words(sentences)
    assert (words.edges[1:] - words.edges[:-1]).tolist() == list(map(len, found))
    alone = [hash_words([word]).keys[0] for own in found for word in own]
    assert words.keys.tolist() == alone
