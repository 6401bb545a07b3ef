import json

from hypothesis import given
from hypothesis import strategies as st

from segue.core.findings import Edit
from segue.server.drafts import Places
from tests.texts import BEES

SCRAMBLED = [BEES[index] for index in (4, 1, 5, 2, 0, 3)]


def as_a_browser_applies(edits, text):
    units = text.encode("utf-16-le")
    for edit in reversed(edits):
        insert = edit["insert"].encode("utf-16-le")
        units = units[: 2 * edit["from"]] + insert + units[2 * edit["to"] :]
    return units.decode("utf-16-le")


def last_line(response):
    return json.loads(response.text.splitlines()[-1])


@given(*[st.text("aé🐝\n")] * 4)
def test_edits_land_where_a_browser_counts(before, old, new, after):
    text = before + old + after
    edits = Places(text).edits([Edit(len(before), len(before + old), new)])
    assert as_a_browser_applies(edits, text) == before + new + after


def test_paragraphs_are_ordered_whole(running, light_model):
    parts = ["🐝 " + " ".join(BEES[:2]), " ".join(BEES[2:4]), " ".join(BEES[4:])]
    text = "\n\n".join([parts[1], parts[2], parts[0]])
    with running({"light": light_model}) as client:
        answer = last_line(client.post("/page/order", json={"text": text, "paragraphs": True}))
    assert as_a_browser_applies(answer["edits"], text) == "\n\n".join(parts)
    assert "Move 1 paragraph<" in answer["html"]


def test_a_weak_draft_gets_its_cause_and_the_edits_that_mend_it(running, light_model):
    text = "# Bees 🐝\n\n" + " ".join(SCRAMBLED)
    with running({"light": light_model}) as client:
        answer = last_line(client.post("/page/check", json={"text": text}))
    assert "out of order" in answer["remarks"] and 'data-move="cause"' in answer["remarks"]
    mended = as_a_browser_applies(answer["moves"]["cause"]["edits"], text)
    assert mended == "# Bees 🐝\n\n" + " ".join(BEES)


def test_a_weak_drafts_tips_are_among_its_findings(running, light_model):
    text = "The bus was late. Apples are red. Dogs like to run. The sea is deep. Paper can burn."
    tips = light_model.explain(text).tips
    with running({"light": light_model}) as client:
        answer = last_line(client.post("/page/check", json={"text": text}))
    shown = [own for own in answer["findings"] if own["title"] == "Weak spot"]
    assert tips and [(own["from"], own["message"], own["severity"]) for own in shown] == [
        (tip.span.start, tip.message, "suggestion") for tip in tips
    ]


def test_a_warning_names_no_flag(client):
    text = "<p>The bees fly out at dawn.</p><p>They come back at dusk.</p> Then they rest."
    remarks = last_line(client.post("/page/check", json={"text": text}))["remarks"]
    assert "The text holds HTML tags." in remarks and "--markup" not in remarks
