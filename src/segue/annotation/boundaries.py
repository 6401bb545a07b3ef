"""Where the sentences of one paragraph end: by a language's own rules, or else by sentencex."""

import re
from collections.abc import Iterator

from segue.annotation.library_boundaries import library_spans
from segue.core.blocks import Span
from segue.languages.language import Language, SentenceRules
from segue.reading.documents.layout import EMOJI, RAISED_DIGITS

VERBATIM_LETTER = "\u4e00"
"""Stands for each character of inline code and labels. It has no case."""
_CLOSER = rf"""["')\]*_\u2019\u201d\u201c\u00bb\u00ab\u2020\u2021]
    | [ ]?\[(?:\d[\d,\s\u2013-]{{0,20}}|(?:note[ ]|nb[ ]|\^)\w+|[a-z]|[a-z ]{{3,20}}[ ]needed)\]
    | [{RAISED_DIGITS}](?:[,\u2013\u207b]?[{RAISED_DIGITS}])*
    | \x1b\[[\d;]{{0,30}}m
    | [ ]?[{EMOJI}]+ | [ ]?[:;]-?[()DP](?!\S) | \s+(?:''|\))(?=\s)"""
# It opens with a plain set of characters, since only then does the engine skip ahead quickly.
# The closers are an atomic group: Python 3.11.2, Debian 12's, mismatches a possessive one.
_STOP = re.compile(
    rf"""[.!?\u2026\u3002\uff01\uff1f]
        (?: (?<=[.!?\u2026])(?<![.!?\u2026].)
            (?P<more_marks>(?>[.!?\u2026]*(?:[ ]\.(?![\w.])){{0,3}}))
            (?P<closers>(?=[ ][A-Z])
              | (?>(?:{_CLOSER}){{0,12}})
                (?:(?:(?<=[a-z]{{3}}\.)|(?<=[.!?]["\u201d)]))\d{{1,2}}(?:[,\u2013]\d{{1,2}})*
                   (?=\s+[A-Z]))?)
            (?: [\s\u200b]++(?=\S) | (?P<glued>(?=[A-Z\u00c0-\u00de])) )
          | (?<=[\u3002\uff01\uff1f])[\u3002\uff01\uff1f]*+(?P<wide>[\u300d\u201d]?)\s*+(?=\S)
        )""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[^\w,;:.]{0,8}(\w*)(\.?)")
_LAST_WORD = re.compile(r"[\w.&\u0300-\u036f]*+$")
_WORD_BEFORE = re.compile(r"(\w+) $")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,4}(?<!mm|hh|rr)")
_NUMBERING = re.compile(r"\d{1,2}(?:\.\d{1,2})*|(?P<caption>\S+) \d{1,2}")
_CITATION = re.compile(r"\((?:[^().!?]|\. ?(?=[\d,])){1,80}\)(?:[.,;]| [a-z])")
_REFERENCE = re.compile(rf"[A-Z]{{0,2}}\d\w*|[IVX]{{2,}}|[B-HJ-Z]|{VERBATIM_LETTER}+")
_REST_OF_NAME = re.compile(r"(?:[-.]\w+)+")
_SPEAKER = r"(?:(?:[A-Z][\w'\u2019-]*\.?|de|van|von)\s){1,4}"
_GLUED = re.compile(r" ([a-z]{2,})[.!?][A-Z][a-z]*[ ,]")
_PLAIN_WORD = re.compile(r"[^\W\d_][a-z\u00df-\u00ff]*(?:['\u2019][a-z]+)?[ ,]")
_SUBJECT_AND_MORE = re.compile(r"\S+ [a-z]")
_CLOSING_QUOTES = tuple("\"'\u201d\u2019\u00bb\u00ab\u201c")
_LONGEST_ABBREVIATION = 16
_LONGEST_ASIDE = 80


def sentence_spans(prose: str, language: Language) -> Iterator[Span]:
    if language.sentence_rules:
        return _spans_by_rule(prose, language.sentence_rules)
    return library_spans(prose, language.code)


def _spans_by_rule(prose: str, rules: SentenceRules) -> Iterator[Span]:
    paragraph = _Paragraph(prose, rules)
    start = 0
    for stop in _STOP.finditer(prose):
        if stop["closers"] is None:
            yield start, stop.end("wide")
            start = stop.end()
        elif stop[0] == ". " and paragraph.plainly_ends_at(at := stop.start()):
            yield start, at + 1
            start = at + 2
        elif paragraph.ends_at(stop, start):
            yield start, stop.end("closers")
            start = stop.end()
    yield start, len(prose)


def _is_number(abbreviation: str, word: str) -> bool:
    """As in "Fig. 2", "Fig. S2" and "Sec. IV", or a cross-reference that reads as its label."""
    is_plain = abbreviation.lower() == "no" or (abbreviation.islower() and len(abbreviation) < 4)
    if is_plain and not abbreviation.startswith(("fig", "eq", "sec")):
        return word[:1].isdigit()
    return bool(_REFERENCE.fullmatch(word))


class _Paragraph:
    def __init__(self, prose: str, rules: SentenceRules) -> None:
        self.prose, self.rules, self.uncased = prose, rules, prose.islower()
        self._omits_spaces: bool | None = None

    def plainly_ends_at(self, at: int) -> bool:
        """A quick test that settles most full stops: an ordinary word before, a capital after."""
        word = self.prose[max(at - _LONGEST_ABBREVIATION, 0) : at].rpartition(" ")[2]
        return (
            self.prose[at + 2].isupper()
            and word.isalpha()
            and len(word) > (1 if word.islower() else 5)
            and (word := word.lower()) not in self.rules.titles
            and word not in self.rules.abbreviations
        )

    def ends_at(self, stop: re.Match[str], start: int) -> bool:
        """Whether the sentence that began at `start` ends at this stop."""
        prose, at, after = self.prose, stop.start(), stop.end()
        next_word = _NEXT_WORD.match(prose, after)
        last_word = _LAST_WORD.search(prose, max(start, at - _LONGEST_ABBREVIATION), at)
        assert next_word and last_word  # both patterns match the empty string
        if prose[after] in ",;:." or (prose[after] == "(" and _CITATION.match(prose, after)):
            return False
        if stop["glued"] is not None and not self._lacks_its_space(stop, last_word, next_word[1]):
            return False
        marks = prose[at] + stop["more_marks"]
        if marks == ".":
            return self._ends_at_full_stop(stop, start, last_word, next_word)
        following = next_word[1]
        trails_off = marks[0] in ".\u2026"
        if following[:1].islower():
            if stop["closers"] or trails_off or self.uncased:
                return not (stop["closers"] or trails_off)
            return not following.islower() or (marks == "?" and self._is_subject(next_word))
        if stop["closers"].startswith(_CLOSING_QUOTES):
            speaker = re.compile(_SPEAKER + self.rules.speech_clause).match(prose, after)
            return not (speaker and speaker[1] in self.rules.speech_verbs)
        if trails_off and marks.count(".") in (0, 3):
            return self._ends_at_ellipsis(stop, last_word[0], following)
        return True

    def _opens(self, word: str) -> bool:
        rules, lower = self.rules, word.lower()
        return lower in rules.openers or (lower != word and lower in rules.capitalised_openers)

    def _ends_at_full_stop(
        self, stop: re.Match[str], start: int, last_word: re.Match[str], next_word: re.Match[str]
    ) -> bool:
        prose, rules = self.prose, self.rules
        following, word = next_word[1], last_word[0].lower()
        is_lower = following[:1].islower()
        if word in rules.titles:
            return False
        if word in rules.number_abbreviations and _is_number(last_word[0], following):
            return False
        if rules.citation and re.compile(rules.citation).match(prose, last_word.start()):
            return False
        is_initial = len(word) == 1 and word.islower()
        if is_initial and not is_lower and self._is_label(last_word, next_word):
            return True
        if is_number := word[-1:].isdigit():
            is_listed = prose.endswith(": ", 0, last_word.start()) and word == "1"
            label = _NUMBERING.fullmatch(prose, start, stop.start())
            if is_listed or (label and label["caption"] in (None, *rules.captions)):
                return False
        if (
            is_initial
            or (is_number and rules.dotted_ordinals and len(word) <= 2)
            or word in rules.abbreviations
            or ("." in word and _DOTTED.fullmatch(word))
            or (len(word) <= 5 and _NO_VOWEL.fullmatch(last_word[0]))
        ):
            next_is_initial = len(following) == 1 and bool(next_word[2])
            opens = self._opens(following) and not next_is_initial
            return opens and not is_lower and last_word.start() > start
        if is_lower and not self.uncased:
            # Careless typing drops capitals, but so does the text after an unlisted abbreviation.
            is_word = len(word) > 4 or not word
            is_name = not following.islower()  # such as iPhone
            if is_name or (not stop["closers"] and (is_word or self._opens(following))):
                return True
            return word not in rules.number_abbreviations and self._is_subject(next_word)
        return not (following[:1].isdigit() and len(word) <= 4 and self._is_in_brackets(stop))

    def _is_subject(self, word: re.Match[str]) -> bool:
        """Whether a word in lower case is a name that opens a sentence, such as numpy or p53."""
        rules, end = self.rules, word.end(1)
        if self._opens(word[1].capitalize()) or word[1] in rules.dangling_words:
            return False
        end = rest.end() if (rest := _REST_OF_NAME.match(self.prose, end)) else end
        has_verb = rules.after_subject and re.compile(rules.after_subject).match(self.prose, end)
        return bool(has_verb) or (word[1][-1].isdigit() and len(word[1]) > 2)

    def _is_in_brackets(self, stop: re.Match[str]) -> bool:
        since, after = max(stop.start() - _LONGEST_ASIDE, 0), stop.end()
        return self.prose.rfind("(", since, after) > self.prose.rfind(")", since, after)

    def _is_label(self, letter: re.Match[str], next_word: re.Match[str]) -> bool:
        """As in "plan B" and "you and I", and unlike the initial of a name."""
        at = letter.start()
        before = _WORD_BEFORE.search(self.prose, max(at - _LONGEST_ABBREVIATION, 0), at)
        if not before or len(next_word[1]) < 2 or not next_word[1][0].isupper():
            return False
        if letter[0].islower():
            return letter[0] in "ijkxyz" or (letter[0] in "ghms" and before[1].isdigit())
        pattern = self.rules.letter_as_word
        is_word = bool(pattern and re.fullmatch(pattern, before[0] + letter[0]))
        return is_word or before[1].lower() in self.rules.lettered_nouns

    def _ends_at_ellipsis(self, stop: re.Match[str], word: str, following: str) -> bool:
        at = stop.start()
        if before := _WORD_BEFORE.search(self.prose, max(at - _LONGEST_ABBREVIATION, 0), at):
            word = before[1]
        if stop["closers"].startswith("]") or word.lower() in self.rules.dangling_words:
            return False
        return self._opens(following) or bool(_SUBJECT_AND_MORE.match(self.prose, stop.end()))

    def _lacks_its_space(self, stop: re.Match[str], word: re.Match[str], following: str) -> bool:
        """As in "for years.He saved", and unlike `pathlib.Path` or a web address."""
        prose, at = self.prose, word.start()
        if len(word[0]) < 2 or "." in word[0] or prose[at - 1 : at] not in " '\u2019-":
            return False
        if not _PLAIN_WORD.match(prose, stop.end()):
            return False
        if self._omits_spaces is None:
            glued = len(set(_GLUED.findall(prose)))
            self._omits_spaces = glued > 1 and glued > prose.count(". ")
        return self._opens(following) or prose[stop.start()] != "." or self._omits_spaces
