"""What a model's `model.json` and arrays decide."""

from dataclasses import replace

import pytest

import segue
from segue.core.errors import SetupError
from segue.model import build
from segue.models.storage import read_bundled
from segue.signals.cohesion import Cohesion
from tests.released.scoring import SAVED
from tests.texts import ALL, BEES, BRIDGE, KITTEN, STUDY

INTRUDED = [*STUDY[:3], KITTEN[3], *STUDY[3:]]


def rules_of(model):
    return [finding.rule for finding in model.explain(INTRUDED).findings]


def test_the_rules_weights_are_the_models_own_and_count_in_its_signature(light_model):
    state = light_model.state
    higher = {"rules.stray/tables/threshold": state.arrays["rules.stray/tables/threshold"] + 99}
    deaf = build(replace(state, arrays=state.arrays | higher), "light")
    assert "off-topic" in rules_of(light_model) and "off-topic" not in rules_of(deaf)
    assert deaf.score(BRIDGE).score == light_model.score(BRIDGE).score
    assert deaf.score(BRIDGE).signature != light_model.score(BRIDGE).signature


def test_a_trained_model_is_saved_with_the_rules_weights(tmp_path):
    segue.train(ALL[:2], model="light").save(tmp_path / "own")
    assert rules_of(segue.load(tmp_path / "own")) == ["off-topic"]


@pytest.mark.parametrize(("folder", "base"), [("default-1", "light"), ("context-1", "default")])
def test_a_model_of_format_1_gets_the_rules_weights(folder, base):
    def names(model):
        return {name for name in model.state.arrays if name.startswith("rules.")}

    assert names(segue.load(SAVED / folder)) == names(segue.load(base)) != set()


def test_without_cohesion_nothing_is_parsed_even_in_training():
    state = read_bundled("light")
    text = state.settings["weights"]["text"]
    del state.settings["groups"]["cohesion"]
    text["groups"].remove("cohesion")
    text["signals"] = {n: w for n, w in text["signals"].items() if n not in Cohesion.signals}
    text["order"] = {"follows: follows": 1.0, "before: before": 1.0}
    trained = segue.train(ALL, model=build(state, "unparsed"))
    assert "|parser:none|" in trained.score(BRIDGE).signature
    assert trained.score(BRIDGE).score > trained.score(BRIDGE[::-1]).score


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda own: own["groups"].update(rhyme={}), "no group of signals 'rhyme'"),
        (lambda own: own["groups"]["pairs"].update(row="a/b@c"), "runs on a/b@c"),
        (lambda own: own["weights"]["text"]["signals"].update(rhyme=1), "the signal 'rhyme'"),
        (lambda own: own["weights"].update(moon=own["weights"]["text"]), "no field 'moon'"),
    ],
)
def test_what_this_release_does_not_know_is_named_at_load(change, cause):
    change((state := read_bundled("light")).settings)
    with pytest.raises(SetupError, match=cause):
        build(state, "newer")


def test_another_texts_source_is_named_and_never_raises_the_score():
    model, summary = segue.load("summary"), {"sentences": BRIDGE[:3]}
    own = model.score(summary | {"source": " ".join(BRIDGE)})
    with pytest.warns(segue.SegueWarning, match="the source is not this summary's"):
        foreign = model.score(summary | {"source": " ".join(BEES)})
    assert (own.warnings, len(foreign.warnings)) == ((), 1)
    assert foreign.score <= model.score(summary).score
    assert foreign.score < own.score


def test_a_source_with_no_sentences_costs_nothing():
    record = {"sentences": BRIDGE[:3], "source": "# Only a heading"}
    terms = segue.load("summary").explain(record).terms
    assert terms and not any(term.name.startswith("source") for term in terms)
