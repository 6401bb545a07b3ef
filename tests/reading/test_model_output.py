import json

import pytest

import segue
from segue.reading.model_output import answer_in, asides
from segue.reading.record import ReadOptions, as_record, each_turn, record_from_fields

SENTENCES = ["Tom planted a pear tree.", "The tree grew slowly.", "It bore fruit at last."]
ANSWER = " ".join(SENTENCES)
THOUGHT = "Okay, they want a story.\n\n# Plan\n\n```\nWait, *keep* it <b>short</b>."


@pytest.fixture(scope="module")
def model():
    return segue.load("overlap")


@pytest.mark.parametrize(
    "text",
    [
        f"<think>\n{THOUGHT}\n</think>\n\n{ANSWER}",
        f"<think>{THOUGHT}</think>{ANSWER}",
        f"\ufeff<think>\r\n\r\n</think>\r\n\r\n{ANSWER}",
        f"<think> they want a story </think> <answer> {ANSWER} </answer>",
        f"<think>I end with `</think>` here.</think> {ANSWER}",
        f"{THOUGHT}\n</think>\n\n{ANSWER}",
        f"So it is 42\n</think>\n{ANSWER}",
        f"<think>One.</think>Two.</think>{ANSWER}",
        f"<thinking>{THOUGHT}</thinking>\n{ANSWER}",
        f"[THINK]{THOUGHT}[/THINK]{ANSWER}</s>",
        f"{ANSWER}<|im_end|>\n<|endoftext|><|endoftext|>",
        f"{ANSWER} <|im_end|>",
        f"<s> {ANSWER}</s><pad><pad>",
        f"{ANSWER}<｜end▁of▁sentence｜>",
        f"<start_of_turn>model\n{ANSWER}<end_of_turn><eos>",
        f"<|start_header_id|>assistant<|end_header_id|>\n\n{ANSWER}<|eot_id|>",
        f"<|im_start|>user\nTell. Now.<|im_end|>\n<|im_start|>assistant\n{ANSWER}<|im_end|>",
        f"{ANSWER}<|im_end|>\n<|im_start|>user\nThanks. Tell another.",
        f"<s>[INST] Tell a story. [/INST] {ANSWER} </s>",
        f"<|channel|>analysis<|message|>{THOUGHT}<|end|><|start|>assistant"
        f"<|channel|>final<|message|>{ANSWER}<|return|>",
    ],
)
def test_only_the_answer_is_read_and_its_offsets_are_exact(model, text):
    result, bare = model.explain(text), model.explain(ANSWER)
    assert (result.sentences, result.score, result.warnings) == (SENTENCES, bare.score, ())
    assert [text[start:end] for start, end in result.offsets] == SENTENCES
    assert result.left_out


def test_unfinished_reasoning_is_no_answer(model):
    with pytest.warns(segue.SegueWarning, match="reasoning is never closed"):
        assert model.score(f"<think>\n{ANSWER}").score is None


@pytest.mark.parametrize(
    "text",
    [
        "Models reason first. They close with </think> and then answer.",
        "Models reason first. The last tag is </think>\n\nThe answer follows.",
        "Models reason first. </think> ends that part.",
        "Models reason first, up to\n</think>. The answer follows.",
        "They reason in <think>...</think>\n\nThe answer follows.",
        'They reason first. "</think>" Then comes the answer.',
        "<think> is the tag that opens it. </think> closes it.",
        "<think> opens the reasoning. Nothing closes it.",
        "It reasons first. `</think>` Then it answers.",
        "It looks so.\n\n```\n<think>\nHm.\n</think>\nYes.<|im_end|>\n```\n\nThat is all.",
        "It looks so.\n\n    </think>\n\nThat is all.",
        "It ends with this tag:\n\n</think>\n\nThat is all.",
        "Two tags matter.\n\n## <think>\n\nIt opens.\n\n- <|im_end|>\n- <|im_start|>user\n\nDone.",
        "A turn ends with <|im_end|>, which the server strips. It costs <s>5</s> 4 euros.",
    ],
)
def test_a_text_about_such_tags_is_whole(text):
    assert asides(text) == []


def test_a_block_in_the_middle_costs_only_itself():
    assert answer_in("One.\n<think>Hm.</think>\nTwo.").split() == ["One.", "Two."]


def said(role, content):
    return {"role": role, "content": content}


CHAT = [said("system", "Be brief."), said("user", "Why?"), said("assistant", ANSWER)]
ASKED = (("system", "Be brief."), ("user", "Why?"))
KINDS = [("system", "System", "Be brief."), ("human", "Human", "Why?"), ("ai", "AI", ANSWER)]


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": CHAT},
        {"messages": CHAT, "prompt": "Why?"},
        {"text": ANSWER, "messages": CHAT},
        {"text": ANSWER, "messages": CHAT[:2]},
        {"text": ANSWER, "prompt": CHAT[:2]},
        {"text": ANSWER, "prompt": json.dumps(CHAT[:2])},
        {"messages": CHAT[2:], "prompt": CHAT[:2]},
        {"messages": [{"type": kind, "data": {"content": text}} for kind, _, text in KINDS]},
        {"messages": [{"type": kind, "content": text} for kind, _, text in KINDS]},
        {
            "messages": [
                {"type": "constructor", "id": ["lc", f"{name}Message"], "kwargs": {"content": text}}
                for _, name, text in KINDS
            ]
        },
        CHAT,
    ],
)
def test_a_record_carries_its_prompt(fields):
    record = as_record(fields)
    assert (record.text, record.prompt) == (ANSWER, ASKED)


def test_a_prompt_by_keyword_or_by_field():
    assert as_record(ANSWER, prompt=CHAT[:2]).prompt == ASKED
    templated = "<|im_start|>user\nWhy?<|im_end|>\n<|im_start|>assistant\n<think>\n"
    assert as_record(ANSWER, prompt=templated).prompt == ASKED[1:]
    fields = {"text": ANSWER, "prompt": 7, "in": {"q": "Why?"}}
    assert as_record(fields).prompt == ()
    assert record_from_fields(fields, "", ReadOptions(prompt_field="in.q")).prompt == ASKED[1:]
    with pytest.raises(TypeError, match="a prompt is a string"):
        as_record(ANSWER, prompt=7)


def test_each_turn_has_the_turns_before_it_without_their_reasoning():
    chat = [CHAT[1], said("assistant", "<think>Hm.</think>So."), said("user", "And?"), CHAT[2]]
    first, second = each_turn(as_record(chat), ReadOptions(every_turn=True))
    assert first.prompt == (("user", "Why?"),)
    assert second.prompt == (("user", "Why?"), ("assistant", "So."), ("user", "And?"))
