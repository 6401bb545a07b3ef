"""The English words that the indices of cohesion count."""

from segue.languages.language import words

DEMONSTRATIVES = words("this that these those")
ARTICLES = words("a an the")
THIRD_PERSON = words(
    "he him his himself she her hers herself it its itself they them their theirs themselves"
)
FLAT_ADVERBS = words(
    "well better best bad worse worst hard harder hardest fast faster fastest quick quicker slow "
    "slower long longer longest late later earlier high higher low lower deep deeper close closer "
    "near far farther further wide loud louder straight right wrong good easy easier free alone"
)
"""Adverbs with an adjective's form. Like those in -ly, they are content words."""

_SENSES = {
    "addition": "and, also, too, besides, moreover, furthermore, additionally, in addition, "
    "as well, as well as, what is more, likewise, similarly, in the same way, again",
    "elaboration": "for example, for instance, such as, e.g., i.e., namely, in other words, "
    "that is to say, in particular, specifically, in fact, indeed, actually",
    "alternative": "or, or else, nor, alternatively",
    "contrast": "but, yet, however, whereas, instead, rather, conversely, in contrast, "
    "by contrast, on the other hand, on the contrary",
    "concession": "although, though, even though, even if, even so, despite, in spite of, "
    "nevertheless, nonetheless, regardless, admittedly",
    "reason": "because, since, due to, owing to, thanks to, on account of, given that",
    "result": "so, therefore, thus, hence, thereby, consequently, accordingly, as a result, "
    "as a consequence, for this reason, for that reason, for these reasons, that is why, "
    "that 's why, this is why, which is why, it follows that",
    "purpose": "so that, so as to, in order to, in order that, in order for, to this end, "
    "to that end, for this purpose, for the purpose of, with the aim of, for the sake of",
    "condition": "if, provided that, as long as, so long as, in case, in that case, in this case",
    "exception": "unless, otherwise, except",
    "sequence": "first, firstly, first of all, second, secondly, third, thirdly, next, then, last, "
    "lastly, finally, to begin with, to start with, in the first place, after, before, afterward, "
    "afterwards, after that, subsequently",
    "time": "when, whenever, while, as, until, till, once, as soon as, by the time, meanwhile, "
    "at the same time, in the meantime, later, earlier, previously, eventually, soon, at last, "
    "in the end, since then",
    "summary": "in conclusion, to conclude, in summary, to sum up, in short, all in all, overall",
}
CONNECTIVES = {
    tuple(phrase.split()): sense
    for sense, phrases in _SENSES.items()
    for phrase in phrases.split(", ")
}
"""By their lower-cased tokens."""
ONLY_BEFORE_CLAUSES = words("since as after before until till once while")
"""Connectives in "after she left", and not in "after lunch"."""
ONLY_ADVERBIAL = words("so too rather first second third next last later earlier overall")
"""Connectives in "so she left" and "first, ...", and not in "so big" and "the first day"."""
