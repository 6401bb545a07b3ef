import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.annotation.sentences import split_text
from segue.languages import get_language

CASES = {
    "fr": "M. Dupont est là.| Il a dit : « Bonjour ! Ça va ? »| Le Dr. Petit rit.",
    "es": "El Sr. Pérez vive en EE. UU. desde 2001.| ¿Dónde está?| ¡Aquí!",
    "zh": "他说：“你好。我来了。”|然后走了。|真的吗？|价格是3.5元。",
    "ja": "彼は「こんにちは。」と言った。|本当ですか？|はい！",
    "hi": "डॉ. शर्मा आए।| क्या वे गए?| हाँ॥| ठीक है।",
    "ar": "هل أنت بخير؟| نعم، أنا بخير.| قال د. أحمد شكرا.",
    "ru": "В 1999 г. А. С. Пушкин жил тут, т. е. дома.| Он ушёл.",
    "tr": "Ali 19. yüzyılda yaşadı.| II. Mehmet geldi.| Sonra gitti.",
    "sv": "Han kom t.ex. kl. 5.| Det var bl.a. kallt.",
    "pl": "W 1999 r. prof. Nowak m.in. pisał.| Potem\nwyjechał.",
}


@pytest.mark.parametrize("code", CASES)
def test_each_language_has_its_stops_and_abbreviations(code):
    text = CASES[code].replace("|", "")
    found = [text[s.start : s.end] for s in split_text(text, get_language(code))]
    assert found == [part.strip() for part in CASES[code].split("|")]


def test_a_paragraph_too_long_for_one_call_loses_no_sentence():
    sentences = [f"Voici la phrase numéro {number} du texte." for number in range(400)]
    assert [s.text for s in split_text(" ".join(sentences), get_language("fr"))] == sentences


@given(st.text("aÉ好م😀 .。«»!\n\ud83d"), st.sampled_from(["fr", "zh", "ar"]))
def test_every_letter_lies_in_one_sentence(text, code):
    text = f"Un {text} fin."
    spans = [text[s.start : s.end] for s in split_text(text, get_language(code))]
    if "\n" not in text:  # a line may be taken for a heading
        assert [*filter(str.isalpha, "".join(spans))] == [*filter(str.isalpha, text)]
    assert all(span == span.strip() for span in spans)
