"""What `segue filter` keeps and drops with its own model, in several languages."""

from random import Random

import pytest

from segue.filtering.junk import measures
from segue.filtering.junk.checks import bundled_checks
from tests.batch import corpus
from tests.world_texts import BRIDGE

GREEK = (
    "Η παλιά γέφυρα πάνω από το ποτάμι έκλεισε τη Δευτέρα. Ένας επιθεωρητής είχε βρει βαθιές "
    "ρωγμές σε δύο από τους πυλώνες της. Ο δήμος αποφάσισε να τους αντικαταστήσει μέσα σε έξι "
    "μήνες. Μέχρι τότε ένα πορθμείο θα μεταφέρει τους κατοίκους στην απέναντι όχθη."
)
STITCHED = {
    "en": "The striker scored twice in the second half. Add the flour and stir until smooth. "
    "Shares of the bank fell by four percent. Photosynthesis takes place in the chloroplasts. "
    "She never forgave her brother for selling the piano. Restart the server to apply the patch. "
    "The treaty was signed in Utrecht in 1713. Rain is likely along the coast tomorrow.",
    "fr": "L'attaquant a marqué deux buts en seconde période. Ajoutez la farine et mélangez bien. "
    "L'action de la banque a perdu quatre pour cent. La photosynthèse a lieu dans les "
    "chloroplastes. Elle ne pardonna jamais à son frère d'avoir vendu le piano. Redémarrez le "
    "serveur pour appliquer le correctif. Le traité fut signé à Utrecht en 1713.",
}
MENU = (
    "Home\n\nAbout Us\n\nOur Products\n\nLatest News\n\nSign In\n\nCreate an Account\n\nTerms of "
    "Use\n\nPrivacy Policy\n\nContact the Team\n\nFollow Us\n\nGift Cards\n\nBack to Top"
)
ANSWER = (
    "Both kettles boil water quickly. The steel kettle holds two litres of water and costs thirty "
    "pounds. The glass kettle holds one litre of water and costs thirty pounds. The steel kettle "
    "has a warranty of two years. The glass kettle has a warranty of two years as well. So the "
    "steel kettle is the better buy for a family."
)


def salad(code):
    rng, space = Random(0), "" if code == "zh" else " "
    words = [own[:-1].split() if space else list(own[:-1]) for own in BRIDGE[code]]
    return " ".join(space.join(rng.sample(w, len(w))) + BRIDGE[code][0][-1] for w in words)


def noise(first, last, space=" ", stop=". "):
    rng, letters = Random(0), list(map(chr, range(ord(first), ord(last) + 1)))
    words = ["".join(rng.choices(letters, k=rng.randint(3, 8))) for _ in range(48)]
    return "".join(space.join(words[at : at + 8]) + stop for at in range(0, 48, 8))


@pytest.fixture
def reasons(cli, tmp_path):
    """For each text, why it was dropped, or None. The summary's lines are left in `summary`."""

    def reasons(texts, *more):
        corpus.write(tmp_path / "a.jsonl", ({"n": n, "text": t} for n, t in enumerate(texts)))
        folders = ["-o", tmp_path / "kept", "--dropped", tmp_path / "rest"]
        result = cli("filter", tmp_path / "a.jsonl", *folders, *more)
        assert result.exit_code == 0, result.stderr
        reasons.summary = [" ".join(line.split()) for line in result.stdout.splitlines()]
        why = {row["n"]: row["segue_reason"] for row in corpus.read(tmp_path / "rest" / "a.jsonl")}
        return list(map(why.get, range(len(texts))))

    return reasons


def test_prose_is_kept_in_any_language_and_counted_apart(reasons):
    texts = [*map(" ".join, BRIDGE.values()), GREEK]
    assert reasons(texts) == [None] * len(texts)
    assert "fr 1 100.0%" in reasons.summary
    assert any(
        line.startswith(f"prose in another language {len(BRIDGE)} ") for line in reasons.summary
    )


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("stitched", list(STITCHED.values())),
        ("salad", [salad(code) for code in ("en", "fr", "es", "zh")]),
        ("loop", [*(" ".join(own[:2] * 4) for own in BRIDGE.values()), f"{GREEK} " * 4]),
        ("boilerplate", [MENU]),
        (
            "noise",
            [*map(noise, "aаαا", "zяωي"), noise("一", "龥", "", "。"), noise("ぁ", "ん", "", "。")],
        ),
    ],
)
def test_junk_is_dropped_under_the_name_of_its_kind(reasons, kind, texts):
    assert reasons(texts, "--unscored", "keep") == [kind] * len(texts)


def test_a_low_score_alone_drops_a_text_only_where_a_cut_is_named(reasons):
    assert reasons([ANSWER]) == [None]
    assert "below the cut, but no junk 1 100.0%" in reasons.summary
    assert reasons([ANSWER], "--min-score", "0.4") == ["below the cut"]


def test_only_the_languages_that_are_named_are_kept(reasons, cli, tmp_path):
    texts = [" ".join(BRIDGE[code]) for code in ("en", "fr", "ru")]
    unwanted = "language not asked for"
    assert reasons(texts, "--languages", "fr,ru") == [unwanted, None, None]
    assert reasons(texts, "--languages", "en", "--keep-share", "0.34") == [None, *[unwanted] * 2]
    misspelt = cli("filter", tmp_path / "a.jsonl", "--dry-run", "--languages", "eng")
    assert (misspelt.exit_code, "not 'eng'" in misspelt.stderr) == (2, True)


def test_a_low_scoring_page_that_is_mostly_labels_is_boilerplate():
    page = [*MENU.split("\n\n"), "We use cookies on this site.", "You can turn the cookies off."]
    assert measures.prose_share(["Home", "It is."]) == 0.6
    assert bundled_checks().kind_of(page, "en", 0.39) == "boilerplate"


def test_letters_in_no_order_are_noise_in_a_language_that_the_checks_do_not_know():
    rng = Random(0)
    mixed = "".join(rng.choices(GREEK, k=600))  # each letter is as common as in Greek
    assert [bundled_checks().kind_of([text], "el", None) for text in (mixed, GREEK)] == [
        "noise",
        "",
    ]


def test_repetition_is_the_share_of_runs_that_came_before():
    words = bundled_checks().vocabulary.words(["One two three, one two.", "Three."])
    assert measures.repetition(words) == [3 / 11, 2 / 10, 0, 0]


@pytest.mark.parametrize(
    "sentences", [["a", "b"], ["?", "!"], ["\ud800 x", "1"], ["x" * 9999] * 400]
)
def test_any_sentences_can_be_measured(sentences):
    assert -1e3 < bundled_checks().judged(sentences, "fr")[0] < 1e3
