"""Each harness inside its real library. Run by `scripts/test-harnesses.sh`; no API is called."""

import json
import math
import os
import subprocess
import sys

import pytest

import segue
from tests import texts

GOOD, LOOP, LINE = " ".join(texts.BEES), " ".join([texts.BRIDGE[0]] * 4), "Yes."
ANSWERS = [GOOD, LOOP, LINE]


@pytest.fixture(scope="module")
def scores():
    return [result.score for result in segue.load("fast").score_many(ANSWERS)]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("conversational", [False, True])
def test_trl_trains_on_the_reward(conversational):
    from datasets import Dataset
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
    from trl import GRPOConfig, GRPOTrainer

    from segue.integrations.trl import CoherenceReward

    # A tiny random network whose every token is a whole sentence.
    vocabulary = {word: n for n, word in enumerate(["<unk>", "<eos>", *texts.BEES, *texts.STUDY])}
    words = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=words, unk_token="<unk>", eos_token="<eos>", pad_token="<eos>"
    )
    tokenizer.chat_template = "{% for turn in messages %}{{ turn.content }} {% endfor %}"
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = LlamaConfig(vocab_size=len(vocabulary), num_attention_heads=1, eos_token_id=1, **sizes)
    LlamaForCausalLM(config).save_pretrained("network")
    written = []

    def witness(completions, **_):
        written.extend(c[0]["content"] if conversational else c for c in completions)
        return [0.0] * len(completions)

    prompt = [{"role": "user", "content": "Go"}] if conversational else "Go"
    reward = CoherenceReward("fast")
    trainer = GRPOTrainer(
        "network",
        reward_funcs=[reward, witness],
        processing_class=tokenizer,
        train_dataset=Dataset.from_list([{"prompt": prompt, "topic": "bees"}] * 2),
        args=GRPOConfig(
            "out", max_steps=1, logging_steps=1, max_completion_length=5, use_cpu=True, bf16=False
        ),
    )
    trainer.train()
    expected = [result.score or 0 for result in reward.model.score_many(written)]
    assert max(expected) > 0
    logged = trainer.state.log_history[0]["rewards/coherence/mean"]
    assert logged == pytest.approx(sum(expected) / len(expected), abs=1e-5)


def test_evaluate_loads_the_metric_from_its_path(scores):
    import evaluate

    from segue.integrations.hf_evaluate import PATH

    metric = evaluate.load(PATH, "fast")
    metric.add_batch(predictions=ANSWERS[:2])
    result = metric.compute(predictions=ANSWERS[2:])
    assert result["scores"] == pytest.approx(scores)
    assert result["coherence"] == pytest.approx(sum(scores[:2]) / 3)
    assert result["unscored"] == 1
    assert result["signature"].startswith("model:fast|")
    sourced = metric.compute(predictions=[GOOD], sources=[GOOD], prompts=["Go"])
    assert sourced["scores"] == pytest.approx(scores[:1])


@pytest.mark.parametrize("run_async", [False, True])
@pytest.mark.parametrize("pass_unscored", [False, True])
def test_deepeval_reports_scores_and_findings(scores, run_async, pass_unscored):
    from deepeval import evaluate
    from deepeval.evaluate import AsyncConfig
    from deepeval.test_case import LLMTestCase

    from segue.integrations.deepeval import CoherenceMetric

    cases = [LLMTestCase(input="Go", actual_output=answer) for answer in ANSWERS]
    metric = CoherenceMetric(model="fast", pass_unscored=pass_unscored)
    run = evaluate(cases, [metric], async_config=AsyncConfig(run_async=run_async))
    by_answer = {result.actual_output: result.metrics_data[0] for result in run.test_results}
    results = [by_answer[answer] for answer in ANSWERS]
    assert [result.score for result in results] == pytest.approx(scores)
    assert [result.success for result in results] == [True, False, pass_unscored]
    assert "Sentence 2" in results[1].reason


def test_deepeval_caches_by_all_that_decides_the_result():
    from deepeval.test_run.cache import Cache

    from segue.integrations.deepeval import CoherenceMetric

    metric = CoherenceMetric(model="fast")
    cached = Cache.create_metric_configuration(metric)
    assert segue.load("fast").score(GOOD).signature in cached.evaluation_model
    assert Cache.same_metric_configs(metric, cached)
    assert not Cache.same_metric_configs(CoherenceMetric(model="fast", pass_unscored=True), cached)


def test_langchain_messages_are_chats_in_every_form():
    from langchain_core.load import dumpd
    from langchain_core.messages import AIMessage, HumanMessage, messages_to_dict

    from segue.reading.record import as_record

    chat = [HumanMessage("Go"), AIMessage([{"type": "text", "text": GOOD}])]
    for form in (chat, dumpd(chat), messages_to_dict(chat), [own.model_dump() for own in chat]):
        record = as_record({"messages": form})
        assert (record.text, record.prompt) == (GOOD, (("user", "Go"),))


@pytest.mark.parametrize("unscored", [0, None])
def test_inspect_scores_a_task(scores, unscored):
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput
    from inspect_ai.solver import solver

    from segue.integrations.inspect_ai import coherence

    @solver
    def echo():
        async def solve(state, generate):
            state.output = ModelOutput.from_content(
                "echo", f"<think>{LOOP}</think>{state.input_text}"
            )
            return state

        return solve

    task = inspect_ai.Task(
        list(map(Sample, ANSWERS)), solver=echo(), scorer=coherence("fast", unscored)
    )
    [log] = inspect_ai.eval(task, model="mockllm/model", display="none")
    good, loop, line = (sample.scores["coherence"] for sample in log.samples)
    assert [good.value, loop.value] == pytest.approx(scores[:2])
    assert math.isnan(line.value) if unscored is None else line.value == 0
    assert "Sentence 2" in loop.explanation
    mean = sum(scores[:2]) / (2 if unscored is None else 3)
    assert log.results.scores[0].metrics["mean"].value == pytest.approx(mean)


def test_promptfoo_runs_the_assertion(scores, tmp_path):
    (tmp_path / "coherence.py").write_text("from segue.integrations.promptfoo import get_assert\n")
    check = {"type": "python", "value": "file://coherence.py", "config": {"model": "fast"}}
    config = {
        "prompts": ["{{answer}}"],
        "providers": ["echo"],
        "tests": [{"vars": {"answer": answer}, "assert": [check]} for answer in ANSWERS],
    }
    (tmp_path / "promptfooconfig.json").write_text(json.dumps(config))
    settings = {"PROMPTFOO_PYTHON": sys.executable, "PROMPTFOO_CONFIG_DIR": str(tmp_path)}
    command = ["promptfoo", "eval", "--no-cache", "--no-share", "--output", "out.json"]
    assert subprocess.run(command, env=os.environ | settings).returncode == 100  # some tests fail
    rows = json.loads((tmp_path / "out.json").read_text())["results"]["results"]
    rows.sort(key=lambda row: row["testIdx"])
    assert [row["success"] for row in rows] == [True, False, False]
    assert [row["score"] for row in rows] == pytest.approx([*scores[:2], 0])
    assert "Sentence 2" in rows[1]["gradingResult"]["reason"]
