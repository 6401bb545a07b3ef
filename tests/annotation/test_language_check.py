import pytest

import segue
from segue.annotation.language_check import language_warning
from segue.languages import ENGLISH, GERMAN
from tests.german_texts import BIENEN, BRUECKE
from tests.texts import ALL

UNFIT = "the text does not look like English, which is this model's language"
FOREIGN = {
    "French": "Le vieux pont a été fermé lundi. Un inspecteur y a trouvé des fissures profondes, "
    "et les travaux dureront six mois.",
    "Spanish": "El viejo puente se cerró el lunes. Un inspector encontró grietas, y las obras "
    "van a durar seis meses por lo menos.",
    "Dutch": "De oude brug is maandag gesloten. Een inspecteur had diepe scheuren gevonden, en "
    "het herstel is pas over zes maanden klaar.",
    "Chinese": "这座旧桥星期一关闭了。检查员发现了裂缝。",
    "Russian": "Мост закрыли. Нашли трещины.",
}


@pytest.mark.parametrize("name", FOREIGN)
def test_another_language_gets_a_warning(name):
    assert language_warning(FOREIGN[name], ENGLISH) == UNFIT
    assert "does not look like German" in language_warning(FOREIGN[name], GERMAN)


@pytest.mark.parametrize("sentences", [BRUECKE, BIENEN, ["Die Brücke ist alt.", "Sie ist zu."]])
def test_german_gets_a_warning_that_names_the_option(sentences):
    text = " ".join(sentences)
    assert language_warning(text, ENGLISH) == f"{UNFIT}; for German, use --language de"
    assert language_warning(text, GERMAN) is None


@pytest.mark.parametrize("sentences", ALL)
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_english_gets_one_only_from_a_german_model(sentences, case):
    text = case(" ".join(sentences))
    assert language_warning(text, ENGLISH) is None
    assert language_warning(text, GERMAN).endswith("for English, use --language en")


@pytest.mark.parametrize(
    "text", ["", "12 34", "Run. Stop. Go away.", "Heroes die young.", "We saw Die Hard in Köln."]
)
def test_too_few_words_are_no_evidence(text):
    assert language_warning(text, ENGLISH) is None


def test_the_warning_reaches_the_user_with_the_score(grid_model):
    with pytest.warns(segue.SegueWarning, match="--language de"):
        assert grid_model.score(BRUECKE).n_sentences == len(BRUECKE)
