import pickle

import pytest

import segue
from segue.core.document import Refusal
from segue.core.errors import SegueError, SetupError
from segue.models import choosing
from tests.german_texts import BRUECKE
from tests.world_texts import BRIDGE, CJK_NOISE, SWAHILI, story

pytestmark = pytest.mark.filterwarnings("ignore::segue.SegueWarning")


def model_of(result):
    return result.signature.partition("|")[0].removeprefix("model:")


def test_each_record_goes_to_the_model_of_its_language():
    texts = [story("fr"), BRIDGE["en"][:2], SWAHILI, story("zh"), CJK_NOISE]
    results = list(segue.load().score_many(texts))
    assert [(r.language, r.reason) for r in results] == [
        ("fr", None),
        ("en", None),
        ("sw", Refusal.OTHER_LANGUAGE),
        ("zh", None),
        (None, Refusal.NO_LANGUAGE),
    ]
    assert [model_of(r) for r in results if r.score] == ["multilingual", "default", "multilingual"]
    assert results[0].score == segue.load("multilingual").score(story("fr")).score


def test_german_keeps_its_own_model():
    assert segue.load().chooser.scorer_of("de").name == "default-de"
    assert segue.load("multilingual").score(BRUECKE).language == "de"


def test_a_model_that_is_named_is_not_swapped(light_model):
    result = light_model.score(story("fr"))
    assert (result.score, model_of(result)) == (None, "light")
    with pytest.raises(SetupError, match="no bundled 'light' model for French"):
        segue.load("light", language="fr")


def test_a_forced_language_holds_in_a_worker_too():
    model = pickle.loads(pickle.dumps(segue.load(language="ca")))
    result = model.score(story("es"))
    assert (result.language, model_of(result), result.reason) == ("ca", "multilingual", None)
    assert "|lang:ca|" in result.signature


def test_a_pipeline_states_the_language_of_the_grid(tmp_path):
    (tmp_path / "meta.json").write_text('{"lang": "fr"}')
    assert segue.load("grid", pipeline=str(tmp_path)).language.code == "fr"


def test_the_grid_reads_a_given_parse_in_any_language(cli, tmp_path):
    sentences = [
        "Marie PROPN 2 nsubj, achète VERB 0 root, un DET 4 det, bateau NOUN 2 obj",
        "Le DET 2 det, bateau NOUN 4 nsubj:pass, est AUX 4 aux:pass, réparé VERB 0 root, "
        "par ADP 6 case, Paul PROPN 4 obl:agent",
        "Paul PROPN 2 nsubj, remercie VERB 0 root, Marie PROPN 2 obj",
    ]
    (path := tmp_path / "bateau.conllu").write_text(
        "".join(
            "".join(
                f"{at}\t{word}\t{word}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
                for at, (word, pos, head, label) in enumerate(map(str.split, own.split(",")), 1)
            )
            + "\n"
            for own in sentences
        ),
        encoding="utf-8",
    )
    drawn = [line.split() for line in cli("grid", path).stdout.splitlines()]
    assert all(row in drawn for row in (["bateau", "O", "O", "-"], ["paul", "-", "S", "S"]))
    [row] = cli("score", path, "-m", "grid", "-f", "jsonl").rows
    assert (row["language"], row["reason"]) == ("fr", None)


def test_offline_only_the_records_that_need_the_model_fail(monkeypatch):
    attempts = []

    def unreachable(row):
        attempts.append(row)
        raise SetupError("could not fetch it")

    monkeypatch.setattr(choosing, "folder_of", unreachable)
    model = segue.load()
    french, english, spanish = model.score_many([story("fr"), BRIDGE["en"][:2], story("es")])
    assert (french.score, spanish.score, len(attempts)) == (None, None, 1)
    assert french.reason == "its language needs the model multilingual: could not fetch it"
    assert english.score > 0
    with pytest.raises(SegueError, match="needs the model multilingual"):
        model.score(story("fr"))


def test_training_builds_on_the_model_of_most_of_the_texts(tmp_path):
    with pytest.warns(segue.SegueWarning, match="skipped .*'sw'"):
        trained = segue.train([story("fr"), story("es"), story("en"), SWAHILI])
    assert trained.state.settings["training"]["texts"] == 3
    trained.save(tmp_path / "own")
    saved = segue.load(tmp_path / "own")
    assert saved.score(story("ru")).score == trained.score(story("ru")).score > 0
