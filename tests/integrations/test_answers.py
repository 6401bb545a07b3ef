"""What the harnesses share. `scripts/test-harnesses.sh` tests them inside the real libraries."""

import json
import pickle

import pytest

import segue
from segue.integrations.columns import Scorer
from segue.integrations.promptfoo import get_assert
from segue.integrations.trl import CoherenceReward
from tests import texts

ANSWER = " ".join(texts.BEES)
LOOP = " ".join([texts.BRIDGE[0]] * 9)


def said(content, role="assistant"):
    return {"role": role, "content": content}


@pytest.mark.parametrize(
    "completion",
    [
        ANSWER,
        [said(ANSWER)],
        [said(None), said(LOOP, "tool"), said(ANSWER), said(LOOP, "tool")],
        [said([{"type": "image"}, {"type": "text", "text": ANSWER}])],
        f"<think>{LOOP}</think>\n{ANSWER}",
        f"{LOOP}</think>{ANSWER}",
    ],
)
def test_the_reward_is_the_score_of_the_answer_in_any_form(completion):
    reward = CoherenceReward("fast")
    expected = pytest.approx(reward.model.score(ANSWER).score)
    assert reward(completions=[completion], prompts=["Tell of bees."]) == [expected]


@pytest.mark.filterwarnings("ignore:the model's reasoning")
@pytest.mark.parametrize("unscored", [0.0, None])
def test_completions_with_no_score_get_the_stated_reward(unscored):
    reward = pickle.loads(pickle.dumps(CoherenceReward("fast", unscored=unscored)))
    assert reward(["", "Yes.", [], [said(None)], f"<think>{ANSWER}"]) == [unscored] * 5


def asserted(output, **config):
    return get_assert(output, {"config": {"model": "fast", **config}})


def test_an_assertion_passes_from_its_threshold_up():
    score = segue.load("fast").explain(ANSWER).score
    assert asserted(ANSWER, threshold=score)["pass"]
    assert not asserted(ANSWER, threshold=score + 1e-6)["pass"]
    assert asserted(ANSWER) == {"pass": True, "score": score, "reason": f"Coherence {score:.3f}."}


def test_an_assertion_reads_only_the_answer():
    assert asserted(f"<think>{LOOP}</think>{ANSWER}<|im_end|>") == asserted(ANSWER)


def test_prompts_reach_the_model(monkeypatch):
    seen = []

    def watched(verb):
        return lambda model, records: seen.extend(records) or verb(model, records)

    for name in ("score_records", "explain_records"):
        monkeypatch.setattr(segue.Model, name, watched(getattr(segue.Model, name)))
    chat = [said("Why?", "user")]
    for prompt in ("Why?", json.dumps(chat, indent=1)):
        get_assert(ANSWER, {"prompt": prompt, "config": {"model": "overlap"}})
    CoherenceReward("overlap")([ANSWER] * 2, prompts=["Why?", chat])
    Scorer("overlap", prompt_column="q")({"text": [ANSWER], "q": ["Why?"]})
    assert [record.prompt for record in seen] == [(("user", "Why?"),)] * 5


def test_a_failure_quotes_the_sentences_at_fault():
    result = asserted(LOOP)
    assert not result["pass"]
    assert 'Sentence 2 ("The old bridge at Alder Creek was closed on...")' in result["reason"]
    assert result["reason"].endswith("more.")


@pytest.mark.parametrize("passes", [False, True])
def test_an_answer_with_no_score_has_a_stated_fate(passes):
    reason = "No score: one sentence has no links to judge."
    assert asserted("Yes.", pass_unscored=passes) == {
        "pass": passes,
        "score": passes,
        "reason": reason,
    }


@pytest.mark.parametrize(
    ("output", "config", "cause"),
    [
        (ANSWER, {"treshold": 1}, "'treshold'"),
        (ANSWER, {"threshold": 40}, "0 to 1"),
        ({}, {}, "no text"),
        (f"Thinking: {LOOP}\n\n{ANSWER}", {}, "showThinking"),
    ],
)
def test_misuse_is_named(output, config, cause):
    with pytest.raises(segue.SegueError, match=cause):
        asserted(output, **config)


@pytest.mark.filterwarnings("ignore:the model's reasoning")
@pytest.mark.parametrize(
    ("prompt", "options"),
    [
        ("Q <think>\n", {}),
        ([said("Q", "user"), said("<think>")], {}),
        ([said("Q", "user")], {"starts_in_reasoning": True}),
    ],
)
def test_reasoning_that_the_prompt_opened_earns_nothing(prompt, options):
    reward = CoherenceReward("fast", unscored=None, **options)
    parsed = [said(ANSWER) | {"reasoning_content": LOOP}]
    completions = [ANSWER, f"{ANSWER}</think>", f"{LOOP}</think>{ANSWER}", parsed]
    full = pytest.approx(reward.model.score(ANSWER).score)
    assert reward(completions, prompts=[prompt] * 4) == [None, None, full, full]
