"""All that Segue needs to know of a language."""

from collections.abc import Mapping
from dataclasses import dataclass


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    code: str
    name: str

    pipeline: str
    """The spaCy pipeline that is fetched unless another is named."""
    pipeline_version: str
    pipeline_sha256: str
    """Checksum of the pipeline's conda-forge package."""

    titles: frozenset[str]
    """Abbreviations that never end a sentence. All word lists are in lower case."""
    abbreviations: frozenset[str]
    """Abbreviations that end a sentence only before one of `sentence_openers`."""
    number_abbreviations: frozenset[str]
    """Words that are abbreviations only before a number, as in "No. 5"."""
    sentence_openers: frozenset[str]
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
    role_sharers: frozenset[str]
    """Labels by which a noun takes its head's role: conjuncts and appositives."""
    noun_modifiers: frozenset[str]
    """Labels of a noun inside another's phrase, such as "oil" in "oil price"."""

    pronouns: Mapping[str, str]
    """Third-person pronouns, each with its class: masculine, feminine, neuter or plural."""
    connectives: Mapping[str, str]
    """Words that tie a sentence to the one before, each with its sense."""
