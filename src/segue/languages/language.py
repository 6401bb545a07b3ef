"""All that Segue needs to know of a language."""

from collections.abc import Mapping
from dataclasses import dataclass

from segue.pretrained.rows import Pretrained


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    code: str
    name: str

    pipeline: Pretrained
    """Parses, unless another pipeline is named."""
    word_vectors: Pretrained | None = None
    """For the features that compare meanings. Without it they use MiniLM's, which are English."""

    titles: frozenset[str]
    """Abbreviations that never end a sentence. All word lists are in lower case."""
    abbreviations: frozenset[str]
    """Abbreviations that end a sentence only before one of `sentence_openers`."""
    number_abbreviations: frozenset[str]
    """Words that are abbreviations only before a number, as in "No. 5"."""
    sentence_openers: frozenset[str]
    capitalised_openers: frozenset[str] = frozenset()
    """More of them, which count only with a capital."""
    speech_verbs: frozenset[str] = frozenset()
    """With a name before them, they go on a quotation's sentence: "Who?" Ann asked."""
    lettered_nouns: frozenset[str] = frozenset()
    """Words after which a letter is no initial, as in "plan B"."""
    dangling_words: frozenset[str] = frozenset()
    """Words after which an ellipsis is a pause, and no end."""
    dotted_ordinals: bool
    """Whether "3." can mean "third"."""
    function_words: frozenset[str]
    """Words common enough to tell that a text is in this language."""

    subjects: frozenset[str]
    """Dependency labels, of spaCy's pipeline and of Universal Dependencies, by deep role."""
    objects: frozenset[str]
    agent_markers: frozenset[str]
    """Labels of a preposition whose object is a passive's agent."""
    passive_markers: frozenset[str]
    """Labels of a verb's dependent that shows the verb to be passive."""
    passive_auxiliaries: frozenset[str] = frozenset()
    """Where no label marks a passive: the lemmas that make one with a past participle."""
    verb_chains: frozenset[str] = frozenset()
    """Where an auxiliary heads its clause: the labels by which the other verbs hang from it."""
    role_sharers: frozenset[str]
    """Labels by which a noun takes its head's role: conjuncts and appositives."""
    noun_modifiers: frozenset[str]
    """Labels of a noun inside another's phrase, such as "oil" in "oil price"."""
    has_fields: bool = False
    """Whether its clauses have topological fields, as German's do."""

    pronouns: Mapping[str, str]
    """Third-person pronouns, each with its class: masculine, feminine, neuter or plural."""
    demonstratives: frozenset[str]
    """Words that point back at something said, such as "these" and "such"."""
    connectives: Mapping[str, str]
    """Words that tie a sentence to the one before, each with its sense."""
