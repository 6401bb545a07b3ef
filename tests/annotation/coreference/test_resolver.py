import numpy as np
import pytest

from segue.annotation.coreference.chains import Entities
from segue.annotation.coreference.profiles import children_of, noun_phrase
from segue.annotation.coreference.resolver import Antecedents, first_mentions
from segue.core.document import Token
from segue.reading.record import as_record
from tests.documents import from_rows
from tests.texts import ALL, BRIDGE, KITTEN


@pytest.fixture(scope="module")
def parse(grid_model):
    return lambda sentences: grid_model.annotate([as_record(sentences)])[0]


@pytest.fixture(scope="module")
def entities(grid_model, parse):
    """For each sentence, the entity of each mention's head word."""

    def resolve(*sentences):
        document = Entities(parse(sentences), grid_model.scorer.resolver).as_written()
        return [{s.tokens[m.head].text: m.entity for m in s.mentions} for s in document.sentences]

    return resolve


@pytest.mark.parametrize(
    ("first", "second", "mention", "entity"),
    [
        ("Maria opened the shop.", "She sold bread.", "She", "maria"),
        ("The king wrote a letter.", "He was tired.", "He", "king"),
        ("The farmers met the mayor.", "They asked for help.", "They", "farmer"),
        ("The company hired two men.", "It paid a high wage.", "It", "company"),
        ("Peter Walsh was born in Cork.", "Walsh studied law.", "Walsh", "walsh"),
        ("The actress thanked the judges.", "Her speech was short.", "Her", "actress"),
    ],
)
def test_a_mention_joins_the_antecedent_that_agrees(entities, first, second, mention, entity):
    before, after = entities(first, second)
    assert after[mention] == entity
    assert entity in before.values()


def test_a_pronoun_before_its_noun_has_no_entity(entities):
    assert entities("She sold bread.", "Maria opened the shop.")[0]["She"] is None


def test_an_empty_it_refers_to_nothing(entities):
    assert entities("The bridge fell.", "It is important to stay calm.")[1]["It"] is None


def test_a_chain_of_pronouns_is_named_after_the_first(entities):
    assert entities("I was late.", "My bus never came.") == [{"I": "i"}, {"My": "i", "bus": "bus"}]


def test_a_name_is_found_again_beyond_the_nearest_mentions(entities):
    resolved = entities("Maria opened the shop.", *BRIDGE * 3, "Maria smiled.", "She left.")
    assert resolved[-1]["She"] == resolved[0]["Maria"] == "maria"


def test_resolving_changes_nothing_but_entities(grid_model, parse):
    document = parse(KITTEN)
    resolved = Entities(document, grid_model.scorer.resolver).as_written()
    for before, after in zip(document.sentences, resolved.sentences, strict=True):
        assert before.tokens == after.tokens
        assert [(m.head, m.role) for m in before.mentions] == [
            (m.head, m.role) for m in after.mentions
        ]


def test_many_orders_at_once_link_as_each_does_alone(grid_model, parse):
    document = parse([sentence for text in ALL for sentence in text])
    orders = np.random.default_rng(0).permuted(np.tile(range(len(document)), (12, 1)), axis=1)
    _, links = Antecedents(grid_model.scorer.resolver, document).link(orders)
    size = len(links) // len(orders)
    for row, order in enumerate(orders):
        alone = Antecedents(grid_model.scorer.resolver, document.reordered(order))
        expected = alone.link(np.arange(len(order))[None])[1]
        assert (links[row * size : (row + 1) * size] - row * size).tolist() == expected.tolist()


@pytest.mark.parametrize("sentences", [[], ["Run.", "Go away."], ["Bread."]])
def test_texts_with_nothing_to_link_come_back_unchanged(grid_model, parse, sentences):
    document = parse(sentences)
    assert Entities(document, grid_model.scorer.resolver).as_written() == document


def test_a_grid_without_words_keeps_its_columns(grid_model):
    document = from_rows(["SX-", "O-X", "S-X"])
    assert Entities(document, grid_model.scorer.resolver).as_written() == document


def test_links_lead_back_to_the_first_mention():
    assert first_mentions(np.array([0, 1, 0, 2, 1, 3, 6])).tolist() == [0, 1, 0, 0, 1, 0, 6]


def test_a_noun_phrase_leaves_out_its_clause_and_conjuncts():
    words = "Ann:nsubj:3 is:cop:3 a:det:3 friend:root:3 of:case:5 Bob:nmod:3 and:cc:7 Cy:conj:3"
    parts = [word.split(":") for word in words.split()]
    tokens = [Token(text, text, "X", "", dep, int(head)) for text, dep, head in parts]
    assert noun_phrase(3, tokens, children_of(tokens)) == range(2, 6)
