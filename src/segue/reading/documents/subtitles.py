"""Subtitles, by pysubs2: sentences run across cues, and a long pause starts a paragraph."""

import html
import io
import re
from collections.abc import Iterator
from dataclasses import replace

from segue.core.blocks import Block
from segue.extras import needing
from segue.progress import steps
from segue.reading.binary import reading_as
from segue.reading.decoding import read_source
from segue.reading.documents.aligning import aligned
from segue.reading.documents.layout import ends_sentence
from segue.reading.documents.nesting import check_size, naming
from segue.reading.record import ReadOptions, Record

# What stands between two cues of WebVTT, which pysubs2 takes for a part of the first.
_BETWEEN_CUES = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b(?:.*\S.*\n)*|.+\n(?=.*-->))")
_NOT_SPOKEN = re.compile(
    r"<[^<>]*>|\[[^\[\]]*\]|\([A-Z ]+\)|^\([^()]*\)$|[\u266a\u266b]"
    r"|^\s*(?:[-\u2013]+|>>)\s*(?:[A-Z][A-Z .]+: )?|^[A-Z][A-Z .\d]+: "
)
_NO_WORDS = re.compile(
    r"^(?:\d+\s*\n)?[\d:.,]+ *-->.*|<[^<>]*>"
    r"|\A(?s:.*?)\[Events\]|^Dialogue:(?:[^,\n]*,){9}|\\[Nnh]|\{[^{}]*\}",
    re.MULTILINE,
)
_PAUSE_MILLISECONDS = 3000


def read_subtitles(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    with needing("formats", f"{name}: reading subtitles"):
        import pysubs2

    text = read_source(stream, name, options.encoding)
    with naming(name):
        check_size(text)
    cues = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")) + "\n"
    cues = re.sub(r"\{(?![^{}]*\})", "", cues)  # pysubs2 would search to the end from each
    kind = "vtt" if cues.startswith("WEBVTT") else None
    with reading_as("subtitle", name):
        events = pysubs2.SSAFile.from_string(_BETWEEN_CUES.sub("", cues) if kind else cues, kind)
    paragraphs: list[list[str]] = [[]]
    last, ended = "", 0
    is_punctuated = any(ends_sentence(event.plaintext) for event in events)
    for event in steps(event for event in events if event.is_text):
        lines = (_NOT_SPOKEN.sub("", html.unescape(own)) for own in event.plaintext.split("\n"))
        for at, line in enumerate(filter(None, map(str.strip, lines))):
            is_pause = event.start - ended > _PAUSE_MILLISECONDS
            if is_pause and (ends_sentence(last) or not is_punctuated):
                paragraphs.append([])
            if at or line != last or event.start > ended:  # rolling captions show each line twice
                paragraphs[-1].append(line)
            last, ended = line, event.end
    joint = "\n" if options.split == "lines" else " "
    blocks = [Block(joint.join(lines)) for lines in paragraphs if lines]
    placed = aligned(blocks, _NO_WORDS.sub(lambda match: " " * len(match[0]), text))
    unfixable = tuple(replace(block, fixable=False) for block in placed)
    yield Record(name, text, split=options.split, markup="plain", blocks=unfixable)
