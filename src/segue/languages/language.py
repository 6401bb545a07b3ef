"""All that Segue needs to know of a language. Only its code and its name are required."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from segue.pretrained.rows import Pretrained


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


@dataclass(frozen=True, kw_only=True, eq=False)
class SentenceRules:
    """What decides whether a stop ends a sentence. Word lists are in lower case unless noted."""

    titles: frozenset[str]
    """Abbreviations that never end a sentence."""
    abbreviations: frozenset[str]
    """Abbreviations that end a sentence only before one of `openers`."""
    number_abbreviations: frozenset[str]
    """Words that are abbreviations only before a number, as in "No. 5"."""
    openers: frozenset[str]
    capitalised_openers: frozenset[str] = frozenset()
    """More of them, which count only with a capital."""
    captions: frozenset[str] = frozenset()
    """Words, as they are written, that open a label such as "Figure 2."."""
    speech_verbs: frozenset[str] = frozenset()
    """With a name before them, they go on a quotation's sentence: "Who?" Ann asked."""
    speech_clause: str = r"(\w+)"
    """A pattern for what follows that name. Its one group is the verb."""
    lettered_nouns: frozenset[str] = frozenset()
    """Words after which a letter is no initial, as in "plan B"."""
    letter_as_word: str | None = None
    """A pattern for a word and the capital after it, where that is a word and no initial."""
    dangling_words: frozenset[str] = frozenset()
    """Words after which an ellipsis is a pause, and no end."""
    citation: str | None = None
    """A pattern for an abbreviation, its stop and what follows, where that is within a citation."""
    after_subject: str | None = None
    """A pattern for what follows a subject. It shows that "numpy" opens a sentence."""
    dotted_ordinals: bool = False
    """Whether "3." can mean "third"."""


@dataclass(frozen=True, kw_only=True, eq=False)
class CueWords:
    """What tells, in a parsed sentence, that it leans on another or introduces something."""

    definite_articles: frozenset[str] = frozenset()
    demonstratives: frozenset[str] = frozenset()
    """Those that stand before a noun, or alone as a subject."""
    placeholders: frozenset[str] = frozenset()
    """Pronouns that refer to nothing beside one of `placeholder_verbs`, as in "it seems"."""
    placeholder_verbs: frozenset[str] = frozenset()
    persons: frozenset[str] = frozenset()
    """Nouns that "he" or "she" can refer to, as can those with one of `person_endings`."""
    person_endings: tuple[str, ...] = ()
    place_and_time_prepositions: frozenset[str] = frozenset()
    days: frozenset[str] = frozenset()
    always_known: frozenset[str] = frozenset()
    """Nouns that need no introduction, as in "the sun"."""
    past_modals: frozenset[str] = frozenset()
    inserted_connectives: frozenset[str] = frozenset()
    """Connectives that may also stand a few words into the sentence."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    code: str
    name: str
    covers: frozenset[str] = frozenset()
    """The codes of the other languages that a model of this one reads."""

    pipeline: Pretrained | None = None
    """Parses, unless another pipeline is named."""
    word_vectors: Pretrained | None = None
    """For the features that compare meanings. Without it they use MiniLM's, which are English."""

    sentence_rules: SentenceRules | None = None
    """Without them, the library sentencex finds the sentences."""
    function_words: frozenset[str] = frozenset()
    """The commonest words, which say nothing of a topic. All word lists are in lower case."""

    subjects: frozenset[str] = words("nsubj csubj obl:agent nsubj:outer")
    """Dependency labels by deep role. The defaults are those of Universal Dependencies."""
    objects: frozenset[str] = words("obj iobj obl:arg nsubj:pass csubj:pass")
    agent_markers: frozenset[str] = frozenset()
    """Labels of a preposition whose object is a passive's agent."""
    passive_markers: frozenset[str] = words("aux:pass expl:pass")
    """Labels of a verb's dependent that shows the verb to be passive."""
    passive_auxiliaries: frozenset[str] = frozenset()
    """Where no label marks a passive: the lemmas that make one with a past participle."""
    verb_chains: frozenset[str] = frozenset()
    """Where an auxiliary heads its clause: the labels by which the other verbs hang from it."""
    role_sharers: frozenset[str] = words("conj appos")
    """Labels by which a noun takes its head's role: conjuncts and appositives."""
    noun_modifiers: frozenset[str] = words("compound flat flat:name")
    """Labels of a noun inside another's phrase, such as "oil" in "oil price"."""
    has_fields: bool = False
    """Whether its clauses have topological fields, as German's do."""

    pronouns: Mapping[str, str] = field(default_factory=dict)
    """Third-person pronouns, each with its class: masculine, feminine, neuter or plural."""
    demonstratives: frozenset[str] = frozenset()
    """Words that point back at something said, such as "these" and "such"."""
    connectives: Mapping[str, str] = field(default_factory=dict)
    """Words that tie a sentence to the one before, each with its sense."""
    cue_words: CueWords = field(default_factory=CueWords)

    @property
    def sentence_openers(self) -> frozenset[str]:
        return self.sentence_rules.openers if self.sentence_rules else frozenset()

    def reads(self, code: str | None) -> bool:
        """Whether a model of this language can judge a text in that one."""
        return code == self.code or code in self.covers
