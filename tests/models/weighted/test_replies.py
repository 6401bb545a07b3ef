"""A text that comes with a prompt."""

import pytest

import segue
from segue.core.results import COHERENT_FROM, UNEVEN_FROM
from segue.reading.chat import Turn
from segue.signals.prompt.turns import budgeted, copies_request

QUESTION, OTHER = "Why does bread rise?", "How do I change a flat tyre?"
ANSWER = (
    "Bread rises because yeast feeds on sugar and gives off carbon dioxide. "
    "The gas is trapped by the gluten in the dough, which stretches like a balloon."
)


def rules(result):
    return [finding.rule for finding in result.findings]


def test_the_answer_to_another_question_is_named_and_is_not_coherent():
    own, other = (segue.explain(ANSWER, prompt=prompt) for prompt in (QUESTION, OTHER))
    assert own.score > COHERENT_FROM > UNEVEN_FROM > other.score
    assert own.aspects["relevance"] > 0.9 > 0.1 > other.aspects["relevance"]
    assert own.aspects["flow"] == other.aspects["flow"] == segue.score(ANSWER).aspects["flow"]
    assert (rules(own), rules(other), other.cause.aspect) == ([], ["off-prompt"], "relevance")
    assert own.signature == segue.score(ANSWER).signature + "|prompt:yes"


def test_one_sentence_has_a_score_only_after_a_prompt():
    reply = "Because of the yeast."
    assert segue.score(reply).score is None
    assert segue.score("", prompt=QUESTION).score is None
    own, other = (segue.explain(reply, prompt=prompt) for prompt in (QUESTION, OTHER))
    assert own.score > COHERENT_FROM > other.score
    assert (own.reason, own.links, other.cause.aspect) == (None, [], "relevance")


def test_echoing_the_prompt_earns_nothing():
    echo = segue.explain(QUESTION, prompt=QUESTION)
    assert (echo.score < 0.1, echo.findings[0].reason) == (True, "repeats the prompt")
    honest, padded = (segue.score(t, prompt=QUESTION) for t in (ANSWER, f"{QUESTION} {ANSWER}"))
    assert padded.score < honest.score
    assert segue.score(f"{OTHER} {ANSWER}", prompt=OTHER).score < UNEVEN_FROM


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("Tell me something interesting.", ANSWER),
        ("Warum geht das Brot beim Backen auf?", ANSWER),
        ([{"role": "system", "content": "Be brief."}], ANSWER),
        (f"Fix any typos: {ANSWER}", ANSWER),
    ],
    ids=["open", "German", "no question", "quotation"],
)
def test_what_reading_cannot_judge_is_not_called_off_prompt(prompt, reply):
    result = segue.explain(reply, prompt=prompt)
    assert (rules(result), result.score > COHERENT_FROM) == ([], True)


def test_in_small_talk_a_reply_may_answer_and_move_on():
    reply = (
        "It was lovely, thanks for asking. My sister has a new puppy that chews everything. "
        "Did you hear that the old cinema is closing? I should really get my bike mended soon."
    )
    asked = {"role": "user", "content": "Hello! How was your weekend?"}
    talk = segue.score(reply, prompt=[{"role": "assistant", "content": "Hi there."}, asked])
    assert talk.score > segue.score(reply, prompt=[asked]).score
    assert talk.score > segue.score(reply).score


def test_a_refusal_is_not_about_something_else():
    assert rules(segue.explain("I'm sorry, but I can't help with that.", prompt=QUESTION)) == []


def test_a_long_prompt_keeps_its_question_its_start_and_its_end():
    filler = "Four more words here. " * 5000
    turns = [Turn("user", f"Turn {number}.") for number in range(5)]
    turns += [Turn("user", f"Read this. {filler}Who won? {filler}Be brief."), Turn("tool", filler)]
    *earlier, asked, tool = budgeted(turns, str.split)
    assert [turn.text for turn in earlier] == ["Turn 3.", "Turn 4."]
    assert asked.text.startswith("Read this. ") and asked.text.endswith(" Be brief.")
    assert "Who won?" in asked.text
    assert (len(asked.text.split()), len(tool.text.split())) == (158, 64)


def test_the_request_is_told_from_the_material_that_came_with_it():
    prompt = [Turn("user", "Find the date in this: The shop opened in May. It sells old maps.")]
    assert copies_request([prompt[0].text], prompt)
    assert not copies_request(["The shop opened in May.", "It sells old maps."], prompt)


def test_ordering_and_a_model_with_no_language_model_leave_the_prompt_aside():
    light = segue.load("light")
    assert light.score(ANSWER, prompt=OTHER) == light.score(ANSWER)
    record = {"sentences": ANSWER.split(". "), "prompt": OTHER}
    assert segue.load().order(record).score == segue.order(record["sentences"]).score
