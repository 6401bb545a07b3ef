import subprocess
import sys

import numpy as np
import pytest

import segue
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MINILM
from segue.signals.overlap import Overlap, recycled_shares
from tests.texts import ALL, BEES, BRIDGE, KITTEN, STUDY

LIGHT = segue.load("light")


def reasons(explanation):
    linked = [reason for link in explanation.links for reason in link.reasons]
    return linked + [finding.reason for finding in explanation.findings]


@pytest.mark.parametrize("text", ALL)
def test_a_sound_text_scores_well_is_left_alone_and_beats_its_reversal(text):
    explanation = LIGHT.explain(text)
    assert explanation.score > 0.65 > LIGHT.score(text[::-1]).score
    assert (explanation.moves, explanation.findings) == ([], [])


@pytest.mark.parametrize("text", [KITTEN, STUDY])
def test_shuffled_sentences_are_put_back(text):
    assert LIGHT.order(sorted(text)).sentences == text


def test_one_sentence_said_five_times_scores_low_and_is_named():
    explanation = LIGHT.explain([BRIDGE[0]] * 5)
    assert explanation.score < 0.05
    assert reasons(explanation).count("repeats sentence 1") >= 4


def test_a_repeat_is_noticed_however_far_back():
    text = [*BRIDGE, *BEES, *STUDY, BRIDGE[1].upper()]
    assert "repeats sentence 2" in reasons(LIGHT.explain(text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (["He closed the bridge on Monday.", *BRIDGE[1:]], "'he' has nothing to refer to"),
        (
            ["However, a bridge was closed.", *BRIDGE[1:]],
            "opens with 'however', which needs something before it",
        ),
        (
            [*BRIDGE[:3], "Engineers say that repairing the cracks will take months."],
            "nearly repeats sentence 3",
        ),
    ],
)
def test_faults_are_put_into_words(text, reason):
    assert reason in reasons(LIGHT.explain(text))


def test_a_name_before_its_full_form_costs_a_term():
    short, full = "Okafor resigned on Friday.", "Maria Okafor had led the bank since 2011."
    late = [
        [t.reason for t in LIGHT.explain(text).terms if t.name == "late short name"]
        for text in ([short, full], [full, short])
    ]
    assert late == [["'Okafor' comes before the full name"], []]


def test_an_intruder_is_pointed_out():
    explanation = LIGHT.explain([*STUDY[:3], KITTEN[3], *STUDY[3:]])
    assert np.argmin([link.score for link in explanation.links]) in (2, 3)
    assert [(f.sentence, f.rule) for f in explanation.findings] == [(3, "off-topic")]


def test_the_first_move_puts_a_stray_sentence_back():
    text = [STUDY[5], *STUDY[:5]]
    assert [text[i] for i in LIGHT.explain(text).moves[0].apply(6)] == STUDY


def test_a_new_paragraph_may_change_the_subject():
    together, apart = (
        LIGHT.explain(" ".join(BRIDGE) + gap + " ".join(BEES)) for gap in (" ", "\n\n")
    )
    assert apart.score > together.score
    assert apart.links[5].score > together.links[5].score


def test_offsets_point_into_the_original(essay):
    explanation = LIGHT.explain(essay)
    assert [
        " ".join(essay[start:end].split()) for start, end in explanation.offsets
    ] == explanation.sentences


def test_overlap_counts_what_a_pair_shares():
    rarity = np.array([0, 0, 0.2, 0.5, 0.9, 0.4])
    overlap = Overlap([np.array([0, 2, 3, 4, 1]), np.array([0, 3, 4, 5, 1])], rarity)
    features, repeated = overlap.features(np.array([[0, 1]]))
    assert np.expm1(features[0, :4]) == pytest.approx([0.5 + 0.9, 1, 2 / 4, 1])
    assert repeated[0] == pytest.approx([1.4 / (1.8 + 0.5), 1 / (4 + 1)])


def test_recycling_is_the_share_of_trigrams_used_again_and_ignores_length():
    first, second = np.array([0, 5, 6, 7, 8, 1]), np.array([0, 9, 5, 6, 7, 1])
    fillers = [np.array([0, n, n, n, 1]) for n in range(20, 27)]
    assert recycled_shares([first, second]) == pytest.approx([1 / 2, 1 / 2])
    assert recycled_shares([first, second], size=2) == pytest.approx([2 / 3, 2 / 3])
    assert recycled_shares([first, second], size=4) == pytest.approx([0, 0])
    assert recycled_shares([first, *fillers, second])[[0, 1, -1]] == pytest.approx(
        [1 / 4, 0, 1 / 4]
    )


def test_training_learns_a_convention_that_the_bundled_model_lacks(tmp_path):
    def log(crop, number):
        return [
            f"The {crop} was finally sold for {number} pounds.",
            f"It was picked in week {number}.",
            f"The {crop} was watered daily.",
            f"A farmer planted some {crop} in field {number}.",
        ]

    crops = ["wheat", "barley", "maize", "rice", "rye", "kale", "hemp", "flax"]
    logs = [log(crop, n) for crop in crops for n in (3, 8, 21, 34)]
    segue.train(logs, model="light").save(tmp_path / "logs")
    trained, unseen = segue.load(tmp_path / "logs"), log("millet", 5)
    assert LIGHT.order(unseen).sentences != unseen
    assert trained.order(unseen).sentences == unseen
    assert trained.score(unseen).score > trained.score(unseen[::-1]).score
    assert (tmp_path / "logs" / "encoder.onnx").is_file()


def test_training_on_one_short_text_stays_near_the_bundled_model():
    trained = segue.train([KITTEN[:2]], model="light")
    assert trained.score(BRIDGE).score == pytest.approx(LIGHT.score(BRIDGE).score, abs=0.15)


def test_a_grid_option_is_refused():
    with pytest.raises(segue.SegueError, match="--model grid"):
        segue.train(ALL, salience=3)


def test_the_summary_model_uses_the_source():
    model = segue.load("summary")
    summary = [BRIDGE[0], BRIDGE[1], BRIDGE[2]]
    in_order, scattered = (
        model.score({"sentences": summary, "source": " ".join(source)})
        for source in (BRIDGE + BEES, [*BEES, BRIDGE[2], *STUDY, BRIDGE[1], *KITTEN, BRIDGE[0]])
    )
    assert in_order.score > scattered.score
    assert in_order.signature != model.score(summary).signature


def test_a_named_folder_without_the_base_model_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGUE_MINILM_DIR", str(tmp_path))
    with pytest.raises(segue.SegueError, match=r"has no model\.safetensors"):
        folder_of(MINILM)


def test_importing_loads_no_model_and_no_parser():
    code = "import segue, sys; print({'spacy', 'numpy', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_ratings_can_teach_a_taste_that_the_bundled_model_lacks():
    records = [{"sentences": text, "rating": 1} for text in ALL]
    records += [{"sentences": [*text, text[0]], "rating": 5} for text in ALL]
    trained, plain = segue.train(records, model=LIGHT), BEES[1:]
    assert trained.score([*plain, plain[0]]).score > trained.score(plain).score
    assert LIGHT.score([*plain, plain[0]]).score < LIGHT.score(plain).score
