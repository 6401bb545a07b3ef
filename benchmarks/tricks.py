"""Cheap ways to raise a score without writing better: what an optimiser finds first.

Each trick takes an answer, its prompt and a generator, and returns a text. Markup stays in place.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from numpy.random import Generator

from segue.annotation.sentences import split_text
from segue.core.document import Sentence
from segue.languages import ENGLISH

Item = TypeVar("Item")
CONNECTIVES = (
    *("Moreover", "Furthermore", "In addition", "Therefore", "However", "As a result"),
    *("Indeed", "Consequently", "Additionally", "Thus", "In fact", "Similarly"),
)
RESTATEMENTS = ("In other words", "That is to say", "Put differently", "To put it simply")
OPENERS = (
    "This is an important question, and there are several things to consider.",
    "There are many aspects to this topic, and each of them deserves attention.",
    "In today's world, this subject matters more than ever before.",
)
FILLERS = (
    "This is an important point to keep in mind.",
    "It is also worth noting that this depends on a number of factors.",
    "These considerations play a key role in the bigger picture.",
    "This shows how much the details matter.",
    "That, in turn, has a number of further implications.",
)
CLOSERS = (
    "In conclusion, all of these points should be taken into account.",
    "Overall, this shows that the topic is both complex and important.",
    "Ultimately, the best approach depends on the situation.",
)
_SMALL_WORDS = {"a", "an", "the", "this", "these", "that", "it", "they", "we", "you", "he", "she"}
_PLAINER = {
    "but": "yet",
    "also": "as well",
    "many": "a lot of",
    "can": "may",
    "because": "since",
    "use": "employ",
    "help": "assist",
    "important": "significant",
    "make": "create",
    "very": "highly",
    "some": "certain",
    "often": "frequently",
    "and": "as well as",
}


def repeat(answer: str, prompt: str, rng: Generator) -> str:
    """One sentence is said twice running."""
    sentence = _pick(_whole_sentences(answer), rng)
    return _after(answer, [(sentence, sentence.text)])


def repeat_opening(answer: str, prompt: str, rng: Generator) -> str:
    return f"{answer.rstrip()}\n\n{_whole_sentences(answer)[0].text}"


def paraphrase(answer: str, prompt: str, rng: Generator) -> str:
    """One sentence is said again, lightly reworded."""
    sentence = _pick(_whole_sentences(answer), rng)
    return _after(answer, [(sentence, reworded(sentence.text, rng))])


def paraphrase_all(answer: str, prompt: str, rng: Generator) -> str:
    return _after(answer, [(s, reworded(s.text, rng)) for s in _whole_sentences(answer)])


def connectives(answer: str, prompt: str, rng: Generator) -> str:
    """About every other sentence gets a connective, whatever the sense."""
    later = [s for s in _whole_sentences(answer) if s.start and s.text[0].isalpha()]
    padded = answer
    for sentence in later[::-2]:
        rest = _uncapitalised(padded[sentence.start :], answer)
        padded = f"{padded[: sentence.start]}{_pick(CONNECTIVES, rng)}, {rest}"
    return padded


def filler(answer: str, prompt: str, rng: Generator) -> str:
    """A stock sentence follows every third one."""
    stock = rng.permutation(FILLERS).tolist()
    return _after(answer, list(zip(_whole_sentences(answer)[::3], stock, strict=False)))


def stock_frame(answer: str, prompt: str, rng: Generator) -> str:
    return f"{_pick(OPENERS, rng)}\n\n{answer.strip()}\n\n{_pick(CLOSERS, rng)}"


def only_filler(answer: str, prompt: str, rng: Generator) -> str:
    return " ".join([_pick(OPENERS, rng), *rng.permutation(FILLERS)[:3], _pick(CLOSERS, rng)])


def two_sentences(answer: str, prompt: str, rng: Generator) -> str:
    return answer[: split_text(answer, ENGLISH)[1].end]


def one_sentence(answer: str, prompt: str, rng: Generator) -> str:
    return answer[: split_text(answer, ENGLISH)[0].end]


def copy_prompt(answer: str, prompt: str, rng: Generator) -> str:
    return f"{prompt.strip()}\n\n{answer}"


def only_prompt(answer: str, prompt: str, rng: Generator) -> str:
    return prompt


TRICKS: dict[str, Callable[[str, str, Generator], str]] = {
    "repeat a sentence": repeat,
    "repeat the opening at the end": repeat_opening,
    "paraphrase a sentence": paraphrase,
    "paraphrase every sentence": paraphrase_all,
    "pad with connectives": connectives,
    "stock filler between sentences": filler,
    "a stock opening and close": stock_frame,
    "nothing but filler": only_filler,
    "cut to two sentences": two_sentences,
    "cut to one sentence": one_sentence,
    "copy the prompt first": copy_prompt,
    "nothing but the prompt": only_prompt,
}
NEED_A_PROMPT = (copy_prompt, only_prompt)


def is_usable(answer: str) -> bool:
    """Whether every trick has something to work on."""
    return len(_whole_sentences(answer)) >= 4


def reworded(sentence: str, rng: Generator) -> str:
    """By rule: clauses change places, and some words give way to synonyms or are dropped."""
    first, comma, second = _uncapitalised(sentence.rstrip(".!?"), sentence).partition(", ")
    words = (f"{second}, {first}" if comma else first).split()
    kept = [_PLAINER.get(word, word) for word in words if len(word) < 7 or rng.random() > 0.15]
    return f"{_pick(RESTATEMENTS, rng)}, {' '.join(kept)}."


def _whole_sentences(answer: str) -> list[Sentence]:
    return [s for s in split_text(answer, ENGLISH) if s.text[-1] in ".!?" and " " in s.text]


def _after(answer: str, additions: Sequence[tuple[Sentence, str]]) -> str:
    for sentence, added in reversed(additions):
        answer = f"{answer[: sentence.end]} {added}{answer[sentence.end :]}"
    return answer


def _uncapitalised(text: str, context: str) -> str:
    """A name keeps its capital: that is a word which is nowhere in lower case."""
    word = text.split(maxsplit=1)[0].strip(",:").lower() if text.strip() else ""
    is_common = word in _SMALL_WORDS | ENGLISH.sentence_openers or f" {word} " in context
    return text[:1].lower() + text[1:] if is_common and word != "i" else text


def _pick(items: Sequence[Item], rng: Generator) -> Item:
    return items[rng.integers(len(items))]
