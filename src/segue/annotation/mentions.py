"""A parsed sentence -> its mentions, each with a head and a deep role."""

from collections.abc import Iterator, Sequence

from segue.core.document import Mention, Role, Token
from segue.languages import Language

NOUNS = frozenset({"NOUN", "PROPN"})
CONTENT_WORDS = NOUNS | {"VERB", "ADJ"}
_RELATIVE_CLAUSES = frozenset({"relcl", "acl:relcl", "rc"})
_RELATIVE_PRONOUN_TAGS = frozenset({"WP", "WDT", "PRELS"})
_PREDICATES = frozenset({"VERB", "AUX"})


def find_mentions(tokens: Sequence[Token], language: Language) -> tuple[Mention, ...]:
    """Every noun and pronoun. Nouns with the same lemma, in any case, are one entity."""
    passives = _passive_verbs(tokens, language)
    roles = {
        index: _deep_role(index, tokens, passives, language)
        for index, token in enumerate(tokens)
        if token.pos in NOUNS or token.pos == "PRON"
    }
    # In "the bridge that fell", the bridge is what falls.
    for index in [index for index in roles if tokens[index].tag in _RELATIVE_PRONOUN_TAGS]:
        clause = tokens[_verb_chain(tokens[index].head, tokens, language)[-1]]
        role = roles.pop(index)
        if clause.dep in _RELATIVE_CLAUSES and clause.head in roles:
            roles[clause.head] = max(roles[clause.head], role)

    starts, ends = _phrase_edges(tokens)
    return tuple(
        Mention(
            head=index,
            start=starts[index],
            end=ends[index],
            role=role,
            entity=tokens[index].lemma.casefold() if tokens[index].pos in NOUNS else None,
            is_modifier=tokens[index].dep in language.noun_modifiers,
        )
        for index, role in roles.items()
        if any(map(str.isalpha, tokens[index].text))
    )


def ancestry(index: int, tokens: Sequence[Token]) -> Iterator[int]:
    """A token, its head, and so on to the root. A faulty tree with a cycle ends too."""
    for _ in tokens:
        yield index
        if tokens[index].head == index:
            return
        index = tokens[index].head


def _passive_verbs(tokens: Sequence[Token], language: Language) -> set[int]:
    passives = {token.head for token in tokens if token.dep in language.passive_markers}
    for index, token in enumerate(tokens):
        if (
            token.dep in language.verb_chains
            and token.pos == "VERB"
            and "VerbForm=Part" in token.morph
            and tokens[token.head].lemma.lower() in language.passive_auxiliaries
        ):
            passives.update(_verb_chain(index, tokens, language))
    return passives


def _verb_chain(verb: int, tokens: Sequence[Token], language: Language) -> list[int]:
    """A verb and the auxiliaries above it, as in "gebaut worden ist"."""
    chain = []
    for index in ancestry(verb, tokens):
        chain.append(index)
        token = tokens[index]
        if token.dep not in language.verb_chains or tokens[token.head].pos != "AUX":
            break
    return chain


def _deep_role(index: int, tokens: Sequence[Token], passives: set[int], language: Language) -> Role:
    for token in (tokens[i] for i in ancestry(index, tokens)):
        head = tokens[token.head]
        if token.dep in language.subjects:
            is_patient = token.head in passives and not token.dep.endswith("agent")
            return Role.OBJECT if is_patient else Role.SUBJECT
        if token.dep in language.objects:
            return Role.OBJECT
        if head.dep in language.agent_markers:
            return Role.SUBJECT
        shares_role = token.dep in language.role_sharers or token.dep in language.noun_modifiers
        if not shares_role or head.pos in _PREDICATES:
            break
    return Role.OTHER


def _phrase_edges(tokens: Sequence[Token]) -> tuple[list[int], list[int]]:
    starts, ends = list(range(len(tokens))), list(range(1, len(tokens) + 1))
    for index, token in enumerate(tokens):
        if token.pos != "PUNCT":
            for above in ancestry(index, tokens):
                starts[above], ends[above] = min(starts[above], index), max(ends[above], index + 1)
    return starts, ends
