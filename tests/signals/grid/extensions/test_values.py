"""Each extension's cells and features, worked out by hand or by plain counting."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from segue.annotation.entity_grid import build_grid
from segue.languages import ENGLISH, GERMAN
from segue.signals.grid.extensions import surface_cues as cues
from segue.signals.grid.extensions.discourse_roles import DiscourseRoles
from segue.signals.grid.extensions.entity_specific import EntitySpecific, TraitTransitions
from segue.signals.grid.extensions.entity_traits import TRAITS
from segue.signals.grid.extensions.fields import Fields
from segue.signals.grid.extensions.first_mentions import FirstMentions
from segue.signals.grid.extensions.marks import find_marks
from segue.signals.grid.extensions.next_role import NextRole, fit_next_role
from segue.signals.grid.extensions.related_entities import RelatedEntities, related_groups
from tests.documents import from_rows
from tests.parses import parse
from tests.texts import BRIDGE, KITTEN, STUDY


def columns(grid):
    return dict(zip(grid.entities, map(list, zip(*grid.rows(), strict=True)), strict=True))


def named(represented, order):
    vector = represented.vectors(np.array([order]))[0]
    return {name: value for name, value in zip(represented.names, vector, strict=True) if value}


def test_fields_stand_in_the_cells():
    sentences = "Das Pferd füttert der Bauer im Stall.", "Der Bauer hat ein Pferd gekauft.", "Stall"
    assert columns(Fields(GERMAN).grid(parse(*sentences, language=GERMAN))) == {
        "pferd": ["VF", "MF", "-"],
        "bauer": ["MF", "VF", "-"],
        "stall": ["PP", "-", "X"],
    }


def test_a_word_joins_the_closest_leader_and_chains_do_not_form():
    angles = np.radians([0, 90, 35, 55, 125, 160])  # 160 is close to 125 alone, which leads none
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    assert related_groups(vectors, threshold=0.5) == [[0, 2], [1, 3, 4], [5]]


def test_related_entities_share_a_column_with_the_highest_role():
    document = parse("An earthquake hit the school.", "The quake followed an earthquake.")
    grid = RelatedEntities(ENGLISH).grid(document)
    assert columns(grid) == {"earthquake/quake": ["S", "S"], "school": ["O", "-"]}
    assert grid.mention_counts.tolist() == [3, 1]
    german = parse("Der Lehrer kauft Brot.", "Die Lehrerin lacht.", language=GERMAN)
    assert RelatedEntities(GERMAN).grid(german).entities == ("lehrer/lehrerin", "brot")


def test_discourse_roles_come_from_within_a_sentence_and_from_its_neighbours():
    document = parse("The road closed because snow fell.", "However, the road opened.")
    assert columns(DiscourseRoles(ENGLISH).grid(document)) == {
        "road": ["Cont.Arg1+Comp.Arg1", "Comp.Arg2"],
        "close": ["Cont.Arg1+Comp.Arg1", "-"],
        "snow": ["Cont.Arg2+Comp.Arg1", "-"],
        "fall": ["Cont.Arg2+Comp.Arg1", "-"],
        "open": ["-", "Comp.Arg2"],
    }


def test_role_sequences_are_every_combination_of_the_cells():
    document = parse(*KITTEN, *STUDY)
    (extension,) = DiscourseRoles(ENGLISH).trained([document, parse(*BRIDGE)])
    grid, counts, filled = extension.grid(document), Counter(), Counter()
    for cells, mentions in zip(columns(grid).values(), grid.mention_counts, strict=True):
        group = "salient word" if mentions > 1 else "word"
        filled[group] += sum(cell != "-" for cell in cells)
        sets = [cell.replace("-", "nil").split("+") for cell in cells]
        for length in (2, 3):
            for start in range(len(sets) - length + 1):
                for roles in product(*sets[start : start + length]):
                    counts[group, " ".join(roles)] += set(roles) != {"nil"}
    represented = extension.represent(document)
    expected = {
        f"{group}: {roles}": count / filled[group] * 10 / 9
        for (group, roles), count in counts.items()
        if count and f"{group}: {roles}" in represented.names
    }
    assert len(expected) > 50
    assert named(represented, range(10)) == pytest.approx(expected)


def test_two_sentences_are_all_that_the_tables_of_discourse_roles_see():
    document = parse(*STUDY[1:3])
    represented = DiscourseRoles(ENGLISH).trained([document])[0].represent(document)
    weights, orders = np.linspace(-1, 1, represented.size), np.array([[0, 1], [1, 0]])
    expected = represented.vectors(orders) @ weights
    assert represented.tables(weights).totals(orders) == pytest.approx(expected)


def test_an_entitys_traits():
    document = parse(
        "Obama visited three old stone bridges in Chicago.", "Obama left.", named_entities=True
    )
    obama, _, bridge, chicago = EntitySpecific(ENGLISH).grid(document).entities
    assert obama.startswith("obama (2 mentions, proper, person, no modifier, singular")
    assert bridge.startswith("bridge (1 mention, 3+ modifiers") and "singular" not in bridge
    assert chicago.startswith("chicago (1 mention, proper, place, no modifier, singular")
    (woman,) = EntitySpecific(ENGLISH).grid(parse("A woman left.")).entities
    assert woman.endswith("often corefers, takes pronouns)")


def test_transitions_are_shared_among_the_entities_of_each_trait():
    grid, traits = build_grid(from_rows(["SX-", "O-X"])), np.zeros((3, len(TRAITS)))
    traits[[0, 1], TRAITS.index("proper")] = traits[2, TRAITS.index("time")] = 1
    assert named(TraitTransitions(grid, traits), [0, 1]) == {
        "entity (proper): start S": 0.5,
        "entity (proper): start X": 0.5,
        "entity (proper): S O": 0.5,
        "entity (proper): X -": 0.5,
        "entity (time): - X": 1,
    }


def test_the_next_role_model_is_a_distribution_that_tells_traits_apart():
    """Entity a is always the subject, and b is met once. Each has a trait of its own."""
    seen = build_grid(from_rows(["SX", "S-", "S-"]))
    coefficients = fit_next_role([seen] * 200, [np.eye(2)] * 200)

    def likelihood(column, trait):
        grid = build_grid(from_rows(column))
        total = NextRole(grid, np.eye(2)[[trait]], coefficients).vectors(np.arange(3)[None])
        return np.exp(2 * total.item())

    assert min(likelihood("SSS", 0), likelihood("X--", 1)) > 0.9
    assert max(likelihood("SSS", 1), likelihood("X--", 0)) < 0.01
    all_but_absence = ["".join(column) for column in product("-XOS", repeat=3)][1:]
    assert 0.98 < sum(likelihood(column, 0) for column in all_but_absence) < 1


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        (
            "However, she did not come.",
            ENGLISH,
            "leading connective of comparison; first word: adverb; subject: pronoun; "
            "pronoun subject; pronoun before any noun; negation; past tense",
        ),
        ("A bridge can fall.", ENGLISH, "first word: determiner; subject: indefinite; modal verb"),
        (
            "Diese Risse sind deshalb tief.",
            GERMAN,
            "leading demonstrative; first word: determiner; subject: demonstrative; "
            "inner connective of contingency",
        ),
    ],
)
def test_a_sentences_marks(text, language, expected):
    (sentence,) = parse(text, language=language).sentences
    assert find_marks(sentence, language) == set(expected.split("; "))


def test_a_german_pronoun_agrees_and_a_compound_shares_its_parts():
    texts = "Die Schule ist alt.", "Sie wackelt.", "Der Hund bellt.", "Grundschulen fehlen."
    neighbours = cues.Neighbours(parse(*texts, language=GERMAN), GERMAN)
    assert named(neighbours, [0, 1])["pronoun agrees with the subject before"] == 1
    assert "pronoun agrees with a noun before" not in named(neighbours, [2, 1])
    assert {"shared word parts", "shared words"} & set(named(neighbours, [0, 3])) == {
        "shared word parts"
    }


def test_a_text_too_long_for_tables_gets_the_same_cues(monkeypatch):
    document, orders = parse(*BRIDGE), np.array([[3, 1, 4, 0, 5, 2]])
    from_tables = cues.Neighbours(document, ENGLISH).vectors(orders)
    monkeypatch.setattr(cues, "MAX_SENTENCES_TO_ORDER", 2)
    assert cues.Neighbours(document, ENGLISH).vectors(orders) == pytest.approx(
        from_tables, abs=1e-6
    )


def test_only_the_first_mention_of_a_recurring_entity_counts():
    first = FirstMentions(parse("A dog barked.", "Rain fell.", "The dog barked."), ENGLISH)
    definite, indefinite = first.vectors(np.array([[0, 1, 2], [1, 2, 0]]))[:, 3:5].T
    assert (indefinite.tolist(), definite.tolist()) == ([0.25, -0.25], [-0.25, 0.25])
