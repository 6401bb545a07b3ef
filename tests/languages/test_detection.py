import random
import string

import pytest

from segue.languages import detect_language
from tests.german_texts import BRUECKE
from tests.texts import ALL
from tests.world_texts import BRIDGE, CJK_NOISE, SWAHILI, story


@pytest.mark.parametrize("code", BRIDGE)
def test_two_sentences_tell_the_language(code):
    assert detect_language(" ".join(BRIDGE[code][:2])) == code


def test_a_language_that_no_model_reads_still_has_its_code():
    assert detect_language(SWAHILI) == "sw"


@pytest.mark.parametrize("sentences", ALL)
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_english_is_english_in_any_case(sentences, case):
    assert detect_language(case(" ".join(sentences)), expected="de") == "en"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 34",
        "Run. Stop. Go away.",
        "Heroes die young.",
        "We saw Die Hard in Köln.",
        f"She read it out to the class, and they all wrote it down. {BRIDGE['fr'][0]}",
        "Call os.getenv(KEY) first. Pass cfg_v2.yaml to init_db(). Run kubectl apply -f svc.yml.",
    ],
)
def test_short_or_mixed_english_stays_english(text):
    assert detect_language(text) == "en"


def test_too_little_to_tell_is_in_the_expected_language():
    assert detect_language("Ja. 12 34.", expected="de") == "de"
    assert detect_language(" ".join(BRUECKE)) == "de"


def test_an_english_title_or_opening_does_not_make_a_text_english():
    assert detect_language(f"Il a lu The Lord of the Rings. {BRIDGE['fr'][0]}") == "fr"
    assert detect_language(" ".join([*BRIDGE["en"][:3], *[story("fr")] * 5])) == "fr"


def test_noise_is_in_no_language():
    rng = random.Random(0)
    letters = " ".join("".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(40))
    hangul = "".join(chr(rng.randrange(0xAC00, 0xD7A4)) for _ in range(80))
    assert [detect_language(text) for text in (letters, hangul, CJK_NOISE)] == [None] * 3


def test_insisting_settles_all_but_what_is_beyond_doubt():
    assert detect_language(SWAHILI, "en", insist=True) == "en"
    assert detect_language(story("fr"), "en", insist=True) == "fr"
