import numpy as np
import pytest

import segue
from recipes.rewording import shuffled_words
from segue.core.results import COHERENT_FROM, UNEVEN_FROM
from segue.signals.places import plain_places
from tests.texts import ALL, BEES, BRIDGE, KITTEN, STUDY


@pytest.fixture(scope="module")
def model():
    return segue.load()


def tokens_read_by(work):
    before = segue.load("default").scorer.groups["context"].reader.model.tokens_read
    work()
    return segue.load("default").scorer.groups["context"].reader.model.tokens_read - before


def test_sound_text_is_coherent_and_beats_its_reversal(model):
    for text in (BRIDGE, KITTEN):
        assert model.score(text).score > max(COHERENT_FROM, model.score(text[::-1]).score)


def test_the_aspect_that_was_damaged_is_the_lowest(model):
    rng = np.random.default_rng(0)
    damaged = {
        "flow": [BRIDGE[0], BEES[2], KITTEN[1], BRIDGE[4]],
        "wording": [shuffled_words(sentence, rng) for sentence in BRIDGE[:4]],
        "repetition": [BRIDGE[0], BRIDGE[1], BRIDGE[1], BRIDGE[2]],
    }
    sound = model.score(BRIDGE[:4]).aspects
    for aspect, text in damaged.items():
        result = model.score(text)
        assert result.aspects[aspect] < sound[aspect] - 0.1
        assert aspect == "flow" or all(result.aspects[aspect] < v for v in sound.values())


def test_a_text_that_reads_no_better_than_its_shuffles_pays_for_it(model):
    def charged(order):
        terms = model.explain([STUDY[at] for at in order]).terms
        return sum(term.value for term in terms if term.name == "disorder")

    assert charged([5, 3, 1, 4, 2, 0]) < -1 < 0 < charged(range(6))


def test_one_sentence_said_five_times_is_disjointed(model):
    assert model.score(KITTEN[:1] * 5).score < UNEVEN_FROM / 4


def test_only_the_models_that_tell_aspects_apart_print_them(cli):
    path = "examples/essay.txt"
    [row] = cli("score", path, "--format", "jsonl").rows
    assert list(row["aspects"]) == ["flow", "wording", "repetition", "consistency"]
    assert "aspects" not in cli("score", path, "--model", "light", "--format", "jsonl").rows[0]


def test_the_order_of_bullets_is_free_and_that_of_steps_is_not(model):
    items = ["Crack two eggs into a bowl.", "Whisk them well.", "Fry the mixture in butter."]

    def links(marker, order):
        text = "Here is how to make an omelette:\n\n" + "".join(f"{marker} {i}\n" for i in order)
        return sorted(link.score for link in model.explain(text).links)

    assert links("-", items) == pytest.approx(links("-", items[::-1]))
    assert sum(links("1.", items)) > sum(links("1.", items[::-1])) + 0.02


def test_a_heading_licenses_a_change_of_subject(model):
    before, after = " ".join(BRIDGE[:2]), " ".join(BEES[:2])
    abrupt, headed = (
        model.explain(t) for t in (f"{before} {after}", f"{before}\n\n## Bees\n\n{after}")
    )
    assert headed.links[1].score > abrupt.links[1].score + 0.2


def test_a_draft_that_changed_at_its_end_is_not_read_again(model):
    segue.load("default").scorer.groups["context"].reader.model.forget()
    first = tokens_read_by(lambda: model.score(BRIDGE))
    again = tokens_read_by(lambda: model.score([*BRIDGE[:-1], "They want a ferry."]))
    assert 0 < again < first / 8


def test_a_score_reads_each_sentence_once_and_its_first_twenty_tokens_again(model):
    reader = model.scorer.groups["context"].reader
    reader.model.forget()
    text = [f"{BRIDGE[0][:-1]}, and then {BRIDGE[1]}", *BRIDGE[2:]]
    lengths = [len(reader.tokens(sentence)) for sentence in text]
    assert min(lengths) < 20 < max(lengths)
    expected = len(reader.start) + len(reader.lead) + sum(n + min(n, 20) for n in lengths)
    assert tokens_read_by(lambda: model.score(text)) == expected


def test_the_probes_say_the_same_of_a_brief_reading_as_of_a_thorough_one(model):
    context = model.scorer.groups["context"]
    asked = context.reader.asked(list(map(context.reader.tokens, BRIDGE)), plain_places(6))
    brief, thorough = (context.reader.read(asked, brief) for brief in (10, None))
    assert len(brief[0].alone.log_probabilities) < len(thorough[0].alone.log_probabilities)
    assert context.probes.odds(brief) == pytest.approx(context.probes.odds(thorough), abs=1e-6)


def test_effort_decides_how_much_is_read_for_an_order(model):
    read = []
    for effort in (0, 1):
        segue.load("default").scorer.groups["context"].reader.model.forget()
        read.append(tokens_read_by(lambda e=effort: model.order(KITTEN[::-1], effort=e)))
    assert read[1] > 2 * read[0]
    assert model.order(KITTEN[::-1]).sentences == KITTEN
    with pytest.raises(segue.SegueError, match="effort must be from 0"):
        model.order(KITTEN, effort=-1)


def test_an_adapted_model_is_saved_whole_and_keeps_its_kind(model, tmp_path):
    trained = segue.train(ALL[:2])
    trained.save(tmp_path / "own")
    loaded = segue.load(tmp_path / "own")
    assert (tmp_path / "own" / "encoder.onnx").exists()
    assert loaded.score(BRIDGE).score == trained.score(BRIDGE).score != model.score(BRIDGE).score
    assert loaded.score(BRIDGE).score > loaded.score(BRIDGE[::-1]).score
    assert loaded.score(BRIDGE).aspects


@pytest.mark.parametrize("name", ["default", "summary"])
def test_ratings_teach_it_what_the_raters_liked(name):
    """These raters like their sentences said twice."""
    rated = [
        {"sentences": sentences, "rating": rating, "cluster": cluster}
        for cluster, text in enumerate((BRIDGE, KITTEN))
        for rating, sentences in ((1, text[:3]), (5, [*text[:2], text[1]]))
    ]
    trained = segue.train(rated, model=name, cost=100)
    assert trained.score([*BEES[:2], BEES[1]]).score > trained.score(BEES[:3]).score
