"""English."""

from segue.languages.english.cues import CUE_WORDS
from segue.languages.english.sentences import SENTENCE_RULES
from segue.languages.language import Language, words
from segue.pretrained.rows import spacy_package

_CONNECTIVES = {
    "comparison": "but, however, yet, nevertheless, nonetheless, instead, still, conversely, "
    "in contrast, by contrast, on the other hand, on the contrary, even so, otherwise, rather",
    "contingency": "so, therefore, thus, hence, consequently, accordingly, as a result, "
    "for this reason, to this end, because of this",
    "expansion": "and, also, moreover, furthermore, besides, additionally, in addition, similarly, "
    "likewise, for example, for instance, in particular, specifically, in fact, indeed, "
    "in other words, or, nor, second, secondly, third, thirdly",
    "temporal": "then, next, later, afterwards, afterward, after that, meanwhile, subsequently, "
    "eventually, soon, finally, lastly, at last, in the end, in conclusion, in summary, overall",
}

ENGLISH = Language(
    code="en",
    name="English",
    pipeline=spacy_package(
        "en_core_web_sm",
        "3.8.0",
        "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
        megabytes=13,
        licence="MIT",
    ),
    sentence_rules=SENTENCE_RULES,
    cue_words=CUE_WORDS,
    function_words=words(
        "the of and to is that it for with as are be by this from at or have has had not but he "
        "she they we you his her their its were which will would there been what when who i my"
    ),
    objects=words("dobj obj iobj dative nsubjpass csubjpass nsubj:pass csubj:pass"),
    agent_markers=words("agent"),
    passive_markers=words("auxpass aux:pass"),
    pronouns={
        **dict.fromkeys(["he", "him", "his", "himself"], "masculine"),
        **dict.fromkeys(["she", "her", "hers", "herself"], "feminine"),
        **dict.fromkeys(["it", "its", "itself"], "neuter"),
        **dict.fromkeys(["they", "them", "their", "theirs", "themselves"], "plural"),
    },
    demonstratives=words("this these those such another other same former latter there here"),
    connectives={
        phrase: sense for sense, phrases in _CONNECTIVES.items() for phrase in phrases.split(", ")
    },
)
