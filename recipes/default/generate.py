"""Continue opening sentences with small language models, to get texts of every quality.

python recipes/default/generate.py unrated.jsonl
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

LABELLED = Path(__file__).with_name("labelled")
SMOL = "HuggingFaceTB/SmolLM2"
# Model, temperature and top-k (1 is greedy). These serve every other line of openings.txt.
FIRST_BATCHES = [
    (f"{SMOL}-135M-Instruct", 1.0, 1),
    ("distilbert/distilgpt2", 0.8, 40),
    ("distilbert/distilgpt2", 1.0, 40),
    (f"{SMOL}-135M-Instruct", 0.5, 40),
    (f"{SMOL}-135M-Instruct", 0.8, 40),
    (f"{SMOL}-135M-Instruct", 1.1, 40),
    ("distilbert/distilgpt2", 0.6, 40),
]
# And these the first sentence of every third text in written.jsonl, of the first 350.
BATCHES = [
    *FIRST_BATCHES,
    (f"{SMOL}-360M", 0.7, 40),
    (f"{SMOL}-360M-Instruct", 0.7, 40),
    ("openai-community/gpt2", 0.7, 20),
    (f"{SMOL}-360M-Instruct", 1.1, 40),
    (f"{SMOL}-1.7B-Instruct", 1.0, 40),
    (f"{SMOL}-360M", 0.9, 20),
    (f"{SMOL}-1.7B-Instruct", 1.4, 40),
    (f"{SMOL}-360M", 0.5, 40),
    (f"{SMOL}-360M-Instruct", 0.9, 40),
    (f"{SMOL}-360M", 0.8, 10),
]
FEWEST_TOKENS, MOST_TOKENS = 45, 80
FEWEST_SENTENCES, MOST_SENTENCES = 4, 8
FIRST_NON_FICTION = 113  # The openings before this line begin stories.
SENTENCE_END = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\b[DM][rs])(?<!\b[A-Z])[.!?]+[\"”’']?(?= [^a-z]|$)"
)


def openings() -> tuple[list[tuple[str, bool]], int]:
    """Each with whether it begins a story; and how many come from openings.txt."""
    lines = (LABELLED / "openings.txt").read_text("utf-8").splitlines()
    written = map(json.loads, (LABELLED / "written.jsonl").read_text("utf-8").splitlines()[:350])
    found = [(line, at < FIRST_NON_FICTION) for at, line in enumerate(lines)]
    found += [(text["sentences"][0], text["genre"] in ("story", "fiction")) for text in written]
    return found, len(lines)


def prompt(model: str, opening: str, is_story: bool) -> str:
    """The text to continue; a chat model's answer is begun for it."""
    if not model.endswith("Instruct"):
        return opening
    form = "story" if is_story else "paragraph"
    request = f"Write a very short {form} in short, simple sentences."
    return f"<|im_start|>user\n{request}<|im_end|>\n<|im_start|>assistant\n{opening}"


def whole_sentences(text: str) -> list[str]:
    """The sentences of a text, without the unfinished one at its end."""
    text = " ".join(text.split())
    ends = [match.end() for match in SENTENCE_END.finditer(text)]
    return [text[start:end].strip() for start, end in zip([0, *ends], ends, strict=False)]


@torch.inference_mode()
def complete(name: str, prompts: list[str], temperature: float, top_k: int) -> list[str]:
    """Sample among the top k alone: `generate` draws over the whole vocabulary, slowly."""
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
    # Left alone, a plain model often writes nothing but line breaks.
    breaks = [] if "Instruct" in name else tokenizer.convert_tokens_to_ids(["Ċ", "ĊĊ"])
    batch = tokenizer(prompts, return_tensors="pt", padding=True)
    tokens, mask, cache, written = batch.input_ids, batch.attention_mask, None, []
    for step in range(MOST_TOKENS):
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        output = model(
            tokens,
            attention_mask=mask,
            position_ids=positions,
            cache=cache,
            logits_to_keep=1,
        )
        logits, cache = output.logits[:, -1].float(), output.cache
        logits[:, breaks] = -torch.inf
        if step < FEWEST_TOKENS:
            logits[:, tokenizer.eos_token_id] = -torch.inf
        best, candidates = logits.topk(top_k)
        tokens = candidates.gather(1, (best / temperature).softmax(1).multinomial(1))
        mask = torch.cat([mask, torch.ones_like(tokens)], 1)
        written.append(tokens)
    texts = tokenizer.batch_decode(torch.cat(written, 1))
    return [text.split(tokenizer.eos_token)[0] for text in texts]


def records(number: int) -> Iterator[dict[str, object]]:
    """The texts of one batch, less those that come out too short."""
    torch.manual_seed(number)
    name, temperature, top_k = BATCHES[number]
    decoding = f"t{temperature}-k{top_k}" if top_k > 1 else "greedy"
    system = f"{name.split('/')[1]}/{decoding}"
    found, listed = openings()
    is_first = number < len(FIRST_BATCHES)
    groups = range(number % 2, listed, 2) if is_first else range(listed + number % 3, len(found), 3)
    prompts = [prompt(name, *found[group]) for group in groups]
    for group, text in zip(groups, complete(name, prompts, temperature, top_k), strict=True):
        sentences = whole_sentences(found[group][0] + text)[:MOST_SENTENCES]
        if len(sentences) >= FEWEST_SENTENCES:
            yield {"group": group, "system": system, "sentences": sentences}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="JSON Lines to write")
    parser.add_argument("--batches", type=int, nargs="+", default=range(len(BATCHES)))
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    with arguments.output.open("w", encoding="utf-8", buffering=1) as output:
        for number in arguments.batches:
            for record in records(number):
                print(json.dumps(record, ensure_ascii=False), file=output)


if __name__ == "__main__":
    main()
